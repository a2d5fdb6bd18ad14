package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

class HelpTest {
  private static final Pattern TOKEN_PATTERN = Pattern.compile("\"([^\"]*)\"|\\S+");

  static Set<String> listCommandNames() {
    return Main.buildCommandSpecs().keySet();
  }

  @ParameterizedTest
  @MethodSource("listCommandNames")
  void everyCommandHasParsableExamples(String command) {
    assertThat(extractExamples(CommandResult.of(command, "--help")))
        .isNotEmpty()
        .allSatisfy(example -> assertThat(example).startsWith("keymix " + command))
        .allSatisfy(HelpTest::parseExample);
  }

  @Test
  void usageExamplesParse() {
    assertThat(extractExamples(CommandResult.of("--help")))
        .isNotEmpty()
        .allSatisfy(HelpTest::parseExample);
  }

  @Test
  void fitAcceptsEveryAnalyseOption() {
    assertThat(Main.buildCommandSpecs().get("fit").optionsMap().keySet())
        .containsAll(Main.buildCommandSpecs().get("analyse").optionsMap().keySet());
  }

  private static List<String> extractExamples(CommandResult help) {
    assertThat(help.exitStatus()).isEqualTo(Main.EXIT_SUCCESS);
    return help.stdout()
        .lines()
        .dropWhile(line -> !line.equals("Examples:"))
        .skip(1)
        .takeWhile(line -> !line.isBlank())
        .map(String::strip)
        .toList();
  }

  private static void parseExample(String example) {
    assertThat(example).as("quoting that also works on Windows").doesNotContain("'", "\\");
    List<String> tokens =
        TOKEN_PATTERN
            .matcher(example)
            .results()
            .map(token -> token.group(1) == null ? token.group() : token.group(1))
            .takeWhile(token -> !token.equals(">"))
            .toList();
    ParseResult parseResult =
        new CommandLine(Main.buildCommandSpecs().get(tokens.get(1)))
            .parseArgs(tokens.stream().skip(2).toArray(String[]::new));
    // Throws if an option value is invalid.
    new Invocation(parseResult, System.out, new ConsoleProgressMonitor(System.err, false))
        .buildSettings();
  }
}
