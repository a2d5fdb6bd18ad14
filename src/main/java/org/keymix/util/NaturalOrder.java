package org.keymix.util;

/**
 * Natural sort order: digit runs compare numerically (L1 before L2, 2 before 10), and letter case
 * only breaks ties.
 */
public final class NaturalOrder {
  private NaturalOrder() {}

  public static int compareLabels(String a, String b) {
    int i = 0;
    int j = 0;
    while (i < a.length() && j < b.length()) {
      int endA = findDigitsEnd(a, i);
      int endB = findDigitsEnd(b, j);
      int order;
      if (endA > i && endB > j) {
        order = compareDigits(a.substring(i, endA), b.substring(j, endB));
        i = endA;
        j = endB;
      } else {
        order = Character.toLowerCase(a.charAt(i++)) - Character.toLowerCase(b.charAt(j++));
      }
      if (order != 0) {
        return order;
      }
    }
    int order = Integer.compare(a.length() - i, b.length() - j);
    return order != 0 ? order : a.compareTo(b);
  }

  public static int findDigitsEnd(String text, int from) {
    int end = from;
    while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
      end++;
    }
    return end;
  }

  private static int compareDigits(String a, String b) {
    int width = Math.max(a.length(), b.length());
    return ("0".repeat(width - a.length()) + a).compareTo("0".repeat(width - b.length()) + b);
  }
}
