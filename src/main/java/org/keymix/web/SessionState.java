package org.keymix.web;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.keymix.io.AtomicOutput;
import org.keymix.io.OutputWriteException;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.workflow.Failure;
import org.keymix.study.workflow.InputLayout;
import org.keymix.study.workflow.InputPreview;
import org.keymix.web.BackgroundJob.JobType;
import org.keymix.web.JobRunner.AnalysisResult;
import org.keymix.web.JobRunner.JobFailure;
import org.keymix.web.JobRunner.JobResult;
import org.keymix.web.JobRunner.PreviewResult;
import org.keymix.web.PreviewState.Freshness;
import org.keymix.web.UploadStore.Upload;
import org.keymix.web.UploadStore.UploadLabel;
import org.keymix.writing.corpus.DesignGrid;
import org.keymix.writing.synthetic.SimulatedLogs;

/**
 * The state and operations of the page. The state is held on the server, so that it survives a page
 * reload.
 */
final class SessionState implements AutoCloseable {
  /** An upload, as serialised for the page's file list. */
  record UploadView(
      String id, UploadLabel label, long byteCount, boolean ignored, boolean edited) {}

  /**
   * The last completed analysis, as serialised for the page.
   *
   * @param upToDate whether the uploads and form values are unchanged since it started
   * @param incomplete whether a stage failed or was cancelled; the first note gives the cause
   * @param exports the finished exports, keyed by URL name
   */
  record AnalysisOutcome(
      long sequenceNumber,
      boolean upToDate,
      boolean incomplete,
      boolean converged,
      List<String> notes,
      List<String> wordFiles,
      Map<String, ExportView> exports) {}

  record ExportView(String entryFile, List<String> notes) {}

  /**
   * The failure of a job.
   *
   * @param fileName null unless a single upload caused it
   * @param option null unless a setting caused it
   */
  record JobError(
      String message, @Nullable String fileName, @Nullable String option, boolean cancelled) {}

  /**
   * The part of the state that changes only when {@code version} is incremented.
   *
   * @param studyNumber incremented when a study is discarded
   * @param simulated whether the uploads are the demo data
   * @param listItems the parsed items of each list in {@code formValues}
   * @param reportLevels the levels of each factor in --report-levels
   * @param notices changes to the settings that the user did not make directly
   */
  record SessionView(
      long studyNumber,
      List<UploadView> uploads,
      boolean simulated,
      Map<String, String> formValues,
      Map<String, List<String>> listItems,
      Map<String, List<String>> reportLevels,
      Map<String, ColumnSelection> columnSelections,
      Map<String, String> validationErrors,
      List<String> notices,
      Freshness previewFreshness,
      InputLayout layout,
      @Nullable InputPreview preview,
      @Nullable JobError previewError,
      @Nullable JobError analysisError,
      @Nullable JobError exportError,
      @Nullable AnalysisOutcome lastAnalysis) {}

  /** {@code view} is null if the client already has this {@code version}. */
  record SessionSnapshot(
      long version, BackgroundJob.@Nullable JobProgress job, @Nullable SessionView view) {}

  private final TempDirectory tempDirectory;
  private final UploadStore uploads;
  private final JobRunner jobRunner;
  private final AnalysisHistory history = new AnalysisHistory();
  private final List<String> notices = new ArrayList<>();

  private long version;
  private long studyNumber;
  private FormValues formValues = FormValues.EMPTY;
  private boolean simulated;
  private @Nullable BackgroundJob job;
  private PreviewState previewState = PreviewState.EMPTY;
  private @Nullable JobError analysisError;
  private @Nullable JobError exportError;

  SessionState(TempDirectory tempDirectory, UploadStore.UploadLimits limits) {
    this.tempDirectory = tempDirectory;
    this.uploads = new UploadStore(tempDirectory, limits);
    this.jobRunner = new JobRunner(tempDirectory);
  }

