package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrast.Difference;
import org.keymix.posterior.Contrast.Kind;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Lists the slopes, main effects, interactions and simple effects of one parameter. */
public final class StandardContrasts {
  /** The maximum number of contrasts per set of factors, and of cells per parameter. */
  static final int MAX_COUNT = 5000;

  private static final int MAX_LISTED_CELLS = 4;

  private static final List<Difference> LOCATION_PAIRS =
      List.of(
          new Difference(
              ColumnNames.LOCATION, ColumnNames.BEFORE_SENTENCE, ColumnNames.BEFORE_WORD),
          new Difference(ColumnNames.LOCATION, ColumnNames.BEFORE_WORD, ColumnNames.WITHIN_WORD),
          new Difference(ColumnNames.LOCATION, ColumnNames.AFTER_WORD, ColumnNames.WITHIN_WORD));
  private static final Set<String> PAIRED_LOCATIONS =
      Set.of(
          ColumnNames.BEFORE_SENTENCE,
          ColumnNames.BEFORE_WORD,
          ColumnNames.AFTER_WORD,
          ColumnNames.WITHIN_WORD);
  private static final Cell UNCONDITIONED_CELL = new Cell(List.of(), List.of());

  private final FixedEffect effect;
  private final FactorLevelIndex levels;
  private final Collection<String> notes;
  private final Map<List<String>, Integer> cellIndex = new HashMap<>();
  private final List<ContrastDefinition> definitions = new ArrayList<>();
  private final Set<String> missingCells = new LinkedHashSet<>();

  private StandardContrasts(FixedEffect effect, FactorLevelIndex levels, Collection<String> notes) {
    this.effect = effect;
    this.levels = levels;
    this.notes = notes;
    for (Cell cell : effect.cells()) {
      cellIndex.put(cell.levels(), cellIndex.size());
    }
  }

  /**
   * Returns the contrasts of {@code effect}, and adds a message to {@code notes} for omitted ones.
   */
  public static List<ContrastDefinition> defineContrasts(
      FixedEffect effect, FactorLevelIndex levels, Collection<String> notes) {
    if (levels.countCells(effect.factors()) > MAX_COUNT) {
      notes.add(
          "%s has no standard contrasts, because the crossing of its factors has more than %s cells."
              .formatted(effect.formatName(), MAX_COUNT));
      return List.of();
    }
    return new StandardContrasts(effect, levels, notes).buildDefinitions();
  }

  private List<ContrastDefinition> buildDefinitions() {
    List<String> factors = effect.factors();
    if (!effect.covariate().isEmpty()) {
      addContrast(Kind.SLOPE, List.of(), UNCONDITIONED_CELL);
      if (factors.size() > 1 && ColumnNames.isLocationFactor(factors.getLast())) {
        levels
            .crossFactors(List.of(factors.getLast()))
            .forEach(location -> addContrast(Kind.SLOPE, List.of(), location));
      }
      if (!factors.isEmpty()) {
        effect.cells().forEach(cell -> addContrast(Kind.SLOPE, List.of(), cell));
      }
    }
    for (int order = 1; order <= 3; order++) {
      for (List<String> contrastFactors : listSubsets(factors, order)) {
        addContrasts(order == 1 ? Kind.MAIN : Kind.INTERACTION, contrastFactors, List.of());
      }
    }
    if (factors.size() > 1) {
      for (String factor : factors) {
        addContrasts(Kind.SIMPLE, List.of(factor), listOtherFactors(List.of(factor)));
      }
    }
    if (effect.covariate().isEmpty() && !factors.contains(ColumnNames.EDIT)) {
      addMarginalEffects();
    }
    if (!missingCells.isEmpty()) {
      notes.add(
          "%s has no value in %s. Contrasts that need such a cell are omitted, and the label of each average lists the excluded levels."
              .formatted(
                  effect.formatName(),
                  Phrases.formatTruncatedList(missingCells, MAX_LISTED_CELLS)));
    }
    return definitions;
  }

  /** Adds the effects that explain each two-way and three-way interaction of a larger design. */
  private void addMarginalEffects() {
    for (String factor : effect.factors()) {
      List<String> otherFactors = listOtherFactors(List.of(factor));
      for (int size = 1;
          size < Math.min(3, otherFactors.size()) && !ColumnNames.isLocationFactor(factor);
          size++) {
        listSubsets(otherFactors, size)
            .forEach(withinFactors -> addContrasts(Kind.MARGINAL, List.of(factor), withinFactors));
      }
    }
  }

