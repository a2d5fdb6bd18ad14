package org.keymix.math;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The natural cubic spline basis of R's {@code splines::ns}, without an intercept, between its
 * boundary knots: the cubic B-splines, projected onto those with no curvature at either boundary.
 */
public final class NaturalSpline {
  private static final int DEGREE = 3;

  /** With each boundary knot repeated DEGREE + 1 times. */
  private final double[] knots;

  /** Unit Householder vectors of the QR factorisation of the two boundary constraints. */
  private final double[][] reflectors;

  /** {@code distinctKnots} must increase strictly, and include both boundaries. */
  public NaturalSpline(double[] distinctKnots) {
    knots = new double[distinctKnots.length + 2 * DEGREE];
    Arrays.setAll(knots, i -> distinctKnots[Math.clamp(i - DEGREE, 0, distinctKnots.length - 1)]);
    reflectors =
        new double[][] {
          evaluateBSplines(knots[0], 2), evaluateBSplines(knots[knots.length - 1], 2)
        };
    for (int k = 0; k < reflectors.length; k++) {
      double[] reflector = reflectors[k];
      reflectVector(reflector, k);
      Arrays.fill(reflector, 0, k, 0);
      reflector[k] += reflector[k] < 0 ? -computeNorm(reflector) : computeNorm(reflector);
      double norm = computeNorm(reflector);
      Arrays.setAll(reflector, i -> reflector[i] / norm);
    }
  }

  /**
   * Returns the {@code size} + 1 knots of a basis of {@code size} columns: equally spaced
   * quantiles.
   */
  public static double[] computeKnots(double[] sample, int size) {
    return SampleStatistics.computeQuantiles(
        sample, IntStream.rangeClosed(0, size).mapToDouble(i -> (double) i / size).toArray());
  }

  /** Evaluates the column at {@code index}; {@code x} is clamped to the boundary knots. */
  public double evaluateColumn(int index, double x) {
    double[] values = evaluateBSplines(Math.clamp(x, knots[0], knots[knots.length - 1]), 0);
    reflectVector(values, reflectors.length);
    return values[reflectors.length + index];
  }

  private void reflectVector(double[] vector, int reflectorCount) {
    for (int k = 0; k < reflectorCount; k++) {
      Vectors.addScaled(
          vector, -2 * Vectors.computeDotProduct(reflectors[k], vector), reflectors[k], vector);
    }
  }

  private static double computeNorm(double[] vector) {
    return Math.sqrt(Vectors.computeDotProduct(vector, vector));
  }

  /** Evaluates a derivative of all B-splines but the first, by the Cox-de Boor recurrence. */
  private double[] evaluateBSplines(double x, int derivativeOrder) {
    int splineCount = knots.length - DEGREE - 1;
    int span = DEGREE;
    while (span < splineCount - 1 && x >= knots[span + 1]) {
      span++;
    }
    double[] values = new double[knots.length - 1];
    values[span] = 1;
    for (int degree = 1; degree <= DEGREE; degree++) {
      boolean differentiates = degree > DEGREE - derivativeOrder;
      for (int i = span - degree; i <= span; i++) {
        double left = values[i] == 0 ? 0 : values[i] / (knots[i + degree] - knots[i]);
        double right =
            values[i + 1] == 0 ? 0 : values[i + 1] / (knots[i + degree + 1] - knots[i + 1]);
        values[i] =
            differentiates
                ? degree * (left - right)
                : (x - knots[i]) * left + (knots[i + degree + 1] - x) * right;
      }
    }
    return Arrays.copyOfRange(values, 1, splineCount);
  }
}
