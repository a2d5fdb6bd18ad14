package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.SmallStudyFixture.findDifferingFiles;
import static org.keymix.SmallStudyFixture.readCsvRows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.SmallStudyFixture;

/** Tests the commands that read stored results: report and compare. */
class StoredResultsCommandTest {
  private static final String CONTRAST = "words = L1:before word - L2:before word";

  @TempDir Path tempDirectory;
  private Path dataDirectory;
  private Path outputDirectory;

  @BeforeEach
  void runInitialFit() throws IOException {
    dataDirectory = Files.createDirectory(tempDirectory.resolve("data"));
    SmallStudyFixture.writeCsv(
        dataDirectory.resolve("t.csv"),
        SmallStudyFixture.HEADER,
        SmallStudyFixture.simulateRows(20));
    outputDirectory = tempDirectory.resolve("out");
    CommandResult.runExpectingOutput(
        "fit", dataDirectory, "--by", "language", "--model", "lognormal", "--out", outputDirectory);
  }

  @Test
  void contrastAddedByReportMatchesFitWithoutInputData() throws IOException {
    Path directFitOutput = tempDirectory.resolve("at-once");
    CommandResult.runExpectingOutput(
        "fit", outputDirectory, "--contrast", CONTRAST, "--out", directFitOutput);
    Files.move(dataDirectory, tempDirectory.resolve("archive"));
    CommandResult.runExpectingOutput("report", outputDirectory, "--contrast", CONTRAST);
    assertThat(findDifferingFiles(outputDirectory, directFitOutput)).isEmpty();
    assertThat(readCsvRows(outputDirectory.resolve("contrasts.csv")))
        .anySatisfy(row -> assertThat(row).containsEntry("contrast", "words"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "data/t.csv | P6,L2 | P6,L1 | t.csv has changed",
        "out/study.toml | # prior is not set | prior = [\"beta ~ normal(5, 2)\"] | prior has changed",
        "out/study.toml | \"lognormal\" | \"mixture\" | model has changed",
        "out/saved/results.json | \"format\":2 | \"format\":3 | newer keymix",
        "out/saved/results.json | \"analyses\":[ | \"analyses\": | is damaged"
      })
  void rejectsStaleOrCorruptStoredFit(
      String file, String originalText, String replacementText, String expectedMessage)
      throws IOException {
    Files.writeString(
        tempDirectory.resolve(file),
        Files.readString(tempDirectory.resolve(file)).replace(originalText, replacementText));
    CommandResult.runExpectingOutput(
        "fit",
        dataDirectory,
        "--model",
        "lognormal",
        "--draws",
        20,
        "--out",
        tempDirectory.resolve("other"));

    for (CommandResult result :
        List.of(
            CommandResult.of("report", outputDirectory, "--out", tempDirectory.resolve("new")),
            CommandResult.of(
                "simulate", "--from", outputDirectory, "--out", tempDirectory.resolve("new")),
            CommandResult.of(
                "compare",
                outputDirectory,
                tempDirectory.resolve("other"),
                "--out",
                tempDirectory.resolve("new")))) {
      assertThat(result.exitStatus()).isEqualTo(2);
      assertThat(result.stderr()).contains(expectedMessage);
    }
    assertThat(tempDirectory.resolve("new")).doesNotExist();
  }

  @Test
  void newInputFileInvalidatesStoredFit() throws IOException {
    Files.copy(dataDirectory.resolve("t.csv"), dataDirectory.resolve("more.csv"));
    assertThat(CommandResult.of("report", outputDirectory).stderr()).contains("more.csv is new");
  }

  @Test
  void compareEstimatesLogTwoForDoubledIntervals() throws IOException {
    List<String> doubled =
        SmallStudyFixture.simulateRows(20).stream()
            .map(row ->
                row.replaceAll("\\d+$", "") + 2 * Integer.parseInt(row.replaceAll(".*,", "")))
            .toList();
    Path doubledOutput = tempDirectory.resolve("slow");
    Path table =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("slow.csv"), SmallStudyFixture.HEADER, doubled);
    // The default prior would shrink the difference between the two studies.
    String widePrior = "beta ~ normal(5, 100)";
    CommandResult.runExpectingOutput(
        "fit",
        table,
        "--by",
        "language",
        "--model",
        "lognormal",
        "--prior",
        widePrior,
        "--out",
        doubledOutput);
    CommandResult.runExpectingOutput(
        "fit",
        dataDirectory,
        "--by",
        "language",
        "--model",
        "lognormal",
        "--prior",
        widePrior,
        "--out",
        outputDirectory);
    Path comparisonOutput = tempDirectory.resolve("both");
    CommandResult.runExpectingOutput(
        "compare", doubledOutput, outputDirectory, "--out", comparisonOutput);

    double sd =
        Double.parseDouble(
            readCsvRows(outputDirectory.resolve("parameters.csv")).getFirst().get("sd"));
    Map<String, String> row =
        readCsvRows(comparisonOutput.resolve("differences.csv")).stream()
            .filter(csvRow -> csvRow.get("within").equals("L1:before word"))
            .findFirst()
            .orElseThrow();
    assertThat(row).containsEntry("contrast", "slow - out");
    assertThat(Double.parseDouble(row.get("mean"))).isCloseTo(Math.log(2), within(0.03));
    assertThat(Double.parseDouble(row.get("sd")) / sd).isCloseTo(Math.sqrt(2), within(0.15));
    assertThat(readCsvRows(comparisonOutput.resolve("cells.csv")))
        .extracting(csvRow -> csvRow.get("study"))
        .containsOnly("slow", "out");
    assertThat(comparisonOutput.resolve("report.html")).isNotEmptyFile();

    assertThat(
            CommandResult.of("compare", doubledOutput, outputDirectory, "--out", outputDirectory)
                .stderr())
        .contains("is an input");
  }

  @Test
  void compareCountsAggregatedTransitionsAsRetained() throws IOException {
    Path binomialOutput = tempDirectory.resolve("editing");
    CommandResult.runExpectingOutput(
        "fit",
        dataDirectory,
        "--by=language",
        "--model=binomial",
        "--draws=20",
        "--out",
        binomialOutput);
    Path comparisonOutput = tempDirectory.resolve("both");
    CommandResult.runExpectingOutput(
        "compare", binomialOutput, outputDirectory, "--out", comparisonOutput);
    assertThat(Files.readAllLines(comparisonOutput.resolve("tables/data-sets.md")))
        .anySatisfy(row -> assertThat(row).startsWith("| editing").endsWith("| 6 | 480 | 480 |"));
  }
}
