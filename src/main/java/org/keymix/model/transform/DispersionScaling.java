package org.keymix.model.transform;

import java.util.List;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.Model;

/**
 * The dependence of the group effects' information on a scalar sigma or shape parameter: it is
 * divided by 1 - varianceFraction + varianceFraction * exp(power * (state[stateIndex] - centre)).
 * This scaling avoids a funnel between that parameter and the effects when each effect has few
 * rows, as with counts.
 *
 * @param stateIndex the parameter's index in the state, or -1 for no scaling
 * @param varianceFraction the fraction of a row's variance due to the parameter
 */
record DispersionScaling(int stateIndex, double centre, double power, double varianceFraction) {
  private static final double FINITE_DIFFERENCE_STEP = 1e-3;

  /**
   * Estimates {@code varianceFraction} at {@code state}. It is zero unless the family has exactly
   * one such parameter.
   */
  static DispersionScaling of(Model model, StateLogLikelihood likelihood, double[] state) {
    DesignMatrix design = model.getDesignMatrix();
    DesignMatrix.FixedTermLayout lastFixedTerm = design.getFixedTerms().getLast();
    double power = model.getGroupedFamily().getVariancePower();
    boolean isScalar =
        lastFixedTerm.term().isCellValueTerm() && lastFixedTerm.term().cells().getPartCount() == 1;
    boolean onlyBetaVaries =
        !design.getGroupTerms().isEmpty()
            && design.getGroupTerms().stream()
                .allMatch(groupTerm -> groupTerm.term().quantity().equals("beta"));
    if (power == 0 || !isScalar || !onlyBetaVaries) {
      return new DispersionScaling(-1, 0, 0, 0);
    }
    double[] perturbedState = state.clone();
    perturbedState[lastFixedTerm.offset()] += FINITE_DIFFERENCE_STEP / power;
    double[] information = computeInformation(model, likelihood, state);
    double[] perturbedInformation = computeInformation(model, likelihood, perturbedState);
    double varianceFraction = 0;
    for (int g = 0; g < information.length; g++) {
      varianceFraction +=
          perturbedInformation[g] > 0
              ? (information[g] / perturbedInformation[g] - 1)
                  / FINITE_DIFFERENCE_STEP
                  / information.length
              : 0;
    }
    return new DispersionScaling(
        lastFixedTerm.offset(),
        state[lastFixedTerm.offset()],
        power,
        Math.clamp(varianceFraction, 0, 1));
  }

  private static double[] computeInformation(
      Model model, StateLogLikelihood likelihood, double[] state) {
    return GroupCurvature.of(model, likelihood, List.of(state)).information()[0][0];
  }

  /** Returns the factor by which the information is divided. */
  double computeScaleFactor(double[] state) {
    return stateIndex < 0
        ? 1
        : 1 - varianceFraction + varianceFraction * Math.exp(power * (state[stateIndex] - centre));
  }

  /** Backpropagates {@code factorGradient} to the parameter, adding to {@code stateGradient}. */
  void accumulateGradient(double factor, double factorGradient, double[] stateGradient) {
    if (stateIndex >= 0) {
      stateGradient[stateIndex] += factorGradient * power * (factor - 1 + varianceFraction);
    }
  }
}
