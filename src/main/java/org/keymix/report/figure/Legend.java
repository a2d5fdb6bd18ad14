package org.keymix.report.figure;

import java.awt.geom.Line2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The legend of a chart's named layers, wrapped over as many lines as needed. */
final class Legend {
  private static final double KEY_WIDTH = 20;
  private static final double KEY_GAP = 4;
  private static final double ENTRY_GAP = 14;

  private Legend() {}

  /** Draws the legend between {@code left} and {@code right} and returns its height. */
  static double drawLegend(Canvas canvas, Chart chart, double left, double right, double top) {
    Map<String, List<Layer>> entries = new LinkedHashMap<>();
    for (ChartPanel panel : chart.panels()) {
      for (Layer layer : panel.layers()) {
        List<Layer> keys = entries.computeIfAbsent(layer.name(), name -> new ArrayList<>());
        if (keys.stream().noneMatch(key -> key.kind() == layer.kind())) {
          keys.add(layer);
        }
      }
    }
    entries.remove("");
    double x = left;
    double y = top;
    double lineHeight = 0;
    for (Map.Entry<String, List<Layer>> entry : entries.entrySet()) {
      List<String> lines =
          TextStyle.PLAIN.wrapText(entry.getKey(), right - left - KEY_WIDTH - KEY_GAP);
      double width = KEY_WIDTH + KEY_GAP + TextStyle.PLAIN.measureMaxWidth(lines);
      if (x > left && x + width > right) {
        x = left;
        y += lineHeight;
        lineHeight = 0;
      }
      double centreY = y + TextStyle.PLAIN.getLineHeight() / 2;
      Layer firstLayer = entry.getValue().getFirst();
      if (firstLayer.kind() == Layer.LayerKind.POINTS
          && Arrays.stream(firstLayer.lower()).anyMatch(Double::isFinite)) {
        canvas.drawLine(
            x + 2,
            centreY,
            x + KEY_WIDTH - 2,
            centreY,
            firstLayer.style().colour(),
            LayerRenderer.LINE_WIDTH);
      }
      for (Layer layer : entry.getValue()) {
        drawKey(canvas, layer, x, centreY);
      }
      lineHeight =
          Math.max(
              lineHeight,
              canvas.drawText(lines, x + KEY_WIDTH + KEY_GAP, y, 0, TextStyle.PLAIN) + 2);
      x += width + ENTRY_GAP;
    }
    return entries.isEmpty() ? 0 : y + lineHeight + 6 - top;
  }

  private static void drawKey(Canvas canvas, Layer layer, double x, double centreY) {
    SeriesStyle style = layer.style();
    Line2D line = new Line2D.Double(x, centreY, x + KEY_WIDTH, centreY);
    switch (layer.kind()) {
      case BAND, BARS ->
          canvas.fillShape(new Rectangle2D.Double(x, centreY - 3.5, KEY_WIDTH, 7), style.colour());
      case LINE -> canvas.strokeShape(line, style.colour(), LayerRenderer.LINE_WIDTH, style.dash());
      case RULE ->
          canvas.strokeShape(line, style.colour(), LayerRenderer.GUIDE_WIDTH, style.dash());
      case POINTS ->
          canvas.drawMarker(style, x + KEY_WIDTH / 2, centreY, LayerRenderer.MARKER_RADIUS);
    }
  }
}
