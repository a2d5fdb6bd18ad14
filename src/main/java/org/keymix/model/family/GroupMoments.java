package org.keymix.model.family;

import java.util.function.DoubleBinaryOperator;
import org.keymix.math.Partition;

/**
 * Each group's size, mean and sum of squared deviations: the sufficient statistics of a normal
 * likelihood.
 */
public record GroupMoments(double[] size, double[] mean, double[] sumOfSquares) {
  /** Computes the moments of link(response, trials). */
  public static GroupMoments of(RowGroups groups, DoubleBinaryOperator link) {
    int groupCount = groups.getGroupCount();
    GroupMoments moments =
        new GroupMoments(new double[groupCount], new double[groupCount], new double[groupCount]);
    for (int group = 0; group < groupCount; group++) {
      double[] values = groups.getDistinctValues(group);
      for (int i = 0; i < values.length; i++) {
        moments.mergeMoments(
            group,
            groups.getValueCounts(group)[i],
            link.applyAsDouble(values[i], groups.getTrialCount(group)),
            0);
      }
    }
    return moments;
  }

  /** Returns the moments pooled over the groups in each part of {@code partition}. */
  public GroupMoments poolByPartition(Partition partition) {
    int groupCount = partition.getPartCount();
    GroupMoments pooled =
        new GroupMoments(new double[groupCount], new double[groupCount], new double[groupCount]);
    for (int group = 0; group < size.length; group++) {
      pooled.mergeMoments(
          partition.getPartIndex(group), size[group], mean[group], sumOfSquares[group]);
    }
    return pooled;
  }

  // The pairwise update of Chan, Golub and LeVeque (1983).
  private void mergeMoments(int targetIndex, double n, double addedMean, double addedSumOfSquares) {
    double difference = addedMean - mean[targetIndex];
    double addedFraction = n / (size[targetIndex] + n);
    sumOfSquares[targetIndex] +=
        addedSumOfSquares + difference * difference * size[targetIndex] * addedFraction;
    mean[targetIndex] += difference * addedFraction;
    size[targetIndex] += n;
  }
}
