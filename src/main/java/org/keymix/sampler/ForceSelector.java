package org.keymix.sampler;

import java.util.List;
import org.keymix.math.Vectors;

/**
 * Selects the density whose gradient is the force within the trajectories of a {@link LobattoHmc}.
 */
public final class ForceSelector {
  /**
   * The limit on the norm of a surrogate gradient's error, in whitened coordinates. The energy
   * error that it causes does not fall with the step size, so a larger one would make adaptation
   * fail.
   */
  private static final double MAX_FORCE_ERROR = 0.12;

  private ForceSelector() {}

  /**
   * Returns the first of {@code surrogates} that is accurate at {@code point}, or {@code density}.
   */
  public static LogDensity selectForce(
      LogDensity density, List<LogDensity> surrogates, double[] point) {
    double[] gradient = new double[point.length];
    double[] error = new double[point.length];
    density.computeLogDensity(point, gradient);
    for (LogDensity surrogate : surrogates) {
      surrogate.computeLogDensity(point, error);
      Vectors.addScaled(error, -1, gradient, error);
      if (Math.sqrt(Vectors.computeDotProduct(error, error)) < MAX_FORCE_ERROR) {
        return surrogate;
      }
    }
    return density;
  }
}
