package org.keymix.model.family;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.statistics.distribution.PoissonDistribution;

class NegativeBinomialFamilyTest {
  @Property(seed = "4", tries = 100)
  void negativeBinomialConvergesToPoissonAtLargeShape(
      @ForAll @IntRange(min = 0, max = 500) int count,
      @ForAll @DoubleRange(min = 28, max = 60) double logShape) {
    assertThat(new NegativeBinomialFamily().computeLogDensity(count, 1, new double[] {5, logShape}))
        .isCloseTo(PoissonDistribution.of(Math.exp(5)).logProbability(count), within(1e-6));
  }
}
