package org.keymix.report.figure;

import java.awt.Shape;
import java.awt.geom.PathIterator;

/** Formats shapes in SVG and PDF path syntax, with a precision of 0.01 points. */
final class PathFormatter {
  private PathFormatter() {}

  static String formatSvgPath(Shape shape) {
    return formatPath(shape, "MLCZ", true);
  }

  static String formatPdfPath(Shape shape) {
    return formatPath(shape, "mlch", false);
  }

  static String formatNumber(double value) {
    return appendNumber(new StringBuilder(), value).toString();
  }

  /** {@code operators} holds the characters for move, line, curve and close, in that order. */
  private static String formatPath(Shape shape, String operators, boolean operatorFirst) {
    StringBuilder out = new StringBuilder();
    double[] coordinates = new double[6];
    double x = 0;
    double y = 0;
    for (PathIterator iterator = shape.getPathIterator(null); !iterator.isDone(); iterator.next()) {
      int segmentType = iterator.currentSegment(coordinates);
      if (segmentType == PathIterator.SEG_QUADTO) {
        // PDF has only cubic curves.
        coordinates[4] = coordinates[2];
        coordinates[5] = coordinates[3];
        coordinates[2] = (2 * coordinates[0] + coordinates[4]) / 3;
        coordinates[3] = (2 * coordinates[1] + coordinates[5]) / 3;
        coordinates[0] = (2 * coordinates[0] + x) / 3;
        coordinates[1] = (2 * coordinates[1] + y) / 3;
      }
      int operator =
          switch (segmentType) {
            case PathIterator.SEG_MOVETO -> 0;
            case PathIterator.SEG_LINETO -> 1;
            case PathIterator.SEG_CLOSE -> 3;
            default -> 2;
          };
      int coordinateCount = operator == 3 ? 0 : operator == 2 ? 6 : 2;
      if (operatorFirst) {
        out.append(operators.charAt(operator));
      }
      for (int i = 0; i < coordinateCount; i++) {
        appendNumber(i > 0 ? out.append(' ') : out, coordinates[i]);
      }
      if (!operatorFirst) {
        out.append(' ').append(operators.charAt(operator)).append('\n');
      }
      if (coordinateCount > 0) {
        x = coordinates[coordinateCount - 2];
        y = coordinates[coordinateCount - 1];
      }
    }
    return out.toString();
  }

  private static StringBuilder appendNumber(StringBuilder out, double value) {
    long hundredths = Math.round(100 * Math.abs(value));
    if (value < 0 && hundredths > 0) {
      out.append('-');
    }
    out.append(hundredths / 100);
    if (hundredths % 100 != 0) {
      out.append('.').append(hundredths / 10 % 10);
      if (hundredths % 10 != 0) {
        out.append(hundredths % 10);
      }
    }
    return out;
  }
}
