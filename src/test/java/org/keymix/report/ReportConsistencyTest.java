package org.keymix.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.Keymix;
import org.keymix.posterior.Convergence;
import org.keymix.report.document.Document;
import org.keymix.run.Monitor;
import org.keymix.study.Results;
import org.keymix.study.Settings;

/** Checks that the tables, figures and prose of a fitted analysis match its CSV files. */
class ReportConsistencyTest {
  private static final String NUMBER = "−?[\\d,]*\\.?\\d+";
  private static final Pattern ESTIMATE =
      Pattern.compile(
          "(" + NUMBER + ")(?: ms| percentage points|%)? \\[(" + NUMBER + "), (" + NUMBER + ")]");
  private static final String LEADING_MODEL = "mixture-robust";
  private static final Map<String, String> QUANTITIES =
      Map.of(
          "*Fluent interval (ms)*", "fluent_ms",
          "*Slowdown (ms)*", "slowdown_ms",
          "*Hesitant interval (ms)*", "hesitant_ms",
          "*Hesitation probability*", "hesitation_probability",
          "*Overlap probability*", "overlap_probability");
  private static final Map<String, String> PARAMETERS =
      Map.of("fluent_ms", "beta", "slowdown_ms", "delta", "hesitation_probability", "theta");

  @TempDir static Path tempDirectory;
  private static Settings settings;
  private static Results results;

  @BeforeAll
  static void runAnalysis() throws IOException {
    Random random = new Random(1);
    StringBuilder csv = new StringBuilder("participant,language,location,edit,iki\n");
    for (int row = 0; row < 1600; row++) {
      int participant = row / 400;
      int language = row % 2;
      boolean isBeforeWord = row / 2 % 2 == 0;
      boolean hesitant = random.nextDouble() < (isBeforeWord ? 0.5 : 0.25);
      double logInterval = random.nextGaussian(hesitant ? 7 : 5, hesitant ? 0.7 : 0.25);
      csv.append(
          "w"
              + participant
              + ",L"
              + (1 + language)
              + (isBeforeWord ? ",before word," : ",within word,"));
      csv.append((random.nextDouble() < 0.1) + ",");
      csv.append(Math.round(Math.exp(logInterval + 0.3 * language + 0.1 * participant)))
          .append('\n');
    }
    Path table = Files.writeString(tempDirectory.resolve("intervals.csv"), csv);
    settings = Settings.of(table).set("by", "language").set("chains", "2").set("draws", "150");
    results = Keymix.analyse(settings, tempDirectory.resolve("first"), Monitor.SILENT);
  }

  private static List<NamedCsvRecord> readCsv(String file) throws IOException {
    try (CsvReader<NamedCsvRecord> reader =
        CsvReader.builder().ofNamedCsvRecord(tempDirectory.resolve(file))) {
      return reader.stream().toList();
    }
  }

  /**
   * Returns the only row that matches {@code columnValuePairs}: alternating column names and
   * values.
   */
  private static NamedCsvRecord findRow(String file, String... columnValuePairs)
      throws IOException {
    List<NamedCsvRecord> rows = new ArrayList<>(readCsv(file));
    for (int i = 0; i < columnValuePairs.length; i += 2) {
      int column = i;
      rows.removeIf(
          row -> !row.getField(columnValuePairs[column]).equals(columnValuePairs[column + 1]));
    }
    assertThat(rows).as("%s in %s", List.of(columnValuePairs), file).hasSize(1);
    return rows.getFirst();
  }

  /** Returns the body rows of a Markdown table, without markers and backslashes. */
  private static List<List<String>> readMarkdownTable(String file) throws IOException {
    return Files.readAllLines(tempDirectory.resolve(file)).stream()
        .filter(line -> line.startsWith("| "))
        .skip(2)
        .map(line -> line.substring(2, line.length() - 2).replaceAll("[†‡\\\\]", ""))
        .map(line -> List.of(line.split(" \\| ", -1)))
        .toList();
  }

  private static void assertRoundedValue(String displayed, String exact) {
    int decimalCount =
        displayed.contains(".") ? displayed.length() - displayed.indexOf('.') - 1 : 0;
    double value = Double.parseDouble(displayed.replace('−', '-').replace(",", ""));
    assertThat(Math.abs(value - Double.parseDouble(exact)))
        .as("%s for %s", displayed, exact)
        .isLessThanOrEqualTo(0.5000001 * Math.pow(10, -decimalCount));
  }

