package org.keymix.posterior.mcmc;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.model.design.Model;
import org.keymix.model.transform.ParameterPoint;
import org.keymix.model.transform.ReparameterisedLogPosterior;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.sampler.MassMatrixTransform;

/**
 * Runs the Markov chains of one fit. They share no mutable state, so draws do not depend on thread
 * scheduling.
 */
public final class MultiChainSampler {

  /** No chain starts at a mode with less than exp(-4) times the largest mode's mass. */
  private static final double MAX_LOG_MASS_DIFFERENCE = 4;

  private static final int MAX_EFFECT_DRAWS = 4000;
  private static final int MIN_EFFECT_DRAWS = 1000;
  private static final int MAX_STORED_EFFECT_VALUES = 40_000_000;
  private static final int QUADRATURE_CHECK_DRAWS = 16;

  private final Model model;
  private final int chainCount;
  private final long seed;
  private final Workers workers;
  private final Monitor monitor;
  private final QuadratureRefiner quadratureRefiner;
  private final List<PosteriorMode> modes;
  private List<MarkovChain> chains = List.of();
  private List<List<ParameterPoint>> pooledDraws = List.of();
  private int initialDrawCount;
  private int tuningLevel;
  private int runCount;

  /** Searches for the posterior modes, and refines the quadrature around the largest. */
  public MultiChainSampler(
      Model model, int chainCount, long seed, Workers workers, Monitor monitor) {
    this.model = model;
    this.chainCount = chainCount;
    this.seed = seed;
    this.workers = workers;
    this.monitor = monitor;
    quadratureRefiner = new QuadratureRefiner(model);
    List<PosteriorMode> candidateModes =
        workers.mapIndices(
            model.getSpec().preset().isMixture()
                ? PosteriorMode.INITIAL_HESITATION_PROBABILITIES.size()
                : 1,
            startIndex ->
                PosteriorMode.findMode(
                    model, quadratureRefiner.createLikelihood(), startIndex, monitor));
    modes = selectModes(candidateModes);
    quadratureRefiner.refineQuadrature(sampleStatesAroundMode(modes.getFirst()));
  }

  /**
   * Returns the modes with non-negligible mass, alternating largest and smallest, so that even two
   * chains detect a second mode.
   */
  private List<PosteriorMode> selectModes(List<PosteriorMode> candidateModes) {
    List<PosteriorMode> finiteModes =
        candidateModes.stream().filter(mode -> Double.isFinite(mode.logMass())).toList();
    if (finiteModes.isEmpty()) {
      throw new InputException(
          "The model %s has no finite posterior density for these data. Check the units of '%s', and any priors given. A mixture also fails if one value is very frequent, as with a low-resolution clock: use --model lognormal."
              .formatted(model.getSpec().name(), model.getResponseName()));
    }
    List<PosteriorMode> nonCollapsedModes =
        finiteModes.stream().filter(mode -> !mode.isCollapsed(model)).toList();
    List<PosteriorMode> rankedModes =
        new ArrayList<>(nonCollapsedModes.isEmpty() ? finiteModes : nonCollapsedModes);
    rankedModes.sort(Comparator.comparingDouble(mode -> -mode.logMass()));
    double maxLogMass = rankedModes.getFirst().logMass();
    rankedModes.removeIf(mode -> maxLogMass - mode.logMass() > MAX_LOG_MASS_DIFFERENCE);
    List<PosteriorMode> alternating = new ArrayList<>();
    while (!rankedModes.isEmpty()) {
      alternating.add(rankedModes.remove(alternating.size() % 2 == 0 ? 0 : rankedModes.size() - 1));
    }
    return alternating;
  }

  private List<double[]> sampleStatesAroundMode(PosteriorMode mode) {
    ReparameterisedLogPosterior posterior =
        new ReparameterisedLogPosterior(
            model, quadratureRefiner.createLikelihood(), mode.effectApproximation());
    MassMatrixTransform metric = mode.metric();
    UniformRandomProvider random = Seeds.createRandomStream(seed, "nearby", 0);
    List<double[]> states = new ArrayList<>();
    double[] position = new double[posterior.getDimension()];
    while (states.size() < QUADRATURE_CHECK_DRAWS) {
      metric.unwhitenPosition(
          MarkovChain.sampleInitialPosition(metric.whitenDensity(posterior), random), position);
      states.add(posterior.toPoint(position).state());
    }
    return states;
  }

  /**
   * Samples until each chain has {@code drawCount} draws. After a divergence, restarts all chains
   * at the next {@code tuningLevel}, if {@link #mustRestart} allows it.
   *
   * @param reason why sampling is extended, for the progress message; empty for the first run
   */
  public void sampleDraws(int drawCount, String reason) {
    initialDrawCount = initialDrawCount == 0 ? drawCount : initialDrawCount;
    while (!runChains(drawCount, reason)) {
      reason = "a transition diverged, so the chains restart with smaller steps";
      tuningLevel++;
      chains = List.of();
    }
  }

  /**
   * Discards the chains. Their replacements use a smaller step size, and estimate their
   * reparameterisation and mass matrix from the pooled draws: one short warm-up underestimates the
   * spread of a strongly non-normal posterior.
   */
  public void restartFromPooledDraws() {
    int pooledDrawsPerChain = PooledWarmup.computeMaxDrawsPerChain(model, chainCount);
    pooledDraws =
        chains.stream()
            .map(chain ->
                IntStream.range(0, pooledDrawsPerChain)
                    .mapToObj(k ->
                        chain.getStoredPoint(
                            k * chain.getEffectDraws().size() / pooledDrawsPerChain))
                    .toList())
            .toList();
    tuningLevel = Math.max(tuningLevel, 1);
    chains = List.of();
  }

