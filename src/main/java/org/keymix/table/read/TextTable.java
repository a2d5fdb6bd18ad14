package org.keymix.table.read;

import static org.keymix.table.read.NumericColumnParser.NO_ENTRY;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.util.LimitFormat;

/** An unparsed table, whose columns are converted on demand to numbers, labels or booleans. */
public final class TextTable {
  static final int MAX_ROWS = 50_000_000;

  private static final Set<String> SUMMARY_LABELS =
      Set.of(
          "total totals grandtotal totaal totalt gesamt sum summe suma mean average median sd gemiddelde mittelwert gjennomsnitt promedio"
              .split(" "));

  private static final Pattern SINGLE_WORD_PATTERN = Pattern.compile("[\\p{L}\\p{N}_./\\\\-]+");

  private final InputFile source;
  private final List<String> header;
  private int headerLine;
  private final boolean impliesDecimalPoint;
  private final List<String> notes;
  private final DictionaryColumnBuilder[] columns;
  private final Map<String, List<Integer>> indicesByName = new HashMap<>();
  private final Map<String, List<Integer>> indicesByKey = new HashMap<>();
  private @Nullable Character tableDecimalSeparator;
  private int[] lineNumbers = new int[64];
  private int rowCount;

  /** Reads all remaining rows of {@code cursor}. */
  public TextTable(RowCursor cursor) {
    source = cursor.getSource();
    header = cursor.getHeader();
    headerLine = cursor.getLineNumber();
    impliesDecimalPoint = cursor.impliesDecimalPoint();
    for (int i = 0; i < header.size(); i++) {
      if (!header.get(i).isEmpty()) {
        indicesByName.computeIfAbsent(header.get(i), _ -> new ArrayList<>()).add(i);
        indicesByKey
            .computeIfAbsent(Labels.toNameKey(header.get(i)), _ -> new ArrayList<>())
            .add(i);
      }
    }
    columns = new DictionaryColumnBuilder[header.size()];
    Arrays.setAll(columns, column -> new DictionaryColumnBuilder());
    int repeatedHeaderCount = 0;
    while (cursor.nextRow()) {
      if (repeatsHeader(cursor.getFieldBuffer())) {
        repeatedHeaderCount++;
      } else {
        addRow(cursor.getFieldBuffer());
      }
    }
    notes = new ArrayList<>(cursor.getNotes());
    while (rowCount > 1 && columns.length > 1 && (endsInSummary() || endsInFootnote())) {
      Arrays.stream(columns).forEach(DictionaryColumnBuilder::removeLastRow);
      notes.add(
          source + ": line " + lineNumbers[--rowCount] + " was ignored as a total or a footnote.");
    }
    if (repeatedHeaderCount > 0) {
      notes.add(
          source
              + ": rows that repeat the column names were ignored ("
              + repeatedHeaderCount
              + ").");
    }
  }

  public static TextTable readTable(InputFile source) {
    return readTable(source, ColumnRole::isRecognisedName);
  }

  /**
   * Reads {@code source}, using {@code isKnownColumn} to distinguish the header from title rows.
   */
  public static TextTable readTable(InputFile source, Predicate<String> isKnownColumn) {
    try (RowCursor cursor = RowCursor.openTable(source, isKnownColumn)) {
      return new TextTable(cursor);
    }
  }

  /** Whether {@code row} repeats the header, as in concatenated files. */
  private boolean repeatsHeader(FieldBuffer row) {
    for (int column = columns.length - 1; column >= 0; column--) {
      String name = header.get(column);
      if (!name.isEmpty() && !row.equalsTrimmedField(column, name)) {
        return false;
      }
    }
    return columns.length > 1;
  }

