package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;
import static org.keymix.model.mixture.MixtureFamily.GAP;
import static org.keymix.model.mixture.MixtureFamily.THETA;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.family.DerivedQuantity.Display;
import org.keymix.model.family.DerivedQuantity.Unit;
import org.keymix.model.family.DurationFamily;
import org.keymix.model.family.Link;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.family.Quantity;
import org.keymix.model.family.Quantity.Scope;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;
import org.keymix.util.ListTransforms;

/**
 * (1 - p) [(1 - r) fluent + r fast] + p hesitant, with logit r = rho and the other quantities as in
 * {@link MixtureFamily}. The fast component is a gamma distribution with shape 2 and mean
 * exp(beta). On the log scale its lower tail is exponential, so it accounts for overlapping key
 * presses and slips, for which a log-normal's is too light.
 */
public final class RobustMixtureFamily implements DurationFamily {
  static final int RHO = GAP + 1;

  public static final DerivedQuantity OVERLAP_PROBABILITY =
      new DerivedQuantity(
          "overlap_probability",
          List.of("rho"),
          eta -> VectorKernels.computeLogistic(eta[RHO]),
          Display.withoutContrasts("Overlap probability", Unit.PROBABILITY));

  private static final MixtureFamily TWO_COMPONENTS = new MixtureFamily();
  private static final List<Quantity> QUANTITIES =
      ListTransforms.appendElement(
          TWO_COMPONENTS.getQuantities(),
          new Quantity("rho", Link.IDENTITY, false, Scope.ALL_CELLS, 0.5));
  private static final double INITIAL_RHO = -3.5;
  private static final double LOG_TWO = Math.log(2);

