package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.util.ListTransforms;
import org.keymix.util.NaturalOrder;

/** The levels of each factor over all of a model's fixed effects; delta may lack some levels. */
public final class FactorLevelIndex {
  private final Map<String, List<String>> levelsByFactor = new LinkedHashMap<>();

  public FactorLevelIndex(List<FixedEffect> effects) {
    for (FixedEffect effect : effects) {
      for (String factor : effect.factors()) {
        levelsByFactor.computeIfAbsent(factor, name -> orderLevels(name, effects));
      }
    }
  }

  List<String> getFactors() {
    return List.copyOf(levelsByFactor.keySet());
  }

  List<String> getLevels(String factor) {
    return levelsByFactor.getOrDefault(factor, List.of());
  }

  /**
   * Returns the number of cells in the crossing of {@code factors}, as a double to avoid overflow.
   */
  double countCells(List<String> factors) {
    double count = 1;
    for (String factor : factors) {
      count *= getLevels(factor).size();
    }
    return count;
  }

  /** Every combination of the factors' levels, with or without data. */
  List<Cell> crossFactors(List<String> factors) {
    return ListTransforms.computeCartesianProduct(factors.stream().map(this::getLevels).toList())
        .stream()
        .map(levels -> new Cell(factors, levels))
        .toList();
  }

  /**
   * Sorts the levels topologically. Cells are in level order, but empty cells can make the order of
   * first occurrence differ.
   */
  private static List<String> orderLevels(String factor, List<FixedEffect> effects) {
    Set<String> remaining = new TreeSet<>(NaturalOrder::compareLabels);
    Map<String, Set<String>> predecessors = new HashMap<>();
    for (FixedEffect effect : effects) {
      int factorIndex = effect.factors().indexOf(factor);
      List<Cell> cells = factorIndex < 0 ? List.of() : effect.cells();
      for (int i = 0; i < cells.size(); i++) {
        List<String> levels = cells.get(i).levels();
        List<String> previous = cells.get(Math.max(i - 1, 0)).levels();
        remaining.add(levels.get(factorIndex));
        if (levels.subList(0, factorIndex).equals(previous.subList(0, factorIndex))
            && !levels.get(factorIndex).equals(previous.get(factorIndex))) {
          predecessors
              .computeIfAbsent(levels.get(factorIndex), level -> new HashSet<>())
              .add(previous.get(factorIndex));
        }
      }
    }
    List<String> ordered = new ArrayList<>();
    while (!remaining.isEmpty()) {
      String next =
          remaining.stream()
              .filter(candidate ->
                  predecessors.getOrDefault(candidate, Set.of()).stream()
                      .noneMatch(remaining::contains))
              .findFirst()
              .orElse(remaining.iterator().next());
      remaining.remove(next);
      ordered.add(next);
    }
    return ordered;
  }
}
