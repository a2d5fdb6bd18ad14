package org.keymix.run;

import java.util.concurrent.CancellationException;

/** Sums the progress of possibly concurrent segments into one non-decreasing fraction. */
public final class ProgressAggregator {
  private final Monitor monitor;
  private double completedFraction;
  private volatile boolean aborted;

  public ProgressAggregator(Monitor monitor) {
    this.monitor = monitor;
  }

  /** Cancels every segment after one has failed. */
  public void abortAll() {
    aborted = true;
  }

  /** Throws if the run has been cancelled or aborted. */
  public void checkCancellation() {
    if (aborted) {
      throw new CancellationException("Another segment failed.");
    }
    monitor.check();
  }

  /** Creates a segment that accounts for the fraction {@code weight} of the total work. */
  public ProgressSegment createSegment(String stage, double weight) {
    return new ProgressSegment(stage, weight);
  }

  /** One segment, reported under {@code stage}. */
  public final class ProgressSegment {
    private final String stage;
    private final double weight;
    private double segmentFraction;

    private ProgressSegment(String stage, double weight) {
      this.stage = stage;
      this.weight = weight;
    }

    /** Returns a monitor for a step that advances this segment from {@code from} to {@code to}. */
    public Monitor createSubMonitor(double from, double to) {
      return createSubMonitor(from, to, /* showsStepNames= */ false);
    }

    /** With {@code showsStepNames}, a step's non-empty stage name replaces the segment's. */
    public Monitor createSubMonitor(double from, double to, boolean showsStepNames) {
      advanceTo(stage, from);
      return new Monitor() {
        @Override
        public void progress(String step, double fraction) {
          advanceTo(
              showsStepNames && !step.isEmpty() ? step : stage,
              from + Math.min(1, fraction) * (to - from));
        }

        @Override
        public boolean cancelled() {
          return aborted || monitor.cancelled();
        }
      };
    }

    private void advanceTo(String stageName, double fraction) {
      synchronized (ProgressAggregator.this) {
        completedFraction += weight * Math.max(0, fraction - segmentFraction);
        segmentFraction = Math.max(segmentFraction, fraction);
        monitor.progress(stageName, Math.min(1, completedFraction));
      }
    }
  }
}
