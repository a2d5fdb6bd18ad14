package org.keymix.writing;

import static java.nio.charset.StandardCharsets.UTF_16;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.keymix.io.InputFile;
import org.keymix.writing.EditingScript.EditingOperation;
import org.keymix.writing.EditingScript.EditingStep;

/** Serialises an editing script in each logger's format. */
public enum LogFormatWriter {
  INPUTLOG,
  INPUTLOG_9,
  FLEX_KEY_LOGGER_IDFX,
  FLEX_KEY_LOGGER_CSV,
  INPUTLOG_IN_BROWSER,
  SCRIPTLOG,
  GENERAL_ANALYSIS_CSV,
  GENERAL_ANALYSIS_XML,
  KLICKE,
  KAGGLE,
  CYWRITE,
  KEY_TABLE;

  /** Returns the log with a file name that does not indicate its format. */
  public InputFile createSource(EditingScript script) {
    String log = writeLog(script);
    return this == GENERAL_ANALYSIS_CSV
        ? InputFile.of("log.dat", log.getBytes(UTF_16))
        : InputFile.of("log.dat", log);
  }

  public String writeLog(EditingScript script) {
    return switch (this) {
      case INPUTLOG, INPUTLOG_IN_BROWSER, SCRIPTLOG -> formatIdfx("", formatEvents(script));
      case GENERAL_ANALYSIS_CSV, GENERAL_ANALYSIS_XML -> formatGeneralAnalysis(script);
      case INPUTLOG_9, FLEX_KEY_LOGGER_IDFX -> formatIdfx("", formatEventsWithSelections(script));
      case KLICKE, KAGGLE, FLEX_KEY_LOGGER_CSV -> formatKlicke(script);
      case CYWRITE -> formatCyWrite(script);
      case KEY_TABLE -> formatKeyTable(script);
    };
  }

  public static String formatIdfx(String participant, String events) {
    return "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<log><session><entry><key>Participant</key><value>"
        + participant
        + "</value></entry></session>\n"
        + events
        + "</log>\n";
  }

  public static String formatFocus(long time, String title) {
    return formatEvent("focus", formatTag("title", title) + formatTag("startTime", time));
  }

  public static String formatMouse(long time, String type) {
    return formatEvent("mouse", formatTag("startTime", time) + formatTag("type", type));
  }

  public static String formatReplacement(int start, int end, String text) {
    return formatEvent(
        "replacement",
        formatTag("start", start) + formatTag("end", end) + formatTag("newtext", text));
  }

  /** Formats a key event without a caret position; {@code heldKeys} is the keyboard state. */
  public static String formatKey(
      long time, long releaseTime, String key, String value, String... heldKeys) {
    return formatEvent("keyboard", formatKeyFields(time, releaseTime, key, value, heldKeys));
  }

  public static String formatPositionedKey(
      long time, String key, String value, int caret, int length, boolean replay) {
    String positionFields = formatTag("position", caret) + formatTag("documentLength", length + 1);
    String wordFields = positionFields + formatTag("replay", replay ? "True" : "False");
    return formatEvent(
        "keyboard", wordFields + "</part><part>" + formatKeyFields(time, 0, key, value));
  }

  private static String formatKeyFields(
      long time, long releaseTime, String key, String value, String... heldKeys) {
    String state =
        Stream.of(heldKeys).map(name -> formatTag("key", name)).collect(Collectors.joining());
    return formatTag("startTime", time)
        + formatTag("endTime", releaseTime)
        + formatTag("key", key)
        + formatTag("value", value)
        + "<keyboardstate>"
        + state
        + "</keyboardstate>";
  }

  public String formatEvents(EditingScript script) {
    StringBuilder events = new StringBuilder();
    for (EditingStep step : script.steps) {
      long time = step.time();
      if (step.operation() == EditingOperation.CLICK) {
        events.append(
            this == SCRIPTLOG
                ? ""
                : formatMouse(time - 1, "movement") + formatMouse(time, "click"));
      } else if (isShortcut(step)) {
        events.append(formatKey(time, 0, getShortcutKeyName(step), "", "VK_LCONTROL"));
      } else if (step.operation() != EditingOperation.SHIFT || this != SCRIPTLOG) {
        String key = "VK_" + (step.typed().isBlank() ? getInputlogKeyName(step) : "OEM_1");
        String value = step.operation() == EditingOperation.BACKSPACE ? "\b" : step.typed();
        boolean replay = step.changesText() && !step.replacesRange();
        events.append(
            this == INPUTLOG_IN_BROWSER
                ? formatKey(time, 0, key, value)
                : formatPositionedKey(
                    time, key, value, step.caret(), step.text().length(), replay));
      }
      if (this != INPUTLOG_IN_BROWSER && step.replacesRange()) {
        events.append(formatReplacement(step.caret(), step.end(), step.typed()));
      }
    }
    return events.toString();
  }

