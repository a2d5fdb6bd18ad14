package org.keymix.simulation;

import org.jspecify.annotations.Nullable;
import org.keymix.util.Phrases;

/**
 * The size of a study.
 *
 * @param rows the row count per participant and cell before trimming, or null for the population's
 *     cell sizes
 */
public record Size(int participants, @Nullable Integer rows) {
  @Override
  public String toString() {
    return Phrases.formatCount(participants, "participant")
        + (rows == null ? "" : " and " + Phrases.formatCount(rows, "row") + " a cell");
  }
}
