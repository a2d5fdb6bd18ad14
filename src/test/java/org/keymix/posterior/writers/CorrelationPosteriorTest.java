package org.keymix.posterior.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.posterior.Estimate;

class CorrelationPosteriorTest {
  /** Measurements x of a standard normal trait and outcomes y, in two alternating groups. */
  private record BivariateSample(double[] x, double[] y, double errorVariance) {
    static BivariateSample simulateSample(int size, double correlation, double errorVariance) {
      Random random = new Random(1);
      double[] x = new double[size];
      double[] y = new double[size];
      for (int i = 0; i < size; i++) {
        double trait = random.nextGaussian();
        x[i] = trait + Math.sqrt(errorVariance) * random.nextGaussian();
        y[i] =
            correlation * trait + Math.sqrt(1 - correlation * correlation) * random.nextGaussian();
      }
      return new BivariateSample(x, y, errorVariance);
    }

    /** Adds {@code groupOffset} to both variables in the second group. */
    CorrelationPosterior computePosterior(double groupOffset) {
      double[][] shares = new double[x.length][];
      Arrays.setAll(shares, i -> new double[] {1 - i % 2, i % 2});
      double[] values = new double[x.length];
      Arrays.setAll(values, i -> y[i] + groupOffset * (i % 2));
      return new CorrelationPosterior(
          new JointMeasurement.TraitScores(
              IntStream.range(0, x.length).mapToDouble(i -> x[i] + groupOffset * (i % 2)).toArray(),
              errorVariance),
          new OutcomeData("y", values, shares, List.of("group"), false));
    }
  }

  private static double sumWithinGroupProducts(double[] a, double[] b) {
    double[][] sums = new double[2][2];
    double products = 0;
    for (int i = 0; i < a.length; i++) {
      sums[i % 2][0] += a[i];
      sums[i % 2][1] += b[i];
      products += a[i] * b[i];
    }
    return products - (sums[0][0] * sums[0][1] + sums[1][0] * sums[1][1]) / (a.length / 2.0);
  }

  /** With equal error variances, the within-group scatter matrix has a Wishart likelihood. */
  @ParameterizedTest
  @ValueSource(doubles = {1e-6, 0.3, 1.5})
  void agreesWithIntegratedWishartLikelihood(double errorVariance) {
    BivariateSample sample = BivariateSample.simulateSample(30, 0.3, errorVariance);
    double xx = sumWithinGroupProducts(sample.x, sample.x);
    double xy = sumWithinGroupProducts(sample.x, sample.y);
    double yy = sumWithinGroupProducts(sample.y, sample.y);
    double[] likelihood = new double[401];
    double mean = 0;
    double typical = 0;
    for (int i = 0; i < likelihood.length; i++) {
      double rho = (i - 200) / 200.5;
      for (double tau = 0.015; tau < 4; tau += 0.03) {
        for (double s = 0.4; s < 3; s *= 1.05) {
          double variance = tau * tau + errorVariance;
          double covariance = rho * tau * s;
          double determinant = variance * s * s - covariance * covariance;
          double trace = (s * s * xx - 2 * covariance * xy + variance * yy) / determinant;
          likelihood[i] += Math.exp(-14 * Math.log(determinant) - trace / 2);
        }
      }
      mean += rho * likelihood[i];
      typical +=
          likelihood[i] * Math.exp(-rho * rho / 0.18) / (0.3 * Math.sqrt(2 * Math.PI)) / 200.5;
    }
    double total = Arrays.stream(likelihood).sum();

    CorrelationPosterior posterior = sample.computePosterior(5);
    Estimate estimate = posterior.summariseCorrelation();
    assertThat(estimate.mean()).isCloseTo(mean / total, within(0.003));
    assertThat(
            Arrays.stream(likelihood, 0, (int) Math.round(200.5 * (1 + estimate.lower()))).sum()
                / total)
        .isCloseTo(0.025, within(0.002));
    assertThat(posterior.computeBayesFactor().value())
        .isCloseTo(total / likelihood.length / likelihood[200], withinPercentage(1));
    assertThat(posterior.computeTypicalBayesFactor().value())
        .isCloseTo(typical / likelihood[200], withinPercentage(1));
  }

  @Test
  void fiveThousandWritersGiveSpearmansDisattenuatedCorrelation() {
    BivariateSample sample = BivariateSample.simulateSample(5000, 0.5, 1);
    double expected =
        sumWithinGroupProducts(sample.x, sample.y)
            / Math.sqrt(
                (sumWithinGroupProducts(sample.x, sample.x) - 4998)
                    * sumWithinGroupProducts(sample.y, sample.y));
    CorrelationPosterior posterior = sample.computePosterior(0);
    assertThat(posterior.summariseCorrelation().mean()).isCloseTo(expected, within(0.002));
    assertThat(posterior.computeBayesFactor().lowerBound()).isTrue();
  }

  @Test
  void likelihoodIsRecoveredFromDrawsUnderVaryingPriors() {
    Random random = new Random(1);
    double[] draws = new double[40_000];
    double[] means = random.doubles(draws.length, -0.5, 0.5).toArray();
    double[] variances = random.doubles(draws.length, 0.05, 1).toArray();
    for (int s = 0; s < draws.length; s++) {
      double precision = 2 + 1 / variances[s];
      draws[s] =
          (2 * 1.5 + means[s] / variances[s]) / precision
              + random.nextGaussian() / Math.sqrt(precision);
    }
    NormalApproximation measurement = NormalApproximation.fitToDraws(draws, means, variances);
    assertThat(measurement.precision()).isCloseTo(2, within(0.1));
    assertThat(measurement.linearTerm() / measurement.precision()).isCloseTo(1.5, within(0.05));
  }
}
