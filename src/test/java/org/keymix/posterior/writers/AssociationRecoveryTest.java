package org.keymix.posterior.writers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.math.SampleStatistics;
import org.keymix.math.VectorKernels;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.WriterSummary;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Recovers a known correlation through both stages, in two groups that differ in all variables. */
@Tag("long")
class AssociationRecoveryTest {
  private static final int WRITER_COUNT = 100;

  /** Simulates a log interval from a writer's standard normal traits and group index. */
  private interface IntervalSimulator {
    double simulateLogInterval(double[] traits, int group, Random random);
  }

  /** The outcome has {@code correlation} with the last of three independent traits. */
  private static WriterSummary fitStudy(
      Preset preset, int meanRowCount, double correlation, IntervalSimulator simulator, int seed) {
    Random random = new Random(Seeds.deriveSeed(seed, preset.label(), meanRowCount));
    List<String> participants = new ArrayList<>();
    List<String> groups = new ArrayList<>();
    List<Double> intervals = new ArrayList<>();
    double[] outcomes = new double[WRITER_COUNT];
    double[][] shares = new double[WRITER_COUNT][2];
    for (int i = 0; i < WRITER_COUNT; i++) {
      double[] traits = {random.nextGaussian(), random.nextGaussian(), random.nextGaussian()};
      outcomes[i] =
          2 * (i % 2)
              + correlation * traits[2]
              + Math.sqrt(1 - correlation * correlation) * random.nextGaussian();
      shares[i][i % 2] = 1;
      for (int row = random.nextInt(meanRowCount / 2, 3 * meanRowCount / 2 + 1); row > 0; row--) {
        participants.add("p" + i);
        groups.add("g" + i % 2);
        intervals.add(Math.exp(simulator.simulateLogInterval(traits, i % 2, random)));
      }
    }
    Table rows =
        Table.EMPTY
            .with("participant", Factor.of(participants))
            .with("group", Factor.of(groups))
            .with("iki", Numeric.of(intervals.stream().mapToDouble(Double::doubleValue).toArray()));
    PosteriorFit fit =
        PosteriorFit.samplePosterior(
            Model.compileModel(ModelSpec.of(preset, List.of("group")), rows),
            new SamplerSettings(2, 500, seed),
            Workers.SERIAL,
            Monitor.SILENT);
    return WriterSummariser.summariseWriters(
        fit,
        List.of(new OutcomeData("score", outcomes, shares, List.of("group"), false)),
        Workers.SERIAL);
  }

  private static double[] mapStudies(
      List<WriterSummary> studies, ToDoubleFunction<WriterSummary> statistic) {
    return studies.stream().mapToDouble(statistic).toArray();
  }

  /** Allows three Monte Carlo SEs, and a bias of 0.03 for the prior's shrinkage. */
  private static void assertRecovery(List<WriterSummary> studies, int traitIndex, double expected) {
    List<Estimate> estimates =
        studies.stream()
            .map(study -> study.outcomes().getFirst().associations().get(traitIndex).correlation())
            .toList();
    double[] means = estimates.stream().mapToDouble(Estimate::mean).toArray();
    double coverage =
        estimates.stream().filter(estimate -> estimate.covers(expected)).count()
            / (double) means.length;
    String description =
        "%s: rho %.2f, reliability %.2f, mean %.3f (SE %.3f), coverage %.3f of %d"
            .formatted(
                studies.getFirst().traits().get(traitIndex).parameter(),
                expected,
                SampleStatistics.computeMean(
                    mapStudies(studies, study -> study.traits().get(traitIndex).reliability())),
                SampleStatistics.computeMean(means),
                SampleStatistics.computeStandardError(means),
                coverage,
                means.length);
    System.out.println(description);
    assertThat(Math.abs(SampleStatistics.computeMean(means) - expected))
        .as(description)
        .isLessThan(0.03 + 3 * SampleStatistics.computeStandardError(means));
    assertThat(Math.abs(coverage - 0.95))
        .as(description)
        .isLessThan(3 * Math.sqrt(0.95 * 0.05 / means.length));
  }

  @ParameterizedTest
  @CsvSource({"40, 0.3, 0.5", "8, 0.15, 0.5", "8, 0.15, 0"})
  void logNormalModelRecoversCorrelation(int meanRowCount, double writerSd, double correlation) {
    IntervalSimulator simulator =
        (traits, group, random) ->
            5 + 0.3 * group + writerSd * traits[2] + 0.5 * random.nextGaussian();
    assertRecovery(
        IntStream.range(0, 150)
            .mapToObj(
                seed -> fitStudy(Preset.LOGNORMAL, meanRowCount, correlation, simulator, seed))
            .toList(),
        0,
        correlation);
  }

  /** The errors of a writer's three parameters are correlated, but the outcome depends on theta. */
  @Test
  void mixtureAttributesCorrelationToTheta() {
    IntervalSimulator simulator =
        (traits, group, random) ->
            5
                + 0.3 * group
                + 0.2 * traits[0]
                + (random.nextDouble()
                        < VectorKernels.computeLogistic(-1 + 0.5 * group + 0.5 * traits[2])
                    ? Math.exp(0.2 * traits[1]) + 0.7 * random.nextGaussian()
                    : 0.3 * random.nextGaussian());
    List<WriterSummary> studies =
        IntStream.range(0, 120)
            .mapToObj(seed -> fitStudy(Preset.MIXTURE_MAXIMAL, 60, 0.5, simulator, seed))
            .toList();
    assertAll(
        () -> assertRecovery(studies, 0, 0),
        () -> assertRecovery(studies, 1, 0),
        () -> assertRecovery(studies, 2, 0.5));
  }
}
