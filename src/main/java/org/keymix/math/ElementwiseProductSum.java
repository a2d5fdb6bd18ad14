package org.keymix.math;

import java.util.Arrays;

/**
 * A fixed sum of element-wise products, to be subtracted from an array. Each loop processes two
 * products: with one the loop overhead dominates, and the JIT does not vectorise four.
 */
public final class ElementwiseProductSum {
  private double[][] factors = new double[0][];

  /**
   * Adds the product of {@code a} and {@code b}. The arrays are stored by reference and read in
   * {@link #subtractFrom}.
   */
  public void addProduct(double[] a, double[] b) {
    factors = Arrays.copyOf(factors, factors.length + 2);
    factors[factors.length - 2] = a;
    factors[factors.length - 1] = b;
  }

  public void subtractFrom(double[] out) {
    double[][] f = factors;
    int k = 0;
    for (; k + 4 <= f.length; k += 4) {
      subtractProducts(out, f[k], f[k + 1], f[k + 2], f[k + 3]);
    }
    if (k < f.length) {
      subtractProducts(out, f[k], f[k + 1]);
    }
  }

  private static void subtractProducts(double[] out, double[] a, double[] b) {
    for (int i = 0; i < out.length; i++) {
      out[i] -= a[i] * b[i];
    }
  }

  private static void subtractProducts(
      double[] out, double[] a, double[] b, double[] c, double[] d) {
    for (int i = 0; i < out.length; i++) {
      out[i] -= a[i] * b[i] + c[i] * d[i];
    }
  }
}
