package org.keymix.model.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.model.SyntheticIntervalData.createSpec;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.rng.UniformRandomProvider;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.math.Vectors;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.GroupCovariance;
import org.keymix.model.design.Model;
import org.keymix.model.design.PrecisionSparsity;
import org.keymix.model.family.GroupedFamily;
import org.keymix.posterior.mcmc.MarkovChain;
import org.keymix.posterior.mcmc.PosteriorMode;
import org.keymix.posterior.mcmc.QuadratureRefiner;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.sampler.LogDensity;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** The reparameterisation must change only the geometry of the posterior, not the distribution. */
class ReparameterisedLogPosteriorTest {
  /** Participant 0 lacks a cell and participant 1 a location, so that blocks contain padding. */
  private static final Table INTERVALS =
      SyntheticIntervalData.simulateTable(
          6,
          (participant, cell) ->
              participant + cell == 0 || (participant == 1 && cell % 2 == 1) ? 0 : 12,
          SyntheticIntervalData.GeneratingParameters.DEFAULT,
          1);

  /** The covariate offset is constant before words, so those cells have no slope. */
  private static final Table DATA =
      INTERVALS.with(
          "offset",
          Numeric.of(
              IntStream.range(0, INTERVALS.rows())
                  .mapToDouble(row ->
                      INTERVALS.factor("location").label(row).equals("before word") ? 0 : row % 3)
                  .toArray()));

  static Stream<ModelSpec> provideModelSpecs() {
    return Stream.of(
        createSpec(Preset.MIXTURE_ROBUST)
            .withTruncation(new ModelSpec.Limits(40, 1e5))
            .withCovariates(List.of("offset")),
        createSpec(Preset.LOGNORMAL).withCovariates(List.of("offset", "ns(frequency, 2)")),
        createSpec(Preset.GAUSSIAN),
        createSpec(Preset.MIXTURE_CONSTRAINED),
        createSpec(Preset.MIXTURE_MAXIMAL),
        createSpec(Preset.MIXTURE_ROBUST)
            .withTruncation(new ModelSpec.Limits(40, 1e5))
            .withFluentOnly(List.of("L1:within word")),
        createSpec(
                Preset.MIXTURE_ROBUST, "iki ~ cell + frequency + (1 | participant) + (1 | bigram)")
            .withTruncation(new ModelSpec.Limits(40, 1e5)),
        createSpec(Preset.MIXTURE).withTiedSigmas(true).withFluentOnly(List.of("L1:within word")),
        createSpec(Preset.MIXTURE, "iki ~ cell + (1 | participant) + (1 | bigram)")
            .withTruncation(new ModelSpec.Limits(10, 1e5)),
        createSpec(
                Preset.MIXTURE, "iki ~ cell + frequency + (language | participant) + (1 | bigram)")
            .withTiedSigmas(true),
        createSpec(
            Preset.MIXTURE,
            "iki ~ language + location + (1 | school/participant)",
            "delta ~ language + log(frequency)",
            "theta ~ cell + (1 | bigram)",
            "sigma ~ location + (1 | participant)"),
        createSpec(
            Preset.LOGNORMAL,
            "iki ~ cell * scale(frequency) + (frequency + language || participant)"),
        createSpec(
            Preset.BINOMIAL, "edits | trials(total) ~ cell + (language + location | participant)"),
        createSpec(Preset.NEGBINOMIAL, "edits ~ cell + (0 + language | participant)"));
  }

  private record PosteriorFixture(
      Model model,
      ReparameterisedLogPosterior posterior,
      PosteriorMode mode,
      UniformRandomProvider random) {
    static PosteriorFixture of(ModelSpec spec) {
      Model model = Model.compileModel(spec, DATA);
      StateLogLikelihood likelihood =
          new StateLogLikelihood(
              model,
              model
                  .getGroupedFamily()
                  .computeSufficientStatistics(model.getGroups(), GroupedFamily.EXACT_NODE_COUNT));
      UniformRandomProvider random = Seeds.createRandomStream(1, "test", 0);
      PosteriorMode mode = PosteriorMode.findMode(model, likelihood, 0, Monitor.SILENT);
      return new PosteriorFixture(
          model,
          new ReparameterisedLogPosterior(model, likelihood, mode.effectApproximation()),
          mode,
          random);
    }

    double[] drawPosition() {
      double[] position = new double[posterior.getDimension()];
      mode.metric()
          .unwhitenPosition(
              MarkovChain.sampleInitialPosition(mode.metric().whitenDensity(posterior), random),
              position);
      return position;
    }
  }

