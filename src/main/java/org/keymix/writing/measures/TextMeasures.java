package org.keymix.writing.measures;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.keymix.writing.Abbreviations;
import org.keymix.writing.replay.LocationClassifier;
import org.keymix.writing.replay.TextSegmenter;

/** Computes the length, sentence and vocabulary measures of a final text. */
final class TextMeasures {
  /** A shorter text has at most about one full factor, so its MTLD is mostly extrapolated. */
  private static final int MIN_WORDS_FOR_MTLD = 50;

  private final LocationClassifier classifier;
  private final ClosedClassLexicon lexicon;

  TextMeasures(Abbreviations abbreviations, ClosedClassLexicon lexicon) {
    this.classifier = new LocationClassifier(abbreviations);
    this.lexicon = lexicon;
  }

  /**
   * Returns the same list of measures for every text, each with a value or a reason.
   *
   * @param unreliableReason why {@code text} may differ from the writer's text, or empty; if not
   *     empty, all values are NaN
   */
  List<MeasureValue> measureText(String text, String unreliableReason) {
    String normalisedText = Normalizer.normalize(text, Normalizer.Form.NFC);
    List<String> words = tokeniseWords(normalisedText);
    int sentenceCount = countSentences(normalisedText);
    double letterCount =
        words.stream().mapToInt(word -> word.codePointCount(0, word.length())).sum();
    String lengthUndefinedReason =
        selectFirstReason(unreliableReason, words.isEmpty(), "the text has no words");
    boolean masked =
        normalisedText
                .codePoints()
                .filter(Character::isLetter)
                .map(Character::toLowerCase)
                .distinct()
                .count()
            == 1;
    String vocabularyUndefinedReason =
        selectFirstReason(lengthUndefinedReason, masked, "the letters of the text are masked");

    Optional<ClosedClassLexicon.LexiconMatch> match = lexicon.findBestMatch(words);
    double closedClassCount = match.map(ClosedClassLexicon.LexiconMatch::wordCount).orElse(0);
    String ratioUndefinedReason =
        selectFirstReason(
            vocabularyUndefinedReason,
            closedClassCount == 0,
            "no list of closed-class words fits the text; give one with --closed-class");
    double mtld = Mtld.computeMtld(words);
    String shortTextReason =
        selectFirstReason(
            vocabularyUndefinedReason,
            words.size() < MIN_WORDS_FOR_MTLD,
            "the text has fewer than " + MIN_WORDS_FOR_MTLD + " words");
    String mtldUndefinedReason =
        selectFirstReason(
            shortTextReason, Double.isInfinite(mtld), "no word of the text is repeated");
    return List.of(
        MeasureValue.ofUnlessUndefined(
            unreliableReason, "characters", "Characters", countCharacters(normalisedText)),
        MeasureValue.ofUnlessUndefined(unreliableReason, "words", "Words", words.size()),
        MeasureValue.ofUnlessUndefined(unreliableReason, "sentences", "Sentences", sentenceCount),
        MeasureValue.ofUnlessUndefined(
            lengthUndefinedReason,
            "word_length",
            "Word length (characters)",
            letterCount / words.size()),
        MeasureValue.ofUnlessUndefined(
            lengthUndefinedReason,
            "sentence_length",
            "Sentence length (words)",
            (double) words.size() / sentenceCount),
        MeasureValue.ofUnlessUndefined(
            ratioUndefinedReason,
            "open_closed_ratio",
            "Open- to closed-class words",
            (words.size() - closedClassCount) / closedClassCount),
        MeasureValue.ofUnlessUndefined(
            mtldUndefinedReason, "mtld", "Lexical diversity (MTLD)", mtld));
  }

  /** The language whose closed-class list is used for a text, or empty. */
  String detectLanguage(String text) {
    List<String> words = tokeniseWords(text);
    return words.isEmpty()
        ? ""
        : lexicon.findBestMatch(words).map(ClosedClassLexicon.LexiconMatch::language).orElse("");
  }

  private static String selectFirstReason(String earlierReason, boolean applies, String reason) {
    return earlierReason.isEmpty() && applies ? reason : earlierReason;
  }

  /** Includes spaces and excludes line breaks. */
  private static double countCharacters(String text) {
    return (double) text.strip().codePoints().filter(c -> c != '\n').count();
  }

  /** Returns the words in lower case. */
  static List<String> tokeniseWords(String text) {
    String composed = Normalizer.normalize(text, Normalizer.Form.NFC);
    return TextSegmenter.findWords(composed).stream()
        .map(span ->
            composed
                .substring(span.start(), span.end())
                .toLowerCase(Locale.ROOT)
                .replace('’', '\''))
        .toList();
  }

  private int countSentences(String text) {
    int[] numbers = TextSegmenter.numberSentences(text, TextSegmenter.findWords(text), classifier);
    return numbers.length == 0 ? 0 : numbers[numbers.length - 1];
  }
}
