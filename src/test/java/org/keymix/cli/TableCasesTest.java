package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SharedData;
import org.keymix.io.InputFile;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Option;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.data.DataWarnings;
import org.keymix.study.data.InputReader;
import org.keymix.study.data.TaskData;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.RequiredColumns;
import org.keymix.table.read.TextTable;

/** Tables, designs and encodings as spreadsheets and users produce them. */
class TableCasesTest {
  @TempDir Path directory;

  private static Path getCase(String name) {
    return SharedData.resolvePath("cases/" + name);
  }

  private static Dataset readTable(String name, String... factors) {
    return Dataset.readTables(
        List.of(InputFile.of(getCase("tables/" + name))),
        new RequiredColumns(Map.of(), List.of(factors), List.of(), true));
  }

  private static double[] readIntervals(String name) {
    return readTable(name).table().numeric("iki").toArray();
  }

  private static List<String> collectWarnings(String name, String... factors) {
    Settings settings =
        Settings.of(getCase("tables/pooled/" + name)).with(Option.BY, List.of(factors));
    TaskData task =
        new InputReader(settings, RunMode.FIT, Workers.SERIAL, Monitor.SILENT)
            .readContent()
            .tasks()
            .getFirst();
    return DataWarnings.collectWarnings(task, task.table());
  }

  private CommandResult runCommand(String command, String input, Object... options) {
    return CommandResult.of(
        Stream.concat(
                Stream.of(command, getCase(input), "--out", directory.resolve("out")),
                Arrays.stream(options))
            .toArray());
  }

  private String readOutput() throws IOException {
    return Files.readString(directory.resolve("out"));
  }

  @Test
  void restoresThousandsThatBecameDecimals() {
    for (String name : List.of("resaved.csv", "english-opened-in-german-excel.csv")) {
      assertThat(readIntervals("thousands/" + name))
          .isEqualTo(readIntervals("thousands/truth.csv"));
    }
  }

  @Test
  void rejectsLostThousandsWithAmbiguousValue() throws IOException {
    Path file =
        Files.writeString(directory.resolve("t.csv"), "iki\n120\n1.23\n340\n2\n95\n1.456\n");
    assertThat(
            CommandResult.of("fit", file, "--out", directory.resolve("out"))
                .assertExitStatus(2)
                .stderr())
        .contains("line 5", "thousands separators");
  }

  @Test
  void rejectsOverlappingCopies() {
    assertThat(runCommand("fit", "tables/near-copy/sorted").assertExitStatus(2).stderr())
        .contains("data.csv", "data_sorted.csv");
    assertThat(runCommand("transitions", "tables/near-copy/logs").assertExitStatus(2).stderr())
        .contains("P01.idfx", "P01_FILTER.idfx");
  }

  @Test
  void notesPooledSessionsFilesAndNumericFactors() {
    assertThat(collectWarnings("logs")).singleElement().asString().contains("sessions are pooled");
    assertThat(collectWarnings("tables")).singleElement().asString().contains("files are pooled");
    assertThat(collectWarnings("grade.csv")).singleElement().asString().contains("grade", "pooled");
    assertThat(collectWarnings("session.csv"))
        .singleElement()
        .asString()
        .contains("session", "pooled");
    assertThat(collectWarnings("language.csv", "language")).isEmpty();
  }

  @Test
  void ignoresLeadingZerosOfParticipants() {
    assertThat(readTable("pooled/ids.csv").table().factor("participant").levels()).hasSize(4);
  }

  @Test
  void rejectsLogWhoseOnlyDesignRowIsAnotherSession() {
    assertThat(
            runCommand(
                    "transitions",
                    "tables/design-session/logs",
                    "--design",
                    getCase("tables/design-session/design.csv"))
                .assertExitStatus(2)
                .stderr())
        .contains("one session", "P02_L2.idfx: line 4");
  }

  @Test
  void rejectsLogWhoseSessionContradictsItsRow() throws IOException {
    Path design =
        Files.writeString(
            directory.resolve("design.csv"),
            "participant,session\nP01,P01_L1\nP01,P01_L2\nP02,P02_L1\n");
    assertThat(
            runCommand("transitions", "tables/design-session/logs", "--design", design)
                .assertExitStatus(2)
                .stderr())
        .contains("no row", "P02_L2")
        .doesNotContain("P02_L1");
  }

