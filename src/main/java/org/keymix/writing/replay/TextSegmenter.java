package org.keymix.writing.replay;

import static org.keymix.writing.CharacterClasses.isWordCharacter;

import java.util.ArrayList;
import java.util.List;
import org.keymix.writing.CharacterClasses;
import org.keymix.writing.TransitionLocation;

/** Splits a text into words and sentences. */
public final class TextSegmenter {
  /** The UTF-16 range [{@code start}, {@code end}) of a word. */
  public record WordSpan(int start, int end) {}

  private TextSegmenter() {}

  /**
   * Returns the runs of letters and digits. They may contain hyphens, apostrophes and number
   * separators, as in 3.5 or 1,000.
   */
  public static List<WordSpan> findWords(String text) {
    List<WordSpan> words = new ArrayList<>();
    int start = 0;
    for (int i = 0, next; i <= text.length(); i = next) {
      int c = i < text.length() ? text.codePointAt(i) : ' ';
      next = i + Character.charCount(c);
      if (!isWordCharacter(c) && !(i > start && isJoinerAt(text, i))) {
        if (i > start) {
          words.add(new WordSpan(start, i));
        }
        start = next;
      }
    }
    return words;
  }

  private static boolean isJoinerAt(String text, int i) {
    if (i + 1 >= text.length() || !isWordCharacter(text.codePointAt(i + 1))) {
      return false;
    }
    char c = text.charAt(i);
    boolean inNumber =
        Character.isDigit(text.codePointBefore(i)) && Character.isDigit(text.codePointAt(i + 1));
    return CharacterClasses.isWordJoiner(c) || (inNumber && (c == '.' || c == ','));
  }

  /** Returns each word's sentence number, from 1, by the rules that classify transitions. */
  public static int[] numberSentences(
      String text, List<WordSpan> words, LocationClassifier classifier) {
    TextBuffer buffer = new TextBuffer();
    int[] numbers = new int[words.size()];
    for (int word = 0; word < numbers.length; word++) {
      WordSpan span = words.get(word);
      boolean startsSentence = word == 0;
      for (int i = buffer.getLength(); i < span.start(); i++) {
        buffer.insertText(String.valueOf(text.charAt(i)));
        startsSentence = startsSentence || isAtSentenceStart(buffer, classifier);
      }
      buffer.insertText(text.substring(span.start(), span.end()));
      numbers[word] = (word == 0 ? 0 : numbers[word - 1]) + (startsSentence ? 1 : 0);
    }
    return numbers;
  }

  static boolean isAtSentenceStart(TextBuffer text, LocationClassifier classifier) {
    return text.getCharBefore(1) == '\n'
        || classifier.classifyLocation(text, LocationClassifier.EDIT)
            == TransitionLocation.BEFORE_SENTENCE;
  }
}
