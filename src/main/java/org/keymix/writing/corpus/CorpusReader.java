package org.keymix.writing.corpus;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.keymix.io.FileError;
import org.keymix.io.InputFile;
import org.keymix.logs.read.LogFileReader;
import org.keymix.logs.read.LogFileReader.FileContentType;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.writing.Corpus;
import org.keymix.writing.LogOptions;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;
import org.keymix.writing.replay.LogReplayer;
import org.keymix.writing.replay.ReplayedLog;

/** Classifies a study's files as logs, tables, unreadable or ignored, and builds the corpus. */
public final class CorpusReader {
  private static final Set<String> TABLE_EXTENSIONS = Set.of("csv", "tsv", "xlsx", "xls");

  private final LogOptions options;
  private final List<LogTableExporter> exporters;
  private final boolean retainsRows;
  private final List<ReplayedLog> logs = new ArrayList<>();
  private final List<InputFile> tables = new ArrayList<>();
  private final List<InputFile> tableCandidates = new ArrayList<>();
  private final List<FileError> errors = new ArrayList<>();
  private final List<String> ignoredFiles = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private List<LogReplayer> replays = List.of();

  /** The result of reading one file. {@code error} is empty on success. */
  private record LogFileResult(
      InputFile source, FileContentType content, List<ReplayedLog> logs, String error) {}

  public CorpusReader(LogOptions options) {
    this(options, List.of(), /* retainsRows= */ true);
  }

  /**
   * Creates a reader that also writes the files of {@code exporters}.
   *
   * @param retainsRows if false, each log's rows are freed once exported, and the corpus has no
   *     transitions or actions
   */
  public CorpusReader(LogOptions options, List<LogTableExporter> exporters, boolean retainsRows) {
    this.options = options;
    this.exporters = exporters;
    this.retainsRows = retainsRows;
  }

