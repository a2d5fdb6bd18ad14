package org.keymix.math;

/**
 * Single-precision approximations, in loops that the JIT vectorises with twice as many lanes as
 * those of {@link VectorKernels}. Each operates on the first {@code n} values.
 */
public final class FloatKernels {
  private FloatKernels() {}

  /**
   * Sets {@code smallerOdds} to exp(-|t|) and {@code logistic} to 1 / (1 + exp(-t)), each with an
   * absolute error below 2e-6.
   */
  public static void computeLogistic(float[] t, float[] smallerOdds, float[] logistic, int n) {
    // exp(|t|) is the 16th power of a Taylor series, and may overflow to infinity.
    for (int i = 0; i < n; i++) {
      float r = Math.abs(t[i]) * (1f / 16);
      float e = 1 + r * (1 + r * (1f / 2 + r * (1f / 6 + r * (1f / 24 + r * (1f / 120)))));
      e *= e;
      e *= e;
      e *= e;
      smallerOdds[i] = 1 / (e * e);
    }
    combineOdds(t, smallerOdds, logistic, n);
  }

  private static void combineOdds(float[] t, float[] e, float[] logistic, int n) {
    for (int i = 0; i < n; i++) {
      logistic[i] = 0.5f + 0.5f * t[i] * (1 - e[i]) / ((Math.abs(t[i]) + 1e-30f) * (1 + e[i]));
    }
  }

  /**
   * Sets {@code softplus} to log(1 + exp(t)), given the {@code smallerOdds} of {@link
   * #computeLogistic}. The approximation's absolute error is below 1e-5.
   */
  public static void computeSoftplus(float[] t, float[] smallerOdds, float[] softplus, int n) {
    // The polynomial interpolates log(1 + e) / e at the Chebyshev points of [0, 1].
    for (int i = 0; i < n; i++) {
      float e = smallerOdds[i];
      float highOrderTerms =
          0.32484958f + e * (-0.20907953f + e * (0.10013973f + e * -0.023443656f));
      softplus[i] =
          0.5f * (t[i] + Math.abs(t[i]))
              + e * (0.9999906f + e * (-0.49931467f + e * highOrderTerms));
    }
  }

  public static void multiplyInPlace(float[] target, float[] factors, int n) {
    for (int i = 0; i < n; i++) {
      target[i] *= factors[i];
    }
  }
}
