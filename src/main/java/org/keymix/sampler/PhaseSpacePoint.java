package org.keymix.sampler;

import org.apache.commons.rng.sampling.distribution.NormalizedGaussianSampler;
import org.keymix.math.Vectors;

/** A position with its log density and gradient, and a momentum with the identity mass matrix. */
final class PhaseSpacePoint {
  final double[] position;
  final double[] momentum;
  final double[] gradient;
  double logDensity;

  PhaseSpacePoint(int dimension) {
    position = new double[dimension];
    momentum = new double[dimension];
    gradient = new double[dimension];
  }

  PhaseSpacePoint(LogDensity density, double[] start) {
    this(start.length);
    System.arraycopy(start, 0, position, 0, start.length);
    logDensity = density.computeLogDensity(position, gradient);
  }

  void copyPositionFrom(PhaseSpacePoint other) {
    System.arraycopy(other.position, 0, position, 0, position.length);
    System.arraycopy(other.gradient, 0, gradient, 0, position.length);
    logDensity = other.logDensity;
  }

  /**
   * Draws a standard normal momentum whose correlation with the previous is {@code persistence}.
   */
  void sampleMomentum(NormalizedGaussianSampler gaussian, double persistence) {
    double noiseSd = Math.sqrt(1 - persistence * persistence);
    for (int i = 0; i < momentum.length; i++) {
      momentum[i] =
          (persistence == 0 ? 0 : persistence * momentum[i]) + noiseSd * gaussian.sample();
    }
  }

  double computeHamiltonian() {
    return Vectors.computeDotProduct(momentum, momentum) / 2 - logDensity;
  }
}