  /**
   * Formats Inputlog 9, which omits removals, or FlexKeyLogger, which logs the state after a key.
   */
  private String formatEventsWithSelections(EditingScript script) {
    boolean isWord = this == INPUTLOG_9;
    StringBuilder events = new StringBuilder(isWord ? formatFocus(0, "WordLog MainDoc") : "");
    for (int i = 0; i < script.steps.size(); i++) {
      EditingStep step = script.steps.get(i);
      boolean isLast = i + 1 == script.steps.size();
      String textAfter = isLast ? script.getText() : script.steps.get(i + 1).text();
      int caretAfter = isLast ? script.getCaret() : script.steps.get(i + 1).caret();
      int start = step.caret();
      if (step.operation() == EditingOperation.CLICK) {
        events
            .append(formatMouse(step.time(), "click"))
            .append(formatSelection(caretAfter, caretAfter));
        continue;
      }
      if (step.end() > start) {
        events.append(
            formatReplacement(start, step.end(), step.text().substring(start, step.end())));
        events.append(formatSelection(start, step.end()));
      }
      boolean isExplicit =
          step.replacesRange() || (!isWord && step.operation() == EditingOperation.DELETE);
      boolean isAfterKey = !isWord && !isExplicit;
      String wordFields =
          formatTag("position", isAfterKey ? caretAfter : start)
              + formatTag(
                  "documentLength",
                  isAfterKey ? textAfter.length() : step.text().length() + (isWord ? 1 : 0))
              + formatTag(
                  "replay", !isExplicit && (!isWord || step.changesText()) ? "True" : "False");
      String keyFields =
          isShortcut(step)
              ? formatKeyFields(step.time(), 0, getShortcutKeyName(step), "", "VK_LCONTROL")
              : formatKeyFields(
                  step.time(),
                  0,
                  "VK_" + (step.typed().isBlank() ? getInputlogKeyName(step) : "OEM_1"),
                  step.typed());
      events.append(formatEvent("keyboard", wordFields + keyFields));
      if (step.operation() == EditingOperation.PASTE
          || (isWord && step.operation() == EditingOperation.PASTE_OVER)) {
        events.append(
            formatEvent(
                "insert", formatTag("position", caretAfter) + formatTag("before", step.typed())));
      } else if (isExplicit && isWord) {
        events.append(
            formatReplacement(start, start + 1, (textAfter + "\n").substring(start, start + 1)));
      } else if (isExplicit) {
        events.append(formatReplacement(start, Math.max(start + 1, step.end()), step.typed()));
      }
      events.append(isExplicit ? formatSelection(caretAfter, caretAfter) : "");
    }
    return events.toString();
  }

  public static String formatSelection(int start, int end) {
    return formatEvent("selection", formatTag("start", start) + formatTag("end", end));
  }

  private static boolean isShortcut(EditingStep step) {
    return getInputlogKeyName(step).startsWith("LCTRL + ");
  }

  private static String getShortcutKeyName(EditingStep step) {
    return step.operation() == EditingOperation.CUT ? "VK_X" : "VK_V";
  }

  private String formatGeneralAnalysis(EditingScript script) {
    List<String> names = List.of("type", "output", "startTime", "endTime", "position", "doclength");
    List<List<Object>> rows = new ArrayList<>();
    for (EditingStep step : script.steps) {
      String type = step.operation() == EditingOperation.CLICK ? "mouse" : "keyboard";
      long time = step.time();
      rows.add(
          List.of(
              type,
              getInputlogKeyName(step),
              time,
              time + 5000,
              step.caret(),
              step.text().length() + 1));
      if (step.replacesRange()) {
        String output = "[" + step.caret() + ":" + step.end() + "] " + step.typed();
        rows.add(List.of("replacement", output, time, time, "", ""));
      }
    }
    StringBuilder log = new StringBuilder();
    if (this == GENERAL_ANALYSIS_CSV) {
      log.append(formatRow(";", names.stream().map(name -> "event_" + name + "__E_").toArray()));
      rows.forEach(fields -> log.append(formatRow(";", fields.toArray())));
      return log.toString();
    }
    log.append("<session><sessionIdentification><entry name=\"Participant\" value=\"Anonymous\"/>");
    log.append("</sessionIdentification>\n");
    for (List<Object> fields : rows) {
      log.append("<event>");
      names.forEach(name -> log.append(formatTag(name, fields.get(names.indexOf(name)))));
      log.append("</event>\n");
    }
    return log + "</session>";
  }

