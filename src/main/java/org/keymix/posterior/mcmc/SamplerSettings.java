package org.keymix.posterior.mcmc;

import org.jspecify.annotations.Nullable;

/**
 * The MCMC settings.
 *
 * @param drawsPerChain a fixed draw count, or null to extend until convergence
 * @param minDrawsPerChain the initial draw count when {@code drawsPerChain} is null
 */
public record SamplerSettings(
    int chainCount, @Nullable Integer drawsPerChain, long seed, int minDrawsPerChain) {
  public static final SamplerSettings DEFAULT = new SamplerSettings(4, null, 1);

  private static final int INITIAL_DRAWS_PER_CHAIN = 1000;
  private static final int INITIAL_COMPARISON_DRAWS_PER_CHAIN = 500;

  /** The limit on automatic extension; doubled for a fit that is close to convergence. */
  public static final int MAX_DRAWS_PER_CHAIN = 16_000;

  public SamplerSettings(int chainCount, @Nullable Integer drawsPerChain, long seed) {
    this(chainCount, drawsPerChain, seed, INITIAL_DRAWS_PER_CHAIN);
  }

  /**
   * Returns the settings of a model that is fitted only for comparison. It starts with fewer draws,
   * and has the same convergence limits.
   */
  public SamplerSettings withComparisonPrecision() {
    return new SamplerSettings(chainCount, drawsPerChain, seed, INITIAL_COMPARISON_DRAWS_PER_CHAIN);
  }

  /** Returns the draw count per chain before any extension. */
  public int getInitialDrawCount() {
    return drawsPerChain == null ? minDrawsPerChain : drawsPerChain;
  }
}