  UploadStore.UploadLimits getUploadLimits() {
    return uploads.getLimits();
  }

  synchronized SessionSnapshot getSnapshot(String clientVersion) {
    SessionView view = clientVersion.equals(Long.toString(version)) ? null : buildView();
    return new SessionSnapshot(version, job == null ? null : job.getProgress(), view);
  }

  synchronized boolean hasActiveJob() {
    return job != null;
  }

  synchronized Map<String, Path> getResultFiles(long runNumber, boolean requiresInputs) {
    return history.getFiles(runNumber, requiresInputs);
  }

  synchronized Optional<Map<String, Path>> findExportFiles(long runNumber, String name) {
    return history.findExportFiles(runNumber, name);
  }

  synchronized void markDownloaded(long runNumber, boolean includesInputs) {
    history.markDownloaded(runNumber, includesInputs);
  }

  /** Returns the design that was written from the grid, or null if there is none. */
  @Nullable Path getEditedDesign() {
    return uploads
        .findDesign()
        .filter(design -> design.label().isEditedDesign())
        .map(Upload::storedPath)
        .orElse(null);
  }

  /**
   * Stores and registers an uploaded file, or restores the study if it is a study archive.
   *
   * @param contentLength the declared size in bytes, or negative if unknown
   * @param isSoleUpload whether the user uploaded no other file with it
   */
  void addUpload(
      UploadLabel label,
      long contentLength,
      boolean isSoleUpload,
      Confirmations confirmations,
      InputStream content)
      throws IOException {
    prepareForUpload(label, confirmations);
    uploads.requireCapacity(label.name(), label.isIgnored() ? 0 : contentLength);
    Upload upload = uploads.storeFile(label, content);
    StudyArchive.RestoredStudy restored;
    try {
      restored = StudyArchive.restoreStudy(upload, isSoleUpload, uploads).orElse(null);
    } catch (IOException | RuntimeException e) {
      uploads.deleteUpload(upload);
      throw e;
    }
    if (restored == null) {
      uploads.registerOrExtract(upload, isSoleUpload, confirmations);
    } else {
      uploads.deleteUpload(upload);
      restoreStudy(restored, confirmations);
    }
    invalidatePreview();
  }

  /**
   * Restores the study in the directory {@code name}, whose {@code files} are in {@code content}.
   */
  void restoreUnpackedStudy(
      String name,
      List<StudyArchive.UnpackedFile> files,
      Confirmations confirmations,
      InputStream content)
      throws IOException {
    uploads.requireCapacity(
        name, files.stream().mapToLong(file -> Math.abs(file.byteCount())).sum());
    Path archive = tempDirectory.allocatePath();
    try {
      StudyArchive.repackFiles(files, content, archive);
      try (InputStream in = Files.newInputStream(archive)) {
        UploadLabel label = new UploadLabel(name + ".zip", UploadStore.DATA_ROLE, "");
        addUpload(label, -1, /* isSoleUpload= */ true, confirmations, in);
      }
    } finally {
      AtomicOutput.deleteRecursively(archive);
    }
  }

  /** Removing the last data file ends the study, so that nothing of it affects the next one. */
  synchronized void removeUploads(Predicate<Upload> filter, Confirmations confirmations) {
    requireNoAnalysis();
    List<Upload> files = uploads.listUploads();
    List<Upload> data = files.stream().filter(upload -> upload.label().isData()).toList();
    if (!data.isEmpty() && data.stream().allMatch(filter)) {
      if (!formValues.equals(FormValues.EMPTY)
          || history.findLatestRun().isPresent()
          || files.stream().anyMatch(file -> !file.label().role().equals(UploadStore.DATA_ROLE))) {
        confirmLossOfStudy("Removing the last data file", confirmations);
      }
      discardStudy();
      return;
    }
    if (files.stream().filter(filter).anyMatch(upload -> upload.label().isEditedDesign())) {
      confirmations.requireAccepted(
          Confirmations.Loss.DESIGN, "Removing the design discards your edits of the grid.");
    }
    invalidatePreview();
    uploads.removeMatching(filter);
  }

