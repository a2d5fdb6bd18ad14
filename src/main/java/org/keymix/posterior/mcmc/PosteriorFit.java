package org.keymix.posterior.mcmc;

import java.util.List;
import java.util.Locale;
import org.keymix.model.design.Model;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.Diagnostics;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;

/** A model with its posterior draws and convergence diagnostics. */
public final class PosteriorFit {

  /** Sampling is not extended once a chain has taken this many leapfrog steps. */
  private static final double MAX_LEAPFROG_STEPS = 600_000;

  private final Model model;
  private final PosteriorDraws draws;
  private final List<Diagnostics> diagnostics;
  private final Convergence convergence;

  private PosteriorFit(
      Model model, PosteriorDraws draws, List<Diagnostics> diagnostics, Convergence convergence) {
    this.model = model;
    this.draws = draws;
    this.diagnostics = diagnostics;
    this.convergence = convergence;
  }

  /** Samples the posterior of {@code model}, extending and restarting the chains as needed. */
  public static PosteriorFit samplePosterior(
      Model model, SamplerSettings settings, Workers workers, Monitor monitor) {
    long seed = Seeds.deriveSeed(settings.seed(), model.getSpec().preset().label(), 0);
    MultiChainSampler sampler =
        new MultiChainSampler(model, settings.chainCount(), seed, workers, monitor);
    int drawsPerChain = settings.getInitialDrawCount();
    boolean hasRestarted = false;
    String reason = "";
    while (true) {
      sampler.sampleDraws(drawsPerChain, reason);
      double approximationError = sampler.refineQuadratureAndResample();
      PosteriorDraws draws = sampler.collectDraws();
      List<Diagnostics> diagnostics =
          workers.mapIndices(
              model.getParameters().size(),
              p ->
                  ChainDiagnostics.computeDiagnostics(
                      draws.getParameterDraws(p), settings.chainCount()));
      ConvergenceChecker checker =
          new ConvergenceChecker(model, draws, diagnostics, settings, sampler.getDivergenceCount());
      Convergence convergence =
          checker.assessConvergence(sampler.getWarmupIterationCount(), approximationError);
      int limitMultiplier = checker.isNearConvergence() ? 2 : 1;
      int maxDrawCount = limitMultiplier * SamplerSettings.MAX_DRAWS_PER_CHAIN;
      boolean restarts = !hasRestarted && checker.isMixingSlowly();
      if (settings.drawsPerChain() != null
          || !checker.needsMoreDraws()
          || (!restarts && checker.isEssTargetUnreachable())
          || drawsPerChain >= maxDrawCount
          || sampler.computeMeanLeapfrogSteps() * drawsPerChain
              > limitMultiplier * MAX_LEAPFROG_STEPS) {
        return new PosteriorFit(model, draws, diagnostics, convergence);
      }
      if (restarts) {
        sampler.restartFromPooledDraws();
        hasRestarted = true;
        drawsPerChain = ConvergenceChecker.MIN_DRAWS_BEFORE_RESTART;
      } else {
        // Whole hundreds keep the chain length even, and easy to report.
        int increment =
            checker.isNearConvergence() ? 100 * Math.ceilDiv(drawsPerChain, 200) : drawsPerChain;
        drawsPerChain = Math.min(maxDrawCount, drawsPerChain + increment);
      }
      reason =
          String.format(
              Locale.ROOT,
              "%s, so the chains %s %,d draws each",
              checker.describeShortfall(),
              restarts ? "restart with smaller steps for" : "continue to",
              drawsPerChain);
    }
  }

  public Model getModel() {
    return model;
  }

  public int getChainCount() {
    return convergence.chains();
  }

  public Convergence getConvergence() {
    return convergence;
  }

  /** Returns one entry per element of {@link Model#parameters}. */
  public List<Diagnostics> getDiagnostics() {
    return diagnostics;
  }

  public PosteriorDraws getDraws() {
    return draws;
  }
}
