package org.keymix.table.read;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.keymix.io.InputFile;

/**
 * Reads delimited text. The detected separator is the one that yields the most rows of consistent
 * width in a sample.
 */
final class DelimitedRecordReader implements RecordReader {
  static final int MAX_FIELD_CHARS = 1 << 22;

  private static final int SAMPLE_CHARS = 1 << 15;
  private static final int SAMPLE_ROWS = 60;

  /**
   * In order of precedence: the comma is late because it is also a decimal separator, and the space
   * is the fallback.
   */
  private static final char[] SEPARATORS = {'\t', ';', ',', '|', ' '};

  private final InputFile source;
  private final Reader reader;
  private final char separator;
  private final boolean startsQuoted;
  private final FieldBufferHandler handler = new FieldBufferHandler();
  private final Iterator<FieldBuffer> records;
  private boolean skipSeparatorLine;

  private DelimitedRecordReader(InputFile source, BufferedReader reader) throws IOException {
    this.source = source;
    this.reader = reader;
    String sample = readSample(reader);
    if (sample.indexOf('\0') >= 0) {
      throw source.createError(
          "this is not a table in a format that keymix reads. Save it as xlsx or as CSV UTF-8.");
    }
    String firstLine = sample.lines().findFirst().orElse("").replace("\"", "");
    skipSeparatorLine =
        firstLine.length() > 4 && firstLine.toLowerCase(Locale.ROOT).startsWith("sep=");
    separator = skipSeparatorLine ? firstLine.charAt(4) : detectSeparator(sample);
    startsQuoted = sample.startsWith("\"");
    records =
        configureParser(separator, sample)
            .allowUnclosedQuote(false)
            .build(handler, reader)
            .iterator();
  }

  static DelimitedRecordReader openFile(InputFile source) throws IOException {
    BufferedReader reader = new BufferedReader(source.openText());
    try {
      return new DelimitedRecordReader(source, reader);
    } catch (IOException | RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  private static String readSample(BufferedReader reader) throws IOException {
    char[] chars = new char[SAMPLE_CHARS];
    reader.mark(SAMPLE_CHARS + 1);
    int length = 0;
    while (length < chars.length) {
      int count = reader.read(chars, length, chars.length - length);
      if (count < 0) {
        break;
      }
      length += count;
    }
    reader.reset();
    return new String(chars, 0, length);
  }

  private static CsvReader.CsvReaderBuilder configureParser(char separator, String sample) {
    // Trimming whitespace around quotes selects a slower parser, so enable it only when needed.
    boolean hasPaddedQuotes =
        separator != ' '
            && (sample.contains("\" " + separator) || sample.contains(separator + " \""));
    return CsvReader.builder()
        .fieldSeparator(separator)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .trimWhitespacesAroundQuotes(hasPaddedQuotes)
        .maxBufferSize(MAX_FIELD_CHARS);
  }

  private static char detectSeparator(String sample) {
    char bestSeparator = ';';
    int maxRowCount = 0;
    for (char candidate : SEPARATORS) {
      if (sample.indexOf(candidate) >= 0 && (candidate != ' ' || maxRowCount == 0)) {
        int rowCount = countTabularRows(sample, candidate);
        if (rowCount > maxRowCount) {
          maxRowCount = rowCount;
          bestSeparator = candidate;
        }
      }
    }
    return bestSeparator;
  }

  /**
   * Counts the rows of typical width under {@code separator}, starting at the first header
   * candidate.
   */
  private static int countTabularRows(String sample, char separator) {
    List<Integer> widths = new ArrayList<>();
    List<Boolean> isHeaderCandidate = new ArrayList<>();
    FieldBufferHandler handler = new FieldBufferHandler();
    Iterator<FieldBuffer> rows =
        configureParser(separator, sample)
            .allowUnclosedQuote(true)
            .build(handler, new StringReader(sample))
            .iterator();
    try {
      while (widths.size() < SAMPLE_ROWS && rows.hasNext()) {
        FieldBuffer row = rows.next();
        if (!row.isBlankFrom(0)) {
          widths.add(row.getFieldCount());
          isHeaderCandidate.add(
              row.getField(row.getFieldCount() > 1 ? 1 : 0).chars().anyMatch(Character::isLetter)
                  || row.getField(0).chars().anyMatch(Character::isLetter));
        }
      }
    } catch (CsvParseException e) {
      return 0;
    }
    int typicalWidth = HeaderDetector.computeTypicalWidth(widths);
    int count = 0;
    for (int i = 0; i < widths.size() && typicalWidth > 1; i++) {
      boolean matchesWidth =
          widths.get(i) > 1 && Math.abs(widths.get(i) - typicalWidth) <= (count == 0 ? 1 : 0);
      if (count > 0
          ? matchesWidth
          : isHeaderCandidate.get(i) && (matchesWidth || widths.get(i) > typicalWidth)) {
        count++;
      }
    }
    return count;
  }

  @Override
  public boolean readRecord(FieldBuffer fields) throws IOException {
    handler.fields = fields;
    try {
      if (skipSeparatorLine && records.hasNext()) {
        skipSeparatorLine = false;
        records.next();
      }
      if (!records.hasNext()) {
        return false;
      }
      records.next();
      return true;
    } catch (UncheckedIOException e) {
      throw new IOException(e.getCause() == null ? e.getMessage() : e.getCause().getMessage(), e);
    } catch (CsvParseException e) {
      if (e.getCause() instanceof OutOfMemoryError outOfMemory) {
        throw outOfMemory;
      }
      throw source.createError(
          fields.getLineNumber(),
          fields.getFieldCount() >= RowCursor.MAX_COLUMNS
              ? "the row has more than "
                  + RowCursor.MAX_COLUMNS
                  + " columns. Remove the unused columns."
              : "a quotation mark is not closed or has text after it, or a value is longer than "
                  + MAX_FIELD_CHARS / 1_000_000
                  + " million characters. Correct the quoting, or save the file again from a spreadsheet.");
    }
  }

  @Override
  public boolean impliesDecimalPoint() {
    return separator == ',';
  }

  @Override
  public boolean mayHaveRowNames() {
    return separator != ',' || startsQuoted;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  private static final class FieldBufferHandler extends CsvCallbackHandler<FieldBuffer> {
    private FieldBuffer fields = new FieldBuffer();

    @Override
    protected RecordType getRecordType() {
      return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
      return fields.getFieldCount();
    }

    @Override
    protected void beginRecord(long line) {
      fields.resetRow((int) line);
    }

    @Override
    protected void addField(char[] text, int offset, int length, boolean quoted) {
      if (fields.getFieldCount() >= RowCursor.MAX_COLUMNS) {
        throw new CsvParseException("too many columns");
      }
      fields.addField(text, offset, length);
    }

    @Override
    protected void setComment(char[] text, int offset, int length) {}

    @Override
    protected void setEmpty() {}

    @Override
    protected FieldBuffer buildRecord() {
      return fields;
    }
  }
}
