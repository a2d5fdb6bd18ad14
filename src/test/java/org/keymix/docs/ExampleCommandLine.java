package org.keymix.docs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.keymix.cli.CommandResult;

/** The arguments of one keymix invocation. */
record ExampleCommandLine(List<String> args) {
  private static final Pattern TOKEN_PATTERN = Pattern.compile("(?:\"[^\"]*\"|'[^']*'|[^\\s\"'])+");
  private static final Pattern LAUNCHER_PATTERN =
      Pattern.compile("(.*[/\\\\])?keymix(\\.cmd|\\.jar)?");

  static ExampleCommandLine of(String arguments) {
    return new ExampleCommandLine(splitTokens(arguments));
  }

  /** Returns the lines of {@code script}, with continuation lines joined and comments removed. */
  static List<String> splitScriptLines(ManualPage.ManualCodeBlock script) {
    return script
        .code()
        .replaceAll("[\\\\^]\n", " ")
        .lines()
        .map(line -> line.replaceFirst("(^|\\s)#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .toList();
  }

  /** Parses {@code line}, or returns empty if it invokes a program other than keymix. */
  static Optional<ExampleCommandLine> parseInvocation(String line) {
    List<String> tokens = splitTokens(line.replaceFirst("^JAVA_OPTS=\\S+ ", ""));
    int launcherIndex = tokens.getFirst().equals("java") ? tokens.indexOf("-jar") + 1 : 0;
    return LAUNCHER_PATTERN.matcher(tokens.get(launcherIndex)).matches()
        ? Optional.of(new ExampleCommandLine(tokens.subList(launcherIndex + 1, tokens.size())))
        : Optional.empty();
  }

  /** Returns the options listed in the help of {@code command}. */
  static Set<String> listHelpOptions(String command) {
    return new TreeSet<>(
        findAllMatches("(?m)^ +(?:-\\w, )?(--[a-z-]+)", captureOutput(command, "--help")));
  }

  /** Returns the commands listed in the top-level help. */
  static List<String> listCommandNames() {
    return findAllMatches("(?m)^  ([a-z]+)  +[A-Z]", captureOutput("--help"));
  }

  /** Returns the command name, which is serve if there are no arguments. */
  String getCommandName() {
    return args.isEmpty() ? "serve" : args.getFirst();
  }

  List<String> getOptionNames() {
    return args.stream().filter(arg -> arg.matches("--[a-z][a-z-]*")).toList();
  }

  Optional<String> findOptionValue(String option) {
    return args.contains(option)
        ? Optional.of(args.get(args.indexOf(option) + 1))
        : Optional.empty();
  }

  /** Adds an option, or replaces its value. */
  ExampleCommandLine withOption(String option, String value) {
    List<String> updatedArgs = new ArrayList<>(args);
    if (args.contains(option)) {
      updatedArgs.set(args.indexOf(option) + 1, value);
    } else {
      updatedArgs.addAll(List.of(option, value));
    }
    return new ExampleCommandLine(updatedArgs);
  }

  private static List<String> splitTokens(String line) {
    return TOKEN_PATTERN
        .matcher(line)
        .results()
        .map(MatchResult::group)
        .map(token -> token.replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"))
        .toList();
  }

  private static List<String> findAllMatches(String pattern, String text) {
    return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1)).toList();
  }

  private static String captureOutput(String... args) {
    return CommandResult.of((Object[]) args).assertExitStatus(0).getCombinedOutput();
  }

  @Override
  public String toString() {
    return "keymix " + String.join(" ", args);
  }
}
