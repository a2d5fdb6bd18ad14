package org.keymix.report.figure;

import java.awt.Shape;
import java.awt.geom.AffineTransform;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.fontbox.ttf.GlyphData;
import org.apache.fontbox.ttf.TTFParser;
import org.apache.fontbox.ttf.TrueTypeFont;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A bundled font, loaded on first use. It is parsed with FontBox because the JDK's font loader
 * fails on a machine with no installed fonts.
 */
final class FontFace {
  static final FontFace REGULAR = new FontFace("LiberationSans-Regular.ttf");
  static final FontFace BOLD = new FontFace("LiberationSans-Bold.ttf");
  static final FontFace EAST_ASIAN = new FontFace("DroidSansFallback.ttf");

  /** A character's outline and advance width at size 1, with y increasing downwards. */
  record Glyph(boolean exists, double advance, Shape outline) {}

  private final String resourceName;
  private final Map<Integer, Glyph> glyphCache = new ConcurrentHashMap<>();
  private @Nullable TrueTypeFont font;

  private FontFace(String resourceName) {
    this.resourceName = resourceName;
  }

  Glyph getGlyph(int codePoint) {
    return glyphCache.computeIfAbsent(codePoint, this::readGlyph);
  }

  /** Returns the parsed font, which is not thread-safe: synchronize on this face while using it. */
  synchronized TrueTypeFont getFont() throws IOException {
    if (font == null) {
      try (InputStream in =
          Objects.requireNonNull(FontFace.class.getResourceAsStream(resourceName))) {
        font = new TTFParser().parse(new RandomAccessReadBuffer(in.readAllBytes()));
        font.setEnableGsub(false);
      }
    }
    return font;
  }

  private synchronized Glyph readGlyph(int codePoint) {
    try {
      TrueTypeFont source = getFont();
      int glyphId = source.getUnicodeCmapLookup().getGlyphId(codePoint);
      double emsPerUnit = 1.0 / source.getUnitsPerEm();
      GlyphData data = source.getGlyph().getGlyph(glyphId);
      return new Glyph(
          glyphId != 0,
          emsPerUnit * source.getAdvanceWidth(glyphId),
          AffineTransform.getScaleInstance(emsPerUnit, -emsPerUnit)
              .createTransformedShape(data.getPath()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
