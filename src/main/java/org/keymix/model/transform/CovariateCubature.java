package org.keymix.model.transform;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Vectors;
import org.keymix.model.design.LinearMap;
import org.keymix.model.design.Model;
import org.keymix.model.design.PooledDesign;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;

/**
 * A mixture's log-likelihood in the local coefficients of a {@link PooledDesign}, with each pool's
 * rows replaced by a few {@link WeightedGroup}s.
 */
final class CovariateCubature implements SufficientStatistics {
  private final PooledDesign design;
  private final int quantityCount;
  private final SufficientStatistics statistics;
  private final int[] poolIndices;

  /** The index of each pool's first weighted group, then the group count. */
  private final int[] poolStarts;

  /** The multiplier of each local coefficient in each weighted group; null for an intercept. */
  private final double[][] multipliers;

  CovariateCubature(Model model, PooledDesign design, List<List<WeightedGroup>> groupsByPool) {
    this.design = design;
    quantityCount = model.getFamily().getQuantities().size();
    List<WeightedGroup> groups = groupsByPool.stream().flatMap(List::stream).toList();
    poolIndices =
        IntStream.range(0, groupsByPool.size())
            .flatMap(pool -> groupsByPool.get(pool).stream().mapToInt(_ -> pool))
            .toArray();
    poolStarts = new int[groupsByPool.size() + 1];
    Arrays.setAll(poolStarts, i -> i == 0 ? 0 : poolStarts[i - 1] + groupsByPool.get(i - 1).size());
    statistics =
        model
            .getGroupedFamily()
            .computeSufficientStatistics(
                RowGroups.ofWeightedResponses(
                    groups.stream().map(WeightedGroup::responses).toArray(double[][]::new),
                    groups.stream().map(WeightedGroup::weights).toArray(double[][]::new)),
                GroupedFamily.EXACT_NODE_COUNT);
    multipliers = new double[design.getCoefficients().size()][];
    for (int c = quantityCount; c < multipliers.length; c++) {
      int covariateIndex = design.getCoefficients().get(c).covariateIndex();
      multipliers[c] =
          groups.stream().mapToDouble(group -> group.covariates()[covariateIndex]).toArray();
    }
  }

  /** Returns a likelihood that takes each pool's local coefficients. */
  @Override
  public Likelihood createGroupLikelihood() {
    return createPoolLikelihood(statistics.createGroupLikelihood());
  }

  @Override
  public Optional<SufficientStatistics> approximateGradient() {
    return statistics
        .approximateGradient()
        .map(approximate -> () -> createPoolLikelihood(approximate.createGroupLikelihood()));
  }

  private Likelihood createPoolLikelihood(Likelihood likelihood) {
    int[] quantities =
        design.getCoefficients().stream()
            .mapToInt(PooledDesign.LocalCoefficient::quantity)
            .toArray();
    double[][] eta = new double[quantityCount][poolIndices.length];
    double[][] etaGradient = new double[quantityCount][poolIndices.length];
    double[] products = new double[poolIndices.length];
    return (coefficients, gradient) -> {
      for (double[] predictor : eta) {
        Arrays.fill(predictor, 0);
      }
      for (int c = 0; c < quantities.length; c++) {
        LinearMap.gatherAdd(coefficients[c], poolIndices, multipliers[c], eta[quantities[c]]);
      }
      double logLikelihood = likelihood.computeLogLikelihood(eta, etaGradient);
      for (int c = 0; c < quantities.length; c++) {
        sumByPool(etaGradient[quantities[c]], multipliers[c], products, gradient[c]);
      }
      return logLikelihood;
    };
  }

  private void sumByPool(
      double[] values, double @Nullable [] factors, double[] products, double[] sums) {
    if (factors != null) {
      for (int i = 0; i < products.length; i++) {
        products[i] = values[i] * factors[i];
      }
    }
    for (int pool = 0; pool < sums.length; pool++) {
      sums[pool] =
          Vectors.sumRange(
              factors == null ? values : products, poolStarts[pool], poolStarts[pool + 1]);
    }
  }
}
