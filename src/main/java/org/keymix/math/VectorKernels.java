package org.keymix.math;

/**
 * Array arithmetic in loops simple enough for the JIT to vectorise. They use only operations whose
 * results IEEE 754 specifies exactly, so results do not depend on the JIT's compilation state.
 */
public final class VectorKernels {
  private static final double EXP_LIMIT = 700;

  /** Above this |t|, exp(-|t|) is at the level of the rounding error of 1. */
  private static final double SOFTPLUS_LIMIT = 36;

  private VectorKernels() {}

  /**
   * Sets {@code out} to exp({@code in}) for the first {@code n} values; the arrays may alias. The
   * relative error is below 1e-12 for |x| up to 100 and 1e-10 up to 250. Arguments are clamped to
   * ±700.
   */
  public static void computeExp(double[] in, double[] out, int n) {
    // exp(x) = exp(x / 2048)^2048, the root by Taylor's series.
    reduceExpArgument(in, out, n);
    evaluateExpSeries(out, n);
    raiseToPower8(out, n);
    raiseToPower256(out, n);
  }

  /**
   * Sets {@code softplus} to log(1 + exp(t)) and {@code logistic} to its derivative, each with an
   * absolute error below 2e-10. The three arrays must not alias.
   */
  public static void computeSoftplus(double[] t, double[] softplus, double[] logistic, int n) {
    computeReducedNegativeExp(t, softplus, n);
    raiseToPower256(softplus, n);
    computeLogistic(t, softplus, logistic, n);
    addLog1p(t, softplus, n);
  }

  /** Computes log(1 + exp(t)) for a scalar. */
  public static double computeSoftplus(double t) {
    return Math.max(t, 0) + Math.log1p(Math.exp(-Math.abs(t)));
  }

  public static double computeLogistic(double t) {
    return 1 / (1 + Math.exp(-t));
  }

  private static void reduceExpArgument(double[] in, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = Math.max(-EXP_LIMIT, Math.min(in[i], EXP_LIMIT)) * (1.0 / 2048);
    }
  }

  private static void evaluateExpSeries(double[] x, int n) {
    for (int i = 0; i < n; i++) {
      double r = x[i];
      double s = r * r;
      double highOrderTerms = 1.0 / 720 + r * (1.0 / 5040) + s * (1.0 / 40320);
      x[i] =
          1
              + r
              + s
                  * (1.0 / 2
                      + r * (1.0 / 6)
                      + s * (1.0 / 24 + r * (1.0 / 120) + s * highOrderTerms));
    }
  }

  private static void raiseToPower8(double[] x, int n) {
    for (int i = 0; i < n; i++) {
      double e = x[i] * x[i];
      e *= e;
      x[i] = e * e;
    }
  }

  // exp(-min(|t|, SOFTPLUS_LIMIT) / 256) by Taylor's series. The minimum is computed with abs,
  // which is faster than Math.min.
  private static void computeReducedNegativeExp(double[] t, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      double magnitude = Math.abs(t[i]);
      double r = (Math.abs(magnitude - SOFTPLUS_LIMIT) - magnitude - SOFTPLUS_LIMIT) * (0.5 / 256);
      out[i] = 1 + r * (1 + r * (1.0 / 2 + r * (1.0 / 6 + r * (1.0 / 24))));
    }
  }

  private static void raiseToPower256(double[] x, int n) {
    for (int i = 0; i < n; i++) {
      double e = x[i];
      e *= e;
      e *= e;
      e *= e;
      e *= e;
      e *= e;
      e *= e;
      e *= e;
      x[i] = e * e;
    }
  }

  // With e = exp(-|t|), the logistic is 1/2 + sign(t) (1 - e) / (1 + e) / 2.
  private static void computeLogistic(double[] t, double[] e, double[] out, int n) {
    for (int i = 0; i < n; i++) {
      out[i] = 0.5 + 0.5 * t[i] * (1 - e[i]) / ((Math.abs(t[i]) + 1e-300) * (1 + e[i]));
    }
  }

  // max(t, 0) + log(1 + e), where log(1 + e) = 2 atanh(s) for s = e / (2 + e). The polynomial
  // interpolates 2 atanh(s) / s at the Chebyshev points of s^2 in [0, 1/9].
  private static void addLog1p(double[] t, double[] e, int n) {
    for (int i = 0; i < n; i++) {
      double s = e[i] / (2 + e[i]);
      double v = s * s;
      double w = v * v;
      double highOrderTerms =
          0.399987112466 + v * 0.286202073951 + w * (0.213985607859 + v * 0.243939066726);
      e[i] =
          0.5 * (t[i] + Math.abs(t[i]))
              + s * (1.999999999809 + v * 0.666666790265 + w * highOrderTerms);
    }
  }
}
