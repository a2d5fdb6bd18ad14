package org.keymix.writing.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.keymix.DefaultInputOptions;
import org.keymix.io.InputFile;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;

class DesignJoinTest {
  private static final InputFile DATA =
      InputFile.of("data.csv", "ppt,language,iki\n01,L1,100\n02,L2,110\n01,L2,120\n01,L1,130\n");

  private final List<String> notes = new ArrayList<>();

  private Table joinDesign(String design, InputFile... data) {
    Table rows =
        Dataset.readTables(List.of(data), DefaultInputOptions.createRequiredColumns()).table();
    return DesignJoin.joinDesign(
        rows,
        InputFile.of("design.csv", design),
        DefaultInputOptions.createRequiredColumns(),
        notes);
  }

  @Test
  void matchesRowsByParticipant() {
    assertThat(joinDesign("participant,age\n2,30\n1,20\n3,40\n", DATA).numeric("age").toArray())
        .containsExactly(20, 30, 20, 20);
    assertThat(notes).containsExactly("These rows of design.csv have no data: 3 (line 4).");
  }

  @Test
  void sharedColumnDistinguishesParticipantRows() {
    Table joined = joinDesign("participant,language,score\n1,L1,9\n1,L2,5\n2,L2,7\n", DATA);
    assertThat(joined.numeric("score").toArray()).containsExactly(9, 7, 5, 9);
  }

  @Test
  void fileRowSuppliesParticipant() {
    Table joined =
        joinDesign(
            "file,participant\nb.csv,Lou\na,Kim\n",
            InputFile.of("x/a.csv", "iki\n100\n"),
            InputFile.of("x/b.csv", "iki\n90\n"));
    assertThat(joined.factor("participant").label(0)).isEqualTo("Kim");
    assertThat(joined.factor("participant").label(1)).isEqualTo("Lou");
  }

  @Test
  void rejectsMissingConflictingAndDuplicateRows() {
    assertThatThrownBy(() -> joinDesign("participant,language\n1,L1\n", DATA))
        .hasMessageContainingAll("\"02\"", "participant \"01\", language \"L2\"");
    assertThatThrownBy(() -> joinDesign("participant,age\n1,20\n1,21\n2,30\n", DATA))
        .hasMessageContainingAll("more than one row", "\"01\"");
  }
}
