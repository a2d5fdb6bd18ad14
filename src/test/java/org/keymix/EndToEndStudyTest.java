package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.run.Monitor;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Results;
import org.keymix.study.Score;
import org.keymix.study.Settings;
import org.keymix.writing.synthetic.SimulatedLogs;

class EndToEndStudyTest {
  @TempDir Path directory;

  private static Estimate findCellEstimate(ModelResult model, String quantity, String level) {
    return model.cells().stream()
        .filter(row -> row.quantity().equals(quantity) && row.cell().label().equals(level))
        .map(CellEstimate::estimate)
        .findFirst()
        .orElseThrow();
  }

  @Test
  void studyFileRunsAllAnalyses() throws IOException {
    SimulatedLogs.SimulatedStudyDesign plan =
        new SimulatedLogs.SimulatedStudyDesign(
            "language",
            SimulatedLogs.SimulatedStudyDesign.createTwoLanguageDesign().conditions(),
            true,
            4,
            12);
    SimulatedLogs.writeStudy(directory, plan, 1);
    Demo.addCopyTasks(directory, plan, 1);
    Files.delete(directory.resolve("logs/P04_L2.idfx"));
    Path studyFile =
        Files.copy(
            Path.of("src/main/resources/org/keymix/two-languages.toml"),
            directory.resolve("study.toml"));

    Results results =
        Keymix.analyse(
            Settings.of(studyFile).set("sample", "10").set("chains", "1").set("draws", "60"));

    assertThat(results.analyses())
        .extracting(Analysis::name)
        .containsExactly(
            "durations",
            "transition-counts",
            "transition-shares",
            "editing",
            "editing-pooled",
            "copy-task",
            "text-characters",
            "text-words",
            "text-sentences",
            "text-word-length",
            "text-sentence-length",
            "text-open-closed-ratio",
            "text-mtld",
            "revision-rate",
            "revision-rate-word",
            "revision-rate-sentence");
    assertThat(results.main().leading().contrasts().rows())
        .extracting(Contrast::contrast)
        .contains("language at word edges");

    // The participant with a missing composition is excluded from the composition analyses only.
    assertThat(results.analyses())
        .allSatisfy(analysis ->
            assertThat(analysis.design().participants())
                .isEqualTo(analysis.name().equals("copy-task") ? 4 : 3));
    assertThat(results.classicMeasures())
        .extracting(Score::participant)
        .containsOnly("P01", "P02", "P03");

    ModelResult copyTaskModel = results.model("copy-task-mixture").orElseThrow();
    assertThat(copyTaskModel.spec().fluentOnly()).containsExactly("tapping");
    assertThat(copyTaskModel.formulas()).contains("sigma ~ component");

    double wordLength =
        results.textMeasures().stream()
            .filter(score ->
                score.measure().equals("word_length") && score.condition().label().equals("L1"))
            .mapToDouble(Score::value)
            .average()
            .orElseThrow();
    assertThat(
            findCellEstimate(results.model("text-word-length").orElseThrow(), "median", "L1")
                .mean())
        .isCloseTo(wordLength, withinPercentage(10));
  }

  @Test
  @Tag("long")
  void twoGroupsDemoConvergesAndRecoversParameters() {
    Results results = Keymix.demo(Demo.TWO_GROUPS, Settings.of(), directory, Monitor.SILENT);
    assertThat(results.converged()).isTrue();
    for (SimulatedLogs.SimulatedCondition condition :
        SimulatedLogs.SimulatedStudyDesign.createTwoGroupDesign().conditions()) {
      String level = condition.level() + ":before word";
      assertWithinThreeSds(
          findCellEstimate(results.main().leading(), "fluent_ms", level),
          condition.beforeWord().fluentMs());
      assertWithinThreeSds(
          findCellEstimate(results.main().leading(), "hesitation_probability", level),
          condition.beforeWord().hesitationProbability());
    }
    assertThat(directory.resolve("report.html")).isNotEmptyFile();
  }

  @Test
  @Tag("long")
  void twoLanguagesDemoConvergesAndRecoversCopyTaskParameters() {
    Results results = Keymix.demo(Demo.TWO_LANGUAGES, Settings.of(), directory, Monitor.SILENT);
    assertThat(results.converged()).isTrue();
    ModelResult copyTaskModel = results.model("copy-task-mixture-robust").orElseThrow();
    assertWithinThreeSds(findCellEstimate(copyTaskModel, "fluent_ms", "L1:tapping"), 110);
    assertWithinThreeSds(
        findCellEstimate(copyTaskModel, "hesitation_probability", "L2:LF words"), 0.35);
  }

  private static void assertWithinThreeSds(Estimate estimate, double expected) {
    assertThat(Math.abs(estimate.mean() - expected)).isLessThan(3 * estimate.sd());
  }
}
