package org.keymix.model.preset;

import java.util.Map;
import java.util.Optional;

/** The quantities that have slopes under --covariate, and the scale of their priors. */
public final class SlopeDefaults {
  private static final Map<String, Double> PRIOR_SCALES =
      Map.of("beta", 0.2, "delta", 0.2, "theta", 0.5);

  private SlopeDefaults() {}

  /**
   * Returns the prior scale, per SD of the covariate, of a slope and of its SD between
   * participants; empty if {@code quantity} has no slopes by default.
   */
  public static Optional<Double> findPriorScale(String quantity) {
    return Optional.ofNullable(PRIOR_SCALES.get(quantity));
  }
}
