package org.keymix.cli;

import java.nio.file.Path;
import java.util.List;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Adds parameters, options and examples to a picocli command specification. */
final class CommandSpecs {
  private CommandSpecs() {}

  /** Adds the positional path parameters, with an {@code arity} such as {@code 1..*}. */
  static void addInputParameters(
      CommandSpec spec, String paramLabel, String arity, String description) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .paramLabel(paramLabel)
            .arity(arity)
            .required(!arity.startsWith("0"))
            .type(List.class)
            .auxiliaryTypes(Path.class)
            .description(description)
            .build());
  }

  static void addOutputOption(
      CommandSpec spec, String paramLabel, boolean required, String description) {
    spec.addOption(
        createOptionBuilder(spec, "--out", paramLabel, Path.class, description)
            .required(required)
            .build());
  }

  /** Adds a command-specific option. A {@code type} of boolean makes it a flag. */
  static void addOption(
      CommandSpec spec, String name, String paramLabel, Class<?> type, String description) {
    spec.addOption(createOptionBuilder(spec, name, paramLabel, type, description).build());
  }

  /** Adds the options of {@code stages}, whose values {@link Invocation#buildSettings} collects. */
  static void addStageOptions(CommandSpec spec, Option.Stage... stages) {
    for (Option<?> option : Option.all()) {
      if (List.of(stages).contains(option.stage())) {
        addSettingOptions(spec, option);
      }
    }
  }

  static void addSettingOptions(CommandSpec spec, Option<?>... options) {
    for (Option<?> option : options) {
      Class<?> type =
          switch (option.kind()) {
            case FLAG -> boolean.class;
            case LIST, REPEATED, FILES -> String[].class;
            default -> String.class;
          };
      addOption(spec, option.toString(), option.label(), type, option.help());
    }
  }

  /**
   * Shows {@code commandLines} at the end of the help. They must use double quotes, the only kind
   * that Windows supports.
   */
  static void setExamples(CommandSpec spec, String... commandLines) {
    spec.usageMessage()
        .footerHeading("%nExamples:%n")
        .footer(("  " + String.join("\n  ", commandLines)).replace("%", "%%"));
  }

  private static OptionSpec.Builder createOptionBuilder(
      CommandSpec spec, String name, String paramLabel, Class<?> type, String description) {
    OptionSpec.Builder builder =
        OptionSpec.builder(name)
            .type(type)
            .order(spec.options().size())
            .description(description.replace("%", "%%"));
    return paramLabel.isEmpty() ? builder : builder.paramLabel(paramLabel);
  }
}
