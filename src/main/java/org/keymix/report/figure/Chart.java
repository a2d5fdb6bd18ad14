package org.keymix.report.figure;

import java.util.List;

/**
 * A row-major grid of panels that spans the page width. Named layers get a legend entry.
 *
 * @param panelHeight in points; a panel with categories is enlarged to fit them
 * @param warning drawn inside the figure, so that exported files include it; may be empty
 */
public record Chart(List<ChartPanel> panels, int columnCount, double panelHeight, String warning) {
  public static Chart of(List<ChartPanel> panels, int columnCount, double panelHeight) {
    return new Chart(panels, Math.min(columnCount, panels.size()), panelHeight, "");
  }

  public Chart withWarning(String warning) {
    return new Chart(panels, columnCount, panelHeight, warning);
  }

  /** Computes the layout and returns the resulting shapes and labels. */
  public Drawing toDrawing() {
    return new ChartLayout(this).drawChart();
  }
}
