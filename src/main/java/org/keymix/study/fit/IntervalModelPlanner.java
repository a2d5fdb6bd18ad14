package org.keymix.study.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.run.InputException;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Reduction;
import org.keymix.study.Settings;
import org.keymix.study.data.ConstantCellChecker;
import org.keymix.study.data.DataReducer;
import org.keymix.study.data.DataWarnings;
import org.keymix.study.data.TaskData;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/** Selects and compiles the models of a task's unaggregated rows. */
public final class IntervalModelPlanner {
  private final TaskData task;
  private final Settings settings;
  private final Reduction reduction;
  private final Table rows;
  private final List<String> dataWarnings;
  private final String modelNamePrefix;
  private final Preset leadingPreset;

  /** {@code modelNamePrefix} distinguishes these models from those of the study's other task. */
  public IntervalModelPlanner(TaskData task, DataReducer reducer, String modelNamePrefix) {
    this.task = task;
    this.settings = task.settings();
    this.reduction = reducer.getReduction();
    this.rows = reducer.selectRowsToFit();
    this.dataWarnings =
        ListTransforms.concatLists(reducer.getNotes(), DataWarnings.collectWarnings(task, rows));
    this.modelNamePrefix = modelNamePrefix;
    this.leadingPreset = Preset.named(settings.get(Option.MODEL));
    if (!leadingPreset.isCount()) {
      ConstantCellChecker.requireVariation(task, rows);
    }
    for (String factor : task.getConditionFactors()) {
      List<String> levels = rows.labels(factor).levels();
      if (levels.size() < 2) {
        throw task.createError(
            "in the rows that are kept, the factor %s has only one level, %s, so there is nothing to compare. Remove it from --by."
                .formatted(Labels.quoteValue(factor), Labels.quoteValue(levels.getFirst())));
      }
    }
  }

  /** Plans the single model of {@code fit}. */
  public AnalysisPlan createSinglePlan() {
    return buildPlan(
        List.of(compileLeadingModel(createSpecWithVariants(leadingPreset))),
        null,
        settings.get(Option.LOO),
        List.of());
  }

  /** Plans the leading model, any truncation refit of it, and the other duration models. */
  public AnalysisPlan createFullPlan(Workers workers) {
    boolean truncated = settings.get(Option.TRUNCATED);
    Model leadingModel =
        compileLeadingModel(
            leadingPreset.isMixture()
                ? createSpecWithVariants(leadingPreset)
                : createBaseSpec(leadingPreset)
                    .withTruncation(truncated ? getTrimmingLimits() : null));
    List<ModelSpec> specs = new ArrayList<>();
    // Row-level covariates are costly, so only the leading model has them. This model isolates
    // their gain.
    if (!leadingModel.getSpec().covariates().isEmpty()) {
      specs.add(
          createComparisonSpec(leadingPreset)
              .withName(leadingModel.getSpec().name() + "-no-covariates")
              .withTruncation(leadingModel.getSpec().truncation()));
    }
    for (Preset preset : PresetCatalog.COMPARED_PRESETS) {
      if (preset != leadingPreset) {
        specs.add(createComparisonSpec(preset));
      }
    }
    String refitName = leadingModel.getSpec().name() + (truncated ? "-untruncated" : "-truncated");
    if (leadingPreset.isMixture() && !leadingPreset.isAlwaysTruncated()) {
      specs.add(
          leadingModel
              .getSpec()
              .withName(refitName)
              .withTruncation(truncated ? null : getTrimmingLimits()));
    }
    SortedSet<String> notes = Collections.synchronizedSortedSet(new TreeSet<>());
    List<Model> models = new ArrayList<>(List.of(leadingModel));
    Model refit = null;
    for (Optional<Model> model :
        workers.mapIndices(specs.size(), i -> tryCompile(specs.get(i), rows, notes))) {
      if (model.isPresent() && model.get().getSpec().name().equals(refitName)) {
        refit = model.get();
      } else {
        model.ifPresent(models::add);
      }
    }
    if (truncated) {
      notes.add(
          "Only the mixtures%s are renormalised to the trimming limits, which in itself raises their elpd relative to the other models."
              .formatted(leadingPreset.isMixture() ? "" : " and the leading model"));
    }
    return buildPlan(models, refit, true, List.copyOf(notes));
  }

