package org.keymix.model.family;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.math.Vectors;
import org.keymix.model.ModelSpec;

/**
 * A family whose density is renormalised to the trimming limits, which corrects for the trimmed
 * rows.
 */
public record TruncatedFamily(DurationFamily baseFamily, ModelSpec.Limits limits)
    implements GroupedFamily {
  private static final int MAX_REJECTION_COUNT = 10_000;

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    double[][] column = Arrays.stream(eta).mapToObj(x -> new double[] {x}).toArray(double[][]::new);
    return baseFamily.computeLogDensity(y, trials, eta) - computeLogMass(column)[0];
  }

  private double[] computeLogMass(double[][] eta) {
    double[] mass = new double[eta[0].length];
    baseFamily
        .createIntervalMass(computeLinkedLowerLimit(), computeLinkedUpperLimit(), mass.length)
        .computeMass(eta, mass, new double[eta.length][mass.length]);
    for (int i = 0; i < mass.length; i++) {
      mass[i] = Math.log(mass[i]);
    }
    return mass;
  }

  @Override
  public PointwiseDensity createPointwiseDensity(double[][] eta, double trials) {
    PointwiseDensity untruncated = baseFamily.createPointwiseDensity(eta, trials);
    double[] logMass = computeLogMass(eta);
    return new PointwiseDensity() {
      @Override
      public void computeLogDensities(double y, double[] out) {
        untruncated.computeLogDensities(y, out);
        Vectors.addScaled(out, -1, logMass, out);
      }

      @Override
      public void computeHesitationProbabilities(double y, double[] out) {
        untruncated.computeHesitationProbabilities(y, out);
      }

      @Override
      public void computeComponentProbabilities(double y, double[] hesitant, double[] fast) {
        untruncated.computeComponentProbabilities(y, hesitant, fast);
      }
    };
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    double lower = computeLinkedLowerLimit();
    double upper = computeLinkedUpperLimit();
    return baseFamily
        .computeSufficientStatistics(groups, maxNodeCount)
        .wrapLikelihoods(
            groups.getGroupCount(),
            (untruncated, strata) ->
                new TruncatedLikelihood(untruncated, baseFamily, lower, upper, groups, strata));
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    double y = baseFamily.simulateResponse(trials, eta, random);
    for (int rejectionCount = 0;
        rejectionCount < MAX_REJECTION_COUNT && !isWithinLimits(y);
        rejectionCount++) {
      y = baseFamily.simulateResponse(trials, eta, random);
    }
    // If every draw is rejected, clamp to the nearer limit.
    return Math.clamp(y, limits.lower(), limits.upper());
  }

  @Override
  public String validateResponse(double y, double trials) {
    return isWithinLimits(y)
        ? baseFamily.validateResponse(y, trials)
        : "must lie between the trimming limits";
  }

  private boolean isWithinLimits(double y) {
    return y > limits.lower() && y < limits.upper();
  }

  private double computeLinkedLowerLimit() {
    double lower = baseFamily.applyLink(limits.lower(), 1);
    return Double.isNaN(lower) ? Double.NEGATIVE_INFINITY : lower;
  }

  private double computeLinkedUpperLimit() {
    return baseFamily.applyLink(limits.upper(), 1);
  }

  @Override
  public List<Quantity> getQuantities() {
    return baseFamily.getQuantities();
  }

  @Override
  public List<DerivedQuantity> getDerivedQuantities() {
    return baseFamily.getDerivedQuantities();
  }

  @Override
  public double applyLink(double y, double trials) {
    return baseFamily.applyLink(y, trials);
  }

  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    return baseFamily.computeInitialPredictors(mean, sd, hesitationProbability);
  }

  @Override
  public double getBetaScale() {
    return baseFamily.getBetaScale();
  }

  @Override
  public GroupedFamily getUntruncatedFamily() {
    return baseFamily;
  }
}
