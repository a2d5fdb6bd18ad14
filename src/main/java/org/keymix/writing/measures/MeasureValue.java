package org.keymix.writing.measures;

/**
 * One measure of a text or of its writing process.
 *
 * @param name the identifier in output files, such as {@code sentence_length}
 * @param label the display name, with its unit
 * @param value NaN if undefined
 * @param reason why {@code value} is undefined, or empty
 */
public record MeasureValue(String name, String label, double value, String reason) {
  /** Returns a measure with {@code value}, or with NaN if {@code reason} is not empty. */
  static MeasureValue ofUnlessUndefined(String reason, String name, String label, double value) {
    return new MeasureValue(name, label, reason.isEmpty() ? value : Double.NaN, reason);
  }
}
