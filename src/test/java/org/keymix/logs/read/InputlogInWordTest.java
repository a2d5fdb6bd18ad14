package org.keymix.logs.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.keymix.writing.LogFormatWriter.formatFocus;
import static org.keymix.writing.LogFormatWriter.formatKey;
import static org.keymix.writing.LogFormatWriter.formatPositionedKey;
import static org.keymix.writing.LogFormatWriter.formatReplacement;
import static org.keymix.writing.LogFormatWriter.formatSelection;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.io.InputFile;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.Session;

/** Tests dead keys and the checks of the replay on invented Inputlog 9 logs. */
class InputlogInWordTest {
  private static final String MAIN_FOCUS = formatFocus(0, "WordLog MainDoc");

  private static Session readSession(String language, String... events) {
    String log =
        "<log><meta><entry><key>__LogProgramVersion</key><value>9.7.0.1</value></entry>"
            + "<entry><key>Text Language</key><value>"
            + language
            + "</value></entry></meta>"
            + MAIN_FOCUS
            + String.join("", events)
            + "</log>";
    return new CorpusFixture().readCorpus(InputFile.of("log.idfx", log)).sessions().getFirst();
  }

  /**
   * Formats space-separated keys of the form [S+|A+]NAME[=VALUE][@POSITION], where S is Shift and A
   * is AltGr. A single letter is its own value, and _ is the space bar.
   */
  private static String formatKeys(String keys) {
    StringBuilder events = new StringBuilder();
    int position = 0;
    int time = 0;
    for (String token : keys.split(" ", -1)) {
      String[] parts = token.split("@", -1);
      position = parts.length > 1 ? Integer.parseInt(parts[1]) : position;
      String[] nameAndValue = parts[0].replaceFirst("^[SA]\\+", "").split("=", -1);
      String name = nameAndValue[0];
      String value =
          nameAndValue.length > 1
              ? nameAndValue[1]
              : name.matches("[a-z_]") ? name.replace('_', ' ') : name.equals("BACK") ? "\b" : "";
      String state =
          token.startsWith("S+")
              ? "<key>VK_LSHIFT</key>"
              : token.startsWith("A+") ? "<key>VK_LCONTROL</key><key>VK_RMENU</key>" : "";
      time += 200;
      events.append(
          formatPositionedKey(time, "VK_" + name, value, position, position, !value.isEmpty())
              .replace("<keyboardstate>", "<keyboardstate>" + state));
      position += value.length();
    }
    return events.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '%',
      textBlock =
          """
          NL | OEM_7 e S+OEM_7 e OEM_3 a S+OEM_3 n S+6 o OEM_7 c | éëàñôç
          NL | o OEM_7 s _@3 S+OEM_7 _ a S+OEM_7 t e@8 | o's "a"te
          NL | OEM_7 E=é n | én
          NL | a OEM_7 BACK e@1 | ae
          EN | OEM_7=ä OEM_6 e S+OEM_6 a OEM_5 o | äéàô
          EN | OEM_5=ä OEM_6 e OEM_3 u | äêü
          ES | OEM_7 o S+OEM_7 u OEM_1 a | óüà
          EN | OEM_3=ñ OEM_6=¿ OEM_1 o | ñ¿ó
          EN | OEM_6=å OEM_7=ä OEM_4 e OEM_1 u A+OEM_1 n A+OEM_5 a | åäéüña
          EN | OEM_3=ø A+OEM_4 e S+OEM_4 o | øéò
          FR | OEM_PERIOD=. OEM_5=* S+OEM_6 i A+2 n | .*ïñ
          """)
  void composesDeadKeysOfInferredLayout(String language, String keys, String expectedText) {
    Session session = readSession(language, formatKeys(keys));
    assertThat(session.text()).isEqualTo(expectedText);
    assertThat(session.doubt()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "DE, a OEM_6 e",
    "CS, a S+6 e",
    "EN, OEM_1=ů OEM_7 e",
    "NL, a OEM_7 F1 e",
    "NL, a OEM_7 OEM_7 e"
  })
  void ambiguousAccentMakesTextApproximate(String language, String keys) {
    assertThat(readSession(language, formatKeys(keys)).doubt()).contains("unknown accent");
  }

  @Test
  void keyWithTimeOfFollowingFocusEventBelongsToNewWindow() {
    Session session =
        readSession(
            "EN",
            formatKeys("a b"),
            formatKey(3000, 0, "VK_X", "x"),
            formatFocus(3000, "Search - Browser"),
            formatKey(3200, 0, "VK_Y", "y"),
            formatPositionedKey(6000, "VK_C", "c", 2, 2, true),
            formatFocus(6000, "WordLog MainDoc"),
            formatPositionedKey(6200, "VK_D", "d", 3, 3, true));
    assertThat(session.text()).isEqualTo("abcd");
    assertThat(session.otherWindowKeys()).isEqualTo(2);
    assertThat(session.doubt()).isEmpty();
  }

  @Test
  void lengtheningAutocorrectionMakesTextApproximate() {
    // Word replaces "abt " by "about ", and the event holds the 2 characters before the caret.
    String insertion =
        "<event type=\"insert\"><part><position>6</position><before>t </before></part></event>";
    assertThat(
            readSession(
                    "EN",
                    formatKeys("a b t _"),
                    insertion,
                    formatPositionedKey(3000, "VK_A", "a", 6, 6, true))
                .faithful())
        .isFalse();
  }

  @Test
  void pasteOverSelectionWithoutPastedTextMakesTextApproximate() {
    assertThat(
            readSession(
                    "EN",
                    formatKeys("a b c d"),
                    formatReplacement(0, 3, "abc"),
                    formatSelection(0, 3),
                    formatKey(2000, 0, "VK_V", "", "VK_LCONTROL"),
                    formatReplacement(1, 3, ""),
                    formatSelection(1, 1),
                    formatPositionedKey(3000, "VK_A", "a", 1, 2, true))
                .faithful())
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({"0, true", "2, false", "3, true", "5, false"})
  void checksFinalCharacterCount(int characterCount, boolean expectedFaithful) {
    String statistics =
        "<event type=\"statistics\"><part><charinclspaces>"
            + characterCount
            + "</charinclspaces></part></event>";
    assertThat(
            readSession(
                    "EN", formatKeys("a _ b RETURN=\n"), formatFocus(5000, "TASKBAR"), statistics)
                .faithful())
        .isEqualTo(expectedFaithful);
  }
}
