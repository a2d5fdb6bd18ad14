package org.keymix.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs the manual's examples. docs/architecture.md says how to write them. */
class ManualTest {
  @TempDir static Path tempDirectory;
  private static ManualExampleRunner runner;

  @BeforeAll
  static void runInitialAnalysis() throws IOException {
    runner = new ManualExampleRunner(tempDirectory);
  }

  @AfterAll
  static void closeRunner() {
    runner.close();
  }

  static List<ManualPage> listPagesWithJava() {
    return ManualPage.listSelectedPages().stream()
        .filter(page ->
            page.getCodeBlocks().stream().anyMatch(block -> block.language().equals("java")))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("org.keymix.docs.ManualPage#listSelectedPages")
  void everyExampleRuns(ManualPage page) throws Exception {
    runner.runPage(page, false);
  }

  /** Tagged long, because the Java examples use the full number of draws. */
  @Tag("long")
  @ParameterizedTest
  @MethodSource("listPagesWithJava")
  void everyJavaExampleRuns(ManualPage page) throws Exception {
    runner.runPage(page, true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sh | keymix fit intervals.csv --per language --out a | --per",
        "sh | keymix fit absent.csv --out a | absent.csv",
        "sh | keymix serve --per 1 | --per",
        "sh | make report | not run",
        "sh | --prior \"gamma ~ normal(0, 1)\" | gamma",
        "toml | inptus = 'logs' | inptus",
        "java | Keymix.absent(); | absent",
        "python | print(1) | Unsupported code block"
      })
  void invalidExampleFails(String language, String code, String expectedMessage) {
    ManualPage page =
        ManualPage.parseMarkdown(Path.of("wrong.md"), "```" + language + "\n" + code + "\n```\n");
    assertThatThrownBy(() -> runner.runPage(page, false))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(expectedMessage);
  }

  @Test
  void outputFilesAndColumnsMatchDocumentation() throws IOException {
    String page = Files.readString(Path.of("docs/outputs.md"));
    List<MatchResult> rows =
        Pattern.compile("(?m)^\\| `([\\w-]+\\.csv)` \\| `([\\w,]+)`")
            .matcher(page)
            .results()
            .toList();
    assertThat(rows).hasSizeGreaterThan(5);
    for (MatchResult row : rows) {
      assertThat(runner.getInitialResultsDirectory().resolve(row.group(1)))
          .content()
          .startsWith(row.group(2));
    }
    assertThat(
            runner
                .getInitialResultsDirectory()
                .toFile()
                .list((directory, name) -> !name.startsWith(".")))
        .allSatisfy(name -> assertThat(page).contains("`" + name));
  }
}
