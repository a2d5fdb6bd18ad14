package org.keymix.web;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.keymix.model.Preset;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.Labels;
import org.keymix.util.CommaList;
import org.keymix.util.ListTransforms;
import org.keymix.writing.copytask.ComponentRole;

/** The unparsed text of each form field, keyed by option name. */
record FormValues(Map<String, String> textByOption) {
  static final FormValues EMPTY = new FormValues(Map.of());

  /** The text of a list that is set, but has no items. */
  static final String EMPTY_LIST = "\"\"";

  /** The description of an option from which the page renders its form field. */
  record FormField(
      String name,
      Option.Stage stage,
      Option.Kind kind,
      String valueSyntax,
      String help,
      List<String> choices) {}

  static List<FormField> listFields() {
    return Option.all().stream()
        .map(option ->
            new FormField(
                option.name(),
                option.stage(),
                option.kind(),
                option.label(),
                option.help(),
                listChoices(option)))
        .toList();
  }

  private static List<String> listChoices(Option<?> option) {
    if (option.equals(Option.COMPONENT)) {
      return ListTransforms.appendElement(ComponentRole.getLabels(), "none");
    }
    return option.getChoices().stream()
        .filter(choice -> !option.equals(Option.MODEL) || !Preset.named(choice).isCount())
        .toList();
  }

  /** Returns the items of each key in an option of key=a,b lines. */
  Map<String, List<String>> getItemsByKey(Option<?> option) {
    Map<String, List<String>> itemsByKey = new TreeMap<>();
    for (String line : getLines(option)) {
      String key = line.split("=", 2)[0].strip();
      itemsByKey.put(key, CommaList.parseItems(line.substring(line.indexOf('=') + 1)));
    }
    return itemsByKey;
  }

  static boolean acceptsFiles(Option<?> option) {
    return option.kind() == Option.Kind.PATH || option.kind() == Option.Kind.FILES;
  }

  /** Whether {@code option} affects how the input files are parsed, and therefore the preview. */
  static boolean affectsReading(Option<?> option) {
    return option.hasTrait(Option.Trait.AFFECTS_PREVIEW);
  }

  /**
   * Sets {@code option}, or clears it if {@code text} is blank. An invalid value is retained so
   * that the user can correct it.
   */
  FormValues withValue(Option<?> option, String text) {
    if (acceptsFiles(option)) {
      throw new InputException(option + " requires an uploaded file, not a path.");
    }
    Map<String, String> updated = new TreeMap<>(textByOption);
    updated.compute(option.name(), (_, _) -> text.isBlank() ? null : text);
    return new FormValues(updated);
  }

  /** Sets {@code option} from its occurrences on a command line or in a study file. */
  FormValues withOccurrences(Option<?> option, List<String> texts) {
    return withValue(option, String.join(option.kind() == Option.Kind.LIST ? "," : "\n", texts));
  }

  /** Each non-blank line of a text is one occurrence of its option. */
  List<String> getLines(Option<?> option) {
    return textByOption
        .getOrDefault(option.name(), "")
        .lines()
        .filter(line -> !line.isBlank())
        .toList();
  }

  /** Returns the items of an option of the kind LIST. */
  List<String> getItems(Option<?> option) {
    return CommaList.parseItems(String.join(",", getLines(option)));
  }

  FormValues withItems(Option<?> option, List<String> items) {
    return withValue(option, CommaList.formatItems(items));
  }

  /** Returns the value of {@code key} in an option of key=value lines, or the empty string. */
  String getPairValue(Option<?> option, String key) {
    return getLines(option).stream()
        .filter(line -> hasKey(line, key))
        .map(line -> line.substring(line.indexOf('=') + 1).strip())
        .findFirst()
        .orElse("");
  }

  /** Sets {@code key} in an option of key=value lines, or removes it if {@code value} is empty. */
  FormValues withPair(Option<?> option, String key, String value) {
    List<String> lines = new ArrayList<>(getLines(option));
    lines.removeIf(line -> hasKey(line, key));
    if (!value.isEmpty()) {
      lines.add(key + "=" + value);
    }
    return withOccurrences(option, lines);
  }

  private static boolean hasKey(String line, String key) {
    return Labels.toNameKey(line.split("=", 2)[0]).equals(Labels.toNameKey(key));
  }

  List<Option<?>> listSetOptions() {
    return Option.all().stream().filter(option -> textByOption.containsKey(option.name())).toList();
  }

  /** Whether the input files are parsed in the same way under {@code other}. */
  boolean hasSameReadingOptions(FormValues other) {
    return Option.all().stream()
        .filter(FormValues::affectsReading)
        .allMatch(option -> getLines(option).equals(other.getLines(option)));
  }

  /** Parses the options that match {@code optionFilter}. */
  Settings toSettings(Predicate<Option<?>> optionFilter) {
    Settings settings = Settings.of();
    for (Option<?> option : listSetOptions()) {
      if (optionFilter.test(option)) {
        settings = settings.set(option.name(), getLines(option).toArray(String[]::new));
      }
    }
    return settings;
  }
}
