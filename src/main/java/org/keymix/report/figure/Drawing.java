package org.keymix.report.figure;

import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.util.List;

/** A laid-out figure in points, with y increasing downwards. Labels are drawn over the shapes. */
public record Drawing(
    double width, double height, List<StyledShape> shapes, List<DrawingLabel> labels) {
  /** A shape that is filled if {@code lineWidth} is zero, and stroked otherwise. */
  public record StyledShape(Shape shape, int colour, double lineWidth, List<Double> dash) {}

  /**
   * A line of text.
   *
   * @param anchor the fraction of the text width that precedes (x, y): 0, 0.5 or 1
   * @param y the baseline, or for rotated text the y coordinate of the anchor
   */
  public record DrawingLabel(
      String text, double x, double y, double anchor, TextStyle textStyle, boolean rotated) {

    /** Returns the transform from text at size 1 at the origin to drawing coordinates. */
    AffineTransform computeTransform() {
      AffineTransform transform = AffineTransform.getTranslateInstance(x, y);
      transform.quadrantRotate(rotated ? -1 : 0);
      transform.translate(-anchor * textStyle.measureWidth(text), 0);
      transform.scale(textStyle.size(), textStyle.size());
      return transform;
    }
  }

  /** Returns the figure as an SVG element, which is also a valid standalone SVG file. */
  public String toSvg(String title) {
    return SvgRenderer.renderSvg(this, title);
  }

  public byte[] toPdf() {
    return PdfRenderer.renderPdf(this);
  }

  /** Returns the figure as a PNG file at 300 dpi. */
  public byte[] toPng() {
    return PngRenderer.renderPng(this);
  }

  /** Returns whether the PDF and PNG output have a glyph for every character. */
  public boolean hasAllGlyphs() {
    return labels.stream()
        .allMatch(label -> label.textStyle().layOutText(label.text()).hasAllGlyphs());
  }
}
