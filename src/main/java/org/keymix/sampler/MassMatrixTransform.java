package org.keymix.sampler;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.keymix.math.SymmetricEigendecomposition;
import org.keymix.math.Vectors;

/**
 * The mass matrix (Stan's metric), as an affine map from whitened to original coordinates: dense in
 * the first {@code denseDimension} coordinates and diagonal in the rest. Sampling the whitened
 * density with an identity mass matrix is equivalent to sampling the original with this one. A
 * {@link SkewTransform} of the diagonal coordinates follows the affine map, and then a {@link
 * ShearTransform}.
 */
public final class MassMatrixTransform {
  private static final double FINITE_DIFFERENCE_STEP = 1e-5;

  /**
   * Lower bound on the absolute eigenvalues of the Hessian; corresponds to a standard deviation of
   * 2.
   */
  private static final double MIN_CURVATURE = 0.25;

  /** The weight of the regularisation target, in draws, when estimating from draws. */
  private static final double REGULARISATION_DRAW_COUNT = 5;

  /**
   * In a large model a few non-normal coordinates would set the step size of all. They are slowed
   * until their whitened gradient has this variance, which is 1 for a normal.
   */
  private static final double MAX_GRADIENT_VARIANCE = 1.2;

  private static final int MIN_DIMENSION_FOR_STIFFNESS_LIMIT = 5000;

  private final double[] centre;
  private final double[][] denseBlock;
  private final double[] diagonal;
  private final double logDeterminant;
  private final SkewTransform skew;
  private final ShearTransform shear;

  private MassMatrixTransform(
      double[] centre,
      double[][] denseBlock,
      double[] diagonal,
      double logDeterminant,
      SkewTransform skew,
      ShearTransform shear) {
    this.shear = shear;
    this.skew = skew;
    this.centre = centre;
    this.denseBlock = denseBlock;
    this.diagonal = diagonal;
    this.logDeterminant = logDeterminant;
  }

  /**
   * Whitens the first {@code denseDimension} coordinates by the Hessian at {@code point}; the rest
   * are not scaled.
   */
  public static MassMatrixTransform estimateFromHessian(
      LogDensity density, double[] point, int denseDimension) {
    double[] gradient = new double[point.length];
    double[] perturbedGradient = new double[point.length];
    double[] position = point.clone();
    density.computeLogDensity(position, gradient);
    double[][] negativeHessian = new double[denseDimension][denseDimension];
    for (int i = 0; i < denseDimension; i++) {
      position[i] += FINITE_DIFFERENCE_STEP;
      density.computeLogDensity(position, perturbedGradient);
      position[i] = point[i];
      for (int j = 0; j < denseDimension; j++) {
        double halfEntry = (gradient[j] - perturbedGradient[j]) / FINITE_DIFFERENCE_STEP / 2;
        negativeHessian[i][j] += halfEntry;
        negativeHessian[j][i] += halfEntry;
      }
    }
    SymmetricEigendecomposition decomposition = new SymmetricEigendecomposition(negativeHessian);
    DoubleUnaryOperator scale = value -> 1 / Math.sqrt(Math.max(Math.abs(value), MIN_CURVATURE));
    double[] diagonal = new double[point.length];
    Arrays.fill(diagonal, 1);
    return new MassMatrixTransform(
        point.clone(),
        decomposition.applyFunction(scale),
        diagonal,
        decomposition.computeTrace(value -> Math.log(scale.applyAsDouble(value))),
        SkewTransform.IDENTITY,
        ShearTransform.IDENTITY);
  }

  /**
   * Returns the transform that minimises the Fisher divergence from a standard normal, centred on
   * the mean. Its covariance C solves C cov(gradient) C = cov(draw), which is exact for a normal
   * density from far fewer draws than the sample covariance needs.
   *
   * @param blocks disjoint sets of diagonal coordinates, in which each may depend on the later ones
   */
  public static MassMatrixTransform estimateFromDraws(
      LogDensity density, List<double[]> draws, int denseDimension, List<int[]> blocks) {
    int n = density.getDimension();
    double[][] gradients = new double[draws.size()][n];
    for (int k = 0; k < gradients.length; k++) {
      density.computeLogDensity(draws.get(k), gradients[k]);
    }
    double[][] x = transposeMatrix(draws.toArray(double[][]::new));
    double[][] g = transposeMatrix(gradients);
    ShearTransform shear = ShearTransform.fitAndApply(x, g, blocks);
    SkewTransform skew = SkewTransform.fitAndApply(x, g, denseDimension);
    double[] mean = subtractRowMeans(x);
    double[] meanGradient = subtractRowMeans(g);
    double[] diagonal = new double[n];
    for (int i = denseDimension; i < n; i++) {
      diagonal[i] = estimateScale(x[i], g[i], n >= MIN_DIMENSION_FOR_STIFFNESS_LIMIT);
    }

    // Regularise towards the Hessian at the mean, by working in the coordinates that it whitens.
    double[][] hessianTransform =
        estimateFromHessian(
                skew.transformDensity(shear.transformDensity(density)), mean, denseDimension)
            .denseBlock;
    double[][] inverse =
        new SymmetricEigendecomposition(hessianTransform).applyFunction(value -> 1 / value);
    double[][] drawScatter = computeScatterMatrix(multiplyMatrices(inverse, x));
    SymmetricEigendecomposition gradientScatter =
        new SymmetricEigendecomposition(
            computeScatterMatrix(multiplyMatrices(hessianTransform, g)));
    double[][] root = gradientScatter.applyFunction(Math::sqrt);
    double[][] inverseRoot = gradientScatter.applyFunction(value -> 1 / Math.sqrt(value));
    double[][] middle =
        new SymmetricEigendecomposition(computeSandwichProduct(root, drawScatter))
            .applyFunction(Math::sqrt);
    SymmetricEigendecomposition covariance =
        new SymmetricEigendecomposition(
            computeSandwichProduct(hessianTransform, computeSandwichProduct(inverseRoot, middle)));
    MassMatrixTransform metric =
        new MassMatrixTransform(
            mean,
            covariance.applyFunction(value -> Math.sqrt(Math.abs(value))),
            diagonal,
            covariance.computeTrace(Math::log) / 2,
            skew,
            shear);
    // The gradient has expectation zero, so a Newton step removes most of the mean's sampling
    // error.
    double[] whitenedGradient = new double[n];
    double[] newtonStep = new double[n];
    metric.multiplyVector(meanGradient, whitenedGradient);
    metric.multiplyVector(whitenedGradient, newtonStep);
    Vectors.addScaled(metric.centre, 1, newtonStep, metric.centre);
    return metric;
  }

