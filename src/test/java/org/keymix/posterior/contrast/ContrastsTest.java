package org.keymix.posterior.contrast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrasts;
import org.keymix.run.InputException;
import org.keymix.run.Workers;

class ContrastsTest {
  private static final String TWO_BY_TWO =
      "L1:before word,L1:within word,L2:before word,L2:within word";
  private static final FixedEffect BETA =
      createCellMeansEffect("beta", "language,location", TWO_BY_TWO);

  private static FixedEffect createCellMeansEffect(
      String quantity, String factorList, String cellList) {
    List<String> factors = List.of(factorList.split(","));
    List<Cell> cells =
        Arrays.stream(cellList.split(","))
            .map(c -> new Cell(factors, List.of(c.split(":"))))
            .toList();
    double[][] weights = new double[cells.size()][cells.size()];
    for (int i = 0; i < weights.length; i++) {
      weights[i][i] = 1;
    }
    Prior prior = quantity.equals("delta") ? Prior.ofHalfNormal(1) : Prior.ofNormal(5, 1);
    return new FixedEffect(
        quantity, "", factors, cells, weights, Collections.nCopies(cells.size(), prior), 0, false);
  }

  /** Each contrast with its value where the cells are 1, 10, 100, ... */
  private static List<String> formatContrastValues(
      List<FixedEffect> effects, String... customContrasts) {
    return ContrastEstimator.defineContrasts(effects, Preset.MIXTURE, List.of(customContrasts))
        .stream()
        .map(d -> {
          double value = d.computeValue(cell -> Math.pow(10, d.effect().cells().indexOf(cell)));
          return "%s|%s|%s|%s".formatted(d.effect().formatName(), d.contrast(), d.within(), value);
        })
        .toList();
  }

  private static EffectDraws createEffectDraws(FixedEffect effect, double... means) {
    double[][] draws = new double[means.length][];
    Arrays.setAll(draws, i -> BayesFactorTest.sampleNormal(means[i], 0.1, 8000, i));
    return new EffectDraws(effect, 4, draws, null);
  }

  private static double[] resolveCustomWeights(FixedEffect effect, String expression) {
    ContrastEstimator.validateCustomContrasts(
        List.of(effect), Preset.MIXTURE, List.of("mine = " + expression));
    List<ContrastDefinition> definitions =
        ContrastEstimator.defineContrasts(
            List.of(effect), Preset.MIXTURE, List.of("mine = " + expression));
    return definitions.getLast().cellWeights();
  }

  @Test
  void twoByTwoDesignHasMainInteractionAndSimpleEffects() {
    assertThat(formatContrastValues(List.of(BETA)))
        .containsExactly(
            "beta|L1 - L2||-544.5",
            "beta|before word - within word||-454.5",
            "beta|(L1 - L2) x (before word - within word)||891.0",
            "beta|L1 - L2|before word|-99.0",
            "beta|L1 - L2|within word|-990.0",
            "beta|before word - within word|L1|-9.0",
            "beta|before word - within word|L2|-900.0");
  }

  @Test
  void threeFactorsGiveThreeWayInteraction() {
    FixedEffect effect =
        createCellMeansEffect("beta", "f,g,h", "a:c:e,a:c:f,a:d:e,a:d:f,b:c:e,b:c:f,b:d:e,b:d:f");
    assertThat(formatContrastValues(List.of(effect)))
        .hasSize(3 + 3 + 1 + 12 + 12) // Main, two-way, three-way, simple and marginal effects.
        .contains(
            "beta|(a - b) x (c - d) x (e - f)||-8909109.0",
            "beta|(a - b) x (c - d)||5444455.5",
            "beta|c - d|b:e|-990000.0");
  }

  @Test
  void locationsUsePublishedPairsOrAllPairs() {
    String threeLocations = "before sentence,before word,within word";
    assertThat(
            formatContrastValues(
                List.of(createCellMeansEffect("beta", "location", "after word," + threeLocations))))
        .containsExactly(
            "beta|before sentence - before word||-90.0",
            "beta|before word - within word||-900.0",
            "beta|after word - within word||-999.0");
    assertThat(
            formatContrastValues(
                List.of(createCellMeansEffect("beta", "location", threeLocations))))
        .containsExactly(
            "beta|before sentence - before word||-9.0",
            "beta|before sentence - within word||-99.0",
            "beta|before word - within word||-90.0");
  }

