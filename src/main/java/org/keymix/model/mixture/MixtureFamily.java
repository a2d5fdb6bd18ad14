package org.keymix.model.mixture;

import static org.keymix.model.family.NormalFamily.LOGNORMAL;

import java.util.List;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.family.DerivedQuantity.Display;
import org.keymix.model.family.DerivedQuantity.Scale;
import org.keymix.model.family.DerivedQuantity.Unit;
import org.keymix.model.family.DurationFamily;
import org.keymix.model.family.Link;
import org.keymix.model.family.NormalMass;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.family.Quantity;
import org.keymix.model.family.Quantity.Scope;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;

/**
 * (1 - p) LogN(beta, sigma) + p LogN(beta + delta, sigma + gap), with logit p = theta. The
 * predictors of delta, sigma and gap are their logs.
 */
public final class MixtureFamily implements DurationFamily {
  static final int BETA = 0;
  static final int DELTA = 1;
  static final int THETA = 2;
  static final int SIGMA = 3;
  static final int GAP = 4;

  public static final DerivedQuantity FLUENT_INTERVAL =
      new DerivedQuantity(
          "fluent_ms",
          List.of("beta"),
          eta -> Math.exp(eta[BETA]),
          Display.ofInterval("Fluent interval", Scale.LOG, "fluent intervals were"));
  public static final DerivedQuantity SLOWDOWN =
      new DerivedQuantity(
          "slowdown_ms",
          List.of("beta", "delta"),
          eta -> Math.exp(computeHesitantMean(eta)) - Math.exp(eta[BETA]),
          new Display(
              "Slowdown",
              Unit.MILLISECONDS,
              "delta",
              Scale.LOG_RATIO,
              "the slowdown was",
              "proportionally larger"));
  public static final DerivedQuantity HESITATION_PROBABILITY =
      new DerivedQuantity(
          "hesitation_probability",
          List.of("theta"),
          eta -> VectorKernels.computeLogistic(eta[THETA]),
          new Display(
              "Hesitation probability",
              Unit.PROBABILITY,
              "theta",
              Scale.LOGIT,
              "hesitations were",
              "more frequent"));

  private static final List<Quantity> QUANTITIES =
      List.of(
          Quantity.BETA,
          new Quantity("delta", Link.LOG, true, Scope.HESITANT_CELLS, 0.1),
          new Quantity("theta", Link.IDENTITY, true, Scope.HESITANT_CELLS, 0.5),
          Quantity.SIGMA,
          new Quantity("gap", Link.LOG, false, Scope.SHARED_WITH_HESITANT_CELLS, 0.1));

  @Override
  public List<Quantity> getQuantities() {
    return QUANTITIES;
  }

  @Override
  public Link getResponseLink() {
    return Link.LOG;
  }

  @Override
  public List<DerivedQuantity> getDerivedQuantities() {
    return List.of(
        FLUENT_INTERVAL,
        new DerivedQuantity(
            "hesitant_ms",
            List.of("beta", "delta"),
            eta -> Math.exp(computeHesitantMean(eta)),
            Display.withoutContrasts("Hesitant interval", Unit.MILLISECONDS)),
        SLOWDOWN,
        HESITATION_PROBABILITY);
  }

  @Override
  public Optional<MixtureDescription> describeMixture(boolean tiedSigmas) {
    return Optional.of(
        new MixtureDescription(
            "mixture of two log-normal distributions",
            "On the log scale, fluent intervals had the mean β and the standard deviation %s, and hesitations had the mean β + δ and the standard deviation sigma + gap, with δ and gap above zero. The logit of the probability of a hesitation was θ."
                .formatted(tiedSigmas ? "sigma − gap" : "sigma"),
            "The formula for iki describes β. Group effects and covariates multiply δ, sigma and gap, which keeps them above zero."));
  }

  private static double computeHesitantMean(double[] eta) {
    return eta[BETA] + Math.exp(eta[DELTA]);
  }

