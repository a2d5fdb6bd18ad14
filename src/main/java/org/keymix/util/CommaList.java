package org.keymix.util;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The syntax of a list in a setting: items between commas, in CSV quotes if they contain one. */
public final class CommaList {
  /** A comma, except the one in a call such as poly(x, 2). */
  private static final Pattern SEPARATOR = Pattern.compile("(?<!\\b(?:poly|ns)\\([^,]{1,200}),");

  private static final Pattern QUOTED_ITEM =
      Pattern.compile("\\s*+\"((?:[^\"]++|\"\")*+)\"\\s*+(?:,|\\z)");

  private CommaList() {}

  /** Returns the distinct, non-blank items of {@code list}, without surrounding whitespace. */
  public static List<String> parseItems(String list) {
    Set<String> items = new LinkedHashSet<>();
    Matcher quoted = QUOTED_ITEM.matcher(list);
    Matcher separator = SEPARATOR.matcher(list);
    for (int start = 0; start < list.length(); ) {
      if (quoted.region(start, list.length()).lookingAt()) {
        items.add(quoted.group(1).replace("\"\"", "\"").strip());
        start = quoted.end();
      } else {
        int end = separator.region(start, list.length()).find() ? separator.start() : list.length();
        items.add(list.substring(start, end).strip());
        start = end + 1;
      }
    }
    items.remove("");
    return List.copyOf(items);
  }

  /** The inverse of {@link #parseItems}. */
  public static String formatItems(List<String> items) {
    return items.stream().map(CommaList::quoteItem).collect(Collectors.joining(","));
  }

  /** Quotes {@code item} if it would otherwise be split, unquoted or joined to the next item. */
  public static String quoteItem(String item) {
    boolean isLiteral =
        !item.startsWith("\"") && parseItems(item + ",").equals(List.of(item.strip()));
    return isLiteral ? item : '"' + item.replace("\"", "\"\"") + '"';
  }
}
