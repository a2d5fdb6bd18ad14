package org.keymix.writing.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.keymix.writing.CorpusFixture.formatRows;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.table.Factor;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;

class SessionResolverTest {
  private final CorpusFixture reader = new CorpusFixture();
  private int intervalMs = 100;

  private InputFile createLog(String name, String participant) {
    EditingScript script = new EditingScript().setInterval(intervalMs++).typeKeys("words");
    return InputFile.of(
        name,
        LogFormatWriter.formatIdfx(participant, LogFormatWriter.INPUTLOG.formatEvents(script)));
  }

  private void setDesign(String table) {
    reader.design = InputFile.of("design.csv", table);
  }

  private static List<String> getDistinctRows(Corpus corpus, String... columns) {
    return formatRows(corpus, columns).stream().distinct().toList();
  }

  @Test
  void participantPrecedenceIsDesignPatternMetadataFileName() {
    InputFile[] logs = {
      createLog("a_1.idfx", "Kim"), createLog("b_1.idfx", "Anonymous"), createLog("c_1.idfx", " ")
    };
    assertThat(getDistinctRows(reader.readCorpus(logs), "participant"))
        .containsExactly("Kim", "b_1", "c_1");
    reader.participantPattern = "^([^_]+)_";
    assertThat(getDistinctRows(reader.readCorpus(logs), "participant"))
        .containsExactly("a", "b", "c");
    setDesign("file,participant\na_1.idfx,X\nB_1,Y\nand c_1.idfx,\n");
    assertThatThrownBy(() -> reader.readCorpus(logs))
        .hasMessageContainingAll("c_1.idfx", "line 4 was ignored");
    setDesign("file,participant\na_1.idfx,X\nB_1,Y\nc_1.idfx,\n");
    Corpus corpus = reader.readCorpus(logs);
    assertThat(getDistinctRows(corpus, "participant")).containsExactly("X", "Y", "c");
    assertThat(corpus.sessions())
        .extracting(Session::identifiedBy)
        .containsExactly("the design", "the design", "the pattern");
  }

  @Test
  void participantMayHaveLogsInMultipleDirectories() {
    setDesign(
        "File;Language;age\nL1\\p1.idfx;L1;21,5\nL2/p1;L2;21,5\nL1/p2.idfx;l1;30\nL1/p3.idfx;L1;9\n");
    reader.factors = List.of("language");
    Corpus corpus =
        reader.readCorpus(
            createLog("x/L2/p1.idfx", ""),
            createLog("x/L1/p2.idfx", ""),
            createLog("x/L1/p1.idfx", ""));
    assertThat(getDistinctRows(corpus, "participant", "session", "language", "age"))
        .containsExactly("p1|L1_p1|L1|21.5", "p1|L2_p1|L2|21.5", "p2|p2|L1|30");
    assertThat(corpus.design().numeric("age").toArray()).containsExactly(21.5, 21.5, 30);
    assertThat(corpus.notes())
        .contains("These rows of design.csv have no log: L1/p3.idfx (line 5).");
  }

  @Test
  void matchesParticipantsAfterSpreadsheetReformatting() {
    setDesign("Study 2\n\nSubject,group\n7,a\n,\np8,b\n");
    Corpus corpus =
        reader.readCorpus(
            createLog("one.idfx", "007"),
            createLog("two.idfx", "P8"),
            createLog("three.idfx", "p8"));
    assertThat(getDistinctRows(corpus, "participant", "group")).containsExactly("7|a", "p8|b");
  }

  @Test
  void designColumnKeepsItsNameOnCollision() {
    setDesign("file,time,session\na,pre,1\nb,post,2\n");
    Corpus corpus = reader.readCorpus(createLog("a.idfx", "p"), createLog("b.idfx", "p"));
    assertThat(getDistinctRows(corpus, "log_session", "time", "session"))
        .containsExactly("a|pre|1", "b|post|2");
  }

  @Test
  void ignoresDesignFileInLogDirectory() {
    setDesign("participant,group\np,a\n");
    Corpus corpus =
        reader.readCorpus(
            createLog("a.idfx", "p"), InputFile.of("logs/design.csv", "participant,group\np,a\n"));
    assertThat(getDistinctRows(corpus, "group")).containsExactly("a");
  }

  @Test
  void rejectsAndListsLogsWithoutDesignRow() {
    setDesign("participant,group\np1,a\n");
    reader.skipUnreadable = true;
    assertThatThrownBy(() ->
            reader.readCorpus(
                createLog("a.idfx", "p1"), createLog("b.idfx", "p2"), createLog("c.idfx", "p3")))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("design.csv has no row", "b.idfx: participant \"p2\"", "c.idfx")
        .hasMessageNotContaining("a.idfx");
  }

  @Test
  void rejectsLogMatchingTwoRows() {
    setDesign("participant,language\np,L1\np,L2\n");
    assertThatThrownBy(() -> reader.readCorpus(createLog("a.idfx", "p"), createLog("b.idfx", "p")))
        .hasMessageContainingAll("a.idfx: lines 2, 3", "column named file");
  }

