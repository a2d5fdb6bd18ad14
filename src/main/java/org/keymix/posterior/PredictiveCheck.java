package org.keymix.posterior;

import java.util.List;
import org.keymix.model.Cell;

/**
 * A posterior predictive check: kernel density estimates of the data and of 100 replicated data
 * sets, with the same bandwidth. Densities are per unit of ln(ms), or of ln(1 + count), for
 * plotting on a log axis.
 *
 * @param x the evaluation points, in ms or counts; identical for all models of the same rows
 */
public record PredictiveCheck(double[] x, Panel overall, List<Panel> cells) {

  /**
   * The densities of one cell, or of all rows.
   *
   * @param simulatedRows the size of each predicted data set, which is capped for large data
   * @param predicted indexed by data set, then x
   */
  public record Panel(
      Cell cell, int rows, int simulatedRows, float[] observed, float[][] predicted) {}
}
