package org.keymix.simulation;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.keymix.io.AtomicOutput;
import org.keymix.run.InputException;

/** Prevents simulation results from overwriting the output directory of a fit. */
public final class SimulationOutputGuard {
  private SimulationOutputGuard() {}

  public static AtomicOutput prepareOutput(Path directory, List<Path> inputs) {
    if (Files.exists(directory.resolve("parameters.csv"))) {
      throw new InputException(
          directory
              + " contains a fit, which these results would overwrite. Choose another --out.");
    }
    return AtomicOutput.forDirectory(directory, inputs);
  }
}
