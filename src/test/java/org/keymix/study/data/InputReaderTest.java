package org.keymix.study.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;

class InputReaderTest {
  @Test
  void ignoresResultTablesNextToData(@TempDir Path directory) throws IOException {
    List<String> rows = SmallStudyFixture.simulateRows(1);
    List<String> resultRows = rows.stream().skip(4).map(row -> row + ",0.5,true").toList();
    SmallStudyFixture.writeCsv(directory.resolve("data.csv"), SmallStudyFixture.HEADER, rows);
    SmallStudyFixture.writeCsv(
        directory.resolve("high-k.csv"),
        SmallStudyFixture.HEADER + ",pareto_k,converged",
        resultRows.subList(0, 2));
    Path results =
        SmallStudyFixture.writeCsv(
            directory.resolve("hesitations.csv"),
            SmallStudyFixture.HEADER + ",hesitation_probability,converged",
            resultRows);
    StudyInputs inputs = readInputs(directory);
    assertThat(inputs.tasks().getFirst().table().rows()).isEqualTo(24);
    assertThat(inputs.notes())
        .anyMatch(note -> note.endsWith("data: hesitations.csv, high-k.csv."));
    assertThat(readInputs(results).tasks().getFirst().table().rows()).isEqualTo(20);
  }

  private static StudyInputs readInputs(Path input) {
    return new InputReader(Settings.of(input), RunMode.FIT, Workers.SERIAL, Monitor.SILENT)
        .readInputs();
  }
}
