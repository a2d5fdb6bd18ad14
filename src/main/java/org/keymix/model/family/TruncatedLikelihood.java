package org.keymix.model.family;

import java.util.Arrays;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;

/**
 * An untruncated log-likelihood minus each row's log probability mass between the limits. The mass
 * depends on a group's shift of beta, so it is computed by group even where the rest is by stratum.
 */
final class TruncatedLikelihood implements Likelihood {
  private final Likelihood untruncated;
  private final DurationFamily.IntervalMass intervalMass;
  private final double minAccurateMass;
  private final int[] stratumIndices;
  private final double[] rowCounts;
  private final double[][] groupEta;
  private final double[] mass;
  private final double[][] massGradient;

  /** The derivative of the log-likelihood with respect to each group's mass. */
  private final double[] massWeights;

  /** {@code lower} and {@code upper} are on the scale of beta. */
  TruncatedLikelihood(
      Likelihood untruncated,
      DurationFamily family,
      double lower,
      double upper,
      RowGroups groups,
      Partition strata) {
    int groupCount = groups.getGroupCount();
    int quantityCount = family.getQuantities().size();
    this.untruncated = untruncated;
    intervalMass = family.createIntervalMass(lower, upper, groupCount);
    minAccurateMass = family.getMinAccurateMass();
    stratumIndices = new int[groupCount];
    Arrays.setAll(stratumIndices, strata::getPartIndex);
    rowCounts = new double[groupCount];
    Arrays.setAll(rowCounts, groups::getRowCount);
    groupEta = new double[quantityCount][strata.getPartCount() < groupCount ? groupCount : 0];
    mass = new double[groupCount];
    massGradient = new double[quantityCount][groupCount];
    massWeights = new double[groupCount];
  }

  @Override
  public double computeLogLikelihood(double[][] eta, double[][] gradient) {
    int shiftIndex = massGradient.length;
    boolean hasShifts = eta.length > shiftIndex;
    intervalMass.computeMass(hasShifts ? computeGroupPredictors(eta) : eta, mass, massGradient);
    double logLikelihood = untruncated.computeLogLikelihood(eta, gradient) - computeLogNormaliser();
    for (int q = 0; q < massGradient.length; q++) {
      if (hasShifts) {
        addStratumGradient(massGradient[q], gradient[q]);
      } else {
        addGroupGradient(massGradient[q], gradient[q]);
      }
    }
    if (hasShifts) {
      addGroupGradient(massGradient[0], gradient[shiftIndex]);
    }
    return logLikelihood;
  }

  private double[][] computeGroupPredictors(double[][] eta) {
    for (int q = 0; q < groupEta.length; q++) {
      double[] source = eta[q];
      double[] target = groupEta[q];
      for (int g = 0; g < target.length; g++) {
        target[g] = source[stratumIndices[g]];
      }
    }
    Vectors.addScaled(groupEta[0], 1, eta[groupEta.length], groupEta[0]);
    return groupEta;
  }

  /**
   * Returns the sum of the rows' log masses, and writes {@code massWeights}. A mass dominated by
   * rounding error could create a spurious mode, so the result is then positive infinity.
   */
  private double computeLogNormaliser() {
    double total = 0;
    for (int g = 0; g < mass.length; g++) {
      total +=
          mass[g] > minAccurateMass ? rowCounts[g] * Math.log(mass[g]) : Double.POSITIVE_INFINITY;
      massWeights[g] = -rowCounts[g] / mass[g];
    }
    return total;
  }

  private void addGroupGradient(double[] derivative, double[] gradient) {
    for (int g = 0; g < derivative.length; g++) {
      gradient[g] += massWeights[g] * derivative[g];
    }
  }

  private void addStratumGradient(double[] derivative, double[] gradient) {
    for (int g = 0; g < derivative.length; ) {
      int stratum = stratumIndices[g];
      double sum = 0;
      for (; g < derivative.length && stratumIndices[g] == stratum; g++) {
        sum += massWeights[g] * derivative[g];
      }
      gradient[stratum] += sum;
    }
  }
}
