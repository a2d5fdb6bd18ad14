package org.keymix.study;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.keymix.io.OutputManifest;
import org.keymix.io.RealPaths;
import org.keymix.model.Preset;
import org.keymix.run.Version;
import org.keymix.util.CommaList;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * A study file: the inputs and settings, with the hash of each file as last analysed. Its paths are
 * relative to its directory, so that a project can be relocated. {@link StudyFileReader} parses it.
 */
public record StudyFile(Settings settings, List<Provenance.File> files, int format) {
  public static final String FILE_NAME = "study.toml";
  static final int FORMAT_VERSION = 2;
  static final String COPY_TASK_SECTION = "copy-task";
  static final String HASH_SECTION = "sha256";

  /** The format of a file that has no {@code format} key. */
  static final int IMPLICIT_FORMAT_VERSION = 1;

  public StudyFile(Settings settings, List<Provenance.File> files) {
    this(settings, files, FORMAT_VERSION);
  }

  /** Returns the model that the file implies by its format, if it is not the current default. */
  public Optional<Preset> findImplicitModel() {
    return format < FORMAT_VERSION && !settings.isSet(Option.MODEL)
        ? Optional.of(Preset.MIXTURE_MAXIMAL)
        : Optional.empty();
  }

  /** Whether the file records a finished run, or has a format that accepted any --by factor. */
  public boolean hasAcceptedFactors() {
    return format < FORMAT_VERSION || !files.isEmpty();
  }

  /** Returns the TOML text of a study file located in {@code directory}. */
  public String formatToml(Path directory) {
    List<String> lines = new ArrayList<>();
    lines.add("# To repeat this analysis: keymix analyse " + FILE_NAME + " --out DIR");
    lines.add("format = " + FORMAT_VERSION);
    lines.add("keymix = " + formatValue(Version.KEYMIX, directory));
    lines.add("inputs = " + formatValue(settings.inputs(), directory));
    for (Option<?> option : Option.all()) {
      if (!option.hasTrait(Option.Trait.NOT_STORED)) {
        lines.add(
            settings
                .find(option)
                .filter(value -> settings.isSet(option) || !value.equals(List.of()))
                .map(value -> formatSetting(option, value, directory))
                .orElse("# " + option.name() + " is not set"));
      }
    }
    Settings copyTaskSettings = settings.getCopyTaskOverrides();
    List<Option<?>> copyTaskOptions =
        Option.all().stream().filter(copyTaskSettings::isSet).toList();
    if (!copyTaskOptions.isEmpty()) {
      lines.add("\n[" + COPY_TASK_SECTION + "]");
      copyTaskOptions.forEach(
          option -> lines.add(formatSetting(option, copyTaskSettings.get(option), directory)));
    }
    lines.add("\n[" + HASH_SECTION + "]");
    for (Provenance.File file : files) {
      lines.add(formatValue(Path.of(file.path()), directory) + " = " + quoteString(file.sha256()));
    }
    return String.join("\n", lines) + "\n";
  }

  private static String formatSetting(Option<?> option, Object value, Path directory) {
    Object quotedValue =
        option.kind() == Option.Kind.LIST && value instanceof List<?> items
            ? items.stream().map(item -> CommaList.quoteItem(item.toString())).toList()
            : value;
    return option.name() + " = " + formatValue(quotedValue, directory);
  }

  private static String formatValue(Object value, Path directory) {
    if (value instanceof List<?> list) {
      return list.stream()
          .map(item -> formatValue(item, directory))
          .collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof LanguageFile file) {
      return quoteString(
          file.formatWithPath(
              OutputManifest.toPortablePath(relativiseIfRelated(directory, file.path()))));
    }
    if (value instanceof Path path) {
      return quoteString(OutputManifest.toPortablePath(relativiseIfRelated(directory, path)));
    }
    return value instanceof String text ? quoteString(text) : Option.formatValue(value);
  }

  /**
   * A path that has only the root in common with {@code directory} is outside the project and stays
   * absolute.
   */
  private static Path relativiseIfRelated(Path directory, Path path) {
    Path base = RealPaths.resolveRealPath(directory);
    Path target = RealPaths.resolveRealPath(path);
    boolean related =
        base.getNameCount() > 0 && target.startsWith(base.getRoot().resolve(base.getName(0)));
    if (!related) {
      return target;
    }
    return base.equals(target) ? Path.of(".") : base.relativize(target);
  }

  /** A JSON string is a TOML basic string, except that TOML also requires U+007F to be escaped. */
  private static String quoteString(String text) {
    String escaped = new String(JsonStringEncoder.getInstance().quoteAsCharArray(text));
    return '"' + escaped.replace("\177", "\\u007F") + '"';
  }
}
