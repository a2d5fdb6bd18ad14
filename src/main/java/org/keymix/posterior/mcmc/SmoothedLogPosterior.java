package org.keymix.posterior.mcmc;

import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.math.Vectors;
import org.keymix.model.transform.ParameterPoint;
import org.keymix.model.transform.ReparameterisedLogPosterior;
import org.keymix.run.Seeds;
import org.keymix.sampler.LogDensity;
import org.keymix.sampler.MassMatrixTransform;

/**
 * The mean log posterior at two antithetic points, with each effect perturbed by one SD: a
 * two-point evidence lower bound. The posterior itself has singularities of negligible mass, where
 * each effect fits one row exactly and sigma tends to zero, and an optimiser would converge to
 * them.
 */
final class SmoothedLogPosterior implements LogDensity {
  private final ReparameterisedLogPosterior posterior;
  private final double[] signs;
  private final double[] perturbedPosition;
  private final double[] antitheticGradient;

  SmoothedLogPosterior(ReparameterisedLogPosterior posterior) {
    this.posterior = posterior;
    signs = new double[posterior.getDimension()];
    perturbedPosition = new double[signs.length];
    antitheticGradient = new double[signs.length];
    // Every search uses the same signs, so that their bounds can be compared.
    UniformRandomProvider random = Seeds.createRandomStream(0, "signs", 0);
    for (int i = posterior.getPopulationDimension(); i < signs.length; i++) {
      signs[i] = random.nextBoolean() ? 1 : -1;
    }
  }

  @Override
  public int getDimension() {
    return signs.length;
  }

  @Override
  public double computeLogDensity(double[] position, double[] gradient) {
    double sum =
        posterior.computeLogDensity(perturbPosition(position, 1), gradient)
            + posterior.computeLogDensity(perturbPosition(position, -1), antitheticGradient);
    for (int i = 0; i < gradient.length; i++) {
      gradient[i] = (gradient[i] + antitheticGradient[i]) / 2;
    }
    return sum / 2;
  }

  /** Estimates the Hessian at one of the antithetic points, which halves the cost. */
  MassMatrixTransform estimateMetric(double[] position) {
    LogDensity oneSided =
        LogDensity.of(
            signs.length,
            (point, gradient) -> posterior.computeLogDensity(perturbPosition(point, 1), gradient));
    return MassMatrixTransform.estimateFromHessian(
        oneSided, position, posterior.getPopulationDimension());
  }

  /** Returns the two antithetic points around {@code position}. */
  List<ParameterPoint> computeAntitheticPoints(double[] position) {
    return List.of(
        posterior.toPoint(perturbPosition(position, 1)),
        posterior.toPoint(perturbPosition(position, -1)));
  }

  private double[] perturbPosition(double[] position, double sign) {
    Vectors.addScaled(position, sign, signs, perturbedPosition);
    return perturbedPosition;
  }
}
