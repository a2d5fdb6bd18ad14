package org.keymix.logs.read;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.keymix.io.InputFile;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeyMap.Keystroke;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.MalformedLogException;
import org.keymix.table.Labels;
import org.keymix.table.read.RowCursor;

/** Reads Inputlog's General Analysis, as XML or as a table of one or more sessions. */
final class GeneralAnalysisReader {
  private static final Pattern REPLACEMENT_PATTERN =
      Pattern.compile("\\s*\\[(\\d{1,9}):(\\d{1,9})] ?(.*)", Pattern.DOTALL);
  private static final List<String> FIELD_NAMES =
      List.of("type", "output", "startTime", "endTime", "position", "doclength");
  private static final List<String> SESSION_COLUMNS =
      List.of(
          "sessionID_Participant__S_",
          "sessionID_Session__S_",
          "sessionID_filepath__S_",
          "session_number",
          "sessionID_LogCreationDate__S_");

  static final TabularLogFormat FORMAT =
      new TabularLogFormat(
          List.of("event_type__E_", "event_output__E_", "event_startTime__E_"),
          GeneralAnalysisReader::readTable);

  private final LogFieldParser fieldParser = new LogFieldParser();
  private final InputlogEventCollector events = new InputlogEventCollector();
  private final Map<String, Keystroke> keystrokeCache = new HashMap<>();
  private String heldKeyText = "";

  private GeneralAnalysisReader() {}

  static KeystrokeLog readXml(XmlCursor xml) throws XMLStreamException {
    GeneralAnalysisReader session = new GeneralAnalysisReader();
    Map<String, String> metadata = new LinkedHashMap<>();
    while (xml.nextChild()) {
      if (xml.getName().equals("event")) {
        String[] fields = {"", "", "", "", "", ""};
        while (xml.nextChild()) {
          int fieldIndex = FIELD_NAMES.indexOf(xml.getName());
          if (fieldIndex < 0) {
            xml.skipElement();
          } else {
            fields[fieldIndex] = xml.readText();
          }
        }
        session.parseEvent(fields);
      } else if (xml.getName().equals("meta") || xml.getName().equals("sessionIdentification")) {
        for (KeystrokeLog.XmlElement entry : xml.readElement().children()) {
          Map<String, String> attributes = entry.attributes();
          metadata.put(
              attributes.getOrDefault("name", ""), attributes.getOrDefault("value", "").strip());
        }
      } else {
        xml.skipElement();
      }
    }
    return session.buildLog("", metadata);
  }

  private static void readTable(LogRowCursor rows, Consumer<KeystrokeLog> logConsumer) {
    int[] columns = FIELD_NAMES.stream().mapToInt(name -> findColumn(rows.cursor, name)).toArray();
    int[] idColumns = SESSION_COLUMNS.stream().mapToInt(rows.cursor::findColumn).toArray();
    int eventIdColumn = rows.cursor.findColumn("event_id__E_");
    String[] sessionKey = {"", "", "", "", ""};
    String[] fields = new String[columns.length];
    GeneralAnalysisReader session = null;
    int sessionCount = 0;
    while (rows.nextRow()) {
      boolean isSameSession =
          session != null && !LogFieldParser.parseLabel(rows.getField(eventIdColumn)).equals("0");
      for (int i = 0; i < sessionKey.length && isSameSession; i++) {
        isSameSession =
            sessionKey[i].equalsIgnoreCase(LogFieldParser.parseLabel(rows.getField(idColumns[i])));
      }
      if (session == null || !isSameSession) {
        if (session != null) {
          logConsumer.accept(session.buildLog(sessionKey, sessionCount));
        }
        session = new GeneralAnalysisReader();
        sessionCount++;
        for (int i = 0; i < sessionKey.length; i++) {
          sessionKey[i] = LogFieldParser.parseLabel(rows.getField(idColumns[i]));
        }
      }
      for (int i = 0; i < fields.length; i++) {
        fields[i] = rows.getField(columns[i]);
      }
      session.parseEvent(fields);
    }
    if (session != null) {
      logConsumer.accept(session.buildLog(sessionKey, sessionCount));
    }
  }

  private static int findColumn(RowCursor rows, String fieldName) {
    int column = rows.findColumn("event_" + fieldName + "__E_");
    return column >= 0 ? column : rows.findColumn("event_" + fieldName + "Full__E_");
  }

