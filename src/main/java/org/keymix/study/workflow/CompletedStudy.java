package org.keymix.study.workflow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.keymix.io.AtomicOutput;
import org.keymix.model.Preset;
import org.keymix.run.Monitor;
import org.keymix.run.StageFailures;
import org.keymix.run.Workers;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.StudyFile;
import org.keymix.study.data.StudyInputs;
import org.keymix.table.CsvOutput;
import org.keymix.util.ListTransforms;

/** A completed study: its results and its output files. */
public final class CompletedStudy {
  private static final String[] STANDARD_OUTPUT_FILES = {
    StudyFile.FILE_NAME,
    "parameters.csv",
    "cells.csv",
    "contrasts.csv",
    "participants.csv",
    "convergence.csv",
    "exclusions.csv",
    Storage.RESULTS_FILE
  };

  /** Writes additional files, such as the report, into the output directory. */
  @FunctionalInterface
  public interface ExtraOutputWriter {
    ExtraOutputWriter NONE = (results, directory, workers, monitor) -> {};

    void writeFiles(Results results, Path directory, Workers workers, Monitor monitor)
        throws IOException;
  }

  private final Results results;
  private final Map<String, AtomicOutput.OutputContent> tables;
  private final List<Path> protectedPaths;
  private final Workers workers;

  private final @Nullable SamplingOutcome sampling;

  /** The requested mode and the failures of a run that sampled, rather than loaded, its results. */
  record SamplingOutcome(RunMode mode, StageFailures failures) {}

  CompletedStudy(
      Results results,
      Map<String, AtomicOutput.OutputContent> tables,
      List<Path> studyFile,
      Workers workers,
      @Nullable SamplingOutcome sampling) {
    this.results = results;
    this.tables = tables;
    this.protectedPaths = listProtectedPaths(studyFile, results.settings(), results.sources());
    this.workers = workers;
    this.sampling = sampling;
  }

  private static List<Path> listProtectedPaths(
      List<Path> studyFile, Settings settings, Provenance sources) {
    return ListTransforms.concatLists(
        ListTransforms.concatLists(studyFile, StudyInputs.listInputPaths(settings)),
        sources.files().stream().map(file -> Path.of(file.path())).toList());
  }

  /**
   * Fits the models of {@code mode}.
   *
   * @param outputDirectory where the output will be written, which is checked before sampling
   */
  public static CompletedStudy runStudy(
      Settings settings, RunMode mode, Optional<Path> outputDirectory, Monitor monitor) {
    StudyRequest request = StudyRequest.of(settings);
    return runPipeline(
        settings, request, mode, outputDirectory, request.settings().createWorkers(), monitor);
  }

  /** Fits and compares all models on the caller's {@code workers}. */
  public static CompletedStudy runAnalysis(Settings settings, Workers workers, Monitor monitor) {
    return runPipeline(
        settings, StudyRequest.of(settings), RunMode.ANALYSE, Optional.empty(), workers, monitor);
  }

  /**
   * Loads the results in {@code directory} without sampling, and rejects them if the data or
   * settings have changed.
   *
   * @param overrides additional contrasts, the type of Bayes factor to show, and the thread count
   */
  public static CompletedStudy loadStored(Path directory, Settings overrides) {
    return StoredStudyLoader.loadStudy(directory, overrides);
  }

  /**
   * Fails before any computation if the output could not be written to {@code directory}.
   *
   * @param extraPaths the files and subdirectories that an {@link ExtraOutputWriter} will write
   */
  public static void checkOutputDirectory(Path directory, Settings settings, String... extraPaths) {
    List<Path> inputs =
        settings.inputs().stream()
            .filter(input ->
                !AtomicOutput.isUnmodifiedOutput(input)
                    && !Files.exists(input.resolve(Storage.RESULTS_FILE)))
            .toList();
    AtomicOutput.forDirectory(directory, inputs)
        .requireWritable(STANDARD_OUTPUT_FILES)
        .requireWritable(extraPaths);
  }

  private static CompletedStudy runPipeline(
      Settings requestedSettings,
      StudyRequest request,
      RunMode requestedMode,
      Optional<Path> outputDirectory,
      Workers workers,
      Monitor monitor) {
    // analyse accepts any study file. One with a count model was written by fit, so run it as fit.
    boolean repeatsFit =
        !requestedSettings.isSet(Option.MODEL)
            && Preset.named(request.settings().get(Option.MODEL)).isCount();
    RunMode mode = repeatsFit ? RunMode.FIT : requestedMode;
    AnalysisPipeline pipeline = new AnalysisPipeline(request.settings(), mode, workers, monitor);
    Results results =
        pipeline.runStages(
            request,
            prepared ->
                outputDirectory.ifPresent(directory ->
                    OutputPreflight.checkOutput(
                        directory,
                        listProtectedPaths(
                            request.protectedFiles(), prepared.settings(), prepared.provenance()),
                        prepared.plans(),
                        mode,
                        prepared.settings().getSampling().getInitialDrawCount()
                            * prepared.settings().getSampling().chainCount())));
    Map<String, AtomicOutput.OutputContent> tables = new TreeMap<>();
    pipeline
        .getOutputTables()
        .forEach((name, table) ->
            tables.put(name, path -> CsvOutput.writeTable(table.get(), path, workers)));
    return new CompletedStudy(
        results,
        tables,
        request.protectedFiles(),
        workers,
        new SamplingOutcome(mode, pipeline.getFailures()));
  }

  public Results getResults() {
    return results;
  }

  /** Returns the results, or throws {@link StudyOutput#createPartialFailure} if any is missing. */
  public Results requireAllResults() {
    if (sampling != null && !sampling.failures.isEmpty()) {
      throw StudyOutput.createPartialFailure(results, sampling.failures, Optional.empty(), "");
    }
    return results;
  }

  /**
   * Writes all files to {@code directory}. After a failure, newly sampled results are written as
   * far as they are finished, and earlier output is unchanged.
   */
  public void writeOutput(Path directory, ExtraOutputWriter extraWriter, Monitor monitor) {
    StudyOutput output = new StudyOutput(results, tables, extraWriter, protectedPaths, workers);
    if (sampling == null) {
      output.writeAllFiles(directory, monitor);
    } else {
      output.writeFinishedFiles(directory, sampling.mode, sampling.failures, monitor);
    }
  }
}
