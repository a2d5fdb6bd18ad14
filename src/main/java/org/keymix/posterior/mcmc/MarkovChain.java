package org.keymix.posterior.mcmc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.math.Vectors;
import org.keymix.model.design.Model;
import org.keymix.model.transform.GaussianEffectApproximation;
import org.keymix.model.transform.ParameterPoint;
import org.keymix.model.transform.ReparameterisedLogPosterior;
import org.keymix.model.transform.StateLogLikelihood;
import org.keymix.sampler.DualAveraging;
import org.keymix.sampler.ForceSelector;
import org.keymix.sampler.LogDensity;
import org.keymix.sampler.MassMatrixTransform;
import org.keymix.sampler.TransitionKernel;

/** One Markov chain. {@link PooledWarmup} adapts it. */
public final class MarkovChain {
  private static final int MAX_INIT_SHRINK_STEPS = 30;

  private final Model model;
  private final StateLogLikelihood likelihood;
  private final List<StateLogLikelihood> surrogateLikelihoods;
  private final WarmupSchedule schedule;
  private final UniformRandomProvider random;
  private final double[] position;
  private final int maxEffectDraws;
  private ReparameterisedLogPosterior posterior;
  private MassMatrixTransform metric;
  private TransitionKernel kernel;
  private double stepSize;

  private final List<double[]> populationDraws = new ArrayList<>();
  private final List<double[]> gradientDraws = new ArrayList<>();
  private final List<float[]> effectDraws = new ArrayList<>();
  private int thinningInterval = 1;
  private int divergenceCount;
  private long leapfrogStepCount;

  /**
   * Starts at a random point around {@code mode}. Stores group effects for at most {@code
   * maxEffectDraws} draws.
   */
  MarkovChain(
      Model model,
      QuadratureRefiner quadratureRefiner,
      PosteriorMode mode,
      WarmupSchedule schedule,
      int maxEffectDraws,
      UniformRandomProvider random) {
    this.model = model;
    likelihood = quadratureRefiner.createLikelihood();
    surrogateLikelihoods = quadratureRefiner.createSurrogateLikelihoods();
    this.maxEffectDraws = maxEffectDraws;
    this.schedule = schedule;
    this.random = random;
    posterior = new ReparameterisedLogPosterior(model, likelihood, mode.effectApproximation());
    metric = mode.metric();
    position = new double[posterior.getDimension()];
    kernel = createKernel(sampleInitialPosition(metric.whitenDensity(posterior), random));
    stepSize = Math.min(0.5, 2 * Math.pow(position.length, -0.25));
  }

  /**
   * Returns a draw from the Laplace approximation, shrunk towards the mode while its log density is
   * too low.
   */
  public static double[] sampleInitialPosition(LogDensity whitened, UniformRandomProvider random) {
    int n = whitened.getDimension();
    double[] gradient = new double[n];
    double minLogDensity = whitened.computeLogDensity(new double[n], gradient) - n - 10;
    double[] initialPosition = PosteriorMode.sampleStandardNormal(n, random);
    for (int shrinkCount = 0;
        shrinkCount < MAX_INIT_SHRINK_STEPS
            && !(whitened.computeLogDensity(initialPosition, gradient) > minLogDensity);
        shrinkCount++) {
      Vectors.addScaled(initialPosition, -0.3, initialPosition, initialPosition);
    }
    return initialPosition;
  }

  /** Changes the reparameterisation and the mass matrix, and continues from {@code start}. */
  void setCoordinates(
      GaussianEffectApproximation effectApproximation,
      MassMatrixTransform newMetric,
      ParameterPoint start) {
    posterior = new ReparameterisedLogPosterior(model, likelihood, effectApproximation);
    metric = newMetric;
    kernel = createKernel(metric.whitenPosition(posterior.toPosition(start)));
  }