  private static void assertEstimate(String displayed, NamedCsvRecord row) {
    MatchResult numbers = ESTIMATE.matcher(displayed).results().findFirst().orElseThrow();
    assertRoundedValue(numbers.group(1), row.getField("mean"));
    assertRoundedValue(numbers.group(2), row.getField("lower"));
    assertRoundedValue(numbers.group(3), row.getField("upper"));
  }

  private static void assertEffect(List<String> displayed, NamedCsvRecord row) {
    assertEstimate(displayed.getFirst(), row);
    String bayesFactor = row.getField("bf10");
    if (row.getField("bf10_bound").equals("true")) {
      assertThat(displayed.get(1)).isEqualTo("> " + bayesFactor);
    } else if (displayed.get(1).startsWith("<")) {
      assertThat(Double.parseDouble(bayesFactor)).isLessThan(0.01);
    } else {
      assertRoundedValue(displayed.get(1), bayesFactor);
    }
  }

  private static NamedCsvRecord findCellRow(String study, String quantity, String level)
      throws IOException {
    return findRow(
        study + "/cells.csv", "model", LEADING_MODEL, "quantity", quantity, "level", level);
  }

  private static NamedCsvRecord findContrastRow(String parameter, String contrast, String within)
      throws IOException {
    return findRow(
        "first/contrasts.csv",
        "model",
        LEADING_MODEL,
        "parameter",
        parameter,
        "contrast",
        contrast,
        "within",
        within);
  }

  @Test
  void cellTableMatchesCellsCsvAndContrastsCsv() throws IOException {
    List<List<String>> rows = readMarkdownTable("first/tables/cell-estimates-table.md");
    assertThat(rows).hasSize(15);
    String quantity = "";
    for (List<String> row : rows) {
      if (QUANTITIES.containsKey(row.getFirst())) {
        quantity = QUANTITIES.get(row.getFirst());
        continue;
      }
      assertEstimate(row.get(1), findCellRow("first", quantity, "L1:" + row.getFirst()));
      assertEstimate(row.get(2), findCellRow("first", quantity, "L2:" + row.getFirst()));
      if (PARAMETERS.containsKey(quantity)) {
        assertEffect(
            row.subList(3, 5),
            findContrastRow(PARAMETERS.get(quantity), "L1 - L2", row.getFirst()));
      }
    }
  }

  @Test
  void effectTableMatchesContrastsCsv() throws IOException {
    List<List<String>> rows = new ArrayList<>(readMarkdownTable("first/tables/effects.md"));
    rows.removeIf(row -> row.getFirst().startsWith("*"));
    assertThat(rows).hasSize(3);
    List<String> parameters = List.of("beta", "delta", "theta");
    for (List<String> row : rows) {
      String contrast = row.getFirst().replace('−', '-').replace('×', 'x');
      for (int p = 0; p < 3; p++) {
        assertEffect(
            row.subList(1 + 2 * p, 3 + 2 * p), findContrastRow(parameters.get(p), contrast, ""));
      }
    }
  }

  @Test
  void modelTableMatchesComparisonCsv() throws IOException {
    List<List<String>> rows = readMarkdownTable("first/tables/model-comparison.md");
    List<NamedCsvRecord> exact = readCsv("first/comparison.csv");
    assertThat(rows).hasSize(7).hasSameSizeAs(exact);
    for (int i = 1; i < rows.size(); i++) {
      List<String> displayed =
          List.of((rows.get(i).get(1) + rows.get(i).get(2)).split("[ ()]+", -1));
      List<String> columns = List.of("elpd", "se", "elpd_diff", "se_diff");
      for (int c = 0; c < columns.size(); c++) {
        assertRoundedValue(displayed.get(c), exact.get(i).getField(columns.get(c)));
      }
    }
  }

  @Test
  void cellFigureMatchesCellsCsv() throws IOException {
    NamedCsvRecord plotted =
        findRow(
            "first/figures/cell-estimates.csv",
            "panel",
            "Slowdown",
            "series",
            "L2",
            "label",
            "within word");
    NamedCsvRecord exact = findCellRow("first", "slowdown_ms", "L2:within word");
    assertThat(List.of(plotted.getField("x"), plotted.getField("lower"), plotted.getField("upper")))
        .containsExactly(exact.getField("mean"), exact.getField("lower"), exact.getField("upper"));
  }

