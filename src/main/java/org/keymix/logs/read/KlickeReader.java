package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.LogEvent.TextReplacement;
import org.keymix.logs.LogLimits;
import org.keymix.logs.MalformedLogException;
import org.keymix.table.Labels;

/** Reads KLiCKe and FlexKeyLogger tables, and their multi-participant Kaggle variant. */
final class KlickeReader {
  static final TabularLogFormat FORMAT =
      new TabularLogFormat(
          List.of("DownTime", "DownEvent", "Cursorposition", "TextChange", "Activity"),
          (rows, logConsumer) -> new KlickeReader(rows, false).readSessions(logConsumer));

  static final TabularLogFormat FLEX_KEY_LOGGER_FORMAT =
      new TabularLogFormat(
          List.of("EventTime", "Output", "CursorPosition", "TextChange", "Activity"),
          (rows, logConsumer) -> new KlickeReader(rows, true).readSessions(logConsumer));

  private static final Pattern MOVE_PATTERN =
      Pattern.compile("move from \\[(\\d{1,9}), ?(\\d{1,9})] to \\[(\\d{1,9}), ?\\d+]");

  private final LogRowCursor rows;
  private final LogFieldParser fieldParser = new LogFieldParser();
  private final boolean isFlexKeyLogger;
  private final String timeColumnName;
  private final int participantColumn;
  private final int downTimeColumn;
  private final int upTimeColumn;
  private final int keyColumn;
  private final int positionColumn;
  private final int textChangeColumn;
  private final int activityColumn;
  private final Map<String, String> activityCache = new HashMap<>();
  private final Map<String, PressKind> nonproductionKindCache = new HashMap<>();
  private List<LogEvent> events = new ArrayList<>();
  // The placeholder that some browsers insert for a dead key until the next letter replaces it.
  private String pendingAccent = "";

  private KlickeReader(LogRowCursor rows, boolean isFlexKeyLogger) {
    this.isFlexKeyLogger = isFlexKeyLogger;
    timeColumnName = isFlexKeyLogger ? "EventTime" : "DownTime";
    this.rows = rows;
    participantColumn = rows.cursor.findColumn("id");
    downTimeColumn = rows.cursor.findColumn(timeColumnName);
    upTimeColumn = rows.cursor.findColumn("UpTime");
    keyColumn = rows.cursor.findColumn(isFlexKeyLogger ? "Output" : "DownEvent");
    positionColumn = rows.cursor.findColumn("Cursorposition");
    textChangeColumn = rows.cursor.findColumn("TextChange");
    activityColumn = rows.cursor.findColumn("Activity");
  }

  private void readSessions(Consumer<KeystrokeLog> logConsumer) {
    String format = isFlexKeyLogger ? "FlexKeyLogger" : participantColumn < 0 ? "KLiCKe" : "Kaggle";
    Set<String> seenIds = new HashSet<>();
    String id = "";
    while (rows.nextRow()) {
      String rowId = LogFieldParser.parseLabel(rows.cursor.getCachedField(participantColumn));
      if (!rowId.equals(id) && !events.isEmpty()) {
        logConsumer.accept(KeystrokeLog.of(format, id, id, events));
        events = new ArrayList<>();
      }
      if (events.isEmpty() && !seenIds.add(rowId)) {
        throw new MalformedLogException(
            "the rows with this id are not contiguous. Sort the rows by id and event.");
      }
      id = rowId;
      parseRow();
    }
    logConsumer.accept(KeystrokeLog.of(format, id, id, events));
  }

  private void parseRow() {
    double time = rows.cursor.parseDigits(downTimeColumn);
    time =
        time >= 0
            ? time
            : fieldParser.parseRequiredNumber(rows.getField(downTimeColumn), timeColumnName);
    double releaseTime = rows.cursor.parseDigits(upTimeColumn);
    releaseTime =
        releaseTime >= 0
            ? releaseTime
            : fieldParser.parseOptionalNumber(rows.getField(upTimeColumn), "UpTime");
    String activity =
        activityCache.computeIfAbsent(
            rows.cursor.getCachedField(activityColumn), Labels::foldLabel);
    if (activity.equals("nonproduction")) {
      PressKind kind =
          nonproductionKindCache.computeIfAbsent(
              rows.getField(keyColumn), KlickeReader::classifyNonproductionKey);
      addEvent(new KeyPress(kind, time, releaseTime, "", LogEvent.UNKNOWN, LogEvent.UNKNOWN));
      return;
    }
    // Cursorposition is the caret offset after the event.
    int caret = fieldParser.parseRequiredPosition(rows.getField(positionColumn), "Cursorposition");
    String text = KeyMap.composeCharacter(unescapeText(rows.getField(textChangeColumn)));
    switch (activity) {
      case "input" -> parseInput(time, releaseTime, caret, text);
      case "remove/cut" -> {
        String name = Labels.trimWhitespace(rows.getField(keyColumn));
        if (text.length() <= 1 && name.equalsIgnoreCase("Backspace")) {
          addEvent(
              new KeyPress(
                  PressKind.BACKSPACE, time, releaseTime, "", caret + 1, LogEvent.UNKNOWN));
        } else if (text.length() <= 1 && name.equalsIgnoreCase("Delete")) {
          addEvent(new KeyPress(PressKind.DELETE, time, releaseTime, "", caret, LogEvent.UNKNOWN));
        } else {
          addEdit(time, caret, text, "");
        }
      }
      case "paste" -> addEdit(time, caret - text.length(), "", text);
      case "replace", "autocorrectionreplace" -> parseReplace(time, releaseTime, caret, text);
      default -> parseMove(time, activity, text);
    }
  }

