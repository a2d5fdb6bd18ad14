package org.keymix.report.figure;

import static org.keymix.report.figure.PathFormatter.formatNumber;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.keymix.report.markup.MarkupBuilder;

/**
 * Renders a drawing as SVG with text elements, and without IDs or styles that could conflict with
 * an enclosing HTML page.
 */
final class SvgRenderer {
  private SvgRenderer() {}

  static String renderSvg(Drawing drawing, String title) {
    String width = formatNumber(drawing.width());
    String height = formatNumber(drawing.height());
    MarkupBuilder svg = new MarkupBuilder();
    svg.openElement(
        "svg",
        "xmlns",
        "http://www.w3.org/2000/svg",
        "width",
        width + "pt",
        "height",
        height + "pt",
        "viewBox",
        "0 0 " + width + " " + height,
        "role",
        "img",
        "aria-label",
        title,
        "font-family",
        "Arial, Helvetica, 'Liberation Sans', Arimo, sans-serif",
        "text-rendering",
        "geometricPrecision",
        "stroke-linejoin",
        "round");
    svg.addEmptyElement("rect", "width", width, "height", height, "fill", "#ffffff");
    for (Drawing.StyledShape styledShape : drawing.shapes()) {
      List<String> attributes =
          new ArrayList<>(List.of("d", PathFormatter.formatSvgPath(styledShape.shape()), "fill"));
      if (styledShape.lineWidth() == 0) {
        attributes.add(formatColour(styledShape.colour()));
      } else {
        attributes.addAll(
            List.of(
                "none",
                "stroke",
                formatColour(styledShape.colour()),
                "stroke-width",
                formatNumber(styledShape.lineWidth())));
      }
      if (!styledShape.dash().isEmpty()) {
        attributes.add("stroke-dasharray");
        attributes.add(
            String.join(
                " ", styledShape.dash().stream().map(PathFormatter::formatNumber).toList()));
      }
      svg.addEmptyElement("path", attributes.toArray(String[]::new));
    }
    drawing.labels().forEach(label -> appendLabel(svg, label));
    return svg.buildMarkup();
  }

  private static void appendLabel(MarkupBuilder svg, Drawing.DrawingLabel label) {
    String x = formatNumber(label.x());
    String y = formatNumber(label.y());
    TextStyle textStyle = label.textStyle();
    List<String> attributes =
        new ArrayList<>(
            List.of(
                "x",
                x,
                "y",
                y,
                "font-size",
                formatNumber(textStyle.size()),
                "fill",
                formatColour(textStyle.colour())));
    // textLength prevents overflow if the viewer substitutes a wider font.
    attributes.addAll(
        List.of(
            "textLength",
            formatNumber(textStyle.measureWidth(label.text())),
            "lengthAdjust",
            "spacingAndGlyphs"));
    if (label.anchor() > 0) {
      attributes.addAll(List.of("text-anchor", label.anchor() < 1 ? "middle" : "end"));
    }
    if (textStyle.bold()) {
      attributes.addAll(List.of("font-weight", "bold"));
    }
    if (label.rotated()) {
      attributes.addAll(List.of("transform", "rotate(-90 " + x + " " + y + ")"));
    }
    svg.addTextElement("text", label.text(), attributes.toArray(String[]::new));
  }

  private static String formatColour(int rgb) {
    return "#" + HexFormat.of().toHexDigits(rgb, 6);
  }
}
