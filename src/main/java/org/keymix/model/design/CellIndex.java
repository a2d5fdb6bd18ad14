package org.keymix.model.design;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.keymix.math.Partition;
import org.keymix.model.Cell;
import org.keymix.table.ColumnNames;
import org.keymix.util.Phrases;

/** The cells that a model reports on, and which of them each participant has. */
public final class CellIndex {
  private static final int MAX_LISTED_CELLS = 20;

  private final ModelFrame frame;
  private final List<String> factors;
  private final Partition partition;
  private final List<Cell> cells;
  private final Map<Cell, Integer> firstGroupByCell = new HashMap<>();
  private final Map<String, Map<Cell, Integer>> firstGroupsByParticipant = new LinkedHashMap<>();
  private final List<DesignMatrix.PredictorSlot> participantSlots = new ArrayList<>();

  CellIndex(DesignMatrix design, ModelFrame frame) {
    this.frame = frame;
    factors =
        frame.sortFactors(
            design.getFixedTerms().stream()
                .flatMap(fixed -> fixed.term().effect().factors().stream())
                .toList());
    partition = frame.crossFactors(frame.createSinglePartPartition(), factors);
    cells = frame.getCells(factors, partition);
    for (int cell = 0; cell < cells.size(); cell++) {
      firstGroupByCell.put(cells.get(cell), partition.getFirstItem(cell));
    }
    if (design.getGroupTerms().stream()
        .anyMatch(random -> random.term().factors().contains(ColumnNames.PARTICIPANT))) {
      addParticipants(design);
    }
  }

  /**
   * A participant's estimate includes every term that is constant given the participant and the
   * cell.
   */
  private void addParticipants(DesignMatrix design) {
    Partition participantCells =
        frame
            .crossFactors(frame.createSinglePartPartition(), List.of(ColumnNames.PARTICIPANT))
            .refineBy(partition);
    for (int part = 0; part < participantCells.getPartCount(); part++) {
      int group = participantCells.getFirstItem(part);
      firstGroupsByParticipant
          .computeIfAbsent(
              frame.getLevelLabel(ColumnNames.PARTICIPANT, group), name -> new LinkedHashMap<>())
          .put(cells.get(partition.getPartIndex(group)), group);
    }
    design.getFixedTerms().stream()
        .filter(fixed -> fixed.term().isCellValueTerm())
        .forEach(fixed -> participantSlots.add(fixed.slot()));
    for (DesignMatrix.GroupTermLayout random : design.getGroupTerms()) {
      GroupTerm term = random.term();
      for (int i = 0; i < term.columns().size(); i++) {
        GroupTerm.EffectColumn column = term.columns().get(i);
        if (!column.covariate()
            && participantCells.isNestedIn(frame.crossFactors(term.levels(), column.factors()))) {
          participantSlots.add(random.slots().get(i));
        }
      }
    }
  }

  /** The cell of each group. */
  public Partition getPartition() {
    return partition;
  }

  List<Cell> getCells() {
    return cells;
  }

  List<String> getParticipants() {
    return List.copyOf(firstGroupsByParticipant.keySet());
  }

  List<Cell> getParticipantCells(String participant) {
    return List.copyOf(firstGroupsByParticipant.getOrDefault(participant, Map.of()).keySet());
  }

  public int getFirstGroup(Cell cell) {
    return Objects.requireNonNull(firstGroupByCell.get(cell));
  }

  public int getFirstGroup(String participant, Cell cell) {
    return Objects.requireNonNull(
        firstGroupsByParticipant.getOrDefault(participant, Map.of()).get(cell));
  }

  public List<DesignMatrix.PredictorSlot> getParticipantSlots() {
    return participantSlots;
  }

  /** Returns a note that lists the level combinations without data, if there are any. */
  List<String> describeEmptyCells() {
    List<List<Cell>> levels =
        factors.stream()
            .map(factor ->
                frame.getCells(
                    List.of(factor),
                    frame.crossFactors(frame.createSinglePartPartition(), List.of(factor))))
            .toList();
    double combinationCount = levels.stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
    List<String> emptyCellLabels = new ArrayList<>();
    for (long combinationIndex = 0;
        combinationIndex < combinationCount && emptyCellLabels.size() < MAX_LISTED_CELLS;
        combinationIndex++) {
      String[] labels = new String[levels.size()];
      long quotient = combinationIndex;
      for (int f = labels.length - 1; f >= 0; f--) {
        labels[f] = levels.get(f).get((int) (quotient % levels.get(f).size())).label();
        quotient /= levels.get(f).size();
      }
      Cell cell = new Cell(factors, List.of(labels));
      if (!firstGroupByCell.containsKey(cell)) {
        emptyCellLabels.add(cell.label());
      }
    }
    long emptyCellCount = (long) combinationCount - cells.size();
    return emptyCellLabels.isEmpty()
        ? List.of()
        : List.of(
            "These cells have no data and are excluded: "
                + Phrases.joinWithRemainder(emptyCellLabels, emptyCellCount, ", ")
                + ".");
  }
}
