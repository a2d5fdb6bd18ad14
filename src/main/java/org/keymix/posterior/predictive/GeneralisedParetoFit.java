package org.keymix.posterior.predictive;

import org.keymix.math.SampleStatistics;
import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;

/**
 * Fits a generalised Pareto distribution by the profile-likelihood grid of Zhang and Stephens
 * (2009), with the weak prior on k of Vehtari et al. (2024, appendix G). Not thread-safe.
 */
final class GeneralisedParetoFit {
  private final int n;
  private final double[] offsets;
  private final double[] thetas;
  private final double[] profileLogLikelihood;
  private final double[] gridWeights;
  private final double[] logSurvival;
  private final double[] exponents;
  private double k;
  private double sigma;

  GeneralisedParetoFit(int n) {
    this.n = n;
    int gridSize = 30 + (int) Math.sqrt(n);
    offsets = new double[gridSize];
    for (int j = 0; j < gridSize; j++) {
      offsets[j] = (1 - Math.sqrt(gridSize / (j + 0.5))) / 3;
    }
    thetas = new double[gridSize];
    profileLogLikelihood = new double[gridSize];
    gridWeights = new double[gridSize];
    exponents = new double[n];
    logSurvival = new double[n];
    for (int i = 0; i < n; i++) {
      logSurvival[i] = Math.log1p(-(i + 0.5) / n);
    }
  }

  /** Fits the n ascending values in {@code x}, and returns k, or infinity if no fit exists. */
  double fitTail(double[] x) {
    double quartile = x[(int) (n / 4.0 + 0.5) - 1];
    if (!(quartile > 0)) {
      return Double.POSITIVE_INFINITY;
    }
    int gridSize = thetas.length;
    for (int j = 0; j < gridSize; j++) {
      thetas[j] = 1 / x[n - 1] + offsets[j] / quartile;
    }
    // Take one log per product of chunkSize factors (1 - theta x), limited to avoid overflow and
    // underflow.
    double maxFactor =
        Math.max(1 - thetas[0] * x[n - 1], 1 / (1 - thetas[gridSize - 1] * x[n - 1]));
    int chunkSize = Math.max(1, 1000 / (Math.getExponent(maxFactor) + 1));
    double maxLogLikelihood = Double.NEGATIVE_INFINITY;
    for (int j = 0; j < gridSize; j++) {
      double shape = computeMeanLog(thetas[j], x, chunkSize);
      double rate = shape == 0 ? 1 / SampleStatistics.computeMean(x) : -thetas[j] / shape;
      profileLogLikelihood[j] = n * (Math.log(rate) - shape - 1);
      maxLogLikelihood = Math.max(maxLogLikelihood, profileLogLikelihood[j]);
    }
    for (int j = 0; j < gridSize; j++) {
      profileLogLikelihood[j] -= maxLogLikelihood;
    }
    VectorKernels.computeExp(profileLogLikelihood, gridWeights, gridSize);
    double theta =
        Vectors.computeDotProduct(gridWeights, thetas) / Vectors.sumRange(gridWeights, 0, gridSize);
    double shape = computeMeanLog(theta, x, chunkSize);
    sigma = -shape / theta;
    k = (n * shape + 10 * 0.5) / (n + 10);
    return Double.isFinite(k + sigma) ? k : Double.POSITIVE_INFINITY;
  }

  /** Writes the fitted quantiles at (i + 1/2) / n: sigma ((1 - p)^-k - 1) / k. */
  void computeQuantiles(double[] output) {
    // For |k| below 1e-6 the quantiles are effectively constant, and the subtraction would cancel.
    double shape = Math.abs(k) < 1e-6 ? 1e-6 : k;
    for (int i = 0; i < n; i++) {
      exponents[i] = -shape * logSurvival[i];
    }
    VectorKernels.computeExp(exponents, output, n);
    double scale = sigma / shape;
    for (int i = 0; i < n; i++) {
      output[i] = scale * (output[i] - 1);
    }
  }

  private double computeMeanLog(double theta, double[] x, int chunkSize) {
    double sum = 0;
    for (int from = 0; from < n; from += chunkSize) {
      sum += Math.log(computeProduct(theta, x, from, Math.min(from + chunkSize, n)));
    }
    return sum / n;
  }

  private static double computeProduct(double theta, double[] x, int from, int to) {
    double a = 1;
    double b = 1;
    double c = 1;
    double d = 1;
    int i = from;
    for (; i < to - 3; i += 4) {
      a *= 1 - theta * x[i];
      b *= 1 - theta * x[i + 1];
      c *= 1 - theta * x[i + 2];
      d *= 1 - theta * x[i + 3];
    }
    for (; i < to; i++) {
      a *= 1 - theta * x[i];
    }
    return (a * b) * (c * d);
  }
}
