package org.keymix.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SharedData;
import org.keymix.SmallStudyFixture;
import org.keymix.cli.CommandResult;
import org.keymix.io.AtomicOutput;
import org.keymix.run.Monitor;
import org.keymix.run.Seeds;
import org.keymix.study.Settings;
import org.keymix.util.ClasspathResources;
import org.keymix.writing.synthetic.SimulatedCopyTask;
import tools.jackson.databind.JsonNode;

/** Tests the full analysis through the HTTP interface. */
class SessionStateTest {
  @TempDir Path testDirectory;
  private Path tempDirectory;
  private Server server;
  private PageHttpClient client;

  @BeforeEach
  void startServer() throws IOException {
    tempDirectory = Files.createDirectories(testDirectory.resolve("tmp"));
    server = Server.startServer(0, tempDirectory, UploadStore.UploadLimits.DEFAULT);
    client = new PageHttpClient(server.getAddress());
  }

  @AfterEach
  void stopServer() {
    server.close();
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void studyArchiveMatchesCommandLineAndIsRelocatable() throws Exception {
    Path inputDirectory = WebFixtures.writeLogs(testDirectory.resolve("inputs"));
    Path logs = inputDirectory.resolve("logs");
    Path design = inputDirectory.resolve("design.csv");
    // An unreadable log and a design row without a log each produce a note that contains a file
    // name.
    Files.writeString(logs.resolve("cut.idfx"), "<log><event");
    Files.writeString(design, "P09.idfx,P09,expert\n", StandardOpenOption.APPEND);
    Map<String, byte[]> entries = new HashMap<>();
    for (String name : SmallStudyFixture.readAllFiles(inputDirectory).keySet()) {
      entries.put(name, Files.readAllBytes(inputDirectory.resolve(name)));
    }
    client.tryUpload("Étude.zip", WebFixtures.createZip(entries));
    client.setOption("by", "group");
    client.setOption("draws", "20");
    assertThat(client.postAndAwaitJob("run").at("/analysisError/message").asString())
        .startsWith("Étude/logs/cut.idfx")
        .endsWith("To go on with the other logs, add --skip-unreadable.");
    client.setOption("skip-unreadable", "true");
    JsonNode view = client.postAndAwaitJob("run");
    assertThat(view.get("analysisError")).hasToString("null");
    assertThat(view.at("/lastAnalysis/notes").toString()).contains("Skipped Étude/logs/cut.idfx");

    assertThat(client.sendGet("results/1/report.html").body()).contains("novice");
    assertThat(client.sendGet("results/1/%2e%2e/.lock").statusCode()).isEqualTo(404);
    Path zip =
        client.downloadFile("results/1/keymix-study.zip", testDirectory.resolve("study.zip"));
    Path study = WebFixtures.extractZip(zip, testDirectory.resolve("a colleague's"));
    Path resultsZip =
        client.downloadFile("results/1/keymix-results.zip", testDirectory.resolve("results.zip"));
    assertThat(
            SmallStudyFixture.findDifferingFiles(
                study, WebFixtures.extractZip(resultsZip, testDirectory.resolve("results"))))
        .containsExactly("input/data.zip", "input/design.csv", "input/names.toml");
    stopServer();
    SmallStudyFixture.readAllFiles(study)
        .forEach(
            (name, text) -> assertThat(text.contains(TempDirectory.PREFIX)).as(name).isFalse());

    Path commandLineOutput = testDirectory.resolve("direct");
    CommandResult.of(
        "analyse",
        logs,
        "--design",
        design,
        "--by=group",
        "--draws=20",
        "--skip-unreadable",
        "--out",
        commandLineOutput);
    WebFixtures.assertSameCsvFiles(study, commandLineOutput);
    assertThat(
            CommandResult.of(
                    "analyse", study.resolve("study.toml"), "--out", testDirectory.resolve("again"))
                .getCombinedOutput())
        .contains("Report: ")
        .doesNotContain("not those that the study file records");
    WebFixtures.assertSameCsvFiles(study, testDirectory.resolve("again"));

    startServer();
    assertThat(client.tryUpload("r.zip", Files.readAllBytes(resultsZip)).body())
        .contains("contains keymix results");
    client.uploadFile("design.csv", "data", design);
    assertThat(client.sendPost("add?name=old.zip&batch", BodyPublishers.ofFile(zip)).body())
        .contains("upload it without other files");
    assertThat(client.getView().get("uploads").findValuesAsString("name"))
        .containsExactly("design.csv");
    assertThat(client.tryUpload("keymix-study (1).zip", Files.readAllBytes(zip)).statusCode())
        .isEqualTo(428);
    client.sendPost("add?name=s.zip&confirm=STUDY", BodyPublishers.ofFile(zip));
    JsonNode restored = client.getView();
    assertThat(restored.get("formValues").toString())
        .isEqualTo(
            "{\"by\":\"group\",\"draws\":\"20\",\"min-iki\":\"50\",\"skip-unreadable\":\"true\"}");
    assertThat(restored.get("uploads").findValuesAsString("role"))
        .containsExactlyInAnyOrderElementsOf(view.get("uploads").findValuesAsString("role"));
  }

  @Test
  void restoresReleasedDownloadEvenIfZippedAgain() throws Exception {
    Map<String, byte[]> entries = new HashMap<>();
    entries.put(
        "my study/study.toml",
        ClasspathResources.readText(SessionStateTest.class, "released-study.toml").getBytes(UTF_8));
    entries.put("my study/input/design.csv", "participant,group\n".getBytes(UTF_8));
    entries.put("my study/input/data.zip", WebFixtures.createZip(Map.of("t.csv", new byte[1])));
    entries.put("__MACOSX/my study/._study.toml", new byte[1]);
    assertThat(client.tryUpload("again.zip", WebFixtures.createZip(entries)).body()).isEmpty();
    JsonNode view = client.getView();
    assertThat(view.get("formValues"))
        .hasToString(
            "{\"by\":\"language,group\",\"chains\":\"1\",\"draws\":\"10\",\"levels\":\"language=L2,L1\",\"min-iki\":\"50\",\"model\":\"mixture-maximal\"}");
    assertThat(view.get("uploads").findValuesAsString("role")).containsExactly("data", "design");

    entries.put("my study/study.toml", "[copy-task]\nmax-iki = 900".getBytes(UTF_8));
    assertThat(client.tryUpload("edited.zip", WebFixtures.createZip(entries)).body())
        .contains("which the page cannot apply");
  }

  @Test
  void rejectsDownloadWithSettingsThatThePageCannotApply() throws Exception {
    String tappingCells = "model,mean,component\nm,1,tapping\nm,2,sentence\n";
    for (String study :
        List.of(
            "[copy-task]\nfluent-only = []",
            "[copy-task]\nfluent-only = ['tapping', 'sentence']",
            "[copy-task]\nmin-iki = 20",
            "inputs = 'logs'",
            "input = ['logs']")) {
      assertThat(uploadArchive(study, tappingCells)).as(study).contains("page cannot apply");
    }
    assertThat(uploadArchive("[copy-task]\nmin-iki = 10\nfluent-only = ['tapping']", tappingCells))
        .isEmpty();
    client.postAction("clear?confirm=STUDY");
    assertThat(
            uploadArchive("[copy-task]\nfluent-only = []", "model,mean,component\nm,2,sentence\n"))
        .isEmpty();
  }

  /** Returns the error message, which is empty on success. */
  private String uploadArchive(String study, String cells) throws Exception {
    Map<String, byte[]> entries =
        Map.of(
            "study.toml", study.getBytes(UTF_8),
            "cells.csv", cells.getBytes(UTF_8),
            "input/data.zip", WebFixtures.createZip(Map.of("t.csv", new byte[1])));
    return client.tryUpload("study.zip", WebFixtures.createZip(entries)).body();
  }

  @Test
  void rejectsLogWithDocumentExtension() throws Exception {
    byte[] log = Files.readAllBytes(WebFixtures.writeTwoWindowLog(testDirectory.resolve("log")));
    assertThat(client.tryUpload("P01.docx", log).body())
        .contains("P01.docx", "this is a log, but its extension is .docx");
    assertThat(client.tryUpload("logs.zip", WebFixtures.createZip(Map.of("P01.docx", log))).body())
        .contains("P01.docx", "log");
    assertThat(client.getView().get("uploads")).isEmpty();
  }

  @Test
  void onlyDownloadWithInputsWaivesConfirmation() throws Exception {
    client.uploadFile("t.csv", "data", WebFixtures.writeTable(testDirectory.resolve("t.csv")));
    client.setOption("draws", "10");
    client.setOption("chains", "1");
    assertThat(client.postAndAwaitJob("run").at("/lastAnalysis/incomplete")).hasToString("false");
    client.downloadFile("results/1/keymix-results.zip", testDirectory.resolve("results.zip"));
    assertThat(client.sendPost("clear", BodyPublishers.noBody()).body())
        .contains("the files and settings")
        .doesNotContain("the results");
    client.downloadFile("results/1/keymix-study.zip", testDirectory.resolve("study.zip"));
    assertThat(client.sendPost("clear", BodyPublishers.noBody()).statusCode()).isEqualTo(204);
  }

  @Test
  void gridEditRetainsOtherValuesAndUnmatchedRows() throws Exception {
    Path logs = WebFixtures.writeLogs(testDirectory.resolve("inputs")).resolve("logs");
    client.uploadFile("a/my log.idfx", "data", logs.resolve("P01.idfx"));
    client.uploadFile("b/my log.idfx", "data", logs.resolve("P02.idfx"));
    // With the decimal comma of the column score, 1.234 is 1234.
    client.tryUpload(
        "design.csv",
        "Subject;code;score;words\nP01;01;2,5;1.234\nP02;02;3;2.345\nP09;03;4;\n".getBytes(UTF_8));
    client.postAndAwaitJob("read");
    String edit =
        """
        [{"type": "SET_VALUE", "session": "b_my log", "column": "code", "value": "=x; \\"y\\"", "row": null}]\
        """;
    assertThat(client.sendPost("grid", BodyPublishers.ofString(edit)).body()).isEmpty();
    JsonNode view = client.postAndAwaitJob("read");

    assertThat(view.get("previewError")).hasToString("null");
    assertThat(view.at("/layout/grid/logs").findValuesAsString("code"))
        .containsExactly("01", "=x; \"y\"");
    assertThat(view.at("/layout/grid/logs").findValuesAsString("score"))
        .containsExactly("2.5", "3");
    assertThat(view.at("/layout/grid/logs").findValuesAsString("words"))
        .containsExactly("1234", "2345");
    assertThat(view.at("/layout/grid/unmatchedRows").findValuesAsString("participant"))
        .containsExactly("P09");

    client.setOption("window", "Word");
    assertThat(client.sendPost("grid", BodyPublishers.ofString(edit)).statusCode()).isEqualTo(409);
  }

  @Test
  void reportAndErrorsUseUploadNames() throws Exception {
    Path design = Files.writeString(testDirectory.resolve("d"), "participant,group\n");
    client.uploadFile("study/writers.csv", "data", design);
    JsonNode error = client.postAndAwaitJob("read").get("previewError");
    assertThat(error.get("fileName").asString()).isEqualTo("study/writers.csv");
    assertThat(error.get("cancelled").asBoolean()).isFalse();

    Path table = WebFixtures.writeTable(testDirectory.resolve("t.csv"));
    client.uploadFile("study/Étude 1.csv", "data", table);
    assertThat(
            client
                .postAndAwaitJob("read")
                .at("/layout/unreadableFiles")
                .findValuesAsString("fileName"))
        .containsExactly("study/writers.csv");

    // The design is now uploaded twice: among the data, and as the design.
    List<String> designRows =
        SmallStudyFixture.readCsvRows(table).stream()
            .map(row -> row.get("participant") + ",a\n")
            .distinct()
            .toList();
    Files.writeString(design, String.join("", designRows), StandardOpenOption.APPEND);
    client.postAction("clear?confirm=STUDY");
    client.uploadFile("study/Étude 1.csv", "data", table);
    client.uploadFile("study/writers.csv", "data", design);
    client.uploadFile("writers.csv", "design", design);
    client.setOption("by", "missing");
    assertThat(client.postAndAwaitJob("run").at("/analysisError/message").asString())
        .startsWith("study/Étude 1.csv")
        .doesNotContain("data.zip", TempDirectory.PREFIX);
    client.setOption("by", "");
    client.setOption("draws", "20");
    assertThat(client.postAndAwaitJob("run").get("analysisError")).hasToString("null");
    assertThat(client.sendGet("results/1/report.html").body())
        .contains("Étude 1.csv, writers.csv")
        .doesNotContain("data.zip");

    Path zip =
        client.downloadFile("results/1/keymix-study.zip", testDirectory.resolve("study.zip"));
    Path study = WebFixtures.extractZip(zip, testDirectory.resolve("study"));
    CommandResult.of(
        "analyse", study.resolve("study.toml"), "--out", testDirectory.resolve("again"));
    WebFixtures.assertSameCsvFiles(study, testDirectory.resolve("again"));
    client.uploadFile("study.zip", "data", zip);
    assertThat(client.getView().get("uploads").findValuesAsString("name"))
        .containsExactly("study/Étude 1.csv", "writers.csv");
  }

  @Test
  void previewCountsMatchTransitionsCommand() throws Exception {
    Path inputDirectory = WebFixtures.writeLogs(testDirectory.resolve("inputs"));
    for (String name : SmallStudyFixture.readAllFiles(inputDirectory).keySet()) {
      client.uploadFile(name, "data", inputDirectory.resolve(name));
    }
    String copyTaskLog =
        SimulatedCopyTask.generateIdfx(
            "C1",
            SimulatedCopyTask.CopyTaskLanguage.EN,
            role -> 150.0,
            Seeds.createRandomStream(1, "copy task", 0));
    client.tryUpload("C1.idfx", copyTaskLog.getBytes(UTF_8));
    Files.writeString(
        inputDirectory.resolve("design.csv"), "C1.idfx,C1,other\n", StandardOpenOption.APPEND);
    client.uploadFile("design.csv", "data", inputDirectory.resolve("design.csv"));
    JsonNode tasks = client.postAndAwaitJob("read").at("/preview/tasks");
    JsonNode task = tasks.get(0);
    assertThat(task.get("participantCount").asInt()).isEqualTo(6);
    assertThat(tasks.at("/1/participantCount").asInt()).isEqualTo(1);
    CommandResult.of(
        "transitions", inputDirectory.resolve("logs"), "--out", testDirectory.resolve("t.csv"));
    List<Map<String, String>> rows = SmallStudyFixture.readCsvRows(testDirectory.resolve("t.csv"));

    assertThat(task.get("rowCount").asInt()).isEqualTo(rows.size());
    assertThat(task.get("columns").findValuesAsString("name"))
        .containsSubsequence("group", "expert", "novice");
    assertThat(task.findValues("context")).hasSizeGreaterThanOrEqualTo(8);
    for (JsonNode location : task.get("locations")) {
      List<String> locationRows =
          rows.stream()
              .filter(row -> row.get("location").equals(location.get("name").asString()))
              .map(row -> row.get("context") + row.get("iki"))
              .toList();
      assertThat(locationRows).hasSize(location.get("rowCount").asInt());
      assertThat(location.get("examples"))
          .allMatch(example ->
              locationRows.contains(
                  example.get("context").asString() + example.get("ikiMs").asString()));
    }
  }

  @Test
  void participantPatternMatchesUploadNameNotTempPath() throws Exception {
    Path logs = WebFixtures.writeLogs(testDirectory.resolve("inputs")).resolve("logs");
    client.uploadFile("L1/writer 7.idfx", "data", logs.resolve("P01.idfx"));
    client.uploadFile("writer 12/essay.idfx", "data", logs.resolve("P02.idfx"));
    client.setOption("participant-pattern", "\\d+");
    assertThat(client.postAndAwaitJob("read").at("/preview/logs").findValuesAsString("participant"))
        .containsExactlyInAnyOrder("7", "12");
    client.uploadFile("nameless.idfx", "data", logs.resolve("P03.idfx"));
    assertThat(client.postAndAwaitJob("read").at("/previewError/message").asString())
        .contains("--participant-pattern finds no participant", "nameless");
  }

  @Test
  void cancellationStopsThreadsAndDeletesJobFiles() throws Exception {
    client.uploadFile("t.csv", "data", WebFixtures.writeTable(testDirectory.resolve("t.csv")));
    Map<String, String> filesBefore = SmallStudyFixture.readAllFiles(tempDirectory);
    client.setOption("draws", "100000");
    client.postAction("run");
    client.waitUntil(state -> state.at("/job/stage").asString().startsWith("Fitting"));
    assertThat(client.sendPost("clear", BodyPublishers.noBody()).statusCode()).isEqualTo(409);

    JsonNode view = client.postAndAwaitJob("cancel");
    assertThat(view.at("/analysisError/message").asString())
        .isEqualTo("Cancelled; nothing was written.");
    assertThat(view.at("/analysisError/cancelled").asBoolean()).isTrue();
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory)).isEqualTo(filesBefore);
    assertThat(Thread.getAllStackTraces().values())
        .noneMatch(stack -> List.of(stack).toString().contains("org.keymix.sampler"));
    assertThat(client.sendGet("results/1/keymix-study.zip").statusCode()).isEqualTo(404);
  }

  @Test
  void cancellationAfterLeadingModelOffersItsResults() throws IOException {
    Monitor monitor =
        new Monitor() {
          private volatile boolean cancelled;

          @Override
          public void progress(String stage, double fraction) {
            cancelled |= stage.startsWith("Fitting mixture");
          }

          @Override
          public boolean cancelled() {
            return cancelled;
          }
        };
    Settings settings =
        Settings.of(WebFixtures.writeTable(testDirectory.resolve("t.csv")))
            .set("model", "lognormal")
            .set("draws", "20")
            .set("threads", "1");
    JobRunner.AnalysisResult result =
        JobRunner.runAnalysis(settings, testDirectory.resolve("out"), monitor);
    assertThat(result.files()).containsKeys("report.html", "parameters.csv");
    assertThat(result.incomplete()).isTrue();
    assertThat(result.notes().getFirst())
        .isEqualTo("The analysis is incomplete. It was cancelled.");
  }

  @Test
  void diskFullErrorNamesDirectoryAndOmitsOutOption() throws IOException {
    try (TempDirectory sessionDirectory = new TempDirectory(testDirectory);
        SessionState session =
            new SessionState(sessionDirectory, UploadStore.UploadLimits.DEFAULT)) {
      IOException diskFull = new FileSystemException("7", "8", "No space left on device");
      AtomicOutput.OutputContent failingWriter =
          directory -> {
            throw diskFull;
          };
      Throwable outputFailure =
          catchThrowable(() ->
              AtomicOutput.forDirectory(sessionDirectory.allocatePath(), List.of())
                  .writeDirectory(failingWriter));
      assertThat(List.of(session.formatFailure(diskFull), session.formatFailure(outputFailure)))
          .containsOnly(
              "Cannot write temporary files in %s (No space left on device). Free some disk space, and try again."
                  .formatted(testDirectory.toRealPath()));
    }
  }

  @Test
  void uploadReplacesDemoData() throws Exception {
    client.postAction("demo");
    assertThat(client.getView().get("uploads")).hasSize(25);
    client.sendPost("add?name=essay.docx&confirm=STUDY", BodyPublishers.ofString("text"));
    JsonNode view = client.postAndAwaitJob("read");
    assertThat(view.get("uploads")).hasSize(1);
    assertThat(view.get("formValues")).isEmpty();
    assertThat(view.at("/previewError/message").asString())
        .startsWith("None of these files is a log");
  }

  @Test
  @Tag("long")
  void studyArchiveRestoresAllFileOptions() throws Exception {
    Path posts = SharedData.resolvePath("data/blog-posts");
    for (String name : SmallStudyFixture.readAllFiles(posts).keySet()) {
      client.uploadFile(name, name.endsWith(".txt") ? "texts" : "data", posts.resolve(name));
    }
    Path copyTaskDirectory = SharedData.resolvePath("data/copy-task");
    for (String name : List.of("sim1__02-01-2027.idfx", "sim2__02-01-2027.idfx")) {
      client.uploadFile(name, "data", copyTaskDirectory.resolve(name));
    }
    client.uploadFile(
        "classes.xlsx", "bigrams", copyTaskDirectory.resolve("Bigram_coded_overview.xlsx"));
    client.uploadFile(
        "short.txt", "abbreviations", Files.writeString(testDirectory.resolve("a"), "bv.\n"));
    client.sendPost(
        "add?name=w.txt&role=closed-class&language=nl", BodyPublishers.ofString("de\nhet"));
    client.setOption("draws", "20");
    client.setOption("contrast", "a = before word - within word\nb = after word - within word");
    assertThat(client.postAndAwaitJob("run").get("analysisError")).hasToString("null");
    Path zip =
        client.downloadFile("results/1/keymix-study.zip", testDirectory.resolve("first.zip"));

    client.postAction("clear?confirm=STUDY");
    client.uploadFile("first.zip", "data", zip);
    assertThat(client.postAndAwaitJob("run").get("analysisError")).hasToString("null");
    Path secondZip =
        client.downloadFile("results/2/keymix-study.zip", testDirectory.resolve("second.zip"));
    Path firstStudy = WebFixtures.extractZip(zip, testDirectory.resolve("first"));
    assertThat(
            SmallStudyFixture.findDifferingFiles(
                firstStudy, WebFixtures.extractZip(secondZip, testDirectory.resolve("second"))))
        .isEmpty();
    SmallStudyFixture.readAllFiles(firstStudy)
        .forEach(
            (name, text) -> assertThat(text.contains(TempDirectory.PREFIX)).as(name).isFalse());
  }
}
