package org.keymix.report.figure;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Renders a drawing as a 300-dpi PNG. */
final class PngRenderer {
  private static final int DPI = 300;
  private static final String METADATA_FORMAT = "javax_imageio_png_1.0";

  /** Selects deflate level 1, the fastest that compresses. */
  private static final float COMPRESSION_QUALITY = 0.85f;

  private PngRenderer() {}

  static byte[] renderPng(Drawing drawing) {
    BufferedImage image = rasteriseDrawing(drawing);
    ImageWriter writer = ImageIO.getImageWritersByFormatName("png").next();
    ImageWriteParam parameters = writer.getDefaultWriteParam();
    parameters.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    parameters.setCompressionQuality(COMPRESSION_QUALITY);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    // ImageIO's default stream would cache the image in a temporary file.
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(file)) {
      IIOMetadata metadata =
          writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), parameters);
      metadata.mergeTree(METADATA_FORMAT, buildResolutionMetadata());
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, metadata), parameters);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writer.dispose();
    }
    return file.toByteArray();
  }

  private static IIOMetadataNode buildResolutionMetadata() {
    String pixelsPerMetre = Long.toString(Math.round(DPI / 0.0254));
    IIOMetadataNode resolution = new IIOMetadataNode("pHYs");
    resolution.setAttribute("pixelsPerUnitXAxis", pixelsPerMetre);
    resolution.setAttribute("pixelsPerUnitYAxis", pixelsPerMetre);
    resolution.setAttribute("unitSpecifier", "meter");
    IIOMetadataNode root = new IIOMetadataNode(METADATA_FORMAT);
    root.appendChild(resolution);
    return root;
  }

  private static BufferedImage rasteriseDrawing(Drawing drawing) {
    HeadlessMode.enableIfUnset();
    double scale = DPI / 72.0;
    BufferedImage image =
        new BufferedImage(
            (int) Math.round(scale * drawing.width()),
            (int) Math.round(scale * drawing.height()),
            BufferedImage.TYPE_INT_RGB);
    Arrays.fill(((DataBufferInt) image.getRaster().getDataBuffer()).getData(), Canvas.WHITE);
    Graphics2D graphics = image.createGraphics();
    graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    graphics.scale(scale, scale);
    for (Drawing.StyledShape styledShape : drawing.shapes()) {
      graphics.setColor(new Color(styledShape.colour()));
      if (styledShape.lineWidth() == 0) {
        graphics.fill(styledShape.shape());
      } else {
        graphics.setStroke(createStroke(styledShape));
        graphics.draw(styledShape.shape());
      }
    }
    for (Drawing.DrawingLabel label : drawing.labels()) {
      graphics.setColor(new Color(label.textStyle().colour()));
      graphics.fill(
          label
              .computeTransform()
              .createTransformedShape(label.textStyle().layOutText(label.text()).buildOutline()));
    }
    graphics.dispose();
    return image;
  }

  private static BasicStroke createStroke(Drawing.StyledShape styledShape) {
    float[] dash = new float[styledShape.dash().size()];
    for (int i = 0; i < dash.length; i++) {
      dash[i] = styledShape.dash().get(i).floatValue();
    }
    return new BasicStroke(
        (float) styledShape.lineWidth(),
        BasicStroke.CAP_BUTT,
        BasicStroke.JOIN_MITER,
        2,
        dash.length == 0 ? null : dash,
        0);
  }
}
