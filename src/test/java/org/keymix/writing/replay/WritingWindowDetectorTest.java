package org.keymix.writing.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.keymix.writing.CorpusFixture.formatRows;
import static org.keymix.writing.LogFormatWriter.formatFocus;
import static org.keymix.writing.LogFormatWriter.formatKey;
import static org.keymix.writing.LogFormatWriter.formatMouse;

import org.junit.jupiter.api.Test;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.Excluded;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;

class WritingWindowDetectorTest {
  private final CorpusFixture reader = new CorpusFixture();

  private static String formatTypedKeys(long start, String text) {
    StringBuilder events = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      events.append(formatKey(start + 100L * i, 0, "VK_A", text.substring(i, i + 1)));
    }
    return events.toString();
  }

  private Corpus readTwoWindowSession() {
    return reader.readEvents(
        formatFocus(0, "Essay - Notepad"),
        formatTypedKeys(100, "abc"),
        formatMouse(900, "click"),
        formatFocus(950, "Bank"),
        formatTypedKeys(1000, "zq9x"),
        formatFocus(2000, "*Essay - Notepad"),
        formatTypedKeys(3000, "de"));
  }

  @Test
  void excludesAndCountsIntervalWithFocusLoss() {
    Corpus corpus = readTwoWindowSession();
    assertThat(formatRows(corpus, "context", "edit"))
        .containsExactly("a^b|false", "ab^c|false", "abcd^e|false");
    assertThat(corpus.excluded()).isEqualTo(new Excluded(1, 0, 0));
    assertThat(corpus.sessions().getFirst().otherWindowKeys()).isEqualTo(4);
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("abcde");
  }

  @Test
  void windowOptionSelectsWritingWindow() {
    reader.window = "bank";
    assertThat(readTwoWindowSession().sessions().getFirst().text()).isEqualTo("zq9x");
    reader.window = "Word";
    assertThatThrownBy(this::readTwoWindowSession)
        .hasMessageContaining("--window")
        .hasMessageNotContaining("Bank");
  }

  @Test
  void attributesPositionedKeysBeforeFirstFocusToMicrosoftWord() {
    Corpus corpus =
        reader.readEvents(
            LogFormatWriter.INPUTLOG.formatEvents(EditingScript.of("ab")),
            formatFocus(2000, "Bank"),
            formatTypedKeys(2100, "zq9"),
            formatFocus(3000, "Essay - Word"),
            LogFormatWriter.formatPositionedKey(3100, "VK_C", "c", 2, 2, true),
            LogFormatWriter.formatPositionedKey(3200, "VK_D", "d", 3, 3, true));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("abcd");
  }

  @Test
  void windowOptionMatchesAtWordBoundaries() {
    reader.window = "Word";
    Corpus corpus =
        reader.readEvents(
            formatFocus(0, "Document1 - Word"),
            formatTypedKeys(100, "ab"),
            formatFocus(1000, "Enter password"),
            formatTypedKeys(1100, "zq9"),
            formatFocus(2000, "WordReference"),
            formatTypedKeys(2100, "zq9"),
            formatFocus(3000, "Essay - Word"),
            formatTypedKeys(3100, "c"));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("abc");
    assertThat(corpus.sessions().getFirst().faithful()).isTrue();
  }

  @Test
  void untitledWindowDiffersFromInitialWindow() {
    Corpus corpus =
        reader.readEvents(
            formatTypedKeys(100, "abcd"), formatFocus(1000, ""), formatTypedKeys(1100, "zq9"));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("abcd");
  }

  @Test
  void possibleTitleChangeMakesReplayUnfaithful() {
    String initialEvents = formatFocus(0, "Draft - Notepad") + formatTypedKeys(100, "abcd");
    assertThat(
            reader
                .readEvents(
                    initialEvents,
                    formatFocus(1000, "Essay - Notepad"),
                    formatTypedKeys(1100, "ef"))
                .sessions())
        .noneMatch(Session::faithful);
    assertThat(
            reader
                .readEvents(
                    initialEvents, formatFocus(1000, "Bank - Browser"), formatTypedKeys(1100, "zq"))
                .sessions())
        .allMatch(Session::faithful);
  }

  @Test
  void refocusingClickInvalidatesCaretPosition() {
    String eventsBeforeReturn =
        formatFocus(0, "Essay") + formatTypedKeys(100, "ab") + formatFocus(1000, "Dictionary");
    String eventsAfterReturn = formatFocus(2000, "Essay") + formatTypedKeys(2100, " c");
    assertThat(formatRows(reader.readEvents(eventsBeforeReturn, eventsAfterReturn), "location"))
        .endsWith("before word");
    Corpus clicked =
        reader.readEvents(eventsBeforeReturn, formatMouse(1800, "click"), eventsAfterReturn);
    assertThat(formatRows(clicked, "location")).endsWith("other");
    assertThat(clicked.sessions()).noneMatch(Session::faithful);
  }
}
