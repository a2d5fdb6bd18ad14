package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.keymix.math.Partition;
import org.keymix.model.FixedEffect;
import org.keymix.model.Prior;
import org.keymix.model.design.ModelFrame.Covariate;
import org.keymix.model.family.Quantity;
import org.keymix.model.formula.Formula;
import org.keymix.run.InputException;

/**
 * A {@link FixedEffect} mapped to the groups of rows.
 *
 * @param cells the cell of each group that has the quantity
 * @param coefficientTerms the formula term of each coefficient, for error messages
 */
public record FixedTerm(
    Quantity quantity,
    FixedEffect effect,
    Partition cells,
    Covariate covariate,
    List<String> coefficientTerms) {
  /** The maximum number of cells, and of coefficients, in one term. */
  static final int MAX_CELLS = 500;

  /** Builds the contrast coding of the terms in {@code termSet}. */
  static FixedTerm of(
      Predictor.PredictorContext context, CovariateTermSet termSet, int firstCoefficient) {
    ModelFrame frame = context.frame();
    String quantity = context.quantity().name();
    List<String> factors = termSet.getOrderedFactors(frame);
    Partition cells = frame.crossFactors(context.activeGroups(), factors);
    checkCellCount(context, factors, cells.getPartCount());
    Covariate covariate = frame.computeCovariateProduct(context.getFormula(), termSet.covariates());
    boolean isSlope = !termSet.covariates().isEmpty();

    List<double[]> columns = new ArrayList<>();
    List<Prior> priors = new ArrayList<>();
    List<String> terms = new ArrayList<>();
    List<String> cellMeansFactors = selectCellMeansFactors(context, termSet, factors);
    Partition cellMeansPartition = frame.crossFactors(context.activeGroups(), cellMeansFactors);
    for (double[] column : buildIndicatorColumns(cellMeansPartition, cells)) {
      String level =
          frame.getCell(cellMeansFactors, cellMeansPartition.getFirstItem(columns.size())).label();
      priors.add(
          isSlope
              ? context
                  .priors()
                  .resolveSlopePrior(quantity, covariate.label(), covariate.getVariables())
              : context.priors().resolveCellPrior(quantity, level));
      terms.add(formatTermLabel(covariate, cellMeansFactors));
      columns.add(column);
    }
    for (List<String> additive :
        cellMeansFactors.equals(factors)
            ? List.<List<String>>of()
            : termSet.listMarginalTerms(context.getFormula())) {
      if (!cellMeansFactors.containsAll(additive)) {
        for (double[] column : buildHelmertColumns(context, additive, cells)) {
          terms.add(formatTermLabel(covariate, additive));
          priors.add(
              context
                  .priors()
                  .resolveSlopePrior(
                      quantity, formatTermLabel(covariate, additive), covariate.getVariables()));
          columns.add(column);
        }
        checkCellCount(context, factors, columns.size());
      }
    }

    double[][] weights = new double[cells.getPartCount()][columns.size()];
    for (int cell = 0; cell < weights.length; cell++) {
      for (int j = 0; j < columns.size(); j++) {
        weights[cell][j] = columns.get(j)[cell] / covariate.sd();
      }
    }
    boolean logScale =
        context.quantity().isPositive() && !isSlope && !cellMeansFactors.equals(factors);
    FixedEffect effect =
        new FixedEffect(
            quantity,
            covariate.label(),
            factors,
            frame.getCells(factors, cells),
            weights,
            List.copyOf(priors),
            firstCoefficient,
            logScale);
    return new FixedTerm(context.quantity(), effect, cells, covariate, List.copyOf(terms));
  }

  /** Whether this is the quantity's value, and not a slope. */
  public boolean isCellValueTerm() {
    return effect.covariate().isEmpty();
  }

  /** Returns the column of a slope whose covariate depends on exactly one; otherwise empty. */
  public Optional<String> findCovariateColumn() {
    List<String> columns =
        covariate.getVariables().stream().map(Formula.FormulaVariable::column).distinct().toList();
    return columns.size() == 1 ? Optional.of(columns.getFirst()) : Optional.empty();
  }

  /** Returns the centred covariate where {@link #findCovariateColumn} has {@code value}. */
  public double evaluateCovariate(double value) {
    return covariate.transforms().stream()
        .mapToDouble(transform -> transform.function().applyAsDouble(value))
        .reduce(1, (a, b) -> a * b);
  }

  /** Whether its cell values are logs of a positive quantity. */
  public boolean isLogScale() {
    return isCellValueTerm() && quantity.isPositive();
  }

  /**
   * Selects the factors whose crossing is fitted as cell means: all the factors, else {@code cell},
   * else the largest interaction if it is unique.
   */
  private static List<String> selectCellMeansFactors(
      Predictor.PredictorContext context, CovariateTermSet termSet, List<String> factors) {
    if (termSet.factorSets().contains(factors)) {
      return factors;
    }
    List<String> cell =
        context.frame().sortFactors(context.formulas().expandCellKeyword(List.of(Formula.CELL)));
    if (context.getFormula().getColumnNames().contains(Formula.CELL)
        && termSet.factorSets().contains(cell)) {
      return cell;
    }
    List<String> largest =
        termSet.factorSets().stream().max(Comparator.comparingInt(List::size)).orElseThrow();
    long tiedCount =
        termSet.factorSets().stream().filter(set -> set.size() == largest.size()).count();
    return tiedCount == 1 ? largest : List.of();
  }

  /** Builds one indicator column over {@code cells} for each part of {@code parts}. */
  static List<double[]> buildIndicatorColumns(Partition parts, Partition cells) {
    double[][] columns = new double[parts.getPartCount()][cells.getPartCount()];
    for (int cell = 0; cell < cells.getPartCount(); cell++) {
      columns[parts.getPartIndex(cells.getFirstItem(cell))][cell] = 1;
    }
    return List.of(columns);
  }

  /** Products of normalised Helmert contrasts, under which all levels have the same prior. */
  private static List<double[]> buildHelmertColumns(
      Predictor.PredictorContext context, List<String> factors, Partition cells) {
    return buildInteractionColumns(
        context,
        factors,
        cells,
        (k, level) -> (level < k ? -1.0 : level == k ? k : 0) / Math.sqrt(k * (k + 1.0)));
  }

  /** The value of a factor's k-th contrast at a level; k starts at 1. */
  interface ContrastCoding {
    double getContrastValue(int k, int level);
  }

  /**
   * Columns over the cells for each product of one contrast per factor, the last varying fastest.
   */
  static List<double[]> buildInteractionColumns(
      Predictor.PredictorContext context,
      List<String> factors,
      Partition cells,
      ContrastCoding coding) {
    double[] ones = new double[cells.getPartCount()];
    Arrays.fill(ones, 1);
    List<double[]> columns = List.of(ones);
    for (String factor : factors) {
      Partition levels = context.frame().crossFactors(context.activeGroups(), List.of(factor));
      if (levels.getPartCount() == 1) {
        throw context
            .getFormula()
            .createError(
                factor,
                "'%s' has only one level, so it has no effect to estimate. Remove it."
                    .formatted(factor));
      }
      checkCellCount(context, factors, columns.size() * (levels.getPartCount() - 1));
      List<double[]> expandedColumns = new ArrayList<>();
      for (double[] column : columns) {
        for (int k = 1; k < levels.getPartCount(); k++) {
          double[] product = new double[column.length];
          for (int cell = 0; cell < product.length; cell++) {
            product[cell] =
                column[cell]
                    * coding.getContrastValue(k, levels.getPartIndex(cells.getFirstItem(cell)));
          }
          expandedColumns.add(product);
        }
      }
      columns = expandedColumns;
    }
    return columns;
  }

  static String formatTermLabel(Covariate covariate, List<String> parts) {
    List<String> labelParts = new ArrayList<>(parts);
    if (!covariate.label().isEmpty()) {
      labelParts.add(covariate.label());
    }
    return String.join(":", labelParts);
  }

  static void checkCellCount(Predictor.PredictorContext context, List<String> factors, int count) {
    if (count > MAX_CELLS) {
      throw new InputException(
          ("%s would have %d cells or coefficients for %s, and the limit is %d. Use fewer factors, or"
                  + " give a factor with many levels a group term, as in (1 | bigram).")
              .formatted(context.quantity().name(), count, String.join(" x ", factors), MAX_CELLS));
    }
  }
}