  private void parseInput(double time, double releaseTime, int caret, String textChange) {
    KeyMap.Keystroke keystroke =
        textChange.length() == 1
            ? KeyMap.lookUpKey(textChange)
            : KeyMap.lookUpKey(Labels.trimWhitespace(rows.getField(keyColumn)));
    // A spreadsheet may have trimmed a space or padded a character.
    String text =
        textChange.isBlank() || textChange.strip().equals(keystroke.text())
            ? keystroke.text()
            : textChange;
    if (text.isEmpty()) {
      addEvent(new LogEvent.UnknownEvent(LogAnomaly.MISSING_KEY, ""));
    } else if (rows.getField(keyColumn).equals("Dead")) {
      pendingAccent = text;
      addEvent(KeyPress.of(PressKind.LATCH, time));
    } else if (KeyMap.isCharacter(text)) {
      int start = Math.max(0, caret - text.length());
      addEvent(new KeyPress(PressKind.CHARACTER, time, releaseTime, text, start, LogEvent.UNKNOWN));
    } else {
      addEdit(time, caret - text.length(), "", text);
    }
  }

  private void parseReplace(double time, double releaseTime, int caret, String textChange) {
    int arrowIndex = textChange.indexOf(" => ");
    if (arrowIndex < 0) {
      addEvent(KeyPress.of(PressKind.EDIT, time));
      return;
    }
    String oldText = textChange.substring(0, arrowIndex);
    String text = textChange.substring(arrowIndex + 4);
    if (oldText.equals(pendingAccent)) {
      parseInput(time, releaseTime, caret, text);
    } else {
      addEdit(time, caret - text.length(), oldText, text);
    }
    pendingAccent = "";
  }

  private void parseMove(double time, String activity, String text) {
    Matcher ranges = MOVE_PATTERN.matcher(activity);
    if (!ranges.matches()) {
      // The value is not named, because a misaligned row has typed text in this column.
      addEvent(new LogEvent.UnknownEvent(LogAnomaly.UNKNOWN_EVENT, "in Activity"));
      return;
    }
    int target = Integer.parseInt(ranges.group(3));
    addEdit(time, Integer.parseInt(ranges.group(1)), text, "");
    addEvent(new TextReplacement(target, target, text, ""));
  }

  private void addEdit(double time, int start, String oldText, String text) {
    addEvent(KeyPress.of(PressKind.EDIT, time));
    if (start >= 0) {
      addEvent(new TextReplacement(start, start + oldText.length(), text, oldText));
    }
  }

  /** Classifies a key that did not change the text; a character key was part of a shortcut. */
  private static PressKind classifyNonproductionKey(String name) {
    PressKind kind = KeyMap.lookUpKey(Labels.trimWhitespace(name)).kind();
    return switch (kind) {
      case CHARACTER, EDIT, UNKNOWN -> PressKind.COMMAND;
      case BACKSPACE, DELETE -> PressKind.JUMP;
      default -> kind;
    };
  }

  /** KLiCKe escapes text with backslashes, and FlexKeyLogger does not. */
  private String unescapeText(String text) {
    if (isFlexKeyLogger || text.indexOf('\\') < 0) {
      return text.replace("\r\n", "\n");
    }
    StringBuilder unescaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      int escapeIndex =
          text.charAt(i) == '\\' && i + 1 < text.length()
              ? "nt\\\"'".indexOf(text.charAt(i + 1))
              : -1;
      unescaped.append(escapeIndex < 0 ? text.charAt(i) : "\n\t\\\"'".charAt(escapeIndex));
      i += escapeIndex < 0 ? 0 : 1;
    }
    return unescaped.toString();
  }

  private void addEvent(LogEvent event) {
    LogLimits.addEvent(events, event);
  }
}
