package org.keymix.web;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.model.PriorStatement;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.data.ColumnRequirements;

/** Assigns errors to the form fields that caused them. */
final class SettingErrors {
  /** The messages of the model compiler, which has no options, refer to them by these phrases. */
  private static final Map<Option<?>, String> PHRASE_BY_OPTION =
      Map.of(
          Option.FORMULA, "(?:In the|The) formula\\b",
          Option.PRIOR, "(?:[Tt]he|two|give a) priors?\\b",
          Option.CONTRAST, "(?:[Tt]he|Two) contrasts?\\b");

  private SettingErrors() {}

  /** Returns the message for each value that is invalid with any data, keyed by option name. */
  static Map<String, String> collectSyntaxErrors(FormValues formValues) {
    Map<String, String> errorsByOption = new TreeMap<>();
    for (Option<?> option : formValues.listSetOptions()) {
      try {
        Settings settings = formValues.toSettings(option::equals);
        var _ = ColumnRequirements.getRequiredColumns(settings);
        for (String prior : settings.get(Option.PRIOR)) {
          var _ = PriorStatement.parseStatement(prior);
        }
      } catch (InputException e) {
        errorsByOption.put(option.name(), prependName(option, String.valueOf(e.getMessage())));
      }
    }
    return errorsByOption;
  }

  /** Returns the option, among those that are set, that {@code message} refers to first. */
  static Optional<Option<?>> findCause(String message, FormValues formValues) {
    // A covariate is compiled as a formula, so its errors may also contain "In the formula".
    boolean quotesCovariate =
        formValues.getItems(Option.COVARIATE).stream()
                .anyMatch(
                    covariate -> message.contains("In the formula") && message.contains(covariate))
            && formValues.getLines(Option.FORMULA).stream().noneMatch(message::contains);
    if (quotesCovariate) {
      return Optional.of(Option.COVARIATE);
    }
    return formValues.listSetOptions().stream()
        .filter(option -> findReference(message, option) >= 0)
        .min(Comparator.comparingInt(option -> findReference(message, option)));
  }

  private static int findReference(String message, Option<?> option) {
    String name = option + "(?![a-z-])";
    Matcher matcher =
        Pattern.compile(name + "|" + PHRASE_BY_OPTION.getOrDefault(option, name)).matcher(message);
    return matcher.find() ? matcher.start() : -1;
  }

  /**
   * Returns {@code message}, preceded by the name of {@code option} unless its first line has it.
   */
  static String prependName(Option<?> option, String message) {
    boolean hasName = message.lines().findFirst().orElse("").contains(option.toString());
    return hasName ? message : option + ": " + message;
  }
}
