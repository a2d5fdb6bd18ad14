package org.keymix.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Runs the external programs that open report files. */
public final class ExternalPrograms {
  private ExternalPrograms() {}

  /** Returns the first executable on the PATH with one of {@code names}, or skips the test. */
  public static String findExecutable(String... names) {
    Optional<Path> executable =
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
            .flatMap(directory -> Arrays.stream(names).map(name -> Path.of(directory, name)))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(executable.isPresent(), names[0] + " is not on the PATH");
    return executable.orElseThrow().toString();
  }

  /** Returns the merged stdout and stderr of the process, and asserts exit status 0. */
  public static String runProcess(
      ProcessBuilder processBuilder, Path workingDirectory, Path tempDirectory)
      throws IOException, InterruptedException {
    Path logFile = Files.createTempFile(tempDirectory, "output", ".txt");
    Process process =
        processBuilder
            .directory(workingDirectory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(logFile.toFile())
            .start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("finished").isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
    String output = new String(Files.readAllBytes(logFile), UTF_8);
    assertThat(process.exitValue()).as(output).isZero();
    return output;
  }
}
