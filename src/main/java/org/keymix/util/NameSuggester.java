package org.keymix.util;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests corrections for a misspelled name. */
public final class NameSuggester {
  private static final int MAX_LISTED_CHOICES = 20;

  private NameSuggester() {}

  /**
   * Returns a sentence that suggests the choice nearest to {@code name} by edit distance, or lists
   * {@code choices} if none is near.
   */
  public static String suggestName(String name, List<String> choices) {
    String choiceList = String.join(", ", choices.stream().limit(MAX_LISTED_CHOICES).toList());
    return choices.stream()
        .min(Comparator.comparingInt(choice -> computeEditDistance(name, choice)))
        .filter(nearest -> computeEditDistance(name, nearest) <= Math.max(2, name.length() / 3))
        .map(nearest -> "Did you mean '" + nearest + "'?")
        .orElse(
            "Choose from: " + choiceList + (choices.size() > MAX_LISTED_CHOICES ? ", ..." : "."));
  }

  /** The Levenshtein distance, ignoring case. */
  private static int computeEditDistance(String first, String second) {
    return LevenshteinDistance.getDefaultInstance()
        .apply(first.toLowerCase(Locale.ROOT), second.toLowerCase(Locale.ROOT));
  }
}
