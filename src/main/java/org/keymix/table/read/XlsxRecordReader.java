package org.keymix.table.read;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;
import org.keymix.io.InputFile;
import org.keymix.table.CsvOutput;
import org.keymix.util.LimitFormat;

/** Reads the rows of one sheet of an xlsx workbook. Formula cells yield their cached values. */
final class XlsxRecordReader implements RecordReader {
  static final int MAX_BYTES = 256 << 20;

  /** Reads number formats, which are all that distinguishes a date from a number. */
  private static final ReadingOptions READING_OPTIONS = new ReadingOptions(true, false);

  private static final Pattern ESCAPED_CHARACTER = Pattern.compile("_x(\\p{XDigit}{4})_");
  private static final Pattern FORMAT_LITERAL = Pattern.compile("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].");
  private static final Pattern MIDNIGHT_SUFFIX =
      Pattern.compile("(?<=^\\d{4}-\\d\\d-\\d\\d)T00:00:00(\\.0+)?Z?$");

  /** The serial number of 1 January 10000, which spreadsheets cannot display. */
  private static final double MAX_DATE_SERIAL = 2_958_466;

  private final InputFile source;
  private final Map<String, Boolean> isDateByFormat = new HashMap<>();
  private ReadableWorkbook workbook;
  private List<Sheet> sheets;
  private boolean isConverted;
  private int sheetIndex;
  private int readRowCount;
  private int hiddenRowCount;
  private Iterator<Row> rows = List.<Row>of().iterator();

  XlsxRecordReader(InputFile source) throws IOException {
    this.source = source;
    try (InputStream in = source.openStream()) {
      if (in.available() > MAX_BYTES) {
        throw source.createError(
            "the workbook is larger than "
                + LimitFormat.formatBytes(MAX_BYTES)
                + ". Save the sheet as CSV.");
      }
      try {
        workbook = openWorkbook(source::openStream);
      } catch (IOException | RuntimeException e) {
        throw source.createError(
            "this is not an xlsx workbook, or it is damaged. Save it as xlsx or CSV.");
      }
    }
    sheets = listVisibleSheets(workbook);
  }

  private static ReadableWorkbook openWorkbook(InputFile.StreamOpener opener) throws IOException {
    try (InputStream in = opener.openStream()) {
      return new ReadableWorkbook(in, READING_OPTIONS);
    } catch (IOException | RuntimeException noStyles) {
      // The styles part is optional, but fastexcel requires it to read formats.
      try (InputStream in = opener.openStream()) {
        return new ReadableWorkbook(in);
      }
    }
  }

  private static List<Sheet> listVisibleSheets(ReadableWorkbook workbook) {
    return workbook.getSheets().filter(s -> s.getVisibility() == SheetVisibility.VISIBLE).toList();
  }

  /**
   * The number of non-empty rows read from the current sheet that a filter or the user has hidden.
   */
  int getHiddenRowCount() {
    return hiddenRowCount;
  }

  /** The names of the visible sheets. */
  List<String> getSheetNames() {
    return sheets.stream().map(Sheet::getName).toList();
  }

  /** The index of the first visible sheet whose name is in {@code names}, ignoring case, or -1. */
  int findSheetIndex(List<String> names) {
    for (int i = 0; i < sheets.size(); i++) {
      if (names.stream().anyMatch(sheets.get(i).getName().strip()::equalsIgnoreCase)) {
        return i;
      }
    }
    return -1;
  }

  /** Positions the reader at the first row of the sheet at {@code sheetIndex}. */
  void openSheet(int sheetIndex) throws IOException {
    this.sheetIndex = sheetIndex;
    readRowCount = 0;
    hiddenRowCount = 0;
    try {
      openRows();
    } catch (RuntimeException e) {
      reopenConverted(1);
    }
  }

  @SuppressWarnings("StreamResourceLeak") // Closing the workbook closes its streams.
  private void openRows() throws IOException {
    rows = sheets.get(sheetIndex).openStream().iterator();
    for (int i = 0; i < readRowCount; i++) {
      rows.next();
    }
  }

  /**
   * Continues at the current row in a converted copy, after the parser has failed at {@code line}.
   */
  private void reopenConverted(long line) {
    String message = "the workbook is damaged. Save it again as Excel Workbook (.xlsx), or as CSV.";
    if (isConverted) {
      throw source.createError(line, message);
    }
    isConverted = true;
    try {
      workbook.close();
      byte[] converted = StrictWorkbookConverter.convertWorkbook(source);
      workbook = openWorkbook(() -> new ByteArrayInputStream(converted));
      sheets = listVisibleSheets(workbook);
      openRows();
    } catch (IOException | RuntimeException e) {
      throw source.createError(line, message);
    }
  }

  @Override
  public boolean readRecord(FieldBuffer fields) {
    Row row;
    try {
      if (!rows.hasNext()) {
        return false;
      }
      row = rows.next();
    } catch (RuntimeException e) {
      reopenConverted(fields.getLineNumber() + 1L);
      return readRecord(fields);
    }
    readRowCount++;
    fields.resetRow(row.getRowNum());
    for (int i = 0; i < row.getCellCount(); i++) {
      fields.addField(getCellText(row.getCell(i)));
    }
    hiddenRowCount += row.isHidden() && !fields.isBlankFrom(0) ? 1 : 0;
    return true;
  }

  private String getCellText(@Nullable Cell cell) {
    if (cell == null || cell.getValue() == null) {
      return "";
    }
    if (cell.getValue() instanceof BigDecimal number) {
      double value = number.doubleValue();
      return value >= 1 && value < MAX_DATE_SERIAL && hasDateFormat(cell)
          ? formatDate(value)
          : CsvOutput.formatNumber(value);
    }
    String text = cell.getValue().toString();
    if (isConverted) {
      text = MIDNIGHT_SUFFIX.matcher(text).replaceFirst("");
    }
    // XML cannot contain control characters, so a workbook stores Backspace as _x0008_.
    return text.contains("_x")
        ? ESCAPED_CHARACTER
            .matcher(text)
            .replaceAll(match ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))))
        : text;
  }

  private boolean hasDateFormat(Cell cell) {
    Integer id = cell.getDataFormatId();
    String format = cell.getDataFormatString();
    // The built-in formats 14 to 17 and 22 are dates.
    return (id != null && ((id >= 14 && id <= 17) || id == 22))
        || (format != null
            && isDateByFormat.computeIfAbsent(
                format,
                code -> FORMAT_LITERAL.matcher(code).replaceAll("").matches("(?is).*(d|yy).*")));
  }

  /**
   * Formats a serial date in ISO 8601. The 1900 date system counts a nonexistent 29 February 1900
   * as day 60.
   */
  private String formatDate(double serial) {
    LocalDate epoch =
        workbook.isDate1904()
            ? LocalDate.of(1904, 1, 1)
            : LocalDate.of(1899, 12, serial < 60 ? 31 : 30);
    LocalDateTime time =
        epoch.atStartOfDay().plus(Duration.ofMillis(Math.round(serial * 86_400_000)));
    return MIDNIGHT_SUFFIX
        .matcher(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time))
        .replaceFirst("");
  }

  @Override
  public boolean impliesDecimalPoint() {
    return true;
  }

  @Override
  public boolean mayHaveRowNames() {
    return false;
  }

  @Override
  public void close() throws IOException {
    workbook.close();
  }
}
