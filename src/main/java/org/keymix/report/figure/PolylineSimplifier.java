package org.keymix.report.figure;

import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;

/**
 * Builds polylines, omitting points within {@code TOLERANCE} of a straight segment, such as the
 * flat tail of a density.
 */
final class PolylineSimplifier {
  /** A fifth of a pixel at 300 dpi. */
  private static final double TOLERANCE = 0.05;

  private final Path2D path = new Path2D.Float();

  /** The last vertex added to {@code path}, followed by the pending points. */
  private final List<Point2D.Double> segmentPoints = new ArrayList<>();

  /** Adds a point. A NaN coordinate ends the current polyline. */
  void addPoint(double x, double y) {
    if (Double.isNaN(x + y)) {
      endPolyline();
      return;
    }
    if (segmentPoints.isEmpty()) {
      path.moveTo(x, y);
    } else if (!isCollinearWith(x, y)) {
      Point2D.Double vertex = segmentPoints.getLast();
      endPolyline();
      segmentPoints.add(vertex);
    }
    segmentPoints.add(new Point2D.Double(x, y));
  }

  /** Ends the current polyline. */
  void endPolyline() {
    if (segmentPoints.size() > 1) {
      Point2D.Double last = segmentPoints.getLast();
      path.lineTo(last.x, last.y);
    }
    segmentPoints.clear();
  }

  Path2D toPath() {
    endPolyline();
    return path;
  }

  private boolean isCollinearWith(double x, double y) {
    Point2D.Double start = segmentPoints.getFirst();
    for (int i = 1; i < segmentPoints.size(); i++) {
      Point2D.Double point = segmentPoints.get(i);
      if (Line2D.ptSegDistSq(start.x, start.y, x, y, point.x, point.y) > TOLERANCE * TOLERANCE) {
        return false;
      }
    }
    return true;
  }
}
