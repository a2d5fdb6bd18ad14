package org.keymix.study.fit;

import java.util.Arrays;
import java.util.List;
import org.keymix.model.design.Model;
import org.keymix.posterior.mcmc.MultiChainSampler;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.HeapChecker;

/** Estimates the heap that each stage of a study needs, to reject oversized input early. */
public final class MemoryEstimator {

  /** Upper bound on the ratio of a model's maximum heap usage to its minimum estimate. */
  private static final int MAX_MEMORY_FACTOR = 3;

  private MemoryEstimator() {}

  /**
   * Rejects {@code plans} that exceed the heap, and returns how many models may run concurrently.
   */
  public static int computeMaxConcurrentModels(
      List<AnalysisPlan> plans, SamplerSettings sampling, int threadCount) {
    int drawCount = sampling.getInitialDrawCount();
    long[] modelBytes =
        plans.stream()
            .flatMap(plan -> plan.getAllModels().stream())
            .mapToLong(model ->
                MultiChainSampler.estimateMinBytes(model, sampling.chainCount(), drawCount))
            .sorted()
            .toArray();
    long retainedBytes = plans.stream().mapToLong(MemoryEstimator::estimateLooBytes).sum();
    HeapChecker.requireFreeBytes(
        Math.max(retainedBytes, modelBytes[modelBytes.length - 1]), "Fitting these data");
    long freeBytes =
        HeapChecker.getFreeBytes(
                retainedBytes + MAX_MEMORY_FACTOR * Arrays.stream(modelBytes).sum())
            - retainedBytes;
    int concurrentModelCount = 0;
    while (concurrentModelCount < Math.min(threadCount, modelBytes.length) && freeBytes >= 0) {
      freeBytes -= MAX_MEMORY_FACTOR * modelBytes[modelBytes.length - 1 - concurrentModelCount];
      concurrentModelCount += freeBytes >= 0 ? 1 : 0;
    }
    return Math.max(1, concurrentModelCount);
  }

  /** LOO retains an elpd and a Pareto k for each distinct value of each group. */
  private static long estimateLooBytes(AnalysisPlan plan) {
    long valueCount = 0;
    for (Model model : plan.loo() ? plan.models() : List.<Model>of()) {
      for (int group = 0; group < model.getGroups().getGroupCount(); group++) {
        valueCount += model.getGroups().getDistinctValues(group).length;
      }
    }
    return 2 * Double.BYTES * valueCount;
  }
}
