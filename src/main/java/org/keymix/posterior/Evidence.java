package org.keymix.posterior;

import org.jspecify.annotations.Nullable;

/**
 * The evidence category of a contrast, with the thresholds of Lee and Wagenmakers (2013). Every
 * claim of a report and every criterion of a power analysis is decided here.
 */
public enum Evidence {
  STRONG,
  MODERATE,
  /** The interval covers zero, and {@link #supportsNull} does not hold. */
  INCONCLUSIVE,
  /** {@link #supportsNull} holds. */
  NULL_SUPPORTED,
  /** The interval excludes zero, but the Bayes factor is below the evidence threshold. */
  UNCONFIRMED,
  /**
   * The interval excludes zero, and the Bayes factor is missing or a lower bound below the evidence
   * threshold.
   */
  INTERVAL_ONLY,
  /** The formula lacks the effect's by-participant slope, so neither number supports a claim. */
  NOT_ASSESSED;

  /** The minimum Bayes factor that counts as evidence for an effect. */
  public static final double EVIDENCE_THRESHOLD = 3;

  private static final double STRONG_EVIDENCE_THRESHOLD = 10;

  /**
   * Classifies a contrast.
   *
   * @param bayesFactor the reported Bayes factor
   * @param typicalBayesFactor the Bayes factor under a prior of the size of typical effects
   */
  public static Evidence of(
      @Nullable BayesFactor bayesFactor,
      @Nullable BayesFactor typicalBayesFactor,
      Estimate estimate) {
    if (estimate.covers(0)) {
      return supportsNull(bayesFactor, typicalBayesFactor, estimate, EVIDENCE_THRESHOLD)
          ? NULL_SUPPORTED
          : INCONCLUSIVE;
    }
    if (supportsEffect(bayesFactor, estimate, EVIDENCE_THRESHOLD)) {
      return supportsEffect(bayesFactor, estimate, STRONG_EVIDENCE_THRESHOLD) ? STRONG : MODERATE;
    }
    return bayesFactor == null || bayesFactor.lowerBound() ? INTERVAL_ONLY : UNCONFIRMED;
  }

  /** Whether the interval excludes zero and {@code bayesFactor} reaches {@code threshold}. */
  public static boolean supportsEffect(
      @Nullable BayesFactor bayesFactor, Estimate estimate, double threshold) {
    return !estimate.covers(0) && bayesFactor != null && bayesFactor.favoursEffect(threshold);
  }

  /**
   * Whether the interval covers zero and both Bayes factors are at most 1 / {@code threshold}. A
   * wide prior alone favours the null hypothesis even for an effect of typical size.
   */
  public static boolean supportsNull(
      @Nullable BayesFactor bayesFactor,
      @Nullable BayesFactor typicalBayesFactor,
      Estimate estimate,
      double threshold) {
    return estimate.covers(0)
        && bayesFactor != null
        && bayesFactor.favoursNull(threshold)
        && typicalBayesFactor != null
        && typicalBayesFactor.favoursNull(threshold);
  }

  public boolean favoursEffect() {
    return this == STRONG || this == MODERATE;
  }

  /** Whether the interval excludes zero and no Bayes factor contradicts it. */
  public boolean statesDirection() {
    return favoursEffect() || this == INTERVAL_ONLY;
  }

  /** Whether the interval excludes zero. */
  public boolean excludesZero() {
    return statesDirection() || this == UNCONFIRMED;
  }

  public boolean favoursNull() {
    return this == NULL_SUPPORTED;
  }
}
