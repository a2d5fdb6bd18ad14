package org.keymix.web;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Opens the page of a new server for each test, in one Chromium that all test classes share. */
abstract class ChromiumTestBase {
  BrowserDriver browser;
  Server server;

  /** Reads the server's state, and sets up what is not the subject of a test. */
  PageHttpClient client;

  @TempDir Path tempDirectory;

  /** JUnit closes the values of the root store after the last test. */
  @RegisterExtension
  final BeforeEachCallback browserProvider =
      context ->
          browser =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.GLOBAL)
                  .computeIfAbsent(
                      BrowserDriver.class, _ -> new BrowserDriver(), BrowserDriver.class);

  @BeforeEach
  void startServerAndOpenPage() throws IOException {
    server =
        Server.startServer(
            0,
            Files.createDirectory(tempDirectory.resolve("tmp")),
            UploadStore.UploadLimits.DEFAULT);
    client = new PageHttpClient(server.getAddress());
    browser.openPage(server.getOneTimeAddress(), tempDirectory.resolve("downloads"));
  }

  @AfterEach
  void stopServer() {
    if (server != null) {
      browser.closePages();
      server.close();
    }
  }

  /** Drops {@link WebFixtures#writeLogs} with its design, and returns its directory. */
  Path dropStudy() throws IOException {
    Path study = WebFixtures.writeLogs(tempDirectory.resolve("study"));
    browser.dropFiles(study);
    browser.awaitText("#preview-counts", "6 writers 6 logs");
    return study;
  }

  /** Drops {@link WebFixtures#writeTable}. */
  void dropTable() throws IOException {
    browser.dropFiles(WebFixtures.writeTable(tempDirectory.resolve("intervals.csv")));
    browser.awaitText("#preview-counts", "6 writers 720 intervals");
  }

  void awaitFormValue(String name, String expectedText) {
    browser.waitUntil(
        name + " = " + expectedText,
        () ->
            browser
                .driver
                .executeScript(
                    "return fetch('state').then(r => r.json()).then(s => s.view.formValues[arguments[0]] ?? '')",
                    name)
                .equals(expectedText));
  }

  /** Enters {@code text} in the field for pasted options. */
  void pasteOptions(String text) {
    browser.expandDetails("#more-settings");
    browser.findVisibleElement("#pasted-options").sendKeys(text);
    browser.clickElement("#apply-pasted");
  }

  /** Runs the analysis with few draws, and waits for the report of run {@code runNumber}. */
  void runAnalysis(int runNumber) throws IOException, InterruptedException {
    client.setOption("draws", "10");
    client.setOption("chains", "1");
    browser.clickElement("#run");
    browser.findVisibleElement("iframe[src^='results/%d/']".formatted(runNumber));
  }

  Path downloadStudy() throws IOException {
    browser.clickElement("#download");
    Path zip = browser.awaitDownload("keymix-study.zip");
    return WebFixtures.extractZip(zip, tempDirectory.resolve("keymix-study"));
  }

  /** Checks that the dialog has {@code expectedText}, and answers it. */
  void answerDialog(String expectedText, boolean isAccepted) {
    browser.awaitText("#confirm", expectedText);
    browser.clickElement(isAccepted ? "#confirm-yes" : "#confirm-no");
  }
}
