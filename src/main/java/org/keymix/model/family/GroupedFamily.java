package org.keymix.model.family;

/** The operations on groups of rows that model fitting requires of a family. */
public interface GroupedFamily extends Family {
  /** The quadrature node count at which every likelihood is exact. */
  int EXACT_NODE_COUNT = Integer.MAX_VALUE;

  /**
   * Computes statistics that threads can share, with at most {@code maxNodeCount} quadrature nodes
   * per group.
   */
  SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount);

  /**
   * Returns the constraint that {@code y} violates, such as "must be above zero", or the empty
   * string if it is valid.
   */
  String validateResponse(double y, double trials);

  /** Transforms the response {@code y} to the scale of beta. */
  double applyLink(double y, double trials);

  /**
   * Computes initial predictors for the mode search, for a cell whose responses have the given
   * {@code mean} and {@code sd} on the link scale.
   *
   * @param hesitationProbability the assumed mixing weight of the hesitant component
   */
  double[] computeInitialPredictors(double mean, double sd, double hesitationProbability);

  /** Returns the typical magnitude of beta. */
  default double getBetaScale() {
    return 1;
  }

  /**
   * Returns the exponent of the last quantity in a row's variance on the link scale, or 0 if the
   * variance does not depend on it.
   */
  default double getVariancePower() {
    return 0;
  }

  /** Returns this family without truncation. */
  default GroupedFamily getUntruncatedFamily() {
    return this;
  }
}
