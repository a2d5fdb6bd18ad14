package org.keymix.math;

/** Vector operations on double arrays. */
public final class Vectors {
  private Vectors() {}

  public static double computeDotProduct(double[] a, double[] b) {
    // Two accumulators shorten the dependency chain of the additions.
    double even = 0;
    double odd = 0;
    int i = 0;
    for (; i + 1 < a.length; i += 2) {
      even += a[i] * b[i];
      odd += a[i + 1] * b[i + 1];
    }
    return even + odd + (i < a.length ? a[i] * b[i] : 0);
  }

  /** Returns the sum of {@code x} from index {@code from} (inclusive) to {@code to} (exclusive). */
  public static double sumRange(double[] x, int from, int to) {
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    int i = from;
    for (; i < to - 3; i += 4) {
      a += x[i];
      b += x[i + 1];
      c += x[i + 2];
      d += x[i + 3];
    }
    for (; i < to; i++) {
      a += x[i];
    }
    return (a + b) + (c + d);
  }

  /** Sets {@code output = base + scale * direction}; {@code output} may alias either input. */
  public static void addScaled(double[] base, double scale, double[] direction, double[] output) {
    for (int i = 0; i < output.length; i++) {
      output[i] = base[i] + scale * direction[i];
    }
  }

  /**
   * Copies the predictors of the group or draw at {@code index} into {@code point}, and returns
   * {@code point}.
   */
  public static double[] copyColumn(double[][] eta, int index, double[] point) {
    for (int q = 0; q < point.length; q++) {
      point[q] = eta[q][index];
    }
    return point;
  }
}