  @Test
  void rejectsPatternThatMergesAllWriters() {
    assertThat(
            runCommand("transitions", "tables/pooled/logs", "--participant-pattern", "P0")
                .assertExitStatus(2)
                .stderr())
        .contains("all 4 logs the one participant");
    assertThat(
            runCommand("transitions", "tables/pooled/logs", "--participant-pattern", "(.+?)_")
                .assertExitStatus(0)
                .stdout())
        .contains("Participants: 2.");
  }

  @Test
  void rejectsConstantCells() {
    for (String name : List.of("const.csv", "constcell.csv")) {
      assertThat(
              runCommand("fit", "tables/constant/" + name, "--by", "language")
                  .assertExitStatus(2)
                  .stderr())
          .contains("of the cell \"L", "200 ms");
    }
  }

  @Test
  void readsWorkbookVariants() {
    assertThat(readTable("xlsx/error.xlsx", "group").table().factor("group").levels())
        .containsExactly("a", "b");
    assertThat(readTable("xlsx/strict.xlsx").table().rows()).isEqualTo(320);
    assertThat(readIntervals("xlsx/strict.xlsx")).startsWith(231, 180, 296);
    for (String name : List.of("dates.xlsx", "isodates.xlsx")) {
      Table table = readTable("xlsx/" + name, "tested").table();
      assertThat(table.rows()).isEqualTo(320);
      assertThat(table.factor("tested").label(0)).isEqualTo("2025-03-01");
    }
    assertThat(readTable("xlsx/filtered.xlsx").notes())
        .singleElement()
        .asString()
        .contains("hidden");
  }

  @Test
  void decodesControlCharactersInWorkbooks() {
    assertThat(
            TextTable.readTable(InputFile.of(getCase("tables/xlsx/keys.xlsx")))
                .parseVerbatim("key")
                .levels())
        .contains("\b", "\r");
  }

  @Test
  void readsCodePagesWithEncodingOption() throws IOException {
    assertThat(runCommand("transitions", "logs/code-page/polish-cp1250.csv").getCombinedOutput())
        .contains("--encoding");
    for (List<String> names :
        List.of(List.of("polish", "cp1250", "37"), List.of("mac", "mac_roman", "29"))) {
      runCommand(
              "transitions",
              "logs/code-page/" + names.get(0) + "-" + names.get(1) + ".csv",
              "--encoding",
              names.get(1).replace("_", ""))
          .assertExitStatus(0);
      assertThat(readOutput().lines().filter(line -> line.contains("within word")))
          .hasSize(Integer.parseInt(names.get(2)));
      assertThat(readOutput()).startsWith("\ufeffparticipant,");
    }
    assertThat(
            runCommand("transitions", "logs/code-page/mac-utf8.csv", "--encoding", "x")
                .assertExitStatus(2)
                .stderr())
        .contains("no encoding");
  }

  @Test
  void maskedFileHasOnlyNamedColumns() throws IOException {
    Path design = getCase("privacy/mask/design.csv");
    runCommand("transitions", "privacy/mask/logs", "--design", design, "--mask-text")
        .assertExitStatus(0);
    assertThat(readOutput().lines().findFirst().orElseThrow()).endsWith(",session_progress");
    assertThat(readOutput()).doesNotContain("amk1992", "@", "4724");
    runCommand(
            "transitions",
            "privacy/mask/logs",
            "--design",
            design,
            "--mask-text",
            "--by",
            "group",
            "--keep",
            "born")
        .assertExitStatus(0);
    assertThat(readOutput().lines().findFirst().orElseThrow())
        .endsWith(",session_progress,group,born");
    runCommand(
            "transitions", "privacy/mask/logs", "--design", design, "--mask-text", "--keep", "age")
        .assertExitStatus(2);
  }

  @Test
  void perRowResultsHaveOnlyModelledColumns() throws IOException {
    runCommand(
            "analyse",
            "privacy/student-numbers/intervals.csv",
            "--design",
            getCase("privacy/student-numbers/design.csv"),
            "--model",
            "mixture",
            "--draws",
            "50",
            "--chains",
            "2",
            "--encoding",
            "cp1250")
        .assertExitStatus(0, 3);
    assertThat(Files.readAllLines(directory.resolve("out/hesitations.csv")).getFirst())
        .isEqualTo("participant,location,iki,hesitation_probability,converged");
    assertThat(directory.resolve("out/study.toml")).content().contains("encoding = \"cp1250\"");
  }
}
