package org.keymix.writing.replay;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.keymix.io.InputFile;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.table.Labels;
import org.keymix.writing.LogOptions;

/**
 * A replayed log whose participant is not yet resolved. Its events are not retained.
 *
 * @param loggedParticipant the participant recorded by the logger, or empty
 * @param loggedSession the session recorded by the logger, or empty
 * @param fingerprint a hash that is equal for logs with the same characters at the same times, in
 *     any format
 * @param note the reader's message for the user, or empty
 */
public record ReplayedLog(
    InputFile source,
    String format,
    String part,
    String loggedParticipant,
    String loggedSession,
    List<Map<String, String>> trials,
    long fingerprint,
    String note,
    LogReplayer replay,
    Optional<KeystrokeLog> copyTask) {

  public static ReplayedLog of(InputFile source, KeystrokeLog log, LogOptions options) {
    boolean isCopyTask = log.copyTask() != null;
    String loggedParticipant = log.participant().strip();
    List<LogEvent> events = isCopyTask ? List.of() : log.events();
    WritingWindowDetector windowDetector =
        new WritingWindowDetector(
            events, options.window(), log.metadata().getOrDefault("__MainDocument", ""));
    LogReplayer replay = new LogReplayer(events, windowDetector, options);
    Optional<String> error = windowDetector.describeAmbiguity().or(replay::describeImplausibility);
    if (error.isPresent()) {
      throw source.createError(
          (log.sessionId().isEmpty() ? "" : "in session " + log.sessionId() + ", ") + error.get());
    }
    return new ReplayedLog(
        source,
        log.format(),
        log.sessionId(),
        loggedParticipant.equalsIgnoreCase("Anonymous") ? "" : loggedParticipant,
        log.metadata().getOrDefault("Session", ""),
        log.trials(),
        computeFingerprint(log.events()),
        log.getNote(),
        replay,
        isCopyTask ? Optional.of(log) : Optional.empty());
  }

  /** Returns the level of {@code factor} if all trials have the same one, else the empty string. */
  public String getConstantLevel(String factor) {
    String key = Labels.toNameKey(factor);
    List<String> levels =
        trials.stream()
            .flatMap(trial -> trial.entrySet().stream())
            .filter(column -> Labels.toNameKey(column.getKey()).equals(key))
            .map(Map.Entry::getValue)
            .distinct()
            .toList();
    return levels.size() == 1 ? levels.getFirst() : "";
  }

  /** Whether the log contains typed characters to analyse. */
  public boolean hasTyping() {
    return replay.getKeyCount() > 0 || (copyTask.isPresent() && fingerprint != 0);
  }

  private static long computeFingerprint(List<LogEvent> events) {
    long hash = 0;
    double firstPressTime = Double.NaN;
    for (LogEvent event : events) {
      if (event instanceof KeyPress press && press.insertsCharacter()) {
        firstPressTime = Double.isNaN(firstPressTime) ? press.time() : firstPressTime;
        hash = Long.rotateLeft(hash, 29) + press.text().hashCode();
        hash =
            (hash * 0x9E3779B97F4A7C15L + Math.round(press.time() - firstPressTime))
                * 0xBF58476D1CE4E5B9L;
      }
    }
    return hash;
  }
}
