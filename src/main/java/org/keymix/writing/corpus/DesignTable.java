package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.table.read.ColumnRole;
import org.keymix.table.read.RequiredColumns;
import org.keymix.table.read.TextTable;
import org.keymix.writing.replay.ReplayedLog;

/** The user's design: rows that name a participant or a file, with factors and covariates. */
final class DesignTable {
  static final String FILE_ROLE = "file";

  private static final Set<String> FILE_COLUMN_KEYS =
      Set.of("file", "filename", "log", "logfile", "logfilename");
  private static final Set<String> RESERVED_COLUMN_KEYS =
      Set.of(ColumnNames.LOCATION, ColumnNames.IKI, ColumnNames.EDIT);

  private final TextTable textTable;
  private final String participantColumn;
  private final String fileColumn;
  private final Factor participants;
  private final Factor files;
  private final Map<String, List<Integer>> rowsByFile = new HashMap<>();
  private final Map<String, List<Integer>> rowsByParticipant = new HashMap<>();
  private final Map<String, Factor> labelsByKey = new HashMap<>();
  private final Table columns;

  DesignTable(InputFile source, RequiredColumns requiredColumns, List<String> notes) {
    textTable = readTextTable(source);
    Map<String, String> columnOverrides = new HashMap<>(requiredColumns.columnOverrides());
    // A --column option may apply to the logs only.
    columnOverrides.values().removeIf(name -> textTable.findColumn(name).isEmpty());
    Optional<String> participant = textTable.findColumn(ColumnRole.PARTICIPANT, columnOverrides);
    Optional<String> file =
        Optional.ofNullable(columnOverrides.get(FILE_ROLE))
            .map(textTable::requireColumn)
            .or(() ->
                textTable.selectUniqueCandidate(
                    FILE_ROLE,
                    textTable.getColumnNames().stream()
                        .filter(DesignTable::isFileColumn)
                        .toList()));
    if (participant.isEmpty() && file.isEmpty()) {
      throw textTable.createHeaderError(
          "a design needs a column named participant or file. It has: "
              + Labels.formatList(textTable.getColumnNames())
              + ". Rename one, or name it with --column participant=NAME.");
    }
    participantColumn = participant.orElse(ColumnNames.PARTICIPANT);
    fileColumn = file.orElse(FILE_ROLE);
    Factor emptyLabels = Factor.createConstant("", textTable.getRowCount());
    participants = participant.map(name -> unifySpellings(name, notes)).orElse(emptyLabels);
    files = file.map(textTable::parseLabels).orElse(emptyLabels);
    for (int row = 0; row < textTable.getRowCount(); row++) {
      if (files.isMissing(row) && participants.isMissing(row)) {
        throw textTable.createError(
            row, "this row names no participant and no file. Fill it in or remove it.");
      }
      if (!files.isMissing(row)) {
        rowsByFile
            .computeIfAbsent(normalisePath(files.label(row)), key -> new ArrayList<>())
            .add(row);
      }
      if (!participants.isMissing(row)) {
        rowsByParticipant
            .computeIfAbsent(Labels.foldIdentifier(getParticipant(row)), key -> new ArrayList<>())
            .add(row);
      }
    }
    Map<String, Column> parsedColumns = new LinkedHashMap<>();
    for (String name : textTable.getColumnNames()) {
      if (!participant.equals(Optional.of(name)) && !file.equals(Optional.of(name))) {
        addColumn(parsedColumns, name, requiredColumns, notes);
      }
    }
    columns = Table.EMPTY.withColumns(parsedColumns);
    notes.addAll(textTable.getNotes());
  }

  static boolean isFileColumn(String name) {
    return FILE_COLUMN_KEYS.contains(Labels.toNameKey(name));
  }

  static TextTable readTextTable(InputFile source) {
    try {
      return TextTable.readTable(source, n -> ColumnRole.isRecognisedName(n) || isFileColumn(n));
    } catch (InputException e) {
      throw new InputException(
          "The design cannot be read. It must be an Excel or CSV table with a row for each participant or file, and not a log.\n  "
              + e.getMessage(),
          e);
    }
  }

  private void addColumn(
      Map<String, Column> parsedColumns,
      String name,
      RequiredColumns requiredColumns,
      List<String> notes) {
    String key = Labels.toNameKey(name);
    if (RESERVED_COLUMN_KEYS.contains(key)) {
      throw textTable.createHeaderError(
          "the logs already have a column "
              + Labels.quoteValue(key)
              + ". Rename the design's column.");
    }
    Optional<String> factor = findSpelling(requiredColumns.factors(), key);
    Optional<String> variable = findSpelling(requiredColumns.variables(), key);
    Column column;
    try {
      column =
          factor.isPresent() ? textTable.parseLabels(name) : textTable.parseNumbersOrLabels(name);
    } catch (InputException numberFormatError) {
      if (variable.isPresent()) {
        throw numberFormatError;
      }
      column = textTable.parseLabels(name);
    }
    labelsByKey.put(
        key, column instanceof Numeric numbers ? numbers.toFactor() : textTable.parseLabels(name));
    parsedColumns.put(
        factor.or(() -> variable).orElse(name),
        column instanceof Factor ? unifySpellings(name, notes) : column);
  }

