package org.keymix.logs.read;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.MalformedLogException;
import org.keymix.run.InputException;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.read.ColumnRole;
import org.keymix.table.read.RowCursor;
import org.keymix.table.read.TextTable;

/** Detects a log's format from its content and reads it. */
public final class LogFileReader {
  /** The roles that {@code --column} can assign to the columns of a key table. */
  public static final List<String> KEY_TABLE_ROLES =
      List.of("time", "seconds", "key", "release", "trial", "position");

  public static final String KEY_TABLE_FORMAT = "key table";

  /** The detected content type of a file. */
  public enum FileContentType {
    LOG,
    /** A table with a column of intervals. */
    INTERVALS,
    /** Any other table or text, or unreadable content. */
    OTHER
  }

  private static final List<TabularLogFormat> TABULAR_FORMATS =
      List.of(
          GeneralAnalysisReader.FORMAT,
          KlickeReader.FORMAT,
          KlickeReader.FLEX_KEY_LOGGER_FORMAT,
          CyWriteReader.FORMAT,
          TprDbReader.FORMAT,
          KeylogJsReader.FORMAT,
          AaltoReader.FORMAT);

  // The TPR-DB tables that accompany a .kd file. Some have Time or Pause columns, but no presses.
  private static final Set<String> TPRDB_OTHER_EXTENSIONS =
      Set.of("ag", "au", "cu", "ex", "fd", "fu", "hc", "hof", "pu", "sg", "ss", "st", "tt");

  private static final Pattern XML_LOG_START =
      Pattern.compile("\\s*(<\\?xml[^>]*>\\s*)?<(log|LogFile|session)[\\s>]");

  private LogFileReader() {}

  /**
   * Passes each session in {@code source}, if it is a log, to {@code logConsumer}, and returns the
   * content type.
   *
   * @param columnOverrides the {@code --column} options, from role to column name
   * @param factorNames the columns that must be constant within each trial
   * @throws InputException if the log is malformed, or the extension denotes a log but the content
   *     does not
   */
  public static FileContentType readLogs(
      InputFile source,
      Map<String, String> columnOverrides,
      List<String> factorNames,
      Consumer<KeystrokeLog> logConsumer) {
    if (isXml(source) || XmlCursor.countStrayBytes(source) > 0) {
      logConsumer.accept(requireChronologicalOrder(source, XmlCursor.readLog(source)));
      return FileContentType.LOG;
    }
    String prefix = readAsciiPrefix(source);
    if (ScriptLogJsonReader.matchesPrefix(prefix)) {
      logConsumer.accept(requireChronologicalOrder(source, ScriptLogJsonReader.readLog(source)));
      return FileContentType.LOG;
    }
    if (TPRDB_OTHER_EXTENSIONS.contains(source.getExtension()) && !hasLoggerHeader(prefix)) {
      return FileContentType.OTHER;
    }
    Predicate<String> isKnownColumn = buildKnownColumnPredicate(columnOverrides);
    Optional<RowCursor> openedRows =
        tryOpenTable(AaltoReader.quoteIfUnquoted(source, prefix), isKnownColumn);
    if (openedRows.isEmpty()) {
      if (hasLoggerHeader(prefix)
          || KeyTableReader.matchesHeader(splitLine(prefix, 0), columnOverrides)) {
        throw source.createError(
            "the header is that of a log, but the rows cannot be parsed. Copy or export the log again.");
      }
      return classifyNonLog(source);
    }
    try (RowCursor rows = openedRows.get()) {
      try {
        for (TabularLogFormat format : TABULAR_FORMATS) {
          if (format.requiredColumns().stream().allMatch(name -> rows.findColumn(name) >= 0)) {
            readLoggerTable(
                format,
                rows,
                columnOverrides,
                factorNames,
                log -> logConsumer.accept(requireChronologicalOrder(source, log)));
            return FileContentType.LOG;
          }
        }
        Optional<TextTable> expandedTable =
            hasIntervalColumn(rows.getHeader(), columnOverrides)
                    && !columnOverrides.containsKey("key")
                ? Optional.empty()
                : ListCellExpander.expandTable(source, rows.getHeader(), columnOverrides);
        if (expandedTable.isPresent()) {
          Map<String, String> overrides = new HashMap<>(columnOverrides);
          KEY_TABLE_ROLES.forEach(overrides::remove);
          new KeyTableReader(expandedTable.get(), overrides).readSessions(factorNames, logConsumer);
          return FileContentType.LOG;
        }
        if (source.getExtension().equals("txt") && isProse(rows)) {
          return FileContentType.OTHER;
        }
        if (KeyTableReader.matchesHeader(rows.getHeader(), columnOverrides)) {
          new KeyTableReader(TextTable.readTable(source, isKnownColumn), columnOverrides)
              .readSessions(factorNames, logConsumer);
          return FileContentType.LOG;
        }
      } catch (MalformedLogException e) {
        throw rows.createError(e.causeAndRemedy);
      }
      requireAllColumns(rows);
      return hasIntervalColumn(rows.getHeader(), columnOverrides)
              && !source.getExtension().equals("kd")
          ? FileContentType.INTERVALS
          : classifyNonLog(source);
    }
  }

