package org.keymix.model.family;

import java.util.Arrays;

/** The density of single rows of one group, vectorised over posterior draws. Not thread-safe. */
public interface PointwiseDensity {
  /** Writes each draw's log density of y, on the scale of the data (ms, or counts). */
  void computeLogDensities(double y, double[] out);

  /** Writes each draw's probability that y is a hesitation: zero unless the family is a mixture. */
  default void computeHesitationProbabilities(double y, double[] out) {
    Arrays.fill(out, 0);
  }

  /**
   * Writes each draw's probabilities that y is from the {@code hesitant} and from the {@code fast}
   * component. The rest is the fluent component's.
   */
  default void computeComponentProbabilities(double y, double[] hesitant, double[] fast) {
    computeHesitationProbabilities(y, hesitant);
    Arrays.fill(fast, 0);
  }
}
