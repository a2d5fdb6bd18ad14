package org.keymix.writing.copytask;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.io.InputFile;
import org.keymix.table.WorkbookFixtures;

class BigramClassesTest {
  /** The counts are ab 100, bc 55, ca 50, ba 40, cb 5 and aa 2; the other three pairs have 0. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Word,Lg10WF,FREQcount\ncab,1.7,50\nab,1.7,45\nba,1.6,40\nbc,1.7,50\nabcb,0.7,5\na-aa,0.3,2\n",
        "cab 50\nAb 45\nba 40\nbc 50\nabcb 5\na-aa 2\n",
        "bigram;frequency\nab;100\nbc;55\nca;50\nba;40\ncb;5\naa;2\n"
      })
  void classifiesTopThreeOfNinePairsAsHfAndBottomFiveAsLf(String list) {
    BigramClasses classes = BigramClasses.readFile(InputFile.of("words.txt", list), "xx", false);
    assertThat(classes.classes())
        .isEqualTo(
            Map.of(
                "ab", "HF", "bc", "HF", "ca", "HF", "ba", "", "cb", "LF", "aa", "LF", "ac", "LF",
                "bb", "LF", "cc", "LF"));
    assertThat(classes.getFrequencyClass("zz")).isEqualTo("LF");
  }

  @Test
  void readsWorkbookSheetOfLanguage() {
    String header = "bigram|freq HF - LF|adjacent\n";
    InputFile workbook =
        InputFile.of(
            "b.xlsx",
            WorkbookFixtures.of("EN", header + "ij|LF|1", "DU", header + "ij|HF|1\nna||0"));
    assertThat(BigramClasses.readFile(workbook, "NL", true).classes())
        .isEqualTo(Map.of("ij", "HF"));
    assertThat(BigramClasses.readFile(workbook, "English", true).getFrequencyClass("ij"))
        .isEqualTo("LF");
    assertThatThrownBy(() -> BigramClasses.readFile(workbook, "NO", false))
        .hasMessageContainingAll("EN, DU", "--bigrams NO=FILE");
  }

  @Test
  void rejectsInvalidListsWithLineNumber() {
    Map.of(
            "bigram,class\nth,HF\nth,LF\n", "both HF and LF",
            "bigram,class\nth,HF\nthe,HF\n", "two letters",
            "bigram,class\nth,HF\nzq,rare\n", "Write HF or LF",
            "word,count\nthe,9\ncat,-1.5\n", "not logarithms")
        .forEach((csv, cause) ->
            assertThatThrownBy(() -> BigramClasses.readFile(InputFile.of("b.csv", csv), "", false))
                .hasMessageContainingAll("b.csv, line 3", cause));
  }
}
