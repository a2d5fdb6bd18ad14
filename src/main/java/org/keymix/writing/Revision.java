package org.keymix.writing;

/**
 * A run of deletions and insertions at one position. It stores no text.
 *
 * @param time the time of its first change, in ms from the session's first action
 * @param pause the ms since the previous change; NaN across a break
 * @param distance the characters between it and the end of the text; NaN if unknown
 */
public record Revision(
    int trial,
    double time,
    double pause,
    int removedCount,
    int addedCount,
    double distance,
    Scope scope) {

  /** How far a revision reaches back. The first three are in increasing order. */
  public enum Scope {
    WORD,
    SENTENCE,
    EARLIER,
    UNKNOWN
  }
}
