package org.keymix.writing;

/**
 * Counts, by reason, of the intervals that begin at a character but are not transitions.
 *
 * @param focusLeft the focus left the writing window during the interval
 * @param heldKey the interval begins or ends at an auto-repeated character, which is not a key
 *     press
 * @param brokenLog events in the interval are missing, unknown or contradict the replay, or the
 *     logger's clock ran backwards
 */
public record Excluded(long focusLeft, long heldKey, long brokenLog) {
  public static final Excluded NONE = new Excluded(0, 0, 0);

  public long total() {
    return focusLeft + heldKey + brokenLog;
  }

  public Excluded plus(Excluded other) {
    return new Excluded(
        focusLeft + other.focusLeft, heldKey + other.heldKey, brokenLog + other.brokenLog);
  }
}
