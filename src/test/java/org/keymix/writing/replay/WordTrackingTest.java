package org.keymix.writing.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.read.LogFileReader;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Revision;
import org.keymix.writing.Revision.Scope;

class WordTrackingTest {
  private static final Pattern WORD_PATTERN =
      Pattern.compile("[\\p{L}\\p{M}\\d]+(?:(?:['’-]|(?<=\\d)[.,](?=\\d))[\\p{L}\\p{M}\\d]+)*");

  private static CorpusFixture createFixture() {
    CorpusFixture fixture = new CorpusFixture();
    fixture.tracksCharacters = true;
    return fixture;
  }

  private static LogReplayer replayFile(InputFile source) {
    List<LogReplayer> replays = new ArrayList<>();
    LogFileReader.readLogs(
        source,
        Map.of(),
        List.of(),
        log -> replays.add(ReplayedLog.of(source, log, createFixture().buildOptions()).replay()));
    return replays.getFirst();
  }

  private static LogReplayer replayScript(EditingScript script) {
    return replayFile(LogFormatWriter.INPUTLOG.createSource(script));
  }

  /** Replays keys without positions, 100 ms apart: {@code <} is Backspace, {@code @} a click. */
  private static LogReplayer replayKeys(String keys) {
    List<LogEvent> events = new ArrayList<>();
    for (int i = 0; i < keys.length(); i++) {
      char c = keys.charAt(i);
      double time = 100.0 * events.size();
      events.add(
          switch (c) {
            case '<' -> KeyPress.of(PressKind.BACKSPACE, time);
            case '@' -> KeyPress.of(PressKind.JUMP, time);
            case '|' -> new LogEvent.TrialStart();
            default -> new KeyPress(PressKind.CHARACTER, time, Double.NaN, "" + c, -1, -1);
          });
    }
    return ReplayedLog.of(
            InputFile.of("log", ""),
            KeystrokeLog.of("keys", "", "", events),
            createFixture().buildOptions())
        .replay();
  }

  private static List<String> formatWords(LogReplayer replay) {
    return replay.transitions.alignment.getWords().stream()
        .map(word ->
            "%s %.0f %.0f %.0f %d"
                .formatted(
                    word.text,
                    word.sentenceId,
                    word.onsetPause,
                    word.typingTime,
                    word.revisionCount))
        .toList();
  }

  @Test
  void assignsOnsetPauseToRetypedWord() {
    EditingScript script = EditingScript.of("I ").setInterval(15_000).typeKeys("r");
    script.setInterval(100).typeKeys("[b]trust, teh[b][b]he cat. It");
    assertThat(formatWords(replayScript(script)))
        .containsExactly(
            "I 1 NaN NaN 0",
            "trust 1 15000 400 1",
            "the 1 100 300 1",
            "cat 1 100 200 0",
            "It 2 100 100 0");
    assertThat(replayScript(script).transitions.alignment.getWords().getLast().boundaryPause)
        .isEqualTo(300);
    assertThat(
            CorpusFixture.formatRows(
                createFixture().readCorpus(script),
                "iki",
                "word",
                "final_word",
                "word_length",
                "word_id",
                "revised",
                "after_comma"))
        .contains("15000|r|trust|5|2|true|false", "100|teh|the|3|3|true|true");
  }

  @Test
  void leavesTransitionsOfDeletedWordsEmpty() {
    assertThat(
            CorpusFixture.formatRows(
                createFixture().readCorpus(EditingScript.of("a bc d[b][b][b][b]e")),
                "bigram",
                "final_word",
                "session_progress"))
        .containsExactly("a_|a|0", "_b|e|0.1", "bc|e|0.2", "c_|e|0.3", "_d||0.4", "||0.5");
  }

  @Test
  void classifiesRevisions() {
    EditingScript script = EditingScript.of("An owl. It sta[b][b]at on[b][b][b][b]ng far");
    script.clickAt(3).typeKeys("old ");
    script.replaceSelection(EditingScript.EditingOperation.CUT, 15, 20, "");
    assertThat(script.getText()).isEqualTo("An old owl. It far");
    assertThat(replayScript(script).actions.getRevisions())
        .containsExactly(
            new Revision(0, 1400, 100, 2, 2, 0, Scope.WORD),
            new Revision(0, 2100, 100, 4, 4, 0, Scope.SENTENCE),
            new Revision(0, 3200, 200, 0, 4, 16, Scope.EARLIER),
            new Revision(0, 3700, 200, 5, 0, 3, Scope.SENTENCE));
  }