  private String formatKlicke(EditingScript script) {
    StringBuilder log =
        new StringBuilder(
            this == KLICKE
                ? formatRow(
                    ",",
                    "",
                    "DownTime",
                    "UpTime",
                    "DownEvent",
                    "Cursorposition",
                    "TextChange",
                    "Activity")
                : this == FLEX_KEY_LOGGER_CSV
                    ? "EventID,EventTime,Unused,Output,CursorPosition,TextChange,Activity\n"
                    : "id,down_time,up_time,down_event,cursor_position,text_change,activity\n");
    for (EditingStep step : script.steps) {
      int caret = step.caret();
      String selectedText = step.text().substring(caret, step.end());
      List<Object> effect =
          switch (step.operation()) {
            case TYPE -> List.of(caret + 1, step.typed(), "Input");
            case BACKSPACE ->
                List.of(caret - 1, step.getTextBeforeCaret().substring(caret - 1), "Remove/Cut");
            case DELETE -> List.of(caret, step.text().substring(caret, caret + 1), "Remove/Cut");
            case PASTE -> List.of(caret + step.typed().length(), step.typed(), "Paste");
            case CUT, DELETE_SELECTION -> List.of(caret, selectedText, "Remove/Cut");
            case OVERWRITE, PASTE_OVER ->
                List.of(
                    caret + step.typed().length(), selectedText + " => " + step.typed(), "Replace");
            default -> List.of(caret, "NoChange", "Nonproduction");
          };
      Object firstField = this == KAGGLE ? "writer" : step.time();
      String key = escapeText(getBrowserKeyName(step));
      String change = escapeText(effect.get(1).toString());
      log.append(
          formatRow(
              ",",
              firstField,
              step.time(),
              step.time() + 5000,
              key,
              effect.getFirst(),
              change,
              effect.get(2)));
    }
    return log.toString();
  }

  private static String formatCyWrite(EditingScript script) {
    StringBuilder log =
        new StringBuilder(
            "t_start_event,pretext,location,global_offset,cursor_moved,next_event_type,text,event_duration,event_type\n");
    EditingStep previousStep = null;
    boolean moved = false;
    for (EditingStep step : script.steps) {
      moved |=
          step.operation() == EditingOperation.CLICK || step.operation() == EditingOperation.LEFT;
      if (step.changesText()) {
        if (previousStep != null) {
          String paragraph =
              step.getTextBeforeCaret().substring(step.getTextBeforeCaret().lastIndexOf('\n') + 1);
          String location =
              paragraph.isEmpty()
                  ? "post-paragraph"
                  : paragraph.endsWith(" ") ? "post-word" : "within-word";
          log.append(
              formatRow(
                  ",",
                  previousStep.time(),
                  paragraph.isEmpty() ? "NA" : paragraph.stripTrailing(),
                  location,
                  300 + step.caret(),
                  moved ? "TRUE" : "FALSE",
                  step.operation() == EditingOperation.TYPE ? "production" : "deletion",
                  step.typed().replace(" ", "").isEmpty() ? "NA" : step.typed(),
                  step.time() - previousStep.time(),
                  previousStep.operation() == EditingOperation.TYPE ? "production" : "deletion"));
        }
        previousStep = step;
        moved = false;
      }
    }
    return log.toString();
  }

  private static String formatKeyTable(EditingScript script) {
    StringBuilder log = new StringBuilder("time\tkey\tposition\n");
    script.steps.forEach(
        step -> log.append(formatRow("\t", step.time(), getBrowserKeyName(step), step.caret())));
    return log.toString();
  }

  private static String getInputlogKeyName(EditingStep step) {
    return switch (step.operation()) {
      case SHIFT -> "LSHIFT";
      case BACKSPACE, DELETE_SELECTION -> "BACK";
      case CLICK -> "LEFT Click";
      case PASTE, PASTE_OVER -> "LCTRL + v";
      case CUT -> "LCTRL + x";
      case DELETE, LEFT -> step.operation().name();
      case TYPE, OVERWRITE -> step.typed().replace(" ", "SPACE").replace("\n", "RETURN");
    };
  }

  private static String getBrowserKeyName(EditingStep step) {
    return switch (step.operation()) {
      case SHIFT -> "Shift";
      case BACKSPACE, DELETE_SELECTION -> "Backspace";
      case DELETE -> "Delete";
      case LEFT -> "ArrowLeft";
      case CLICK -> "Leftclick";
      case PASTE, PASTE_OVER -> "v";
      case CUT -> "x";
      case TYPE, OVERWRITE -> step.typed().replace(" ", "Space").replace("\n", "Enter");
    };
  }

  private String escapeText(String text) {
    return this == FLEX_KEY_LOGGER_CSV
        ? text
        : text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }

  private static String formatRow(String separator, Object... fields) {
    return Stream.of(fields)
        .map(field ->
            field instanceof String text
                ? '"' + text.replace("\"", "\"\"") + '"'
                : field.toString())
        .collect(Collectors.joining(separator, "", "\n"));
  }

  private static String formatEvent(String type, String fields) {
    return "<event type=\"" + type + "\"><part>" + fields + "</part></event>\n";
  }

  private static String formatTag(String name, Object value) {
    String text =
        value.toString().replace("&", "&amp;").replace("<", "&lt;").replace("\b", "&#x8;");
    return "<" + name + ">" + text + "</" + name + ">";
  }
}
