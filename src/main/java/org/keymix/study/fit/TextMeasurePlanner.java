package org.keymix.study.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.keymix.model.Cell;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.study.Analysis;
import org.keymix.study.Score;
import org.keymix.study.Settings;
import org.keymix.study.data.LevelOrdering;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/**
 * Plans a comparison of each text measure between conditions: negative binomial for counts,
 * binomial for revisions, otherwise log-normal.
 */
public final class TextMeasurePlanner {
  private static final String VALUE_COLUMN = "value";
  private static final int MIN_TEXTS_PER_CELL = 2;
  private static final List<String> COUNT_MEASURES = List.of("characters", "words", "sentences");

  /** The prior mean of each measure's logarithm, typical of a short essay. The prior SD is 1. */
  private static final Map<String, Double> PRIOR_LOG_MEANS =
      Map.ofEntries(
          Map.entry("characters", 7.5),
          Map.entry("words", 5.5),
          Map.entry("sentences", 3.0),
          Map.entry("word_length", 1.5),
          Map.entry("sentence_length", 3.0),
          Map.entry("open_closed_ratio", 0.0),
          Map.entry("mtld", 4.0));

  private TextMeasurePlanner() {}

  /**
   * Plans binomial comparisons of the revisions among {@code classicScores}, out of the typed
   * characters. Unlike the logarithm of a rate, a count admits zeros and is weighted by its trials.
   */
  public static List<AnalysisPlan> createRevisionPlans(
      List<Score> classicScores, Settings settings, List<String> notes) {
    if (classicScores.isEmpty() || classicScores.getFirst().condition().factors().isEmpty()) {
      return List.of();
    }
    // The typed characters are the product of these two measures.
    Map<List<Object>, Double> characterCounts = new HashMap<>();
    for (Score score : classicScores) {
      if (List.of("minutes", "characters_per_minute").contains(score.measure())) {
        characterCounts.merge(getRowKey(score), score.value(), (a, b) -> a * b);
      }
    }
    ToDoubleFunction<Score> trialCounter =
        score -> Math.rint(characterCounts.getOrDefault(getRowKey(score), Double.NaN));
    List<AnalysisPlan> plans = new ArrayList<>();
    ListTransforms.groupBy(
            classicScores.stream()
                .filter(score -> Score.isRevisionMeasure(score.measure()))
                .filter(score -> !score.condition().levels().contains(""))
                .toList(),
            Score::measure)
        .forEach((_, scores) ->
            createRevisionPlan(scores, trialCounter, settings, notes).ifPresent(plans::add));
    return List.copyOf(plans);
  }

  private static List<Object> getRowKey(Score score) {
    return List.of(score.participant(), score.session(), score.condition());
  }

  private static Optional<AnalysisPlan> createRevisionPlan(
      List<Score> scores,
      ToDoubleFunction<Score> trialCounter,
      Settings settings,
      List<String> notes) {
    Score first = scores.getFirst();
    List<Score> validScores =
        scores.stream()
            .filter(score -> score.value() <= 100 && trialCounter.applyAsDouble(score) > 0)
            .toList();
    boolean hasSmallCell = hasSmallCell(scores, validScores);
    if (hasSmallCell || validScores.stream().allMatch(score -> score.value() == 0)) {
      notes.add(
          "%s is not compared between conditions, because %s."
              .formatted(
                  first.measure(),
                  hasSmallCell
                      ? "a condition has fewer than two writers with a value"
                      : "it is zero for every writer"));
      return Optional.empty();
    }
    List<String> factors = first.condition().factors();
    String response = chooseResponseName(factors);
    String trials = response + "_trials";
    String observation = response + "_row";
    double[] trialCounts = validScores.stream().mapToDouble(trialCounter).toArray();
    double[] counts = new double[trialCounts.length];
    Arrays.setAll(counts, i -> Math.rint(validScores.get(i).value() * trialCounts[i] / 100));
    Table table =
        buildScoreTable(validScores, response, factors)
            .with(response, Numeric.of(counts))
            .with(trials, Numeric.of(trialCounts))
            .with(
                observation,
                Factor.of(IntStream.range(0, counts.length).mapToObj(Integer::toString).toList()));
    // An effect for each row models the overdispersion. With one row a writer, that is the
    // writer's.
    String groupTerms =
        " + (1 | participant)"
            + (table.factor(ColumnNames.PARTICIPANT).levels().size() < table.rows()
                ? " + (1 | " + observation + ")"
                : "");
    ModelSpec spec =
        ModelSpec.of(Preset.BINOMIAL, factors)
            .withName(first.measure().replace('_', '-'))
            .withFormulas(List.of(response + " | trials(" + trials + ") ~ cell" + groupTerms))
            .withPriors(List.of("beta ~ normal(-4.5, 1.5)"));
    List<String> exclusionNotes =
        validScores.size() == scores.size()
            ? List.of()
            : List.of(
                "%s of %s values are excluded, because the rate is undefined or above 100."
                    .formatted(scores.size() - validScores.size(), scores.size()));
    return IntervalModelPlanner.tryCompile(
            spec, LevelOrdering.applyLevelOrder(table, settings, false), notes)
        .map(model ->
            AnalysisPlan.forDerivedData(
                Analysis.Kind.TEXT_MEASURE,
                first.label().replace("100 characters", "typed character"),
                model,
                exclusionNotes));
  }

