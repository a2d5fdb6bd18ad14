package org.keymix.posterior.predictive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.LogNormalDistribution;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.keymix.math.SampleStatistics;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.mixture.RobustMixtureFamily;
import org.keymix.posterior.Components;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * Six writers differ in spread, and 6% of their non-hesitant intervals are fast. Before words 40%
 * of the intervals are hesitations, and within words none is.
 */
class RobustMixtureTest {
  private static final ModelSpec.Limits LIMITS = new ModelSpec.Limits(10, 30_000);

  private static Table data;
  private static PosteriorFit fit;

  @BeforeAll
  static void fitRobustMixture() {
    Random random = new Random(1);
    List<String> participants = new ArrayList<>();
    List<String> locations = new ArrayList<>();
    List<Double> intervals = new ArrayList<>();
    for (int row = 0; row < 6000; row++) {
      int participant = row / 1000;
      boolean isBeforeWord = row % 2 == 0;
      double sigma = 0.22 + 0.04 * participant;
      double iki =
          isBeforeWord && random.nextDouble() < 0.4
              ? 150 * Math.exp(1.2 + (sigma + 0.6) * random.nextGaussian())
              : random.nextDouble() < 0.06
                  ? 75 * (random.nextExponential() + random.nextExponential())
                  : 150 * Math.exp(sigma * random.nextGaussian());
      if (iki > 11 && iki < 29_999) {
        participants.add("P" + participant);
        locations.add(isBeforeWord ? ColumnNames.BEFORE_WORD : ColumnNames.WITHIN_WORD);
        intervals.add(Math.rint(iki));
      }
    }
    data =
        Table.EMPTY
            .with(ColumnNames.PARTICIPANT, Factor.of(participants))
            .with(ColumnNames.LOCATION, Factor.of(locations))
            .with(ColumnNames.IKI, Numeric.of(intervals.stream().mapToDouble(y -> y).toArray()));
    fit =
        fitModel(
            ModelSpec.of(Preset.MIXTURE_ROBUST, List.of(ColumnNames.LOCATION))
                .withTruncation(LIMITS),
            data);
  }

  private static PosteriorFit fitModel(ModelSpec spec, Table table) {
    return PosteriorFit.samplePosterior(
        Model.compileModel(spec, table),
        new SamplerSettings(2, 500, 1),
        Workers.SERIAL,
        Monitor.SILENT);
  }

  @Test
  void areasMatchProbabilitiesAndCellWithoutHesitationsIsFlagged() {
    List<Components> cells = ComponentDensityEstimator.estimateComponents(fit, Workers.SERIAL);
    assertThat(cells).extracting(Components::unsupported).containsExactly(false, true);
    Components beforeWord = cells.getFirst();
    double p = computeParticipantMean("hesitation_probability", beforeWord);
    assertThat(computeArea(beforeWord, beforeWord.hesitant())).isCloseTo(p, within(0.01));
    assertThat(computeArea(beforeWord, beforeWord.fast()))
        .isCloseTo(
            (1 - p) * computeParticipantMean("overlap_probability", beforeWord), within(0.003));
    for (Components cell : cells) {
      assertThat(
              computeArea(cell, cell.fluent())
                  + computeArea(cell, cell.hesitant())
                  + computeArea(cell, cell.fast()))
          .isCloseTo(1, within(0.01));
    }
  }

  private static double computeParticipantMean(String quantity, Components cell) {
    return PosteriorSummariser.summariseParticipants(fit, Workers.SERIAL).stream()
        .filter(row -> row.quantity().equals(quantity) && row.cell().equals(cell.cell()))
        .mapToDouble(row -> row.estimate().mean())
        .average()
        .orElseThrow();
  }

  private static double computeArea(Components cell, float[] density) {
    return IntStream.range(0, density.length).mapToDouble(i -> density[i]).sum()
        * Math.log(cell.x()[1] / cell.x()[0]);
  }

  @Test
  void veryShortIntervalsAreNotHesitations() {
    double[] probabilities =
        HesitationClassifier.of(fit, Workers.SERIAL, Monitor.SILENT).computeRowProbabilities();
    Numeric iki = data.numeric(ColumnNames.IKI);
    assertThat(IntStream.range(0, data.rows()).filter(row -> iki.get(row) < 50))
        .hasSizeGreaterThan(20)
        .allSatisfy(row -> assertThat(probabilities[row]).isLessThan(0.1));
  }

  @Test
  void hesitationOddsAgainstFluentTypingAreTheirRunningMinimum() {
    double[] eta = {5, Math.log(1.1), 0, Math.log(0.3), Math.log(0.7), -5};
    PointwiseDensity density =
        new RobustMixtureFamily()
            .createPointwiseDensity(
                IntStream.range(0, 6).mapToObj(q -> new double[] {eta[q]}).toArray(double[][]::new),
                1);
    double r = 1 / (1 + Math.exp(5));
    double minOdds = Double.POSITIVE_INFINITY;
    double[] hesitation = new double[1];
    double[] hesitant = new double[1];
    double[] fast = new double[1];
    for (double y = 400; y > 40; y -= 0.25) {
      minOdds =
          Math.min(
              minOdds,
              LogNormalDistribution.of(6.1, 1).density(y)
                  / ((1 - r) * LogNormalDistribution.of(5, 0.3).density(y)));
      density.computeHesitationProbabilities(y, hesitation);
      density.computeComponentProbabilities(y, hesitant, fast);
      assertThat(hesitation[0] / (1 - hesitant[0] - fast[0]) / minOdds).isCloseTo(1, within(1e-4));
    }
  }

  @Test
  void renormalisationGainMatchesLogNormalMass() {
    Table rows =
        data.select(
                IntStream.range(0, data.rows())
                    .filter(row -> data.numeric(ColumnNames.IKI).get(row) > 100)
                    .toArray())
            .without(ColumnNames.PARTICIPANT, ColumnNames.LOCATION);
    double[] logs = rows.numeric(ColumnNames.IKI).toArray().clone();
    Arrays.setAll(logs, i -> Math.log(logs[i]));
    double mass =
        LogNormalDistribution.of(
                SampleStatistics.computeMean(logs), SampleStatistics.computeSd(logs))
            .probability(100, 30_000);
    double gain =
        RenormalisationGain.computeGain(
            fitModel(ModelSpec.of(Preset.LOGNORMAL, List.of()), rows),
            new ModelSpec.Limits(100, 30_000));
    assertThat(gain / (-rows.rows() * Math.log(mass))).isCloseTo(1, within(0.02));
  }
}
