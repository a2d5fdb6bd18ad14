package org.keymix.model.design;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.MissingSlope;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.family.Family;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.family.Quantity;
import org.keymix.model.family.RowGroups;
import org.keymix.model.formula.Formula;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;

/** A model compiled with its data. */
public final class Model {
  /**
   * A log-scale sigma below this value corresponds to less than 0.5 ms at any fluent typing speed.
   */
  private static final double COLLAPSED_SIGMA_THRESHOLD = 0.002;

  private final ModelSpec spec;
  private final Table data;
  private final GroupedFamily family;
  private final String response;
  private final RowGroups groups;
  private final Partition strata;
  private final List<Predictor> predictors = new ArrayList<>();
  private final List<Predictor.PredictorContext> predictorContexts = new ArrayList<>();
  private final DesignMatrix design;
  private final PopulationParameterLayout population;
  private final ReportedParameters parameters;
  private final PrecisionSparsity sparsity;
  private final CellIndex cellIndex;
  private final List<String> priors;

  private Model(ModelSpec spec, Table data) {
    this.spec = spec;
    this.data = data;
    family = PresetDefinition.createFamily(spec);
    FormulaSet formulas = new FormulaSet(spec, family.getQuantityNames(), data);
    response = formulas.getResponseName();
    ModelFrame frame =
        new ModelFrame(
            data,
            spec.factors(),
            formulas,
            spec.fluentOnly().isEmpty() ? List.of() : spec.factors());
    groups = frame.getGroups();
    strata = frame.computeStrata();
    checkResponses();

    PriorResolver priorResolver = new PriorResolver(spec, family.getBetaScale());
    FluentOnlyMask fluentOnly = new FluentOnlyMask(spec, frame, formulas);
    int coefficientCount = 0;
    for (Quantity quantity : family.getQuantities()) {
      Predictor.PredictorContext context =
          new Predictor.PredictorContext(
              quantity,
              fluentOnly.selectGroupsWithQuantity(quantity),
              frame,
              formulas,
              priorResolver);
      Predictor predictor = Predictor.of(context, coefficientCount);
      predictorContexts.add(context);
      predictors.add(predictor);
      coefficientCount += predictor.getCoefficientCount();
    }
    design = new DesignMatrix(predictors, groups.getGroupCount());
    population = new PopulationParameterLayout(design, priorResolver, family.getBetaScale());
    priors = priorResolver.validateAndListPriors(spec.name());
    parameters = new ReportedParameters(design, population, frame, spec.tiedSigmas());
    sparsity = new PrecisionSparsity(design, population, frame);
    cellIndex = new CellIndex(design, frame);
  }

  /**
   * Compiles {@code spec} for every row of {@code data}; rejects missing values in any column that
   * the model uses.
   */
  public static Model compileModel(ModelSpec spec, Table data) {
    if (data.rows() == 0) {
      throw new InputException("There are no rows to fit the model %s to.".formatted(spec.name()));
    }
    return new Model(spec, data);
  }

  private void checkResponses() {
    Numeric responses = data.numeric(response);
    for (int row = 0; row < data.rows(); row++) {
      String violation =
          family.validateResponse(
              responses.get(row), groups.getTrialCount(groups.getGroupIndex(row)));
      if (!violation.isEmpty()) {
        throw new InputException(
            "%s: '%s' is %s, but for the model %s it %s. Correct that row, or choose another model."
                .formatted(
                    data.has(ColumnNames.LINE)
                        ? Dataset.describeRowOrigin(data, row)
                        : "Row " + (row + 1),
                    response,
                    NumberSyntax.formatPlain(responses.get(row)),
                    spec.name(),
                    violation));
      }
    }
  }

  /**
   * Returns the columns that {@code formulas} and {@code covariates} reference, including the
   * response, for reading and data reduction.
   */
  public static List<String> listReferencedColumns(List<String> formulas, List<String> covariates) {
    Set<String> columns = new LinkedHashSet<>();
    for (String text : formulas) {
      Formula formula = Formula.parseFormula(text);
      columns.add(FormulaSet.isQuantityName(formula.target()) ? "" : formula.target());
      columns.add(formula.trials());
      columns.addAll(formula.getColumnNames());
    }
    covariates.forEach(text -> columns.add(Formula.parseCovariate(text).column()));
    columns.removeAll(Set.of("", Formula.CELL));
    return List.copyOf(columns);
  }

  /**
   * Returns the subset of {@link #listReferencedColumns} that must be factors, because they follow
   * the bar of a group term.
   */
  public static List<String> listGroupingColumns(List<String> formulas) {
    return formulas.stream()
        .flatMap(text -> Formula.parseFormula(text).getGroupingColumnNames().stream())
        .filter(name -> !name.equals(Formula.CELL))
        .distinct()
        .toList();
  }

