package org.keymix.study;

import org.keymix.model.Cell;

/**
 * One measure of a text, or of a participant's writing in a condition.
 *
 * @param session empty if the measure pools a participant's sessions in the condition
 * @param condition the levels of the --by factors
 * @param measure the name in the CSV files, such as {@code mtld}
 * @param label the display name, with the unit
 * @param value NaN if undefined
 * @param reason why {@code value} is undefined; otherwise empty
 */
public record Score(
    String participant,
    String session,
    Cell condition,
    String measure,
    String label,
    double value,
    String reason) {
  /**
   * Whether {@code name}, of a measure or of its analysis, is that of a revision rate.
   *
   * @hidden
   */
  @SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
  public static boolean isRevisionMeasure(String name) {
    return name.startsWith("revision");
  }
}
