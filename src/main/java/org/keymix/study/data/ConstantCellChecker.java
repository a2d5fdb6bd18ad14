package org.keymix.study.data;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.keymix.table.ColumnNames;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Rejects constant intervals, whose likelihood is unbounded as sigma tends to zero. */
public final class ConstantCellChecker {
  /**
   * Fewer intervals can be equal by chance, and the prior on sigma then keeps the posterior usable.
   */
  private static final int MIN_CELL_ROW_COUNT = 10;

  private ConstantCellChecker() {}

  /** Throws if the intervals of a cell of {@code rows}, or all intervals, are equal. */
  public static void requireVariation(TaskData task, Table rows) {
    FactorCrossing crossing = FactorCrossing.of(rows, task.getCellFactors());
    Numeric intervals = rows.numeric(ColumnNames.IKI);
    IntUnaryOperator firstRowOfCell =
        row -> crossing.partition().getFirstItem(crossing.partition().getPartIndex(row));
    int[] differingCounts =
        crossing.countMatchingRows(
            row -> intervals.get(row) != intervals.get(firstRowOfCell.applyAsInt(row)));
    int[] rowCounts = crossing.countRowsPerCell();
    boolean areAllCellsConstant = Arrays.stream(differingCounts).allMatch(count -> count == 0);
    for (int cell = 0; cell < rowCounts.length; cell++) {
      if (differingCounts[cell] == 0
          && rowCounts[cell] >= (areAllCellsConstant ? 2 : MIN_CELL_ROW_COUNT)) {
        throw task.createError(
            "all %d intervals%s are %s ms, so their distribution cannot be estimated. Check that the column has measured intervals, not means or a placeholder, or remove these rows."
                .formatted(
                    rowCounts[cell],
                    task.getCellFactors().isEmpty()
                        ? ""
                        : " of the cell \"" + crossing.cells().get(cell).label() + "\"",
                    NumberSyntax.formatPlain(
                        intervals.get(crossing.partition().getFirstItem(cell)))));
      }
    }
  }
}
