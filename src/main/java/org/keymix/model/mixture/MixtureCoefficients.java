package org.keymix.model.mixture;

import static org.keymix.model.mixture.MixtureFamily.BETA;
import static org.keymix.model.mixture.MixtureFamily.DELTA;
import static org.keymix.model.mixture.MixtureFamily.GAP;
import static org.keymix.model.mixture.MixtureFamily.SIGMA;
import static org.keymix.model.mixture.MixtureFamily.THETA;

import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.model.family.NormalFamily;

/**
 * The coefficients of two-component mixtures, one mixture per group or per draw. The log odds that
 * a log interval x is a hesitation are a0 + a1 x + a2 x^2, and the log density of x is the fluent
 * term plus the softplus of these log odds.
 */
final class MixtureCoefficients {

  final double[] delta;
  final double[] hesitationProbability;

  /** gap / (sigma + gap). */
  final double[] gapFraction;

  /** log sigma - log(1 - p). */
  final double[] fluentOffset;

  final double[] fluentPrecision;
  final double[] hesitantPrecision;
  final double[] a0;
  final double[] a1;
  final double[] a2;

  MixtureCoefficients(int size) {

    delta = new double[size];
    hesitationProbability = new double[size];
    gapFraction = new double[size];
    fluentOffset = new double[size];
    fluentPrecision = new double[size];
    hesitantPrecision = new double[size];
    a0 = new double[size];
    a1 = new double[size];
    a2 = new double[size];
  }

  void updateFromPredictors(double[][] eta) {
    int n = delta.length;
    VectorKernels.computeExp(eta[DELTA], delta, n);
    VectorKernels.computeSoftplus(eta[THETA], fluentOffset, hesitationProbability, n);
    NormalFamily.computePrecision(eta[SIGMA], fluentPrecision);
    Vectors.addScaled(fluentOffset, 1, eta[SIGMA], fluentOffset);

    // log((sigma + gap) / sigma) is the softplus of log gap - log sigma.
    Vectors.addScaled(eta[GAP], -1, eta[SIGMA], a1);
    VectorKernels.computeSoftplus(a1, a0, gapFraction, n);
    Vectors.addScaled(eta[THETA], -1, a0, a0);
    expandQuadratic(eta[BETA]);
  }

  private void expandQuadratic(double[] mean) {
    for (int i = 0; i < mean.length; i++) {
      double fluentTau = fluentPrecision[i];
      double hesitantTau = fluentTau * (1 - gapFraction[i]) * (1 - gapFraction[i]);
      double hesitantMean = mean[i] + delta[i];
      hesitantPrecision[i] = hesitantTau;
      a0[i] += 0.5 * (fluentTau * mean[i] * mean[i] - hesitantTau * hesitantMean * hesitantMean);
      a1[i] = hesitantTau * hesitantMean - fluentTau * mean[i];
      a2[i] = 0.5 * (fluentTau - hesitantTau);
    }
  }

  void computeLogOdds(double x, double[] out) {
    double[] constant = a0;
    double[] linear = a1;
    double[] quadratic = a2;
    for (int i = 0; i < constant.length; i++) {
      out[i] = constant[i] + x * (linear[i] + x * quadratic[i]);
    }
  }
}
