package org.keymix.study;

import java.util.List;
import org.keymix.model.Cell;

/**
 * The factors and sample sizes of the fitted data.
 *
 * @param factors the factors of the leading model's cells, with location or component last
 * @param cells the non-empty cells, in level order
 * @param participants the participant count; zero without a participant column
 * @param sessions the number of logs or texts; zero without a session column
 * @param sizes the row count of each participant in each of their cells
 */
public record Design(
    List<Variable> factors,
    List<CellSize> cells,
    int rows,
    int participants,
    int sessions,
    List<ParticipantSize> sizes) {

  /** A factor with its levels in order, and whether any participant has more than one of them. */
  public record Variable(String name, List<String> levels, boolean withinParticipants) {}

  /** The row count and participant count of a cell. */
  public record CellSize(Cell cell, int rows, int participants) {}

  /** The row count of a participant in a cell. */
  public record ParticipantSize(String participant, Cell cell, int rows) {}
}