  @Test
  void averageListsOmittedCellsAndPreservesLevelOrder() {
    FixedEffect effect = createCellMeansEffect("beta", "group,time", "a:post,b:pre,b:post");
    assertThat(formatContrastValues(List.of(effect)))
        .containsExactly(
            "beta|a - b (without pre)||-99.0",
            "beta|pre - post (without a)||-90.0",
            "beta|a - b|post|-99.0",
            "beta|pre - post|b|-90.0");
    assertThat(
            ContrastEstimator.estimateContrasts(
                    List.of(createEffectDraws(effect, 1, 2, 3)),
                    Preset.LOGNORMAL,
                    List.of(),
                    Workers.SERIAL)
                .notes())
        .singleElement()
        .asString()
        .contains("no value in a:pre");
  }

  @Test
  void deltaAveragesListOmittedFluentOnlyLevel() {
    FixedEffect beta =
        createCellMeansEffect("beta", "language,component", "L1:tap,L1:words,L2:tap,L2:words");
    FixedEffect delta = createCellMeansEffect("delta", "language,component", "L1:words,L2:words");
    assertThat(formatContrastValues(List.of(beta, delta), "mine = L1 - L2"))
        .filteredOn(row -> row.startsWith("delta"))
        .containsExactly("delta|L1 - L2 (without tap)||-9.0", "delta|L1 - L2|words|-9.0");
  }

  @Test
  void bayesFactorsUseModelPrior() {
    List<Contrast> rows =
        ContrastEstimator.estimateContrasts(
                List.of(
                    createEffectDraws(createCellMeansEffect("beta", "language", "L1,L2"), 5, 5.1),
                    createEffectDraws(createCellMeansEffect("delta", "language", "L1,L2"), 1, 1.1)),
                Preset.MIXTURE,
                List.of(),
                new Workers(2))
            .rows();
    double posteriorDensity =
        Math.exp(ContrastPrior.buildNormalLogDensity(0.1, Math.sqrt(0.02)).applyAsDouble(0));
    assertThat(rows.getFirst().estimate().mean()).isCloseTo(-0.1, within(0.01));
    assertThat(rows.getFirst().bf10().value())
        .isCloseTo(0.282 / posteriorDensity, withinPercentage(5));
    assertThat(rows.get(1).bf10().value()).isCloseTo(0.564 / posteriorDensity, withinPercentage(5));
    assertThat(rows.get(1).bf10Unit().value())
        .isCloseTo(0.399 / posteriorDensity, withinPercentage(5));
    assertThat(rows.getFirst().bf10Wide().value() / rows.getFirst().bf10().value())
        .isCloseTo(0.5, within(0.01));
    assertThat(
            ContrastEstimator.estimateContrasts(
                    List.of(createEffectDraws(BETA, 1, 2, 3, 4)),
                    Preset.GAUSSIAN,
                    List.of(),
                    Workers.SERIAL)
                .rows())
        .allMatch(row -> row.bf10() != null && row.bf10Unit() == null);
  }

  @Test
  void multiplicativeFactorsGiveCellDifferencesAndNoInteraction() {
    double[][] weights = {{1, 0, 0.5}, {0, 1, 0.5}, {1, 0, -0.5}, {0, 1, -0.5}};
    List<Prior> priors =
        List.of(Prior.ofHalfNormal(1), Prior.ofHalfNormal(1), Prior.ofNormal(0, 1));
    FixedEffect delta =
        new FixedEffect("delta", "", BETA.factors(), BETA.cells(), weights, priors, 0, true);
    List<Contrast> rows =
        ContrastEstimator.estimateContrasts(
                List.of(createEffectDraws(delta, 1, 3, 0.1)),
                Preset.MIXTURE,
                List.of(),
                Workers.SERIAL)
            .rows();
    assertThat(rows).noneMatch(row -> row.kind() == Contrast.Kind.INTERACTION);
    assertThat(rows.getFirst().estimate().mean()).isCloseTo(2 * 2 * Math.sinh(0.05), within(0.01));
    assertThat(rows.getFirst().bf10().value()).isCloseTo(0.1 * Math.exp(0.5), withinPercentage(5));
  }

  @Test
  void slopeIsTestedAgainstZeroAndComparedBetweenLevels() {
    FixedEffect base = createCellMeansEffect("beta", "language", "L1,L2");
    FixedEffect slope =
        new FixedEffect(
            "beta", "age", base.factors(), base.cells(), base.weights(), base.priors(), 2, false);
    assertThat(formatContrastValues(List.of(slope), "twice = beta_age[2 * L1]"))
        .containsExactly(
            "beta_age|slope||5.5",
            "beta_age|slope|L1|1.0",
            "beta_age|slope|L2|10.0",
            "beta_age|L1 - L2||-9.0",
            "beta_age|twice||2.0");
  }

