package org.keymix.posterior.mcmc;

import java.util.List;
import org.keymix.model.design.Model;
import org.keymix.model.transform.GaussianEffectApproximation;
import org.keymix.model.transform.ParameterPoint;
import org.keymix.model.transform.ReparameterisedLogPosterior;
import org.keymix.model.transform.StateLogLikelihood;
import org.keymix.run.Workers;
import org.keymix.sampler.MassMatrixTransform;

/**
 * The warm-up of a fit's chains. They share one reparameterisation and mass matrix, estimated from
 * the draws of all; each adapts its own step size.
 */
record PooledWarmup(
    Model model,
    StateLogLikelihood likelihood,
    List<MarkovChain> chains,
    WarmupSchedule schedule,
    Workers workers,
    SamplingProgress progress) {
  private static final int MAX_POOLED_DRAWS = 600;
  private static final int MAX_POOLED_EFFECT_VALUES = 10_000_000;

  /** Returns how many draws each chain contributes to an estimate, at most. */
  static int computeMaxDrawsPerChain(Model model, int chainCount) {
    int drawCount = MAX_POOLED_EFFECT_VALUES / (1 + model.getDesignMatrix().getEffectCount());
    return Math.ceilDiv(Math.clamp(drawCount, 80, MAX_POOLED_DRAWS), chainCount);
  }

  /** Runs warm-up from the chains' initial positions. */
  void runFromModes() {
    adaptStepSizes(WarmupSchedule.INITIAL_ITERATIONS, 0);
    for (int windowSize : schedule.windowSizes()) {
      updateMetric(adaptStepSizes(windowSize, computeMaxDrawsPerChain(model, chains.size())));
    }
    adaptStepSizes(schedule.finalIterations(), 0);
  }

  /** Runs warm-up from the draws of previous chains, indexed by [chain][draw]. */
  void runFromDraws(List<List<ParameterPoint>> drawsByChain) {
    updateMetric(drawsByChain);
    adaptStepSizes(schedule.getIterationCount(), 0);
  }

  private List<List<ParameterPoint>> adaptStepSizes(int iterationCount, int maxPointCount) {
    return workers.mapIndices(
        chains.size(),
        i -> chains.get(i).adaptStepSize(iterationCount, maxPointCount, progress::recordIteration));
  }

  /** Each chain continues from its own last draw, and so stays in its mode. */
  private void updateMetric(List<List<ParameterPoint>> drawsByChain) {
    List<ParameterPoint> points = drawsByChain.stream().flatMap(List::stream).toList();
    GaussianEffectApproximation effectApproximation =
        new GaussianEffectApproximation(model, likelihood, points);
    ReparameterisedLogPosterior posterior =
        new ReparameterisedLogPosterior(model, likelihood, effectApproximation);
    MassMatrixTransform metric =
        MassMatrixTransform.estimateFromDraws(
            posterior,
            points.stream().map(posterior::toPosition).toList(),
            posterior.getPopulationDimension(),
            model.getPrecisionSparsity().listBlocks(posterior.getPopulationDimension()));
    workers.forEachIndex(
        chains.size(),
        i ->
            chains
                .get(i)
                .setCoordinates(effectApproximation, metric, drawsByChain.get(i).getLast()));
  }
}
