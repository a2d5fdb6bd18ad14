package org.keymix.posterior.contrast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.statistics.distribution.ContinuousDistribution;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.LogNormalDistribution;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.Prior;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.contrast.ContrastPrior.PriorTerm;
import org.keymix.posterior.mcmc.ChainDiagnostics;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Seeds;
import org.keymix.sampler.LogDensity;
import org.keymix.sampler.Nuts;

class BayesFactorTest {
  private static final DoubleUnaryOperator STANDARD_NORMAL_PRIOR =
      ContrastPrior.buildNormalLogDensity(0, 1);
  private static final double[] TRUE_BAYES_FACTORS = {0.1, 1 / 3.0, 1, 3, 10};

  /** A posterior with zero in its lower tail (side -1) or its upper tail (side 1). */
  private record PosteriorShape(String name, ContinuousDistribution distribution, int side) {
    /** Draws whose Bayes factor under N(0, 1) is exactly the given one. */
    double[] sampleDraws(double bayesFactor, int drawCount, int seed) {
      // The posteriors of the published contrasts: SDs from 0.05 for beta to 0.3 for theta.
      double scale = (bayesFactor < 1 ? 0.05 : 0.3) / Math.sqrt(distribution.getVariance());
      double density = scale * Math.exp(STANDARD_NORMAL_PRIOR.applyAsDouble(0)) / bayesFactor;
      double inner = distribution.inverseCumulativeProbability(0.5);
      double outer = distribution.inverseCumulativeProbability(0.5 + side * (0.5 - 1e-15));
      for (int i = 0; i < 60; i++) {
        double middle = (inner + outer) / 2;
        boolean inside = distribution.density(middle) > density;
        inner = inside ? middle : inner;
        outer = inside ? outer : middle;
      }
      double zero = inner;
      assertThat(distribution.density(zero)).isCloseTo(density, withinPercentage(1e-3));
      var sampler = distribution.createSampler(Seeds.createRandomStream(seed, name, side));
      return sampler.samples(drawCount).map(x -> scale * (x - zero)).toArray();
    }
  }

  private static final List<PosteriorShape> SHAPES =
      List.of(
          new PosteriorShape("normal", NormalDistribution.of(0, 1), -1),
          new PosteriorShape("gamma, skewness 0.63", GammaDistribution.of(10, 1), -1),
          new PosteriorShape("gamma, skewness 0.63", GammaDistribution.of(10, 1), 1),
          new PosteriorShape("log-normal, skewness 0.95", LogNormalDistribution.of(0, 0.3), -1),
          new PosteriorShape("log-normal, skewness 0.95", LogNormalDistribution.of(0, 0.3), 1));

  private static double[] computeSortedErrors(
      PosteriorShape shape, double expected, int drawCount, int seedCount) {
    double[] errors = new double[seedCount];
    for (int seed = 0; seed < seedCount; seed++) {
      BayesFactor actual =
          new SavageDickey(shape.sampleDraws(expected, drawCount, seed), 4)
              .computeBayesFactor(STANDARD_NORMAL_PRIOR);
      assertThat(actual.lowerBound()).isFalse();
      errors[seed] = Math.abs(actual.value() / expected - 1);
    }
    Arrays.sort(errors);
    return errors;
  }

  // At 4,000 draws only about 15 lie beyond zero when the Bayes factor is 10, so single runs have
  // high variance.
  @Test
  void medianErrorIsWithin15PercentAtDefaultDrawCount() {
    for (PosteriorShape shape : SHAPES) {
      for (double expected : TRUE_BAYES_FACTORS) {
        double[] errors = computeSortedErrors(shape, expected, 4000, 60);
        assertThat(errors[30]).as("%s at %s", shape, expected).isLessThan(0.15);
      }
    }
  }

  @Test
  @Tag("long")
  void error95thPercentileIsWithin15PercentAtMaxDrawCount() {
    for (PosteriorShape shape : SHAPES) {
      for (double expected : TRUE_BAYES_FACTORS) {
        double[] errors =
            computeSortedErrors(shape, expected, 4 * SamplerSettings.MAX_DRAWS_PER_CHAIN, 40);
        assertThat(errors[37]).as("%s at %s", shape, expected).isLessThan(0.15);
      }
    }
  }

