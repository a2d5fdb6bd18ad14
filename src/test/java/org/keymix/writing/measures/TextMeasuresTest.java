package org.keymix.writing.measures;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.io.InputFile;
import org.keymix.writing.Abbreviations;

class TextMeasuresTest {
  private static final TextMeasures MEASURES = createMeasures(Map.of());

  @Test
  void measuresShortText() {
    // Words of 3, 3, 6, 3, 3, 10, 4, 2, 3, 4 and 2 characters; didn't, the, it and no are closed.
    Map<String, MeasureValue> actual =
        measureByName(
            MEASURES, "Mrs. Fox didn’t see the well-known 3.50. \"It ran!\" Then\n\nno\n");
    assertThat(actual.get("characters").value()).isEqualTo(57);
    assertThat(actual.get("words").value()).isEqualTo(11);
    assertThat(actual.get("sentences").value()).isEqualTo(4);
    assertThat(actual.get("word_length").value()).isEqualTo(43 / 11.0);
    assertThat(actual.get("sentence_length").value()).isEqualTo(11 / 4.0);
    assertThat(actual.get("open_closed_ratio").value()).isEqualTo(7 / 4.0);
    assertThat(actual.get("mtld").value()).isNaN();
    assertThat(actual.get("mtld").reason()).contains("fewer than 50 words");
  }

  @Test
  void mtldIsMeanOfBothDirections() {
    // Forward, "a b a" is a factor at 2/3, and "c d e f c" is left at 4/5: 1 + 0.2 / 0.28 factors.
    // Backward, the ratio falls no lower than its last value, 6/8: 0.25 / 0.28 factors.
    assertThat(Mtld.computeMtld(List.of("a b a c d e f c".split(" "))))
        .isCloseTo((8 / (12 / 7.0) + 8 / (25 / 28.0)) / 2, within(1e-12));
  }

  @Test
  void mtldFactorEndsExactlyAtThreshold() {
    // In a cycle of 18 words, every run of 25 has a ratio of 0.72, so 100 words are four factors.
    assertThat(measureByName(MEASURES, generateCyclicText(18, 100)).get("mtld").value())
        .isEqualTo(25);
    assertThat(measureByName(MEASURES, generateCyclicText(60, 60)).get("mtld").reason())
        .contains("no word");
  }

  private static String generateCyclicText(int typeCount, int tokenCount) {
    return IntStream.range(0, tokenCount)
        .mapToObj(i -> (i < 50 ? "word" : "Word") + i % typeCount)
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource({
    "en, She has put the old keys under a stone, 4, 5",
    "no, Hun har lagt de gamle nøklene under en stein, 4, 5",
    "nl, Zij heeft de oude sleutels onder een steen gelegd, 4, 5",
    "de, Sie hat die alten Schlüssel unter einen Stein gelegt, 4, 5",
    "es, Ella ha puesto las llaves viejas bajo una piedra, 4, 5"
  })
  void selectsClosedClassListByLanguage(
      String language, String text, double openClassCount, int closedClassCount) {
    assertThat(MEASURES.detectLanguage(text)).isEqualTo(language);
    assertThat(measureByName(MEASURES, text).get("open_closed_ratio").value())
        .isEqualTo(openClassCount / closedClassCount);
  }

  @Test
  void unsupportedLanguageRequiresCustomListForRatio() {
    String finnish = "Hän on pannut vanhat avaimet kiven alle ja lähtenyt kotiin";
    assertThat(measureByName(MEASURES, finnish).get("open_closed_ratio").reason())
        .contains("--closed-class");
    TextMeasures custom =
        createMeasures(Map.of("", InputFile.of("fi.txt", "# Pronouns\r\nHÄN; ja\r\n")));
    assertThat(measureByName(custom, finnish).get("open_closed_ratio").value()).isEqualTo(4);
    TextMeasures replaced = createMeasures(Map.of("English", InputFile.of("en.txt", "old")));
    assertThat(measureByName(replaced, "the old stone").get("open_closed_ratio").value())
        .isEqualTo(2);
  }

  @Test
  void unreliableAndMaskedTextsGiveUndefinedValues() {
    assertThat(MEASURES.measureText("The cat sat.", "a paste"))
        .hasSize(7)
        .allMatch(measure -> Double.isNaN(measure.value()) && measure.reason().equals("a paste"));
    Map<String, MeasureValue> masked = measureByName(MEASURES, "qqq qq qqqq. ".repeat(30));
    assertThat(masked.get("words").value()).isEqualTo(90);
    assertThat(masked.get("mtld").reason()).contains("masked");
    assertThat(measureByName(MEASURES, " ").get("word_length").reason()).contains("no words");
  }

  private static TextMeasures createMeasures(Map<String, InputFile> lists) {
    return new TextMeasures(
        Abbreviations.of(Abbreviations.LANGUAGES), new ClosedClassLexicon(lists));
  }

  private static Map<String, MeasureValue> measureByName(TextMeasures measures, String text) {
    return measures.measureText(text, "").stream()
        .collect(Collectors.toMap(MeasureValue::name, measure -> measure));
  }
}
