package org.keymix.sampler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.math.Vectors;
import org.keymix.posterior.Diagnostics;
import org.keymix.posterior.mcmc.ChainDiagnostics;
import org.keymix.run.Seeds;
import org.keymix.sampler.TransitionKernel.SamplerTransition;

class LobattoHmcTest {
  private static final double MAX_STANDARD_ERRORS = 4;

  /** Each coordinate is the log of a gamma(1, 1), which is skewed to the left. */
  private static LogDensity createLogGammaDensity(int dimension) {
    return LogDensity.of(
        dimension,
        (x, gradient) -> {
          Arrays.setAll(gradient, i -> 1 - Math.exp(x[i]));
          return Arrays.stream(x).map(value -> value - Math.exp(value)).sum();
        });
  }

  private record ChainOutput(List<double[]> draws, List<SamplerTransition> transitions) {
    double computeMeanAcceptanceRate() {
      return transitions.stream()
          .mapToDouble(SamplerTransition::acceptanceRate)
          .average()
          .orElseThrow();
    }

    /** The standard error must be small too, so that a chain that does not mix cannot pass. */
    void assertMean(ToDoubleFunction<double[]> statistic, double expected, double maxMcse) {
      double[] values = draws.stream().mapToDouble(statistic).toArray();
      Diagnostics diagnostics = ChainDiagnostics.computeDiagnostics(values, 1);
      assertThat(diagnostics.mcse()).isLessThan(maxMcse);
      assertThat(Arrays.stream(values).average().orElseThrow())
          .isCloseTo(expected, within(MAX_STANDARD_ERRORS * diagnostics.mcse()));
    }
  }

  private static ChainOutput runChain(LogDensity density, double stepSize, int drawCount) {
    return runChain(density, density, stepSize, drawCount);
  }

