package org.keymix.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.keymix.Keymix;
import org.keymix.SharedData;
import org.keymix.model.Cell;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.posterior.predictive.ModelComparator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.ModelResult;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.fit.ModelDataLoader;
import org.keymix.table.Table;

/**
 * Measures on real data how the default model depends on the lower trimming limit, and its elpd.
 */
@Tag("long")
class TrimmingLimitTest {
  private static final List<String> LOWER_LIMITS = List.of("10", "30", "50", "80");

  enum DataSet {
    ESSAYS,
    SPL2;

    Settings createSettings() {
      return this == ESSAYS
          ? Settings.of(SharedData.resolvePath("data/essays/logs"))
          : Settings.of(SharedData.resolvePath("data/tables/spl2.csv")).set("by", "language");
    }
  }

  @ParameterizedTest
  @EnumSource
  void wordLevelEstimatesAreSteadyAcrossLowerLimits(DataSet dataSet) {
    Settings settings = dataSet.createSettings().set("chains", "2").set("draws", "300");
    List<ModelResult> fits =
        LOWER_LIMITS.stream()
            .map(limit -> Keymix.fit(settings.set("min-iki", limit)).main().leading())
            .toList();
    List<Cell> cells = listWordLevelCells(fits.getFirst());
    assertThat(cells).hasSize(dataSet == DataSet.ESSAYS ? 3 : 2);
    cells.forEach(cell -> fits.forEach(fit -> printEstimates(dataSet, fit, cell)));
    List<ModelResult> fitsUpTo50Ms = fits.subList(0, 3);
    for (Cell cell : cells) {
      assertThat(computeRange(fitsUpTo50Ms, fit -> getProbability(fit, cell)))
          .as("hesitation probability, %s", cell.label())
          .isLessThanOrEqualTo(0.03);
      assertThat(computeRange(fitsUpTo50Ms, fit -> getDelta(fit, cell)))
          .as("delta, %s", cell.label())
          .isLessThanOrEqualTo(0.2);
      // At 80 ms the hesitation probability drifts, as docs/validation.md records.
      assertThat(computeRange(fits, fit -> getDelta(fit, cell)))
          .as("delta up to 80 ms, %s", cell.label())
          .isLessThanOrEqualTo(0.4);
    }
  }

  @ParameterizedTest
  @EnumSource
  void convergesWithLowerLimitOf100Ms(DataSet dataSet) {
    ModelResult fit = Keymix.fit(dataSet.createSettings().set("min-iki", "100")).main().leading();
    Convergence convergence = fit.convergence();
    System.out.println(dataSet + " " + convergence);
    listWordLevelCells(fit).forEach(cell -> printEstimates(dataSet, fit, cell));
    assertThat(convergence.problems()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void predictsBetterThanMaximalMixtureWithAndWithoutTruncation(DataSet dataSet) {
    Results results =
        Keymix.fit(dataSet.createSettings().set("model", "lognormal").set("draws", "10"));
    Table rows = ModelDataLoader.loadFittedRows(results);
    List<String> factors = results.main().leading().spec().factors();
    ModelSpec.Limits limits =
        new ModelSpec.Limits(
            results.main().reduction().minIki(), results.main().reduction().maxIki());
    ModelSpec maximal = ModelSpec.of(Preset.MIXTURE_MAXIMAL, factors);
    Workers workers = new Workers(2);
    List<PsisLoo> loos = new ArrayList<>();
    for (ModelSpec spec :
        List.of(
            maximal,
            maximal.withName("mixture-maximal-truncated").withTruncation(limits),
            ModelSpec.of(Preset.MIXTURE_ROBUST, factors).withTruncation(limits))) {
      PosteriorFit fit =
          PosteriorFit.samplePosterior(
              Model.compileModel(spec, rows),
              new SamplerSettings(2, 300, 1),
              workers,
              Monitor.SILENT);
      loos.add(PsisLoo.of(fit, workers, Monitor.SILENT));
    }
    List<Comparison> comparison = ModelComparator.compareModels(loos, workers);
    assertThat(comparison.getFirst().model()).isEqualTo("mixture-robust");
    for (Comparison row : comparison.subList(1, 3)) {
      System.out.printf(
          Locale.ROOT,
          "%s, %s: %.0f (SE %.0f)%n",
          dataSet,
          row.model(),
          row.elpdDiff(),
          row.seDiff());
      assertThat(-row.elpdDiff()).as(row.model()).isGreaterThan(2 * row.seDiff());
    }
  }

  private static List<Cell> listWordLevelCells(ModelResult fit) {
    return fit.cells().stream()
        .map(CellEstimate::cell)
        .distinct()
        .filter(cell -> cell.label().endsWith("word"))
        .toList();
  }

  private static void printEstimates(DataSet dataSet, ModelResult fit, Cell cell) {
    System.out.printf(
        Locale.ROOT,
        "%s, %s, %.0f ms: p %.3f, delta %.2f (R-hat %.3f)%n",
        dataSet,
        cell.label(),
        fit.spec().truncation().lower(),
        getProbability(fit, cell),
        getDelta(fit, cell),
        fit.convergence().maxRhat());
  }

  private static double computeRange(List<ModelResult> fits, ToDoubleFunction<ModelResult> value) {
    DoubleSummaryStatistics statistics = fits.stream().mapToDouble(value).summaryStatistics();
    return statistics.getMax() - statistics.getMin();
  }

  private static double getProbability(ModelResult fit, Cell cell) {
    return fit.cells().stream()
        .filter(row -> row.quantity().equals("hesitation_probability") && row.cell().equals(cell))
        .findFirst()
        .orElseThrow()
        .estimate()
        .mean();
  }

  private static double getDelta(ModelResult fit, Cell cell) {
    return fit.parameters().stream()
        .filter(row -> row.parameter().equals("delta") && row.level().equals(cell.label()))
        .findFirst()
        .orElseThrow()
        .estimate()
        .mean();
  }
}
