package org.keymix.util;

import java.util.List;
import java.util.Locale;

/** Formats size limits for error messages, without rounding. */
public final class LimitFormat {
  private static final long MILLION = 1_000_000;
  private static final List<String> BYTE_UNITS = List.of("bytes", "kB", "MB", "GB");

  private LimitFormat() {}

  /** Formats a positive {@code count} as in {@code 10,000} or {@code 2 million}. */
  public static String formatCount(long count) {
    return count % MILLION == 0
        ? String.format(Locale.ROOT, "%,d million", count / MILLION)
        : String.format(Locale.ROOT, "%,d", count);
  }

  /** Formats a positive {@code byteCount} in the largest power of 1024 that divides it. */
  public static String formatBytes(long byteCount) {
    int unitIndex = Math.min(Long.numberOfTrailingZeros(byteCount) / 10, BYTE_UNITS.size() - 1);
    return formatCount(byteCount >> (10 * unitIndex)) + " " + BYTE_UNITS.get(unitIndex);
  }
}
