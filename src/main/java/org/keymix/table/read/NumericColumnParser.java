package org.keymix.table.read;

import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;

/** Parses a column's entries as numbers and collects evidence on the decimal separator. */
final class NumericColumnParser {
  /** Sentinel for a category without entries. */
  static final int NO_ENTRY = -1;

  private final DictionaryColumnBuilder dictionary;
  private final double[] values;

  /** The first entry of each category: non-numeric, decimal point, decimal comma, and ambiguous. */
  int firstTextEntry = NO_ENTRY;

  int firstDecimalPointEntry = NO_ENTRY;
  int firstDecimalCommaEntry = NO_ENTRY;
  int firstAmbiguousEntry = NO_ENTRY;

  private int numberCount;
  private int textCount;
  private int smallIntegerCount;
  private boolean hasUngroupedLargeInteger;

  NumericColumnParser(DictionaryColumnBuilder dictionary) {
    this.dictionary = dictionary;
    values = new double[dictionary.getEntryCount()];
    for (int entry = 0; entry < values.length; entry++) {
      values[entry] = parseEntry(entry);
    }
  }

  /** Returns the value of {@code entry}, or infinity if it depends on the decimal separator. */
  private double parseEntry(int entry) {
    String cell = dictionary.getTrimmedText(entry);
    boolean hasSeparator = cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0;
    double withPoint = NumberSyntax.parseNumber(cell, '.');
    double withComma = hasSeparator ? NumberSyntax.parseNumber(cell, ',') : withPoint;
    if (Double.isNaN(withPoint) && Double.isNaN(withComma)) {
      if (!NumberSyntax.isMissing(cell)) {
        firstTextEntry = keepFirstEntry(firstTextEntry, entry);
        textCount++;
      }
      return Double.NaN;
    }
    numberCount++;
    if (!hasSeparator) {
      // 0 and -99 are missing-value codes, whose format is independent of the other numbers.
      smallIntegerCount += withPoint > 0 && withPoint < 1000 ? 1 : 0;
      hasUngroupedLargeInteger |= withPoint >= 1000;
      return withPoint;
    }
    if (Double.isNaN(withComma)) {
      firstDecimalPointEntry = keepFirstEntry(firstDecimalPointEntry, entry);
      return withPoint;
    }
    if (Double.isNaN(withPoint)) {
      firstDecimalCommaEntry = keepFirstEntry(firstDecimalCommaEntry, entry);
      return withComma;
    }
    firstAmbiguousEntry = keepFirstEntry(firstAmbiguousEntry, entry);
    return Double.POSITIVE_INFINITY;
  }

  private static int keepFirstEntry(int firstEntry, int entry) {
    return firstEntry == NO_ENTRY ? entry : firstEntry;
  }

  /** Whether there are more distinct numbers than distinct texts. */
  boolean isMostlyNumbers() {
    return numberCount > textCount;
  }

  /**
   * The decimal separator that the unambiguous entries imply, or 0 if there are none or they
   * conflict.
   */
  char inferDecimalSeparator() {
    return (firstDecimalPointEntry == NO_ENTRY) == (firstDecimalCommaEntry == NO_ENTRY)
        ? 0
        : firstDecimalPointEntry != NO_ENTRY ? '.' : ',';
  }

  /** Whether integers from 1 to 999 occur, and no larger integer occurs without a separator. */
  boolean isConsistentWithGrouping() {
    return smallIntegerCount > 0 && !hasUngroupedLargeInteger;
  }

  Numeric toNumeric(char decimalSeparator) {
    double[] resolved = firstAmbiguousEntry == NO_ENTRY ? values : values.clone();
    for (int entry = 0; entry < resolved.length; entry++) {
      if (Double.isInfinite(resolved[entry])) {
        resolved[entry] =
            NumberSyntax.parseNumber(dictionary.getTrimmedText(entry), decimalSeparator);
      }
    }
    return Numeric.of(resolved).select(dictionary.getCodes());
  }
}
