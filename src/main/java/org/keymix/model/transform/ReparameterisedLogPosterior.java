package org.keymix.model.transform;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Vectors;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.GroupCovariance;
import org.keymix.model.design.Model;
import org.keymix.model.design.PopulationParameterLayout;
import org.keymix.sampler.LogDensity;

/**
 * A model's exact log posterior, in coordinates where it is approximately normal: the unconstrained
 * population values, then the group effects standardised by their conditional posterior under the
 * {@link GaussianEffectApproximation}. Each effect is thus partially centred according to its
 * information, at every value of the SDs, which avoids a funnel with both rich and sparse data. Not
 * thread-safe.
 */
public final class ReparameterisedLogPosterior implements LogDensity {
  private final PopulationParameterLayout population;

  private final GaussianEffectApproximation effectApproximation;
  private final BlockLdlFactor[] factors;
  private final GroupCovariance[] covariances;
  private final int populationDimension;

  /** Null for an unbounded value, which equals its coordinate times its entry of {@code units}. */
  private final @Nullable PositiveTransform[] transforms;

  private final double[] units;
  private final double[] populationValues;
  private final double[] populationGradient;
  private final double[] lastEvaluatedPosition;
  private final double[] precision;
  private final double[] precisionGradient;
  private final double[] state;
  private final double[] stateGradient;
  private final double[] r;
  private final double[] z;

  /**
   * The prior precisions times the {@link DispersionScaling} factor f, since H / f + P is (H + f P)
   * / f.
   */
  private final double[] scaledPrecision;

  private final double[] scaledPrecisionGradient;
  private double dispersionFactor = 1;

  /** The position of the latest forward pass. */
  private final double[] position;

  private double[] gradient = new double[0];
  private final StateLogLikelihood likelihood;
  private StateLogLikelihood activeLikelihood;

  /**
   * The steps of an evaluation, each returning its term of the log density. Direct calls would be
   * inlined into one method whose JIT compilation takes longer than a fit.
   */
  private final DoubleSupplier[] forwardSteps;

  private final DoubleSupplier[] backwardSteps;

  public ReparameterisedLogPosterior(
      Model model, StateLogLikelihood likelihood, GaussianEffectApproximation effectApproximation) {

    this.effectApproximation = effectApproximation;
    this.likelihood = likelihood;
    activeLikelihood = likelihood;
    DesignMatrix design = model.getDesignMatrix();
    population = model.getPopulationLayout();
    factors = effectApproximation.createBlockFactors().toArray(BlockLdlFactor[]::new);
    covariances =
        population.getCovarianceLayouts().stream()
            .map(GroupCovariance::new)
            .toArray(GroupCovariance[]::new);
    populationDimension = population.getParameterCount();
    transforms = new PositiveTransform[populationDimension];
    units = new double[populationDimension];
    for (int j = 0; j < populationDimension; j++) {
      PopulationParameterLayout.PopulationEntry entry = population.getEntries().get(j);
      transforms[j] =
          entry.isPositive()
              ? new PositiveTransform(
                  entry,
                  effectApproximation.getMeanPopulationValues()[j],
                  effectApproximation.getPopulationSd(j))
              : null;
      units[j] = entry.typicalScale();
    }
    populationValues = new double[populationDimension];
    populationGradient = new double[populationDimension];
    precision = new double[population.getPrecisionLength()];
    precisionGradient = new double[precision.length];
    state = design.createState();
    stateGradient = design.createState();
    r = new double[design.getEffectCount()];
    z = new double[design.getEffectCount()];
    position = new double[populationDimension + z.length];
    Arrays.fill(position, Double.NaN);
    scaledPrecision = new double[precision.length];
    scaledPrecisionGradient = new double[precision.length];
    lastEvaluatedPosition = new double[populationDimension + z.length];
    Arrays.fill(lastEvaluatedPosition, Double.NaN);
    forwardSteps =
        new DoubleSupplier[] {
          this::constrainPopulationValues,
          this::conditionOnPopulationValues,
          this::factoriseBlocks,
          this::solveEffects
        };
    backwardSteps =
        new DoubleSupplier[] {
          () -> activeLikelihood.computeLogLikelihood(state, stateGradient),
          this::evaluateEffectPrior,
          this::backpropagateFactorisation,
          this::backpropagateConditioning,
          this::evaluateCorrelationPrior,
          this::evaluatePopulationPrior
        };
  }

