package org.keymix.math;

import java.util.Arrays;
import java.util.Comparator;

/**
 * Finds the indices of the {@code selectionCount} smallest values, in order, without sorting the
 * rest. It is fastest when consecutive arrays are similar, but the result depends only on the
 * current array.
 */
public final class PartialArgsort {
  private static final int BUCKET_COUNT = 512;
  private static final int MAX_INSERTION_SORT_SIZE = 64;

  private final int selectionCount;
  private final int[] order;
  private final int[] candidates;
  private final int[] buckets;
  private final int[] bucketOffsets = new int[BUCKET_COUNT + 2];

  public PartialArgsort(int size, int selectionCount) {
    this.selectionCount = selectionCount;
    order = new int[size];
    candidates = new int[size + 1];
    buckets = new int[size];
    Arrays.setAll(order, i -> i);
  }

  /** Returns indices that begin with those of the smallest values, ascending, ties by index. */
  public int[] findSmallestIndices(double[] values) {
    // The maximum of any selectionCount values is an upper bound, and the previous result gives a
    // tight one.
    double upperBound = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < selectionCount; i++) {
      upperBound = values[order[i]] > upperBound ? values[order[i]] : upperBound;
    }
    int candidateCount = collectCandidates(values, upperBound + 0.0);
    distributeIntoBuckets(values, candidateCount, upperBound);
    int end = 0;
    for (int bucket = 0; end < selectionCount && bucket <= BUCKET_COUNT; bucket++) {
      if (bucketOffsets[bucket] - end > MAX_INSERTION_SORT_SIZE) {
        sortLargeBucket(values, end, bucketOffsets[bucket]);
      }
      end = bucketOffsets[bucket];
    }
    sortByInsertion(values, end);
    return order;
  }

  private int collectCandidates(double[] values, double upperBound) {
    int[] output = candidates;
    int candidateCount = 0;
    for (int i = 0; i < values.length; i++) {
      output[candidateCount] = i;
      // The sign bit replaces an unpredictable branch.
      candidateCount += 1 - (int) (Double.doubleToRawLongBits(upperBound - values[i]) >>> 63);
    }
    return candidateCount;
  }

  /**
   * A counting sort into equal-width buckets. Afterwards {@code bucketOffsets} contains each
   * bucket's end.
   */
  private void distributeIntoBuckets(double[] values, int candidateCount, double upperBound) {
    double minValue = upperBound;
    for (int i = 0; i < candidateCount; i++) {
      minValue = values[candidates[i]] < minValue ? values[candidates[i]] : minValue;
    }
    double scale = BUCKET_COUNT / (upperBound - minValue);
    Arrays.fill(bucketOffsets, 0);
    for (int i = 0; i < candidateCount; i++) {
      buckets[i] = Math.min((int) ((values[candidates[i]] - minValue) * scale), BUCKET_COUNT);
      bucketOffsets[buckets[i] + 1]++;
    }
    for (int bucket = 0, total = 0; bucket < bucketOffsets.length; bucket++) {
      total += bucketOffsets[bucket];
      bucketOffsets[bucket] = total;
    }
    for (int i = 0; i < candidateCount; i++) {
      order[bucketOffsets[buckets[i]]++] = candidates[i];
    }
  }

  private void sortLargeBucket(double[] values, int from, int to) {
    int[] sorted =
        Arrays.stream(order, from, to)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> values[i] + 0.0))
            .mapToInt(i -> i)
            .toArray();
    System.arraycopy(sorted, 0, order, from, sorted.length);
  }

  private void sortByInsertion(double[] values, int end) {
    for (int i = 1; i < end; i++) {
      int index = order[i];
      int j = i;
      for (; j > 0 && values[order[j - 1]] > values[index]; j--) {
        order[j] = order[j - 1];
      }
      order[j] = index;
    }
  }
}
