package org.keymix.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.Keymix;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.export.DisplayOrder;
import org.keymix.study.workflow.CompletedStudy;

/**
 * Checks the manuscript of a pre/post by group study, in which training lowers the hesitation
 * probability and one cell before sentences has a single component.
 */
class ManuscriptTest {
  private static final String NUMBER = "(−?[\\d,]*\\.?\\d+)";
  private static final Pattern ESTIMATE =
      Pattern.compile(NUMBER + "(?: ms| percentage points)? \\[" + NUMBER + ", " + NUMBER + "]");
  private static final String LEADING_MODEL = "mixture-maximal";

  @TempDir static Path tempDirectory;
  private static Path output;
  private static Results results;
  private static Document manuscript;

  @BeforeAll
  static void runAnalysis() throws IOException {
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("participant,group,time,location,prompt,iki\n");
    for (int participant = 0; participant < 12; participant++) {
      String group = participant % 2 == 0 ? "control" : "training";
      double offset = random.nextGaussian(0, 0.1);
      for (String time : List.of("pre", "post")) {
        for (int row = 0; row < 180; row++) {
          String location = List.of("within word", "before word", "before sentence").get(row % 3);
          double probability = group.equals("training") && time.equals("post") ? 0.15 : 0.5;
          boolean isSingleComponent = group.equals("control") && time.equals("pre") && row % 3 == 2;
          boolean isHesitant = random.nextDouble() < probability && !isSingleComponent;
          double logInterval = random.nextGaussian(isHesitant ? 6.8 : 5.2, isHesitant ? 0.5 : 0.2);
          csv.append(
                  String.join(
                      ",",
                      "w" + participant,
                      group,
                      time,
                      location,
                      "topic" + participant / 6,
                      Long.toString(Math.round(Math.exp(logInterval + offset)))))
              .append('\n');
        }
      }
    }
    Settings settings =
        Settings.of(Files.writeString(tempDirectory.resolve("intervals.csv"), csv))
            .set("by", "group,time")
            .set("model", LEADING_MODEL)
            .set(
                "contrast",
                "words = theta[post:before word - pre:before word]",
                "sentences = theta[post:before sentence - pre:before sentence]")
            .set("simulated", "true")
            .set("chains", "2")
            .set("draws", "300");
    output = tempDirectory.resolve("results");
    results = Keymix.analyse(settings, output, Monitor.SILENT);
    manuscript = Report.buildManuscript(results);
  }

  private static List<String> listParagraphs(Document document) {
    return document.getBlocks(DocumentBlock.Paragraph.class).stream()
        .map(paragraph -> paragraph.text().toString())
        .toList();
  }

  private static String findParagraphAfter(String heading) {
    List<DocumentBlock> blocks = manuscript.getBlocks();
    return ((DocumentBlock.Paragraph)
            blocks.get(blocks.indexOf(new DocumentBlock.Heading(2, heading)) + 1))
        .text()
        .toString();
  }

  private static List<List<String>> listRows(Document document, String id) {
    return ((ApaTable) document.findExhibit(id).orElseThrow())
        .rows().stream().map(row -> row.cells().stream().map(Object::toString).toList()).toList();
  }

  private static List<NamedCsvRecord> readCsv(String file) throws IOException {
    try (CsvReader<NamedCsvRecord> reader =
        CsvReader.builder().ofNamedCsvRecord(output.resolve(file))) {
      return reader.stream().toList();
    }
  }

  private static List<NamedCsvRecord> readLeadingRows(String file) throws IOException {
    return readCsv(file).stream()
        .filter(row -> row.getField("model").equals(LEADING_MODEL))
        .toList();
  }

