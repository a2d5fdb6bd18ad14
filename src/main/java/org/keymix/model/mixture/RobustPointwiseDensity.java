package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;
import static org.keymix.model.mixture.MixtureFamily.THETA;
import static org.keymix.model.mixture.RobustMixtureFamily.RHO;

import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.model.family.NormalFamily;
import org.keymix.model.family.PointwiseDensity;

/** The density of single rows under {@link RobustMixtureFamily}, vectorised over draws. */
final class RobustPointwiseDensity implements PointwiseDensity {
  private final int drawCount;
  private final double[] beta;
  private final MixtureCoefficients coefficients;

  /** The log of the fast component's weight times its squared rate. */
  private final double[] fastIntercept;

  private final double[] rate;
  private final double[] logOdds;
  private final double[] softplus;

  // At the latest y: the probability of the hesitant component among the two log-normals, and that
  // of the fast component.
  private final double[] hesitantProbability;
  private final double[] fastProbability;

  RobustPointwiseDensity(double[][] eta) {
    beta = eta[BETA];
    drawCount = beta.length;
    coefficients = new MixtureCoefficients(drawCount);
    fastIntercept = new double[drawCount];
    rate = new double[drawCount];
    logOdds = new double[drawCount];
    softplus = new double[drawCount];
    hesitantProbability = new double[drawCount];
    fastProbability = new double[drawCount];
    coefficients.updateFromPredictors(eta);
    RobustMixtureFamily.computeRate(beta, rate);
    VectorKernels.computeSoftplus(eta[THETA], fastIntercept, hesitantProbability, drawCount);
    VectorKernels.computeSoftplus(eta[RHO], softplus, fastProbability, drawCount);
    Vectors.addScaled(coefficients.a0, 1, softplus, coefficients.a0);
    Vectors.addScaled(coefficients.fluentOffset, 1, softplus, coefficients.fluentOffset);
    for (int i = 0; i < drawCount; i++) {
      fastIntercept[i] = eta[RHO][i] - softplus[i] - fastIntercept[i] + Math.log(4) - 2 * beta[i];
    }
  }

  @Override
  public void computeLogDensities(double y, double[] out) {
    double x = Math.log(y);
    NormalFamily.LOGNORMAL.computeLogDensities(
        x, beta, coefficients.fluentOffset, coefficients.fluentPrecision, out);
    coefficients.computeLogOdds(x, logOdds);
    VectorKernels.computeSoftplus(logOdds, softplus, hesitantProbability, drawCount);
    OverlapTerm.addInPlace(out, softplus, drawCount);
    computeFastLogOdds(x, y, out);
    VectorKernels.computeSoftplus(logOdds, softplus, fastProbability, drawCount);
    OverlapTerm.addInPlace(out, softplus, drawCount);
  }

  private void computeFastLogOdds(double x, double y, double[] logNormalsTerm) {
    for (int i = 0; i < logOdds.length; i++) {
      logOdds[i] = fastIntercept[i] + x - y * rate[i] - logNormalsTerm[i];
    }
  }

  @Override
  public void computeComponentProbabilities(double y, double[] hesitant, double[] fast) {
    computeHesitantComponentProbabilities(y, hesitant);
    System.arraycopy(fastProbability, 0, fast, 0, drawCount);
  }

  private void computeHesitantComponentProbabilities(double y, double[] out) {
    computeLogDensities(y, out);
    System.arraycopy(hesitantProbability, 0, out, 0, drawCount);
    OverlapTerm.multiplyByComplement(out, fastProbability, drawCount);
  }

  /**
   * The hesitant component is the wider, so its log odds against the fluent one are a parabola that
   * rises again towards very short intervals. Below the vertex the odds are held at their minimum,
   * and the excess counts as fast.
   */
  @Override
  public void computeHesitationProbabilities(double y, double[] out) {
    computeHesitantComponentProbabilities(y, out);
    computeLogOddsCorrection(Math.log(y), coefficients.a1, coefficients.a2, logOdds);
    VectorKernels.computeExp(logOdds, logOdds, drawCount);
    for (int i = 0; i < drawCount; i++) {
      out[i] *= logOdds[i];
    }
  }

  // A parabola exceeds its minimum by slope^2 / (4 a2). The constant avoids 0 / 0 if gap is absent.
  private static void computeLogOddsCorrection(double x, double[] a1, double[] a2, double[] out) {
    for (int i = 0; i < out.length; i++) {
      double slope = Math.min(a1[i] + 2 * x * a2[i], 0);
      out[i] = -slope * slope / (4 * a2[i] + 1e-300);
    }
  }
}
