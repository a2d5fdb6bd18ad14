package org.keymix.model.family;

/** A family of intervals, which can be renormalised to the trimming limits. */
public interface DurationFamily extends BaseFamily {
  /** The probability mass between two limits, vectorised over groups or draws. Not thread-safe. */
  interface IntervalMass {
    /**
     * Writes each element's probability to {@code mass}, and its gradient with respect to each
     * predictor to {@code gradient}.
     */
    void computeMass(double[][] eta, double[] mass, double[][] gradient);
  }

  /**
   * Creates an evaluator for {@code size} groups or draws. {@code lower} and {@code upper} are on
   * the scale of beta.
   */
  IntervalMass createIntervalMass(double lower, double upper, int size);

  /** Returns the minimum mass that is accurate despite rounding error. */
  double getMinAccurateMass();
}
