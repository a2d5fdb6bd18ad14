package org.keymix.web;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.StudyFileReader;

/**
 * Parses the text of a form field, in which users also paste options, commands and lines of study
 * files from the manual and from messages.
 */
final class PastedText {
  private static final Pattern COMMAND_START = Pattern.compile("(?:\\./)?keymix |--[a-z]");
  private static final Pattern STUDY_FILE_LINE =
      Pattern.compile("([a-z-]+) *= *(?:\\[.*]|\".*\"|true|false|[\\d.]+) *(?:#.*)?");
  private static final Pattern WORD_PART =
      Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|'([^']*+)'|([^\\s\"']++)");
  private static final Pattern SHELL_WORD = Pattern.compile("(?:" + WORD_PART.pattern() + ")++");

  private final Map<Option<?>, List<String>> textsByOption = new LinkedHashMap<>();
  private final List<Option<?>> fileOptions = new ArrayList<>();

  /**
   * @param field the option whose field has {@code text}, or null if every line must name its own
   */
  PastedText(@Nullable Option<?> field, String text) {
    if (field != null) {
      textsByOption.put(field, new ArrayList<>());
    }
    for (String line : text.replaceAll(" \\\\\\R", " ").lines().map(String::strip).toList()) {
      Matcher studyFileLine = STUDY_FILE_LINE.matcher(line);
      if (COMMAND_START.matcher(line).lookingAt()) {
        parseCommand(line.replaceAll("[“”]", "\""));
      } else if (studyFileLine.matches()
          && Option.all().stream()
              .anyMatch(option -> option.name().equals(studyFileLine.group(1)))) {
        StudyFileReader.parseOptionTexts(Path.of("The pasted text"), line)
            .forEach((option, texts) -> texts.forEach(value -> addValue(option, value)));
      } else if (field != null && !line.isEmpty()) {
        // In a list, double quotes delimit one item.
        boolean isQuoted =
            line.matches("'[^']+'")
                || (field.kind() != Option.Kind.LIST && line.matches("\"[^\"]+\""));
        addValue(field, isQuoted ? line.substring(1, line.length() - 1) : line);
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        throw new InputException(
            "This line names no setting: %s\nPaste options such as --min-iki 30, or lines such as min-iki = 30."
                .formatted(line));
      }
    }
  }

  /** Replaces the value of each option that the text names. */
  FormValues applyTo(FormValues formValues) {
    FormValues updated = formValues;
    for (Map.Entry<Option<?>, List<String>> entry : textsByOption.entrySet()) {
      updated = updated.withOccurrences(entry.getKey(), entry.getValue());
    }
    return updated;
  }

  /** The options that were not applied because they name files, which must be uploaded. */
  List<Option<?>> getFileOptions() {
    return List.copyOf(fileOptions);
  }

  private void parseCommand(String line) {
    if (!SHELL_WORD.matcher(line).replaceAll("").isBlank()) {
      throw new InputException("A quotation mark is not closed in: " + line);
    }
    List<String> words = SHELL_WORD.matcher(line).results().map(MatchResult::group).toList();
    for (int index = 0; index < words.size(); index++) {
      if (!words.get(index).startsWith("--")) {
        continue;
      }
      List<String> nameAndValue = List.of(words.get(index).substring(2).split("=", 2));
      List<String> valueWords = new ArrayList<>(nameAndValue.subList(1, nameAndValue.size()));
      words.subList(index + 1, words.size()).stream()
          .takeWhile(word -> !word.startsWith("--"))
          .forEach(valueWords::add);
      if (nameAndValue.getFirst().equals("out")) {
        continue;
      }
      Option<?> option = Option.named(nameAndValue.getFirst());
      if (option.kind() == Option.Kind.FLAG) {
        addValue(option, nameAndValue.size() == 1 ? "true" : nameAndValue.getLast());
      } else if (valueWords.isEmpty()) {
        throw new InputException(option + " needs a value.");
      } else {
        // In a whole command, further words are inputs. Otherwise the quotes were omitted.
        addValue(
            option,
            valueWords.stream()
                .limit(line.startsWith("--") ? Long.MAX_VALUE : 1)
                .map(PastedText::removeQuotes)
                .collect(Collectors.joining(" ")));
      }
    }
  }

  private static String removeQuotes(String word) {
    return WORD_PART
        .matcher(word)
        .results()
        .map(part ->
            part.group(1) != null
                ? part.group(1).replace("\\\"", "\"")
                : part.group(part.group(2) != null ? 2 : 3))
        .collect(Collectors.joining());
  }

  private void addValue(Option<?> option, String value) {
    if (FormValues.acceptsFiles(option)) {
      fileOptions.add(option);
      return;
    }
    boolean isEmptyList = value.isEmpty() && option.kind() == Option.Kind.LIST;
    textsByOption
        .computeIfAbsent(option, _ -> new ArrayList<>())
        .add(isEmptyList ? FormValues.EMPTY_LIST : value);
  }
}