  private void addContrasts(Kind kind, List<String> contrastFactors, List<String> withinFactors) {
    double contrastCount = levels.countCells(withinFactors);
    for (String factor : contrastFactors) {
      contrastCount *=
          levels.getLevels(factor).size() * (levels.getLevels(factor).size() - 1) / 2.0;
    }
    if (contrastCount > MAX_COUNT) {
      notes.add(
          "The %s effects of %s are omitted, because there are more than %s. Specify those you need with --contrast."
              .formatted(
                  !withinFactors.isEmpty() ? "simple" : "pairwise",
                  String.join(" x ", contrastFactors),
                  MAX_COUNT));
      return;
    }
    List<Cell> withinCells = levels.crossFactors(withinFactors);
    for (List<Difference> pairs :
        ListTransforms.computeCartesianProduct(
            contrastFactors.stream().map(this::listLevelPairs).toList())) {
      withinCells.forEach(within -> addContrast(kind, pairs, within));
    }
  }

  private List<Difference> listLevelPairs(String factor) {
    List<String> factorLevels = levels.getLevels(factor);
    boolean useLocationPairs =
        factor.equals(ColumnNames.LOCATION) && factorLevels.containsAll(PAIRED_LOCATIONS);
    List<Difference> pairs = new ArrayList<>(useLocationPairs ? LOCATION_PAIRS : List.of());
    for (List<String> pair : listSubsets(factorLevels, 2)) {
      if (!useLocationPairs || !PAIRED_LOCATIONS.containsAll(pair)) {
        pairs.add(new Difference(factor, pair.getFirst(), pair.get(1)));
      }
    }
    return pairs;
  }

  /**
   * Adds the difference of differences, averaged over those strata of the other factors that have
   * all required cells.
   */
  private void addContrast(Kind kind, List<Difference> differences, Cell within) {
    List<String> fixedFactors = new ArrayList<>(within.factors());
    differences.forEach(difference -> fixedFactors.add(difference.factor()));
    List<Cell> strata = levels.crossFactors(listOtherFactors(fixedFactors));
    double[] weights = new double[effect.cells().size()];
    List<String> omittedStrata = new ArrayList<>();
    for (Cell stratum : strata) {
      int[] corners = findCornerCells(differences, within, stratum);
      for (int corner = 0; corner < corners.length; corner++) {
        weights[corners[corner]] = Integer.bitCount(corner) % 2 == 0 ? 1 : -1;
      }
      if (corners.length == 0) {
        omittedStrata.add(stratum.label());
      }
    }
    int includedStratumCount = strata.size() - omittedStrata.size();
    if (includedStratumCount == 0) {
      return;
    }
    for (int cell = 0; cell < weights.length; cell++) {
      weights[cell] /= includedStratumCount;
    }
    String label =
        Contrast.formatLabel(
            differences, Phrases.formatTruncatedList(omittedStrata, MAX_LISTED_CELLS));
    ContrastDefinition definition =
        new ContrastDefinition(
            effect, label, within.label(), kind, differences, within.factors(), weights, "");
    if (!definition.buildPriorTerms().isEmpty()) {
      definitions.add(definition);
    }
  }

  /**
   * Returns the cell indices for {@code differences}, where a set bit selects the second level;
   * empty if a cell is missing.
   */
  private int[] findCornerCells(List<Difference> differences, Cell within, Cell stratum) {
    int[] corners = new int[1 << differences.size()];
    List<String> cell = new ArrayList<>();
    for (String factor : effect.factors()) {
      cell.add(within.level(factor) + stratum.level(factor));
    }
    for (int corner = 0; corner < corners.length; corner++) {
      for (int d = 0; d < differences.size(); d++) {
        Difference difference = differences.get(d);
        String level = (corner >> d & 1) == 0 ? difference.first() : difference.second();
        cell.set(effect.factors().indexOf(difference.factor()), level);
      }
      Integer index = cellIndex.get(cell);
      if (index == null) {
        missingCells.add(String.join(":", cell));
        return new int[0];
      }
      corners[corner] = index;
    }
    return corners;
  }

  private List<String> listOtherFactors(List<String> factors) {
    return effect.factors().stream().filter(factor -> !factors.contains(factor)).toList();
  }

  static List<List<String>> listSubsets(List<String> elements, int size) {
    if (size == 0) {
      return List.of(List.of());
    }
    List<List<String>> subsets = new ArrayList<>();
    for (int first = 0; first < elements.size(); first++) {
      for (List<String> rest :
          listSubsets(elements.subList(first + 1, elements.size()), size - 1)) {
        List<String> subset = new ArrayList<>(List.of(elements.get(first)));
        subset.addAll(rest);
        subsets.add(subset);
      }
    }
    return List.copyOf(subsets);
  }
}