  private static boolean hasSmallCell(List<Score> scores, List<Score> validScores) {
    Map<Cell, Long> cellSizes =
        validScores.stream()
            .collect(Collectors.groupingBy(Score::condition, Collectors.counting()));
    return scores.stream()
        .anyMatch(score -> cellSizes.getOrDefault(score.condition(), 0L) < MIN_TEXTS_PER_CELL);
  }

  public static List<AnalysisPlan> createPlans(
      List<Score> scores, Settings settings, List<String> notes) {
    if (scores.isEmpty() || scores.getFirst().condition().factors().isEmpty()) {
      return List.of();
    }
    Map<String, List<Score>> scoresByMeasure =
        scores.stream()
            .filter(score -> !score.condition().levels().contains(""))
            .collect(
                Collectors.groupingBy(Score::measure, LinkedHashMap::new, Collectors.toList()));
    List<AnalysisPlan> plans = new ArrayList<>();
    List<String> skippedMeasures = new ArrayList<>();
    scoresByMeasure.forEach((measure, measureScores) -> {
      boolean isCount = COUNT_MEASURES.contains(measure);
      List<Score> validScores =
          measureScores.stream()
              .filter(score -> isCount ? score.value() >= 0 : score.value() > 0)
              .toList();
      List<String> factors = measureScores.getFirst().condition().factors();
      if (hasSmallCell(measureScores, validScores)) {
        skippedMeasures.add(measure);
        return;
      }
      String response = chooseResponseName(factors);
      Table rows =
          LevelOrdering.applyLevelOrder(
              buildScoreTable(validScores, response, factors), settings, false);
      boolean hasRepeatedMeasures =
          rows.factor(ColumnNames.PARTICIPANT).levels().size() < rows.rows();
      ModelSpec spec =
          ModelSpec.of(isCount ? Preset.NEGBINOMIAL : Preset.LOGNORMAL, factors)
              .withName("text-" + measure.replace('_', '-'))
              .withResponse(response)
              .withFormulas(
                  List.of(
                      response + " ~ cell" + (hasRepeatedMeasures ? " + (1 | participant)" : "")))
              .withPriors(
                  List.of(
                      "beta ~ normal("
                          + Objects.requireNonNull(PRIOR_LOG_MEANS.get(measure), measure)
                          + ", 1)"));
      List<String> exclusionNotes =
          validScores.size() == measureScores.size()
              ? List.of()
              : List.of(
                  "%s of %s texts are excluded, because this measure is undefined or zero for them."
                      .formatted(measureScores.size() - validScores.size(), measureScores.size()));
      IntervalModelPlanner.tryCompile(spec, rows, notes)
          .ifPresent(model ->
              plans.add(
                  AnalysisPlan.forDerivedData(
                      Analysis.Kind.TEXT_MEASURE,
                      measureScores.getFirst().label(),
                      model,
                      exclusionNotes)));
    });
    if (!skippedMeasures.isEmpty()) {
      notes.add(
          "These measures are not compared between conditions, because a condition has fewer than two texts with a value: "
              + String.join(", ", skippedMeasures)
              + ".");
    }
    return List.copyOf(plans);
  }

  /** Returns a name for the response column that differs from all {@code factors}. */
  private static String chooseResponseName(List<String> factors) {
    String name = VALUE_COLUMN;
    while (factors.contains(name)) {
      name = "measure_" + name;
    }
    return name;
  }

  private static Table buildScoreTable(List<Score> scores, String response, List<String> factors) {
    Table table =
        Table.EMPTY
            .with(
                ColumnNames.PARTICIPANT,
                Factor.of(scores.stream().map(Score::participant).toList()))
            .with(response, Numeric.of(scores.stream().mapToDouble(Score::value).toArray()));
    for (String factor : factors) {
      table =
          table.with(
              factor,
              Factor.of(scores.stream().map(score -> score.condition().level(factor)).toList()));
    }
    return table;
  }
}
