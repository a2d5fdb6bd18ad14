package org.keymix.report.figure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.keymix.report.figure.PathFormatter.formatNumber;

import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdfwriter.compress.CompressParameters;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDResources;
import org.apache.pdfbox.pdmodel.common.PDRectangle;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.font.PDType0Font;

/** Renders a drawing as a one-page vector PDF with embedded font subsets. */
final class PdfRenderer {
  private final PDDocument document;
  private final PDResources resources = new PDResources();
  private final Map<FontFace, PDType0Font> fonts = new LinkedHashMap<>();
  private final StringBuilder content = new StringBuilder();

  private PdfRenderer(PDDocument document) {
    this.document = document;
  }

  static byte[] renderPdf(Drawing drawing) {
    try (PDDocument document = new PDDocument()) {
      return new PdfRenderer(document).writeDocument(drawing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] writeDocument(Drawing drawing) throws IOException {
    content.append("1 0 0 -1 0 ").append(formatNumber(drawing.height())).append(" cm 1 j\n");
    drawing.shapes().forEach(this::appendShape);
    for (Drawing.DrawingLabel label : drawing.labels()) {
      appendLabel(label);
    }
    for (Map.Entry<FontFace, PDType0Font> font : fonts.entrySet()) {
      synchronized (font.getKey()) {
        font.getValue().subset();
      }
    }
    PDPage page = new PDPage(new PDRectangle((float) drawing.width(), (float) drawing.height()));
    page.setResources(resources);
    page.setContents(createContentStream());
    document.addPage(page);
    // By default PDFBox derives the document ID from the current time, which is not reproducible.
    document.setDocumentId((long) content.toString().hashCode());
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    document.save(file, CompressParameters.NO_COMPRESSION);
    return file.toByteArray();
  }

  private PDStream createContentStream() throws IOException {
    PDStream stream = new PDStream(document);
    stream.getCOSObject().setItem(COSName.FILTER, COSName.FLATE_DECODE);
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (OutputStream out =
        new DeflaterOutputStream(stream.getCOSObject().createRawOutputStream(), deflater)) {
      out.write(content.toString().getBytes(US_ASCII));
    } finally {
      deflater.end();
    }
    return stream;
  }

  private void appendShape(Drawing.StyledShape styledShape) {
    boolean filled = styledShape.lineWidth() == 0;
    appendColour(styledShape.colour(), filled ? "rg\n" : "RG [");
    if (!filled) {
      styledShape.dash().forEach(length -> content.append(formatNumber(length)).append(' '));
      content.append("] 0 d ").append(formatNumber(styledShape.lineWidth())).append(" w\n");
    }
    String path = PathFormatter.formatPdfPath(styledShape.shape());
    content.append(path).append(path.isEmpty() ? "" : filled ? "f\n" : "S\n");
  }

  private void appendLabel(Drawing.DrawingLabel label) throws IOException {
    TextRunLayout layout = label.textStyle().layOutText(label.text());
    AffineTransform transform = label.computeTransform();
    Shape shapedOutline = layout.shapedOutline();
    if (shapedOutline != null) {
      appendShape(
          new Drawing.StyledShape(
              transform.createTransformedShape(shapedOutline),
              label.textStyle().colour(),
              0,
              List.of()));
      return;
    }
    appendColour(label.textStyle().colour(), "rg BT ");
    transform.scale(1, -1);
    double[] matrix = new double[6];
    transform.getMatrix(matrix);
    for (double entry : matrix) {
      content.append(formatNumber(entry)).append(' ');
    }
    content.append("Tm");
    for (TextRunLayout.FontRun run : layout.runs()) {
      synchronized (run.face()) {
        PDType0Font font = fonts.get(run.face());
        if (font == null) {
          font = PDType0Font.load(document, run.face().getFont(), true);
          fonts.put(run.face(), font);
        }
        run.text().codePoints().forEach(font::addToSubset);
        content.append(" /").append(resources.add(font).getName()).append(" 1 Tf <");
        content.append(HexFormat.of().formatHex(font.encode(run.text()))).append("> Tj");
      }
    }
    content.append(" ET\n");
  }

  private void appendColour(int rgb, String operator) {
    for (int shift = 16; shift >= 0; shift -= 8) {
      content.append(formatNumber(((rgb >> shift) & 0xFF) / 255.0)).append(' ');
    }
    content.append(operator);
  }
}
