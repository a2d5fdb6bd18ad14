package org.keymix.posterior;

import java.util.List;

/**
 * A row of comparison.csv: one model's PSIS-LOO, and its difference from the best model.
 *
 * @param seDiffNext the SE of the paired difference from the model with the next lower elpd; NaN
 *     for the last model, and in results of format 1
 * @param highK the number of rows whose Pareto k is above {@code paretoKThreshold}
 * @param paretoKThreshold the largest reliable Pareto k for the number of draws, at most 0.7
 * @param paretoK the non-empty bins, of width 0.1, of the Pareto k histogram, ascending
 */
public record Comparison(
    String model,
    double elpd,
    double se,
    double elpdDiff,
    double seDiff,
    double seDiffNext,
    double pLoo,
    int highK,
    double paretoKThreshold,
    List<Bin> paretoK) {

  /**
   * The number of rows with lower &lt; k &le; upper. The outer bins also count k below -0.5 and
   * above 1.5.
   */
  public record Bin(double lower, double upper, int rows) {}
}