  @ParameterizedTest
  @MethodSource("provideModelSpecs")
  void gradientMatchesFiniteDifferences(ModelSpec spec) {
    PosteriorFixture fixture = PosteriorFixture.of(spec);
    assertGradientMatchesFiniteDifferences(fixture, fixture.posterior);
  }

  /** The spread of the draws gives the cell values' couplings powers between 0 and 1. */
  @Test
  void gradientMatchesFiniteDifferencesInCoordinatesFromDraws() {
    PosteriorFixture fixture = PosteriorFixture.of(createSpec(Preset.MIXTURE_MAXIMAL));
    StateLogLikelihood likelihood = new QuadratureRefiner(fixture.model).createLikelihood();
    List<ParameterPoint> points =
        Stream.generate(() -> fixture.posterior.toPoint(fixture.drawPosition())).limit(12).toList();
    assertGradientMatchesFiniteDifferences(
        fixture,
        new ReparameterisedLogPosterior(
            fixture.model,
            likelihood,
            new GaussianEffectApproximation(fixture.model, likelihood, points)));
  }

  private static void assertGradientMatchesFiniteDifferences(
      PosteriorFixture fixture, ReparameterisedLogPosterior posterior) {
    LogDensity density = fixture.mode.metric().whitenDensity(posterior);
    double[] position = MarkovChain.sampleInitialPosition(density, fixture.random);
    double[] gradient = new double[position.length];
    double[] unusedGradient = new double[position.length];
    density.computeLogDensity(position, gradient);
    for (int i = 0; i < position.length; i++) {
      double[] perturbed = position.clone();
      perturbed[i] = position[i] + 1e-4;
      double forwardValue = density.computeLogDensity(perturbed, unusedGradient);
      perturbed[i] = position[i] - 1e-4;
      assertThat(gradient[i])
          .isCloseTo(
              (forwardValue - density.computeLogDensity(perturbed, unusedGradient)) / 2e-4,
              within(1e-4));
    }
  }

  @ParameterizedTest
  @MethodSource("provideModelSpecs")
  void coordinateTransformRoundTrips(ModelSpec spec) {
    PosteriorFixture fixture = PosteriorFixture.of(spec);
    double[] position = fixture.drawPosition();
    assertThat(fixture.posterior.toPosition(fixture.posterior.toPoint(position)))
        .containsExactly(position, within(1e-7));
  }

  @ParameterizedTest
  @MethodSource("provideModelSpecs")
  void densityEqualsReferencePosteriorTimesNumericalJacobian(ModelSpec spec) {
    PosteriorFixture fixture = PosteriorFixture.of(spec);
    double[] constants = new double[2];
    for (int k = 0; k < constants.length; k++) {
      double[] position = fixture.drawPosition();
      constants[k] =
          fixture.posterior.computeLogDensity(position, new double[position.length])
              - computeReferenceLogPosterior(fixture.model, fixture.posterior.toPoint(position))
              - computeNumericalLogJacobian(fixture.posterior, position);
    }
    assertThat(constants[0]).isCloseTo(constants[1], within(1e-4));
  }