  @Test
  void proseEstimatesAndBayesFactorsAppearInTables() {
    Document report = Report.buildDocument(results);
    String tables = " " + String.join(" ", FindingsTest.extractTexts(report, true)) + " ";
    Pattern citationPattern =
        Pattern.compile(ESTIMATE.pattern() + "[†‡]*(, BF10 (= |[<>] )" + NUMBER + "†?)?");
    List<String> prose =
        citationPattern
            .matcher(String.join("\n", FindingsTest.extractTexts(report, false)))
            .results()
            .map(match ->
                " "
                    + match
                        .group()
                        .replaceAll(" ms| percentage points", "")
                        .replaceAll(", BF10( =)?", "")
                    + " ")
            .toList();
    assertThat(prose).hasSizeGreaterThan(40);
    assertThat(prose)
        .filteredOn(
            citation -> !tables.contains(citation) && !tables.contains(negateEstimate(citation)))
        .isEmpty();
    // The tables have L1 − L2, and the sentence names the order that agrees with its direction.
    assertThat(String.join("\n", FindingsTest.extractTexts(report, false)))
        .containsPattern("luent intervals were longer for L2 than for L1[^(]*\\(L2 − L1: 0\\.");
  }

  private static String negateEstimate(String citation) {
    UnaryOperator<String> negate =
        number -> number.startsWith("−") ? number.substring(1) : "−" + number;
    return ESTIMATE
        .matcher(citation)
        .replaceFirst(match ->
            "%s [%s, %s]"
                .formatted(
                    negate.apply(match.group(1)),
                    negate.apply(match.group(3)),
                    negate.apply(match.group(2))));
  }

  @Test
  void warnsAboutLowEss() {
    Convergence convergence = results.main().leading().convergence();
    assertThat(Math.min(convergence.minEssBulk(), convergence.minEssTail())).isLessThan(400);
    assertThat(tempDirectory.resolve("first/report.html"))
        .content(UTF_8)
        .contains(
            convergence.converged() ? "The run was short" : "The robust mixture† did not converge");
  }

  @Test
  void comparisonReportMatchesBothAnalyses() throws IOException {
    Keymix.fit(
        settings.set("max-iki", "3000").set("sample", "70"),
        tempDirectory.resolve("second"),
        Monitor.SILENT);
    Settings comparisonSettings =
        Settings.of(tempDirectory.resolve("first"), tempDirectory.resolve("second"));
    Keymix.compare(comparisonSettings, tempDirectory.resolve("both"), Monitor.SILENT);
    List<List<String>> rows = readMarkdownTable("both/tables/differences.md");
    assertThat(rows).hasSize(15);
    String quantity = "";
    for (List<String> row : rows) {
      if (QUANTITIES.containsKey(row.getFirst())) {
        quantity = QUANTITIES.get(row.getFirst());
      } else {
        assertEstimate(
            row.get(1), findCellRow("first", quantity, row.getFirst().replace(", ", ":")));
        assertEstimate(
            row.get(2), findCellRow("second", quantity, row.getFirst().replace(", ", ":")));
      }
    }
    assertThat(tempDirectory.resolve("both/report.html"))
        .content(UTF_8)
        .contains(
            "Predictive Performance by Data Set",
            "Location Effects by Data Set",
            "Intervals Sampled by Data Set");
  }

  @Test
  void comparisonOmitsDifferencesBetweenRobustAndPublishedMixtures() {
    Keymix.fit(settings.set("model", "mixture"), tempDirectory.resolve("third"), Monitor.SILENT);
    Keymix.compare(
        Settings.of(tempDirectory.resolve("first"), tempDirectory.resolve("third")),
        tempDirectory.resolve("unlike"),
        Monitor.SILENT);
    assertThat(tempDirectory.resolve("unlike/differences.csv")).doesNotExist();
    assertThat(tempDirectory.resolve("unlike/report.html"))
        .content(UTF_8)
        .contains("the same --model", "assumes that all writers share each effect");
  }
}
