package org.keymix.study;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.keymix.model.Cell;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.WriterSummary;

class TruncatedCheckTest {
  /**
   * Creates cells and contrasts named 0, 1, ..., with {@code means}, intervals of half-width 1, and
   * {@code bayesFactors}.
   */
  private static ModelResult createModelResult(double[] means, double[] bayesFactors) {
    List<Contrast> contrasts = new ArrayList<>();
    List<CellEstimate> cells = new ArrayList<>();
    for (int i = 0; i < means.length; i++) {
      Estimate estimate = new Estimate(means[i], 0.5, means[i] - 1, means[i] + 1);
      BayesFactor bf = new BayesFactor(bayesFactors[i], false, 0.1);
      contrasts.add(
          new Contrast(
              "delta",
              "" + i,
              "",
              Contrast.Kind.OWN,
              List.of(),
              List.of(),
              estimate,
              bf,
              bf,
              bf,
              bf,
              bf,
              null));
      cells.add(new CellEstimate("slowdown_ms", new Cell(List.of("f"), List.of("" + i)), estimate));
    }
    return new ModelResult(
        ModelSpec.of(Preset.MIXTURE, List.of("f")),
        List.of(),
        List.of(),
        new Convergence(4, 1, 1, 1, 400, 400, 0, 0, List.of()),
        List.of(),
        cells,
        List.of(),
        new Contrasts(contrasts, List.of()),
        List.of(),
        List.of(),
        null,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        WriterSummary.EMPTY,
        List.of());
  }

  @Test
  void ignoresThresholdCrossingWithinMonteCarloError() {
    double[] means = {2, 2, 2};
    TruncatedCheck check =
        TruncatedCheck.of(
            createModelResult(means, new double[] {2.8, 3.3, 2.5}),
            createModelResult(means, new double[] {3.3, 2.8, 3.5}),
            false);
    assertThat(check.changed())
        .extracting(entry -> entry.leading().contrast())
        .containsExactly("2");
  }

  @Test
  void requiresIntervalToExcludeZero() {
    ModelResult leading = createModelResult(new double[] {0.9, 1.5}, new double[] {5, 5});
    ModelResult refit = createModelResult(new double[] {0.5, 0.9}, new double[] {0.5, 5});
    assertThat(TruncatedCheck.of(leading, refit, false).changed())
        .extracting(entry -> entry.leading().contrast())
        .containsExactly("1");
  }

  @Test
  void reportsChangedEvidenceAndNonOverlappingEstimates() {
    ModelResult leading =
        createModelResult(
            new double[] {2, 2, 0.5, 2, 0.1, 2}, new double[] {50, 50, 0.5, 50, 0.1, 50});
    ModelResult refit =
        createModelResult(
            new double[] {3, 0.5, 2, -2, -0.1, 5}, new double[] {9, 1, 20, 50, 0.2, 99});
    TruncatedCheck check = TruncatedCheck.of(leading, refit, false);
    assertThat(check.changed())
        .extracting(entry -> entry.leading().contrast())
        .containsExactly("1", "2", "3");
    assertThat(check.moved())
        .extracting(entry -> entry.leading().cell().label())
        .containsExactly("3", "5");
  }
}
