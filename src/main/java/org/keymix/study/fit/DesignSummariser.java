package org.keymix.study.fit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.keymix.model.Cell;
import org.keymix.model.design.Model;
import org.keymix.study.Design;
import org.keymix.study.Design.CellSize;
import org.keymix.study.Design.ParticipantSize;
import org.keymix.study.Design.Variable;
import org.keymix.study.data.FactorCrossing;
import org.keymix.table.ColumnNames;
import org.keymix.table.Table;

/** Counts the rows, participants and sessions of a model's data. */
final class DesignSummariser {
  private DesignSummariser() {}

  static Design summariseDesign(Model model) {
    Table rows = model.getData();
    List<String> factors = model.getCells().getFirst().factors();
    FactorCrossing groups = FactorCrossing.crossWithParticipants(rows, factors);
    int[] counts = groups.countRowsPerCell();
    List<ParticipantSize> sizes = new ArrayList<>();
    Map<List<String>, CellSize> cellSizes = new HashMap<>();
    for (int i = 0; i < counts.length; i++) {
      Cell group = groups.cells().get(i);
      Cell cell = group.project(factors);
      if (rows.has(ColumnNames.PARTICIPANT)) {
        sizes.add(new ParticipantSize(group.level(ColumnNames.PARTICIPANT), cell, counts[i]));
      }
      cellSizes.merge(
          cell.levels(),
          new CellSize(cell, counts[i], sizes.isEmpty() ? 0 : 1),
          (a, b) -> new CellSize(cell, a.rows() + b.rows(), a.participants() + b.participants()));
    }
    List<CellSize> cells =
        model.getCells().stream().map(cell -> cellSizes.get(cell.levels())).toList();
    List<String> withinFactors = groups.findWithinParticipantFactors(factors);
    return new Design(
        factors.stream()
            .map(name ->
                new Variable(name, rows.labels(name).levels(), withinFactors.contains(name)))
            .toList(),
        cells,
        rows.rows(),
        (int) sizes.stream().map(ParticipantSize::participant).distinct().count(),
        rows.has(ColumnNames.SESSION)
            ? FactorCrossing.crossWithParticipants(rows, List.of(ColumnNames.SESSION))
                .cells()
                .size()
            : 0,
        sizes);
  }
}
