package org.keymix.simulation.power;

import java.util.function.LongSupplier;
import org.keymix.run.Monitor;
import org.keymix.run.RemainingTime;

/** Reports the number of completed studies and the estimated remaining time. */
final class RemainingTimeReporter {
  private final Monitor monitor;
  private final RemainingTime remainingTime;
  private final int totalCount;
  private final int resumedCount;
  private int completedCount;
  private String message;

  RemainingTimeReporter(Monitor monitor, LongSupplier nanoClock, int totalCount, int resumedCount) {
    this.monitor = monitor;
    this.totalCount = totalCount;
    this.resumedCount = resumedCount;
    remainingTime =
        new RemainingTime(nanoClock, /* firstUpdateSeconds= */ 10, /* maxUpdateCount= */ 200);
    completedCount = resumedCount;
    message = resumedCount == 0 ? "Simulating the studies" : "Resuming with " + formatProgress();
    monitor.progress(message, (double) completedCount / Math.max(totalCount, 1));
  }

  synchronized void recordCompletion() {
    completedCount++;
    remainingTime
        .pollEstimate(completedCount - resumedCount, totalCount - resumedCount)
        .ifPresent(estimate -> message = formatProgress() + ", " + estimate);
    monitor.progress(message, (double) completedCount / totalCount);
  }

  private String formatProgress() {
    return completedCount + " of " + totalCount + " studies done";
  }
}
