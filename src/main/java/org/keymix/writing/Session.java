package org.keymix.writing;

import java.util.Optional;
import org.keymix.logs.KeystrokeLog;

/**
 * One log, with its participant and the result of its replay. It contains no keys from other
 * windows.
 *
 * @param name unique among the sessions, and valid as a file's base name
 * @param file the source file, as the user specified it
 * @param identifiedBy the source of the participant label, such as "the design"
 * @param text the final text, which is approximate unless the replay was {@link #faithful}
 * @param doubt why the replay was not faithful, or empty
 * @param complete whether the log records all inserted text, even if not its position
 * @param otherWindowKeys the number of characters typed outside the writing window
 * @param copyTask the log itself if it is a copy-task log, which is not replayed
 */
public record Session(
    String name,
    String file,
    String format,
    String participant,
    String identifiedBy,
    String text,
    String doubt,
    boolean complete,
    ActionSequence actions,
    int transitions,
    Excluded excluded,
    int otherWindowKeys,
    Optional<KeystrokeLog> copyTask) {

  /** Whether the log accounts for every character of the final text. */
  public boolean faithful() {
    return doubt.isEmpty();
  }
}