  synchronized void useAsDesign(String id, Confirmations confirmations) throws IOException {
    requireNoAnalysis();
    uploads.useAsDesign(id, confirmations);
    invalidatePreview();
  }

  /** Applies {@code edits} to the grid, which then replaces the design. */
  synchronized void editGrid(List<DesignGrid.GridEdit> edits) throws IOException {
    requireNoAnalysis();
    InputLayout layout = previewState.layout();
    if (layout.grid() == null || previewState.freshness() == Freshness.OUTDATED) {
      throw new HttpStatusException(
          HttpStatusException.CONFLICT,
          "The files or settings have changed. Repeat the edit once they have been read.");
    }
    DesignGrid grid = layout.grid().applyEdits(edits);
    uploads.storeEditedDesign(grid);
    invalidatePreview();
    previewState = previewState.withFreshness(Freshness.GRID_EDITED, layout.withGrid(grid));
  }

  /** Applies the text of the field of {@code option}, or pasted options if that is null. */
  synchronized void applyText(@Nullable Option<?> option, String text) {
    PastedText pastedText = new PastedText(option, text);
    updateFormValues(pastedText::applyTo);
    for (Option<?> fileOption : pastedText.getFileOptions()) {
      notices.add(
          fileOption + " was not applied, because it names a file. Choose it at its field.");
    }
  }

  synchronized void updateFormValues(UnaryOperator<FormValues> update) {
    requireNoAnalysis();
    FormValues previous = formValues;
    formValues = update.apply(previous);
    notices.clear();
    analysisError = null;
    version++;
    if (!formValues.hasSameReadingOptions(previous)) {
      invalidatePreview();
    }
  }

  synchronized void resetSession(Confirmations confirmations) {
    requireNoAnalysis();
    confirmLossOfStudy("Starting again", confirmations);
    discardStudy();
  }

  /** Requires confirmation of {@code action}, unless a download has the study as it is now. */
  synchronized void confirmLossOfStudy(String action, Confirmations confirmations) {
    Optional<AnalysisHistory.Run> run = history.findLatestRun();
    List<String> losses = new ArrayList<>();
    if (job != null && job.type != JobType.PREVIEW) {
      losses.add("the run in progress");
    }
    if (run.filter(Predicate.not(history::isDownloaded)).isPresent()) {
      losses.add("the results, which you have not downloaded");
    }
    if (!uploads.listUploads().isEmpty()
        && run.filter(history::isDownloadedWithInputs).filter(this::isUpToDate).isEmpty()) {
      losses.add(
          simulated ? "the demo's files and settings" : "the files and settings on this page");
      if (getEditedDesign() != null) {
        losses.add("your edits of the grid");
      }
    }
    if (!losses.isEmpty()) {
      confirmations.requireAccepted(
          Confirmations.Loss.STUDY, action + " discards:\n• " + String.join("\n• ", losses));
    }
  }

  /** Resets the session, and loads the files and the factor of {@code keymix demo}. */
  void loadDemo(Confirmations confirmations) throws IOException {
    resetSession(confirmations);
    SimulatedLogs.SimulatedStudyDesign plan =
        SimulatedLogs.SimulatedStudyDesign.createTwoGroupDesign();
    Path directory = tempDirectory.allocatePath();
    try {
      SimulatedLogs.writeStudy(directory, plan, Settings.of().get(Option.SEED));
      for (Map.Entry<String, Path> file : StudyDirectory.listFiles(directory).entrySet()) {
        try (InputStream in = Files.newInputStream(file.getValue())) {
          addUpload(
              new UploadLabel(file.getKey(), UploadStore.DATA_ROLE, ""),
              -1,
              false,
              Confirmations.NONE,
              in);
        }
      }
    } finally {
      AtomicOutput.deleteRecursively(directory);
    }
    synchronized (this) {
      updateFormValues(
          values -> values.withValue(Option.BY, plan.factor()).withValue(Option.SIMULATED, "true"));
      simulated = true;
    }
  }

