package org.keymix.model.mixture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.model.ModelSpec;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.family.RowGroups;
import org.keymix.model.family.SufficientStatistics;
import org.keymix.model.family.TruncatedFamily;

class MixtureStatisticsTest {
  private static final int NODE_COUNT = 16;

  static Stream<GroupedFamily> provideFamilies() {
    return Stream.of(
        new MixtureFamily(),
        new TiedSigmasFamily(new MixtureFamily()),
        new TruncatedFamily(new RobustMixtureFamily(), new ModelSpec.Limits(10, 30_000)));
  }

  /** The groups fill several tiles, differ in size, and every seventh is fluent only. */
  @ParameterizedTest
  @MethodSource("provideFamilies")
  void singlePrecisionGradientMatchesDoublePrecision(GroupedFamily family) {
    Random random = new Random(1);
    RowGroups groups = simulateGroups(600, random);
    double[] means = {5, 0, -1, -1, -2, -3};
    double[][] eta = new double[family.getQuantities().size()][groups.getGroupCount()];
    for (int q = 0; q < eta.length; q++) {
      boolean isHesitant =
          q == MixtureFamily.DELTA || q == MixtureFamily.THETA || q == MixtureFamily.GAP;
      for (int g = 0; g < eta[q].length; g++) {
        eta[q][g] =
            isHesitant && g % 7 == 0
                ? DesignMatrix.ABSENT_PREDICTOR
                : means[q] + random.nextDouble(-0.4, 0.4);
      }
    }
    SufficientStatistics statistics = family.computeSufficientStatistics(groups, NODE_COUNT);
    double[][] expected = computeGradient(statistics, eta);
    double[][] actual = computeGradient(statistics.approximateGradient().orElseThrow(), eta);
    for (int q = 0; q < eta.length; q++) {
      for (int g = 0; g < eta[q].length; g++) {
        assertThat(actual[q][g]).isCloseTo(expected[q][g], within(1e-3 * groups.getRowCount(g)));
      }
    }
  }

  @Test
  void fewGroupsHaveNoApproximateGradient() {
    RowGroups groups = simulateGroups(20, new Random(1));
    assertThat(
            new MixtureFamily()
                .computeSufficientStatistics(groups, NODE_COUNT)
                .approximateGradient())
        .isEmpty();
  }

  private static double[][] computeGradient(SufficientStatistics statistics, double[][] eta) {
    double[][] gradient = new double[eta.length][eta[0].length];
    statistics.createGroupLikelihood().computeLogLikelihood(eta, gradient);
    return gradient;
  }

  private static RowGroups simulateGroups(int groupCount, Random random) {
    double[][] responses = new double[groupCount][];
    double[][] weights = new double[groupCount][];
    for (int g = 0; g < groupCount; g++) {
      responses[g] =
          random.doubles(1 + random.nextInt(40), 3.5, 7).map(Math::exp).sorted().toArray();
      weights[g] = Arrays.stream(responses[g]).map(_ -> 1 + random.nextInt(5)).toArray();
    }
    return RowGroups.ofWeightedResponses(responses, weights);
  }
}
