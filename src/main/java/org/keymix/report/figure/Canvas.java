package org.keymix.report.figure;

import java.awt.Shape;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/** Collects the shapes and labels of a drawing. */
final class Canvas {
  static final int WHITE = 0xFFFFFF;

  private final List<Drawing.StyledShape> shapes = new ArrayList<>();
  private final List<Drawing.DrawingLabel> labels = new ArrayList<>();

  void fillShape(Shape shape, int colour) {
    shapes.add(new Drawing.StyledShape(shape, colour, 0, List.of()));
  }

  void strokeShape(Shape shape, int colour, double width, List<Double> dash) {
    shapes.add(new Drawing.StyledShape(shape, colour, width, dash));
  }

  void drawLine(double x1, double y1, double x2, double y2, int colour, double width) {
    strokeShape(new Line2D.Double(x1, y1, x2, y2), colour, width, List.of());
  }

  /** Draws {@code lines} downwards from {@code top} and returns their total height. */
  double drawText(List<String> lines, double x, double top, double anchor, TextStyle textStyle) {
    for (int i = 0; i < lines.size(); i++) {
      double baseline = top + i * textStyle.getLineHeight() + 0.95 * textStyle.size();
      labels.add(new Drawing.DrawingLabel(lines.get(i), x, baseline, anchor, textStyle, false));
    }
    return lines.size() * textStyle.getLineHeight();
  }

  /** Draws {@code lines} vertically centred on {@code centreY}. */
  void drawCentredText(
      List<String> lines, double x, double centreY, double anchor, TextStyle textStyle) {
    drawText(lines, x, centreY - lines.size() * textStyle.getLineHeight() / 2, anchor, textStyle);
  }

  /** Draws {@code lines} rotated 90 degrees anticlockwise, the first line at {@code left}. */
  void drawRotatedText(List<String> lines, double left, double centreY, TextStyle textStyle) {
    for (int i = 0; i < lines.size(); i++) {
      double baseline = left + i * textStyle.getLineHeight() + 0.95 * textStyle.size();
      labels.add(new Drawing.DrawingLabel(lines.get(i), baseline, centreY, 0.5, textStyle, true));
    }
  }

  void drawMarker(SeriesStyle style, double x, double y, double radius) {
    Shape shape =
        switch (style.marker()) {
          case CIRCLE, OPEN_CIRCLE ->
              new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
          case SQUARE, OPEN_SQUARE ->
              new Rectangle2D.Double(
                  x - 0.85 * radius, y - 0.85 * radius, 1.7 * radius, 1.7 * radius);
          case TRIANGLE -> createPolygon(3, x, y + 0.15 * radius, 1.35 * radius);
          case OPEN_DIAMOND -> createPolygon(4, x, y, 1.15 * radius);
        };
    switch (style.marker()) {
      case CIRCLE, SQUARE, TRIANGLE -> fillShape(shape, style.colour());
      case OPEN_CIRCLE, OPEN_SQUARE, OPEN_DIAMOND -> {
        fillShape(shape, WHITE);
        strokeShape(shape, style.colour(), 0.38 * radius, List.of());
      }
    }
  }

  private static Shape createPolygon(int vertexCount, double x, double y, double radius) {
    Path2D path = new Path2D.Double();
    path.moveTo(x, y - radius);
    for (int i = 1; i < vertexCount; i++) {
      double angle = 2 * Math.PI * i / vertexCount;
      path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
    }
    path.closePath();
    return path;
  }

  Drawing toDrawing(double width, double height) {
    return new Drawing(width, height, List.copyOf(shapes), List.copyOf(labels));
  }
}
