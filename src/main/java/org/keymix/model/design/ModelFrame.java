package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.keymix.math.Partition;
import org.keymix.model.Cell;
import org.keymix.model.family.RowGroups;
import org.keymix.model.formula.Formula;
import org.keymix.model.formula.Formula.FormulaVariable;
import org.keymix.run.InputException;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.RowPartitioner;
import org.keymix.table.Table;

/** The predictors that a model uses, with one value for each group of rows. */
final class ModelFrame {
  /** A covariate's deviation from its mean in each group, and its SD over rows. */
  record Covariate(String label, double[] centred, double sd, List<CovariateTransform> transforms) {
    /** Returns the variables whose product this is. */
    List<FormulaVariable> getVariables() {
      return transforms.stream().map(CovariateTransform::variable).toList();
    }
  }

  private final Table data;
  private final List<String> designFactors;
  private final List<String> columnOrder;
  private final Map<String, Partition> levelsByColumn = new LinkedHashMap<>();
  private final Map<FormulaVariable, CovariateTransform> transformsByVariable = new HashMap<>();
  private final RowGroups groups;
  private final List<String> stratumColumns;

  /** {@code extraColumns} also split the groups, although no formula names them. */
  ModelFrame(
      Table data, List<String> designFactors, FormulaSet formulas, List<String> extraColumns) {
    this.data = data;
    this.designFactors = designFactors;
    Set<String> columns = new LinkedHashSet<>(formulas.getPredictorColumns());
    columns.addAll(extraColumns);
    List<String> sorted = new ArrayList<>(columns);
    sorted.sort(Comparator.comparingInt(this::getSortKey));
    columnOrder = List.copyOf(sorted);

    String trials = formulas.getFormula("beta").trials();
    Set<String> shiftColumns = formulas.getBetaOnlyColumns();
    shiftColumns.removeAll(designFactors);
    shiftColumns.remove(ColumnNames.PARTICIPANT);
    stratumColumns = columnOrder.stream().filter(name -> !shiftColumns.contains(name)).toList();
    List<Column> groupingColumns =
        Stream.of(
                stratumColumns,
                shiftColumns,
                trials.isEmpty() ? List.<String>of() : List.of(trials))
            .flatMap(Collection::stream)
            .map(this::requireCompleteColumn)
            .toList();
    groups =
        new RowGroups(
            RowPartitioner.partitionRows(data.rows(), groupingColumns),
            (Numeric) requireCompleteColumn(formulas.getResponseName()),
            trials.isEmpty() ? null : data.numeric(trials));
    int[] firstRows = new int[groups.getGroupCount()];
    Arrays.setAll(firstRows, groups::getFirstRow);
    for (String name : columnOrder) {
      levelsByColumn.put(
          name,
          RowPartitioner.partitionRows(
              firstRows.length, List.of(data.column(name).select(firstRows))));
    }
  }

  // Labels list the design's factors in their order, then the formula's, and location last.
  private int getSortKey(String name) {
    boolean sortsLast = ColumnNames.isLocationFactor(name);
    int position =
        designFactors.contains(name) ? designFactors.indexOf(name) : designFactors.size();
    return position + (sortsLast ? designFactors.size() + 1 : 0);
  }

  private Column requireCompleteColumn(String name) {
    Column column = data.column(name);
    int missingCount = 0;
    for (int row = 0; row < column.size(); row++) {
      missingCount += column.isMissing(row) ? 1 : 0;
    }
    if (missingCount > 0) {
      throw new InputException(
          "The column '%s' is empty in %d of the %d rows to be fitted. Supply the missing values, or remove those rows."
              .formatted(name, missingCount, column.size()));
    }
    return column;
  }

  RowGroups getGroups() {
    return groups;
  }

  /**
   * Partitions the groups into runs of consecutive groups that differ only in beta, by columns such
   * as bigram or word.
   */
  Partition computeStrata() {
    return crossFactors(createSinglePartPartition(), stratumColumns);
  }

  Partition createSinglePartPartition() {
    return Partition.ofSinglePart(groups.getGroupCount());
  }

  boolean isFactor(FormulaVariable variable) {
    String name = variable.column();
    return variable.isUntransformed()
        && (name.equals(Formula.CELL)
            || designFactors.contains(name)
            || data.column(name) instanceof Factor);
  }

  boolean isDesignFactor(String name) {
    return designFactors.contains(name);
  }

  /** Sorts {@code factors} into the order used in cell labels. */
  List<String> sortFactors(Collection<String> factors) {
    return columnOrder.stream().filter(factors::contains).toList();
  }

  /** Refines {@code basePartition} by the groups' levels of {@code factors}. */
  Partition crossFactors(Partition basePartition, List<String> factors) {
    Partition crossed = basePartition;
    for (String factor : factors) {
      crossed = crossed.refineBy(Objects.requireNonNull(levelsByColumn.get(factor)));
    }
    return crossed;
  }

  Cell getCell(List<String> factors, int group) {
    return new Cell(factors, factors.stream().map(factor -> getLevelLabel(factor, group)).toList());
  }

  /** Returns the cell of each part of {@code crossing}, a crossing of {@code factors}. */
  List<Cell> getCells(List<String> factors, Partition crossing) {
    List<Cell> cells = new ArrayList<>();
    for (int part = 0; part < crossing.getPartCount(); part++) {
      cells.add(getCell(factors, crossing.getFirstItem(part)));
    }
    return List.copyOf(cells);
  }

  String getLevelLabel(String factor, int group) {
    int row = groups.getFirstRow(group);
    return data.column(factor) instanceof Factor labels
        ? labels.label(row)
        : NumberSyntax.formatPlain(data.numeric(factor).get(row));
  }

  /** Computes the product of the centred covariates {@code variables}; the empty product is 1. */
  Covariate computeCovariateProduct(Formula formula, List<FormulaVariable> variables) {
    double[] product = new double[groups.getGroupCount()];
    Arrays.fill(product, 1);
    double sd = 1;
    List<CovariateTransform> transforms = new ArrayList<>();
    for (FormulaVariable variable : variables) {
      CovariateTransform transform =
          transformsByVariable.computeIfAbsent(variable, _ -> fitTransform(formula, variable));
      Numeric column = data.numeric(variable.column());
      Arrays.setAll(
          product,
          group ->
              product[group]
                  * transform.function().applyAsDouble(column.get(groups.getFirstRow(group))));
      sd *= transform.sd();
      transforms.add(transform);
    }
    return new Covariate(
        String.join(":", variables.stream().map(FormulaVariable::formatLabel).toList()),
        product,
        sd,
        List.copyOf(transforms));
  }

  private CovariateTransform fitTransform(Formula formula, FormulaVariable variable) {
    String name = variable.column();
    if (!data.has(name) || !(data.column(name) instanceof Numeric column)) {
      throw formula.createError(
          name,
          "%s requires a numeric column, but '%s' is categorical."
              .formatted(variable.formatTerm(), name));
    }
    return CovariateTransform.fitTransform(formula, variable, column.toArray());
  }
}