  public Corpus readCorpus(List<InputFile> allSources, Workers workers, Monitor monitor) {
    List<InputFile> sources = allSources.stream().filter(source -> !isDesign(source)).toList();
    double readingFraction = exporters.isEmpty() ? 1 : 0.9;
    AtomicInteger completedCount = new AtomicInteger();
    List<LogFileResult> results =
        workers.mapIndices(
            sources.size(),
            i -> {
              monitor.check();
              LogFileResult result = readFile(sources.get(i), monitor);
              monitor.progress(
                  "Reading", readingFraction * completedCount.incrementAndGet() / sources.size());
              return result;
            });
    if (results.stream().noneMatch(result -> result.content == FileContentType.LOG)) {
      tableCandidates.addAll(sources);
      return new Corpus(
          Table.EMPTY, List.of(), Table.EMPTY, sources, List.of(), ignoredFiles, notes);
    }
    results.forEach(this::classifyResult);
    if (!errors.isEmpty() && (!options.skipUnreadable() || (logs.isEmpty() && tables.isEmpty()))) {
      throw createUnreadableFilesException();
    }
    noteAssumedCodePage();
    SessionResolver resolver = new SessionResolver(logs, options, notes);
    replays = resolver.getEntries().stream().map(entry -> entry.log().replay()).toList();
    noteOtherWindows(resolver.buildSessions());
    noteAnomalies(resolver.getEntries());
    if (options.detail() != TextDetail.PROCESS) {
      noteWordCoverage(resolver.getEntries());
    }
    for (LogTableExporter exporter : exporters) {
      try {
        exporter.writeFile(resolver, options, monitor.between(readingFraction, 1));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Table transitions = TransitionTableBuilder.buildTable(resolver, options, retainsRows, workers);
    return new Corpus(
        options.detail() == TextDetail.MASKED
            ? IdentifierMasker.maskIdentifiers(
                transitions, resolver, options.requiredColumns(), notes)
            : transitions,
        resolver.buildSessions(),
        resolver.buildDesignTable(),
        List.copyOf(tables),
        FileError.listMessages(errors),
        List.copyOf(ignoredFiles),
        List.copyOf(notes));
  }

  /** The replay of each session that {@link #readCorpus} returned, in the same order. */
  public List<LogReplayer> getReplays() {
    return replays;
  }

  /** The files that {@link #readCorpus} skipped. */
  public List<FileError> getSkippedFiles() {
    return List.copyOf(errors);
  }

  /** The names of the files that {@link #readCorpus} ignored because they are not logs. */
  public List<String> getIgnoredFiles() {
    return List.copyOf(ignoredFiles);
  }

  /** The files that may be tables, and from which {@link #readCorpus} read no log. */
  public List<InputFile> getTableCandidates() {
    return List.copyOf(tableCandidates);
  }

  public List<InputFile> listSourcesOfFormat(String format) {
    return logs.stream()
        .filter(log -> log.format().equals(format))
        .map(ReplayedLog::source)
        .distinct()
        .toList();
  }

  /**
   * Returns the logs that {@link #readCorpus} read, even if it then threw. Returns empty if there
   * are none, or if it rejected the design or the participant pattern as malformed.
   */
  public Optional<DesignGrid> buildGrid() {
    try {
      return logs.isEmpty() ? Optional.empty() : Optional.of(DesignGrid.of(logs, options));
    } catch (InputException reportedByReadCorpus) {
      return Optional.empty();
    }
  }

  /** The design file is often in the log directory. */
  private boolean isDesign(InputFile source) {
    InputFile design = options.design();
    return design != null
        && design.getFileName().equals(source.getFileName())
        && Arrays.equals(design.readPrefix(1 << 16), source.readPrefix(1 << 16));
  }

  private LogFileResult readFile(InputFile source, Monitor monitor) {
    List<ReplayedLog> replayedLogs = new ArrayList<>();
    try {
      FileContentType content =
          LogFileReader.readLogs(
              source,
              options.requiredColumns().columnOverrides(),
              listLogFactors(),
              log -> {
                monitor.check();
                ReplayedLog replayed = ReplayedLog.of(source, log, options);
                exporters.forEach(exporter -> exporter.spillRows(replayed));
                if (!retainsRows) {
                  replayed.replay().releaseRows();
                }
                replayedLogs.add(replayed);
              });
      if (content == FileContentType.LOG
          && replayedLogs.stream().noneMatch(ReplayedLog::hasTyping)) {
        boolean typedInOtherWindow =
            replayedLogs.stream().anyMatch(log -> log.replay().getOtherWindowKeyCount() > 0);
        List<String> anomalies =
            replayedLogs.stream()
                .flatMap(log -> log.replay().getAnomalyCounts().keySet().stream())
                .distinct()
                .toList();
        if (!typedInOtherWindow && !anomalies.isEmpty()) {
          throw source.createError(
              "no typed character can be read: "
                  + Labels.formatList(anomalies)
                  + ". Export the log again without editing it.");
        }
        // Titles are not listed, since a browser's title repeats what was typed into it.
        throw source.createError(
            typedInOtherWindow
                ? "nothing was typed in a window with "
                    + Labels.quoteValue(options.window())
                    + " as whole words in its title. Correct --window, or omit it to select the window that"
                    + " received most keys."
                : "the log contains no typed characters. Remove it from the input.");
      }
      return new LogFileResult(source, content, replayedLogs, "");
    } catch (InputException e) {
      return new LogFileResult(
          source, FileContentType.LOG, List.of(), String.valueOf(e.getMessage()));
    }
  }

  /** Returns the requested factors that keymix does not derive, and that a log may contain. */
  private List<String> listLogFactors() {
    List<String> factors = new ArrayList<>(options.requiredColumns().factors());
    new TransitionColumns(options)
        .getDefinitions()
        .forEach(column -> factors.remove(column.name()));
    return factors;
  }

  private void classifyResult(LogFileResult result) {
    InputFile source = result.source;
    if (result.content == FileContentType.INTERVALS
        || (result.logs.isEmpty() && TABLE_EXTENSIONS.contains(source.getExtension()))) {
      tableCandidates.add(source);
    }
    if (!result.error.isEmpty()) {
      errors.add(new FileError(source.getName(), result.error));
    } else if (result.content == FileContentType.LOG) {
      for (ReplayedLog log : result.logs) {
        if (log.hasTyping()) {
          logs.add(log);
          if (!log.note().isEmpty()) {
            notes.add(source + ": " + log.note());
          }
        } else {
          notes.add(
              source
                  + ": session "
                  + log.part()
                  + " contains no typed characters, and was excluded.");
        }
      }
    } else if (result.content == FileContentType.INTERVALS) {
      tables.add(source);
    } else if (TABLE_EXTENSIONS.contains(source.getExtension())) {
      errors.add(new FileError(source.getName(), LogFileReader.explainUnrecognisedFile(source)));
    } else {
      ignoredFiles.add(source.getName());
    }
  }

  private InputException createUnreadableFilesException() {
    String remedy = logs.isEmpty() ? "" : "\nTo go on with the other logs, add --skip-unreadable.";
    return FileError.combineErrors(errors, remedy);
  }

  private void noteAnomalies(List<SessionResolver.ResolvedLog> entries) {
    Map<String, List<String>> sessionsByAnomaly = new TreeMap<>();
    Map<String, Integer> totalCounts = new TreeMap<>();
    for (SessionResolver.ResolvedLog entry : entries) {
      entry
          .log()
          .replay()
          .getAnomalyCounts()
          .forEach((anomaly, count) -> {
            totalCounts.merge(anomaly, count, Integer::sum);
            sessionsByAnomaly
                .computeIfAbsent(anomaly, _ -> new ArrayList<>())
                .add(entry.name() + " (" + count + ")");
          });
    }
    sessionsByAnomaly.forEach((anomaly, names) ->
        notes.add(
            "Not replayed: "
                + anomaly
                + ", "
                + totalCounts.get(anomaly)
                + " in all, in "
                + Labels.formatList(names)
                + ". No interval crosses such an event, and these texts are approximate."));
  }

  private void noteWordCoverage(List<SessionResolver.ResolvedLog> entries) {
    List<LogReplayer> replays = entries.stream().map(entry -> entry.log().replay()).toList();
    List<LogReplayer> approximate =
        replays.stream().filter(replay -> !replay.getUnreliableReason().isEmpty()).toList();
    if (options.tracksCharacters() && !approximate.isEmpty()) {
      notes.add(
          String.format(
              Locale.ROOT,
              "%,d of %,d texts are approximate, so their words are those that the writer finished, with no word_id or sentence_id. %,d of their %,d transitions have no final_word.",
              approximate.size(),
              replays.size(),
              approximate.stream()
                  .mapToLong(replay -> replay.getWordCoverage().unassignedTransitionCount())
                  .sum(),
              approximate.stream().mapToLong(replay -> replay.transitions.size).sum()));
    }
    if (options.tracksCharacters() && options.frequencies() != null) {
      long wordCount =
          replays.stream().mapToLong(replay -> replay.getWordCoverage().wordCount()).sum();
      long listedCount =
          replays.stream().mapToLong(replay -> replay.getWordCoverage().listedWordCount()).sum();
      notes.add(
          String.format(
              Locale.ROOT,
              "Word frequencies are from %s, which cover %,d of the %,d words written (%.1f%%). The others have no zipf.",
              options.frequencies().getDescription(),
              listedCount,
              wordCount,
              100.0 * listedCount / Math.max(1, wordCount)));
      notes.addAll(options.frequencies().getNotes());
    }
  }

  private void noteAssumedCodePage() {
    List<InputFile> files =
        logs.stream()
            .map(ReplayedLog::source)
            .filter(file -> file.findAssumedCodePage().isPresent())
            .distinct()
            .toList();
    if (!files.isEmpty()) {
      notes.add(
          "These logs are not Unicode, and were read as %s: %s. If they were saved in another encoding, their accented letters and locations are wrong: give --encoding, such as windows-1250 or MacRoman."
              .formatted(
                  files.getFirst().findAssumedCodePage().orElseThrow(),
                  Labels.formatList(files.stream().map(InputFile::getFileName).toList())));
    }
  }

  private void noteOtherWindows(List<Session> sessions) {
    List<String> names = new ArrayList<>();
    for (Session session : sessions) {
      if (session.otherWindowKeys() > 0) {
        names.add(session.name() + " (" + session.otherWindowKeys() + ")");
      }
    }
    if (!names.isEmpty()) {
      notes.add(
          "Characters typed outside the writing window were excluded from "
              + Labels.formatList(names)
              + ". If they belong to the text, give --window words of the title that all its"
              + " windows share.");
    }
  }

  /**
   * Detects each file's format from its content, and reads the logs in parallel.
   *
   * @throws org.keymix.run.InputException listing all unreadable files, unless {@code options}
   *     skips them; or listing all logs that do not match exactly one design row
   */
  public static Corpus readLogs(
      List<InputFile> sources, LogOptions options, Workers workers, Monitor monitor) {
    return new CorpusReader(options).readCorpus(sources, workers, monitor);
  }
}
