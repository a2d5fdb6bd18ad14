package org.keymix.sampler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.keymix.math.Vectors;
import org.keymix.run.Seeds;

class NutsTest {
  /** x0 is the log of a gamma(3, 1); x1 given x0 is N(2 x0, 0.1); x2 is N(0, 5). */
  private static final LogDensity SKEWED_DENSITY =
      LogDensity.of(
          3,
          (x, gradient) -> {
            double z = (x[1] - 2 * x[0]) / 0.1;
            gradient[0] = 3 - Math.exp(x[0]) + 2 * z / 0.1;
            gradient[1] = -z / 0.1;
            gradient[2] = -x[2] / 25;
            return 3 * x[0] - Math.exp(x[0]) - z * z / 2 - x[2] * x[2] / 50;
          });

  private static double adaptStepSize(Nuts nuts) {
    DualAveraging dualAveraging = new DualAveraging(0.5, 0.65, 0.8);
    for (int i = 0; i < 200; i++) {
      dualAveraging.updateStepSize(
          nuts.sampleTransition(dualAveraging.getStepSize()).acceptanceRate());
    }
    return dualAveraging.getAveragedStepSize();
  }

  private static List<double[]> sampleDraws(MassMatrixTransform metric, int drawCount) {
    Nuts nuts =
        new Nuts(
            metric.whitenDensity(SKEWED_DENSITY),
            new double[3],
            Seeds.createRandomStream(1, "test", 0));
    double stepSize = adaptStepSize(nuts);
    List<double[]> positions = new ArrayList<>();
    for (int i = 0; i < drawCount; i++) {
      nuts.sampleTransition(stepSize);
      positions.add(new double[3]);
      metric.unwhitenPosition(nuts.getPosition(), positions.get(i));
    }
    return positions;
  }

  @Test
  void adaptedStepSizeReachesTargetAcceptanceRate() {
    Nuts nuts =
        new Nuts(SKEWED_DENSITY, new double[] {1, 2, 0}, Seeds.createRandomStream(1, "test", 0));
    double stepSize = adaptStepSize(nuts);
    double acceptance = 0;
    for (int i = 0; i < 500; i++) {
      acceptance += nuts.sampleTransition(stepSize).acceptanceRate() / 500;
    }
    assertThat(acceptance).isCloseTo(0.8, within(0.1));
  }

  @Test
  void shiftedStandardNormalConservesEnergyAndTakesSevenSteps() {
    int n = 20_000;
    LogDensity normal =
        LogDensity.of(
            n,
            (x, gradient) -> {
              Arrays.setAll(gradient, i -> i % 3 - x[i]);
              return -Vectors.computeDotProduct(gradient, gradient) / 2;
            });
    Nuts nuts = new Nuts(normal, new double[n], Seeds.createRandomStream(1, "test", 0));
    TransitionKernel.SamplerTransition transition = nuts.sampleTransition(adaptStepSize(nuts));
    assertThat(transition.acceptanceRate()).isCloseTo(1, within(1e-8));
    assertThat(transition.leapfrogStepCount()).isEqualTo(7);
  }

  @Test
  void drawsMatchTargetMoments() {
    MassMatrixTransform initialMetric =
        MassMatrixTransform.estimateFromHessian(SKEWED_DENSITY, new double[] {1, 2, 0}, 2);
    List<double[]> draws =
        sampleDraws(
            MassMatrixTransform.estimateFromDraws(
                SKEWED_DENSITY, sampleDraws(initialMetric, 500), 2, List.of()),
            100_000);
    assertThat(draws.stream().mapToDouble(x -> Math.exp(x[0])).average().orElseThrow())
        .isCloseTo(3, within(0.03));
    assertThat(draws.stream().mapToDouble(x -> Math.exp(2 * x[0])).average().orElseThrow())
        .isCloseTo(12, within(0.25));
    assertThat(
            draws.stream().mapToDouble(x -> Math.pow(x[1] - 2 * x[0], 2)).average().orElseThrow())
        .isCloseTo(0.01, within(0.0003));
    assertThat(draws.stream().mapToDouble(x -> x[2] * x[2]).average().orElseThrow())
        .isCloseTo(25, within(0.75));
  }

  @Test
  void excessiveStepSizeIsReportedAsDivergent() {
    Nuts nuts =
        new Nuts(SKEWED_DENSITY, new double[] {1, 2.1, 0}, Seeds.createRandomStream(1, "test", 0));
    assertThat(nuts.sampleTransition(3).divergent()).isTrue();
    assertThat(nuts.getPosition()).containsExactly(1, 2.1, 0);
  }

  @Test
  void lbfgsFindsMode() {
    MassMatrixTransform metric =
        MassMatrixTransform.estimateFromHessian(SKEWED_DENSITY, new double[] {0, 1, 1}, 3);
    assertThat(Lbfgs.maximiseLogDensity(metric.whitenDensity(SKEWED_DENSITY), new double[3], 50))
        .isCloseTo(3 * Math.log(3) - 3, within(0.02));
  }
}