  private static void readLoggerTable(
      TabularLogFormat format,
      RowCursor rows,
      Map<String, String> overrides,
      List<String> factorNames,
      Consumer<KeystrokeLog> logConsumer) {
    if (format.equals(AaltoReader.FORMAT)) {
      new AddedColumnReader(format, rows, overrides, "PARTICIPANT_ID", "TEST_SECTION_ID")
          .readSessions(factorNames, logConsumer);
    } else if (format.equals(TprDbReader.FORMAT)) {
      new AddedColumnReader(format, rows, overrides, "Part", "Session")
          .readSessions(factorNames, logConsumer);
    } else if (format.equals(KeylogJsReader.FORMAT)
        || format.equals(KlickeReader.FLEX_KEY_LOGGER_FORMAT)) {
      new AddedColumnReader(format, rows, overrides, "id", "")
          .readSessions(factorNames, logConsumer);
    } else {
      format
          .reader()
          .accept(new LogRowCursor(rows, format.requiredColumns().getFirst()), logConsumer);
    }
  }

  /** Whether {@code source} starts as a log does. Prose and code that mention a log do not. */
  public static boolean hasLogSignature(InputFile source) {
    String prefix = readAsciiPrefix(source);
    List<String> header = splitLine(prefix, 0);
    List<String> firstRow = splitLine(prefix, 1);
    return XML_LOG_START.matcher(prefix).lookingAt()
        || ScriptLogJsonReader.matchesPrefix(prefix)
        || hasLoggerHeader(prefix)
        || (KeyTableReader.matchesHeader(header, Map.of())
            && firstRow.size() == header.size()
            && firstRow.stream().anyMatch(NumberSyntax::isNumber));
  }

  private static boolean hasLoggerHeader(String prefix) {
    List<String> names = splitLine(prefix, 0).stream().map(Labels::toNameKey).toList();
    return TABULAR_FORMATS.stream()
        .anyMatch(format ->
            format.requiredColumns().stream().map(Labels::toNameKey).allMatch(names::contains));
  }

  private static List<String> splitLine(String text, int lineIndex) {
    return List.of(
        text.lines().skip(lineIndex).findFirst().orElse("").replace("\"", "").split("[\t,;|]", -1));
  }

  /** Omits non-ASCII and zero bytes, so that signatures match in any encoding. */
  private static String readAsciiPrefix(InputFile source) {
    return new String(source.readPrefix(4096), StandardCharsets.ISO_8859_1)
        .replaceAll("[^\\p{Graph}\\s]", "");
  }

  /**
   * Returns the error message, with line and remedy, for a file in which {@link #readLogs} found no
   * log.
   */
  public static String explainUnrecognisedFile(InputFile source) {
    try (RowCursor rows = RowCursor.openTable(source)) {
      throw rows.createError(
          hasIntervalColumn(rows.getHeader(), Map.of())
              ? "this is a table of intervals, not a log. Pass it to keymix analyse."
              : "these columns are not those of a known logger. For a key table, specify the columns with --column time=NAME --column key=NAME; for a design file, use --design; otherwise remove the file from the input.");
    } catch (InputException e) {
      return String.valueOf(e.getMessage());
    }
  }

  static boolean hasIntervalColumn(List<String> header, Map<String, String> columnOverrides) {
    String overrideName = columnOverrides.get(ColumnRole.IKI.getColumnName());
    return overrideName == null
        ? !ColumnRole.IKI.findCandidates(header).isEmpty()
        : header.stream()
            .anyMatch(name -> Labels.toNameKey(name).equals(Labels.toNameKey(overrideName)));
  }

