package org.keymix.report.document;

import org.keymix.report.figure.Drawing;

/**
 * A rendered figure, for the formats that embed it. {@code width} and {@code height} are in points.
 */
record RenderedFigure(double width, double height, String svg, byte[] png, StyledText note) {
  static RenderedFigure of(Figure figure, Drawing drawing) {
    StyledText note =
        drawing.hasAllGlyphs()
            ? figure.note()
            : figure
                .note()
                .withOperatorNote(
                    "No font on the machine that generated this report covers some characters. They appear as"
                        + " boxes in the PNG and PDF files; the SVG file contains them.");
    return new RenderedFigure(
        drawing.width(), drawing.height(), drawing.toSvg(figure.title()), drawing.toPng(), note);
  }
}
