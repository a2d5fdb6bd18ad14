package org.keymix.writing.copytask;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.DefaultInputOptions;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.logs.KeystrokeLog.XmlElement;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.TextTable;
import org.keymix.writing.corpus.CorpusReader;
import org.keymix.writing.synthetic.SimulatedCopyTask;
import org.keymix.writing.synthetic.SimulatedCopyTask.CopyTaskLanguage;

class CopyTaskTest {
  /** In {@code typed}, ¶ is Enter, ← Backspace and ↑ Shift. */
  @ParameterizedTest
  @CsvSource({
    "red fox, red fox¶red fox, re ed fo ox re ed fo ox",
    "red fox, red fox red fox, re ed fo ox re ed fo ox",
    "harbour, hatbour, ha bo ou ur",
    "harbour, harrbour, ha ar bo ou ur",
    "harbour, habour, ha bo ou ur",
    "harbour, hrabour, bo ou ur",
    "harbour, hat←rbour, ha rb bo ou ur",
    "harbour, hatbo←←←rbour, ha bo rb bo ou ur",
    "harbour, ↑Harbour, ar rb bo ou ur",
    "harbour, har¶harb¶←our, ha ar ha ar rb ou ur",
    "sjø, sjø, sj jø",
    "dkdkdk..., dkdldkkdk, dk kd dk dk",
  })
  void includesOnlyCorrectlyTypedTargetBigrams(String target, String typed, String expected) {
    List<LogEvent> events = new ArrayList<>(List.of(new LogEvent.FocusChange(0, "A")));
    for (char c : typed.replace('¶', '\n').toCharArray()) {
      double time = 100.0 * events.size();
      events.add(
          c == '←' || c == '↑'
              ? LogEvent.KeyPress.of(c == '←' ? PressKind.BACKSPACE : PressKind.MODIFIER, time)
              : new LogEvent.KeyPress(PressKind.CHARACTER, time, Double.NaN, "" + c, -1, -1));
    }
    Table intervals =
        CopyIntervalExtractor.extractIntervals(
            "log", events, createDefinition(createTask("A", target)));
    CopyTask copyTask = CopyTask.selectIntervals(intervals, Map.of(), BigramFiles.NONE);
    assertThat(String.join(" ", getLabels(copyTask.table(), "bigram"))).isEqualTo(expected);
    assertThat(copyTask.table().rows() + countExcluded(copyTask)).isEqualTo(typed.length() - 1);
  }

  @Test
  void infersRolesFromConfigurationNotTitles() {
    XmlElement definition =
        createDefinition(
            createTask("Øving", "prøv her", "practice", "true"),
            createTask("En", "d k d k … ", "unlimited", "true", "timelimit", "15"),
            createTask("To", "vi går hjem", "unlimited", "True", "timelimit", "30"),
            createTask("Tre", "tre små ord", "repetition", "7", "synthesize", "true"),
            createTask("Fire", "sju kjappe byks", "repetition", "7"),
            createTask("Fem", "mvbrkz hlpscw"));
    List<CopyComponent> components = CopyComponent.parseDefinition(definition);
    assertThat(
            components.stream()
                .filter(CopyComponent::analysed)
                .map(component -> component.role().getLabel()))
        .containsExactly("tapping", "sentence", "HF words", "LF words", "consonants");
    assertThat(
            CopyComponent.parseDefinition(
                    createDefinition(createTask("A", "two words", "repetition", "7")))
                .getFirst()
                .role())
        .isEqualTo(ComponentRole.WORDS);
  }

  @Test
  void assignsSimulatedIntervalsToTheirComponents() {
    String idfx =
        SimulatedCopyTask.generateIdfx(
            "A&B",
            CopyTaskLanguage.NO,
            role -> 100 + role.getLabel().length(),
            Seeds.createRandomStream(1, "slips", 0));
    Table intervals = readIntervals(InputFile.of("a.idfx", idfx));
    BigramFiles classes = createBigramFiles("NO", "bigram,class\ntr,HF\nsj,HF\njø,LF\n");
    CopyTask copyTask =
        CopyTask.selectIntervals(
            intervals, Map.of("letter BLOCKS", "none", "Phrase 2", "words"), classes);
    Table included = copyTask.table();
    assertThat(getLabels(included, "participant")).containsOnly("A&B");
    assertThat(getBigrams(included, "HF words")).containsOnly("tr");
    assertThat(getBigrams(included, "LF words")).containsOnly("jø");
    assertThat(getBigrams(included, "words")).contains("ma", "la", "da");
    assertThat(getBigrams(included, "tapping")).containsOnly("fj", "jf").hasSizeBetween(120, 140);
    assertThat(getBigrams(included, "consonants")).isEmpty();
    assertThat(included.numeric("iki").get(0)).isEqualTo(107);
    assertThat(included.rows() + countExcluded(copyTask)).isEqualTo(intervals.rows());
    assertThat(CopyTask.selectIntervals(intervals, Map.of(), BigramFiles.NONE).notes())
        .anyMatch(note -> note.contains("all bigrams"));
    assertThatThrownBy(
            () -> CopyTask.selectIntervals(intervals, Map.of("Phrase 9", "words"), classes))
        .hasMessageContainingAll("Phrase 9", "Phrase 3");
    assertThatThrownBy(
            () -> CopyTask.selectIntervals(intervals, Map.of("Phrase 1", "poem"), classes))
        .hasMessageContainingAll("poem", "LF words");
  }

