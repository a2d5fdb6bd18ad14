package org.keymix.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;

/** The exit status and output of one in-process command line. */
public record CommandResult(int exitStatus, String stdout, String stderr) {
  public static CommandResult of(Object... args) {
    ByteArrayOutputStream stdout = new ByteArrayOutputStream();
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    int exitStatus =
        Main.runCommandLine(
            Arrays.stream(args).map(Object::toString).toArray(String[]::new),
            new PrintStream(stdout, true, UTF_8),
            new PrintStream(stderr, true, UTF_8));
    return new CommandResult(exitStatus, stdout.toString(UTF_8), stderr.toString(UTF_8));
  }

  /**
   * Runs the space-separated {@code commandLine}. An argument that starts with @ is a path in
   * {@code directory}; in other arguments, ^ is replaced by a space.
   */
  public static CommandResult runInDirectory(Path directory, String commandLine) {
    return of(
        Arrays.stream(commandLine.split(" "))
            .map(arg ->
                arg.startsWith("@")
                    ? directory.resolve(arg.substring(1)).toString()
                    : arg.replace('^', ' '))
            .toArray());
  }

  /** Runs a command that must write its results, converged or not. */
  public static CommandResult runExpectingOutput(Object... args) {
    return of(args).assertExitStatus(Main.EXIT_SUCCESS, Main.EXIT_NOT_CONVERGED);
  }

  /** Asserts that the exit status is one of {@code expected}, and returns this result. */
  public CommandResult assertExitStatus(int... expected) {
    if (Arrays.stream(expected).noneMatch(status -> status == exitStatus)) {
      throw new AssertionError(
          "Exit status is %d, expected one of %s. Output:%n%s"
              .formatted(exitStatus, Arrays.toString(expected), getCombinedOutput()));
    }
    return this;
  }

  /** Returns standard error followed by standard output. */
  public String getCombinedOutput() {
    return stderr + stdout;
  }
}
