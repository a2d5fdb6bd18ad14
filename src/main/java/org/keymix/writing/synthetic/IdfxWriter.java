package org.keymix.writing.synthetic;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.keymix.logs.LogEvent;

/** Builds an idfx log in Inputlog's format, for simulated studies. Times are in ms. */
public final class IdfxWriter {
  private final StringBuilder xml =
      new StringBuilder("<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<log>\n");
  private int eventCount;

  /**
   * Starts a log.
   *
   * @param sessionMetadata entries such as {@code Participant}
   * @param copyTaskXml the copy-task definition, or empty
   */
  public IdfxWriter(Map<String, String> sessionMetadata, String copyTaskXml) {
    xml.append("  <meta>\n");
    appendEntry("__LogProgramVersion", "simulated by keymix");
    if (!copyTaskXml.isEmpty()) {
      appendEntry("__copytask", copyTaskXml);
    }
    xml.append("  </meta>\n  <session>\n");
    new TreeMap<>(sessionMetadata)
        .forEach((key, value) -> appendEntry(escapeXml(key), escapeXml(value)));
    xml.append("  </session>\n");
  }

  public void addFocusEvent(long time, String title) {
    openEvent("focus", "winlog");
    appendField("title", escapeXml(title));
    appendTimes(time, time);
    closeEvent();
  }

  /** Adds a mouse event of the type {@code click} or {@code movement}. */
  public void addMouseEvent(long time, String type) {
    openEvent("mouse", "winlog");
    appendTimes(time, time + 90);
    appendField("type", type);
    closeEvent();
  }

  /** Adds the key that produces a character, where {@code \b} stands for Backspace. */
  public void addCharacterEvent(
      long pressTime, long releaseTime, char c, int position, int textLength) {
    String key =
        switch (c) {
          case '\b' -> "BACK";
          case '\n' -> "RETURN";
          case ' ' -> "SPACE";
          case '.' -> "OEM_PERIOD";
          case ',' -> "OEM_COMMA";
          default -> c < 128 && Character.isLetterOrDigit(c) ? "" + c : "OEM_1";
        };
    addKeyEvent(
        pressTime, releaseTime, "VK_" + key.toUpperCase(Locale.ROOT), "" + c, position, textLength);
  }

  /**
   * Adds a press of {@code key}, a virtual-key name such as {@code VK_LSHIFT}.
   *
   * @param position the caret offset before the press, or {@link LogEvent#UNKNOWN} outside Word
   * @param textLength the text length before the press
   */
  public void addKeyEvent(
      long pressTime, long releaseTime, String key, String value, int position, int textLength) {
    openEvent("keyboard", position < 0 ? "winlog" : "wordlog");
    if (position >= 0) {
      appendField("position", position);
      appendField("documentLength", textLength + 1);
      appendField("replay", value.isEmpty() ? "False" : "True");
      xml.append("    </part>\n    <part type=\"winlog\">\n");
    }
    appendTimes(pressTime, releaseTime);
    appendField("key", key);
    appendField("value", escapeXml(value));
    xml.append("      <keyboardstate />\n");
    closeEvent();
  }

  /** Returns the events added so far as a complete XML document. */
  @Override
  public String toString() {
    return xml + "</log>\n";
  }

  private void appendEntry(String key, String value) {
    xml.append("    <entry>\n");
    appendField("key", key);
    appendField("value", value);
    xml.append("    </entry>\n");
  }

  private void openEvent(String type, String partType) {
    xml.append("  <event type=\"").append(type).append("\" id=\"").append(eventCount++);
    xml.append("\">\n    <part type=\"").append(partType).append("\">\n");
  }

  private void closeEvent() {
    xml.append("    </part>\n  </event>\n");
  }

  private void appendTimes(long start, long end) {
    appendField("startTime", start);
    appendField("endTime", end);
  }

  private void appendField(String name, Object value) {
    xml.append("      <").append(name).append('>').append(value);
    xml.append("</").append(name).append(">\n");
  }

  private static String escapeXml(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\b", "&#x8;");
  }
}