  @Override
  public int getDimension() {
    return populationDimension + z.length;
  }

  /** Returns the number of population coordinates, which precede the group effects. */
  public int getPopulationDimension() {
    return populationDimension;
  }

  @Override
  public double computeLogDensity(double[] position, double[] gradient) {
    System.arraycopy(position, 0, lastEvaluatedPosition, 0, lastEvaluatedPosition.length);
    return evaluateDensity(likelihood, position, gradient);
  }

  /** Returns this density with another likelihood. The two share their buffers. */
  public LogDensity withLikelihood(StateLogLikelihood otherLikelihood) {
    return LogDensity.of(
        position.length,
        (point, pointGradient) -> {
          lastEvaluatedPosition[0] = Double.NaN;
          return evaluateDensity(otherLikelihood, point, pointGradient);
        });
  }

  private double evaluateDensity(
      StateLogLikelihood selectedLikelihood, double[] position, double[] gradient) {
    this.gradient = gradient;
    activeLikelihood = selectedLikelihood;
    return runForwardPass(position) + runSteps(backwardSteps);
  }

  /**
   * Computes the population values and the state at {@code position}, and returns the log-Jacobian.
   */
  private double runForwardPass(double[] position) {
    System.arraycopy(position, 0, this.position, 0, position.length);
    return runSteps(forwardSteps);
  }

  private static double runSteps(DoubleSupplier[] steps) {
    double logDensity = 0;
    for (DoubleSupplier step : steps) {
      logDensity += step.getAsDouble();
    }
    return logDensity;
  }

  private double constrainPopulationValues() {
    double logJacobian = 0;
    for (int j = 0; j < populationDimension; j++) {
      PositiveTransform transform = transforms[j];
      populationValues[j] =
          transform == null ? units[j] * position[j] : transform.constrainValue(position[j]);
      logJacobian += transform == null ? 0 : Math.log(transform.getDerivative());
    }
    population.computeCellValues(populationValues, state);
    return logJacobian;
  }

  private double conditionOnPopulationValues() {
    for (GroupCovariance covariance : covariances) {
      covariance.updatePrecision(populationValues, precision);
    }
    effectApproximation.computeLinearTerm(state, r);
    dispersionFactor = effectApproximation.getDispersionScaling().computeScaleFactor(state);
    for (int i = 0; i < scaledPrecision.length; i++) {
      scaledPrecision[i] = dispersionFactor * precision[i];
    }
    double sqrtDispersion = Math.sqrt(dispersionFactor);
    for (int i = 0; i < z.length; i++) {
      z[i] = sqrtDispersion * position[populationDimension + i];
    }
    return z.length * Math.log(sqrtDispersion);
  }

  private double factoriseBlocks() {
    double logJacobian = 0;
    for (BlockLdlFactor factor : factors) {
      logJacobian += factor.factorisePrecision(scaledPrecision);
    }
    return logJacobian;
  }

  private double solveEffects() {
    for (BlockLdlFactor factor : factors) {
      factor.solveEffects(r, z, state);
    }
    return 0;
  }

  private double evaluateEffectPrior() {
    Arrays.fill(precisionGradient, 0);
    double logDensity = 0;
    for (GroupCovariance covariance : covariances) {
      logDensity +=
          covariance.computeLogDensity(state, precision, stateGradient, precisionGradient);
    }
    return logDensity;
  }