  private static ChainOutput runChain(
      LogDensity density, LogDensity surrogate, double stepSize, int drawCount) {
    LobattoHmc kernel =
        new LobattoHmc(
            density,
            surrogate,
            new double[density.getDimension()],
            Seeds.createRandomStream(1, "test", 0));
    ChainOutput output = new ChainOutput(new ArrayList<>(), new ArrayList<>());
    for (int i = 0; i < drawCount; i++) {
      output.transitions.add(kernel.sampleTransition(stepSize));
      output.draws.add(kernel.getPosition().clone());
    }
    return output;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7})
  void lobattoRuleIntegratesPolynomialsExactly(int n) {
    LobattoRule rule = LobattoRule.of(n);
    assertThat(rule.nodes()).startsWith(0).endsWith(1).isSorted();
    for (int degree = 0; degree < 2 * n; degree++) {
      double integral = 0;
      for (int i = 0; i <= n; i++) {
        integral += rule.weights()[i] * Math.pow(rule.nodes()[i], degree);
      }
      assertThat(integral).isCloseTo(1.0 / (degree + 1), within(1e-14));
    }
  }

  @Test
  void standardNormalConservesEnergyInFourSteps() {
    LogDensity normal =
        LogDensity.of(
            20_000,
            (x, gradient) -> {
              Arrays.setAll(gradient, i -> -x[i]);
              return -Vectors.computeDotProduct(x, x) / 2;
            });
    ChainOutput output = runChain(normal, LobattoHmc.MAX_STEP_SIZE, 5);
    assertThat(output.computeMeanAcceptanceRate()).isCloseTo(1, within(1e-8));
    assertThat(output.transitions).allMatch(transition -> transition.leapfrogStepCount() == 4);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.15, 0.35, 0.475, 1.9})
  void drawsMatchGammaMomentsAtAnyStepSize(double stepSize) {
    ChainOutput output = runChain(createLogGammaDensity(2), stepSize, 60_000);
    output.assertMean(x -> Math.exp(x[0]), 1, 0.02);
    output.assertMean(x -> x[1] < -2 ? 1 : 0, -Math.expm1(-Math.exp(-2)), 0.01);
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.15, 0.475})
  void biasedSurrogateDoesNotBiasDraws(double stepSize) {
    LogDensity surrogate =
        LogDensity.of(
            2,
            (x, gradient) -> {
              Arrays.setAll(gradient, i -> 1.3 - Math.exp(x[i]));
              return Double.NaN;
            });
    ChainOutput output = runChain(createLogGammaDensity(2), surrogate, stepSize, 60_000);
    output.assertMean(x -> Math.exp(x[0]), 1, 0.02);
    output.assertMean(x -> x[1] < -2 ? 1 : 0, -Math.expm1(-Math.exp(-2)), 0.01);
  }

  /**
   * x0 is N(0, 1), and x1 given x0 is normal with SD exp(x0), which needs small steps in the neck.
   */
  @ParameterizedTest
  @ValueSource(doubles = {0.35, 0.475})
  void delayedRejectionSamplesFunnelNeck(double stepSize) {
    LogDensity funnel =
        LogDensity.of(
            2,
            (x, gradient) -> {
              double precision = Math.exp(-2 * x[0]);
              gradient[0] = -x[0] - 1 + precision * x[1] * x[1];
              gradient[1] = -precision * x[1];
              return -x[0] * x[0] / 2 - x[0] - precision * x[1] * x[1] / 2;
            });
    ChainOutput output = runChain(funnel, stepSize, 200_000);
    assertThat(
            output.transitions.stream()
                .filter(transition -> transition.leapfrogStepCount() >= 20)
                .count())
        .isGreaterThan(5000);
    output.assertMean(x -> x[0], 0, 0.02);
    output.assertMean(x -> x[0] < -1.6448536 ? 1 : 0, 0.05, 0.005);
  }

  @Test
  void unstableRetryIsReportedAsDivergent() {
    LogDensity narrow =
        LogDensity.of(
            1,
            (x, gradient) -> {
              gradient[0] = -1e4 * x[0];
              return -1e4 * x[0] * x[0] / 2;
            });
    ChainOutput output = runChain(narrow, LobattoHmc.MAX_STEP_SIZE, 10);
    assertThat(output.transitions).allMatch(SamplerTransition::divergent);
    assertThat(output.draws.getLast()).containsExactly(0);
  }

  @Test
  void skewTransformReducesResidualForceAndKeepsGammaMoments() {
    LogDensity density = createLogGammaDensity(20);
    ChainOutput untransformed = runChain(density, LobattoHmc.MAX_STEP_SIZE, 2000);
    MassMatrixTransform metric =
        MassMatrixTransform.estimateFromDraws(density, untransformed.draws, 1, List.of());
    assertRoundTrip(metric, untransformed.draws.getLast());
    ChainOutput output = runChain(metric.whitenDensity(density), LobattoHmc.MAX_STEP_SIZE, 20_000);
    double meanSquaredResidual =
        computeMeanSquaredResidual(metric.whitenDensity(density), output.draws);
    output.draws.forEach(draw -> metric.unwhitenPosition(draw.clone(), draw));
    // The value has variance pi^2 / 6 and its gradient 1, so no affine map goes below this.
    double minAffineResidual = 2 * Math.PI / Math.sqrt(6) - 2;
    assertThat(meanSquaredResidual).isLessThan(minAffineResidual / 2);
    output.assertMean(x -> Arrays.stream(x).map(Math::exp).average().orElseThrow(), 1, 0.003);
    output.assertMean(x -> Arrays.stream(x).average().orElseThrow(), -0.5772157, 0.003);
  }

  /** x0 and x3 are N(0, 1), x2 given x3 is N(2 sqrt(1 + x3^2), 1), and x1 given x2 is N(x2, 1). */
  @Test
  void shearTransformRemovesNonlinearDependenceAndKeepsMoments() {
    LogDensity density =
        LogDensity.of(
            4,
            (x, gradient) -> {
              double root = Math.sqrt(1 + x[3] * x[3]);
              double residual1 = x[1] - x[2];
              double residual2 = x[2] - 2 * root;
              gradient[0] = -x[0];
              gradient[1] = -residual1;
              gradient[2] = residual1 - residual2;
              gradient[3] = -x[3] + 2 * residual2 * x[3] / root;
              return -(x[0] * x[0] + residual1 * residual1 + residual2 * residual2 + x[3] * x[3])
                  / 2;
            });
    List<double[]> draws = runChain(density, 0.2, 2000).draws;
    MassMatrixTransform metric =
        MassMatrixTransform.estimateFromDraws(density, draws, 1, List.of(new int[] {1, 2, 3}));
    assertRoundTrip(metric, draws.getLast());

    LogDensity whitened = metric.whitenDensity(density);
    ChainOutput output = runChain(whitened, LobattoHmc.MAX_STEP_SIZE, 40_000);
    // x1 has a variance above 2 and its gradient 1, so no diagonal map goes below this.
    double minDiagonalResidual = (2 * Math.sqrt(2) - 2) / 4;
    assertThat(computeMeanSquaredResidual(whitened, output.draws))
        .isLessThan(minDiagonalResidual / 4);
    output.draws.forEach(draw -> metric.unwhitenPosition(draw.clone(), draw));
    output.assertMean(x -> x[3] * x[3], 1, 0.02);
    output.assertMean(x -> x[2] * x[2], 9, 0.1);
    output.assertMean(x -> x[1] * x[1], 10, 0.1);
  }

  private static void assertRoundTrip(MassMatrixTransform metric, double[] position) {
    double[] roundTrip = new double[position.length];
    metric.unwhitenPosition(metric.whitenPosition(position), roundTrip);
    assertThat(roundTrip).containsExactly(position, within(1e-10));
  }

  /** Returns the mean square, per coordinate, of the gradient minus the standard normal's. */
  private static double computeMeanSquaredResidual(LogDensity density, List<double[]> draws) {
    double sum = 0;
    double[] gradient = new double[density.getDimension()];
    for (double[] draw : draws) {
      density.computeLogDensity(draw, gradient);
      Vectors.addScaled(gradient, 1, draw, gradient);
      sum += Vectors.computeDotProduct(gradient, gradient);
    }
    return sum / gradient.length / draws.size();
  }
}
