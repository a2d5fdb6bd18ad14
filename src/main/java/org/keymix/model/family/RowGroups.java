package org.keymix.model.family;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Partition;
import org.keymix.table.Numeric;

/** The rows of a model, grouped by identical linear predictors. Independent of row order. */
public final class RowGroups {
  private final Partition rowPartition;
  private final double[][] values;
  private final double[][] counts;
  private final double[] rowCounts;
  private final @Nullable Numeric trials;

  public RowGroups(Partition rowPartition, Numeric response, @Nullable Numeric trials) {
    this.rowPartition = rowPartition;
    this.trials = trials;
    values = new double[rowPartition.getPartCount()][];
    counts = new double[rowPartition.getPartCount()][];
    rowCounts = new double[rowPartition.getPartCount()];
    int[][] members = rowPartition.listItemsByPart();
    for (int group = 0; group < members.length; group++) {
      tabulateResponses(group, response.select(members[group]).toArray());
    }
  }

  private RowGroups(double[][] values, double[][] weights) {
    rowPartition = Partition.ofSingletons(values.length);
    trials = null;
    this.values = values;
    counts = weights;
    rowCounts = Arrays.stream(weights).mapToDouble(w -> Arrays.stream(w).sum()).toArray();
  }

  /**
   * Returns groups for a cubature rule, whose {@code weights} replace the row counts and may be
   * negative. Only ascending {@code responses} with positive weights can be reduced further.
   */
  public static RowGroups ofWeightedResponses(double[][] responses, double[][] weights) {
    return new RowGroups(responses, weights);
  }

  private void tabulateResponses(int group, double[] responses) {
    Arrays.sort(responses);
    double[] frequencies = new double[responses.length];
    int distinctCount = 0;
    for (double response : responses) {
      if (distinctCount == 0 || response != responses[distinctCount - 1]) {
        responses[distinctCount++] = response;
      }
      frequencies[distinctCount - 1]++;
    }
    rowCounts[group] = responses.length;
    values[group] = Arrays.copyOf(responses, distinctCount);
    counts[group] = Arrays.copyOf(frequencies, distinctCount);
  }

  public int getGroupCount() {
    return rowPartition.getPartCount();
  }

  /** Returns the index of the group that contains {@code row} of the model's table. */
  public int getGroupIndex(int row) {
    return rowPartition.getPartIndex(row);
  }

  /** Returns the first row of the model's table that belongs to {@code group}. */
  public int getFirstRow(int group) {
    return rowPartition.getFirstItem(group);
  }

  /**
   * Returns the distinct responses of {@code group}, ascending. The array is shared: do not modify
   * it.
   */
  public double[] getDistinctValues(int group) {
    return values[group];
  }

  /** Returns the row count of each distinct response. The array is shared: do not modify it. */
  public double[] getValueCounts(int group) {
    return counts[group];
  }

  /** Returns the trial count of each row in {@code group}; 1 unless the family is binomial. */
  public double getTrialCount(int group) {
    return trials == null ? 1 : trials.get(getFirstRow(group));
  }

  public double getRowCount(int group) {
    return rowCounts[group];
  }
}
