package org.keymix.math;

import java.util.Arrays;

/** The discrete Fourier transform for a fixed {@code size}, which must be a power of two. */
public final class FastFourierTransform {
  private final double[] cos;
  private final double[] sin;

  public FastFourierTransform(int size) {
    cos = new double[size / 2];
    sin = new double[size / 2];
    for (int i = 0; i < cos.length; i++) {
      cos[i] = Math.cos(2 * Math.PI * i / size);
      sin[i] = Math.sin(2 * Math.PI * i / size);
    }
  }

  /**
   * Returns, for each lag, the sum of x[i] x[i + lag] within {@code seriesCount} concatenated
   * series of equal length.
   */
  public static double[] computeLaggedProducts(double[] x, int seriesCount) {
    int length = x.length / seriesCount;
    int size = 4 * Integer.highestOneBit(length);
    FastFourierTransform fourier = new FastFourierTransform(size);
    double[] powerSpectrum = new double[size];
    for (int s = 0; s < seriesCount; s++) {
      double[] real = new double[size];
      double[] imaginary = new double[size];
      System.arraycopy(x, s * length, real, 0, length);
      fourier.transformInPlace(real, imaginary);
      for (int i = 0; i < size; i++) {
        powerSpectrum[i] += (real[i] * real[i] + imaginary[i] * imaginary[i]) / size;
      }
    }
    // The spectrum is real and even, so the forward transform also inverts it.
    fourier.transformInPlace(powerSpectrum, new double[size]);
    return Arrays.copyOf(powerSpectrum, length);
  }

  /** The radix-2 Cooley-Tukey transform, in place. */
  public void transformInPlace(double[] real, double[] imaginary) {
    int size = real.length;
    for (int i = 1; i < size; i++) {
      int j = Integer.reverse(i) >>> (Integer.numberOfLeadingZeros(size) + 1);
      if (i < j) {
        swapElements(real, i, j);
        swapElements(imaginary, i, j);
      }
    }
    for (int half = 1; half < size; half *= 2) {
      int twiddleStride = size / (2 * half);
      for (int start = 0; start < size; start += 2 * half) {
        for (int k = 0; k < half; k++) {
          int a = start + k;
          int b = a + half;
          double re = real[b] * cos[k * twiddleStride] + imaginary[b] * sin[k * twiddleStride];
          double im = imaginary[b] * cos[k * twiddleStride] - real[b] * sin[k * twiddleStride];
          real[b] = real[a] - re;
          imaginary[b] = imaginary[a] - im;
          real[a] += re;
          imaginary[a] += im;
        }
      }
    }
  }

  private static void swapElements(double[] x, int i, int j) {
    double temporary = x[i];
    x[i] = x[j];
    x[j] = temporary;
  }
}
