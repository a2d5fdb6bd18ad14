package org.keymix.run;

/** Checks the available heap, and formats the messages for insufficient memory. */
public final class HeapChecker {
  private static final long MB = 1 << 20;
  private static final long GB = 1 << 30;

  /**
   * Multiplier for the recommended heap size: the garbage collector needs free space, and estimates
   * are lower bounds.
   */
  private static final int HEADROOM_FACTOR = 3;

  private HeapChecker() {}

  /** The unused heap in bytes; uncollected garbage counts as used. */
  public static long getFreeBytes() {
    Runtime runtime = Runtime.getRuntime();
    return runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
  }

  /** The unused heap in bytes, after a garbage collection if it is below {@code requiredBytes}. */
  public static long getFreeBytes(long requiredBytes) {
    if (getFreeBytes() < requiredBytes) {
      System.gc();
    }
    return getFreeBytes();
  }

  /**
   * Throws if the unused heap is below {@code requiredBytes}.
   *
   * @param requiredBytes a lower bound on the step's additional memory
   * @param stepDescription the subject of the message, such as "Reading big.csv"
   */
  public static void requireFreeBytes(long requiredBytes, String stepDescription) {
    long freeBytes = getFreeBytes(requiredBytes);
    if (freeBytes < requiredBytes) {
      long maxHeapBytes = Runtime.getRuntime().maxMemory();
      long requiredHeapBytes = maxHeapBytes - freeBytes + requiredBytes;
      throw new InputException(
          "%s needs at least %s MB of memory, but the maximum Java heap is %s MB. %s"
              .formatted(
                  stepDescription,
                  requiredHeapBytes / MB + 1,
                  maxHeapBytes / MB,
                  formatRemedy(requiredHeapBytes)));
    }
  }

  /** The message for an {@link OutOfMemoryError}. */
  public static String formatOutOfMemoryMessage() {
    long maxHeapBytes = Runtime.getRuntime().maxMemory();
    return "Out of memory: the maximum Java heap is %s MB. %s"
        .formatted(maxHeapBytes / MB, formatRemedy(maxHeapBytes));
  }

  private static String formatRemedy(long requiredHeapBytes) {
    return formatRemedy(
            "-Xmx" + (HEADROOM_FACTOR * requiredHeapBytes / GB + 1) + "g",
            Boolean.getBoolean("keymix.launcher"),
            System.getProperty("os.name", "").startsWith("Windows"))
        + " If this computer has less memory than that, use one with more, or analyse a subset of the data.";
  }

  /** The launchers, which the application image also uses, forward JAVA_OPTS to the JVM. */
  static String formatRemedy(String heapOption, boolean usesLauncher, boolean isWindows) {
    if (!usesLauncher) {
      return "Start Java with a larger heap, as in: java " + heapOption + " -jar keymix.jar ...";
    }
    return isWindows
        ? "To increase the heap, type \"set JAVA_OPTS=%s\" (in PowerShell, $env:JAVA_OPTS=\"%s\"), and run keymix again in the same window."
            .formatted(heapOption, heapOption)
        : "To increase the heap, put JAVA_OPTS=" + heapOption + " in front of the same command.";
  }
}
