package org.keymix.sampler;

import java.util.function.ToDoubleBiFunction;

/** A differentiable, unnormalised log density on R^n. */
public interface LogDensity {
  int getDimension();

  /**
   * Returns the log density at {@code position} and writes {@code gradient}. NaN is treated as zero
   * density.
   */
  double computeLogDensity(double[] position, double[] gradient);

  /** Returns the density that {@code function} computes from a position and a gradient array. */
  static LogDensity of(int dimension, ToDoubleBiFunction<double[], double[]> function) {
    return new LogDensity() {
      @Override
      public int getDimension() {
        return dimension;
      }

      @Override
      public double computeLogDensity(double[] position, double[] gradient) {
        return function.applyAsDouble(position, gradient);
      }
    };
  }
}
