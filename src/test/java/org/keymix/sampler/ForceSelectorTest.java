package org.keymix.sampler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForceSelectorTest {
  private static final int DIMENSION = 100;

  /** A standard normal centred on {@code mean} in every coordinate. */
  private record ShiftedNormal(double mean) implements LogDensity {
    @Override
    public int getDimension() {
      return DIMENSION;
    }

    @Override
    public double computeLogDensity(double[] position, double[] gradient) {
      Arrays.setAll(gradient, i -> mean - position[i]);
      return -0.5 * Arrays.stream(gradient).map(value -> value * value).sum();
    }
  }

  @Test
  void skipsSurrogatesWhoseSmallErrorsAddUpOrAreNaN() {
    LogDensity density = new ShiftedNormal(0);
    LogDensity inaccurate = new ShiftedNormal(0.02);
    LogDensity accurate = new ShiftedNormal(0.005);
    double[] point = new double[DIMENSION];
    assertThat(ForceSelector.selectForce(density, List.of(inaccurate, accurate), point))
        .isSameAs(accurate);
    assertThat(
            ForceSelector.selectForce(
                density, List.of(inaccurate, new ShiftedNormal(Double.NaN)), point))
        .isSameAs(density);
  }
}
