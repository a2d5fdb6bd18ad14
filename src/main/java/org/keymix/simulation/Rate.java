package org.keymix.simulation;

import org.apache.commons.statistics.interval.BinomialConfidenceInterval;

/** A binomial proportion: {@code count} events in {@code of} simulated studies. */
public record Rate(int count, int of) {
  private static final double ALPHA = 0.05;

  public double share() {
    return (double) count / of;
  }

  /** The Monte Carlo standard error. */
  public double mcse() {
    return Math.sqrt(share() * (1 - share()) / of);
  }

  /**
   * The lower limit of the 95% Wilson score interval, which remains valid at proportions of 0 and
   * 1.
   */
  public double lower() {
    if (of == 0) {
      return Double.NaN;
    }
    // At a count of 0 the formula's terms cancel, and leave a rounding error of either sign.
    return count == 0
        ? 0
        : BinomialConfidenceInterval.WILSON_SCORE.fromErrorRate(of, count, ALPHA).getLowerBound();
  }

  public double upper() {
    return 1 - new Rate(of - count, of).lower();
  }
}
