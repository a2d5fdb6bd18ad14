package org.keymix.sampler;

/**
 * Step size adaptation by dual averaging, towards a target acceptance rate (Hoffman and Gelman
 * 2014, section 3.2).
 */
public final class DualAveraging {
  // The paper uses gamma = 0.05 and shrinks towards 10 times the initial step size. A whitened
  // density needs less exploration, and the larger gamma converges within a few dozen iterations.
  private static final double SHRINKAGE = 0.15;
  private static final double ITERATION_OFFSET = 10;
  private static final double DECAY_EXPONENT = 0.75;

  private final double logMaxStepSize;
  private final double targetAcceptanceRate;
  private final double logInitialStepSize;
  private double logStepSize;
  private double logAveragedStepSize;
  private double meanAcceptanceError;
  private int iterationCount;

  public DualAveraging(double initialStepSize, double maxStepSize, double targetAcceptance) {
    logMaxStepSize = Math.log(maxStepSize);
    targetAcceptanceRate = targetAcceptance;
    logInitialStepSize = Math.log(Math.min(initialStepSize, maxStepSize));
    logStepSize = logInitialStepSize;
    logAveragedStepSize = logInitialStepSize;
  }

  /** Returns the step size for the next warm-up iteration. */
  public double getStepSize() {
    return Math.exp(logStepSize);
  }

  /** Returns the step size for sampling after warm-up. */
  public double getAveragedStepSize() {
    return Math.exp(logAveragedStepSize);
  }

  public void updateStepSize(double acceptance) {
    iterationCount++;
    meanAcceptanceError +=
        (targetAcceptanceRate - acceptance - meanAcceptanceError)
            / (iterationCount + ITERATION_OFFSET);
    logStepSize =
        Math.min(
            logMaxStepSize,
            logInitialStepSize - Math.sqrt(iterationCount) / SHRINKAGE * meanAcceptanceError);
    logAveragedStepSize +=
        (logStepSize - logAveragedStepSize) * Math.pow(iterationCount, -DECAY_EXPONENT);
  }
}
