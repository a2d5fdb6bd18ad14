package org.keymix.posterior.predictive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Comparison.Bin;
import org.keymix.run.Workers;

/** Compares models by their PSIS-LOO expected log predictive density. */
public final class ModelComparator {

  private static final int FIRST_BIN = -5;
  private static final int LAST_BIN = 14;

  private ModelComparator() {}

  /** Compares models fitted to the same rows, in descending order of elpd. */
  public static List<Comparison> compareModels(List<PsisLoo> models, Workers workers) {
    List<ModelElpd> modelElpds =
        workers.mapIndices(
            models.size(),
            i -> {
              PsisLoo loo = models.get(i);
              requireSameRows(models.getFirst(), loo);
              return new ModelElpd(
                  loo,
                  ElpdTotal.of(
                      loo.getElpdValues(), loo.getResponseIndex().computeMultiplicities()));
            });
    modelElpds.sort(Comparator.comparingDouble(model -> -model.elpd().sum()));
    return List.copyOf(
        workers.mapIndices(modelElpds.size(), i -> compareWithBestAndNext(modelElpds, i)));
  }

  private static ElpdTotal computeElpdDifference(
      PsisLoo loo, PsisLoo best, double[] multiplicities) {
    if (loo.getResponseIndex().hasSameIndexing(best.getResponseIndex())) {
      double[] terms = new double[multiplicities.length];
      Vectors.addScaled(loo.getElpdValues(), -1, best.getElpdValues(), terms);
      return ElpdTotal.of(terms, multiplicities);
    }
    double[] terms = new double[loo.getResponseIndex().getRowCount()];
    Arrays.setAll(terms, row -> loo.getElpd(row) - best.getElpd(row));
    // Sorted, so that the rounding does not depend on the order of the rows.
    Arrays.sort(terms);
    return new ElpdTotal(
        Vectors.sumRange(terms, 0, terms.length),
        Math.sqrt(terms.length) * SampleStatistics.computeSd(terms));
  }

  private static Comparison compareWithBestAndNext(List<ModelElpd> ranking, int rank) {
    ModelElpd model = ranking.get(rank);
    PsisLoo best = ranking.getFirst().loo();
    PsisLoo loo = model.loo();
    double[] multiplicities = loo.getResponseIndex().computeMultiplicities();
    ElpdTotal difference = computeElpdDifference(loo, best, multiplicities);
    int[] counts = new int[LAST_BIN - FIRST_BIN + 1];
    int highK = 0;
    for (int valueIndex = 0; valueIndex < multiplicities.length; valueIndex++) {
      double k = loo.getParetoKValues()[valueIndex];
      int rowCount = (int) multiplicities[valueIndex];
      counts[(int) Math.clamp(Math.ceil(10 * k) - 1, FIRST_BIN, LAST_BIN) - FIRST_BIN] += rowCount;
      highK += k > loo.getParetoKThreshold() ? rowCount : 0;
    }
    List<Bin> bins = new ArrayList<>();
    for (int bin = FIRST_BIN; bin <= LAST_BIN; bin++) {
      if (counts[bin - FIRST_BIN] > 0) {
        bins.add(new Bin(bin / 10.0, (bin + 1) / 10.0, counts[bin - FIRST_BIN]));
      }
    }
    ElpdTotal elpd = model.elpd();
    return new Comparison(
        loo.getModelName(),
        elpd.sum(),
        elpd.se(),
        difference.sum(),
        difference.se(),
        rank + 1 < ranking.size()
            ? computeElpdDifference(loo, ranking.get(rank + 1).loo(), multiplicities).se()
            : Double.NaN,
        loo.computePLoo(),
        highK,
        loo.getParetoKThreshold(),
        bins);
  }

  private static void requireSameRows(PsisLoo first, PsisLoo other) {
    if (!first.getResponseIndex().hasSameResponses(other.getResponseIndex())) {
      throw new IllegalArgumentException(
          first.getModelName()
              + " and "
              + other.getModelName()
              + " were not fitted to the same rows");
    }
  }

  private record ModelElpd(PsisLoo loo, ElpdTotal elpd) {}

  private record ElpdTotal(double sum, double se) {
    static ElpdTotal of(double[] terms, double[] multiplicities) {
      double rowCount = Vectors.sumRange(multiplicities, 0, multiplicities.length);
      double sum = Vectors.computeDotProduct(terms, multiplicities);
      double sumOfSquares = 0;
      for (int i = 0; i < terms.length; i++) {
        sumOfSquares +=
            multiplicities[i] * (terms[i] - sum / rowCount) * (terms[i] - sum / rowCount);
      }
      return new ElpdTotal(sum, Math.sqrt(rowCount * sumOfSquares / (rowCount - 1)));
    }
  }
}
