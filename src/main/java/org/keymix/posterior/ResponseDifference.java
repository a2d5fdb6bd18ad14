package org.keymix.posterior;

/**
 * A contrast on the response scale: the same weighted sum of cells, taken of a quantity of
 * cells.csv. For a slope, it is the change over one SD of the covariate, centred on its mean.
 *
 * @param quantity the name in cells.csv, such as {@code fluent_ms}
 * @param parameter the parameter whose contrasts describe {@code quantity}, such as {@code beta}
 * @param unit {@link #MILLISECONDS}, {@link #PERCENTAGE_POINTS}, or empty for the response's own
 *     unit
 */
public record ResponseDifference(
    String quantity, String parameter, String unit, Estimate estimate) {
  public static final String MILLISECONDS = "ms";
  public static final String PERCENTAGE_POINTS = "percentage points";

  /** Returns the largest absolute value within the 95% interval. */
  public double computeMaxMagnitude() {
    return Math.max(Math.abs(estimate.lower()), Math.abs(estimate.upper()));
  }
}