  @Test
  void tableInputKeepsLabelsAndIsFilteredByItsColumns() {
    String csv =
        """
        ppt,language,component,Bigram,correct,iki
        a,L1,Typing speed,dk,1,80
        a,L1,HF,TH,1,90
        a,L1,HF,th,0,91
        a,L1,HF,zq,1,92
        a,L2,HF,th,1,93
        a,L2,LF,th,1,94
        """;
    Table intervals =
        Dataset.readTables(
                List.of(InputFile.of("t.csv", csv)),
                DefaultInputOptions.createRequiredColumns("language"))
            .table();
    CopyTask copyTask =
        CopyTask.selectIntervals(
            intervals,
            Map.of(),
            createBigramFiles("", "language;bigram;class\nL1;th;HF\nL2;th;low\n"));
    assertThat(copyTask.table().numeric("iki").toArray()).containsExactly(80, 90, 94);
    assertThat(copyTask.exclusionCounts().values()).containsExactly(Map.of("a", 1), Map.of("a", 2));
    assertThat(getLabels(copyTask.table(), "component").stream().filter(ComponentRole::isTapping))
        .containsExactly("Typing speed");
    assertThatThrownBy(() ->
            CopyTask.selectIntervals(
                intervals, Map.of(), createBigramFiles("", "bigram,class\nth,HF\n")))
        .hasMessageContainingAll("several languages", "--bigrams L1=FILE");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sim1", "sim2"})
  void intervalsAndTargetsMatchGroundTruth(String typist) {
    String base = "data/copy-task/" + typist + "__02-01-2027";
    TextTable truth =
        TextTable.readTable(InputFile.of(SharedData.resolvePath(base + ".truth.csv")));
    Factor component = truth.parseLabels("component");
    Factor key = truth.parseVerbatim("key");
    Factor intended = truth.parseLabels("intended");
    Numeric trial = truth.parseNumbers("trial");
    Numeric time = truth.parseNumbers("press_ms");
    List<String> expected = new ArrayList<>();
    for (int i = 1; i < truth.getRowCount(); i++) {
      if (component.code(i) == component.code(i - 1)) {
        String pair = key.label(i - 1) + key.label(i);
        boolean target =
            pair.length() == 2 && (intended.label(i - 1) + intended.label(i)).equals("truetrue");
        expected.add(
            component.label(i)
                + trial.get(i)
                + " "
                + (time.get(i) - time.get(i - 1))
                + (target ? pair : ""));
      }
    }
    Table intervals = readIntervals(InputFile.of(SharedData.resolvePath(base + ".idfx")));
    assertThat(
            IntStream.range(0, intervals.rows())
                .mapToObj(i ->
                    intervals.factor(CopyIntervalExtractor.TITLE).label(i)
                        + intervals.numeric("repetition").get(i)
                        + " "
                        + intervals.numeric("iki").get(i)
                        + intervals.factor("bigram").label(i)))
        .containsExactlyElementsOf(expected);

    InputFile workbook =
        InputFile.of(SharedData.resolvePath("data/copy-task/Bigram_coded_overview.xlsx"));
    CopyTask copyTask =
        CopyTask.selectIntervals(intervals, Map.of(), new BigramFiles(Map.of("", workbook)));
    assertThat(getBigrams(copyTask.table(), "LF words").stream().distinct()).hasSize(4);
    assertThat(copyTask.notes().getFirst())
        .contains(
            "Words 1, Words 2, Words 3: HF words",
            "Typing speed: tapping",
            "Consonants: consonants");
    assertThat(copyTask.notes().get(1)).contains("203 HF and 339 LF");
  }

  private static Table readIntervals(InputFile log) {
    return CopyTask.extractIntervals(
        CorpusReader.readLogs(
            List.of(log), DefaultInputOptions.createLogOptions(), Workers.SERIAL, Monitor.SILENT));
  }

  private static BigramFiles createBigramFiles(String language, String csv) {
    return new BigramFiles(Map.of(language, InputFile.of("bigrams.csv", csv)));
  }

  private static int countExcluded(CopyTask copyTask) {
    return copyTask.exclusionCounts().values().stream()
        .flatMap(counts -> counts.values().stream())
        .mapToInt(n -> n)
        .sum();
  }

  private static XmlElement createDefinition(XmlElement... tasks) {
    return new XmlElement("copytask", Map.of(), "", List.of(tasks));
  }

  private static XmlElement createTask(String title, String target, String... attributes) {
    Map<String, String> attributeMap = new HashMap<>(Map.of("title", title));
    for (int i = 0; i < attributes.length; i += 2) {
      attributeMap.put(attributes[i], attributes[i + 1]);
    }
    return new XmlElement(
        "task", attributeMap, "", List.of(new XmlElement("target", Map.of(), target, List.of())));
  }

  private static List<String> getBigrams(Table table, String component) {
    Factor components = table.factor("component");
    int[] rows =
        IntStream.range(0, table.rows())
            .filter(row -> components.label(row).equals(component))
            .toArray();
    return getLabels(table.select(rows), "bigram");
  }

  private static List<String> getLabels(Table table, String name) {
    return IntStream.range(0, table.rows()).mapToObj(table.factor(name)::label).toList();
  }
}
