package org.keymix.model.transform;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.keymix.math.Partition;
import org.keymix.math.PolynomialInterpolation;
import org.keymix.math.PolynomialInterpolation.NewtonPolynomial;
import org.keymix.math.Vectors;
import org.keymix.model.family.ResponseTransform;

/**
 * A row's log density is smooth in its covariates and its response, so it is interpolated on a grid
 * of a few of the pool's groups by a few of its responses. The sum over rows is then a weighted sum
 * over the grid, in which some weights are negative. The grid is sparse (Smolyak 1963): terms of a
 * higher degree in the covariates are smaller, and get fewer responses.
 *
 * @param degree the total polynomial degree in the covariates
 */
record GridInterpolation(int degree) {
  /** The cost of a group's coefficients and truncation mass, relative to that of one node. */
  private static final int GROUP_COST = 15;

  /** A group's moments are divided by its total weight, which therefore must not be near zero. */
  private static final double MIN_TOTAL_WEIGHT = 1e-6;

  private static final int MIN_RESPONSE_COUNT = 10;
  private static final int RESPONSES_PER_DEGREE = 8;

  private int getResponseCount(int termDegree) {
    return MIN_RESPONSE_COUNT + RESPONSES_PER_DEGREE * (degree - termDegree);
  }

  /** Returns the grid, or each group's own quadrature rule if those cost less to evaluate. */
  List<WeightedGroup> compressPool(List<WeightedGroup> groups) {
    // A Gauss rule integrates the same degree with half the nodes.
    List<WeightedGroup> separateRules =
        groups.stream().map(group -> group.reduceResponses(getResponseCount(0) / 2)).toList();
    long separateCost = estimateCost(separateRules);
    int maxGroupCount = (int) (separateCost / (GROUP_COST + getResponseCount(degree)));
    double[][] covariates = new double[groups.getFirst().covariates().length][];
    Arrays.setAll(
        covariates, j -> groups.stream().mapToDouble(group -> group.covariates()[j]).toArray());
    PolynomialInterpolation interpolation =
        PolynomialInterpolation.of(covariates, degree, maxGroupCount);
    if (interpolation.basis().size() >= maxGroupCount) {
      return separateRules;
    }
    List<WeightedGroup> grid = buildGrid(groups, interpolation);
    boolean isWellConditioned =
        grid.stream().allMatch(group -> Math.abs(group.computeTotalWeight()) > MIN_TOTAL_WEIGHT);
    return isWellConditioned && estimateCost(grid) < separateCost ? grid : separateRules;
  }

  static long estimateCost(List<WeightedGroup> groups) {
    return groups.stream().mapToLong(group -> GROUP_COST + group.responses().length).sum();
  }

  private List<WeightedGroup> buildGrid(
      List<WeightedGroup> groups, PolynomialInterpolation covariateInterpolation) {
    Partition distinct = WeightedGroup.partitionResponses(groups);
    WeightedGroup merged = WeightedGroup.mergeGroups(groups, distinct);
    double[] coordinates =
        ResponseTransform.of(merged.responses(), merged.weights())
            .transformResponses(merged.responses());
    PolynomialInterpolation responseInterpolation =
        PolynomialInterpolation.of(
            new double[][] {coordinates}, getResponseCount(0), getResponseCount(0));
    List<NewtonPolynomial> responseBasis = responseInterpolation.basis();
    List<NewtonPolynomial> covariateBasis = covariateInterpolation.basis();

    // Indexed by [response node][covariate polynomial], and then by [response node][covariate
    // node].
    double[][] weights = new double[responseBasis.size()][covariateBasis.size()];
    for (int k = 0; k < covariateBasis.size(); k++) {
      double[] sums = WeightedGroup.sumWeights(groups, covariateBasis.get(k).values(), distinct);
      double[] termWeights =
          responseInterpolation.computeWeights(
              responseBasis.stream()
                  .limit(getResponseCount(covariateBasis.get(k).degree()))
                  .mapToDouble(polynomial -> Vectors.computeDotProduct(sums, polynomial.values()))
                  .toArray());
      for (int j = 0; j < termWeights.length; j++) {
        weights[j][k] = termWeights[j];
      }
    }
    Arrays.setAll(weights, j -> covariateInterpolation.computeWeights(weights[j]));

    List<WeightedGroup> grid = new ArrayList<>();
    for (int k = 0; k < covariateBasis.size(); k++) {
      double[] groupWeights = Vectors.copyColumn(weights, k, new double[weights.length]);
      int[] nonZero =
          IntStream.range(0, weights.length).filter(j -> groupWeights[j] != 0).toArray();
      grid.add(
          new WeightedGroup(
              groups.get(covariateBasis.get(k).node()).covariates(),
              Arrays.stream(nonZero)
                  .mapToDouble(j -> merged.responses()[responseBasis.get(j).node()])
                  .toArray(),
              Arrays.stream(nonZero).mapToDouble(j -> groupWeights[j]).toArray()));
    }
    return grid;
  }
}
