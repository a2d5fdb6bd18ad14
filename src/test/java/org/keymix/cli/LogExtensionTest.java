package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogExtensionTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"bak", "md", "pdf"})
  void truncatedLogStopsRunAndProseIsListed(String extension) throws IOException {
    Path logs = Files.createDirectory(directory.resolve("logs"));
    Files.writeString(logs.resolve("p1.csv"), "key,time\na,100\nb,300\n");
    Path other =
        Files.writeString(logs.resolve("p2." + extension), "key, time\nare the columns, in ms\n");
    CommandResult ignored =
        CommandResult.of("transitions", logs, "--out", directory.resolve("a.csv"));
    assertThat(ignored.exitStatus()).isZero();
    assertThat(ignored.stdout()).contains("p2." + extension);

    Files.writeString(other, "<?xml version=\"1.0\"?>\n<log><event");
    CommandResult rejected =
        CommandResult.of("transitions", logs, "--out", directory.resolve("b.csv"));
    assertThat(rejected.exitStatus()).isEqualTo(2);
    assertThat(rejected.stderr()).contains("p2." + extension);
  }
}
