package org.keymix.model.family;

import org.keymix.math.Vectors;

/**
 * A family of counts. Count data have few rows, so the pointwise density uses the scalar formula.
 */
interface CountFamily extends BaseFamily {
  @Override
  default PointwiseDensity createPointwiseDensity(double[][] eta, double trials) {
    double[] point = new double[eta.length];
    return (y, out) -> {
      for (int draw = 0; draw < eta[0].length; draw++) {
        out[draw] = computeLogDensity(y, trials, Vectors.copyColumn(eta, draw, point));
      }
    };
  }

  static boolean isCount(double value) {
    return value >= 0 && Double.isFinite(value) && value == Math.rint(value);
  }
}
