package org.keymix.posterior.writers;

import java.util.Arrays;
import org.keymix.math.SampleStatistics;

/**
 * A normal approximation to one writer's likelihood of a trait x: exp(h x − λ x² / 2).
 *
 * @param linearTerm h
 * @param precision λ, which is negative if the posterior is wider than the prior
 */
record NormalApproximation(double linearTerm, double precision) {
  /** The lower bound of a draw's posterior precision, relative to its prior precision. */
  private static final double MIN_RELATIVE_PRECISION = 0.05;

  private static final int BISECTION_STEP_COUNT = 16;

  /**
   * Fits the likelihood to posterior draws. Given the population parameters of a draw, with prior
   * precision p and mean m, the trait is normal with precision λ + p and mean (h + p m) / (λ + p).
   * This maximises the density of {@code draws} over λ and h, in which its logarithm is concave.
   * Dividing the marginal posterior by one average prior would instead confuse the uncertainty of
   * the population SD with measurement error.
   */
  static NormalApproximation fitToDraws(
      double[] draws, double[] priorMeans, double[] priorVariances) {
    // The bisection is on log(λ + offset), which keeps λ + p positive in every draw.
    double offset = 1 / Arrays.stream(priorVariances).max().orElseThrow();
    double lower = MIN_RELATIVE_PRECISION * offset;
    double upper = offset + 4 / Math.pow(SampleStatistics.computeSd(draws), 2);
    double[] variances = new double[draws.length];
    double precision = lower;
    double linearTerm = 0;
    for (int step = 0; step < BISECTION_STEP_COUNT; step++) {
      precision = Math.sqrt(lower * upper) - offset;
      double residualSum = 0;
      double varianceSum = 0;
      for (int s = 0; s < draws.length; s++) {
        double shrinkage = 1 / (1 + precision * priorVariances[s]);
        variances[s] = shrinkage * priorVariances[s];
        residualSum += draws[s] - shrinkage * priorMeans[s];
        varianceSum += variances[s];
      }
      linearTerm = residualSum / varianceSum;
      // Twice the derivative with respect to λ: the expected minus the observed sum of squares.
      double gradient = 0;
      for (int s = 0; s < draws.length; s++) {
        double mean = priorMeans[s] + variances[s] * (linearTerm - precision * priorMeans[s]);
        gradient += variances[s] + mean * mean - draws[s] * draws[s];
      }
      if (gradient > 0) {
        lower = precision + offset;
      } else {
        upper = precision + offset;
      }
    }
    return new NormalApproximation(linearTerm, precision);
  }
}
