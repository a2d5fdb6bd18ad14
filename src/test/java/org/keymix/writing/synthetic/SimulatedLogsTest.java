package org.keymix.writing.synthetic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.writing.CorpusFixture.formatRows;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.io.InputFile;
import org.keymix.run.Workers;
import org.keymix.util.ClasspathResources;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.Session;
import org.keymix.writing.TextDetail;
import org.keymix.writing.synthetic.SimulatedLogs.IntervalMixture;
import org.keymix.writing.synthetic.SimulatedLogs.SimulatedCondition;
import org.keymix.writing.synthetic.SimulatedLogs.SimulatedStudyDesign;

class SimulatedLogsTest {
  private static Corpus simulateAndReadStudy(
      Path directory, SimulatedStudyDesign plan, long seed, int threadCount) throws IOException {
    SimulatedLogs.writeStudy(directory, plan, seed);
    CorpusFixture reader = new CorpusFixture();
    reader.design = InputFile.of(directory.resolve("design.csv"));
    reader.workers = new Workers(threadCount);
    reader.detail = TextDetail.WORDS;
    return reader.readCorpus(directory.resolve("logs"));
  }

  @Test
  void logsReplayToCompleteSentencesWithSpecifiedIntervals(@TempDir Path directory)
      throws IOException {
    SimulatedStudyDesign plan = SimulatedStudyDesign.createTwoLanguageDesign();
    Corpus corpus = simulateAndReadStudy(directory, plan, 1, 2);
    assertThat(corpus.sessions()).hasSize(40).allMatch(Session::faithful);
    assertThat(corpus.excluded().focusLeft()).isPositive();
    List<String> sentencePool =
        (ClasspathResources.readText(SimulatedLogsTest.class, "sentences/en.txt")
                + ClasspathResources.readText(SimulatedLogsTest.class, "sentences/no.txt"))
            .lines()
            .toList();
    assertThat(corpus.sessions().getFirst().text().split("(?<=[.?])\\s"))
        .hasSize(20)
        .isSubsetOf(sentencePool);
    List<String> rows = formatRows(corpus, "language", "edit", "location", "iki");
    for (SimulatedCondition condition : plan.conditions()) {
      double withinWordMean = computeMeanLog(rows, condition.level() + "|false|within word|");
      double beforeWordMean = computeMeanLog(rows, condition.level() + "|false|before word|");
      // Three standard errors of the mean of 20 writers, whose speed cancels in the difference.
      assertThat(withinWordMean).isCloseTo(computeMeanLog(condition.withinWord()), within(0.11));
      assertThat(beforeWordMean - withinWordMean)
          .isCloseTo(
              computeMeanLog(condition.beforeWord()) - computeMeanLog(condition.withinWord()),
              within(0.08));
    }
  }

  @Test
  void studyDependsOnSeedButNotThreadCount(@TempDir Path directory) throws IOException {
    SimulatedStudyDesign plan =
        new SimulatedStudyDesign(
            "group", SimulatedStudyDesign.createTwoGroupDesign().conditions(), false, 4, 3);
    String[] columns = {"participant", "group", "iki", "bigram"};
    List<String> first =
        formatRows(simulateAndReadStudy(directory.resolve("a"), plan, 5, 1), columns);
    assertThat(formatRows(simulateAndReadStudy(directory.resolve("b"), plan, 5, 4), columns))
        .isEqualTo(first);
    assertThat(formatRows(simulateAndReadStudy(directory.resolve("c"), plan, 6, 1), columns))
        .isNotEqualTo(first);
  }

  private static double computeMeanLog(IntervalMixture mixture) {
    return Math.log(mixture.fluentMs()) + mixture.hesitationProbability() * mixture.delta();
  }

  private static double computeMeanLog(List<String> rows, String cell) {
    return rows.stream()
        .filter(row -> row.startsWith(cell))
        .mapToDouble(row -> Math.log(Double.parseDouble(row.substring(cell.length()))))
        .average()
        .orElseThrow();
  }
}
