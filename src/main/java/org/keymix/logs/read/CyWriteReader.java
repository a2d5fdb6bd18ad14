package org.keymix.logs.read;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.LogEvent.TextContext;
import org.keymix.logs.LogLimits;
import org.keymix.logs.MalformedLogException;
import org.keymix.table.Labels;

/**
 * Reads CyWrite's interval table. A row describes the edit that ends its interval, with the caret
 * position and paragraph before that edit. The edit that starts the interval is described by the
 * previous row.
 */
final class CyWriteReader {
  static final TabularLogFormat FORMAT =
      new TabularLogFormat(
          List.of("event_duration", "event_type", "next_event_type", "text", "pretext"),
          (rows, logConsumer) -> new CyWriteReader(rows).readSessions(logConsumer));

  private final LogRowCursor rows;
  private final LogFieldParser fieldParser = new LogFieldParser();
  private final int startColumn;
  private final int durationColumn;
  private final int typeColumn;
  private final int nextTypeColumn;
  private final int textColumn;
  private final int pretextColumn;
  private final int offsetColumn;
  private final int locationColumn;
  private final int cursorMovedColumn;
  private List<LogEvent> events = new ArrayList<>();
  private double previousEndTime;

  private CyWriteReader(LogRowCursor rows) {
    this.rows = rows;
    startColumn = rows.cursor.findColumn("t_start_event");
    durationColumn = rows.cursor.findColumn("event_duration");
    typeColumn = rows.cursor.findColumn("event_type");
    nextTypeColumn = rows.cursor.findColumn("next_event_type");
    textColumn = rows.cursor.findColumn("text");
    pretextColumn = rows.cursor.findColumn("pretext");
    offsetColumn = rows.cursor.findColumn("global_offset");
    locationColumn = rows.cursor.findColumn("location");
    cursorMovedColumn = rows.cursor.findColumn("cursor_moved");
  }

  private void readSessions(Consumer<KeystrokeLog> logConsumer) {
    int[] idColumns =
        List.of("ppt", "task", "token").stream().mapToInt(rows.cursor::findColumn).toArray();
    String[] sessionKey = {"", "", ""};
    while (rows.nextRow()) {
      for (int i = 0; i < sessionKey.length; i++) {
        String label = LogFieldParser.parseLabel(rows.getField(idColumns[i]));
        if (!label.equalsIgnoreCase(sessionKey[i])) {
          emitSession(sessionKey, logConsumer);
          sessionKey[i] = label;
        }
      }
      parseRow();
    }
    emitSession(sessionKey, logConsumer);
  }

  private void emitSession(String[] sessionKey, Consumer<KeystrokeLog> logConsumer) {
    if (!events.isEmpty()) {
      String task = sessionKey[1];
      String sessionId = sessionKey[0] + "_" + (task.isEmpty() ? sessionKey[2] : task);
      Map<String, String> trial = task.isEmpty() ? Map.of() : Map.of("task", task);
      logConsumer.accept(
          new KeystrokeLog(
              "CyWrite", sessionId, sessionKey[0], Map.of(), List.of(trial), events, null));
      events = new ArrayList<>();
    }
  }

