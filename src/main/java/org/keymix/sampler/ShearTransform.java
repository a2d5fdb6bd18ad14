package org.keymix.sampler;

import java.util.ArrayList;
import java.util.List;
import org.keymix.math.Vectors;

/**
 * Removes nonlinear dependence within blocks of coordinates, by subtracting from a coordinate its
 * estimated conditional mean given later coordinates of its block. The map is triangular with a
 * unit diagonal, so its Jacobian determinant is 1.
 */
final class ShearTransform implements CoordinateTransform {
  static final ShearTransform IDENTITY = new ShearTransform(List.of());

  /** Only this many final coordinates of a block are predictors, so fitting takes linear time. */
  private static final int MAX_PREDICTOR_COUNT = 24;

  private static final int MAX_SHEARS_PER_TARGET = 3;

  /** The minimum variance that a shear explains, relative to the target's conditional variance. */
  private static final double MIN_EXPLAINED_VARIANCE = 0.02;

  /** The minimum ratio of the explained sum of squares to the variance of the regression. */
  private static final double MIN_CHI_SQUARED = 25;

  /** In SDs of the predictor from its mean. */
  private static final double KNOT = 0.7;

  private static final double SQUARED_KNOT_WIDTH = 0.5;
  private static final int BASIS_SIZE = 3;

  /** The ridge penalty of the regression, in draws. */
  private static final double RIDGE_PENALTY = 0.2;

  /**
   * Adds a function of t = (x[predictor] - centre) * inverseSd to x[target]: a line and two
   * hyperbolas, with linear asymptotes so that it extrapolates with a bounded slope.
   */
  private record Shear(
      int target, int predictor, double centre, double inverseSd, double[] coefficients) {
    double computeShift(double x) {
      double t = (x - centre) * inverseSd;
      return coefficients[0] * t
          + coefficients[1] * computeHyperbola(t + KNOT)
          + coefficients[2] * computeHyperbola(t - KNOT);
    }

    double computeSlope(double x) {
      double t = (x - centre) * inverseSd;
      return inverseSd
          * (coefficients[0]
              + coefficients[1] * (t + KNOT) / computeHyperbola(t + KNOT)
              + coefficients[2] * (t - KNOT) / computeHyperbola(t - KNOT));
    }
  }

  /**
   * The basis functions of one predictor at each draw, centred and orthonormalised.
   *
   * @param columns the values at each draw, followed by the ridge penalty's rows
   * @param weights each column's coefficients of the original basis functions
   */
  private record RegressionBasis(
      int predictor, double centre, double inverseSd, double[][] columns, double[][] weights) {
    static RegressionBasis of(int predictor, double[] values) {
      int drawCount = values.length;
      double centre = Vectors.sumRange(values, 0, drawCount) / drawCount;
      double inverseSd =
          1 / Math.sqrt(SkewTransform.computeCrossProduct(values, values) / drawCount);
      double[][] columns = new double[BASIS_SIZE][drawCount + BASIS_SIZE];
      double[][] weights = new double[BASIS_SIZE][BASIS_SIZE];
      for (int b = 0; b < BASIS_SIZE; b++) {
        double[] column = columns[b];
        weights[b][b] = 1;
        Shear function = new Shear(predictor, predictor, centre, inverseSd, weights[b]);
        for (int k = 0; k < drawCount; k++) {
          column[k] = function.computeShift(values[k]);
        }
        double mean = Vectors.sumRange(column, 0, drawCount) / drawCount;
        for (int k = 0; k < drawCount; k++) {
          column[k] -= mean;
        }
        column[drawCount + b] = Math.sqrt(RIDGE_PENALTY);
        for (int a = 0; a < b; a++) {
          double projection = Vectors.computeDotProduct(columns[a], column);
          Vectors.addScaled(column, -projection, columns[a], column);
          Vectors.addScaled(weights[b], -projection, weights[a], weights[b]);
        }
        double inverseNorm = 1 / Math.sqrt(Vectors.computeDotProduct(column, column));
        Vectors.addScaled(column, inverseNorm - 1, column, column);
        Vectors.addScaled(weights[b], inverseNorm - 1, weights[b], weights[b]);
      }
      return new RegressionBasis(predictor, centre, inverseSd, columns, weights);
    }

    double computeExplainedSumOfSquares(double[] response) {
      double sum = 0;
      for (double[] column : columns) {
        double projection = Vectors.computeDotProduct(response, column);
        sum += projection * projection;
      }
      return sum;
    }

    Shear fitShear(int target, double[] response) {
      double[] coefficients = new double[BASIS_SIZE];
      for (int b = 0; b < BASIS_SIZE; b++) {
        Vectors.addScaled(
            coefficients,
            Vectors.computeDotProduct(response, columns[b]),
            weights[b],
            coefficients);
      }
      return new Shear(target, predictor, centre, inverseSd, coefficients);
    }
  }

