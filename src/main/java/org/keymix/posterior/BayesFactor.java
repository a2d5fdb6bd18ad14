package org.keymix.posterior;

/**
 * The Bayes factor for an effect against the null hypothesis.
 *
 * @param value positive and finite
 * @param lowerBound whether the draws support only a lower bound, given by {@code value}
 * @param error the Monte Carlo standard error of its logarithm, or zero for a bound
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record BayesFactor(double value, boolean lowerBound, double error) {
  /**
   * Larger Bayes factors are reported as this lower bound.
   *
   * @hidden
   */
  public static final double MAX_REPORTED_VALUE = 100;

  /** Whether the evidence for an effect is known to reach a threshold such as 3 or 10. */
  public boolean favoursEffect(double threshold) {
    return value >= threshold;
  }

  /** Whether the evidence for no effect is known to reach a threshold such as 3 or 10. */
  public boolean favoursNull(double threshold) {
    return !lowerBound && value <= 1 / threshold;
  }
}
