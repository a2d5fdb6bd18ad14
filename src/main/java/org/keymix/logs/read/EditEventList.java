package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.List;
import org.keymix.logs.KeyMap;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.LogEvent.TextReplacement;
import org.keymix.logs.LogEvent.UnknownEvent;
import org.keymix.logs.LogLimits;

/** Builds the events of a log that records text changes by offset. */
final class EditEventList {
  final List<LogEvent> events = new ArrayList<>();

  void addEvent(LogEvent event) {
    LogLimits.addEvent(events, event);
  }

  /** Adds an unknown event. {@code type} is shown only if it has the form of an identifier. */
  void addUnknownEvent(String type) {
    addEvent(
        new UnknownEvent(LogAnomaly.UNKNOWN_EVENT, type.matches("<?[A-Za-z]{2,30}>?") ? type : ""));
  }

  /** Adds the replacement of {@code removedCount} code units at {@code start} by {@code text}. */
  void addEdit(double time, int start, int removedCount, String text, boolean isForwardDelete) {
    if (removedCount == 0 && KeyMap.isCharacter(text)) {
      addPress(PressKind.CHARACTER, time, text.equals("\r") ? "\n" : text, start);
    } else if (removedCount == 1 && text.isEmpty()) {
      addPress(
          isForwardDelete ? PressKind.DELETE : PressKind.BACKSPACE,
          time,
          "",
          isForwardDelete ? start : start + 1);
    } else {
      addEvent(KeyPress.of(PressKind.EDIT, time));
      addEvent(new TextReplacement(start, start + removedCount, text, ""));
    }
  }

  void addPress(PressKind kind, double time, String text, int position) {
    addEvent(new KeyPress(kind, time, Double.NaN, text, position, LogEvent.UNKNOWN));
  }
}
