package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.commons.numbers.gamma.Erfc;
import org.apache.commons.numbers.gamma.RegularizedGamma;
import org.apache.commons.statistics.distribution.TDistribution;
import org.keymix.math.FastFourierTransform;
import org.keymix.model.Prior;

/** The prior density of a weighted sum of independent coefficients. */
public final class ContrastPrior {
  private static final int MIN_GRID_SIZE = 1 << 10;
  private static final int MAX_GRID_SIZE = 1 << 17;
  // A bin mass below this fraction of the total is FFT rounding error.
  private static final double ROUNDING_THRESHOLD = 1e-14;

  private ContrastPrior() {}

  /** A weight times a coefficient, or times its logarithm. */
  public record PriorTerm(Prior prior, double weight, boolean logTransformed) {
    boolean isNormal() {
      return prior.kind() == Prior.DistributionKind.NORMAL && !prior.positive();
    }

    double computeQuantile(double p) {
      double x = prior.computeQuantile(p);
      return weight * (logTransformed ? Math.log(x) : x);
    }

    /**
     * A monotone function of {@code value} whose absolute change over an interval is that
     * interval's probability.
     */
    double computeTailProbability(double value) {
      double x = logTransformed ? Math.exp(value / weight) : value / weight;
      return prior.positive()
          ? computeSurvivalProbability(Math.max(x, 0)) / computeSurvivalProbability(0)
          : computeSurvivalProbability(x);
    }

    private double computeSurvivalProbability(double x) {
      double z =
          ((prior.kind() == Prior.DistributionKind.LOGNORMAL ? Math.log(x) : x) - prior.location())
              / prior.scale();
      return switch (prior.kind()) {
        case NORMAL, LOGNORMAL -> 0.5 * Erfc.value(z / Math.sqrt(2));
        case STUDENT_T -> TDistribution.of(prior.shape()).survivalProbability(z);
        case GAMMA -> z > 1e300 ? 0 : RegularizedGamma.Q.value(prior.shape(), z);
        case INV_GAMMA -> z < 1e-300 ? 1 : RegularizedGamma.P.value(prior.shape(), 1 / z);
      };
    }
  }

  /**
   * Returns the log density: in closed form for normal terms, and otherwise by convolution on a
   * grid that is refined until the density at zero converges. It is negative infinity everywhere if
   * zero is not in the interior of the support, or the density there is not finite.
   */
  public static DoubleUnaryOperator buildLogDensity(List<PriorTerm> terms) {
    double mean = 0;
    double variance = 0;
    List<PriorTerm> convolvedTerms = new ArrayList<>();
    for (PriorTerm term : terms) {
      if (term.isNormal()) {
        mean += term.weight() * term.prior().location();
        variance += Math.pow(term.weight() * term.prior().scale(), 2);
      } else {
        convolvedTerms.add(term);
      }
    }
    if (convolvedTerms.isEmpty()) {
      return buildNormalLogDensity(mean, Math.sqrt(variance));
    }
    if (variance > 0) {
      convolvedTerms.add(new PriorTerm(Prior.ofNormal(mean, Math.sqrt(variance)), 1, false));
    }
    return hasOneSidedSupport(convolvedTerms)
        ? x -> Double.NEGATIVE_INFINITY
        : convolveUntilConverged(convolvedTerms);
  }

  public static DoubleUnaryOperator buildNormalLogDensity(double mean, double sd) {
    double constant = -Math.log(sd * Math.sqrt(2 * Math.PI));
    return x -> constant - 0.5 * (x - mean) * (x - mean) / (sd * sd);
  }

  private static boolean hasOneSidedSupport(List<PriorTerm> terms) {
    for (PriorTerm term : terms) {
      if (!term.prior().positive()
          || term.logTransformed()
          || term.weight() * terms.getFirst().weight() < 0) {
        return false;
      }
    }
    return true;
  }

  private static DoubleUnaryOperator convolveUntilConverged(List<PriorTerm> terms) {
    double centre = 0;
    double spread = 0;
    for (PriorTerm term : terms) {
      centre += term.computeQuantile(0.5);
      spread = Math.hypot(spread, term.computeQuantile(0.95) - term.computeQuantile(0.05));
    }
    double width = 16 * spread + 4 * Math.abs(centre);
    double previousAtZero = Double.NaN;
    for (int gridSize = MIN_GRID_SIZE; gridSize <= MAX_GRID_SIZE; gridSize *= 2) {
      DoubleUnaryOperator density = convolveTerms(terms, gridSize, width / gridSize, centre);
      double atZero = density.applyAsDouble(0);
      if (Math.abs(atZero - previousAtZero) < 2e-3) {
        return density;
      }
      previousAtZero = atZero;
    }
    return x -> Double.NEGATIVE_INFINITY;
  }

  /**
   * Bin i of every term spans [i, i + 1] times {@code binWidth}, so that a truncation at zero is a
   * bin edge.
   */
  private static DoubleUnaryOperator convolveTerms(
      List<PriorTerm> terms, int gridSize, double binWidth, double centre) {
    FastFourierTransform fourier = new FastFourierTransform(gridSize);
    double[] real = new double[gridSize];
    double[] imaginary = new double[gridSize];
    real[0] = 1;
    fourier.transformInPlace(real, imaginary);
    double[] re = real;
    double[] im = imaginary;
    for (int t = 0; t < terms.size(); t++) {
      if (t == 0 || !terms.get(t).equals(terms.get(t - 1))) {
        re = computeBinMasses(terms.get(t), gridSize, binWidth);
        im = new double[gridSize];
        fourier.transformInPlace(re, im);
      }
      for (int k = 0; k < gridSize; k++) {
        double product = real[k] * re[k] - imaginary[k] * im[k];
        imaginary[k] = real[k] * im[k] + imaginary[k] * re[k];
        real[k] = product;
      }
    }
    // Swapping the real and imaginary parts gives the inverse transform, scaled by gridSize.
    fourier.transformInPlace(/* real= */ imaginary, /* imaginary= */ real);
    double shift = terms.size() / 2.0;
    return x -> {
      double position = x / binWidth - shift;
      long bin = (long) Math.floor(position);
      double lowerMass = real[Math.floorMod(bin, gridSize)];
      double mass =
          (lowerMass + (position - bin) * (real[Math.floorMod(bin + 1, gridSize)] - lowerMass))
              / gridSize;
      boolean isResolved =
          Math.abs(x - centre) < binWidth * gridSize / 2 && mass > ROUNDING_THRESHOLD;
      return isResolved ? Math.log(mass / binWidth) : Double.NEGATIVE_INFINITY;
    };
  }

  private static double[] computeBinMasses(PriorTerm term, int gridSize, double binWidth) {
    double[] masses = new double[gridSize];
    long firstBin = Math.round(term.computeQuantile(0.5) / binWidth) - gridSize / 2;
    double lowerEdgeProbability = term.computeTailProbability(firstBin * binWidth);
    for (long bin = firstBin; bin < firstBin + gridSize; bin++) {
      double upperEdgeProbability = term.computeTailProbability((bin + 1) * binWidth);
      masses[Math.floorMod(bin, gridSize)] = Math.abs(upperEdgeProbability - lowerEdgeProbability);
      lowerEdgeProbability = upperEdgeProbability;
    }
    return masses;
  }
}
