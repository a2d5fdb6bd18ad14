package org.keymix.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class GaussQuadratureRuleTest {
  @Property(seed = "2", tries = 100)
  void gaussRuleReproducesSamplePolynomialSums(
      @ForAll @IntRange(min = 2, max = 40) int maxNodeCount,
      @ForAll @IntRange(min = 1, max = 300) int extraValueCount,
      @ForAll long seed) {
    Random random = new Random(seed);
    double[] values =
        random.doubles(maxNodeCount + extraValueCount).map(u -> 4 + u * u * 5).sorted().toArray();
    double[] counts = random.ints(values.length, 1, 9).asDoubleStream().toArray();
    GaussQuadratureRule rule = GaussQuadratureRule.of(values, counts, maxNodeCount);
    assertThat(rule.nodes().length).isLessThanOrEqualTo(maxNodeCount);
    for (int degree : List.of(0, 1, 2, maxNodeCount, 2 * maxNodeCount - 1)) {
      assertThat(computePowerSum(rule.nodes(), rule.weights(), degree))
          .isCloseTo(computePowerSum(values, counts, degree), withinPercentage(1e-7));
    }
  }

  private static double computePowerSum(double[] x, double[] weights, int degree) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += weights[i] * Math.pow(x[i] - 3.9, degree);
    }
    return sum;
  }
}
