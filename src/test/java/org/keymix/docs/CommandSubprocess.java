package org.keymix.docs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.keymix.cli.Main;

/**
 * One child JVM that runs all the manual's commands, to amortise start-up. The test JVM cannot run
 * them, because the manual's paths are relative and a JVM cannot change its working directory.
 */
public final class CommandSubprocess implements AutoCloseable {
  static final String JAVA_EXECUTABLE =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  static final String CLASS_PATH =
      Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
          .map(entry -> Path.of(entry).toAbsolutePath().toString())
          .collect(Collectors.joining(File.pathSeparator));

  private static final String STATUS_MARKER = "\0status ";

  record SubprocessResult(int exitStatus, String output) {}

  private final Process process;
  private final PrintStream processInput;
  private final BufferedReader processOutput;

  CommandSubprocess(Path workingDirectory) throws IOException {
    // The commands are too short to benefit from the C2 compiler.
    process =
        new ProcessBuilder(
                JAVA_EXECUTABLE,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                CLASS_PATH,
                CommandSubprocess.class.getName())
            .directory(workingDirectory.toFile())
            .redirectErrorStream(true)
            .start();
    processInput = new PrintStream(process.getOutputStream(), true, UTF_8);
    processOutput = process.inputReader(UTF_8);
  }

  SubprocessResult runCommandLine(ExampleCommandLine line) throws IOException {
    processInput.println(String.join("\t", line.args()));
    StringBuilder output = new StringBuilder();
    for (String outputLine = processOutput.readLine();
        outputLine != null;
        outputLine = processOutput.readLine()) {
      if (outputLine.startsWith(STATUS_MARKER)) {
        return new SubprocessResult(
            Integer.parseInt(outputLine.substring(STATUS_MARKER.length())), output.toString());
      }
      output.append(outputLine).append('\n');
    }
    throw new AssertionError("The JVM exited during " + line + ":\n" + output);
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] unused) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    PrintStream out = new PrintStream(System.out, true, UTF_8);
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      out.println("\n" + STATUS_MARKER + Main.runCommandLine(line.split("\t", -1), out, out));
    }
  }
}
