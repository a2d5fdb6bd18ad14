package org.keymix.posterior.writers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Estimate;

/**
 * The posterior of the correlation ρ between an outcome and a trait that is measured with error.
 *
 * <p>Given the conditions, trait and outcome are bivariate normal with SDs τ and s. The priors are
 * flat on ρ, τ, log s and the conditions' means. A measurement given the outcome y is then normal,
 * with slope k = ρ τ / s on y and variance ω² + the error variance, where ω² = τ² (1 − ρ²). The
 * means are integrated analytically, and z = atanh ρ, log ω and log s on a grid, where k = ω
 * sinh(z) / s.
 */
public final class CorrelationPosterior {
  /** The SD of the normal prior that evidence against a correlation must also hold under. */
  public static final double TYPICAL_CORRELATION_SD = 0.3;

  private static final double MAX_FISHER_Z = 5;
  private static final double MIN_LOG_RELATIVE_SD = -10;
  private static final double MAX_LOG_RELATIVE_SD = 4;
  private static final int OUTCOME_SD_HALF_NODE_COUNT = 14;
  private static final double NEGLIGIBLE_LOG_DENSITY = -40;

  private final double step;

  /** The posterior mass of each node of z. The central node is zero. */
  private final double[] masses;

  /** At one ω, the log density is {@code logDensity + xy k − yy k² / 2}. */
  private record ResidualSdNode(double sd, double logDensity, double xy, double yy) {
    double computeMaxLogDensity() {
      return logDensity + xy * xy / (2 * yy);
    }
  }

  /** {@code outcome} has no missing value, and one value per element of {@code scores}. */
  CorrelationPosterior(JointMeasurement.TraitScores scores, OutcomeData outcome) {
    // The posterior SD of z is at least about 1 / sqrt(n).
    step = Math.min(0.02, 0.25 / Math.sqrt(scores.values().length));
    masses = new double[2 * (int) (MAX_FISHER_Z / step) + 1];
    ResidualSums sums =
        ResidualSums.computeSums(outcome.conditionShares(), scores.values(), outcome.values());
    int degreesOfFreedom = scores.values().length - sums.rank();
    List<ResidualSdNode> nodes =
        computeResidualSdNodes(sums, degreesOfFreedom, scores.errorVariance());
    double maxLogDensity =
        nodes.stream().mapToDouble(ResidualSdNode::computeMaxLogDensity).max().orElseThrow();
    nodes.removeIf(node -> node.computeMaxLogDensity() - maxLogDensity < NEGLIGIBLE_LOG_DENSITY);

    double sampleSd = Math.sqrt(sums.yy() / degreesOfFreedom);
    for (int j = -OUTCOME_SD_HALF_NODE_COUNT; j <= OUTCOME_SD_HALF_NODE_COUNT; j++) {
      double logRatio = 0.5 * j / Math.sqrt(2.0 * degreesOfFreedom);
      double logWeight = -degreesOfFreedom * (logRatio + Math.expm1(-2 * logRatio) / 2);
      addMasses(nodes, sampleSd * Math.exp(logRatio), logWeight - maxLogDensity);
    }
    double total = Arrays.stream(masses).sum();
    Arrays.setAll(masses, i -> masses[i] / total);
  }

  private void addMasses(List<ResidualSdNode> nodes, double outcomeSd, double logWeight) {
    for (int i = 0; i < masses.length; i++) {
      double slopePerSd = Math.sinh(getFisherZ(i)) / outcomeSd;
      double sum = 0;
      for (ResidualSdNode node : nodes) {
        double slope = node.sd * slopePerSd;
        double logDensity = logWeight + node.logDensity + slope * (node.xy - slope * node.yy / 2);
        if (logDensity > NEGLIGIBLE_LOG_DENSITY) {
          sum += Math.exp(logDensity);
        }
      }
      // dρ dτ = dz dω / cosh z.
      masses[i] += sum / Math.cosh(getFisherZ(i));
    }
  }

  private static List<ResidualSdNode> computeResidualSdNodes(
      ResidualSums sums, int degreesOfFreedom, double errorVariance) {
    double scale = Math.sqrt(sums.xx() / degreesOfFreedom + errorVariance);
    double logStep = Math.min(0.1, 0.5 / Math.sqrt(degreesOfFreedom));
    List<ResidualSdNode> nodes = new ArrayList<>();
    for (double logSd = MIN_LOG_RELATIVE_SD; logSd < MAX_LOG_RELATIVE_SD; logSd += logStep) {
      double sd = scale * Math.exp(logSd);
      double variance = sd * sd + errorVariance;
      double logDensity =
          logSd - (degreesOfFreedom * Math.log(variance) + sums.xx() / variance) / 2;
      nodes.add(new ResidualSdNode(sd, logDensity, sums.xy() / variance, sums.yy() / variance));
    }
    return nodes;
  }

  private double getFisherZ(int index) {
    int offset = index - masses.length / 2;
    return offset * step;
  }

  private double computeExpectation(DoubleUnaryOperator function) {
    double sum = 0;
    for (int i = 0; i < masses.length; i++) {
      sum += masses[i] * function.applyAsDouble(Math.tanh(getFisherZ(i)));
    }
    return sum;
  }

  private double computeQuantile(double probability) {
    int index = 0;
    double remainder = probability;
    while (remainder > masses[index]) {
      remainder -= masses[index++];
    }
    return Math.tanh(getFisherZ(index) + step * (remainder / masses[index] - 0.5));
  }

  Estimate summariseCorrelation() {
    double mean = computeExpectation(rho -> rho);
    return new Estimate(
        mean,
        Math.sqrt(computeExpectation(rho -> (rho - mean) * (rho - mean))),
        computeQuantile(0.025),
        computeQuantile(0.975));
  }

  /** Returns the Savage-Dickey ratio under the uniform prior. */
  BayesFactor computeBayesFactor() {
    return reweightBayesFactor(_ -> 0.5);
  }

  /** Returns the ratio under a normal prior, whose mass beyond ±1 (0.1%) is ignored. */
  BayesFactor computeTypicalBayesFactor() {
    return reweightBayesFactor(rho ->
        Math.exp(-0.5 * Math.pow(rho / TYPICAL_CORRELATION_SD, 2))
            / (TYPICAL_CORRELATION_SD * Math.sqrt(2 * Math.PI)));
  }

  private BayesFactor reweightBayesFactor(DoubleUnaryOperator priorDensity) {
    double value = computeExpectation(priorDensity) * step / masses[masses.length / 2];
    return value < BayesFactor.MAX_REPORTED_VALUE
        ? new BayesFactor(value, false, 0)
        : new BayesFactor(BayesFactor.MAX_REPORTED_VALUE, true, 0);
  }
}
