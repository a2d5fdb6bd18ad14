package org.keymix.model.design;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.keymix.math.Vectors;
import org.keymix.model.MissingSlope;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.formula.Formula;
import org.keymix.run.InputException;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

class CovariateTermsTest {
  private static final double[] X = {1, 2, 2, 3, 5, 8, 13, 21, 34, 4};
  private static final Table INTERVALS = SyntheticIntervalData.simulateTable(4, 12, 1);
  private static final Table DATA =
      INTERVALS
          .with("age", createColumn(row -> 20 + row / 48))
          .with("score", createColumn(row -> row / 24 % 5));

  private static Numeric createColumn(IntToDoubleFunction value) {
    return Numeric.of(IntStream.range(0, INTERVALS.rows()).mapToDouble(value).toArray());
  }

  private static Model compileModel(Preset preset, String covariate, String... formulas) {
    return Model.compileModel(
        SyntheticIntervalData.createSpec(preset, formulas).withCovariates(List.of(covariate)),
        DATA);
  }

  private static double[][] computeBasis(String term, double[] x) {
    Formula formula = Formula.parseFormula("iki ~ " + term);
    return formula.fixedTerms().products().stream()
        .map(product -> CovariateTransform.fitTransform(formula, product.iterator().next(), x))
        .map(transform -> Arrays.stream(x).map(transform.function()).toArray())
        .toArray(double[][]::new);
  }

  private static void assertCentredColumns(String term, double scale, double[][] expected) {
    double[][] actual = computeBasis(term, X);
    assertThat(actual.length).isEqualTo(expected.length);
    for (int j = 0; j < expected.length; j++) {
      double mean = Arrays.stream(expected[j]).average().orElseThrow();
      assertThat(actual[j])
          .containsExactly(
              Arrays.stream(expected[j]).map(value -> scale * (value - mean)).toArray(),
              within(1e-9));
    }
  }

  /** The expected columns are R's poly(x, 3), whose SD is 1 / sqrt(n - 1). */
  @Test
  void polynomialsMatchR() {
    assertCentredColumns(
        "poly(x, degree = 3)",
        Math.sqrt(X.length - 1.0),
        new double[][] {
          {
            -0.2593623361,
            -0.2281138619,
            -0.2281138619,
            -0.1968653877,
            -0.1343684392,
            -0.0406230165,
            0.1156193547,
            0.3656071485,
            0.7718373136,
            -0.1656169134
          },
          {
            0.3028026606,
            0.1980996241,
            0.1980996241,
            0.1003442261,
            -0.0743236542,
            -0.2842181854,
            -0.4950896329,
            -0.4712067437,
            0.5159556146,
            0.0095364667
          },
          {
            -0.3797196705,
            -0.1492156544,
            -0.1492156544,
            0.0384390064,
            0.2966282599,
            0.4339669607,
            0.1868109441,
            -0.6540375286,
            0.1902420255,
            0.1861013114
          },
        });
  }

  /** The expected columns are R's splines::ns(x, df = 4) and splines::ns(x, df = 1). */
  @Test
  void naturalSplinesMatchR() {
    assertCentredColumns(
        "ns(x, df = 4)",
        1,
        new double[][] {
          {
            0.0000000000,
            0.0212624585,
            0.0212624585,
            0.1536885613,
            0.5542397119,
            0.7377469580,
            0.4443877957,
            0.1054227391,
            0.0000000000,
            0.3656045442
          },
          {
            0.0000000000,
            -0.1902417577,
            -0.1902417577,
            -0.2550962782,
            -0.1139066875,
            0.1395105363,
            0.4301274525,
            0.4615808464,
            -0.1623334467,
            -0.2039400737
          },
          {
            0.0000000000,
            0.4424724027,
            0.4424724027,
            0.5947596357,
            0.3355721943,
            0.1108151665,
            0.1633493661,
            0.2836131454,
            0.3775620614,
            0.4926998018
          },
          {
            0.0000000000,
            -0.2522306450,
            -0.2522306450,
            -0.3390417247,
            -0.1912810682,
            -0.0592962290,
            -0.0378646143,
            0.1493832692,
            0.7847713853,
            -0.2808626890
          },
        });
    assertCentredColumns(
        "ns(x,1)",
        1,
        new double[][] {
          {
            0.0000000000,
            0.0242964765,
            0.0242964765,
            0.0485929531,
            0.0971859061,
            0.1700753358,
            0.2915577184,
            0.4859295307,
            0.8017837257,
            0.0728894296
          },
        });
  }

