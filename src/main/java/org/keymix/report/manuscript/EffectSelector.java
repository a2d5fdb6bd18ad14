package org.keymix.report.manuscript;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrast.Difference;
import org.keymix.posterior.Contrast.Kind;
import org.keymix.report.content.SplineNarrator;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.study.Design;
import org.keymix.study.export.DisplayOrder;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/**
 * Selects the contrasts that answer a study's questions. An effect is reported at each level of the
 * factors with which it has a supported interaction, and otherwise as an average.
 */
final class EffectSelector {
  /** Above this number of contrasts in one finding, only the clearest are described. */
  private static final int MAX_CONTRAST_COUNT = 8;

  private static final int MAX_CLEAREST_COUNT = 3;

  /**
   * The effect of one factor or covariate on one quantity.
   *
   * @param effects the contrasts to describe
   * @param interactions the interactions that justify or qualify {@code effects}
   * @param candidates the contrasts from which {@code effects} were selected
   * @param order the number of factors of the highest supported effect, without the location unless
   *     it is the only one; 0 if none is supported
   */
  record Finding(
      List<Contrast> effects, List<Contrast> interactions, List<Contrast> candidates, int order) {
    List<Contrast> listContrasts() {
      return ListTransforms.concatLists(effects, interactions);
    }
  }

  private final AnalysisView view;
  private final ModelView model;

  EffectSelector(AnalysisView view) {
    this.view = view;
    model = view.getLeadingModel();
  }

  /** Returns the factors other than the location: occasions, then those within writers. */
  List<String> listConditionFactors() {
    return view.analysis().design().factors().stream()
        .filter(factor -> !ColumnNames.isLocationFactor(factor.name()))
        .sorted(
            Comparator.comparing((Design.Variable factor) -> !DisplayOrder.isOccasionFactor(factor))
                .thenComparing(factor -> !factor.withinParticipants()))
        .map(Design.Variable::name)
        .toList();
  }

  /** Returns the findings on the conditions, the highest supported effect first. */
  List<Finding> selectConditionFindings() {
    List<Finding> findings = new ArrayList<>();
    for (DisplayQuantity quantity : model.getContrastedQuantities()) {
      List<Contrast> rows = listContrasts(quantity.parameter());
      Set<String> reportedFactors = new LinkedHashSet<>();
      for (String factor : listConditionFactors()) {
        if (!reportedFactors.contains(factor)) {
          Finding finding = selectFactorFinding(rows, factor, Set.copyOf(reportedFactors));
          reportedFactors.add(factor);
          finding.effects().forEach(effect -> reportedFactors.addAll(effect.withinFactors()));
          findings.add(finding);
        }
      }
    }
    return rankFindings(findings);
  }

  private Finding selectFactorFinding(
      List<Contrast> rows, String factor, Set<String> reportedFactors) {
    List<Contrast> interactions =
        filterRows(
            rows, row -> row.kind() == Kind.INTERACTION && listFactors(row).contains(factor));
    List<Contrast> supported = filterRows(interactions, this::isSupported);
    List<Contrast> amongConditions =
        filterRows(supported, row -> countConditions(row) == row.differences().size());
    Set<String> moderators = new LinkedHashSet<>();
    (amongConditions.isEmpty() ? supported : amongConditions)
        .forEach(row -> moderators.addAll(listFactors(row)));
    moderators.remove(factor);
    List<Contrast> factorEffects =
        filterRows(rows, row -> listFactors(row).equals(List.of(factor)));
    List<Contrast> effects =
        filterRows(factorEffects, row -> Set.copyOf(row.withinFactors()).equals(moderators));
    if (effects.isEmpty()) {
      effects = filterRows(factorEffects, row -> row.kind() == Kind.SIMPLE);
    }
    // An interaction of conditions is the question of a factorial design, whatever its evidence.
    List<Contrast> described =
        new ArrayList<>(
            filterRows(
                interactions,
                row ->
                    countConditions(row) == row.differences().size()
                        && listFactors(row).stream().noneMatch(reportedFactors::contains)));
    if (described.size() > MAX_CLEAREST_COUNT) {
      described =
          new ArrayList<>(
              selectClearest(filterRows(described, this::isSupported), MAX_CLEAREST_COUNT));
    }
    described.addAll(
        selectClearest(filterRows(supported, row -> !amongConditions.contains(row)), 1));
    int order =
        Stream.concat(supported.stream(), effects.stream().filter(this::isSupported))
            .mapToInt(EffectSelector::countConditions)
            .max()
            .orElse(0);
    return createFinding(effects, described, order);
  }

