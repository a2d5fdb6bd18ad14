package org.keymix.posterior.predictive;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.keymix.model.Cell;
import org.keymix.model.design.Model;
import org.keymix.model.family.RowGroups;

/** The groups of one model cell, and the row count of each. */
public record CellGroups(Cell cell, int[] groups, int[] groupSizes, int rowCount) {
  /** Returns one instance per cell of {@code model}, in cell order. */
  public static List<CellGroups> of(Model model) {
    int[][] groupsByCell = model.getCellIndex().getPartition().listItemsByPart();
    return IntStream.range(0, groupsByCell.length)
        .mapToObj(cell -> of(model.getCells().get(cell), groupsByCell[cell], model.getGroups()))
        .toList();
  }

  private static CellGroups of(Cell cell, int[] memberGroups, RowGroups groups) {
    int[] groupSizes = new int[memberGroups.length];
    int rowCount = 0;
    for (int i = 0; i < groupSizes.length; i++) {
      groupSizes[i] = (int) groups.getRowCount(memberGroups[i]);
      rowCount += groupSizes[i];
    }
    return new CellGroups(cell, memberGroups, groupSizes, rowCount);
  }

  /**
   * Returns this cell thinned to at most {@code maxRowCount} evenly spaced rows, omitting empty
   * groups.
   */
  public CellGroups thinRows(int maxRowCount) {
    if (rowCount <= maxRowCount) {
      return this;
    }
    int[] retainedGroups = new int[maxRowCount];
    int[] retainedSizes = new int[maxRowCount];
    int retainedGroupCount = 0;
    long cumulativeRowCount = 0;
    for (int i = 0, retainedRowCount = 0; i < groups.length; i++) {
      cumulativeRowCount += groupSizes[i];
      int targetRowCount = (int) ((cumulativeRowCount * maxRowCount + rowCount / 2) / rowCount);
      if (targetRowCount > retainedRowCount) {
        retainedGroups[retainedGroupCount] = groups[i];
        retainedSizes[retainedGroupCount++] = targetRowCount - retainedRowCount;
        retainedRowCount = targetRowCount;
      }
    }
    return new CellGroups(
        cell,
        Arrays.copyOf(retainedGroups, retainedGroupCount),
        Arrays.copyOf(retainedSizes, retainedGroupCount),
        maxRowCount);
  }
}
