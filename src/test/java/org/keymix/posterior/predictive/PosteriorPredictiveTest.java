package org.keymix.posterior.predictive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.LogNormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.keymix.math.SampleStatistics;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Components;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Before words 30% of the intervals are hesitations, and within words none is. */
class PosteriorPredictiveTest {
  private static final LogNormalDistribution FLUENT = LogNormalDistribution.of(5, 0.3);
  private static final LogNormalDistribution HESITANT = LogNormalDistribution.of(6.4, 0.6);
  private static final int ROWS_PER_LOCATION = 4000;
  private static final Workers TWO_WORKERS = new Workers(2);

  private static Table data;
  private static PosteriorFit mixture;
  private static PosteriorFit lognormal;

  @BeforeAll
  static void fitModels() {
    Random random = new Random(1);
    List<String> locations = new ArrayList<>();
    double[] iki = new double[2 * ROWS_PER_LOCATION];
    for (int row = 0; row < iki.length; row++) {
      locations.add(row < ROWS_PER_LOCATION ? ColumnNames.BEFORE_WORD : ColumnNames.WITHIN_WORD);
      LogNormalDistribution distribution =
          row < ROWS_PER_LOCATION && random.nextDouble() < 0.3 ? HESITANT : FLUENT;
      iki[row] =
          Math.rint(
              Math.exp(distribution.getMu() + distribution.getSigma() * random.nextGaussian()));
    }
    data =
        Table.EMPTY
            .with(ColumnNames.LOCATION, Factor.of(locations))
            .with(ColumnNames.IKI, Numeric.of(iki));
    mixture = fitModel(ModelSpec.of(Preset.MIXTURE, List.of(ColumnNames.LOCATION)), data);
    lognormal = fitModel(ModelSpec.of(Preset.LOGNORMAL, List.of(ColumnNames.LOCATION)), data);
  }

  private static PosteriorFit fitModel(ModelSpec spec, Table table) {
    return PosteriorFit.samplePosterior(
        Model.compileModel(spec, table),
        new SamplerSettings(4, 1000, 1),
        TWO_WORKERS,
        Monitor.SILENT);
  }

  @Test
  void looMatchesExactLeaveOneOutDensityOfNormalSample() {
    Table subset =
        data.select(IntStream.range(ROWS_PER_LOCATION, ROWS_PER_LOCATION + 60).toArray())
            .without(ColumnNames.LOCATION);
    ModelSpec flatPriorSpec =
        ModelSpec.of(Preset.LOGNORMAL, List.of()).withPriors(List.of("beta ~ normal(5, 100)"));
    PsisLoo loo = PsisLoo.of(fitModel(flatPriorSpec, subset), TWO_WORKERS, Monitor.SILENT);
    double[] logIntervals =
        IntStream.range(0, 60)
            .mapToDouble(i -> Math.log(subset.numeric(ColumnNames.IKI).get(i)))
            .toArray();
    double expectedTotal = 0;
    for (int row = 0; row < 60; row++) {
      int heldOutRow = row;
      double[] trainingValues =
          IntStream.range(0, 60)
              .filter(i -> i != heldOutRow)
              .mapToDouble(i -> logIntervals[i])
              .toArray();
      // With flat priors on the mean and the SD, the prediction from n rows is t with n - 2 df.
      double scale =
          SampleStatistics.computeSd(trainingValues) * Math.sqrt(58.0 / 57 * (1 + 1.0 / 59));
      double expected =
          TDistribution.of(57)
                  .logDensity(
                      (logIntervals[row] - SampleStatistics.computeMean(trainingValues)) / scale)
              - Math.log(scale)
              - logIntervals[row];
      assertThat(loo.getElpd(row)).isCloseTo(expected, within(0.05));
      expectedTotal += expected;
    }
    Comparison summary = ModelComparator.compareModels(List.of(loo), Workers.SERIAL).getFirst();
    assertThat(summary.elpd()).isCloseTo(expectedTotal, within(0.2));
    assertThat(summary.pLoo()).isCloseTo(2, within(0.8));
  }

