package org.keymix.table;

import static org.keymix.util.NaturalOrder.findDigitsEnd;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Set;

/** Parses numbers in any European locale's format, and formats them for display. */
public final class NumberSyntax {
  private static final Set<String> MISSING_TOKENS =
      Set.of("na", "n/a", "n.a.", "nan", "null", "none", "missing", "-", "--", "–", "—", "?", ",");
  private static final int MAX_CHARS = 400;

  private NumberSyntax() {}

  /**
   * Formats {@code number} for a label, setting or message, without an exponent or trailing zeros.
   */
  public static String formatPlain(double number) {
    return Double.isFinite(number)
        ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString()
        : String.valueOf(number);
  }

  /**
   * Returns the value of the trimmed {@code text}, or NaN if it is not a finite number. A space, an
   * apostrophe, or whichever of point and comma is not {@code decimalSeparator} may separate groups
   * of exactly three digits.
   *
   * @param decimalSeparator a point or a comma
   */
  public static double parseNumber(String text, char decimalSeparator) {
    int length = text.length();
    if (length == 0 || length > MAX_CHARS) {
      return Double.NaN;
    }
    boolean negative = text.charAt(0) == '-' || text.charAt(0) == '−';
    int start = negative || text.charAt(0) == '+' ? 1 : 0;
    int end = findDigitsEnd(text, start);
    int digitCount = end - start;
    if (end == length && digitCount > 0 && digitCount < 16) {
      long magnitude = Long.parseLong(text, start, end, 10);
      return negative ? -magnitude : magnitude;
    }
    for (int i = end; i < length; i++) {
      char c = text.charAt(i);
      if (c >= '＋' && c <= '９') {
        // East Asian input methods produce full-width digits and separators.
        return parseNumber(text.replace(c, (char) (c - '０' + '0')), decimalSeparator);
      }
    }
    StringBuilder normalised = new StringBuilder(negative ? "-" : "").append(text, start, end);
    boolean allowsGrouping = digitCount > 0 && digitCount <= 3 && text.charAt(start) != '0';
    while (allowsGrouping
        && end < length
        && isGroupingSeparator(text.charAt(end), decimalSeparator)) {
      if (findDigitsEnd(text, end + 1) != end + 4) {
        return Double.NaN;
      }
      normalised.append(text, end + 1, end + 4);
      end += 4;
    }
    if (end < length && text.charAt(end) == decimalSeparator) {
      start = end + 1;
      end = findDigitsEnd(text, start);
      digitCount += end - start;
      normalised.append('.').append(text, start, end);
    }
    if (end + 1 < length && (text.charAt(end) == 'e' || text.charAt(end) == 'E')) {
      start = text.charAt(end + 1) == '-' || text.charAt(end + 1) == '+' ? end + 2 : end + 1;
      if (start < length && findDigitsEnd(text, start) == length) {
        normalised.append(text, end, length);
        end = length;
      }
    }
    double value =
        digitCount > 0 && end == length ? Double.parseDouble(normalised.toString()) : Double.NaN;
    return Double.isFinite(value) ? value : Double.NaN;
  }

  /** Whether the trimmed {@code text} is a number with either decimal separator. */
  public static boolean isNumber(String text) {
    return !Double.isNaN(parseNumber(text, '.')) || !Double.isNaN(parseNumber(text, ','));
  }

  /** Whether {@code text} is a number in R's format: a decimal point and no grouping. */
  static boolean isPlainNumber(String text) {
    return !Double.isNaN(parseNumber(text, '.'))
        && text.chars().noneMatch(c -> isGroupingSeparator((char) c, '.'));
  }

  /** Numeric columns accept more missing-value tokens than label columns. */
  public static boolean isMissing(String text) {
    return Labels.isMissing(text) || MISSING_TOKENS.contains(text.toLowerCase(Locale.ROOT));
  }

  private static boolean isGroupingSeparator(char c, char decimalSeparator) {
    return c == (decimalSeparator == '.' ? ',' : '.')
        || c == '\''
        || c == '’'
        || Character.isSpaceChar(c);
  }
}
