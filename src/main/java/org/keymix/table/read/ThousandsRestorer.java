package org.keymix.table.read;

import java.util.Arrays;
import java.util.List;
import org.keymix.table.CsvOutput;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;

/**
 * Restores intervals whose thousands separator a spreadsheet parsed as a decimal separator, so that
 * 1.230 ms became 1.23. The evidence is a column of integers whose only fractions are mostly
 * between 1 and 10.
 */
final class ThousandsRestorer {
  /** From this value a fraction with one or two decimals is plausible as ms. */
  private static final double MIN_PLAUSIBLE_FRACTION_MS = 30;

  private ThousandsRestorer() {}

  /**
   * Parses column {@code name} as ms. Throws if the separator was lost and a value has two
   * readings.
   */
  static Numeric restoreIntervals(TextTable table, String name, List<String> notes) {
    Numeric intervals = table.parseMilliseconds(name);
    int integerCount = 0;
    int fractionCount = 0;
    int smallFractionCount = 0;
    int exampleRow = -1;
    int ambiguousRow = -1;
    boolean hasThreeDecimals = false;
    for (int row = 0; row < intervals.size(); row++) {
      double value = intervals.get(row);
      if (!(value > 0)) {
        continue;
      }
      boolean isAmbiguous;
      if (isInteger(value)) {
        integerCount += value >= 10 ? 1 : 0;
        isAmbiguous = value < 10 || value >= 1000;
      } else if (value < 1 || value >= 1000 || !isInteger(1000 * value)) {
        return intervals;
      } else {
        fractionCount++;
        smallFractionCount += value < 10 ? 1 : 0;
        exampleRow = exampleRow < 0 ? row : exampleRow;
        hasThreeDecimals |= !isInteger(100 * value);
        isAmbiguous = value >= MIN_PLAUSIBLE_FRACTION_MS && isInteger(100 * value);
      }
      ambiguousRow = isAmbiguous && ambiguousRow < 0 ? row : ambiguousRow;
    }
    if (2 * smallFractionCount <= fractionCount || integerCount <= smallFractionCount / 2) {
      return intervals;
    }
    String evidence =
        "column %s has integers and values such as %s, which suggests that a spreadsheet turned thousands separators into decimal separators"
            .formatted(Labels.quoteValue(name), CsvOutput.formatNumber(intervals.get(exampleRow)));
    if (ambiguousRow >= 0 || !hasThreeDecimals) {
      int row = ambiguousRow >= 0 ? ambiguousRow : exampleRow;
      throw table.createError(
          row,
          "%s. The value %s here prevents a certain correction. Export the table again without thousands separators, or correct those values."
              .formatted(evidence, CsvOutput.formatNumber(intervals.get(row))));
    }
    notes.add(
        "%s: %s. Those %d values were multiplied by 1000."
            .formatted(table.getSource(), evidence, fractionCount));
    return Numeric.of(
        Arrays.stream(intervals.toArray())
            .map(value -> value > 0 && !isInteger(value) ? Math.rint(1000 * value) : value)
            .toArray());
  }

  private static boolean isInteger(double value) {
    return Math.abs(value - Math.rint(value)) < 1e-7;
  }
}
