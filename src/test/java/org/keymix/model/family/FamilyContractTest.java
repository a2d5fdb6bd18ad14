package org.keymix.model.family;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.model.SyntheticIntervalData.createSpec;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.LogNormalDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.PascalDistribution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.math.Vectors;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.run.Seeds;
import org.keymix.table.Table;

/** The contract of every family. The reference densities come from Commons Statistics. */
class FamilyContractTest {
  private static final Table DATA = SyntheticIntervalData.simulateTable(3, 150, 1);
  private static final double TRIALS = 12;
  private static final ModelSpec.Limits LIMITS = new ModelSpec.Limits(20, 30_000);
  private static final double[] MIXTURE_ETA = {
    4, Math.log(1.1), -0.8, Math.log(0.6), Math.log(0.3)
  };
  private static final double[] ROBUST_ETA = {
    4.5, Math.log(1.1), -0.8, Math.log(0.6), Math.log(0.3), -1.5
  };

  interface ReferenceDensity {
    double computeDensity(double y, double[] eta);
  }

  record FamilyCase(String name, ModelSpec spec, double[] eta, ReferenceDensity reference) {
    Model compileModel() {
      return Model.compileModel(spec, DATA);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<FamilyCase> provideFamilyCases() {
    ModelSpec mixture = createSpec(Preset.MIXTURE);
    ModelSpec robust = createSpec(Preset.MIXTURE_ROBUST);
    return Stream.of(
        new FamilyCase(
            "gaussian",
            createSpec(Preset.GAUSSIAN),
            new double[] {300, 6},
            (y, eta) -> NormalDistribution.of(eta[0], Math.exp(eta[1])).density(y)),
        new FamilyCase(
            "lognormal",
            createSpec(Preset.LOGNORMAL),
            new double[] {5, -0.5},
            (y, eta) -> LogNormalDistribution.of(eta[0], Math.exp(eta[1])).density(y)),
        new FamilyCase(
            "truncated lognormal",
            createSpec(Preset.LOGNORMAL).withTruncation(LIMITS),
            new double[] {4, 0.2},
            (y, eta) ->
                computeMixtureDensity(y, new double[] {eta[0], 0, -50}, Math.exp(eta[1]), 1, true)),
        new FamilyCase(
            "mixture",
            mixture,
            MIXTURE_ETA,
            (y, eta) ->
                computeMixtureDensity(
                    y, eta, Math.exp(eta[3]), Math.exp(eta[3]) + Math.exp(eta[4]), false)),
        new FamilyCase(
            "truncated mixture",
            mixture.withTruncation(LIMITS),
            MIXTURE_ETA,
            (y, eta) ->
                computeMixtureDensity(
                    y, eta, Math.exp(eta[3]), Math.exp(eta[3]) + Math.exp(eta[4]), true)),
        new FamilyCase(
            "tied mixture",
            mixture.withTiedSigmas(true),
            MIXTURE_ETA,
            (y, eta) ->
                computeMixtureDensity(
                    y,
                    eta,
                    Math.exp(eta[3]) - Math.exp(eta[4]),
                    Math.exp(eta[3]) + Math.exp(eta[4]),
                    false)),
        new FamilyCase(
            "robust mixture",
            robust,
            ROBUST_ETA,
            (y, eta) -> computeRobustDensity(y, eta, Math.exp(eta[3]), false)),
        new FamilyCase(
            "truncated robust mixture",
            robust.withTruncation(LIMITS),
            ROBUST_ETA,
            (y, eta) -> computeRobustDensity(y, eta, Math.exp(eta[3]), true)),
        new FamilyCase(
            "tied truncated robust mixture",
            robust.withTruncation(LIMITS).withTiedSigmas(true),
            ROBUST_ETA,
            (y, eta) -> computeRobustDensity(y, eta, Math.exp(eta[3]) - Math.exp(eta[4]), true)),
        new FamilyCase(
            "binomial",
            createSpec(Preset.BINOMIAL, "edits | trials(total) ~ cell"),
            new double[] {-0.4},
            (y, eta) ->
                BinomialDistribution.of((int) TRIALS, 1 / (1 + Math.exp(-eta[0])))
                    .probability((int) y)),
        new FamilyCase(
            "negbinomial",
            createSpec(Preset.NEGBINOMIAL, "edits ~ cell"),
            new double[] {2.2, Math.log(3)},
            (y, eta) -> PascalDistribution.of(3, 3 / (3 + Math.exp(eta[0]))).probability((int) y)));
  }

  private static double computeMixtureDensity(
      double y, double[] eta, double fluentSd, double hesitantSd, boolean truncated) {
    var fluent = LogNormalDistribution.of(eta[0], fluentSd);
    var hesitant = LogNormalDistribution.of(eta[0] + Math.exp(eta[1]), hesitantSd);
    double p = 1 / (1 + Math.exp(-eta[2]));
    double mass =
        (1 - p) * fluent.probability(LIMITS.lower(), LIMITS.upper())
            + p * hesitant.probability(LIMITS.lower(), LIMITS.upper());
    return ((1 - p) * fluent.density(y) + p * hesitant.density(y)) / (truncated ? mass : 1);
  }

  private static double computeRobustDensity(
      double y, double[] eta, double fluentSd, boolean truncated) {
    double p = 1 / (1 + Math.exp(-eta[2]));
    double r = 1 / (1 + Math.exp(-eta[5]));
    Map<ContinuousDistribution, Double> weights =
        Map.of(
            GammaDistribution.of(2, Math.exp(eta[0]) / 2),
            (1 - p) * r,
            LogNormalDistribution.of(eta[0], fluentSd),
            (1 - r) * (1 - p),
            LogNormalDistribution.of(
                eta[0] + Math.exp(eta[1]), Math.exp(eta[3]) + Math.exp(eta[4])),
            p);
    double density = 0;
    double mass = 0;
    for (var component : weights.entrySet()) {
      density += component.getValue() * component.getKey().density(y);
      mass += component.getValue() * component.getKey().probability(LIMITS.lower(), LIMITS.upper());
    }
    return density / (truncated ? mass : 1);
  }

  @ParameterizedTest
  @MethodSource("provideFamilyCases")
  void extremePredictorsHaveLowerLikelihood(FamilyCase testCase) {
    Model model = testCase.compileModel();
    Likelihood likelihood = createLikelihood(model, 24);
    double[][] baselineEta = jitterPredictors(testCase, model.getGroups().getGroupCount());
    double[][] unusedGradient = new double[baselineEta.length][baselineEta[0].length];
    double baselineLogLikelihood = likelihood.computeLogLikelihood(baselineEta, unusedGradient);
    for (double beta : new double[] {-300, -60, 60, 300}) {
      double[][] extremeEta = baselineEta.clone();
      extremeEta[0] = baselineEta[0].clone();
      extremeEta[0][0] += beta * model.getGroupedFamily().getBetaScale();
      assertThat(likelihood.computeLogLikelihood(extremeEta, unusedGradient))
          .as("beta + %s", beta)
          .isLessThan(baselineLogLikelihood);
    }
  }

  /** Returns the case's predictors plus normal noise, indexed by quantity, then group or draw. */
  private static double[][] jitterPredictors(FamilyCase testCase, int count) {
    Random random = new Random(2);
    double[][] eta = new double[testCase.eta.length][count];
    for (int q = 0; q < eta.length; q++) {
      for (int i = 0; i < count; i++) {
        eta[q][i] = testCase.eta[q] + 0.1 * random.nextGaussian();
      }
    }
    return eta;
  }

  private static double computeLogLikelihood(
      Model model, int maxNodeCount, double[][] eta, double[][] gradient) {
    return createLikelihood(model, maxNodeCount).computeLogLikelihood(eta, gradient);
  }

  private static Likelihood createLikelihood(Model model, int maxNodeCount) {
    return model
        .getGroupedFamily()
        .computeSufficientStatistics(model.getGroups(), maxNodeCount)
        .createGroupLikelihood();
  }

  @ParameterizedTest
  @MethodSource("provideFamilyCases")
  void scalarLogDensityMatchesReference(FamilyCase testCase) {
    Family family = testCase.compileModel().getFamily();
    for (double y :
        testCase.spec.preset().isCount()
            ? List.of(0.0, 1.0, 7.0, 12.0)
            : List.of(25.0, 140.0, 900.0, 5000.0)) {
      assertThat(family.computeLogDensity(y, TRIALS, testCase.eta))
          .isCloseTo(Math.log(testCase.reference.computeDensity(y, testCase.eta)), within(1e-10));
    }
  }

  @ParameterizedTest
  @MethodSource("provideFamilyCases")
  void groupedLikelihoodEqualsSumOverRows(FamilyCase testCase) {
    Model model = testCase.compileModel();
    RowGroups groups = model.getGroups();
    double[][] eta = jitterPredictors(testCase, groups.getGroupCount());
    double sum = 0;
    for (int row = 0; row < DATA.rows(); row++) {
      int group = groups.getGroupIndex(row);
      double[] point = Vectors.copyColumn(eta, group, new double[eta.length]);
      sum +=
          model
              .getFamily()
              .computeLogDensity(
                  DATA.numeric(model.getResponseName()).get(row),
                  groups.getTrialCount(group),
                  point);
    }
    double[][] unusedGradient = new double[eta.length][groups.getGroupCount()];
    assertThat(computeLogLikelihood(model, GroupedFamily.EXACT_NODE_COUNT, eta, unusedGradient))
        .isCloseTo(sum, within(1e-5));
    assertThat(computeLogLikelihood(model, 32, eta, unusedGradient)).isCloseTo(sum, within(1e-3));
  }

  @ParameterizedTest
  @MethodSource("provideFamilyCases")
  void gradientMatchesFiniteDifferences(FamilyCase testCase) {
    Model model = testCase.compileModel();
    Likelihood likelihood = createLikelihood(model, 24);
    double[][] eta = jitterPredictors(testCase, model.getGroups().getGroupCount());
    double[][] gradient = new double[eta.length][eta[0].length];
    double[][] unusedGradient = new double[eta.length][eta[0].length];
    likelihood.computeLogLikelihood(eta, gradient);
    double step = 1e-4;
    for (int q = 0; q < eta.length; q++) {
      for (int group = 0; group < eta[q].length; group++) {
        eta[q][group] += step;
        double forwardValue = likelihood.computeLogLikelihood(eta, unusedGradient);
        eta[q][group] -= 2 * step;
        double backwardValue = likelihood.computeLogLikelihood(eta, unusedGradient);
        eta[q][group] += step;
        assertThat(gradient[q][group])
            .isCloseTo(
                (forwardValue - backwardValue) / (2 * step),
                within(1e-4 + 1e-6 * Math.abs(gradient[q][group])));
      }
    }
  }

  @ParameterizedTest
  @MethodSource("provideFamilyCases")
  void pointwiseLogDensitiesSumToLogLikelihood(FamilyCase testCase) {
    Model model = testCase.compileModel();
    RowGroups groups = model.getGroups();
    double[][] draws = jitterPredictors(testCase, 7);
    double[] sums = new double[7];
    double[] terms = new double[7];
    for (int group = 0; group < groups.getGroupCount(); group++) {
      PointwiseDensity pointwise =
          model.getFamily().createPointwiseDensity(draws, groups.getTrialCount(group));
      for (int i = 0; i < groups.getDistinctValues(group).length; i++) {
        pointwise.computeLogDensities(groups.getDistinctValues(group)[i], terms);
        for (int draw = 0; draw < sums.length; draw++) {
          sums[draw] += groups.getValueCounts(group)[i] * terms[draw];
        }
      }
    }
    for (int draw = 0; draw < sums.length; draw++) {
      double[][] eta = new double[draws.length][groups.getGroupCount()];
      for (int q = 0; q < eta.length; q++) {
        Arrays.fill(eta[q], draws[q][draw]);
      }
      assertThat(sums[draw])
          .isCloseTo(
              computeLogLikelihood(
                  model,
                  GroupedFamily.EXACT_NODE_COUNT,
                  eta,
                  new double[eta.length][groups.getGroupCount()]),
              within(1e-5));
    }
  }

  @ParameterizedTest
  @MethodSource("provideFamilyCases")
  void simulatedResponsesMatchDensity(FamilyCase testCase) {
    Family family = testCase.compileModel().getFamily();
    UniformRandomProvider random = Seeds.createRandomStream(3, testCase.name, 0);
    double[] sample =
        Stream.generate(() -> family.simulateResponse(TRIALS, testCase.eta, random))
            .limit(20_000)
            .mapToDouble(y -> y)
            .sorted()
            .toArray();
    boolean isCount = testCase.spec.preset().isCount();
    double step = isCount ? 1 : 0.1;
    double mass = 0;
    int cumulativeCount = 0;
    double ksStatistic = 0;
    for (double y = isCount ? 0 : sample[0] + step / 2;
        y < sample[sample.length * 199 / 200];
        y += step) {
      mass += step * Math.exp(family.computeLogDensity(y, TRIALS, testCase.eta));
      while (sample[cumulativeCount] < y + step / 2) {
        cumulativeCount++;
      }
      ksStatistic =
          Math.max(ksStatistic, Math.abs(mass - (double) cumulativeCount / sample.length));
    }
    // Kolmogorov's critical value at p = .001.
    assertThat(ksStatistic).isLessThan(1.95 / Math.sqrt(sample.length));
    assertThat(mass).isGreaterThan(0.97);
  }
}