  /**
   * Above this product of a limit and the rate, the fast component's tail probability is
   * negligible.
   */
  private static final double MAX_LIMIT_RATIO = 200;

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
    return ListTransforms.appendElement(TWO_COMPONENTS.getDerivedQuantities(), OVERLAP_PROBABILITY);
  }

  @Override
  public Optional<MixtureDescription> describeMixture(boolean tiedSigmas) {
    return TWO_COMPONENTS
        .describeMixture(tiedSigmas)
        .map(description ->
            new MixtureDescription(
                description.distribution(),
                description.quantities()
                    + " To these we added a fast component, a gamma distribution with shape 2 and the mean exp(β), for very short intervals, such as those of overlapping key presses. Among the intervals that were not hesitations, the logit of its probability (the overlap probability) was rho.",
                description.formulas()));
  }

  /** Writes the fast component's rate per ms, 2 exp(-beta). */
  static void computeRate(double[] beta, double[] rate) {
    for (int i = 0; i < rate.length; i++) {
      rate[i] = LOG_TWO - beta[i];
    }
    VectorKernels.computeExp(rate, rate, rate.length);
  }

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    // Renormalised to sum to 1, the two log-normals have the log odds theta - log(1 - r).
    double[] logNormalsEta = eta.clone();
    logNormalsEta[THETA] += VectorKernels.computeSoftplus(eta[RHO]);
    double logFastWeight =
        -VectorKernels.computeSoftplus(eta[THETA]) - VectorKernels.computeSoftplus(-eta[RHO]);
    double logRate = LOG_TWO - eta[BETA];
    double fastTerm = logFastWeight + 2 * logRate + Math.log(y) - y * Math.exp(logRate);
    double logNormalsTerm =
        Math.log(-Math.expm1(logFastWeight))
            + TWO_COMPONENTS.computeLogDensity(y, trials, logNormalsEta);
    return logNormalsTerm + VectorKernels.computeSoftplus(fastTerm - logNormalsTerm);
  }

  @Override
  public PointwiseDensity createPointwiseDensity(double[][] eta, double trials) {
    return new RobustPointwiseDensity(eta);
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    if (random.nextDouble() < VectorKernels.computeLogistic(eta[THETA])) {
      return MixtureFamily.drawHesitation(eta, random);
    }
    if (random.nextDouble() < VectorKernels.computeLogistic(eta[RHO])) {
      return Math.exp(eta[BETA]) * ZigguratSampler.Exponential.of(random).samples(2).sum() / 2;
    }
    return MixtureFamily.drawFluentInterval(eta, random);
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    return new MixtureStatistics(groups, maxNodeCount, /* hasFastComponent= */ true);
  }

  @Override
  public IntervalMass createIntervalMass(double lower, double upper, int size) {
    return new RobustMass(
        TWO_COMPONENTS.createIntervalMass(lower, upper, size), lower, upper, size);
  }

  /**
   * Weights the mass of the renormalised log-normals by 1 - w, and the fast mass by w = (1 - p) r.
   */
  private static final class RobustMass implements IntervalMass {
    private final IntervalMass logNormalsMass;
    private final FastTail lowerTail;
    private final FastTail upperTail;
    private final double[][] logNormalsEta = new double[RHO][];
    private final double[] logNormalsTheta;
    private final double[] rate;
    private final double[] hesitationProbability;
    private final double[] overlapProbability;
    private final double[] fastWeight;

    RobustMass(IntervalMass logNormalsMass, double lower, double upper, int size) {
      this.logNormalsMass = logNormalsMass;
      lowerTail = new FastTail(Math.exp(lower), new double[size], new double[size]);
      upperTail = new FastTail(Math.exp(upper), new double[size], new double[size]);
      logNormalsTheta = new double[size];
      rate = new double[size];
      hesitationProbability = new double[size];
      overlapProbability = new double[size];
      fastWeight = new double[size];
    }

    @Override
    public void computeMass(double[][] eta, double[] mass, double[][] gradient) {
      updateWeights(eta);
      System.arraycopy(eta, 0, logNormalsEta, 0, RHO);
      logNormalsEta[THETA] = logNormalsTheta;
      logNormalsMass.computeMass(logNormalsEta, mass, gradient);
      for (int q = 0; q < RHO; q++) {
        OverlapTerm.multiplyByComplement(gradient[q], fastWeight, mass.length);
      }
      computeRate(eta[BETA], rate);
      lowerTail.updateFromRate(rate);
      upperTail.updateFromRate(rate);
      for (int i = 0; i < mass.length; i++) {
        double r = overlapProbability[i];
        double w = fastWeight[i];
        double change = w * (lowerTail.computeMass(i) - upperTail.computeMass(i) - mass[i]);
        gradient[BETA][i] +=
            w * (lowerTail.computeBetaGradient(i) - upperTail.computeBetaGradient(i));
        gradient[RHO][i] = r * gradient[THETA][i] + (1 - r) * change;
        gradient[THETA][i] -= hesitationProbability[i] * change;
        mass[i] += change;
      }
    }

    private void updateWeights(double[][] eta) {
      int size = fastWeight.length;
      VectorKernels.computeSoftplus(eta[THETA], fastWeight, hesitationProbability, size);
      VectorKernels.computeSoftplus(eta[RHO], logNormalsTheta, overlapProbability, size);
      Vectors.addScaled(logNormalsTheta, 1, eta[THETA], logNormalsTheta);
      System.arraycopy(overlapProbability, 0, fastWeight, 0, size);
      OverlapTerm.multiplyByComplement(fastWeight, hesitationProbability, size);
    }
  }

  /**
   * The fast component's mass above {@code limit} ms, (1 - z) exp(z).
   *
   * @param z minus the product of {@code limit} and the rate
   */
  private record FastTail(double limit, double[] z, double[] expZ) {
    void updateFromRate(double[] rate) {
      for (int i = 0; i < rate.length; i++) {
        z[i] = -Math.min(limit * rate[i], MAX_LIMIT_RATIO);
      }
      VectorKernels.computeExp(z, expZ, rate.length);
    }

    double computeMass(int index) {
      return (1 - z[index]) * expZ[index];
    }

    double computeBetaGradient(int index) {
      return z[index] * z[index] * expZ[index];
    }
  }

  @Override
  public double getMinAccurateMass() {
    return TWO_COMPONENTS.getMinAccurateMass();
  }

  @Override
  public String validateResponse(double y, double trials) {
    return TWO_COMPONENTS.validateResponse(y, trials);
  }

  @Override
  public double applyLink(double y, double trials) {
    return TWO_COMPONENTS.applyLink(y, trials);
  }

  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    double[] eta =
        Arrays.copyOf(
            TWO_COMPONENTS.computeInitialPredictors(mean, sd, hesitationProbability), RHO + 1);
    eta[RHO] = INITIAL_RHO;
    return eta;
  }
}
