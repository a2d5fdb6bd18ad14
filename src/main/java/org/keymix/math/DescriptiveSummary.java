package org.keymix.math;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/**
 * Descriptive statistics of the finite values of a sample. A statistic is NaN if {@code count} is
 * too small for it.
 */
public record DescriptiveSummary(int count, double mean, double sd, double min, double max) {
  public static DescriptiveSummary of(DoubleStream stream) {
    double[] values = stream.filter(Double::isFinite).toArray();
    if (values.length == 0) {
      return new DescriptiveSummary(0, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }
    DoubleSummaryStatistics summary = Arrays.stream(values).summaryStatistics();
    return new DescriptiveSummary(
        values.length,
        SampleStatistics.computeMean(values),
        SampleStatistics.computeSd(values),
        summary.getMin(),
        summary.getMax());
  }
}
