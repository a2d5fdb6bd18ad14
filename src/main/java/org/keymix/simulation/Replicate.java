package org.keymix.simulation;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Estimate;

/**
 * One simulated study and the results of its analysis.
 *
 * @param number the 1-based index among the studies of this {@code size}
 * @param seed the seed with which the simulate and fit commands reproduce this study
 * @param problem the reason that the fit failed or did not converge; empty if it converged
 */
public record Replicate(Size size, int number, long seed, String problem, List<Outcome> outcomes) {
  /**
   * A contrast's estimate, its reported Bayes factor, and that under a prior of the size of typical
   * effects.
   */
  public record Outcome(
      Effect effect,
      Estimate estimate,
      @Nullable BayesFactor bf10,
      @Nullable BayesFactor bf10Typical) {}

  public boolean converged() {
    return problem.isEmpty();
  }
}