  /**
   * Returns one finding per covariate and quantity, except for splines; those with a supported
   * slope first.
   */
  List<Finding> selectSlopeFindings() {
    List<Finding> findings = new ArrayList<>();
    ListTransforms.groupBy(
            filterRows(model.getContrasts(Kind.SLOPE), row -> !SplineNarrator.isSplineTerm(row)),
            Contrast::parameter)
        .forEach((parameter, slopes) -> {
          List<Contrast> supported =
              filterRows(
                  listContrasts(parameter),
                  row ->
                      (row.kind() == Kind.MAIN || row.kind() == Kind.INTERACTION)
                          && isSupported(row));
          Set<String> moderators = new LinkedHashSet<>();
          supported.forEach(row -> moderators.addAll(listFactors(row)));
          List<Contrast> effects =
              filterRows(slopes, row -> Set.copyOf(row.withinFactors()).equals(moderators));
          if (effects.isEmpty()) {
            effects =
                filterRows(
                    slopes, row -> row.withinFactors().equals(slopes.getLast().withinFactors()));
          }
          findings.add(
              createFinding(
                  effects,
                  ListTransforms.groupBy(supported, EffectSelector::listFactors).values().stream()
                      .map(sameFactors -> selectClearest(sameFactors, 1).getFirst())
                      .toList(),
                  !supported.isEmpty() || effects.stream().anyMatch(this::isSupported) ? 1 : 0));
        });
    return rankFindings(findings);
  }

  /** Returns the main effects of the location or component, one finding per quantity. */
  List<Finding> selectLocationFindings() {
    return model.getContrastedQuantities().stream()
        .map(quantity ->
            filterRows(
                listContrasts(quantity.parameter()),
                row -> row.kind() == Kind.MAIN && countConditions(row) == 0))
        .filter(effects -> !effects.isEmpty())
        .map(effects ->
            createFinding(effects, List.of(), effects.stream().anyMatch(this::isSupported) ? 1 : 0))
        .toList();
  }

  private Finding createFinding(List<Contrast> candidates, List<Contrast> interactions, int order) {
    boolean hasManyPairs =
        candidates.stream().map(Contrast::differences).distinct().count() > MAX_CLEAREST_COUNT;
    return new Finding(
        hasManyPairs || candidates.size() > MAX_CONTRAST_COUNT
            ? selectClearest(filterRows(candidates, this::isSupported), MAX_CLEAREST_COUNT)
            : candidates,
        interactions,
        candidates,
        order);
  }

  private static List<Finding> rankFindings(List<Finding> findings) {
    return findings.stream()
        .filter(finding -> !finding.candidates().isEmpty())
        .sorted(
            Comparator.comparingInt((Finding finding) -> -finding.order())
                .thenComparingDouble(finding ->
                    finding.order() == 0
                        ? 0
                        : -finding.listContrasts().stream()
                            .mapToDouble(EffectSelector::computeZScore)
                            .max()
                            .orElse(0)))
        .toList();
  }

  /** Returns the {@code count} rows with the largest ratio of mean to SD, in their given order. */
  private static List<Contrast> selectClearest(List<Contrast> rows, int count) {
    List<Contrast> clearest =
        rows.stream()
            .sorted(Comparator.comparingDouble(row -> -computeZScore(row)))
            .limit(count)
            .toList();
    return filterRows(rows, clearest::contains);
  }

  private static double computeZScore(Contrast contrast) {
    return Math.abs(contrast.estimate().mean()) / contrast.estimate().sd();
  }

  /** An effect far from zero can lack a Bayes factor, and must still qualify the others. */
  private boolean isSupported(Contrast contrast) {
    return model.classifyEvidence(contrast).statesDirection();
  }

  private List<Contrast> listContrasts(String parameter) {
    return filterRows(
        model.getResult().contrasts().rows(), row -> row.parameter().equals(parameter));
  }

  private static List<Contrast> filterRows(List<Contrast> rows, Predicate<Contrast> filter) {
    return rows.stream().filter(filter).toList();
  }

  private static List<String> listFactors(Contrast contrast) {
    return contrast.differences().stream().map(Difference::factor).toList();
  }

  static int countConditions(Contrast contrast) {
    return (int)
        listFactors(contrast).stream()
            .filter(factor -> !ColumnNames.isLocationFactor(factor))
            .count();
  }
}
