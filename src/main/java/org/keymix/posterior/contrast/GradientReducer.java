package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.jspecify.annotations.Nullable;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.FixedEffect;
import org.keymix.model.design.GroupCovariance;
import org.keymix.model.design.PopulationParameterLayout;
import org.keymix.posterior.mcmc.PosteriorFit;

/**
 * Reduces the gradients of all population values to the {@link GradientDraws} of one effect. The
 * gradient of any other value has mean zero given the effect, so subtracting its regression removes
 * variance and adds no bias.
 */
final class GradientReducer {
  private static final int MIN_DRAWS_PER_REGRESSOR = 5;
  private static final int MIN_DRAW_COUNT = 400;
  private static final int MAX_SCALE_PARAMETERS = 6;
  private static final int MAX_POLYNOMIAL_DEGREE = 2;

  /** In posterior SDs. Nearer to zero, the boundary term of integration by parts is not zero. */
  private static final double MIN_BOUNDARY_DISTANCE = 4;

  private final PosteriorFit fit;
  private final PopulationParameterLayout layout;

  /** The gradient of each population value; of its log, with the Jacobian, if it is positive. */
  private final double[][] unconstrainedGradients;

  GradientReducer(PosteriorFit fit) {
    this.fit = fit;
    layout = fit.getModel().getPopulationLayout();
    unconstrainedGradients = new double[layout.getParameterCount()][];
    for (int j = 0; j < unconstrainedGradients.length; j++) {
      double[] values = fit.getDraws().getCoefficientDraws(j);
      double[] gradients = fit.getDraws().getGradientDraws(j);
      unconstrainedGradients[j] =
          layout.getEntries().get(j).isPositive()
              ? IntStream.range(0, values.length)
                  .mapToDouble(i -> values[i] * gradients[i] + 1)
                  .toArray()
              : gradients;
    }
  }

  /** Returns null if the draws are too few for the regression, or if it is singular. */
  @Nullable GradientDraws reduceGradients(FixedEffect effect) {
    int drawCount = fit.getDraws().getDrawCount();
    if (drawCount
        < Math.max(MIN_DRAW_COUNT, MIN_DRAWS_PER_REGRESSOR * layout.getParameterCount())) {
      return null;
    }
    List<Integer> includedIndices = new ArrayList<>();
    List<double[]> regressors = new ArrayList<>();
    List<double[]> responses = new ArrayList<>();
    for (int j = 0; j < effect.priors().size(); j++) {
      int index = effect.firstCoefficient() + j;
      double[] values = fit.getDraws().getCoefficientDraws(index);
      boolean isBounded =
          effect.priors().get(j).positive() && !ContrastDefinition.isLogTransformed(effect, j);
      if (!isBounded
          || SampleStatistics.computeMean(values)
              > MIN_BOUNDARY_DISTANCE * SampleStatistics.computeSd(values)) {
        includedIndices.add(index);
        regressors.add(EffectDraws.toLinearScale(effect, j, values));
        responses.add(
            isBounded ? fit.getDraws().getGradientDraws(index) : unconstrainedGradients[index]);
      }
    }
    if (responses.isEmpty()) {
      return null;
    }
    IntStream.range(0, unconstrainedGradients.length)
        .filter(index -> !includedIndices.contains(index))
        .forEach(index -> regressors.add(unconstrainedGradients[index]));
    DMatrixRMaj slopes = new DMatrixRMaj(regressors.size(), responses.size());
    if (!CommonOps_DDRM.solve(
        ScoreRegression.computeCovariance(regressors, regressors),
        ScoreRegression.computeCovariance(regressors, responses),
        slopes)) {
      return null;
    }
    float[][] gradients = new float[effect.priors().size()][0];
    for (int j = 0; j < responses.size(); j++) {
      double[] residual = responses.get(j).clone();
      for (int k = responses.size(); k < regressors.size(); k++) {
        Vectors.addScaled(residual, -slopes.get(k, j), regressors.get(k), residual);
      }
      gradients[includedIndices.get(j) - effect.firstCoefficient()] = toFloats(residual);
    }
    return new GradientDraws(
        gradients,
        listScaleIndices(effect).stream()
            .limit(MAX_SCALE_PARAMETERS)
            .flatMap(this::computeControlVariates)
            .map(GradientReducer::toFloats)
            .toArray(float[][]::new));
  }

  /**
   * Returns f(w) g + f'(w) for each low power f of w, where w is the centred unconstrained value at
   * {@code index} and g its gradient. Each has mean zero given the other parameters (Stein's
   * identity).
   */
  private Stream<double[]> computeControlVariates(int index) {
    double[] gradients = unconstrainedGradients[index];
    double[] values = fit.getDraws().getCoefficientDraws(index);
    double[] w =
        layout.getEntries().get(index).isPositive()
            ? Arrays.stream(values).map(Math::log).toArray()
            : values;
    double mean = SampleStatistics.computeMean(w);
    return IntStream.rangeClosed(0, MAX_POLYNOMIAL_DEGREE)
        .mapToObj(degree -> {
          double[] controlVariate = new double[w.length];
          Arrays.setAll(
              controlVariate,
              i ->
                  degree == 0
                      ? gradients[i]
                      : Math.pow(w[i] - mean, degree - 1)
                          * ((w[i] - mean) * gradients[i] + degree));
          return controlVariate;
        });
  }

  /**
   * Lists the population values that set the posterior variance of {@code effect}: the SDs of its
   * quantity, and for beta a residual SD or shape that all rows share.
   */
  private List<Integer> listScaleIndices(FixedEffect effect) {
    List<Integer> indices = new ArrayList<>();
    for (GroupCovariance.CovarianceLayout covariance : layout.getCovarianceLayouts()) {
      if (covariance.termLayout().term().quantity().equals(effect.quantity())) {
        IntStream.range(0, covariance.getDimension())
            .forEach(i -> indices.add(covariance.firstSdIndex() + i));
      }
    }
    for (FixedEffect other : fit.getModel().getFixedEffects()) {
      if (effect.quantity().equals("beta")
          && !ContrastDefinition.supportsContrasts(other)
          && other.priors().size() == 1) {
        indices.add(other.firstCoefficient());
      }
    }
    return indices;
  }

  private static float[] toFloats(double[] values) {
    float[] floats = new float[values.length];
    for (int i = 0; i < floats.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }
}