  /**
   * Whether the last row has a previously unseen label such as "Total", followed only by numbers.
   */
  private boolean endsInSummary() {
    boolean hasSummaryLabel = false;
    for (DictionaryColumnBuilder dictionary : columns) {
      int entry = dictionary.getCodes()[rowCount - 1];
      String cell = dictionary.getTrimmedText(entry);
      if (!hasSummaryLabel
          && SUMMARY_LABELS.contains(Labels.toNameKey(cell))
          && dictionary.findFirstRow(entry) == rowCount - 1) {
        hasSummaryLabel = true;
      } else if (!cell.isEmpty() && !(hasSummaryLabel && NumberSyntax.isNumber(cell))) {
        return false;
      }
    }
    return hasSummaryLabel;
  }

  /**
   * Whether the last row contains only a previously unseen phrase in its first cell. A single word
   * counts as a label.
   */
  private boolean endsInFootnote() {
    int lastRow = rowCount - 1;
    int entry = columns[0].getCodes()[lastRow];
    return columns[0].findFirstRow(entry) == lastRow
        && !NumberSyntax.isNumber(columns[0].getTrimmedText(entry))
        && !SINGLE_WORD_PATTERN.matcher(columns[0].getTrimmedText(entry)).matches()
        && Arrays.stream(columns)
            .skip(1)
            .allMatch(
                dictionary -> dictionary.getTrimmedText(dictionary.getCodes()[lastRow]).isEmpty());
  }

  private void addRow(FieldBuffer row) {
    if (rowCount == MAX_ROWS) {
      throw source.createError(
          row.getLineNumber(),
          "the table has more than "
              + LimitFormat.formatCount(MAX_ROWS)
              + " rows. Use a subset of the rows.");
    }
    if (rowCount == lineNumbers.length) {
      lineNumbers = Arrays.copyOf(lineNumbers, rowCount + rowCount / 2);
    }
    lineNumbers[rowCount++] = row.getLineNumber();
    for (int column = 0, start = 0; column < columns.length; column++) {
      int end = row.getEndOffset(column);
      columns[column].addValue(row.getChars(), start, end);
      start = end;
    }
  }

  public InputFile getSource() {
    return source;
  }

  public int getRowCount() {
    return rowCount;
  }

  /** The non-empty column names, as spelled in the file. */
  public List<String> getColumnNames() {
    return header.stream().filter(name -> !name.isEmpty()).toList();
  }

  /** The one-based line on which {@code row} starts. */
  public int getLineNumber(int row) {
    return lineNumbers[row];
  }

  /** Locates the errors of row {@code i} at row {@code originRows[i]} of {@code origin}. */
  public void copyLineNumbers(TextTable origin, int[] originRows) {
    headerLine = origin.headerLine;
    for (int row = 0; row < rowCount; row++) {
      lineNumbers[row] = origin.lineNumbers[originRows[row]];
    }
  }

