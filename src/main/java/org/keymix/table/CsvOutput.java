package org.keymix.table;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.jspecify.annotations.Nullable;
import org.keymix.run.Workers;

/**
 * Writes tidy UTF-8 CSV at full precision. Missing values are empty. Text that a spreadsheet would
 * evaluate as a formula is escaped with a leading apostrophe, which keymix removes on reading.
 *
 * <p>Excel needs a byte-order mark to read UTF-8, but R in the C locale adds it to the first column
 * name. Only files with non-ASCII text therefore have one.
 */
public final class CsvOutput implements Closeable {
  /** The approximate number of values in a chunk; each chunk is formatted on one thread. */
  private static final int VALUES_PER_CHUNK = 10_000;

  private static final int CHUNKS_PER_THREAD = 8;

  private final CsvWriter csv;
  private final int columnCount;
  private final List<String> rowFields = new ArrayList<>();

  private @Nullable Path file;
  private boolean hasNonAsciiText;

  /** Writes {@code header}. Closing this writer closes {@code out}. */
  public CsvOutput(OutputStream out, List<String> header) {
    this(out, header.size());
    header.forEach(this::addText);
    endRow();
  }

  /** Writes rows without a header. */
  public CsvOutput(OutputStream out, int columnCount) {
    csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).bufferSize(1 << 14).build(out);
    this.columnCount = columnCount;
  }

  public static CsvOutput openFile(Path file, List<String> header) throws IOException {
    CsvOutput output = new CsvOutput(Files.newOutputStream(file), header);
    output.file = file;
    return output;
  }

  public static void writeTable(Table table, Path file) throws IOException {
    writeTable(table, file, Workers.SERIAL);
  }

  public static void writeTable(Table table, Path file, Workers workers) throws IOException {
    Column[] tableColumns = table.names().stream().map(table::column).toArray(Column[]::new);
    String[][] escapedLevels = new String[tableColumns.length][];
    for (int i = 0; i < tableColumns.length; i++) {
      List<String> levels = tableColumns[i] instanceof Factor factor ? factor.levels() : List.of();
      escapedLevels[i] = levels.stream().map(Labels::escapeCell).toArray(String[]::new);
    }
    try (CsvOutput header = openFile(file, table.names())) {
      header.hasNonAsciiText = hasNonAsciiText(table);
    }
    int rowCount = table.rows();
    int rowsPerChunk = 1 + VALUES_PER_CHUNK / Math.max(1, tableColumns.length);
    int rowsPerBatch = rowsPerChunk * CHUNKS_PER_THREAD * workers.getThreadCount();
    try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
      for (int start = 0; start < rowCount; start += rowsPerBatch) {
        int batchStart = start;
        int chunkCount =
            (Math.min(rowsPerBatch, rowCount - batchStart) + rowsPerChunk - 1) / rowsPerChunk;
        for (byte[] chunk :
            workers.mapIndices(
                chunkCount,
                i ->
                    formatRows(
                        tableColumns,
                        escapedLevels,
                        batchStart + i * rowsPerChunk,
                        Math.min(rowCount, batchStart + (i + 1) * rowsPerChunk)))) {
          out.write(chunk);
        }
      }
    }
  }

  private static byte[] formatRows(
      Column[] tableColumns, String[][] escapedLevels, int from, int to) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(8 * VALUES_PER_CHUNK);
    try (CsvOutput out = new CsvOutput(bytes, tableColumns.length)) {
      for (int row = from; row < to; row++) {
        out.writeRow(tableColumns, escapedLevels, row);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private void writeRow(Column[] tableColumns, String[][] escapedLevels, int index) {
    for (int i = 0; i < tableColumns.length; i++) {
      if (tableColumns[i] instanceof Factor factor) {
        rowFields.add(factor.isMissing(index) ? "" : escapedLevels[i][factor.code(index)]);
      } else {
        addNumber(((Numeric) tableColumns[i]).get(index));
      }
    }
    endRow();
  }

  public CsvOutput addText(String value) {
    hasNonAsciiText = hasNonAsciiText || isNonAscii(value);
    rowFields.add(Labels.escapeCell(value));
    return this;
  }

  public CsvOutput addNumber(double value) {
    rowFields.add(formatNumber(value));
    return this;
  }

  public void endRow() {
    if (rowFields.size() != columnCount) {
      throw new IllegalStateException(
          "row has " + rowFields.size() + " values, expected " + columnCount);
    }
    csv.writeRecord(rowFields);
    rowFields.clear();
  }

  /**
   * Returns the shortest text that round-trips to {@code value}, identically on every Java version.
   */
  public static String formatNumber(double value) {
    if (Math.abs(value) < 1e15 && value == Math.rint(value)) {
      return Long.toString((long) value);
    }
    if (Double.isFinite(value)) {
      return Double.toString(value);
    }
    return Double.isNaN(value) ? "" : value > 0 ? "Inf" : "-Inf";
  }

  @Override
  public void close() throws IOException {
    csv.close();
    if (file != null && hasNonAsciiText) {
      hasNonAsciiText = false;
      prependByteOrderMark(file);
    }
  }

  /** Whether the text added so far needs a byte-order mark. */
  public boolean hasNonAsciiText() {
    return hasNonAsciiText;
  }

  /** Whether the names or levels of {@code table} need a byte-order mark. */
  public static boolean hasNonAsciiText(Table table) {
    return table.names().stream()
        .anyMatch(name ->
            isNonAscii(name)
                || (table.column(name) instanceof Factor factor
                    && factor.levels().stream().anyMatch(CsvOutput::isNonAscii)));
  }

  private static boolean isNonAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return true;
      }
    }
    return false;
  }

  private static void prependByteOrderMark(Path file) throws IOException {
    Path copy = file.resolveSibling(".keymix-bom-" + Thread.currentThread().threadId());
    try (OutputStream out = Files.newOutputStream(copy)) {
      out.write(ByteOrderMark.UTF_8.getBytes());
      Files.copy(file, out);
    }
    Files.move(copy, file, StandardCopyOption.REPLACE_EXISTING);
  }
}
