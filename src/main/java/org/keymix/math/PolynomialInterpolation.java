package org.keymix.math;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Interpolation of a function on a finite set of points from its values at a subset, the weighted
 * discrete Leja points (Bos, De Marchi, Sommariva and Vianello 2010). A polynomial that is linearly
 * dependent on earlier ones at the points adds no node, so coordinates may be discrete or
 * collinear.
 *
 * @param basis in ascending order of degree
 */
public record PolynomialInterpolation(List<NewtonPolynomial> basis) {
  private static final double RANK_TOLERANCE = 1e-9;

  /**
   * A polynomial that is 1 at the point with index {@code node}, and 0 at the earlier nodes.
   *
   * @param values indexed by point
   */
  public record NewtonPolynomial(int degree, int node, double[] values) {}

  /**
   * Returns the interpolation that is exact up to the total {@code degree}, unless that requires
   * more than {@code maxNodeCount} nodes; it then has {@code maxNodeCount} nodes.
   *
   * @param coordinates indexed by [dimension][point], with at least one dimension
   */
  public static PolynomialInterpolation of(double[][] coordinates, int degree, int maxNodeCount) {
    double[][] zScores =
        Arrays.stream(coordinates)
            .map(PolynomialInterpolation::computeZScores)
            .toArray(double[][]::new);
    double[] pivotWeights = computePivotWeights(zScores);
    double[] constant = new double[pivotWeights.length];
    Arrays.fill(constant, 1);
    List<NewtonPolynomial> basis = new ArrayList<>();
    addIfIndependent(constant, 0, pivotWeights, basis);
    // A basis polynomial times a coordinate is better conditioned than a monomial.
    for (int k = 0; k < basis.size() && basis.get(k).degree < degree; k++) {
      NewtonPolynomial factor = basis.get(k);
      for (int j = 0; j < zScores.length && basis.size() < maxNodeCount; j++) {
        double[] product = new double[constant.length];
        for (int i = 0; i < product.length; i++) {
          product[i] = factor.values[i] * zScores[j][i];
        }
        addIfIndependent(product, factor.degree + 1, pivotWeights, basis);
      }
    }
    return new PolynomialInterpolation(basis);
  }

  private static double[] computeZScores(double[] values) {
    if (Arrays.stream(values).allMatch(value -> value == values[0])) {
      return new double[values.length];
    }
    double mean = Arrays.stream(values).sum() / values.length;
    double sd = SampleStatistics.computeSd(values);
    return Arrays.stream(values).map(value -> (value - mean) / sd).toArray();
  }

  /** The weights decrease with the distance from the mean, which moves the nodes inwards. */
  private static double[] computePivotWeights(double[][] zScores) {
    double[] weights = new double[zScores[0].length];
    for (int i = 0; i < weights.length; i++) {
      double squaredDistance = 0;
      for (double[] z : zScores) {
        squaredDistance += z[i] * z[i];
      }
      weights[i] = 1 / (1 + squaredDistance / 4);
    }
    return weights;
  }

  /**
   * Overwrites {@code polynomial} with its interpolation error, and adds that unless it is zero.
   */
  private static void addIfIndependent(
      double[] polynomial, int degree, double[] pivotWeights, List<NewtonPolynomial> basis) {
    double norm = Math.sqrt(Vectors.computeDotProduct(polynomial, polynomial));
    for (NewtonPolynomial earlier : basis) {
      Vectors.addScaled(polynomial, -polynomial[earlier.node], earlier.values, polynomial);
    }
    int node = 0;
    double maxError = 0;
    for (int i = 0; i < polynomial.length; i++) {
      double error = Math.abs(polynomial[i]) * pivotWeights[i];
      if (error > maxError) {
        maxError = error;
        node = i;
      }
    }
    double pivot = polynomial[node];
    if (Math.abs(pivot) > RANK_TOLERANCE * norm) {
      for (int i = 0; i < polynomial.length; i++) {
        polynomial[i] /= pivot;
      }
      basis.add(new NewtonPolynomial(degree, node, polynomial));
    }
  }

  /**
   * Returns the weights of the first nodes whose weighted sum of each of the first basis
   * polynomials is its entry of {@code moments}.
   */
  public double[] computeWeights(double[] moments) {
    double[] weights = moments.clone();
    for (int k = weights.length - 1; k >= 0; k--) {
      for (int later = k + 1; later < weights.length; later++) {
        weights[k] -= weights[later] * basis.get(k).values[basis.get(later).node];
      }
    }
    return weights;
  }
}
