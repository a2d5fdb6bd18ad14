package org.keymix.simulation;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.keymix.io.InputFile;
import org.keymix.model.Cell;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.fit.ModelDataLoader;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Builds a population from a file of parameter values, whose levels also define the cells. */
final class PopulationFileLoader {
  private static final String ROWS = "rows";
  private static final String TRIALS = "trials";
  private static final int DEFAULT_SIZE = 100;

  private final ParameterValues values;
  private final Settings settings;
  private final Preset preset;
  private final boolean requiresTrials;
  private final List<Cell> cells;
  private final List<String> factors;

  private PopulationFileLoader(InputFile source, Settings settings) {
    this.settings = settings;
    preset =
        settings.isSet(Option.MODEL) || ParameterValues.hasParameter(source, "rho")
            ? Preset.named(settings.get(Option.MODEL))
            : Preset.MIXTURE_MAXIMAL;
    requiresTrials = PresetDefinition.of(preset).family().requiresTrials();
    values = ParameterValues.readFile(source, preset.label());
    cells = inferCells();
    factors = cells.getFirst().factors();
  }

  static Population loadPopulation(
      InputFile source, Settings settings, List<String> betweenFactors) {
    return new PopulationFileLoader(source, settings).buildPopulation(betweenFactors, true);
  }

  /** Loads a population for a model without participant effects. */
  static Population loadWithoutParticipants(InputFile source, Settings settings) {
    return new PopulationFileLoader(source, settings).buildPopulation(List.of(), false);
  }

  private static boolean isPerCellParameter(String name) {
    return name.equals(ROWS) || name.equals(TRIALS) || PresetCatalog.hasContrasts(name);
  }

  private List<Cell> inferCells() {
    List<List<String>> levels =
        values.getEntries().stream()
            .filter(entry -> isPerCellParameter(Labels.foldLabel(entry.parameter())))
            .map(ParameterValues.ValueEntry::level)
            .toList();
    int partCount = levels.stream().mapToInt(List::size).max().orElse(0);
    List<String> names = new ArrayList<>(settings.get(Option.BY));
    if (partCount == names.size() + 1 && !names.contains(ColumnNames.LOCATION)) {
      names.add(ColumnNames.LOCATION);
    }
    if (partCount != names.size()) {
      throw values
          .getSource()
          .createError(
              "its longest level has %s parts, but --by names %s factors. Write each cell as the levels of the --by factors and then any location, joined with colons, as in L1:before word."
                  .formatted(partCount, settings.get(Option.BY).size()));
    }
    Map<String, Cell> distinctCells = new LinkedHashMap<>();
    for (List<String> level : partCount == 0 ? List.of(List.<String>of()) : levels) {
      if (level.size() == partCount) {
        distinctCells.putIfAbsent(
            Labels.foldLabel(String.join(":", level)), new Cell(names, level));
      }
    }
    return distinctCells.values().stream()
        .sorted(Comparator.comparing(cell -> Labels.foldLabel(cell.label())))
        .toList();
  }

