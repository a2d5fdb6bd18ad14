package org.keymix.math;

import java.util.Arrays;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Quantile;
import org.apache.commons.statistics.descriptive.StandardDeviation;

/** Moments and quantiles of a sample. A statistic is NaN if the sample is too small for it. */
public final class SampleStatistics {
  private static final Quantile QUANTILE =
      Quantile.withDefaults().with(Quantile.EstimationMethod.HF7).withCopy(true);

  private SampleStatistics() {}

  public static double computeMean(double[] x) {
    return Mean.of(x).getAsDouble();
  }

  /** The SD with denominator n - 1. */
  public static double computeSd(double[] x) {
    return x.length < 2 ? Double.NaN : StandardDeviation.of(x).getAsDouble();
  }

  /** The standard error of the mean of independent values: SD / sqrt(n). */
  public static double computeStandardError(double[] x) {
    return computeSd(x) / Math.sqrt(x.length);
  }

  /** The quantiles of unsorted {@code x} by definition 7 of Hyndman and Fan (1996), R's default. */
  public static double[] computeQuantiles(double[] x, double... probabilities) {
    return QUANTILE.evaluate(x, probabilities);
  }

  public static double[] copySorted(double[] x) {
    double[] copy = x.clone();
    Arrays.sort(copy);
    return copy;
  }

  /**
   * The same quantile of a sorted sample, for the convergence diagnostics. It rounds as R does: the
   * last bit of the median decides a tie between folded ranks, which affects R-hat and therefore
   * when sampling stops.
   */
  public static double computeQuantile(double[] sorted, double p) {
    double position = p * (sorted.length - 1);
    int lowerIndex = (int) position;
    double fraction = position - lowerIndex;
    double low = sorted[lowerIndex];
    double high = sorted[Math.min(lowerIndex + 1, sorted.length - 1)];
    return low == high ? low : (1 - fraction) * low + fraction * high;
  }
}
