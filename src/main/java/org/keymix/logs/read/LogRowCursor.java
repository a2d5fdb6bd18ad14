package org.keymix.logs.read;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.keymix.table.read.RowCursor;

/** A cursor over a logger's table that skips repeated headers and rejects a truncated file. */
final class LogRowCursor {
  final RowCursor cursor;
  private final int columnCount;
  private final int headerCheckColumn;
  private boolean allRowsComplete;
  private boolean lastRowIncomplete;
  private final Map<String, Integer> columnIndices = new HashMap<>();
  private int rowCount;
  private boolean hasSeparatorPadding;
  private List<Integer> segmentColumns = List.of();
  private List<String> segmentKey = List.of();
  private Runnable rowListener = () -> {};
  private boolean hasPendingRow;

  /**
   * Wraps {@code cursor}; {@code columnName} is any of its columns, used to detect repeated
   * headers.
   */
  LogRowCursor(RowCursor cursor, String columnName) {
    this.cursor = cursor;
    columnCount = cursor.getHeader().size();
    headerCheckColumn = cursor.findColumn(columnName);
    allRowsComplete = !cursor.getSource().getExtension().equals("xlsx");
  }

  String getNamedField(String columnName) {
    return getField(columnIndices.computeIfAbsent(columnName, cursor::findColumn));
  }

  String getLabel(String columnName) {
    return LogFieldParser.parseLabel(getNamedField(columnName));
  }

  /**
   * Makes {@link #nextRow} return false where a value in {@code columns} changes, and call {@code
   * listener} on each row that it returns.
   */
  void splitIntoSegments(List<Integer> columns, Runnable listener) {
    segmentColumns = columns;
    rowListener = listener;
    hasPendingRow = readRow();
  }

  boolean nextSegment() {
    if (hasPendingRow) {
      segmentKey = readSegmentKey();
    }
    return hasPendingRow;
  }

  List<String> getSegmentKey() {
    return segmentKey;
  }

  private List<String> readSegmentKey() {
    return segmentColumns.stream().map(c -> LogFieldParser.parseLabel(getField(c))).toList();
  }

  boolean nextRow() {
    if (!hasPendingRow && !readRow()) {
      return false;
    }
    hasPendingRow = !segmentColumns.isEmpty() && !readSegmentKey().equals(segmentKey);
    if (!hasPendingRow) {
      rowListener.run();
    }
    return !hasPendingRow;
  }

  private boolean readRow() {
    allRowsComplete &= !lastRowIncomplete;
    int line = cursor.getLineNumber();
    while (cursor.nextRow()) {
      if (!cursor.repeatsColumnName(headerCheckColumn)) {
        if (rowCount++ == 0) {
          hasSeparatorPadding =
              IntStream.range(1, columnCount)
                  .allMatch(column -> cursor.getField(column).startsWith(" "));
        }
        lastRowIncomplete = allRowsComplete && cursor.getFieldCount() < columnCount;
        return true;
      }
    }
    if (lastRowIncomplete) {
      throw cursor
          .getSource()
          .createError(
              line,
              "the last row is incomplete, so the file is truncated. Copy or export it again.");
    }
    return false;
  }

  /**
   * Returns the untrimmed field in {@code column}, without the padding space if every separator has
   * one.
   */
  String getField(int column) {
    String field = cursor.getField(column);
    return hasSeparatorPadding && column > 0 && field.startsWith(" ") ? field.substring(1) : field;
  }
}