  @Test
  void usesFinishedWordsOfApproximateText() {
    LogReplayer replay = replayKeys("teh<<he owl @<<ing sat do");
    assertThat(formatWords(replay))
        .containsExactly(
            "the NaN NaN 300 1", "owl NaN 100 200 0", "sat NaN 100 200 0", "do NaN 100 100 0");
    assertThat(replay.actions.getRevisions())
        .extracting(Revision::scope)
        .containsExactly(Scope.WORD, Scope.UNKNOWN);
    assertThat(replay.transitions.alignment.getFinalOffset(0)).isEqualTo(1);
  }

  @Test
  void offsetsContinueAcrossTrials() {
    WordAlignment alignment = replayKeys("ab|cd").transitions.alignment;
    assertThat(alignment.getWords()).extracting(word -> word.trial).containsExactly(0, 1);
    assertThat(List.of(alignment.getFinalOffset(0), alignment.getFinalOffset(1)))
        .containsExactly(1, 4);
  }

  @Property(tries = 150, seed = "1")
  void randomSessionsSatisfyInvariants(@ForAll long seed) {
    Random random = new Random(seed);
    EditingScript script = EditingScript.of("a");
    for (int step = 0; step < 60; step++) {
      int length = script.getText().length();
      int choice = random.nextInt(14);
      if (choice < 2 && script.getCaret() > 0) {
        script.typeKeys("[b]");
      } else if (choice == 2 && script.getCaret() < length) {
        script.pressDelete();
      } else if (choice == 3) {
        script.clickAt(random.nextInt(length + 1));
      } else if (choice == 4) {
        script.pasteText("so on");
      } else {
        script.typeKeys("" + "abcé1  .,-".charAt(random.nextInt(10)));
      }
    }
    LogReplayer replay = replayScript(script);
    assertInvariants(replay, script.getText());
    long deletionCount =
        script.steps.stream()
            .filter(step ->
                step.operation() == EditingScript.EditingOperation.BACKSPACE
                    || step.operation() == EditingScript.EditingOperation.DELETE)
            .count();
    assertThat(replay.actions.getRevisions().stream().mapToLong(Revision::removedCount).sum())
        .isEqualTo(deletionCount);
  }

  @Test
  void blogPostsSatisfyInvariants() throws IOException {
    try (Stream<Path> files = Files.list(SharedData.resolvePath("data/blog-posts"))) {
      List<Path> logs = files.filter(file -> file.toString().endsWith(".idfx")).toList();
      assertThat(logs).hasSize(6);
      for (Path log : logs) {
        LogReplayer replay = replayFile(InputFile.of(log));
        assertInvariants(replay, replay.getFinalText());
      }
    }
  }

  private static void assertInvariants(LogReplayer replay, String text) {
    WordAlignment alignment = replay.transitions.alignment;
    List<MatchResult> expectedWords = WORD_PATTERN.matcher(text).results().toList();
    assertThat(alignment.getWords().stream().map(word -> (int) word.offset + " " + word.text))
        .isEqualTo(expectedWords.stream().map(word -> word.start() + " " + word.group()).toList());
    EditTrace trace = replay.getEditTrace();
    assertThat(IntStream.range(0, trace.getChangeCount()).map(trace::getLengthChange).sum())
        .isEqualTo(text.length());
    for (int row = 0; row < replay.transitions.size; row++) {
      int offset = alignment.getFinalOffset(row);
      TrackedWord word = alignment.getWord(row);
      String bigram = replay.transitions.bigram[row];
      if (offset > 0 && word != null && word.revisionCount == 0 && bigram.matches("[a-z]{2}")) {
        assertThat(text.substring(offset, offset + 1)).isEqualToIgnoringCase(bigram.substring(1));
        assertThat((double) offset).isBetween(word.offset, word.offset + word.text.length());
      }
    }
  }
}
