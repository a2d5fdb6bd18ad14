package org.keymix.table.read;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.run.InputException;
import org.keymix.table.Labels;
import org.keymix.util.ListTransforms;

/**
 * A cursor over the data rows of a CSV, TSV or xlsx file, with automatic detection of encoding and
 * separator. Title rows and empty rows are skipped. Fields are not trimmed.
 */
public final class RowCursor implements AutoCloseable {
  static final int MAX_COLUMNS = 16_384;
  private static final int PREVIEW_ROW_COUNT = 60;

  private final InputFile source;
  private final RecordReader records;
  private final List<String> header = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Deque<FieldBuffer> preview = new ArrayDeque<>();
  private final int headerLine;
  private FieldBuffer currentRow = new FieldBuffer();
  private String[] cachedFields = new String[0];

  private RowCursor(
      InputFile source,
      RecordReader records,
      Predicate<String> isKnownColumn,
      List<String> sheetNames)
      throws IOException {
    this.source = source;
    this.records = records;
    if (records instanceof XlsxRecordReader workbook) {
      int sheetIndex = workbook.findSheetIndex(sheetNames);
      if (sheetIndex >= 0) {
        workbook.openSheet(sheetIndex);
      } else {
        selectSheet(workbook, isKnownColumn, sheetNames.isEmpty());
      }
    }
    List<FieldBuffer> previewRows = readPreviewRows();
    if (previewRows.isEmpty()) {
      throw source.createError("the file is empty. Save or export it again.");
    }
    int headerIndex = HeaderDetector.findHeaderIndex(previewRows, isKnownColumn);
    FieldBuffer headerFields = previewRows.get(headerIndex);
    headerLine = headerFields.getLineNumber();
    List<FieldBuffer> dataRows = previewRows.subList(headerIndex + 1, previewRows.size());
    if (records.mayHaveRowNames()
        && HeaderDetector.hasUnnamedRowNameColumn(headerFields, dataRows)) {
      header.add("");
    }
    for (int i = 0; i < headerFields.getFieldCount(); i++) {
      header.add(
          Labels.unescapeCell(Labels.stripQuotes(Labels.trimWhitespace(headerFields.getField(i)))));
    }
    if (headerIndex > 0) {
      notes.add(
          source
              + ": the lines above the column names in line "
              + headerLine
              + " were ignored as a title.");
    }
    preview.addAll(dataRows);
  }

  /** Opens {@code source}, positioned at its header. */
  public static RowCursor openTable(InputFile source) {
    return openTable(source, ColumnRole::isRecognisedName);
  }

  /**
   * Opens {@code source}, using {@code isKnownColumn} to distinguish the header from title rows.
   */
  public static RowCursor openTable(InputFile source, Predicate<String> isKnownColumn) {
    return openTable(source, isKnownColumn, List.of());
  }

