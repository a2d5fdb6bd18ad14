package org.keymix.cli;

import static java.lang.Double.parseDouble;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.SmallStudyFixture.readCsvRows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;
import org.keymix.model.SyntheticSlopeData;
import org.keymix.posterior.Contrast;
import org.keymix.study.ModelResult;
import org.keymix.study.Storage;
import org.keymix.table.CsvOutput;
import org.keymix.table.Table;

class CovariateCommandTest {
  private static final int PARTICIPANT_COUNT = 10;
  private static final double BETA_SLOPE = 0.25;
  private static final int MISSING_ROW_COUNT = 3;

  @TempDir static Path directory;

  private static CommandResult runCommand(String commandLine) {
    return CommandResult.runInDirectory(directory, commandLine)
        .assertExitStatus(Main.EXIT_SUCCESS, Main.EXIT_NOT_CONVERGED);
  }

  private static String readReportText(String output) throws IOException {
    return Files.readString(directory.resolve(output).resolve("report.html"))
        .replaceAll("<[^>]*>", "");
  }

  private static Map<String, String> findSlope(String output, String parameter, String within) {
    return readCsvRows(directory.resolve(output).resolve("slopes.csv")).stream()
        .filter(row ->
            row.get("parameter").equals(parameter)
                && row.get("contrast").equals("slope")
                && row.get("within").equals(within))
        .findFirst()
        .orElseThrow();
  }

  @BeforeAll
  static void runSharedAnalysis() throws IOException {
    Table table = SyntheticSlopeData.simulateTable(PARTICIPANT_COUNT, 45, BETA_SLOPE, 1);
    CsvOutput.writeTable(table, directory.resolve("t.csv"));
    Files.writeString(
        directory.resolve("t.csv"),
        "P0,expert,before word,,200\n".repeat(MISSING_ROW_COUNT),
        StandardOpenOption.APPEND);
    SmallStudyFixture.writeCsv(
        directory.resolve("design.csv"),
        "participant,Score",
        IntStream.range(0, PARTICIPANT_COUNT)
            .mapToObj(i -> "P" + i + "," + (10 + 1.5 * i))
            .toList());
    runCommand("analyse @t.csv --by group --covariate length --draws 150 --chains 2 --out @out");
  }

  @Test
  void recoversSlopePerSdAndPerUnit() {
    Map<String, String> slope = findSlope("out", "beta_length", "before word");
    // The mean of 10 participants' slopes has a standard error of 0.03.
    assertThat(parseDouble(slope.get("mean_per_sd"))).isCloseTo(BETA_SLOPE, within(0.09));
    assertThat(parseDouble(slope.get("covariate_sd")))
        .isCloseTo(SyntheticSlopeData.LENGTH_SD, within(2.0));
    assertThat(parseDouble(slope.get("mean")) * SyntheticSlopeData.LENGTH_SD)
        .isCloseTo(parseDouble(slope.get("mean_per_sd")), within(1e-3));
    assertThat(parseDouble(findSlope("out", "beta_length", "within word").get("mean_per_sd")))
        .isCloseTo(0, within(0.09));
  }

  /** N(0, 1) has a fifth of the density at zero of the default prior, N(0, 0.2) per SD. */
  @Test
  void unitBayesFactorOfSlopeHasItsPriorPerSd() {
    Contrast slope =
        Storage.read(directory.resolve("out")).main().leading().contrasts().rows().stream()
            .filter(row -> row.parameter().equals("beta_length"))
            .filter(row -> row.kind() == Contrast.Kind.SLOPE)
            .filter(row -> row.within().equals("expert:within word"))
            .findFirst()
            .orElseThrow();
    assertThat(slope.bf10Unit().value() / slope.bf10().value()).isCloseTo(0.2, within(1e-3));
  }

  @Test
  void splineIsDescribedAsWholeAndNotByTerm() throws IOException {
    runCommand(
        "analyse @t.csv --model lognormal --covariate ns(length,2) --draws 200 --chains 2 --out @spline");
    String manuscript = Files.readString(directory.resolve("spline/manuscript.tex"));
    for (String text : List.of(manuscript, readReportText("spline"))) {
      assertThat(text)
          .contains("varied with length before words")
          .doesNotContain("varied with the term", "against a slope", "No effect of length");
    }
  }