  synchronized void startJob(JobType type) {
    requireNoAnalysis();
    List<Upload> files = uploads.listUploads();
    if (files.stream().noneMatch(upload -> upload.label().role().equals(UploadStore.DATA_ROLE))) {
      throw new InputException("There is no input. Add logs or a table of intervals.");
    }
    Optional<Path> resultsDirectory = Optional.empty();
    if (type != JobType.PREVIEW && type != JobType.ANALYSIS) {
      resultsDirectory =
          history.findLatestRun().filter(this::isUpToDate).map(run -> run.result().directory());
      if (resultsDirectory.isEmpty()) {
        throw new InputException("Run the analysis with the current files and settings first.");
      }
    }
    cancelJob();
    BackgroundJob newJob = new BackgroundJob(type, files, formValues, resultsDirectory);
    job = newJob;
    analysisError = null;
    exportError = null;
    version++;
    jobRunner.submitJob(newJob, result -> completeJob(newJob, result));
  }

  synchronized void cancelJob() {
    if (job != null) {
      job.requestCancellation();
    }
  }

  /** Cancels the job, and waits until it has released its files. */
  @Override
  public void close() {
    cancelJob();
    jobRunner.close();
  }

  private synchronized void completeJob(BackgroundJob completedJob, JobResult result) {
    // A cancelled analysis must not replace the report of a complete one.
    if (result instanceof AnalysisResult partial
        && completedJob.cancelled()
        && history.findLatestRun().isPresent()) {
      AtomicOutput.deleteRecursively(partial.directory());
      result = new JobFailure(new CancellationException());
    }
    if (result instanceof AnalysisResult analysis) {
      history.addRun(completedJob, analysis);
    } else if (result instanceof JobRunner.ExportResult export) {
      history.addExport(completedJob, export);
    }
    if (completedJob.equals(job)) {
      job = null;
      if (completedJob.type == JobType.PREVIEW && completedJob.cancelled()) {
        invalidatePreview();
      } else if (result instanceof PreviewResult previewResult) {
        acceptPreview(previewResult);
      } else if (result instanceof JobFailure(Throwable cause)) {
        if (completedJob.type == JobType.PREVIEW) {
          previewState =
              new PreviewState(
                  Freshness.CURRENT,
                  InputLayout.EMPTY,
                  null,
                  toJobError(cause),
                  previewState.lastValidPreview());
        } else if (completedJob.type == JobType.ANALYSIS) {
          analysisError = toJobError(cause);
        } else {
          exportError = toJobError(cause);
        }
      }
    }
    version++;
  }

  private void acceptPreview(PreviewResult result) {
    InputPreview previous = previewState.lastValidPreview();
    InputPreview current = result.preview();
    if (previous != null && current != null) {
      formValues = ColumnSelection.removeObsoleteNames(formValues, previous, current, notices);
    }
    previewState =
        new PreviewState(
            Freshness.CURRENT,
            result.layout(),
            current,
            result.error() == null ? null : toJobError(result.error()),
            current == null ? previous : current);
  }

  private JobError toJobError(Throwable failure) {
    String message = formatFailure(failure);
    if (failure instanceof InputException inputError) {
      Optional<Option<?>> cause = SettingErrors.findCause(message, formValues);
      return new JobError(
          cause.map(option -> SettingErrors.prependName(option, message)).orElse(message),
          inputError.getFileName(),
          cause.map(Option::name).orElse(null),
          /* cancelled= */ false);
    }
    return new JobError(message, null, null, failure instanceof CancellationException);
  }