  /** Returns false if a divergence requires a restart with a smaller step size. */
  private boolean runChains(int drawCount, String reason) {
    boolean needsWarmup = chains.isEmpty();
    WarmupSchedule schedule = WarmupSchedule.LEVELS.get(tuningLevel);
    if (needsWarmup) {
      int effectDrawCount = computeMaxEffectDraws(model);
      long runSeed = Seeds.deriveSeed(seed, "run", runCount++);
      chains =
          workers.mapIndices(
              chainCount,
              i ->
                  new MarkovChain(
                      model,
                      quadratureRefiner,
                      modes.get(i % modes.size()),
                      schedule,
                      Math.max(1, effectDrawCount / chainCount),
                      Seeds.createRandomStream(runSeed, "chain", i)));
    }
    int iterationCount =
        drawCount
            + (needsWarmup
                ? schedule.getIterationCount()
                : -chains.getFirst().getPopulationDraws().size());
    SamplingProgress progress =
        new SamplingProgress(
            monitor, model.getSpec().name(), reason, (long) chainCount * iterationCount);
    if (needsWarmup) {
      PooledWarmup warmup =
          new PooledWarmup(
              model, quadratureRefiner.createLikelihood(), chains, schedule, workers, progress);
      if (pooledDraws.isEmpty()) {
        warmup.runFromModes();
      } else {
        warmup.runFromDraws(pooledDraws);
      }
    }
    AtomicBoolean aborted = new AtomicBoolean();
    workers.forEachIndex(
        chainCount,
        i -> {
          MarkovChain chain = chains.get(i);
          chain.sampleDraws(
              drawCount,
              () -> {
                progress.recordIteration();
                if (mustRestart(chain.getDivergenceCount(), drawCount)) {
                  aborted.set(true);
                }
                return !aborted.get();
              });
        });
    return !mustRestart(getDivergenceCount(), drawCount);
  }

  /**
   * An extended run is restarted only if its divergences would fail the convergence check, and not
   * with the last tuning level, which costs several times as much.
   */
  private boolean mustRestart(int divergenceCount, int drawCount) {
    if (drawCount == initialDrawCount) {
      return divergenceCount > 0 && tuningLevel < WarmupSchedule.LEVELS.size() - 1;
    }
    return tuningLevel == 0
        && divergenceCount > ConvergenceChecker.MAX_DIVERGENT_FRACTION * chainCount * drawCount;
  }

  /**
   * Returns the SD over the draws of the approximate log-likelihood's error. While it exceeds
   * {@link QuadratureRefiner#MAX_ERROR_SD}, refines the quadrature and resamples the chains.
   */
  public double refineQuadratureAndResample() {
    while (true) {
      int drawCount = chains.getFirst().getPopulationDraws().size();
      List<double[]> states = new ArrayList<>();
      for (int k = 0; k < QUADRATURE_CHECK_DRAWS; k++) {
        MarkovChain chain = chains.get(k % chainCount);
        states.add(
            chain
                .getStoredPoint(k * chain.getEffectDraws().size() / QUADRATURE_CHECK_DRAWS)
                .state());
      }
      double errorSd = quadratureRefiner.computeErrorSd(states);
      if (errorSd <= QuadratureRefiner.MAX_ERROR_SD) {
        return errorSd;
      }
      quadratureRefiner.refineQuadrature(states);
      chains = List.of();
      sampleDraws(drawCount, "the likelihood needs more quadrature nodes, so the chains restart");
    }
  }

  /** Returns the maximum number of draws, over all chains, with stored group effects. */
  private static int computeMaxEffectDraws(Model model) {
    return Math.max(
        MIN_EFFECT_DRAWS,
        Math.min(
            MAX_EFFECT_DRAWS,
            MAX_STORED_EFFECT_VALUES / (1 + model.getDesignMatrix().getEffectCount())));
  }

  /**
   * Returns a lower bound on the memory for {@code chainCount} chains of {@code drawCount} draws
   * each.
   */
  public static long estimateMinBytes(Model model, int chainCount, int drawCount) {
    long effectCount = model.getDesignMatrix().getEffectCount();

    long effectDrawCount = (long) chainCount * drawCount;
    while (effectDrawCount > computeMaxEffectDraws(model)) {
      effectDrawCount /= 2;
    }
    // Effects are stored by the chains and again by PosteriorDraws; each chain has predictors and
    // their gradients.
    long predictorCount =
        (long) model.getFamily().getQuantities().size() * model.getGroups().getGroupCount();
    return 2 * Float.BYTES * effectCount * effectDrawCount
        + 2 * Double.BYTES * predictorCount * chainCount;
  }

  /** Returns the number of warm-up iterations per chain. */
  public int getWarmupIterationCount() {
    return WarmupSchedule.LEVELS.get(tuningLevel).getIterationCount();
  }

  public int getDivergenceCount() {
    return chains.stream().mapToInt(MarkovChain::getDivergenceCount).sum();
  }

  /** Returns the mean number of leapfrog steps per draw. */
  public double computeMeanLeapfrogSteps() {
    return chains.stream()
        .mapToDouble(
            chain -> (double) chain.getLeapfrogStepCount() / chain.getPopulationDraws().size())
        .average()
        .orElseThrow();
  }

  /** Returns the current draws of all chains. */
  public PosteriorDraws collectDraws() {
    return new PosteriorDraws(model, chains);
  }
}