  /** Opens {@code source}; in a workbook, prefers a sheet whose name is in {@code sheetNames}. */
  public static RowCursor openTable(
      InputFile source, Predicate<String> isKnownColumn, List<String> sheetNames) {
    try {
      RecordReader records =
          InputFileSet.hasZipSignature(source)
              ? new XlsxRecordReader(source)
              : DelimitedRecordReader.openFile(source);
      try {
        return new RowCursor(source, records, isKnownColumn, sheetNames);
      } catch (IOException | RuntimeException e) {
        records.close();
        throw e;
      }
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /**
   * Selects the sheet with the most known column names, and adds a note if other sheets are
   * non-empty.
   *
   * @param rejectTies whether to throw if several sheets match equally, as all may contain data
   */
  private void selectSheet(
      XlsxRecordReader workbook, Predicate<String> isKnownColumn, boolean rejectTies)
      throws IOException {
    List<String> tiedSheets = new ArrayList<>();
    List<String> nonEmptySheets = new ArrayList<>();
    int bestSheetIndex = -1;
    int maxKnownCount = -1;
    for (int sheet = 0; sheet < workbook.getSheetNames().size(); sheet++) {
      workbook.openSheet(sheet);
      List<FieldBuffer> previewRows = readPreviewRows();
      if (!previewRows.isEmpty()) {
        nonEmptySheets.add(workbook.getSheetNames().get(sheet));
        int knownCount =
            HeaderDetector.countMatchingFields(
                previewRows.get(HeaderDetector.findHeaderIndex(previewRows, isKnownColumn)),
                isKnownColumn);
        if (knownCount > maxKnownCount) {
          maxKnownCount = knownCount;
          bestSheetIndex = sheet;
          tiedSheets.clear();
        }
        if (knownCount == maxKnownCount) {
          tiedSheets.add(workbook.getSheetNames().get(sheet));
        }
      }
    }
    if (rejectTies && maxKnownCount > 0 && tiedSheets.size() > 1) {
      throw source.createError(
          "the sheets "
              + Labels.formatList(tiedSheets)
              + " match the expected columns equally. Combine their rows on one sheet, save each as a file, or hide the sheets to be ignored.");
    }
    if (bestSheetIndex >= 0) {
      workbook.openSheet(bestSheetIndex);
    }
    if (nonEmptySheets.size() > 1) {
      notes.add(
          source
              + ": of the sheets "
              + Labels.formatList(nonEmptySheets)
              + ", only \""
              + workbook.getSheetNames().get(bestSheetIndex)
              + "\" was read.");
    }
  }

  private List<FieldBuffer> readPreviewRows() throws IOException {
    List<FieldBuffer> rows = new ArrayList<>();
    for (FieldBuffer row = new FieldBuffer();
        rows.size() < PREVIEW_ROW_COUNT && readNonBlankRow(row);
        row = new FieldBuffer()) {
      rows.add(row);
    }
    return rows;
  }

  private boolean readNonBlankRow(FieldBuffer row) throws IOException {
    while (records.readRecord(row)) {
      if (!row.isBlankFrom(0)) {
        return true;
      }
    }
    return false;
  }

  public InputFile getSource() {
    return source;
  }

  /** The trimmed column names; an unnamed column has the empty string. */
  public List<String> getHeader() {
    return List.copyOf(header);
  }

  /**
   * The index of the first column matching {@code name}, ignoring case, whitespace and punctuation,
   * or -1.
   */
  public int findColumn(String name) {
    String key = Labels.toNameKey(name);
    for (int i = 0; i < header.size(); i++) {
      if (Labels.toNameKey(header.get(i)).equals(key)) {
        return i;
      }
    }
    return -1;
  }

  /** Advances to the next row, or returns false at the end. Rejects a row wider than the header. */
  public boolean nextRow() {
    try {
      if (!preview.isEmpty()) {
        currentRow = preview.remove();
      } else if (!readNonBlankRow(currentRow)) {
        return false;
      }
    } catch (IOException e) {
      throw source.createReadError(e);
    }
    if (currentRow.getFieldCount() > header.size() && !currentRow.isBlankFrom(header.size())) {
      throw createError(
          "the row has "
              + currentRow.getFieldCount()
              + " values, but line "
              + headerLine
              + " names "
              + header.size()
              + " columns. Name every column, and put quotes around values that contain the"
              + " separator, such as a decimal comma.");
    }
    return true;
  }

  /**
   * The current row's field in {@code column}; empty if the row is too short or {@code column} is
   * -1.
   */
  public String getField(int column) {
    return column < 0 ? "" : currentRow.getField(column);
  }

  /**
   * Like {@link #getField}, but reuses the previous string if the value in {@code column} is
   * unchanged.
   */
  public String getCachedField(int column) {
    if (column < 0) {
      return "";
    }
    if (cachedFields.length == 0) {
      cachedFields = new String[header.size()];
      Arrays.fill(cachedFields, "");
    }
    if (!currentRow.equalsField(column, cachedFields[column])) {
      cachedFields[column] = currentRow.getField(column);
    }
    return cachedFields[column];
  }

  /** The value of a field that consists only of 1 to 15 digits, otherwise -1. */
  public long parseDigits(int column) {
    return column < 0 ? -1 : currentRow.parseDigits(column);
  }

  /** Whether the field in {@code column} equals the column name, as in concatenated files. */
  public boolean repeatsColumnName(int column) {
    return currentRow.equalsTrimmedField(column, header.get(column));
  }

  /** The number of fields in this row. In a workbook, empty cells at the end do not count. */
  public int getFieldCount() {
    return currentRow.getFieldCount();
  }

  /** The one-based line on which the current row starts; before the first row, the header line. */
  public int getLineNumber() {
    return currentRow.getLineNumber() == 0 ? headerLine : currentRow.getLineNumber();
  }

  /** Returns an exception located at the current row. */
  public InputException createError(String causeAndRemedy) {
    return source.createError(getLineNumber(), causeAndRemedy);
  }

  /**
   * User-facing messages on the sheets and lines that were skipped, and on the hidden rows read so
   * far.
   */
  public List<String> getNotes() {
    if (records instanceof XlsxRecordReader workbook && workbook.getHiddenRowCount() > 0) {
      return ListTransforms.appendElement(
          notes,
          "%s: rows that are hidden or filtered out were read too (%d). To exclude them, delete them."
              .formatted(source, workbook.getHiddenRowCount()));
    }
    return List.copyOf(notes);
  }

  /** The names of a workbook's visible sheets; empty for a text file. */
  public List<String> getSheetNames() {
    return records instanceof XlsxRecordReader workbook ? workbook.getSheetNames() : List.of();
  }

  FieldBuffer getFieldBuffer() {
    return currentRow;
  }

  boolean impliesDecimalPoint() {
    return records.impliesDecimalPoint();
  }

  @Override
  public void close() {
    try {
      records.close();
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }
}
