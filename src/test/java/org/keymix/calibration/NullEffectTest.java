package org.keymix.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Table;

/**
 * Measures false positives when the population effect of language is zero, but participants have
 * random slopes in beta, delta and theta.
 */
@Tag("long")
class NullEffectTest {
  private static final int STUDY_COUNT = 100;
  private static final SyntheticIntervalData.GeneratingParameters TRUTH =
      new SyntheticIntervalData.GeneratingParameters(-1, 1.1, 0.5, 0.2, 1);

  @Test
  void robustMixtureHasAtMost10PercentFalsePositives() {
    assertAtMost10FalsePositives(fitStudies(Preset.MIXTURE_ROBUST));
  }

  @Test
  void maximalMixtureHasAtMost10PercentFalsePositives() {
    assertAtMost10FalsePositives(fitStudies(Preset.MIXTURE_MAXIMAL));
  }

  private static void assertAtMost10FalsePositives(List<PosteriorFit> fits) {
    for (String parameter : List.of("beta", "delta", "theta")) {
      assertThat(countFalsePositives(fits, parameter)).as(parameter).isLessThanOrEqualTo(10);
    }
  }

  @Test
  void publishedMixtureExceeds10PercentFalsePositives() {
    assertThat(countFalsePositives(fitStudies(Preset.MIXTURE), "beta")).isGreaterThan(10);
  }

  private static List<PosteriorFit> fitStudies(Preset preset) {
    return new Workers(Runtime.getRuntime().availableProcessors())
        .mapIndices(STUDY_COUNT, studyIndex -> fitStudy(preset, studyIndex));
  }

  static PosteriorFit fitStudy(Preset preset, int studyIndex) {
    Table data =
        SyntheticIntervalData.simulateTable(
            16, (participant, cell) -> 150, TRUTH, 7919L * (studyIndex + 1));
    Model model =
        preset == Preset.MIXTURE_ROBUST
            ? Model.compileModel(
                SyntheticIntervalData.createRobustSpec(), SyntheticIntervalData.trimRows(data))
            : Model.compileModel(SyntheticIntervalData.createSpec(preset), data);
    return PosteriorFit.samplePosterior(
        model, new SamplerSettings(2, 500, studyIndex), Workers.SERIAL, Monitor.SILENT);
  }

  /**
   * Counts the fits whose 95% interval for the main effect of language on {@code parameter}
   * excludes zero.
   */
  private static long countFalsePositives(List<PosteriorFit> fits, String parameter) {
    long falsePositiveCount = fits.stream().filter(fit -> excludesZero(fit, parameter)).count();
    System.out.println(
        fits.getFirst().getModel().getSpec().name()
            + ", "
            + parameter
            + ": the interval excludes zero in "
            + falsePositiveCount
            + " of "
            + STUDY_COUNT);
    return falsePositiveCount;
  }

  static boolean excludesZero(PosteriorFit fit, String parameter) {
    double[] effect = new double[fit.getDraws().getDrawCount()];
    for (String cell :
        List.of("L1:before word", "L1:within word", "L2:before word", "L2:within word")) {
      double[] draws =
          fit.getDraws()
              .getParameterDraws(
                  fit.getModel().getParameters().indexOf(new Parameter(parameter, cell)));
      Arrays.setAll(effect, i -> effect[i] + (cell.startsWith("L1") ? 0.5 : -0.5) * draws[i]);
    }
    long negativeCount = Arrays.stream(effect).filter(value -> value < 0).count();
    return Math.min(negativeCount, effect.length - negativeCount) < 0.025 * effect.length;
  }
}
