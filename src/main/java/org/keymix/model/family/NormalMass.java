package org.keymix.model.family;

import org.keymix.math.VectorKernels;

/**
 * The probability mass of normal distributions between two limits, in loops that the JIT
 * vectorises. A tail probability is the density times Mills's ratio, so it has ten significant
 * digits even in the extreme tails. Not thread-safe.
 */
public final class NormalMass {
  /** At this z-score, the density is close to the smallest positive double. */
  private static final double MAX_ABS_Z = 37;

  private static final double SHIFT = 5;

  /**
   * (z + 5) times Mills's ratio, interpolated to 2e-12 at the Chebyshev points of (z - 5) / (z + 5)
   * for z up to 37. The highest power comes first.
   */
  private static final double[] MILLS_RATIO_COEFFICIENTS = {
    -1.6180679171003e-06, -5.2863247533708e-06, 1.1928778288182e-05, 4.0839714982282e-05,
    -1.2652461691912e-04, -1.4865466938372e-04, 1.3666829207210e-03, -1.9999162411422e-03,
    -7.5034864822451e-03, 5.2125478920629e-02, -1.7325470798702e-01, 4.1364471892501e-01,
    -7.8591107704394e-01, 1.2415470614347e+00, -1.6678665951636e+00, 1.9280810471541e+00
  };

  /**
   * A limit's z-score under each normal, the standard normal density at that z, and the smaller
   * tail probability.
   */
  private record StandardisedLimit(double bound, double[] z, double[] density, double[] tail) {
    StandardisedLimit(double bound, int size) {
      this(bound, new double[size], new double[size], new double[size]);
    }
  }

  private final StandardisedLimit lower;
  private final StandardisedLimit upper;
  private final double[] inverseSd;
  private final double[] ratio;

  public NormalMass(double lower, double upper, int size) {
    this.lower = new StandardisedLimit(lower, size);
    this.upper = new StandardisedLimit(upper, size);
    inverseSd = new double[size];
    ratio = new double[size];
  }

  /**
   * Writes the {@code mass} of each normal, and its derivatives with respect to the mean and log
   * sigma.
   */
  public void computeMass(
      double[] mean,
      double[] precision,
      double[] mass,
      double[] meanGradient,
      double[] logSigmaGradient) {
    computeSquareRoots(precision, inverseSd);
    updateLimit(lower, mean);
    updateLimit(upper, mean);
    for (int i = 0; i < mass.length; i++) {
      double a = lower.z[i];
      double b = upper.z[i];
      double lowerTail = lower.tail[i];
      double upperTail = upper.tail[i];
      mass[i] =
          b < 0 ? upperTail - lowerTail : a > 0 ? lowerTail - upperTail : 1 - lowerTail - upperTail;
      meanGradient[i] = (lower.density[i] - upper.density[i]) * inverseSd[i];
      logSigmaGradient[i] = a * lower.density[i] - b * upper.density[i];
    }
  }

  private void updateLimit(StandardisedLimit limit, double[] mean) {
    computeZScores(limit.bound, mean, inverseSd, limit.z);
    computeStandardLogDensity(limit.z, limit.density);
    VectorKernels.computeExp(limit.density, limit.density, mean.length);
    initialisePolynomial(limit.z, ratio, limit.tail);
    for (int k = 0; k < MILLS_RATIO_COEFFICIENTS.length; k += 4) {
      applyHornerSteps(
          ratio,
          MILLS_RATIO_COEFFICIENTS[k],
          MILLS_RATIO_COEFFICIENTS[k + 1],
          MILLS_RATIO_COEFFICIENTS[k + 2],
          MILLS_RATIO_COEFFICIENTS[k + 3],
          limit.tail);
    }
    computeTailProbability(ratio, limit.density, limit.tail);
  }

  private static void computeSquareRoots(double[] in, double[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] = Math.sqrt(in[i]);
    }
  }

  private static void computeZScores(double bound, double[] mean, double[] inverseSd, double[] z) {
    for (int i = 0; i < z.length; i++) {
      z[i] = Math.max(-MAX_ABS_Z, Math.min((bound - mean[i]) * inverseSd[i], MAX_ABS_Z));
    }
  }

  private static void computeStandardLogDensity(double[] z, double[] out) {
    for (int i = 0; i < z.length; i++) {
      out[i] = -0.5 * z[i] * z[i] - NormalFamily.LOG_SQRT_TWO_PI;
    }
  }

  private static void initialisePolynomial(double[] z, double[] ratio, double[] sum) {
    for (int i = 0; i < z.length; i++) {
      ratio[i] = (Math.abs(z[i]) - SHIFT) / (Math.abs(z[i]) + SHIFT);
      sum[i] = 0;
    }
  }

  private static void applyHornerSteps(
      double[] x, double a, double b, double c, double d, double[] sum) {
    for (int i = 0; i < x.length; i++) {
      sum[i] = (((sum[i] * x[i] + a) * x[i] + b) * x[i] + c) * x[i] + d;
    }
  }

  // 1 / (z + 5) = (1 - ratio) / 10.
  private static void computeTailProbability(double[] ratio, double[] density, double[] tail) {
    for (int i = 0; i < ratio.length; i++) {
      tail[i] *= density[i] * (1 - ratio[i]) * (0.5 / SHIFT);
    }
  }
}
