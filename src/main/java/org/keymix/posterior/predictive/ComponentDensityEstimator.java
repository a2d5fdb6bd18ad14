package org.keymix.posterior.predictive;

import java.util.Arrays;
import java.util.List;
import org.keymix.math.VectorKernels;
import org.keymix.math.Vectors;
import org.keymix.model.ModelSpec;
import org.keymix.model.design.Model;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.posterior.Components;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.run.Workers;

/** Computes a mixture's fitted component densities and the data's histogram in each cell. */
public final class ComponentDensityEstimator {

  private static final int MAX_DRAW_COUNT = 100;
  private static final int MIN_GAIN_DRAW_COUNT = 16;
  private static final int MAX_GAIN_EVALUATION_COUNT = 1_000_000;
  private static final int MAX_GROUP_COUNT = 1000;
  // A difference in log predictive density below 4 is small by the usual rule for LOO.
  private static final double MIN_LOG_LIKELIHOOD_GAIN = 4;

  private ComponentDensityEstimator() {}

  /** Returns one instance per cell of a mixture, or an empty list for other families. */
  public static List<Components> estimateComponents(PosteriorFit fit, Workers workers) {
    if (!fit.getModel().getSpec().preset().isMixture()) {
      return List.of();
    }
    LogGrid grid = LogGrid.of(fit.getModel());
    List<CellGroups> cells = CellGroups.of(fit.getModel());
    return workers.mapIndices(cells.size(), i -> estimateComponents(fit, cells.get(i), grid));
  }

  private static Components estimateComponents(PosteriorFit fit, CellGroups cell, LogGrid grid) {
    Model model = fit.getModel();
    ThinnedDraws draws = new ThinnedDraws(fit, MAX_DRAW_COUNT);
    double[] x = grid.computeValues();
    double[][] densities =
        computeComponentDensities(model, cell.thinRows(MAX_GROUP_COUNT), x, draws);
    // Wider bins for fewer rows, as in the rule of Freedman and Diaconis.
    int binWidth = (int) Math.clamp(2 / StrictMath.cbrt(cell.rowCount()) / grid.step(), 2, 8);
    double[] edges = new double[LogGrid.POINT_COUNT / binWidth + 1];
    Arrays.setAll(edges, bin -> grid.toValue(bin * binWidth - 0.5));
    double[] histogram = new double[edges.length - 1];
    for (int group : cell.groups()) {
      double[] values = model.getGroups().getDistinctValues(group);
      double[] counts = model.getGroups().getValueCounts(group);
      for (int i = 0; i < values.length; i++) {
        int bin = (int) ((grid.toPosition(values[i]) + 0.5) / binWidth);
        histogram[bin] += counts[i] / (cell.rowCount() * binWidth * grid.step());
      }
    }
    boolean hasTwoComponents = model.hasQuantity("theta", cell.cell());
    boolean hasFastComponent = model.hasQuantity("rho", cell.cell());
    ThinnedDraws gainDraws = new ThinnedDraws(fit, computeGainDrawCount(model, cell));
    double gain =
        !hasTwoComponents
            ? 0
            : hasFastComponent
                ? RobustMixtureGain.computeGain(model, cell, gainDraws)
                : MixtureGain.computeGain(model, cell, gainDraws);
    return new Components(
        cell.cell(),
        cell.rowCount(),
        edges,
        roundDensities(histogram),
        x,
        roundDensities(densities[0]),
        roundDensities(densities[1]),
        hasFastComponent ? roundDensities(densities[2]) : new float[0],
        gain,
        hasTwoComponents && gain < MIN_LOG_LIKELIHOOD_GAIN);
  }

  /** The gain needs every row, and in a large cell it varies little relative to its mean. */
  private static int computeGainDrawCount(Model model, CellGroups cell) {
    int valueCount =
        Arrays.stream(cell.groups()).map(g -> model.getGroups().getDistinctValues(g).length).sum();
    return Math.clamp(MAX_GAIN_EVALUATION_COUNT / valueCount, MIN_GAIN_DRAW_COUNT, MAX_DRAW_COUNT);
  }

  /**
   * Returns the fluent, hesitant and fast densities, averaged over the draws and the cell's rows.
   */
  private static double[][] computeComponentDensities(
      Model model, CellGroups cell, double[] x, ThinnedDraws draws) {
    double[][] densities = new double[3][x.length];
    double[] logDensities = new double[draws.getDrawCount()];
    double[] density = new double[draws.getDrawCount()];
    double[] hesitationProbabilities = new double[draws.getDrawCount()];
    double[] fastProbabilities = new double[draws.getDrawCount()];
    ModelSpec.Limits limits = model.getSpec().truncation();
    for (int memberIndex = 0; memberIndex < cell.groups().length; memberIndex++) {
      PointwiseDensity pointwise =
          model
              .getFamily()
              .createPointwiseDensity(draws.computeGroupPredictors(cell.groups()[memberIndex]), 1);
      double weight =
          (double) cell.groupSizes()[memberIndex] / cell.rowCount() / draws.getDrawCount();
      for (int i = 0; i < x.length; i++) {
        if (limits == null || (x[i] > limits.lower() && x[i] < limits.upper())) {
          pointwise.computeLogDensities(x[i], logDensities);
          pointwise.computeComponentProbabilities(x[i], hesitationProbabilities, fastProbabilities);
          VectorKernels.computeExp(logDensities, density, logDensities.length);
          double hesitant = Vectors.computeDotProduct(density, hesitationProbabilities);
          double fast = Vectors.computeDotProduct(density, fastProbabilities);
          densities[0][i] +=
              weight * x[i] * (Vectors.sumRange(density, 0, logDensities.length) - hesitant - fast);
          densities[1][i] += weight * x[i] * hesitant;
          densities[2][i] += weight * x[i] * fast;
        }
      }
    }
    return densities;
  }

  private static float[] roundDensities(double[] densities) {
    float[] rounded = new float[densities.length];
    for (int i = 0; i < rounded.length; i++) {
      rounded[i] = LogGrid.roundDensity(densities[i]);
    }
    return rounded;
  }
}
