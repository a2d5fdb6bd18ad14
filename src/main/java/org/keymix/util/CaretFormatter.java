package org.keymix.util;

/** Marks the position of an error in a setting's text. The web page parses this format. */
public final class CaretFormatter {
  private CaretFormatter() {}

  /** Returns a line break, {@code text}, and a line with at least one caret from {@code start}. */
  public static String formatMarkedText(String text, int start, int length) {
    return "\n  %s\n  %s"
        .formatted(
            text.replaceAll("[\\t\\r\\n]", " "),
            " ".repeat(start) + "^".repeat(Math.max(length, 1)));
  }
}