  public ModelSpec getSpec() {
    return spec;
  }

  public Table getData() {
    return data;
  }

  /** The name of the modelled column. */
  public String getResponseName() {
    return response;
  }

  public Family getFamily() {
    return family;
  }

  public RowGroups getGroups() {
    return groups;
  }

  /** The population parameters, in the order of parameters.csv. */
  public List<Parameter> getParameters() {
    return parameters.getNames();
  }

  /** For each quantity its cell values, followed by its slopes. */
  public List<FixedEffect> getFixedEffects() {
    return design.getFixedTerms().stream().map(fixed -> fixed.term().effect()).toList();
  }

  /** The cells with data, over every factor in the fixed effects, in level order. */
  public List<Cell> getCells() {
    return cellIndex.getCells();
  }

  /** Returns the subset of {@link #getCells()} in which {@code participant} has data. */
  public List<Cell> getCells(String participant) {
    return cellIndex.getParticipantCells(participant);
  }

  /**
   * Returns whether {@code cell} has {@code quantity}: a fluent-only cell has no delta or theta.
   */
  public boolean hasQuantity(String quantity, Cell cell) {
    int q = family.getQuantityNames().indexOf(quantity);
    return q >= 0
        && predictors.get(q).getCellValueTerm().cells().getPartIndex(cellIndex.getFirstGroup(cell))
            != Partition.NONE;
  }

  /** The participants in level order; empty where the model has no participant effects. */
  public List<String> getParticipants() {
    return cellIndex.getParticipants();
  }

  /** The formulas as fitted, one per quantity. */
  public List<String> getFormulas() {
    return predictors.stream().map(Predictor::formula).toList();
  }

  /** The priors as fitted, in the notation of --prior. */
  public List<String> getPriors() {
    return priors;
  }

  /**
   * Finds the within-participant terms of the user's formulas that have no by-participant slope.
   */
  public List<MissingSlope> findMissingSlopes() {
    return IntStream.range(0, predictors.size())
        .mapToObj(q ->
            MissingSlopeFinder.findMissingSlopes(predictorContexts.get(q), predictors.get(q), data))
        .flatMap(List::stream)
        .toList();
  }

  /** Returns user-facing notes on what was excluded: empty cells and confounded terms. */
  public List<String> getNotes() {
    Set<String> notes = new LinkedHashSet<>(cellIndex.describeEmptyCells());
    predictors.forEach(predictor -> notes.addAll(predictor.notes()));
    return List.copyOf(notes);
  }

  /**
   * Returns whether, at these {@code values} of {@link #parameters}, a fluent component has
   * collapsed onto one repeated response. Rounded intervals cause such singularities in the
   * likelihood; they are artefacts.
   */
  public boolean isCollapsed(double[] values) {
    return spec.preset().isMixture() && findMinSigma(values) < COLLAPSED_SIGMA_THRESHOLD;
  }

  private double findMinSigma(double[] values) {
    return IntStream.range(0, values.length)
        .filter(p -> getParameters().get(p).name().equals("sigma"))
        .mapToDouble(p -> values[p])
        .min()
        .orElse(1);
  }

  /** Draws values of {@link #parameters} from the prior. */
  public double[] drawFromPrior(UniformRandomProvider random) {
    double[] state = design.createState();
    while (true) {
      double[] values = population.drawFromPrior(random);
      population.computeCellValues(values, state);
      double[] reported = parameters.computeReportedValues(values, state);
      // Tied sigmas keep d below sigma.
      if (findMinSigma(reported) > 0) {
        return reported;
      }
    }
  }

  /**
   * Simulates an untrimmed response for each row, from values of {@link #parameters} and new group
   * effects.
   */
  public double[] simulateResponses(double[] values, UniformRandomProvider random) {
    double[][] eta =
        design.createLinearMap().computePredictors(parameters.drawState(values, random));
    Family baseFamily = family.getUntruncatedFamily();
    double[] point = new double[eta.length];
    double[] responses = new double[data.rows()];
    for (int row = 0; row < responses.length; row++) {
      int group = groups.getGroupIndex(row);
      responses[row] =
          baseFamily.simulateResponse(
              groups.getTrialCount(group), Vectors.copyColumn(eta, group, point), random);
    }
    return responses;
  }

  public GroupedFamily getGroupedFamily() {
    return family;
  }

  public Partition getStrata() {
    return strata;
  }

  public DesignMatrix getDesignMatrix() {
    return design;
  }

  public PopulationParameterLayout getPopulationLayout() {
    return population;
  }

  public ReportedParameters getReportedParameters() {
    return parameters;
  }

  public PrecisionSparsity getPrecisionSparsity() {
    return sparsity;
  }

  public CellIndex getCellIndex() {
    return cellIndex;
  }
}
