package org.keymix.simulation;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.run.InputException;
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.ModelResult;
import org.keymix.study.Option;
import org.keymix.study.Reduction;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.fit.ModelDataLoader;
import org.keymix.study.workflow.StoredStudyLoader;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Table;

/** Loads a population from a completed pilot fit. */
final class PilotFitLoader {
  private static final List<Option<?>> FIXED_OPTIONS =
      List.of(
          Option.BY,
          Option.COVARIATE,
          Option.LEVELS,
          Option.FORMULA,
          Option.FLUENT_ONLY,
          Option.TIED_SIGMAS);

  private PilotFitLoader() {}

  static Population loadPopulation(Path directory, Settings overrides) {
    for (Option<?> option : FIXED_OPTIONS) {
      if (overrides.isSet(option)) {
        throw new InputException(
            "%s is fixed by the fit in %s. Omit the option, or refit the pilot with it."
                .formatted(option, directory));
      }
    }
    Results results = StoredStudyLoader.readUpToDate(directory, overrides.createWorkers());
    Analysis analysis = results.main();
    ModelResult fit = selectModel(analysis, overrides, directory);
    if (!fit.convergence().converged()) {
      throw new InputException(
          "The model %s in %s did not converge, so its estimates are unreliable. Refit it, or specify values with --values and without --from."
              .formatted(fit.name(), directory));
    }
    ModelSpec spec = fit.spec();
    Map<Parameter, Double> values = new HashMap<>();
    for (ParameterEstimate row : fit.parameters()) {
      values.put(new Parameter(row.parameter(), row.level()), row.estimate().mean());
    }
    Settings settings =
        Settings.of()
            .withInputs(
                results.sources().files().stream().map(file -> Path.of(file.path())).toList())
            .with(Option.PRIOR, spec.priors())
            .with(Option.TRUNCATED, spec.truncation() != null)
            .with(Option.CONTRAST, results.settings().get(Option.CONTRAST))
            .with(Option.BF_UNIT, results.settings().get(Option.BF_UNIT));
    Reduction reduction = analysis.reduction();
    if (reduction != null && !spec.preset().isCount()) {
      settings =
          settings
              .with(Option.MIN_IKI, reduction.minIki())
              .with(Option.MAX_IKI, reduction.maxIki());
    }
    DesignTemplate template = buildTemplate(results, spec);
    return new Population(
        Model.compileModel(spec.withTruncation(null), template.getExampleRows()),
        template,
        values,
        settings);
  }

  private static ModelResult selectModel(Analysis analysis, Settings overrides, Path directory) {
    if (!overrides.isSet(Option.MODEL)) {
      return analysis.leading();
    }
    Preset requestedPreset = Preset.named(overrides.get(Option.MODEL));
    List<String> names = analysis.models().stream().map(m -> m.spec().preset().label()).toList();
    if (!names.contains(requestedPreset.label())) {
      throw new InputException(
          "%s has no model %s to simulate from. Choose among: %s; or fit that model first."
              .formatted(directory, requestedPreset.label(), String.join(", ", names)));
    }
    return analysis.models().get(names.indexOf(requestedPreset.label()));
  }

  /**
   * Uses the stored cell sizes, unless the model needs columns that only the input files contain.
   */
  private static DesignTemplate buildTemplate(Results results, ModelSpec spec) {
    Design design = results.main().design();
    List<String> factors = design.factors().stream().map(Design.Variable::name).toList();
    List<String> otherColumns =
        new ArrayList<>(Model.listReferencedColumns(spec.formulas(), spec.covariates()));
    otherColumns.removeAll(factors);
    otherColumns.removeAll(List.of(ColumnNames.PARTICIPANT, ColumnNames.IKI));
    boolean hasStoredFactors = factors.containsAll(spec.factors());
    if (!otherColumns.isEmpty() || !hasStoredFactors || spec.preset().isCount()) {
      Table rows = ModelDataLoader.loadFittedRows(results);
      int[] ones = new int[rows.rows()];
      Arrays.fill(ones, 1);
      return new DesignTemplate(rows, factors, ones);
    }
    List<Design.ParticipantSize> sizes =
        design.participants() > 0
            ? design.sizes()
            : design.cells().stream()
                .map(c -> new Design.ParticipantSize("", c.cell(), c.rows()))
                .toList();
    Table table = Table.EMPTY;
    if (design.participants() > 0) {
      table =
          table.with(
              ColumnNames.PARTICIPANT,
              Factor.of(sizes.stream().map(Design.ParticipantSize::participant).toList()));
    }
    for (Design.Variable factor : design.factors()) {
      int[] codes =
          sizes.stream()
              .mapToInt(size -> factor.levels().indexOf(size.cell().level(factor.name())))
              .toArray();
      table = table.with(factor.name(), new Factor(factor.levels(), codes));
    }
    return new DesignTemplate(
        table.with(ColumnNames.IKI, DesignTemplate.createPlaceholderResponse(sizes.size())),
        factors,
        sizes.stream().mapToInt(Design.ParticipantSize::rows).toArray());
  }
}
