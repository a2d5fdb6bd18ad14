package org.keymix.study.workflow;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.Labels;
import org.keymix.table.read.ColumnRole;
import org.keymix.table.read.RowCursor;

/**
 * The headers of tables, which are available even if their rows cannot be read.
 *
 * @param columns the distinct columns of all tables
 * @param detectedColumnByRole the column of each role that has one recognised, unassigned name
 * @param nonUnicodeFiles the tables that were decoded with --encoding
 */
public record TableLayout(
    List<ColumnSample> columns,
    Map<String, String> detectedColumnByRole,
    List<String> nonUnicodeFiles) {
  static final TableLayout EMPTY = new TableLayout(List.of(), Map.of(), List.of());

  public record ColumnSample(String name, String firstValue) {}

  boolean hasColumn(String name) {
    String key = Labels.toNameKey(name);
    return columns.stream().anyMatch(column -> Labels.toNameKey(column.name()).equals(key));
  }

  /** {@code assignedColumns} are the values of --column. */
  static TableLayout readHeaders(List<InputFile> tables, List<String> assignedColumns) {
    List<String> assignedKeys = assignedColumns.stream().map(Labels::toNameKey).toList();
    Map<String, ColumnSample> samples = new LinkedHashMap<>();
    Set<String> nonUnicodeFiles = new LinkedHashSet<>();
    for (InputFile table : tables) {
      try (RowCursor rows =
          RowCursor.openTable(
              table,
              name ->
                  ColumnRole.isRecognisedName(name)
                      || assignedKeys.contains(Labels.toNameKey(name)))) {
        List<String> header = rows.getHeader();
        int fieldCount = rows.nextRow() ? rows.getFieldCount() : 0;
        for (int index = 0; index < header.size(); index++) {
          String value = index < fieldCount ? Labels.trimWhitespace(rows.getField(index)) : "";
          samples.putIfAbsent(
              Labels.toNameKey(header.get(index)), new ColumnSample(header.get(index), value));
        }
      } catch (InputException reportedByReader) {
        // A file without a header contributes no columns.
      }
      table.findAssumedCodePage().ifPresent(_ -> nonUnicodeFiles.add(table.getName()));
    }
    samples.remove("");
    List<String> unassignedColumns = new ArrayList<>();
    samples.forEach((key, sample) -> {
      if (!assignedKeys.contains(key)) {
        unassignedColumns.add(sample.name());
      }
    });
    Map<String, String> detectedColumnByRole = new LinkedHashMap<>();
    for (ColumnRole role : ColumnRole.values()) {
      List<String> candidates = role.findCandidates(unassignedColumns);
      if (candidates.size() == 1) {
        detectedColumnByRole.put(role.getColumnName(), candidates.getFirst());
      }
    }
    return new TableLayout(
        List.copyOf(samples.values()), detectedColumnByRole, List.copyOf(nonUnicodeFiles));
  }
}
