package org.keymix.writing.corpus;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.keymix.run.Monitor;
import org.keymix.table.CsvOutput;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;
import org.keymix.writing.replay.ReplayedLog;

/**
 * Streams a {@link LogTable} to a CSV file. The order and identity of the sessions are known only
 * when all logs are read, so each log's rows are first spilled, as CSV, to a temporary file.
 */
public final class LogTableExporter implements Closeable {
  private static final int LEADING_COLUMN_COUNT = 2; // participant and session

  private final LogTable table;
  private final Path file;
  private final FileChannel spill;
  private final IdentityHashMap<ReplayedLog, SpillRange> ranges = new IdentityHashMap<>();

  private record SpillRange(long offset, int length, boolean hasNonAsciiText) {}

  /** The spill file holds typed text, so it is created beside {@code file}. */
  public LogTableExporter(LogTable table, Path file) throws IOException {
    this.table = table;
    this.file = file;
    Path spillFile = file.resolveSibling(".keymix-spill-" + UUID.randomUUID());
    spill = FileChannel.open(spillFile, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
  }

  /** May be called from several threads. */
  void spillRows(ReplayedLog log) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1 << 18);
    try {
      CsvOutput csv = new CsvOutput(bytes, 1 + table.getColumnNames().size());
      table.writeRows(log, csv);
      csv.close();
      synchronized (ranges) {
        ranges.put(log, new SpillRange(spill.position(), bytes.size(), csv.hasNonAsciiText()));
        bytes.writeTo(Channels.newOutputStream(spill));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes the spilled rows of the resolved sessions, in their order. */
  void writeFile(SessionResolver resolver, LogOptions options, Monitor monitor) throws IOException {
    Table trials = buildTrialTable(resolver, options);
    List<String> names = trials.names();
    List<String> trailingNames =
        names.subList(LEADING_COLUMN_COUNT + table.getColumnNames().size(), names.size());
    List<SessionResolver.ResolvedLog> entries = resolver.getEntries();
    try (OutputStream out = Files.newOutputStream(file)) {
      if (CsvOutput.hasNonAsciiText(trials)
          || entries.stream().anyMatch(entry -> getRange(entry.log()).hasNonAsciiText)) {
        out.write(ByteOrderMark.UTF_8.getBytes());
      }
      out.write(formatRecord(names.size(), csv -> names.forEach(csv::addText)));
      int firstTrial = 0;
      for (int session = 0; session < entries.size(); session++) {
        monitor.check();
        monitor.progress("Writing", (session + 1.0) / entries.size());
        ReplayedLog log = entries.get(session).log();
        byte[] prefix = formatFields(trials, names.subList(0, LEADING_COLUMN_COUNT), firstTrial, 0);
        byte[][] suffixes = new byte[log.trials().size()][];
        for (int trial = 0; trial < suffixes.length; trial++) {
          suffixes[trial] = formatFields(trials, trailingNames, firstTrial++, 1);
        }
        joinRows(readRows(log), Arrays.copyOf(prefix, prefix.length - 1), suffixes).writeTo(out);
      }
    }
  }

  /** Returns the output's columns with one row per trial, in which the log's own are missing. */
  private Table buildTrialTable(SessionResolver resolver, LogOptions options) {
    List<SessionResolver.ResolvedLog> entries = resolver.getEntries();
    int[] sessions =
        IntStream.range(0, entries.size())
            .flatMap(session -> entries.get(session).log().trials().stream().mapToInt(_ -> session))
            .toArray();
    Table placeholders = Table.EMPTY;
    for (String name : table.getColumnNames()) {
      placeholders = placeholders.with(name, Factor.createConstant("", sessions.length));
    }
    Table trials =
        TransitionTableBuilder.addSessionColumns(
            placeholders,
            sessions,
            _ -> IntStream.range(0, sessions.length).toArray(),
            resolver,
            options);
    // The corpus has the masker's notes already.
    return options.detail() == TextDetail.MASKED
        ? IdentifierMasker.maskIdentifiers(
            trials, resolver, options.requiredColumns(), new ArrayList<>())
        : trials;
  }

  private SpillRange getRange(ReplayedLog log) {
    return Objects.requireNonNull(ranges.get(log));
  }

  private byte[] readRows(ReplayedLog log) throws IOException {
    SpillRange range = getRange(log);
    byte[] rows = new byte[range.length];
    IOUtils.readFully(spill.position(range.offset), ByteBuffer.wrap(rows));
    return rows;
  }

  /** Replaces each row's trial index by {@code prefix}, and its line end by the trial's suffix. */
  private static ByteArrayOutputStream joinRows(byte[] rows, byte[] prefix, byte[][] suffixes) {
    ByteArrayOutputStream joined = new ByteArrayOutputStream(rows.length + rows.length / 2);
    int index = 0;
    while (index < rows.length) {
      int trial = 0;
      while (rows[index] != ',') {
        trial = 10 * trial + (rows[index++] - '0');
      }
      int start = index;
      for (boolean isQuoted = false; isQuoted || rows[index] != '\n'; index++) {
        isQuoted ^= rows[index] == '"';
      }
      joined.writeBytes(prefix);
      joined.write(rows, start, index++ - start);
      joined.writeBytes(suffixes[trial]);
    }
    return joined;
  }

  /**
   * Formats {@code names} of one row as a line, which starts with a comma if {@code
   * skippedFieldCount} is 1.
   */
  private static byte[] formatFields(Table rows, List<String> names, int row, int skippedFieldCount)
      throws IOException {
    byte[] line =
        formatRecord(
            skippedFieldCount + names.size(),
            csv -> {
              IntStream.range(0, skippedFieldCount).forEach(csv::addNumber);
              for (String name : names) {
                switch (rows.column(name)) {
                  case Factor labels -> csv.addText(labels.label(row));
                  case Numeric numbers -> csv.addNumber(numbers.get(row));
                }
              }
            });
    return Arrays.copyOfRange(line, skippedFieldCount, line.length);
  }

  private static byte[] formatRecord(int fieldCount, Consumer<CsvOutput> addFields)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (CsvOutput csv = new CsvOutput(bytes, fieldCount)) {
      addFields.accept(csv);
      csv.endRow();
    }
    return bytes.toByteArray();
  }

  @Override
  public void close() throws IOException {
    spill.close();
  }
}
