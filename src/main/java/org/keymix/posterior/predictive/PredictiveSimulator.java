package org.keymix.posterior.predictive;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.model.Cell;
import org.keymix.model.design.Model;
import org.keymix.model.family.Family;
import org.keymix.model.family.RowGroups;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.PredictiveCheck.Panel;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;

/** Simulates replicated data sets for posterior predictive checks. */
public final class PredictiveSimulator {
  private static final int DATA_SET_COUNT = 100;
  private static final int MAX_SIMULATED_ROWS = 24_000;
  private static final int MIN_ROW_LIMIT_PER_CELL = 1000;

  private PredictiveSimulator() {}

  public static PredictiveCheck simulateCheck(PosteriorFit fit, long seed, Workers workers) {
    Model model = fit.getModel();
    LogGrid grid = LogGrid.of(model);
    List<CellGroups> cells = CellGroups.of(model);
    int maxRowsPerCell = Math.max(MIN_ROW_LIMIT_PER_CELL, MAX_SIMULATED_ROWS / cells.size());
    List<CellGroups> thinnedCells =
        cells.stream().map(cell -> cell.thinRows(maxRowsPerCell)).toList();
    List<double[][]> predicted =
        workers.mapIndices(
            DATA_SET_COUNT,
            dataSetIndex -> simulateDataSet(fit, dataSetIndex, thinnedCells, grid, seed));
    int rowCount = model.getData().rows();
    // Curve 0 is the observed one, and the predicted ones follow.
    double[][] overall = new double[1 + DATA_SET_COUNT][LogGrid.POINT_COUNT];
    List<Panel> panels = new ArrayList<>();
    for (int c = 0; c < cells.size(); c++) {
      CellGroups cell = cells.get(c);
      double[][] curves = new double[overall.length][];
      for (int curve = 0; curve < curves.length; curve++) {
        curves[curve] =
            curve == 0 ? binObservedData(model, cell, grid) : predicted.get(curve - 1)[c];
        for (int i = 0; i < LogGrid.POINT_COUNT; i++) {
          overall[curve][i] += curves[curve][i] * cell.rowCount() / rowCount;
        }
      }
      panels.add(
          buildPanel(cell.cell(), cell.rowCount(), thinnedCells.get(c).rowCount(), curves, grid));
    }
    int simulatedRows = thinnedCells.stream().mapToInt(CellGroups::rowCount).sum();
    Cell overallCell = new Cell(List.of(), List.of());
    return new PredictiveCheck(
        grid.computeValues(),
        buildPanel(overallCell, rowCount, simulatedRows, overall, grid),
        panels);
  }

  private static double[] binObservedData(Model model, CellGroups cell, LogGrid grid) {
    RowGroups groups = model.getGroups();
    double[] masses = new double[LogGrid.POINT_COUNT];
    for (int group : cell.groups()) {
      double[] values = groups.getDistinctValues(group);
      double[] counts = groups.getValueCounts(group);
      for (int i = 0; i < values.length; i++) {
        grid.addMass(values[i], counts[i] / cell.rowCount(), masses);
      }
    }
    return masses;
  }

  /** Simulates one data set from one draw, and returns its masses indexed by [cell][grid point]. */
  private static double[][] simulateDataSet(
      PosteriorFit fit, int dataSetIndex, List<CellGroups> cells, LogGrid grid, long seed) {
    Family family = fit.getModel().getFamily();
    UniformRandomProvider random = Seeds.createRandomStream(seed, "prediction", dataSetIndex);
    double[][] predictors =
        fit.getDraws()
            .computePredictorsAtDraw(
                (int) ((long) dataSetIndex * fit.getDraws().getEffectDrawCount() / DATA_SET_COUNT));
    double[] eta = new double[predictors.length];
    double[][] masses = new double[cells.size()][LogGrid.POINT_COUNT];
    for (int c = 0; c < cells.size(); c++) {
      CellGroups cell = cells.get(c);
      for (int memberIndex = 0; memberIndex < cell.groups().length; memberIndex++) {
        int group = cell.groups()[memberIndex];
        for (int quantity = 0; quantity < eta.length; quantity++) {
          eta[quantity] = predictors[quantity][group];
        }
        double trials = fit.getModel().getGroups().getTrialCount(group);
        for (int row = 0; row < cell.groupSizes()[memberIndex]; row++) {
          grid.addMass(
              family.simulateResponse(trials, eta, random), 1.0 / cell.rowCount(), masses[c]);
        }
      }
    }
    return masses;
  }

  private static Panel buildPanel(
      Cell cell, int rowCount, int simulatedRows, double[][] curves, LogGrid grid) {
    // Silverman's rule, for the SD of about 0.5 that fluent intervals have on the log scale.
    double[] kernel = grid.buildKernel(0.45 * Math.pow(simulatedRows, -0.2));
    float[][] predicted = new float[DATA_SET_COUNT][];
    for (int dataSetIndex = 0; dataSetIndex < DATA_SET_COUNT; dataSetIndex++) {
      predicted[dataSetIndex] = LogGrid.smoothMasses(curves[1 + dataSetIndex], kernel);
    }
    return new Panel(
        cell, rowCount, simulatedRows, LogGrid.smoothMasses(curves[0], kernel), predicted);
  }
}
