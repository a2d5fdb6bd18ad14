package org.keymix.writing.corpus;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.table.Labels;
import org.keymix.table.read.ColumnRole;
import org.keymix.util.ListTransforms;
import org.keymix.writing.LogOptions;
import org.keymix.writing.replay.ReplayedLog;

/**
 * Each log with its participant and design row, whether or not the design matches all logs. An
 * edited grid is written as a design with one row per log.
 *
 * @param participantColumn the name of the design's participant column
 * @param fileColumn the name of the design's file column
 * @param columns the design's other columns
 * @param unmatchedRows the design rows that are not the unique match of any log
 */
public record DesignGrid(
    String participantColumn,
    String fileColumn,
    List<String> columns,
    List<GridLog> logs,
    List<DesignRow> unmatchedRows) {
  private static final int MAX_COLUMNS = 1000;

  /** A row of the design. {@code values} omits blank cells. */
  public record DesignRow(String file, String participant, Map<String, String> values) {
    private DesignRow withValue(String column, String value) {
      Map<String, String> updated = new HashMap<>(values);
      updated.compute(column, (_, _) -> value.isEmpty() ? null : value);
      return new DesignRow(file, participant, updated);
    }
  }

  /**
   * One session of a log file.
   *
   * @param fileKey the value of the design's file column that selects this session alone
   * @param defaultParticipant the participant unless {@code row} has one
   * @param row null if the study has a design, and no row or several match
   */
  public record GridLog(
      String session,
      String fileName,
      String fileKey,
      String format,
      String defaultParticipant,
      String identifiedBy,
      @Nullable DesignRow row) {
    private GridLog withRow(DesignRow newRow) {
      return new GridLog(
          session, fileName, fileKey, format, defaultParticipant, identifiedBy, newRow);
    }
  }

  public enum EditType {
    SET_PARTICIPANT,
    SET_VALUE,
    ADD_COLUMN,
    REMOVE_COLUMN,
    ASSIGN_ROW,
    REMOVE_ROW
  }

  /** One change. The components that {@code type} does not use are empty. */
  public record GridEdit(
      EditType type, String session, String column, String value, @Nullable DesignRow row) {}

  /** Throws an input error if the design or the participant pattern cannot be parsed. */
  static DesignGrid of(List<ReplayedLog> logs, LogOptions options) {
    SessionResolver resolver = new SessionResolver(options, new ArrayList<>());
    DesignTable design = resolver.getDesign();
    List<DesignRow> rows = design == null ? List.of() : design.listRows();
    Map<String, Integer> sessionCounts = new HashMap<>();
    logs.forEach(log -> sessionCounts.merge(log.source().getName(), 1, Integer::sum));
    List<SessionResolver.ResolvedLog> entries = resolver.matchLogs(logs);
    try {
      entries = resolver.removeDuplicates(entries);
    } catch (InputException reportedByReader) {
      // Conflicting duplicates are all listed, so that the user can remove one.
    }
    BitSet matchedRows = new BitSet();
    List<GridLog> gridLogs = new ArrayList<>();
    for (SessionResolver.ResolvedLog entry : resolver.clearContradictedRows(entries)) {
      DesignRow row = design == null ? new DesignRow("", "", Map.of()) : null;
      if (entry.rows().size() == 1) {
        row = rows.get(entry.rows().getFirst());
        matchedRows.set(entry.rows().getFirst());
      }
      String fileName = entry.log().source().getName();
      gridLogs.add(
          new GridLog(
              entry.name(),
              fileName,
              sessionCounts.getOrDefault(fileName, 1) > 1 ? entry.name() : fileName,
              entry.log().format(),
              entry.participant(),
              entry.identifiedBy(),
              row));
    }
    return new DesignGrid(
        design == null ? ColumnNames.PARTICIPANT : design.getParticipantColumn(),
        design == null ? DesignTable.FILE_ROLE : design.getFileColumn(),
        design == null ? List.of() : design.listValueColumns(),
        gridLogs,
        IntStream.range(0, rows.size())
            .filter(index -> !matchedRows.get(index))
            .mapToObj(rows::get)
            .toList());
  }

  /** Returns this grid after {@code edits}, or throws an input error if any is invalid. */
  public DesignGrid applyEdits(List<GridEdit> edits) {
    List<String> newColumns = new ArrayList<>(columns);
    List<DesignRow> newUnmatchedRows = new ArrayList<>(unmatchedRows);
    Map<String, GridLog> logsBySession = new LinkedHashMap<>();
    logs.forEach(log -> logsBySession.put(log.session(), log));
    for (GridEdit edit : edits) {
      switch (edit.type()) {
        case ADD_COLUMN -> newColumns.add(validateNewColumn(edit.column(), newColumns));
        case REMOVE_COLUMN -> {
          requirePresent(newColumns.remove(edit.column()));
          newUnmatchedRows.replaceAll(row -> row.withValue(edit.column(), ""));
          logsBySession.replaceAll((_, log) ->
              log.row() == null ? log : log.withRow(log.row().withValue(edit.column(), "")));
        }
        case REMOVE_ROW -> requirePresent(newUnmatchedRows.remove(edit.row()));
        case SET_PARTICIPANT, SET_VALUE, ASSIGN_ROW -> {
          requirePresent(logsBySession.containsKey(edit.session()));
          requirePresent(edit.type() != EditType.SET_VALUE || newColumns.contains(edit.column()));
          requirePresent(edit.type() != EditType.ASSIGN_ROW || newUnmatchedRows.remove(edit.row()));
          logsBySession.computeIfPresent(
              edit.session(), (_, log) -> log.withRow(editRow(log, edit)));
        }
      }
    }
    return new DesignGrid(
        participantColumn,
        fileColumn,
        newColumns,
        List.copyOf(logsBySession.values()),
        newUnmatchedRows);
  }

  private static DesignRow editRow(GridLog log, GridEdit edit) {
    if (edit.type() == EditType.ASSIGN_ROW && edit.row() != null) {
      return edit.row();
    }
    DesignRow row = log.row() == null ? new DesignRow("", "", Map.of()) : log.row();
    String value = Labels.trimWhitespace(edit.value());
    return edit.type() == EditType.SET_VALUE
        ? row.withValue(edit.column(), value)
        : new DesignRow(row.file(), value, row.values());
  }

  private String validateNewColumn(String requestedName, List<String> existingColumns) {
    String name = Labels.trimWhitespace(requestedName);
    String key = Labels.toNameKey(name);
    if (key.isEmpty()) {
      throw new InputException("A column name needs a letter or a digit, as in language.");
    }
    if (ColumnRole.isRecognisedName(name)
        || DesignTable.isFileColumn(name)
        || Stream.concat(existingColumns.stream(), Stream.of(participantColumn, fileColumn))
            .anyMatch(column -> Labels.toNameKey(column).equals(key))) {
      throw new InputException(
          "The column name %s is in use or reserved. Choose another name."
              .formatted(Labels.quoteValue(name)));
    }
    if (existingColumns.size() >= MAX_COLUMNS) {
      throw new InputException("The grid has the maximum of " + MAX_COLUMNS + " columns.");
    }
    return name;
  }

  private static void requirePresent(boolean isPresent) {
    if (!isPresent) {
      throw new InputException(
          "The edited log, row or column is no longer in the grid. Check the grid, and repeat the edit.");
    }
  }

  /** Writes the design. A log without a row stays unmatched, and unmatched rows are retained. */
  public void writeDesign(Path file) throws IOException {
    // The file column is second, because a last row with only a first cell parses as a footnote.
    List<String> header =
        ListTransforms.concatLists(List.of(participantColumn, fileColumn), columns);
    try (CsvOutput csv = CsvOutput.openFile(file, header)) {
      for (GridLog log : logs) {
        if (log.row() != null) {
          writeRow(csv, log.fileKey(), log.row());
        }
      }
      unmatchedRows.forEach(row -> writeRow(csv, row.file(), row));
    }
  }

  private void writeRow(CsvOutput csv, String fileKey, DesignRow row) {
    csv.addText(row.participant()).addText(fileKey);
    columns.forEach(column -> csv.addText(row.values().getOrDefault(column, "")));
    csv.endRow();
  }
}