  @Test
  void comparisonIsPointwiseAndIndependentOfThreadCount() {
    PsisLoo best = PsisLoo.of(mixture, TWO_WORKERS, Monitor.SILENT);
    PsisLoo other = PsisLoo.of(lognormal, TWO_WORKERS, Monitor.SILENT);
    List<Comparison> comparisons =
        ModelComparator.compareModels(List.of(other, best), Workers.SERIAL);
    double[] differences =
        IntStream.range(0, data.rows())
            .mapToDouble(row -> other.getElpd(row) - best.getElpd(row))
            .toArray();
    assertThat(comparisons).extracting(Comparison::model).containsExactly("mixture", "lognormal");
    assertThat(comparisons.get(1).elpdDiff())
        .isCloseTo(comparisons.get(1).elpd() - comparisons.getFirst().elpd(), within(1e-6));
    assertThat(comparisons.get(1).seDiff())
        .isCloseTo(Math.sqrt(data.rows()) * SampleStatistics.computeSd(differences), within(1e-6));
    assertThat(comparisons.getFirst().paretoK().stream().mapToInt(Comparison.Bin::rows).sum())
        .isEqualTo(data.rows());
    assertThat(
            ModelComparator.compareModels(
                List.of(other, PsisLoo.of(mixture, Workers.SERIAL, Monitor.SILENT)),
                Workers.SERIAL))
        .isEqualTo(comparisons);
  }

  @Test
  void flagsOutlierAndRejectsComparisonOfDifferentRows() {
    double[] iki = new Random(1).doubles(20, 100, 200).toArray();
    iki[7] = 20_000;
    PosteriorFit fit =
        fitModel(
            ModelSpec.of(Preset.LOGNORMAL, List.of()),
            Table.EMPTY.with(ColumnNames.IKI, Numeric.of(iki)));
    PsisLoo loo = PsisLoo.of(fit, TWO_WORKERS, Monitor.SILENT);
    assertThat(loo.findHighKRows()).containsExactly(7);
    assertThat(ModelComparator.compareModels(List.of(loo), Workers.SERIAL).getFirst().highK())
        .isEqualTo(1);
    assertThatThrownBy(() ->
            ModelComparator.compareModels(
                List.of(loo, PsisLoo.of(lognormal, TWO_WORKERS, Monitor.SILENT)), Workers.SERIAL))
        .hasMessageContaining("same rows");
  }

  @Test
  void predictiveEnvelopeCoversDataOnlyUnderTrueModel() {
    PredictiveCheck mixtureCheck = PredictiveSimulator.simulateCheck(mixture, 1, TWO_WORKERS);
    assertThat(countPointsOutsideEnvelope(mixtureCheck.overall())).isLessThan(3);
    assertThat(
            countPointsOutsideEnvelope(
                PredictiveSimulator.simulateCheck(lognormal, 1, TWO_WORKERS).overall()))
        .isGreaterThan(20);
    assertThat(integrateDensity(mixtureCheck.x(), mixtureCheck.overall().observed()))
        .isCloseTo(1, within(0.001));
    assertThat(integrateDensity(mixtureCheck.x(), mixtureCheck.cells().get(1).predicted()[99]))
        .isCloseTo(1, within(0.01));
    assertThat(PredictiveSimulator.simulateCheck(mixture, 1, Workers.SERIAL))
        .usingRecursiveComparison()
        .isEqualTo(mixtureCheck);
  }

  @Test
  void thinningPreservesGroupProportions() {
    CellGroups cell =
        new CellGroups(
            mixture.getModel().getCells().getFirst(),
            new int[] {4, 5, 6},
            new int[] {7000, 1, 2999},
            10_000);
    assertThat(cell.thinRows(100).groups()).containsExactly(4, 6);
    assertThat(cell.thinRows(100).groupSizes()).containsExactly(70, 30);
  }