  private Population buildPopulation(List<String> betweenFactors, boolean hasParticipants) {
    for (String factor : betweenFactors) {
      if (!factors.contains(factor)) {
        throw new InputException(
            "--between names '%s', which is not among the --by factors. Add it there."
                .formatted(factor));
      }
    }
    // Two example participants per group keep participants from being confounded with cells.
    List<Cell> rows = new ArrayList<>(cells);
    Table table = Table.EMPTY;
    if (hasParticipants) {
      rows.addAll(cells);
      List<String> participantLabels = new ArrayList<>();
      rows.forEach(cell ->
          participantLabels.add(
              cell.project(betweenFactors).label() + participantLabels.size() / cells.size()));
      table = table.with(ColumnNames.PARTICIPANT, Factor.of(participantLabels));
    }
    for (String factor : factors) {
      table = table.with(factor, buildFactorColumn(factor, rows));
    }
    ModelSpec spec = buildModelSpec();
    List<String> numericColumns = listNumericColumns(spec);
    table = ModelDataLoader.applyLevelOrder(table, settings);
    for (String name : numericColumns) {
      table = table.with(name, DesignTemplate.createPlaceholderResponse(rows.size()));
    }
    List<Parameter> parameters = new ArrayList<>(Model.compileModel(spec, table).getParameters());
    for (Cell cell : cells) {
      parameters.add(new Parameter(ROWS, cell.label()));
      if (requiresTrials) {
        parameters.add(new Parameter(TRIALS, cell.label()));
      }
    }
    Map<Parameter, Double> assigned = values.assignValues(parameters);
    if (requiresTrials) {
      double[] trials =
          rows.stream()
              .mapToDouble(cell -> getPositiveInteger(assigned, TRIALS, cell, DEFAULT_SIZE))
              .toArray();
      table =
          table
              .with(numericColumns.getFirst(), Numeric.of(new double[trials.length]))
              .with(numericColumns.get(1), Numeric.of(trials));
    }
    int defaultRowCount = preset.isCount() ? 1 : DEFAULT_SIZE;
    int[] sizes =
        rows.stream()
            .mapToInt(cell -> getPositiveInteger(assigned, ROWS, cell, defaultRowCount))
            .toArray();
    return new Population(
        Model.compileModel(spec, table),
        new DesignTemplate(table, factors, sizes),
        assigned,
        settings);
  }

  private Factor buildFactorColumn(String factor, List<Cell> rows) {
    Factor column = Factor.of(rows.stream().map(cell -> cell.level(factor)).toList());
    if (column.levels().size() < 2 && settings.get(Option.BY).contains(factor)) {
      throw values
          .getSource()
          .createError(
              "it has fewer than two levels of %s. Write out every cell in full for beta, delta or theta."
                  .formatted(factor));
    }
    return Labels.mergeSpellingVariants(column, joined -> {});
  }

  private ModelSpec buildModelSpec() {
    List<String> formulas = settings.get(Option.FORMULA);
    if (preset.isCount() && formulas.isEmpty()) {
      String trials = requiresTrials ? " | trials(total)" : "";
      formulas = List.of("count" + trials + " ~ cell + (1 | participant)");
    }
    return ModelSpec.of(preset, factors)
        .withFormulas(formulas)
        .withFluentOnly(settings.get(Option.FLUENT_ONLY))
        .withTiedSigmas(settings.get(Option.TIED_SIGMAS));
  }

  /** Returns the response column, followed by the trials column of a binomial model. */
  private List<String> listNumericColumns(ModelSpec spec) {
    List<String> names = new ArrayList<>(preset.isCount() ? List.of() : List.of(ColumnNames.IKI));
    Model.listReferencedColumns(spec.formulas(), spec.covariates()).stream()
        .filter(name ->
            !factors.contains(name)
                && !name.equals(ColumnNames.PARTICIPANT)
                && !names.contains(name))
        .forEach(names::add);
    int expectedCount = requiresTrials ? 2 : 1;
    if (names.size() > expectedCount) {
      throw new InputException(
          "The --values file cannot define the formula's column '%s'. Simulate --from a fit that has that column, and change its values with --values."
              .formatted(names.get(expectedCount)));
    }
    return names;
  }

  private int getPositiveInteger(
      Map<Parameter, Double> assigned, String name, Cell cell, int defaultValue) {
    double value = assigned.getOrDefault(new Parameter(name, cell.label()), (double) defaultValue);
    if (value < 1 || value > DesignTemplate.MAX_ROW_COUNT || value != Math.rint(value)) {
      throw values
          .getSource()
          .createError(
              "%s is %s, but must be an integer from 1 to %s."
                  .formatted(
                      new Parameter(name, cell.label()), value, DesignTemplate.MAX_ROW_COUNT));
    }
    return (int) value;
  }
}
