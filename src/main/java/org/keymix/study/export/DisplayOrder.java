package org.keymix.study.export;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.keymix.model.Cell;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Components;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.Prediction;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.Threshold;
import org.keymix.run.InputException;
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.ModelResult;
import org.keymix.study.Option;
import org.keymix.study.Results;
import org.keymix.study.Score;
import org.keymix.study.Settings;
import org.keymix.study.TruncatedCheck;
import org.keymix.study.data.LevelOrdering;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.util.CommaList;
import org.keymix.util.ListTransforms;

/**
 * Sorts results for display. The order of the fit determines the reference levels, and the labels
 * and signs in the CSV files, so it is left unchanged.
 */
public final class DisplayOrder {
  /** The names of occasions, in chronological order, matched against a folded label. */
  private static final List<Pattern> OCCASION_PATTERNS =
      List.of(
              "pre|before|baseline",
              "mid|during",
              "(immediate.?)?post|after",
              "delayed|follow.?up|retention")
          .stream()
          .map(names ->
              Pattern.compile("(" + names + ")(test|training|intervention|treatment)?(\\P{L}.*)?"))
          .toList();

  private final Map<String, List<String>> levelsByFactor = new LinkedHashMap<>();
  private final Map<List<String>, Integer> ranks = new HashMap<>();

  private DisplayOrder(Analysis analysis, Settings settings) {
    for (Design.Variable factor : analysis.design().factors()) {
      List<String> levels = applyDefaultOrder(factor);
      for (Option<List<String>> option : List.of(Option.LEVELS, Option.REPORT_LEVELS)) {
        levels =
            moveNamedLevelsFirst(
                factor.name(), levels, LevelOrdering.parseKeyValuePairs(settings, option));
      }
      levelsByFactor.put(factor.name(), levels);
      levels.forEach(level -> ranks.put(List.of(factor.name(), level), ranks.size()));
    }
  }

  /** Returns {@code results} with every list of cells in display order. No value changes. */
  public static Results sortResults(Results results) {
    List<Analysis> analyses = new ArrayList<>();
    for (Analysis analysis : results.analyses()) {
      Settings settings =
          analysis.kind() == Analysis.Kind.COPY_TASK
              ? results.settings().resolveForCopyTask()
              : results.settings();
      analyses.add(new DisplayOrder(analysis, settings).sortAnalysis(analysis));
    }
    DisplayOrder order = new DisplayOrder(results.main(), results.settings());
    return new Results(
        results.version(),
        results.settings(),
        results.mode(),
        results.sources(),
        analyses,
        order.sortByCell(results.textMeasures(), Score::condition),
        order.sortByCell(results.classicMeasures(), Score::condition),
        results.notes());
  }

  /**
   * Returns {@code settings} with the --levels of {@code overrides} merged into --report-levels.
   * Throws an input error if {@code results} lack a factor or level that either names.
   */
  public static Settings addRequestedOrder(Settings settings, Settings overrides, Results results) {
    Map<String, String> entriesByFactor = new LinkedHashMap<>();
    addEntries(entriesByFactor, settings, Option.REPORT_LEVELS, results);
    addEntries(entriesByFactor, overrides, Option.REPORT_LEVELS, results);
    addEntries(entriesByFactor, overrides, Option.LEVELS, results);
    return entriesByFactor.isEmpty()
        ? settings
        : settings.with(Option.REPORT_LEVELS, List.copyOf(entriesByFactor.values()));
  }

  private static void addEntries(
      Map<String, String> entriesByFactor,
      Settings settings,
      Option<List<String>> option,
      Results results) {
    List<Design.Variable> factors =
        results.analyses().stream()
            .flatMap(analysis -> analysis.design().factors().stream())
            .toList();
    LevelOrdering.parseKeyValuePairs(settings, option)
        .forEach((name, order) -> {
          List<String> levels =
              factors.stream()
                  .filter(factor -> isSameName(factor.name(), name))
                  .flatMap(factor -> factor.levels().stream())
                  .distinct()
                  .toList();
          if (levels.isEmpty()) {
            throw new InputException(
                "%s names '%s', but the results have no such factor. Choose among: %s."
                    .formatted(
                        option,
                        name,
                        Labels.formatList(
                            factors.stream().map(Design.Variable::name).distinct().toList())));
          }
          CommaList.parseItems(order)
              .forEach(level -> LevelOrdering.resolveLevel(levels, name, level, option));
          entriesByFactor.put(Labels.toNameKey(name), name + "=" + order);
        });
  }

  /** Returns the chronological rank of a level such as "pre" or "post-test"; otherwise -1. */
  public static int getOccasionRank(String level) {
    String label = Labels.foldLabel(level);
    return IntStream.range(0, OCCASION_PATTERNS.size())
        .filter(rank -> OCCASION_PATTERNS.get(rank).matcher(label).matches())
        .findFirst()
        .orElse(-1);
  }

  /** Whether the levels of {@code factor} name different occasions, such as pre and post. */
  public static boolean isOccasionFactor(Design.Variable factor) {
    List<Integer> ranks =
        factor.levels().stream().map(DisplayOrder::getOccasionRank).distinct().toList();
    return !ColumnNames.isLocationFactor(factor.name()) && ranks.size() > 1 && !ranks.contains(-1);
  }

