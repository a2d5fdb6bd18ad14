package org.keymix.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.agreement.PosteriorAgreement.assertMatchesReference;
import static org.keymix.agreement.PosteriorAgreement.runKeymix;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.SharedData;
import org.keymix.model.Preset;

/** Compares the five published models on real intervals with CmdStan and the R package loo. */
class TenWritersTest {
  @TempDir static Path outputDirectory;

  @BeforeAll
  static void runAnalysis() {
    runKeymix("analyse", SharedData.resolvePath("data/tables/ten-writers.csv"), outputDirectory);
  }

  static List<String> provideModelNames() {
    return Preset.published().stream().map(Preset::label).toList();
  }

  @ParameterizedTest
  @MethodSource("provideModelNames")
  void posteriorMatchesStan(String model) {
    ResultRows reference =
        ResultRows.readCsv(SharedData.resolvePath("expected/ten-writers-parameters.csv"));
    assertMatchesReference(outputDirectory, model, reference.filterBy("model", model));
  }

  @ParameterizedTest
  @MethodSource("provideModelNames")
  void crossValidationMatchesLooPackage(String model) {
    ResultRows actual =
        ResultRows.readCsv(outputDirectory.resolve("comparison.csv")).filterBy("model", model);
    ResultRows reference =
        ResultRows.readCsv(SharedData.resolvePath("expected/ten-writers-comparison.csv"))
            .filterBy("model", model);
    double tolerance = model.equals("gaussian") ? 4 : 1.5;
    for (String column : List.of("elpd", "se", "p_loo")) {
      assertThat(actual.getNumber(column))
          .as(column)
          .isCloseTo(reference.getNumber(column), within(tolerance));
    }
  }
}
