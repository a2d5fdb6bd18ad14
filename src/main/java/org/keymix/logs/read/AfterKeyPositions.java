package org.keymix.logs.read;

import java.util.List;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.read.InputlogEvent.Change;
import org.keymix.logs.read.InputlogEvent.Press;

/** Converts the idfx of web loggers, whose position and length are the state after the key. */
final class AfterKeyPositions {
  private AfterKeyPositions() {}

  /** Converts {@code events} in place if their positions follow the key, and returns whether so. */
  static boolean convertIfDetected(List<InputlogEvent> events) {
    KeyPress firstCharacter = null;
    KeyPress previousKey = null;
    int votes = 0;
    for (InputlogEvent event : events) {
      if (event instanceof Press(KeyPress key, boolean replayed, _)
          && replayed
          && key.position() >= 0) {
        firstCharacter = firstCharacter == null && key.insertsCharacter() ? key : firstCharacter;
        if (previousKey != null
            && previousKey.insertsCharacter()
            && key.kind() == PressKind.BACKSPACE
            && Math.abs(key.position() - previousKey.position()) == 1) {
          votes += previousKey.position() - key.position();
        }
        previousKey = key;
      } else {
        previousKey = null;
      }
    }
    if (firstCharacter == null
        || firstCharacter.position() == 0
        || firstCharacter.textLength() < 0) {
      return false;
    }
    // textLength is documentLength - 1, so a greater position means no final paragraph mark.
    boolean lacksParagraphMark = firstCharacter.position() == firstCharacter.textLength() + 1;
    if (votes < 0 || (votes == 0 && !lacksParagraphMark)) {
      return false;
    }
    convertEvents(events, lacksParagraphMark ? 1 : 0);
    return true;
  }

  private static void convertEvents(List<InputlogEvent> events, int lengthOffset) {
    int length = 0;
    for (int i = 0; i < events.size(); i++) {
      if (events.get(i) instanceof Change change) {
        length += change.getLengthDelta();
      } else if (events.get(i) instanceof Press press && press.key().position() >= 0) {
        KeyPress key = press.key();
        int lengthAfter = key.textLength() + lengthOffset;
        boolean isBackspace = key.kind() == PressKind.BACKSPACE;
        if (!press.replayed() || !(isBackspace || key.insertsCharacter())) {
          // These keys have the state before the key in some exports, and after it in others.
          key = key.withoutPosition();
        } else if (isBackspace && key.position() == 0 && lengthAfter == length) {
          key = key.withKind(PressKind.JUMP);
        } else {
          int delta = isBackspace ? -1 : key.text().length();
          key =
              new KeyPress(
                  key.kind(),
                  key.time(),
                  key.releaseTime(),
                  key.text(),
                  Math.max(0, key.position() - delta),
                  Math.max(0, lengthAfter - delta));
          length = lengthAfter;
        }
        events.set(i, press.withKey(key));
      }
    }
  }
}