  Numeric getLineNumbers() {
    double[] numbers = new double[rowCount];
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = lineNumbers[row];
    }
    return Numeric.of(numbers);
  }

  /** User-facing messages on the input that was ignored or interpreted so far. */
  public List<String> getNotes() {
    return List.copyOf(notes);
  }

  /** Returns an exception located at {@code row}. */
  public InputException createError(int row, String causeAndRemedy) {
    return source.createError(lineNumbers[row], causeAndRemedy);
  }

  /** Returns an exception located at the header line. */
  public InputException createHeaderError(String causeAndRemedy) {
    return source.createError(headerLine, causeAndRemedy);
  }

  /**
   * Finds the column called {@code name}: by exact match, otherwise ignoring case, whitespace and
   * punctuation.
   */
  public Optional<String> findColumn(String name) {
    List<Integer> matches =
        indicesByName.getOrDefault(
            name, indicesByKey.getOrDefault(Labels.toNameKey(name), List.of()));
    if (matches.size() > 1) {
      throw createHeaderError(
          matches.size()
              + " columns are named "
              + Labels.quoteValue(name)
              + ". Rename or remove all but one.");
    }
    return matches.stream().findFirst().map(header::get);
  }

  boolean isUniqueName(String name) {
    return indicesByName.getOrDefault(name, List.of()).size() == 1;
  }

  /**
   * Finds the column for {@code role}: the override if given, otherwise the only column with a
   * recognised name.
   *
   * @param columnOverrides the {@code --column} options, from role to column name
   */
  public Optional<String> findColumn(ColumnRole role, Map<String, String> columnOverrides) {
    String name = columnOverrides.get(role.getColumnName());
    if (name != null) {
      return name.equals(ColumnRole.NO_COLUMN) && findColumn(name).isEmpty()
          ? Optional.empty()
          : Optional.of(requireColumn(name));
    }
    List<String> unassignedNames = new ArrayList<>(getColumnNames());
    columnOverrides
        .values()
        .forEach(assignedName ->
            unassignedNames.removeIf(
                n -> Labels.toNameKey(n).equals(Labels.toNameKey(assignedName))));
    return selectUniqueCandidate(role.getColumnName(), role.findCandidates(unassignedNames));
  }

  /**
   * Returns the only element of {@code candidates}, or empty if there is none. Throws if there are
   * several.
   */
  public Optional<String> selectUniqueCandidate(String role, List<String> candidates) {
    if (candidates.size() > 1) {
      requireColumn(candidates.getFirst());
      throw createHeaderError(
          "more than one column could be the "
              + role
              + ": "
              + Labels.formatList(candidates)
              + ". Select one with --column "
              + role
              + "=NAME.");
    }
    return candidates.stream().findFirst();
  }

  /** Like {@link #findColumn(String)}, but throws if the column is absent. */
  public String requireColumn(String name) {
    return findColumn(name)
        .orElseThrow(() ->
            createHeaderError(
                "there is no column "
                    + Labels.quoteValue(name)
                    + ". Use one of: "
                    + Labels.formatList(getColumnNames())
                    + "."));
  }

  private DictionaryColumnBuilder getDictionary(String name) {
    return columns[indicesByName.getOrDefault(requireColumn(name), List.of()).getFirst()];
  }

  /** Returns a column as trimmed labels, in which NA and similar tokens are missing values. */
  public Factor parseLabels(String name) {
    DictionaryColumnBuilder dictionary = getDictionary(name);
    return buildFactor(
        dictionary,
        e ->
            Labels.isMissing(dictionary.getTrimmedText(e))
                ? ""
                : Labels.unescapeCell(dictionary.getTrimmedText(e)));
  }

  /** Returns a column of typed text, in which whitespace is significant and "NA" is a literal. */
  public Factor parseVerbatim(String name) {
    DictionaryColumnBuilder dictionary = getDictionary(name);
    return buildFactor(dictionary, entry -> Labels.unescapeCell(dictionary.getRawText(entry)));
  }

  /**
   * Returns a boolean column in any recognised spelling as a factor with the levels false and true.
   */
  public Factor parseBooleans(String name) {
    DictionaryColumnBuilder dictionary = getDictionary(name);
    int[] codes = new int[dictionary.getEntryCount()];
    for (int entry = 0; entry < codes.length; entry++) {
      String cell = dictionary.getTrimmedText(entry);
      codes[entry] = Labels.parseBoolean(cell);
      if (codes[entry] == Factor.MISSING && !NumberSyntax.isMissing(cell)) {
        throw createCellError(
            name, entry, "is neither true nor false. Write true or false, or 1 or 0.");
      }
    }
    return new Factor(List.of(ColumnNames.FALSE, ColumnNames.TRUE), codes)
        .select(dictionary.getCodes());
  }

  /** Returns a column as numbers. Rejects non-numeric text and ambiguous separators. */
  public Numeric parseNumbers(String name) {
    return parseNumbers(name, new NumericColumnParser(getDictionary(name)), false);
  }

  /**
   * Returns a column of durations in ms, in which 1.234 among values such as 120 is parsed as 1234.
   */
  public Numeric parseMilliseconds(String name) {
    return parseNumbers(name, new NumericColumnParser(getDictionary(name)), true);
  }

  /**
   * Returns a column as numbers if most of its distinct values are numeric, otherwise as labels.
   */
  public Column parseNumbersOrLabels(String name) {
    NumericColumnParser column = new NumericColumnParser(getDictionary(name));
    return column.isMostlyNumbers() ? parseNumbers(name, column, false) : parseLabels(name);
  }

  /** Whether a column has too many distinct values to be a factor. */
  boolean hasHighCardinality(String name) {
    return getDictionary(name).getEntryCount() > DictionaryColumnBuilder.MAX_INDEXED_ENTRY_COUNT;
  }

  private Numeric parseNumbers(String name, NumericColumnParser column, boolean isDuration) {
    if (column.firstTextEntry != NO_ENTRY) {
      throw createCellError(
          name, column.firstTextEntry, "is not a number. Correct it, or leave the cell empty.");
    }
    if (column.firstDecimalPointEntry != NO_ENTRY && column.firstDecimalCommaEntry != NO_ENTRY) {
      int earlierEntry = Math.min(column.firstDecimalPointEntry, column.firstDecimalCommaEntry);
      DictionaryColumnBuilder dictionary = getDictionary(name);
      throw createCellError(
          name,
          Math.max(column.firstDecimalPointEntry, column.firstDecimalCommaEntry),
          "has a different decimal separator from "
              + Labels.quoteValue(dictionary.getTrimmedText(earlierEntry))
              + " in line "
              + lineNumbers[dictionary.findFirstRow(earlierEntry)]
              + ". Use one separator throughout the column.");
    }
    boolean isUnambiguous =
        column.firstAmbiguousEntry == NO_ENTRY || column.inferDecimalSeparator() != 0;
    return column.toNumeric(
        isUnambiguous
            ? column.inferDecimalSeparator()
            : resolveDecimalSeparator(name, column, isDuration));
  }

  /**
   * Infers the decimal separator of a column whose separators are all ambiguous, as in 1.234, or
   * throws.
   */
  private char resolveDecimalSeparator(
      String name, NumericColumnParser column, boolean isDuration) {
    String example = getDictionary(name).getTrimmedText(column.firstAmbiguousEntry);
    boolean hasPoint = example.contains(".");
    char separator;
    if (isDuration && column.isConsistentWithGrouping()) {
      separator = hasPoint ? ',' : '.';
    } else if (hasPoint && impliesDecimalPoint) {
      return '.';
    } else {
      if (tableDecimalSeparator == null) {
        tableDecimalSeparator = inferSeparatorFromAllColumns();
      }
      separator = tableDecimalSeparator;
    }
    if (separator == 0) {
      throw createCellError(
          name,
          column.firstAmbiguousEntry,
          "could have a decimal separator or a thousands separator. Save the column without thousands separators"
              + " and with more or fewer than three decimals, or as numbers in an xlsx file.");
    }
    notes.add(
        source
            + ": in column "
            + Labels.quoteValue(name)
            + ", numbers such as "
            + example
            + " were parsed as "
            + CsvOutput.formatNumber(NumberSyntax.parseNumber(example, separator))
            + ", for consistency with the other numbers.");
    return separator;
  }

  private char inferSeparatorFromAllColumns() {
    char separator = 0;
    for (DictionaryColumnBuilder dictionary : columns) {
      NumericColumnParser other = new NumericColumnParser(dictionary);
      if (other.firstTextEntry == NO_ENTRY && other.inferDecimalSeparator() != 0) {
        if (separator != 0 && separator != other.inferDecimalSeparator()) {
          return 0;
        }
        separator = other.inferDecimalSeparator();
      }
    }
    return separator;
  }

  private InputException createCellError(String name, int entry, String causeAndRemedy) {
    DictionaryColumnBuilder dictionary = getDictionary(name);
    return createError(
        dictionary.findFirstRow(entry),
        Labels.quoteValue(dictionary.getTrimmedText(entry))
            + " in column "
            + Labels.quoteValue(requireColumn(name))
            + " "
            + causeAndRemedy);
  }

  private static Factor buildFactor(DictionaryColumnBuilder dictionary, IntFunction<String> label) {
    String[] labels = new String[dictionary.getEntryCount()];
    Arrays.setAll(labels, label);
    return Factor.of(Arrays.asList(labels)).select(dictionary.getCodes());
  }
}
