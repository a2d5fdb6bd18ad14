package org.keymix.table;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;

class NumberSyntaxTest {
  @Property(seed = "1", tries = 300)
  void parsesLocaleFormattedNumbers(
      @ForAll @LongRange(min = -9_999_999_999L, max = 9_999_999_999L) long thousandths) {
    for (String tag : List.of("en-GB", "de-DE", "de-CH", "fr-FR", "nb-NO", "nl-NL", "es-ES")) {
      Locale locale = Locale.forLanguageTag(tag);
      String text = NumberFormat.getInstance(locale).format(thousandths / 1000.0);
      char decimalSeparator = DecimalFormatSymbols.getInstance(locale).getDecimalSeparator();
      assertThat(NumberSyntax.parseNumber(text, decimalSeparator))
          .as(text)
          .isEqualTo(thousandths / 1000.0);
    }
  }

  @Property(seed = "1")
  void matchesParseDoubleOnUngroupedText(
      @ForAll @Chars({'0', '1', '9', '.', '-', '+', 'e'}) @StringLength(max = 5) String text) {
    double expected;
    try {
      expected = Double.parseDouble(text);
    } catch (NumberFormatException e) {
      expected = Double.NaN;
    }
    assertThat(CsvOutput.formatNumber(NumberSyntax.parseNumber(text, '.')))
        .isEqualTo(Double.isFinite(expected) ? CsvOutput.formatNumber(expected) : "");
  }

  @Example
  void rejectsMalformedNumbers() {
    for (String text :
        List.of("1,23", "1234,567", "0,123", "1.2.3", "12d", "0x10", "Infinity", "1e999", "1 2")) {
      assertThat(NumberSyntax.parseNumber(text, '.')).as(text).isNaN();
    }
  }

  @Example
  void parsesFullWidthDigits() {
    assertThat(NumberSyntax.parseNumber("－１２０．５", '.')).isEqualTo(-120.5);
    assertThat(NumberSyntax.parseNumber("1２", '.')).isEqualTo(12);
    assertThat(NumberSyntax.parseNumber("１／２", '.')).isNaN();
  }
}
