package org.keymix.logs.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.keymix.writing.CorpusFixture.formatRows;

import java.text.Normalizer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.keymix.io.InputFile;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;

/** Tests behaviour that is specific to one logger's format. */
class LoggerSpecificReadingTest {
  private static final String KAGGLE_HEADER =
      "id,event_id,down_time,up_time,activity,down_event,text_change,cursor_position\n";

  private final CorpusFixture reader = new CorpusFixture();

  private Corpus readTable(String table) {
    return reader.readCorpus(InputFile.of("log.csv", table));
  }

  @Test
  void klickeEscapesQuotesBackslashesAndLineBreaks() {
    Corpus corpus =
        readTable(
            """
            "","DownEventID","UpEventID","DownTime","UpTime","ActionTime","DownEvent","UpEvent","Cursorposition","WordCount","TextChange","Activity"
            "1","1","1",900,1200,300,"Shift","Shift","0","0","NoChange","Nonproduction"
            "2","2","2",1100,1180,80,"O","O","1","1","O","Input"
            "3","3","3",1350,1420,70,"Enter","Enter","2","1","\\n","Input"
            "4","4","4",1500,1520,20,"\\\"\"\","\\\"\"\","3","1","\\\"\"\","Input"
            "5","5","5",1600,1620,20,"\\\\","\\\\","4","1","\\\\","Input"
            "6","6","6",1700,1720,20,"Dead","Dead","5","1","´","Input"
            "7","7","7",1900,1920,20,"é","e","5","1","´ => é","Replace"
            """);
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("O\n\"\\é");
    assertThat(formatRows(corpus, "iki")).containsExactly("250", "150", "100", "100");
  }

  @Test
  void kaggleSupportsMultipleParticipantsAndTextMoves() {
    Corpus corpus =
        readTable(
            KAGGLE_HEADER
                + """
                a1,1,100,150,Input,q,q,1
                a1,2,300,350,Input,Space, ,2
                a1,3,400,450,Input,.,.,3
                a1,4,900,950,"Move From [0, 1] To [2, 3]",Leftclick,q,3
                b2,1,100,150,Input,q,q,1
                b2,2,220,250,Input,q,q,2
                """);
    assertThat(corpus.sessions()).extracting(Session::text).containsExactly(" .q", "qq");
    assertThat(formatRows(corpus, "participant", "session", "iki", "edit"))
        .containsExactly(
            "a1|log_a1|200|false",
            "a1|log_a1|100|false",
            "a1|log_a1|500|true",
            "b2|log_b2|120|false");
  }

  @Test
  void mismatchedRemovalMakesReplayUnfaithful() {
    Corpus corpus =
        readTable(
            KAGGLE_HEADER
                + "a,1,1,2,Input,a,a,1\na,2,99,100,Input,b,b,2\na,3,200,201,Remove/Cut,x,zz,0\n");
    assertThat(corpus.sessions().getFirst().faithful()).isFalse();
  }

  @Test
  void parsesTimesWithThousandsSeparators() {
    Corpus corpus =
        readTable(KAGGLE_HEADER + "a,1,900,950,Input,q,q,1\na,2,1.100,\"1,150\",Input,q,q,2\n");
    assertThat(formatRows(corpus, "iki")).containsExactly("200");
  }

  @Test
  void distinguishesExponentsAndDecimalsFromThousandsSeparators() {
    assertThat(
            formatRows(
                readTable(KAGGLE_HEADER + "a,1,1.337E+03,,Input,q,q,1\na,2,1500.5,,Input,q,q,2\n"),
                "iki"))
        .containsExactly("163.5");
    assertThatThrownBy(() ->
            readTable(KAGGLE_HEADER + "a,1,900.125,,Input,q,q,1\na,2,1100.250,,Input,q,q,2\n"))
        .hasMessageContainingAll("line 3", "thousands separator");
  }

  @Test
  void normalisesPaddingAndDecomposedAccents() {
    EditingScript script = EditingScript.of("på é[b]x ø");
    for (LogFormatWriter format :
        List.of(LogFormatWriter.KAGGLE, LogFormatWriter.CYWRITE, LogFormatWriter.KEY_TABLE)) {
      String log = format.writeLog(script).replace("\"", "");
      List<String> expected = formatRows(readTable(log), "context", "iki");
      assertThat(formatRows(readTable(log.replace(",", ", ")), "context", "iki"))
          .isEqualTo(expected);
      assertThat(
              formatRows(
                  readTable(Normalizer.normalize(log, Normalizer.Form.NFD)), "context", "iki"))
          .isEqualTo(expected);
    }
  }

  @Test
  void rejectsNumericKeyCodes() {
    assertThatThrownBy(() -> readTable("time,key\n0,65\n100,66\n200,32\n300,49\n"))
        .hasMessageContaining("line 2: many keys are unknown, like \"65\"");
  }

  @Test
  void splitsMergedGeneralAnalysisIntoSessions() {
    Corpus corpus =
        readTable(
            """
            event_type__E_;event_id__E_;event_output__E_;event_startTime__E_;sessionID_Participant__S_
            keyboard;0;a;100;Kim
            keyboard;1;b;250;Kim
            keyboard;0;c;100;Kim
            keyboard;1;SPACE;300;Kim
            event_type__E_;event_id__E_;event_output__E_;event_startTime__E_;sessionID_Participant__S_
            keyboard;7;d;100;Lou
            keyboard;8;LCTRL + z;400;Lou
            """);
    assertThat(formatRows(corpus, "participant", "session", "iki", "edit"))
        .containsExactly("Kim|log_1|150|false", "Kim|log_2|200|false", "Lou|log_3|300|true");
  }

