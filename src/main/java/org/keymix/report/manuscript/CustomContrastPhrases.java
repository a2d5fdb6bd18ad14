package org.keymix.report.manuscript;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.keymix.model.Cell;
import org.keymix.posterior.contrast.ContrastDefinition;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.util.ListTransforms;

/** Defines a custom contrast in words, from the weights of its cells. */
final class CustomContrastPhrases {
  private static final double TOLERANCE = 1e-9;

  /** The nonzero weights, summed over the factors of {@code scope}. */
  private final Map<Cell, Double> weights;

  private final List<String> comparedFactors = new ArrayList<>();

  /** For each other factor, the levels at which the contrast is taken or over which it averages. */
  private final List<String> scope = new ArrayList<>();

  CustomContrastPhrases(AnalysisView view, ContrastDefinition definition) {
    Map<Cell, Double> remaining = new LinkedHashMap<>();
    for (Cell cell : view.getLeadingModel().getCells()) {
      if (definition.hasWeight(cell)) {
        Cell effectCell = cell.project(definition.effect().factors());
        remaining.put(
            effectCell, definition.cellWeights()[definition.effect().cells().indexOf(effectCell)]);
      }
    }
    comparedFactors.addAll(definition.effect().factors());
    for (String factor : definition.effect().factors()) {
      List<String> others =
          comparedFactors.stream().filter(other -> !other.equals(factor)).toList();
      List<String> levels =
          remaining.keySet().stream().map(cell -> cell.level(factor)).distinct().toList();
      Map<Cell, List<Map.Entry<Cell, Double>>> groups =
          ListTransforms.groupBy(
              List.copyOf(remaining.entrySet()), entry -> entry.getKey().project(others));
      boolean isAverage =
          groups.values().stream()
              .allMatch(group ->
                  group.size() == levels.size()
                      && group.stream()
                          .allMatch(
                              entry -> isClose(entry.getValue(), group.getFirst().getValue())));
      if (isAverage) {
        Map<Cell, Double> sums = new LinkedHashMap<>();
        groups.forEach((cell, group) -> sums.put(cell, group.size() * group.getFirst().getValue()));
        remaining = sums;
        comparedFactors.remove(factor);
        scope.add(
            levels.size() == 1 ? 0 : scope.size(),
            describeScope(factor, levels, view.getLevels(factor).size()));
      }
    }
    weights = remaining;
  }

  private static String describeScope(String factor, List<String> levels, int levelCount) {
    if (levels.size() == 1) {
      return EffectNarrator.formatLevelPhrase(factor, levels.getFirst());
    }
    return "averaged over "
        + (levels.size() == levelCount
            ? factor
            : StyledText.joinWithConjunction(
                levels.stream().map(level -> DisplayNames.formatLevel(factor, level)).toList()));
  }

  /** Returns a phrase such as "L2 minus L1, averaged over after word and before word". */
  String describeDefinition() {
    return String.join(", ", ListTransforms.concatLists(List.of(describeWeights()), scope));
  }

  private String describeWeights() {
    List<Cell> positive = listCells(1);
    List<Cell> negative = listCells(-1);
    if (comparedFactors.isEmpty()
        && weights.values().stream().allMatch(weight -> isClose(weight, 1))) {
      return "the value of the parameter";
    }
    if (isDifferenceOfMeans()) {
      return formatMean(positive) + " minus " + formatMean(negative);
    }
    if (isDifferenceOfDifferences(positive, negative)) {
      String outer = comparedFactors.getFirst();
      String inner = comparedFactors.getLast();
      Cell first = positive.getLast();
      Cell second = positive.getFirst();
      return "the difference %s − %s %s, minus that difference %s"
          .formatted(
              DisplayNames.formatLevel(inner, first.level(inner)),
                  DisplayNames.formatLevel(inner, second.level(inner)),
              EffectNarrator.formatLevelPhrase(outer, first.level(outer)),
                  EffectNarrator.formatLevelPhrase(outer, second.level(outer)));
    }
    List<String> terms =
        weights.entrySet().stream()
            .map(entry ->
                ApaFormat.formatExact(
                        new BigDecimal(entry.getValue(), new MathContext(3)).doubleValue())
                    + " × "
                    + (comparedFactors.isEmpty() ? "the value" : formatCell(entry.getKey())))
            .toList();
    return (terms.size() > 1 ? "the sum of " : "") + StyledText.joinWithConjunction(terms);
  }

  /** Returns the phrases of the positive and the negative side, if each is a single cell. */
  Optional<List<String>> findComparedSides() {
    return isDifferenceOfMeans() && weights.size() == 2
        ? Optional.of(
            Stream.of(1, -1)
                .map(sign -> EffectNarrator.formatCellPhrase(listCells(sign).getFirst()))
                .toList())
        : Optional.empty();
  }

  private boolean isDifferenceOfMeans() {
    return Stream.of(1, -1)
        .allMatch(sign -> {
          List<Cell> cells = listCells(sign);
          return !cells.isEmpty()
              && cells.stream()
                  .allMatch(cell ->
                      isClose(weights.getOrDefault(cell, 0.0), (double) sign / cells.size()));
        });
  }

  /** Whether the weights are 1 on one diagonal of a 2 × 2 table, and -1 on the other. */
  private boolean isDifferenceOfDifferences(List<Cell> positive, List<Cell> negative) {
    return comparedFactors.size() == 2
        && positive.size() == 2
        && negative.size() == 2
        && weights.values().stream().allMatch(weight -> isClose(Math.abs(weight), 1))
        && comparedFactors.stream()
            .allMatch(factor ->
                collectLevels(positive, factor).size() == 2
                    && collectLevels(positive, factor).equals(collectLevels(negative, factor)));
  }

  private static Set<String> collectLevels(List<Cell> cells, String factor) {
    return Set.copyOf(cells.stream().map(cell -> cell.level(factor)).toList());
  }

  private List<Cell> listCells(int sign) {
    return weights.entrySet().stream()
        .filter(entry -> entry.getValue() * sign > 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static String formatMean(List<Cell> cells) {
    return (cells.size() > 1 ? "the mean of " : "")
        + StyledText.joinWithConjunction(
            cells.stream().map(CustomContrastPhrases::formatCell).toList());
  }

  private static String formatCell(Cell cell) {
    return cell.factors().size() > 1
        ? "(" + DisplayNames.formatLevels(cell) + ")"
        : DisplayNames.formatLevels(cell);
  }

  private static boolean isClose(double first, double second) {
    return Math.abs(first - second) <= TOLERANCE;
  }
}
