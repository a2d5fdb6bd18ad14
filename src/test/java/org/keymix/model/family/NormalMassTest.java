package org.keymix.model.family;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.statistics.distribution.NormalDistribution;

class NormalMassTest {
  @Property(seed = "7", tries = 300)
  void normalMassIsAccurateInExtremeTails(@ForAll long seed) {
    Random random = new Random(seed);
    double[] mean = random.doubles(1 + random.nextInt(40), -8, 20).toArray();
    double[] precision = random.doubles(mean.length, 0.01, 3).toArray();
    double lower = random.nextBoolean() ? 4 : Double.NEGATIVE_INFINITY;
    double[][] out = new double[3][mean.length];
    new NormalMass(lower, 10, mean.length).computeMass(mean, precision, out[0], out[1], out[2]);
    for (int i = 0; i < mean.length; i++) {
      NormalDistribution normal = NormalDistribution.of(mean[i], 1 / Math.sqrt(precision[i]));
      assertThat(out[0][i] / normal.probability(lower, 10)).isCloseTo(1, within(1e-10));
      assertThat(out[1][i]).isCloseTo(normal.density(lower) - normal.density(10), within(1e-11));
    }
  }
}
