package org.keymix.report.figure;

/** Prevents Java2D from connecting to a display, which may be absent or unreachable. */
final class HeadlessMode {
  private HeadlessMode() {}

  /** Sets {@code java.awt.headless} to true unless the host application has set it. */
  static void enableIfUnset() {
    System.getProperties().putIfAbsent("java.awt.headless", "true");
  }
}
