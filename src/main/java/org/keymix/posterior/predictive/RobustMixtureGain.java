package org.keymix.posterior.predictive;

import java.util.Arrays;
import java.util.List;
import org.keymix.math.VectorKernels;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.Model;
import org.keymix.model.family.Likelihood;
import org.keymix.model.family.RowGroups;

/**
 * The log-likelihood gain of the hesitant component in a cell of the robust mixture. The baseline
 * keeps the fast component, the truncation and the writers' spreads, which {@link MixtureGain}'s
 * single log-normal would count as gain.
 */
final class RobustMixtureGain {
  private static final int CHUNK_SIZE = 512;
  private static final int NODE_COUNT = 40;

  private RobustMixtureGain() {}

  /**
   * Returns the posterior mean of the log-likelihood minus that of the better of two baselines. In
   * one the hesitant component is removed. In the other, both log-normals are replaced by one with
   * their joint weight, and their mean and variance on the log scale.
   */
  static double computeGain(Model model, CellGroups cell, ThinnedDraws draws) {
    double[] full = new double[draws.getDrawCount()];
    Baseline[] removed = new Baseline[full.length];
    Baseline[] merged = new Baseline[full.length];
    Arrays.setAll(removed, _ -> new Baseline(model, cell.rowCount()));
    Arrays.setAll(merged, _ -> new Baseline(model, cell.rowCount()));
    for (int start = 0; start < cell.groups().length; start += CHUNK_SIZE) {
      int[] groups =
          Arrays.copyOfRange(
              cell.groups(), start, Math.min(start + CHUNK_SIZE, cell.groups().length));
      Likelihood likelihood = createLikelihood(model, groups);
      double[][][] etaByDraw = computePredictorsByDraw(groups, draws);
      int[] rowCounts = Arrays.copyOfRange(cell.groupSizes(), start, start + groups.length);
      double[][] gradient = new double[etaByDraw[0].length][groups.length];
      for (int draw = 0; draw < full.length; draw++) {
        double[][] eta = etaByDraw[draw];
        full[draw] += likelihood.computeLogLikelihood(eta, gradient);
        removed[draw].addGroups(
            likelihood, createBaselinePredictors(model, eta, false), rowCounts, gradient);
        merged[draw].addGroups(
            likelihood, createBaselinePredictors(model, eta, true), rowCounts, gradient);
      }
    }
    double gain = 0;
    for (int draw = 0; draw < full.length; draw++) {
      gain +=
          (full[draw]
                  - Math.max(
                      removed[draw].computeRefittedValue(), merged[draw].computeRefittedValue()))
              / full.length;
    }
    return gain;
  }

  /**
   * A baseline's log-likelihood at one draw. The draw's sigma and rho suit the full model, so the
   * baseline also gets the gain of an EM step that shifts each of them for all writers.
   */
  private static final class Baseline {
    private final int sigma;
    private final int rho;
    private final int rowCount;
    private double logLikelihood;
    private double sigmaGradient;
    private double rhoGradient;
    private double expectedFastCount;

    Baseline(Model model, int rowCount) {
      sigma = model.getFamily().getQuantityNames().indexOf("sigma");
      rho = model.getFamily().getQuantityNames().indexOf("rho");
      this.rowCount = rowCount;
    }

    void addGroups(Likelihood likelihood, double[][] eta, int[] rowCounts, double[][] gradient) {
      logLikelihood += likelihood.computeLogLikelihood(eta, gradient);
      for (int g = 0; g < rowCounts.length; g++) {
        sigmaGradient += gradient[sigma][g];
        rhoGradient += gradient[rho][g];
        expectedFastCount += rowCounts[g] * VectorKernels.computeLogistic(eta[rho][g]);
      }
    }

    /** The gains are those of refitting a normal's variance, and a Poisson count's mean. */
    double computeRefittedValue() {
      double varianceRatio = 1 + sigmaGradient / rowCount;
      double countRatio = 1 + rhoGradient / expectedFastCount;
      double refittedValue =
          logLikelihood
              + 0.5 * rowCount * (varianceRatio - 1 - Math.log(varianceRatio))
              + expectedFastCount * (countRatio * Math.log(countRatio) - countRatio + 1);
      return Double.isFinite(refittedValue) ? refittedValue : logLikelihood;
    }
  }

  private static Likelihood createLikelihood(Model model, int[] groups) {
    RowGroups rows =
        RowGroups.ofWeightedResponses(
            Arrays.stream(groups)
                .mapToObj(model.getGroups()::getDistinctValues)
                .toArray(double[][]::new),
            Arrays.stream(groups)
                .mapToObj(model.getGroups()::getValueCounts)
                .toArray(double[][]::new));
    return model
        .getGroupedFamily()
        .computeSufficientStatistics(rows, NODE_COUNT)
        .createGroupLikelihood();
  }

  /** Returns the predictors of {@code groups}, indexed by [draw][quantity][group]. */
  private static double[][][] computePredictorsByDraw(int[] groups, ThinnedDraws draws) {
    int quantityCount = draws.computeGroupPredictors(groups[0]).length;
    double[][][] etaByDraw = new double[draws.getDrawCount()][quantityCount][groups.length];
    for (int g = 0; g < groups.length; g++) {
      double[][] eta = draws.computeGroupPredictors(groups[g]);
      for (int q = 0; q < quantityCount; q++) {
        for (int draw = 0; draw < etaByDraw.length; draw++) {
          etaByDraw[draw][q][g] = eta[q][draw];
        }
      }
    }
    return etaByDraw;
  }

  private static double[][] createBaselinePredictors(
      Model model, double[][] eta, boolean mergesComponents) {
    List<String> names = model.getFamily().getQuantityNames();
    int beta = names.indexOf("beta");
    int delta = names.indexOf("delta");
    int theta = names.indexOf("theta");
    int sigma = names.indexOf("sigma");
    int gap = names.indexOf("gap");
    int rho = names.indexOf("rho");
    double[][] baseline = eta.clone();
    for (int q : new int[] {beta, theta, sigma, gap, rho}) {
      baseline[q] = new double[eta[q].length];
    }
    for (int i = 0; i < eta[beta].length; i++) {
      double hesitantWeight = mergesComponents ? VectorKernels.computeLogistic(eta[theta][i]) : 0;
      double fastWeight = (1 - hesitantWeight) * VectorKernels.computeLogistic(eta[rho][i]);
      double p = hesitantWeight / (1 - fastWeight);
      double shift = Math.exp(eta[delta][i]);
      double sigmaValue = Math.exp(eta[sigma][i]);
      double gapValue = Math.exp(eta[gap][i]);
      double fluentSd = model.getSpec().tiedSigmas() ? sigmaValue - gapValue : sigmaValue;
      double hesitantSd = sigmaValue + gapValue;
      double variance =
          (1 - p) * (fluentSd * fluentSd + p * shift * shift) + p * hesitantSd * hesitantSd;
      baseline[beta][i] = eta[beta][i] + p * shift;
      baseline[sigma][i] = 0.5 * Math.log(variance);
      baseline[rho][i] = Math.log(fastWeight / (1 - fastWeight));
      baseline[theta][i] = DesignMatrix.ABSENT_PREDICTOR;
      baseline[gap][i] = DesignMatrix.ABSENT_PREDICTOR;
    }
    return baseline;
  }
}
