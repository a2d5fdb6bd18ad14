package org.keymix.posterior.mcmc;

import org.keymix.math.FastFourierTransform;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;

/** R-hat and the effective sample size of equally long chains (Vehtari et al. 2021, section 3). */
public final class RhatEssEstimator {
  /** The minimum chain length for which the split halves have an autocorrelation. */
  public static final int MIN_CHAIN_LENGTH = 6;

  // Well-mixed chains need few lags. From this lag on, computing all lags by FFT is faster.
  private static final int MAX_DIRECT_LAGS = 96;

  private final double[] centredDraws;
  private final int chainCount;
  private final int chainLength;
  private final double withinChainVariance;
  private final double pooledVariance;
  private double[] laggedProducts = new double[0];

  /** {@code draws} contains {@code chainCount} concatenated chains. */
  public RhatEssEstimator(double[] draws, int chainCount) {
    this.chainCount = chainCount;
    this.chainLength = draws.length / chainCount;
    this.centredDraws = new double[draws.length];
    double[] means = new double[chainCount];
    for (int chain = 0; chain < chainCount; chain++) {
      int start = chain * chainLength;
      means[chain] = Vectors.sumRange(draws, start, start + chainLength) / chainLength;
      centreChain(draws, start, means[chain]);
    }
    double variance = computeAutocovariance(0);
    double betweenChainSd = chainCount > 1 ? SampleStatistics.computeSd(means) : 0;
    this.withinChainVariance = variance * chainLength / (chainLength - 1);
    this.pooledVariance = variance + betweenChainSd * betweenChainSd;
  }

  /** Splits each chain in half, dropping the middle draw if its length is odd. */
  public static double[] splitChains(double[] draws, int chainCount) {
    int chainLength = draws.length / chainCount;
    if (chainLength % 2 == 0) {
      return draws;
    }
    int halfLength = chainLength / 2;
    double[] splitDraws = new double[2 * halfLength * chainCount];
    for (int chain = 0; chain < chainCount; chain++) {
      System.arraycopy(draws, chain * chainLength, splitDraws, 2 * chain * halfLength, halfLength);
      System.arraycopy(
          draws,
          chain * chainLength + halfLength + 1,
          splitDraws,
          (2 * chain + 1) * halfLength,
          halfLength);
    }
    return splitDraws;
  }

  public double computeRhat() {
    return Math.sqrt(pooledVariance / withinChainVariance);
  }

  /** Sums the autocorrelations by Geyer's initial monotone sequence of pairs. */
  public double computeEss() {
    if (!(pooledVariance > 0)) {
      return Double.NaN;
    }
    double evenAutocorrelation = 1;
    double pairSum = evenAutocorrelation + computeAutocorrelation(1);
    double minPairSum = pairSum;
    double sum = 0;
    for (int lag = 2; lag < chainLength - 3 && pairSum > 0; lag += 2) {
      minPairSum = Math.min(minPairSum, pairSum);
      sum += minPairSum;
      evenAutocorrelation = computeAutocorrelation(lag);
      pairSum = evenAutocorrelation + computeAutocorrelation(lag + 1);
    }
    // Ending on an even lag reduces the variance of the estimate for antithetic chains.
    double autocorrelationTime =
        2 * sum - 1 + (pairSum >= 0 || evenAutocorrelation > 0 ? evenAutocorrelation : 0);
    return centredDraws.length / Math.max(autocorrelationTime, 1 / Math.log10(centredDraws.length));
  }

  private double computeAutocorrelation(int lag) {
    return 1 - (withinChainVariance - computeAutocovariance(lag)) / pooledVariance;
  }

  private double computeAutocovariance(int lag) {
    if (lag >= MAX_DIRECT_LAGS) {
      if (laggedProducts.length == 0) {
        laggedProducts = FastFourierTransform.computeLaggedProducts(centredDraws, chainCount);
      }
      return laggedProducts[lag] / centredDraws.length;
    }
    double sum = 0;
    for (int chain = 0; chain < chainCount; chain++) {
      sum += sumLaggedProducts(chain * chainLength, lag);
    }
    return sum / centredDraws.length;
  }

  private double sumLaggedProducts(int start, int lag) {
    double[] x = centredDraws;
    double sum = 0;
    for (int i = start, end = start + chainLength - lag; i < end; i++) {
      sum += x[i] * x[i + lag];
    }
    return sum;
  }

  private void centreChain(double[] draws, int start, double mean) {
    for (int i = start, end = start + chainLength; i < end; i++) {
      centredDraws[i] = draws[i] - mean;
    }
  }
}
