package org.keymix.study.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.study.Analysis.Kind;
import org.keymix.study.Option;
import org.keymix.study.Reduction;
import org.keymix.study.Settings;
import org.keymix.study.data.DataReducer;
import org.keymix.study.data.DataWarnings;
import org.keymix.study.data.FactorCrossing;
import org.keymix.study.data.TaskData;
import org.keymix.study.data.TransitionCounts;
import org.keymix.table.ColumnNames;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/** Plans the models of transition counts and of editing frequency. */
public final class CountModelPlanner {
  private static final String BINOMIAL_CAVEAT =
      "As published, this model has participant intercepts and slopes for the within-participant factors, but no participant slopes for location. If location effects vary between participants, their intervals are too narrow.";

  private final Table rows;
  private final List<String> conditions;
  private final String groupTerm;

  /** {@code rows} holds the transitions to count and must have an edit column. */
  public CountModelPlanner(Table rows, List<String> conditions) {
    this.rows = rows;
    this.conditions = conditions;
    List<String> withinFactors = FactorCrossing.findWithinParticipantFactors(rows, conditions);
    String slopes =
        withinFactors.stream().map(name -> "`" + name + "`").collect(Collectors.joining(" + "));
    this.groupTerm =
        hasMultipleParticipants(rows)
            ? " + (" + (withinFactors.isEmpty() ? "1" : slopes) + " | participant)"
            : "";
  }

  /** Returns all applicable plans, and appends the reason for each omitted one to {@code notes}. */
  public List<AnalysisPlan> createAllPlans(List<String> notes) {
    if (!hasMultipleParticipants(rows)) {
      notes.add(
          "Counts and editing frequency are not modelled: that needs two or more participants.");
      return List.of();
    }
    if (rows.factor(ColumnNames.EDIT).levels().size() < 2) {
      notes.add(
          "Counts and editing frequency are not modelled: no transition is marked as an edit.");
      return List.of();
    }
    List<AnalysisPlan> plans = new ArrayList<>();
    Table transitions = TransitionCounts.countTransitions(rows, conditions);
    IntervalModelPlanner.tryCompile(createCountSpec("transition-counts"), transitions, notes)
        .ifPresent(model ->
            plans.add(
                AnalysisPlan.forDerivedData(
                    Kind.TRANSITION_COUNTS, "Number of transitions", model, List.of())));
    List<String> caveat = rows.has(ColumnNames.LOCATION) ? List.of(BINOMIAL_CAVEAT) : List.of();
    ModelSpec proportionSpec =
        createSpec(
            Preset.BINOMIAL, "transition-shares", "transitions | trials(total)", ColumnNames.EDIT);
    IntervalModelPlanner.tryCompile(proportionSpec, transitions, notes)
        .ifPresent(model ->
            plans.add(
                AnalysisPlan.forDerivedData(
                    Kind.TRANSITION_SHARES, "Share of transitions", model, caveat)));
    IntervalModelPlanner.tryCompile(createEditingSpec("editing"), buildBinomialTable(rows), notes)
        .ifPresent(model ->
            plans.add(
                AnalysisPlan.forDerivedData(Kind.EDITING, "Editing frequency", model, caveat)));
    if (TransitionCounts.canPoolWordLocations(rows)) {
      String poolingNote =
          "An edit has no next character, so it cannot be classified reliably as within or after a word. This model pools the two locations.";
      IntervalModelPlanner.tryCompile(
              createEditingSpec("editing-pooled"),
              buildBinomialTable(TransitionCounts.poolWordLocations(rows)),
              notes)
          .ifPresent(model ->
              plans.add(
                  AnalysisPlan.forDerivedData(
                      Kind.EDITING_POOLED,
                      "Editing frequency",
                      model,
                      ListTransforms.appendElement(caveat, poolingNote))));
    }
    return List.copyOf(plans);
  }

  /**
   * Plans {@code fit} of a count model without a formula: editing frequency or transition counts.
   */
  public static AnalysisPlan createSinglePlan(TaskData task, DataReducer reducer) {
    Table rows = reducer.selectRowsToCount();
    return new CountModelPlanner(rows, task.getConditionFactors())
        .createSinglePlan(
            task.settings(),
            reducer.getReduction(),
            ListTransforms.concatLists(
                reducer.getNotes(), DataWarnings.collectWarnings(task, rows)));
  }

  private AnalysisPlan createSinglePlan(
      Settings settings, Reduction reduction, List<String> notes) {
    Preset preset = Preset.named(settings.get(Option.MODEL));
    List<String> priors = settings.get(Option.PRIOR);
    boolean isEditingModel = PresetDefinition.of(preset).family().requiresTrials();
    Model model =
        isEditingModel
            ? Model.compileModel(
                createEditingSpec(preset.label()).withPriors(priors), buildBinomialTable(rows))
            : Model.compileModel(
                createCountSpec(preset.label()).withPriors(priors),
                TransitionCounts.countTransitions(rows, conditions));
    ContrastEstimator.validateCustomContrasts(
        model.getFixedEffects(), model.getSpec().preset(), settings.get(Option.CONTRAST));
    return new AnalysisPlan(
        isEditingModel ? Kind.EDITING : Kind.TRANSITION_COUNTS,
        isEditingModel ? "editing" : "transition-counts",
        "",
        isEditingModel ? "Editing frequency" : "Number of transitions",
        reduction,
        List.of(model),
        null,
        settings.get(Option.CONTRAST),
        settings.get(Option.LOO),
        model.getData().names(),
        WriterPlan.EMPTY,
        isEditingModel && rows.has(ColumnNames.LOCATION) && hasMultipleParticipants(rows)
            ? ListTransforms.appendElement(notes, BINOMIAL_CAVEAT)
            : notes);
  }

  private static boolean hasMultipleParticipants(Table rows) {
    return rows.has(ColumnNames.PARTICIPANT)
        && rows.factor(ColumnNames.PARTICIPANT).levels().size() > 1;
  }

  /** Omits cells with zero transitions, which carry no information on editing frequency. */
  private Table buildBinomialTable(Table transitions) {
    Table counts = TransitionCounts.countEdits(transitions, conditions);
    return counts.select(
        IntStream.range(0, counts.rows())
            .filter(row -> counts.numeric(TransitionCounts.TOTAL).get(row) > 0)
            .toArray());
  }

  private ModelSpec createCountSpec(String name) {
    return createSpec(Preset.NEGBINOMIAL, name, TransitionCounts.TRANSITIONS, ColumnNames.EDIT);
  }

  private ModelSpec createEditingSpec(String name) {
    return createSpec(Preset.BINOMIAL, name, "edits | trials(total)");
  }

  private ModelSpec createSpec(
      Preset preset, String name, String response, String... additionalFactors) {
    List<String> factors =
        ListTransforms.concatLists(
            conditions, TransitionCounts.appendLocationFactor(rows, additionalFactors));
    return ModelSpec.of(preset, factors)
        .withName(name)
        .withFormulas(List.of(response + " ~ cell" + groupTerm));
  }
}
