package org.keymix.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.agreement.PosteriorAgreement.runKeymix;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.posterior.predictive.ModelComparator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.RequiredColumns;

/**
 * Reproduces Table 7.1 of the published simulation: both models on bimodal and on unimodal data.
 */
class PublishedSimulationTest {
  private static final List<String> ONLY_THETA_VARIES =
      List.of("iki ~ 1", "delta ~ 1", "sigma ~ 1");

  @TempDir Path outputDirectory;

  @Test
  void bimodalDataMatchPublishedResults() {
    double mixtureElpd = checkMixtureFit("bimodal", 5, 0.99, 0.09, 0.42, 0.25, 0.48);
    double unimodalElpd = checkUnimodalFit("bimodal", 5.1, 5.41, 0.4, 0.61);
    assertThat(new double[] {mixtureElpd, unimodalElpd})
        .containsExactly(new double[] {-11_614.09, -11_938.59}, within(1.5));
  }

  @Test
  void unimodalDataMatchPublishedResults() {
    double mixtureElpd = checkMixtureFit("unimodal", 5, 1.04, 0.01, 0.97, 0.25, 0.48);
    double unimodalElpd = checkUnimodalFit("unimodal", 5, 6.02, 0.25, 0.51);
    assertThat(new double[] {mixtureElpd, unimodalElpd})
        .containsExactly(new double[] {-11_794.05, -11_787.92}, within(1.5));
  }

  @ParameterizedTest
  @CsvSource({"bimodal, lognormal-unequal, -324.5, 30.4", "unimodal, mixture, -6.1, 2.2"})
  void elpdDifferenceAndPairedSeMatchPublishedResults(
      String dataSetName, String expectedWorseModel, double expectedElpdDiff, double expectedSe) {
    List<String> condition = List.of("condition");
    RequiredColumns requiredColumns =
        new RequiredColumns(Map.of("iki", "value"), condition, List.of(), true);
    Table table =
        Dataset.readTables(List.of(InputFile.of(getDataPath(dataSetName))), requiredColumns)
            .table();
    ModelSpec mixture = ModelSpec.of(Preset.MIXTURE, condition).withFormulas(ONLY_THETA_VARIES);
    ModelSpec unimodal = ModelSpec.of(Preset.LOGNORMAL_UNEQUAL, condition);

    Comparison secondBest =
        ModelComparator.compareModels(
                List.of(computeLoo(mixture, table), computeLoo(unimodal, table)), Workers.SERIAL)
            .get(1);

    assertThat(secondBest.model()).isEqualTo(expectedWorseModel);
    assertThat(secondBest.elpdDiff()).isCloseTo(expectedElpdDiff, within(1.5));
    assertThat(secondBest.seDiff()).isCloseTo(expectedSe, within(1.5));
  }

  private static PsisLoo computeLoo(ModelSpec spec, Table table) {
    PosteriorFit fit =
        PosteriorFit.samplePosterior(
            Model.compileModel(spec, table),
            SamplerSettings.DEFAULT,
            Workers.SERIAL,
            Monitor.SILENT);
    return PsisLoo.of(fit, Workers.SERIAL, Monitor.SILENT);
  }

  private static Path getDataPath(String dataSetName) {
    return SharedData.resolvePath("data/tables/simulated-" + dataSetName + ".csv");
  }

  /** Asserts that the mixture's estimates match {@code expectedEstimates}, and returns its elpd. */
  private double checkMixtureFit(String dataSetName, double... expectedEstimates) {
    double elpd = fitAndReadElpd(dataSetName, "mixture", ONLY_THETA_VARIES);
    double[] estimates = {
      readPosteriorMean("beta", ""),
      readPosteriorMean("delta", ""),
      readHesitationProbability("1"),
      readHesitationProbability("2"),
      readPosteriorMean("sigma", ""),
      readPosteriorMean("sigma_hesitant", "")
    };
    assertThat(estimates).containsExactly(expectedEstimates, within(0.02));
    return elpd;
  }

  /**
   * Asserts that the unimodal model's estimates match {@code expectedEstimates}, and returns its
   * elpd.
   */
  private double checkUnimodalFit(String dataSetName, double... expectedEstimates) {
    double elpd = fitAndReadElpd(dataSetName, "lognormal-unequal", List.of());
    double[] estimates = {
      readPosteriorMean("beta", "1"),
      readPosteriorMean("beta", "2"),
      readPosteriorMean("sigma", "1"),
      readPosteriorMean("sigma", "2")
    };
    assertThat(estimates).containsExactly(expectedEstimates, within(0.02));
    return elpd;
  }

  private double fitAndReadElpd(String dataSetName, String model, List<String> formulas) {
    List<String> options =
        new ArrayList<>(
            List.of("--column", "iki=value", "--by", "condition", "--loo", "--model", model));
    for (String formula : formulas) {
      options.addAll(List.of("--formula", formula));
    }
    runKeymix("fit", getDataPath(dataSetName), outputDirectory, options.toArray(String[]::new));
    return ResultRows.readCsv(outputDirectory.resolve("comparison.csv")).getNumber("elpd");
  }

  private double readPosteriorMean(String parameter, String level) {
    return ResultRows.readCsv(outputDirectory.resolve("parameters.csv"))
        .filterBy("parameter", parameter)
        .filterBy("level", level)
        .getNumber("mean");
  }

  private double readHesitationProbability(String condition) {
    return ResultRows.readCsv(outputDirectory.resolve("cells.csv"))
        .filterBy("quantity", "hesitation_probability")
        .filterBy("level", condition)
        .getNumber("mean");
  }
}
