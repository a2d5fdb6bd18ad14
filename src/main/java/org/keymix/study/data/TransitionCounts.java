package org.keymix.study.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.keymix.model.Cell;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/** Counts transitions by participant, condition, edit and location. Empty cells count as zero. */
public final class TransitionCounts {
  public static final String TRANSITIONS = "transitions";
  static final String EDITS = "edits";
  public static final String TOTAL = "total";
  static final String POOLED_LOCATION = "within or after word";

  private static final List<String> EDIT_LEVELS = List.of("editing", "no editing");

  private TransitionCounts() {}

  /**
   * Returns one row per participant, condition, edit and location, with the transition count and
   * the participant's total in that condition.
   */
  public static Table countTransitions(Table rows, List<String> conditions) {
    Factor edit = rows.factor(ColumnNames.EDIT);
    int[] codes = new int[rows.rows()];
    Arrays.setAll(codes, row -> edit.label(row).equals(ColumnNames.TRUE) ? 0 : 1);
    Table labelled = rows.with(ColumnNames.EDIT, new Factor(EDIT_LEVELS, codes));
    FactorCrossing participantConditions =
        FactorCrossing.crossWithParticipants(labelled, conditions);
    FactorCrossing observedCells =
        FactorCrossing.crossWithParticipants(
            labelled,
            ListTransforms.concatLists(conditions, appendLocationFactor(rows, ColumnNames.EDIT)));
    List<Cell> grid =
        expandGrid(labelled, participantConditions, appendLocationFactor(rows, ColumnNames.EDIT));
    return buildFactorTable(labelled, grid)
        .with(TRANSITIONS, lookUpCounts(grid, observedCells, observedCells.countRowsPerCell()))
        .with(
            TOTAL,
            lookUpCounts(grid, participantConditions, participantConditions.countRowsPerCell()));
  }

  /** Returns one row per participant, condition and location, with the edit and total counts. */
  public static Table countEdits(Table rows, List<String> conditions) {
    Factor edit = rows.factor(ColumnNames.EDIT);
    int editCode = edit.levels().indexOf(ColumnNames.TRUE);
    FactorCrossing observedCells =
        FactorCrossing.crossWithParticipants(
            rows, ListTransforms.concatLists(conditions, appendLocationFactor(rows)));
    List<Cell> grid =
        expandGrid(
            rows,
            FactorCrossing.crossWithParticipants(rows, conditions),
            appendLocationFactor(rows));
    return buildFactorTable(rows, grid)
        .with(
            EDITS,
            lookUpCounts(
                grid,
                observedCells,
                observedCells.countMatchingRows(row -> edit.code(row) == editCode)))
        .with(TOTAL, lookUpCounts(grid, observedCells, observedCells.countRowsPerCell()));
  }

  public static boolean canPoolWordLocations(Table rows) {
    return rows.has(ColumnNames.LOCATION)
        && rows.factor(ColumnNames.LOCATION)
            .levels()
            .containsAll(List.of(ColumnNames.WITHIN_WORD, ColumnNames.AFTER_WORD));
  }

  /** Returns {@code rows} with within word and after word merged into one location. */
  public static Table poolWordLocations(Table rows) {
    UnaryOperator<String> poolLevel =
        level ->
            level.equals(ColumnNames.WITHIN_WORD) || level.equals(ColumnNames.AFTER_WORD)
                ? POOLED_LOCATION
                : level;
    return rows.with(ColumnNames.LOCATION, rows.factor(ColumnNames.LOCATION).relabel(poolLevel));
  }

  public static List<String> appendLocationFactor(Table rows, String... precedingFactors) {
    return rows.has(ColumnNames.LOCATION)
        ? ListTransforms.appendElement(List.of(precedingFactors), ColumnNames.LOCATION)
        : List.of(precedingFactors);
  }

  private static List<Cell> expandGrid(
      Table rows, FactorCrossing participantConditions, List<String> factors) {
    List<List<String>> levelCombinations =
        ListTransforms.computeCartesianProduct(
            factors.stream().map(factor -> rows.factor(factor).levels()).toList());
    List<Cell> grid = new ArrayList<>();
    for (Cell cell : participantConditions.cells()) {
      List<String> gridFactors = ListTransforms.concatLists(cell.factors(), factors);
      for (List<String> levels : levelCombinations) {
        grid.add(new Cell(gridFactors, ListTransforms.concatLists(cell.levels(), levels)));
      }
    }
    return grid;
  }

  private static Table buildFactorTable(Table rows, List<Cell> grid) {
    Table table = Table.EMPTY;
    for (String factor : grid.getFirst().factors()) {
      List<String> labels = grid.stream().map(cell -> cell.level(factor)).toList();
      table =
          table.with(
              factor, LevelOrdering.createOrderedFactor(rows.factor(factor).levels(), labels));
    }
    return table;
  }

  private static Numeric lookUpCounts(List<Cell> grid, FactorCrossing crossing, int[] counts) {
    Map<Cell, Integer> countsByCell = new HashMap<>();
    for (int i = 0; i < counts.length; i++) {
      countsByCell.put(crossing.cells().get(i), counts[i]);
    }
    List<String> factors = crossing.cells().getFirst().factors();
    return Numeric.of(
        grid.stream()
            .mapToDouble(cell -> countsByCell.getOrDefault(cell.project(factors), 0))
            .toArray());
  }
}
