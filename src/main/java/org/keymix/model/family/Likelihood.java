package org.keymix.model.family;

/** The log-likelihood of all groups. Not thread-safe: an instance holds work buffers. */
public interface Likelihood {
  /**
   * Returns the log-likelihood and writes its {@code gradient}. Both arrays are indexed by
   * quantity, then group.
   */
  double computeLogLikelihood(double[][] eta, double[][] gradient);
}
