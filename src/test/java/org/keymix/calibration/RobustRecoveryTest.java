package org.keymix.calibration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.keymix.math.SampleStatistics;
import org.keymix.math.VectorKernels;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Table;

/** Fits the robust mixture to data from the published mixture, which has no fast component. */
@Tag("long")
class RobustRecoveryTest {
  /** The generating values before words and within words. */
  private static final Map<String, List<Double>> TRUE_VALUES =
      Map.of(
          "beta", List.of(5.5, 5.0),
          "delta", List.of(1.1, 1.1),
          "theta", List.of(-0.5, -1.0));

  /** The maximum difference between the two models' means; for theta, as a probability. */
  private static final Map<String, Double> TOLERANCES =
      Map.of("beta", 0.02, "delta", 0.05, "theta", 0.02);

  @Test
  void recoversTheTrueValuesAndThePublishedModelsEstimates() {
    Table data = SyntheticIntervalData.trimRows(SyntheticIntervalData.simulateTable(20, 300, 1));
    PosteriorFit robust = fitModel(SyntheticIntervalData.createRobustSpec(), data);
    PosteriorFit published = fitModel(SyntheticIntervalData.createSpec(Preset.MIXTURE), data);
    List<String> cells =
        List.of("L1:before word", "L1:within word", "L2:before word", "L2:within word");
    for (String name : List.of("beta", "delta", "theta")) {
      for (int cell = 0; cell < cells.size(); cell++) {
        Parameter parameter = new Parameter(name, cells.get(cell));
        double[] draws = getDraws(robust, parameter);
        double mean = SampleStatistics.computeMean(draws);
        double publishedMean = SampleStatistics.computeMean(getDraws(published, parameter));
        double trueValue = TRUE_VALUES.get(name).get(cell % 2);
        double sd = SampleStatistics.computeSd(draws);
        System.out.printf(
            Locale.ROOT,
            "%s: true %.3f, robust %.3f (SD %.3f), published %.3f%n",
            parameter,
            trueValue,
            mean,
            sd,
            publishedMean);
        assertThat(mean).as("%s", parameter).isCloseTo(trueValue, within(3 * sd));
        assertThat(toComparisonScale(name, mean))
            .as("%s", parameter)
            .isCloseTo(toComparisonScale(name, publishedMean), within(TOLERANCES.get(name)));
      }
    }
  }

  private static double toComparisonScale(String name, double value) {
    return name.equals("theta") ? VectorKernels.computeLogistic(value) : value;
  }

  private static double[] getDraws(PosteriorFit fit, Parameter parameter) {
    return fit.getDraws().getParameterDraws(fit.getModel().getParameters().indexOf(parameter));
  }

  private static PosteriorFit fitModel(ModelSpec spec, Table data) {
    return PosteriorFit.samplePosterior(
        Model.compileModel(spec, data),
        new SamplerSettings(2, 500, 1),
        new Workers(2),
        Monitor.SILENT);
  }
}
