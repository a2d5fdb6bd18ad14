package org.keymix.report.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Scale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Estimate;

class ApaFormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          MS          | 390.2   | 349.5   | 434.4  | 390 [350, 434]
          MS          | 2398    | 2001    | 2836   | 2,398 [2,001, 2,836]
          AMOUNT      | 4.256   | 4.1     | 4.4    | 4.26 [4.10, 4.40]
          PROBABILITY | 0.618   | 0.53    | 0.71   | .62 [.53, .71]
          PROBABILITY | 0.012   | 0.011   | 0.014  | .012 [.011, .014]
          PROBABILITY | 0.004   | 0.001   | 0.012  | .004 [.001, .012]
          PROBABILITY | 0.0001  | 0.00001 | 0.0004 | < .001
          PROBABILITY | 0.98    | 0.95    | 0.998  | .980 [.950, .998]
          PERCENT     | 0.618   | 0.53    | 0.71   | 62% [53, 71]
          PERCENT     | 0.998   | 0.997   | 0.999  | 99.8% [99.7, 99.9]
          PERCENT     | 0       | 0       | 0      | < 0.1%
          PERCENT     | 1       | 1       | 1      | > 99.9%
          EFFECT      | -0.46   | -0.61   | -0.3   | −0.46 [−0.61, −0.30]
          EFFECT      | -0.001  | -0.11   | 0.11   | 0.00 [−0.11, 0.11]
          EFFECT      | -0.04   | -0.08   | -0.002 | −0.040 [−0.080, −0.002]
          """)
  void formatsEstimate(ApaFormat style, double mean, double lower, double upper, String expected) {
    assertThat(style.formatEstimate(new Estimate(mean, 1, lower, upper))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "6.449,false,6.45",
    "16.82,false,16.8",
    "100,true,> 100",
    "250,false,> 100",
    "29.99,true,> 29.9",
    "0.003,true,> 0.003",
    "0.004,false,< 0.01"
  })
  void formatsBayesFactorAndRoundsLowerBoundDown(
      double value, boolean lowerBound, String expected) {
    assertThat(ApaFormat.formatBayesFactor(new BayesFactor(value, lowerBound, 0)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"0,0%", "1,100%", "0.0001,< 0.1%"})
  void formatsObservedZeroAndOneExactly(double fraction, String expected) {
    assertThat(ApaFormat.PERCENT.formatValue(fraction)).isEqualTo(expected);
  }

  @Property(seed = "1", tries = 300)
  void formattedNumberRoundTripsWithinPrecision(
      @ForAll @DoubleRange(min = -1e9, max = 1e9) @Scale(5) double value,
      @ForAll @IntRange(max = 3) int decimals) {
    String text = ApaFormat.formatNumber(value, decimals);
    assertThat(text).matches("−?\\d{1,3}(,\\d{3})*(\\.\\d+)?").doesNotMatch("−[0.]+");
    assertThat(Double.parseDouble(text.replace('−', '-').replace(",", "")))
        .isCloseTo(value, within(0.501 * Math.pow(10, -decimals)));
  }
}
