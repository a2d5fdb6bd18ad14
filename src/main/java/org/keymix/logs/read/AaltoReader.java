package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.keymix.io.InputFile;
import org.keymix.logs.KeyMap;
import org.keymix.logs.KeyMap.Keystroke;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FinalText;
import org.keymix.logs.LogEvent.KeyPress;

/**
 * Reads the files of the Aalto 136M Keystrokes data set: one row per press, one trial per sentence.
 */
final class AaltoReader {
  static final TabularLogFormat FORMAT =
      new TabularLogFormat(
          List.of(
              "PRESS_TIME",
              "PARTICIPANT_ID",
              "TEST_SECTION_ID",
              "USER_INPUT",
              "RELEASE_TIME",
              "LETTER",
              "KEYCODE"),
          AaltoReader::readSessions);

  private record Row(
      double time, double releaseTime, String letter, int keyCode, String finalText) {}

  private AaltoReader() {}

  /**
   * Returns {@code source} with quoted fields if it is an original file, in which a quote is
   * literal.
   */
  static InputFile quoteIfUnquoted(InputFile source, String prefix) {
    if (!prefix.toUpperCase(Locale.ROOT).contains("PARTICIPANT_ID\tTEST_SECTION_ID\t")) {
      return source;
    }
    String text = source.readText();
    return text.contains("\t\"\"\"\"\t")
        ? source
        : InputFile.of(source.getName(), quoteRows(text.lines().toList()));
  }

  /** Joins the lines of a row that a line break in a cell has split. */
  private static String quoteRows(List<String> lines) {
    int tabCount =
        lines.stream()
            .mapToInt(AaltoReader::countTabs)
            .filter(count -> count > 1)
            .findFirst()
            .orElse(0);
    StringBuilder table = new StringBuilder();
    int index = 0;
    while (index < lines.size()) {
      StringBuilder row = new StringBuilder(lines.get(index));
      int rowTabCount = countTabs(lines.get(index++));
      while (rowTabCount > 0
          && rowTabCount < tabCount
          && index < lines.size()
          && rowTabCount + countTabs(lines.get(index)) <= tabCount) {
        row.append('\n').append(lines.get(index));
        rowTabCount += countTabs(lines.get(index++));
      }
      table.append(ListCellExpander.formatRow(List.of(row.toString().split("\t", -1))));
    }
    return table.toString();
  }

  private static int countTabs(String line) {
    return (int) line.chars().filter(c -> c == '\t').count();
  }

  private static void readSessions(LogRowCursor rows, Consumer<KeystrokeLog> logConsumer) {
    LogFieldParser parser = new LogFieldParser();
    Map<String, Map<String, List<Row>>> participants = new LinkedHashMap<>();
    while (rows.nextRow()) {
      participants
          .computeIfAbsent(rows.getLabel("PARTICIPANT_ID"), _ -> new LinkedHashMap<>())
          .computeIfAbsent(rows.getLabel("TEST_SECTION_ID"), _ -> new ArrayList<>())
          .add(
              new Row(
                  parser.parseRequiredNumber(rows.getNamedField("PRESS_TIME"), "PRESS_TIME"),
                  parser.parseOptionalNumber(rows.getNamedField("RELEASE_TIME"), "RELEASE_TIME"),
                  rows.getNamedField("LETTER").length() == 1
                      ? rows.getNamedField("LETTER")
                      : rows.getLabel("LETTER"),
                  parser.parsePosition(rows.getNamedField("KEYCODE"), "KEYCODE"),
                  rows.getNamedField("USER_INPUT")));
    }
    participants.forEach((id, trials) -> {
      EditEventList edits = new EditEventList();
      List<Map<String, String>> attributes = new ArrayList<>();
      trials.forEach((trial, presses) -> {
        if (!attributes.isEmpty()) {
          edits.addEvent(new LogEvent.TrialStart());
        }
        attributes.add(Map.of("trial", trial));
        presses.sort(Comparator.comparingDouble(Row::time));
        appendTrial(presses, edits);
      });
      logConsumer.accept(
          new KeystrokeLog("Aalto", id, id, Map.of(), attributes, edits.events, null));
    });
  }

  private static void appendTrial(List<Row> presses, EditEventList edits) {
    double shiftReleaseTime = Double.NaN;
    double controlReleaseTime = Double.NaN;
    boolean isCapsLockOn = false;
    for (Row row : presses) {
      String name = row.letter.isEmpty() ? KeyMap.getKeyCodeName(row.keyCode) : row.letter;
      if (!KeyMap.isKnownKey(name)) {
        edits.addEvent(KeyMap.createUnknownKeyEvent(name));
        continue;
      }
      Keystroke key =
          row.time <= controlReleaseTime
              ? KeyMap.lookUpKeyWithControl(name)
              : KeyMap.lookUpKey(name);
      String text = key.text();
      if (row.letter.isEmpty()) {
        text =
            row.time <= shiftReleaseTime
                ? KeyMap.applyUsShift(text)
                : isCapsLockOn ? text.toUpperCase(Locale.ROOT) : text;
      }
      edits.addEvent(
          new KeyPress(
              key.kind(), row.time, row.releaseTime, text, LogEvent.UNKNOWN, LogEvent.UNKNOWN));
      switch (row.keyCode) {
        case 16 -> shiftReleaseTime = row.releaseTime;
        case 17 -> controlReleaseTime = row.releaseTime;
        case 20 -> isCapsLockOn = !isCapsLockOn;
        default -> {}
      }
    }
    edits.addEvent(new FinalText(presses.getLast().finalText));
  }
}
