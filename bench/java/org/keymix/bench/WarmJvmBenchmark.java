package org.keymix.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.cli.CommandResult;

/**
 * Runs a command repeatedly in one JVM, and prints the elapsed seconds of each run.
 *
 * <p>Arguments: RUN_COUNT TEMP_DIRECTORY COMMAND...
 */
public final class WarmJvmBenchmark {
  private WarmJvmBenchmark() {}

  public static void main(String[] args) throws IOException {
    int runCount = Integer.parseInt(args[0]);
    for (int run = 0; run < runCount; run++) {
      List<String> command = new ArrayList<>(List.of(args).subList(2, args.length));
      command.add("--out=" + Files.createTempDirectory(Path.of(args[1]), "run"));
      long startNanos = System.nanoTime();
      CommandResult.runExpectingOutput(command.toArray());
      System.out.println((System.nanoTime() - startNanos) / 1e9);
    }
  }
}
