package org.keymix.table;

import java.util.Arrays;
import java.util.List;
import org.keymix.math.Partition;

/**
 * Partitions rows by the combinations of column values that occur, in level order. Memory is linear
 * in the row count, whatever the product of the level counts. A row with a missing label is in no
 * part.
 */
public final class RowPartitioner {
  private RowPartitioner() {}

  /** Crosses {@code columns}, each of {@code rowCount} rows. The first column varies slowest. */
  public static Partition partitionRows(int rowCount, List<? extends Column> columns) {
    Partition partition = Partition.ofSinglePart(rowCount);
    for (Column column : columns) {
      partition =
          switch (column) {
            case Factor factor -> partition.refineBy(getCodes(factor), factor.levels().size());
            case Numeric numbers -> partition.refineBy(Partition.ofValues(numbers.toArray()));
          };
    }
    return partition;
  }

  private static int[] getCodes(Factor factor) {
    int[] codes = new int[factor.size()];
    Arrays.setAll(codes, row -> factor.isMissing(row) ? Partition.NONE : factor.code(row));
    return codes;
  }
}
