package org.keymix.posterior.contrast;

import org.keymix.math.SampleStatistics;
import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.posterior.mcmc.RhatEssEstimator;

/**
 * The posterior density at zero, estimated from draws. They are first symmetrised by the
 * transformation of Yeo and Johnson (2000). A log density that is quadratic near zero is then
 * fitted by local likelihood with a normal kernel (Loader 1996; Hjort and Jones 1996). The
 * estimator has a closed form, has no smoothing bias for a normal posterior, and remains accurate
 * in the tail of a skewed one.
 *
 * @param mcse the Monte Carlo standard error of {@code logDensity}
 */
record DensityAtZero(double logDensity, double mcse) {
  // In SDs, at 4,000 draws. Minimises the error over normal, gamma, skew-normal, ex-Gaussian and t.
  private static final double BANDWIDTH = 0.85;
  private static final double MIN_EFFECTIVE_DRAWS = 30;

  static DensityAtZero of(double[] draws, int chainCount) {
    int n = draws.length;
    double mean = SampleStatistics.computeMean(draws);
    double sd = SampleStatistics.computeSd(draws);
    // Zero is appended as the last element, so that it is transformed with the draws.
    double[] z = new double[n + 1];
    for (int i = 0; i <= n; i++) {
      z[i] = ((i < n ? draws[i] : 0) - mean) / sd;
    }
    YeoJohnsonTransform transform = new YeoJohnsonTransform(z);
    double[] distances = transform.computeDistancesFromZero();
    LocalLikelihoodFit fit =
        fitWithSufficientDraws(distances, BANDWIDTH * Math.pow(n / 4000.0, -1.0 / 9));
    // A multimodal posterior needs a smaller bandwidth, detected by a difference of at least 4
    // MCSEs.
    for (LocalLikelihoodFit narrowerFit = fit.halveBandwidth();
        narrowerFit.effectiveDrawCount >= MIN_EFFECTIVE_DRAWS; ) {
      if (Math.abs(narrowerFit.logDensity - fit.logDensity)
          < 4 * narrowerFit.computeDifferenceMcse(fit, chainCount)) {
        break;
      }
      fit = narrowerFit;
      narrowerFit = fit.halveBandwidth();
    }
    return new DensityAtZero(
        fit.logDensity + transform.computeLogJacobianAtZero() - Math.log(sd),
        computeMcse(fit.influence, chainCount));
  }

  /**
   * Increases {@code bandwidth} until the kernel covers enough effective draws, for when zero is in
   * the far tail.
   */
  private static LocalLikelihoodFit fitWithSufficientDraws(double[] distances, double bandwidth) {
    double requiredDraws = Math.min(MIN_EFFECTIVE_DRAWS, distances.length / 2.0);
    LocalLikelihoodFit fit = new LocalLikelihoodFit(distances, bandwidth);
    while (fit.effectiveDrawCount < requiredDraws) {
      fit =
          new LocalLikelihoodFit(
              distances,
              fit.bandwidth * Math.max(1.2, Math.pow(requiredDraws / fit.effectiveDrawCount, 0.2)));
    }
    return fit;
  }

  /** Returns the Monte Carlo standard error of the mean of {@code values}. */
  static double computeMcse(double[] values, int chainCount) {
    boolean canEstimateEss = values.length / chainCount >= RhatEssEstimator.MIN_CHAIN_LENGTH;
    double ess =
        canEstimateEss ? new RhatEssEstimator(values, chainCount).computeEss() : Double.NaN;
    return SampleStatistics.computeSd(values) / Math.sqrt(Double.isNaN(ess) ? values.length : ess);
  }

  /** The fit at one bandwidth: the kernel-weighted draws are modelled as normal. */
  private static final class LocalLikelihoodFit {
    final double[] distances;
    final double bandwidth;
    final double logDensity;
    final double effectiveDrawCount;
    final double[] influence;