  @Property(tries = 30, seed = "1")
  void polynomialsAreOrthonormal(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 9) int degree) {
    double[] x = new Random(seed).doubles(60, 1990, 2030).toArray();
    double[][] basis = computeBasis("poly(x, " + degree + ")", x);
    for (int i = 0; i < degree; i++) {
      for (int j = 0; j <= i; j++) {
        assertThat(Vectors.computeDotProduct(basis[i], basis[j]) / (x.length - 1))
            .isCloseTo(i == j ? 1 : 0, within(1e-8));
      }
    }
  }

  @Test
  void addsRandomSlopesInStrataWhereCovariateVaries() {
    assertThat(compileModel(Preset.MIXTURE_ROBUST, "frequency").getFormulas().subList(0, 3))
        .allSatisfy(formula ->
            assertThat(formula)
                .endsWith(
                    " + cell:frequency + (0 + frequency | participant) + (0 + frequency | participant:language) + (0 + frequency | participant:location) + (0 + frequency | participant:cell)"));
    // score is constant given the participant and the language; age given the participant.
    assertThat(compileModel(Preset.MIXTURE_MAXIMAL, "score").getFormulas().getFirst())
        .endsWith(" + cell:score + (0 + score | participant) + (0 + score | participant:location)");
    assertThat(compileModel(Preset.MIXTURE_MAXIMAL, "age").getFormulas().getFirst())
        .endsWith(" + cell:age");
    assertThat(
            compileModel(Preset.MIXTURE_CONSTRAINED, "poly(frequency, 2)").getFormulas().getFirst())
        .isEqualTo(
            "iki ~ 1 + (1 | participant) + poly(frequency,2) + (0 + poly(frequency,2) || participant)");
  }

  @Test
  void scalesPriorsToQuantity() {
    assertThat(compileModel(Preset.MIXTURE_MAXIMAL, "frequency").getPriors())
        .contains(
            "beta_frequency ~ normal(0, 0.2)",
            "delta_frequency ~ normal(0, 0.2)",
            "theta_frequency ~ normal(0, 0.5)");
    assertThat(compileModel(Preset.GAUSSIAN, "age").getPriors())
        .contains("beta_age ~ normal(0, 100)");
  }

  @Test
  void omitsSlopeWhereCovariateIsConstant() {
    Table data = DATA.with("offset", createColumn(row -> row / 12 % 2 == 0 ? 0 : row % 5));
    Model model =
        Model.compileModel(
            SyntheticIntervalData.createSpec(Preset.MIXTURE_MAXIMAL)
                .withCovariates(List.of("offset")),
            data);
    assertThat(model.getParameters())
        .contains(new Parameter("beta_offset", "L1:within word"))
        .doesNotContain(new Parameter("beta_offset", "L1:before word"));
    assertThat(model.getNotes()).singleElement().asString().contains("constant in L1:before word");
  }

  @Test
  void findsMissingSlopesThatCorrectedFormulaSupplies() {
    assertMissingTerms("iki ~ frequency + (1 | participant)", "frequency");
    assertMissingTerms("iki ~ frequency", "frequency");
    assertMissingTerms("iki ~ age + (1 | participant)");
    assertMissingTerms("iki ~ frequency + (frequency | participant)");
    assertMissingTerms("iki ~ frequency + (frequency | school)", "frequency");
    assertMissingTerms(
        "iki ~ cell + (1 | participant)", "language", "location", "language:location");
    assertMissingTerms("iki ~ cell + (language + location | participant)", "language:location");
    assertMissingTerms("iki ~ cell + (language * location | participant)");
    assertMissingTerms("theta ~ cell + (1 | participant:cell)");
    assertMissingTerms(
        "iki ~ location * frequency + (location + frequency | participant)", "location:frequency");
    assertMissingTerms("delta ~ location * age + (1 | participant)", "location");
    assertMissingTerms("iki ~ age * log(frequency) + (1 | participant)", "log(frequency)");
    assertMissingTerms("iki ~ poly(frequency, 2) + (1 | participant)", "poly(frequency,2)");
    assertMissingTerms("sigma ~ frequency");
  }

  private static void assertMissingTerms(String formula, String... expectedTerms) {
    List<MissingSlope> missingSlopes = findMissingSlopes(formula);
    assertThat(missingSlopes.stream().map(MissingSlope::term).distinct())
        .as(formula)
        .containsExactlyInAnyOrder(expectedTerms);
    missingSlopes.forEach(
        missing -> assertThat(findMissingSlopes(missing.correctedFormula())).isEmpty());
  }

  private static List<MissingSlope> findMissingSlopes(String formula) {
    return Model.compileModel(
            SyntheticIntervalData.createSpec(Preset.MIXTURE_MAXIMAL, formula), DATA)
        .findMissingSlopes();
  }

  @Test
  void keepsUserFormula() {
    List<String> formulas = compileModel(Preset.MIXTURE_MAXIMAL, "age", "delta ~ 1").getFormulas();
    assertThat(formulas.get(1)).isEqualTo("delta ~ 1");
    assertThat(formulas.get(2)).endsWith("cell:age");
  }

  @Test
  void rejectsInvalidCovariates() {
    assertRejected("bigram", "contains text");
    assertRejected("language", "Remove it from --by");
    assertRejected("frequenzy", "frequency");
    assertRejected("poly(frequency, 4)", "5 distinct values");
    assertRejected("ns(frequency, 8)", "9 distinct quantiles");
    assertRejected("poly(frequency)", "number of terms");
    assertThatThrownBy(() -> compileModel(Preset.LOGNORMAL, "age", "iki ~ cell"))
        .hasMessageContaining("Write it in a formula");
  }

  private static void assertRejected(String covariate, String message) {
    assertThatThrownBy(() -> compileModel(Preset.MIXTURE_MAXIMAL, covariate))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }
}
