package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.SmallStudyFixture.findDifferingFiles;
import static org.keymix.SmallStudyFixture.readCsvRows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.Keymix;
import org.keymix.SmallStudyFixture;
import org.keymix.posterior.Comparison;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.Storage;

class AnalyseCommandTest {
  private static final List<String> ROWS = SmallStudyFixture.simulateRows(25);

  @TempDir static Path tempDirectory;
  private static Path outputDirectory;

  private static Path runAnalysis(String project, List<String> rows, int threadCount)
      throws IOException {
    Path projectDirectory = Files.createDirectory(tempDirectory.resolve(project));
    Path table =
        SmallStudyFixture.writeCsv(
            projectDirectory.resolve("t.csv"), SmallStudyFixture.HEADER, rows);
    CommandResult.runExpectingOutput(
        "analyse",
        table,
        "--by",
        "language",
        "--sample",
        20,
        "--draws",
        150,
        "--chains",
        2,
        "--threads",
        threadCount,
        "--prior",
        "theta ~ normal(0, 2)",
        "--out",
        projectDirectory.resolve("out"));
    return projectDirectory.resolve("out");
  }

  @BeforeAll
  static void runSharedAnalysis() throws IOException {
    outputDirectory = runAnalysis("first", ROWS, 1);
  }

  private static double parseNumber(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }

  @Test
  void writesStableFileNamesAndHeaders() throws IOException {
    Map<String, String> headers =
        Map.of(
            "parameters.csv",
                "model,parameter,level,mean,sd,lower,upper,rhat,ess_bulk,ess_tail,mcse,",
            "cells.csv", "model,quantity,level,mean,lower,upper,language,location,",
            "contrasts.csv", "model,parameter,contrast,within,mean,lower,upper,bf10,bf10_unit,",
            "comparison.csv", "model,elpd,se,elpd_diff,se_diff,p_loo,high_k,",
            "participants.csv", "model,participant,quantity,level,mean,lower,upper,",
            "draws/mixture.csv", ".chain,.iteration,.draw,beta[L1:before word],");
    headers.forEach(
        (file, header) -> assertThat(outputDirectory.resolve(file)).content().startsWith(header));
    assertThat(readCsvRows(outputDirectory.resolve("convergence.csv")))
        .extracting(row -> row.get("model"))
        .containsExactly(
            "mixture-robust",
            "gaussian",
            "lognormal",
            "lognormal-unequal",
            "mixture-constrained",
            "mixture",
            "mixture-maximal",
            "transition-counts",
            "transition-shares",
            "editing");
    assertThat(readCsvRows(outputDirectory.resolve("comparison.csv"))).hasSize(7);
    assertThat(
            readCsvRows(outputDirectory.resolve("exclusions.csv")).stream()
                .mapToDouble(row -> parseNumber(row, "count"))
                .sum())
        .isEqualTo(ROWS.size());
    assertThat(readCsvRows(outputDirectory.resolve("draws/mixture.csv")).get(299))
        .containsEntry(".chain", "2")
        .containsEntry(".iteration", "150")
        .containsEntry(".draw", "300");
    assertThat(outputDirectory.resolve("report.html")).isNotEmptyFile();
  }

  @Test
  void recoversSimulatedEffectAndHesitations() {
    Map<String, String> mainEffect =
        readCsvRows(outputDirectory.resolve("contrasts.csv")).getFirst();
    assertThat(mainEffect).containsEntry("parameter", "beta").containsEntry("contrast", "L1 - L2");
    assertThat(-0.3).isBetween(parseNumber(mainEffect, "lower"), parseNumber(mainEffect, "upper"));
    for (Map<String, String> row : readCsvRows(outputDirectory.resolve("hesitations.csv"))) {
      if (parseNumber(row, "iki") < 180 || parseNumber(row, "iki") > 1000) {
        assertThat(parseNumber(row, "hesitation_probability"))
            .isCloseTo(parseNumber(row, "iki") > 1000 ? 1 : 0, within(0.1));
      }
    }
  }

  @Test
  void priorAppliesToEveryDurationModelWithItsParameter() {
    assertThat(Storage.read(outputDirectory).models())
        .filteredOn(model -> model.priors().contains("theta ~ normal(0, 2)"))
        .extracting(ModelResult::name)
        .containsExactly("mixture-robust", "mixture-constrained", "mixture", "mixture-maximal");
  }

  @Test
  void mixturesAreJudgedAgainstSingleDistributionsWithoutTruncation() {
    Analysis analysis = Storage.read(outputDirectory).main();
    assertThat(analysis.truncatedCheck()).isNull();
    assertThat(analysis.untruncatedComparison().rows())
        .extracting(Comparison::model)
        .containsExactlyElementsOf(
            analysis.comparison().stream()
                .map(Comparison::model)
                .filter(name -> !name.equals("mixture-robust"))
                .toList());
    assertThat(analysis.untruncatedComparison().rows().getFirst().elpdDiff()).isZero();
    assertThat(outputDirectory.resolve("report.html"))
        .content()
        .contains("Only the robust mixture is truncated")
        .doesNotContain("Against the robust mixture");
  }

  @Test
  void studyFileWithoutFormatGivesTheReleasedAnalysis() throws IOException {
    Path file = outputDirectory.resolveSibling("released.toml");
    Files.writeString(file, "inputs = ['t.csv']\nsample = 10\nchains = 1\ndraws = 20\n");
    Results results = Keymix.analyse(Settings.of(file));
    assertThat(results.main().allModels())
        .extracting(ModelResult::name)
        .containsExactly(
            "mixture-maximal",
            "gaussian",
            "lognormal",
            "lognormal-unequal",
            "mixture-constrained",
            "mixture",
            "mixture-maximal-truncated");
    assertThat(results.notes()).anyMatch(note -> note.contains("format = 2"));
  }

  @Test
  void resultsAreIndependentOfThreadsRowOrderAndLocale() throws IOException {
    List<String> shuffled = new ArrayList<>(ROWS);
    Collections.shuffle(shuffled, new Random(1));
    Locale originalLocale = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    try {
      assertThat(findDifferingFiles(outputDirectory, runAnalysis("second", shuffled, 2)))
          .containsExactly(".keymix-files", "saved/results.json", "study.toml");
    } finally {
      Locale.setDefault(originalLocale);
    }
  }

  @Test
  void reportReproducesFilesFromStoredResults() {
    Path secondOutput = outputDirectory.resolveSibling("again");
    CommandResult.runExpectingOutput("report", outputDirectory, "--out", secondOutput);
    assertThat(findDifferingFiles(outputDirectory, secondOutput)).isEmpty();
  }
}
