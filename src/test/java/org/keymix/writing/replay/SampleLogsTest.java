package org.keymix.writing.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.keymix.writing.CorpusFixture.formatRows;
import static org.keymix.writing.LogFormatWriter.formatMouse;
import static org.keymix.writing.LogFormatWriter.formatPositionedKey;
import static org.keymix.writing.LogFormatWriter.formatReplacement;
import static org.keymix.writing.LogFormatWriter.formatSelection;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.keymix.io.InputFile;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;

/** Invented logs with the event sequences of Inputlog 9 and FlexKeyLogger. */
class SampleLogsTest {
  private final CorpusFixture reader = new CorpusFixture();

  private static InputFile getSample(String name) {
    return new InputFile(name, () -> SampleLogsTest.class.getResourceAsStream(name));
  }

  private Corpus readEditedSample(String name, String target, String replacement) {
    return reader.readCorpus(
        InputFile.of(name, getSample(name).readText().replace(target, replacement)));
  }

  private static void assertFaithfulText(Corpus corpus, String expectedText) {
    assertThat(corpus.sessions()).extracting(Session::text).containsExactly(expectedText);
    assertThat(corpus.sessions().getFirst().doubt()).as(expectedText).isEmpty();
  }

  @Test
  void samplesReplayToFaithfulTexts() {
    Map.of(
            "inputlog9-cut-and-paste.idfx", "big elk\nis up\nan owl",
            "inputlog9-dead-key.idfx", "la fête est",
            "inputlog9-delete-selection.idfx", "an odd owl sat",
            "inputlog9-find-pane.idfx", "The owl sat. Then it left.",
            "inputlog9-late-focus.idfx", "The owl sat on a branch. so it left.",
            "text-before-declaration.idfx", "owls nap",
            "flexkeylogger.csv", "An elk sat up so",
            "renamed.idfx", "an owl sat in it. then it left the barn.")
        .forEach((name, text) -> assertFaithfulText(reader.readCorpus(getSample(name)), text));
  }

  @Test
  void contextsFollowRemovedSelection() {
    assertThat(
            formatRows(reader.readCorpus(getSample("inputlog9-delete-selection.idfx")), "context"))
        .endsWith("an_o^d", "an_od^d", "an_odd^_");
  }

  @Test
  void infersMenuCutAndRemovalOfAdjacentSpace() {
    String selected =
        LogFormatWriter.INPUTLOG.formatEvents(EditingScript.of("an old owl"))
            + formatMouse(3000, "click")
            + formatReplacement(3, 6, "old")
            + formatSelection(3, 6);
    assertFaithfulText(
        reader.readEvents(
            selected,
            formatMouse(4000, "click"),
            formatReplacement(3, 4, " "),
            formatSelection(3, 3),
            formatPositionedKey(5000, "VK_A", "a", 3, 7, true)),
        "an a owl");
    assertFaithfulText(
        reader.readEvents(
            selected,
            formatPositionedKey(4000, "VK_DELETE", "", 3, 10, false),
            formatReplacement(3, 4, "o"),
            formatSelection(3, 3),
            formatPositionedKey(5000, "VK_F", "f", 3, 6, true)),
        "an fowl");
  }

  @Test
  void paneKeysAreCountedAsOtherWindowKeys() {
    assertThat(
            reader
                .readCorpus(getSample("inputlog9-find-pane.idfx"))
                .sessions()
                .getFirst()
                .otherWindowKeys())
        .isEqualTo(3);
  }

  @Test
  void deadKeyIsComposedOrMakesTextApproximate() {
    assertThat(formatRows(reader.readCorpus(getSample("inputlog9-dead-key.idfx")), "bigram"))
        .contains("fê", "êt");
    Corpus unknownLayout = readEditedSample("inputlog9-dead-key.idfx", ">FR<", ">EN<");
    assertThat(unknownLayout.sessions()).noneMatch(Session::faithful);
    assertThat(unknownLayout.notes())
        .singleElement()
        .asString()
        .contains("unknown accent, 1 in all");
  }

  @Test
  void unknownEventTypeIsNamed() {
    Corpus corpus = readEditedSample("renamed.idfx", "</log>", "<event type=\"speech\"/></log>");
    assertThat(corpus.sessions()).noneMatch(Session::faithful);
    assertThat(corpus.notes()).singleElement().asString().contains("unknown event type speech");
  }

  @Test
  void unknownActivityIsCounted() {
    Corpus corpus = readEditedSample("flexkeylogger.csv", "Paste", "Dictation");
    assertThat(corpus.sessions()).noneMatch(Session::faithful);
    assertThat(corpus.notes()).anyMatch(note -> note.contains("unknown event type in Activity, 1"));
    assertThatThrownBy(() -> readEditedSample("flexkeylogger.csv", "Input", "Eingabe"))
        .hasMessageContaining("unknown event type in Activity");
  }

  @Test
  void textBeforeDeclarationGetsNote() {
    Corpus corpus = reader.readCorpus(getSample("text-before-declaration.idfx"));
    assertThat(formatRows(corpus, "iki")).hasSize(7).containsOnly("200");
    assertThat(corpus.notes()).singleElement().asString().contains("9 bytes before");
  }

  @Test
  void exportDateDoesNotMergeParticipants() {
    Corpus corpus = reader.readCorpus(getSample("ada.idfx"), getSample("bo.idfx"));
    assertThat(corpus.sessions())
        .allMatch(Session::faithful)
        .extracting(Session::participant)
        .containsExactly("ada", "bo");
    assertThat(corpus.sessions())
        .extracting(Session::text)
        .containsExactly("An owl sat\nso it", "My elk ran");
    assertThat(formatRows(corpus, "edit")).containsOnlyOnce("true");
  }

  @Test
  void rivalWindowsNeedMainDocumentOrWindowOption() {
    assertThatThrownBy(() -> reader.readCorpus(getSample("chat.idfx")))
        .hasMessageContainingAll("25 and 20 characters", "--window")
        .hasMessageNotContainingAny("Sam", "hunter");
    String expectedText = "an owl sat. it left.";
    assertFaithfulText(
        readEditedSample(
            "chat.idfx",
            "<meta>",
            "<meta><entry><key>__MainDocument</key><value>C:\\texts\\essay.docx</value></entry>"),
        expectedText);
    reader.window = "Word";
    assertFaithfulText(reader.readCorpus(getSample("chat.idfx")), expectedText);
  }
}