  private TransitionKernel createKernel(double[] start) {
    LogDensity density = metric.whitenDensity(posterior);
    List<LogDensity> surrogates =
        surrogateLikelihoods.stream()
            .map(surrogate -> metric.whitenDensity(posterior.withLikelihood(surrogate)))
            .toList();
    LogDensity force = ForceSelector.selectForce(density, surrogates, start);
    return schedule.kernelFactory().createKernel(density, force, start, random);
  }

  /**
   * Runs {@code iterationCount} warm-up iterations, and returns at most {@code maxPointCount}
   * evenly spaced draws that end with the last.
   */
  List<ParameterPoint> adaptStepSize(
      int iterationCount, int maxPointCount, Runnable iterationListener) {
    DualAveraging dualAveraging =
        new DualAveraging(stepSize, schedule.maxStepSize(), schedule.targetAcceptanceRate());
    List<ParameterPoint> points = new ArrayList<>();
    for (int iteration = 1; iteration <= iterationCount; iteration++) {
      iterationListener.run();
      dualAveraging.updateStepSize(
          kernel.sampleTransition(dualAveraging.getStepSize()).acceptanceRate());
      if (points.size() < iteration * maxPointCount / iterationCount) {
        points.add(getCurrentPoint());
      }
    }
    stepSize = dualAveraging.getAveragedStepSize();
    return points;
  }

  private ParameterPoint getCurrentPoint() {
    metric.unwhitenPosition(kernel.getPosition(), position);
    return posterior.toPoint(position);
  }

  /**
   * Samples until the chain has {@code drawCount} draws or {@code shouldContinue} returns false.
   */
  void sampleDraws(int drawCount, BooleanSupplier shouldContinue) {
    while (Math.floorDiv(drawCount - 1, thinningInterval) >= maxEffectDraws) {
      thinningInterval *= 2;
      List<float[]> unthinnedDraws = new ArrayList<>(effectDraws);
      effectDraws.clear();
      for (int i = 0; i < unthinnedDraws.size(); i += 2) {
        effectDraws.add(unthinnedDraws.get(i));
      }
    }
    while (populationDraws.size() < drawCount && shouldContinue.getAsBoolean()) {
      TransitionKernel.SamplerTransition transition = kernel.sampleTransition(stepSize);
      divergenceCount += transition.divergent() ? 1 : 0;
      leapfrogStepCount += transition.leapfrogStepCount();
      ParameterPoint point = getCurrentPoint();
      if (populationDraws.size() % thinningInterval == 0) {
        float[] effectDraw = new float[model.getDesignMatrix().getEffectCount()];
        for (int i = 0; i < effectDraw.length; i++) {
          effectDraw[i] = (float) point.state()[i];
        }
        effectDraws.add(effectDraw);
      }
      populationDraws.add(point.populationValues());
      gradientDraws.add(posterior.computePopulationGradient(position));
    }
  }

  /** Returns the draw at {@code effectDrawIndex} among those with stored group effects. */
  ParameterPoint getStoredPoint(int effectDrawIndex) {
    double[] state = model.getDesignMatrix().createState();
    model
        .getPopulationLayout()
        .computeCellValues(populationDraws.get(effectDrawIndex * thinningInterval), state);
    for (int i = 0; i < model.getDesignMatrix().getEffectCount(); i++) {
      state[i] = effectDraws.get(effectDrawIndex)[i];
    }
    return new ParameterPoint(populationDraws.get(effectDrawIndex * thinningInterval), state);
  }

  /** Returns the population values of each draw. */
  List<double[]> getPopulationDraws() {
    return populationDraws;
  }

  /** Returns the gradient of the log posterior with respect to each draw's population values. */
  List<double[]> getGradientDraws() {
    return gradientDraws;
  }

  /**
   * Returns the group effects of every {@link #thinningInterval}-th draw, starting with the first.
   */
  List<float[]> getEffectDraws() {
    return effectDraws;
  }

  int getThinningInterval() {
    return thinningInterval;
  }

  int getDivergenceCount() {
    return divergenceCount;
  }

  /** Returns the number of leapfrog steps since warm-up. */
  long getLeapfrogStepCount() {
    return leapfrogStepCount;
  }
}
