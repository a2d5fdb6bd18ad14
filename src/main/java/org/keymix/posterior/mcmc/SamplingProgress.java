package org.keymix.posterior.mcmc;

import org.keymix.run.Monitor;
import org.keymix.run.RemainingTime;

/**
 * Reports the progress of one run of a fit's chains. The stage is empty for the first run; for a
 * later one it gives the remaining time and the reason. Thread-safe.
 */
final class SamplingProgress {
  private static final int REPORT_INTERVAL = 50;

  private final Monitor monitor;
  private final String modelName;
  private final String reason;
  private final long totalIterationCount;
  private final RemainingTime remainingTime =
      new RemainingTime(System::nanoTime, /* firstUpdateSeconds= */ 0, /* maxUpdateCount= */ 20);
  private long iterationCount;
  private String stage = "";

  SamplingProgress(Monitor monitor, String modelName, String reason, long totalIterationCount) {
    this.monitor = monitor;
    this.modelName = modelName;
    this.reason = reason;
    this.totalIterationCount = totalIterationCount;
  }

  /** Counts one iteration of one chain, and throws if the run has been cancelled. */
  synchronized void recordIteration() {
    monitor.check();
    if (++iterationCount % REPORT_INTERVAL == 0) {
      if (!reason.isEmpty()) {
        remainingTime
            .pollEstimate(iterationCount, totalIterationCount)
            .ifPresent(
                estimate -> stage = "Extending %s, %s: %s".formatted(modelName, estimate, reason));
      }
      monitor.progress(stage, (double) iterationCount / totalIterationCount);
    }
  }
}
