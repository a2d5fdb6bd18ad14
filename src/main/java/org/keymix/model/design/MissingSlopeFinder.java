package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.keymix.math.Partition;
import org.keymix.model.MissingSlope;
import org.keymix.model.formula.Formula;
import org.keymix.model.formula.Formula.FormulaVariable;
import org.keymix.table.ColumnNames;
import org.keymix.table.RowPartitioner;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/** Finds the within-participant terms of a formula in which it does not let participants differ. */
final class MissingSlopeFinder {
  /** A product of covariates and factors that all vary within participants. */
  private record WithinTerm(List<FormulaVariable> variables, List<String> factors) {
    List<String> getGroup() {
      return ListTransforms.concatLists(List.of(ColumnNames.PARTICIPANT), factors);
    }

    String formatLabel() {
      return String.join(
          ":",
          ListTransforms.concatLists(
              factors, variables.stream().map(FormulaVariable::formatTerm).toList()));
    }
  }

  private record AffectedTerm(String parameter, WithinTerm term) {}

  private final Predictor.PredictorContext context;
  private final Predictor predictor;
  private final Table data;

  /**
   * The rows that have the quantity. Row partitions are used, as the formulas need not name the
   * participant.
   */
  private final Partition activeRows;

  private MissingSlopeFinder(Predictor.PredictorContext context, Predictor predictor, Table data) {
    this.context = context;
    this.predictor = predictor;
    this.data = data;
    activeRows = expandToRows(context.activeGroups());
  }

  /** Returns an empty list for a default formula, and for a quantity without contrasts. */
  static List<MissingSlope> findMissingSlopes(
      Predictor.PredictorContext context, Predictor predictor, Table data) {
    return data.has(ColumnNames.PARTICIPANT)
            && context.quantity().hasContrasts()
            && context.formulas().isUserSpecified(predictor.quantity())
        ? new MissingSlopeFinder(context, predictor, data).listMissingSlopes()
        : List.of();
  }

  private List<MissingSlope> listMissingSlopes() {
    Partition participants = crossColumns(List.of(ColumnNames.PARTICIPANT));
    if (expandToRows(predictor.getCellValueTerm().cells()).isNestedIn(participants)) {
      return List.of(); // No cell has two participants, so none of their effects can be estimated.
    }
    Formula formula = context.getFormula();
    List<CovariateTermSet> termSets =
        CovariateTermSet.groupByCovariates(
            formula.fixedTerms(), context.frame(), context.formulas());
    List<AffectedTerm> affectedTerms = new ArrayList<>();
    for (int i = 0; i < termSets.size(); i++) {
      String parameter = predictor.fixedTerms().get(i).effect().formatName();
      List<FormulaVariable> variables =
          termSets.get(i).covariates().stream()
              .filter(
                  variable -> !participants.isNestedIn(crossColumns(List.of(variable.column()))))
              .toList();
      for (List<String> factors : termSets.get(i).listMarginalTerms(formula)) {
        WithinTerm term = new WithinTerm(variables, factors);
        if (!(variables.isEmpty() && factors.isEmpty())
            && factors.stream()
                .noneMatch(factor -> participants.isNestedIn(crossColumns(List.of(factor))))
            && isEstimable(term)
            && !hasRandomEffect(term)) {
          affectedTerms.add(new AffectedTerm(parameter, term));
        }
      }
    }
    String correctedFormula = formatCorrectedFormula(affectedTerms);
    return affectedTerms.stream()
        .map(affected ->
            new MissingSlope(
                affected.parameter,
                affected.term.factors,
                affected.term.formatLabel(),
                correctedFormula))
        .toList();
  }

  /** An effect needs a level with two rows, and a slope needs a level with two covariate values. */
  private boolean isEstimable(WithinTerm term) {
    Partition levels = crossColumns(term.getGroup());
    return !levels.isNestedIn(Partition.ofSingletons(data.rows()))
        && term.variables.stream()
            .noneMatch(variable -> levels.isNestedIn(crossColumns(List.of(variable.column()))));
  }

  /**
   * Returns whether a group term within participants has a column with the covariates of {@code
   * term}, and with its factors either in that column or in the grouping.
   */
  private boolean hasRandomEffect(WithinTerm term) {
    Partition requiredLevels = crossColumns(term.getGroup());
    return predictor.groupTerms().stream()
        .anyMatch(groupTerm ->
            groupTerm.columns().stream()
                .filter(column -> Set.copyOf(column.variables()).equals(Set.copyOf(term.variables)))
                .anyMatch(column ->
                    crossColumns(ListTransforms.concatLists(groupTerm.factors(), column.factors()))
                        .isNestedIn(requiredLevels)));
  }

  /**
   * Omits a term that groups the rows as an earlier one does, since a formula must not have both.
   */
  private String formatCorrectedFormula(List<AffectedTerm> affectedTerms) {
    List<WithinTerm> addedTerms = new ArrayList<>();
    Stream.concat(
            Stream.of(new WithinTerm(List.of(), List.of()))
                .filter(intercept -> !hasRandomEffect(intercept)),
            affectedTerms.stream().map(AffectedTerm::term))
        .forEach(term -> {
          if (addedTerms.stream().noneMatch(added -> isEquivalent(added, term))) {
            addedTerms.add(term);
          }
        });
    return context.getFormula().text()
        + String.join(
            "",
            addedTerms.stream()
                .map(term -> DefaultSlopeTerms.formatGroupTerm(term.variables, term.getGroup()))
                .distinct()
                .toList());
  }

  private boolean isEquivalent(WithinTerm first, WithinTerm second) {
    if (!first.variables.equals(second.variables)) {
      return false;
    }
    Partition firstLevels = crossColumns(first.getGroup());
    Partition secondLevels = crossColumns(second.getGroup());
    return firstLevels.isNestedIn(secondLevels) && secondLevels.isNestedIn(firstLevels);
  }

  private Partition crossColumns(List<String> columns) {
    return activeRows.refineBy(
        RowPartitioner.partitionRows(data.rows(), columns.stream().map(data::column).toList()));
  }

  private Partition expandToRows(Partition groupPartition) {
    int[] codes = new int[data.rows()];
    Arrays.setAll(
        codes, row -> groupPartition.getPartIndex(context.frame().getGroups().getGroupIndex(row)));
    return Partition.ofSinglePart(codes.length).refineBy(codes, groupPartition.getPartCount());
  }
}
