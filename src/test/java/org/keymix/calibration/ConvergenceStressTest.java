package org.keymix.calibration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.keymix.model.Preset;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.model.design.Model;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/** Fits the mixtures with default sampling to studies on which a mixture is hard to sample. */
@Tag("long")
class ConvergenceStressTest {
  private static final int STUDY_COUNT = 200;
  private static final List<String> SCENARIOS =
      List.of(
          "few writers",
          "unbalanced cells",
          "hesitations almost absent",
          "hesitations almost everywhere",
          "no second component",
          "8 ms clock",
          "16 ms clock");

  static String getScenario(int studyIndex) {
    return SCENARIOS.get(studyIndex % SCENARIOS.size());
  }

  /** Returns the generator of a study in the set on which sampling rules may be tuned. */
  static Random createTuningRandom(int studyIndex) {
    return new Random(1000L * studyIndex + 17);
  }

  static Model buildModel(int studyIndex) {
    Preset preset = studyIndex % 2 == 0 ? Preset.MIXTURE_MAXIMAL : Preset.MIXTURE;
    return Model.compileModel(
        SyntheticIntervalData.createSpec(preset),
        simulateStudy(studyIndex, createTuningRandom(studyIndex)));
  }

  /** In every second study, up to 8% of the intervals are replaced by uniformly short ones. */
  static Model buildRobustModel(int studyIndex, Random random) {
    Table data = simulateStudy(studyIndex, random);
    double shortFraction = studyIndex % 2 == 0 ? 0 : 0.08 * random.nextDouble();
    double resolution = getClockResolutionMs(getScenario(studyIndex));
    double[] iki = data.numeric("iki").toArray();
    for (int row = 0; row < iki.length; row++) {
      if (random.nextDouble() < shortFraction) {
        iki[row] = resolution * Math.rint(random.nextDouble(120) / resolution);
      }
    }
    return Model.compileModel(
        SyntheticIntervalData.createRobustSpec(),
        SyntheticIntervalData.trimRows(data.without("iki").with("iki", Numeric.of(iki))));
  }

  private static double getClockResolutionMs(String scenario) {
    return scenario.equals("8 ms clock") ? 8 : scenario.equals("16 ms clock") ? 16 : 1;
  }

  private static Table simulateStudy(int studyIndex, Random random) {
    String scenario = getScenario(studyIndex);
    int participantCount =
        scenario.equals("few writers") ? 2 + random.nextInt(3) : 5 + random.nextInt(16);
    int rowsPerCell = (int) (10 * Math.pow(20, random.nextDouble()));
    double theta =
        switch (scenario) {
          case "hesitations almost absent" -> -4.5;
          case "hesitations almost everywhere" -> 3.5;
          case "no second component" -> -50;
          default -> -2 + 2 * random.nextDouble();
        };
    SyntheticIntervalData.GeneratingParameters truth =
        new SyntheticIntervalData.GeneratingParameters(
            theta,
            0.7 + 1.3 * random.nextDouble(),
            0.2 + 0.5 * random.nextDouble(),
            0.15 * random.nextDouble(),
            getClockResolutionMs(scenario));
    SyntheticIntervalData.CellSizeFunction sizes =
        (participant, cell) ->
            scenario.equals("unbalanced cells")
                ? (int) (rowsPerCell * Math.exp(1.5 * random.nextGaussian() - 2 * (1 - cell % 2)))
                : rowsPerCell;
    return SyntheticIntervalData.simulateTable(participantCount, sizes, truth, random.nextLong());
  }

  static Convergence fitAndCheckConvergence(int studyIndex, Model model) {
    Convergence convergence =
        PosteriorFit.samplePosterior(model, SamplerSettings.DEFAULT, Workers.SERIAL, Monitor.SILENT)
            .getConvergence();
    System.out.printf(
        "Study %d, %s, %s, %d rows: %d + %d draws per chain %s%n",
        studyIndex,
        getScenario(studyIndex),
        model.getSpec().name(),
        model.getData().rows(),
        convergence.warmup(),
        convergence.drawsPerChain(),
        convergence.problems());
    boolean meetsThresholds =
        convergence.maxRhat() < 1.01
            && Math.min(convergence.minEssBulk(), convergence.minEssTail()) >= 400
            && convergence.divergences() * 1000
                <= convergence.chains() * convergence.drawsPerChain();
    assertThat(meetsThresholds || !convergence.converged())
        .as("study %d is marked", studyIndex)
        .isTrue();
    return convergence;
  }

  @Test
  void atLeast98PercentConvergeAndFailuresAreFlagged() {
    assertAtLeast98PercentConverge(ConvergenceStressTest::buildModel);
  }

  /** These studies are held out: tune no rule or prior on them. */
  @Test
  void robustMixtureConvergesOn98PercentOfHeldOutStudies() {
    assertAtLeast98PercentConverge(studyIndex ->
        buildRobustModel(
            studyIndex, new Random(Seeds.deriveSeed(2, "held-out stress study", studyIndex))));
  }

  private static void assertAtLeast98PercentConverge(IntFunction<Model> modelBuilder) {
    List<Convergence> outcomes =
        new Workers(Runtime.getRuntime().availableProcessors())
            .mapIndices(STUDY_COUNT, i -> fitAndCheckConvergence(i, modelBuilder.apply(i)));
    long convergedCount = outcomes.stream().filter(Convergence::converged).count();
    System.out.println(convergedCount + " of " + STUDY_COUNT + " stress-test studies converged.");
    assertThat(convergedCount).isGreaterThanOrEqualTo(STUDY_COUNT * 98 / 100);
  }
}
