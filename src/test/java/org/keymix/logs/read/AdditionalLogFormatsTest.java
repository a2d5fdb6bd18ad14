package org.keymix.logs.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.keymix.writing.CorpusFixture.formatRows;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.Session;

/** Tests Translog-II, TPR-DB, Aalto, keylog.js, ScriptLog JSON and variants of key tables. */
class AdditionalLogFormatsTest {
  private final CorpusFixture reader = new CorpusFixture();

  private static Path resolveCase(String name) {
    return SharedData.resolvePath("cases/logs/" + name);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          translog/P01_T1.xml | 20 | An owl sat. It left.
          tprdb-kd/P01_T01.kd | 20 | An owl sat. It left.
          keylog-input-rows-doubled/keys.csv | 9 | An Owl, Bo
          scriptlog-json/log.json | 10 | an owl sat
          scriptlog-json/web.txt | 10 | an owl sat
          na-key-read-as-space/1_keystrokes.txt | 10 | an owl sat.
          na-key-read-as-space/2_keystrokes.txt | 10 | an owl sat.
          aalto-key-codes/1_keystrokes.txt | 10 |
          unknown-key-names/1_keystrokes.txt | | an owl sat on the old oak all day.
          shifted-punctuation/keys.csv | | who? An elk! A re-run did it.
          txt-log-dropped-from-folder/logs | 21 |
          psychopy/p1.csv | 8 |
          lists-in-cells/trials.csv | 7 |
          key-releases/pressed-released.csv | 31 |
          trial-reuse/by-trial.csv | 46 |
          trial-reuse/item-column.csv | 46 |
          """)
  void readsCaseWithoutOptions(String name, Integer expectedCount, String expectedText) {
    Corpus corpus = reader.readCorpus(resolveCase(name));
    if (expectedCount != null) {
      assertThat(formatRows(corpus, "iki")).hasSize(expectedCount);
    }
    if (expectedText != null) {
      assertThat(corpus.sessions().getFirst().text()).isEqualTo(expectedText);
    }
  }

  @Test
  void listTimesAreConvertedToMilliseconds() {
    assertThat(formatRows(reader.readCorpus(resolveCase("psychopy/p1.csv")), "iki"))
        .startsWith("190");
    reader.columns = Map.of("key", "keys", "time", "times");
    assertThat(formatRows(reader.readCorpus(resolveCase("lists-in-cells/trials.csv")), "iki"))
        .containsExactly("200", "150", "150", "600", "120", "150", "250");
  }

  @Test
  void rejectsIntervalsGivenAsTimes() {
    Path log = resolveCase("time-is-interval/keys.csv");
    assertThatThrownBy(() -> reader.readCorpus(log)).hasMessageContaining("intervals");
  }

  @Test
  void retainsConditionWithCaseVariants() {
    assertThat(formatRows(reader.readCorpus(resolveCase("key-condition/keys.csv")), "condition"))
        .contains("easy")
        .doesNotContain("Easy");
  }

  @Test
  void unknownKeyBreaksInterval() {
    Corpus corpus =
        reader.readCorpus(
            InputFile.of("log.csv", "key,time\na,100\nb,300\nXY_Z,500\nc,700\nd,850\n"));
    assertThat(formatRows(corpus, "iki")).containsExactly("200", "150");
    assertThat(corpus.sessions().getFirst().doubt()).isNotEmpty();
  }

  @Test
  void realTranslationLogsReplay() {
    List<Session> sessions =
        reader.readCorpus(SharedData.resolvePath("data/translation")).sessions();
    assertThat(sessions.get(2).text()).contains("de \"functionele voedingsproducten\", die");
    assertThat(sessions.get(2).doubt()).isEmpty();
    assertThat(sessions.getLast().text()).startsWith("Ein Blatt Papier");
    assertThat(sessions.getLast().doubt()).isEmpty();
  }

  @Test
  void retainsAddedParticipantTrialAndConditionColumns() {
    StringBuilder log =
        new StringBuilder(
            "participant,trial,task,row,time,type,key,key_code,is_repeat,range_start,range_end\n");
    for (String group : List.of("p1,1,easy", "p1,2,hard", "p2,1,hard")) {
      for (int i = 0; i < 2; i++) {
        int time = 1000 * (group.charAt(3) - '0') + 200 * i;
        log.append("%s,%d,%d,down,a,KeyA,false,%d,%<d\n".formatted(group, i, time, i));
        log.append(
            "%s,%d,%d,input,a,insertText,false,%d,%<d\n".formatted(group, i, time + 4, i + 1));
      }
    }
    Corpus corpus = reader.readCorpus(InputFile.of("log.csv", log.toString()));
    assertThat(formatRows(corpus, "participant")).containsExactly("p1", "p1", "p2");
    assertThat(formatRows(corpus, "task")).containsExactly("easy", "hard", "hard");
    assertThat(formatRows(corpus, "iki")).containsExactly("200", "200", "200");
  }

  @Test
  void retainsConditionsOfAaltoTrialsAndTprDbSessions() {
    String aalto =
        """
        PARTICIPANT_ID,TEST_SECTION_ID,USER_INPUT,PRESS_TIME,RELEASE_TIME,LETTER,KEYCODE,task
        1,1,ab,0,80,a,65,easy
        1,1,ab,200,280,b,66,easy
        1,2,ab,900,980,a,65,hard
        1,2,ab,1050,1130,b,66,hard
        """;
    String tprDb =
        """
        Session,Part,Time,Type,Cursor,Char,task
        s1,p,0,Mins,0,a,easy
        s1,p,200,Mins,1,b,easy
        s2,p,0,Mins,0,a,hard
        s2,p,150,Mins,1,b,hard
        """;
    for (String log : List.of(aalto, tprDb)) {
      assertThat(formatRows(reader.readCorpus(InputFile.of("log.csv", log)), "task"))
          .containsExactly("easy", "hard");
    }
  }

  @Test
  void conflictInNamedFactorIsReportedByLine() {
    reader.factors = List.of("task");
    for (String log :
        List.of(
            "key,time,task\na,100,easy\nb,300,hard\n",
            "Session,Part,Time,Type,Cursor,Char,task\ns,p,0,Mins,0,a,easy\ns,p,200,Mins,1,b,hard\n")) {
      assertThatThrownBy(() -> reader.readCorpus(InputFile.of("log.csv", log)))
          .hasMessageContainingAll("line 3:", "task", "differs");
    }
  }

  @Test
  void listErrorNamesLineOfFile() {
    InputFile log =
        InputFile.of(
            "log.csv",
            "participant,keys,times\np1,\"a, b, c\",\"0, 200, 400\"\n,\"a, b\",\"0, 200\"\n");
    assertThatThrownBy(() -> reader.readCorpus(log)).hasMessageContaining("line 3:");
  }

  @Test
  void listUnitIsInferredFromAllTrials() {
    InputFile log =
        InputFile.of(
            "log.csv",
            "keys,times\n\"[u'a', u'b']\",\"[0.5, 300.5]\"\n\"['c', 'd']\",\"[0.5, 15.5]\"\n");
    assertThat(formatRows(reader.readCorpus(log), "iki")).containsExactly("300", "15");
  }

  @ParameterizedTest
  @CsvSource({"4, false", "5, true"})
  void checksScriptLogFinalLength(int finalLength, boolean expectedApproximate) {
    String log =
        """
        [[{"initialText": "an ", "tokensInFinalText": %d}],
         [{"when": 1000000000, "event": "<replace>", "offset": 3, "length": 0, "str": "o"}]]
        """
            .formatted(finalLength);
    Session session = reader.readCorpus(InputFile.of("log.json", log)).sessions().getFirst();
    assertThat(session.text()).isEqualTo("an o");
    assertThat(!session.doubt().isEmpty()).isEqualTo(expectedApproximate);
  }

  @ParameterizedTest
  @CsvSource({"mac-mac_roman.csv", "polish-cp1250.csv"})
  void rejectsWrongCodePage(String name) {
    Path log = resolveCase("code-page/" + name);
    assertThatThrownBy(() -> reader.readCorpus(log)).hasMessageContaining("--encoding");
  }

  @Test
  void rejectsUnparsableRowsUnderLoggerHeader() {
    InputFile log =
        InputFile.of("log.dat", "EventTime,Output,CursorPosition,TextChange,Activity\n1,\"\0");
    assertThatThrownBy(() -> reader.readCorpus(log)).hasMessageContaining("log.dat");
  }

  @Test
  void readsKeylogJsMousePasteAndRepeatRows() {
    String log =
        """
        time,type,key,key_code,is_repeat,range_start,range_end
        100,down,a,KeyA,false,0,0
        102,mouse,,,false,412.5,-3
        104,input,"a",insertText,false,1,1
        300,down,b,KeyB,false,1,1
        304,input,"b",insertText,false,2,2
        800,down,b,KeyB,true,2,2
        804,input,"b",insertText,false,3,3
        2000,paste,"x, y",,false,0,1
        2004,input,"",insertFromPaste,false,4,4
        """;
    Corpus corpus = reader.readCorpus(InputFile.of("log.csv", log));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("x, ybb");
    assertThat(corpus.sessions().getFirst().doubt()).isEmpty();
    assertThat(formatRows(corpus, "iki")).containsExactly("200");
  }

  @Test
  void readsPsychoPyNumpyScalarsAndLoopColumns() {
    String cells = "\"[np.str_('a'), ')', 'b']\",\"[np.float64(0.5), np.float64(0.75), 1.25]\"";
    String log =
        "key_resp.keys,key_resp.rt,trials.key_resp.keys,trials.key_resp.rt,participant,\n"
            + "None,,None,,p1,\n[],[],[],[],p1,\n"
            + cells
            + ","
            + cells
            + ",p1,\n";
    assertThat(formatRows(reader.readCorpus(InputFile.of("log.csv", log)), "iki"))
        .containsExactly("250", "500");
  }

  @Test
  void readsAaltoDirectoryWithLineBreaksInCells() {
    String log =
        """
        PARTICIPANT_ID\tTEST_SECTION_ID\tUSER_INPUT\tPRESS_TIME\tRELEASE_TIME\tLETTER\tKEYCODE
        1\t1\ta\nb\t0\t80\ta\t65
        1\t1\ta\nb\t200\t280\t\n\t13
        1\t1\ta\nb\t500\t580\tb\t66
        """;
    Corpus corpus =
        reader.readCorpus(
            InputFile.of("1_keystrokes.txt", log),
            InputFile.of(
                "metadata_participants.txt",
                "PARTICIPANT_ID\tAGE\tTIME_SPENT_TYPING\tKEYBOARD_TYPE\tAVG_IKI\n1\t30\t2\tfull\t180.5\n"),
            InputFile.of(
                "readme.txt",
                "Columns\n\nPRESS_TIME\t\t\t\tms\nRELEASE_TIME\t\t\tms\nLETTER\t\t\tkey\n"));
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("a\nb");
    assertThat(corpus.sessions().getFirst().doubt()).isEmpty();
    assertThat(corpus.passedOver())
        .containsExactlyInAnyOrder("metadata_participants.txt", "readme.txt");
  }

  @Test
  void ignoresOtherTprDbTables() {
    Corpus corpus =
        reader.readCorpus(
            InputFile.of(resolveCase("tprdb-kd/P01_T01.kd")),
            InputFile.of("P01_T01.pu", "Id\tSession\tPart\tTime\tPause\n1\ts\tp\t100\t1200\n"));
    assertThat(corpus.passedOver()).containsExactly("P01_T01.pu");
  }

  @Property(tries = 30, seed = "1")
  void randomTypingReplaysFromAaltoAndLists(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    List<String> keys = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      if (text.length() > 1 && random.nextInt(5) == 0) {
        text.setLength(text.length() - 1);
        keys.add("Backspace");
      } else {
        keys.add("" + "abcdefg ,\"".charAt(random.nextInt(10)));
        text.append(keys.getLast());
      }
    }
    StringBuilder aalto =
        new StringBuilder(
            "PARTICIPANT_ID\tTEST_SECTION_ID\tUSER_INPUT\tPRESS_TIME\tRELEASE_TIME\tLETTER\tKEYCODE\n");
    StringJoiner keyList = new StringJoiner("', '", "\"['", "']\"");
    StringJoiner timeList = new StringJoiner(", ", "\"[", "]\"");
    for (int i = 0; i < keys.size(); i++) {
      aalto.append(
          "1\t1\t%s\t%d\t%d\t%s\t0\n"
              .formatted(text, 200 * i, 200 * i + 80, keys.get(i).replace("Backspace", "BKSP")));
      keyList.add(keys.get(i).replace("\"", "\"\""));
      timeList.add("" + 200 * i);
    }
    for (String log : List.of(aalto.toString(), "keys,times\n" + keyList + "," + timeList + "\n")) {
      Session session = reader.readCorpus(InputFile.of("log.dat", log)).sessions().getFirst();
      assertThat(session.text()).as("%s", log).isEqualTo(text.toString());
      assertThat(session.doubt()).as("%s", log).isEmpty();
    }
  }

  @Property(tries = 30, seed = "1")
  void randomEditsReplayToSameText(@ForAll long seed) {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder();
    StringBuilder translog = new StringBuilder("<LogFile><Events>");
    StringBuilder tprDb = new StringBuilder("Session\tPart\tTime\tType\tCursor\tChar\n");
    StringBuilder keylog =
        new StringBuilder("time,type,key,key_code,is_repeat,range_start,range_end\n");
    StringJoiner scriptLog = new StringJoiner(",", "[[{\"id_code\":\"w\"}],[", "]]");
    StringJoiner snapshots = new StringJoiner(",", "{\"text_records\":{", "}}");
    for (int time = 200; time < 8000; time += 200) {
      int start = random.nextInt(4) == 0 ? random.nextInt(text.length() + 1) : text.length();
      int end = Math.min(text.length(), start + random.nextInt(4));
      String removed = text.substring(start, end);
      String typed =
          end > start && random.nextBoolean() ? "" : "" + "abcdefg ".charAt(random.nextInt(8));
      text.replace(start, end, typed);
      boolean isCut = random.nextBoolean();
      translog.append(
          "<Key Time='%d' Cursor='%d' Text='%s' Type='%s' Value='%s'/>"
              .formatted(
                  time,
                  start,
                  removed,
                  !typed.isEmpty() ? "insert" : isCut ? "edit" : "delete",
                  !typed.isEmpty() ? typed : isCut ? "[Ctrl+X]" : "[Back]"));
      if (!removed.isEmpty()) {
        tprDb.append(
            "s\tp\t%d\tMdel\t%d\t\"%s\"\n".formatted(time, start, removed.replace(' ', '_')));
      }
      if (!typed.isEmpty()) {
        tprDb.append(
            "s\tp\t%d\tMins\t%d\t\"%s\"\n".formatted(time, start, typed.replace(' ', '_')));
      }
      keylog.append(
          "%d,down,%s,,false,%d,%d\n"
              .formatted(time, typed.isEmpty() ? "Backspace" : typed, start, end));
      keylog.append(
          "%d,input,\"%s\",%s,false,%d,%<d\n"
              .formatted(
                  time + 4,
                  typed,
                  !typed.isEmpty() ? "insertText" : isCut ? "deleteByCut" : "deleteContentBackward",
                  start + typed.length()));
      scriptLog.add(
          "{\"when\":%d000000,\"event\":\"<replace>\",\"offset\":%d,\"length\":%d,\"str\":\"%s\"}"
              .formatted(time, start, end - start, typed));
      snapshots.add("\"%d\":\"%s\"".formatted(time, text));
    }
    for (Object log :
        List.of(translog + "</Events></LogFile>", tprDb, keylog, scriptLog, snapshots)) {
      assertThat(
              reader
                  .readCorpus(InputFile.of("log.dat", log.toString()))
                  .sessions()
                  .getFirst()
                  .text())
          .as("%s", log)
          .isEqualTo(text.toString());
    }
  }
}
