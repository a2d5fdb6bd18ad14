package org.keymix.cli;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.keymix.simulation.Criterion;
import org.keymix.study.Option;
import org.keymix.util.ClasspathResources;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * {@code keymix completion}: prints one completion script for bash and zsh. It completes commands,
 * options and enumerated values; the shell completes file names, because it quotes them correctly.
 */
final class CompletionCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.setExamples(spec, "keymix completion > ~/.keymix-completion");
    spec.usageMessage()
        .description(
            spec.usageMessage().description()[0],
            "Save it, and add this line to ~/.bashrc or ~/.zshrc: . ~/.keymix-completion",
            "");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    Map<String, CommandSpec> commands = Main.buildCommandSpecs();
    StringBuilder optionBranches = new StringBuilder();
    commands.forEach((name, spec) ->
        optionBranches.append(
            formatCaseBranch(
                name.equals("analyse") ? "analyse | analyze" : name,
                spec.options().stream().map(OptionSpec::longestName).toList())));
    StringBuilder choiceBranches = new StringBuilder();
    for (Option<?> option : Option.all()) {
      if (!option.getChoices().isEmpty()) {
        choiceBranches.append(formatCaseBranch(option.toString(), option.getChoices()));
      }
    }
    choiceBranches.append(
        formatCaseBranch(
            "--criterion", Arrays.stream(Criterion.values()).map(Criterion::label).toList()));
    invocation.printLine(
        ClasspathResources.readText(CompletionCommand.class, "completion.sh")
            .replace("@COMMANDS@", String.join(" ", commands.keySet()))
            .replace("@OPTIONS@\n", optionBranches)
            .replace("@CHOICES@\n", choiceBranches)
            .stripTrailing());
    return Main.EXIT_SUCCESS;
  }

  private static String formatCaseBranch(String pattern, List<String> completions) {
    return "    " + pattern + ") echo '" + String.join(" ", completions) + "' ;;\n";
  }
}
