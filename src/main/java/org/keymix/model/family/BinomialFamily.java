package org.keymix.model.family;

import java.util.List;
import org.apache.commons.numbers.gamma.LogGamma;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.keymix.math.Partition;
import org.keymix.math.VectorKernels;
import org.keymix.model.family.DerivedQuantity.Display;
import org.keymix.model.family.DerivedQuantity.Scale;
import org.keymix.model.family.DerivedQuantity.Unit;
import org.keymix.table.NumberSyntax;

/** Successes out of trials, with logit probability beta. */
public final class BinomialFamily implements CountFamily {
  @Override
  public List<Quantity> getQuantities() {
    return List.of(Quantity.BETA);
  }

  @Override
  public Link getResponseLink() {
    return Link.LOGIT;
  }

  @Override
  public boolean requiresTrials() {
    return true;
  }

  @Override
  public List<DerivedQuantity> getDerivedQuantities() {
    return List.of(
        new DerivedQuantity(
            "probability",
            List.of("beta"),
            eta -> VectorKernels.computeLogistic(eta[0]),
            new Display(
                "Probability",
                Unit.PROBABILITY,
                "beta",
                Scale.LOGIT,
                "the probability was",
                "higher")));
  }

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    return computeLogBinomialCoefficient(y, trials)
        + y * eta[0]
        - trials * VectorKernels.computeSoftplus(eta[0]);
  }

  private static double computeLogBinomialCoefficient(double y, double trials) {
    return LogGamma.value(trials + 1) - LogGamma.value(y + 1) - LogGamma.value(trials - y + 1);
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    return BinomialDistribution.of((int) trials, VectorKernels.computeLogistic(eta[0]))
        .createSampler(random)
        .sample();
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    GroupMoments successes = GroupMoments.of(groups, (y, trials) -> y);
    GroupMoments logBinomialCoefficients =
        GroupMoments.of(groups, BinomialFamily::computeLogBinomialCoefficient)
            .poolByPartition(Partition.ofSinglePart(groups.getGroupCount()));
    return () -> {
      double[] softplus = new double[groups.getGroupCount()];
      double[] probability = new double[groups.getGroupCount()];
      return (eta, gradient) -> {
        VectorKernels.computeSoftplus(eta[0], softplus, probability, softplus.length);
        double logLikelihood =
            logBinomialCoefficients.size()[0] * logBinomialCoefficients.mean()[0];
        for (int g = 0; g < softplus.length; g++) {
          logLikelihood +=
              groups.getRowCount(g)
                  * (successes.mean()[g] * eta[0][g] - groups.getTrialCount(g) * softplus[g]);
          gradient[0][g] =
              groups.getRowCount(g)
                  * (successes.mean()[g] - groups.getTrialCount(g) * probability[g]);
        }
        return logLikelihood;
      };
    };
  }

  @Override
  public String validateResponse(double y, double trials) {
    return CountFamily.isCount(y) && CountFamily.isCount(trials) && y <= trials
        ? ""
        : "must be an integer from 0 to the number of trials, which is "
            + NumberSyntax.formatPlain(trials);
  }

  @Override
  public double applyLink(double y, double trials) {
    return Math.log((y + 0.5) / (trials - y + 0.5));
  }

  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    return new double[] {mean};
  }
}
