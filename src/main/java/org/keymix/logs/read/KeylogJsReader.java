package org.keymix.logs.read;

import java.util.List;
import java.util.function.Consumer;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;

/** Reads keylog.js CSV. A down row has the time and selection, and its input row the change. */
final class KeylogJsReader {
  static final TabularLogFormat FORMAT =
      new TabularLogFormat(
          List.of("time", "type", "key", "key_code", "range_start", "range_end", "is_repeat"),
          KeylogJsReader::readSession);

  private KeylogJsReader() {}

  private static void readSession(LogRowCursor rows, Consumer<KeystrokeLog> logConsumer) {
    LogFieldParser parser = new LogFieldParser();
    EditEventList edits = new EditEventList();
    boolean hasPendingPress = false;
    int selectionStart = 0;
    int selectionEnd = 0;
    boolean isRepeat = false;
    String pastedText = "";
    while (rows.nextRow()) {
      String type = rows.getLabel("type");
      if (type.equals("mouse")) {
        continue; // A movement, whose range columns hold page coordinates.
      }
      double time = parser.parseRequiredNumber(rows.getNamedField("time"), "time");
      int start = parser.parseRequiredPosition(rows.getNamedField("range_start"), "range_start");
      int end = parser.parseRequiredPosition(rows.getNamedField("range_end"), "range_end");
      String key = rows.getNamedField("key");
      switch (type) {
        case "up" -> {}
        case "paste" -> pastedText = key.replace("\r\n", "\n");
        case "click" -> {
          edits.addEvent(KeyPress.of(PressKind.JUMP, time));
          hasPendingPress = false;
        }
        case "down" -> {
          PressKind kind =
              switch (KeyMap.lookUpKey(key).kind()) {
                case MODIFIER -> PressKind.MODIFIER;
                case LATCH -> PressKind.LATCH;
                case LEFT, RIGHT, JUMP -> PressKind.JUMP;
                default -> KeyMap.isKnownKey(key) ? PressKind.COMMAND : PressKind.UNKNOWN;
              };
          edits.addEvent(KeyPress.of(kind, time));
          hasPendingPress = kind == PressKind.COMMAND || kind == PressKind.UNKNOWN;
          isRepeat = rows.getLabel("is_repeat").equalsIgnoreCase("true");
        }
        case "input" -> {
          double pressTime = hasPendingPress ? edits.events.removeLast().time() : time;
          isRepeat &= hasPendingPress;
          hasPendingPress = false;
          String inputType = rows.getLabel("key_code");
          int selectedCount = Math.max(0, selectionEnd - selectionStart);
          String text =
              switch (inputType) {
                case "insertLineBreak", "insertParagraph" -> "\n";
                case "insertFromPaste" -> key.isEmpty() ? pastedText : key.replace("\r\n", "\n");
                case "insertText" -> key.isEmpty() && start == selectionStart + 1 ? " " : key;
                default -> "";
              };
          if (!text.isEmpty() && start == selectionStart + text.length()) {
            if (isRepeat && selectedCount == 0 && KeyMap.isCharacter(text)) {
              edits.addPress(PressKind.REPEAT, pressTime, text, selectionStart);
            } else {
              edits.addEdit(pressTime, selectionStart, selectedCount, text, false);
            }
          } else if (inputType.startsWith("delete") && selectionEnd > start) {
            edits.addEdit(pressTime, start, selectionEnd - start, "", false);
          } else if (inputType.equals("deleteContentForward")) {
            edits.addEdit(pressTime, start, 1, "", true);
          } else {
            edits.addUnknownEvent(inputType);
          }
        }
        default -> edits.addUnknownEvent(type);
      }
      selectionStart = start;
      selectionEnd = end;
    }
    logConsumer.accept(KeystrokeLog.of("keylog.js", "", "", edits.events));
  }
}
