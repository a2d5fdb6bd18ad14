package org.keymix.math;

/**
 * The log rising factorial, log Γ(a + y) - log Γ(a), for one base a and many counts y. Subtracting
 * two log gammas would cause catastrophic cancellation at large negative binomial shapes.
 */
public final class LogRisingFactorial {
  /** At or above this argument, Stirling's series is accurate to 1e-12. */
  private static final int MIN_STIRLING_ARGUMENT = 10;

  // Cumulative sums over the first prefixLength factors, until base + prefixLength reaches
  // MIN_STIRLING_ARGUMENT.
  private final double[] prefixValues = new double[MIN_STIRLING_ARGUMENT + 1];
  private final double[] prefixDerivatives = new double[MIN_STIRLING_ARGUMENT + 1];
  private int prefixLength;

  private double base;
  private double logStart;
  private double startValue;
  private double startDerivative;
  private double lastDerivative;

  public void setBase(double a) {
    base = a;
    for (prefixLength = 0; a + prefixLength < MIN_STIRLING_ARGUMENT; prefixLength++) {
      prefixValues[prefixLength + 1] = prefixValues[prefixLength] + Math.log(a + prefixLength);
      prefixDerivatives[prefixLength + 1] =
          prefixDerivatives[prefixLength] + 1 / (a + prefixLength);
    }
    logStart = Math.log(a + prefixLength);
    startValue = prefixValues[prefixLength] - evaluateStirlingSeries(1 / (a + prefixLength));
    startDerivative =
        prefixDerivatives[prefixLength] - evaluateDigammaSeries(1 / (a + prefixLength));
  }

  public double getBase() {
    return base;
  }

  public double computeValue(double y) {
    if (y <= prefixLength) {
      lastDerivative = prefixDerivatives[(int) y];
      return prefixValues[(int) y];
    }
    double logRatio = Math.log1p((y - prefixLength) / (base + prefixLength));
    double inverse = 1 / (base + y);
    lastDerivative = startDerivative + logRatio + evaluateDigammaSeries(inverse);
    return startValue
        + (base + y - 0.5) * logRatio
        + (y - prefixLength) * (logStart - 1)
        + evaluateStirlingSeries(inverse);
  }

  /**
   * Returns the derivative, with respect to the base, of the last result of {@link #computeValue}.
   */
  public double getLastDerivative() {
    return lastDerivative;
  }

  // The series in r = 1 / x for log Γ(x) - ((x - 1/2) log x - x + log(2 π) / 2).
  private static double evaluateStirlingSeries(double r) {
    double s = r * r;
    return r * (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680))));
  }

  // The series for digamma(x) - log x.
  private static double evaluateDigammaSeries(double r) {
    double s = r * r;
    return -r / 2 - s * (1.0 / 12 - s * (1.0 / 120 - s * (1.0 / 252 - s * (1.0 / 240))));
  }
}
