package org.keymix.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.keymix.SharedData;
import org.keymix.SmallStudyFixture;
import org.keymix.cli.CommandResult;
import org.keymix.io.AtomicOutput;
import org.keymix.run.Monitor;
import org.openqa.selenium.Keys;

/** End-to-end tests of the main path of the page in Chromium. */
class PageTest extends ChromiumTestBase {
  @Test
  void supportsRunCancelDownloadAndQuitByKeyboard() throws IOException {
    browser.checkLayoutAndLabels("empty");
    browser.tabToElement("#choose-files");
    // WebDriver cannot control the native file dialog, so only check that it was requested.
    browser.driver.executeScript(
        "files.onclick = e => { window.dialogRequested = true; e.preventDefault(); }");
    browser.pressKeys(Keys.ENTER);
    assertThat(browser.driver.executeScript("return window.dialogRequested")).isEqualTo(true);
    browser.selectFiles("#files", WebFixtures.writeTable(tempDirectory.resolve("intervals.csv")));
    browser.awaitText("#preview-counts", "6 writers 720 intervals");
    assertThat(browser.getText("#columns")).contains("language, within writers L1 (6 writers)");

    browser.tabToElement("[data-key=use-language]");
    browser.pressKeys(Keys.ARROW_DOWN);
    browser.tabToElement("#more-settings > summary");
    browser.pressKeys(Keys.ENTER);
    browser.tabToElement("[data-stage=SAMPLING] summary");
    browser.pressKeys(Keys.ENTER);
    browser.tabToElement("[data-setting=draws]");
    browser.pressKeys("many", Keys.TAB);
    browser.awaitText("[data-error=draws]", "--draws needs an integer, not 'many'.");
    browser.checkLayoutAndLabels("settings");
    browser.tabToElement("[data-setting=draws]");
    browser.pressKeys("100000");
    browser.tabToElement("#run");
    browser.pressKeys(Keys.ENTER);

    browser.awaitText("#run-stage", "Fitting");
    browser.checkLayoutAndLabels("running");
    assertThat(
            browser.driver.executeScript(
                "return document.querySelectorAll('main :is(input, select, textarea):enabled').length"))
        .isEqualTo(0L);
    // A second Enter must not cancel the run, which Quit then still lists.
    browser.pressKeys(Keys.ENTER);
    browser.tabToElement("#quit");
    browser.pressKeys(Keys.ENTER);
    browser.awaitText("#confirm", "the run in progress");
    browser.pressKeys(Keys.ENTER);
    assertThat(browser.getText("#run-stage")).contains("Fitting");
    assertThat(browser.drainConsoleErrors()).singleElement().asString().contains("quit", "428");
    browser.tabToElement("#cancel");
    browser.pressKeys(Keys.ENTER);
    browser.awaitText("#run-error", "Cancelled; nothing was written.");
    browser.checkLayoutAndLabels("cancelled");
    assertThat(browser.hasFocus("#run")).isTrue();

    browser.tabToElement("[data-setting=draws]");
    browser.pressKeys("20");
    browser.tabToElement("#run");
    browser.pressKeys(Keys.ENTER);
    browser.awaitText("#analysis-status", "Not all models converged.");
    assertThat(browser.hasFocus("#report-title")).isTrue();
    assertThat(awaitReportText()).containsSubsequence("Method", "L2", "Supplement");
    browser.tabToElement("#download-manuscript");
    browser.pressKeys(Keys.ENTER);
    assertThat(browser.awaitDownload("manuscript.docx")).isNotEmptyFile();
    browser.checkLayoutAndLabels("not-converged");

    browser.driver.navigate().refresh();
    browser.awaitText("#analysis-status", "Not all models converged.");
    assertThat(browser.findVisibleElement("[data-key=use-language]").getDomProperty("value"))
        .isEqualTo("by");
    browser.tabToElement("#download");
    browser.pressKeys(Keys.ENTER);
    Path study =
        WebFixtures.extractZip(
            browser.awaitDownload("keymix-study.zip"), tempDirectory.resolve("study"));
    assertThat(study.resolve("study.toml")).content().contains("by = [\"language\"]", "draws = 20");
    assertThat(browser.drainConsoleErrors()).isEmpty();

    browser.tabToElement("#quit");
    browser.pressKeys(Keys.ENTER);
    browser.awaitText("#stopped", "You can close this tab.");
    browser.checkLayoutAndLabels("stopped");
    assertThat(server.awaitShutdown(Monitor.SILENT)).isEqualTo("Stopped.");
  }

