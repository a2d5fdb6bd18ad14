package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.SmallStudyFixture;

class TextMeasureFactorNameTest {
  @TempDir Path tempDirectory;

  @ParameterizedTest
  @ValueSource(strings = {"value", "label"})
  void factorNamedLikeScoreFieldKeepsTextMeasures(String factor) throws IOException {
    Path texts = Files.createDirectory(tempDirectory.resolve("texts"));
    List<String> rows = new ArrayList<>();
    for (int participant = 0; participant < 4; participant++) {
      Files.writeString(
          texts.resolve("p" + participant + ".txt"), "The owl sleeps. ".repeat(participant + 1));
      for (int i = 0; i < 12; i++) {
        rows.add(
            "p%d,%s,%d"
                .formatted(
                    participant, participant < 2 ? "low" : "high", 100 + 7 * i * i + participant));
      }
    }
    Path table =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("t.csv"), "participant," + factor + ",iki", rows);
    Path outputDirectory = tempDirectory.resolve("out");

    CommandResult result =
        CommandResult.of(
            "analyse",
            table,
            "--by",
            factor,
            "--texts",
            texts,
            "--draws",
            20,
            "--chains",
            2,
            "--out",
            outputDirectory);

    Path scores = outputDirectory.resolve("text-measures.csv");
    assertThat(scores).as(result.stderr()).exists();
    assertThat(Files.readAllLines(scores).getFirst().split(",")).doesNotHaveDuplicates();
    assertThat(SmallStudyFixture.readCsvRows(scores))
        .filteredOn(row -> "words".equals(row.get("measure")))
        .map(row -> row.get("value"))
        .containsExactly("3", "6", "9", "12");
    assertThat(Files.readString(outputDirectory.resolve("contrasts.csv"))).contains("text-words");
  }
}
