package org.keymix.model.design;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.keymix.model.ModelSpec;
import org.keymix.model.formula.Formula;
import org.keymix.model.preset.FormulaContext;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.model.preset.SlopeDefaults;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.NameSuggester;

/**
 * One formula per quantity, validated against the table: the user's, or by default the preset's.
 */
final class FormulaSet {
  private final Map<String, Formula> formulasByQuantity = new HashMap<>();
  private final Set<String> userSpecifiedQuantities = new LinkedHashSet<>();
  private final List<String> quantities;
  private final ModelSpec spec;
  private final Table data;
  private final String response;

  FormulaSet(ModelSpec spec, List<String> quantities, Table data) {
    this.spec = spec;
    this.quantities = quantities;
    this.data = data;
    spec.formulas().forEach(text -> addUserFormula(Formula.parseFormula(text)));
    PresetDefinition definition = PresetDefinition.of(spec.preset());
    FormulaContext context =
        new FormulaContext(spec, data.has(ColumnNames.PARTICIPANT), Map.copyOf(formulasByQuantity));
    DefaultSlopeTerms slopeTerms = new DefaultSlopeTerms(spec, data);
    for (String quantity : quantities) {
      if (!isUserSpecified(quantity)) {
        String target = quantity.equals("beta") ? Formula.quoteName(spec.response()) : quantity;
        String terms = definition.getDefaults(quantity).formula().apply(context);
        if (SlopeDefaults.findPriorScale(quantity).isPresent()) {
          terms += slopeTerms.formatTerms(terms);
        }
        formulasByQuantity.put(quantity, Formula.parseFormula(target + " ~ " + terms));
      }
    }
    slopeTerms.requireAllUsed(getPredictorColumns());
    Formula betaFormula = getFormula("beta");
    response = betaFormula.target().equals("beta") ? spec.response() : betaFormula.target();
    checkNumeric(betaFormula, response);
    for (String quantity : quantities) {
      validateFormula(
          getFormula(quantity), quantity.equals("beta") && definition.family().requiresTrials());
    }
  }

  /** Returns whether the left-hand side {@code target} names a quantity and not a column. */
  static boolean isQuantityName(String target) {
    return PresetCatalog.findQuantity(target).isPresent();
  }

  Formula getFormula(String quantity) {
    return Objects.requireNonNull(formulasByQuantity.get(quantity));
  }

  boolean isUserSpecified(String quantity) {
    return userSpecifiedQuantities.contains(quantity);
  }

  String getResponseName() {
    return response;
  }

  /** Returns every column on a right-hand side, with {@code cell} expanded. */
  Set<String> getPredictorColumns() {
    Set<String> columns = new LinkedHashSet<>();
    quantities.forEach(
        quantity -> columns.addAll(expandCellKeyword(getFormula(quantity).getColumnNames())));
    return columns;
  }

  /** Returns the columns that occur only in beta's formula. */
  Set<String> getBetaOnlyColumns() {
    Set<String> columns = getPredictorColumns();
    quantities.stream()
        .skip(1)
        .forEach(quantity ->
            columns.removeAll(expandCellKeyword(getFormula(quantity).getColumnNames())));
    return columns;
  }

  /** Replaces {@code cell} by the design's factors. */
  List<String> expandCellKeyword(Iterable<String> names) {
    Set<String> columns = new LinkedHashSet<>();
    for (String name : names) {
      columns.addAll(name.equals(Formula.CELL) ? spec.factors() : List.of(name));
    }
    return List.copyOf(columns);
  }

  private void addUserFormula(Formula formula) {
    String target = formula.target();
    String quantity = isQuantityName(target) ? target : "beta";
    if (!quantities.contains(quantity) || !(isQuantityName(target) || data.has(target))) {
      List<String> candidates = new ArrayList<>(quantities.subList(1, quantities.size()));
      getVisibleColumnNames().stream()
          .filter(name -> data.column(name) instanceof Numeric)
          .forEach(candidates::add);
      throw formula.createError(
          target,
          "'%s' is neither a column nor a quantity of the model %s. %s"
              .formatted(target, spec.name(), NameSuggester.suggestName(target, candidates)));
    }
    if (!userSpecifiedQuantities.add(quantity)) {
      throw formula.createError(
          target, "There are two formulas for %s. Join their terms with +.".formatted(target));
    }
    formulasByQuantity.put(quantity, formula);
  }

  private void validateFormula(Formula formula, boolean requiresTrials) {
    for (String column : expandCellKeyword(formula.getColumnNames())) {
      requireColumn(formula, column);
      if (column.equals(response)) {
        throw formula.createError(
            column, "'%s' is the response, so it cannot also be a predictor.".formatted(column));
      }
    }
    if (requiresTrials && formula.trials().isEmpty()) {
      throw formula.createError(
          formula.target(),
          "A binomial model needs the number of trials, as in: edits | trials(total) ~ cell.");
    }
    if (requiresTrials) {
      checkNumeric(formula, formula.trials());
    } else if (!formula.trials().isEmpty()) {
      throw formula.createError(
          "trials", "trials() is valid only on the response of --model binomial.");
    }
  }

  private void checkNumeric(Formula formula, String name) {
    if (!(requireColumn(formula, name) instanceof Numeric)) {
      throw formula.createError(name, "The column '%s' must be numeric.".formatted(name));
    }
  }

  private List<String> getVisibleColumnNames() {
    return data.without(ColumnNames.SOURCE, ColumnNames.LINE).names();
  }

  private Column requireColumn(Formula formula, String name) {
    if (!data.has(name)) {
      List<String> candidates = new ArrayList<>(getVisibleColumnNames());
      candidates.add(Formula.CELL);
      throw formula.createError(
          name,
          "There is no column '%s'. %s"
              .formatted(name, NameSuggester.suggestName(name, candidates)));
    }
    return data.column(name);
  }
}
