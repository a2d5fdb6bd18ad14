package org.keymix.posterior.mcmc;

import java.util.ArrayList;
import java.util.List;
import org.keymix.math.SampleStatistics;
import org.keymix.model.Parameter;
import org.keymix.posterior.Diagnostics;
import org.keymix.posterior.RankHistogram;

/** Computes R-hat, effective sample sizes and rank histograms. */
public final class ChainDiagnostics {
  private static final int BIN_COUNT = 20;

  private ChainDiagnostics() {}

  private static final Diagnostics UNKNOWN =
      new Diagnostics(Double.NaN, Double.NaN, Double.NaN, Double.NaN);

  /**
   * Computes the diagnostics of {@code chainCount} concatenated chains of equal length. All are NaN
   * if the draws are constant, non-finite, or fewer than six per chain.
   */
  public static Diagnostics computeDiagnostics(double[] draws, int chainCount) {
    if (draws.length / chainCount < RhatEssEstimator.MIN_CHAIN_LENGTH) {
      return UNKNOWN;
    }
    double[] sortedDraws = SampleStatistics.copySorted(draws);
    double range = sortedDraws[sortedDraws.length - 1] - sortedDraws[0];
    if (range == 0 || !Double.isFinite(range)) {
      return UNKNOWN;
    }
    double[] splitDraws = RhatEssEstimator.splitChains(draws, chainCount);
    int splitChainCount = 2 * chainCount;
    RankNormaliser ranks =
        new RankNormaliser(
            splitDraws,
            splitDraws.length == sortedDraws.length
                ? sortedDraws
                : SampleStatistics.copySorted(splitDraws));
    RhatEssEstimator bulk = new RhatEssEstimator(ranks.computeNormalScores(), splitChainCount);
    RhatEssEstimator folded =
        new RhatEssEstimator(
            ranks.computeFoldedScores(SampleStatistics.computeQuantile(sortedDraws, 0.5)),
            splitChainCount);
    double lowerEss =
        new RhatEssEstimator(
                computeThresholdIndicator(
                    splitDraws, SampleStatistics.computeQuantile(sortedDraws, 0.05)),
                splitChainCount)
            .computeEss();
    double upperEss =
        new RhatEssEstimator(
                computeThresholdIndicator(
                    splitDraws, SampleStatistics.computeQuantile(sortedDraws, 0.95)),
                splitChainCount)
            .computeEss();
    return new Diagnostics(
        Math.max(bulk.computeRhat(), folded.computeRhat()),
        bulk.computeEss(),
        Math.min(lowerEss, upperEss),
        SampleStatistics.computeSd(draws)
            / Math.sqrt(new RhatEssEstimator(splitDraws, splitChainCount).computeEss()));
  }

  private static double[] computeThresholdIndicator(double[] draws, double threshold) {
    double[] indicator = new double[draws.length];
    for (int i = 0; i < draws.length; i++) {
      indicator[i] = draws[i] <= threshold ? 1 : 0;
    }
    return indicator;
  }

  /** One histogram for each population parameter. */
  public static List<RankHistogram> computeRankHistograms(PosteriorFit fit) {
    List<Parameter> parameters = fit.getModel().getParameters();
    List<RankHistogram> histograms = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      int[][] counts = countRanks(fit.getDraws().getParameterDraws(i), fit.getChainCount());
      histograms.add(new RankHistogram(parameter.name(), parameter.level(), counts));
    }
    return histograms;
  }

  static int[][] countRanks(double[] draws, int chainCount) {
    RankNormaliser ranks = new RankNormaliser(draws, SampleStatistics.copySorted(draws));
    int[][] counts = new int[chainCount][BIN_COUNT];
    for (int i = 0; i < draws.length; i++) {
      counts[i / (draws.length / chainCount)][
          (int) ((long) ranks.getRank(i) * BIN_COUNT / draws.length)]++;
    }
    return counts;
  }
}
