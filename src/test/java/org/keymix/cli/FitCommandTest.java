package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.SmallStudyFixture.findDifferingFiles;
import static org.keymix.SmallStudyFixture.readCsvRows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.Keymix;
import org.keymix.SmallStudyFixture;
import org.keymix.io.AtomicOutput;
import org.keymix.study.ModelResult;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.writing.synthetic.SimulatedLogs;

class FitCommandTest {
  @TempDir Path tempDirectory;
  private Path table;
  private Path outputDirectory;

  @BeforeEach
  void writeTable() throws IOException {
    table =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("t.csv"),
            SmallStudyFixture.HEADER,
            SmallStudyFixture.simulateRows(20));
    outputDirectory = tempDirectory.resolve("out");
  }

  private static CommandResult fitLognormal(Path input, Path outputDirectory, Object... extraArgs) {
    List<Object> args =
        new ArrayList<>(List.of("fit", input, "--out", outputDirectory, "--model", "lognormal"));
    args.addAll(List.of(extraArgs));
    return CommandResult.of(args.toArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"demo", "analyse", "analyze", "fit", "report", "compare"})
  void helpHasExamples(String command) {
    CommandResult result = CommandResult.of(command, "--help");
    assertThat(result.exitStatus()).isZero();
    assertThat(result.stdout()).contains("Examples:", "--out");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "--by | task | t.csv, line 1: there is no column",
        "--column | iki=ms | t.csv, line 1: there is no column",
        "--column | ikki=iki | there is no role 'ikki'",
        "--column | iki | Write it as role=name",
        "--min-iki | 29999 | t.csv: no rows are left",
        "--max-iki | 20 | must be below --max-iki",
        "--min-iki | 1,5 | a point for decimals",
        "--draws | 0 | at least 10",
        "--min-ikki | 3 | Did you mean '--min-iki'",
        "--formula | iki ~ langauge | language",
        "--prior | bta ~ normal(0, 1) | bta",
        "--contrast | x = L1 - L3 | L1",
        "--locations | within words,inside | no such location",
        "--levels | language=L2,L3 | no such language",
        "--levels | component=a,b | no column",
        "--by | language,Language | twice",
        "--by | participant | is a reserved column",
        "--design | nowhere.csv | no such file"
      })
  void invalidInputPreservesExistingOutput(String option, String value, String expectedMessage) {
    fitLognormal(table, outputDirectory, "--draws", 20);
    Map<String, String> filesBefore = SmallStudyFixture.readAllFiles(outputDirectory);
    CommandResult result = fitLognormal(table, outputDirectory, option, value);
    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.stderr()).contains(expectedMessage).doesNotContain("\tat ");
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory)).isNotEmpty().isEqualTo(filesBefore);
  }

  @Test
  void reportsOrSkipsAllInvalidTables() throws IOException {
    Path directory = Files.createDirectory(tempDirectory.resolve("tables"));
    Files.copy(table, directory.resolve("good.csv"));
    SmallStudyFixture.writeCsv(
        directory.resolve("bad1.csv"),
        SmallStudyFixture.HEADER,
        List.of("a,L1,other,false,100", "a,L1,other,false,slow"));
    SmallStudyFixture.writeCsv(
        directory.resolve("bad2.csv"), SmallStudyFixture.HEADER, List.of("a,L1,other,perhaps,100"));
    assertThat(fitLognormal(directory, outputDirectory).stderr())
        .contains("bad1.csv, line 3", "bad2.csv, line 2", "--skip-unreadable");
    assertThat(outputDirectory).doesNotExist();
    assertThat(fitLognormal(directory, outputDirectory, "--skip-unreadable").stdout())
        .contains("bad1.csv, line 3", "bad2.csv, line 2");
  }

  @Test
  void joinsDesignFactorsToTable() throws IOException {
    Path design =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("design.csv"),
            "ppt;Group",
            List.of("P1;1", "P2;1", "P3;1", "P4;2", "P5;2", "P6;2", "P7;2"));
    assertThat(fitLognormal(table, outputDirectory, "--design", design, "--by", "group").stdout())
        .contains("P7");
    List<String> rows =
        SmallStudyFixture.simulateRows(20).stream()
            .map(row -> row + (row.charAt(1) < '4' ? ",1" : ",2"))
            .toList();
    fitLognormal(
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("joined.csv"), SmallStudyFixture.HEADER + ",group", rows),
        tempDirectory.resolve("again"),
        "--by",
        "group");
    assertThat(outputDirectory.resolve("cells.csv"))
        .hasSameTextualContentAs(tempDirectory.resolve("again/cells.csv"));
  }

  @Test
  void ignoresOutputInsideInputDirectory() {
    assertThat(fitLognormal(tempDirectory, tempDirectory).stderr()).contains("is an input");
    fitLognormal(tempDirectory, outputDirectory);
    String firstStudyFile = SmallStudyFixture.readAllFiles(outputDirectory).get("study.toml");
    assertThat(fitLognormal(tempDirectory, outputDirectory).exitStatus()).isZero();
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory))
        .containsEntry("study.toml", firstStudyFile);
  }

  @Test
  void copyTaskTableUsesSeparateDefaults() throws IOException {
    List<String> rows = new ArrayList<>(List.of("P1,Typing speed,10", "P1,Typing speed,11"));
    SmallStudyFixture.simulateRows(10)
        .forEach(row ->
            rows.add(
                row.replaceAll("L.,|(true|false),", "")
                    .replace("within word", "Typing speed")
                    .replace("before word", "Sentence")));
    Path copyTaskTable =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("copy.csv"), "participant,component,iki", rows);
    CommandResult result =
        CommandResult.runExpectingOutput(
            "fit",
            table,
            copyTaskTable,
            "--by",
            "language",
            "--model",
            "mixture",
            "--draws",
            50,
            "--out",
            outputDirectory);
    assertThat(result.stdout()).contains("not split by \"language\"");
    assertThat(readCsvRows(outputDirectory.resolve("exclusions.csv")))
        .anySatisfy(row ->
            assertThat(row).containsEntry("step", "10 ms or less").containsEntry("count", "1"));
    assertThat(readCsvRows(outputDirectory.resolve("parameters.csv")))
        .filteredOn(row ->
            row.get("model").equals("copy-task-mixture") && row.get("parameter").equals("theta"))
        .extracting(row -> row.get("level"))
        .containsExactly("Sentence");
    CommandResult.runExpectingOutput(
        "fit", outputDirectory, "--out", tempDirectory.resolve("again"));
    assertThat(findDifferingFiles(outputDirectory, tempDirectory.resolve("again"))).isEmpty();
  }

  @Test
  void formulaResponseMustBeIkiOrItsColumnName() throws IOException {
    List<String> rows =
        SmallStudyFixture.simulateRows(5).stream().map(row -> row + "," + row.length()).toList();
    SmallStudyFixture.writeCsv(
        table, SmallStudyFixture.HEADER.replace("iki", "transition_dur,other"), rows);
    fitLognormal(table, outputDirectory, "--formula", "iki ~ location");
    fitLognormal(table, tempDirectory.resolve("again"), "--formula", "transition_dur ~ location");
    assertThat(outputDirectory.resolve("cells.csv"))
        .hasSameTextualContentAs(tempDirectory.resolve("again/cells.csv"));
    assertThat(fitLognormal(table, outputDirectory, "--formula", "other ~ location").stderr())
        .contains("--column iki=other");
  }

  @Test
  void formulaAcceptsOriginalColumnNames() throws IOException {
    String formula = "iki ~ language * location + (language | participant)";
    fitLognormal(table, outputDirectory, "--by", "language", "--formula", formula, "--draws", 50);
    SmallStudyFixture.writeCsv(
        table, "Subject,Language,Text Location,edit,iki", SmallStudyFixture.simulateRows(20));
    formula = "iki ~ Language * `Text Location` + (Language | Subject)";
    fitLognormal(
        table,
        tempDirectory.resolve("again"),
        "--by",
        "language",
        "--formula",
        formula,
        "--draws",
        50);
    assertThat(readCsvRows(outputDirectory.resolve("participants.csv"))).hasSize(6 * 4);
    assertThat(findDifferingFiles(outputDirectory, tempDirectory.resolve("again")))
        .containsExactly(".keymix-files", "saved/results.json", "study.toml");
  }

  @Test
  void distinguishesContrastsOfFactorsWithSameLevels() throws IOException {
    List<String> rows =
        SmallStudyFixture.simulateRows(10).stream()
            .map(row -> row.replace("before word", "L1").replace("within word", "L2"))
            .toList();
    SmallStudyFixture.writeCsv(table, "participant,read,written,edit,iki", rows);
    fitLognormal(table, outputDirectory, "--by", "read,written", "--draws", 50);
    assertThat(readCsvRows(outputDirectory.resolve("contrasts.csv")))
        .extracting(row -> row.get("factor") + "|" + row.get("within"))
        .containsExactly(
            "read|",
            "written|",
            "read x written|",
            "read|L1",
            "read|L2",
            "written|L1",
            "written|L2");
  }

  @Test
  void copyTaskAllowsMissingLevelsAndIsExcludedFromCountModels() throws IOException {
    List<String> rows =
        SmallStudyFixture.simulateRows(10).stream()
            .filter(row -> row.contains("L1,before word,false"))
            .map(row -> row.replace("before word,false", "Sentence"))
            .toList();
    Path copyTaskTable =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("c.csv"), "participant,language,component,iki", rows);
    Object[] options = {
      copyTaskTable, "--by", "language", "--levels", "language=L2,L1", "--draws", 50
    };
    assertThat(fitLognormal(table, outputDirectory, options).stdout()).contains("copy-task: ");
    assertThat(
            CommandResult.runExpectingOutput(
                    "fit", outputDirectory, "--model", "binomial", "--out", outputDirectory)
                .stdout())
        .contains("editing: ", "The copy task is omitted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--model=binomial", "--model=lognormal --truncated"})
  void analyseReproducesFitFromStudyFile(String options) {
    List<Object> args =
        new ArrayList<>(List.of("fit", table, "--out", outputDirectory, "--draws=20"));
    args.addAll(List.of(options.split(" ", -1)));
    CommandResult.runExpectingOutput(args.toArray());
    ModelResult expected = Storage.read(outputDirectory).main().leading();
    ModelResult actual =
        Keymix.analyse(Settings.of(outputDirectory.resolve("study.toml"))).main().leading();
    assertThat(actual.cells()).isEqualTo(expected.cells());
  }

  @Test
  void rejectsInputDirectoryWithBothDataAndResults() throws IOException {
    fitLognormal(table, tempDirectory, "--draws", 20);
    SmallStudyFixture.writeCsv(
        tempDirectory.resolve("later.csv"),
        SmallStudyFixture.HEADER,
        SmallStudyFixture.simulateRows(3));
    CommandResult result = fitLognormal(tempDirectory, outputDirectory);
    assertThat(result.exitStatus()).isEqualTo(2);
    assertThat(result.stderr()).contains("both data and a finished analysis");
  }

  @Test
  void rejectsUnwritableOutputBeforeReading() throws IOException {
    AtomicOutput.forDirectory(outputDirectory, List.of())
        .writeDirectory(directory ->
            Files.writeString(Files.createDirectory(directory.resolve("tables")).resolve("a"), ""));
    Files.writeString(outputDirectory.resolve("tables/a"), "edited");
    assertThat(CommandResult.of("analyse", table, "--out", outputDirectory).stderr())
        .contains("has been changed")
        .doesNotContain("Reading");
    assertThat(fitLognormal(table, table.resolve("out")).stderr())
        .contains("t.csv is a file")
        .doesNotContain("Reading");
  }

  @Test
  void allowsOptionFileInInputDirectory() throws IOException {
    Path abbreviationsFile =
        Files.writeString(tempDirectory.resolve("abbreviations.txt"), "etc.\n");
    assertThat(
            fitLognormal(tempDirectory, outputDirectory, "--abbreviations", abbreviationsFile)
                .exitStatus())
        .isZero();
  }

  @Test
  void rejectsSingleLevelFactor() throws IOException {
    SmallStudyFixture.writeCsv(
        table,
        SmallStudyFixture.HEADER,
        SmallStudyFixture.simulateRows(5).stream().filter(row -> row.contains("L1")).toList());
    assertThat(fitLognormal(table, outputDirectory, "--by", "language").stderr())
        .contains("t.csv", "only one level", "Remove it from --by");
  }

  @Test
  void studyFileReproducesOutputAfterRelocation() throws IOException {
    Path project = Files.createDirectory(tempDirectory.resolve("project"));
    fitLognormal(
        Files.move(table, project.resolve("t.csv")),
        project.resolve("out"),
        "--by",
        "language",
        "--sample",
        9,
        "--seed",
        4,
        "--levels",
        "language=L2,L1");
    Path moved = Files.move(project, tempDirectory.resolve("moved"));
    CommandResult.runExpectingOutput(
        "fit", moved.resolve("out/study.toml"), "--out", moved.resolve("again"));
    assertThat(findDifferingFiles(moved.resolve("out"), moved.resolve("again"))).isEmpty();
    assertThat(readCsvRows(moved.resolve("again/contrasts.csv")).getFirst())
        .containsEntry("contrast", "L2 - L1");

    Files.writeString(
        moved.resolve("t.csv"), Files.readString(moved.resolve("t.csv")) + "P1,L1,other,true,90\n");
    assertThat(
            CommandResult.runExpectingOutput(
                    "fit", moved.resolve("out/study.toml"), "--out", moved.resolve("out"))
                .stdout())
        .contains("t.csv has changed");
  }

  @Test
  void doesNotOverwriteEditedStudyFile() throws IOException {
    fitLognormal(table, outputDirectory, "--draws", 20);
    Path study = outputDirectory.resolve("study.toml");
    String edited = Files.readString(study).replace("seed = 1", "seed = 2 # mine");
    Files.writeString(study, edited);
    assertThat(CommandResult.of("fit", study, "--out", outputDirectory).stderr())
        .contains("is an input");
    assertThat(study).hasContent(edited);
  }

  @Test
  void nonConvergenceExitsWithStatusThreeAndFlagsEveryRow() {
    CommandResult result = CommandResult.of("fit", table, "--out", outputDirectory, "--draws", 10);
    assertThat(result.exitStatus()).isEqualTo(3);
    assertThat(result.stdout())
        .contains("DID NOT CONVERGE", "\"language\" looks like a design factor");
    for (String file : List.of("parameters", "cells", "contrasts", "participants")) {
      assertThat(readCsvRows(outputDirectory.resolve(file + ".csv")))
          .isNotEmpty()
          .allSatisfy(row -> assertThat(row).containsEntry("converged", "false"));
    }
  }

  @Test
  void fitsTableWithOnlyIkiColumn() throws IOException {
    List<String> rows =
        SmallStudyFixture.simulateRows(20).stream()
            .map(row -> row.substring(row.lastIndexOf(',') + 1))
            .toList();
    CommandResult result =
        fitLognormal(SmallStudyFixture.writeCsv(table, "IKI", rows), outputDirectory);
    assertThat(result.exitStatus()).isZero();
    assertThat(result.stdout()).contains("no participant effects");
    double meanLog =
        rows.stream().mapToDouble(row -> Math.log(Double.parseDouble(row))).average().orElseThrow();
    assertThat(
            Double.parseDouble(
                readCsvRows(outputDirectory.resolve("parameters.csv")).getFirst().get("mean")))
        .isCloseTo(meanLog, within(0.01));
  }

  @Test
  void singleParticipantBinomialFitOmitsParticipantEffects() {
    CommandResult result =
        CommandResult.runExpectingOutput(
            "fit", table, "--model=binomial", "--sample-participants=1", "--out", outputDirectory);
    assertThat(result.stdout())
        .contains("1 participant.", "\"language\" looks like a design factor");
    assertThat(readCsvRows(outputDirectory.resolve("parameters.csv")))
        .extracting(row -> row.get("parameter"))
        .containsExactly("beta", "beta");
  }

  @Test
  void binomialFitOfTransitionsMatchesAggregatedCounts() throws IOException {
    CommandResult.runExpectingOutput(
        "fit", table, "--by", "language", "--model", "binomial", "--out", outputDirectory);
    List<String> counts = new ArrayList<>();
    List<String> rows = SmallStudyFixture.simulateRows(20);
    for (String cell :
        rows.stream().map(row -> row.replaceAll(",(true|false).*", "")).distinct().toList()) {
      counts.add(
          cell + "," + rows.stream().filter(row -> row.startsWith(cell + ",true")).count() + ",20");
    }
    Path countsTable =
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("counts.csv"), "participant,language,location,k,n", counts);
    Path countsOutput = tempDirectory.resolve("counts-output");
    CommandResult.runExpectingOutput(
        "fit",
        countsTable,
        "--by",
        "language",
        "--model",
        "binomial",
        "--out",
        countsOutput,
        "--formula",
        "k | trials(n) ~ language * location + (language | participant)");
    assertThat(countsOutput.resolve("parameters.csv"))
        .hasSameTextualContentAs(outputDirectory.resolve("parameters.csv"));
  }

  private void writeLogs() throws IOException {
    SimulatedLogs.SimulatedStudyDesign plan =
        SimulatedLogs.SimulatedStudyDesign.createTwoLanguageDesign();
    SimulatedLogs.writeStudy(
        tempDirectory,
        new SimulatedLogs.SimulatedStudyDesign(plan.factor(), plan.conditions(), true, 3, 4),
        1);
  }

  @Test
  void rejectsLogPassedAsDesign() throws IOException {
    writeLogs();
    Path logs = tempDirectory.resolve("logs");
    Path log;
    try (Stream<Path> files = Files.list(logs)) {
      log = files.sorted().findFirst().orElseThrow();
    }
    for (Path input : List.of(logs, table)) {
      CommandResult result = fitLognormal(input, outputDirectory, "--design", log);
      assertThat(result.exitStatus()).isEqualTo(2);
      assertThat(result.stderr())
          .contains("The design cannot be read", log.getFileName().toString());
    }
  }

  @Test
  void transitionsFileFitMatchesLogFit() throws IOException {
    writeLogs();
    Path design = tempDirectory.resolve("design.csv");
    Path transitions = tempDirectory.resolve("transitions.csv");
    CommandResult.runExpectingOutput(
        "transitions", tempDirectory.resolve("logs"), "--design", design, "--out", transitions);
    assertThat(
            fitLognormal(
                    tempDirectory.resolve("logs"),
                    outputDirectory,
                    "--design",
                    design,
                    "--by",
                    "language",
                    "--sample",
                    30,
                    "--loo")
                .exitStatus())
        .isZero();
    fitLognormal(
        transitions, tempDirectory.resolve("again"), "--by", "language", "--sample", 30, "--loo");
    assertThat(findDifferingFiles(outputDirectory, tempDirectory.resolve("again")))
        .isSubsetOf(
            ".keymix-files",
            "study.toml",
            "saved/results.json",
            "logs.csv",
            "notes.txt",
            "exclusions.csv");
    assertThat(
            fitLognormal(
                    tempDirectory.resolve("logs"), outputDirectory, transitions, "--design", design)
                .stderr())
        .contains("would count twice");
  }
}
