package org.keymix.study;

import java.util.List;

/**
 * The provenance of the input data.
 *
 * @param files every file on disk that the results depend on
 * @param logs the participant and session of each log; empty if the input was a table of intervals
 * @param skipped for each file skipped by --skip-unreadable, its name, line and cause
 * @param passedOver the number of files ignored because they are not logs
 */
public record Provenance(List<File> files, List<Log> logs, List<String> skipped, int passedOver) {
  /** A file with the SHA-256 of its bytes. {@code path} is absolute, so display only the name. */
  public record File(String path, String sha256) {
    public String name() {
      return path.substring(path.lastIndexOf('/') + 1);
    }
  }

  /**
   * One session of a log file. {@code identifiedBy} is the source of the participant ID, such as
   * "the design".
   */
  public record Log(
      String file, String format, String participant, String session, String identifiedBy) {}
}
