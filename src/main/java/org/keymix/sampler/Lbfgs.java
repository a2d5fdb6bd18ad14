package org.keymix.sampler;

import java.util.ArrayList;
import java.util.List;
import org.keymix.math.Vectors;

/** Maximises an approximately whitened log density by limited-memory BFGS (Nocedal 1980). */
public final class Lbfgs {
  private static final int HISTORY_SIZE = 8;
  private static final int MAX_BACKTRACKS = 20;
  private static final double ARMIJO_COEFFICIENT = 1e-4;

  /**
   * Stopping tolerance for the directional derivative; small relative to the posterior's spread.
   */
  private static final double SLOPE_TOLERANCE = 0.005;

  private record SecantPair(double[] positionDelta, double[] gradientDelta, double curvature) {}

  private Lbfgs() {}

  /**
   * Updates {@code position} in place for at most {@code maxIterations} iterations, and returns its
   * log density.
   */
  public static double maximiseLogDensity(
      LogDensity density, double[] position, int maxIterations) {
    int n = position.length;
    double[] gradient = new double[n];
    double[] trialPosition = new double[n];
    double[] trialGradient = new double[n];
    double value = density.computeLogDensity(position, gradient);
    List<SecantPair> history = new ArrayList<>();
    for (int iteration = 0; iteration < maxIterations; iteration++) {
      double[] direction = computeSearchDirection(gradient, history);
      double slope = Vectors.computeDotProduct(direction, gradient);
      double stepLength = 1;
      double trialValue;
      for (int backtrackCount = 0; ; backtrackCount++, stepLength /= 3) {
        Vectors.addScaled(position, stepLength, direction, trialPosition);
        trialValue = density.computeLogDensity(trialPosition, trialGradient);
        if (Double.isFinite(trialValue)
            && trialValue >= value + ARMIJO_COEFFICIENT * stepLength * slope) {
          break;
        }
        if (backtrackCount == MAX_BACKTRACKS) {
          return value;
        }
      }
      double[] gradientDelta = new double[n];
      Vectors.addScaled(gradient, -1, trialGradient, gradientDelta);
      Vectors.addScaled(trialPosition, -1, position, direction);
      double curvature = Vectors.computeDotProduct(direction, gradientDelta);
      if (curvature > 0) {
        history.add(new SecantPair(direction, gradientDelta, curvature));
        if (history.size() > HISTORY_SIZE) {
          history.remove(0);
        }
      }
      System.arraycopy(trialPosition, 0, position, 0, n);
      System.arraycopy(trialGradient, 0, gradient, 0, n);
      value = trialValue;
      if (slope < SLOPE_TOLERANCE) {
        break;
      }
    }
    return value;
  }

  private static double[] computeSearchDirection(double[] gradient, List<SecantPair> history) {
    double[] direction = gradient.clone();
    if (history.isEmpty()) {
      return direction;
    }
    double[] weights = new double[history.size()];
    for (int k = weights.length - 1; k >= 0; k--) {
      SecantPair secant = history.get(k);
      weights[k] = Vectors.computeDotProduct(secant.positionDelta, direction) / secant.curvature;
      Vectors.addScaled(direction, -weights[k], secant.gradientDelta, direction);
    }
    SecantPair last = history.get(weights.length - 1);
    double scale =
        last.curvature / Vectors.computeDotProduct(last.gradientDelta, last.gradientDelta);
    Vectors.addScaled(direction, scale - 1, direction, direction);
    for (int k = 0; k < weights.length; k++) {
      SecantPair secant = history.get(k);
      double correction =
          weights[k]
              - Vectors.computeDotProduct(secant.gradientDelta, direction) / secant.curvature;
      Vectors.addScaled(direction, correction, secant.positionDelta, direction);
    }
    return direction;
  }
}