  /**
   * Returns the element of {@code names} that has {@code key}, which is the user's spelling of that
   * column.
   */
  static Optional<String> findSpelling(List<String> names, String key) {
    return names.stream().filter(name -> Labels.toNameKey(name).equals(key)).findFirst();
  }

  private Factor unifySpellings(String name, List<String> notes) {
    return Labels.mergeSpellingVariants(
        textTable.parseLabels(name),
        mergedSpellings ->
            notes.add(
                "In the design's column "
                    + Labels.quoteValue(name)
                    + ", spellings were joined: "
                    + mergedSpellings
                    + "."));
  }

  /** Returns messages on what was ignored or interpreted in the file. */
  List<String> getNotes() {
    return textTable.getNotes();
  }

  InputFile getSource() {
    return textTable.getSource();
  }

  /** The factors and covariates, with one row for each row of the design. */
  Table getColumns() {
    return columns;
  }

  /** The name of the participant column, or its standard name if the design has none. */
  String getParticipantColumn() {
    return participantColumn;
  }

  /** The name of the file column, or its standard name if the design has none. */
  String getFileColumn() {
    return fileColumn;
  }

  /** Returns the names of the factors and covariates, as spelled in the file. */
  List<String> listValueColumns() {
    return textTable.getColumnNames().stream()
        .filter(name -> !name.equals(participantColumn) && !name.equals(fileColumn))
        .toList();
  }

  List<DesignGrid.DesignRow> listRows() {
    Map<String, Factor> textsByColumn = new HashMap<>();
    listValueColumns().forEach(name -> textsByColumn.put(name, formatColumn(name)));
    List<DesignGrid.DesignRow> rows = new ArrayList<>();
    for (int row = 0; row < textTable.getRowCount(); row++) {
      Map<String, String> values = new HashMap<>();
      for (Map.Entry<String, Factor> column : textsByColumn.entrySet()) {
        if (!column.getValue().isMissing(row)) {
          values.put(column.getKey(), column.getValue().label(row));
        }
      }
      rows.add(new DesignGrid.DesignRow(files.label(row), participants.label(row), values));
    }
    return rows;
  }

  /** Retains the file's spelling, unless a comma-separated file would give it another value. */
  private Factor formatColumn(String name) {
    Factor texts = textTable.parseLabels(name);
    Factor parsed = labelsByKey.getOrDefault(Labels.toNameKey(name), texts);
    boolean hasSameValues =
        IntStream.range(0, texts.size())
            .allMatch(row ->
                texts.label(row).equals(parsed.label(row))
                    || NumberSyntax.parseNumber(texts.label(row), '.')
                        == NumberSyntax.parseNumber(parsed.label(row), '.'));
    return hasSameValues ? texts : parsed;
  }

  int getLineNumber(int row) {
    return textTable.getLineNumber(row);
  }

  Factor getParticipants() {
    return participants;
  }

  /** The row's participant, or empty. */
  String getParticipant(int row) {
    return participants.label(row);
  }

  /** Returns the row's file, or else its participant, for use in a message. */
  String describeRow(int row) {
    return files.isMissing(row) ? participants.label(row) : files.label(row);
  }

  boolean hasFileName(int row) {
    return !files.isMissing(row);
  }

  boolean hasFileNames() {
    return !rowsByFile.isEmpty();
  }

  /**
   * Returns the rows that best match {@code log}: one if the match is unique, else none or several.
   */
  List<Integer> findRowsForLog(ReplayedLog log, String session, String participant) {
    List<Integer> rows = findRowsForFile(log.source(), session);
    if (rows.isEmpty()) {
      rows = findRowsForParticipant(participant).stream().filter(files::isMissing).toList();
    }
    return selectBestMatches(rows, participant, getLogValues(log, session));
  }

  /**
   * Returns, for each column in which both {@code log} and {@code row} have a value, whether the
   * values match.
   */
  Map<String, Boolean> compareWithLog(int row, ReplayedLog log, String session) {
    Map<String, Boolean> matches = new HashMap<>();
    for (Map.Entry<String, List<String>> column : getLogValues(log, session).entrySet()) {
      Factor values = labelsByKey.get(column.getKey());
      if (values != null && !values.isMissing(row) && !column.getValue().equals(List.of(""))) {
        matches.put(column.getKey(), matchesColumn(row, column));
      }
    }
    return matches;
  }

