package org.keymix.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(OS.WINDOWS)
class CompletionTest {
  private static final String COMPLETION_DRIVER_SCRIPT =
      """
      . "$1"; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _keymix keymix "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
      echo "${COMPREPLY[*]}"
      """;

  @ParameterizedTest
  @CsvSource({
    "keymix tr, transitions",
    "keymix help po, power",
    "keymix analyze logs --min-s, --min-sentences",
    "keymix power --sh, --shard",
    "keymix demo --sh, ''",
    "keymix fit t.csv --model mixture-m, mixture-maximal",
    "keymix fit t.csv --interval-end c, character",
    "keymix fit t.csv --design m, ''"
  })
  void bashOffersExpectedCompletions(
      String commandLine, String expectedCompletions, @TempDir Path tempDirectory)
      throws IOException {
    Path script =
        Files.writeString(
            tempDirectory.resolve("completion"), CommandResult.of("completion").stdout());
    Process bash =
        new ProcessBuilder(
                "bash", "-c", COMPLETION_DRIVER_SCRIPT, "bash", script.toString(), commandLine)
            .redirectErrorStream(true)
            .start();
    assertThat(new String(bash.getInputStream().readAllBytes(), UTF_8).strip())
        .isEqualTo(expectedCompletions);
  }
}
