package org.keymix.posterior.contrast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Evidence;
import org.keymix.run.InputException;
import org.keymix.run.Workers;

/** Tests contrasts in ms and percentage points, and the prior of the size of typical effects. */
class ResponseScaleTest {
  private static final double SMALL_SD = 1e-4;
  private static final List<EffectDraws> MIXTURE =
      List.of(
          createDraws("beta", "", 1, SMALL_SD, Math.log(150), Math.log(200)),
          createDraws("delta", "", 1, SMALL_SD, Math.log(3)),
          createDraws("theta", "", 1, SMALL_SD, 0, Math.log(3)));

  /** One mean gives an intercept, and two give the cells L1 and L2. Coefficients are per SD. */
  private static EffectDraws createDraws(
      String quantity, String covariate, double covariateSd, double sd, double... means) {
    List<String> factors = means.length == 1 ? List.of() : List.of("language");
    List<Cell> cells =
        means.length == 1
            ? List.of(new Cell(factors, factors))
            : List.of(new Cell(factors, List.of("L1")), new Cell(factors, List.of("L2")));
    double[][] weights = new double[means.length][means.length];
    double[][] draws = new double[means.length][];
    for (int i = 0; i < means.length; i++) {
      weights[i][i] = 1 / covariateSd;
      draws[i] =
          BayesFactorTest.sampleNormal(means[i], sd, 16_000, (quantity + covariate).hashCode() + i);
    }
    boolean isPositive = quantity.equals("delta") && covariate.isEmpty();
    List<Prior> priors =
        Collections.nCopies(
            means.length, isPositive ? Prior.ofHalfNormal(1) : Prior.ofNormal(0, 1));
    return new EffectDraws(
        new FixedEffect(quantity, covariate, factors, cells, weights, priors, 0, false),
        4,
        draws,
        null);
  }

  private static List<Contrast> estimateContrasts(
      Preset preset, List<EffectDraws> effects, String... customContrasts) {
    return ContrastEstimator.estimateContrasts(
            effects, preset, Arrays.asList(customContrasts), Workers.SERIAL)
        .rows();
  }

  private static void assertResponse(
      Contrast contrast, String quantity, String unit, double expected) {
    assertThat(contrast.response().quantity()).isEqualTo(quantity);
    assertThat(contrast.response().unit()).isEqualTo(unit);
    assertThat(contrast.response().estimate().mean()).isCloseTo(expected, withinPercentage(0.01));
  }

  @Test
  void standardContrastsHaveResponseDifferences() {
    EffectDraws delta = createDraws("delta", "", 1, SMALL_SD, Math.log(3), Math.log(4));
    List<Contrast> rows =
        estimateContrasts(Preset.MIXTURE, List.of(MIXTURE.getFirst(), delta, MIXTURE.getLast()));
    assertResponse(rows.get(0), "fluent_ms", "ms", 150 - 200);
    assertResponse(rows.get(1), "slowdown_ms", "ms", 150 * 2 - 200 * 3);
    assertResponse(rows.get(2), "hesitation_probability", "percentage points", 50 - 75);
    // The SD of a difference of two log-normals with a small log SD.
    assertThat(rows.getFirst().response().estimate().sd())
        .isCloseTo(SMALL_SD * Math.hypot(150, 200), withinPercentage(3));
  }

  @Test
  void customContrastIsTakenOnResponseScale() {
    List<Contrast> rows =
        estimateContrasts(
            Preset.MIXTURE,
            MIXTURE,
            "a = fluent_ms[L2 - L1]",
            "b = Hesitation_Probability[L2 - L1]");
    Contrast fluent = rows.get(2);
    assertThat(List.of(fluent.parameter(), fluent.quantity(), fluent.covariate()))
        .containsExactly("fluent_ms", "beta", "");
    assertResponse(fluent, "fluent_ms", "ms", 50);
    assertThat(fluent.estimate()).isEqualTo(fluent.response().estimate());
    assertResponse(rows.get(3), "hesitation_probability", "percentage points", 25);
  }

  @Test
  void slowdownDifferenceFollowsBetaWhereDeltaIsShared() {
    assertResponse(
        estimateContrasts(Preset.MIXTURE, MIXTURE, "a = slowdown_ms[L2 - L1]").getLast(),
        "slowdown_ms",
        "ms",
        100);
  }

  @Test
  void rejectsQuantityOfAnotherFamily() {
    assertThatThrownBy(() ->
            ContrastEstimator.validateCustomContrasts(
                List.of(MIXTURE.getFirst().effect()),
                Preset.LOGNORMAL,
                List.of("a = fluent_ms[L2 - L1]")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("the model has: beta, median_ms.");
  }

  @Test
  void slopeIsChangeOverOneSdAveragedOverCells() {
    Contrast slope =
        estimateContrasts(
                Preset.LOGNORMAL,
                List.of(MIXTURE.getFirst(), createDraws("beta", "age", 8, SMALL_SD, 0.2)))
            .getLast();
    assertThat(slope.estimate().mean()).isCloseTo(0.2 / 8, withinPercentage(0.01));
    assertResponse(slope, "median_ms", "ms", 175 * 2 * Math.sinh(0.1));
  }

  /** Returns the conjugate Bayes factor under N(0, newSd), given a posterior under N(0, oldSd). */
  private static double computeExpectedBayesFactor(
      double mean, double sd, double oldSd, double newSd) {
    double se = 1 / Math.sqrt(1 / (sd * sd) - 1 / (oldSd * oldSd));
    double estimate = mean * se * se / (sd * sd);
    return NormalDistribution.of(0, Math.hypot(se, newSd)).density(estimate)
        / NormalDistribution.of(0, se).density(estimate);
  }

  @Test
  void typicalPriorMatchesConjugateSolutionAtAnyScale() {
    List<Contrast> rows =
        estimateContrasts(
            Preset.MIXTURE,
            List.of(
                createDraws("beta", "", 1, 0.05, 5.07, 5),
                createDraws("beta", "age", 8, 0.05, 0.03),
                createDraws("theta", "", 1, 0.1, 0.1, 0)),
            "scaled = beta[3 * (L1 - L2)]");
    double root2 = Math.sqrt(2);
    double[] expected = {
      computeExpectedBayesFactor(0.07, 0.05 * root2, root2, 0.2),
      computeExpectedBayesFactor(0.03, 0.05, 1, 0.2),
      computeExpectedBayesFactor(0.1, 0.1 * root2, root2, 0.5),
      computeExpectedBayesFactor(0.07, 0.05 * root2, root2, 0.2)
    };
    assertThat(rows).hasSize(expected.length);
    for (int i = 0; i < expected.length; i++) {
      assertThat(rows.get(i).bf10Typical().value()).isCloseTo(expected[i], withinPercentage(5));
    }
    // Both favour the null under the model's prior, and only the slope under the typical prior.
    assertThat(rows.getFirst().bf10().favoursNull(3)).isTrue();
    assertThat(rows.getFirst().classifyEvidence(false)).isEqualTo(Evidence.INCONCLUSIVE);
    assertThat(rows.get(1).classifyEvidence(false)).isEqualTo(Evidence.NULL_SUPPORTED);
  }
}
