package org.keymix.report.figure;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One data series in a panel. Non-finite values are not drawn.
 *
 * @param name the legend entry; empty for none
 * @param y one array per curve
 * @param lower with {@code upper}, an interval per point; both are empty if there are no intervals
 * @param labels a label per point, for the figure's CSV file; may be empty
 */
public record Layer(
    LayerKind kind,
    String name,
    SeriesStyle style,
    double[] x,
    double[][] y,
    double[] lower,
    double[] upper,
    List<String> labels) {

  /** The geometry of a layer. */
  public enum LayerKind {
    LINE,
    BAND,
    BARS,
    POINTS,
    RULE
  }

  /**
   * A point with an interval along y, or along x if the y axis is categorical.
   *
   * @param lower NaN, as is {@code upper}, for a point without an interval
   */
  public record LayerPoint(String label, double x, double y, double lower, double upper) {}

  private static final double[] NO_VALUES = {};

  /** Creates a layer of one curve, or of several curves drawn with thin lines. */
  public static Layer ofLines(String name, SeriesStyle style, double[] x, double[]... y) {
    return new Layer(LayerKind.LINE, name, style, x, y, NO_VALUES, NO_VALUES, List.of());
  }

  public static Layer ofBand(
      String name, SeriesStyle style, double[] x, double[] lower, double[] upper) {
    return new Layer(LayerKind.BAND, name, style, x, new double[0][], lower, upper, List.of());
  }

  /** Creates a histogram of adjacent bars at the evenly spaced {@code centres}. */
  public static Layer ofBars(String name, SeriesStyle style, double[] centres, double[] heights) {
    return new Layer(
        LayerKind.BARS,
        name,
        style,
        centres,
        new double[][] {heights},
        NO_VALUES,
        NO_VALUES,
        List.of());
  }

  public static Layer ofPoints(String name, SeriesStyle style, List<LayerPoint> points) {
    return new Layer(
        LayerKind.POINTS,
        name,
        style,
        points.stream().mapToDouble(LayerPoint::x).toArray(),
        new double[][] {points.stream().mapToDouble(LayerPoint::y).toArray()},
        points.stream().mapToDouble(LayerPoint::lower).toArray(),
        points.stream().mapToDouble(LayerPoint::upper).toArray(),
        points.stream().map(LayerPoint::label).toList());
  }

  /** Creates a vertical reference line at {@code x}. */
  public static Layer ofVerticalRule(String name, double x) {
    return createRule(name, x, Double.NaN);
  }

  /** Creates a horizontal reference line at {@code y}. */
  public static Layer ofHorizontalRule(String name, double y) {
    return createRule(name, Double.NaN, y);
  }

  private static Layer createRule(String name, double x, double y) {
    return new Layer(
        LayerKind.RULE,
        name,
        SeriesStyle.GUIDE,
        new double[] {x},
        new double[][] {{y}},
        NO_VALUES,
        NO_VALUES,
        List.of());
  }

  /**
   * Returns the values along x if {@code horizontal}, else along y, including the interval limits
   * if the intervals run along that axis.
   */
  List<double[]> getAxisValues(boolean horizontal, boolean intervalsHorizontal) {
    List<double[]> values = new ArrayList<>(horizontal ? List.of(x) : Arrays.asList(y));
    if (horizontal == intervalsHorizontal) {
      values.add(lower);
      values.add(upper);
    }
    return values;
  }
}