  /** Every shear of a target precedes those of its predictors. */
  private final Shear[] shears;

  private ShearTransform(List<Shear> shears) {
    this.shears = shears.toArray(Shear[]::new);
  }

  private static double computeHyperbola(double t) {
    return Math.sqrt(SQUARED_KNOT_WIDTH + t * t);
  }

  /**
   * Fits the coordinates of the disjoint {@code blocks}, and converts {@code values} and {@code
   * gradients}, indexed by [coordinate][draw], to the new coordinates in place.
   */
  static ShearTransform fitAndApply(double[][] values, double[][] gradients, List<int[]> blocks) {
    List<Shear> shears = new ArrayList<>();
    for (int[] block : blocks) {
      List<RegressionBasis> bases = new ArrayList<>();
      for (int i = Math.max(1, block.length - MAX_PREDICTOR_COUNT); i < block.length; i++) {
        bases.add(RegressionBasis.of(block[i], values[block[i]]));
      }
      for (int target : block) {
        bases.removeIf(basis -> basis.predictor == target);
        fitTarget(target, bases, values, gradients, shears);
      }
    }
    return new ShearTransform(shears);
  }

  /**
   * Adds the shears of {@code target} to {@code shears}, by forward selection among {@code bases}.
   */
  private static void fitTarget(
      int target,
      List<RegressionBasis> bases,
      double[][] values,
      double[][] gradients,
      List<Shear> shears) {
    double[] x = values[target];
    double[] g = gradients[target];
    // The gradient has conditional mean zero, so it is a control variate. For a conditionally
    // normal
    // target, x + variance * g equals the conditional mean without sampling error.
    double variance = x.length / SkewTransform.computeCrossProduct(g, g);
    double[] response = new double[x.length];
    for (int shearCount = 0; shearCount < MAX_SHEARS_PER_TARGET; shearCount++) {
      Vectors.addScaled(
          x,
          -SkewTransform.computeCrossProduct(x, g) / SkewTransform.computeCrossProduct(g, g),
          g,
          response);
      double maxExplained =
          Math.max(
              MIN_EXPLAINED_VARIANCE * variance * x.length,
              MIN_CHI_SQUARED * SkewTransform.computeCrossProduct(response, response) / x.length);
      RegressionBasis bestBasis = null;
      for (RegressionBasis basis : bases) {
        double explained = basis.computeExplainedSumOfSquares(response);
        if (explained > maxExplained) {
          maxExplained = explained;
          bestBasis = basis;
        }
      }
      if (bestBasis == null) {
        return;
      }
      Shear shear = bestBasis.fitShear(target, response);
      for (int k = 0; k < x.length; k++) {
        double predictorValue = values[shear.predictor][k];
        x[k] -= shear.computeShift(predictorValue);
        gradients[shear.predictor][k] += g[k] * shear.computeSlope(predictorValue);
      }
      shears.add(shear);
    }
  }

  @Override
  public void applyTransform(double[] position) {
    for (int i = shears.length - 1; i >= 0; i--) {
      position[shears[i].target] += shears[i].computeShift(position[shears[i].predictor]);
    }
  }

  @Override
  public void applyInverse(double[] position) {
    for (Shear shear : shears) {
      position[shear.target] -= shear.computeShift(position[shear.predictor]);
    }
  }

  @Override
  public boolean isIdentity() {
    return shears.length == 0;
  }

  @Override
  public double transformLogDensity(
      double logDensity, double[] position, double[] original, double[] gradient) {
    for (Shear shear : shears) {
      gradient[shear.predictor] +=
          gradient[shear.target] * shear.computeSlope(original[shear.predictor]);
    }
    return logDensity;
  }
}
