package org.keymix.study;

import java.util.List;
import org.keymix.model.Cell;

/**
 * The record of data reduction. The steps' {@code removed} counts and {@code rowsKept} sum to
 * {@code rowsRead}.
 *
 * @param minIki intervals strictly between minIki and maxIki were retained, in ms
 * @param steps the steps that applied, in order
 * @param sampled with --sample, the percentage of each cell's rows that was retained; otherwise
 *     empty
 */
public record Reduction(
    int rowsRead,
    int rowsKept,
    double minIki,
    double maxIki,
    List<Step> steps,
    List<Sampled> sampled) {

  /**
   * One reduction step.
   *
   * @param name such as "edits" or "50 ms or less"
   * @param participantsRemoved the participants who had rows before the step and none after
   * @param percent the removed rows as a percentage of the rows before the step
   */
  public record Step(String name, int removed, List<String> participantsRemoved, Percent percent) {}

  /** The percentage of one cell's rows that --sample retained. */
  public record Sampled(Cell cell, Percent percent) {}

  /** The mean of the participants' percentages, with its SE, which is NaN for fewer than two. */
  public record Percent(double mean, double se) {}
}
