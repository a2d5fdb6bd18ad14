package org.keymix.sampler;

/** An invertible map from new coordinates to the original coordinates of a log density. */
interface CoordinateTransform {
  boolean isIdentity();

  /** Converts {@code position} from the new to the original coordinates, in place. */
  void applyTransform(double[] position);

  /** The inverse of {@link #applyTransform}. */
  void applyInverse(double[] position);

  /**
   * Converts {@code gradient} to the new coordinates in place, and returns {@code logDensity} plus
   * the log-Jacobian. {@code original} is {@code position} in the original coordinates.
   */
  double transformLogDensity(
      double logDensity, double[] position, double[] original, double[] gradient);

  /** Returns {@code density} in the new coordinates. */
  default LogDensity transformDensity(LogDensity density) {
    if (isIdentity()) {
      return density;
    }
    double[] original = new double[density.getDimension()];
    return LogDensity.of(
        original.length,
        (position, gradient) -> {
          System.arraycopy(position, 0, original, 0, original.length);
          applyTransform(original);
          return transformLogDensity(
              density.computeLogDensity(original, gradient), position, original, gradient);
        });
  }
}
