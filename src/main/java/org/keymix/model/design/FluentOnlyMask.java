package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.keymix.math.Partition;
import org.keymix.model.Cell;
import org.keymix.model.ModelSpec;
import org.keymix.model.family.Quantity;
import org.keymix.model.formula.Formula;
import org.keymix.run.InputException;
import org.keymix.table.read.Dataset;
import org.keymix.util.NameSuggester;

/** The groups that have no hesitations, and so lack the quantities of the second component. */
final class FluentOnlyMask {
  private final ModelFrame frame;
  private final FormulaSet formulas;
  private final int[] codes;

  FluentOnlyMask(ModelSpec spec, ModelFrame frame, FormulaSet formulas) {
    this.frame = frame;
    this.formulas = formulas;
    codes = new int[frame.getGroups().getGroupCount()];
    for (String name : spec.fluentOnly()) {
      markCells(name, frame.sortFactors(spec.factors()));
    }
    if (Arrays.stream(codes).allMatch(code -> code == Partition.NONE)) {
      throw new InputException(
          "--fluent-only leaves no cell with hesitations. Name fewer cells, or use --model lognormal-unequal.");
    }
  }

  /** Marks as fluent-only the cells whose label, or one of whose levels, matches {@code name}. */
  private void markCells(String name, List<String> factors) {
    Partition crossing = frame.crossFactors(frame.createSinglePartPartition(), factors);
    List<Cell> cells = frame.getCells(factors, crossing);
    boolean[] matchesName = new boolean[cells.size()];
    List<String> candidates = new ArrayList<>();
    boolean hasMatch = false;
    for (int cell = 0; cell < matchesName.length; cell++) {
      List<String> names = new ArrayList<>(cells.get(cell).levels());
      names.add(cells.get(cell).label());
      matchesName[cell] =
          names.stream().anyMatch(name::equalsIgnoreCase)
              || names.contains(Dataset.normaliseLocation(name));
      hasMatch |= matchesName[cell];
      candidates.addAll(names);
    }
    if (!hasMatch) {
      throw new InputException(
          "--fluent-only names '%s', which is not a level or cell of the data. %s"
              .formatted(
                  name, NameSuggester.suggestName(name, candidates.stream().distinct().toList())));
    }
    Arrays.setAll(
        codes, group -> matchesName[crossing.getPartIndex(group)] ? Partition.NONE : codes[group]);
  }

  /** Returns the groups that have {@code quantity}, as a partition with one part. */
  Partition selectGroupsWithQuantity(Quantity quantity) {
    return switch (quantity.scope()) {
      case HESITANT_CELLS -> frame.createSinglePartPartition().refineBy(codes, 1);
      case SHARED_WITH_HESITANT_CELLS ->
          selectGroupsSharingGap(formulas.getFormula(quantity.name()));
      case ALL_CELLS -> frame.createSinglePartPartition();
    };
  }

  // With tied sigmas, the SD of a fluent-only cell is still sigma - d, with the d of its location.
  private Partition selectGroupsSharingGap(Formula formula) {
    Partition crossing =
        frame.crossFactors(
            frame.createSinglePartPartition(),
            formulas.expandCellKeyword(formula.getColumnNames()));
    boolean[] hasHesitations = new boolean[crossing.getPartCount()];
    for (int group = 0; group < codes.length; group++) {
      hasHesitations[crossing.getPartIndex(group)] |= codes[group] != Partition.NONE;
    }
    int[] sharedGapCodes = new int[codes.length];
    Arrays.setAll(
        sharedGapCodes, group -> hasHesitations[crossing.getPartIndex(group)] ? 0 : Partition.NONE);
    return frame.createSinglePartPartition().refineBy(sharedGapCodes, 1);
  }
}
