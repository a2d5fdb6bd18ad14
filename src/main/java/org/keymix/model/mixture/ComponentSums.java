package org.keymix.model.mixture;

import java.util.Arrays;

/**
 * Sums over each stratum's rows, from which a mixture's gradient follows; x is the log interval.
 */
final class ComponentSums {
  // Weighted by the probability of a hesitation: the sums of 1, x and x^2.
  final double[] hesitationCount;
  final double[] hesitationSum;
  final double[] hesitationSumOfSquares;

  // Weighted by the probability of the fast component: the sums of 1, the slope of its log odds in
  // x, and (x - beta)^2.
  final double[] overlapCount;
  final double[] overlapSlopeSum;
  final double[] overlapSumOfSquares;

  // Unweighted: the sums of x - beta and of its square.
  final double[] residualSum;
  final double[] residualSumOfSquares;

  private final double[][] allSums;

  ComponentSums(int stratumCount) {
    allSums = new double[8][stratumCount];
    hesitationCount = allSums[0];
    hesitationSum = allSums[1];
    hesitationSumOfSquares = allSums[2];
    overlapCount = allSums[3];
    overlapSlopeSum = allSums[4];
    overlapSumOfSquares = allSums[5];
    residualSum = allSums[6];
    residualSumOfSquares = allSums[7];
  }

  void clearSums() {
    for (double[] sums : allSums) {
      Arrays.fill(sums, 0);
    }
  }

  void addHesitations(int stratum, double count, double sum, double sumOfSquares) {
    hesitationCount[stratum] += count;
    hesitationSum[stratum] += sum;
    hesitationSumOfSquares[stratum] += sumOfSquares;
  }

  void addOverlaps(int stratum, double count, double slopeSum, double sumOfSquares) {
    overlapCount[stratum] += count;
    overlapSlopeSum[stratum] += slopeSum;
    overlapSumOfSquares[stratum] += sumOfSquares;
  }
}
