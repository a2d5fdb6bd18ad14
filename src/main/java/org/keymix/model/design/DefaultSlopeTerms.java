package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.keymix.math.Partition;
import org.keymix.model.ModelSpec;
import org.keymix.model.formula.Formula;
import org.keymix.model.formula.Formula.FormulaVariable;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.RowPartitioner;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;
import org.keymix.util.NameSuggester;

/**
 * The terms that --covariate adds to a default formula: a slope in each cell, and a random slope in
 * each error stratum within which the covariate varies.
 */
final class DefaultSlopeTerms {
  private final ModelSpec spec;
  private final Table data;
  private final List<FormulaVariable> covariates;

  DefaultSlopeTerms(ModelSpec spec, Table data) {
    this.spec = spec;
    this.data = data;
    covariates = spec.covariates().stream().map(Formula::parseCovariate).toList();
    covariates.forEach(covariate -> validateColumn(covariate.column()));
  }

  /**
   * Returns the text to append to {@code defaultTerms}; without cells there, slopes are common to
   * all cells.
   */
  String formatTerms(String defaultTerms) {
    boolean byCell =
        !spec.factors().isEmpty()
            && Formula.parseFormula("beta ~ " + defaultTerms)
                .getColumnNames()
                .contains(Formula.CELL);
    StringBuilder text = new StringBuilder();
    for (FormulaVariable covariate : covariates) {

      text.append(" + ").append(byCell ? Formula.CELL + ":" : "").append(covariate.formatTerm());
      for (List<String> stratum : listStrata(byCell)) {
        List<String> columns =
            stratum.contains(Formula.CELL)
                ? ListTransforms.appendElement(spec.factors(), ColumnNames.PARTICIPANT)
                : stratum;
        if (!partitionRows(columns).isNestedIn(partitionRows(List.of(covariate.column())))) {
          text.append(formatGroupTerm(List.of(covariate), stratum));
        }
      }
    }
    return text.toString();
  }

  /** Formats {@code + (0 + x | group)}, or {@code + (1 | group)} if {@code variables} is empty. */
  static String formatGroupTerm(List<FormulaVariable> variables, List<String> group) {
    String product = String.join(":", variables.stream().map(FormulaVariable::formatTerm).toList());
    return " + (%s %s %s)"
        .formatted(
            variables.isEmpty() ? "1" : "0 + " + product,
            variables.stream().anyMatch(variable -> variable.basis() != null) ? "||" : "|",
            String.join(":", group.stream().map(Formula::quoteName).toList()));
  }

  /** Rejects a covariate that is not among {@code predictorColumns}, as it would be ignored. */
  void requireAllUsed(Set<String> predictorColumns) {
    for (FormulaVariable covariate : covariates) {
      if (!predictorColumns.contains(covariate.column())) {
        throw new InputException(
            "--formula replaces every formula that --covariate would add '%s' to. Write it in a formula, or remove it from --covariate."
                .formatted(covariate.column()));
      }
    }
  }

  private Set<List<String>> listStrata(boolean byCell) {
    Set<List<String>> strata = new LinkedHashSet<>();
    if (data.has(ColumnNames.PARTICIPANT)) {
      strata.add(List.of(ColumnNames.PARTICIPANT));
      if (byCell) {
        for (String factor : ListTransforms.appendElement(spec.factors(), Formula.CELL)) {
          strata.add(List.of(ColumnNames.PARTICIPANT, factor));
        }
      }
    }
    return strata;
  }

  private void validateColumn(String name) {
    if (spec.factors().contains(name)) {
      throw new InputException(
          "'%s' is a factor of the cells, so it cannot also be a covariate. Remove it from --by or from --covariate."
              .formatted(name));
    }
    if (!data.has(name)) {
      List<String> candidates =
          new ArrayList<>(data.without(ColumnNames.LINE, spec.response()).names());
      candidates.removeIf(candidate -> !(data.column(candidate) instanceof Numeric));
      throw new InputException(
          "There is no column '%s' for --covariate, in the data or in a --design table. %s"
              .formatted(
                  name,
                  candidates.isEmpty()
                      ? "Add it to either."
                      : NameSuggester.suggestName(name, candidates)));
    }
    if (!(data.column(name) instanceof Numeric)) {
      throw new InputException(
          "--covariate needs numbers, but the column '%s' contains text. Give a factor to --by; or correct the values, leaving missing ones empty."
              .formatted(name));
    }
  }

  /**
   * Returns the context of a term on {@code variables}. In a default formula it excludes the cells
   * in which the covariate is constant, as they have no slope, and adds a message to {@code notes}.
   */
  static Predictor.PredictorContext excludeConstantCells(
      Predictor.PredictorContext context,
      List<FormulaVariable> variables,
      Collection<String> notes) {
    if (variables.isEmpty()
        || context.formulas().isUserSpecified(context.quantity().name())
        || !context.getFormula().getColumnNames().contains(Formula.CELL)) {
      return context;
    }
    ModelFrame frame = context.frame();
    String name = variables.getFirst().column();
    List<String> factors = context.formulas().expandCellKeyword(List.of(Formula.CELL));
    Partition cells = frame.crossFactors(context.activeGroups(), factors);
    Partition cellValues = frame.crossFactors(cells, List.of(name));
    int[] valueCounts = new int[cells.getPartCount()];
    for (int part = 0; part < cellValues.getPartCount(); part++) {
      valueCounts[cells.getPartIndex(cellValues.getFirstItem(part))]++;
    }
    List<String> constantCells =
        IntStream.range(0, valueCounts.length)
            .filter(cell -> valueCounts[cell] == 1)
            .mapToObj(cell -> frame.getCell(factors, cells.getFirstItem(cell)).label())
            .toList();
    if (constantCells.isEmpty()) {
      return context;
    }
    if (constantCells.size() == valueCounts.length) {
      throw new InputException(
          "The covariate '%s' is constant within every cell, so its slope cannot be estimated. Remove it, or the factor of --by that determines it."
              .formatted(name));
    }
    notes.add(
        "'%s' is constant in %s, so it has no slope there."
            .formatted(name, Labels.formatList(constantCells)));
    int[] codes = new int[cells.getItemCount()];
    Arrays.setAll(
        codes,
        group ->
            cells.getPartIndex(group) == Partition.NONE
                    || valueCounts[cells.getPartIndex(group)] == 1
                ? Partition.NONE
                : 0);
    return new Predictor.PredictorContext(
        context.quantity(),
        context.activeGroups().refineBy(codes, 1),
        frame,
        context.formulas(),
        context.priors());
  }

  private Partition partitionRows(List<String> columns) {
    return RowPartitioner.partitionRows(data.rows(), columns.stream().map(data::column).toList());
  }
}
