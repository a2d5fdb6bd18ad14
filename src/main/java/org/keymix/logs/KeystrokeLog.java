package org.keymix.logs;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One session of one participant, with the events of all windows.
 *
 * @param format the logger's display name
 * @param sessionId distinguishes this session from others in the same file, or empty
 * @param participant the participant recorded by the logger, or empty
 * @param metadata the logger's session entries, such as {@code Text Language}
 * @param trials the attributes of each trial; never empty
 * @param copyTask the Inputlog copy-task definition, or null for other logs
 */
public record KeystrokeLog(
    String format,
    String sessionId,
    String participant,
    Map<String, String> metadata,
    List<Map<String, String>> trials,
    List<LogEvent> events,
    @Nullable XmlElement copyTask) {

  private static final String NOTE_KEY = "keymix note";

  /** Returns the reader's message for the user, or the empty string. */
  public String getNote() {
    return metadata.getOrDefault(NOTE_KEY, "");
  }

  public KeystrokeLog withNote(String note) {
    Map<String, String> newMetadata = new LinkedHashMap<>(metadata);
    newMetadata.put(NOTE_KEY, note);
    return new KeystrokeLog(format, sessionId, participant, newMetadata, trials, events, copyTask);
  }

  /** Returns a log of one trial and without metadata. */
  public static KeystrokeLog of(
      String format, String sessionId, String participant, List<LogEvent> events) {
    return new KeystrokeLog(
        format, sessionId, participant, Map.of(), List.of(Map.of()), events, null);
  }

  /**
   * An XML element embedded in a log. {@code text} is untrimmed and excludes the text of children.
   */
  public record XmlElement(
      String name, Map<String, String> attributes, String text, List<XmlElement> children) {}
}
