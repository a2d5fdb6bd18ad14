package org.keymix.run;

/** Adapters for {@link Monitor}. */
public final class Monitors {

  private Monitors() {}

  /**
   * Returns a monitor that forwards cancellation but discards a fit's progress, which would
   * overwrite the study count.
   */
  public static Monitor withoutProgress(Monitor monitor) {
    return new Monitor() {
      @Override
      public void progress(String stage, double fraction) {}

      @Override
      public boolean cancelled() {
        return monitor.cancelled();
      }
    };
  }
}
