package org.keymix.writing.measures;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.keymix.io.InputFile;
import org.keymix.table.Labels;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.LanguageCodes;

/**
 * Function-word lists by language. A text is measured with the list that matches most of its words.
 */
public final class ClosedClassLexicon {
  /** About half of a text's tokens are on its language's list, and far fewer on any other. */
  private static final double MIN_MATCH_FRACTION = 0.3;

  /** The language of the list selected for a text, and the number of the text's words on it. */
  record LexiconMatch(String language, int wordCount) {}

  private final Map<String, Set<String>> wordsByLanguage = new TreeMap<>();

  /**
   * Takes {@code customLists}, which replace or extend the bundled lists by language. A list with
   * the empty key is used for every text.
   */
  public ClosedClassLexicon(Map<String, InputFile> customLists) {
    for (String language : Abbreviations.LANGUAGES) {
      String name = "closed-class/" + language + ".txt";
      wordsByLanguage.put(
          language,
          readWordList(
              new InputFile(
                  name,
                  () ->
                      Objects.requireNonNull(ClosedClassLexicon.class.getResourceAsStream(name)))));
    }
    customLists.forEach((language, file) ->
        wordsByLanguage.put(LanguageCodes.toCode(language), readWordList(file)));
  }

  private static Set<String> readWordList(InputFile file) {
    Set<String> words = new HashSet<>();
    file.readText()
        .lines()
        .filter(line -> !Labels.trimWhitespace(line).startsWith("#"))
        .forEach(line -> words.addAll(TextMeasures.tokeniseWords(line)));
    if (words.isEmpty()) {
      throw file.createError(
          "the list has no words. Separate words with spaces, commas or line breaks.");
    }
    return words;
  }

  /**
   * Returns empty if no list reaches {@link #MIN_MATCH_FRACTION}, as for a language without a list.
   */
  Optional<LexiconMatch> findBestMatch(List<String> words) {
    LexiconMatch best = new LexiconMatch("", -1);
    for (Map.Entry<String, Set<String>> list : wordsByLanguage.entrySet()) {
      LexiconMatch match =
          new LexiconMatch(
              list.getKey(), (int) words.stream().filter(list.getValue()::contains).count());
      if (match.language().isEmpty()) {
        return Optional.of(match);
      }
      best = match.wordCount() > best.wordCount() ? match : best;
    }
    return best.wordCount() >= MIN_MATCH_FRACTION * words.size()
        ? Optional.of(best)
        : Optional.empty();
  }
}
