package org.keymix.model.mixture;

import org.keymix.math.VectorKernels;

/** The {@link OverlapTerm} at the nodes of a {@link QuadratureTile}. Not thread-safe. */
final class OverlapNodes {
  private final MixtureCoefficients coefficients;
  private final OverlapTerm overlap;

  // By node of the current tile. The slope is dt/dx.
  private final double[] shiftedResponses;
  private final double[] logOdds;
  private final double[] slope;
  private final double[] softplus;
  private final double[] nodeProbability;

  OverlapNodes(MixtureCoefficients coefficients, OverlapTerm overlap, int maxTileLength) {
    this.coefficients = coefficients;
    this.overlap = overlap;
    shiftedResponses = new double[maxTileLength];
    logOdds = new double[maxTileLength];
    slope = new double[maxTileLength];
    softplus = new double[maxTileLength];
    nodeProbability = new double[maxTileLength];
  }

  /** Returns the exponentials of the first {@code nodeCount} of {@code shiftedNodes}. */
  double[] computeShiftedResponses(double[] shiftedNodes, int nodeCount) {
    VectorKernels.computeExp(shiftedNodes, shiftedResponses, nodeCount);
    return shiftedResponses;
  }

  /** Computes t and its slope at the log intervals {@code x}, where {@code y} is exp(x). */
  void computeLogOdds(double[] x, double[] y, double[] beta, int firstStratum, int[] stratumEnds) {
    int k = 0;
    for (int i = 0; i < stratumEnds.length; i++) {
      int s = firstStratum + i;
      double mean = beta[s];
      double constant = overlap.getIntercept(s);
      double precision = coefficients.fluentPrecision[s];
      double stratumRate = overlap.getRate(s);
      for (int end = stratumEnds[i]; k < end; k++) {
        double d = x[k] - mean;
        double scaled = precision * d;
        double ratio = y[k] * stratumRate;
        logOdds[k] = constant - ratio + d * (2 + 0.5 * scaled);
        slope[k] = 2 + scaled - ratio;
      }
    }
  }

  /** Updates the two-component softplus and hesitation probability of each node to three. */
  void includeFastComponent(double[] mixtureSoftplus, double[] hesitationProbability, int n) {
    subtractInPlace(logOdds, mixtureSoftplus, n);
    VectorKernels.computeSoftplus(logOdds, softplus, nodeProbability, n);
    OverlapTerm.addInPlace(mixtureSoftplus, softplus, n);
    OverlapTerm.multiplyByComplement(hesitationProbability, nodeProbability, n);
  }

  private static void subtractInPlace(double[] target, double[] values, int n) {
    for (int i = 0; i < n; i++) {
      target[i] -= values[i];
    }
  }

  /** Adds the nodes {@code x}, with the weights {@code w}, to the sums of their strata. */
  void accumulateSums(
      double[] x,
      double[] w,
      double[] beta,
      int firstStratum,
      int[] stratumEnds,
      ComponentSums sums) {
    int k = 0;
    for (int i = 0; i < stratumEnds.length; i++) {
      int s = firstStratum + i;
      double mean = beta[s];
      double count = 0;
      double slopes = 0;
      double squares = 0;
      for (int end = stratumEnds[i]; k < end; k++) {
        double weight = w[k] * nodeProbability[k];
        double d = x[k] - mean;
        count += weight;
        slopes += weight * slope[k];
        squares += weight * d * d;
      }
      sums.addOverlaps(s, count, slopes, squares);
    }
  }

  /** Adds the current tile's part to each group's {@code shiftGradient}. */
  void addShiftGradient(QuadratureTile tile, double[] shiftGradient) {
    int[] groups = tile.groups();
    double[] w = tile.weights();
    for (int k = 0; k < w.length; k++) {
      shiftGradient[groups[k]] -= w[k] * nodeProbability[k] * slope[k];
    }
  }
}
