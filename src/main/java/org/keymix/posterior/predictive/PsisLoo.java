package org.keymix.posterior.predictive;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.design.Model;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.family.RowGroups;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.RhatEssEstimator;
import org.keymix.posterior.predictive.DistinctResponseIndex.GroupValueRange;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;

/**
 * Leave-one-out cross-validation of one fit (Vehtari, Gelman and Gabry 2017), conditional on the
 * group effects. Retains the model but not the draws.
 */
public final class PsisLoo {
  private static final double MAX_PARETO_K_THRESHOLD = 0.7;

  private static final int EFFICIENCY_SAMPLE_SIZE = 31;

  private final Model model;
  private final DistinctResponseIndex responseIndex;
  private final double[] elpd;
  private final double[] paretoK;
  private final double[] pLooByBlock;

  private final double paretoKThreshold;

  private PsisLoo(Model model, int drawCount) {
    paretoKThreshold = computeParetoKThreshold(drawCount);
    this.model = model;
    responseIndex = new DistinctResponseIndex(model);
    elpd = new double[responseIndex.getValueCount()];
    paretoK = new double[responseIndex.getValueCount()];
    pLooByBlock = new double[responseIndex.getBlockCount()];
  }

  public static PsisLoo of(PosteriorFit fit, Workers workers, Monitor monitor) {
    PsisLoo loo = new PsisLoo(fit.getModel(), fit.getDraws().getEffectDrawCount());
    double efficiency = loo.estimateRelativeEfficiency(fit);
    workers.forEachIndex(
        loo.responseIndex.getBlockCount(),
        blockIndex -> {
          monitor.check();
          loo.evaluateBlock(
              blockIndex, fit, new Psis(fit.getDraws().getEffectDrawCount(), efficiency));
        });
    return loo;
  }

  /** The expected log predictive density of a row of the model's table. */
  public double getElpd(int row) {
    return elpd[responseIndex.findValueIndex(row)];
  }

  public double getParetoK(int row) {
    return paretoK[responseIndex.findValueIndex(row)];
  }

  /** Returns min(1 - 1 / log10({@code drawCount}), 0.7), as R's loo does. */
  static double computeParetoKThreshold(int drawCount) {
    return Math.min(1 - 1 / Math.log10(drawCount), MAX_PARETO_K_THRESHOLD);
  }

  /** Above this Pareto k, a row's estimate is unreliable. */
  public double getParetoKThreshold() {
    return paretoKThreshold;
  }

  /** The rows of the model's table whose Pareto k is above the threshold, ascending. */
  public int[] findHighKRows() {
    boolean[] groupHasHighK = new boolean[model.getGroups().getGroupCount()];
    for (int group = 0; group < groupHasHighK.length; group++) {
      for (int valueIndex = responseIndex.getFirstIndex(group);
          valueIndex < responseIndex.getFirstIndex(group + 1);
          valueIndex++) {
        groupHasHighK[group] |= paretoK[valueIndex] > paretoKThreshold;
      }
    }
    return IntStream.range(0, responseIndex.getRowCount())
        .filter(row ->
            groupHasHighK[model.getGroups().getGroupIndex(row)]
                && getParetoK(row) > paretoKThreshold)
        .toArray();
  }

  public String getModelName() {
    return model.getSpec().name();
  }

  public DistinctResponseIndex getResponseIndex() {
    return responseIndex;
  }

  /** The elpd of each distinct value. The array is shared. */
  public double[] getElpdValues() {
    return elpd;
  }

  /** The Pareto k of each distinct value. The array is shared. */
  public double[] getParetoKValues() {
    return paretoK;
  }

  /** The effective number of parameters. */
  public double computePLoo() {
    return Vectors.sumRange(pLooByBlock, 0, pLooByBlock.length);
  }

  private void evaluateBlock(int blockIndex, PosteriorFit fit, Psis psis) {
    RowGroups groups = model.getGroups();
    double[][] eta =
        new double[model.getFamily().getQuantities().size()][fit.getDraws().getEffectDrawCount()];
    double[] logLikelihood = new double[fit.getDraws().getEffectDrawCount()];
    for (GroupValueRange range : responseIndex.listBlockRanges(blockIndex)) {
      PointwiseDensity pointwise = createPointwiseLikelihood(fit, range.group(), eta);
      double[] responses = groups.getDistinctValues(range.group());
      double[] counts = groups.getValueCounts(range.group());
      for (int i = range.from(), valueIndex = range.startIndex();
          i < range.to();
          i++, valueIndex++) {
        pointwise.computeLogDensities(responses[i], logLikelihood);
        psis.smoothWeights(logLikelihood);
        elpd[valueIndex] = psis.getElpd();
        paretoK[valueIndex] = psis.getParetoK();
        pLooByBlock[blockIndex] += counts[i] * (psis.getLpd() - psis.getElpd());
      }
    }
  }

  private PointwiseDensity createPointwiseLikelihood(PosteriorFit fit, int group, double[][] eta) {
    fit.getDraws().computeGroupPredictors(group, eta);
    return model.getFamily().createPointwiseDensity(eta, model.getGroups().getTrialCount(group));
  }

  /**
   * The relative efficiency only sets the tail length, through a square root, so the median over a
   * few rows suffices.
   */
  private double estimateRelativeEfficiency(PosteriorFit fit) {
    int drawCount = fit.getDraws().getEffectDrawCount();
    if (drawCount / fit.getChainCount() < RhatEssEstimator.MIN_CHAIN_LENGTH) {
      return 1;
    }
    double[][] eta = new double[model.getFamily().getQuantities().size()][drawCount];
    double[] likelihood = new double[drawCount];
    double[] efficiencies = new double[EFFICIENCY_SAMPLE_SIZE];
    for (int sampleIndex = 0; sampleIndex < efficiencies.length; sampleIndex++) {
      int valueIndex =
          (int) ((sampleIndex + 0.5) * responseIndex.getValueCount() / efficiencies.length);
      GroupValueRange range = responseIndex.listRanges(valueIndex, valueIndex + 1).getFirst();
      createPointwiseLikelihood(fit, range.group(), eta)
          .computeLogDensities(
              model.getGroups().getDistinctValues(range.group())[range.from()], likelihood);
      double maxLogLikelihood = Arrays.stream(likelihood).max().orElseThrow();
      Arrays.setAll(likelihood, i -> Math.exp(likelihood[i] - maxLogLikelihood));
      double ess = new RhatEssEstimator(likelihood, fit.getChainCount()).computeEss();
      efficiencies[sampleIndex] = Double.isNaN(ess) ? 1 : ess / drawCount;
    }
    return SampleStatistics.computeQuantiles(efficiencies, 0.5)[0];
  }
}
