package org.keymix.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.logs.LogEvent;
import org.keymix.writing.synthetic.IdfxWriter;
import org.keymix.writing.synthetic.SimulatedLogs;
import org.keymix.writing.synthetic.SimulatedLogs.SimulatedStudyDesign;

class TransitionsCommandTest {
  // Neither character occurs in any other data, so a leak of a single keystroke is detected.
  private static final String PASSWORD = "ǂʘǂʘʘǂ";

  @TempDir Path tempDirectory;
  private final StringBuilder capturedOutput = new StringBuilder();

  @BeforeEach
  void simulateLogs() throws IOException {
    SimulatedLogs.writeStudy(
        tempDirectory,
        new SimulatedStudyDesign(
            "group", SimulatedStudyDesign.createTwoGroupDesign().conditions(), false, 6, 8),
        3);
  }

  /** Runs {@code commandLine} in {@code tempDirectory}, and appends to {@code capturedOutput}. */
  private int runCommandLine(String commandLine) {
    CommandResult result = CommandResult.runInDirectory(tempDirectory, commandLine);
    capturedOutput.append(result.getCombinedOutput());
    return result.exitStatus();
  }

  private void addLogWithPassword() throws IOException {
    IdfxWriter log = new IdfxWriter(Map.of("Participant", "P07"), "");
    long time = 0;
    for (String[] window :
        new String[][] {
          {"Essay", "My text "},
          {"Sign in", PASSWORD},
          {PASSWORD + " - Search", "\n"},
          {"Essay", "goes on."}
        }) {
      log.addFocusEvent(time += 2000, window[0]);
      for (char c : window[1].toCharArray()) {
        log.addCharacterEvent(time += 100 + c % 90, time + 50, c, LogEvent.UNKNOWN, 0);
      }
    }
    Files.writeString(tempDirectory.resolve("logs/P07.idfx"), log.toString());
  }