  private static double computeHesitantSigma(double[] eta) {
    return Math.exp(eta[SIGMA]) + Math.exp(eta[GAP]);
  }

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    double fluentLogDensity =
        LOGNORMAL.computeLogDensity(y, trials, new double[] {eta[BETA], eta[SIGMA]})
            - VectorKernels.computeSoftplus(eta[THETA]);
    double hesitantLogDensity =
        LOGNORMAL.computeLogDensity(
                y,
                trials,
                new double[] {computeHesitantMean(eta), Math.log(computeHesitantSigma(eta))})
            - VectorKernels.computeSoftplus(-eta[THETA]);
    return Math.max(fluentLogDensity, hesitantLogDensity)
        + Math.log1p(Math.exp(-Math.abs(fluentLogDensity - hesitantLogDensity)));
  }

  @Override
  public PointwiseDensity createPointwiseDensity(double[][] eta, double trials) {
    int drawCount = eta[BETA].length;
    MixtureCoefficients coefficients = new MixtureCoefficients(drawCount);
    coefficients.updateFromPredictors(eta);
    double[] logOdds = new double[drawCount];
    double[] softplus = new double[drawCount];
    double[] logistic = new double[drawCount];
    return new PointwiseDensity() {
      @Override
      public void computeLogDensities(double y, double[] out) {
        double x = Math.log(y);
        coefficients.computeLogOdds(x, logOdds);
        VectorKernels.computeSoftplus(logOdds, softplus, logistic, drawCount);
        LOGNORMAL.computeLogDensities(
            x, eta[BETA], coefficients.fluentOffset, coefficients.fluentPrecision, out);
        for (int i = 0; i < drawCount; i++) {
          out[i] += softplus[i];
        }
      }

      @Override
      public void computeHesitationProbabilities(double y, double[] out) {
        coefficients.computeLogOdds(Math.log(y), logOdds);
        VectorKernels.computeSoftplus(logOdds, softplus, out, drawCount);
      }
    };
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    return random.nextDouble() < VectorKernels.computeLogistic(eta[THETA])
        ? drawHesitation(eta, random)
        : drawFluentInterval(eta, random);
  }

  static double drawHesitation(double[] eta, UniformRandomProvider random) {
    return LOGNORMAL.drawResponse(computeHesitantMean(eta), computeHesitantSigma(eta), random);
  }

  static double drawFluentInterval(double[] eta, UniformRandomProvider random) {
    return LOGNORMAL.drawResponse(eta[BETA], Math.exp(eta[SIGMA]), random);
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    return new MixtureStatistics(groups, maxNodeCount, /* hasFastComponent= */ false);
  }

  @Override
  public IntervalMass createIntervalMass(double lower, double upper, int size) {
    NormalMass normalMass = new NormalMass(lower, upper, size);
    MixtureCoefficients coefficients = new MixtureCoefficients(size);
    double[] hesitantMean = new double[size];
    double[] hesitantMass = new double[size];
    return (eta, mass, gradient) -> {
      coefficients.updateFromPredictors(eta);
      Vectors.addScaled(eta[BETA], 1, coefficients.delta, hesitantMean);
      normalMass.computeMass(
          eta[BETA], coefficients.fluentPrecision, mass, gradient[BETA], gradient[SIGMA]);
      normalMass.computeMass(
          hesitantMean,
          coefficients.hesitantPrecision,
          hesitantMass,
          gradient[DELTA],
          gradient[GAP]);
      combineComponents(coefficients, hesitantMass, mass, gradient);
    };
  }

  /**
   * Overwrites the fluent {@code mass} and the per-component {@code gradient} with those of the
   * mixture.
   */
  private static void combineComponents(
      MixtureCoefficients coefficients, double[] hesitantMass, double[] mass, double[][] gradient) {
    for (int i = 0; i < mass.length; i++) {
      double p = coefficients.hesitationProbability[i];
      double hesitantMeanGradient = p * gradient[DELTA][i];
      double hesitantLogSdGradient = p * gradient[GAP][i];
      gradient[BETA][i] = (1 - p) * gradient[BETA][i] + hesitantMeanGradient;
      gradient[DELTA][i] = hesitantMeanGradient * coefficients.delta[i];
      gradient[THETA][i] = p * (1 - p) * (hesitantMass[i] - mass[i]);
      gradient[SIGMA][i] =
          (1 - p) * gradient[SIGMA][i] + hesitantLogSdGradient * (1 - coefficients.gapFraction[i]);
      gradient[GAP][i] = hesitantLogSdGradient * coefficients.gapFraction[i];
      mass[i] = (1 - p) * mass[i] + p * hesitantMass[i];
    }
  }

  // The error of the hesitation probability is absolute, not relative.
  @Override
  public double getMinAccurateMass() {
    return 1e-8;
  }

  @Override
  public String validateResponse(double y, double trials) {
    return LOGNORMAL.validateResponse(y, trials);
  }

  @Override
  public double applyLink(double y, double trials) {
    return Math.log(y);
  }

  // Assumes that 40% of the variance is between components, and that the hesitant SD is twice the
  // fluent SD.
  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    double delta = sd * Math.sqrt(0.4 / (hesitationProbability * (1 - hesitationProbability)));
    double logSigma = Math.log(sd * Math.sqrt(0.6 / (1 + 3 * hesitationProbability)));
    return new double[] {
      mean - hesitationProbability * delta,
      Math.log(delta),
      Math.log(hesitationProbability / (1 - hesitationProbability)),
      logSigma,
      logSigma
    };
  }
}
