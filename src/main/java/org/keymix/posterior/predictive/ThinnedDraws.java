package org.keymix.posterior.predictive;

import org.keymix.posterior.mcmc.PosteriorFit;

/** Groups' linear predictors at a limited number of evenly spaced draws. Not thread-safe. */
public final class ThinnedDraws {
  private final PosteriorFit fit;
  private final double[][] predictors;

  public ThinnedDraws(PosteriorFit fit, int maxDrawCount) {
    this.fit = fit;
    int quantityCount = fit.getModel().getFamily().getQuantities().size();
    predictors =
        new double[quantityCount][Math.min(maxDrawCount, fit.getDraws().getEffectDrawCount())];
  }

  public int getDrawCount() {
    return predictors[0].length;
  }

  /**
   * Returns the predictors of {@code group}, indexed by [quantity][draw]. The next call overwrites
   * the array.
   */
  public double[][] computeGroupPredictors(int group) {
    fit.getDraws().computeGroupPredictors(group, predictors);
    return predictors;
  }
}
