package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.GAP;
import static org.keymix.model.mixture.MixtureFamily.SIGMA;

import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.family.Quantity;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;

/** A mixture whose components have the SDs sigma - d and sigma + d. The quantity gap holds d. */
public record TiedSigmasFamily(GroupedFamily untiedFamily) implements GroupedFamily {
  private static final double LOG_TWO = Math.log(2);

  /** The initial log d, chosen below any plausible log sigma. */
  private static final double INITIAL_LOG_GAP = Math.log(0.01);

  /** Returns the predictors of {@code untiedFamily}; its log sigma is NaN where d exceeds sigma. */
  static double[] toUntiedPredictors(double[] eta) {
    double[] untied = eta.clone();
    untied[SIGMA] = computeLogDifference(eta[SIGMA], eta[GAP]);
    untied[GAP] += LOG_TWO;
    return untied;
  }

  private static double[][] toUntiedPredictors(double[][] eta, double[] sigma, double[] gap) {
    for (int i = 0; i < sigma.length; i++) {
      sigma[i] = computeLogDifference(eta[SIGMA][i], eta[GAP][i]);
      gap[i] = eta[GAP][i] + LOG_TWO;
    }
    double[][] untied = eta.clone();
    untied[SIGMA] = sigma;
    untied[GAP] = gap;
    return untied;
  }

  private static double computeLogDifference(double logSigma, double logD) {
    return logSigma + Math.log(1 - Math.exp(logD - logSigma));
  }

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    return untiedFamily.computeLogDensity(y, trials, toUntiedPredictors(eta));
  }

  @Override
  public PointwiseDensity createPointwiseDensity(double[][] eta, double trials) {
    return untiedFamily.createPointwiseDensity(
        toUntiedPredictors(eta, new double[eta[0].length], new double[eta[0].length]), trials);
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    return untiedFamily.simulateResponse(trials, toUntiedPredictors(eta), random);
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    return untiedFamily
        .computeSufficientStatistics(groups, maxNodeCount)
        .wrapLikelihoods(
            groups.getGroupCount(),
            (untied, strata) -> createTiedLikelihood(untied, strata.getPartCount()));
  }

  private static Likelihood createTiedLikelihood(Likelihood untied, int size) {
    double[] sigma = new double[size];
    double[] gap = new double[size];
    return (eta, gradient) -> {
      double logLikelihood =
          untied.computeLogLikelihood(toUntiedPredictors(eta, sigma, gap), gradient);
      for (int g = 0; g < size; g++) {
        double fluentLogSdGradient = gradient[SIGMA][g];
        gradient[SIGMA][g] = fluentLogSdGradient * Math.exp(eta[SIGMA][g] - sigma[g]);
        gradient[GAP][g] += fluentLogSdGradient - gradient[SIGMA][g];
      }
      return logLikelihood;
    };
  }

  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    double[] eta = untiedFamily.computeInitialPredictors(mean, sd, hesitationProbability);
    eta[SIGMA] = Math.log(sd);
    eta[GAP] = INITIAL_LOG_GAP;
    return eta;
  }

  @Override
  public List<Quantity> getQuantities() {
    return untiedFamily.getQuantities();
  }

  @Override
  public List<DerivedQuantity> getDerivedQuantities() {
    return untiedFamily.getDerivedQuantities();
  }

  @Override
  public String validateResponse(double y, double trials) {
    return untiedFamily.validateResponse(y, trials);
  }

  @Override
  public double applyLink(double y, double trials) {
    return untiedFamily.applyLink(y, trials);
  }

  @Override
  public GroupedFamily getUntruncatedFamily() {
    return new TiedSigmasFamily(untiedFamily.getUntruncatedFamily());
  }
}
