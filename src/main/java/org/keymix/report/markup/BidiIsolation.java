package org.keymix.report.markup;

/**
 * Prevents right-to-left names (Arabic, Hebrew) from reordering the text after them. Without marks,
 * the Unicode bidirectional algorithm displays "A − B = −0.2 [−0.3, −0.1]" in reverse order.
 */
public final class BidiIsolation {
  public static final char LEFT_TO_RIGHT_MARK = 0x200E;

  private BidiIsolation() {}

  /** Inserts a left-to-right mark (U+200E) after each right-to-left run in {@code text}. */
  public static String isolateRightToLeftRuns(String text) {
    StringBuilder marked = null;
    int runEnd = -1;
    for (int i = 0; i <= text.length(); i++) {
      byte direction =
          i < text.length()
              ? Character.getDirectionality(text.charAt(i))
              : Character.DIRECTIONALITY_LEFT_TO_RIGHT;
      if (direction == Character.DIRECTIONALITY_RIGHT_TO_LEFT
          || direction == Character.DIRECTIONALITY_RIGHT_TO_LEFT_ARABIC
          || (runEnd == i && direction == Character.DIRECTIONALITY_NONSPACING_MARK)) {
        runEnd = i + 1;
      } else if (runEnd >= 0 && direction != Character.DIRECTIONALITY_WHITESPACE) {
        marked = marked == null ? new StringBuilder(text) : marked;
        marked.insert(runEnd + marked.length() - text.length(), LEFT_TO_RIGHT_MARK);
        runEnd = -1;
      }
    }
    return marked == null ? text : marked.toString();
  }
}
