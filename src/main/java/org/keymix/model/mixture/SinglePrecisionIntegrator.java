package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.FloatKernels;

/**
 * Approximates the {@link ComponentSums} in single precision, with one group per SIMD lane, and
 * does not compute the softplus terms. It is accurate enough for the force within a trajectory.
 */
final class SinglePrecisionIntegrator implements NodeIntegrator {
  private final List<LaneTile> tiles;
  private final MixtureCoefficients coefficients;
  private final @Nullable OverlapTerm overlap;

  // By lane. The hesitation log odds are h0 + h1 d + h2 d^2, with d = x - beta.
  private final float[] beta = createLanes();
  private final float[] h0 = createLanes();
  private final float[] h1 = createLanes();
  private final float[] h2 = createLanes();
  private final float[] overlapIntercept = createLanes();
  private final float[] precision = createLanes();
  private final float[] rate = createLanes();

  // At each lane's current node.
  private final float[] d = createLanes();
  private final float[] logOdds = createLanes();
  private final float[] smallerOdds = createLanes();
  private final float[] softplus = createLanes();
  private final float[] slope = createLanes();
  private final float[] hesitant = createLanes();
  private final float[] fast = createLanes();

  // Indexed by [power][lane]: the hesitations' sums of 1, d and d^2; then those of ComponentSums
  // for the fast component.
  private final float[][] hesitantSums = {createLanes(), createLanes(), createLanes()};
  private final float[][] fastSums = {createLanes(), createLanes(), createLanes()};

  SinglePrecisionIntegrator(
      List<LaneTile> tiles, MixtureCoefficients coefficients, @Nullable OverlapTerm overlap) {
    this.tiles = tiles;
    this.coefficients = coefficients;
    this.overlap = overlap;
  }

  private static float[] createLanes() {
    return new float[LaneTile.MAX_LANE_COUNT];
  }

  @Override
  public double integrateNodes(double[][] eta, ComponentSums sums, double[][] gradient) {
    for (int t = 0; t < tiles.size(); t++) {
      LaneTile tile = tiles.get(t);
      loadCoefficients(tile.groups(), eta[BETA]);
      for (int k = 0; k < tile.nodes().length; k++) {
        integrateRow(tile.nodes()[k], tile.responses()[k], tile.weights()[k]);
      }
      storeSums(tile.groups(), eta[BETA], sums);
    }
    return 0;
  }

  private void loadCoefficients(int[] groups, double[] means) {
    for (int lane = 0; lane < groups.length; lane++) {
      int g = groups[lane];
      double mean = means[g];
      double a1 = coefficients.a1[g];
      double a2 = coefficients.a2[g];
      beta[lane] = (float) mean;
      h0[lane] = (float) (coefficients.a0[g] + mean * (a1 + mean * a2));
      h1[lane] = (float) (a1 + 2 * mean * a2);
      h2[lane] = (float) a2;
      if (overlap != null) {
        overlapIntercept[lane] = (float) overlap.getIntercept(g);
        precision[lane] = (float) coefficients.fluentPrecision[g];
        rate[lane] = (float) overlap.getRate(g);
      }
    }
    for (int power = 0; power < hesitantSums.length; power++) {
      Arrays.fill(hesitantSums[power], 0);
      Arrays.fill(fastSums[power], 0);
    }
  }

  /** Adds one node of each of the first {@code x.length} lanes. */
  private void integrateRow(float[] x, float[] y, float[] weights) {
    int n = x.length;
    computeHesitationLogOdds(x);
    FloatKernels.computeLogistic(logOdds, smallerOdds, hesitant, n);
    if (overlap == null) {
      FloatKernels.multiplyInPlace(hesitant, weights, n);
    } else {
      FloatKernels.computeSoftplus(logOdds, smallerOdds, softplus, n);
      computeOverlapSlopes(y);
      computeOverlapLogOdds(n);
      FloatKernels.computeLogistic(logOdds, smallerOdds, fast, n);
      weightProbabilities(weights);
      accumulateMoments(fast, slope, fastSums, n);
    }
    accumulateMoments(hesitant, d, hesitantSums, n);
  }

  private void computeHesitationLogOdds(float[] x) {
    for (int i = 0; i < x.length; i++) {
      float residual = x[i] - beta[i];
      d[i] = residual;
      logOdds[i] = h0[i] + residual * (h1[i] + residual * h2[i]);
    }
  }

  private void computeOverlapSlopes(float[] y) {
    for (int i = 0; i < y.length; i++) {
      float ratio = y[i] * rate[i];
      slope[i] = 2 + precision[i] * d[i] - ratio;
      softplus[i] += ratio;
    }
  }

  private void computeOverlapLogOdds(int n) {
    for (int i = 0; i < n; i++) {
      logOdds[i] = overlapIntercept[i] - softplus[i] + d[i] * (2 + 0.5f * precision[i] * d[i]);
    }
  }

  private void weightProbabilities(float[] weights) {
    for (int i = 0; i < weights.length; i++) {
      float fastWeight = weights[i] * fast[i];
      hesitant[i] *= weights[i] - fastWeight;
      fast[i] = fastWeight;
    }
  }

  /** Adds {@code weights} times 1, {@code linear} and d^2 to the three {@code sums}. */
  private void accumulateMoments(float[] weights, float[] linear, float[][] sums, int n) {
    float[] count = sums[0];
    float[] sum = sums[1];
    float[] sumOfSquares = sums[2];
    for (int i = 0; i < n; i++) {
      float weight = weights[i];
      float linearTerm = weight * linear[i];
      float quadraticTerm = weight * d[i] * d[i];
      count[i] += weight;
      sum[i] += linearTerm;
      sumOfSquares[i] += quadraticTerm;
    }
  }

  private void storeSums(int[] groups, double[] means, ComponentSums sums) {
    for (int lane = 0; lane < groups.length; lane++) {
      int g = groups[lane];
      double mean = means[g];
      double count = hesitantSums[0][lane];
      double sum = hesitantSums[1][lane];
      sums.addHesitations(
          g, count, mean * count + sum, mean * (mean * count + 2 * sum) + hesitantSums[2][lane]);
      sums.addOverlaps(g, fastSums[0][lane], fastSums[1][lane], fastSums[2][lane]);
    }
  }
}
