package org.keymix.posterior.predictive;

import java.util.Arrays;
import org.apache.commons.numbers.gamma.ErfDifference;
import org.keymix.math.SampleStatistics;
import org.keymix.model.ModelSpec;
import org.keymix.model.design.Model;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.family.RowGroups;
import org.keymix.posterior.mcmc.PosteriorSummariser;

/** The log-likelihood gain of two components over one, for the rows of a cell. */
public final class MixtureGain {
  private MixtureGain() {}

  /**
   * Returns the posterior mean log-likelihood minus that of one log-normal with maximum-likelihood
   * mean and SD and the mixture's group offsets, so that the difference reflects only the mixture's
   * shape.
   */
  public static double computeGain(Model model, CellGroups cell, ThinnedDraws draws) {
    RowGroups groups = model.getGroups();
    double[] sums = new double[draws.getDrawCount()];
    double[] squares = new double[draws.getDrawCount()];
    double[] logDensities = new double[draws.getDrawCount()];
    double mixtureLogLikelihood = 0;
    double[] centres = new double[cell.groups().length];
    double residualSum = 0;
    double residualSquares = 0;
    for (int memberIndex = 0; memberIndex < centres.length; memberIndex++) {
      int group = cell.groups()[memberIndex];
      double[][] eta = draws.computeGroupPredictors(group);
      double[] means = computeMeanLogResponses(model, eta);
      centres[memberIndex] = SampleStatistics.computeMean(means);
      PointwiseDensity pointwise = model.getFamily().createPointwiseDensity(eta, 1);
      double[] values = groups.getDistinctValues(group);
      double[] counts = groups.getValueCounts(group);
      double sum = 0;
      double square = 0;
      for (int i = 0; i < values.length; i++) {
        double logValue = Math.log(values[i]);
        pointwise.computeLogDensities(values[i], logDensities);
        mixtureLogLikelihood += counts[i] * (SampleStatistics.computeMean(logDensities) + logValue);
        sum += counts[i] * (logValue - centres[memberIndex]);
        square += counts[i] * (logValue - centres[memberIndex]) * (logValue - centres[memberIndex]);
      }
      residualSum += sum;
      residualSquares += square;
      int rowCount = cell.groupSizes()[memberIndex];
      for (int draw = 0; draw < means.length; draw++) {
        double shift = means[draw] - centres[memberIndex];
        sums[draw] += sum - rowCount * shift;
        squares[draw] += square - 2 * shift * sum + rowCount * shift * shift;
      }
    }
    double singleLogLikelihood = 0;
    for (int draw = 0; draw < sums.length; draw++) {
      double variance =
          (squares[draw] - sums[draw] * sums[draw] / cell.rowCount()) / cell.rowCount();
      singleLogLikelihood -=
          0.5 * cell.rowCount() * Math.log(2 * Math.PI * Math.E * Math.max(variance, 1e-12));
    }
    ModelSpec.Limits limits = model.getSpec().truncation();
    double truncationCorrection =
        limits == null
            ? 0
            : new TruncatedLogNormalFit(cell, centres, residualSum, residualSquares, limits)
                .computeImprovement();
    return mixtureLogLikelihood - singleLogLikelihood / squares.length - truncationCorrection;
  }

  /** The truncated log-normal baseline for a truncated mixture, fitted by coordinate search. */
  private static final class TruncatedLogNormalFit {
    private final CellGroups cell;
    private final double[] centres;
    private final double mean;
    private final double meanSquare;
    private final ModelSpec.Limits limits;

    TruncatedLogNormalFit(
        CellGroups cell, double[] centres, double sum, double squares, ModelSpec.Limits limits) {
      this.cell = cell;
      this.centres = centres;
      this.mean = sum / cell.rowCount();
      this.meanSquare = squares / cell.rowCount();
      this.limits = limits;
    }

    /** Returns the log-likelihood increase from renormalising, maximised over shift and SD. */
    double computeImprovement() {
      double shift = mean;
      double sd = Math.sqrt(Math.max(meanSquare - mean * mean, 1e-12));
      double untruncatedLogLikelihood = -cell.rowCount() * (Math.log(sd) + 0.5);
      double maxLogLikelihood = computeLogLikelihood(shift, sd);
      double step = 0.1;
      for (int round = 0; round < 200 && step > 1e-3; round++) {
        double previousMax = maxLogLikelihood;
        for (int direction = 0; direction < 4; direction++) {
          double signedStep = direction % 2 == 0 ? step : -step;
          double trialShift = direction < 2 ? shift + signedStep * sd : shift;
          double trialSd = direction < 2 ? sd : sd * (1 + signedStep);
          double trialLogLikelihood = computeLogLikelihood(trialShift, trialSd);
          if (trialLogLikelihood > maxLogLikelihood && Double.isFinite(trialLogLikelihood)) {
            maxLogLikelihood = trialLogLikelihood;
            shift = trialShift;
            sd = trialSd;
          }
        }
        step /= maxLogLikelihood > previousMax ? 1 : 2;
      }
      return maxLogLikelihood - untruncatedLogLikelihood;
    }

    private double computeLogLikelihood(double shift, double sd) {
      double squares = (meanSquare - 2 * shift * mean + shift * shift) / (sd * sd);
      double total = -cell.rowCount() * (Math.log(sd) + squares / 2);
      double lower = Math.log(limits.lower()) - shift;
      double upper = Math.log(limits.upper()) - shift;
      double scale = sd * Math.sqrt(2);
      for (int i = 0; i < centres.length; i++) {
        double massWithinLimits =
            ErfDifference.value((lower - centres[i]) / scale, (upper - centres[i]) / scale) / 2;
        total -= cell.groupSizes()[i] * Math.log(massWithinLimits);
      }
      return total;
    }
  }

  private static double[] computeMeanLogResponses(Model model, double[][] eta) {
    double[] fluent = computeDerivedDraws(model, "fluent_ms", eta);
    double[] hesitant = computeDerivedDraws(model, "hesitant_ms", eta);
    double[] hesitationProbabilities = computeDerivedDraws(model, "hesitation_probability", eta);
    double[] means = new double[hesitationProbabilities.length];
    Arrays.setAll(
        means,
        i -> Math.log(fluent[i]) + hesitationProbabilities[i] * Math.log(hesitant[i] / fluent[i]));
    return means;
  }

  private static double[] computeDerivedDraws(Model model, String name, double[][] eta) {
    for (DerivedQuantity measure : model.getFamily().getDerivedQuantities()) {
      if (measure.name().equals(name)) {
        return PosteriorSummariser.computeDerivedDraws(measure, eta);
      }
    }
    throw new IllegalArgumentException("Unknown derived quantity: " + name);
  }
}
