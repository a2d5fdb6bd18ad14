package org.keymix.posterior.predictive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.keymix.math.PartialArgsort;
import org.keymix.posterior.RReferenceFixtures;
import org.keymix.posterior.contrast.ContrastPrior;
import org.keymix.table.read.TextTable;

class PsisTest {
  @Test
  void matchesRLooPackage() throws Exception {
    TextTable draws = RReferenceFixtures.readTable("loo-draws.csv");
    double[] mu = draws.parseNumbers("mu").toArray();
    double[] sigma = draws.parseNumbers("sigma").toArray();
    TextTable expected = RReferenceFixtures.readTable("loo-expected.csv");
    assertThat(expected.parseNumbers("y").size()).isEqualTo(36);
    for (int row = 0; row < 36; row++) {
      double y = expected.parseNumbers("y").get(row);
      double[] logLikelihood = new double[(int) expected.parseNumbers("draws").get(row)];
      Arrays.setAll(
          logLikelihood,
          i -> ContrastPrior.buildNormalLogDensity(mu[i], sigma[i]).applyAsDouble(y));
      Psis psis = new Psis(logLikelihood.length, expected.parseNumbers("r_eff").get(row));
      psis.smoothWeights(logLikelihood);
      assertThat(psis.getParetoK())
          .as("k %d", row)
          .isCloseTo(expected.parseNumbers("k").get(row), within(1e-7));

      assertThat(psis.getElpd()).isCloseTo(expected.parseNumbers("elpd").get(row), within(1e-7));
      assertThat(psis.getLpd() - psis.getElpd())
          .isCloseTo(expected.parseNumbers("p_loo").get(row), within(1e-7));
    }
  }

  @Test
  void constantLikelihoodIsExactAndNotFlagged() {
    double[] logLikelihood = new double[1000];
    Arrays.fill(logLikelihood, -3);
    Psis psis = new Psis(1000, 1);
    psis.smoothWeights(logLikelihood);
    assertThat(psis.getElpd()).isCloseTo(-3, within(1e-12));
    assertThat(psis.getParetoK()).isLessThan(0);
  }

  @Test
  void extremeOutlierIsFlaggedWithFiniteElpd() {
    double[] logLikelihood = new Random(1).doubles(1000).map(u -> -1e5 * u).toArray();
    Psis psis = new Psis(1000, 1);
    psis.smoothWeights(logLikelihood);
    assertThat(psis.getParetoK()).isGreaterThan(1);
    assertThat(psis.getElpd()).isBetween(-1.01e5, -0.99e5);
    assertThat(psis.getLpd()).isBetween(-500.0, 0.0);
  }

  @Test
  void insufficientTailDrawsGiveInfiniteParetoK() {
    Psis psis = new Psis(2, 1);
    psis.smoothWeights(new double[] {Math.log(0.5), Math.log(0.25)});
    assertThat(psis.getElpd()).isCloseTo(Math.log(1 / 3.0), within(1e-10));
    assertThat(psis.getParetoK()).isInfinite();
  }

  @Property(tries = 100, seed = "1")
  void partialArgsortMatchesFullSortAcrossCalls(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 600) int size) {
    Random random = new Random(seed);
    int selectionCount = 1 + random.nextInt(size);
    PartialArgsort argsort = new PartialArgsort(size, selectionCount);
    for (int round = 0; round < 4; round++) {
      int distinctCount = 1 + random.nextInt(round == 0 ? 3 : 2000);
      double[] x = random.ints(size, 0, distinctCount).mapToDouble(v -> -Math.pow(v, 9)).toArray();
      int[] expected =
          IntStream.range(0, size)
              .boxed()
              .sorted(Comparator.comparingDouble(i -> x[i]))
              .limit(selectionCount)
              .mapToInt(i -> i)
              .toArray();
      assertThat(Arrays.copyOf(argsort.findSmallestIndices(x), selectionCount)).isEqualTo(expected);
    }
  }

  // Vehtari et al. (2024), equation 13, capped at 0.7.
  @Test
  void paretoKThresholdMatchesLoo() {
    assertThat(PsisLoo.computeParetoKThreshold(100)).isCloseTo(0.5, within(1e-7));
    assertThat(PsisLoo.computeParetoKThreshold(1000)).isCloseTo(0.6666667, within(1e-7));
    assertThat(PsisLoo.computeParetoKThreshold(4000)).isEqualTo(0.7);
  }
}
