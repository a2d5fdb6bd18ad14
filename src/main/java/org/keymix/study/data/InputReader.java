package org.keymix.study.data;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.keymix.io.FileError;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.io.RealPaths;
import org.keymix.run.HeapChecker;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.Provenance;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.read.RowCursor;
import org.keymix.writing.Corpus;
import org.keymix.writing.Excluded;
import org.keymix.writing.LogOptions;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;
import org.keymix.writing.copytask.CopyTask;
import org.keymix.writing.corpus.CorpusReader;

/** Reads all inputs, both logs and tables, into the task data of a study. */
public final class InputReader {
  private static final List<String> TEXT_EXTENSIONS = List.of("csv", "tsv", "txt");
  private final Settings settings;
  private final RunMode mode;
  private final Workers workers;
  private final Monitor monitor;
  private final List<String> notes = new ArrayList<>();
  private final List<FileError> skippedFiles = new ArrayList<>();

  public InputReader(Settings settings, RunMode mode, Workers workers, Monitor monitor) {
    this.settings = settings;
    this.mode = mode;
    this.workers = workers;
    this.monitor = monitor;
  }

  public StudyInputs readInputs() {
    Workers.ResultTask<StudyInputs> content = Workers.createTask(this::readContent);
    Workers.ResultTask<List<Provenance.File>> hashes =
        Workers.createTask(
            () -> InputHashes.hashFiles(StudyInputs.listInputPaths(settings), workers));
    try {
      workers.runJobs(content, hashes);
    } catch (InputException e) {
      // A parser reports a cancelled read as an input error, so check for cancellation first.
      monitor.check();
      throw e;
    }
    StudyInputs inputs = content.getResult();
    Provenance provenance = inputs.provenance();
    return new StudyInputs(
        inputs.settings(),
        inputs.tasks(),
        new Provenance(
            hashes.getResult(), provenance.logs(), provenance.skipped(), provenance.passedOver()),
        inputs.measures(),
        notes);
  }

  /** The unreadable files that were skipped while reading. */
  public List<FileError> getSkippedFiles() {
    return List.copyOf(skippedFiles);
  }

  /** Reads the inputs without hashing them. */
  public StudyInputs readContent() {
    return readContent(_ -> {});
  }

  /**
   * As {@link #readContent()}.
   *
   * @param onLogsRead called while the files are open, even if the logs are rejected
   */
  public StudyInputs readContent(Consumer<CorpusReader> onLogsRead) {
    LogOptions options = LogSettings.createLogOptions(settings, TextDetail.WORDS);
    try (InputFileSet sources = settings.openFiles(settings.inputs())) {
      List<InputFile> dataSources = selectDataSources(sources);
      requireMemoryToRead(dataSources);
      CorpusReader corpusReader = new CorpusReader(options);
      Corpus corpus;
      try {
        corpus = corpusReader.readCorpus(dataSources, workers, monitor);
      } finally {
        onLogsRead.accept(corpusReader);
      }
      notes.addAll(corpus.notes());
      List<String> ignoredNames = corpus.alsoPassingOver(sources.getIgnoredNames()).passedOver();
      if (!ignoredNames.isEmpty()) {
        notes.add(
            "Files ignored (not logs): "
                + String.join(
                    ", ",
                    ignoredNames.stream()
                        .map(name -> InputFile.of(name, "").getFileName())
                        .toList())
                + ".");
      }
      TaskDataBuilder taskBuilder = new TaskDataBuilder(settings);
      List<Session> compositions =
          corpus.sessions().stream().filter(log -> log.copyTask().isEmpty()).toList();
      if (compositions.isEmpty() && options.frequencies() != null) {
        throw new InputException(
            "--frequencies applies to logs of compositions, and the inputs have none. Remove it, or give the logs. To add zipf to a table, write it with keymix transitions --frequencies.");
      }
      if (!compositions.isEmpty()) {
        taskBuilder.addCompositions(corpus.transitions(), countExcludedIntervals(compositions));
      }
      if (compositions.size() < corpus.sessions().size()) {
        taskBuilder.addTable(CopyTask.extractIntervals(corpus));
      }
      skippedFiles.addAll(corpusReader.getSkippedFiles());
      new StudyTableReader(settings, notes, skippedFiles)
          .readTables(excludeResultTables(corpus))
          .forEach(taskBuilder::addTable);
      List<TaskData> tasks = taskBuilder.buildTasks(mode);
      WritingScores measures =
          mode == RunMode.ANALYSE && tasks.getFirst().kind() == Analysis.Kind.DURATIONS
              ? WritingScores.computeScores(tasks.getFirst(), corpus, options.abbreviations())
              : WritingScores.EMPTY;
      notes.addAll(measures.notes());
      Provenance provenance =
          new Provenance(
              List.of(),
              corpus.sessions().stream().map(InputReader::toLogProvenance).toList(),
              FileError.listMessages(skippedFiles),
              sources.getIgnoredNames().size() + corpus.passedOver().size());
      return new StudyInputs(
          ResolvedSettings.mergeTaskSettings(settings, tasks), tasks, provenance, measures, notes);
    }
  }

