package org.keymix.logs.read;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeyMap.Keystroke;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.KeystrokeLog.XmlElement;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;

/** Reads the idfx files of Inputlog, of its copy task, of ScriptLog and of web loggers. */
final class IdfxReader {
  private static final Pattern DATE_PATTERN =
      Pattern.compile("\\d{1,4}([-/._]\\d{1,4}){2}([ T_].*)?");
  // Keys that an input method or another program replaces by text that the log lacks.
  private static final Set<String> INPUT_METHOD_KEYS = Set.of("VK_PACKET", "VK_PROCESSKEY");

  private static final Pattern DEAD_KEY_NAME_PATTERN = Pattern.compile("VK_(OEM.*|\\d)");

  private final XmlCursor xml;
  private final LogFieldParser fieldParser = new LogFieldParser();
  private final InputlogEventCollector events = new InputlogEventCollector();
  private final Map<String, String> metadata = new LinkedHashMap<>();
  private final Map<String, Keystroke> keystrokeCache = new HashMap<>();
  private @Nullable XmlElement copyTask;
  private int lastKeyPosition = LogEvent.UNKNOWN;
  private boolean hasTypingInWord;

  /** The fields of an event's {@code part} elements, which may occur in any order. */
  private static final class IdfxEventFields {
    String startTime = "";
    String endTime = "";
    String key = "";
    String value = "";
    String textBefore = "";
    String textAfter = "";
    String position = "";
    String lengthOrEnd = "";
    String characterCount = "";
    boolean replayed = true;
    boolean controlDown;
    boolean altDown;
    boolean shiftDown;
    boolean alreadyDown;
  }

  IdfxReader(XmlCursor xml) {
    this.xml = xml;
  }

  KeystrokeLog readLog() throws XMLStreamException {
    while (xml.nextChild()) {
      switch (xml.getName()) {
        case "event" -> parseEvent(xml.getAttribute("type"));
        case "meta", "session" -> xml.readElement().children().forEach(this::parseMetadataEntry);
        default -> xml.skipElement();
      }
    }
    boolean isScriptLog = metadata.getOrDefault("__LogProgramVersion", "").startsWith("SCR");
    boolean isWebLog = copyTask == null && events.convertAfterKeyPositions();
    if (isWebLog) {
      events.reportDeadKeys();
    } else if (copyTask == null) {
      events.composeDeadKeys(metadata.getOrDefault("Text Language", ""));
    }
    String participant = metadata.getOrDefault("Participant", "");
    // FlexKeyLogger writes the date of the export as Participant.
    boolean isExportDate =
        (isWebLog || participant.equals(metadata.get("__LogFileName")))
            && DATE_PATTERN.matcher(participant).matches();
    return new KeystrokeLog(
        copyTask != null
            ? "Inputlog copy task"
            : isScriptLog ? "ScriptLog idfx" : isWebLog ? "FlexKeyLogger idfx" : "Inputlog idfx",
        "",
        isExportDate ? "" : participant,
        metadata,
        List.of(Map.of()),
        // Copy-task positions are unreliable: they refer to the caret either before or after the
        // key.
        events.resolveEvents(copyTask == null),
        copyTask);
  }

  private void parseMetadataEntry(XmlElement entry) {
    if (entry.children().size() == 2) {
      String key = entry.children().getFirst().text().strip();
      XmlElement value = entry.children().get(1);
      if (key.equals("__copytask") && !value.children().isEmpty()) {
        copyTask = value.children().getFirst();
      } else {
        metadata.put(key, value.text().strip());
      }
    }
  }

  private void parseEvent(String type) throws XMLStreamException {
    IdfxEventFields event = new IdfxEventFields();
    while (xml.nextChild()) {
      while (xml.nextChild()) {
        parseField(event);
      }
    }
    switch (type) {
      case "keyboard" -> addKeyPress(event);
      case "mouse" -> {
        if (event.value.equalsIgnoreCase("click")) {
          events.addPress(
              KeyPress.of(
                  PressKind.JUMP, fieldParser.parseRequiredNumber(event.startTime, "startTime")));
        }
      }
      case "focus" ->
          events.addFocusChange(
              fieldParser.parseOptionalNumber(event.startTime, "startTime"), event.value);
      case "replacement" ->
          events.addReplacement(
              fieldParser.parseRequiredPosition(event.position, "start"),
              fieldParser.parseRequiredPosition(event.lengthOrEnd, "end"),
              event.value);
      case "insert" -> addInsertion(event);
      case "selection" ->
          events.addEvent(
              new InputlogEvent.Selection(
                  fieldParser.parsePosition(event.position, "start"),
                  fieldParser.parsePosition(event.lengthOrEnd, "end")));
      case "statistics" -> addCharacterCount(event);
      case "questions" -> {} // This does not change the text.
      default -> events.addUnknownEvent(LogAnomaly.UNKNOWN_EVENT, type);
    }
  }

