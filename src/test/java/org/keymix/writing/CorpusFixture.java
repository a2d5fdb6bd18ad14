package org.keymix.writing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Table;
import org.keymix.table.read.RequiredColumns;
import org.keymix.writing.corpus.CorpusReader;

/** Reads logs with options that a test can override. */
public final class CorpusFixture {
  private static final Abbreviations BUNDLED_ABBREVIATIONS =
      Abbreviations.of(Abbreviations.LANGUAGES);

  public InputFile design;
  public Map<String, String> columns = Map.of();
  public List<String> factors = List.of();
  public String participantPattern = "";
  public String window = "";
  public IntervalEnd intervalEnd = IntervalEnd.MODIFIER;
  public Abbreviations abbreviations = BUNDLED_ABBREVIATIONS;
  public TextDetail detail = TextDetail.CONTEXT;
  public boolean skipUnreadable;
  public boolean tracksCharacters;
  public Workers workers = Workers.SERIAL;

  public LogOptions buildOptions() {
    RequiredColumns requiredColumns = new RequiredColumns(columns, factors, List.of(), true);
    return new LogOptions(
        design,
        requiredColumns,
        participantPattern,
        window,
        intervalEnd,
        abbreviations,
        detail,
        skipUnreadable,
        tracksCharacters,
        null);
  }

  public Corpus readCorpus(InputFile... sources) {
    return CorpusReader.readLogs(List.of(sources), buildOptions(), workers, Monitor.SILENT);
  }

  public Corpus readCorpus(Path... paths) {
    try (InputFileSet sources = InputFileSet.of(List.of(paths))) {
      return readCorpus(sources.getFiles().toArray(InputFile[]::new));
    }
  }

  public Corpus readCorpus(EditingScript script) {
    return readCorpus(LogFormatWriter.INPUTLOG.createSource(script));
  }

  /** Reads an idfx log that consists of {@code events}. */
  public Corpus readEvents(String... events) {
    return readCorpus(
        InputFile.of("log.idfx", LogFormatWriter.formatIdfx("", String.join("", events))));
  }

  /** Returns each transition as its values in {@code columnNames}, joined by {@code |}. */
  public static List<String> formatRows(Corpus corpus, String... columnNames) {
    Table table = corpus.transitions();
    var columns = Stream.of(columnNames).map(table::labels).toList();
    return IntStream.range(0, table.rows())
        .mapToObj(row -> columns.stream().map(c -> c.label(row)).collect(Collectors.joining("|")))
        .collect(Collectors.toCollection(ArrayList::new));
  }
}
