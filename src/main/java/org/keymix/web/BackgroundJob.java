package org.keymix.web;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.keymix.run.Monitor;
import org.keymix.study.Settings;
import org.keymix.web.UploadStore.Upload;

/** The inputs, progress and cancellation state of a queued or running job. */
final class BackgroundJob implements Monitor {
  enum JobType {
    PREVIEW,
    ANALYSIS,
    /** This and the following types export typed text, so they run only on request. */
    WRITING_TABLES,
    SESSION_PAGES;

    /** The name of the type's action, and of the directory and zip of an export. */
    String getUrlName() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** A snapshot of the job, serialised for the page. */
  record JobProgress(JobType type, String stage, double fraction, boolean cancelled) {}

  final JobType type;
  final List<Upload> uploads;
  final FormValues formValues;

  /** The results to which an export belongs; empty for other jobs. */
  final Optional<Path> resultsDirectory;

  private volatile String stage = "Reading the data";
  private volatile double fraction;
  private volatile boolean cancelled;

  BackgroundJob(
      JobType type, List<Upload> uploads, FormValues formValues, Optional<Path> resultsDirectory) {
    this.resultsDirectory = resultsDirectory;
    this.type = type;
    this.uploads = uploads;
    this.formValues = formValues;
  }

  @Override
  public void progress(String stage, double fraction) {
    this.stage = stage;
    this.fraction = fraction;
  }

  @Override
  public boolean cancelled() {
    return cancelled;
  }

  Settings parseAllOptions() {
    return formValues.toSettings(_ -> true);
  }

  /** Omits malformed values, whose errors appear at their fields while the preview remains. */
  Settings parseReadingOptions() {
    Set<String> invalidNames = SettingErrors.collectSyntaxErrors(formValues).keySet();
    return formValues.toSettings(
        option -> FormValues.affectsReading(option) && !invalidNames.contains(option.name()));
  }

  void requestCancellation() {
    cancelled = true;
  }

  JobProgress getProgress() {
    return new JobProgress(type, stage, fraction, cancelled);
  }
}
