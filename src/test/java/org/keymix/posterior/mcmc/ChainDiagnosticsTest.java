package org.keymix.posterior.mcmc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.keymix.math.SampleStatistics;
import org.keymix.posterior.Diagnostics;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.RReferenceFixtures;
import org.keymix.table.read.TextTable;

class ChainDiagnosticsTest {
  @Test
  void matchesRPosteriorPackage() throws Exception {
    TextTable draws = RReferenceFixtures.readTable("diagnostics-draws.csv");
    TextTable expected = RReferenceFixtures.readTable("diagnostics-expected.csv");
    assertThat(expected.parseNumbers("rhat").size()).isEqualTo(32);
    for (int row = 0; row < 32; row++) {
      String series = expected.parseLabels("series").label(row);
      int chainCount = (int) expected.parseNumbers("chains").get(row);
      int size = chainCount * (int) expected.parseNumbers("length").get(row);
      double[] x = Arrays.copyOf(draws.parseNumbers(series).toArray(), size);
      Diagnostics diagnostics = ChainDiagnostics.computeDiagnostics(x, chainCount);
      Estimate estimate = Estimate.of(x);
      double[] actual = {
        diagnostics.rhat(),
        diagnostics.essBulk(),
        diagnostics.essTail(),
        diagnostics.mcse(),
        estimate.lower(),
        estimate.upper()
      };
      String[] columns = {"rhat", "ess_bulk", "ess_tail", "mcse", "lower", "upper"};
      for (int i = 0; i < actual.length; i++) {
        assertThat(actual[i])
            .as("%s of %s, %d draws in %d chains", columns[i], series, size, chainCount)
            .isCloseTo(expected.parseNumbers(columns[i]).get(row), withinPercentage(1e-7));
      }
    }
  }

  @Test
  void degenerateDrawsGiveNanDiagnostics() {
    double[] drawsWithNan = new Random(1).doubles(400).toArray();
    drawsWithNan[7] = Double.NaN;
    assertThat(ChainDiagnostics.computeDiagnostics(drawsWithNan, 4).rhat()).isNaN();
    assertThat(ChainDiagnostics.computeDiagnostics(new double[400], 4).rhat()).isNaN();
    assertThat(ChainDiagnostics.computeDiagnostics(new double[] {1, 2, 3, 4}, 2).essBulk()).isNaN();
  }

  @Test
  void shiftedChainOccupiesHighestRankBins() {
    double[] draws = new Random(1).doubles(800).toArray();
    Arrays.setAll(draws, i -> draws[i] + (i >= 600 ? 5 : 0));
    int[][] counts = ChainDiagnostics.countRanks(draws, 4);
    assertThat(Arrays.copyOfRange(counts[3], 15, 20)).containsOnly(40);
    assertThat(Arrays.stream(counts[0]).limit(15).sum()).isEqualTo(200);
  }

  @Property(tries = 200, seed = "1")
  void intervalsMatchSortedQuantilesAtAnySkewness(
      @ForAll @IntRange(min = 2, max = 3000) int size,
      @ForAll @DoubleRange(min = -2, max = 2) double skew,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] x = new double[size];
    Arrays.setAll(x, i -> Math.rint(1000 * Math.expm1(skew * random.nextGaussian())));
    Estimate estimate = Estimate.of(x);
    // The two interpolation formulas round differently.
    double roundingError = 2 * Math.ulp(Arrays.stream(x).map(Math::abs).max().orElseThrow());
    assertThat(estimate.lower())
        .isCloseTo(
            SampleStatistics.computeQuantile(SampleStatistics.copySorted(x), 0.025),
            within(roundingError));
    assertThat(estimate.upper())
        .isCloseTo(
            SampleStatistics.computeQuantile(SampleStatistics.copySorted(x), 0.975),
            within(roundingError));
  }

  @Property(tries = 30, seed = "1")
  void bulkEssIsInvariantUnderMonotoneTransformation(
      @ForAll long seed, @ForAll @IntRange(min = 6, max = 300) int length) {
    double[] x = new Random(seed).doubles(3L * length).toArray();
    double[] y = Arrays.stream(x).map(v -> Math.exp(9 * v)).toArray();
    assertThat(ChainDiagnostics.computeDiagnostics(y, 3).essBulk())
        .isEqualTo(ChainDiagnostics.computeDiagnostics(x, 3).essBulk());
  }

  @Property(tries = 300, seed = "1")
  void quickselectQuantileMatchesSortedQuantile(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 200) int size,
      @ForAll @DoubleRange(min = 0, max = 1) double p) {
    double[] x = new Random(seed).ints(size, 0, 40).asDoubleStream().toArray();
    assertThat(SampleStatistics.computeQuantiles(x, p)[0])
        .isCloseTo(
            SampleStatistics.computeQuantile(SampleStatistics.copySorted(x), p), within(1e-12));
  }
}
