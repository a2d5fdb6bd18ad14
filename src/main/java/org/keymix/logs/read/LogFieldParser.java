package org.keymix.logs.read;

import org.keymix.logs.LogEvent;
import org.keymix.logs.LogLimits;
import org.keymix.logs.MalformedLogException;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;

/** Parses the numbers and labels of one log, which a spreadsheet may have reformatted. */
final class LogFieldParser {
  // The separators inferred from the numbers parsed so far, or 0 if unknown.
  private char decimalSeparator;
  private char groupingSeparator;

  /** Returns {@code text} trimmed, or the empty string for a missing value. */
  static String parseLabel(String text) {
    String trimmed = Labels.trimWhitespace(text);
    return trimmed.equals("NA") || trimmed.equals("#N/A") ? "" : trimmed;
  }

  /**
   * Returns the number in {@code text}, or NaN if missing. Errors omit {@code text}, which may be
   * typed text.
   */
  double parseOptionalNumber(String text, String fieldName) {
    long integerValue = 0;
    int digitCount = 0;
    for (; digitCount < Math.min(text.length(), 15); digitCount++) {
      int digit = text.charAt(digitCount) - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      integerValue = 10 * integerValue + digit;
    }
    if (digitCount == text.length()) {
      return digitCount == 0 ? Double.NaN : (double) integerValue;
    }
    String number = parseLabel(text);
    if (number.isEmpty()) {
      return Double.NaN;
    }
    double value = parseFormattedNumber(number, fieldName);
    if (Double.isNaN(value)) {
      throw new MalformedLogException(
          fieldName + " is not a number. Export the log again without editing it.");
    }
    return value;
  }

  /** Loggers write integers, so 1.234 is 1234 unless an earlier number had decimals. */
  private double parseFormattedNumber(String number, String fieldName) {
    double withPoint = NumberSyntax.parseNumber(number, '.');
    double withComma = NumberSyntax.parseNumber(number, ',');
    char lastSeparator = number.lastIndexOf('.') > number.lastIndexOf(',') ? '.' : ',';
    double valueIfDecimal = lastSeparator == '.' ? withPoint : withComma;
    double valueIfGrouping = lastSeparator == '.' ? withComma : withPoint;
    boolean hasExponent = number.indexOf('e') >= 0 || number.indexOf('E') >= 0;
    if (number.indexOf(lastSeparator) < 0 || hasExponent) {
      return valueIfDecimal;
    }
    if (Double.isNaN(valueIfGrouping) && !Double.isNaN(valueIfDecimal)) {
      if (lastSeparator == groupingSeparator) {
        throw new MalformedLogException(
            fieldName
                + " has decimals in this row, but an earlier number such as 1.234 could have a thousands separator. Save the file with integers.");
      }
      decimalSeparator = lastSeparator;
    }
    if (lastSeparator == decimalSeparator) {
      return valueIfDecimal;
    }
    groupingSeparator = lastSeparator;
    return valueIfGrouping;
  }

  double parseRequiredNumber(String text, String fieldName) {
    double value = parseOptionalNumber(text, fieldName);
    if (Double.isNaN(value)) {
      throw new MalformedLogException(
          fieldName + " is missing. Export the log again without editing it.");
    }
    return value;
  }

  /** Returns a position or a length, or {@link LogEvent#UNKNOWN}. */
  int parsePosition(String text, String fieldName) {
    double value = parseOptionalNumber(text, fieldName);
    if (value > LogLimits.MAX_POSITION) {
      throw new MalformedLogException(
          fieldName
              + " is "
              + NumberSyntax.formatPlain(value)
              + ", above the maximum of "
              + LogLimits.MAX_POSITION
              + ". Export the log again without editing it.");
    }
    return value >= 0 ? (int) value : LogEvent.UNKNOWN;
  }

  int parseRequiredPosition(String text, String fieldName) {
    int position = parsePosition(text, fieldName);
    if (position < 0) {
      throw new MalformedLogException(
          fieldName + " is missing or negative. Export the log again without editing it.");
    }
    return position;
  }
}
