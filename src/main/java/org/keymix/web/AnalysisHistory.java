package org.keymix.web;

import java.nio.file.Path;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.keymix.io.AtomicOutput;
import org.keymix.web.JobRunner.AnalysisResult;
import org.keymix.web.JobRunner.ExportResult;

/**
 * The completed analyses of a study, by run number. Numbers are never reused, so a report that is
 * open in a tab links to its own files or to none. Not thread-safe.
 */
final class AnalysisHistory {
  private static final int MAX_RETAINED_RUNS = 5;

  /** {@code exports} is mutable, and keyed by the URL name of their job type. */
  record Run(
      long number, BackgroundJob job, AnalysisResult result, Map<String, ExportResult> exports) {}

  private final NavigableMap<Long, Run> runsByNumber = new TreeMap<>();
  private long lastNumber;
  private long downloadedNumber;
  private long downloadedWithInputsNumber;

  /** Adds the latest run. Earlier runs lose their copies of the inputs, which may be large. */
  void addRun(BackgroundJob job, AnalysisResult result) {
    findLatestRun()
        .ifPresent(run ->
            AtomicOutput.deleteRecursively(
                run.result().directory().resolve(StudyDirectory.INPUT_PREFIX)));
    lastNumber++;
    runsByNumber.put(lastNumber, new Run(lastNumber, job, result, new TreeMap<>()));
    removeOldestRuns(MAX_RETAINED_RUNS);
  }

  /** Adds an export of the latest run, which no other job can have replaced meanwhile. */
  void addExport(BackgroundJob job, ExportResult export) {
    ExportResult replaced =
        findLatestRun().orElseThrow().exports().put(job.type.getUrlName(), export);
    if (replaced != null) {
      AtomicOutput.deleteRecursively(replaced.directory());
    }
  }

  /** Returns the files of the export {@code name} of run {@code number}, if it exists. */
  Optional<Map<String, Path>> findExportFiles(long number, String name) {
    return Optional.ofNullable(runsByNumber.get(number))
        .map(run -> run.exports().get(name))
        .map(ExportResult::files);
  }

  void clearRuns() {
    removeOldestRuns(0);
  }

  private void removeOldestRuns(int retainedCount) {
    while (runsByNumber.size() > retainedCount) {
      Run run = runsByNumber.pollFirstEntry().getValue();
      AtomicOutput.deleteRecursively(run.result().directory());
      run.exports().values().forEach(export -> AtomicOutput.deleteRecursively(export.directory()));
    }
  }

  Optional<Run> findLatestRun() {
    return Optional.ofNullable(runsByNumber.lastEntry()).map(Map.Entry::getValue);
  }

  /** Returns the files of run {@code number}, keyed by relative path. */
  Map<String, Path> getFiles(long number, boolean requiresInputs) {
    Run run = runsByNumber.get(number);
    if (run == null || (requiresInputs && number != lastNumber)) {
      throw new HttpStatusException(
          HttpStatusException.NOT_FOUND,
          "These files of run %d are not available. Use the report in step 4 of the page."
              .formatted(number));
    }
    return run.result().files();
  }

  void markDownloaded(long number, boolean includesInputs) {
    if (includesInputs) {
      downloadedWithInputsNumber = Math.max(downloadedWithInputsNumber, number);
    }
    downloadedNumber = Math.max(downloadedNumber, number);
  }

  boolean isDownloadedWithInputs(Run run) {
    return run.number() == downloadedWithInputsNumber;
  }

  boolean isDownloaded(Run run) {
    return run.number() == downloadedNumber;
  }
}
