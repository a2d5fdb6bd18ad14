package org.keymix.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.keymix.agreement.PosteriorAgreement.FIXTURES;
import static org.keymix.agreement.PosteriorAgreement.assertMatchesReference;
import static org.keymix.agreement.PosteriorAgreement.runKeymix;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.SharedData;

/**
 * Fits all 39,672 retained intervals of 39 participants in two languages, and the counts derived
 * from them.
 */
class Spl2Test {
  private static final String INTERVALS_CSV = "data/tables/spl2.csv";

  @TempDir Path outputDirectory;

  @Test
  void mixtureMatchesStanNumPyroAndPublication() {
    runKeymix(
        "fit",
        SharedData.resolvePath(INTERVALS_CSV),
        outputDirectory,
        "--by",
        "language",
        "--model",
        "mixture");
    assertMixtureMatchesReferences();
  }

  @Test
  @Tag("long")
  void fullAnalysisMatchesReferencesForBothMixtures() {
    runKeymix(
        "analyse", SharedData.resolvePath(INTERVALS_CSV), outputDirectory, "--by", "language");
    assertMixtureMatchesReferences();
    assertMatchesReference(
        outputDirectory,
        "mixture-maximal",
        ResultRows.readCsv(FIXTURES.resolve("spl2-maximal-parameters.csv")));
  }

  @ParameterizedTest
  @CsvSource({"binomial, edits | trials(total)", "negbinomial, total"})
  void countModelsMatchBrms(String model, String response) {
    String formula = response + " ~ language * location + (language | participant)";
    runKeymix(
        "fit",
        SharedData.resolvePath("data/tables/spl2-counts.csv"),
        outputDirectory,
        "--model",
        model,
        "--formula",
        formula);
    ResultRows reference =
        ResultRows.readCsv(SharedData.resolvePath("expected/spl2-counts-parameters.csv"));
    assertMatchesReference(outputDirectory, model, reference.filterBy("model", model));
  }

  private void assertMixtureMatchesReferences() {
    assertMatchesReference(
        outputDirectory,
        "mixture",
        ResultRows.readCsv(SharedData.resolvePath("expected/spl2-parameters.csv")));
    // The published fit used other locations, so the means need only lie within its 95% intervals.
    assertThat(readBeforeSentenceMean("L1", "fluent_ms")).isBetween(350.0, 434.0);
    assertThat(readBeforeSentenceMean("L2", "fluent_ms")).isBetween(379.0, 521.0);
    assertThat(readBeforeSentenceMean("L1", "slowdown_ms")).isBetween(2001.0, 2836.0);
    assertThat(readBeforeSentenceMean("L2", "slowdown_ms")).isBetween(2407.0, 3368.0);
    assertThat(readBeforeSentenceMean("L1", "hesitation_probability")).isBetween(0.53, 0.71);
    assertThat(readBeforeSentenceMean("L2", "hesitation_probability")).isBetween(0.73, 0.88);
  }

  private double readBeforeSentenceMean(String language, String quantity) {
    return ResultRows.readCsv(outputDirectory.resolve("cells.csv"))
        .filterBy("model", "mixture")
        .filterBy("quantity", quantity)
        .filterBy("level", language + ":before sentence")
        .getNumber("mean");
  }
}
