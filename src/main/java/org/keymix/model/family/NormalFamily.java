package org.keymix.model.family;

import java.util.List;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.math.Partition;
import org.keymix.math.VectorKernels;
import org.keymix.model.family.DerivedQuantity.Display;
import org.keymix.model.family.DerivedQuantity.Scale;

/** N(beta, sigma) of the interval, or of its log. The predictors are beta and log sigma. */
public record NormalFamily(boolean logarithmic) implements DurationFamily {
  public static final NormalFamily GAUSSIAN = new NormalFamily(false);
  public static final NormalFamily LOGNORMAL = new NormalFamily(true);
  public static final double LOG_SQRT_TWO_PI = 0.5 * Math.log(2 * Math.PI);

  @Override
  public List<Quantity> getQuantities() {
    return List.of(Quantity.BETA, Quantity.SIGMA);
  }

  @Override
  public Link getResponseLink() {
    return logarithmic ? Link.LOG : Link.IDENTITY;
  }

  @Override
  public List<DerivedQuantity> getDerivedQuantities() {
    return List.of(
        new DerivedQuantity(
            logarithmic ? "median_ms" : "mean_ms",
            List.of("beta"),
            eta -> applyInverseLink(eta[0]),
            logarithmic
                ? Display.ofInterval("Median interval", Scale.LOG, "intervals were")
                : Display.ofInterval("Mean interval", Scale.MILLISECONDS, "intervals were")));
  }

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    double z = (applyLink(y, trials) - eta[0]) / Math.exp(eta[1]);
    return computeLogConstant(applyLink(y, trials)) - eta[1] - 0.5 * z * z;
  }

  @Override
  public PointwiseDensity createPointwiseDensity(double[][] eta, double trials) {
    double[] mean = eta[0];
    double[] logSigma = eta[1];
    double[] precision = new double[mean.length];
    computePrecision(logSigma, precision);
    return (y, out) -> computeLogDensities(applyLink(y, trials), mean, logSigma, precision, out);
  }

  /**
   * Writes the log density at each draw to {@code out}, for a response that is {@code x} on the
   * link scale.
   */
  public void computeLogDensities(
      double x, double[] mean, double[] logSigma, double[] precision, double[] out) {
    double constant = computeLogConstant(x);
    for (int i = 0; i < mean.length; i++) {
      double deviation = x - mean[i];
      out[i] = constant - logSigma[i] - 0.5 * precision[i] * deviation * deviation;
    }
  }

  /** Writes 1 / sigma^2. */
  public static void computePrecision(double[] logSigma, double[] precision) {
    for (int i = 0; i < precision.length; i++) {
      precision[i] = -2 * logSigma[i];
    }
    VectorKernels.computeExp(precision, precision, precision.length);
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    return drawResponse(eta[0], Math.exp(eta[1]), random);
  }

  public double drawResponse(double mean, double sigma, UniformRandomProvider random) {
    return applyInverseLink(mean + sigma * ZigguratSampler.NormalizedGaussian.of(random).sample());
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    GroupMoments moments = GroupMoments.of(groups, this::applyLink);
    return new SufficientStatistics() {
      @Override
      public Likelihood createGroupLikelihood() {
        return new NormalLikelihood(
            moments, computeLogConstant(moments), Partition.ofSingletons(groups.getGroupCount()));
      }

      @Override
      public Optional<Likelihood> createStratumLikelihood(Partition strata) {
        return Optional.of(new NormalLikelihood(moments, computeLogConstant(moments), strata));
      }
    };
  }

  /** Returns the term of the log-likelihood that is constant in the parameters. */
  public double computeLogConstant(GroupMoments moments) {
    double sum = 0;
    for (int group = 0; group < moments.size().length; group++) {
      sum += moments.size()[group] * computeLogConstant(moments.mean()[group]);
    }
    return sum;
  }

  // The Jacobian -log(iki) puts the log-normal on the millisecond scale.
  private double computeLogConstant(double x) {
    return -LOG_SQRT_TWO_PI - (logarithmic ? x : 0);
  }

  @Override
  public IntervalMass createIntervalMass(double lower, double upper, int size) {
    NormalMass normalMass = new NormalMass(lower, upper, size);
    double[] precision = new double[size];
    return (eta, mass, gradient) -> {
      computePrecision(eta[1], precision);
      normalMass.computeMass(eta[0], precision, mass, gradient[0], gradient[1]);
    };
  }

  @Override
  public double getMinAccurateMass() {
    return 1e-280;
  }

  @Override
  public String validateResponse(double y, double trials) {
    return !Double.isFinite(y)
        ? "must be finite"
        : logarithmic && y <= 0 ? "must be above zero" : "";
  }

  @Override
  public double applyLink(double y, double trials) {
    return logarithmic ? Math.log(y) : y;
  }

  private double applyInverseLink(double x) {
    return logarithmic ? Math.exp(x) : x;
  }

  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    return new double[] {mean, Math.log(sd)};
  }

  @Override
  public double getVariancePower() {
    return 2;
  }

  @Override
  public double getBetaScale() {
    return logarithmic ? 1 : 500;
  }
}
