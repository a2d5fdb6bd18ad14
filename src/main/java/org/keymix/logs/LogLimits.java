package org.keymix.logs;

import java.util.List;
import org.keymix.util.LimitFormat;

/** Size limits above which a log is rejected. */
public final class LogLimits {
  /** Per session; on the order of a hundred hours of typing. */
  public static final int MAX_EVENT_COUNT = 2_000_000;

  /** The largest caret position or text length. */
  public static final int MAX_POSITION = 1_000_000_000;

  public static final int MAX_XML_DEPTH = 50;
  public static final int MAX_XML_TEXT_LENGTH = 4_000_000;

  /** Counts a log's metadata elements, including those of a copy-task definition. */
  public static final int MAX_METADATA_ELEMENT_COUNT = 10_000;

  private LogLimits() {}

  public static <E> void addEvent(List<E> events, E event) {
    if (events.size() == MAX_EVENT_COUNT) {
      throw new MalformedLogException(
          "one session has more than "
              + LimitFormat.formatCount(MAX_EVENT_COUNT)
              + " events, which is the limit. Split it into sessions.");
    }
    events.add(event);
  }
}