  /** Excludes files named by an option, such as --bigrams, which may be in the log directory. */
  private List<InputFile> selectDataSources(InputFileSet sources) {
    List<Path> optionFiles =
        StudyInputs.listInputPaths(settings.withInputs(List.of())).stream()
            .map(RealPaths::resolveRealPath)
            .toList();
    Set<String> optionFileNames =
        sources.getPaths().stream()
            .filter(path -> optionFiles.contains(RealPaths.resolveRealPath(path)))
            .map(Path::toString)
            .collect(Collectors.toSet());
    return sources.getFiles().stream()
        .filter(file -> !optionFileNames.contains(file.getName()))
        .map(file -> file.withCancellation(monitor))
        .toList();
  }

  /** Excludes keymix's per-row result files, which parse as data and would duplicate its rows. */
  private List<InputFile> excludeResultTables(Corpus corpus) {
    List<InputFile> tables = new ArrayList<>(corpus.tables());
    int inputCount = tables.size() + corpus.sessions().size();
    List<InputFile> resultTables =
        inputCount < 2
            ? List.of()
            : tables.stream().filter(InputReader::isPerRowResultTable).toList();
    if (!resultTables.isEmpty() && resultTables.size() < inputCount) {
      tables.removeAll(resultTables);
      notes.add(
          "These are earlier results of keymix, and were not read as data: "
              + Labels.formatList(resultTables.stream().map(InputFile::getFileName).toList())
              + ".");
    }
    return tables;
  }

  private static boolean isPerRowResultTable(InputFile table) {
    try (RowCursor rows = RowCursor.openTable(table)) {
      return rows.findColumn(ColumnNames.CONVERGED) >= 0
          && (rows.findColumn(ColumnNames.HESITATION_PROBABILITY) >= 0
              || rows.findColumn(ColumnNames.PARETO_K) >= 0);
    } catch (InputException ignored) {
      return false; // The error is reported when the table is read.
    }
  }

  private static Provenance.Log toLogProvenance(Session session) {
    return new Provenance.Log(
        InputFile.of(session.file(), "").getFileName(),
        session.format(),
        session.participant(),
        session.name(),
        session.identifiedBy());
  }

  private static Map<String, Map<String, Integer>> countExcludedIntervals(List<Session> sessions) {
    Map<String, ToLongFunction<Excluded>> reasons = new LinkedHashMap<>();
    reasons.put("time in another window", Excluded::focusLeft);
    reasons.put("repeats of a held key", Excluded::heldKey);
    reasons.put("gaps in the log", Excluded::brokenLog);
    Map<String, Map<String, Integer>> excludedCounts = new LinkedHashMap<>();
    reasons.forEach((reason, counter) -> {
      for (Session session : sessions) {
        int intervalCount = Math.toIntExact(counter.applyAsLong(session.excluded()));
        if (intervalCount > 0) {
          excludedCounts
              .computeIfAbsent(reason, _ -> new HashMap<>())
              .merge(session.participant(), intervalCount, Integer::sum);
        }
      }
    });
    return excludedCounts;
  }

  /**
   * Rejects a text table that exceeds the heap. XML and workbooks are streamed, so are not checked.
   */
  private static void requireMemoryToRead(List<InputFile> files) {
    for (InputFile file : files) {
      if (TEXT_EXTENSIONS.contains(file.getExtension())) {
        HeapChecker.requireFreeBytes(file.estimateReadMemory(), "Reading " + file);
      }
    }
  }
}
