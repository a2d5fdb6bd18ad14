package org.keymix.sampler;

import org.apache.commons.rng.UniformRandomProvider;

/** A Markov transition that leaves a {@link LogDensity} invariant. Not thread-safe. */
public interface TransitionKernel {
  /** A larger energy error is a divergence. */
  double MAX_ENERGY_ERROR = 1000;

  /** The result of one iteration; {@code acceptanceRate} is the statistic for adaptation. */
  record SamplerTransition(double acceptanceRate, int leapfrogStepCount, boolean divergent) {}

  /** Creates a kernel at the position {@code start}. */
  @FunctionalInterface
  interface KernelFactory {
    /** {@code surrogate} approximates {@code density} at a lower cost; a kernel may ignore it. */
    TransitionKernel createKernel(
        LogDensity density, LogDensity surrogate, double[] start, UniformRandomProvider random);
  }

  /** Returns the latest draw. Later iterations reuse the array. */
  double[] getPosition();

  /** Generates one draw. {@code stepSize} is an angle, and must be below pi. */
  SamplerTransition sampleTransition(double stepSize);
}
