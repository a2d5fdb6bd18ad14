package org.keymix.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class VectorKernelsTest {
  @Property(seed = "1", tries = 200)
  void kernelsMatchJdkMath(@ForAll @IntRange(min = 0, max = 70) int length, @ForAll long seed) {
    double[] t = new Random(seed).doubles(length + 1, -40, 40).toArray();
    double[] values = new double[length + 1];
    double[] derivatives = new double[length + 1];
    VectorKernels.computeSoftplus(t, values, derivatives, length);
    for (int i = 0; i < length; i++) {
      assertThat(values[i]).isCloseTo(Math.log1p(Math.exp(t[i])), within(2e-10));
      assertThat(derivatives[i]).isCloseTo(1 / (1 + Math.exp(-t[i])), within(2e-10));
    }
    VectorKernels.computeExp(t, values, length);
    for (int i = 0; i < length; i++) {
      assertThat(values[i] / Math.exp(t[i])).isCloseTo(1, within(1e-12));
    }
    assertThat(values[length]).isZero();
  }

  @Example
  void softplusIsAccurateAtExtremeArguments() {
    double[] t = {-1e9, -800, 0, 800};
    double[] softplus = new double[4];
    double[] logistic = new double[4];
    VectorKernels.computeSoftplus(t, softplus, logistic, 4);
    assertThat(softplus).containsExactly(new double[] {0, 0, Math.log(2), 800}, within(2e-10));
    assertThat(logistic).containsExactly(new double[] {0, 0, 0.5, 1}, within(2e-10));
  }
}
