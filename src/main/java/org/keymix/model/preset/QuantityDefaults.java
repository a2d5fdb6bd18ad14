package org.keymix.model.preset;

import java.util.function.Function;
import org.keymix.model.Prior;

/**
 * A preset's default formula and priors for one quantity.
 *
 * @param formula builds the right-hand side
 * @param cellPrior the prior of the quantity's value in a cell
 * @param sdPrior the prior of the SD of a group term
 * @param stratumSdPrior replaces {@code sdPrior} for a term that crosses participants with a factor
 */
public record QuantityDefaults(
    Function<FormulaContext, String> formula,
    Prior cellPrior,
    Prior sdPrior,
    Prior stratumSdPrior) {

  QuantityDefaults(Function<FormulaContext, String> formula, Prior cellPrior, Prior sdPrior) {
    this(formula, cellPrior, sdPrior, sdPrior);
  }

  QuantityDefaults withFormula(Function<FormulaContext, String> formula) {
    return new QuantityDefaults(formula, cellPrior, sdPrior, stratumSdPrior);
  }

  QuantityDefaults withStratumSdPrior(Prior stratumSdPrior) {
    return new QuantityDefaults(formula, cellPrior, sdPrior, stratumSdPrior);
  }
}
