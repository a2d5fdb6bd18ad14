package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.util.ListTransforms;

/**
 * Computes, for the contrasts of one effect, draws whose mean given the contrast is its score: the
 * derivative of its log marginal density. For a contrast a'x and a gradient g, v'g has that mean
 * for any v with a'v = 1. The v used here makes v'g a function of a'x for a normal posterior.
 */
final class ScoreRegression {
  /** The coefficients that have gradients. */
  private final int[] coefficientIndices;

  private final List<double[]> gradients;
  private final List<double[]> controlVariates;

  /** Cov(x, g)^-1 Cov(x, x), which maps a to a multiple of v. */
  private final DMatrixRMaj directionMatrix;

  /** (x - mean)'g at each draw. */
  private final double[] radialGradients;

  private final int chainCount;

  private ScoreRegression(EffectDraws draws, GradientDraws gradientDraws) {
    chainCount = draws.chains();
    coefficientIndices =
        IntStream.range(0, draws.coefficients().length)
            .filter(j -> gradientDraws.coefficients()[j].length > 0)
            .toArray();
    gradients = new ArrayList<>();
    List<double[]> values = new ArrayList<>();
    for (int j : coefficientIndices) {
      gradients.add(toDoubles(gradientDraws.coefficients()[j]));
      values.add(EffectDraws.toLinearScale(draws.effect(), j, draws.coefficients()[j]));
    }
    controlVariates =
        Arrays.stream(gradientDraws.controlVariates()).map(ScoreRegression::toDoubles).toList();
    radialGradients = new double[values.getFirst().length];
    for (int j = 0; j < values.size(); j++) {
      double mean = SampleStatistics.computeMean(values.get(j));
      for (int i = 0; i < radialGradients.length; i++) {
        radialGradients[i] += (values.get(j)[i] - mean) * gradients.get(j)[i];
      }
    }
    directionMatrix = new DMatrixRMaj(values.size(), values.size());
    if (!CommonOps_DDRM.solve(
        computeCovariance(values, gradients), computeCovariance(values, values), directionMatrix)) {
      CommonOps_DDRM.setIdentity(directionMatrix);
    }
  }

  /** Returns empty if {@code draws} has no gradients. */
  static Optional<ScoreRegression> of(EffectDraws draws) {
    return Optional.ofNullable(draws.gradients())
        .map(gradientDraws -> new ScoreRegression(draws, gradientDraws));
  }

  /**
   * Estimates the density at zero of the contrast with {@code coefficientWeights}; empty if one of
   * its coefficients has no gradient, or if the regression fails.
   */
  Optional<DensityAtZero> estimateDensity(double[] coefficientWeights, double[] contrastDraws) {
    double[] weights =
        Arrays.stream(coefficientIndices).mapToDouble(j -> coefficientWeights[j]).toArray();
    if (countNonzero(weights) < countNonzero(coefficientWeights)) {
      return Optional.empty();
    }
    DMatrixRMaj direction = CommonOps_DDRM.mult(directionMatrix, new DMatrixRMaj(weights), null);
    double norm = Vectors.computeDotProduct(weights, direction.data);
    double[] scores = new double[contrastDraws.length];
    for (int j = 0; j < weights.length; j++) {
      Vectors.addScaled(scores, direction.get(j) / norm, gradients.get(j), scores);
    }
    return PearsonDensity.estimateAtZero(
        contrastDraws,
        scores,
        weights.length == 1
            ? controlVariates
            : ListTransforms.appendElement(
                controlVariates, computeRadialControlVariate(contrastDraws, scores)),
        chainCount);
  }

  /**
   * Applies Stein's identity to the part of x - mean that leaves the contrast unchanged. This
   * cancels the noise that the other coefficients add to the gradients of the SDs.
   */
  private double[] computeRadialControlVariate(double[] contrastDraws, double[] scores) {
    double mean = SampleStatistics.computeMean(contrastDraws);
    double[] values = new double[scores.length];
    Arrays.setAll(
        values,
        i ->
            radialGradients[i]
                - (contrastDraws[i] - mean) * scores[i]
                + coefficientIndices.length
                - 1);
    return values;
  }

  private static long countNonzero(double[] values) {
    return Arrays.stream(values).filter(value -> value != 0).count();
  }

  /** Returns the sample covariance of each of {@code rows} with each of {@code columns}. */
  static DMatrixRMaj computeCovariance(List<double[]> rows, List<double[]> columns) {
    DMatrixRMaj covariance = new DMatrixRMaj(rows.size(), columns.size());
    for (int i = 0; i < rows.size(); i++) {
      double mean = SampleStatistics.computeMean(rows.get(i));
      double[] deviations = rows.get(i).clone();
      Arrays.setAll(deviations, draw -> deviations[draw] - mean);
      for (int j = 0; j < columns.size(); j++) {
        covariance.set(
            i, j, Vectors.computeDotProduct(deviations, columns.get(j)) / deviations.length);
      }
    }
    return covariance;
  }

  private static double[] toDoubles(float[] values) {
    double[] doubles = new double[values.length];
    Arrays.setAll(doubles, i -> values[i]);
    return doubles;
  }
}
