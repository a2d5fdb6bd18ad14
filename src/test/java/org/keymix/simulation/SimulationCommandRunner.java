package org.keymix.simulation;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.keymix.cli.CommandResult;
import org.keymix.io.InputFile;
import org.keymix.table.read.TextTable;

/** Runs commands with {@link CommandResult#runInDirectory}, and accesses their files. */
public record SimulationCommandRunner(Path directory) {
  public String runCommand(int expectedStatus, String commandLine) {
    return CommandResult.runInDirectory(directory, commandLine)
        .assertExitStatus(expectedStatus)
        .getCombinedOutput();
  }

  /** Writes a parameter values file from the space-separated {@code lines}. */
  public Path writeValuesFile(String name, String lines) throws IOException {
    return Files.writeString(
        directory.resolve(name),
        "parameter,level,value\n" + lines.replace(' ', '\n').replace('^', ' ') + "\n");
  }

  public TextTable readTable(String name) {
    return TextTable.readTable(InputFile.of(directory.resolve(name)));
  }

  public String readText(String name) throws IOException {
    return Files.readString(directory.resolve(name));
  }
}
