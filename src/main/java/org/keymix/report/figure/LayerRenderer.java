package org.keymix.report.figure;

import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;
import java.util.List;

/**
 * Draws layers into one panel's area.
 *
 * @param dodgedSeries the names of the series that are offset within a category's row, from the top
 */
record LayerRenderer(
    Canvas canvas,
    Rectangle2D area,
    AxisScale xScale,
    AxisScale yScale,
    List<String> dodgedSeries) {
  static final double MARKER_RADIUS = 2.4;
  static final double LINE_WIDTH = 1.1;
  static final double GUIDE_WIDTH = 0.6;

  /** The distance between the series within a category's row. */
  static final double DODGE_SPACING = 6.5;

  private static final double THIN_LINE_WIDTH = 0.35;
  private static final double SMALL_PANEL_WIDTH = 100;

  void drawLayer(Layer layer) {
    switch (layer.kind()) {
      case LINE -> drawLines(layer);
      case BAND -> drawBand(layer);
      case BARS -> drawBars(layer);
      case POINTS -> drawPoints(layer);
      case RULE -> drawRule(layer);
    }
  }

  double toCanvasX(double value) {
    return area.getMinX() + xScale.toFraction(value) * area.getWidth();
  }

  double toCanvasY(double value) {
    return area.getMaxY() - yScale.toFraction(value) * area.getHeight();
  }

  private void drawLines(Layer layer) {
    PolylineSimplifier simplifier = new PolylineSimplifier();
    double[] xs = Arrays.stream(layer.x()).map(this::toCanvasX).toArray();
    for (double[] curve : layer.y()) {
      for (int i = 0; i < curve.length; i++) {
        simplifier.addPoint(xs[i], toCanvasY(curve[i]));
      }
      simplifier.endPolyline();
    }
    Path2D path = simplifier.toPath();
    double singleLineWidth = area.getWidth() < SMALL_PANEL_WIDTH ? 0.7 * LINE_WIDTH : LINE_WIDTH;
    canvas.strokeShape(
        path,
        layer.style().colour(),
        layer.y().length > 1 ? THIN_LINE_WIDTH : singleLineWidth,
        layer.style().dash());
  }

  private void drawBand(Layer layer) {
    PolylineSimplifier simplifier = new PolylineSimplifier();
    int n = layer.x().length;
    for (int step = 0; step < 2 * n; step++) {
      int i = step < n ? step : 2 * n - 1 - step;
      simplifier.addPoint(
          toCanvasX(layer.x()[i]), toCanvasY(step < n ? layer.upper()[i] : layer.lower()[i]));
    }
    Path2D path = simplifier.toPath();
    canvas.fillShape(path, layer.style().colour());
    // Stroke the outline so that a band of near-zero width remains visible.
    canvas.strokeShape(path, layer.style().colour(), GUIDE_WIDTH, List.of());
  }

  private void drawBars(Layer layer) {
    int n = layer.x().length;
    double halfWidth =
        n < 2 ? 4 : (toCanvasX(layer.x()[n - 1]) - toCanvasX(layer.x()[0])) / (n - 1) / 2;
    Path2D path = new Path2D.Float();
    double right = Math.max(area.getMinX(), toCanvasX(layer.x()[0]) - halfWidth);
    path.moveTo(right, toCanvasY(0));
    for (int i = 0; i < n; i++) {
      double top = toCanvasY(Double.isFinite(layer.y()[0][i]) ? layer.y()[0][i] : 0);
      path.lineTo(right, top);
      right = Math.min(area.getMaxX(), toCanvasX(layer.x()[i]) + halfWidth);
      path.lineTo(right, top);
    }
    path.lineTo(right, toCanvasY(0));
    canvas.fillShape(path, layer.style().colour());
  }

  private void drawPoints(Layer layer) {
    boolean categorical = yScale.axis().kind() == Axis.AxisKind.CATEGORIES;
    int n = layer.x().length;
    double dodgeOffset =
        categorical
            ? DODGE_SPACING * (dodgedSeries.indexOf(layer.name()) - (dodgedSeries.size() - 1) / 2.0)
            : 0;
    double widthPerPoint = categorical ? Double.POSITIVE_INFINITY : area.getWidth() / n;
    Path2D intervals = new Path2D.Float();
    for (int i = 0; i < n; i++) {
      double px = toCanvasX(layer.x()[i]);
      double py = toCanvasY(layer.y()[0][i]) + dodgeOffset;
      double lower = categorical ? toCanvasX(layer.lower()[i]) : toCanvasY(layer.lower()[i]);
      double upper = categorical ? toCanvasX(layer.upper()[i]) : toCanvasY(layer.upper()[i]);
      if (!Double.isNaN(px + py + lower + upper)) {
        intervals.append(
            categorical
                ? new Line2D.Double(lower, py, upper, py)
                : new Line2D.Double(px, lower, px, upper),
            false);
      }
    }
    // Overlapping intervals merge into a band, so use a pale colour that contrasts with the
    // markers.
    boolean overlapping = widthPerPoint < 2 * MARKER_RADIUS;
    canvas.strokeShape(
        intervals,
        overlapping ? SeriesStyle.PALE_BLUE.colour() : layer.style().colour(),
        Math.clamp(widthPerPoint / 2, THIN_LINE_WIDTH, LINE_WIDTH),
        List.of());
    for (int i = 0; i < n; i++) {
      double px = toCanvasX(layer.x()[i]);
      double py = toCanvasY(layer.y()[0][i]) + dodgeOffset;
      if (!Double.isNaN(px + py)) {
        canvas.drawMarker(layer.style(), px, py, overlapping ? MARKER_RADIUS / 2 : MARKER_RADIUS);
      }
    }
  }

  private void drawRule(Layer layer) {
    double px = toCanvasX(layer.x()[0]);
    double py = toCanvasY(layer.y()[0][0]);
    canvas.strokeShape(
        Double.isNaN(px)
            ? new Line2D.Double(area.getMinX(), py, area.getMaxX(), py)
            : new Line2D.Double(px, area.getMinY(), px, area.getMaxY()),
        layer.style().colour(),
        GUIDE_WIDTH,
        layer.style().dash());
  }
}
