package org.keymix.model.family;

import java.util.List;
import org.apache.commons.numbers.gamma.LogGamma;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.statistics.distribution.GammaDistribution;
import org.apache.commons.statistics.distribution.PoissonDistribution;
import org.keymix.math.LogRisingFactorial;
import org.keymix.math.Partition;
import org.keymix.math.VectorKernels;
import org.keymix.model.family.DerivedQuantity.Display;
import org.keymix.model.family.DerivedQuantity.Scale;
import org.keymix.model.family.DerivedQuantity.Unit;

/** Counts with log mean beta and variance mu + mu^2 / shape. The second predictor is log shape. */
public final class NegativeBinomialFamily implements CountFamily {
  private static final Quantity SHAPE =
      new Quantity("shape", Link.LOG, false, Quantity.Scope.ALL_CELLS, 0.1);

  /** At this mean, a Poisson draw has a relative SD of 3e-5, so the rounded mean replaces it. */
  private static final double MAX_POISSON_MEAN = 1e9;

  @Override
  public List<Quantity> getQuantities() {
    return List.of(Quantity.BETA, SHAPE);
  }

  @Override
  public Link getResponseLink() {
    return Link.LOG;
  }

  @Override
  public List<DerivedQuantity> getDerivedQuantities() {
    return List.of(
        new DerivedQuantity(
            "count",
            List.of("beta"),
            eta -> Math.exp(eta[0]),
            new Display("Count", Unit.COUNT, "beta", Scale.LOG, "values were", "higher")));
  }

  @Override
  public double computeLogDensity(double y, double trials, double[] eta) {
    double shape = Math.exp(eta[1]);
    double logOdds = eta[0] - eta[1];
    LogRisingFactorial logRisingFactorial = new LogRisingFactorial();
    logRisingFactorial.setBase(shape);
    return logRisingFactorial.computeValue(y)
        - LogGamma.value(y + 1)
        + y * logOdds
        - (y + shape) * VectorKernels.computeSoftplus(logOdds);
  }

  @Override
  public double simulateResponse(double trials, double[] eta, UniformRandomProvider random) {
    double shape = Math.exp(eta[1]);
    double mean =
        GammaDistribution.of(shape, 1).createSampler(random).sample() * Math.exp(eta[0]) / shape;
    return mean > 0 && mean < MAX_POISSON_MEAN
        ? PoissonDistribution.of(mean).createSampler(random).sample()
        : Math.rint(mean);
  }

  @Override
  public SufficientStatistics computeSufficientStatistics(RowGroups groups, int maxNodeCount) {
    GroupMoments logFactorials =
        GroupMoments.of(groups, (y, trials) -> LogGamma.value(y + 1))
            .poolByPartition(Partition.ofSinglePart(groups.getGroupCount()));
    double constant = -logFactorials.size()[0] * logFactorials.mean()[0];
    return () -> {
      LogRisingFactorial logRisingFactorial = new LogRisingFactorial();
      return (eta, gradient) -> {
        double logLikelihood = constant;
        for (int g = 0; g < groups.getGroupCount(); g++) {
          if (g == 0 || eta[1][g] != eta[1][g - 1]) {
            logRisingFactorial.setBase(Math.exp(eta[1][g]));
          }
          double shape = logRisingFactorial.getBase();
          double logOdds = eta[0][g] - eta[1][g];
          double odds = Math.exp(logOdds);
          double softplus = Math.log1p(odds);
          double[] values = groups.getDistinctValues(g);
          double[] counts = groups.getValueCounts(g);
          double sum = 0;
          double shapeGradient = 0;
          for (int i = 0; i < values.length; i++) {
            logLikelihood += counts[i] * logRisingFactorial.computeValue(values[i]);
            sum += counts[i] * values[i];
            shapeGradient += counts[i] * (logRisingFactorial.getLastDerivative() - softplus);
          }
          double sumPlusShapes = sum + groups.getRowCount(g) * shape;
          logLikelihood += sum * logOdds - sumPlusShapes * softplus;
          gradient[0][g] = sum - sumPlusShapes * odds / (1 + odds);
          gradient[1][g] = shape * shapeGradient - gradient[0][g];
        }
        return logLikelihood;
      };
    };
  }

  @Override
  public String validateResponse(double y, double trials) {
    return CountFamily.isCount(y) ? "" : "must be a non-negative integer";
  }

  @Override
  public double applyLink(double y, double trials) {
    return Math.log(y + 0.5);
  }

  @Override
  public double getVariancePower() {
    return -1;
  }

  @Override
  public double[] computeInitialPredictors(double mean, double sd, double hesitationProbability) {
    return new double[] {mean, -2 * Math.log(sd)};
  }
}
