package org.keymix.table;

import java.util.List;
import java.util.stream.IntStream;
import org.keymix.run.Workers;

/** Sorts rows by value, so that no result depends on the input row order. */
public final class RowSorter {
  /** Ranges with fewer rows are sorted on one thread. */
  private static final int MIN_PARALLEL_ROW_COUNT = 1 << 15;

  private final Column[] keyColumns;
  private final Workers workers;

  private RowSorter(Table table, List<String> columns, Workers workers) {
    this.keyColumns = columns.stream().map(table::column).toArray(Column[]::new);
    this.workers = workers;
  }

  /** Returns {@code rows} sorted lexicographically by {@code columns}. */
  public static int[] sortRowIndices(Table table, List<String> columns, int[] rows) {
    return new RowSorter(table, columns, Workers.SERIAL).sortIndices(rows);
  }

  /** Returns {@code table} sorted lexicographically by {@code columns}. */
  public static Table sortTable(Table table, List<String> columns, Workers workers) {
    int[] rows = IntStream.range(0, table.rows()).toArray();
    return table.select(new RowSorter(table, columns, workers).sortIndices(rows));
  }

  private int[] sortIndices(int[] rows) {
    int[] sorted = rows.clone();
    mergeSort(rows.clone(), sorted, 0, rows.length);
    return sorted;
  }

  /**
   * The JDK has no comparator sort for primitives. {@code source} and {@code target} must initially
   * be equal.
   */
  private void mergeSort(int[] source, int[] target, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    if (to - from < MIN_PARALLEL_ROW_COUNT) {
      mergeSort(target, source, from, middle);
      mergeSort(target, source, middle, to);
    } else {
      workers.runJobs(
          () -> mergeSort(target, source, from, middle),
          () -> mergeSort(target, source, middle, to));
    }
    if (compareRows(source[middle - 1], source[middle]) <= 0) {
      System.arraycopy(source, from, target, from, to - from);
      return;
    }
    for (int i = from, left = from, right = middle; i < to; i++) {
      boolean takeLeft =
          right == to || (left < middle && compareRows(source[left], source[right]) <= 0);
      target[i] = takeLeft ? source[left++] : source[right++];
    }
  }

  private int compareRows(int a, int b) {
    for (Column key : keyColumns) {
      int order =
          key instanceof Factor factor
              ? Integer.compare(factor.code(a), factor.code(b))
              : Double.compare(((Numeric) key).get(a), ((Numeric) key).get(b));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }
}
