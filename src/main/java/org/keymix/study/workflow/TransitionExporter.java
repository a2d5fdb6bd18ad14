package org.keymix.study.workflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.keymix.io.AtomicOutput;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.io.RealPaths;
import org.keymix.logs.read.LogFileReader;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.data.LogSettings;
import org.keymix.study.data.StudyInputs;
import org.keymix.writing.Corpus;
import org.keymix.writing.LogOptions;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;
import org.keymix.writing.corpus.CorpusReader;
import org.keymix.writing.corpus.LogTable;
import org.keymix.writing.corpus.LogTableExporter;
import org.keymix.writing.corpus.TransitionColumns;
import org.keymix.writing.corpus.WritingTables;

/** Writes the transitions of raw logs to a file, and their final texts to a directory. */
public final class TransitionExporter {
  private TransitionExporter() {}

  /** Reads the logs among the inputs, which must include at least one composition. */
  public static Corpus readCorpus(Settings settings, TextDetail detail, Monitor monitor) {
    try (InputFileSet sources = settings.openFiles(settings.inputs())) {
      return readCompositions(
          new CorpusReader(LogSettings.createLogOptions(settings, detail)),
          sources,
          settings,
          monitor);
    }
  }

  /** Reads {@code sources}, which must include at least one composition, with {@code reader}. */
  public static Corpus readCompositions(
      CorpusReader reader, InputFileSet sources, Settings settings, Monitor monitor) {
    Corpus corpus = reader.readCorpus(sources.getFiles(), settings.createWorkers(), monitor);
    if (corpus.sessions().isEmpty()) {
      throw createNoLogsException(corpus.tables());
    }
    if (corpus.sessions().stream().allMatch(session -> session.copyTask().isPresent())) {
      throw new InputException(
          "These logs are all of the copy task, which has bigrams instead of transitions."
              + " Give them to keymix analyse.");
    }
    return corpus.alsoPassingOver(sources.getIgnoredNames());
  }

  /**
   * Streams the transitions to {@code file}, once it is certain that the texts can be written too.
   *
   * @param tableDirectory a directory for the tables of words, sentences and revisions
   * @param retainsRows whether the returned corpus has the transitions, which needs a larger heap
   */
  public static Corpus exportTransitions(
      Settings settings,
      Path file,
      Optional<Path> textDirectory,
      Optional<Path> tableDirectory,
      boolean maskText,
      boolean retainsRows,
      Monitor monitor) {
    textDirectory.ifPresent(path -> requireNoAnalysis(path, "texts"));
    tableDirectory.ifPresent(path -> requireNoAnalysis(path, "tables"));
    if (tableDirectory.isPresent()) {
      Path tables = RealPaths.resolveRealPath(tableDirectory.get());
      if (RealPaths.resolveRealPath(file).startsWith(tables)
          || textDirectory
              .map(RealPaths::resolveRealPath)
              .filter(path -> path.startsWith(tables) || tables.startsWith(path))
              .isPresent()) {
        throw new InputException(
            "--tables-out is replaced as a whole. Give it a directory separate from --out and --texts-out.");
      }
    }
    List<Path> inputs = StudyInputs.listInputPaths(settings);
    Optional<AtomicOutput> textOutput =
        textDirectory.map(path -> AtomicOutput.forDirectory(path, inputs).requireWritable());
    LogOptions options =
        LogSettings.createLogOptions(settings, maskText ? TextDetail.MASKED : TextDetail.CONTEXT);
    AtomicReference<Corpus> exported = new AtomicReference<>();
    try (InputFileSet sources = settings.openFiles(settings.inputs())) {
      Consumer<List<LogTableExporter>> export =
          exporters -> {
            CorpusReader reader = new CorpusReader(options, exporters, retainsRows);
            Corpus corpus = readCompositions(reader, sources, settings, monitor);
            textOutput.ifPresent(output ->
                output.requireWritable(
                    listCompositions(corpus).stream()
                        .map(TransitionExporter::getTextFileName)
                        .toArray(String[]::new)));
            exported.set(corpus);
          };
      AtomicOutput.writeFile(
          file,
          inputs,
          path -> {
            try (LogTableExporter transitions =
                new LogTableExporter(new TransitionColumns(options), path)) {
              if (tableDirectory.isEmpty()) {
                export.accept(List.of(transitions));
              } else {
                AtomicOutput.forDirectory(tableDirectory.get(), inputs)
                    .requireWritable(WritingTables.FILE_NAMES.toArray(String[]::new))
                    .writeDirectory(
                        directory -> exportWithTables(transitions, options, directory, export));
              }
            }
          });
    }
    Corpus corpus = Objects.requireNonNull(exported.get());
    textOutput.ifPresent(
        output -> output.writeDirectory(path -> writeTexts(listCompositions(corpus), path)));
    return corpus;
  }

  private static void requireNoAnalysis(Path directory, String contentName) {
    if (Files.exists(directory.resolve(Storage.RESULTS_FILE))) {
      throw new InputException(
          "%s contains an analysis, which the %s would replace. Give --%s-out a separate directory."
              .formatted(directory, contentName, contentName));
    }
  }

  private static void exportWithTables(
      LogTableExporter transitions,
      LogOptions options,
      Path directory,
      Consumer<List<LogTableExporter>> export)
      throws IOException {
    List<LogTable> tables = WritingTables.createTables(options);
    List<Path> files = WritingTables.FILE_NAMES.stream().map(directory::resolve).toList();
    try (LogTableExporter words = new LogTableExporter(tables.get(0), files.get(0));
        LogTableExporter sentences = new LogTableExporter(tables.get(1), files.get(1));
        LogTableExporter revisions = new LogTableExporter(tables.get(2), files.get(2))) {
      export.accept(List.of(transitions, words, sentences, revisions));
    }
  }

  private static List<Session> listCompositions(Corpus corpus) {
    return corpus.sessions().stream().filter(session -> session.copyTask().isEmpty()).toList();
  }

  private static void writeTexts(List<Session> sessions, Path directory) throws IOException {
    for (Session session : sessions) {
      Files.write(directory.resolve(getTextFileName(session)), session.text().getBytes(UTF_8));
    }
  }

  /** The suffix marks a text whose replay is approximate. */
  private static String getTextFileName(Session session) {
    return session.name() + (session.faithful() ? ".txt" : ".approximate.txt");
  }

  private static InputException createNoLogsException(List<InputFile> files) {
    return new InputException(
        files.isEmpty()
            ? "The input contains no files that could be logs. Name the directory with the logs."
            : files.stream()
                .map(LogFileReader::explainUnrecognisedFile)
                .collect(Collectors.joining("\n")));
  }
}
