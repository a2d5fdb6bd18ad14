package org.keymix.model.transform;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;

/**
 * Merges a pool's groups into a few bins of their covariates. The result is crude, but it is the
 * likelihood of slightly different data, so unlike a {@link GridInterpolation} it has no spurious
 * maxima far from the posterior.
 */
final class CovariateBinning {
  private static final int BINS_PER_COVARIATE = 4;
  private static final int NODES_PER_BIN = 12;

  /** Groups with the covariate that has the largest sum of squared deviations from its mean. */
  private record Bin(
      List<WeightedGroup> groups, int covariateIndex, double mean, double sumOfSquares) {
    static Bin of(List<WeightedGroup> groups) {
      double[] centroid = WeightedGroup.computeCentroid(groups);
      Bin widest = new Bin(groups, 0, centroid[0], 0);
      for (int j = 0; j < centroid.length; j++) {
        double sumOfSquares = 0;
        for (WeightedGroup group : groups) {
          double deviation = group.covariates()[j] - centroid[j];
          sumOfSquares += group.computeTotalWeight() * deviation * deviation;
        }
        if (sumOfSquares > widest.sumOfSquares) {
          widest = new Bin(groups, j, centroid[j], sumOfSquares);
        }
      }
      return widest;
    }
  }

  private CovariateBinning() {}

  /** Repeatedly splits the widest bin at its mean, and merges the groups of each bin. */
  static List<WeightedGroup> compressPool(List<WeightedGroup> groups) {
    PriorityQueue<Bin> bins =
        new PriorityQueue<>(Comparator.comparingDouble(bin -> -bin.sumOfSquares));
    bins.add(Bin.of(groups));
    int binCount = BINS_PER_COVARIATE * groups.getFirst().covariates().length;
    for (int split = 1; split < binCount; split++) {
      Bin widest = bins.remove();
      Map<Boolean, List<WeightedGroup>> halves =
          widest.groups.stream()
              .collect(
                  Collectors.partitioningBy(
                      group -> group.covariates()[widest.covariateIndex] > widest.mean));
      halves.values().stream().filter(half -> !half.isEmpty()).map(Bin::of).forEach(bins::add);
    }
    return bins.stream()
        .map(bin ->
            WeightedGroup.mergeGroups(bin.groups, WeightedGroup.partitionResponses(bin.groups))
                .reduceResponses(NODES_PER_BIN))
        .toList();
  }
}
