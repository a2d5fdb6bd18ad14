package org.keymix.posterior.contrast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.LogNormalDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.math.SampleStatistics;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Tests the Bayes factors that are estimated from gradients, over 20 seeds. */
class GradientBayesFactorTest {
  private static final int SEED_COUNT = 20;
  private static final int DRAW_COUNT = 4000;

  private static void assert19Of20Within10Percent(double[] ratios, String description) {
    double[] errors = Arrays.stream(ratios).map(ratio -> Math.abs(ratio - 1)).sorted().toArray();
    assertThat(errors[SEED_COUNT - 2]).as(description).isLessThan(0.1);
  }

  /**
   * Returns, for each seed, the true density over the estimated one at the quantile {@code
   * probability}.
   */
  private static double[] computeDensityRatios(
      ContinuousDistribution distribution, double probability) {
    double zero = distribution.inverseCumulativeProbability(probability);
    double[] ratios = new double[SEED_COUNT];
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      double[] x =
          distribution
              .createSampler(Seeds.createRandomStream(seed, "draws", 0))
              .samples(DRAW_COUNT)
              .toArray();
      double[] scores =
          Arrays.stream(x)
              .map(v ->
                  (distribution.logDensity(v + 1e-5) - distribution.logDensity(v - 1e-5)) / 2e-5)
              .toArray();
      DensityAtZero actual =
          PearsonDensity.estimateAtZero(
                  Arrays.stream(x).map(v -> v - zero).toArray(), scores, List.of(), 4)
              .orElseThrow();
      ratios[seed] = Math.exp(distribution.logDensity(zero) - actual.logDensity());
    }
    return ratios;
  }

  @Test
  void pearsonDensitiesAreExactBeyondTheDraws() {
    for (ContinuousDistribution distribution :
        List.of(NormalDistribution.of(0, 1), TDistribution.of(10), GammaDistribution.of(10, 1))) {
      for (double probability : new double[] {1e-4, 0.5, 1 - 1e-4}) {
        for (double ratio : computeDensityRatios(distribution, probability)) {
          assertThat(ratio).isCloseTo(1, within(1e-3));
        }
      }
    }
  }

  // The log-normal is not in the Pearson system. This one has skewness 0.95.
  @Test
  void logNormalDensityIsWithin10Percent() {
    for (double probability : new double[] {1e-3, 0.01, 0.5, 0.99, 1 - 1e-3, 1 - 1e-4}) {
      assert19Of20Within10Percent(
          computeDensityRatios(LogNormalDistribution.of(0, 0.3), probability),
          "quantile " + probability);
    }
  }

  @Test
  void bimodalPosteriorUsesDrawsNearZero() {
    double[] x = BayesFactorTest.sampleNormal(0, 0.5, 16_000, 1);
    Arrays.setAll(x, i -> x[i] + (i % 2 == 0 ? 1 : -1));
    double[] scores = Arrays.stream(x).map(v -> 4 * (Math.tanh(4 * v) - v)).toArray();
    BayesFactor actual =
        new SavageDickey(x, 4, PearsonDensity.estimateAtZero(x, scores, List.of(), 4).orElse(null))
            .computeBayesFactor(_ -> 0);
    assertThat(1 / actual.value())
        .isCloseTo(NormalDistribution.of(1, 0.5).density(0), withinPercentage(15));
  }

  /** Two groups of writers, whose log intervals are normal with a random intercept. */
  private record TwoGroupStudy(double[][] logIntervals) {
    static final int ROW_COUNT = 20;

    /** The groups' sample means differ by exactly {@code difference}. */
    static TwoGroupStudy simulateStudy(int groupSize, double participantSd, double difference) {
      Random random = new Random(groupSize);
      double[][] y = new double[2 * groupSize][];
      for (int group = 0; group < 2; group++) {
        double sum = 0;
        for (int p = group * groupSize; p < (group + 1) * groupSize; p++) {
          double intercept = participantSd * random.nextGaussian();
          y[p] =
              random.doubles(ROW_COUNT).map(_ -> intercept + 0.3 * random.nextGaussian()).toArray();
          sum += SampleStatistics.computeMean(y[p]);
        }
        double shift = 5 + (0.5 - group) * difference - sum / groupSize;
        for (int p = group * groupSize; p < (group + 1) * groupSize; p++) {
          y[p] = Arrays.stream(y[p]).map(value -> value + shift).toArray();
        }
      }
      return new TwoGroupStudy(y);
    }

    Model compileModel() {
      List<String> participants = new ArrayList<>();
      List<String> groups = new ArrayList<>();
      for (int row = 0; row < logIntervals.length * ROW_COUNT; row++) {
        participants.add("P" + row / ROW_COUNT);
        groups.add(row / ROW_COUNT < logIntervals.length / 2 ? "a" : "b");
      }
      return Model.compileModel(
          ModelSpec.of(Preset.LOGNORMAL, List.of("group")),
          Table.EMPTY
              .with("participant", Factor.of(participants))
              .with("group", Factor.of(groups))
              .with(
                  "iki",
                  Numeric.of(
                      Arrays.stream(logIntervals)
                          .flatMapToDouble(Arrays::stream)
                          .map(Math::exp)
                          .toArray())));
    }

    /**
     * Returns the ratio of the marginal likelihoods with the difference N(0, {@code priorSd}) and
     * with the difference zero. The means are integrated analytically and the two SDs on a grid.
     */
    double computeExactBayesFactor(double priorSd) {
      int groupSize = logIntervals.length / 2;
      double[] means =
          Arrays.stream(logIntervals).mapToDouble(SampleStatistics::computeMean).toArray();
      double[] groupMeans = new double[2];
      double withinSquares = 0;
      for (int p = 0; p < means.length; p++) {
        groupMeans[p / groupSize] += means[p] / groupSize;
        withinSquares += (ROW_COUNT - 1) * Math.pow(SampleStatistics.computeSd(logIntervals[p]), 2);
      }
      double betweenSquares = 0;
      for (int p = 0; p < means.length; p++) {
        betweenSquares += Math.pow(means[p] - groupMeans[p / groupSize], 2);
      }
      int withinDf = means.length * (ROW_COUNT - 1);
      double difference = groupMeans[0] - groupMeans[1];
      double alternative = 0;
      double nullModel = 0;
      for (double sigma = 0.2; sigma < 0.4; sigma += 0.002) {
        for (double sd = 0.001; sd < 2; sd += 0.002) {
          double variance = sd * sd + sigma * sigma / ROW_COUNT;
          // The grand mean is 5, its prior mean, and has prior variance 1/2.
          double weight =
              Math.exp(
                  -withinDf * Math.log(sigma / 0.3)
                      - withinSquares / 2 * (1 / (sigma * sigma) - 1 / 0.09)
                      - (groupSize - 1) * Math.log(variance)
                      - betweenSquares / (2 * variance)
                      - 0.5 * Math.log(0.5 + variance / means.length)
                      - sd * sd / (2 * 2.5 * 2.5)
                      - 4 * Math.log(1 + sigma * sigma / 28));
          double se = Math.sqrt(2 * variance / groupSize);
          alternative +=
              weight * NormalDistribution.of(0, Math.hypot(se, priorSd)).density(difference);
          nullModel += weight * NormalDistribution.of(0, se).density(difference);
        }
      }
      return alternative / nullModel;
    }
  }

  private static List<Contrast> estimateContrastBySeed(TwoGroupStudy study) {
    Model model = study.compileModel();
    List<Contrast> contrasts = new ArrayList<>();
    for (int seed = 0; seed < SEED_COUNT; seed++) {
      PosteriorFit fit =
          PosteriorFit.samplePosterior(
              model, new SamplerSettings(4, null, seed), Workers.SERIAL, Monitor.SILENT);
      contrasts.add(
          ContrastEstimator.estimateContrasts(
                  EffectDraws.of(fit), Preset.LOGNORMAL, List.of(), Workers.SERIAL)
              .rows()
              .getFirst());
    }
    return contrasts;
  }

  // The exact Bayes factors are 0.14, 17, 2.0, 31 and 30.
  @ParameterizedTest
  @CsvSource({"5, 0.05, 0.2", "5, 0.75, 0.2", "10, 0.25, 0.2", "10, 0.365, 0.2", "30, 0.122, 0.1"})
  void fittedModelMatchesNumericalIntegration(
      int groupSize, double difference, double participantSd) {
    TwoGroupStudy study = TwoGroupStudy.simulateStudy(groupSize, participantSd, difference);
    double expected = study.computeExactBayesFactor(Math.sqrt(2));
    double expectedTypical = study.computeExactBayesFactor(0.2);
    List<Contrast> contrasts = estimateContrastBySeed(study);
    assertThat(contrasts).noneMatch(contrast -> contrast.bf10().lowerBound());
    assert19Of20Within10Percent(
        contrasts.stream().mapToDouble(c -> c.bf10().value() / expected).toArray(),
        "bf10 of " + expected);
    // bf10Typical decides a claim only where the interval covers zero.
    if (contrasts.getFirst().estimate().covers(0)) {
      assert19Of20Within10Percent(
          contrasts.stream().mapToDouble(c -> c.bf10Typical().value() / expectedTypical).toArray(),
          "bf10Typical of " + expectedTypical);
    }
  }

  // With an SD near zero the control variates leave more noise, and the error can exceed 10%.
  @Test
  void mcseDescribesErrorWhereParticipantSdIsNearZero() {
    TwoGroupStudy study = TwoGroupStudy.simulateStudy(10, 0.05, 0.162);
    double expected = study.computeExactBayesFactor(Math.sqrt(2));
    List<BayesFactor> actual = estimateContrastBySeed(study).stream().map(Contrast::bf10).toList();
    double meanSquaredError =
        actual.stream()
            .mapToDouble(bf -> Math.pow(Math.log(bf.value() / expected), 2))
            .average()
            .orElseThrow();
    double meanMcse = actual.stream().mapToDouble(BayesFactor::error).average().orElseThrow();
    assertThat(Math.sqrt(meanSquaredError) / meanMcse).isBetween(0.5, 2.0);
  }
}
