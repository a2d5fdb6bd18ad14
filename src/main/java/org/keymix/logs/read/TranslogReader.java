package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLStreamException;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FinalText;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.LogEvent.TextReplacement;

/** Reads Translog-II XML, in which {@code Cursor} is the offset of the change. */
final class TranslogReader {
  private final XmlCursor xml;
  private final LogFieldParser parser = new LogFieldParser();
  private final EditEventList edits = new EditEventList();

  TranslogReader(XmlCursor xml) {
    this.xml = xml;
  }

  KeystrokeLog readLog() throws XMLStreamException {
    String participant = "";
    List<LogEvent> finalTexts = new ArrayList<>();
    while (xml.nextChild()) {
      switch (xml.getName()) {
        case "Subject" -> participant = xml.readText().strip();
        case "Project" -> readInitialText();
        case "FinalTextUTF8" -> finalTexts.add(new FinalText(xml.readText()));
        case "Events" -> {
          while (xml.nextChild()) {
            readEvent();
            xml.skipElement();
          }
        }
        default -> xml.skipElement();
      }
    }
    finalTexts.forEach(edits::addEvent);
    return KeystrokeLog.of("Translog-II", "", participant, edits.events);
  }

  private void readInitialText() throws XMLStreamException {
    while (xml.nextChild()) {
      if (xml.getName().equals("TargetTextUTF8")) {
        String text = xml.readText();
        if (!text.isEmpty()) {
          edits.addEvent(new TextReplacement(0, 0, text, ""));
        }
      } else {
        readInitialText();
      }
    }
  }

  private void readEvent() {
    switch (xml.getName()) {
      case "Key" -> readKey();
      case "Mouse" -> {
        if (!xml.getAttribute("Value").equals("Up")) {
          edits.addEvent(KeyPress.of(PressKind.JUMP, parseTime()));
        }
      }
      case "System", "Interface", "Eye", "Fix" -> {}
      default -> edits.addUnknownEvent(xml.getName());
    }
  }

  private void readKey() {
    double time = parseTime();
    int start = parser.parseRequiredPosition(xml.getAttribute("Cursor"), "Cursor");
    String value = xml.getAttribute("Value");
    int removedCount =
        Math.max(
            xml.getAttribute("Text").length(),
            parser.parsePosition(xml.getAttribute("Block"), "Block"));
    String type = xml.getAttribute("Type");
    switch (type) {
      case "insert" -> edits.addEdit(time, start, removedCount, value, false);
      case "return" -> edits.addEdit(time, start, removedCount, "\n", false);
      case "delete" -> edits.addEdit(time, start, removedCount, "", value.contains("Delete"));
      case "navi" -> edits.addEvent(KeyPress.of(PressKind.JUMP, time));
      case "edit" -> {
        switch (value) {
          case "[Ctrl+C]" -> edits.addEvent(KeyPress.of(PressKind.COMMAND, time));
          case "[Ctrl+X]" -> edits.addEdit(time, start, removedCount, "", true);
          default -> {
            String pastedText = xml.getAttribute("Paste");
            if (pastedText.isEmpty() && xml.getAttribute("Text").isEmpty()) {
              edits.addUnknownEvent(type);
            } else {
              edits.addEdit(time, start, removedCount, pastedText, true);
            }
          }
        }
      }
      default -> edits.addUnknownEvent(type);
    }
  }

  private double parseTime() {
    return parser.parseRequiredNumber(xml.getAttribute("Time"), "Time");
  }
}