  @Test
  void rejectsInvalidOrUnmatchedParticipantPattern() {
    reader.participantPattern = "P\\d+";
    assertThatThrownBy(
            () -> reader.readCorpus(createLog("P1.idfx", ""), createLog("pilot.idfx", "Kim")))
        .hasMessageContainingAll("--participant-pattern", "pilot.idfx");
    reader.participantPattern = "(";
    assertThatThrownBy(() -> reader.readCorpus(createLog("P1.idfx", "")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("not a regular expression")
        .hasMessageEndingWith("\n  (\n   ^");
  }

  @Test
  void deduplicatesLogsAcrossFormats() {
    EditingScript script = EditingScript.of("the same");
    Corpus corpus =
        reader.readCorpus(
            InputFile.of("a - Copy.idfx", LogFormatWriter.INPUTLOG.writeLog(script)),
            InputFile.of("a.idfx", LogFormatWriter.INPUTLOG.writeLog(script)),
            InputFile.of("a_GA.xml", LogFormatWriter.GENERAL_ANALYSIS_XML.writeLog(script)));
    assertThat(corpus.sessions()).extracting(Session::name).containsExactly("a");
    assertThat(corpus.notes())
        .hasSize(2)
        .allMatch(note -> note.contains("is the same log as a.idfx"));
  }

  @Test
  void rejectsDuplicateLogWithDifferentParticipants() {
    String events = LogFormatWriter.INPUTLOG.formatEvents(EditingScript.of("the same"));
    assertThatThrownBy(() ->
            reader.readCorpus(
                InputFile.of("a.idfx", LogFormatWriter.formatIdfx("p1", events)),
                InputFile.of("b.idfx", LogFormatWriter.formatIdfx("p2", events))))
        .hasMessageContainingAll("same log", "a.idfx and b.idfx");
  }

  @Test
  void sessionNamePreventsPathTraversal() {
    String rows =
        "id,down_time,activity,down_event,text_change,cursor_position\n../../a,1,Input,q,q,1\nb,1,Input,q,q,1\n";
    assertThat(reader.readCorpus(InputFile.of("k.csv", rows)).sessions())
        .extracting(Session::name)
        .containsExactly("k_.._.._a", "k_b");
  }

  @Test
  void maskedTransitionsContainNoIdentifiers() {
    reader.detail = TextDetail.MASKED;
    setDesign(
        """
        participant,group,email,number,age
        Kim,a,k@x,2041877,19
        Ada,a,a@x,2039012,23
        Bo,b,b@x,1988340,20
        Cy,b,c@x,2040051,31
        """);
    Corpus corpus =
        reader.readCorpus(
            createLog("Kim Berg.idfx", "Kim"),
            createLog("Ada.idfx", "Ada"),
            createLog("Bo.idfx", "Bo"),
            createLog("Cy.idfx", "Cy"));
    assertThat(getDistinctRows(corpus, "participant", "session"))
        .map(row -> row.replaceAll("-\\w+", ""))
        .containsExactly("P1|S1", "P2|S2", "P3|S3", "P4|S4");
    assertThat(corpus.transitions().names()).doesNotContain("group", "age", "email", "number");
    assertThat(corpus.notes()).anyMatch(note -> note.matches(".*P4-\\w+ = Kim.*"));
    reader.design = null;
    Corpus coded = reader.readCorpus(createLog("Kim Berg.idfx", "pp03"));
    assertThat(getDistinctRows(coded, "participant")).singleElement().asString().startsWith("P1-");
    assertThat(getDistinctRows(coded, "session"))
        .allMatch(name -> name.startsWith("S1-"))
        .doesNotContainAnyElementsOf(getDistinctRows(corpus, "session"));
  }

  @Test
  void rejectsOneRowForTwoFilesWithSameName() {
    setDesign("file,language\np1.idfx,L1\n");
    assertThatThrownBy(
            () -> reader.readCorpus(createLog("L1/p1.idfx", ""), createLog("L2/p1.idfx", "")))
        .hasMessageContainingAll("L1/p1.idfx and L2/p1.idfx: line 2", "its own row");
  }

  @Test
  void rejectsAmbiguousFileColumns() {
    setDesign("file,logfile\na,b\nb,a\n");
    assertThatThrownBy(() -> reader.readCorpus(createLog("a.idfx", "")))
        .hasMessageContaining("--column file=NAME");
  }

  @Test
  void addsFactorRecordedInEveryLogToDesign() {
    reader.factors = List.of("task");
    InputFile keys =
        InputFile.of(
            "k.csv", "ppt,Task,time,key\np,story,0,a\np,story,90,b\nq,letter,0,c\nq,letter,80,d\n");
    Factor task = reader.readCorpus(keys).design().factor("task");
    assertThat(List.of(task.label(0), task.label(1))).containsExactly("story", "letter");
  }

  @Test
  void ignoresProseFileContainingColumnNames() {
    Corpus corpus =
        reader.readCorpus(
            createLog("a.idfx", "p"),
            InputFile.of("a.txt", "The key is to take time.\nSo I did.\n"),
            InputFile.of("b.txt", "Nach der Pause ging es weiter."),
            InputFile.of("c.txt", "ppt iki\np 120\n"));
    assertThat(corpus.passedOver()).containsExactly("a.txt", "b.txt");
    assertThat(corpus.tables()).extracting(InputFile::getName).containsExactly("c.txt");
  }
}
