package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.study.Results;
import org.keymix.study.Settings;

class WritersWorkflowTest {
  @TempDir Path directory;

  /**
   * Simulates 12 writers with two sessions each. Writer i is slower by i / 10 on the log scale. The
   * score is i and i + 1, only in the first row of each session, and missing for the last writer.
   */
  private Settings createSettings() throws IOException {
    Random random = new Random(1);
    List<String> rows = new ArrayList<>();
    for (int writer = 0; writer < 12; writer++) {
      for (int row = 0; row < 40; row++) {
        boolean isFirstRow = row % 20 == 0;
        rows.add(
            "P%d,s%d-%d,g%d,%s,%s,%s,Name %d,7,%d,%d,%s,"
                .formatted(
                    writer,
                    writer,
                    row / 20,
                    writer % 2,
                    row % 2 == 0 ? "before word" : "within word",
                    isFirstRow
                        ? ""
                        : Math.round(Math.exp(5 + writer / 10.0 + 0.2 * random.nextGaussian())),
                    isFirstRow && writer < 11 ? writer + row / 20 : "",
                    writer,
                    writer % 2,
                    row,
                    writer < 3 ? writer : ""));
      }
    }
    return Settings.of(
            SmallStudyFixture.writeCsv(
                directory.resolve("intervals.csv"),
                "participant,session,group,location,iki,Score,surname,constant,code,rank,sparse,blank",
                rows))
        .set("by", "group")
        .set("model", "lognormal")
        .set("draws", "200")
        .set("chains", "2");
  }

  @Test
  void outcomeIsReportedAndSurvivesRegeneration() throws IOException {
    Path output = directory.resolve("results");
    Results results =
        Keymix.analyse(
            createSettings().set("outcome", "score").set("writer-draws", "true"),
            output,
            Monitor.SILENT);

    List<Map<String, String>> writers =
        SmallStudyFixture.readCsvRows(output.resolve("writers.csv"));
    assertThat(writers).hasSize(12);
    assertThat(writers.get(3))
        .containsOnlyKeys(
            "participant",
            "group",
            "score",
            "median_ms.before_word",
            "median_ms_sd.before_word",
            "median_ms.within_word",
            "median_ms_sd.within_word",
            "converged")
        .containsEntry("group", "g1")
        .containsEntry("score", "3.5");
    assertThat(writers.getLast()).containsEntry("score", "");
    double drawMean =
        SmallStudyFixture.readCsvRows(output.resolve("writer-draws.csv")).stream()
            .filter(row ->
                row.get("participant").equals("P3") && row.get("level").equals("g1:before word"))
            .mapToDouble(row -> Double.parseDouble(row.get("median_ms")))
            .average()
            .orElseThrow();
    assertThat(Double.parseDouble(writers.get(3).get("median_ms.before_word")))
        .isCloseTo(drawMean, within(1e-6))
        .isCloseTo(Math.exp(5.3), within(20.0));
    assertThat(SmallStudyFixture.readCsvRows(output.resolve("associations.csv")).getFirst())
        .containsAllEntriesOf(
            Map.of("writers", "11", "evidence", "strong", "adjusted_for", "group"));
    assertThat(results.main().notes())
        .anyMatch(note -> note.contains("is missing for 1 of 12 writers"))
        .anyMatch(note -> note.contains("differs between a writer's sessions"));
    assertThat(Files.readString(output.resolve("report.html")))
        .contains(
            "The median interval was positively correlated with score", "hold group constant");

    Path regenerated = directory.resolve("regenerated");
    Keymix.report(output, Settings.of(), regenerated, Monitor.SILENT);
    assertThat(SmallStudyFixture.findDifferingFiles(output, regenerated)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "scor, is not a column",
    "surname, contains text",
    "constant, is the same for every writer",
    "code, is determined by the factors of --by",
    "rank, varies within one session",
    "sparse, has a value for 3 of the writers",
    "blank, has no values",
    "group, is already part of the model"
  })
  void invalidOutcomeIsRejected(String column, String expectedMessage) throws IOException {
    Settings settings = createSettings().set("outcome", column);
    assertThatThrownBy(() -> Keymix.fit(settings))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining("Name 1");
  }
}