  /**
   * Compiles an automatically added model. On an input error, appends the cause to {@code notes}
   * and returns empty.
   */
  static Optional<Model> tryCompile(ModelSpec spec, Table rows, Collection<String> notes) {
    try {
      return Optional.of(Model.compileModel(spec, rows));
    } catch (InputException e) {
      notes.add("The model " + spec.name() + " was omitted. " + e.getMessage());
      return Optional.empty();
    }
  }

  private Model compileLeadingModel(ModelSpec baseSpec) {
    ModelSpec spec =
        baseSpec
            .withCovariates(settings.get(Option.COVARIATE))
            .withFormulas(settings.get(Option.FORMULA))
            .withPriors(settings.get(Option.PRIOR));
    try {
      Model model = Model.compileModel(spec, rows);
      if (!leadingPreset.isCount() && !isIkiColumn(model.getResponseName())) {
        throw new InputException(
            "the response of a duration model must be the column iki, to which trimming applies. Write iki before the ~, and add --column iki="
                + model.getResponseName()
                + ".");
      }
      ContrastEstimator.validateCustomContrasts(
          model.getFixedEffects(), model.getSpec().preset(), settings.get(Option.CONTRAST));
      return model;
    } catch (InputException e) {
      List<String> messages =
          ListTransforms.concatLists(
              List.of(task.sourceName() + ": " + e.getMessage()),
              DataWarnings.describeNumericFactors(task, rows));
      throw new InputException(String.join(" ", messages), e);
    }
  }

  /** A comparison model inherits the custom priors that name its parameters on the same scale. */
  private ModelSpec createComparisonSpec(Preset preset) {
    ModelSpec spec = preset.isMixture() ? createSpecWithVariants(preset) : createBaseSpec(preset);
    if (PresetDefinition.of(preset).family().getResponseLink()
        != PresetDefinition.of(leadingPreset).family().getResponseLink()) {
      return spec;
    }
    List<String> applicablePriors = new ArrayList<>();
    for (String prior : settings.get(Option.PRIOR)) {
      if (tryCompile(spec.withPriors(List.of(prior)), rows, new ArrayList<>()).isPresent()) {
        applicablePriors.add(prior);
      }
    }
    return spec.withPriors(applicablePriors);
  }

  /** A formula may refer to the intervals by their original column name. */
  private boolean isIkiColumn(String column) {
    return column.equals(ColumnNames.IKI)
        || Arrays.equals(rows.numeric(column).toArray(), rows.numeric(ColumnNames.IKI).toArray());
  }

  private ModelSpec createBaseSpec(Preset preset) {
    return ModelSpec.of(preset, task.getCellFactors()).withName(modelNamePrefix + preset.label());
  }

  private ModelSpec createSpecWithVariants(Preset preset) {
    return createBaseSpec(preset)
        .withFluentOnly(settings.get(Option.FLUENT_ONLY))
        .withTiedSigmas(settings.get(Option.TIED_SIGMAS))
        .withTruncation(
            settings.get(Option.TRUNCATED) || preset.isAlwaysTruncated()
                ? getTrimmingLimits()
                : null);
  }

  private ModelSpec.Limits getTrimmingLimits() {
    return new ModelSpec.Limits(reduction.minIki(), reduction.maxIki());
  }

  private AnalysisPlan buildPlan(
      List<Model> models, @Nullable Model refit, boolean loo, List<String> notes) {
    boolean isCountModel = task.kind() == Analysis.Kind.OWN_COUNTS;
    List<String> allNotes = new ArrayList<>(ListTransforms.concatLists(dataWarnings, notes));
    WriterPlan writers = WriterPlan.createPlan(task, models.getFirst(), allNotes);
    return new AnalysisPlan(
        task.kind(),
        isCountModel
            ? "counts"
            : task.kind() == Analysis.Kind.COPY_TASK ? "copy-task" : "durations",
        modelNamePrefix,
        isCountModel ? models.getFirst().getResponseName() : "Inter-keystroke interval (ms)",
        reduction,
        models,
        refit,
        settings.get(Option.CONTRAST),
        loo,
        task.getIdentifierColumns(),
        writers,
        List.copyOf(allNotes));
  }
}