  private KeystrokeLog buildLog(String[] sessionKey, int ordinal) {
    String sourceBaseName = InputFile.of(sessionKey[2], "").getBaseName();
    String sessionId =
        !sourceBaseName.isEmpty()
            ? sourceBaseName
            : !sessionKey[3].isEmpty() ? sessionKey[3] : "" + ordinal;
    return buildLog(sessionId, Map.of("Participant", sessionKey[0], "Session", sessionKey[1]));
  }

  private KeystrokeLog buildLog(String sessionId, Map<String, String> metadata) {
    events.reportDeadKeys();
    return new KeystrokeLog(
        "Inputlog General Analysis",
        sessionId,
        metadata.getOrDefault("Participant", ""),
        metadata,
        List.of(Map.of()),
        events.resolveEvents(true),
        null);
  }

  /** Parses one event; {@code fields} holds its values in the order of {@link #FIELD_NAMES}. */
  private void parseEvent(String[] fields) {
    String type = Labels.trimWhitespace(fields[0]);
    String output = fields[1];
    if (type.equalsIgnoreCase("keyboard")) {
      parseKeyEvent(output.length() > 1 ? Labels.trimWhitespace(output) : output, fields);
    } else if (type.equalsIgnoreCase("mouse")) {
      if (Labels.foldLabel(output).contains("click")) {
        events.addPress(
            KeyPress.of(PressKind.JUMP, fieldParser.parseRequiredNumber(fields[2], "startTime")));
      }
    } else if (type.equalsIgnoreCase("focus")) {
      events.addFocusChange(fieldParser.parseOptionalNumber(fields[2], "startTime"), output);
    } else if (type.equalsIgnoreCase("replacement")) {
      Matcher range = REPLACEMENT_PATTERN.matcher(output);
      if (!range.matches()) {
        throw new MalformedLogException(
            "the output of a replacement event must begin with [start:end]. Export the log again.");
      }
      events.clearLastPosition();
      events.addReplacement(
          Integer.parseInt(range.group(1)), Integer.parseInt(range.group(2)), range.group(3));
    } else if (type.equalsIgnoreCase("insert")) {
      events.addPress(KeyPress.of(PressKind.EDIT, Double.NaN));
    } else if (!List.of("selection", "statistics", "questions").contains(Labels.foldLabel(type))) {
      events.addUnknownEvent(LogAnomaly.UNKNOWN_EVENT, type);
    }
  }

  private void parseKeyEvent(String output, String[] fields) {
    if (output.isEmpty()) {
      events.addUnknownEvent(LogAnomaly.MISSING_KEY, "");
      return;
    }
    Keystroke key =
        keystrokeCache.computeIfAbsent(output, GeneralAnalysisReader::parseKeyCombination);
    double time = fieldParser.parseRequiredNumber(fields[2], "startTime");
    double releaseTime = fieldParser.parseOptionalNumber(fields[3], "endTime");
    boolean isAutoRepeat = key.kind() == PressKind.CHARACTER && key.text().equals(heldKeyText);
    // Inputlog records a duration of 0 for a key that subsequently auto-repeats.
    heldKeyText = releaseTime == time ? key.text() : "";
    int textLength =
        Math.max(LogEvent.UNKNOWN, fieldParser.parsePosition(fields[5], "doclength") - 1);
    int position = fieldParser.parsePosition(fields[4], "position");
    PressKind kind = isAutoRepeat ? PressKind.REPEAT : key.kind();
    events.addPress(new KeyPress(kind, time, releaseTime, key.text(), position, textLength));
    if (kind == PressKind.LATCH && output.contains("OEM")) {
      events.markDeadKey(output);
    }
  }

  /** Parses {@code output}, in which simultaneous keys have the form {@code LCTRL + v}. */
  private static Keystroke parseKeyCombination(String output) {
    int separatorIndex = output.lastIndexOf(" + ");
    if (separatorIndex < 0) {
      return KeyMap.lookUpKey(output);
    }
    String lastKey = output.substring(separatorIndex + 3);
    for (String modifierName : output.substring(0, separatorIndex).split(" \\+ ", -1)) {
      if (KeyMap.lookUpKey(modifierName).isShortcutModifier()) {
        return KeyMap.lookUpKeyWithControl(lastKey);
      }
    }
    return KeyMap.lookUpKey(lastKey);
  }
}
