package org.keymix.model;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PriorErrorTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"normal(5,2x); 9; 2", "normal(5,0); 7; 3", "gamma(2,1); 0; 5", "flat; 0; 4"})
  void caretMarksInvalidPart(String text, int start, int length) {
    assertThatThrownBy(() -> Prior.parsePrior(text, false))
        .hasMessageEndingWith("\n  " + text + "\n  " + " ".repeat(start) + "^".repeat(length));
  }
}