  @Test
  void tailEstimatesAreOnCorrectSideOf100() {
    for (PosteriorShape shape : SHAPES) {
      for (int seed = 0; seed < 20; seed++) {
        BayesFactor strong =
            new SavageDickey(shape.sampleDraws(1e4, 4000, seed), 4)
                .computeBayesFactor(STANDARD_NORMAL_PRIOR);
        assertThat(strong).as("%s", shape).isEqualTo(new BayesFactor(100, true, 0));
        assertThat(
                new SavageDickey(shape.sampleDraws(20, 4000, seed), 4)
                    .computeBayesFactor(STANDARD_NORMAL_PRIOR)
                    .value())
            .isLessThan(100);
      }
    }
  }

  @Test
  void zeroInExtremeTailGivesLowerBoundOf100() {
    assertThat(
            new SavageDickey(sampleNormal(2, 0.001, 4000, 1), 4)
                .computeBayesFactor(STANDARD_NORMAL_PRIOR))
        .isEqualTo(new BayesFactor(100, true, 0));
  }

  @Test
  void narrowPosteriorWithoutDrawsNearZeroGivesValidLowerBound() {
    // Zero is 4.5 SDs out, yet the Bayes factor is only 25.
    BayesFactor actual =
        new SavageDickey(sampleNormal(0.0045, 0.001, 4000, 1), 4)
            .computeBayesFactor(STANDARD_NORMAL_PRIOR);
    assertThat(actual.lowerBound()).isTrue();
    assertThat(actual.value()).isBetween(1.0, 25.0);
  }

  @Test
  void mcseMatchesEmpiricalSdForAutocorrelatedChains() {
    double[] logDensities = new double[200];
    double[] errors = new double[logDensities.length];
    for (int seed = 0; seed < logDensities.length; seed++) {
      double[] x = sampleNormal(0, 1, 4000, seed);
      for (int i = 1; i < x.length; i++) {
        x[i] = 0.8 * x[i - 1] + 0.6 * x[i];
      }
      DensityAtZero actual = DensityAtZero.of(Arrays.stream(x).map(v -> v + 2).toArray(), 4);
      logDensities[seed] = actual.logDensity();
      errors[seed] = actual.mcse();
    }
    assertThat(SampleStatistics.computeMean(errors))
        .isCloseTo(SampleStatistics.computeSd(logDensities), withinPercentage(20));
  }

  // NUTS draws are antithetic, which raises the ESS of a mean and lowers that of a density near the
  // centre.
  @Test
  void mcseMatchesEmpiricalSdForNutsDraws() {
    double[][] runs = new double[200][];
    Arrays.setAll(runs, BayesFactorTest::sampleWithNuts);
    assertThat(ChainDiagnostics.computeDiagnostics(runs[0], 4).essBulk())
        .isGreaterThan(runs[0].length);
    for (double shift : new double[] {0, 1, 2.5}) {
      double[] logDensities = new double[runs.length];
      double[] errors = new double[runs.length];
      for (int run = 0; run < runs.length; run++) {
        DensityAtZero actual =
            DensityAtZero.of(Arrays.stream(runs[run]).map(x -> x + shift).toArray(), 4);
        logDensities[run] = actual.logDensity();
        errors[run] = actual.mcse();
      }
      assertThat(SampleStatistics.computeMean(errors))
          .isCloseTo(SampleStatistics.computeSd(logDensities), withinPercentage(20));
      assertThat(SampleStatistics.computeMean(logDensities))
          .isCloseTo(NormalDistribution.of(shift, 1).logDensity(0), within(0.03));
    }
  }

  /** Returns draws of one coordinate of a standard normal, at the maximum step size of a fit. */
  private static double[] sampleWithNuts(int seed) {
    LogDensity normal =
        LogDensity.of(
            20,
            (position, gradient) -> {
              Arrays.setAll(gradient, i -> -position[i]);
              return -Vectors.computeDotProduct(position, position) / 2;
            });
    Nuts nuts =
        new Nuts(normal, sampleNormal(0, 1, 20, seed), Seeds.createRandomStream(seed, "chain", 0));
    double[] draws = new double[4000];
    for (int i = 0; i < draws.length; i++) {
      nuts.sampleTransition(0.65);
      draws[i] = nuts.getPosition()[0];
    }
    return draws;
  }

  @Test
  void densityBetweenTwoModesIsNotOversmoothed() {
    double[] x = sampleNormal(0, 0.5, 16_000, 1);
    Arrays.setAll(x, i -> x[i] + (i % 2 == 0 ? 1 : -1));
    assertThat(Math.exp(DensityAtZero.of(x, 4).logDensity()))
        .isCloseTo(NormalDistribution.of(1, 0.5).density(0), withinPercentage(15));
  }

