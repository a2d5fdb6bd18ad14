package org.keymix.posterior.mcmc;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.math.Partition;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.GroupCovariance;
import org.keymix.model.design.Model;
import org.keymix.model.design.PopulationParameterLayout;
import org.keymix.model.family.GroupMoments;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.transform.GaussianEffectApproximation;
import org.keymix.model.transform.ParameterPoint;
import org.keymix.model.transform.ReparameterisedLogPosterior;
import org.keymix.model.transform.StateLogLikelihood;
import org.keymix.run.Monitor;
import org.keymix.sampler.Lbfgs;
import org.keymix.sampler.MassMatrixTransform;

/**
 * A local mode of the {@link SmoothedLogPosterior}. In its coordinates the group effects are
 * approximately marginalised, so their SDs do not collapse to zero as they do at the joint mode.
 *
 * @param metric the mass matrix, centred on the mode
 * @param logMass the Laplace approximation to the log posterior mass around the mode, up to a
 *     constant
 */
public record PosteriorMode(
    GaussianEffectApproximation effectApproximation, MassMatrixTransform metric, double logMass) {
  private static final int MAX_ROUNDS = 12;
  private static final int LBFGS_ITERATIONS_PER_ROUND = 20;
  private static final double LOG_DENSITY_TOLERANCE = 0.3;

  /**
   * A new reparameterisation alone changes the objective, by an amount that grows with its
   * dimension.
   */
  private static final double TOLERANCE_PER_EFFECT = 5e-4;

  /**
   * Limits the decrease of a positive value per round. A round with a large gain in other
   * parameters can move an SD close to zero, where the density is flat and later rounds cannot
   * recover it.
   */
  private static final double MIN_VALUE_RATIO_PER_ROUND = 0.1;

  /**
   * The hesitation probability from which each search of a mixture starts. On real logs, searches
   * from 0.3 or more often end where the wide component absorbs part of fluent typing.
   */
  static final List<Double> INITIAL_HESITATION_PROBABILITIES = List.of(0.3, 0.08, 0.7, 0.03);

  /**
   * Maximises the density from start {@code startIndex}, updating the reparameterisation in each
   * round.
   */
  public static PosteriorMode findMode(
      Model model, StateLogLikelihood likelihood, int startIndex, Monitor monitor) {
    ParameterPoint point =
        createInitialPoint(model, INITIAL_HESITATION_PROBABILITIES.get(startIndex));
    double tolerance =
        Math.max(
            LOG_DENSITY_TOLERANCE, TOLERANCE_PER_EFFECT * model.getDesignMatrix().getEffectCount());
    List<ParameterPoint> expansionPoints = List.of(point);
    for (int round = 1; ; round++) {
      monitor.check();
      GaussianEffectApproximation effectApproximation =
          new GaussianEffectApproximation(model, likelihood, expansionPoints);
      ReparameterisedLogPosterior posterior =
          new ReparameterisedLogPosterior(model, likelihood, effectApproximation);
      SmoothedLogPosterior smoothed = new SmoothedLogPosterior(posterior);
      double[] position = posterior.toPosition(point);
      double[] gradient = new double[position.length];
      double initialLogDensity = smoothed.computeLogDensity(position, gradient);
      double[] newtonPosition = position.clone();
      Arrays.fill(newtonPosition, posterior.getPopulationDimension(), newtonPosition.length, 0);
      if (smoothed.computeLogDensity(newtonPosition, gradient) > initialLogDensity) {
        position = newtonPosition;
      }
      MassMatrixTransform metric = smoothed.estimateMetric(position);
      double[] whitened = new double[position.length];
      double finalLogDensity =
          Lbfgs.maximiseLogDensity(
              metric.whitenDensity(smoothed), whitened, LBFGS_ITERATIONS_PER_ROUND);
      if (!(finalLogDensity - initialLogDensity > tolerance) || round == MAX_ROUNDS) {
        return new PosteriorMode(
            effectApproximation,
            metric,
            Double.isNaN(finalLogDensity)
                ? Double.NEGATIVE_INFINITY
                : finalLogDensity + metric.getLogDeterminant());
      }
      metric.unwhitenPosition(whitened, position);
      posterior.clampPositiveValues(position, MIN_VALUE_RATIO_PER_ROUND);
      point = posterior.toPoint(position);
      expansionPoints = smoothed.computeAntitheticPoints(position);
    }
  }

  boolean isCollapsed(Model model) {
    double[] state = model.getDesignMatrix().createState();
    model
        .getPopulationLayout()
        .computeCellValues(effectApproximation.getMeanPopulationValues(), state);
    return model.isCollapsed(
        model
            .getReportedParameters()
            .computeReportedValues(effectApproximation.getMeanPopulationValues(), state));
  }

  /** Initialises each cell's predictors from the mean and SD of its rows. */
  private static ParameterPoint createInitialPoint(Model model, double hesitationProbability) {
    GroupedFamily family = model.getGroupedFamily();
    DesignMatrix design = model.getDesignMatrix();
    Partition cells = model.getCellIndex().getPartition();
    GroupMoments moments =
        GroupMoments.of(model.getGroups(), family::applyLink).poolByPartition(cells);
    double[] state = design.createState();
    double[] rowCounts = design.createState();
    for (int cell = 0; cell < cells.getPartCount(); cell++) {
      // One pseudo-observation keeps the SD of a small cell above zero.
      double n = moments.size()[cell];
      double sd =
          Math.sqrt((moments.sumOfSquares()[cell] + Math.pow(0.5 * family.getBetaScale(), 2)) / n);
      double[] eta =
          family.computeInitialPredictors(moments.mean()[cell], sd, hesitationProbability);
      for (DesignMatrix.FixedTermLayout fixedTerm : design.getFixedTerms()) {
        int index = fixedTerm.slot().index()[cells.getFirstItem(cell)];
        if (fixedTerm.term().isCellValueTerm() && index < design.getVariableCount()) {
          rowCounts[index] += n;
          state[index] += (eta[fixedTerm.slot().quantity()] - state[index]) * n / rowCounts[index];
        }
      }
    }
    PopulationParameterLayout population = model.getPopulationLayout();
    double[] populationValues = new double[population.getParameterCount()];
    population.fitCoefficientsToCells(state, populationValues);
    for (GroupCovariance.CovarianceLayout layout : population.getCovarianceLayouts()) {
      double sd = family.getQuantity(layout.termLayout().term().quantity()).initialGroupSd();
      for (int j = layout.firstSdIndex(); j < layout.firstSdIndex() + layout.getDimension(); j++) {
        populationValues[j] = sd * population.getEntries().get(j).typicalScale();
      }
    }
    population.computeCellValues(populationValues, state);
    return new ParameterPoint(populationValues, state);
  }

  /** Returns a draw from the Laplace approximation at the mode, in whitened coordinates. */
  static double[] sampleStandardNormal(int dimension, UniformRandomProvider random) {
    return ZigguratSampler.NormalizedGaussian.of(random).samples(dimension).toArray();
  }
}
