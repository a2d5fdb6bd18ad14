package org.keymix.logs.read;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.keymix.logs.KeystrokeLog;

/** Reads the keystroke tables (.kd) of the CRITT TPR-DB: one row per insertion or deletion. */
final class TprDbReader {
  static final TabularLogFormat FORMAT =
      new TabularLogFormat(
          List.of("Time", "Type", "Cursor", "Char", "Session", "Part"), TprDbReader::readSessions);

  private TprDbReader() {}

  private static void readSessions(LogRowCursor rows, Consumer<KeystrokeLog> logConsumer) {
    LogFieldParser parser = new LogFieldParser();
    Map<List<String>, EditEventList> sessions = new LinkedHashMap<>();
    while (rows.nextRow()) {
      EditEventList edits =
          sessions.computeIfAbsent(
              List.of(rows.getLabel("Session"), rows.getLabel("Part")), _ -> new EditEventList());
      double time = parser.parseRequiredNumber(rows.getNamedField("Time"), "Time");
      int start = parser.parseRequiredPosition(rows.getNamedField("Cursor"), "Cursor");
      String text = rows.getNamedField("Char").replace('_', ' ');
      String type = rows.getLabel("Type");
      // TPR-DB's export removes a double quote from the quoted field, which leaves it empty.
      text = text.isEmpty() ? "\"" : text;
      switch (type.toLowerCase(Locale.ROOT)) {
        case "mins" -> edits.addEdit(time, start, 0, text, false);
        case "mdel" -> edits.addEdit(time, start, text.length(), "", false);
        default -> edits.addUnknownEvent(type);
      }
    }
    sessions.forEach((id, edits) ->
        logConsumer.accept(KeystrokeLog.of("TPR-DB", id.getFirst(), id.getLast(), edits.events)));
  }
}
