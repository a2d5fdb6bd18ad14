package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Vectors;
import org.keymix.model.FixedEffect;
import org.keymix.posterior.mcmc.PosteriorFit;

/**
 * The draws needed for the contrasts of one parameter. They are stored so that contrasts can be
 * added later.
 *
 * @param coefficients indexed by [coefficient][draw], with chains concatenated
 * @param gradients null in results of format 1, and where the draws are too few to use them
 */
public record EffectDraws(
    FixedEffect effect, int chains, double[][] coefficients, @Nullable GradientDraws gradients) {
  /** The draws of beta, delta and theta, and of their slopes. */
  public static List<EffectDraws> of(PosteriorFit fit) {
    List<EffectDraws> effects = new ArrayList<>();
    GradientReducer reducer = new GradientReducer(fit);
    for (FixedEffect effect : fit.getModel().getFixedEffects()) {
      if (ContrastDefinition.supportsContrasts(effect)) {
        double[][] coefficients = new double[effect.priors().size()][];
        for (int i = 0; i < coefficients.length; i++) {
          coefficients[i] = fit.getDraws().getCoefficientDraws(effect.firstCoefficient() + i);
        }
        effects.add(
            new EffectDraws(
                effect, fit.getChainCount(), coefficients, reducer.reduceGradients(effect)));
      }
    }
    return effects;
  }

  /** Returns the draws of the linear predictor, or of its slope, at {@code cellIndex}. */
  double[] computeCellDraws(int cellIndex) {
    double[] sum = new double[coefficients[0].length];
    for (int j = 0; j < coefficients.length; j++) {
      double weight = effect.weights()[cellIndex][j];
      if (weight != 0) {
        boolean isPositive = effect.priors().get(j).positive();
        Vectors.addScaled(
            sum,
            weight,
            isPositive ? Arrays.stream(coefficients[j]).map(Math::log).toArray() : coefficients[j],
            sum);
      }
    }
    return sum;
  }

  /**
   * Returns the draws of the coefficient at {@code index} of {@code effect}, on the scale where
   * contrasts are linear in it.
   */
  static double[] toLinearScale(FixedEffect effect, int index, double[] draws) {
    return ContrastDefinition.isLogTransformed(effect, index)
        ? Arrays.stream(draws).map(Math::log).toArray()
        : draws;
  }
}
