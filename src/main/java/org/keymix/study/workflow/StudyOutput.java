package org.keymix.study.workflow;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import org.keymix.io.AtomicOutput;
import org.keymix.io.AtomicOutput.OutputContent;
import org.keymix.io.InputFileSet;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.StageFailures;
import org.keymix.run.Workers;
import org.keymix.study.PartialResultsException;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Storage;
import org.keymix.study.StudyFile;
import org.keymix.study.export.ResultCsvWriter;
import org.keymix.study.workflow.CompletedStudy.ExtraOutputWriter;
import org.keymix.util.ListTransforms;

/** Writes the output directory of a study: all of its files, or those that can be written. */
record StudyOutput(
    Results results,
    Map<String, OutputContent> tables,
    ExtraOutputWriter extraWriter,
    List<Path> protectedPaths,
    Workers workers) {
  private static final String REPORT = "the report";
  private static final String SUMMARY_FILES = "the CSV files of the estimates";
  private static final String PARTIAL_DIRECTORY_NAME = "partial";
  private static final double START_FRACTION =
      AnalysisPipeline.READING_PROGRESS_FRACTION + AnalysisPipeline.FITTING_PROGRESS_FRACTION;

  /** Writes all files to {@code directory}, or none on failure. */
  void writeAllFiles(Path directory, Monitor monitor) {
    writeFiles(directory, new StageFailures(), monitor);
  }

  /**
   * Writes all files to {@code directory} if nothing has failed. Otherwise writes the finished
   * results without replacing earlier output, and throws {@link #createPartialFailure}.
   *
   * @param fitFailures the models and summaries that are missing from the results
   */
  void writeFinishedFiles(
      Path directory, RunMode requestedMode, StageFailures fitFailures, Monitor monitor) {
    StageFailures fileFailures = new StageFailures();
    StageFailures failures = new StageFailures();
    failures.addAll(fitFailures);
    List<Path> candidates = new ArrayList<>();
    if (!Files.exists(directory.resolve(InputFileSet.OUTPUT_MANIFEST_NAME))) {
      candidates.add(directory);
    }
    candidates.add(findUnusedSubdirectory(directory));
    candidates.add(Path.of(System.getProperty("java.io.tmpdir"), "keymix-" + UUID.randomUUID()));
    Optional<Throwable> writeFailure = Optional.empty();
    if (fitFailures.isEmpty()) {
      try {
        writeFiles(directory, fileFailures, monitor);
        return;
      } catch (RuntimeException | Error e) {
        writeFailure = Optional.of(e);
        if (e instanceof InputException) {
          candidates.remove(directory);
        }
      }
    }
    if (monitor.cancelled() && results.complete()) {
      fileFailures.addFailure(REPORT, new CancellationException());
    }
    Path savedDirectory = writeToFirstWritable(candidates, fileFailures);
    failures.addAll(fileFailures);
    if (failures.isEmpty()) {
      if (savedDirectory.equals(directory)) {
        monitor.progress("Writing the results", 1);
        return; // Every file was finished when the run was cancelled.
      }
      failures.addFailure("the output in " + directory, writeFailure.orElseThrow());
    }
    boolean needsSampling =
        !fitFailures.isEmpty()
            || fileFailures.getCauses().keySet().stream()
                .anyMatch(name -> !name.equals(REPORT) && !name.equals(SUMMARY_FILES));
    String command =
        !needsSampling
            ? "report " + savedDirectory
            : requestedMode.getCommandName() + " " + savedDirectory.resolve(StudyFile.FILE_NAME);
    throw createPartialFailure(
        results,
        failures,
        Optional.of(savedDirectory),
        "The finished results are in %s. To complete them%s, run: keymix %s --out %s"
            .formatted(
                savedDirectory, needsSampling ? "" : " without sampling", command, directory));
  }

  private static Path findUnusedSubdirectory(Path directory) {
    return Stream.iterate(1, index -> index + 1)
        .map(index -> directory.resolve(PARTIAL_DIRECTORY_NAME + (index == 1 ? "" : "-" + index)))
        .filter(path -> !Files.exists(path))
        .findFirst()
        .orElseThrow();
  }

  /** Retries without each part that fails, and in the next directory after an I/O error. */
  private Path writeToFirstWritable(List<Path> candidates, StageFailures fileFailures) {
    for (int index = 0; ; ) {
      int failureCount = fileFailures.getCauses().size();
      try {
        writeFiles(candidates.get(index), fileFailures, Monitor.SILENT);
        return candidates.get(index);
      } catch (RuntimeException | Error e) {
        if (fileFailures.getCauses().size() == failureCount && ++index == candidates.size()) {
          throw e;
        }
      }
    }
  }

  /** Omits the parts named in {@code fileFailures}, and adds to it any that fails. */
  private void writeFiles(Path directory, StageFailures fileFailures, Monitor monitor) {
    String studyFile =
        new StudyFile(results.settings(), results.sources().files()).formatToml(directory);
    Map<String, OutputContent> parts = new LinkedHashMap<>();
    parts.put(
        REPORT,
        staged ->
            extraWriter.writeFiles(
                results, staged, workers, monitor.between(START_FRACTION, 0.99)));
    parts.put(
        Storage.RESULTS_FILE,
        staged -> Storage.writeResults(results, studyFile, List.copyOf(tables.keySet()), staged));
    parts.put(SUMMARY_FILES, staged -> ResultCsvWriter.writeResults(results, staged));
    parts.put(
        StudyFile.FILE_NAME,
        staged -> Files.writeString(staged.resolve(StudyFile.FILE_NAME), studyFile));
    tables.forEach((name, content) ->
        parts.put(
            name,
            staged -> {
              Files.createDirectories(staged.resolve(name).getParent());
              content.writeTo(staged.resolve(name));
            }));
    parts.keySet().removeAll(fileFailures.getCauses().keySet());
    List<Map.Entry<String, OutputContent>> entries = List.copyOf(parts.entrySet());
    monitor.progress("Writing the results", START_FRACTION);
    AtomicOutput.forDirectory(directory, protectedPaths)
        .writeDirectory(staged -> {
          workers.forEachIndex(
              entries.size(), i -> writePart(entries.get(i), staged, fileFailures, monitor));
          monitor.check();
        });
    monitor.progress("Writing the results", 1);
  }

  private static void writePart(
      Map.Entry<String, OutputContent> part,
      Path stagedDirectory,
      StageFailures fileFailures,
      Monitor monitor) {
    monitor.check();
    try {
      part.getValue().writeTo(stagedDirectory);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (UncheckedIOException | CancellationException e) {
      throw e;
    } catch (RuntimeException | Error e) {
      fileFailures.addFailure(part.getKey(), e);
      throw e;
    }
  }

  /**
   * Returns a {@link PartialResultsException}, as the cause of a {@link CancellationException} if
   * the run was cancelled.
   *
   * @param advice the sentences that follow the list of {@code failures}
   */
  static RuntimeException createPartialFailure(
      Results results, StageFailures failures, Optional<Path> savedDirectory, String advice) {
    List<String> lines = new ArrayList<>();
    ListTransforms.groupBy(
            List.copyOf(failures.getCauses().entrySet()),
            failure ->
                failure.getValue() instanceof CancellationException
                    ? "The run was cancelled."
                    : Failure.of(failure.getValue()).message().strip())
        .forEach((reason, group) ->
            lines.add(
                "Missing: %s. %s"
                    .formatted(
                        String.join(", ", group.stream().map(Map.Entry::getKey).toList()),
                        reason)));
    lines.add(advice);
    String message = String.join("\n", lines).strip();
    List<Throwable> causes = List.copyOf(failures.getCauses().values());
    PartialResultsException failure =
        new PartialResultsException(
            message, causes.getFirst(), results, savedDirectory.orElse(null));
    if (causes.stream().noneMatch(CancellationException.class::isInstance)) {
      return failure;
    }
    CancellationException cancellation = new CancellationException(message);
    cancellation.initCause(failure);
    return cancellation;
  }
}