  @Test
  void manuscriptQualifiesLocationEffectThatDependsOnCondition() throws IOException {
    Random random = new Random(1);
    SmallStudyFixture.writeCsv(
        directory.resolve("interaction.csv"),
        "participant,group,location,iki",
        IntStream.range(0, 1200)
            .mapToObj(row -> {
              int participant = row / 100;
              double mean = row % 2 == 0 ? 5 : participant % 2 == 0 ? 5.2 : 5.8;
              return "P%d,g%d,%s word,%d"
                  .formatted(
                      participant,
                      participant % 2,
                      row % 2 == 0 ? "within" : "before",
                      Math.round(Math.exp(random.nextGaussian(mean, 0.3))));
            })
            .toList());
    runCommand(
        "analyse @interaction.csv --by group --model lognormal --formula iki~cell+(1|participant)+(1|participant:location) --draws 200 --chains 2 --out @interaction");
    assertThat(directory.resolve("interaction/manuscript.tex"))
        .content()
        .containsPattern(
            "before words than within words \\([^)]*on average, but the difference depended on group");
  }

  @Test
  void predictionsFollowSlopeAndCellValue() {
    String cell = "expert:before word";
    double[] fluent =
        readCsvRows(directory.resolve("out/predictions.csv")).stream()
            .filter(row -> row.get("quantity").equals("fluent_ms") && row.get("level").equals(cell))
            .mapToDouble(row -> parseDouble(row.get("mean")))
            .toArray();
    double cellValue =
        readCsvRows(directory.resolve("out/cells.csv")).stream()
            .filter(row -> row.get("quantity").equals("fluent_ms") && row.get("level").equals(cell))
            .mapToDouble(row -> parseDouble(row.get("mean")))
            .findFirst()
            .orElseThrow();
    assertThat(fluent[fluent.length / 2]).isCloseTo(cellValue, within(1.0));
    assertThat(Math.log(fluent[fluent.length - 1] / fluent[0]))
        .isCloseTo(
            2000 * parseDouble(findSlope("out", "beta_length", cell).get("mean")), within(0.01));
  }

  @Test
  void columnsMatchDocumentation() throws IOException {
    for (String name : List.of("slopes.csv", "predictions.csv")) {
      String header = Files.readAllLines(directory.resolve("out").resolve(name)).getFirst();
      assertThat(Path.of("docs/outputs.md"))
          .content()
          .contains("`" + header.replace(",converged", "`"));
    }
  }

  @Test
  void countsRowsWithMissingCovariate() {
    assertThat(readCsvRows(directory.resolve("out/exclusions.csv")))
        .filteredOn(row -> row.get("step").equals("missing values"))
        .singleElement()
        .satisfies(
            row -> assertThat(row.get("count")).isEqualTo(String.valueOf(MISSING_ROW_COUNT)));
  }

  @Test
  void onlyLeadingModelHasCovariates() {
    List<ModelResult> models = Storage.read(directory.resolve("out")).main().models();
    assertThat(models.getFirst().spec().covariates()).containsExactly("length");
    assertThat(models.subList(1, models.size()))
        .allSatisfy(model -> assertThat(model.spec().covariates()).isEmpty())
        .extracting(ModelResult::name)
        .contains(models.getFirst().name() + "-no-covariates");
  }

  @Test
  void reportFromSavedResultsLeadsWithSlopesByLocation() throws IOException {
    Path figure = directory.resolve("out/figures/covariate1-predictions.svg");
    String original = Files.readString(figure);
    Files.delete(figure);
    runCommand("report @out");
    assertThat(figure).hasContent(original);
    assertThat(readReportText("out"))
        .containsSubsequence(
            "What the data show",
            "Fluent interval and length.",
            "rose with length before words",
            "Typical values")
        .contains("improved its predictions")
        .doesNotContainPattern("0\\.0+ \\[0\\.0+, 0\\.0+]");
  }

  @Test
  void formulaWithoutRandomSlopeGetsNoClaim() throws IOException {
    CommandResult result =
        runCommand(
            "analyse @t.csv --model mixture-maximal --fluent-only within^word --formula iki~length+(1|participant) --formula theta~length+(length|participant) --draws 50 --chains 2 --out @custom");
    String correction = "iki~length+(1|participant) + (0 + length | participant)";
    assertThat(result.stdout()).contains(correction);
    assertThat(findSlope("custom", "beta_length", "").get("random_slope_missing"))
        .isEqualTo("true");
    assertThat(findSlope("custom", "theta_length", "").get("random_slope_missing"))
        .isEqualTo("false");
    assertThat(readReportText("custom"))
        .contains(correction, "no claim is made about the slope", "§", "the custom mixture")
        .doesNotContain("fluent interval rose with", "estimates of the maximal mixture");
  }

