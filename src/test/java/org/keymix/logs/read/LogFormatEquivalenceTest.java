package org.keymix.logs.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.keymix.writing.CorpusFixture.formatRows;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.EditingScript.EditingOperation;
import org.keymix.writing.EditingScript.EditingStep;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;

/** Random editing sessions give the same text and transitions from every logger. */
public class LogFormatEquivalenceTest {
  private static final List<EditingOperation> OPERATIONS = List.of(EditingOperation.values());
  private static final String KEYS = "aeiøßñAØ    .!?,\"')¿\\;<&1\n";
  private static final String[] COLUMNS = {
    "location",
    "edit",
    "time",
    "bigram",
    "context",
    "word",
    "place_in_word",
    "place_in_sentence",
    "iki"
  };

  @Property(tries = 150, seed = "1")
  void completeFormatsAgreeOnAllOperations(@ForAll long seed) {
    assertAgreement(
        generateScript(seed, EnumSet.allOf(EditingOperation.class)),
        LogFormatWriter.GENERAL_ANALYSIS_CSV,
        LogFormatWriter.GENERAL_ANALYSIS_XML,
        LogFormatWriter.KLICKE,
        LogFormatWriter.KAGGLE);
  }

  @Property(tries = 200, seed = "7")
  void formatsWithSelectionsReplayToTheSameText(@ForAll long seed) {
    EditingScript script = generateScript(seed, EnumSet.allOf(EditingOperation.class));
    for (LogFormatWriter format :
        List.of(
            LogFormatWriter.INPUTLOG_9,
            LogFormatWriter.FLEX_KEY_LOGGER_IDFX,
            LogFormatWriter.FLEX_KEY_LOGGER_CSV,
            LogFormatWriter.SCRIPTLOG)) {
      Session session =
          new CorpusFixture().readCorpus(format.createSource(script)).sessions().getFirst();
      assertThat(session.text()).as("%s", format).isEqualTo(script.getText());
      assertThat(session.doubt()).as("%s", format).isEmpty();
    }
  }

  @Property(tries = 100, seed = "2")
  void keyTableAgreesWithoutPasteOrOverwrite(@ForAll long seed) {
    assertAgreement(
        generateScript(seed, EnumSet.range(EditingOperation.TYPE, EditingOperation.CLICK)),
        LogFormatWriter.KEY_TABLE);
  }

  @Property(tries = 100, seed = "3")
  void allFormatsAgreeOnTypingAtEndOfText(@ForAll long seed) {
    assertAgreement(
        generateScript(seed, EnumSet.of(EditingOperation.TYPE, EditingOperation.BACKSPACE)),
        LogFormatWriter.values());
  }

  @Property(tries = 100, seed = "4")
  void formatsWithoutClicksAgreeExceptOnCaretMoveTimes(@ForAll long seed) {
    EditingScript script =
        generateScript(
            seed,
            EnumSet.of(EditingOperation.TYPE, EditingOperation.BACKSPACE, EditingOperation.CLICK));
    List<String> expected = formatRowsWithoutMoveTimes(new CorpusFixture().readCorpus(script));
    for (LogFormatWriter format : List.of(LogFormatWriter.SCRIPTLOG, LogFormatWriter.CYWRITE)) {
      Corpus corpus = new CorpusFixture().readCorpus(format.createSource(script));
      assertThat(corpus.sessions().getFirst().text()).as("%s", format).isEqualTo(script.getText());
      assertThat(formatRowsWithoutMoveTimes(corpus)).as("%s", format).isEqualTo(expected);
    }
  }

  @Property(tries = 200, seed = "5")
  void locationsAndPositionsMatchReferenceRules(@ForAll long seed) {
    EditingScript script =
        generateScript(seed, EnumSet.complementOf(EnumSet.of(EditingOperation.SHIFT)));
    List<String> expected = new ArrayList<>();
    for (int i = 1; i < script.steps.size(); i++) {
      EditingStep step = script.steps.get(i);
      EditingStep previousStep = script.steps.get(i - 1);
      if (previousStep.operation() == EditingOperation.TYPE
          && step.operation() == EditingOperation.TYPE) {
        expected.add(
            "false|"
                + computeExpectedLocation(step.getTextBeforeCaret() + "^" + step.typed())
                + "|"
                + computePositionInSentence(step.getTextBeforeCaret())
                + "|"
                + (step.time() - previousStep.time()));
      }
    }
    CorpusFixture reader = new CorpusFixture();
    reader.abbreviations = Abbreviations.parseList("");
    assertThat(
            formatRows(reader.readCorpus(script), "edit", "location", "place_in_sentence", "iki"))
        .filteredOn(row -> row.startsWith("false"))
        .isEqualTo(expected);
  }

