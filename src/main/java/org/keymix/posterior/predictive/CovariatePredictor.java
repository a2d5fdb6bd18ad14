package org.keymix.posterior.predictive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.keymix.math.Partition;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.Model;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Prediction;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.run.Workers;
import org.keymix.table.Numeric;
import org.keymix.util.ListTransforms;

/** Predicts the quantities of each cell over the range that each covariate has in that cell. */
public final class CovariatePredictor {
  private static final int GRID_SIZE = 31;

  private CovariatePredictor() {}

  /**
   * Returns predictions for the quantities that have a slope, ordered by covariate, cell, quantity
   * and value.
   */
  public static List<Prediction> predictCells(PosteriorFit fit, Workers workers) {
    Model model = fit.getModel();
    List<DesignMatrix.FixedTermLayout> slopes =
        model.getDesignMatrix().getFixedTerms().stream()
            .filter(fixed -> fixed.term().findCovariateColumn().isPresent())
            .toList();
    List<Prediction> predictions = new ArrayList<>();
    ListTransforms.groupBy(slopes, fixed -> fixed.term().findCovariateColumn().orElseThrow())
        .forEach((column, terms) -> {
          DoubleSummaryStatistics[] ranges = computeCellRanges(model, column);
          workers
              .mapIndices(
                  ranges.length,
                  i -> predictCell(fit, model.getCells().get(i), column, terms, ranges[i]))
              .forEach(predictions::addAll);
        });
    return predictions;
  }

  private static DoubleSummaryStatistics[] computeCellRanges(Model model, String column) {
    DoubleSummaryStatistics[] ranges = new DoubleSummaryStatistics[model.getCells().size()];
    Arrays.setAll(ranges, _ -> new DoubleSummaryStatistics());
    Numeric values = model.getData().numeric(column);
    Partition cells = model.getCellIndex().getPartition();
    for (int group = 0; group < cells.getItemCount(); group++) {
      ranges[cells.getPartIndex(group)].accept(values.get(model.getGroups().getFirstRow(group)));
    }
    return ranges;
  }

  private static List<Prediction> predictCell(
      PosteriorFit fit,
      Cell cell,
      String column,
      List<DesignMatrix.FixedTermLayout> allTerms,
      DoubleSummaryStatistics range) {
    Model model = fit.getModel();
    int group = model.getCellIndex().getFirstGroup(cell);
    List<DesignMatrix.FixedTermLayout> terms =
        allTerms.stream()
            .filter(fixed -> fixed.term().cells().getPartIndex(group) != Partition.NONE)
            .toList();
    List<DerivedQuantity> quantities =
        model.getFamily().getDerivedQuantities().stream()
            .filter(derived ->
                terms.stream()
                    .anyMatch(fixed ->
                        fixed.term().quantity().name().equals(derived.display().parameter())))
            .toList();
    double[] grid =
        IntStream.range(0, GRID_SIZE)
            .mapToDouble(
                i -> range.getMin() + (range.getMax() - range.getMin()) * i / (GRID_SIZE - 1))
            .distinct()
            .toArray();
    List<Prediction> predictions = new ArrayList<>();
    for (DerivedQuantity quantity : quantities) {
      for (double value : grid) {
        double[][] eta = fit.getDraws().computeCellPredictors(cell);
        for (DesignMatrix.FixedTermLayout fixed : terms) {
          double[] sum = eta[fixed.slot().quantity()];
          Vectors.addScaled(
              sum,
              fixed.term().evaluateCovariate(value),
              fit.getDraws().getCellValueDraws(fixed, group),
              sum);
        }
        predictions.add(
            new Prediction(
                column,
                value,
                quantity.name(),
                cell,
                Estimate.of(PosteriorSummariser.computeDerivedDraws(quantity, eta))));
      }
    }
    return predictions;
  }
}
