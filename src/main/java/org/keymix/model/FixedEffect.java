package org.keymix.model;

import java.util.Arrays;
import java.util.List;

/**
 * The population values of one quantity, or of its slope on one covariate, in each cell that has
 * data. A cell's value is a weighted sum of coefficients with independent priors, so the prior of a
 * contrast can be computed.
 *
 * @param covariate empty for the quantity itself, which is evaluated at the mean of every covariate
 * @param weights indexed by cell, then coefficient
 * @param priors one per coefficient
 * @param firstCoefficient the index of this effect's first coefficient among all the model's
 *     coefficients
 * @param logScale whether the weighted sum is the log of the quantity, as it is for a positive
 *     quantity with additive factors; a coefficient with a positive prior then enters as its log
 */
public record FixedEffect(
    String quantity,
    String covariate,
    List<String> factors,
    List<Cell> cells,
    double[][] weights,
    List<Prior> priors,
    int firstCoefficient,
    boolean logScale) {

  /**
   * The name in parameters.csv and contrasts.csv: {@code beta}, or {@code beta_age} for a slope.
   */
  public String formatName() {
    return covariate.isEmpty() ? quantity : quantity + "_" + covariate;
  }

  /**
   * Returns the covariate's SD over the fitted rows. Coefficients are per SD and the first is a
   * cell mean, so its nonzero weights are the reciprocal.
   */
  public double computeCovariateSd() {
    return 1
        / Arrays.stream(weights).mapToDouble(cellWeights -> cellWeights[0]).max().orElseThrow();
  }
}