  @Test
  void reportsCountOfFailedUploads() throws IOException {
    Path study = WebFixtures.writeLogs(tempDirectory.resolve("study"));
    AtomicOutput.deleteRecursively(tempDirectory.resolve("tmp"));
    browser.dropFiles(study.resolve("logs"));
    browser.awaitText("#upload-errors", "6 of 6 files, from logs/P0");
    assertThat(browser.getText("#upload-errors")).containsOnlyOnce("Free some disk space");
  }

  @Test
  void reportsStoppedServer() {
    server.close();
    browser.clickElement("#demo");
    browser.awaitText("#stopped", "start keymix again");
  }

  @Test
  @Tag("long")
  void demoButtonMatchesDemoCommand() throws IOException {
    browser.findVisibleElement("#demo").click();
    browser.awaitText("#analysis-status", "all models converged");
    assertThat(awaitReportText()).contains("novice");
    browser.checkLayoutAndLabels("demo");
    browser.findVisibleElement("#quit").click();
    browser.awaitText("#confirm", "the results, which you have not downloaded");
    browser.checkLayoutAndLabels("unsaved");
    browser.pressKeys(Keys.ENTER);

    browser.findVisibleElement("#download-word").click();
    assertThat(browser.awaitDownload("report.docx")).isNotEmptyFile();
    browser.findVisibleElement("#download").click();
    Path study =
        WebFixtures.extractZip(
            browser.awaitDownload("keymix-study.zip"), tempDirectory.resolve("study"));
    CommandResult.of("demo", "--out", tempDirectory.resolve("command"));
    WebFixtures.assertSameCsvFiles(study, tempDirectory.resolve("command"));

    browser.selectOption("[data-key=use-group]", "");
    browser.awaitText("#analysis-status", "have changed since this report was made");
    browser.checkLayoutAndLabels("out-of-date");

    browser.dropFiles(tempDirectory.resolve("downloads/keymix-study.zip"));
    answerDialog("the demo's files and settings", true);
    browser.waitUntil("removal of the demo data", () -> browser.getText("#demo-notice").isEmpty());
    awaitFormValue("by", "group");
    browser.awaitText("#preview-counts", "24 writers 24 logs");
    assertThat(browser.drainConsoleErrors()).allMatch(message -> message.contains("428"));
  }

  @Test
  @Tag("long")
  void essayResultsMatchCommandLine() throws IOException {
    Path logs = SharedData.resolvePath("data/essays/logs");
    Path design = SharedData.resolvePath("data/essays/design.csv");
    List<Map<String, String>> designRows = SmallStudyFixture.readCsvRows(design);
    browser.selectFiles("#directory", logs);
    browser.awaitText(
        "#preview-counts", designRows.size() + " writers " + designRows.size() + " logs");
    browser.selectFiles("#design-field input", design);
    browser.selectOption("[data-key=use-prompt]", "by");
    browser.checkLayoutAndLabels("essays");
    browser.findVisibleElement("#run").click();
    browser.awaitText("#analysis-status", "all models converged");
    assertThat(awaitReportText()).contains(designRows.getFirst().get("prompt"));
    browser.checkLayoutAndLabels("essays-report");
    browser.findVisibleElement("#download").click();
    Path study =
        WebFixtures.extractZip(
            browser.awaitDownload("keymix-study.zip"), tempDirectory.resolve("study"));
    assertThat(browser.drainConsoleErrors()).isEmpty();

    Path outputDirectory = tempDirectory.resolve("command");
    CommandResult.of(
        "analyse", logs, "--design", design, "--by", "prompt", "--out", outputDirectory);
    WebFixtures.assertSameCsvFiles(study, outputDirectory);
  }

  private String awaitReportText() {
    String script =
        "return document.querySelector('iframe').contentDocument?.body?.textContent ?? ''";
    browser.waitUntil(
        "the report", () -> browser.driver.executeScript(script).toString().contains("References"));
    return browser.driver.executeScript(script).toString();
  }
}