  @Test
  void recoversComponentsAndFlagsSingleComponentCell() {
    List<Components> cells = ComponentDensityEstimator.estimateComponents(mixture, TWO_WORKERS);
    assertThat(cells).extracting(Components::unsupported).containsExactly(false, true);
    Components beforeWord = cells.getFirst();
    for (int i = 0; i < beforeWord.x().length; i++) {
      double x = beforeWord.x()[i];
      assertThat((double) beforeWord.fluent()[i])
          .isCloseTo(0.7 * x * FLUENT.density(x), within(0.04));
      assertThat((double) beforeWord.hesitant()[i])
          .isCloseTo(0.3 * x * HESITANT.density(x), within(0.02));
    }
    assertThat(integrateDensity(beforeWord.edges(), beforeWord.histogram()))
        .isCloseTo(1, within(0.001));
    assertThat(ComponentDensityEstimator.estimateComponents(lognormal, TWO_WORKERS)).isEmpty();
  }

  @Test
  void truncationIsNotDetectedAsSecondComponent() {
    Table trimmed =
        data.select(
            IntStream.range(0, data.rows())
                .filter(row -> data.numeric(ColumnNames.IKI).get(row) > 100)
                .toArray());
    PosteriorFit fit =
        fitModel(
            mixture.getModel().getSpec().withTruncation(new ModelSpec.Limits(100.5, 30_000)),
            trimmed);
    assertThat(ComponentDensityEstimator.estimateComponents(fit, TWO_WORKERS))
        .extracting(Components::unsupported)
        .containsExactly(false, true);
    assertThat(ComponentDensityEstimator.estimateComponents(fit, TWO_WORKERS).get(1).gain())
        .isGreaterThan(-10);
  }

  @Test
  void hesitationsAndThresholdsFollowBayesRule() {
    HesitationClassifier hesitations =
        HesitationClassifier.of(mixture, TWO_WORKERS, Monitor.SILENT);
    double[] probabilities = hesitations.computeRowProbabilities();
    for (int row = 0; row < ROWS_PER_LOCATION; row++) {
      double y = data.numeric(ColumnNames.IKI).get(row);
      double hesitant = 0.3 * HESITANT.density(y);
      assertThat(probabilities[row])
          .isCloseTo(hesitant / (hesitant + 0.7 * FLUENT.density(y)), within(0.08));
    }
    assertThat(hesitations.getThresholds())
        .hasSize(12)
        .filteredOn(t -> t.location().equals(ColumnNames.BEFORE_WORD))
        .hasSize(4)
        .allSatisfy(t -> {
          assertThat(t.missed().mean())
              .isCloseTo(HESITANT.cumulativeProbability(t.ms()), within(0.04));
          assertThat(t.falseAlarms().mean())
              .isCloseTo(FLUENT.survivalProbability(t.ms()), within(0.02));
        });
  }

  @Test
  void fluentOnlyCellHasNoHesitationEstimates() {
    PosteriorFit fit =
        fitModel(
            mixture.getModel().getSpec().withFluentOnly(List.of(ColumnNames.WITHIN_WORD)), data);
    assertThat(PosteriorSummariser.summariseCells(fit))
        .filteredOn(row -> row.cell().label().equals(ColumnNames.WITHIN_WORD))
        .singleElement()
        .satisfies(row -> assertThat(row.estimate().mean()).isCloseTo(Math.exp(5), within(2.5)));
    assertThat(ComponentDensityEstimator.estimateComponents(fit, TWO_WORKERS).get(1).unsupported())
        .isFalse();
    assertThat(ComponentDensityEstimator.estimateComponents(fit, TWO_WORKERS).get(1).hesitant())
        .containsOnly(0);
    assertThat(HesitationClassifier.of(fit, TWO_WORKERS, Monitor.SILENT).getThresholds())
        .noneMatch(t -> t.location().equals(ColumnNames.WITHIN_WORD));
  }

  private static double integrateDensity(double[] x, float[] density) {
    return IntStream.range(0, density.length).mapToDouble(i -> density[i]).sum()
        * Math.log(x[1] / x[0]);
  }

  /**
   * Counts the grid points at which the observed density is more than 0.002 outside the predicted
   * range.
   */
  private static long countPointsOutsideEnvelope(PredictiveCheck.Panel panel) {
    return IntStream.range(0, panel.observed().length)
        .filter(i -> {
          var range =
              Arrays.stream(panel.predicted()).mapToDouble(curve -> curve[i]).summaryStatistics();
          return panel.observed()[i] < range.getMin() - 0.002
              || panel.observed()[i] > range.getMax() + 0.002;
        })
        .count();
  }
}
