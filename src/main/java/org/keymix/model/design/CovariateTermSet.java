package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.keymix.model.formula.Formula;
import org.keymix.model.formula.Formula.FormulaVariable;

/**
 * The terms of a formula that share one product of covariates, as sets of factors.
 *
 * @param covariates empty for the terms without a covariate
 * @param factorSets the empty set represents the intercept, or the main effect of the covariates
 */
record CovariateTermSet(List<FormulaVariable> covariates, Set<List<String>> factorSets) {
  /** The maximum number of factors in an interaction whose marginal terms are enumerated. */
  private static final int MAX_INTERACTION_ORDER = 8;

  /** Groups {@code terms} by their covariates; the set without covariates is first. */
  static List<CovariateTermSet> groupByCovariates(
      Formula.FormulaTerms terms, ModelFrame frame, FormulaSet formulas) {
    Map<Set<FormulaVariable>, CovariateTermSet> setsByCovariates = new LinkedHashMap<>();
    CovariateTermSet factorOnlySet = new CovariateTermSet(List.of(), new LinkedHashSet<>());
    setsByCovariates.put(Set.of(), factorOnlySet);
    if (terms.intercept()) {
      factorOnlySet.factorSets.add(List.of());
    }
    for (Set<FormulaVariable> product : terms.products()) {
      List<FormulaVariable> covariates =
          product.stream().filter(variable -> !frame.isFactor(variable)).toList();
      List<String> factors =
          product.stream().filter(frame::isFactor).map(FormulaVariable::column).toList();
      setsByCovariates
          .computeIfAbsent(
              Set.copyOf(covariates),
              key -> new CovariateTermSet(covariates, new LinkedHashSet<>()))
          .factorSets
          .add(frame.sortFactors(formulas.expandCellKeyword(factors)));
    }
    return setsByCovariates.values().stream()
        .filter(termSet -> !termSet.factorSets.isEmpty())
        .toList();
  }

  List<String> getOrderedFactors(ModelFrame frame) {
    return frame.sortFactors(factorSets.stream().flatMap(List::stream).toList());
  }

  /**
   * Returns every subset of the factor sets, by ascending size: an interaction implies its marginal
   * terms.
   */
  List<List<String>> listMarginalTerms(Formula formula) {
    Set<List<String>> subsets = new LinkedHashSet<>();
    for (List<String> factors : factorSets) {
      if (factors.size() > MAX_INTERACTION_ORDER) {
        throw formula.createError(
            factors.getFirst(),
            "This interaction has %d factors, above the maximum of %d."
                .formatted(factors.size(), MAX_INTERACTION_ORDER));
      }
      for (int mask = 0; mask < 1 << factors.size(); mask++) {
        List<String> subset = new ArrayList<>();
        for (int i = 0; i < factors.size(); i++) {
          if ((mask >> i & 1) == 1) {
            subset.add(factors.get(i));
          }
        }
        subsets.add(subset);
      }
    }
    return subsets.stream().sorted(Comparator.comparingInt(List::size)).toList();
  }
}