  // From this step on, r and z store the gradients with respect to r and z.
  private double backpropagateFactorisation() {
    Arrays.fill(scaledPrecisionGradient, 0);
    for (BlockLdlFactor factor : factors) {
      factor.backpropagateGradient(stateGradient, r, z, scaledPrecisionGradient);
    }
    return 0;
  }

  private double backpropagateConditioning() {
    double sqrtDispersion = Math.sqrt(dispersionFactor);
    double logSqrtDispersionGradient = z.length;
    for (int i = 0; i < z.length; i++) {
      gradient[populationDimension + i] = sqrtDispersion * z[i];
      logSqrtDispersionGradient += sqrtDispersion * z[i] * position[populationDimension + i];
    }
    Vectors.addScaled(
        precisionGradient, dispersionFactor, scaledPrecisionGradient, precisionGradient);
    effectApproximation
        .getDispersionScaling()
        .accumulateGradient(
            dispersionFactor,
            Vectors.computeDotProduct(scaledPrecisionGradient, precision)
                + logSqrtDispersionGradient / (2 * dispersionFactor),
            stateGradient);
    effectApproximation.accumulateGradient(state, r, stateGradient);
    return 0;
  }

  private double evaluateCorrelationPrior() {
    Arrays.fill(populationGradient, 0);
    double logDensity = 0;
    for (GroupCovariance covariance : covariances) {
      logDensity +=
          covariance.accumulateGradient(
              populationValues, precision, precisionGradient, populationGradient);
    }
    return logDensity;
  }

  private double evaluatePopulationPrior() {
    population.accumulateGradient(populationValues, stateGradient, populationGradient);
    double logDensity = population.computeLogPrior(populationValues, populationGradient);
    for (int j = 0; j < populationDimension; j++) {
      PositiveTransform transform = transforms[j];
      gradient[j] =
          transform == null
              ? populationGradient[j] * units[j]
              : populationGradient[j] * transform.getDerivative()
                  + transform.getLogJacobianGradient();
    }
    return logDensity;
  }

  /**
   * Clamps each positive value to at least {@code minFraction} of its mean in {@code
   * effectApproximation}.
   */
  public void clampPositiveValues(double[] position, double minFraction) {
    for (int j = 0; j < populationDimension; j++) {
      PositiveTransform transform = transforms[j];
      if (transform != null) {
        position[j] =
            Math.max(
                position[j],
                transform.unconstrainValue(
                    minFraction * effectApproximation.getMeanPopulationValues()[j]));
      }
    }
  }

  /**
   * Returns the gradient of the log density with respect to the population values at {@code
   * position}, with the standardised group effects fixed.
   */
  public double[] computePopulationGradient(double[] position) {
    // An accepted trajectory ends with an evaluation at its position.
    if (!Arrays.equals(position, lastEvaluatedPosition)) {
      computeLogDensity(position, new double[position.length]);
    }
    return populationGradient.clone();
  }

  public ParameterPoint toPoint(double[] position) {
    if (!Arrays.equals(position, this.position)) {
      runForwardPass(position);
    }
    return new ParameterPoint(populationValues.clone(), state.clone());
  }

  /** The inverse of {@link #toPoint}. */
  public double[] toPosition(ParameterPoint point) {
    double[] position = new double[getDimension()];
    for (int j = 0; j < populationDimension; j++) {
      PositiveTransform transform = transforms[j];
      double value = point.populationValues()[j];
      position[j] = transform == null ? value / units[j] : transform.unconstrainValue(value);
    }
    runForwardPass(position);
    for (int i = 0; i < r.length; i++) {
      r[i] = (point.state()[i] - state[i]) / Math.sqrt(dispersionFactor);
    }
    for (BlockLdlFactor factor : factors) {
      factor.standardiseEffects(r, z);
    }
    System.arraycopy(z, 0, position, populationDimension, z.length);
    return position;
  }
}
