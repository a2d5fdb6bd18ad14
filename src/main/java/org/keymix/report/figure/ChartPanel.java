package org.keymix.report.figure;

import java.util.List;

/**
 * One pair of axes with its layers, which are drawn in order.
 *
 * @param rowLabel drawn to the left of the panel's grid row. A grid with row labels has titles
 *     above its first row only
 */
public record ChartPanel(
    String title, String rowLabel, Axis xAxis, Axis yAxis, List<Layer> layers) {
  public static ChartPanel of(String title, Axis xAxis, Axis yAxis, List<Layer> layers) {
    return new ChartPanel(title, "", xAxis, yAxis, layers);
  }
}
