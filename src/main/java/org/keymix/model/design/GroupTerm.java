package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.keymix.math.Partition;
import org.keymix.model.design.ModelFrame.Covariate;
import org.keymix.model.formula.Formula;
import org.keymix.model.formula.Formula.FormulaVariable;

/**
 * Effects that vary between the levels of a grouping, with one covariance over their columns.
 *
 * @param group the grouping as written in the formula
 * @param factors the grouping's columns, with {@code cell} expanded
 * @param levels the level of each group of rows that has the quantity
 */
public record GroupTerm(
    String quantity,
    List<String> group,
    List<String> factors,
    Partition levels,
    List<EffectColumn> columns) {
  static final String INTERCEPT = "intercept";
  private static final int MAX_COLUMNS = 32;

  /**
   * An intercept or a slope.
   *
   * @param values the multiplier in each group of rows; a covariate's is in SDs
   * @param sd the covariate's SD, or 1
   * @param factors those that the multiplier depends on
   * @param variables the covariates whose product is in the multiplier
   */
  record EffectColumn(
      String label,
      double[] values,
      double sd,
      List<String> factors,
      List<FormulaVariable> variables) {
    boolean covariate() {
      return !variables.isEmpty();
    }
  }

  /**
   * Compiles a formula's group term: to one term, or to one per column if the effects are
   * uncorrelated.
   */
  static List<GroupTerm> compileTerms(
      Predictor.PredictorContext context, Formula.GroupTermSpec term) {
    ModelFrame frame = context.frame();
    List<String> factors = context.formulas().expandCellKeyword(term.group());
    Partition levels = frame.crossFactors(context.activeGroups(), factors);
    List<EffectColumn> columns = new ArrayList<>();
    for (CovariateTermSet termSet :
        CovariateTermSet.groupByCovariates(term.terms(), frame, context.formulas())) {
      checkVariesWithin(context, termSet, term, levels);
      columns.addAll(buildColumns(context, termSet));
    }
    if (columns.size() > MAX_COLUMNS) {
      throw context
          .getFormula()
          .createError(
              term.group().getFirst(),
              "This group term has %d effects, and the limit is %d. Write (1 | group:factor) for a factor with many levels."
                  .formatted(columns.size(), MAX_COLUMNS));
    }
    List<List<EffectColumn>> columnSets =
        term.correlated() ? List.of(columns) : columns.stream().map(List::of).toList();
    return columnSets.stream()
        .map(columnSet ->
            new GroupTerm(context.quantity().name(), term.group(), factors, levels, columnSet))
        .toList();
  }

  private static void checkVariesWithin(
      Predictor.PredictorContext context,
      CovariateTermSet termSet,
      Formula.GroupTermSpec term,
      Partition levels) {
    List<String> names =
        new ArrayList<>(
            term.terms().intercept() ? termSet.getOrderedFactors(context.frame()) : List.of());
    if (term.terms().intercept()) {
      termSet.covariates().forEach(variable -> names.add(variable.column()));
    }
    for (String name : names) {
      if (levels.isNestedIn(context.frame().crossFactors(context.activeGroups(), List.of(name)))) {
        throw context
            .getFormula()
            .createError(
                name,
                "'%s' never varies within a level of %s, so its slope is confounded with that level's intercept. Remove it from the group term."
                    .formatted(name, String.join(":", term.group())));
      }
    }
  }

  /**
   * Builds treatment contrasts against the first level, or one indicator column per cell if there
   * is no intercept.
   */
  private static List<EffectColumn> buildColumns(
      Predictor.PredictorContext context, CovariateTermSet termSet) {
    ModelFrame frame = context.frame();
    List<String> factors = termSet.getOrderedFactors(frame);
    Partition cells = frame.crossFactors(context.activeGroups(), factors);
    FixedTerm.checkCellCount(context, factors, cells.getPartCount());
    Covariate covariate = frame.computeCovariateProduct(context.getFormula(), termSet.covariates());
    List<EffectColumn> columns = new ArrayList<>();
    List<String> firstFactorSet = termSet.factorSets().iterator().next();
    List<String> baseFactors =
        termSet.factorSets().contains(List.of()) ? List.of() : firstFactorSet;
    for (double[] codedColumn :
        FixedTerm.buildIndicatorColumns(
            frame.crossFactors(context.activeGroups(), baseFactors), cells)) {
      addColumn(columns, frame, baseFactors, cells, codedColumn, covariate);
    }
    for (List<String> margin : termSet.listMarginalTerms(context.getFormula())) {
      if (!baseFactors.containsAll(margin)) {
        for (double[] codedColumn :
            FixedTerm.buildInteractionColumns(
                context, margin, cells, (k, level) -> level == k ? 1 : 0)) {
          addColumn(columns, frame, margin, cells, codedColumn, covariate);
        }
      }
    }
    return columns;
  }

  /** Adds the column, unless it belongs to a combination of levels without data. */
  private static void addColumn(
      List<EffectColumn> columns,
      ModelFrame frame,
      List<String> factors,
      Partition cells,
      double[] codedColumn,
      Covariate covariate) {
    for (int cell = 0; cell < codedColumn.length; cell++) {
      if (codedColumn[cell] != 0) {
        String label =
            FixedTerm.formatTermLabel(
                covariate, frame.getCell(factors, cells.getFirstItem(cell)).levels());
        double[] values = new double[cells.getItemCount()];
        Arrays.setAll(
            values,
            g ->
                cells.getPartIndex(g) == Partition.NONE
                    ? 0
                    : codedColumn[cells.getPartIndex(g)] * covariate.centred()[g] / covariate.sd());
        columns.add(
            new EffectColumn(
                label.isEmpty() ? INTERCEPT : label,
                values,
                covariate.sd(),
                factors,
                covariate.getVariables()));
        return;
      }
    }
  }

  String formatGroupLabel() {
    return String.join(":", group);
  }

  boolean isIntercept() {
    return columns.size() == 1
        && columns.getFirst().factors.isEmpty()
        && !columns.getFirst().covariate();
  }

  /** Returns whether this term and {@code other} have a column in common over the same levels. */
  boolean overlapsWith(GroupTerm other) {
    return levels.getPartCount() == other.levels.getPartCount()
        && levels.isNestedIn(other.levels)
        && columns.stream()
            .anyMatch(a -> other.columns.stream().anyMatch(b -> a.label.equals(b.label)));
  }

  int getEffectCount() {
    return levels.getPartCount() * columns.size();
  }
}
