package org.keymix.study.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.keymix.model.Cell;
import org.keymix.table.Factor;
import org.keymix.table.Table;

class FactorCrossingTest {
  @Test
  void listsObservedCellsInLevelOrderAndExcludesMissingLabels() {
    Table table =
        Table.EMPTY
            .with("a", Factor.of(List.of("x", "y", "x", "", "x")))
            .with("b", Factor.of(List.of("p", "p", "q", "q", "p")));
    FactorCrossing crossing = FactorCrossing.of(table, List.of("a", "b"));
    assertThat(crossing.cells()).map(Cell::label).containsExactly("x:p", "x:q", "y:p");
    assertThat(crossing.countRowsPerCell()).containsExactly(2, 1, 1);
    assertThat(crossing.countMatchingRows(row -> row >= 2)).containsExactly(1, 1, 0);
  }

  @Test
  void crossesFactorsWhoseLevelCountProductExceedsIntRange() {
    int logCount = 50_000;
    Table table =
        Table.EMPTY
            .with(
                "participant",
                Factor.of(IntStream.range(0, logCount).mapToObj(i -> "p" + i).toList()))
            .with(
                "session", Factor.of(IntStream.range(0, logCount).mapToObj(i -> "s" + i).toList()));
    FactorCrossing crossing = FactorCrossing.crossWithParticipants(table, List.of("session"));
    assertThat(crossing.countRowsPerCell()).hasSize(logCount).containsOnly(1);
    assertThat(crossing.cells().getLast().label()).isEqualTo("p49999:s49999");
  }
}
