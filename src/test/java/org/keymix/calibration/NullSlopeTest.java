package org.keymix.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticSlopeData;
import org.keymix.model.design.Model;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * Measures false positives when a covariate's population slopes are zero, but participants' slopes
 * differ.
 */
@Tag("long")
class NullSlopeTest {
  private static final int STUDY_COUNT = 100;
  private static final ModelSpec.Limits LIMITS = new ModelSpec.Limits(50, 30_000);

  @Test
  void defaultSlopesHaveAtMost10PercentFalsePositives() {
    Map<String, Integer> counts =
        countFalsePositives(
            ModelSpec.of(Preset.MIXTURE_ROBUST, List.of("location"))
                .withTruncation(LIMITS)
                .withCovariates(List.of("length")));
    // Three quantities, each overall and at two locations.
    assertThat(counts).hasSize(9);
    assertThat(counts.values()).allSatisfy(count -> assertThat(count).isLessThanOrEqualTo(10));
  }

  @Test
  void commonSlopeExceeds10PercentFalsePositives() {
    Map<String, Integer> counts =
        countFalsePositives(
            ModelSpec.of(Preset.MIXTURE, List.of("location"))
                .withFormulas(List.of("iki ~ cell + length + (1 | participant)")));
    assertThat(counts.get("beta_length[]")).isGreaterThan(10);
  }

  /** Counts, for each slope, the studies in which its 95% interval excludes zero. */
  private static Map<String, Integer> countFalsePositives(ModelSpec spec) {
    Map<String, Integer> counts = new TreeMap<>();
    new Workers(Runtime.getRuntime().availableProcessors())
        .mapIndices(STUDY_COUNT, studyIndex -> fitStudy(spec, studyIndex)).stream()
            .flatMap(List::stream)
            .filter(contrast -> contrast.kind() == Contrast.Kind.SLOPE)
            .forEach(slope ->
                counts.merge(
                    slope.parameter() + "[" + slope.within() + "]",
                    slope.estimate().covers(0) ? 0 : 1,
                    Integer::sum));
    System.out.println(
        spec.name() + ": intervals that exclude zero, of " + STUDY_COUNT + ": " + counts);
    return counts;
  }

  private static List<Contrast> fitStudy(ModelSpec spec, int studyIndex) {
    Table table = SyntheticSlopeData.simulateTable(12, 60, 0, 7919L * (studyIndex + 1));
    Numeric iki = table.numeric("iki");
    Table trimmed =
        table.select(
            IntStream.range(0, table.rows())
                .filter(row -> iki.get(row) > LIMITS.lower() && iki.get(row) < LIMITS.upper())
                .toArray());
    PosteriorFit fit =
        PosteriorFit.samplePosterior(
            Model.compileModel(spec, trimmed),
            new SamplerSettings(2, 400, studyIndex),
            Workers.SERIAL,
            Monitor.SILENT);
    return ContrastEstimator.estimateContrasts(
            EffectDraws.of(fit), spec.preset(), List.of(), Workers.SERIAL)
        .rows();
  }
}
