package org.keymix.table.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * The concatenated input tables, unfiltered. A column with a {@link ColumnRole} is renamed after
 * that role, and {@link ColumnNames#SOURCE} and {@link ColumnNames#LINE} give each row's origin.
 *
 * @param notes user-facing messages on input that was ignored or interpreted
 */
public record Dataset(Table table, List<String> notes) {
  /** Median intervals are above this value in ms and below it in seconds. */
  private static final double MIN_MEDIAN_INTERVAL_MS = 10;

  private static final Set<String> TYPED_TEXT_COLUMNS =
      Set.of(ColumnNames.BIGRAM, "context", "word");
  private static final Map<String, String> LOCATION_ALIASES = buildLocationAliases();

  public static Dataset readTables(List<InputFile> sources, RequiredColumns requiredColumns) {
    List<String> notes = new ArrayList<>();
    List<Table> tables = new ArrayList<>();
    for (InputFile source : sources) {
      TextTable textTable = TextTable.readTable(source, requiredColumns::isKnownColumn);
      tables.add(convertTable(textTable, requiredColumns, notes));
      notes.addAll(textTable.getNotes());
    }
    requireSameColumns(sources, tables, requiredColumns);
    DuplicateTableChecker.rejectCopies(sources, tables);
    Table table = Table.concatTables(tables);
    for (String name : table.names()) {
      if (table.column(name) instanceof Factor factor
          && requiredColumns.isKnownColumn(name)
          && !isTypedText(name)) {
        table =
            table.with(
                name,
                Labels.mergeSpellingVariants(
                    factor,
                    mergedLevels ->
                        notes.add(
                            "In column "
                                + Labels.quoteValue(name)
                                + ", spelling variants were merged: "
                                + mergedLevels
                                + ".")));
      }
    }
    return new Dataset(table, List.copyOf(notes));
  }

  /**
   * Formats the file and line of {@code row} for a message; {@code table} is a dataset's table or a
   * row selection of it.
   */
  public static String describeRowOrigin(Table table, int row) {
    return table.factor(ColumnNames.SOURCE).label(row)
        + ", line "
        + (int) table.numeric(ColumnNames.LINE).get(row);
  }

  /**
   * Returns the canonical location name if {@code label} is a known alias, otherwise {@code label}.
   */
  public static String normaliseLocation(String label) {
    return LOCATION_ALIASES.getOrDefault(Labels.toNameKey(label), label);
  }

  private static Map<String, String> buildLocationAliases() {
    Map<String, String> aliases = new HashMap<>(Map.of(ColumnNames.OTHER, ColumnNames.OTHER));
    for (String name :
        List.of(
            ColumnNames.WITHIN_WORD,
            ColumnNames.AFTER_WORD,
            ColumnNames.BEFORE_WORD,
            ColumnNames.BEFORE_SENTENCE,
            ColumnNames.BEFORE_PARAGRAPH)) {
      String side = name.substring(0, name.indexOf(' '));
      String unit = name.substring(side.length() + 1);
      for (String unitForm : List.of(unit, unit + "s")) {
        aliases.put(side + unitForm, name);
        aliases.put(unitForm + side, name);
      }
    }
    return aliases;
  }

  private static Table convertTable(
      TextTable textTable, RequiredColumns requiredColumns, List<String> notes) {
    Table table = Table.EMPTY;
    Set<String> usedColumns = new HashSet<>();
    for (ColumnRole role : ColumnRole.values()) {
      Optional<String> match = textTable.findColumn(role, requiredColumns.columnOverrides());
      if (match.isEmpty() || (role == ColumnRole.IKI && !requiredColumns.requiresIntervals())) {
        continue;
      }
      String name = match.get();
      Column column = convertColumn(textTable, name, role, notes);
      if (!requiredColumns.columnOverrides().containsKey(role.getColumnName())
          && role.isAmbiguousName(name)) {
        if (column instanceof Factor ids && ids.levels().size() == textTable.getRowCount()) {
          continue; // An "id" that is unique per row is a row number.
        }
        notes.add(
            textTable.getSource()
                + ": column "
                + Labels.quoteValue(name)
                + " was used as the "
                + role.getColumnName()
                + ".");
      }
      table = table.with(role.getColumnName(), column);
      usedColumns.add(name);
    }
    if (requiredColumns.requiresIntervals() && !table.has(ColumnNames.IKI)) {
      throw textTable.createHeaderError(
          "no interval column with a standard name, such as iki, was found. The columns are: "
              + Labels.formatList(textTable.getColumnNames())
              + ". Specify the interval column with --column iki=NAME.");
    }
    if (textTable.getRowCount() == 0) {
      throw textTable.createHeaderError(
          "there are no rows below the column names. Save or export the table again.");
    }
    for (String name : requiredColumns.factors()) {
      if (!table.has(name)) {
        table = table.with(name, parseLabels(textTable, name));
        usedColumns.add(textTable.requireColumn(name));
      }
    }
    for (String name : requiredColumns.variables()) {
      if (!table.has(name) && textTable.findColumn(name).isPresent()) {
        table =
            table.with(
                name,
                isTypedText(name)
                    ? parseLabels(textTable, name)
                    : textTable.parseNumbersOrLabels(name));
        usedColumns.add(textTable.requireColumn(name));
      }
    }
    Map<String, Column> extraColumns = new LinkedHashMap<>();
    for (String name : textTable.getColumnNames()) {
      if (!usedColumns.contains(name)
          && !table.has(name)
          && isRetainedExtraColumn(textTable, name)) {
        extraColumns.put(name, parseExtraColumn(textTable, name));
      }
    }
    return table
        .withColumns(extraColumns)
        .with(
            ColumnNames.SOURCE,
            Factor.createConstant(textTable.getSource().getName(), textTable.getRowCount()))
        .with(ColumnNames.LINE, textTable.getLineNumbers());
  }

  private static Column convertColumn(
      TextTable textTable, String name, ColumnRole role, List<String> notes) {
    return switch (role) {
      case IKI -> parseIntervals(textTable, name, notes);
      case EDIT -> textTable.parseBooleans(name);
      case LOCATION -> textTable.parseLabels(name).relabel(Dataset::normaliseLocation);
      case PARTICIPANT, COMPONENT -> textTable.parseLabels(name);
    };
  }

  private static Numeric parseIntervals(TextTable textTable, String name, List<String> notes) {
    Numeric intervals = ThousandsRestorer.restoreIntervals(textTable, name, notes);
    BitSet shortIntervalRows =
        intervals.rowsWithin(Double.MIN_VALUE, Math.nextDown(MIN_MEDIAN_INTERVAL_MS));
    if (shortIntervalRows.cardinality()
        > intervals.rowsWithin(MIN_MEDIAN_INTERVAL_MS, Double.MAX_VALUE).cardinality()) {
      int exampleRow = shortIntervalRows.nextSetBit(0);
      throw textTable.createError(
          exampleRow,
          "most intervals in column "
              + Labels.quoteValue(name)
              + " are below 10, like "
              + CsvOutput.formatNumber(intervals.get(exampleRow))
              + " here, which suggests seconds or logarithms. Convert them to milliseconds:"
              + " multiply seconds by 1000.");
    }
    return intervals;
  }

  /** Whether the column {@code name} holds what a writer typed. */
  public static boolean isTypedText(String name) {
    return TYPED_TEXT_COLUMNS.contains(Labels.toNameKey(name));
  }

  private static Factor parseLabels(TextTable textTable, String name) {
    return isTypedText(name) ? textTable.parseVerbatim(name) : textTable.parseLabels(name);
  }

  /**
   * Unrequested columns are retained for data warnings, unless they have high cardinality or a
   * duplicate name.
   */
  private static boolean isRetainedExtraColumn(TextTable textTable, String name) {
    return textTable.isUniqueName(name) && !textTable.hasHighCardinality(name);
  }

  private static Column parseExtraColumn(TextTable textTable, String name) {
    try {
      return isTypedText(name)
          ? textTable.parseVerbatim(name)
          : textTable.parseNumbersOrLabels(name);
    } catch (InputException parseError) {
      return textTable.parseLabels(name);
    }
  }

  private static void requireSameColumns(
      List<InputFile> sources, List<Table> tables, RequiredColumns requiredColumns) {
    List<String> requiredNames = new ArrayList<>(requiredColumns.variables());
    Arrays.stream(ColumnRole.values()).map(ColumnRole::getColumnName).forEach(requiredNames::add);
    for (String name : requiredNames) {
      for (int i = 1; i < tables.size(); i++) {
        boolean inFirst = tables.getFirst().has(name);
        if (tables.get(i).has(name) != inFirst) {
          throw sources
              .get(inFirst ? i : 0)
              .createError(
                  "there is no "
                      + name
                      + " column, though "
                      + sources.get(inFirst ? 0 : i)
                      + " has one. All tables must have the same columns.");
        }
      }
    }
  }
}
