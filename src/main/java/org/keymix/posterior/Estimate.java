package org.keymix.posterior;

import org.keymix.math.SampleStatistics;

/** The mean, SD and 2.5% and 97.5% quantiles of a posterior. */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record Estimate(double mean, double sd, double lower, double upper) {
  private static final double TAIL_PROBABILITY = 0.025;

  public static Estimate of(double[] draws) {
    double[] limits =
        SampleStatistics.computeQuantiles(draws, TAIL_PROBABILITY, 1 - TAIL_PROBABILITY);
    return new Estimate(
        SampleStatistics.computeMean(draws),
        SampleStatistics.computeSd(draws),
        limits[0],
        limits[1]);
  }

  /** Returns the estimate of minus the value. */
  Estimate negate() {
    return new Estimate(-mean, sd, -upper, -lower);
  }

  /** Returns the estimate of the value times {@code factor}, which must be positive. */
  public Estimate scaleBy(double factor) {
    return new Estimate(factor * mean, factor * sd, factor * lower, factor * upper);
  }

  /**
   * Returns the number of decimals that gives the interval's width two significant digits, or more
   * if a nonzero limit would round to zero.
   *
   * @hidden
   */
  public int countSignificantDecimals() {
    int decimals =
        Math.max(0, countLeadingDecimals(upper > lower ? upper - lower : Math.abs(mean)) + 1);
    double minAbsoluteLimit = Math.min(Math.abs(lower), Math.abs(upper));
    return Math.clamp(countLeadingDecimals(minAbsoluteLimit), decimals, decimals + 2);
  }

  /** Returns the decimal position of the first significant digit of {@code value}: 2 for 0.03. */
  private static int countLeadingDecimals(double value) {
    return value > 0 && Double.isFinite(value) ? (int) -Math.floor(Math.log10(value)) : 0;
  }

  /** Returns whether the 95% interval contains {@code value}. */
  public boolean covers(double value) {
    return lower <= value && value <= upper;
  }
}
