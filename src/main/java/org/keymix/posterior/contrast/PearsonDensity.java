package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;

/**
 * Fits a density of the Pearson system to draws and their noisy scores. Its score is -(a + b z) /
 * (1 - c z - d z^2), which is exact for normal, t, gamma, inverse gamma and beta densities, so it
 * extrapolates to a tail that has no draws.
 */
final class PearsonDensity {
  private static final int PARAMETER_COUNT = 4;

  /** The grid step and half-width, in SDs, of the integral that normalises the density. */
  private static final double GRID_STEP = 0.1;

  private static final double GRID_HALF_WIDTH = 20;
  private static final int SIMPSON_PANEL_COUNT = 100;
  private static final double FINITE_DIFFERENCE_STEP = 1e-6;

  private PearsonDensity() {}

  /**
   * Returns empty if the regression is singular, or if zero is outside the fitted support.
   *
   * @param scores values whose mean given the draw is the derivative of its log density
   * @param controlVariates values whose mean given the draw is zero
   */
  static Optional<DensityAtZero> estimateAtZero(
      double[] draws, double[] scores, List<double[]> controlVariates, int chainCount) {
    int n = draws.length;
    double mean = SampleStatistics.computeMean(draws);
    double sd = SampleStatistics.computeSd(draws);
    double[] z = new double[n];
    Arrays.setAll(z, i -> (draws[i] - mean) / sd);
    double[] y = new double[n];
    Arrays.setAll(y, i -> -sd * scores[i]);
    double[] ones = new double[n];
    Arrays.fill(ones, 1);

    // y = a + b z + c z y + d z^2 y + noise. The last two regressors contain the noise, so powers
    // of z are their instruments.
    double[] zy = multiplyElements(z, y);
    double[] zSquared = multiplyElements(z, z);
    List<double[]> regressors = new ArrayList<>(List.of(ones, z, zy, multiplyElements(z, zy)));
    List<double[]> instruments =
        new ArrayList<>(List.of(ones, z, zSquared, multiplyElements(z, zSquared)));
    for (double[] controlVariate : controlVariates) {
      List<double[]> terms = List.of(controlVariate, multiplyElements(z, controlVariate));
      regressors.addAll(terms);
      instruments.addAll(terms);
    }
    int size = regressors.size();
    DMatrixRMaj inverse = new DMatrixRMaj(size, size);
    DMatrixRMaj moments = new DMatrixRMaj(size, 1);
    for (int i = 0; i < size; i++) {
      moments.set(i, Vectors.computeDotProduct(instruments.get(i), y) / n);
      for (int j = 0; j < size; j++) {
        inverse.set(i, j, Vectors.computeDotProduct(instruments.get(i), regressors.get(j)) / n);
      }
    }
    if (!CommonOps_DDRM.invert(inverse)) {
      return Optional.empty();
    }
    double[] parameters = CommonOps_DDRM.mult(inverse, moments, null).data;
    double[] residuals = y.clone();
    for (int j = 0; j < size; j++) {
      Vectors.addScaled(residuals, -parameters[j], regressors.get(j), residuals);
    }

    // The delta method gives each draw's influence on the log density.
    double zero = -mean / sd;
    double logDensity = computeLogDensity(parameters, zero);
    double[] leverage = new double[n];
    for (int j = 0; j < PARAMETER_COUNT; j++) {
      double[] perturbed = parameters.clone();
      perturbed[j] += FINITE_DIFFERENCE_STEP;
      double derivative =
          (computeLogDensity(perturbed, zero) - logDensity) / FINITE_DIFFERENCE_STEP;
      for (int i = 0; i < size; i++) {
        Vectors.addScaled(leverage, derivative * inverse.get(j, i), instruments.get(i), leverage);
      }
    }
    if (!Double.isFinite(logDensity + Vectors.sumRange(leverage, 0, n))) {
      return Optional.empty();
    }
    return Optional.of(
        new DensityAtZero(
            logDensity - Math.log(sd),
            DensityAtZero.computeMcse(multiplyElements(leverage, residuals), chainCount)));
  }

  /** Returns the normalised log density at {@code z}; not finite outside the support. */
  private static double computeLogDensity(double[] parameters, double z) {
    double logKernel = 0;
    for (int panel = 0; panel < SIMPSON_PANEL_COUNT; panel++) {
      logKernel +=
          integrateScore(parameters, z * panel / SIMPSON_PANEL_COUNT, z / SIMPSON_PANEL_COUNT);
    }
    double mass = GRID_STEP;
    for (double step : new double[] {-GRID_STEP, GRID_STEP}) {
      double gridLogKernel = 0;
      for (int i = 0; i < GRID_HALF_WIDTH / GRID_STEP; i++) {
        gridLogKernel += integrateScore(parameters, i * step, step);
        if (Double.isNaN(gridLogKernel)) {
          break;
        }
        mass += GRID_STEP * Math.exp(gridLogKernel);
      }
    }
    return logKernel - Math.log(mass);
  }

  /** Integrates the score from {@code start} over {@code width}, by Simpson's rule. */
  private static double integrateScore(double[] parameters, double start, double width) {
    return (computeScore(parameters, start)
            + 4 * computeScore(parameters, start + width / 2)
            + computeScore(parameters, start + width))
        * width
        / 6;
  }

  /** Returns NaN outside the support, which ends at a root of the denominator. */
  private static double computeScore(double[] parameters, double z) {
    double denominator = 1 - parameters[2] * z - parameters[3] * z * z;
    return denominator > 0 ? -(parameters[0] + parameters[1] * z) / denominator : Double.NaN;
  }

  private static double[] multiplyElements(double[] a, double[] b) {
    double[] product = new double[a.length];
    for (int i = 0; i < product.length; i++) {
      product[i] = a[i] * b[i];
    }
    return product;
  }
}
