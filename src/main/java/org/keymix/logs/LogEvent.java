package org.keymix.logs;

/** A logger-independent event in a writing session. */
public sealed interface LogEvent {
  /** Sentinel for a caret position or text length that the log does not record. */
  int UNKNOWN = -1;

  /** The timestamp in ms on the logger's clock, or NaN if not recorded. */
  double time();

  /** The effect of a key press. */
  enum PressKind {
    /** Inserts one character. */
    CHARACTER,
    /** Inserts one character by auto-repeat. */
    REPEAT,
    BACKSPACE,
    DELETE,
    /** Active only while held: Shift, Ctrl, Alt, AltGr. */
    MODIFIER,
    /** Modifies the next key after its own release: Caps Lock, a dead key. */
    LATCH,
    LEFT,
    RIGHT,
    /** A click, or a key that may move the caret to an arbitrary position. */
    JUMP,
    /**
     * Cut, paste, undo or overwrite; a {@link TextReplacement} follows if the log records the
     * change.
     */
    EDIT,
    /** Changes neither the text nor the caret: Escape, Ctrl+S. */
    COMMAND,
    /** A key whose effect is unknown; replayed as {@link LogAnomaly#UNKNOWN_KEY}. */
    UNKNOWN
  }

  /**
   * A key or mouse button press.
   *
   * @param releaseTime the release timestamp in ms, or NaN
   * @param text the inserted character, or empty; a line break is LF
   * @param position the zero-based caret offset before the press, in UTF-16 code units, or {@link
   *     #UNKNOWN}
   * @param textLength the text length before the press, or {@link #UNKNOWN}
   */
  record KeyPress(
      PressKind kind, double time, double releaseTime, String text, int position, int textLength)
      implements LogEvent {
    /** Returns a press with only {@code kind} and {@code time} set. */
    public static KeyPress of(PressKind kind, double time) {
      return new KeyPress(kind, time, Double.NaN, "", UNKNOWN, UNKNOWN);
    }

    /** Whether this press inserted a character. */
    public boolean insertsCharacter() {
      return kind == PressKind.CHARACTER || kind == PressKind.REPEAT;
    }

    public KeyPress withKind(PressKind newKind) {
      return new KeyPress(newKind, time, releaseTime, "", UNKNOWN, UNKNOWN);
    }

    public KeyPress withoutPosition() {
      return new KeyPress(kind, time, releaseTime, text, UNKNOWN, UNKNOWN);
    }
  }

  /**
   * Replacement of the range [{@code start}, {@code end}) by {@code text}.
   *
   * @param oldText the replaced text, or empty if not recorded
   */
  record TextReplacement(int start, int end, String text, String oldText) implements UntimedEvent {}

  /**
   * A snapshot of the text as recorded by the logger.
   *
   * @param position the caret offset
   * @param paragraph the paragraph up to the caret, without trailing spaces
   * @param hasTrailingSpace whether a space is known to follow {@code paragraph}
   */
  record TextContext(int position, String paragraph, boolean hasTrailingSpace)
      implements UntimedEvent {}

  /**
   * An event that the reader cannot interpret. It breaks the interval, is counted, and makes the
   * text approximate.
   *
   * @param name the logger's name for the key or event type, or empty. It is shown to the user, so
   *     it must not be typed text
   */
  record UnknownEvent(LogAnomaly anomaly, String name) implements UntimedEvent {}

  /** The logger's own text at the end of the current trial, which the replay must equal. */
  record FinalText(String text) implements UntimedEvent {}

  /** Word's count of the characters in the final text, which excludes paragraph marks. */
  record FinalCharacterCount(int count) implements UntimedEvent {}

  /** A key in one of the editor's own panes, such as Find, which does not change the text. */
  record PaneKey(boolean isCharacter) implements UntimedEvent {}

  /** Marks missing events in the log. */
  record LogGap() implements UntimedEvent {}

  /** Marks the start of the next trial, whose text is initially empty. */
  record TrialStart() implements UntimedEvent {}

  /** A window or copy-task component received keyboard focus. */
  record FocusChange(double time, String title) implements LogEvent {}

  /** An event that is not a writer action and has no timestamp. */
  sealed interface UntimedEvent extends LogEvent {
    @Override
    default double time() {
      return Double.NaN;
    }
  }
}