  /**
   * Detects prose whose first line contains column names such as "key", "time" or "pause" but which
   * has no matching numeric rows.
   */
  private static boolean isProse(RowCursor rows) {
    int columnCount = rows.getHeader().size();
    try {
      for (int row = 0; row < 10 && rows.nextRow(); row++) {
        if (rows.getFieldCount() == columnCount
            && IntStream.range(0, columnCount)
                .anyMatch(i -> NumberSyntax.isNumber(Labels.trimWhitespace(rows.getField(i))))) {
          return false;
        }
      }
      return true;
    } catch (InputException malformedRow) {
      // A tab-separated key table with a malformed row is a broken log, which its reader reports.
      return !(columnCount > 2
          && KeyTableReader.matchesHeader(rows.getHeader(), Map.of())
          && rows.getSource().readText().lines().findFirst().orElse("").contains("\t"));
    }
  }

  private static void requireAllColumns(RowCursor rows) {
    for (TabularLogFormat format : TABULAR_FORMATS) {
      List<String> missingColumns =
          format.requiredColumns().stream().filter(n -> rows.findColumn(n) < 0).toList();
      if (missingColumns.size() == 1 && ColumnRole.IKI.findCandidates(rows.getHeader()).isEmpty()) {
        throw rows.createError(
            "this log lacks the column "
                + missingColumns.getFirst()
                + ". Export it again with all columns.");
      }
    }
  }

  private static FileContentType classifyNonLog(InputFile source) {
    if (source.getExtension().equals("kd")) {
      throw source.createError(
          "this is no TPR-DB table with the columns Time, Type, Cursor, Char, Session and Part. Export it again.");
    }
    if (source.getExtension().equals("idfx") || source.getExtension().equals("xml")) {
      throw source.createError(
          1,
          (source.readPrefix(4).length < 4
                  ? "the file is empty."
                  : "the content is not XML, although the extension is ."
                      + source.getExtension()
                      + ".")
              + " Copy or export the log again.");
    }
    return FileContentType.OTHER;
  }

  /**
   * Returns empty if {@code source} is not a table; the table reader reports the error if a table
   * was required.
   */
  private static Optional<RowCursor> tryOpenTable(
      InputFile source, Predicate<String> isKnownColumn) {
    try {
      return Optional.of(RowCursor.openTable(source, isKnownColumn));
    } catch (InputException notATable) {
      return Optional.empty();
    }
  }

  /** Checks for an opening tag, ignoring a byte-order mark, UTF-16 zero bytes and whitespace. */
  private static boolean isXml(InputFile source) {
    StringBuilder prefix = new StringBuilder();
    for (byte b : source.readPrefix(256)) {
      if (b > ' ') {
        prefix.append((char) b);
      }
    }
    String text = prefix.toString();
    return List.of("<?xml", "<log", "<LogFile", "<session", "<!").stream()
        .anyMatch(text::startsWith);
  }

  private static Predicate<String> buildKnownColumnPredicate(Map<String, String> columnOverrides) {
    Set<String> keys = new HashSet<>();
    TABULAR_FORMATS.forEach(
        format -> format.requiredColumns().forEach(name -> keys.add(Labels.toNameKey(name))));
    KeyTableReader.STANDARD_COLUMN_NAMES.values().forEach(keys::addAll);
    columnOverrides.values().forEach(name -> keys.add(Labels.toNameKey(name)));
    return name -> keys.contains(Labels.toNameKey(name)) || ColumnRole.isRecognisedName(name);
  }

  /**
   * Tolerates occasional clock jitter, but rejects a log whose events were sorted by another
   * column.
   */
  private static KeystrokeLog requireChronologicalOrder(InputFile source, KeystrokeLog log) {
    int outOfOrderCount = 0;
    double previousTime = Double.NaN;
    for (LogEvent event : log.events()) {
      if (event instanceof KeyPress press) {
        outOfOrderCount += press.time() < previousTime ? 1 : 0;
        previousTime = press.time();
      }
    }
    if (outOfOrderCount > 2 + log.events().size() / 10) {
      throw source.createError(
          "the events are not in chronological order. Export the log again without editing it.");
    }
    return log;
  }
}
