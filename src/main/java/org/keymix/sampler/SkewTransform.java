package org.keymix.sampler;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Vectors;

/**
 * Makes skewed coordinates approximately normal, each by its own monotone map. The logit of a rare
 * event is an example: the data bound it steeply from above, and only the prior from below.
 */
final class SkewTransform implements CoordinateTransform {
  static final SkewTransform IDENTITY = new SkewTransform(List.of());

  /** A coordinate is transformed only if that lowers its {@link #computeMisfit} by this much. */
  private static final double MIN_MISFIT_REDUCTION = 0.04;

  private static final double[] SKEWS = {0.2, 0.35, 0.5, 0.62, 0.72, 0.8};

  /** The candidate centres, in SDs from the mean towards the steep side. */
  private static final double[] CENTRE_OFFSETS = {0, 0.4, 0.8};

  private static final double WIDTH_IN_SDS = 0.8;

  /**
   * The hyperbola x = centre + width (y + skew (sqrt(1 + y^2) - 1)), with |skew| < 1. Its slope
   * changes from width (1 - skew) to width (1 + skew).
   */
  private record Hyperbola(int index, double centre, double width, double skew) {
    double computeValue(double y) {
      return centre + width * (y + skew * (Math.sqrt(1 + y * y) - 1));
    }

    double computeInverse(double x) {
      double t = (x - centre) / width + skew;
      return (t - skew * Math.sqrt(t * t + 1 - skew * skew)) / (1 - skew * skew);
    }

    double computeSlope(double y) {
      return width * (1 + skew * y / Math.sqrt(1 + y * y));
    }

    /** Converts the {@code gradient} with respect to x, and adds that of the log-Jacobian. */
    double transformGradient(double y, double gradient) {
      double slope = computeSlope(y);
      return gradient * slope + width * skew / ((1 + y * y) * Math.sqrt(1 + y * y) * slope);
    }

    void transformDraws(double[] values, double[] gradients) {
      for (int k = 0; k < values.length; k++) {
        values[k] = computeInverse(values[k]);
        gradients[k] = transformGradient(values[k], gradients[k]);
      }
    }
  }

  private final Hyperbola[] maps;

  private SkewTransform(List<Hyperbola> maps) {
    this.maps = maps.toArray(Hyperbola[]::new);
  }

  /**
   * Fits the coordinates from {@code firstIndex} on, and converts {@code values} and {@code
   * gradients}, indexed by [coordinate][draw], to the new coordinates in place.
   */
  static SkewTransform fitAndApply(double[][] values, double[][] gradients, int firstIndex) {
    List<Hyperbola> maps = new ArrayList<>();
    for (int i = firstIndex; i < values.length; i++) {
      Hyperbola map = fitHyperbola(i, values[i], gradients[i]);
      if (map != null) {
        map.transformDraws(values[i], gradients[i]);
        maps.add(map);
      }
    }
    return new SkewTransform(maps);
  }

  private static @Nullable Hyperbola fitHyperbola(int index, double[] values, double[] gradients) {
    double minMisfit = computeMisfit(values, gradients) - MIN_MISFIT_REDUCTION;
    if (!(minMisfit > 0)) {
      return null;
    }
    double mean = Vectors.sumRange(values, 0, values.length) / values.length;
    double sd = Math.sqrt(computeCrossProduct(values, values) / values.length);
    double thirdMoment = 0;
    for (double value : values) {
      thirdMoment += (value - mean) * (value - mean) * (value - mean);
    }
    double sign = Math.signum(thirdMoment);
    Hyperbola bestMap = null;
    for (double skew : SKEWS) {
      for (double offset : CENTRE_OFFSETS) {
        Hyperbola map =
            new Hyperbola(index, mean - sign * offset * sd, WIDTH_IN_SDS * sd, sign * skew);
        double[] newValues = values.clone();
        double[] newGradients = gradients.clone();
        map.transformDraws(newValues, newGradients);
        double misfit = computeMisfit(newValues, newGradients);
        if (misfit < minMisfit) {
          minMisfit = misfit;
          bestMap = map;
        }
      }
    }
    return bestMap;
  }

  /**
   * Returns the Fisher divergence from the nearest normal: 2 / |correlation| - 2, which is zero if
   * the gradient is linear in the value.
   */
  private static double computeMisfit(double[] values, double[] gradients) {
    return 2
            * Math.sqrt(
                computeCrossProduct(values, values) * computeCrossProduct(gradients, gradients))
            / Math.abs(computeCrossProduct(values, gradients))
        - 2;
  }

  /** Returns the sum of the products of the deviations from the means. */
  static double computeCrossProduct(double[] a, double[] b) {
    return Vectors.computeDotProduct(a, b)
        - Vectors.sumRange(a, 0, a.length) * Vectors.sumRange(b, 0, b.length) / a.length;
  }

  @Override
  public void applyTransform(double[] position) {
    for (Hyperbola map : maps) {
      position[map.index] = map.computeValue(position[map.index]);
    }
  }

  @Override
  public void applyInverse(double[] position) {
    for (Hyperbola map : maps) {
      position[map.index] = map.computeInverse(position[map.index]);
    }
  }

  @Override
  public boolean isIdentity() {
    return maps.length == 0;
  }

  @Override
  public double transformLogDensity(
      double logDensity, double[] position, double[] original, double[] gradient) {
    for (Hyperbola map : maps) {
      logDensity += Math.log(map.computeSlope(position[map.index]));
      gradient[map.index] = map.transformGradient(position[map.index], gradient[map.index]);
    }
    return logDensity;
  }
}
