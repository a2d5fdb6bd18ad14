package org.keymix.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class FloatKernelsTest {
  @Property(seed = "1", tries = 100)
  void kernelsMatchJdkMath(@ForAll long seed) {
    Random random = new Random(seed);
    float[] t = new float[50];
    for (int i = 0; i < t.length; i++) {
      t[i] = (float) (5 * random.nextGaussian());
    }
    assertMatchesJdkMath(t);
  }

  @Example
  void kernelsAreAccurateWhereTheExponentialOverflows() {
    assertMatchesJdkMath(new float[] {-1e30f, -1e9f, -200, -90, 0, 90, 200, 1e9f});
  }

  private static void assertMatchesJdkMath(float[] t) {
    float[] smallerOdds = new float[t.length];
    float[] logistic = new float[t.length];
    float[] softplus = new float[t.length];
    FloatKernels.computeLogistic(t, smallerOdds, logistic, t.length);
    FloatKernels.computeSoftplus(t, smallerOdds, softplus, t.length);
    for (int i = 0; i < t.length; i++) {
      double odds = Math.exp(-Math.abs(t[i]));
      assertThat((double) smallerOdds[i]).isCloseTo(odds, within(2e-6));
      assertThat((double) logistic[i]).isCloseTo(1 / (1 + Math.exp(-t[i])), within(2e-6));
      assertThat((double) softplus[i])
          .isCloseTo(Math.max(t[i], 0) + Math.log1p(odds), within(1e-5));
    }
  }
}
