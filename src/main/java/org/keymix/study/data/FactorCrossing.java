package org.keymix.study.data;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.keymix.math.Partition;
import org.keymix.model.Cell;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.RowPartitioner;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/**
 * The combinations of factor levels that occur in a table, in level order.
 *
 * @param partition each row's index in {@code cells}; a row with a missing label is in no part
 */
public record FactorCrossing(List<Cell> cells, Partition partition) {
  public static FactorCrossing of(Table table, List<String> factors) {
    List<Factor> columns = factors.stream().map(table::labels).toList();
    Partition partition = RowPartitioner.partitionRows(table.rows(), columns);
    return new FactorCrossing(
        IntStream.range(0, partition.getPartCount())
            .map(partition::getFirstItem)
            .mapToObj(row ->
                new Cell(factors, columns.stream().map(column -> column.label(row)).toList()))
            .toList(),
        partition);
  }

  /** Crosses the participant column, if {@code table} has one, with {@code factors}. */
  public static FactorCrossing crossWithParticipants(Table table, List<String> factors) {
    boolean prependParticipant =
        table.has(ColumnNames.PARTICIPANT) && !factors.contains(ColumnNames.PARTICIPANT);
    return of(
        table,
        prependParticipant
            ? ListTransforms.concatLists(List.of(ColumnNames.PARTICIPANT), factors)
            : factors);
  }

  /** Returns the {@code factors} of which at least one participant has more than one level. */
  public static List<String> findWithinParticipantFactors(Table table, List<String> factors) {
    return crossWithParticipants(table, factors).findWithinParticipantFactors(factors);
  }

  /** As the static overload, for a crossing created by {@link #crossWithParticipants}. */
  public List<String> findWithinParticipantFactors(List<String> factors) {
    if (cells.isEmpty() || !cells.getFirst().factors().contains(ColumnNames.PARTICIPANT)) {
      return List.of();
    }
    long participantCount = countDistinctCells(cells, List.of(ColumnNames.PARTICIPANT));
    return factors.stream()
        .filter(factor ->
            countDistinctCells(cells, List.of(ColumnNames.PARTICIPANT, factor)) > participantCount)
        .toList();
  }

  private static long countDistinctCells(List<Cell> cells, List<String> factors) {
    return cells.stream().map(cell -> cell.project(factors).levels()).distinct().count();
  }

  /** Returns the row count of each cell. */
  public int[] countRowsPerCell() {
    return countMatchingRows(_ -> true);
  }

  /** Returns, for each cell, the number of rows that satisfy {@code predicate}. */
  public int[] countMatchingRows(IntPredicate predicate) {
    int[] counts = new int[cells.size()];
    for (int row = 0; row < partition.getItemCount(); row++) {
      int cellIndex = partition.getPartIndex(row);
      if (cellIndex != Partition.NONE && predicate.test(row)) {
        counts[cellIndex]++;
      }
    }
    return counts;
  }
}
