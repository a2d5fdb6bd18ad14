package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

class FileNamesTest {
  @TempDir Path tempDirectory;

  @Test
  void rejectsUndecodableArgument() {
    CommandResult result =
        CommandResult.of("fit", "t.csv", "--by", "spr\uFFFD\uFFFDk", "--out", tempDirectory);
    assertThat(result.exitStatus()).isEqualTo(Main.EXIT_INVALID_INPUT);
    assertThat(result.stderr()).contains("Java cannot read the argument", "locale's encoding");
  }

  @Test
  @EnabledIfSystemProperty(named = "sun.jnu.encoding", matches = "UTF-8")
  void rejectsLogWithUndecodableFileName() throws IOException {
    Path logs = Files.createDirectory(tempDirectory.resolve("logs"));
    Files.writeString(logs.resolve("Jos\uFFFD.csv"), "time,key\n0,a\n100,b\n");
    CommandResult result =
        CommandResult.of("transitions", logs, "--out", tempDirectory.resolve("t.csv"));
    assertThat(result.exitStatus()).isEqualTo(Main.EXIT_INVALID_INPUT);
    assertThat(result.stderr()).contains("Java cannot read the name of the file");
  }

  @Test
  void rejectsInvalidPathAsInputError() throws IOException {
    Path study =
        Files.writeString(tempDirectory.resolve("study.toml"), "inputs = [\"a\\u0000b.csv\"]\n");
    CommandResult result = CommandResult.of("fit", study, "--out", tempDirectory.resolve("out"));
    assertThat(result.exitStatus()).isEqualTo(Main.EXIT_INVALID_INPUT);
    assertThat(result.stderr()).contains("is not a valid path").doesNotContain("Exception");
  }
}
