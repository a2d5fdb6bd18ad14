package org.keymix.math;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;

/** The polynomials of R's {@code poly}, scaled to a sample SD of 1 in place of a norm of 1. */
public final class OrthogonalPolynomials {
  private OrthogonalPolynomials() {}

  /**
   * Returns the polynomial of {@code degree} that is orthogonal over {@code sample} to all of lower
   * degree. {@code sample} must have more than {@code degree} distinct values.
   */
  public static DoubleUnaryOperator fitPolynomial(double[] sample, int degree) {
    // Three-term recurrence: p[k + 1] = (x - shifts[k]) p[k] - ratios[k] p[k - 1].
    double[] shifts = new double[degree];
    double[] ratios = new double[degree];
    double[] previous = new double[sample.length];
    double[] current = new double[sample.length];
    Arrays.fill(current, 1);
    double squaredNorm = sample.length;
    double ratio = 0;
    for (int k = 0; k < degree; k++) {
      ratios[k] = ratio;
      for (int i = 0; i < sample.length; i++) {
        shifts[k] += sample[i] * current[i] * current[i] / squaredNorm;
      }
      for (int i = 0; i < sample.length; i++) {
        double next = (sample[i] - shifts[k]) * current[i] - ratio * previous[i];
        previous[i] = current[i];
        current[i] = next;
      }
      double nextSquaredNorm = Vectors.computeDotProduct(current, current);
      ratio = nextSquaredNorm / squaredNorm;
      squaredNorm = nextSquaredNorm;
    }
    double sd = Math.sqrt(squaredNorm / (sample.length - 1));
    return x -> evaluateRecurrence(shifts, ratios, x) / sd;
  }

  private static double evaluateRecurrence(double[] shifts, double[] ratios, double x) {
    double previous = 0;
    double current = 1;
    for (int k = 0; k < shifts.length; k++) {
      double next = (x - shifts[k]) * current - ratios[k] * previous;
      previous = current;
      current = next;
    }
    return current;
  }
}
