package org.keymix.table;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.util.Phrases;

/** Normalises user-entered names and labels: whitespace, letter case and missing-value tokens. */
public final class Labels {
  private static final Set<String> MISSING_TOKENS =
      Set.of(
          "", "NA", "N/A", "n/a", "<NA>", "NaN", "NULL", "null", ".", "#N/A", "#NULL!", "#NV",
          "#N/B", "#N/D", "#I/T");
  private static final Set<String> TRUE_TOKENS =
      Set.of(
          "true t 1 yes y ja j sí si oui wahr waar sann sand sant verdadero vrai vero edit editing"
              .split(" "));
  private static final Set<String> FALSE_TOKENS =
      Set.of(
          "false f 0 no n nee nei nein nej non falsch onwaar usann falsk falskt falso faux noedit noediting"
              .split(" "));
  private static final int MAX_LISTED_NAMES = 20;

  /** A spreadsheet's error value in any language, such as #VALUE!, #DIV/0! or #¿NOMBRE?. */
  private static final Pattern ERROR_VALUE_PATTERN =
      Pattern.compile("#[¡¿]?\\p{Lu}[\\p{Lu}/0_.]{2,15}[!?]");

  private static final Pattern INTEGER_LABEL_PATTERN = Pattern.compile("0*(\\d{1,30})(?:\\.0)?");

  private Labels() {}

  /** Removes leading and trailing whitespace, including no-break and zero-width spaces. */
  public static String trimWhitespace(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isBlank(text.charAt(start))) {
      start++;
    }
    while (end > start && isBlank(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  /** The comparison key of a column name: its letters and digits in lower case. */
  public static String toNameKey(String name) {
    StringBuilder key = new StringBuilder();
    for (char c : foldLabel(name).toCharArray()) {
      if (Character.isLetterOrDigit(c)) {
        key.append(c);
      }
    }
    return key.toString();
  }

  /** The comparison key of a label: lower case and trimmed, with whitespace runs collapsed. */
  public static String foldLabel(String label) {
    StringBuilder folded = new StringBuilder();
    boolean isAscii = true;
    boolean afterBlank = false;
    for (char c : trimWhitespace(label).toCharArray()) {
      if (!isBlank(c) || !afterBlank) {
        folded.append(isBlank(c) ? ' ' : c);
      }
      afterBlank = isBlank(c);
      isAscii &= c < 128;
    }
    String text = isAscii ? folded.toString() : Normalizer.normalize(folded, Normalizer.Form.NFC);
    return text.toLowerCase(Locale.ROOT);
  }

  /**
   * Returns 1 for a recognised true token, 0 for a false token, otherwise {@link Factor#MISSING}.
   */
  public static int parseBoolean(String label) {
    double number = NumberSyntax.parseNumber(label.replace(',', '.'), '.');
    String token = Double.isNaN(number) ? toNameKey(label) : CsvOutput.formatNumber(number);
    return TRUE_TOKENS.contains(token) ? 1 : FALSE_TOKENS.contains(token) ? 0 : Factor.MISSING;
  }

  /**
   * Like {@link #foldLabel}, but 01, 1 and 1.0 are equal: spreadsheets and pandas rewrite integers.
   */
  public static String foldIdentifier(String label) {
    String folded = foldLabel(label);
    Matcher integer = INTEGER_LABEL_PATTERN.matcher(folded);
    return integer.matches() ? integer.group(1) : folded;
  }

  /** Merges levels with the same {@link #foldIdentifier} key into the most frequent spelling. */
  public static Factor mergeSpellingVariants(Factor factor, Consumer<String> mergeListener) {
    List<String> levels = factor.levels();
    int[] counts = factor.counts();
    Map<String, Integer> modalLevelByKey = new HashMap<>();
    for (int level = 0; level < levels.size(); level++) {
      modalLevelByKey.merge(
          foldIdentifier(levels.get(level)), level, (a, b) -> counts[b] > counts[a] ? b : a);
    }
    if (modalLevelByKey.size() == levels.size()) {
      return factor;
    }
    List<String> changes = new ArrayList<>();
    Factor merged =
        factor.relabel(label -> {
          String spelling = levels.get(modalLevelByKey.getOrDefault(foldIdentifier(label), -1));
          if (!spelling.equals(label)) {
            changes.add("\"" + label + "\" as \"" + spelling + "\"");
          }
          return spelling;
        });
    mergeListener.accept(formatList(changes));
    return merged;
  }

  /** Joins {@code names} for a message, truncated to {@link #MAX_LISTED_NAMES} items. */
  public static String formatList(List<String> names) {
    return Phrases.formatTruncatedList(names, MAX_LISTED_NAMES);
  }

  /** Quotes {@code value} for a message, on one line and truncated to 40 code points. */
  public static String quoteValue(String value) {
    StringBuilder formatted = new StringBuilder("\"");
    value
        .codePoints()
        .limit(40)
        .forEach(c -> formatted.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
    return formatted
        .append(value.codePointCount(0, value.length()) > 40 ? "...\"" : "\"")
        .toString();
  }

  public static boolean isBlank(char c) {
    return c <= ' ' || (c >= 0xA0 && (Character.isSpaceChar(c) || c == 0x200B || c == 0xFEFF));
  }

  /** Whether the trimmed {@code text} is a missing-value token of R, SPSS or Excel. */
  public static boolean isMissing(String text) {
    return MISSING_TOKENS.contains(text)
        || (text.startsWith("#") && ERROR_VALUE_PATTERN.matcher(text).matches());
  }

  /** Removes the quotes that the CSV parser retains when whitespace follows the separator. */
  public static String stripQuotes(String text) {
    int last = text.length() - 1;
    return last > 0 && text.charAt(0) == '"' && text.indexOf('"', 1) == last
        ? text.substring(1, last)
        : text;
  }

  /** Prefixes an apostrophe if {@code text} would be parsed as a formula or a missing value. */
  static String escapeCell(String text) {
    return needsEscaping(text) ? "'" + text : text;
  }

  /** The inverse of {@link #escapeCell}. */
  public static String unescapeCell(String text) {
    return text.startsWith("'") && needsEscaping(text) ? text.substring(1) : text;
  }

  private static boolean needsEscaping(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == '\'') {
      start++;
    }
    String remainder = trimWhitespace(text.substring(start));
    if (remainder.isEmpty()) {
      return false;
    }
    char firstChar = remainder.charAt(0);
    return firstChar == '='
        || firstChar == '@'
        || ((firstChar == '+' || firstChar == '-') && !NumberSyntax.isPlainNumber(remainder))
        || isMissing(remainder);
  }
}
