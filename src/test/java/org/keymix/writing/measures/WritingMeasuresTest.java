package org.keymix.writing.measures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.keymix.DefaultInputOptions;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.Corpus;
import org.keymix.writing.corpus.CorpusReader;

class WritingMeasuresTest {
  /** The bursts are "an " (P), "owk" (R), "l" (P, before a late deletion) and "ls" (open). */
  private static final String KEYS =
      """
      participant,time,key
      p,0,a
      p,100,n
      p,300,Space
      p,2300,o
      p,2400,w
      p,2900,k
      p,3900,Backspace
      p,4000,l
      p,9000,Backspace
      p,11900,l
      p,12000,s
      """;

  @Test
  void classicMeasuresMatchWorkedExample() {
    List<WritingMeasures.MeasureRow> classic =
        measureLogs(List.of(InputFile.of("a.csv", KEYS))).classic();
    // The intervals are 100, 200, 2000, 100, 500, 1000, 100, 5000, 2900 and 100: 0.2 minutes.
    Map.ofEntries(
            Map.entry("minutes", 0.2),
            Map.entry("characters_per_minute", 45.0),
            Map.entry("pause_rate_200", 30.0),
            Map.entry("pause_rate_500", 25.0),
            Map.entry("pause_rate_1000", 20.0),
            Map.entry("pause_rate_2000", 15.0),
            Map.entry("p_bursts", 2.0),
            Map.entry("p_burst_length", 2.0),
            Map.entry("r_bursts", 1.0),
            Map.entry("r_burst_length", 3.0),
            Map.entry("open_bursts", 1.0),
            Map.entry("product_process_ratio", 7 / 9.0))
        .forEach((name, value) ->
            assertThat(getValues(classic, name))
                .as(name)
                .containsExactly(new double[] {value}, within(1e-12)));
  }

  @Test
  void poolsSessionSumsAndExcludesTimeBetweenTrials() {
    String second = "participant,trial,time,key\np,1,0,x\np,1,3000,y\np,2,60000,z\n";
    WritingMeasures measures =
        measureLogs(List.of(InputFile.of("a.csv", KEYS), InputFile.of("b.csv", second)));
    assertThat(getValues(measures.classic(), "characters_per_minute")).containsExactly(12 / 0.25);
    assertThat(getValues(measures.classic(), "p_burst_length")).containsExactly(5 / 3.0);
    assertThat(getValues(measures.classic(), "open_bursts")).containsExactly(3);
    assertThat(getValues(measures.texts(), "words")).containsExactly(2, 2);
  }

  @Test
  void unfaithfulReplayRequiresFinalText() {
    List<InputFile> logs = List.of(InputFile.of("a.csv", KEYS + "p,12500,Leftclick\np,13000,x\n"));
    WritingMeasures withoutFinalText = measureLogs(logs);
    assertThat(getValues(withoutFinalText.texts(), "words")).containsExactly(Double.NaN);
    assertThat(getValues(withoutFinalText.classic(), "product_process_ratio"))
        .containsExactly(Double.NaN);
    assertThat(withoutFinalText.notes())
        .singleElement()
        .asString()
        .contains("1 of 1 texts", "--texts");
    WritingMeasures withFinalText =
        measureLogs(logs, InputFile.of("P.txt", "an oxwls\r\n"), InputFile.of("q.txt", ""));
    assertThat(getValues(withFinalText.texts(), "characters")).containsExactly(8);
    assertThat(getValues(withFinalText.classic(), "product_process_ratio")).containsExactly(0.8);
    assertThat(withFinalText.notes().getFirst()).contains("not used: q.txt");
  }

  @Test
  void matchesFinalTextsToTableByParticipantAndCondition() {
    InputFile table =
        InputFile.of("t.csv", "ppt,language,iki\np,L2,120\np,L1,98\np,L1,77\nq,L1,88\n");
    Table intervals =
        Dataset.readTables(List.of(table), DefaultInputOptions.createRequiredColumns("language"))
            .table();
    List<InputFile> texts =
        List.of(
            InputFile.of("p_L2.txt", "One two"),
            InputFile.of("p.txt", "Whose?"),
            InputFile.of("q.txt", "One two three"));
    assertThat(
            getValues(
                WritingMeasures.of(intervals, createOptions(List.of("language"), texts)).texts(),
                "words"))
        .containsExactly(Double.NaN, 2, 3);
  }

  @Test
  void replayedBlogPostMeasuresMatchPublishedTexts() {
    try (InputFileSet sources =
        InputFileSet.of(List.of(SharedData.resolvePath("data/blog-posts")))) {
      List<InputFile> logs =
          sources.getFiles().stream().filter(file -> file.getExtension().equals("idfx")).toList();
      WritingMeasures replayed = measureLogs(logs);
      WritingMeasures withFinalText =
          measureLogs(logs, sources.getFiles().toArray(InputFile[]::new));
      assertThat(withFinalText.notes()).singleElement().asString().contains("de (6)");
      assertThat(replayed.texts())
          .isNotEmpty()
          .noneMatch(row -> Double.isNaN(row.measure().value()))
          .isEqualTo(withFinalText.texts());
    }
  }

  private static WritingMeasures measureLogs(List<InputFile> logs, InputFile... texts) {
    Corpus corpus =
        CorpusReader.readLogs(
            logs, DefaultInputOptions.createLogOptions(), Workers.SERIAL, Monitor.SILENT);
    return WritingMeasures.of(corpus, createOptions(List.of(), List.of(texts)));
  }

  private static WritingMeasures.WritingMeasureOptions createOptions(
      List<String> factors, List<InputFile> texts) {
    return new WritingMeasures.WritingMeasureOptions(
        factors,
        texts,
        Abbreviations.of(Abbreviations.LANGUAGES),
        new ClosedClassLexicon(Map.of()));
  }

  private static double[] getValues(List<WritingMeasures.MeasureRow> rows, String measure) {
    return rows.stream()
        .filter(row -> row.measure().name().equals(measure))
        .mapToDouble(row -> row.measure().value())
        .toArray();
  }

  @Test
  void productProcessRatioIsUndefinedAfterUnrecordedPaste() {
    List<InputFile> logs = List.of(InputFile.of("a.csv", KEYS + "p,12500,Paste\n"));
    WritingMeasures measures = measureLogs(logs, InputFile.of("p.txt", "an owls!"));
    assertThat(getValues(measures.texts(), "characters")).containsExactly(8);
    assertThat(getValues(measures.classic(), "product_process_ratio")).containsExactly(Double.NaN);
  }
}