    LocalLikelihoodFit(double[] distances, double bandwidth) {
      this.distances = distances;
      this.bandwidth = bandwidth;
      int n = distances.length;
      double minSquaredDistance = Double.POSITIVE_INFINITY;
      for (double distance : distances) {
        minSquaredDistance =
            distance * distance < minSquaredDistance ? distance * distance : minSquaredDistance;
      }
      double rate = -0.5 / (bandwidth * bandwidth);
      double[] exponents = new double[n];
      for (int i = 0; i < n; i++) {
        exponents[i] = rate * (distances[i] * distances[i] - minSquaredDistance);
      }
      double[] weights = new double[n];
      VectorKernels.computeExp(exponents, weights, n);
      double totalWeight = Vectors.sumRange(weights, 0, n);
      double mean = Vectors.computeDotProduct(weights, distances) / totalWeight;
      double variance = 0;
      for (int i = 0; i < n; i++) {
        variance += weights[i] * (distances[i] - mean) * (distances[i] - mean);
      }
      variance /= totalWeight;
      double squaredZScore = mean * mean / variance;
      effectiveDrawCount = totalWeight * totalWeight / Vectors.computeDotProduct(weights, weights);
      logDensity =
          rate * minSquaredDistance
              + Math.log(totalWeight / n / Math.sqrt(2 * Math.PI * variance))
              - squaredZScore / 2;
      influence = exponents;
      for (int i = 0; i < n; i++) {
        double t = (distances[i] - mean) / variance;
        double hermite = 1 - t * mean + (t * t * variance - 1) * (squaredZScore - 1) / 2;
        influence[i] = n * weights[i] / totalWeight * hermite;
      }
    }

    LocalLikelihoodFit halveBandwidth() {
      return new LocalLikelihoodFit(distances, bandwidth / 2);
    }

    double computeDifferenceMcse(LocalLikelihoodFit other, int chainCount) {
      double[] differences = new double[influence.length];
      for (int i = 0; i < differences.length; i++) {
        differences[i] = influence[i] - other.influence[i];
      }
      return computeMcse(differences, chainCount);
    }
  }

  /**
   * sign(z) ((1 + |z|)^p - 1) / p, with p = 1 + powerOffset for z above zero and 1 - powerOffset
   * below.
   */
  private static final class YeoJohnsonTransform {
    private static final double MAX_POWER_OFFSET = 0.99;

    private final int n;
    private final double[] signs;
    private final double[] logMagnitudes;
    private final double[] exponents;
    private final double[] values;
    private double powerOffset;
    private double sd;

    YeoJohnsonTransform(double[] z) {
      n = z.length - 1;
      signs = new double[n + 1];
      logMagnitudes = new double[n + 1];
      exponents = new double[n + 1];
      values = new double[n + 1];
      for (int i = 0; i <= n; i++) {
        signs[i] = z[i] < 0 ? -1 : 1;
        logMagnitudes[i] = Math.log(1 + Math.abs(z[i]));
      }
      // Skewness increases by about 1.5 per unit of powerOffset; the local fit absorbs the
      // remainder.
      double skewness = applyTransform();
      for (int i = 0; i < 8 && Math.abs(skewness) > 0.01; i++) {
        powerOffset = Math.clamp(powerOffset - skewness / 1.6, -MAX_POWER_OFFSET, MAX_POWER_OFFSET);
        skewness = applyTransform();
      }
    }

    /** Computes {@code values} for the current {@code powerOffset}, and returns their skewness. */
    private double applyTransform() {
      for (int i = 0; i <= n; i++) {
        exponents[i] = (1 + signs[i] * powerOffset) * logMagnitudes[i];
      }
      VectorKernels.computeExp(exponents, values, n + 1);
      for (int i = 0; i <= n; i++) {
        values[i] = signs[i] * (values[i] - 1) / (1 + signs[i] * powerOffset);
      }
      double mean = Vectors.sumRange(values, 0, n) / n;
      double sumOfSquares = 0;
      double sumOfCubes = 0;
      for (int i = 0; i < n; i++) {
        double deviation = values[i] - mean;
        sumOfSquares += deviation * deviation;
        sumOfCubes += deviation * deviation * deviation;
      }
      sd = Math.sqrt(sumOfSquares / n);
      return sumOfCubes / n / (sd * sd * sd);
    }

    double[] computeDistancesFromZero() {
      double[] distances = new double[n];
      for (int i = 0; i < n; i++) {
        distances[i] = (values[i] - values[n]) / sd;
      }
      return distances;
    }

    double computeLogJacobianAtZero() {
      return signs[n] * powerOffset * logMagnitudes[n] - Math.log(sd);
    }
  }
}