  private static Map<String, List<String>> getLogValues(ReplayedLog log, String session) {
    Map<String, List<String>> valuesByColumn = new LinkedHashMap<>();
    valuesByColumn.put(
        ColumnNames.SESSION,
        List.of(session, log.source().getFileName(), log.part(), log.loggedSession()));
    if (log.trials().size() == 1) {
      log.trials()
          .getFirst()
          .forEach((name, value) -> valuesByColumn.put(Labels.toNameKey(name), List.of(value)));
    }
    return valuesByColumn;
  }

  /**
   * Returns the rows that best match an interval table's rows with {@code valuesByColumn} in the
   * shared columns.
   */
  List<Integer> findRowsForTable(
      InputFile table,
      String session,
      String participant,
      Map<String, List<String>> valuesByColumn) {
    List<Integer> rows = findRowsForFile(table, session);
    if (!participant.isEmpty() && rows.size() != 1) {
      rows =
          rows.stream()
              .filter(row ->
                  participants.isMissing(row) || findRowsForParticipant(participant).contains(row))
              .toList();
    }
    return selectBestMatches(
            rows.isEmpty() ? findRowsForParticipant(participant) : rows,
            participant,
            valuesByColumn)
        .stream()
        .filter(row ->
            valuesByColumn.entrySet().stream().allMatch(column -> matchesColumn(row, column)))
        .toList();
  }

  private List<Integer> findRowsForParticipant(String participant) {
    return rowsByParticipant.getOrDefault(Labels.foldIdentifier(participant), List.of());
  }

  private List<Integer> selectBestMatches(
      List<Integer> candidateRows, String participant, Map<String, List<String>> valuesByColumn) {
    List<Integer> rows =
        filterUnlessEmpty(
            candidateRows,
            row ->
                Labels.foldIdentifier(getParticipant(row))
                    .equals(Labels.foldIdentifier(participant)));
    rows = filterUnlessEmpty(rows, row -> getParticipant(row).equalsIgnoreCase(participant));
    for (Map.Entry<String, List<String>> column : valuesByColumn.entrySet()) {
      rows = filterUnlessEmpty(rows, row -> matchesColumn(row, column));
    }
    return rows;
  }

  /**
   * Whether the design has a column with the key of {@code column}, and one of its values in {@code
   * row}.
   */
  private boolean matchesColumn(int row, Map.Entry<String, List<String>> column) {
    Factor values = labelsByKey.get(column.getKey());
    return values != null
        && !values.isMissing(row)
        && column.getValue().stream()
            .anyMatch(value ->
                Labels.foldIdentifier(value).equals(Labels.foldIdentifier(values.label(row))));
  }

  /** Returns a message that lists the rows not in {@code usedRows}, if there are any. */
  Optional<String> describeUnusedRows(IntStream usedRows, String missingItemName) {
    BitSet unusedRows = new BitSet();
    unusedRows.set(0, textTable.getRowCount());
    usedRows.forEach(unusedRows::clear);
    List<String> rows =
        unusedRows.stream()
            .mapToObj(row -> describeRow(row) + " (line " + getLineNumber(row) + ")")
            .toList();
    String messagePrefix =
        "These rows of " + getSource().getFileName() + " have no " + missingItemName + ": ";
    return rows.isEmpty()
        ? Optional.empty()
        : Optional.of(messagePrefix + String.join(", ", rows) + ".");
  }

  /** Tries the longest path suffix first, with and without the extension. */
  List<Integer> findRowsForFile(InputFile source, String session) {
    String path = normalisePath(source.getName());
    int extensionLength = source.getFileName().length() - source.getBaseName().length();
    List<String> names = new ArrayList<>();
    for (int from = 0; from >= 0; from = path.indexOf('/', from + 1)) {
      String pathSuffix = path.substring(path.charAt(from) == '/' ? from + 1 : from);
      names.add(pathSuffix);
      names.add(pathSuffix.substring(0, Math.max(0, pathSuffix.length() - extensionLength)));
    }
    for (String name :
        Stream.concat(Stream.of(normalisePath(session), path), names.stream()).toList()) {
      List<Integer> rows = rowsByFile.get(name);
      if (rows != null) {
        return rows;
      }
    }
    // The design may contain absolute paths from another computer.
    String fileSuffix = "/" + normalisePath(source.getFileName());
    return rowsByFile.entrySet().stream()
        .filter(entry -> entry.getKey().endsWith(fileSuffix) && isAbsolute(entry.getKey()))
        .flatMap(entry -> entry.getValue().stream())
        .sorted()
        .toList();
  }

  private static boolean isAbsolute(String path) {
    return path.startsWith("/") || path.startsWith(":/", 1);
  }

  private static List<Integer> filterUnlessEmpty(List<Integer> rows, IntPredicate predicate) {
    List<Integer> matchingRows = rows.stream().filter(predicate::test).toList();
    return matchingRows.isEmpty() ? rows : matchingRows;
  }

  private static String normalisePath(String name) {
    String path = Labels.foldLabel(name).replace('\\', '/');
    return path.startsWith("./") ? path.substring(2) : path;
  }
}
