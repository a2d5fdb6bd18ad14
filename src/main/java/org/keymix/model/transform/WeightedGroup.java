package org.keymix.model.transform;

import java.util.Arrays;
import java.util.List;
import org.keymix.math.GaussQuadratureRule;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.family.ResponseTransform;

/** Responses that share the values of their {@code covariates}, with a weight for each response. */
record WeightedGroup(double[] covariates, double[] responses, double[] weights) {
  double computeTotalWeight() {
    return Vectors.sumRange(weights, 0, weights.length);
  }

  /** Returns the quadrature rule of ascending responses with positive weights. */
  WeightedGroup reduceResponses(int maxNodeCount) {
    if (responses.length <= maxNodeCount) {
      return this;
    }
    GaussQuadratureRule rule = ResponseTransform.buildRule(responses, weights, maxNodeCount);
    return new WeightedGroup(
        covariates, Arrays.stream(rule.nodes()).map(Math::exp).toArray(), rule.weights());
  }

  /** Adds {@code sign} times the linear function {@code slopes} to the log responses. */
  WeightedGroup shiftResponses(double sign, double[] slopes) {
    double factor = Math.exp(sign * Vectors.computeDotProduct(slopes, covariates));
    double[] shifted = new double[responses.length];
    Vectors.addScaled(shifted, factor, responses, shifted);
    return new WeightedGroup(covariates, shifted, weights);
  }

  private static double[] concatenateResponses(List<WeightedGroup> groups) {
    return groups.stream().flatMapToDouble(group -> Arrays.stream(group.responses)).toArray();
  }

  /** Partitions the concatenated responses of {@code groups} by value. */
  static Partition partitionResponses(List<WeightedGroup> groups) {
    return Partition.ofValues(concatenateResponses(groups));
  }

  /**
   * Merges {@code groups} at their mean covariates; {@code distinct} is their {@link
   * #partitionResponses}.
   */
  static WeightedGroup mergeGroups(List<WeightedGroup> groups, Partition distinct) {
    double[] responses = concatenateResponses(groups);
    double[] distinctResponses = new double[distinct.getPartCount()];
    Arrays.setAll(distinctResponses, i -> responses[distinct.getFirstItem(i)]);
    double[] ones = new double[groups.size()];
    Arrays.fill(ones, 1);
    return new WeightedGroup(
        computeCentroid(groups), distinctResponses, sumWeights(groups, ones, distinct));
  }

  /**
   * Sums the weights of {@code groups}, each times its entry of {@code factors}, in the parts of a
   * partition of their concatenated responses.
   */
  static double[] sumWeights(List<WeightedGroup> groups, double[] factors, Partition partition) {
    double[] sums = new double[partition.getPartCount()];
    int responseIndex = 0;
    for (int g = 0; g < factors.length; g++) {
      for (double weight : groups.get(g).weights) {
        sums[partition.getPartIndex(responseIndex++)] += weight * factors[g];
      }
    }
    return sums;
  }

  /** Returns the weighted mean of the covariates of {@code groups}. */
  static double[] computeCentroid(List<WeightedGroup> groups) {
    double[] centroid = new double[groups.getFirst().covariates.length];
    double totalWeight = 0;
    for (WeightedGroup group : groups) {
      double weight = group.computeTotalWeight();
      totalWeight += weight;
      for (int j = 0; j < centroid.length; j++) {
        centroid[j] += (group.covariates[j] - centroid[j]) * weight / totalWeight;
      }
    }
    return centroid;
  }
}
