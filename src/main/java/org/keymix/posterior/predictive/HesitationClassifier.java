package org.keymix.posterior.predictive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.design.Model;
import org.keymix.model.family.PointwiseDensity;
import org.keymix.model.family.RowGroups;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Threshold;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.ColumnNames;

/**
 * Each row's posterior hesitation probability under a fitted mixture, and the error rates of fixed
 * pause thresholds.
 */
public final class HesitationClassifier {
  private static final int[] THRESHOLDS_MS = {200, 500, 1000, 2000};
  private static final int MAX_DRAW_COUNT = 1000;

  /**
   * A cell's groups are split into this number of parallel chunks, independent of the thread count.
   */
  private static final int CHUNK_COUNT = 8;

  private final DistinctResponseIndex responseIndex;
  private final double[] probabilities;
  private final List<Threshold> thresholds = new ArrayList<>();

  private HesitationClassifier(Model model) {
    responseIndex = new DistinctResponseIndex(model);
    probabilities = new double[responseIndex.getValueCount()];
  }

  public static HesitationClassifier of(PosteriorFit fit, Workers workers, Monitor monitor) {
    Model model = fit.getModel();
    HesitationClassifier result = new HesitationClassifier(model);
    List<CellGroups> cells = CellGroups.of(model);
    List<HesitationCounts> partialCounts =
        workers.mapIndices(
            cells.size(), i -> result.countHesitations(fit, cells.get(i), workers, monitor));
    List<String> factors = cells.getFirst().cell().factors();
    String factor = ColumnNames.findLocationFactor(factors).orElse(ColumnNames.LOCATION);
    List<String> locations =
        factors.contains(factor) ? model.getData().factor(factor).levels() : List.of();
    Map<String, HesitationCounts> countsByLocation = new LinkedHashMap<>();
    int drawCount = Math.min(MAX_DRAW_COUNT, fit.getDraws().getEffectDrawCount());
    countsByLocation.put("", new HesitationCounts(drawCount));
    locations.forEach(location -> countsByLocation.put(location, new HesitationCounts(drawCount)));
    countsByLocation.forEach((location, total) -> {
      for (int i = 0; i < cells.size(); i++) {
        if (location.isEmpty() || cells.get(i).cell().level(factor).equals(location)) {
          total.addCounts(partialCounts.get(i));
        }
      }
      result.thresholds.addAll(total.evaluateThresholds(location));
    });
    return result;
  }

  /** For each row of the model's table, the posterior probability that it is a hesitation. */
  public double[] computeRowProbabilities() {
    double[] rowProbabilities = new double[responseIndex.getRowCount()];
    Arrays.setAll(rowProbabilities, row -> probabilities[responseIndex.findValueIndex(row)]);
    return rowProbabilities;
  }

  /**
   * The thresholds of 200, 500, 1,000 and 2,000 ms, for all rows and then for each location that
   * has hesitations.
   */
  public List<Threshold> getThresholds() {
    return List.copyOf(thresholds);
  }

  private HesitationCounts countHesitations(
      PosteriorFit fit, CellGroups cell, Workers workers, Monitor monitor) {
    int groupCount = cell.groups().length;
    int chunkCount = Math.min(CHUNK_COUNT, groupCount);
    List<HesitationCounts> partialCounts =
        workers.mapIndices(
            chunkCount,
            i ->
                countHesitations(
                    fit,
                    cell,
                    i * groupCount / chunkCount,
                    (i + 1) * groupCount / chunkCount,
                    monitor));
    partialCounts.subList(1, chunkCount).forEach(partialCounts.getFirst()::addCounts);
    return partialCounts.getFirst();
  }

  private HesitationCounts countHesitations(
      PosteriorFit fit, CellGroups cell, int from, int to, Monitor monitor) {
    RowGroups groups = fit.getModel().getGroups();
    ThinnedDraws draws = new ThinnedDraws(fit, MAX_DRAW_COUNT);
    HesitationCounts hesitationCounts = new HesitationCounts(draws.getDrawCount());
    double[] drawProbabilities = new double[draws.getDrawCount()];
    boolean hasTwoComponents = fit.getModel().hasQuantity("theta", cell.cell());
    for (int group : Arrays.copyOfRange(cell.groups(), from, to)) {
      monitor.check();
      PointwiseDensity pointwise =
          fit.getModel()
              .getFamily()
              .createPointwiseDensity(
                  draws.computeGroupPredictors(group), groups.getTrialCount(group));
      double[] responses = groups.getDistinctValues(group);
      double[] counts = groups.getValueCounts(group);
      for (int i = 0; i < responses.length; i++) {
        if (hasTwoComponents) {
          pointwise.computeHesitationProbabilities(responses[i], drawProbabilities);
        }
        probabilities[responseIndex.getFirstIndex(group) + i] =
            SampleStatistics.computeMean(drawProbabilities);
        int bin = 0;
        while (bin < THRESHOLDS_MS.length && responses[i] >= THRESHOLDS_MS[bin]) {
          bin++;
        }
        hesitationCounts.addCounts(bin, counts[i], counts[i], drawProbabilities);
      }
    }
    return hesitationCounts;
  }

  /**
   * The row count, and each draw's expected hesitation count, in the bins between the thresholds.
   */
  private static final class HesitationCounts {
    private final double[] rowCounts = new double[THRESHOLDS_MS.length + 1];
    private final double[][] hesitations;

    HesitationCounts(int drawCount) {
      hesitations = new double[rowCounts.length][drawCount];
    }

    void addCounts(int bin, double count, double weight, double[] drawProbabilities) {
      rowCounts[bin] += count;
      Vectors.addScaled(hesitations[bin], weight, drawProbabilities, hesitations[bin]);
    }

    void addCounts(HesitationCounts other) {
      for (int bin = 0; bin < rowCounts.length; bin++) {
        addCounts(bin, other.rowCounts[bin], 1, other.hesitations[bin]);
      }
    }

    List<Threshold> evaluateThresholds(String location) {
      int drawCount = hesitations[0].length;
      double totalRowCount = Vectors.sumRange(rowCounts, 0, rowCounts.length);
      double[] totalHesitations = sumLowerBins(rowCounts.length);
      List<Threshold> thresholds = new ArrayList<>();
      for (int t = 0; totalHesitations[0] > 0 && t < THRESHOLDS_MS.length; t++) {
        double pauseCount = Vectors.sumRange(rowCounts, t + 1, rowCounts.length);
        double[] hesitationsBelow = sumLowerBins(t + 1);
        double[] missed = new double[drawCount];
        double[] falseAlarms = new double[drawCount];
        for (int draw = 0; draw < drawCount; draw++) {
          double fluentCount = Math.max(totalRowCount - totalHesitations[draw], Double.MIN_NORMAL);
          missed[draw] = hesitationsBelow[draw] / totalHesitations[draw];
          falseAlarms[draw] =
              Math.max(0, pauseCount - (totalHesitations[draw] - hesitationsBelow[draw]))
                  / fluentCount;
        }
        thresholds.add(
            new Threshold(
                location,
                THRESHOLDS_MS[t],
                pauseCount / totalRowCount,
                Estimate.of(missed),
                Estimate.of(falseAlarms)));
      }
      return thresholds;
    }

    private double[] sumLowerBins(int binCount) {
      double[] sums = new double[hesitations[0].length];
      for (int bin = 0; bin < binCount; bin++) {
        Vectors.addScaled(sums, 1, hesitations[bin], sums);
      }
      return sums;
    }
  }
}
