package org.keymix.run;

import java.util.concurrent.CancellationException;

/**
 * Receives the progress of a run and can cancel it. Its methods are called from multiple threads.
 */
@FunctionalInterface
public interface Monitor {
  /** Ignores progress and never cancels. */
  Monitor SILENT = (stage, fraction) -> {};

  /**
   * Reports the current {@code stage} and the completed {@code fraction} of the entire job, from 0
   * to 1.
   */
  void progress(String stage, double fraction);

  /** Returns true to stop the run, which then throws {@link CancellationException}. */
  default boolean cancelled() {
    return false;
  }

  /**
   * Returns a monitor for a step, which maps its progress onto [{@code from}, {@code to}] of this
   * job.
   */
  default Monitor between(double from, double to) {
    Monitor parent = this;
    return new Monitor() {
      private double maxFraction;

      @Override
      public synchronized void progress(String stage, double fraction) {
        maxFraction = Math.max(maxFraction, Math.min(1, fraction));
        parent.progress(stage, maxFraction == 1 ? to : from + maxFraction * (to - from));
      }

      @Override
      public boolean cancelled() {
        return parent.cancelled();
      }
    };
  }

  /** Throws if the run has been cancelled. */
  default void check() {
    if (cancelled()) {
      throw new CancellationException("The run was cancelled.");
    }
  }
}
