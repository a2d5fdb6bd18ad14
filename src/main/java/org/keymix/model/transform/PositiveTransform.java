package org.keymix.model.transform;

import org.keymix.math.VectorKernels;
import org.keymix.model.Prior;
import org.keymix.model.design.PopulationParameterLayout;

/**
 * The constraining transform from the real line to a positive value, chosen so that the posterior
 * of x is approximately normal: value = knee softplus(y), with y = x - softplus(y0 - x)^2 / 6 and
 * y0 at most the y of the typical value. A posterior with density at zero has an exponential tail
 * in y, which the square makes normal in x. Caches the latest result; not thread-safe.
 */
final class PositiveTransform {
  /** With this ratio of knee to typical value, the transform is effectively logarithmic. */
  private static final double LOG_SCALE_KNEE_RATIO = 50;

  private static final double MIN_KNEE_RATIO = 0.5;

  // For a weakly identified SD.
  private static final double WEAK_ERROR_RATIO = 2.5;
  private static final double WEAK_KNEE_IN_SDS = 2.0 / 3;
  private static final double WEAK_MAX_Y0 = 3;

  private static final double QUADRATIC_COEFFICIENT = 1.0 / 6;
  private static final int NEWTON_STEPS = 20;

  private final double knee;
  private final double y0;

  // y and its derivatives with respect to x.
  private double y;
  private double yDerivative;
  private double ySecondDerivative;

  private double derivative;
  private double logJacobianGradient;

  /** {@code spread} is the value's posterior SD, or zero if that is unknown. */
  PositiveTransform(
      PopulationParameterLayout.PopulationEntry entry, double typicalValue, double spread) {
    double kneeRatio = computeKneeRatio(entry);
    // Known effects would give an SD over n levels a relative error of 1 / sqrt(2 n). With a much
    // larger error its posterior has a shoulder towards zero, so the transform stays linear further
    // down, and its tail gets the scale of the bulk.
    boolean isWeaklyIdentified =
        kneeRatio == MIN_KNEE_RATIO
            && spread * Math.sqrt(2.0 * entry.levelCount()) > WEAK_ERROR_RATIO * typicalValue;
    knee =
        isWeaklyIdentified
            ? Math.min(kneeRatio * typicalValue, WEAK_KNEE_IN_SDS * spread)
            : kneeRatio * typicalValue;
    y0 =
        computeInverseSoftplus(
            isWeaklyIdentified ? Math.min(WEAK_MAX_Y0, typicalValue / knee) : 1 / kneeRatio);
  }

  // On the log scale, a light upper tail has extreme curvature and causes divergences, so the
  // transform is linear above half the typical value. An SD over few levels has a heavy tail, and
  // stays on the log scale.
  private static double computeKneeRatio(PopulationParameterLayout.PopulationEntry entry) {
    if (entry.levelCount() > 0) {
      return Math.max(MIN_KNEE_RATIO, Math.pow(20.0 / entry.levelCount(), 2));
    }
    return entry.prior() != null && entry.prior().kind() == Prior.DistributionKind.NORMAL
        ? MIN_KNEE_RATIO
        : LOG_SCALE_KNEE_RATIO;
  }

  /** Returns the value at {@code x}, and caches the derivatives. */
  double constrainValue(double x) {
    updateSoftplusArgument(x);
    double sigmoid = VectorKernels.computeLogistic(y);
    derivative = knee * sigmoid * yDerivative;
    logJacobianGradient = (1 - sigmoid) * yDerivative + ySecondDerivative / yDerivative;
    return knee * VectorKernels.computeSoftplus(y);
  }

  /** Returns the derivative of the latest value with respect to x. */
  double getDerivative() {
    return derivative;
  }

  /** Returns the derivative of the latest log-Jacobian with respect to x. */
  double getLogJacobianGradient() {
    return logJacobianGradient;
  }

  /**
   * The inverse of {@link #constrainValue}. Since y is concave in x, Newton's method cannot
   * overshoot.
   */
  double unconstrainValue(double value) {
    double target = computeInverseSoftplus(value / knee);
    double x = target;
    for (int step = 0; step < NEWTON_STEPS; step++) {
      updateSoftplusArgument(x);
      x += (target - y) / yDerivative;
    }
    return x;
  }

  private void updateSoftplusArgument(double x) {
    double softplus = VectorKernels.computeSoftplus(y0 - x);
    double sigmoid = VectorKernels.computeLogistic(y0 - x);
    y = x - QUADRATIC_COEFFICIENT * softplus * softplus;
    yDerivative = 1 + 2 * QUADRATIC_COEFFICIENT * softplus * sigmoid;
    ySecondDerivative = -2 * QUADRATIC_COEFFICIENT * sigmoid * (sigmoid + softplus * (1 - sigmoid));
  }

  private static double computeInverseSoftplus(double value) {
    return value + Math.log(-Math.expm1(-value));
  }
}