  @Test
  void unassessedEffectsAreNotSummarisedAsInconclusive() throws IOException {
    String options = " --model lognormal --draws 50 --chains 2 --formula ";
    runCommand("analyse @t.csv" + options + "iki~length+(1|participant) --out @slope");
    assertThat(readReportText("slope"))
        .contains("those without a by-writer slope were not assessed")
        .doesNotContain("No effect of length reached");

    // Three levels give several interactions, which the report counts instead of describing.
    SmallStudyFixture.writeCsv(
        directory.resolve("schools.csv"),
        "participant,school",
        IntStream.range(0, PARTICIPANT_COUNT).mapToObj(i -> "P" + i + ",s" + i % 3).toList());
    for (String output : List.of("one", "two")) {
      runCommand(
          "analyse @t.csv --design @schools.csv --by school"
              + options
              + "iki~school*location+(1|participant) --out @"
              + output);
    }
    assertThat(readReportText("one"))
        .contains("three could not be assessed without a by-writer slope")
        .doesNotContain("remained inconclusive");
    runCommand("compare @one @two --out @both");
    assertThat(readReportText("both"))
        .contains(", for lack of a by-writer slope, no claim is made about the");
  }

  @Test
  void readsCovariateFunctionsFromDesignAndStudyFile() {
    runCommand(
        "fit @t.csv --design @design.csv --model lognormal --covariate poly(score,^2),log(length) --draws 50 --chains 2 --out @first");
    runCommand("fit @first/study.toml --out @second");
    assertThat(Storage.read(directory.resolve("second")).main().leading().formulas().getFirst())
        .isEqualTo(
            "iki ~ cell + (1 | participant) + cell:poly(score,2) + cell:log(length) + (0 + log(length) | participant) + (0 + log(length) | participant:location)");
  }

  @Test
  void simulatesFromFitWithCovariate() {
    runCommand("fit @t.csv --model lognormal --covariate length --out @pilot");
    runCommand("simulate --from @pilot --participants 40 --out @simulated.csv");
    runCommand(
        "fit @simulated.csv --model lognormal --covariate length --draws 200 --chains 2 --out @refit");
    assertThat(parseDouble(findSlope("refit", "beta_length", "before word").get("mean_per_sd")))
        .isCloseTo(
            parseDouble(findSlope("pilot", "beta_length", "before word").get("mean_per_sd")),
            within(0.09));
  }

  @Test
  void numericFactorWithManyLevelsRequiresLevelsOption() {
    String options =
        " @t.csv --design @design.csv --model lognormal --by score --draws 20 --chains 2 --out @by";
    for (String command : List.of("fit", "analyse")) {
      assertThat(
              CommandResult.runInDirectory(directory, command + options)
                  .assertExitStatus(2)
                  .stderr())
          .contains("use --covariate score", "--levels 'score=10.0'")
          .doesNotContain("Fitting");
    }
    assertThat(directory.resolve("by")).doesNotExist();
    assertThat(runCommand("fit" + options + " --levels score=10.0").stdout())
        .contains("the 10 numbers in");
  }

  @Test
  void releasedStudyFileKeepsNumericFactorWhenRepeated() throws IOException {
    Files.writeString(
        directory.resolve("released.toml"),
        """
        format = 1
        inputs = ["t.csv"]
        design = "design.csv"
        by = ["score"]
        model = "lognormal"
        draws = 20
        chains = 2
        """);
    runCommand("fit @released.toml --out @first");
    assertThat(runCommand("fit @first/study.toml --out @second").stdout())
        .contains("the 10 numbers in");
  }

  @Test
  void noteOnUnusedNumericColumnSuggestsCovariate() throws IOException {
    SmallStudyFixture.writeCsv(
        directory.resolve("ranks.csv"),
        "participant,rank",
        IntStream.range(0, PARTICIPANT_COUNT).mapToObj(i -> "P" + i + "," + i).toList());
    assertThat(
            runCommand(
                    "fit @t.csv --design @ranks.csv --model lognormal --draws 20 --chains 2 --out @ranks")
                .stdout())
        .contains("are pooled. For a measurement, use --covariate");
  }
}
