package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.run.Monitor;
import org.keymix.study.Settings;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.table.CsvOutput;
import org.keymix.writing.Corpus;

class TransitionStreamingTest {
  @TempDir Path directory;

  /** Writes a table of keys with 12 trials, so that trial indices have two digits. */
  private static void writeLog(Path file, String text, int interval) throws IOException {
    StringBuilder log = new StringBuilder("trial,prompt,time,key\n");
    int time = 0;
    for (int trial = 1; trial <= 12; trial++) {
      for (int index = 0; index < text.length(); index++) {
        char key = text.charAt(index);
        time += interval + time % 97;
        String name = key == ' ' ? "Space" : key == '"' ? "\"\"" : "" + key;
        log.append("%d,\"p,%d\",%d,\"%s\"\n".formatted(trial, trial % 3, time, name));
      }
    }
    Files.writeString(file, log);
  }

  @ParameterizedTest
  @CsvSource({"false,e", "false,é", "true,e"})
  void streamedFileEqualsTableInMemory(boolean maskText, String letter) throws IOException {
    Path logs = Files.createDirectory(directory.resolve("logs"));
    writeLog(logs.resolve("w10.csv"), "=a, \"b\" c" + letter, 100);
    writeLog(logs.resolve("w9.csv"), "one two.", 150);
    writeLog(logs.resolve("w9 copy.csv"), "one two.", 150);
    Path design =
        Files.writeString(
            directory.resolve("design.csv"),
            "participant,group,word,age\nw9,\"a,\"\"b\",x,20.5\nw10,=c,y,\n");
    Settings settings = Settings.of(logs).set("design", design.toString()).set("by", "group");
    Path streamed = directory.resolve("streamed.csv");
    Corpus released =
        TransitionExporter.exportTransitions(
            settings,
            streamed,
            Optional.empty(),
            Optional.empty(),
            maskText,
            false,
            Monitor.SILENT);
    Corpus retained =
        Keymix.transitions(
            settings, directory.resolve("library.csv"), Optional.empty(), maskText, Monitor.SILENT);
    Path expected = directory.resolve("expected.csv");
    CsvOutput.writeTable(retained.transitions(), expected);

    assertThat(retained.sessions()).hasSize(2);
    assertThat(retained.transitions().rows()).isGreaterThan(150);
    assertThat(released.transitions().rows()).isZero();
    assertThat(released.notes()).isEqualTo(retained.notes());
    assertThat(streamed).hasSameBinaryContentAs(expected);
    assertThat(directory.resolve("library.csv")).hasSameBinaryContentAs(expected);
    assertThat(directory).isDirectoryNotContaining("glob:**.keymix-{spill,unfinished}*");
  }
}
