package org.keymix.writing.synthetic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.keymix.run.Seeds;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;

/** Writes a simulated study as Inputlog logs and a design table. */
public final class SimulatedLogs {
  private SimulatedLogs() {}

  /**
   * The true interval distribution of a typical writer at one location: a mixture of two
   * log-normals.
   *
   * @param fluentMs the median of the fluent intervals
   * @param delta the shift of the hesitation component, on the log scale
   * @param hesitationProbability the weight of the hesitation component
   */
  public record IntervalMixture(double fluentMs, double delta, double hesitationProbability) {}

  /**
   * One level of the design's factor.
   *
   * @param language the language of the sentences: {@code en} or {@code no}
   */
  public record SimulatedCondition(
      String level,
      String language,
      IntervalMixture withinWord,
      IntervalMixture afterWord,
      IntervalMixture beforeWord,
      IntervalMixture beforeSentence) {}

  /**
   * The design of a simulated study.
   *
   * @param withinParticipants true if each participant writes in every condition, false if in only
   *     one
   * @param sentenceCount the number of sentences per text
   */
  public record SimulatedStudyDesign(
      String factor,
      List<SimulatedCondition> conditions,
      boolean withinParticipants,
      int participantCount,
      int sentenceCount) {

    /** Novices and experts, who differ in their typing and in their hesitations before words. */
    public static SimulatedStudyDesign createTwoGroupDesign() {
      return new SimulatedStudyDesign(
          "group",
          List.of(createFluentCondition("expert", "en"), createDisfluentCondition("novice")),
          false,
          24,
          24);
    }

    /** Norwegian writers, each in their first language and in English. */
    public static SimulatedStudyDesign createTwoLanguageDesign() {
      return new SimulatedStudyDesign(
          "language",
          List.of(createFluentCondition("L1", "no"), createDisfluentCondition("L2")),
          true,
          20,
          20);
    }

    /** Returns the label of the participant with the zero-based {@code index}. */
    public String formatParticipantLabel(int index) {
      return (index < 9 ? "P0" : "P") + (index + 1);
    }

    private static SimulatedCondition createFluentCondition(String level, String language) {
      return new SimulatedCondition(
          level,
          language,
          new IntervalMixture(145, 0.8, 0.08),
          new IntervalMixture(135, 0.9, 0.10),
          new IntervalMixture(190, 1.2, 0.30),
          new IntervalMixture(380, 1.7, 0.60));
    }

    private static SimulatedCondition createDisfluentCondition(String level) {
      return new SimulatedCondition(
          level,
          "en",
          new IntervalMixture(165, 0.8, 0.14),
          new IntervalMixture(150, 0.9, 0.14),
          new IntervalMixture(225, 1.3, 0.48),
          new IntervalMixture(440, 1.8, 0.78));
    }
  }

  /**
   * Writes {@code logs/*.idfx} and {@code design.csv} into {@code directory}, deterministically for
   * {@code seed}.
   */
  public static void writeStudy(Path directory, SimulatedStudyDesign plan, long seed)
      throws IOException {
    Path logDirectory = Files.createDirectories(directory.resolve("logs"));
    List<SimulatedCondition> conditions = plan.conditions();
    List<String> header = List.of("file", ColumnNames.PARTICIPANT, plan.factor());
    try (CsvOutput design = CsvOutput.openFile(directory.resolve("design.csv"), header)) {
      for (int participantIndex = 0;
          participantIndex < plan.participantCount();
          participantIndex++) {
        String participant = plan.formatParticipantLabel(participantIndex);
        int conditionIndex = participantIndex % conditions.size();
        for (SimulatedCondition condition :
            plan.withinParticipants() ? conditions : List.of(conditions.get(conditionIndex))) {
          String file =
              participant + (plan.withinParticipants() ? "_" + condition.level() : "") + ".idfx";
          SimulatedTypist typist =
              new SimulatedTypist(
                  participant,
                  condition,
                  Seeds.createRandomStream(seed, "writer", participantIndex),
                  Seeds.createRandomStream(seed, "text " + condition.level(), participantIndex));
          Files.writeString(
              logDirectory.resolve(file), typist.generateLog(plan.sentenceCount()), UTF_8);
          design.addText(file).addText(participant).addText(condition.level()).endRow();
        }
      }
    }
  }
}
