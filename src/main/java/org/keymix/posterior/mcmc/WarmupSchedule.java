package org.keymix.posterior.mcmc;

import java.util.List;
import org.keymix.sampler.LobattoHmc;
import org.keymix.sampler.Nuts;
import org.keymix.sampler.TransitionKernel;

/**
 * A transition kernel with its warm-up lengths and step size settings.
 *
 * @param windowSizes the number of iterations before each mass matrix update
 * @param finalIterations the number of final iterations, which adapt only the step size
 */
record WarmupSchedule(
    TransitionKernel.KernelFactory kernelFactory,
    double targetAcceptanceRate,
    double maxStepSize,
    List<Integer> windowSizes,
    int finalIterations) {
  /** The number of iterations before the first window, whose draws are discarded. */
  static final int INITIAL_ITERATIONS = 20;

  private static final TransitionKernel.KernelFactory NUTS =
      (density, _, start, random) -> new Nuts(density, start, random);

  /** Indexed by tuning level, in order of increasing cost; a divergence selects the next. */
  static final List<WarmupSchedule> LEVELS =
      List.of(
          new WarmupSchedule(LobattoHmc::new, 0.9, LobattoHmc.MAX_STEP_SIZE, List.of(30, 70), 30),
          new WarmupSchedule(LobattoHmc::new, 0.95, 0.4, List.of(80, 200), 100),
          new WarmupSchedule(NUTS, 0.99, 0.25, List.of(80, 300), 200));

  int getIterationCount() {
    return INITIAL_ITERATIONS
        + windowSizes.stream().mapToInt(Integer::intValue).sum()
        + finalIterations;
  }
}
