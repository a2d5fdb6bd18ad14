package org.keymix.model.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.model.SyntheticIntervalData.createRobustSpec;
import static org.keymix.model.SyntheticIntervalData.createSpec;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.model.family.SufficientStatistics;
import org.keymix.posterior.mcmc.MarkovChain;
import org.keymix.posterior.mcmc.PosteriorMode;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** The cubature rules against the sum of the scalar log density over rows. */
class AdaptiveCubatureTest {
  private static final double MAX_ERROR_SD = 0.01;
  private static final Table DATA = simulateTable();

  /** Time is uniform and in ms, position is discrete and skewed, and age is constant by writer. */
  private static Table simulateTable() {
    Table table =
        SyntheticIntervalData.trimRows(
            SyntheticIntervalData.simulateTable(
                4,
                (participant, cell) -> participant == 0 ? 1 + 4 * cell : 250,
                SyntheticIntervalData.GeneratingParameters.DEFAULT,
                1));
    Random random = new Random(1);
    double[] ages = new double[table.rows()];
    Arrays.setAll(ages, row -> 20 + 3 * table.factor("participant").label(row).charAt(1));
    return table
        .with("time", Numeric.of(random.doubles(table.rows(), 0, 2e6).toArray()))
        .with(
            "position",
            Numeric.of(
                random.doubles(table.rows()).map(u -> Math.floor(-8 * Math.log(u))).toArray()))
        .with("age", Numeric.of(ages));
  }

  static Stream<ModelSpec> provideModelSpecs() {
    return Stream.of(
        createRobustSpec().withCovariates(List.of("time", "position")),
        createRobustSpec()
            .withCovariates(List.of("position"))
            .withFluentOnly(List.of("L1:within word")),
        createSpec(Preset.MIXTURE, "iki ~ cell + ns(time, 3) + age + (1 | participant)")
            .withTiedSigmas(true),
        createSpec(
            Preset.MIXTURE,
            "iki ~ cell + time + (time + language | participant) + (1 | bigram)",
            "sigma ~ location + time"));
  }

  @ParameterizedTest
  @MethodSource("provideModelSpecs")
  void likelihoodsMatchSumOverRows(ModelSpec spec) {
    Model model = Model.compileModel(spec, DATA);
    AdaptiveCubature cubature = AdaptiveCubature.createIfBeneficial(model).orElseThrow();
    List<double[]> states = drawStates(model, cubature, 24);
    List<double[]> refinementStates = states.subList(0, 16);
    List<double[]> heldOutStates = states.subList(16, 24);

    StateLogLikelihood exact = createLikelihood(cubature, cubature.getExactStatistics());
    assertThat(computeErrors(model, exact, heldOutStates))
        .containsExactly(new double[heldOutStates.size()], within(1e-5));

    SufficientStatistics refined =
        cubature.refineStatistics(
            refinementStates,
            statistics ->
                SampleStatistics.computeSd(
                    computeErrors(model, createLikelihood(cubature, statistics), refinementStates)),
            MAX_ERROR_SD / 3);
    assertThat(refined).isNotSameAs(cubature.getExactStatistics());
    StateLogLikelihood approximate = createLikelihood(cubature, refined);
    assertThat(SampleStatistics.computeSd(computeErrors(model, approximate, heldOutStates)))
        .isLessThan(MAX_ERROR_SD);
    assertGradientMatchesFiniteDifferences(approximate, states.get(0), states.get(1));
  }

  @Test
  void covariateThatIsConstantByWriterNeedsNoCubature() {
    Model model = Model.compileModel(createRobustSpec().withCovariates(List.of("age")), DATA);
    assertThat(AdaptiveCubature.createIfBeneficial(model)).isEmpty();
  }

  private static StateLogLikelihood createLikelihood(
      AdaptiveCubature cubature, SufficientStatistics statistics) {
    return new StateLogLikelihood(cubature.getPooledDesign(), statistics);
  }

  /** Draws states from the Laplace approximation at the mode of the binned likelihood. */
  private static List<double[]> drawStates(Model model, AdaptiveCubature cubature, int count) {
    StateLogLikelihood binned = createLikelihood(cubature, cubature.computeBinnedStatistics());
    var random = Seeds.createRandomStream(1, "test", 0);
    PosteriorMode mode = PosteriorMode.findMode(model, binned, 0, Monitor.SILENT);
    var posterior = new ReparameterisedLogPosterior(model, binned, mode.effectApproximation());
    double[] position = new double[posterior.getDimension()];
    return Stream.generate(
            () -> {
              mode.metric()
                  .unwhitenPosition(
                      MarkovChain.sampleInitialPosition(
                          mode.metric().whitenDensity(posterior), random),
                      position);
              return posterior.toPoint(position).state();
            })
        .limit(count)
        .toList();
  }

  private static double[] computeErrors(
      Model model, StateLogLikelihood likelihood, List<double[]> states) {
    return states.stream()
        .mapToDouble(state ->
            likelihood.computeLogLikelihood(state, state.clone()) - sumOverRows(model, state))
        .toArray();
  }

  private static double sumOverRows(Model model, double[] state) {
    double[][] eta = model.getDesignMatrix().createLinearMap().computePredictors(state);
    double total = 0;
    for (int row = 0; row < DATA.rows(); row++) {
      double[] point =
          Vectors.copyColumn(eta, model.getGroups().getGroupIndex(row), new double[eta.length]);
      total += model.getFamily().computeLogDensity(DATA.numeric("iki").get(row), 1, point);
    }
    return total;
  }

  /** The step in each variable is a fraction of its difference between the two states. */
  private static void assertGradientMatchesFiniteDifferences(
      StateLogLikelihood likelihood, double[] state, double[] otherState) {
    double[] gradient = new double[state.length];
    likelihood.computeLogLikelihood(state, gradient);
    double fraction = 1e-3;
    for (int i = 0; i < state.length; i++) {
      double difference = otherState[i] - state[i];
      double[] perturbed = state.clone();
      perturbed[i] = state[i] + fraction * difference;
      double upper = likelihood.computeLogLikelihood(perturbed, state.clone());
      perturbed[i] = state[i] - fraction * difference;
      double lower = likelihood.computeLogLikelihood(perturbed, state.clone());
      assertThat(gradient[i] * difference)
          .as("state index %d", i)
          .isCloseTo((upper - lower) / (2 * fraction), within(1e-3));
    }
  }
}