  /**
   * Formats {@code failure} as the command line does, except for write errors, whose command-line
   * message refers to --out.
   */
  String formatFailure(Throwable failure) {
    if (failure instanceof IOException
        || failure instanceof UncheckedIOException
        || failure instanceof OutputWriteException) {
      return tempDirectory.formatWriteFailure(failure);
    }
    return Failure.of(failure).message();
  }

  private SessionView buildView() {
    InputPreview preview = previewState.preview();
    return new SessionView(
        studyNumber,
        uploads.listUploads().stream()
            .map(upload ->
                new UploadView(
                    upload.getId(),
                    upload.label(),
                    upload.byteCount(),
                    upload.label().isIgnored(),
                    upload.label().isEditedDesign()))
            .toList(),
        simulated,
        formValues.textByOption(),
        formValues.listSetOptions().stream()
            .filter(option -> option.kind() == Option.Kind.LIST)
            .collect(Collectors.toMap(Option::name, formValues::getItems)),
        formValues.getItemsByKey(Option.REPORT_LEVELS),
        preview == null ? Map.of() : ColumnSelection.listSelections(preview, formValues),
        SettingErrors.collectSyntaxErrors(formValues),
        List.copyOf(notices),
        previewState.freshness(),
        previewState.layout(),
        preview,
        previewState.error(),
        analysisError,
        exportError,
        history.findLatestRun().map(this::buildOutcome).orElse(null));
  }

  private AnalysisOutcome buildOutcome(AnalysisHistory.Run run) {
    Map<String, ExportView> exports = new TreeMap<>();
    run.exports()
        .forEach((name, export) ->
            exports.put(name, new ExportView(export.entryFile(), export.notes())));
    return new AnalysisOutcome(
        run.number(),
        isUpToDate(run),
        run.result().incomplete(),
        run.result().converged(),
        run.result().notes(),
        run.result().files().keySet().stream().filter(name -> name.endsWith(".docx")).toList(),
        exports);
  }

  private boolean isUpToDate(AnalysisHistory.Run run) {
    return run.job().uploads.equals(uploads.listUploads())
        && run.job().formValues.equals(formValues);
  }

  /** Data replace the demo, so that the two are never mixed. Other files apply to the demo. */
  private synchronized void prepareForUpload(UploadLabel label, Confirmations confirmations) {
    requireNoAnalysis();
    if (simulated && label.role().equals(UploadStore.DATA_ROLE)) {
      confirmLossOfStudy("Adding your own data", confirmations);
      discardStudy();
    }
  }

  private synchronized void restoreStudy(
      StudyArchive.RestoredStudy restored, Confirmations confirmations) throws IOException {
    try {
      requireNoAnalysis();
      confirmLossOfStudy("Restoring this download", confirmations);
      uploads.replaceAll(restored.files());
    } catch (IOException | RuntimeException e) {
      restored.files().forEach(uploads::deleteUpload);
      throw e;
    }
    beginStudy(restored.formValues());
  }

  private void discardStudy() {
    uploads.removeMatching(_ -> true);
    beginStudy(FormValues.EMPTY);
  }

  /** Resets all state of a study other than its uploads. */
  private void beginStudy(FormValues initialValues) {
    invalidatePreview();
    studyNumber++;
    formValues = initialValues;
    simulated = false;
    previewState = PreviewState.EMPTY;
    notices.clear();
    exportError = null;
    history.clearRuns();
  }

  /** Marks the preview as outdated, and cancels any preview job, whose result would be stale. */
  private synchronized void invalidatePreview() {
    if (job != null && job.type == JobType.PREVIEW) {
      job.requestCancellation();
      job = null;
    }
    previewState = previewState.withFreshness(Freshness.OUTDATED, previewState.layout());
    analysisError = null;
    version++;
  }

  private synchronized void requireNoAnalysis() {
    if (job != null && job.type != JobType.PREVIEW) {
      throw new HttpStatusException(
          HttpStatusException.CONFLICT, "The analysis is running. Wait for it, or cancel it.");
    }
  }
}
