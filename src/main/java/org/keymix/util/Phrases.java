package org.keymix.util;

import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Formats plurals and truncated lists, for messages and reports. */
public final class Phrases {
  private Phrases() {}

  /** Returns {@code noun}, with the regular plural ending unless {@code count} is 1. */
  public static String inflectNoun(long count, String noun) {
    return count == 1 ? noun : noun + "s";
  }

  /** Formats a count with its noun, such as "1 writer" or "1,200 writers". */
  public static String formatCount(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s", count, inflectNoun(count, noun));
  }

  /** Joins the first {@code limit} of {@code items}, and counts the rest: "a, b and 3 more". */
  public static String formatTruncatedList(Collection<String> items, int limit) {
    return joinWithRemainder(items.stream().limit(limit).toList(), items.size(), ", ");
  }

  /**
   * Joins {@code listedItems}, the first of {@code totalCount} items, and counts the rest. A {@code
   * separator} other than a comma also precedes "and": "a; b; and 3 more".
   */
  public static String joinWithRemainder(
      List<String> listedItems, long totalCount, String separator) {
    String text = String.join(separator, listedItems);
    long remainder = totalCount - listedItems.size();
    return remainder == 0
        ? text
        : String.format(
            Locale.ROOT,
            "%s%sand %,d more",
            text,
            separator.equals(", ") ? " " : separator,
            remainder);
  }
}
