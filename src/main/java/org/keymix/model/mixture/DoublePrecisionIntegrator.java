package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Partition;
import org.keymix.math.VectorKernels;

/**
 * Integrates with one node per SIMD lane. If a stratum has several groups, each group's shift of
 * beta is subtracted from its nodes.
 */
final class DoublePrecisionIntegrator implements NodeIntegrator {
  private final List<QuadratureTile> tiles;
  private final Partition strata;
  private final int[][] stratumEnds;
  private final MixtureCoefficients coefficients;
  private final @Nullable OverlapNodes overlap;
  private final int shiftIndex;

  // By node of the current tile.
  private final double[] shiftedNodes;
  private final double[] logOdds;
  private final double[] softplus;
  private final double[] hesitationProbability;

  DoublePrecisionIntegrator(
      List<QuadratureTile> tiles,
      Partition strata,
      MixtureCoefficients coefficients,
      @Nullable OverlapTerm overlapTerm) {
    this.tiles = tiles;
    this.strata = strata;
    this.coefficients = coefficients;
    stratumEnds = new int[tiles.size()][];
    int maxTileLength = 0;
    for (int t = 0; t < stratumEnds.length; t++) {
      stratumEnds[t] = tiles.get(t).computeStratumEnds(strata);
      maxTileLength = Math.max(maxTileLength, tiles.get(t).nodes().length);
    }
    overlap =
        overlapTerm == null ? null : new OverlapNodes(coefficients, overlapTerm, maxTileLength);
    shiftIndex = MixtureLikelihood.getShiftIndex(overlapTerm);
    shiftedNodes = new double[maxTileLength];
    logOdds = new double[maxTileLength];
    softplus = new double[maxTileLength];
    hesitationProbability = new double[maxTileLength];
  }

  @Override
  public double integrateNodes(double[][] eta, ComponentSums sums, double[][] gradient) {
    double total = 0;
    for (int t = 0; t < stratumEnds.length; t++) {
      total += evaluateTile(tiles.get(t), stratumEnds[t], eta, sums, gradient);
    }
    return total;
  }

  /** Returns the tile's sum of the softplus terms, and adds its nodes to their strata's sums. */
  private double evaluateTile(
      QuadratureTile tile,
      int[] stratumEnds,
      double[][] eta,
      ComponentSums sums,
      double[][] gradient) {
    boolean hasShifts = eta.length > shiftIndex;
    int firstStratum = strata.getPartIndex(tile.groups()[0]);
    int nodeCount = tile.nodes().length;
    double[] x = hasShifts ? shiftNodes(tile, eta[shiftIndex]) : tile.nodes();
    computeLogOdds(x, firstStratum, stratumEnds);
    VectorKernels.computeSoftplus(logOdds, softplus, hesitationProbability, nodeCount);
    if (overlap != null) {
      double[] y = hasShifts ? overlap.computeShiftedResponses(x, nodeCount) : tile.responses();
      overlap.computeLogOdds(x, y, eta[BETA], firstStratum, stratumEnds);
      overlap.includeFastComponent(softplus, hesitationProbability, nodeCount);
      overlap.accumulateSums(x, tile.weights(), eta[BETA], firstStratum, stratumEnds, sums);
    }
    if (!hasShifts) {
      return integrateTile(tile, firstStratum, stratumEnds, sums);
    }
    double total =
        integrateShifted(tile, firstStratum, stratumEnds, eta[BETA], sums, gradient[shiftIndex]);
    if (overlap != null) {
      overlap.addShiftGradient(tile, gradient[shiftIndex]);
    }
    return total;
  }

  private double[] shiftNodes(QuadratureTile tile, double[] shifts) {
    int[] groups = tile.groups();
    double[] nodes = tile.nodes();
    for (int k = 0; k < nodes.length; k++) {
      shiftedNodes[k] = nodes[k] - shifts[groups[k]];
    }
    return shiftedNodes;
  }

  private void computeLogOdds(double[] x, int firstStratum, int[] stratumEnds) {
    int k = 0;
    for (int i = 0; i < stratumEnds.length; i++) {
      double a0 = coefficients.a0[firstStratum + i];
      double a1 = coefficients.a1[firstStratum + i];
      double a2 = coefficients.a2[firstStratum + i];
      for (int end = stratumEnds[i]; k < end; k++) {
        logOdds[k] = a0 + x[k] * (a1 + x[k] * a2);
      }
    }
  }

  private double integrateTile(
      QuadratureTile tile, int firstStratum, int[] stratumEnds, ComponentSums sums) {
    double[] x = tile.nodes();
    double[] w = tile.weights();
    double total = 0;
    int k = 0;
    for (int i = 0; i < stratumEnds.length; i++) {
      double value = 0;
      double r0 = 0;
      double r1 = 0;
      double r2 = 0;
      for (int end = stratumEnds[i]; k < end; k++) {
        double r = w[k] * hesitationProbability[k];
        value += w[k] * softplus[k];
        r0 += r;
        r1 += r * x[k];
        r2 += r * x[k] * x[k];
      }
      total += value;
      sums.addHesitations(firstStratum + i, r0, r1, r2);
    }
    return total;
  }

  /**
   * As {@link #integrateTile}, but also computes the residuals and {@code shiftGradient} in the
   * same pass. {@code shiftGradient} is stored as a cumulative sum and then differenced, because a
   * loop over each group's one or two nodes would cause a branch misprediction at every exit.
   */
  private double integrateShifted(
      QuadratureTile tile,
      int firstStratum,
      int[] stratumEnds,
      double[] beta,
      ComponentSums sums,
      double[] shiftGradient) {
    int[] groups = tile.groups();
    double[] w = tile.weights();
    double total = 0;
    int k = 0;
    for (int i = 0; i < stratumEnds.length; i++) {
      int s = firstStratum + i;
      int firstGroup = groups[k];
      double mean = beta[s];
      double precision = coefficients.fluentPrecision[s];
      double a1 = coefficients.a1[s];
      double twiceA2 = 2 * coefficients.a2[s];
      double r0 = 0;
      double r1 = 0;
      double r2 = 0;
      double d1 = 0;
      double d2 = 0;
      for (int end = stratumEnds[i]; k < end; k++) {
        double x = shiftedNodes[k];
        double r = w[k] * hesitationProbability[k];
        double d = w[k] * (x - mean);
        total += w[k] * softplus[k];
        r0 += r;
        r1 += r * x;
        r2 += r * x * x;
        d1 += d;
        d2 += d * (x - mean);
        shiftGradient[groups[k]] = precision * d1 - a1 * r0 - twiceA2 * r1;
      }
      for (int g = groups[k - 1]; g > firstGroup; g--) {
        shiftGradient[g] -= shiftGradient[g - 1];
      }
      sums.addHesitations(s, r0, r1, r2);
      sums.residualSum[s] += d1;
      sums.residualSumOfSquares[s] += d2;
    }
    return total;
  }
}
