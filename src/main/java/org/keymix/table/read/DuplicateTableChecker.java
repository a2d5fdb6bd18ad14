package org.keymix.table.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.OverlapDetector;
import org.keymix.table.Table;

/** Rejects tables that are complete, partial or reordered copies of each other, in linear time. */
final class DuplicateTableChecker {
  /** Smaller tables, and smaller groups of rows, can have equal intervals by chance. */
  private static final int MIN_TABLE_ROW_COUNT = 10;

  private static final int MIN_GROUP_ROW_COUNT = 20;

  private DuplicateTableChecker() {}

  static void rejectCopies(List<InputFile> sources, List<Table> tables) {
    if (tables.size() < 2) {
      return;
    }
    Map<Long, Integer> tableByHash = new HashMap<>();
    for (int i = 0; i < tables.size(); i++) {
      for (long hash : hashRowGroups(tables.get(i))) {
        int other = tableByHash.getOrDefault(hash, i);
        if (other != i) {
          throw createCopyError(sources.get(other), sources.get(i));
        }
        tableByHash.put(hash, i);
      }
    }
    List<OverlapDetector.Overlap> overlaps =
        OverlapDetector.findOverlaps(tables.size(), i -> getIntervals(tables.get(i)));
    if (!overlaps.isEmpty()) {
      throw createCopyError(
          sources.get(overlaps.getFirst().first()), sources.get(overlaps.getFirst().second()));
    }
  }

  /**
   * Returns order-independent hashes of all intervals, of each participant's, and of each
   * participant's at each location.
   */
  private static List<Long> hashRowGroups(Table table) {
    double[] intervals = getIntervals(table);
    List<Long> hashes = new ArrayList<>();
    if (intervals.length < MIN_TABLE_ROW_COUNT) {
      return hashes;
    }
    hashes.add(Arrays.stream(intervals).mapToLong(OverlapDetector::hashInterval).sum());
    long[] groupKeys = new long[intervals.length];
    for (String name : List.of(ColumnNames.PARTICIPANT, ColumnNames.LOCATION)) {
      if (!table.has(name)) {
        continue;
      }
      Factor factor = table.labels(name);
      Map<Long, DoubleStream.Builder> groups = new HashMap<>();
      for (int row = 0; row < intervals.length; row++) {
        groupKeys[row] = groupKeys[row] * (factor.levels().size() + 1) + factor.code(row) + 1;
        groups.computeIfAbsent(groupKeys[row], _ -> DoubleStream.builder()).add(intervals[row]);
      }
      for (DoubleStream.Builder group : groups.values()) {
        double[] values = group.build().toArray();
        if (values.length >= MIN_GROUP_ROW_COUNT
            && OverlapDetector.isDistinctive(values, 0, values.length)) {
          hashes.add(Arrays.stream(values).mapToLong(OverlapDetector::hashInterval).sum());
        }
      }
    }
    return hashes;
  }

  private static double[] getIntervals(Table table) {
    return table.has(ColumnNames.IKI) && table.column(ColumnNames.IKI) instanceof Numeric intervals
        ? intervals.toArray()
        : new double[0];
  }

  private static InputException createCopyError(InputFile first, InputFile second) {
    return second.createError(
        "it has the same intervals as "
            + first
            + ", in all or some of its rows, so they would count twice. Remove one of the two from the input, or the rows that they share.");
  }
}
