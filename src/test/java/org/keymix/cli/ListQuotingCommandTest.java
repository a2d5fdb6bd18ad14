package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;

class ListQuotingCommandTest {
  @TempDir Path tempDirectory;

  @Test
  void levelWithCommaSurvivesCommandLineAndStudyFile() throws IOException {
    List<String> rows =
        SmallStudyFixture.simulateRows(5).stream()
            .map(row ->
                row.replace("L2", "\"z, late\"").replace("before word", "\"word, first key\""))
            .toList();
    Path table =
        SmallStudyFixture.writeCsv(tempDirectory.resolve("t.csv"), SmallStudyFixture.HEADER, rows);
    Path first = tempDirectory.resolve("first");
    CommandResult.runExpectingOutput(
        "fit",
        table,
        "--by",
        "language",
        "--levels",
        "language=\"z, late\",L1",
        "--locations",
        "\"word, first key\"",
        "--contrast",
        "cost = z, late - L1",
        "--model",
        "lognormal",
        "--draws",
        "20",
        "--out",
        first);
    assertThat(
            SmallStudyFixture.readCsvRows(first.resolve("cells.csv")).stream()
                .map(row -> row.get("language") + ":" + row.get("location"))
                .distinct())
        .containsExactly("z, late:word, first key", "L1:word, first key");

    Path second = tempDirectory.resolve("second");
    CommandResult.runExpectingOutput("fit", first.resolve("study.toml"), "--out", second);
    assertThat(second.resolve("cells.csv")).hasSameBinaryContentAs(first.resolve("cells.csv"));
  }
}
