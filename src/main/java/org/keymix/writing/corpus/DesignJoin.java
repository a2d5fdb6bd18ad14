package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.keymix.io.InputFile;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.table.read.RequiredColumns;

/** Joins a design to an interval table, with the same matching rules as for logs. */
public final class DesignJoin {
  private final DesignTable design;
  private final Factor files;
  private final Factor participants;
  private final Factor sessions;
  // Columns in both tables, by key. They distinguish a participant's rows, and their values must
  // match.
  private final Map<String, Factor> sharedColumns = new LinkedHashMap<>();
  private final Set<String> unmatchedKeys = new LinkedHashSet<>();
  private final Set<String> ambiguousKeys = new LinkedHashSet<>();

  // Keys that matched by participant a row that names another file.
  private final Set<String> otherFileKeys = new LinkedHashSet<>();
  private boolean hasFileMatch;

  private DesignJoin(Table rows, DesignTable design) {
    this.design = design;
    files = getLabelsOrEmpty(rows, ColumnNames.SOURCE);
    participants = getLabelsOrEmpty(rows, ColumnNames.PARTICIPANT);
    sessions = getLabelsOrEmpty(rows, ColumnNames.SESSION);
    Set<String> keys =
        design.getColumns().names().stream().map(Labels::toNameKey).collect(Collectors.toSet());
    for (String name : rows.names()) {
      if (!name.startsWith(".") && keys.contains(Labels.toNameKey(name))) {
        sharedColumns.put(Labels.toNameKey(name), rows.labels(name));
      }
    }
  }

  /** The {@link Labels#toNameKey keys} of the names of a design's columns. */
  public static List<String> readColumnKeys(InputFile design) {
    return DesignTable.readTextTable(design).getColumnNames().stream()
        .map(Labels::toNameKey)
        .toList();
  }

  /**
   * Returns {@code rows} with the design's columns. A row is matched by file, participant and any
   * other column in both tables. The design row of a file may supply the participant.
   *
   * @param notes receives the unmatched design rows, and how ambiguous input was interpreted
   * @throws org.keymix.run.InputException listing all keys that match no design row or several
   */
  public static Table joinDesign(
      Table rows, InputFile design, RequiredColumns requiredColumns, List<String> notes) {
    DesignTable table = new DesignTable(design, requiredColumns, notes);
    int[] matches = new DesignJoin(rows, table).matchRows();
    table.describeUnusedRows(Arrays.stream(matches), "data").ifPresent(notes::add);
    Table joined = rows;
    Factor designParticipants = table.getParticipants().select(matches);
    if (!rows.has(ColumnNames.PARTICIPANT) && !designParticipants.levels().isEmpty()) {
      joined = joined.with(ColumnNames.PARTICIPANT, designParticipants);
    }
    return joined.withColumns(table.getColumns().select(matches).asMap());
  }

  private int[] matchRows() {
    List<Factor> keys = new ArrayList<>(List.of(files, participants, sessions));
    keys.addAll(sharedColumns.values());
    Map<List<Integer>, Integer> designRowByKey = new HashMap<>();
    int[] matches = new int[files.size()];
    for (int row = 0; row < matches.length; row++) {
      if (row > 0 && Factor.repeatsPreviousRow(keys, row)) {
        matches[row] = matches[row - 1];
      } else {
        int rowIndex = row;
        List<Integer> key = keys.stream().map(column -> column.code(rowIndex)).toList();
        matches[row] = designRowByKey.computeIfAbsent(key, _ -> findDesignRow(rowIndex));
      }
    }
    if (hasFileMatch) {
      unmatchedKeys.addAll(otherFileKeys);
    }
    SessionResolver.throwIfAny(
        design.getSource() + " has no row that matches these",
        List.copyOf(unmatchedKeys),
        "Add or correct their rows, or remove them from the data.");
    SessionResolver.throwIfAny(
        design.getSource() + " has more than one row for these",
        List.copyOf(ambiguousKeys),
        "Keep one row for each, or give both tables a column that distinguishes the rows.");
    return matches;
  }

  private int findDesignRow(int row) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    StringBuilder description = new StringBuilder(files.label(row));
    description.append(": participant ").append(Labels.quoteValue(participants.label(row)));
    sharedColumns.forEach((key, column) -> {
      if (!column.isMissing(row)) {
        values.put(key, List.of(column.label(row)));
        description
            .append(", ")
            .append(key)
            .append(' ')
            .append(Labels.quoteValue(column.label(row)));
      }
    });
    InputFile file = InputFile.of(files.label(row), "");
    List<Integer> rows =
        design.findRowsForTable(file, sessions.label(row), participants.label(row), values);
    if (rows.size() != 1) {
      (rows.isEmpty() ? unmatchedKeys : ambiguousKeys).add(description.toString());
    } else if (design.hasFileName(rows.getFirst())) {
      if (design.findRowsForFile(file, sessions.label(row)).contains(rows.getFirst())) {
        hasFileMatch = true;
      } else if (values.isEmpty()) {
        otherFileKeys.add(description.toString());
      }
    }
    return rows.isEmpty() ? -1 : rows.getFirst();
  }

  private static Factor getLabelsOrEmpty(Table rows, String name) {
    return rows.has(name) ? rows.labels(name) : Factor.createConstant("", rows.rows());
  }
}
