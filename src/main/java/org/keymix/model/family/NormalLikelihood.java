package org.keymix.model.family;

import org.keymix.math.Partition;

/**
 * A normal log-likelihood from each group's moments. Sigma is computed once per stratum; if a
 * stratum has several groups, each has a separate shift of beta.
 */
final class NormalLikelihood implements Likelihood {
  private static final int SHIFT = 2;

  private final GroupMoments moments;
  private final double constant;

  /** The exclusive end index of each stratum's groups. */
  private final int[] stratumEnds;

  private final double[] precision;
  private final double[] zeroShifts;
  private final double[] unusedGradient;

  NormalLikelihood(GroupMoments moments, double constant, Partition strata) {
    this.moments = moments;
    this.constant = constant;
    stratumEnds = new int[strata.getPartCount()];
    for (int g = 0; g < strata.getItemCount(); g++) {
      stratumEnds[strata.getPartIndex(g)] = g + 1;
    }
    precision = new double[stratumEnds.length];
    zeroShifts = new double[strata.getItemCount()];
    unusedGradient = new double[strata.getItemCount()];
  }

  @Override
  public double computeLogLikelihood(double[][] eta, double[][] gradient) {
    double[] shifts = eta.length > SHIFT ? eta[SHIFT] : zeroShifts;
    double[] shiftGradient = eta.length > SHIFT ? gradient[SHIFT] : unusedGradient;
    NormalFamily.computePrecision(eta[1], precision);
    double logLikelihood = constant;
    int g = 0;
    for (int s = 0; s < stratumEnds.length; s++) {
      double beta = eta[0][s];
      double weight = precision[s];
      double rowCount = 0;
      double betaGradient = 0;
      double sumOfSquares = 0;
      do {
        double n = moments.size()[g];
        double deviation = moments.mean()[g] - beta - shifts[g];
        shiftGradient[g] = weight * n * deviation;
        rowCount += n;
        betaGradient += shiftGradient[g];
        sumOfSquares += moments.sumOfSquares()[g] + n * deviation * deviation;
      } while (++g < stratumEnds[s]);
      logLikelihood -= rowCount * eta[1][s] + 0.5 * weight * sumOfSquares;
      gradient[0][s] = betaGradient;
      gradient[1][s] = weight * sumOfSquares - rowCount;
    }
    return logLikelihood;
  }
}
