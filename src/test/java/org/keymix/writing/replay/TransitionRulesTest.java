package org.keymix.writing.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.keymix.writing.CorpusFixture.formatRows;
import static org.keymix.writing.LogFormatWriter.formatFocus;
import static org.keymix.writing.LogFormatWriter.formatKey;
import static org.keymix.writing.LogFormatWriter.formatMouse;
import static org.keymix.writing.LogFormatWriter.formatPositionedKey;
import static org.keymix.writing.LogFormatWriter.formatReplacement;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.ActionSequence;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.Excluded;
import org.keymix.writing.IntervalEnd;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;

class TransitionRulesTest {
  private final CorpusFixture reader = new CorpusFixture();

  @ParameterizedTest
  @CsvSource({
    "within word, A^n o^w^l s^a^t. T^h^i^s[b][b]e^n i^t l^e^f^t.",
    "after word, An^ owl^ sat. This[b][b]en^ it^ left.",
    "before word, An ^owl ^sat. This[b][b]en ^it ^left.",
    "before sentence, An owl sat. ^This[b][b]en it left."
  })
  void classifiesWorkedExample(String location, String marked) {
    EditingScript script = EditingScript.of(marked.replace("^", ""));
    List<String> rows = formatRows(reader.readCorpus(script), "location", "edit", "time");
    StringBuilder actual = new StringBuilder();
    for (EditingScript.EditingStep step : script.steps) {
      actual.append(step.typed().isEmpty() ? "[b]" : step.typed());
      actual.append(rows.contains(location + "|false|" + (step.time() - 1000)) ? "^" : "");
    }
    assertThat(actual.toString()).isEqualTo(marked);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          blå|within word
          Straß|within word
          ещё|within word
          `søk `|after word
          a, b|before word
          på ø|before word
          12 m|before word
          Go! N|before sentence
          Why?  B|before sentence
          (He left.) T|before sentence
          He said "no." T|before sentence
          „Nein.“ D|before sentence
          Sí. ¿|before sentence
          No. "|before sentence
          Ask Dr. W|before word
          fruit, e.g. a|before word
          frukt, f.eks. e|before word
          fruit, bijv. e|before word
          Obst, z. B|before word
          Obst, z. B. Ä|before word
          Obst, z.B. Ä|before word
          la Sra. G|before word
          Plan B. T|before sentence
          the 1st. T|before sentence
          at last. T|before sentence
          End.¶N|before paragraph
          End.¶ N|before paragraph
          End.¶¶|before paragraph
          a.|other
          `a. `|other
          a.b|other
          a 1|other
          a (|other
          `a  `|other
          don'|other
          don't|other
          End. x[b]N[b][b][b] a|before word
          End x[b][b]. N|before sentence
          """)
  void classifiesLastTransition(String keys, String location) {
    assertThat(
            formatRows(
                reader.readCorpus(EditingScript.of(keys.replace('¶', '\n'))), "location", "edit"))
        .last()
        .isEqualTo(location + "|false");
  }

  @ParameterizedTest
  @CsvSource({
    "'the cat, The[b]', after word",
    "the[b]e the end, after word",
    "there the[b], within word",
    "a cat [b], before word",
    "A cat. [b], before sentence",
    "A cat.[b], other"
  })
  void classifiesEditWithoutNextCharacter(String keys, String location) {
    assertThat(formatRows(reader.readCorpus(EditingScript.of(keys)), "edit", "location"))
        .filteredOn(row -> row.startsWith("true"))
        .containsExactly("true|" + location);
  }

  @Test
  void customAbbreviationsReplaceBundledList() {
    reader.abbreviations = Abbreviations.parseList("Fig\r\n\r\n");
    assertThat(
            formatRows(reader.readCorpus(EditingScript.of("fig. A Dr. W")), "bigram", "location"))
        .contains("_a|before word", "_w|before sentence");
  }

  @Test
  void intervalStartingAtEditIsNotTransition() {
    EditingScript script =
        EditingScript.of("ab[b]c")
            .pasteText("XY")
            .typeKeys("d")
            .pressLeft()
            .typeKeys("e")
            .overwriteRange(0, 2, 'f')
            .typeKeys("gh");
    Corpus corpus = reader.readCorpus(script);
    assertThat(formatRows(corpus, "context", "edit"))
        .containsExactly(
            "a^b|false",
            "ab^[delete]|true",
            "ac^[replace]|true",
            "acXYd^[move]|true",
            "acXYe^[move]|true",
            "fg^h|false");
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("fghXYed");
  }

  @Test
  void contextIsCurrentTextBeforeCaret() {
    EditingScript script = EditingScript.of("One. three").clickAt(4).typeKeys(" Two");
    assertThat(formatRows(reader.readCorpus(script), "context", "location"))
        .contains("One._^T|before sentence");
    assertThat(
            formatRows(
                reader.readCorpus(LogFormatWriter.INPUTLOG_IN_BROWSER.createSource(script)),
                "context",
                "location"))
        .contains("_^T|other", "_T^w|within word");
  }

  @Test
  void caretMoveWithoutPositionsMakesReplayUnfaithful() {
    LogFormatWriter browser = LogFormatWriter.INPUTLOG_IN_BROWSER;
    Session unrevised =
        reader
            .readCorpus(
                browser.createSource(new EditingScript().clickAt(0).typeKeys("ab[b]c").clickAt(0)))
            .sessions()
            .getFirst();
    assertThat(unrevised.faithful()).isTrue();
    assertThat(unrevised.text()).isEqualTo("ac");
    Session revised =
        reader
            .readCorpus(browser.createSource(EditingScript.of("ac").pressLeft().typeKeys("b")))
            .sessions()
            .getFirst();
    assertThat(revised.faithful()).isFalse();
    assertThat(revised.text()).isEqualTo("abc");
  }

  @Test
  void ignoresCaretPositionsOutsideMicrosoftWord() {
    String events =
        formatPositionedKey(0, "VK_A", "a", 0, 0, true)
            + formatMouse(100, "click")
            + formatPositionedKey(200, "VK_SPACE", " ", 1, 1, true)
            + formatPositionedKey(300, "VK_B", "b", 2, 2, true);
    assertThat(formatRows(reader.readEvents(formatFocus(0, "Survey - Chrome"), events), "location"))
        .endsWith("other");
    assertThat(formatRows(reader.readEvents(formatFocus(0, "Essay - Word"), events), "location"))
        .endsWith("before word");
  }

  @Test
  void lengthMismatchMakesReplayUnfaithful() {
    Corpus corpus =
        reader.readEvents(
            formatPositionedKey(0, "VK_A", "a", 0, 0, true),
            formatPositionedKey(100, "VK_B", "b", 1, 9, true));
    assertThat(corpus.sessions().getFirst().faithful()).isFalse();
  }

  @Test
  void unrecordedUndoMakesReplayUnfaithful() {
    Corpus corpus =
        reader.readEvents(
            formatKey(0, 0, "VK_A", "a"), formatKey(300, 0, "VK_Z", "", "VK_LCONTROL"));
    assertThat(formatRows(corpus, "iki", "edit")).containsExactly("300|true");
    assertThat(corpus.sessions().getFirst().faithful()).isFalse();
  }

  @Test
  void selectionAndAutocorrectionAreNotActions() {
    Corpus corpus =
        reader.readEvents(
            LogFormatWriter.INPUTLOG.formatEvents(EditingScript.of("teh ")),
            formatReplacement(0, 3, "the"),
            formatReplacement(0, 5, "the \r"),
            formatPositionedKey(1500, "VK_A", "a", 4, 4, true));
    assertThat(formatRows(corpus, "context", "iki", "edit")).endsWith("the_^a|200|false");
    assertThat(corpus.sessions().getFirst().faithful()).isTrue();
  }

  @Test
  void ignoresMouseMovementAndScrolling() {
    Corpus corpus =
        reader.readEvents(
            formatKey(0, 0, "VK_A", "a"),
            formatMouse(50, "movement"),
            formatMouse(70, "scroll"),
            formatKey(400, 0, "VK_B", "b"));
    assertThat(formatRows(corpus, "iki", "location", "edit"))
        .containsExactly("400|within word|false");
  }

  @Test
  void commandEndsIntervalButIsNotEdit() {
    Corpus corpus =
        reader.readEvents(
            formatKey(0, 0, "VK_A", "a"),
            formatKey(500, 0, "VK_S", "", "VK_LCONTROL"),
            formatKey(900, 0, "VK_B", "b"));
    assertThat(formatRows(corpus, "iki", "location", "edit")).containsExactly("500|other|false");
  }

  @Test
  void intervalEndsAtFirstPressOfHeldShift() {
    assertIntervals(
        "A",
        200,
        900,
        formatKey(200, 200, "VK_LSHIFT", ""),
        formatKey(700, 700, "VK_LSHIFT", "", "VK_LSHIFT"),
        formatKey(733, 950, "VK_LSHIFT", "", "VK_LSHIFT"),
        formatKey(900, 980, "VK_A", "A", "VK_LSHIFT"));
  }

  @Test
  void releasedShiftDoesNotEndInterval() {
    assertIntervals(
        "a", 900, 900, formatKey(200, 300, "VK_LSHIFT", ""), formatKey(900, 980, "VK_A", "a"));
    assertIntervals(
        "A",
        800,
        900,
        formatKey(200, 300, "VK_LSHIFT", ""),
        formatKey(800, 950, "VK_LSHIFT", ""),
        formatKey(900, 980, "VK_A", "A"));
  }

  @Test
  void intervalEndsAtCapsLockAltGrOrDeadKey() {
    assertIntervals(
        "Ø", 200, 600, formatKey(200, 260, "VK_CAPITAL", ""), formatKey(600, 0, "VK_OEM_3", "Ø"));
    assertIntervals(
        "ą",
        200,
        500,
        formatKey(200, 560, "VK_LCONTROL", ""),
        formatKey(200, 560, "VK_RMENU", "", "VK_LCONTROL"),
        formatKey(500, 0, "VK_A", "ą", "VK_LCONTROL", "VK_RMENU"));
    assertIntervals(
        "é", 300, 700, formatKey(300, 350, "VK_OEM_7", ""), formatKey(700, 0, "VK_E", "é"));
    assertIntervals(
        "ü",
        200,
        700,
        formatKey(200, 380, "VK_LSHIFT", ""),
        formatKey(300, 350, "VK_OEM_7", "", "VK_LSHIFT"),
        formatKey(700, 0, "VK_U", "ü"));
  }

  private void assertIntervals(
      String letter, int modifierIntervalMs, int characterIntervalMs, String... keys) {
    String events = formatKey(0, 80, "VK_X", "x") + String.join("", keys);
    reader.intervalEnd = IntervalEnd.MODIFIER;
    assertThat(formatRows(reader.readEvents(events), "context", "location", "iki"))
        .containsExactly("x^" + letter + "|within word|" + modifierIntervalMs);
    reader.intervalEnd = IntervalEnd.CHARACTER;
    assertThat(formatRows(reader.readEvents(events), "iki"))
        .containsExactly("" + characterIntervalMs);
  }

  @Test
  void overlappingKeysAreTimedFromPressToPress() {
    Corpus corpus =
        reader.readEvents(formatKey(0, 300, "VK_O", "o"), formatKey(90, 200, "VK_F", "f", "VK_O"));
    assertThat(formatRows(corpus, "iki")).containsExactly("90");
  }

  @Test
  void autoRepeatInsertsTextButNoTransitions() {
    Corpus corpus =
        reader.readEvents(
            formatKey(0, 0, "VK_S", "s"),
            formatKey(100, 100, "VK_O", "o"),
            formatKey(600, 600, "VK_O", "o", "VK_O"),
            formatKey(633, 650, "VK_O", "o", "VK_O"),
            formatKey(900, 0, "VK_N", "n"));
    assertThat(formatRows(corpus, "bigram")).containsExactly("so");
    assertThat(corpus.excluded()).isEqualTo(new Excluded(0, 3, 0));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("sooon");
  }

  @Test
  void countsBackwardClockStepAsExcluded() {
    Corpus corpus =
        reader.readEvents(
            formatKey(500, 0, "VK_A", "a"),
            formatKey(400, 0, "VK_B", "b"),
            formatKey(600, 0, "VK_C", "c"));
    assertThat(formatRows(corpus, "iki")).containsExactly("200");
    assertThat(corpus.excluded()).isEqualTo(new Excluded(0, 0, 1));
  }

  @Test
  void recognisesSupplementaryPlaneLetters() {
    Corpus corpus =
        reader.readEvents(
            formatKey(0, 0, "VK_A", "𞤀"),
            formatKey(90, 0, "VK_B", "𞤁"),
            formatKey(200, 0, "VK_BACK", "\b"));
    assertThat(formatRows(corpus, "location")).containsExactly("within word", "within word");
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("𞤀");
  }

  @Test
  void eachTransitionHasWordAndPositions() {
    Corpus corpus = reader.readCorpus(EditingScript.of("I'm in. Go"));
    assertThat(
            formatRows(
                corpus, "bigram", "word", "place_in_word", "place_in_sentence", "place_in_session"))
        .containsExactly(
            "i'|i'm|1|1|1",
            "'m|i'm|2|1|2",
            "m_|i'm|3|1|3",
            "_i|in|0|2|4",
            "in|in|1|2|5",
            "n.|in|2|2|6",
            "._||0|2|7",
            "_g|go|0|1|8",
            "go|go|1|1|9");
  }

  @Test
  void maskingPreservesNumericColumnsAndReplacesLetters() {
    EditingScript script = EditingScript.of("Æ så 12 €. Dr. No[b]");
    String[] unmaskedColumns = {
      "location", "iki", "edit", "time", "place_in_word", "place_in_sentence"
    };
    List<String> unmaskedRows = formatRows(reader.readCorpus(script), unmaskedColumns);
    reader.detail = TextDetail.MASKED;
    Corpus masked = reader.readCorpus(script);
    assertThat(formatRows(masked, unmaskedColumns)).isEqualTo(unmaskedRows);
    assertThat(formatRows(masked, "bigram", "context", "word"))
        .allMatch(row -> row.replace("[delete]", "").matches("[x0_.^|]*"))
        .endsWith("|x_xx_00_x._xx._xx^[delete]|xx");
  }

  @Test
  void actionsRecordAddedAndRemovedCounts() {
    EditingScript script =
        EditingScript.of("abc[b]").pasteText("XYZ").overwriteRange(0, 2, 'q').pressDelete();
    ActionSequence actions = reader.readCorpus(script).sessions().getFirst().actions();
    List<String> descriptions = new ArrayList<>();
    for (int i = 2; i < actions.getActionCount(); i++) {
      descriptions.add(
          actions.getKind(i)
              + " "
              + actions.getTime(i)
              + " +"
              + actions.getAddedCount(i)
              + " -"
              + actions.getRemovedCount(i));
    }
    assertThat(descriptions)
        .containsExactly(
            "TYPE 200.0 +1 -0",
            "DELETE 300.0 +0 -1",
            "REPLACE 400.0 +3 -0",
            "MOVE 500.0 +0 -0",
            "REPLACE 600.0 +1 -2",
            "DELETE 700.0 +0 -1");
  }
}