  private void parseRow() {
    double time =
        startColumn < 0
            ? previousEndTime
            : fieldParser.parseRequiredNumber(rows.getField(startColumn), "t_start_event");
    boolean startsSegment = events.isEmpty() || time != previousEndTime;
    if (startsSegment && !events.isEmpty() && time < previousEndTime) {
      throw new MalformedLogException(
          "t_start_event is earlier than the end of the previous row. Keep the original row order, and t_start_event at full precision.");
    }
    // Matches the first letter of TRUE in any spreadsheet locale: WAAR, SANN, VERDADERO.
    boolean caretMoved = "tTwWsSvV1".indexOf(getFirstChar(cursorMovedColumn)) >= 0;
    int caret = fieldParser.parsePosition(rows.getField(offsetColumn), "global_offset");
    if (startsSegment) {
      recoverStartEdit(time, caret, caretMoved);
    }
    previousEndTime =
        time + fieldParser.parseRequiredNumber(rows.getField(durationColumn), "event_duration");
    if (caretMoved) {
      addEvent(KeyPress.of(PressKind.JUMP, previousEndTime));
    }
    char nextEditType = parseEditType(nextTypeColumn);
    if (nextEditType == 'p') {
      if (startsSegment || caretMoved || parseEditType(typeColumn) != 'p') {
        addEvent(buildTextContext(caret));
      }
      String typedText =
          KeyMap.composeCharacter(LogFieldParser.parseLabel(rows.getField(textColumn)));
      typedText =
          !typedText.isEmpty() ? typedText : rows.getField(textColumn).contains("\n") ? "\n" : " ";
      addEvent(
          new KeyPress(
              PressKind.CHARACTER,
              previousEndTime,
              Double.NaN,
              typedText,
              caret,
              LogEvent.UNKNOWN));
    } else if (nextEditType == 'd') {
      addEvent(
          new KeyPress(
              PressKind.BACKSPACE, previousEndTime, Double.NaN, "", caret, LogEvent.UNKNOWN));
    } else {
      addEvent(KeyPress.of(PressKind.EDIT, previousEndTime));
    }
  }

  /**
   * Reconstructs the edit that starts the current row's interval when the previous row is missing.
   */
  private void recoverStartEdit(double time, int caret, boolean caretMoved) {
    if (!events.isEmpty()) {
      addEvent(new LogEvent.LogGap());
    }
    TextContext contextAfter = buildTextContext(caret);
    String paragraph = contextAfter.paragraph() + (contextAfter.hasTrailingSpace() ? " " : "");
    if (parseEditType(typeColumn) != 'p' || caretMoved) {
      addEvent(KeyPress.of(PressKind.EDIT, time));
    } else if (!paragraph.isEmpty()) {
      int splitIndex = paragraph.offsetByCodePoints(paragraph.length(), -1);
      String prefix = paragraph.substring(0, splitIndex);
      String typedText = paragraph.substring(splitIndex);
      int position = caret < 0 ? caret : Math.max(0, caret - typedText.length());
      addEvent(new TextContext(position, prefix.stripTrailing(), prefix.endsWith(" ")));
      addEvent(
          new KeyPress(
              PressKind.CHARACTER, time, Double.NaN, typedText, position, LogEvent.UNKNOWN));
    }
  }

  private TextContext buildTextContext(int caret) {
    String locationKey = Labels.toNameKey(rows.getField(locationColumn));
    String paragraph =
        Normalizer.normalize(rows.getField(pretextColumn).stripTrailing(), Normalizer.Form.NFC);
    boolean isEmptyParagraph =
        locationKey.equals("postparagraph") || (locationColumn < 0 && paragraph.equals("NA"));
    if (isEmptyParagraph || paragraph.isEmpty()) {
      return new TextContext(caret, "", false);
    }
    // After punctuation, location does not encode a trailing space, so infer it from the next key.
    char lastChar = paragraph.charAt(paragraph.length() - 1);
    String nextText = LogFieldParser.parseLabel(rows.getField(textColumn));
    boolean startsWord = !nextText.isEmpty() && Character.isLetter(nextText.charAt(0));
    boolean hasTrailingSpace =
        Character.isLetterOrDigit(lastChar) || (startsWord && ",;:.!?".indexOf(lastChar) >= 0);
    return new TextContext(caret, paragraph, hasTrailingSpace && locationKey.startsWith("post"));
  }

  /** Returns 'p' (production), 'd' (deletion) or 'b' (block operation) for {@code column}. */
  private char parseEditType(int column) {
    char initial = Character.toLowerCase(getFirstChar(column));
    if ("pdb".indexOf(initial) < 0) {
      throw new MalformedLogException(
          "event_type and next_event_type must be production, deletion or block-operation. Export the log again without editing it.");
    }
    return initial;
  }

  private char getFirstChar(int column) {
    String label = LogFieldParser.parseLabel(rows.getField(column));
    return label.isEmpty() ? ' ' : label.charAt(0);
  }

  private void addEvent(LogEvent event) {
    LogLimits.addEvent(events, event);
  }
}
