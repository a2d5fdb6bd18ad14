package org.keymix;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.distribution.ZigguratSampler;
import org.keymix.run.Seeds;
import org.keymix.study.StudyFile;
import org.keymix.table.CsvOutput;
import org.keymix.util.ClasspathResources;
import org.keymix.writing.copytask.ComponentRole;
import org.keymix.writing.synthetic.SimulatedCopyTask;
import org.keymix.writing.synthetic.SimulatedCopyTask.CopyTaskLanguage;
import org.keymix.writing.synthetic.SimulatedLogs;
import org.keymix.writing.synthetic.SimulatedLogs.IntervalMixture;

/** The simulated demonstration studies. */
public enum Demo {
  /** Novices and experts, who each write one text. */
  TWO_GROUPS("two-groups.toml"),
  /** Writers in a first and a second language, each with a composition and a copy task. */
  TWO_LANGUAGES("two-languages.toml");

  private final String studyFileResource;

  Demo(String studyFileResource) {
    this.studyFileResource = studyFileResource;
  }

  /** Writes the logs, the design and the study file. */
  void writeInputFiles(Path directory, long seed) throws IOException {
    if (this == TWO_GROUPS) {
      SimulatedLogs.writeStudy(
          directory, SimulatedLogs.SimulatedStudyDesign.createTwoGroupDesign(), seed);
    } else {
      SimulatedLogs.writeStudy(
          directory, SimulatedLogs.SimulatedStudyDesign.createTwoLanguageDesign(), seed);
      addCopyTasks(directory, SimulatedLogs.SimulatedStudyDesign.createTwoLanguageDesign(), seed);
    }
    Files.writeString(
        directory.resolve(StudyFile.FILE_NAME),
        ClasspathResources.readText(Demo.class, studyFileResource));
  }

  /** Adds a copy task in each language to the simulated logs and their design. */
  static void addCopyTasks(Path directory, SimulatedLogs.SimulatedStudyDesign plan, long seed)
      throws IOException {
    StringBuilder design = new StringBuilder();
    for (int participantIndex = 0; participantIndex < plan.participantCount(); participantIndex++) {
      UniformRandomProvider random = Seeds.createRandomStream(seed, "copy task", participantIndex);
      ZigguratSampler.NormalizedGaussian normal = ZigguratSampler.NormalizedGaussian.of(random);
      double speedOffset = 0.15 * normal.sample();
      double hesitationLogOddsOffset = 0.4 * normal.sample();
      for (SimulatedLogs.SimulatedCondition condition : plan.conditions()) {
        boolean isSecondLanguage = condition.language().equals("en");
        String participant = plan.formatParticipantLabel(participantIndex);
        String file = participant + "_" + condition.level() + "_copy.idfx";
        String log =
            SimulatedCopyTask.generateIdfx(
                participant,
                isSecondLanguage ? CopyTaskLanguage.EN : CopyTaskLanguage.NO,
                role -> {
                  IntervalMixture mixture = getTrueMixture(role, isSecondLanguage);
                  double odds =
                      mixture.hesitationProbability()
                          / (1 - mixture.hesitationProbability())
                          * Math.exp(hesitationLogOddsOffset);
                  boolean hesitant = random.nextDouble() < odds / (1 + odds);
                  double noise =
                      hesitant ? mixture.delta() + 0.5 * normal.sample() : 0.25 * normal.sample();
                  return mixture.fluentMs() * Math.exp(speedOffset + noise);
                },
                random);
        Files.writeString(directory.resolve("logs").resolve(file), log);
        design.append(String.join(",", file, participant, condition.level())).append('\n');
      }
    }
    Files.writeString(directory.resolve("design.csv"), design, StandardOpenOption.APPEND);
    CsvOutput.writeTable(SimulatedCopyTask.buildBigramTable(), directory.resolve("bigrams.csv"));
  }

  /**
   * Returns the generating mixture for {@code role}. The second language slows only the lexical
   * components.
   */
  private static IntervalMixture getTrueMixture(ComponentRole role, boolean isSecondLanguage) {
    return switch (role) {
      case TAPPING -> new IntervalMixture(110, 0, 0);
      case CONSONANTS -> new IntervalMixture(330, 1.1, 0.45);
      case LF_WORDS ->
          new IntervalMixture(isSecondLanguage ? 215 : 195, 1.0, isSecondLanguage ? 0.35 : 0.2);
      default -> new IntervalMixture(isSecondLanguage ? 150 : 135, 0.9, 0.1);
    };
  }
}
