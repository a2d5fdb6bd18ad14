package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;
import static org.keymix.model.mixture.MixtureFamily.SIGMA;
import static org.keymix.model.mixture.RobustMixtureFamily.RHO;

import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.model.family.NormalFamily;

/**
 * The fast component's part of a {@link MixtureLikelihood}. With d = x - beta, the log odds of the
 * fast against the fluent component are t = rho + log(4 sigma sqrt(2 pi)) + 2 d - 2 exp(d) +
 * precision d^2 / 2. The fluent component's weight is multiplied by 1 - r, so a row's hesitation
 * log odds h lose log(1 - r), and its log density gains log(1 - r) + softplus(t - softplus(h)). Not
 * thread-safe.
 */
final class OverlapTerm {
  private static final double LOG_CONSTANT = Math.log(4) + NormalFamily.LOG_SQRT_TWO_PI;

  private final MixtureCoefficients coefficients;

  // By stratum.
  private final double[] intercept;
  private final double[] rate;
  private final double[] rhoSoftplus;
  private final double[] overlapProbability;

  OverlapTerm(MixtureCoefficients coefficients, int stratumCount) {
    this.coefficients = coefficients;
    intercept = new double[stratumCount];
    rate = new double[stratumCount];
    rhoSoftplus = new double[stratumCount];
    overlapProbability = new double[stratumCount];
  }

  /** Starts an evaluation at {@code eta}, and corrects the up-to-date {@code coefficients}. */
  void updateFromPredictors(double[][] eta) {
    Vectors.addScaled(eta[RHO], 1, eta[SIGMA], intercept);
    RobustMixtureFamily.computeRate(eta[BETA], rate);
    VectorKernels.computeSoftplus(eta[RHO], rhoSoftplus, overlapProbability, rate.length);
    Vectors.addScaled(coefficients.a0, 1, rhoSoftplus, coefficients.a0);
  }

  /** Returns the constant term of t. */
  double getIntercept(int stratum) {
    return intercept[stratum] + LOG_CONSTANT;
  }

  /** Returns the fast component's rate per ms. */
  double getRate(int stratum) {
    return rate[stratum];
  }

  static void addInPlace(double[] target, double[] values, int n) {
    for (int i = 0; i < n; i++) {
      target[i] += values[i];
    }
  }

  static void multiplyByComplement(double[] target, double[] probability, int n) {
    for (int i = 0; i < n; i++) {
      target[i] *= 1 - probability[i];
    }
  }

  /** Returns the sum of log(1 - r) over the rows, and adds this term's {@code gradient}. */
  double completeEvaluation(double[] rowCounts, ComponentSums sums, double[][] gradient) {
    double total = 0;
    for (int s = 0; s < rowCounts.length; s++) {
      total -= rowCounts[s] * rhoSoftplus[s];
      gradient[BETA][s] -= sums.overlapSlopeSum[s];
      gradient[SIGMA][s] +=
          sums.overlapCount[s] - coefficients.fluentPrecision[s] * sums.overlapSumOfSquares[s];
      gradient[RHO][s] =
          sums.overlapCount[s] - (rowCounts[s] - sums.hesitationCount[s]) * overlapProbability[s];
    }
    return total;
  }
}
