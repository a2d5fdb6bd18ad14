package org.keymix.posterior.predictive;

import org.keymix.model.design.Model;
import org.keymix.model.family.RowGroups;

/**
 * Evenly spaced points on ln(offset + y), extending {@code MARGIN_POINTS} beyond the data on both
 * sides.
 *
 * @param offset 1 for counts, and 0 for durations
 */
public record LogGrid(double offset, double start, double step) {
  public static final int POINT_COUNT = 96;

  private static final int MARGIN_POINTS = 8;

  public static LogGrid of(Model model) {
    RowGroups groups = model.getGroups();
    double minValue = Double.POSITIVE_INFINITY;
    double maxValue = 1;
    for (int group = 0; group < groups.getGroupCount(); group++) {
      double[] values = groups.getDistinctValues(group);
      minValue = Math.min(minValue, values[0]);
      maxValue = Math.max(maxValue, values[values.length - 1]);
    }
    double offset = model.getSpec().preset().isCount() || minValue <= 0 ? 1 : 0;
    double logMin = Math.log(offset + Math.max(minValue, 0));
    double step =
        Math.max(Math.log(offset + maxValue) - logMin, 0.1) / (POINT_COUNT - 1 - 2 * MARGIN_POINTS);
    return new LogGrid(offset, logMin - MARGIN_POINTS * step, step);
  }

  /** Returns the response at {@code position}, which may be fractional. */
  public double toValue(double position) {
    return Math.exp(start + position * step) - offset;
  }

  public double[] computeValues() {
    double[] values = new double[POINT_COUNT];
    for (int i = 0; i < POINT_COUNT; i++) {
      values[i] = toValue(i);
    }
    return values;
  }

  /** Returns the fractional grid index of {@code y}, or NaN if {@code offset + y} is negative. */
  public double toPosition(double y) {
    return (Math.log(offset + y) - start) / step;
  }

  /**
   * Linear binning: splits {@code weight} between the two nearest points. Ignores {@code y} outside
   * the grid.
   */
  public void addMass(double y, double weight, double[] masses) {
    double position = toPosition(y);
    if (position >= 0 && position < POINT_COUNT - 1) {
      int lowerIndex = (int) position;
      masses[lowerIndex] += weight * (lowerIndex + 1 - position);
      masses[lowerIndex + 1] += weight * (position - lowerIndex);
    }
  }

  /** A normal kernel at distances of 0, 1, 2, ... steps, which smooths masses into a density. */
  public double[] buildKernel(double bandwidth) {
    double bandwidthInSteps = Math.max(bandwidth / step, 1);
    double[] kernel = new double[(int) Math.ceil(4 * bandwidthInSteps) + 1];
    for (int i = 0; i < kernel.length; i++) {
      kernel[i] =
          Math.exp(-0.5 * i * i / (bandwidthInSteps * bandwidthInSteps))
              / (bandwidthInSteps * step * Math.sqrt(2 * Math.PI));
    }
    return kernel;
  }

  public static float[] smoothMasses(double[] masses, double[] kernel) {
    float[] density = new float[POINT_COUNT];
    for (int i = 0; i < POINT_COUNT; i++) {
      double sum = 0;
      for (int j = Math.max(0, i - kernel.length + 1);
          j < Math.min(POINT_COUNT, i + kernel.length);
          j++) {
        sum += masses[j] * kernel[Math.abs(i - j)];
      }
      density[i] = roundDensity(sum);
    }
    return density;
  }

  /**
   * Rounds to five decimals, which exceeds the resolution of a figure and keeps the stored results
   * small.
   */
  public static float roundDensity(double density) {
    return (float) (Math.rint(density * 1e5) / 1e5);
  }
}