  /** Returns the scale of a diagonal coordinate, from its centred draws and gradients. */
  private static double estimateScale(double[] x, double[] g, boolean limitsStiffness) {
    double gradientSquares = Vectors.computeDotProduct(g, g);
    double scale =
        Math.sqrt(
            Math.sqrt(
                (Vectors.computeDotProduct(x, x) + REGULARISATION_DRAW_COUNT)
                    / (gradientSquares + REGULARISATION_DRAW_COUNT)));
    return limitsStiffness
        ? Math.min(scale, Math.sqrt(MAX_GRADIENT_VARIANCE * g.length / gradientSquares))
        : scale;
  }

  /** Returns the log determinant of the dense block. */
  public double getLogDeterminant() {
    return logDeterminant;
  }

  /**
   * Writes the original coordinates of {@code whitened} to {@code position}; zero maps to the
   * centre.
   */
  public void unwhitenPosition(double[] whitened, double[] position) {
    applyAffineMap(whitened, position);
    skew.applyTransform(position);
    shear.applyTransform(position);
  }

  private void applyAffineMap(double[] whitened, double[] position) {
    multiplyVector(whitened, position);
    Vectors.addScaled(position, 1, centre, position);
  }

  /** The inverse of {@link #unwhitenPosition}. */
  public double[] whitenPosition(double[] position) {
    double[] whitened = new double[position.length];
    double[] deviation = position.clone();
    shear.applyInverse(deviation);
    skew.applyInverse(deviation);
    Vectors.addScaled(deviation, -1, centre, deviation);
    new MassMatrixTransform(
            centre,
            new SymmetricEigendecomposition(denseBlock).applyFunction(value -> 1 / value),
            Arrays.stream(diagonal).map(value -> 1 / value).toArray(),
            -logDeterminant,
            SkewTransform.IDENTITY,
            ShearTransform.IDENTITY)
        .multiplyVector(deviation, whitened);
    return whitened;
  }

  /** Returns the density in whitened coordinates. */
  public LogDensity whitenDensity(LogDensity density) {
    double[] position = new double[centre.length];
    LogDensity unskewed = skew.transformDensity(shear.transformDensity(density));
    double[] unwhitenedGradient = new double[centre.length];
    return LogDensity.of(
        position.length,
        (whitened, gradient) -> {
          applyAffineMap(whitened, position);
          double value = unskewed.computeLogDensity(position, unwhitenedGradient);
          // The matrix is symmetric, so it also transforms the gradient.
          multiplyVector(unwhitenedGradient, gradient);
          return value;
        });
  }

  private void multiplyVector(double[] input, double[] output) {
    for (int i = 0; i < output.length; i++) {
      output[i] = diagonal[i] * input[i];
    }
    for (int i = 0; i < denseBlock.length; i++) {
      output[i] = Vectors.computeDotProduct(denseBlock[i], input);
    }
  }

  private static double[][] transposeMatrix(double[][] rows) {
    double[][] columns = new double[rows[0].length][];
    Arrays.setAll(columns, i -> Vectors.copyColumn(rows, i, new double[rows.length]));
    return columns;
  }

  /** Centres each row in place, and returns the means. */
  private static double[] subtractRowMeans(double[][] rows) {
    double[] means = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      means[i] = Vectors.sumRange(rows[i], 0, rows[i].length) / rows[i].length;
      for (int k = 0; k < rows[i].length; k++) {
        rows[i][k] -= means[i];
      }
    }
    return means;
  }

  private static double[][] computeScatterMatrix(double[][] columns) {
    double[][] scatter = new double[columns.length][columns.length];
    for (int i = 0; i < columns.length; i++) {
      for (int j = 0; j < columns.length; j++) {
        scatter[i][j] = Vectors.computeDotProduct(columns[i], columns[j]);
      }
      scatter[i][i] += REGULARISATION_DRAW_COUNT;
    }
    return scatter;
  }

  private static double[][] computeSandwichProduct(double[][] outer, double[][] inner) {
    return multiplyMatrices(multiplyMatrices(outer, inner), outer);
  }

  /**
   * Returns the product of {@code square} and the first {@code square.length} rows of {@code b}.
   */
  private static double[][] multiplyMatrices(double[][] square, double[][] b) {
    double[][] product = new double[square.length][b[0].length];
    for (int i = 0; i < square.length; i++) {
      for (int k = 0; k < square.length; k++) {
        Vectors.addScaled(product[i], square[i][k], b[k], product[i]);
      }
    }
    return product;
  }
}
