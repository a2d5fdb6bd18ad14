package org.keymix.study;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.keymix.io.OutputManifest;
import org.keymix.io.PathEncoding;
import org.keymix.io.RealPaths;
import org.keymix.io.StoredFormat;
import org.keymix.run.InputException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Parses a study file, whether generated or user-written. */
public final class StudyFileReader {
  private static final Set<String> NON_OPTION_KEYS =
      Set.of(
          "format",
          "keymix",
          "input",
          "inputs",
          StudyFile.HASH_SECTION,
          StudyFile.COPY_TASK_SECTION);

  private final Path file;
  private final List<String> lines;

  private StudyFileReader(Path file, String text) {
    this.file = file;
    this.lines = text.lines().toList();
  }

  /** Parses {@code text} as the contents of {@code file}. */
  public static StudyFile parseStudyFile(Path file, String text) {
    return new StudyFileReader(file, text).readRoot(parseToml(file, text));
  }

  /**
   * Returns the values of each top-level option in {@code text}, in command-line syntax. Paths are
   * not resolved, so the file system is not accessed; {@code file} is used only in messages.
   */
  public static Map<Option<?>, List<String>> parseOptionTexts(Path file, String text) {
    JsonNode root = parseToml(file, text);
    Map<Option<?>, List<String>> textsByOption = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : root.properties()) {
      if (!NON_OPTION_KEYS.contains(entry.getKey())) {
        textsByOption.put(Option.named(entry.getKey()), toStrings(entry.getValue()));
      }
    }
    return textsByOption;
  }

  private static JsonNode parseToml(Path file, String text) {
    JsonNode root;
    try {
      root = new TomlMapper().readTree(text);
    } catch (JacksonException e) {
      TokenStreamLocation location = e.getLocation();
      throw new InputException(
          "%s%s: %s. Write each setting once, as name = \"text\", name = 50 or name = [\"a\", \"b\"], with straight quotes, and with / in paths."
              .formatted(
                  file,
                  location == null ? "" : ", line " + location.getLineNr(),
                  e.getOriginalMessage()),
          e);
    }
    StoredFormat.requireSupported(file, readFormat(root), StudyFile.FORMAT_VERSION);
    return root;
  }

  private static int readFormat(JsonNode root) {
    return root.path("format").asInt(StudyFile.IMPLICIT_FORMAT_VERSION);
  }

  private StudyFile readRoot(JsonNode root) {
    Settings settings = Settings.of();
    List<Provenance.File> files = new ArrayList<>();
    for (Map.Entry<String, JsonNode> entry : root.properties()) {
      JsonNode value = entry.getValue();
      switch (entry.getKey()) {
        case "format", "keymix" -> {}
        case StudyFile.HASH_SECTION -> {
          for (Map.Entry<String, JsonNode> hash : value.properties()) {
            files.add(
                new Provenance.File(
                    OutputManifest.toPortablePath(resolvePath(hash.getKey())),
                    hash.getValue().asString()));
          }
        }
        case "input", "inputs" ->
            settings =
                settings.withInputs(
                    toStrings(value).stream().map(this::resolveDisplayPath).toList());
        case StudyFile.COPY_TASK_SECTION -> {
          Settings copyTaskSettings = Settings.of();
          int sectionLine = findKeyLine(StudyFile.COPY_TASK_SECTION, 0);
          for (Map.Entry<String, JsonNode> setting : value.properties()) {
            copyTaskSettings = applySetting(copyTaskSettings, setting, sectionLine);
            try {
              settings = settings.withCopyTask(copyTaskSettings);
            } catch (InputException e) {
              throw addErrorLocation(setting.getKey(), sectionLine, e);
            }
          }
        }
        default -> settings = applySetting(settings, entry, 0);
      }
    }
    if (settings.inputs().isEmpty()) {
      throw new InputException(
          file + " names no inputs. Add a line such as inputs = [\"logs\"], above any [section].");
    }
    return new StudyFile(settings, files, readFormat(root));
  }

  private Settings applySetting(
      Settings settings, Map.Entry<String, JsonNode> entry, int fromLine) {
    try {
      Option<?> option = Option.named(entry.getKey());
      List<String> texts = toStrings(entry.getValue());
      if (option.kind() == Option.Kind.PATH) {
        texts = texts.stream().map(text -> resolveDisplayPath(text).toString()).toList();
      } else if (option.kind() == Option.Kind.FILES) {
        texts =
            texts.stream()
                .map(LanguageFile::parseOptionValue)
                .map(languageFile ->
                    languageFile.formatWithPath(
                        resolveDisplayPath(languageFile.path().toString()).toString()))
                .toList();
      }
      return settings.set(option.name(), texts.toArray(String[]::new));
    } catch (InputException e) {
      throw addErrorLocation(entry.getKey(), fromLine, e);
    }
  }

  /**
   * A TOML table such as {@code {iki = "value"}} is equivalent to the list {@code ["iki=value"]}.
   */
  public static List<String> toStrings(JsonNode value) {
    List<String> texts = new ArrayList<>();
    if (value.isArray()) {
      value.forEach(item -> texts.addAll(toStrings(item)));
    } else if (value.isObject()) {
      for (Map.Entry<String, JsonNode> pair : value.properties()) {
        texts.add(pair.getKey() + "=" + String.join(",", toStrings(pair.getValue())));
      }
    } else {
      texts.add(value.asString());
    }
    return texts;
  }

  /** Relativises to the working directory, so that messages and reports omit the home directory. */
  private Path resolveDisplayPath(String text) {
    Path path = resolvePath(text);
    Path workingDirectory = RealPaths.resolveRealPath(Path.of(""));
    return path.startsWith(workingDirectory) && !path.equals(workingDirectory)
        ? workingDirectory.relativize(path)
        : path;
  }

  private Path resolvePath(String text) {
    try {
      return RealPaths.resolveRealPath(file.toAbsolutePath().resolveSibling(text));
    } catch (InvalidPathException e) {
      throw new InputException(file + ": " + PathEncoding.describeInvalidPath(e), e);
    }
  }

  private InputException addErrorLocation(String key, int fromLine, InputException e) {
    int line = findKeyLine(key, fromLine) + 1;
    return new InputException(file + (line > 0 ? ", line " + line : "") + ": " + e.getMessage(), e);
  }

  private int findKeyLine(String key, int fromLine) {
    Pattern keyPattern = Pattern.compile("[\\s\\[\"']*" + Pattern.quote(key) + "[\\s\"']*[=.\\]]");
    for (int i = Math.max(0, fromLine); i < lines.size(); i++) {
      if (keyPattern.matcher(lines.get(i)).lookingAt()) {
        return i;
      }
    }
    return -1;
  }
}
