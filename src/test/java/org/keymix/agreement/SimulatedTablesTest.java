package org.keymix.agreement;

import static org.keymix.agreement.PosteriorAgreement.FIXTURES;
import static org.keymix.agreement.PosteriorAgreement.assertMatchesReference;
import static org.keymix.agreement.PosteriorAgreement.runKeymix;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares formulas and variants of the mixture with the Stan programs in validation/stan. */
class SimulatedTablesTest {
  private static final Path NEAR_TRIMMING_LIMITS_CSV = FIXTURES.resolve("near-the-limits.csv");

  @TempDir Path outputDirectory;

  @Test
  void crossedEffectsWithCovariateAndCorrelatedSlopeMatchStan() {
    String formula = "iki ~ cell + frequency + (language | participant) + (1 | bigram)";
    runKeymix(
        "fit",
        FIXTURES.resolve("crossed.csv"),
        outputDirectory,
        "--by",
        "language",
        "--model",
        "mixture",
        "--formula",
        formula);
    assertMatchesFixture("crossed");
  }

  @Test
  void tiedSigmasMatchStan() {
    runKeymix(
        "fit", NEAR_TRIMMING_LIMITS_CSV, outputDirectory, "--model", "mixture", "--tied-sigmas");
    assertMatchesFixture("tied-sigmas");
  }

  @Test
  void truncatedMixtureMatchesStan() {
    runKeymix(
        "fit", NEAR_TRIMMING_LIMITS_CSV, outputDirectory, "--model", "mixture", "--truncated");
    assertMatchesFixture("truncated");
  }

  @Test
  void fluentOnlyMixtureMatchesStan() {
    runKeymix(
        "fit",
        NEAR_TRIMMING_LIMITS_CSV,
        outputDirectory,
        "--model",
        "mixture",
        "--fluent-only",
        "within word");
    assertMatchesFixture("fluent-only");
  }

  @Test
  void defaultRobustMixtureMatchesStan() {
    // The SDs over 10 participants have long tails, so their posterior SDs need more draws.
    runKeymix("fit", FIXTURES.resolve("fast-component.csv"), outputDirectory, "--draws", "3000");
    assertMatchesReference(
        outputDirectory,
        "mixture-robust",
        ResultRows.readCsv(FIXTURES.resolve("robust-parameters.csv")));
  }

  private void assertMatchesFixture(String fixtureName) {
    assertMatchesReference(
        outputDirectory,
        "mixture",
        ResultRows.readCsv(FIXTURES.resolve(fixtureName + "-parameters.csv")));
  }
}