  /** Given the population values, the effects of a normal model are exactly normal. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "iki ~ cell + (1 | participant) + (1 | participant:language) + (1 | participant:location) + (1 | participant:cell)",
        "iki ~ cell + frequency + (frequency | participant) + (frequency | participant:location)",
        "iki ~ cell + (1 | school/participant) + (1 | participant:bigram)"
      })
  void standardisedEffectsOfNormalModelAreStandardNormal(String formula) {
    PosteriorFixture fixture = PosteriorFixture.of(createSpec(Preset.LOGNORMAL, formula));
    double[] position = fixture.drawPosition();
    double[] gradient = new double[position.length];
    fixture.posterior.computeLogDensity(position, gradient);
    for (int i = fixture.posterior.getPopulationDimension(); i < position.length; i++) {
      assertThat(gradient[i]).isCloseTo(-position[i], within(1e-4));
    }
  }

  @Test
  void participantsWithMissingCellsShareOneBatch() {
    List<PrecisionSparsity.BlockBatch> batches =
        Model.compileModel(createSpec(Preset.MIXTURE_MAXIMAL), DATA)
            .getPrecisionSparsity()
            .getBatches();
    assertThat(batches)
        .singleElement()
        .extracting(PrecisionSparsity.BlockBatch::getLaneCount)
        .isEqualTo(6);
    assertThat(Arrays.stream(batches.getFirst().effects()).flatMapToInt(Arrays::stream))
        .contains(PrecisionSparsity.NO_EFFECT);
  }

  @Test
  void modeSearchFromDistantStartDoesNotCollapseSd() {
    // A normal that is truncated at zero and fitted to skewed data has its mode far from the sample
    // mean.
    ModelSpec spec = createSpec(Preset.GAUSSIAN).withTruncation(new ModelSpec.Limits(0, 1e6));
    for (int seed = 1; seed <= 6; seed++) {
      Model model = Model.compileModel(spec, SyntheticIntervalData.simulateTable(40, 90, seed));
      StateLogLikelihood likelihood = new QuadratureRefiner(model).createLikelihood();
      PosteriorMode mode = PosteriorMode.findMode(model, likelihood, 0, Monitor.SILENT);
      double[] values = mode.effectApproximation().getMeanPopulationValues();
      assertThat(values[values.length - 1]).as("sd_beta in ms, study %d", seed).isGreaterThan(10);
    }
  }

  /** Computes the log posterior by direct summation over rows and effects. */
  private static double computeReferenceLogPosterior(Model model, ParameterPoint point) {
    double[][] eta = model.getDesignMatrix().createLinearMap().computePredictors(point.state());
    double total = 0;
    for (int row = 0; row < DATA.rows(); row++) {
      int group = model.getGroups().getGroupIndex(row);
      total +=
          model
              .getFamily()
              .computeLogDensity(
                  DATA.numeric(model.getResponseName()).get(row),
                  model.getGroups().getTrialCount(group),
                  Vectors.copyColumn(eta, group, new double[eta.length]));
    }
    for (int j = 0; j < point.populationValues().length; j++) {
      Prior prior = model.getPopulationLayout().getEntries().get(j).prior();
      total += prior == null ? 0 : Math.log(prior.computeDensity(point.populationValues()[j]));
    }
    for (GroupCovariance.CovarianceLayout layout :
        model.getPopulationLayout().getCovarianceLayouts()) {
      double[][] choleskyFactor =
          new GroupCovariance(layout).computeCholeskyFactor(point.populationValues());
      int size = layout.getDimension();
      for (int level = 0; level < layout.termLayout().term().levels().getPartCount(); level++) {
        double[] z = new double[size];
        for (int i = 0; i < size; i++) {
          z[i] = point.state()[layout.termLayout().offset() + level * size + i];
          for (int j = 0; j < i; j++) {
            z[i] -= choleskyFactor[i][j] * z[j];
          }
          z[i] /= choleskyFactor[i][i];
          total -= z[i] * z[i] / 2 + Math.log(choleskyFactor[i][i]);
        }
      }
      for (int i = 1; i < size; i++) {
        for (int j = 0; j < i; j++) {
          total -=
              2
                  * layout.computeBetaShape(j)
                  * Math.log(
                      Math.cosh(point.populationValues()[layout.getPartialCorrelationIndex(i, j)]));
        }
      }
    }
    return total;
  }

  private static double computeNumericalLogJacobian(
      ReparameterisedLogPosterior posterior, double[] position) {
    int n = position.length;
    DMatrixRMaj jacobian = new DMatrixRMaj(n, n);
    for (int i = 0; i < n; i++) {
      double[] perturbed = position.clone();
      perturbed[i] = position[i] + 1e-5;
      ParameterPoint forwardPoint = posterior.toPoint(perturbed);
      perturbed[i] = position[i] - 1e-5;
      ParameterPoint backwardPoint = posterior.toPoint(perturbed);
      for (int j = 0, populationDimension = posterior.getPopulationDimension(); j < n; j++) {
        double difference =
            j < populationDimension
                ? forwardPoint.populationValues()[j] - backwardPoint.populationValues()[j]
                : forwardPoint.state()[j - populationDimension]
                    - backwardPoint.state()[j - populationDimension];
        jacobian.set(i, j, difference / 2e-5);
      }
    }
    return Math.log(Math.abs(CommonOps_DDRM.det(jacobian)));
  }
}
