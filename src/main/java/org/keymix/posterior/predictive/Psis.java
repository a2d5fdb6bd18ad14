package org.keymix.posterior.predictive;

import java.util.Arrays;
import org.keymix.math.PartialArgsort;
import org.keymix.math.VectorKernels;

/**
 * Leave-one-out density of one row by Pareto-smoothed importance sampling (Vehtari, Simpson,
 * Gelman, Yao and Gabry 2024). It reuses its arrays from row to row, and is not thread-safe.
 */
final class Psis {
  private static final int MIN_TAIL_LENGTH = 5;
  // Beyond this sum of reciprocals, a product of four ratios may have underflowed.
  private static final double MAX_LIKELIHOOD_SUM = 1e70;

  private final int drawCount;
  private final int tailLength;
  private final PartialArgsort argsort;
  private final GeneralisedParetoFit paretoFit;
  private final double[] ratios;
  private final double[] excesses;
  private final double[] smoothedExcesses;
  private double weightSum;
  private double likelihoodSum;
  private double elpd;
  private double lpd;
  private double paretoK;

  /**
   * {@code relativeEfficiency} is the effective sample size of the likelihood divided by {@code
   * drawCount}.
   */
  Psis(int drawCount, double relativeEfficiency) {
    this.drawCount = drawCount;
    int requiredTailLength =
        (int) Math.ceil(Math.min(0.2 * drawCount, 3 * Math.sqrt(drawCount / relativeEfficiency)));
    tailLength = requiredTailLength < MIN_TAIL_LENGTH ? 0 : requiredTailLength;
    argsort = new PartialArgsort(drawCount, tailLength + 1);
    paretoFit = new GeneralisedParetoFit(tailLength);
    ratios = new double[drawCount];
    excesses = new double[tailLength];
    smoothedExcesses = new double[tailLength];
  }

  /**
   * Smooths the importance ratios, 1 / likelihood, given the row's {@code logLikelihood} at each
   * draw.
   */
  void smoothWeights(double[] logLikelihood) {
    int[] order = argsort.findSmallestIndices(logLikelihood);
    double minLogLikelihood = logLikelihood[order[0]];
    computeLogRatios(minLogLikelihood, logLikelihood, ratios);
    VectorKernels.computeExp(ratios, ratios, drawCount);
    paretoK = fitTail(order);

    // Weight times likelihood is the same for every draw, until the tail's weights are replaced.
    double weightedLikelihoodSum = drawCount;
    weightSum = 0;
    likelihoodSum = 0;
    if (Double.isFinite(paretoK)) {
      double cutoff = ratios[order[tailLength]];
      paretoFit.computeQuantiles(smoothedExcesses);
      for (int i = 0; i < tailLength; i++) {
        int draw = order[tailLength - 1 - i];
        double likelihood = 1 / ratios[draw];
        double weight = cutoff + smoothedExcesses[i];
        weight = weight < 1 ? weight : 1;
        weightedLikelihoodSum += weight * likelihood - 1;
        // The raw tail can exceed the smoothed weights by many orders of magnitude, so it is never
        // summed.
        ratios[draw] = cutoff;
        weightSum += weight - cutoff;
        likelihoodSum += likelihood - 1 / cutoff;
      }
    }
    accumulateRatios(ratios);
    elpd = minLogLikelihood + Math.log(weightedLikelihoodSum / weightSum);
    boolean mayHaveUnderflowed = !(likelihoodSum < MAX_LIKELIHOOD_SUM);
    lpd =
        mayHaveUnderflowed
            ? computeLogMeanExp(logLikelihood)
            : minLogLikelihood + Math.log(likelihoodSum / drawCount);
  }

  /** Sums the ratios and their reciprocals, with one division per four ratios. */
  private void accumulateRatios(double[] r) {
    double sum = 0;
    double reciprocalSum = 0;
    int i = 0;
    for (; i < r.length - 3; i += 4) {
      double firstSum = r[i] + r[i + 1];
      double secondSum = r[i + 2] + r[i + 3];
      double firstProduct = r[i] * r[i + 1];
      double secondProduct = r[i + 2] * r[i + 3];
      sum += firstSum + secondSum;
      reciprocalSum +=
          (firstSum * secondProduct + secondSum * firstProduct) / (firstProduct * secondProduct);
    }
    for (; i < r.length; i++) {
      sum += r[i];
      reciprocalSum += 1 / r[i];
    }
    weightSum += sum;
    likelihoodSum += reciprocalSum;
  }

  /** Returns the row's leave-one-out log predictive density. */
  double getElpd() {
    return elpd;
  }

  /** Returns the row's in-sample log predictive density. */
  double getLpd() {
    return lpd;
  }

  /**
   * Returns Pareto k: positive infinity if no tail can be fitted, and negative infinity if all
   * ratios are equal.
   */
  double getParetoK() {
    return paretoK;
  }

  private double fitTail(int[] order) {
    if (tailLength == 0) {
      return Double.POSITIVE_INFINITY;
    }
    double cutoff = ratios[order[tailLength]];
    if (cutoff > 1 - 1e-12) {
      return Double.NEGATIVE_INFINITY;
    }
    for (int i = 0; i < tailLength; i++) {
      excesses[i] = ratios[order[tailLength - 1 - i]] - cutoff;
    }
    return paretoFit.fitTail(excesses);
  }

  private static void computeLogRatios(
      double minLogLikelihood, double[] logLikelihood, double[] logRatios) {
    for (int i = 0; i < logRatios.length; i++) {
      logRatios[i] = minLogLikelihood - logLikelihood[i];
    }
  }

  private static double computeLogMeanExp(double[] logValues) {
    double maxLogValue = Arrays.stream(logValues).max().orElseThrow();
    return maxLogValue
        + Math.log(
            Arrays.stream(logValues).map(x -> Math.exp(x - maxLogValue)).sum() / logValues.length);
  }
}
