package org.keymix.report.figure;

import java.awt.Font;
import java.awt.Shape;
import java.awt.font.FontRenderContext;
import java.awt.font.TextLayout;
import java.awt.geom.AffineTransform;
import java.awt.geom.Path2D;
import java.text.Bidi;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.report.markup.BidiIsolation;

/**
 * The layout of one line of text at size 1. The bundled fonts cover Latin, Greek, Cyrillic,
 * Chinese, Japanese and Korean. Scripts that join or reorder glyphs need system fonts and shaping.
 *
 * @param shapedOutline the outline from system fonts; if it is not null, {@code runs} is empty
 * @param hasAllGlyphs false if no font has a glyph for some character
 */
record TextRunLayout(
    List<FontRun> runs, @Nullable Shape shapedOutline, double width, boolean hasAllGlyphs) {
  /** Consecutive characters in one font face. */
  record FontRun(FontFace face, String text) {}

  private static final int REPLACEMENT_GLYPH = '□';
  private static final float SHAPING_SIZE = 100;

  static TextRunLayout of(String line, boolean bold) {
    String text = Normalizer.normalize(line, Normalizer.Form.NFC);
    FontFace primaryFace = bold ? FontFace.BOLD : FontFace.REGULAR;
    boolean leftToRight = !Bidi.requiresBidi(text.toCharArray(), 0, text.length());
    List<FontRun> runs = new ArrayList<>();
    StringBuilder run = new StringBuilder();
    FontFace currentFace = primaryFace;
    double width = 0;
    boolean hasAllGlyphs = leftToRight;
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int c = Character.isISOControl(text.charAt(i)) ? ' ' : text.codePointAt(i);
      FontFace face = primaryFace.getGlyph(c).exists() ? primaryFace : FontFace.EAST_ASIAN;
      if (!face.getGlyph(c).exists()) {
        hasAllGlyphs = false;
        face = primaryFace;
        c = REPLACEMENT_GLYPH;
      }
      if (face != currentFace && !run.isEmpty()) {
        runs.add(new FontRun(currentFace, run.toString()));
        run.setLength(0);
      }
      currentFace = face;
      run.appendCodePoint(c);
      // An SVG viewer may have the missing glyph, so reserve 0.8 em for it.
      width += c == REPLACEMENT_GLYPH ? 0.8 : face.getGlyph(c).advance();
    }
    runs.add(new FontRun(currentFace, run.toString()));
    TextRunLayout bundledLayout = new TextRunLayout(runs, null, width, hasAllGlyphs);
    return hasAllGlyphs ? bundledLayout : shapeWithSystemFonts(text, bold, bundledLayout);
  }

  private static TextRunLayout shapeWithSystemFonts(
      String text, boolean bold, TextRunLayout fallback) {
    HeadlessMode.enableIfUnset();
    try {
      Font font = new Font(Font.SANS_SERIF, bold ? Font.BOLD : Font.PLAIN, (int) SHAPING_SIZE);
      if (font.canDisplayUpTo(text) >= 0) {
        return fallback;
      }
      TextLayout layout =
          new TextLayout(
              BidiIsolation.LEFT_TO_RIGHT_MARK + BidiIsolation.isolateRightToLeftRuns(text),
              font,
              new FontRenderContext(null, true, true));
      Shape outline =
          layout.getOutline(AffineTransform.getScaleInstance(1 / SHAPING_SIZE, 1 / SHAPING_SIZE));
      return new TextRunLayout(List.of(), outline, layout.getAdvance() / SHAPING_SIZE, true);
    } catch (InternalError | LinkageError | RuntimeException noFonts) {
      return fallback;
    }
  }

  Shape buildOutline() {
    if (shapedOutline != null) {
      return shapedOutline;
    }
    Path2D path = new Path2D.Float();
    double x = 0;
    for (FontRun run : runs) {
      for (int c : run.text().codePoints().toArray()) {
        FontFace.Glyph glyph = run.face().getGlyph(c);
        path.append(
            glyph.outline().getPathIterator(AffineTransform.getTranslateInstance(x, 0)), false);
        x += glyph.advance();
      }
    }
    return path;
  }
}
