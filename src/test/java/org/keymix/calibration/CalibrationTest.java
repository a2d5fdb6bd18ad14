package org.keymix.calibration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.keymix.model.SyntheticIntervalData.createSpec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.model.family.RowGroups;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * Simulation-based calibration (Talts et al. 2018): if the true value is drawn from the prior, its
 * rank among the posterior draws is uniform. Unconverged replicates are included.
 */
@Tag("long")
class CalibrationTest {

  private static final int THINNED_DRAW_COUNT = 49;
  private static final int BIN_COUNT = 10;
  private static final int ROWS_PER_CELL = 8;

  /** The rows per cell that are simulated for a truncated model, before the selection. */
  private static final int CANDIDATE_COUNT = 1000;

  /**
   * The probability that a correct sampler fails the check of one model, over all its parameters.
   */
  private static final double FAMILYWISE_ALPHA = 0.01;

  record CalibrationReplicate(int[] ranks, boolean converged) {}

  static Stream<ModelSpec> provideModelSpecs() {
    return Stream.of(
        createSpec(Preset.LOGNORMAL_UNEQUAL),
        createSpec(Preset.BINOMIAL, "edits | trials(total) ~ cell + (language | participant)"),
        createSpec(Preset.NEGBINOMIAL, "edits ~ cell + (language | participant)"),
        createSpec(Preset.MIXTURE),
        createSpec(Preset.MIXTURE_MAXIMAL));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("provideModelSpecs")
  void ranksAreUniformForEveryPopulationParameter(ModelSpec spec) {
    assertThat(computeAdjustedPValue(spec, spec)).isGreaterThan(FAMILYWISE_ALPHA);
  }

  @Test
  void ranksAreUniformUnderRobustMixture() {
    ModelSpec spec = createNarrowRobustSpec();
    assertThat(computeAdjustedPValue(spec, spec)).isGreaterThan(FAMILYWISE_ALPHA);
  }

  /** Beta's priors are narrowed, so that every participant has rows within the trimming limits. */
  static ModelSpec createNarrowRobustSpec() {
    return SyntheticIntervalData.createRobustSpec()
        .withPriors(List.of("beta ~ normal(5, 0.4)", "sd_beta ~ normal(0, 0.2)"));
  }

  @Test
  void detectsMissingJacobian() {
    // Without its Jacobian, a prior p(x) on a log-scale parameter acts as p(x) / x, which turns
    // gamma(2, b) into gamma(1, b).
    ModelSpec spec = createSpec(Preset.LOGNORMAL_UNEQUAL);
    assertThat(
            computeAdjustedPValue(
                spec.withPriors(List.of("sd_beta ~ gamma(2, 8)")),
                spec.withPriors(List.of("sd_beta ~ gamma(1, 8)"))))
        .isLessThan(FAMILYWISE_ALPHA);
  }

  /** Returns the minimum chi-square p-value over the parameters, Bonferroni-adjusted. */
  private static double computeAdjustedPValue(ModelSpec generatingSpec, ModelSpec fittedSpec) {
    Model generator = compileGenerator(generatingSpec);
    // More replicates give the test more power, so their number follows each model's speed.
    int replicateCount =
        switch (generatingSpec.preset()) {
          case LOGNORMAL_UNEQUAL -> 5000;
          case NEGBINOMIAL -> 2000;
          case MIXTURE_ROBUST -> 300;
          default -> 500;
        };
    List<CalibrationReplicate> replicates =
        new Workers(Runtime.getRuntime().availableProcessors())
            .mapIndices(replicateCount, i -> runReplicate(generator, fittedSpec, i));
    int parameterCount = generator.getParameters().size();
    List<Double> pValues = new ArrayList<>();
    for (int p = 0; p < parameterCount; p++) {
      int[] counts = new int[BIN_COUNT];
      for (CalibrationReplicate replicate : replicates) {
        counts[replicate.ranks[p] * BIN_COUNT / (THINNED_DRAW_COUNT + 1)]++;
      }
      double expected = (double) replicateCount / BIN_COUNT;
      double statistic =
          Arrays.stream(counts).mapToDouble(n -> (n - expected) * (n - expected) / expected).sum();
      pValues.add(ChiSquaredDistribution.of(BIN_COUNT - 1).survivalProbability(statistic));
    }
    double minPValue = pValues.stream().min(Double::compare).orElseThrow();
    System.out.printf(
        Locale.ROOT,
        "%s %s: %d replicates, %d not converged; minimum p of %d parameters %.2g, for %s%n",
        fittedSpec.name(),
        fittedSpec.priors(),
        replicateCount,
        replicates.stream().filter(r -> !r.converged).count(),
        parameterCount,
        minPValue,
        generator.getParameters().get(pValues.indexOf(minPValue)));
    return minPValue * parameterCount;
  }

  static Model compileGenerator(ModelSpec spec) {
    int rowsPerCell =
        spec.preset().isCount() ? 1 : spec.truncation() == null ? ROWS_PER_CELL : CANDIDATE_COUNT;
    return Model.compileModel(
        spec.withTruncation(null), SyntheticIntervalData.simulateTable(6, rowsPerCell, 1));
  }

  /**
   * Keeps each group's first rows within the limits. Their number is then fixed, as the truncated
   * likelihood assumes.
   */
  private static Table selectTruncatedSample(Table data, RowGroups groups) {
    int[] keptCounts = new int[groups.getGroupCount()];
    List<Integer> rows = new ArrayList<>();
    for (int row = 0; row < data.rows(); row++) {
      if (SyntheticIntervalData.isWithinLimits(data.numeric("iki").get(row))
          && keptCounts[groups.getGroupIndex(row)]++ < ROWS_PER_CELL) {
        rows.add(row);
      }
    }
    return data.select(rows.stream().mapToInt(row -> row).toArray());
  }

  static CalibrationReplicate runReplicate(Model generator, ModelSpec fittedSpec, int index) {
    UniformRandomProvider random = Seeds.createRandomStream(1, fittedSpec.name(), index);
    double[] trueValues = generator.drawFromPrior(random);
    Table data =
        generator
            .getData()
            .with(
                generator.getResponseName(),
                Numeric.of(generator.simulateResponses(trueValues, random)));
    PosteriorFit fit =
        PosteriorFit.samplePosterior(
            Model.compileModel(
                fittedSpec,
                fittedSpec.truncation() == null
                    ? data
                    : selectTruncatedSample(data, generator.getGroups())),
            new SamplerSettings(2, 250, index),
            Workers.SERIAL,
            Monitor.SILENT);
    int[] ranks = new int[trueValues.length];
    for (int p = 0; p < trueValues.length; p++) {
      for (int k = 0; k < THINNED_DRAW_COUNT; k++) {
        ranks[p] +=
            fit.getDraws()
                        .getParameterDraws(p)[
                        k * fit.getDraws().getDrawCount() / THINNED_DRAW_COUNT]
                    < trueValues[p]
                ? 1
                : 0;
      }
    }
    return new CalibrationReplicate(ranks, fit.getConvergence().converged());
  }
}
