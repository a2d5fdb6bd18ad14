package org.keymix.report.view;

import java.util.Comparator;
import java.util.List;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.family.DerivedQuantity.Scale;
import org.keymix.model.family.Family;
import org.keymix.model.mixture.MixtureFamily;
import org.keymix.model.mixture.RobustMixtureFamily;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.CellEstimate;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.figure.Axis;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;

/**
 * The display name and number format of one quantity of cells.csv.
 *
 * @param parameter the parameter of its contrasts; empty if it has none
 * @param unit empty for a dimensionless quantity
 * @param scale the scale of its contrasts
 * @param axisKind the axis on which figures show its cell estimates
 * @param hasGenericNoun whether sentences say "the values", because {@code name} may not be a noun
 * @param subjectPhrase the subject and verb of a comparison, such as "hesitations were"
 * @param comparative the adjective for a larger value, such as "longer"
 */
public record DisplayQuantity(
    String key,
    String parameter,
    String name,
    String unit,
    ApaFormat format,
    Scale scale,
    Axis.AxisKind axisKind,
    boolean hasGenericNoun,
    String subjectPhrase,
    String comparative) {

  public static final DisplayQuantity FLUENT = of(MixtureFamily.FLUENT_INTERVAL);

  public static final DisplayQuantity SLOWDOWN = of(MixtureFamily.SLOWDOWN);
  public static final DisplayQuantity HESITATION = of(MixtureFamily.HESITATION_PROBABILITY);
  public static final DisplayQuantity OVERLAP = of(RobustMixtureFamily.OVERLAP_PROBABILITY);

  /** Returns the quantities that {@code model} reports, in the order of its family's quantities. */
  static List<DisplayQuantity> listForModel(Analysis analysis, ModelResult model) {
    List<String> keys = model.cells().stream().map(CellEstimate::quantity).distinct().toList();
    Family family = PresetDefinition.of(model.spec().preset()).family();
    List<String> quantityNames = family.getQuantityNames();
    // Sorted by the last quantity that each depends on; a tie lists the contrasted one first.
    return family.getDerivedQuantities().stream()
        .filter(derived -> keys.contains(getStoredKey(analysis, derived)))
        .sorted(
            Comparator.comparingInt((DerivedQuantity derived) ->
                    quantityNames.indexOf(derived.quantities().getLast()))
                .thenComparing(derived -> derived.display().parameter().isEmpty()))
        .map(derived -> createForAnalysis(analysis, derived))
        .toList();
  }

  /** A text measure is not a duration, so its quantities are stored without the unit suffix. */
  private static String getStoredKey(Analysis analysis, DerivedQuantity derived) {
    return analysis.kind() == Analysis.Kind.TEXT_MEASURE
        ? DerivedQuantity.stripUnitSuffix(derived.name())
        : derived.name();
  }

  private static DisplayQuantity of(DerivedQuantity derived) {
    return of(derived, derived.display().name());
  }

  private static DisplayQuantity of(DerivedQuantity derived, String name) {
    DerivedQuantity.Display display = derived.display();
    return new DisplayQuantity(
        derived.name(),
        display.parameter(),
        name,
        display.unit() == DerivedQuantity.Unit.MILLISECONDS ? "ms" : "",
        switch (display.unit()) {
          case MILLISECONDS -> ApaFormat.MS;
          case PROBABILITY -> ApaFormat.PROBABILITY;
          case COUNT -> ApaFormat.AMOUNT;
        },
        display.scale(),
        switch (display.scale()) {
          case MILLISECONDS -> Axis.AxisKind.LINEAR;
          case LOGIT -> Axis.AxisKind.PROBABILITY;
          case LOG, LOG_RATIO, NONE -> Axis.AxisKind.LOG;
        },
        display.unit() == DerivedQuantity.Unit.COUNT,
        display.subjectPhrase(),
        display.comparative());
  }

  /** Where the response is not an interval, the analysis determines the wording. */
  private static DisplayQuantity createForAnalysis(Analysis analysis, DerivedQuantity derived) {
    String key = getStoredKey(analysis, derived);
    return switch (analysis.kind()) {
      case DURATIONS, COPY_TASK -> of(derived);
      case TRANSITION_COUNTS ->
          createAmount(key, "Number of transitions", false, "transitions were", "more numerous");
      // Most cells have a very small proportion of all transitions, hence the log axis.
      case TRANSITION_SHARES ->
          createProbability(
              key,
              "Proportion of transitions",
              Axis.AxisKind.LOG,
              "the proportion of transitions was",
              "larger");
      case EDITING, EDITING_POOLED ->
          createProbability(
              key,
              "Probability of an edit",
              Axis.AxisKind.PROBABILITY,
              "edits were",
              "more frequent");
      case TEXT_MEASURE ->
          derived.display().scale() == Scale.LOGIT
              ? createProbability(
                  key, analysis.response(), Axis.AxisKind.LOG, "revisions were", "more frequent")
              : createAmount(key, analysis.response(), true, "values were", "higher");
      case OWN_COUNTS -> of(derived, analysis.response());
    };
  }

  private static DisplayQuantity createAmount(
      String key, String name, boolean hasGenericNoun, String subjectPhrase, String comparative) {
    return new DisplayQuantity(
        key,
        "beta",
        name,
        "",
        ApaFormat.AMOUNT,
        Scale.LOG,
        Axis.AxisKind.LOG,
        hasGenericNoun,
        subjectPhrase,
        comparative);
  }

  private static DisplayQuantity createProbability(
      String key, String name, Axis.AxisKind axisKind, String subjectPhrase, String comparative) {
    return new DisplayQuantity(
        key,
        "beta",
        name,
        "",
        ApaFormat.PROBABILITY,
        Scale.LOGIT,
        axisKind,
        false,
        subjectPhrase,
        comparative);
  }

  /** Returns a heading such as "Fluent interval (ms)". */
  public String getHeading() {
    return unit.isEmpty() ? name : name + " (" + unit + ")";
  }

  /** Returns a heading for its contrasts, such as "Fluent interval (log)". */
  public String getEffectHeading() {
    return name + " (" + scale.getLabel() + ")";
  }

  /** Returns the name for use in a sentence, such as "the fluent interval". */
  public String getNounPhrase() {
    return hasGenericNoun ? "the values" : "the " + getLowerCaseName();
  }

  /**
   * Returns the name of the contrasted quantity. The slowdown is in ms, but its contrasts compare
   * ratios.
   */
  public String getEffectName() {
    return equals(SLOWDOWN) ? "Proportional slowdown" : name;
  }

  /** Returns the name of the contrasted quantity for use in a sentence. */
  public String getEffectNounPhrase() {
    return equals(SLOWDOWN) ? "the proportional slowdown" : getNounPhrase();
  }

  public String getLowerCaseName() {
    boolean isAcronym = name.length() > 1 && Character.isUpperCase(name.charAt(1));
    return isAcronym ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
  }

  public Axis createAxis() {
    return switch (axisKind) {
      case PROBABILITY -> Axis.of("Probability", axisKind).withIncludedValues(0);
      case LOG -> Axis.of(unit.isEmpty() ? "Log scale" : unit + ", log scale", axisKind);
      default -> Axis.of(unit, axisKind);
    };
  }
}
