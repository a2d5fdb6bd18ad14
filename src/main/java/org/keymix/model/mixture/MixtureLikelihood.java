package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;
import static org.keymix.model.mixture.MixtureFamily.DELTA;
import static org.keymix.model.mixture.MixtureFamily.GAP;
import static org.keymix.model.mixture.MixtureFamily.SIGMA;
import static org.keymix.model.mixture.MixtureFamily.THETA;

import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.keymix.model.family.GroupMoments;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.NormalFamily;

/**
 * The mixture log-likelihood at a cost per group, not per row: the fluent term is computed from
 * sums of squares, and the softplus of the log odds by a quadrature rule over each group's rows.
 * The mixture coefficients are computed once per stratum. {@link OverlapTerm} adds the fast
 * component.
 */
final class MixtureLikelihood implements Likelihood {
  /**
   * As sigma approaches zero, the softplus term and the fluent term grow and cancel. Above this
   * magnitude their rounding error could create a spurious mode, so the log-likelihood is set to
   * negative infinity.
   */
  private static final double MAX_CANCELLATION = 1e11;

  private final GroupMoments moments;
  private final double constant;
  private final MixtureCoefficients coefficients;
  private final @Nullable OverlapTerm overlap;
  private final ComponentSums sums;
  private final NodeIntegrator integrator;

  /** {@code moments} are by stratum. */
  MixtureLikelihood(
      GroupMoments moments,
      boolean hasFastComponent,
      BiFunction<MixtureCoefficients, @Nullable OverlapTerm, NodeIntegrator> integratorFactory) {
    int stratumCount = moments.size().length;
    this.moments = moments;
    constant = NormalFamily.LOGNORMAL.computeLogConstant(moments);
    coefficients = new MixtureCoefficients(stratumCount);
    overlap = hasFastComponent ? new OverlapTerm(coefficients, stratumCount) : null;
    sums = new ComponentSums(stratumCount);
    integrator = integratorFactory.apply(coefficients, overlap);
  }

  /** Returns the index in eta of the groups' shifts, which follow the quantities. */
  static int getShiftIndex(@Nullable OverlapTerm overlap) {
    return (overlap != null ? RobustMixtureFamily.RHO : GAP) + 1;
  }

  @Override
  public double computeLogLikelihood(double[][] eta, double[][] gradient) {
    coefficients.updateFromPredictors(eta);
    if (overlap != null) {
      overlap.updateFromPredictors(eta);
    }
    sums.clearSums();
    if (eta.length == getShiftIndex(overlap)) {
      computeResidualsFromMoments(eta[BETA]);
    }
    double total = integrator.integrateNodes(eta, sums, gradient);
    double fluentTerm = computeFluentTerm(eta[BETA], gradient);
    if (overlap != null) {
      total += overlap.completeEvaluation(moments.size(), sums, gradient);
    }
    return Math.abs(fluentTerm) < MAX_CANCELLATION
        ? constant + total + fluentTerm
        : Double.NEGATIVE_INFINITY;
  }

  private void computeResidualsFromMoments(double[] beta) {
    for (int s = 0; s < beta.length; s++) {
      double deviation = moments.mean()[s] - beta[s];
      sums.residualSum[s] = moments.size()[s] * deviation;
      sums.residualSumOfSquares[s] = moments.sumOfSquares()[s] + sums.residualSum[s] * deviation;
    }
  }

  /**
   * Returns the fluent term, and writes the {@code gradient} of two normals with rows weighted by
   * their component probabilities.
   */
  private double computeFluentTerm(double[] beta, double[][] gradient) {
    MixtureCoefficients c = coefficients;
    double[] hesitationCount = sums.hesitationCount;
    double[] hesitationSum = sums.hesitationSum;
    double[] hesitationSumOfSquares = sums.hesitationSumOfSquares;
    double[] residualSum = sums.residualSum;
    double[] residualSumOfSquares = sums.residualSumOfSquares;
    double total = 0;
    for (int s = 0; s < hesitationCount.length; s++) {
      double n = moments.size()[s];
      double fluentMean = beta[s];
      double hesitantMean = fluentMean + c.delta[s];
      double fluentSquares =
          residualSumOfSquares[s]
              - (hesitationSumOfSquares[s]
                  - fluentMean * (2 * hesitationSum[s] - fluentMean * hesitationCount[s]));
      double hesitantSquares =
          hesitationSumOfSquares[s]
              - hesitantMean * (2 * hesitationSum[s] - hesitantMean * hesitationCount[s]);
      double hesitantMeanGradient =
          c.hesitantPrecision[s] * (hesitationSum[s] - hesitantMean * hesitationCount[s]);
      double hesitantLogSdGradient = c.hesitantPrecision[s] * hesitantSquares - hesitationCount[s];
      total -= n * c.fluentOffset[s] + 0.5 * c.fluentPrecision[s] * residualSumOfSquares[s];
      gradient[BETA][s] =
          hesitantMeanGradient
              + c.fluentPrecision[s]
                  * (residualSum[s] - (hesitationSum[s] - fluentMean * hesitationCount[s]));
      gradient[DELTA][s] = hesitantMeanGradient * c.delta[s];
      gradient[THETA][s] = hesitationCount[s] - n * c.hesitationProbability[s];
      gradient[SIGMA][s] =
          c.fluentPrecision[s] * fluentSquares
              - (n - hesitationCount[s])
              + hesitantLogSdGradient * (1 - c.gapFraction[s]);
      gradient[GAP][s] = hesitantLogSdGradient * c.gapFraction[s];
    }
    return total;
  }
}