  private void assertNoPasswordIn(Path directory) throws IOException {
    StringBuilder allOutput =
        new StringBuilder(new String(capturedOutput.toString().getBytes(UTF_8), ISO_8859_1));
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!List.of("png", "pdf", "docx").contains(file.toString().replaceFirst(".*\\.", ""))) {
          allOutput.append(Files.readString(file, ISO_8859_1));
        }
      }
    }
    for (String letter : List.of("ǂ", "ʘ")) {
      assertThat(allOutput.indexOf(new String(letter.getBytes(UTF_8), ISO_8859_1))).isEqualTo(-1);
    }
  }

  @Test
  void writesTransitionsAndTextsOnRepeatedRuns() throws IOException {
    String commandLine = "transitions @logs --design @design.csv --out @out/t.csv --texts-out @out";
    assertThat(List.of(runCommandLine(commandLine), runCommandLine(commandLine)))
        .as("%s", capturedOutput)
        .containsOnly(0);
    assertThat(Files.readAllLines(tempDirectory.resolve("out/t.csv")).getFirst())
        .isEqualTo(
            "participant,session,location,iki,edit,time,bigram,context,word,place_in_word,"
                + "place_in_sentence,place_in_session,final_word,word_length,word_id,sentence_id,revised,after_comma,session_progress,group");
    assertThat(Files.readString(tempDirectory.resolve("out/P01.txt"))).endsWith(".");
    assertThat(capturedOutput.toString())
        .contains("P01 (Inputlog idfx): participant P01, from the design");
  }

  @Test
  void approximateTextHasApproximateSuffix() throws IOException {
    Files.writeString(tempDirectory.resolve("keys.csv"), "time,key\n0,a\n100,Home\n300,b\n");
    assertThat(runCommandLine("transitions @keys.csv --out @t.csv --texts-out @texts")).isZero();
    assertThat(tempDirectory.resolve("texts/keys.approximate.txt")).exists();
    assertThat(tempDirectory.resolve("texts/keys.txt")).doesNotExist();
  }

  @Test
  void zipInputMatchesDirectoryInput() throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(tempDirectory.resolve("logs.zip")))) {
      for (int i = 6; i > 0; i--) {
        zip.putNextEntry(new ZipEntry("study/P0" + i + ".idfx"));
        Files.copy(tempDirectory.resolve("logs/P0" + i + ".idfx"), zip);
      }
      zip.putNextEntry(new ZipEntry("study/.DS_Store"));
    }
    assertThat(runCommandLine("transitions @logs.zip --design @design.csv --out @a.csv")).isZero();
    assertThat(runCommandLine("transitions @logs --design @design.csv --out @b.csv")).isZero();
    assertThat(tempDirectory.resolve("a.csv"))
        .hasSameBinaryContentAs(tempDirectory.resolve("b.csv"));
    assertThat(capturedOutput.toString()).contains("Files ignored (not logs): 1.");
  }

  @Test
  void unreadableFilesFailRunUnlessSkipped() throws IOException {
    Files.writeString(tempDirectory.resolve("logs/cut.idfx"), "<log>\n<event>");
    assertThat(runCommandLine("transitions @logs --out @t.csv")).isEqualTo(2);
    assertThat(tempDirectory.resolve("t.csv")).doesNotExist();
    assertThat(runCommandLine("transitions @logs --out @t.csv --skip-unreadable")).isZero();
    assertThat(capturedOutput.toString()).containsPattern("Skipped: .*cut.idfx, line 2");
  }

  @Test
  void passwordInOtherWindowIsAbsentFromTransitionsTextsAndMessages() throws IOException {
    addLogWithPassword();
    assertThat(runCommandLine("transitions @logs --out @out/t.csv --texts-out @out/texts"))
        .isZero();
    assertThat(runCommandLine("transitions @logs --out @out/u.csv --window nowhere")).isEqualTo(2);
    assertThat(tempDirectory.resolve("out/texts/P07.txt")).hasContent("My text goes on.");
    Path log = tempDirectory.resolve("logs/P07.idfx");
    Files.writeString(log, Files.readString(log).replace("<value>ǂ", "<value><ǂ"));
    assertThat(runCommandLine("transitions @logs --out @out/v.csv")).isEqualTo(2);
    assertNoPasswordIn(tempDirectory.resolve("out"));
  }

  @Test
  void passwordInOtherWindowIsAbsentFromFitOutput() throws IOException {
    addLogWithPassword();
    assertThat(runCommandLine("fit @logs --model lognormal --draws 200 --out @out"))
        .as("%s", capturedOutput)
        .isIn(0, 3);
    assertNoPasswordIn(tempDirectory.resolve("out"));
  }

  @Test
  @Tag("long")
  void passwordInOtherWindowIsAbsentFromReport() throws IOException {
    addLogWithPassword();
    assertThat(runCommandLine("analyse @logs --draws 200 --out @out"))
        .as("%s", capturedOutput)
        .isIn(0, 3);
    assertThat(tempDirectory.resolve("out/report.html"))
        .content(UTF_8)
        .contains("P07", "From a letter to a letter");
    assertNoPasswordIn(tempDirectory.resolve("out"));
  }

  @Test
  void maskedAndUnmaskedTransitionsFitMatchesLogFit() {
    String modelOptions = " --by group --model mixture --draws 100 --out ";
    assertThat(runCommandLine("fit @logs --design @design.csv" + modelOptions + "@direct"))
        .as("%s", capturedOutput)
        .isIn(0, 3);
    for (String maskOption : List.of("", " --mask-text --by group")) {
      assertThat(runCommandLine("transitions @logs --design @design.csv --out @t.csv" + maskOption))
          .isZero();
      assertThat(runCommandLine("fit @t.csv" + modelOptions + "@again"))
          .as("%s", capturedOutput)
          .isIn(0, 3);
      assertThat(tempDirectory.resolve("again/parameters.csv"))
          .hasSameBinaryContentAs(tempDirectory.resolve("direct/parameters.csv"));
    }
  }

  @Test
  void rejectsMaskedFileThatDuplicatesLogs() {
    assertThat(runCommandLine("transitions @logs --mask-text --out @logs/t.csv")).isZero();
    assertThat(runCommandLine("fit @logs --out @out")).isEqualTo(2);
    assertThat(capturedOutput.toString()).contains("would count twice");
  }
}
