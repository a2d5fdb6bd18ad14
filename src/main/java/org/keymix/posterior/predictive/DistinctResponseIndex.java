package org.keymix.posterior.predictive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.keymix.model.design.Model;
import org.keymix.model.family.RowGroups;
import org.keymix.table.Numeric;

/** Indexes the distinct responses of all groups consecutively, so that each is evaluated once. */
public final class DistinctResponseIndex {
  // Large enough to amortise a block's allocations, and small enough to split a large group across
  // threads.
  private static final int BLOCK_SIZE = 512;

  private final RowGroups groups;
  private final Numeric response;
  private final int[] groupOffsets;

  /**
   * The values of {@code group} in [from, to); {@code startIndex} is the global index of the first.
   */
  record GroupValueRange(int group, int from, int to, int startIndex) {}

  DistinctResponseIndex(Model model) {
    groups = model.getGroups();
    response = model.getData().numeric(model.getResponseName());
    groupOffsets = new int[groups.getGroupCount() + 1];
    for (int group = 0; group < groups.getGroupCount(); group++) {
      groupOffsets[group + 1] = groupOffsets[group] + groups.getDistinctValues(group).length;
    }
  }

  int getValueCount() {
    return groupOffsets[groupOffsets.length - 1];
  }

  public int getRowCount() {
    return response.size();
  }

  boolean hasSameResponses(DistinctResponseIndex other) {
    return Arrays.equals(response.toArray(), other.response.toArray());
  }

  /** Returns the global index of the smallest value of {@code group}. */
  int getFirstIndex(int group) {
    return groupOffsets[group];
  }

  int findValueIndex(int row) {
    int group = groups.getGroupIndex(row);
    return groupOffsets[group]
        + Arrays.binarySearch(groups.getDistinctValues(group), response.get(row));
  }

  /** Returns the row count of each distinct value. */
  public double[] computeMultiplicities() {
    double[] multiplicities = new double[getValueCount()];
    for (int group = 0; group < groups.getGroupCount(); group++) {
      double[] counts = groups.getValueCounts(group);
      System.arraycopy(counts, 0, multiplicities, groupOffsets[group], counts.length);
    }
    return multiplicities;
  }

  /** Returns whether {@code other} maps every row to the same index. */
  public boolean hasSameIndexing(DistinctResponseIndex other) {
    for (int row = 0; row < getRowCount(); row++) {
      if (groups.getGroupIndex(row) != other.groups.getGroupIndex(row)) {
        return false;
      }
    }
    return true;
  }

  int getBlockCount() {
    return (getValueCount() + BLOCK_SIZE - 1) / BLOCK_SIZE;
  }

  List<GroupValueRange> listBlockRanges(int blockIndex) {
    return listRanges(
        blockIndex * BLOCK_SIZE, Math.min(getValueCount(), (blockIndex + 1) * BLOCK_SIZE));
  }

  List<GroupValueRange> listRanges(int fromIndex, int toIndex) {
    List<GroupValueRange> ranges = new ArrayList<>();
    int searchResult = Arrays.binarySearch(groupOffsets, fromIndex);
    for (int group = searchResult >= 0 ? searchResult : -searchResult - 2;
        groupOffsets[group] < toIndex;
        group++) {
      int startIndex = Math.max(fromIndex, groupOffsets[group]);
      int endIndex = Math.min(toIndex, groupOffsets[group + 1]);
      ranges.add(
          new GroupValueRange(
              group, startIndex - groupOffsets[group], endIndex - groupOffsets[group], startIndex));
    }
    return ranges;
  }
}