  private void parseField(IdfxEventFields event) throws XMLStreamException {
    switch (xml.getName()) {
      case "startTime" -> event.startTime = xml.readText();
      case "endTime" -> event.endTime = xml.readText();
      case "key" -> event.key = xml.readText();
      case "value", "title", "type", "newtext" -> event.value = xml.readText();
      case "position", "start" -> event.position = xml.readText();
      case "documentLength", "end" -> event.lengthOrEnd = xml.readText();
      case "replay" -> event.replayed = !xml.readText().equalsIgnoreCase("false");
      case "charinclspaces" -> event.characterCount = xml.readText();
      case "before" -> event.textBefore = xml.readText();
      case "after" -> event.textAfter = xml.readText();
      case "keyboardstate" -> {
        while (xml.nextChild()) {
          String pressedKey = xml.readText();
          event.alreadyDown |= pressedKey.equals(event.key);
          event.controlDown |= pressedKey.endsWith("CONTROL");
          event.altDown |= pressedKey.endsWith("MENU") || pressedKey.endsWith("WIN");
          event.shiftDown |= pressedKey.endsWith("SHIFT");
        }
      }
      default -> xml.skipElement();
    }
  }

  private void addKeyPress(IdfxEventFields event) {
    if (event.value.isEmpty() && (event.key.isBlank() || INPUT_METHOD_KEYS.contains(event.key))) {
      events.addUnknownEvent(
          event.key.isBlank() ? LogAnomaly.MISSING_KEY : LogAnomaly.UNKNOWN_KEY, event.key.strip());
      return;
    }
    Keystroke key = resolveKeystroke(event);
    PressKind kind = key.kind();
    if (kind == PressKind.CHARACTER && event.alreadyDown) {
      kind = PressKind.REPEAT;
    }
    lastKeyPosition = fieldParser.parsePosition(event.position, "position");
    // documentLength includes Word's final paragraph mark.
    int textLength =
        Math.max(
            LogEvent.UNKNOWN, fieldParser.parsePosition(event.lengthOrEnd, "documentLength") - 1);
    double time = fieldParser.parseRequiredNumber(event.startTime, "startTime");
    double releaseTime = fieldParser.parseOptionalNumber(event.endTime, "endTime");
    boolean onlyRemoves =
        kind == PressKind.BACKSPACE
            || kind == PressKind.DELETE
            || (kind == PressKind.EDIT
                && List.of("VK_X", "VK_BACK", "VK_DELETE").contains(event.key));
    events.addEvent(
        new InputlogEvent.Press(
            new KeyPress(kind, time, releaseTime, key.text(), lastKeyPosition, textLength),
            event.replayed,
            onlyRemoves));
    hasTypingInWord |= kind == PressKind.CHARACTER && event.replayed && lastKeyPosition >= 0;
    recordLayoutEvidence(event);
  }

  private void recordLayoutEvidence(IdfxEventFields event) {
    boolean isShortcut = event.controlDown && !event.altDown;
    if (isShortcut || !DEAD_KEY_NAME_PATTERN.matcher(event.key).matches()) {
      return;
    }
    String prefix =
        event.altDown
            ? KeyboardLayout.ALT_GR_PREFIX
            : event.shiftDown ? KeyboardLayout.SHIFT_PREFIX : "";
    if (event.value.isEmpty()) {
      events.markDeadKey(prefix + event.key);
    } else {
      events.addLayoutEvidence(prefix + event.key, event.value);
    }
  }

  /** Earlier versions log positions outside Word too, where Word's count does not apply. */
  private void addCharacterCount(IdfxEventFields event) {
    if (hasTypingInWord && metadata.getOrDefault("__LogProgramVersion", "").startsWith("9.")) {
      int count = fieldParser.parsePosition(event.characterCount, "charinclspaces");
      if (count > 0) {
        events.addEvent(new InputlogEvent.Resolved(new LogEvent.FinalCharacterCount(count)));
      }
    }
  }

  /** Prefers {@code event.value} to the modifier flags, because keyboardstate can be stale. */
  private Keystroke resolveKeystroke(IdfxEventFields event) {
    // FlexKeyLogger may escape the value of Backspace twice.
    String value = event.value.equals("&#x8;") ? "\b" : event.value;
    if (!value.isEmpty() && !Character.isISOControl(value.charAt(0))) {
      return KeyMap.getCharacterKeystroke(value);
    }
    Keystroke key = keystrokeCache.computeIfAbsent(event.key, KeyMap::lookUpKey);
    if (event.controlDown && !event.altDown) {
      return KeyMap.of(KeyMap.getShortcutKind(event.key));
    }
    if (event.shiftDown && (key.kind() == PressKind.DELETE || event.key.equals("VK_INSERT"))) {
      return KeyMap.of(PressKind.EDIT);
    }
    if (key.kind() == PressKind.UNKNOWN && event.key.startsWith("VK_")) {
      return KeyMap.of(PressKind.COMMAND); // The empty value shows that it typed nothing.
    }
    return event.altDown && value.isEmpty() && key.kind() == PressKind.CHARACTER
        ? KeyMap.of(PressKind.COMMAND)
        : key;
  }

  /**
   * The inserted text either ends or starts at {@code event.position}; Inputlog may record both
   * candidates.
   */
  private void addInsertion(IdfxEventFields event) {
    int position = fieldParser.parseRequiredPosition(event.position, "position");
    boolean startsAtPosition =
        event.textBefore.isEmpty() || (!event.textAfter.isEmpty() && position == lastKeyPosition);
    int start = startsAtPosition ? position : Math.max(0, position - event.textBefore.length());
    events.addReplacement(start, start, startsAtPosition ? event.textAfter : event.textBefore);
  }
}
