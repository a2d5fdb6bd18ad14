package org.keymix.logs.read;

import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.TextReplacement;

/** An event as Inputlog records it, before its effect on the text is resolved. */
sealed interface InputlogEvent {
  /**
   * A key or mouse button press.
   *
   * @param replayed false if the logger marks the key as not changing the text by itself
   * @param onlyRemoves whether the key can only remove text: Backspace, Delete or a cut
   */
  record Press(KeyPress key, boolean replayed, boolean onlyRemoves) implements InputlogEvent {
    Press withKey(KeyPress newKey) {
      return new Press(newKey, replayed, onlyRemoves);
    }
  }

  /** An untimed report of the document's state after the preceding press. */
  sealed interface DocumentEvent extends InputlogEvent {}

  /** A {@code replacement} or {@code insert} event, which need not be a change of the text. */
  record Change(int start, int end, String text) implements DocumentEvent {
    int getLengthDelta() {
      return text.length() - (end - start);
    }

    TextReplacement toReplacement() {
      return new TextReplacement(start, end, text, "");
    }
  }

  record Selection(int start, int end) implements DocumentEvent {}

  /** An event that needs no resolution. */
  record Resolved(LogEvent event) implements InputlogEvent {}
}
