package org.keymix.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.keymix.Keymix;
import org.keymix.io.AtomicOutput;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentWriter;
import org.keymix.report.document.StyledText;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Inspection;
import org.keymix.study.PartialResultsException;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.export.ConsoleSummary;
import org.keymix.study.workflow.Failure;
import org.keymix.study.workflow.InputLayout;
import org.keymix.study.workflow.InputPreview;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.writing.Corpus;

/** Runs jobs sequentially on a background thread. */
final class JobRunner implements AutoCloseable {
  private static final int SHUTDOWN_TIMEOUT_SECONDS = 20;

  sealed interface JobResult {}

  /** Either {@code preview} or {@code error} is null. */
  record PreviewResult(
      InputLayout layout, @Nullable InputPreview preview, @Nullable InputException error)
      implements JobResult {}

  /**
   * The receiver must delete {@code directory}.
   *
   * @param files the files in {@code directory}, keyed by relative path
   */
  record AnalysisResult(
      Path directory,
      Map<String, Path> files,
      boolean incomplete,
      boolean converged,
      List<String> notes)
      implements JobResult {}

  /**
   * The receiver must delete {@code directory}.
   *
   * @param entryFile the page to open, or the empty string
   */
  record ExportResult(Path directory, Map<String, Path> files, String entryFile, List<String> notes)
      implements JobResult {}

  record JobFailure(Throwable cause) implements JobResult {}

  private final TempDirectory tempDirectory;
  private final ExecutorService executor =
      Executors.newSingleThreadExecutor(Server.createDaemonThreadFactory("keymix-job"));

  JobRunner(TempDirectory tempDirectory) {
    this.tempDirectory = tempDirectory;
  }

  /** Queues {@code job}. {@code onCompletion} is called once, on the job thread. */
  void submitJob(BackgroundJob job, Consumer<JobResult> onCompletion) {
    executor.execute(() -> onCompletion.accept(runJob(job)));
  }

  /** Waits until the queued jobs, which the caller must have cancelled, release their files. */
  @Override
  public void close() {
    executor.shutdown();
    try {
      var _ = executor.awaitTermination(SHUTDOWN_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** After a fault or cancellation in a later stage, the page offers the finished results. */
  static AnalysisResult runAnalysis(Settings settings, Path directory, Monitor monitor)
      throws IOException {
    Results results;
    List<String> notes = new ArrayList<>();
    try {
      results = Keymix.analyse(settings, directory, monitor);
    } catch (PartialResultsException | CancellationException e) {
      boolean isCancelled = e instanceof CancellationException;
      if (!((isCancelled ? e.getCause() : e) instanceof PartialResultsException partial)
          || !partial.getDirectory().equals(Optional.of(directory))) {
        throw e;
      }
      results = partial.getResults();
      notes.add(
          "The analysis is incomplete. "
              + (isCancelled
                  ? "It was cancelled."
                  : Failure.of(Objects.requireNonNull(partial.getCause())).message()));
      if (!Files.exists(directory.resolve(DocumentWriter.HTML_FILE))) {
        Document notice = new Document("Incomplete analysis", StyledText.ofPlain("No report"));
        notice.addParagraph("The finished models are in the CSV files of the download.");
        DocumentWriter.writeDocument(notice, directory, Workers.SERIAL, Monitor.SILENT);
      }
    }
    boolean incomplete = !notes.isEmpty();
    notes.addAll(ConsoleSummary.collectNotes(results));
    return new AnalysisResult(
        directory, StudyDirectory.listFiles(directory), incomplete, results.converged(), notes);
  }

  private static ExportResult exportTables(Settings settings, Path directory, Monitor monitor)
      throws IOException {
    Path outputDirectory = Files.createDirectories(directory.resolve("output"));
    Corpus corpus =
        TransitionExporter.exportTransitions(
            settings,
            outputDirectory.resolve("transitions.csv"),
            Optional.empty(),
            Optional.of(outputDirectory.resolve("tables")),
            /* maskText= */ false,
            /* retainsRows= */ false,
            monitor);
    return new ExportResult(
        directory, StudyDirectory.listFiles(outputDirectory), "", corpus.notes());
  }

  private static PreviewResult runPreview(Settings settings, Monitor monitor) {
    List<InputLayout> layouts = new ArrayList<>(List.of(InputLayout.EMPTY));
    try {
      InputPreview preview = InputPreview.of(settings, monitor, layouts::add);
      return new PreviewResult(layouts.getLast(), preview, null);
    } catch (InputException e) {
      return new PreviewResult(layouts.getLast(), null, e);
    }
  }

  private JobResult runJob(BackgroundJob job) {
    Path directory = tempDirectory.allocatePath();
    try {
      StudyDirectory study = new StudyDirectory(directory, job.uploads);
      return switch (job.type) {
        case PREVIEW -> runPreview(study.addInputs(job.parseReadingOptions()), job);
        case WRITING_TABLES -> exportTables(study.addInputs(job.parseAllOptions()), directory, job);
        case SESSION_PAGES -> {
          Inspection inspection =
              Keymix.inspect(
                  study.addInputs(job.parseAllOptions()), job.resultsDirectory, directory, job);
          yield new ExportResult(
              directory,
              StudyDirectory.listFiles(directory),
              inspection.entryFile(),
              inspection.notes());
        }
        case ANALYSIS -> {
          Settings settings = study.addInputs(job.parseAllOptions());
          study.writeInputs(job);
          yield runAnalysis(settings, directory, job);
        }
      };
    } catch (IOException | RuntimeException | Error e) {
      AtomicOutput.deleteRecursively(directory);
      return new JobFailure(e);
    }
  }
}
