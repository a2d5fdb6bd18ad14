package org.keymix.writing.replay;

import static org.keymix.writing.CharacterClasses.isLetter;
import static org.keymix.writing.CharacterClasses.isSpace;

import java.util.Locale;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.CharacterClasses;
import org.keymix.writing.TransitionLocation;

/**
 * Derives the location, the word and the word and sentence positions from the text around the
 * caret.
 */
public final class LocationClassifier {
  /** Sentinel for the next character when the next action is an edit. */
  public static final int EDIT = -1;

  /**
   * Sentinel for the next character when the next action is a command: neither letter nor space.
   */
  static final int COMMAND = 0;

  // Scan limits for words, runs of spaces and sentences, which bound the time per key.
  private static final int MAX_WORD_LENGTH = 100;
  private static final int MAX_SENTENCE_LENGTH = 2000;

  private final Abbreviations abbreviations;

  public LocationClassifier(Abbreviations abbreviations) {
    this.abbreviations = abbreviations;
  }

  /** Returns the location of the interval between the text before the caret and {@code next}. */
  public TransitionLocation classifyLocation(TextBuffer text, int next) {
    int last = text.getCharBefore(1);
    if (Character.isLowSurrogate((char) last)) {
      last = Character.toCodePoint((char) text.getCharBefore(2), (char) last);
    }
    if (isLetter(last)) {
      if (next == EDIT || isLetter(next)) {
        return TransitionLocation.WITHIN_WORD;
      }
      return isSpace(next) ? TransitionLocation.AFTER_WORD : TransitionLocation.OTHER;
    }
    TransitionLocation whitespaceLocation = classifyWhitespace(text, 1);
    return switch (whitespaceLocation) {
      case BEFORE_WORD ->
          next == EDIT || isLetter(next) ? whitespaceLocation : TransitionLocation.OTHER;
      case BEFORE_SENTENCE ->
          next == EDIT || isLetter(next) || CharacterClasses.isOpeningPunctuation(next)
              ? whitespaceLocation
              : TransitionLocation.OTHER;
      default -> whitespaceLocation;
    };
  }

  /**
   * Returns the location after the white space that ends {@code distance} units before the caret.
   */
  private TransitionLocation classifyWhitespace(TextBuffer text, int distance) {
    int offset = distance;
    while (isBlank(text.getCharBefore(offset)) && offset < distance + MAX_WORD_LENGTH) {
      offset++;
    }
    if (text.getCharBefore(offset) == '\n') {
      return TransitionLocation.BEFORE_PARAGRAPH;
    }
    if (!isSpace(text.getCharBefore(distance))) {
      return TransitionLocation.OTHER;
    }
    int closingPunctuationOffset = offset;
    while (CharacterClasses.isClosingPunctuation(text.getCharBefore(offset))
        && offset < closingPunctuationOffset + MAX_WORD_LENGTH) {
      offset++;
    }
    int precedingCharacter = text.getCharBefore(offset);
    if (precedingCharacter == TextBuffer.UNKNOWN) {
      return TransitionLocation.OTHER;
    }
    if (!CharacterClasses.isSentenceTerminator(precedingCharacter)) {
      return TransitionLocation.BEFORE_WORD;
    }
    return precedingCharacter == '.'
        ? classifyAfterFullStop(text, offset)
        : TransitionLocation.BEFORE_SENTENCE;
  }

  /** Checks for an abbreviation of up to three parts that ends at {@code fullStopOffset}. */
  private TransitionLocation classifyAfterFullStop(TextBuffer text, int fullStopOffset) {
    int offset = fullStopOffset;
    for (int part = 0; part < 3; part++, offset++) {
      while ((isLetter(text.getCharBefore(offset)) || text.getCharBefore(offset) == '.')
          && offset < fullStopOffset + MAX_WORD_LENGTH) {
        offset++;
      }
      int boundaryCharacter = text.getCharBefore(offset);
      boolean isWordSuffix =
          Character.isDigit(boundaryCharacter)
              || (CharacterClasses.isWordJoiner(boundaryCharacter)
                  && isLetter(text.getCharBefore(offset + 1)));
      if (!isWordSuffix
          && abbreviations.containsEntry(
              text.getTextBefore(offset - 1).substring(0, offset - fullStopOffset))) {
        // Directly after a caret jump, "st." may be the suffix of "first."
        return boundaryCharacter == TextBuffer.UNKNOWN
            ? TransitionLocation.OTHER
            : TransitionLocation.BEFORE_WORD;
      }
      if (boundaryCharacter != ' ') {
        break;
      }
    }
    return TransitionLocation.BEFORE_SENTENCE;
  }

  /** Returns the word's number of UTF-16 units before the caret, or -1 if its start is unknown. */
  static int countLettersBefore(TextBuffer text) {
    for (int offset = 1; offset <= MAX_WORD_LENGTH; offset++) {
      int c = text.getCharBefore(offset);
      if (!isLetter(c)
          && !(CharacterClasses.isWordJoiner(c) && isLetter(text.getCharBefore(offset + 1)))) {
        return c == TextBuffer.UNKNOWN ? -1 : offset - 1;
      }
    }
    return -1;
  }

  /** Returns the word at the caret in lower case, or the empty string if it is unknown. */
  static String getWordAtCaret(TextBuffer text, boolean includeAfterCaret) {
    int letterCount = countLettersBefore(text);
    if (letterCount <= 0) {
      return "";
    }
    String word = text.getTextBefore(letterCount);
    if (includeAfterCaret && isLetter(text.getCharAfter(1))) {
      StringBuilder fullWord = new StringBuilder(word);
      for (int offset = 1;
          isLetter(text.getCharAfter(offset)) && offset <= MAX_WORD_LENGTH;
          offset++) {
        fullWord.append((char) text.getCharAfter(offset));
      }
      word = fullWord.toString();
    }
    boolean endsWithJoiner = CharacterClasses.isWordJoiner(word.charAt(word.length() - 1));
    return word.substring(0, word.length() - (endsWithJoiner ? 1 : 0)).toLowerCase(Locale.ROOT);
  }

  /**
   * Returns the number of space-terminated words in the sentence, or -1 if its start is unknown.
   */
  int countWordsBefore(TextBuffer text) {
    int wordCount = 0;
    for (int offset = 1; offset <= MAX_SENTENCE_LENGTH; offset++) {
      int c = text.getCharBefore(offset);
      if (c == '\n' || c == TextBuffer.UNKNOWN) {
        return c == '\n' ? wordCount : -1;
      }
      if (isSpace(c) && !isBlank(text.getCharBefore(offset + 1))) {
        TransitionLocation whitespaceLocation = classifyWhitespace(text, offset);
        if (whitespaceLocation != TransitionLocation.BEFORE_WORD) {
          return whitespaceLocation == TransitionLocation.OTHER ? -1 : wordCount;
        }
        wordCount++;
      }
    }
    return -1;
  }

  /**
   * Returns {@link #countWordsBefore} after one more character, given its previous value {@code
   * wordCount}.
   */
  int updateWordCount(TextBuffer text, int wordCount) {
    int c = text.getCharBefore(1);
    if (c == '\n') {
      return 0;
    }
    if (!isSpace(c) || isBlank(text.getCharBefore(2))) {
      return wordCount;
    }
    return switch (classifyWhitespace(text, 1)) {
      case BEFORE_WORD -> wordCount < 0 ? -1 : wordCount + 1;
      case OTHER -> -1;
      default -> 0;
    };
  }

  private static boolean isBlank(int c) {
    return c == '\t' || isSpace(c);
  }
}