  private static String readWordText(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return new String(zip.getInputStream(zip.getEntry("word/document.xml")).readAllBytes(), UTF_8)
          .replace("</w:p>", "\n")
          .replaceAll("<[^>]*>", "");
    }
  }

  private static boolean isRoundedValue(String displayed, double exact) {
    int decimalCount =
        displayed.contains(".") ? displayed.length() - displayed.indexOf('.') - 1 : 0;
    return Math.abs(Double.parseDouble(displayed.replace('−', '-').replace(",", "")) - exact)
        <= 0.5000001 * Math.pow(10, -decimalCount);
  }

  /**
   * Whether {@code numbers} are {@code sign} times the estimate in the columns with {@code prefix}.
   */
  private static boolean matchesRow(
      MatchResult numbers, NamedCsvRecord row, String prefix, int sign) {
    List<String> columns =
        sign > 0 ? List.of("mean", "lower", "upper") : List.of("mean", "upper", "lower");
    return Stream.of(0, 1, 2)
        .allMatch(i ->
            isRoundedValue(
                numbers.group(i + 1),
                sign * Double.parseDouble(row.getField(prefix + columns.get(i)))));
  }

  private static MatchResult parseEstimate(String text) {
    return ESTIMATE.matcher(text).results().findFirst().orElseThrow();
  }

  private static NamedCsvRecord findContrast(String parameter, String contrast, String within)
      throws IOException {
    return readLeadingRows("contrasts.csv").stream()
        .filter(row ->
            Stream.of("parameter", "contrast", "within")
                .map(row::getField)
                .toList()
                .equals(List.of(parameter, contrast, within)))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void resultsLeadWithCustomContrastsThenChangeInEachGroup() throws IOException {
    assertThat(manuscript.getBlocks(DocumentBlock.Heading.class))
        .extracting(DocumentBlock.Heading::text)
        .containsSubsequence(
            "Method",
            "Results",
            "Custom contrasts",
            "Effects of time and group",
            "Effects of location",
            "References");
    assertThat(findParagraphAfter("Custom contrasts"))
        .startsWith(
            "The contrast “words” was post minus pre, before words, averaged over group. Hesitations were more frequent at pre than at post (by ");
    String finding = findParagraphAfter("Effects of time and group");
    // The control group has no hesitations before sentences at pre, so its average rises.
    String expectedChange =
        "hesitation probability fell from pre to post in the training group (by ";
    assertThat(finding).contains(expectedChange, "rose from pre to post in the control group (by ");
    MatchResult size = parseEstimate(finding.substring(finding.indexOf(expectedChange)));
    assertThat(matchesRow(size, findContrast("theta", "post - pre", "training"), "response_", -1))
        .isTrue();
  }

  @Test
  void marginalEffectIsMeanOfSimpleEffects() throws IOException {
    double sum = 0;
    for (String location : List.of("within word", "before word", "before sentence")) {
      sum +=
          Double.parseDouble(
              findContrast("theta", "post - pre", "training:" + location)
                  .getField("response_mean"));
    }
    NamedCsvRecord marginal = findContrast("theta", "post - pre", "training");
    assertThat(marginal.getField("kind")).isEqualTo("marginal");
    assertThat(Double.parseDouble(marginal.getField("response_mean")))
        .isCloseTo(sum / 3, within(1e-9));
  }

  @Test
  void proseEstimatesMatchContrastsCsv() throws IOException {
    List<NamedCsvRecord> rows = readLeadingRows("contrasts.csv");
    String prose = String.join(" ", listParagraphs(manuscript));
    List<MatchResult> estimates = ESTIMATE.matcher(prose).results().toList();
    assertThat(estimates).hasSizeGreaterThan(20);
    for (MatchResult numbers : estimates) {
      String prefix = numbers.group().matches(".* (ms|percentage points) .*") ? "response_" : "";
      assertThat(rows)
          .as(numbers.group())
          .anyMatch(
              row -> matchesRow(numbers, row, prefix, 1) || matchesRow(numbers, row, prefix, -1));
    }
    assertThat(prose).doesNotContain("(by −");
  }

  @Test
  void effectTableMatchesContrastsCsv() throws IOException {
    List<List<String>> rows = listRows(manuscript, "manuscript-effects");
    List<String> parameters = List.of("beta", "delta", "theta");
    for (int p = 0; p < parameters.size(); p++) {
      for (List<String> expected :
          List.of(
              List.of("training", "post - pre", "training", "1"),
              List.of(
                  "(training − control) × (post − pre)",
                  "(control - training) x (post - pre)",
                  "",
                  "-1"),
              List.of("before sentence − before word", "before sentence - before word", "", "1"))) {
        List<String> cells =
            rows.stream()
                .filter(row -> row.getFirst().equals(expected.getFirst()))
                .findFirst()
                .orElseThrow();
        NamedCsvRecord exact = findContrast(parameters.get(p), expected.get(1), expected.get(2));
        assertThat(
                matchesRow(
                    parseEstimate(cells.get(1 + 2 * p)),
                    exact,
                    "response_",
                    Integer.parseInt(expected.get(3))))
            .as("%s", cells)
            .isTrue();
        String bayesFactor = cells.get(2 + 2 * p).replace("†", "");
        if (bayesFactor.matches("[\\d.]+")) {
          assertThat(isRoundedValue(bayesFactor, Double.parseDouble(exact.getField("bf10"))))
              .as("%s", cells)
              .isTrue();
        }
      }
    }
  }

  @Test
  void cellTableMatchesCellsCsvInDisplayOrder() throws IOException {
    List<List<String>> rows = listRows(manuscript, "manuscript-cell-estimates-table");
    assertThat(rows)
        .hasSize(12)
        .extracting(List::getFirst)
        .startsWith(
            "control, pre, within word",
            "control, pre, before word",
            "control, pre, before sentence",
            "control, post, within word");
    List<String> quantities = List.of("fluent_ms", "slowdown_ms", "hesitation_probability");
    List<NamedCsvRecord> exact = new ArrayList<>(readLeadingRows("cells.csv"));
    assertThat(exact.getFirst().getField("level")).isEqualTo("control:post:before sentence");
    exact.removeIf(row -> !quantities.contains(row.getField("quantity")));
    for (NamedCsvRecord row : exact) {
      List<String> cells =
          rows.stream()
              .filter(r -> r.getFirst().equals(row.getField("level").replace(":", ", ")))
              .findFirst()
              .orElseThrow();
      assertThat(
              matchesRow(
                  parseEstimate(cells.get(1 + quantities.indexOf(row.getField("quantity")))),
                  row,
                  "",
                  1))
          .as("%s", cells)
          .isTrue();
    }
  }

  @Test
  void comparisonGivesEachModelAgainstNext() throws IOException {
    List<List<String>> rows = listRows(manuscript, "manuscript-model-comparison");
    List<NamedCsvRecord> exact = readCsv("comparison.csv");
    assertThat(exact.getFirst().getField("se_diff_next"))
        .isEqualTo(exact.get(1).getField("se_diff"));
    assertThat(exact.getLast().getField("se_diff_next")).isEmpty();
    for (int i = 0; i < exact.size() - 1; i++) {
      String[] displayed = rows.get(i).getLast().split("[ ()†]+", -1);
      double difference =
          Double.parseDouble(exact.get(i).getField("elpd"))
              - Double.parseDouble(exact.get(i + 1).getField("elpd"));
      assertThat(Double.parseDouble(exact.get(i).getField("elpd_diff_next"))).isEqualTo(difference);
      assertThat(isRoundedValue(displayed[0], difference)).isTrue();
      assertThat(
              isRoundedValue(
                  displayed[1], Double.parseDouble(exact.get(i).getField("se_diff_next"))))
          .isTrue();
    }
  }

  @Test
  void singleComponentMarkerAppliesOnlyToContrastsOfThoseCells() {
    List<List<String>> rows = listRows(manuscript, "manuscript-effects");
    assertThat(rows.get(1).toString()).startsWith("[words").doesNotContain("‡");
    assertThat(rows.get(2).toString()).startsWith("[sentences").contains("‡");
    assertThat(findParagraphAfter("Limitations"))
        .contains("no second component in one cell", "with 8.3% of the intervals");
  }

  @Test
  void wordFilesOmitOperatorNotes() throws IOException {
    assertThat(output.resolve("report.html"))
        .content(UTF_8)
        .contains("looks like a design factor", "--by", "intervals.csv");
    try (Stream<Path> files = Files.walk(output)) {
      List<Path> wordFiles = files.filter(file -> file.toString().endsWith(".docx")).toList();
      assertThat(wordFiles).hasSizeGreaterThan(10);
      for (Path file : wordFiles) {
        assertThat(readWordText(file)).as("%s", file).doesNotContainPattern("--[a-z]|\\.csv|CSV");
      }
    }
  }

  @Test
  void manuscriptIsShortAndCitesSupplement() throws IOException {
    String text = readWordText(output.resolve("manuscript.docx"));
    assertThat(text.split("\\s+", -1)).hasSizeLessThan(3_000);
    assertThat(text)
        .contains(
            "simulated",
            "LogNormal(β + δ, σ + γ)",
            "normal(5, 1) for β",
            "R-hat",
            "Typing in tandem",
            "Table 3",
            "Figure 2")
        .doesNotContain("Table 5", "Figure 4");
    assertThat(
            Pattern.compile("(Table|Figure) S\\d+").matcher(text).results().map(MatchResult::group))
        .isNotEmpty()
        .isSubsetOf(readWordText(output.resolve("report.docx")).lines().toList());
    assertThat(output.resolve("report.html"))
        .content(UTF_8)
        .containsSubsequence("<main>", ">Method<", ">Results<", ">Supplement<", ">Findings<");
  }

  @Test
  void reportLevelsReordersDisplayAndKeepsCsvFiles() throws IOException {
    Path reordered = tempDirectory.resolve("reordered");
    Keymix.report(
        output,
        Settings.of().set("levels", "Group=TRAINING", "location=before words"),
        reordered,
        Monitor.SILENT);
    for (String file : List.of("cells.csv", "contrasts.csv")) {
      assertThat(reordered.resolve(file)).hasSameBinaryContentAs(output.resolve(file));
    }
    Document reloaded =
        Report.buildManuscript(CompletedStudy.loadStored(reordered, Settings.of()).getResults());
    assertThat(listRows(reloaded, "manuscript-cell-estimates-table"))
        .extracting(List::getFirst)
        .startsWith("training, pre, before word", "training, pre, within word");
    assertThat(listRows(reloaded, "manuscript-effects")).contains(List.of("control − training"));
  }

  @ParameterizedTest
  @CsvSource({"time=later, no such time", "occasion=pre, no such factor"})
  void reportLevelsRejectsUnknownNames(String order, String expectedMessage) {
    assertThatThrownBy(() -> CompletedStudy.loadStored(output, Settings.of().set("levels", order)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(expectedMessage);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (training:post - training:pre) - (control:post - control:pre) | the difference post − pre in the training group, minus that difference in the control group, averaged over location
          (training:pre - training:post) - (control:pre - control:post) | the difference pre − post in the training group, minus that difference in the control group, averaged over location
          (before sentence + before word) / 2 - within word | the mean of before word and before sentence minus within word, averaged over group, averaged over time
          2 * training:post - control:pre | the sum of −1 × (control, pre) and 2 × (training, post), averaged over location
          """)
  void customContrastIsDefinedInWords(String expression, String expectedDefinition) {
    Results extended =
        CompletedStudy.loadStored(
                output, Settings.of().set("contrast", "c = beta[" + expression + "]"))
            .getResults();
    assertThat(listParagraphs(Report.buildManuscript(extended)))
        .anyMatch(text -> text.startsWith("The contrast “c” was " + expectedDefinition + "."));
  }

  @ParameterizedTest
  @CsvSource({
    "pre, 0",
    "Pre-test, 0",
    "PRETEST, 0",
    "baseline, 0",
    "post_1, 2",
    "Follow-up, 3",
    "pressure, -1",
    "poster, -1",
    "afternoon, -1"
  })
  void occasionRankFollowsLevelName(String level, int expectedRank) {
    assertThat(DisplayOrder.getOccasionRank(level)).isEqualTo(expectedRank);
  }
}
