package org.keymix.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.keymix.io.AtomicOutput;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WindowType;
import org.openqa.selenium.interactions.Actions;
import tools.jackson.databind.JsonNode;

/** Tests in Chromium that state belongs to its study, and that none is lost without asking. */
class PageStateTest extends ChromiumTestBase {
  @Test
  void removingLastFileEndsStudy() throws Exception {
    Path logs = WebFixtures.writeLogs(tempDirectory.resolve("study")).resolve("logs");
    browser.dropFiles(logs.resolve("P01.idfx"), logs.resolve("P02.idfx"));
    browser.awaitText("#preview-counts", "2 logs");
    pasteOptions("--participant-pattern \"(P)\" --min-iki 30");
    awaitFormValue("min-iki", "30");
    browser.expandDetails("#file-details");
    new Actions(browser.driver)
        .click(browser.findVisibleElement("#file-list button"))
        .pause(150)
        .click()
        .perform();
    browser.awaitText("#preview-counts", "1 writer 1 log");
    assertThat(browser.getText("#confirm")).isEmpty();

    browser.clickElement("#file-list button");
    answerDialog("Removing the last data file discards", true);
    browser.awaitText("#demo-prompt", "Try the demo");
    browser.dropFiles(logs);
    browser.awaitText("#preview-counts", "6 writers 6 logs");
    assertThat(client.getView().get("formValues")).isEmpty();
  }

  @Test
  void correctedDesignReplacesEarlierOneAndItsFactor() throws Exception {
    Path study = dropStudy();
    browser.selectOption("[data-key=use-group]", "by");
    browser.clickElement("#columns li button");
    awaitFormValue("levels", "group=novice,expert");
    Path correctedDesign =
        Files.writeString(
            tempDirectory.resolve("design.csv"),
            Files.readString(study.resolve("design.csv")).replace("group", "skill"));
    browser.dropFiles(correctedDesign);
    browser.awaitText("#notices", "The column \"group\" is no longer in the data");
    assertThat(browser.getText("#columns")).contains("skill").doesNotContain("group");
    assertThat(client.getView().get("formValues")).isEmpty();

    browser.findVisibleElement("[data-key='P01/skill']").sendKeys("x", Keys.ENTER);
    browser.awaitText("#design-field", "design (edited).csv");
    browser.dropFiles(correctedDesign);
    browser.awaitText("#confirm", "will replace your edits of the grid");
    browser.checkLayoutAndLabels("confirm");
    answerDialog("design.csv", false);
    browser.awaitText("#upload-errors", "you chose to keep");
    assertThat(browser.getText("#design-field")).contains("design (edited).csv");

    browser.clickElement("#grid th button");
    answerDialog("Removing the column skill discards its 6 values", true);
    browser.awaitText("#columns", "These data name no conditions");
  }

  @Test
  void unpackedDownloadRestoresSettingsAndEarlierReportKeepsItsFiles() throws Exception {
    dropTable();
    pasteOptions("--by language --min-iki 140");
    awaitFormValue("min-iki", "140");
    runAnalysis(1);
    Path study = downloadStudy();
    String firstReportUrl = browser.findVisibleElement("#open-report").getDomProperty("href");

    pasteOptions("--min-iki 60");
    runAnalysis(2);
    String firstCells = client.sendGet(firstReportUrl.replace("report.html", "cells.csv")).body();
    assertThat(firstCells)
        .isEqualTo(Files.readString(study.resolve("cells.csv")))
        .isNotEqualTo(client.sendGet("results/2/cells.csv").body());

    browser.dropFiles(study);
    answerDialog("the results, which you have not downloaded", false);
    assertThat(client.getView().at("/formValues/min-iki").asString()).isEqualTo("60");
    browser.dropFiles(study);
    answerDialog("Restoring this download", true);
    awaitFormValue("min-iki", "140");
    assertThat(client.sendGet(firstReportUrl).statusCode()).isEqualTo(404);
    browser.awaitText("#columns", "L1 (6 writers) L2 (6 writers)");
    runAnalysis(3);
    assertThat(client.sendGet("results/3/cells.csv").body()).isEqualTo(firstCells);
  }

  @Test
  void secondTabShowsCurrentValueEvenInFocusedField() throws IOException {
    dropTable();
    browser.expandDetails("#more-settings");
    browser.clickElement("[data-setting=min-iki]");
    String firstTab = browser.driver.getWindowHandle();
    browser.driver.switchTo().newWindow(WindowType.TAB).get(server.getAddress().toString());
    browser.expandDetails("#more-settings");
    browser.findVisibleElement("[data-setting=min-iki]").sendKeys("77", Keys.ENTER);
    awaitFormValue("min-iki", "77");
    browser.driver.switchTo().window(firstTab);
    browser.waitUntil(
        "the value in the first tab",
        () ->
            "77"
                .equals(
                    browser.findVisibleElement("[data-setting=min-iki]").getDomProperty("value")));
    assertThat(browser.hasFocus("[data-setting=min-iki]")).isTrue();
  }

  @Test
  void demoKeepsOptionFilesAndAsksBeforeItIsReplaced() throws Exception {
    browser.clickElement("#demo");
    browser.clickElement("#cancel");
    browser.findVisibleElement("#run");
    browser.awaitText("#preview-counts", "24 writers");
    browser.selectFiles(
        "[data-role=abbreviations]",
        Files.writeString(tempDirectory.resolve("short.txt"), "bv.\n"));
    browser.awaitText("#changed-settings", "Simulated data: true Reset Abbreviations: short.txt");
    browser.selectFiles(
        "#design-field input",
        Files.writeString(tempDirectory.resolve("mine.csv"), "participant,age\nP01,20\n"));
    browser.awaitText("#unmatched-logs", "23 logs");

    Path table = WebFixtures.writeTable(tempDirectory.resolve("t.csv"));
    browser.dropFiles(table);
    answerDialog("the demo's files and settings", false);
    JsonNode view = client.getView();
    assertThat(view.get("uploads")).hasSize(26);
    browser.dropFiles(table);
    answerDialog("Adding your own data", true);
    browser.awaitText("#preview-counts", "6 writers 720 intervals");
    assertThat(browser.getText("#changed-settings")).isEmpty();
  }

  @Test
  void archivesInDroppedDirectoryAreNotRestored() throws IOException {
    Path study = WebFixtures.writeLogs(tempDirectory.resolve("study"));
    byte[] data =
        WebFixtures.createZip(
            Map.of(
                "gone.csv",
                Files.readAllBytes(WebFixtures.writeTable(tempDirectory.resolve("t.csv")))));
    Files.write(
        study.resolve("keymix-study.zip"),
        WebFixtures.createZip(Map.of("study.toml", new byte[0], "input/data.zip", data)));
    Path unpacked = study.resolve("keymix-study");
    AtomicOutput.forDirectory(unpacked, List.of())
        .writeDirectory(directory -> Files.writeString(directory.resolve("study.toml"), ""));
    Files.write(Files.createDirectory(unpacked.resolve("input")).resolve("data.zip"), data);
    browser.dropFiles(study);

    browser.awaitText("#preview-counts", "6 writers 6 logs");
    assertThat(browser.getText("#upload-errors"))
        .contains(
            "not data: 2 files",
            "The settings of the earlier run",
            "study/keymix-study.zip: this zip contains an earlier keymix run");
    assertThat(browser.driver.executeScript("return document.body.textContent").toString())
        .doesNotContain("gone.csv");
  }
}
