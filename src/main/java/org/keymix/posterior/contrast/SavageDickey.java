package org.keymix.posterior.contrast;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.keymix.math.SampleStatistics;
import org.keymix.posterior.BayesFactor;

/**
 * Bayes factors of one contrast by the Savage-Dickey ratio: prior density over posterior density at
 * zero.
 */
public final class SavageDickey {
  // Above this MCSE of its logarithm, a Bayes factor is uncertain by more than a factor of e.
  private static final double MAX_LOG_MCSE = 0.5;
  private static final double MIN_BAYES_FACTOR = 1e-12;
  // Above this MCSE, too few draws are near zero to check the estimate from gradients.
  private static final double MAX_CHECK_MCSE = 0.15;
  private static final double MAX_DISCREPANCY_MCSES = 4;

  private final double[] draws;
  private final int chainCount;
  private final DensityAtZero posterior;

  /** Estimates the posterior density from {@code draws} alone. */
  public SavageDickey(double[] draws, int chainCount) {
    this(draws, chainCount, null);
  }

  /**
   * Uses {@code gradientEstimate}, unless the draws near zero contradict it, as they do for a
   * posterior with two modes.
   */
  SavageDickey(double[] draws, int chainCount, @Nullable DensityAtZero gradientEstimate) {
    this.draws = draws;
    this.chainCount = chainCount;
    DensityAtZero drawEstimate = DensityAtZero.of(draws, chainCount);
    posterior =
        gradientEstimate == null || isContradicted(gradientEstimate, drawEstimate)
            ? drawEstimate
            : gradientEstimate;
  }

  private static boolean isContradicted(
      DensityAtZero gradientEstimate, DensityAtZero drawEstimate) {
    return drawEstimate.mcse() < MAX_CHECK_MCSE
        && Math.abs(gradientEstimate.logDensity() - drawEstimate.logDensity())
            > MAX_DISCREPANCY_MCSES * drawEstimate.mcse();
  }

  /** Returns null if the prior has no density at zero, or the draws have zero variance. */
  public @Nullable BayesFactor computeBayesFactor(DoubleUnaryOperator logPrior) {
    return toBayesFactor(logPrior.applyAsDouble(0) - posterior.logDensity(), posterior.mcse());
  }

  /** Returns the Bayes factor with the contrast's prior scaled by {@code scaleFactor}. */
  public @Nullable BayesFactor computeScaledPriorBayesFactor(
      DoubleUnaryOperator logPrior, double scaleFactor) {
    double logScaleFactor = Math.log(scaleFactor);
    return computeReweightedBayesFactor(
        logPrior, x -> logPrior.applyAsDouble(x / scaleFactor) - logScaleFactor);
  }

  /**
   * Returns the Bayes factor with the contrast's prior replaced by {@code newLogPrior}. The
   * conditional prior of the other parameters is unchanged, and so is the null model. The marginal
   * likelihood of the alternative is then multiplied by the posterior mean of the ratio of the new
   * prior to the old.
   */
  public @Nullable BayesFactor computeReweightedBayesFactor(
      DoubleUnaryOperator logPrior, DoubleUnaryOperator newLogPrior) {
    double[] ratios = new double[draws.length];
    double maxLogRatio = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < draws.length; i++) {
      ratios[i] = newLogPrior.applyAsDouble(draws[i]) - logPrior.applyAsDouble(draws[i]);
      maxLogRatio = Math.max(maxLogRatio, ratios[i]);
    }
    for (int i = 0; i < ratios.length; i++) {
      ratios[i] = Math.exp(ratios[i] - maxLogRatio);
    }
    double mean = SampleStatistics.computeMean(ratios);
    double logCorrection = maxLogRatio + Math.log(mean);
    return toBayesFactor(
        logPrior.applyAsDouble(0) - posterior.logDensity() + logCorrection,
        Math.hypot(posterior.mcse(), DensityAtZero.computeMcse(ratios, chainCount) / mean));
  }

  private static @Nullable BayesFactor toBayesFactor(double logBayesFactor, double mcse) {
    if (!Double.isFinite(logBayesFactor + mcse)) {
      return null;
    }
    boolean precise = mcse <= MAX_LOG_MCSE;
    double value = Math.exp(precise ? logBayesFactor : logBayesFactor - 2 * mcse);
    if (value < MIN_BAYES_FACTOR) {
      return null;
    }
    if (value > BayesFactor.MAX_REPORTED_VALUE) {
      return new BayesFactor(BayesFactor.MAX_REPORTED_VALUE, true, 0);
    }
    if (precise) {
      return new BayesFactor(value, false, mcse);
    }
    MathContext oneDigit = new MathContext(1, RoundingMode.FLOOR);
    return new BayesFactor(new BigDecimal(value, oneDigit).doubleValue(), true, 0);
  }
}
