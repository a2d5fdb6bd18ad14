package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.family.Quantity;
import org.keymix.model.formula.Formula;

/**
 * The compiled formula of one quantity.
 *
 * @param fixedTerms the cell values, then any slopes
 * @param formula as fitted, without the excluded group terms
 */
record Predictor(
    String quantity,
    List<FixedTerm> fixedTerms,
    List<GroupTerm> groupTerms,
    String formula,
    List<String> notes) {
  private static final double RANK_TOLERANCE = 1e-9;

  /**
   * The inputs from which a quantity's terms are built.
   *
   * @param activeGroups the groups that have the quantity, as a partition with one part
   */
  record PredictorContext(
      Quantity quantity,
      Partition activeGroups,
      ModelFrame frame,
      FormulaSet formulas,
      PriorResolver priors) {
    Formula getFormula() {
      return formulas.getFormula(quantity.name());
    }
  }

  static Predictor of(PredictorContext context, int firstCoefficient) {
    Formula formula = context.getFormula();
    List<FixedTerm> fixedTerms = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    int nextCoefficient = firstCoefficient;
    for (CovariateTermSet termSet :
        CovariateTermSet.groupByCovariates(
            formula.fixedTerms(), context.frame(), context.formulas())) {
      fixedTerms.add(
          FixedTerm.of(
              DefaultSlopeTerms.excludeConstantCells(context, termSet.covariates(), notes),
              termSet,
              nextCoefficient));
      nextCoefficient += fixedTerms.getLast().effect().priors().size();
    }
    if (fixedTerms.isEmpty() || !fixedTerms.getFirst().isCellValueTerm()) {
      throw formula.createError(
          "0", "A formula without an intercept requires a factor term. Keep the intercept.");
    }
    checkRank(context, fixedTerms, firstCoefficient, nextCoefficient - firstCoefficient);

    List<GroupTerm> groupTerms = new ArrayList<>();

    String text = formula.text();
    for (Formula.GroupTermSpec termSpec : formula.groupTerms()) {
      List<Formula.FormulaVariable> variables =
          termSpec.terms().products().stream().flatMap(Set::stream).toList();
      PredictorContext termContext =
          DefaultSlopeTerms.excludeConstantCells(context, variables, notes);
      for (GroupTerm term : GroupTerm.compileTerms(termContext, termSpec)) {
        boolean isDuplicate = groupTerms.stream().anyMatch(term::overlapsWith);
        boolean isConfounded = fixedTerms.getFirst().cells().isNestedIn(term.levels());
        if (!isDuplicate && !isConfounded) {
          groupTerms.add(term);
        } else if (context.formulas().isUserSpecified(context.quantity().name())) {
          throw formula.createError(
              term.group().getLast(),
              "The effects of %s are confounded with %s. Remove this group term."
                  .formatted(
                      term.formatGroupLabel(),
                      isDuplicate
                          ? "an earlier term that groups the rows in the same way"
                          : "the cell values, as no cell has two of its levels"));
        } else {
          text =
              text.replace(
                  DefaultSlopeTerms.formatGroupTerm(
                      term.columns().getFirst().variables(), term.group()),
                  "");
          if (isConfounded) {
            notes.add(
                "No cell has more than one participant, so participant effects are confounded with the cells and are excluded. The results apply only to these participants.");
          }
        }
      }
    }
    return new Predictor(
        context.quantity().name(), List.copyOf(fixedTerms), List.copyOf(groupTerms), text, notes);
  }

  FixedTerm getCellValueTerm() {
    return fixedTerms.getFirst();
  }

  int getCoefficientCount() {
    return fixedTerms.stream().mapToInt(term -> term.effect().priors().size()).sum();
  }

  /** Rejects a coefficient whose column is a linear combination of earlier columns. */
  private static void checkRank(
      PredictorContext context,
      List<FixedTerm> fixedTerms,
      int firstCoefficient,
      int coefficientCount) {
    double[][] gram = new double[coefficientCount][coefficientCount];
    double[] row = new double[coefficientCount];
    Partition cells = fixedTerms.getFirst().cells();
    Partition distinct = fixedTerms.size() == 1 ? cells : null;
    for (int i = 0; i < (distinct == null ? cells.getItemCount() : distinct.getPartCount()); i++) {
      int group = distinct == null ? i : distinct.getFirstItem(i);
      if (cells.getPartIndex(group) != Partition.NONE) {
        for (FixedTerm term : fixedTerms) {
          int cell = term.cells().getPartIndex(group);
          for (int j = 0; j < term.effect().priors().size(); j++) {
            row[term.effect().firstCoefficient() - firstCoefficient + j] =
                cell == Partition.NONE
                    ? 0
                    : term.effect().weights()[cell][j] * term.covariate().centred()[group];
          }
        }
        for (int j = 0; j < coefficientCount; j++) {
          if (row[j] != 0) {
            Vectors.addScaled(gram[j], row[j], row, gram[j]);
          }
        }
      }
    }
    List<String> terms =
        fixedTerms.stream().flatMap(term -> term.coefficientTerms().stream()).toList();
    double[] norms = new double[coefficientCount];
    Arrays.setAll(norms, j -> gram[j][j]);
    for (int j = 0; j < coefficientCount; j++) {
      if (gram[j][j] <= RANK_TOLERANCE * norms[j]) {
        throw context
            .getFormula()
            .createError(
                terms.get(j),
                "The effect of %s is collinear with the other terms: in these data they determine it, or some of its levels never occur together. Remove it, or one of the collinear terms."
                    .formatted(terms.get(j)));
      }
      for (int i = j + 1; i < coefficientCount; i++) {
        if (gram[i][j] != 0) {
          Vectors.addScaled(gram[i], -gram[i][j] / gram[j][j], gram[j], gram[i]);
        }
      }
    }
  }
}
