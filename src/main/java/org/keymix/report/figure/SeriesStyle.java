package org.keymix.report.figure;

import java.util.List;

/**
 * The colour, marker and dash pattern of a layer. Series differ in all three, so they are
 * distinguishable in greyscale. The colours are from the colour-blind-safe Okabe-Ito palette.
 *
 * @param colour as 0xRRGGBB
 * @param dash the lengths of dashes and gaps in points; empty for a solid line
 */
public record SeriesStyle(int colour, Marker marker, List<Double> dash) {
  /** The symbol of a point. */
  public enum Marker {
    CIRCLE,
    OPEN_SQUARE,
    TRIANGLE,
    OPEN_DIAMOND,
    SQUARE,
    OPEN_CIRCLE
  }

  public static final SeriesStyle DARK = new SeriesStyle(0x1A1A1A, Marker.CIRCLE, List.of());
  public static final SeriesStyle PALE_BLUE = new SeriesStyle(0x8CC8EE, Marker.CIRCLE, List.of());
  public static final SeriesStyle PALE_GREY = new SeriesStyle(0xD5D8DC, Marker.CIRCLE, List.of());
  public static final SeriesStyle GUIDE =
      new SeriesStyle(0x70757C, Marker.CIRCLE, List.of(2.0, 2.0));

  private static final List<SeriesStyle> PALETTE =
      List.of(
          new SeriesStyle(0x0072B2, Marker.CIRCLE, List.of()),
          new SeriesStyle(0xD55E00, Marker.OPEN_SQUARE, List.of(4.0, 2.0)),
          new SeriesStyle(0x009E73, Marker.TRIANGLE, List.of(1.2, 1.6)),
          new SeriesStyle(0x1A1A1A, Marker.OPEN_DIAMOND, List.of(5.0, 1.6, 1.2, 1.6)),
          new SeriesStyle(0xCC79A7, Marker.SQUARE, List.of(9.0, 2.0)),
          new SeriesStyle(0xE69F00, Marker.OPEN_CIRCLE, List.of(2.5, 3.5)));

  /** The number of distinguishable series styles in one panel. */
  public static final int MAX_SERIES_COUNT = PALETTE.size();

  /**
   * Returns this style with its colour mixed into white; {@code strength} 1 leaves it unchanged.
   */
  public SeriesStyle withTint(double strength) {
    int tint = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      tint |= (int) Math.round(255 - strength * (255 - (colour >> shift & 0xFF))) << shift;
    }
    return new SeriesStyle(tint, marker, dash);
  }

  public static SeriesStyle ofSeries(int index) {
    return PALETTE.get(index % MAX_SERIES_COUNT);
  }
}