  @Test
  void reclassifiesCyWriteLocationsAndCountsGaps() {
    Corpus corpus =
        readTable(
            """
            t_start_event,pretext,location,global_offset,cursor_moved,next_event_type,text,event_duration,event_type,ppt,task
            1000,I,within-word,301,FALSE,production,NA,100,production,w1,A
            1100,I,post-word,302,FALSE,production,m,200,production,w1,A
            5000,I may.,post-sentence,306,FALSE,production,NA,300,production,w1,A
            5300,I may.,post-sentence,307,FALSE,production,S,400,production,w1,A
            """);
    assertThat(formatRows(corpus, "participant", "task", "location", "iki"))
        .containsExactly(
            "w1|A|after word|100",
            "w1|A|before word|200",
            "w1|A|other|300",
            "w1|A|before sentence|400");
    assertThat(corpus.excluded().brokenLog()).isEqualTo(1);
  }

  @Test
  void splitsIntervalsAtTrialsAndKeepsTrialColumns() {
    reader.columns = Map.of("seconds", "rt", "key", "response", "trial", "item");
    Corpus corpus =
        readTable(
            """
            subject;item;condition;response;rt
            s1;1;easy;lshift;0,4
            s1;1;easy;a;0,5
            s1;1;easy;space;0,62
            s1;2;hard;b;0,3
            s1;2;hard;period;0,55
            s2;1;hard;c;1,5
            s2;1;hard;backspace;1,75
            """);
    assertThat(formatRows(corpus, "participant", "trial", "condition", "context", "iki"))
        .containsExactly("s1|1|easy|A^_|120", "s1|2|hard|b^.|250", "s2|1|hard|c^[delete]|250");
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("A \nb.");
    reader.detail = TextDetail.MASKED;
    assertThat(
            readTable("item,answer,response,rt\n1,ab,a,1\n1,ab,b,2\n").transitions().has("answer"))
        .isFalse();
  }

  @Test
  void keyTableAcceptsPositionAfterEachKey() {
    Corpus corpus =
        readTable(
            "time,key,position\n0,a,1\n100,x,2\n200,Backspace,1\n300,c,2\n400,d,3\n900,b,2\n");
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("abcd");
    assertThat(corpus.sessions().getFirst().faithful()).isTrue();
  }

  @Test
  void ignoresReleaseRowsAndRowsWithoutKey() {
    Corpus corpus =
        readTable(
            "time,key,event\n0,a,keydown\n80,a,keyup\n120,,fixation\n200,Space,keydown\n290,Space,keyup\n");
    assertThat(formatRows(corpus, "context", "iki")).containsExactly("a^_|200");
    assertThat(readTable("time,key\n0,a\n100,\n200,b\n").sessions().getFirst().text())
        .isEqualTo("a b");
  }

  @Test
  void keyTableShortcutInsertsNoText() {
    Corpus corpus =
        readTable("time,key\n0,a\n100,Control\n200,v\n300,Control\n310,AltGraph\n400,@\n");
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("a@");
    assertThat(formatRows(corpus, "iki", "edit")).containsExactly("100|true");
  }

  @Test
  void rejectsKeyTableWithUndeclaredSecondsOrTrials() {
    assertThatThrownBy(() -> readTable("time,key\n0.5,a\n0.62,b\n0.81,c\n"))
        .hasMessageContaining("--column seconds=NAME");
    assertThatThrownBy(() -> readTable("time,key\n100,a\n300,b\n900,c\n120,d\n350,e\n800,f\n"))
        .hasMessageContainingAll("line 5", "--column trial=NAME");
  }

  @Test
  void returnsIntervalTableWithoutReplay() {
    InputFile table = InputFile.of("t.csv", "participant,iki,time,key\np,120,0,a\np,130,120,b\n");
    Corpus corpus = reader.readCorpus(table);
    assertThat(corpus.sessions()).isEmpty();
    assertThat(corpus.tables()).containsExactly(table);
  }

  @Test
  void repeatedTrialNumberInLaterBlockStartsNewTrial() {
    Corpus corpus =
        readTable(
            """
            block,trial,key,time
            x,1,a,0
            x,1,b,110
            x,2,c,2000
            x,2,d,2120
            y,1,e,5000
            y,1,f,5130
            y,2,g,7000
            y,2,h,7140
            """);
    assertThat(formatRows(corpus, "block", "trial", "iki"))
        .containsExactly("x|1|110", "x|2|120", "y|1|130", "y|2|140");
    assertThat(corpus.sessions().getFirst().text()).isEqualTo("ab\ncd\nef\ngh");
  }

  @Test
  void doesNotSplitShortTrialsWithInterleavedTimes() {
    String first = "1,a,0\n1,b,100\n1,c,2000\n1,d,2100\n";
    String second = "2,e,900\n2,f,1000\n2,g,3000\n2,h,3100\n";
    assertThat(readTable("trial,key,time\n" + first + second).sessions().getFirst().text())
        .isEqualTo("abcd\nefgh");
  }

  @Property(seed = "1", tries = 100)
  void doesNotSplitTrialsWithSeparateClocks(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 6) int trialCount,
      @ForAll @IntRange(min = 3, max = 200) int keyCount) {
    Random random = new Random(seed);
    StringBuilder table = new StringBuilder("trial,key,time\n");
    for (int trial = 0; trial < trialCount; trial++) {
      long time = 0;
      for (int key = 0; key < keyCount; key++) {
        time +=
            Math.round(Math.exp((random.nextInt(5) == 0 ? 7 : 5) + 0.4 * random.nextGaussian()));
        table.append(trial).append(",a,").append(time).append('\n');
      }
    }
    assertThat(readTable(table.toString()).transitions().rows())
        .isEqualTo(trialCount * (keyCount - 1));
  }
}
