package org.keymix.model.mixture;

/** The part of a {@link MixtureLikelihood} that sums over quadrature nodes. Not thread-safe. */
interface NodeIntegrator {
  /**
   * Adds the nodes to {@code sums}, and returns the sum of their softplus terms. If {@code eta} has
   * the groups' shifts, also adds the residuals, and writes the shifts' {@code gradient}.
   */
  double integrateNodes(double[][] eta, ComponentSums sums, double[][] gradient);
}