  @Test
  void factorWith200LevelsIsOmittedWithNote() {
    String words = String.join(",", IntStream.range(0, 200).mapToObj(i -> "w" + i).toList());
    EffectDraws effect =
        new EffectDraws(createCellMeansEffect("beta", "word", words), 1, new double[200][10], null);
    Contrasts contrasts =
        ContrastEstimator.estimateContrasts(
            List.of(effect), Preset.LOGNORMAL, List.of(), Workers.SERIAL);
    assertThat(contrasts.rows()).isEmpty();
    assertThat(contrasts.notes()).singleElement().asString().contains("word", "--contrast");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          L1:before word - L2:before word               | 1  | 0   | -1  | 0
          l1:Before Word − within word : L2             | 1  | 0   | 0   | -1
          L2-L1                                         | -.5| -.5 | .5  | .5
          (L1:before word + L1:within word)/2 - L2:'before word' | .5 | .5 | -1 | 0
          -2 * (language=L1) + 1/2*L2*4                 | -1 | -1  | 1   | 1
          beta[L1:within word] - Beta[L2:within word]   | 0  | 1   | 0   | -1
          """)
  void parsesCustomContrastWeights(String expression, double a, double b, double c, double d) {
    assertThat(resolveCustomWeights(BETA, expression))
        .containsExactly(new double[] {a, b, c, d}, within(1e-12));
  }

  @Test
  void levelsMayBeNumericOrContainOperators() {
    assertThat(
            resolveCustomWeights(
                createCellMeansEffect("beta", "grade", "1,2,10"), "2 * 1 - 2 - '10'/2"))
        .containsExactly(2, -1, -0.5);
    assertThat(
            resolveCustomWeights(
                createCellMeansEffect("beta", "time", "pre,pre-test,a+b (c)"),
                "pre-test-pre + a+b (c)"))
        .containsExactly(-1, 1, 1);
    FixedEffect sharedLevelEffect =
        createCellMeansEffect("beta", "masked,edit", "no:no,no:yes,yes:no,yes:yes");
    assertThat(resolveCustomWeights(sharedLevelEffect, "yes:no - edit=yes"))
        .containsExactly(0, -0.5, 1, -0.5);
    assertThatThrownBy(() -> resolveCustomWeights(sharedLevelEffect, "yes - no"))
        .hasMessageContaining("masked=yes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          L1 - L2               | has no name
          x = L1 - L3           | The levels are: L1, L2, before word, within word
          x = L1 - 1            | can only multiply or divide
          x = L1 * L2           | only by numbers
          x = L1 / 0            | divides by zero
          x = (L1 - L2          | expected ) at its end
          x = L1 L2             | expected +, -, * or /
          x = L1 - L1           | always zero
          x = L1:L2             | two levels of language
          x = theta[L1 - L2]    | the model has: beta
          x = beta[L1] - L2     | one parameter
          """)
  void rejectsInvalidContrastWithCause(String text, String cause) {
    assertThatThrownBy(() ->
            ContrastEstimator.validateCustomContrasts(List.of(BETA), Preset.MIXTURE, List.of(text)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void rejectsDuplicateNamesEmptyCellsAndDeepNesting() {
    assertThatThrownBy(() ->
            ContrastEstimator.validateCustomContrasts(
                List.of(BETA), Preset.MIXTURE, List.of("x = L1", "x = L2")))
        .hasMessageContaining("Two contrasts");
    assertThatThrownBy(() ->
            resolveCustomWeights(createCellMeansEffect("beta", "f,g", "a:c,a:d,b:c"), "a - b"))
        .hasMessageContaining("lacks some of the cells of b");
    assertThatThrownBy(() -> resolveCustomWeights(BETA, "(".repeat(9000)))
        .hasMessageContaining("brackets");
  }

  @Property(tries = 100, seed = "1")
  void formattedWeightsRoundTrip(
      @ForAll @Size(4) List<@IntRange(min = -99, max = 99) Integer> tenths) {
    StringBuilder text = new StringBuilder("100 * L1:before word");
    double[] expected = {100, 0, 0, 0};
    for (int i = 0; i < 4; i++) {
      text.append(tenths.get(i) < 0 ? " - " : "+").append(Math.abs(tenths.get(i)) / 10.0);
      text.append('*').append(BETA.cells().get(i).label());
      expected[i] += tenths.get(i) / 10.0;
    }
    assertThat(resolveCustomWeights(BETA, text.toString()))
        .containsExactly(expected, within(1e-12));
  }

  @Property(tries = 2000, seed = "1")
  void arbitraryTextParsesOrThrowsInputException(
      @ForAll
          @StringLength(max = 12)
          @Chars({'L', '1', '2', '(', ')', '[', ']', '-', '*', '/', ':', '=', '\'', ' ', '.'})
          String text) {
    Throwable thrown = catchThrowable(() -> resolveCustomWeights(BETA, text));
    assertThat(thrown == null || thrown instanceof InputException).as("%s", thrown).isTrue();
  }
}