  private static List<String> applyDefaultOrder(Design.Variable factor) {
    List<String> levels = new ArrayList<>(factor.levels());
    if (factor.name().equals(ColumnNames.LOCATION)) {
      // A level outside the list has index -1, and the unsigned comparison sorts it last.
      levels.sort(
          Comparator.comparing(
              ColumnNames.LOCATIONS_IN_TEXT_ORDER::indexOf, Integer::compareUnsigned));
    } else if (isOccasionFactor(factor)) {
      levels.sort(Comparator.comparingInt(DisplayOrder::getOccasionRank));
    }
    return levels;
  }

  private static List<String> moveNamedLevelsFirst(
      String factor, List<String> levels, Map<String, String> orderByFactor) {
    List<String> namedLevels =
        orderByFactor.entrySet().stream()
            .filter(entry -> isSameName(entry.getKey(), factor))
            .flatMap(entry -> CommaList.parseItems(entry.getValue()).stream())
            .flatMap(name -> LevelOrdering.findMatchingLevel(levels, factor, name).stream())
            .toList();
    return ListTransforms.concatLists(namedLevels, levels).stream().distinct().toList();
  }

  private static boolean isSameName(String first, String second) {
    return Labels.toNameKey(first).equals(Labels.toNameKey(second));
  }

  private int getRank(String factor, String level) {
    return ranks.getOrDefault(List.of(factor, level), -1);
  }

  private int compareCells(Cell first, Cell second) {
    for (String factor : first.factors()) {
      int order =
          Integer.compare(
              getRank(factor, first.level(factor)), getRank(factor, second.level(factor)));
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private <T> List<T> sortByCell(List<T> rows, Function<T, Cell> cellExtractor) {
    return rows.stream().sorted(Comparator.comparing(cellExtractor, this::compareCells)).toList();
  }

  private static <T> List<T> sortWithinGroups(
      List<T> rows, Function<T, ?> groupKey, Comparator<T> order) {
    return ListTransforms.groupBy(rows, groupKey).values().stream()
        .flatMap(group -> group.stream().sorted(order))
        .toList();
  }

  private Analysis sortAnalysis(Analysis analysis) {
    Design design = analysis.design();
    TruncatedCheck check = analysis.truncatedCheck();
    return new Analysis(
        analysis.kind(),
        analysis.name(),
        analysis.response(),
        new Design(
            design.factors().stream()
                .map(factor ->
                    new Design.Variable(
                        factor.name(),
                        levelsByFactor.getOrDefault(factor.name(), factor.levels()),
                        factor.withinParticipants()))
                .toList(),
            sortByCell(design.cells(), Design.CellSize::cell),
            design.rows(),
            design.participants(),
            design.sessions(),
            design.sizes()),
        analysis.reduction(),
        analysis.models().stream().map(this::sortModel).toList(),
        analysis.comparison(),
        analysis.untruncatedComparison(),
        check == null
            ? null
            : new TruncatedCheck(sortModel(check.refit()), check.changed(), check.moved()),
        analysis.notes());
  }

  private ModelResult sortModel(ModelResult model) {
    PredictiveCheck predictive = model.predictive();
    String locationFactor =
        ColumnNames.findLocationFactor(List.copyOf(levelsByFactor.keySet())).orElse("");
    return new ModelResult(
        model.spec(),
        model.formulas(),
        model.priors(),
        model.convergence(),
        model.parameters(),
        sortWithinGroups(
            model.cells(),
            CellEstimate::quantity,
            Comparator.comparing(CellEstimate::cell, this::compareCells)),
        model.participants(),
        new Contrasts(sortContrasts(model.contrasts().rows()), model.contrasts().notes()),
        model.effects(),
        sortByCell(model.components(), Components::cell),
        predictive == null
            ? null
            : new PredictiveCheck(
                predictive.x(),
                predictive.overall(),
                sortByCell(predictive.cells(), PredictiveCheck.Panel::cell)),
        model.ranks(),
        model.thresholds().stream()
            .sorted(
                Comparator.comparingInt((Threshold row) -> getRank(locationFactor, row.location())))
            .toList(),
        sortWithinGroups(
            model.predictions(),
            Prediction::covariate,
            Comparator.comparing(Prediction::cell, this::compareCells)),
        model.missingSlopes(),
        model.writers(),
        model.notes());
  }

  /** Sorts the contrasts of the same factors by their later levels, then by their cell. */
  private List<Contrast> sortContrasts(List<Contrast> rows) {
    return sortWithinGroups(
        rows,
        row ->
            List.of(
                row.parameter(),
                row.kind(),
                row.withinFactors(),
                row.differences().stream().map(Contrast.Difference::factor).toList()),
        Comparator.comparing((Contrast row) -> selectLevels(row, true), this::compareCells)
            .thenComparing(row -> selectLevels(row, false), this::compareCells)
            .thenComparing(
                row ->
                    row.findWithinCell()
                        .orElse(new Cell(List.of(), List.of()))
                        .project(row.withinFactors()),
                this::compareCells));
  }

  private Cell selectLevels(Contrast contrast, boolean selectsLater) {
    return new Cell(
        contrast.differences().stream().map(Contrast.Difference::factor).toList(),
        contrast.differences().stream()
            .map(d ->
                (getRank(d.factor(), d.first()) > getRank(d.factor(), d.second())) == selectsLater
                    ? d.first()
                    : d.second())
            .toList());
  }
}