  @Test
  void scaledPriorsMatchConjugateSolution() {
    double estimate = 0.9;
    double se = 0.5;
    double variance = 1 / (1 + 1 / (se * se));
    SavageDickey ratio =
        new SavageDickey(
            sampleNormal(variance * estimate / (se * se), Math.sqrt(variance), 40_000, 1), 4);
    for (double factor : new double[] {0.5, 2}) {
      double expected =
          NormalDistribution.of(0, Math.hypot(se, factor)).density(estimate)
              / NormalDistribution.of(0, se).density(estimate);
      assertThat(ratio.computeScaledPriorBayesFactor(STANDARD_NORMAL_PRIOR, factor).value())
          .isCloseTo(expected, withinPercentage(5));
    }
  }

  @Test
  void priorDensitiesMatchClosedForms() {
    assertThat(computeDifferenceDensity(Prior.ofNormal(5, 1), false, 0))
        .isCloseTo(0.28209, within(1e-5));
    assertThat(computeDifferenceDensity(Prior.ofHalfNormal(1), false, 0))
        .isCloseTo(0.56419, within(5e-4));
    Prior exponential = Prior.parsePrior("exponential(2)", true);
    assertThat(computeDifferenceDensity(exponential, false, 0)).isCloseTo(1, within(2e-3));
    assertThat(computeDifferenceDensity(exponential, false, -0.7))
        .isCloseTo(Math.exp(-1.4), within(1e-3));
    // The log ratio of two exponentials is logistic, and a difference of Cauchys is Cauchy.
    assertThat(computeDifferenceDensity(exponential, true, 0)).isCloseTo(0.25, within(5e-4));
    assertThat(computeDifferenceDensity(Prior.parsePrior("cauchy(5, 1)", false), false, 0))
        .isCloseTo(1 / (2 * Math.PI), within(3e-4));
    // The integrals of the squared densities.
    assertThat(computeDifferenceDensity(Prior.parsePrior("lognormal(0, 1)", true), false, 0))
        .isCloseTo(Math.exp(0.25) / (2 * Math.sqrt(Math.PI)), within(1e-3));
    assertThat(computeDifferenceDensity(Prior.parsePrior("inv_gamma(2, 1)", true), false, 0))
        .isCloseTo(24 / 32.0, within(2e-3));
  }

  @Test
  void sumOfNormalAndHalfNormalIsSkewNormal() {
    DoubleUnaryOperator sum =
        ContrastPrior.buildLogDensity(
            List.of(
                new PriorTerm(Prior.ofNormal(0, 1), 0.6, false),
                new PriorTerm(Prior.ofHalfNormal(1), 0.8, false)));
    NormalDistribution z = NormalDistribution.of(0, 1);
    for (double x : new double[] {-1, 0, 2}) {
      assertThat(Math.exp(sum.applyAsDouble(x)))
          .isCloseTo(
              2 * z.density(x) * z.cumulativeProbability(x * 0.8 / 0.6), withinPercentage(0.5));
    }
  }

  @Test
  void bayesFactorIsNullWithoutPriorDensityAtZero() {
    SavageDickey ratio = new SavageDickey(sampleNormal(1, 0.2, 400, 1), 4);
    DoubleUnaryOperator boundaryPrior =
        ContrastPrior.buildLogDensity(List.of(new PriorTerm(Prior.ofHalfNormal(1), 1, false)));
    assertThat(ratio.computeBayesFactor(boundaryPrior)).isNull();
    assertThat(ratio.computeScaledPriorBayesFactor(boundaryPrior, 2)).isNull();
    assertThat(computeDifferenceDensity(Prior.parsePrior("gamma(0.3, 1)", true), false, 0))
        .isZero();
    assertThat(new SavageDickey(new double[400], 4).computeBayesFactor(STANDARD_NORMAL_PRIOR))
        .isNull();
  }

  private static double computeDifferenceDensity(Prior prior, boolean logTransformed, double x) {
    List<PriorTerm> terms =
        List.of(new PriorTerm(prior, 1, logTransformed), new PriorTerm(prior, -1, logTransformed));
    return Math.exp(ContrastPrior.buildLogDensity(terms).applyAsDouble(x));
  }

  static double[] sampleNormal(double mean, double sd, int drawCount, int seed) {
    Random random = new Random(Seeds.deriveSeed(seed, "normal", 0));
    double[] x = new double[drawCount];
    Arrays.setAll(x, i -> mean + sd * random.nextGaussian());
    return x;
  }
}
