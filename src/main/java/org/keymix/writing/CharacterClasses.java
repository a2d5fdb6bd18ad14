package org.keymix.writing;

/** The character classes that determine a transition's location, for any alphabet. */
public final class CharacterClasses {
  private CharacterClasses() {}

  /** Any Unicode letter, or an accent or vowel sign that combines with one. */
  public static boolean isLetter(int c) {
    if (c < 0x80) {
      return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
    }
    int type = Character.getType(c);
    return Character.isLetter(c)
        || type == Character.NON_SPACING_MARK
        || type == Character.COMBINING_SPACING_MARK;
  }

  public static boolean isWordCharacter(int c) {
    return isLetter(c) || Character.isDigit(c);
  }

  public static boolean isWhitespace(int c) {
    return c == '\n' || c == '\t' || isSpace(c);
  }

  public static boolean isSpace(int c) {
    return c == ' ' || (c > 0x80 && Character.getType(c) == Character.SPACE_SEPARATOR);
  }

  /** An apostrophe or hyphen, which is part of a word when it is between two letters. */
  public static boolean isWordJoiner(int c) {
    return c == '\'' || c == '’' || c == '-';
  }

  public static boolean isSentenceTerminator(int c) {
    return c == '.' || c == '!' || c == '?' || (c > 0x80 && "…؟۔։।".indexOf(c) >= 0);
  }

  /** Quote direction differs between languages, so every quote counts as opening and as closing. */
  public static boolean isClosingPunctuation(int c) {
    return c == ')' || c == ']' || c == '}' || isQuote(c);
  }

  public static boolean isOpeningPunctuation(int c) {
    return "([{¿¡„‚".indexOf(c) >= 0 || isQuote(c);
  }

  private static boolean isQuote(int c) {
    return c == '"' || c == '\'' || (c > 0x80 && "“”‘’«»‹›".indexOf(c) >= 0);
  }

  /** Returns the text with x for every letter and symbol, and 0 for every digit. */
  public static String maskText(String text) {
    StringBuilder masked = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int c = text.codePointAt(i);
      boolean isPunctuation =
          isSentenceTerminator(c)
              || isOpeningPunctuation(c)
              || isClosingPunctuation(c)
              || ",;:-_¶→".indexOf(c) >= 0;
      masked.appendCodePoint(isPunctuation ? c : Character.isDigit(c) ? '0' : 'x');
    }
    return masked.toString();
  }

  /**
   * Maps white space to a character that a table preserves: space to _, line break to ¶, Tab to →.
   */
  public static char toVisibleCharacter(char c) {
    return c == '\n' ? '¶' : c == '\t' ? '→' : isSpace(c) ? '_' : c < ' ' ? '¶' : c;
  }
}
