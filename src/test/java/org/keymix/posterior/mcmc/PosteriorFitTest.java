package org.keymix.posterior.mcmc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.model.SyntheticIntervalData.createSpec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.posterior.Convergence;
import org.keymix.run.Monitor;
import org.keymix.run.ProgressAggregator;
import org.keymix.run.Workers;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

class PosteriorFitTest {
  private static PosteriorFit fitModel(
      ModelSpec spec, Table data, SamplerSettings settings, int threadCount) {
    return PosteriorFit.samplePosterior(
        Model.compileModel(spec, data), settings, new Workers(threadCount), Monitor.SILENT);
  }

  static Stream<Arguments> provideSmallStudies() {
    SyntheticIntervalData.GeneratingParameters defaultTruth =
        SyntheticIntervalData.GeneratingParameters.DEFAULT;
    return Stream.of(Preset.MIXTURE, Preset.MIXTURE_MAXIMAL)
        .flatMap(preset ->
            Stream.of(
                Arguments.of(
                    preset,
                    "10 writers with 20 rows a cell",
                    SyntheticIntervalData.simulateTable(10, 20, 1)),
                Arguments.of(
                    preset, "cells with 3 rows", SyntheticIntervalData.simulateTable(10, 3, 1)),
                Arguments.of(
                    preset,
                    "a writer lacks a cell",
                    SyntheticIntervalData.simulateTable(
                        10, (writer, cell) -> writer + cell == 0 ? 0 : 20, defaultTruth, 1)),
                Arguments.of(
                    preset, "one writer alone", SyntheticIntervalData.simulateTable(1, 100, 1))));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("provideSmallStudies")
  void smallStudiesConvergeWithoutDivergences(Preset preset, String study, Table data) {
    Convergence convergence =
        fitModel(createSpec(preset), data, SamplerSettings.DEFAULT, 2).getConvergence();
    assertThat(convergence.problems()).as(study).isEmpty();
    assertThat(convergence.divergences()).as(study).isZero();
  }

  @Test
  void drawsAreIndependentOfThreadCountAndRowOrder() {
    Table data = SyntheticIntervalData.simulateTable(6, 40, 1);
    List<Integer> order = new ArrayList<>(IntStream.range(0, data.rows()).boxed().toList());
    Collections.shuffle(order, new Random(1));
    ModelSpec spec =
        createSpec(Preset.MIXTURE, "iki ~ cell + frequency + (1 | participant) + (1 | bigram)");
    SamplerSettings settings = new SamplerSettings(3, 100, 7);
    PosteriorFit first = fitModel(spec, data, settings, 1);
    PosteriorFit second =
        fitModel(spec, data.select(order.stream().mapToInt(row -> row).toArray()), settings, 3);
    for (int p = 0; p < first.getModel().getParameters().size(); p++) {
      assertThat(second.getDraws().getParameterDraws(p))
          .containsExactly(first.getDraws().getParameterDraws(p));
    }
  }

  @Test
  void normalMeanMatchesClosedForm() {
    // With sigma fixed at 0.5 and the prior N(5, 1), four rows give a precision of 1 + 16.
    Table data =
        Table.EMPTY.with("iki", Numeric.of(Math.exp(5.5), Math.exp(6), Math.exp(6.5), Math.exp(6)));
    ModelSpec spec =
        ModelSpec.of(Preset.LOGNORMAL, List.of())
            .withPriors(List.of("sigma ~ normal(0.5, 0.0001)"));
    double[] beta =
        fitModel(spec, data, new SamplerSettings(4, 10_000, 1), 2)
            .getDraws()
            .getParameterDraws(0)
            .clone();
    Arrays.sort(beta);
    var expected = NormalDistribution.of((5 + 16 * 6) / 17.0, 1 / Math.sqrt(17));
    for (double p : new double[] {0.025, 0.5, 0.975}) {
      assertThat(beta[(int) (p * beta.length)])
          .isCloseTo(expected.inverseCumulativeProbability(p), within(0.015));
    }
  }

  @Test
  void quadratureIsRefinedForSharplySeparatedComponents() {
    // A narrow fluent component inside a wide one is a sharp feature that few quadrature nodes
    // cannot resolve.
    Random random = new Random(1);
    double[] iki =
        random
            .doubles(20_000)
            .map(u ->
                Math.exp(
                    u < 0.5 ? 5 + 0.05 * random.nextGaussian() : 6 + 1.2 * random.nextGaussian()))
            .toArray();
    PosteriorFit fit =
        fitModel(
            ModelSpec.of(Preset.MIXTURE, List.of()),
            Table.EMPTY.with("iki", Numeric.of(iki)),
            new SamplerSettings(2, 200, 1),
            2);
    assertThat(fit.getConvergence().approximationError()).isLessThan(0.01);
    assertThat(Arrays.stream(fit.getDraws().getParameterDraws(3)).average().orElseThrow())
        .isCloseTo(0.05, within(0.002));
  }

  @Test
  void collapsedComponentIsReportedAsNotConverged() {
    Random random = new Random(1);
    double[] iki =
        random.doubles(60).map(u -> u < 0.7 ? 125 : Math.rint(200 + 3000 * (1 - u))).toArray();
    PosteriorFit fit =
        fitModel(
            ModelSpec.of(Preset.MIXTURE, List.of()),
            Table.EMPTY.with("iki", Numeric.of(iki)),
            new SamplerSettings(2, 50, 1),
            2);
    assertThat(fit.getConvergence().problems()).first().asString().contains("one repeated value");
  }

  @Test
  void sigmaDoesNotCollapseInSparseCrossedDesign() {
    // With about as many effects as fluent rows, each effect could fit one row exactly.
    Table data = SyntheticIntervalData.simulateTable(20, 6, 1);
    List<String> words = new Random(1).ints(data.rows(), 0, 150).mapToObj(i -> "w" + i).toList();
    ModelSpec spec = createSpec(Preset.MIXTURE, "iki ~ cell + (1 | participant) + (1 | word)");
    PosteriorFit fit =
        fitModel(spec, data.with("word", Factor.of(words)), new SamplerSettings(4, 300, 1), 2);
    double[] sigma =
        fit.getDraws()
            .getParameterDraws(
                fit.getModel().getParameters().indexOf(new Parameter("sigma", "within word")));
    assertThat(Arrays.stream(sigma).average().orElseThrow()).isCloseTo(0.28, within(0.08));
  }

  @Test
  void progressGivesReasonAndRemainingTimeOfExtension() {
    // One chain of 1,000 draws cannot give the ESS of 400 for so weakly identified a mixture.
    List<String> stages = new ArrayList<>();
    Monitor monitor =
        new ProgressAggregator((stage, fraction) -> stages.add(stage))
            .createSegment("Fitting", 1)
            .createSubMonitor(0, 1, /* showsStepNames= */ true);
    Convergence convergence =
        PosteriorFit.samplePosterior(
                Model.compileModel(
                    createSpec(Preset.MIXTURE), SyntheticIntervalData.simulateTable(4, 5, 1)),
                new SamplerSettings(1, null, 1),
                Workers.SERIAL,
                monitor)
            .getConvergence();
    assertThat(convergence.drawsPerChain()).isGreaterThan(1000);
    assertThat(stages.getFirst()).isEqualTo("Fitting");
    assertThat(stages)
        .anyMatch(stage ->
            stage.matches(
                "Extending mixture, about \\d+ s left: (R-hat|the effective sample size) of .+, so the chains .+ draws each"));
  }

  @Test
  void insufficientDrawsReportRhatFailure() {
    Convergence convergence =
        fitModel(
                createSpec(Preset.MIXTURE_MAXIMAL),
                SyntheticIntervalData.simulateTable(4, 5, 1),
                new SamplerSettings(4, 10, 1),
                2)
            .getConvergence();
    assertThat(convergence.converged()).isFalse();
    assertThat(convergence.problems().getFirst()).contains("R-hat");
  }
}
