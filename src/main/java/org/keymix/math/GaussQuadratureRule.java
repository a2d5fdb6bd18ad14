package org.keymix.math;

import java.util.Arrays;

/**
 * The Gauss quadrature rule of a sample's empirical distribution (Golub and Welsch 1969). With m
 * nodes, it reproduces the sample sum of any polynomial of degree below 2m.
 */
public record GaussQuadratureRule(double[] nodes, double[] weights) {
  /**
   * Returns the rule with at most {@code maxNodeCount} nodes; the sample itself if {@code values}
   * is no longer than that.
   */
  public static GaussQuadratureRule of(double[] values, double[] counts, int maxNodeCount) {
    if (values.length <= maxNodeCount) {
      return new GaussQuadratureRule(values, counts);
    }
    double totalCount = 0;
    double[] current = new double[values.length];
    for (double count : counts) {
      totalCount += count;
    }
    for (int i = 0; i < current.length; i++) {
      current[i] = Math.sqrt(counts[i] / totalCount);
    }

    // Lanczos on diag(values) gives the Jacobi matrix of the sample's orthogonal polynomials.
    double[] diagonal = new double[maxNodeCount];
    double[] offDiagonal = new double[maxNodeCount];
    double[] previous = new double[values.length];
    double normTolerance = 1e-12 * (values[values.length - 1] - values[0]);
    int order = 0;
    for (double norm = 0; order < maxNodeCount && (order == 0 || norm > normTolerance); order++) {
      double[] next = previous;
      for (int i = 0; i < next.length; i++) {
        next[i] = values[i] * current[i] - norm * previous[i];
      }
      diagonal[order] = Vectors.computeDotProduct(next, current);
      Vectors.addScaled(next, -diagonal[order], current, next);
      norm = Math.sqrt(Vectors.computeDotProduct(next, next));
      offDiagonal[order] = norm;
      for (int i = 0; i < next.length; i++) {
        next[i] /= norm;
      }
      previous = current;
      current = next;
    }

    double[] nodes = Arrays.copyOf(diagonal, order);
    double[] weights = new double[order];
    weights[0] = 1;
    diagonaliseTridiagonal(nodes, offDiagonal, weights);
    for (int k = 0; k < order; k++) {
      weights[k] *= weights[k] * totalCount;
    }
    return new GaussQuadratureRule(nodes, weights);
  }

  /**
   * Implicit QR steps with Wilkinson's shift. Only the first row of the eigenvector matrix is
   * updated, so the cost is O(m^2), against O(m^3) for a library's full decomposition.
   */
  private static void diagonaliseTridiagonal(double[] d, double[] e, double[] firstRow) {
    for (int last = d.length - 1; last > 0; ) {
      int first = last;
      while (first > 0 && Math.abs(e[first - 1]) > 1e-15 * (1 + Math.abs(d[first]))) {
        first--;
      }
      if (first == last) {
        last--;
      } else {
        applyImplicitQrStep(d, e, firstRow, first, last);
      }
    }
  }

  private static void applyImplicitQrStep(
      double[] d, double[] e, double[] firstRow, int first, int last) {
    double halfDifference = (d[last - 1] - d[last]) / 2;
    double square = e[last - 1] * e[last - 1];
    double shift =
        d[last]
            - square
                / (halfDifference
                    + Math.copySign(
                        Math.sqrt(halfDifference * halfDifference + square), halfDifference));
    double x = d[first] - shift;
    double bulge = e[first];
    for (int k = first; k < last; k++) {
      double radius = Math.sqrt(x * x + bulge * bulge);
      double c = x / radius;
      double s = bulge / radius;
      if (k > first) {
        e[k - 1] = radius;
      }
      double rotationTerm = (d[k + 1] - d[k]) * s + 2 * c * e[k];
      d[k] += s * rotationTerm;
      d[k + 1] -= s * rotationTerm;
      e[k] = c * rotationTerm - e[k];
      x = e[k];
      if (k + 1 < last) {
        bulge = s * e[k + 1];
        e[k + 1] *= c;
      }
      double left = firstRow[k];
      firstRow[k] = c * left + s * firstRow[k + 1];
      firstRow[k + 1] = c * firstRow[k + 1] - s * left;
    }
  }
}
