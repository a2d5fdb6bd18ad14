package org.keymix.run;

import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Estimates a job's remaining time. Without a terminal each new message is a log line, so the
 * estimates are throttled. Not thread-safe.
 */
public final class RemainingTime {
  private static final double MIN_UPDATE_INTERVAL_SECONDS = 10;

  private final LongSupplier nanoClock;
  private final long startNanos;
  private final int maxUpdateCount;
  private double nextUpdateSeconds;

  /** Starts timing a job, which gets about {@code maxUpdateCount} estimates at most. */
  public RemainingTime(LongSupplier nanoClock, double firstUpdateSeconds, int maxUpdateCount) {
    this.nanoClock = nanoClock;
    this.maxUpdateCount = maxUpdateCount;
    startNanos = nanoClock.getAsLong();
    nextUpdateSeconds = firstUpdateSeconds;
  }

  /** Returns a phrase such as "about 3 min left", or empty if no update is due. */
  public Optional<String> pollEstimate(long completedCount, long totalCount) {
    double seconds = (nanoClock.getAsLong() - startNanos) / 1e9;
    if (seconds < nextUpdateSeconds || completedCount >= totalCount) {
      return Optional.empty();
    }
    double remainingSeconds = seconds / completedCount * (totalCount - completedCount);
    nextUpdateSeconds =
        seconds
            + Math.max(MIN_UPDATE_INTERVAL_SECONDS, (seconds + remainingSeconds) / maxUpdateCount);
    return Optional.of("about " + formatDuration(remainingSeconds) + " left");
  }

  private static String formatDuration(double seconds) {
    long minutes = Math.round(seconds / 60);
    if (seconds < 90) {
      return (long) Math.ceil(seconds) + " s";
    }
    return minutes < 90 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
  }
}