  @Property(tries = 200, seed = "6")
  void locationWithoutCaretPositionsIsCorrectOrOther(@ForAll long seed) {
    EditingScript script =
        generateScript(seed, EnumSet.range(EditingOperation.TYPE, EditingOperation.PASTE));
    CorpusFixture reader = new CorpusFixture();
    reader.abbreviations = Abbreviations.parseList("");
    Corpus withoutPositions =
        reader.readCorpus(LogFormatWriter.INPUTLOG_IN_BROWSER.createSource(script));
    List<String> expected = formatRows(reader.readCorpus(script), "edit", "iki", "location");
    List<String> actual = formatRows(withoutPositions, "edit", "iki", "location");
    assertThat(actual).hasSameSizeAs(expected);
    for (int i = 0; i < expected.size(); i++) {
      if (expected.get(i).startsWith("false")) {
        assertThat(actual.get(i))
            .isIn(expected.get(i), expected.get(i).replaceAll("[a-z ]+$", "other"));
      }
    }
    Session session = withoutPositions.sessions().getFirst();
    assertThat(!session.faithful() || session.text().equals(script.getText())).isTrue();
  }

  /** Independent implementation of the location rules, as regular expressions. */
  private static String computeExpectedLocation(String text) {
    String[][] rules = {
      {"(.*\n)? *\\^.", "before paragraph"},
      {".*\\p{L}\\^\\p{L}", "within word"},
      {".*\\p{L}\\^ ", "after word"},
      {".*[.!?][\"')]* +\\^[\\p{L}¿\"']", "before sentence"},
      {".* \\^\\p{L}", "before word"}
    };
    for (String[] rule : rules) {
      if (text.matches("(?s)" + rule[0])) {
        return rule[1];
      }
    }
    return "other";
  }

  private static int computePositionInSentence(String textBeforeCaret) {
    String sentence =
        textBeforeCaret.replaceFirst("(?s)^.*(\n|[.!?][\"')]* )", "").replaceFirst("^ +", "");
    return sentence.split(" +", -1).length;
  }

  private static void assertAgreement(EditingScript script, LogFormatWriter... formats) {
    List<String> expected = formatRows(new CorpusFixture().readCorpus(script), COLUMNS);
    for (LogFormatWriter format : EnumSet.of(LogFormatWriter.INPUTLOG, formats)) {
      Corpus corpus = new CorpusFixture().readCorpus(format.createSource(script));
      assertThat(corpus.sessions().getFirst().text()).as("%s", format).isEqualTo(script.getText());
      assertThat(corpus.sessions().getFirst().doubt()).as("%s", format).isEmpty();
      assertThat(formatRows(corpus, COLUMNS)).as("%s", format).isEqualTo(expected);
    }
  }

  private static List<String> formatRowsWithoutMoveTimes(Corpus corpus) {
    return formatRows(corpus, COLUMNS).stream()
        .map(row -> row.contains("[move]") ? row.substring(0, row.lastIndexOf('|')) : row)
        .collect(Collectors.toList());
  }

  public static EditingScript generateScript(long seed, Set<EditingOperation> operations) {
    Random random = new Random(seed);
    EditingScript script = EditingScript.of("ab");
    for (int step = random.nextInt(150); step > 0; step--) {
      script.setInterval(20 + random.nextInt(900));
      EditingOperation operation =
          random.nextInt(3) > 0
              ? EditingOperation.TYPE
              : OPERATIONS.get(random.nextInt(OPERATIONS.size()));
      int length = script.getText().length();
      int caret = script.getCaret();
      int position = random.nextInt(length + 1);
      String key = "" + KEYS.charAt(random.nextInt(KEYS.length()));
      switch (operations.contains(operation) ? operation : EditingOperation.TYPE) {
        case TYPE -> script.typeKeys(key);
        case SHIFT -> script.pressShift().typeKeys("Ø");
        case BACKSPACE -> script.typeKeys(caret > 0 ? "[b]" : key);
        case DELETE -> (caret < length ? script.pressDelete() : script).setInterval(1);
        case LEFT -> (caret > 0 ? script.pressLeft() : script).setInterval(1);
        case CLICK -> (position != caret ? script.clickAt(position) : script).typeKeys(key);
        case PASTE -> script.pasteText("i e" + key + "a");
        case CUT, DELETE_SELECTION, PASTE_OVER -> {
          int end = position + 1 + random.nextInt(6);
          if (end <= length
              && (end > position + 1 || operation != EditingOperation.DELETE_SELECTION)) {
            script.replaceSelection(
                operation,
                position,
                end,
                operation == EditingOperation.PASTE_OVER ? "u" + key : "");
          }
        }
        case OVERWRITE ->
            (position + 2 <= length ? script.overwriteRange(position, position + 2, 'o') : script)
                .setInterval(1);
      }
    }
    return script;
  }
}
