package org.keymix.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import net.jqwik.api.Example;

class PriorTest {
  @Example
  void priorDensityMatchesQuantilesAndDerivative() {
    for (String text :
        Arrays.asList(
            "normal(1, 2)",
            "student_t(7, 0, 2)",
            "cauchy(0.5, 1)",
            "lognormal(0, 0.5)",
            "exponential(2)",
            "gamma(3, 2)",
            "inv_gamma(2, 0.3)")) {
      Prior prior = Prior.parsePrior(text, true);
      double lowerBound = prior.computeQuantile(0.1);
      double step = (prior.computeQuantile(0.7) - lowerBound) / 2000;
      double mass = 0;
      for (int i = 0; i < 2000; i++) {
        mass += step * prior.computeDensity(lowerBound + (i + 0.5) * step);
      }
      assertThat(mass).as(text).isCloseTo(0.6, within(1e-6));
      assertThat(prior.computeLogDensityDerivative(1.3))
          .as(text)
          .isCloseTo(
              (prior.computeLogKernel(1.3 + 1e-6) - prior.computeLogKernel(1.3 - 1e-6)) / 2e-6,
              within(1e-6));
      assertThat(Prior.parsePrior(prior.toString(), true)).isEqualTo(prior);
    }
  }
}
