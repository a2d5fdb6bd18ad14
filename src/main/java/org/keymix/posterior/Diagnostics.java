package org.keymix.posterior;

/**
 * Convergence of one parameter (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021).
 *
 * @param mcse the Monte Carlo standard error of the posterior mean
 */
public record Diagnostics(double rhat, double essBulk, double essTail, double mcse) {}
