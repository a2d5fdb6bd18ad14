package org.keymix.report.figure;

import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A font size, weight and colour. Text is measured with the bundled font, which is
 * metric-compatible with Arial and Helvetica, so an SVG layout is valid in any viewer.
 */
public record TextStyle(double size, boolean bold, int colour) {
  static final TextStyle TICK = new TextStyle(8, false, 0x3C4043);
  static final TextStyle PLAIN = new TextStyle(8.5, false, 0x1A1A1A);
  static final TextStyle TITLE = new TextStyle(8.5, true, 0x1A1A1A);
  static final TextStyle WARNING = new TextStyle(8.5, true, 0xA12A00);

  public double measureWidth(String text) {
    return size * layOutText(text).width();
  }

  double getLineHeight() {
    return 1.2 * size;
  }

  TextRunLayout layOutText(String text) {
    return TextRunLayout.of(text, bold);
  }

  double measureMaxWidth(List<String> lines) {
    return lines.stream().mapToDouble(this::measureWidth).max().orElse(0);
  }

  /** Wraps {@code text} to {@code maxWidth}, between words if possible and otherwise within one. */
  List<String> wrapText(String text, double maxWidth) {
    List<String> lines = new ArrayList<>();
    String remaining = text.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ').strip();
    while (!remaining.isEmpty()) {
      int end = remaining.length();
      if (measureWidth(remaining) > maxWidth) {
        end = findLastFittingBreak(remaining, BreakIterator.getLineInstance(Locale.ROOT), maxWidth);
        if (end == 0) {
          BreakIterator characters = BreakIterator.getCharacterInstance(Locale.ROOT);
          end =
              Math.max(
                  findLastFittingBreak(remaining, characters, maxWidth), characters.following(0));
        }
      }
      lines.add(remaining.substring(0, end).strip());
      remaining = remaining.substring(end).strip();
    }
    return lines;
  }

  private int findLastFittingBreak(String text, BreakIterator breaks, double maxWidth) {
    breaks.setText(text);
    int lastBreak = 0;
    for (int end = breaks.next();
        end != BreakIterator.DONE && measureWidth(text.substring(0, end).strip()) <= maxWidth;
        end = breaks.next()) {
      lastBreak = end;
    }
    return lastBreak;
  }
}
