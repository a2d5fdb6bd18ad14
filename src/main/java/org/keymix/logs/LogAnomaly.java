package org.keymix.logs;

/** An event that a reader cannot interpret, or that contradicts the replay. */
public enum LogAnomaly {
  UNKNOWN_KEY("unknown key"),
  MISSING_KEY("missing key"),
  UNKNOWN_ACCENT("dead key with an unknown accent"),
  UNKNOWN_EVENT("unknown event type"),
  POSITION_MISMATCH("caret position outside the replayed text"),
  LENGTH_MISMATCH("text length that contradicts the replay"),
  TEXT_MISMATCH("logged text that contradicts the replay"),
  FINAL_TEXT_MISMATCH("final text that differs from the replay");

  private final String description;

  LogAnomaly(String description) {
    this.description = description;
  }

  public String getDescription() {
    return description;
  }
}
