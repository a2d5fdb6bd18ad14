package org.keymix.posterior;

import java.util.List;

/**
 * The convergence status of a fit, with the worst diagnostics among its population parameters.
 *
 * @param approximationError the posterior SD of the approximate log-likelihood's error
 * @param problems one message per failed convergence check, each with a remedy
 */
public record Convergence(
    int chains,
    int warmup,
    int drawsPerChain,
    double maxRhat,
    double minEssBulk,
    double minEssTail,
    int divergences,
    double approximationError,
    List<String> problems) {

  // Recommended by Vehtari et al. (2021). A fit with a fixed draw count has less strict limits.
  public static final double RHAT_LIMIT = 1.01;
  public static final int ESS_LIMIT = 400;

  public boolean converged() {
    return problems.isEmpty();
  }
}
