package org.keymix.writing.measures;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The measure of textual lexical diversity (McCarthy and Jarvis 2010). */
final class Mtld {
  private static final double TYPE_TOKEN_RATIO_THRESHOLD = 0.72;

  private Mtld() {}

  /** The mean of the forward and backward scores; infinite if no word is repeated. */
  static double computeMtld(List<String> words) {
    List<String> backward = new ArrayList<>(words);
    Collections.reverse(backward);
    return (computeDirectionalScore(words) + computeDirectionalScore(backward)) / 2;
  }

  /**
   * Words per factor. A factor ends when its type-token ratio has fallen to the threshold, and the
   * remainder counts for (1 - ratio) / (1 - threshold).
   */
  private static double computeDirectionalScore(List<String> words) {
    Set<String> types = new HashSet<>();
    int tokenCount = 0;
    int factorCount = 0;
    double ratio = 1;
    for (String word : words) {
      types.add(word);
      ratio = (double) types.size() / ++tokenCount;
      if (ratio <= TYPE_TOKEN_RATIO_THRESHOLD) {
        factorCount++;
        types = new HashSet<>();
        tokenCount = 0;
        ratio = 1;
      }
    }
    return words.size() / (factorCount + (1 - ratio) / (1 - TYPE_TOKEN_RATIO_THRESHOLD));
  }
}
