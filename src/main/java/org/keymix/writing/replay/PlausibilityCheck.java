package org.keymix.writing.replay;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import org.keymix.table.NumberSyntax;

/** Detects a session that no typist produces, which means that its log was misread. */
final class PlausibilityCheck {
  private static final int MIN_INTERVAL_COUNT = 30;
  // Below the 30 ms of a held key's auto-repeat, and of the fastest tapping.
  private static final double MIN_MEDIAN_MS = 25;
  private static final double MAX_MEDIAN_MS = 30_000;
  private static final int MIN_DOUBLED_LETTER_COUNT = 8;
  private static final int MIN_UNSPACED_LETTER_COUNT = 100;
  private static final int MAX_MEAN_WORD_LENGTH = 25;
  private static final int MIN_SYMBOL_COUNT = 3;

  // Only letters with case are counted, because most other scripts need no spaces.
  private int letterCount;
  private int vowelCount;
  private int wordCount;
  private int letterPairCount;
  private int doubledPairCount;
  private int innerSymbolCount;
  private final BitSet letters = new BitSet();
  private final BitSet doubledLetters = new BitSet();
  private boolean inWord;
  private boolean followsLowerCase;
  private int previous = ' ';
  private int beforePrevious = ' ';

  void addCharacter(int codePoint) {
    int c = Character.toLowerCase(codePoint);
    // Mac Roman's ä, é, ü and å are these capitals in Windows-1252.
    innerSymbolCount += followsLowerCase && "ŠŽŸŒ".indexOf(codePoint) >= 0 ? 1 : 0;
    followsLowerCase = isCasedLetter(codePoint);
    if (isCasedLetter(c)) {
      letterCount++;
      letters.set(c);
      vowelCount += "aeiouyаеиоуыяαεηιου".indexOf(c) >= 0 ? 1 : 0;
      wordCount += inWord ? 0 : 1;
      inWord = true;
      letterPairCount += isCasedLetter(previous) ? 1 : 0;
      if (c == previous) {
        doubledPairCount++;
        doubledLetters.set(c);
      }
      innerSymbolCount += isCasedLetter(beforePrevious) && isSymbol(previous) ? 1 : 0;
    } else if (Character.isWhitespace(c) || Character.isSpaceChar(c)) {
      inWord = false;
    }
    beforePrevious = previous;
    previous = c;
  }

  /** Returns the finding and its likely cause, if any. Sorts {@code intervals} in place. */
  Optional<String> describeImplausibility(double[] intervals) {
    // Doubling every key makes 50 to 70% of the pairs equal; prose has under 15%, tapping over 85%.
    if (doubledLetters.cardinality() >= MIN_DOUBLED_LETTER_COUNT
        && doubledPairCount > 0.45 * letterPairCount
        && doubledPairCount < 0.8 * letterPairCount) {
      return Optional.of(
          "nearly every letter is doubled. The log probably has two rows for each key, such as its press and its release. Keep one row for each press.");
    }
    if (intervals.length >= MIN_INTERVAL_COUNT) {
      Arrays.sort(intervals);
      double median = intervals[intervals.length / 2];
      if (median < MIN_MEDIAN_MS || median > MAX_MEDIAN_MS) {
        return Optional.of(
            "the median interval is "
                + NumberSyntax.formatPlain(median)
                + " ms, which no typist produces. The times are probably not press times in ms: check their column and unit (--column seconds=NAME), and that a person typed the text.");
      }
    }
    // The vowel share and the alphabet size exempt consonant strings, tapping and masked text.
    if (letterCount >= MIN_UNSPACED_LETTER_COUNT
        && letterCount > MAX_MEAN_WORD_LENGTH * wordCount
        && vowelCount > 0.3 * letterCount
        && letters.cardinality() >= 12) {
      return Optional.of(
          "the text has almost no spaces. The rows of the space bar were probably removed, or separate trials are not marked. Export the log again, or name the trials with --column trial=NAME.");
    }
    if (innerSymbolCount >= MIN_SYMBOL_COUNT && innerSymbolCount > 0.01 * letterCount) {
      return Optional.of(
          innerSymbolCount
              + " symbols stand inside words. The file probably has another encoding than it was read in. Specify it with --encoding, or save the file as UTF-8.");
    }
    return Optional.empty();
  }

  private static boolean isCasedLetter(int c) {
    return Character.isLowerCase(c) && Character.isLetter(c);
  }

  /** ASCII symbols occur inside words in code and addresses, and the acute accent as apostrophe. */
  private static boolean isSymbol(int c) {
    return c > 127
        && c != '´'
        && !Character.isEmojiPresentation(c)
        && switch (Character.getType(c)) {
          case Character.CONTROL,
              Character.OTHER_NUMBER,
              Character.MATH_SYMBOL,
              Character.CURRENCY_SYMBOL,
              Character.MODIFIER_SYMBOL,
              Character.OTHER_SYMBOL ->
              true;
          default -> "§¶†‡‰•‹›ˆ".indexOf(c) >= 0;
        };
  }
}
