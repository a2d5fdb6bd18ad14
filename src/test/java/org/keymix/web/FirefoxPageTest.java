package org.keymix.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;
import org.keymix.run.Monitor;
import org.openqa.selenium.Keys;

/** Tests the main path of the page in Firefox. */
class FirefoxPageTest {
  @TempDir Path tempDirectory;

  @Test
  void addsLogsEditsGridRunsAndDownloads() throws Exception {
    Path logs = WebFixtures.writeLogs(tempDirectory.resolve("study")).resolve("logs");
    Path downloads = tempDirectory.resolve("downloads");
    String enter = Keys.RETURN.toString();
    try (Server server = Server.startServer(0, tempDirectory, UploadStore.UploadLimits.DEFAULT);
        FirefoxBidiClient firefox =
            new FirefoxBidiClient(
                server.getAddress(), tempDirectory.resolve("profile"), downloads)) {
      firefox.openPage(server.getOneTimeAddress());
      firefox.selectFiles("#files", List.copyOf(StudyDirectory.listFiles(logs).values()));
      firefox.awaitText("#preview-counts", "6 writers 6 logs");
      firefox.focusElement("#new-column");
      firefox.pressKeys("group" + enter);
      firefox.focusElement("[data-key='P01/group']");
      firefox.pressKeys(String.join(enter, "a", "a", "a", "b", "b", "b") + enter);
      firefox.awaitText("#columns", "a (3 writers), b (3 writers)");
      firefox.focusElement("[data-key=use-group]");
      firefox.pressKeys(Keys.ARROW_DOWN.toString());
      firefox.awaitText("#columns", "Move up");
      firefox.focusElement("#more-settings > summary");
      firefox.pressKeys(enter);
      firefox.focusElement("#pasted-options");
      firefox.pressKeys("--draws 10 --chains 1" + Keys.TAB + enter);
      firefox.awaitText("#changed-settings", "Draws: 10");
      firefox.focusElement("#run");
      firefox.pressKeys(enter);
      firefox.awaitCondition(
          "document.querySelector('iframe')?.contentDocument?.body?.textContent.includes('References')");
      String screenshotDirectory = System.getProperty("keymix.screenshots");
      if (screenshotDirectory != null) {
        firefox.saveScreenshot(
            Files.createDirectories(Path.of(screenshotDirectory)).resolve("firefox.png"));
      }

      firefox.focusElement("#download");
      firefox.pressKeys(enter);
      // Firefox creates an empty file, and renames the complete download onto it.
      Path zip = downloads.resolve("keymix-study.zip");
      BrowserDriver.pollUntil(() -> zip.toFile().length() > 0, zip::toString);
      Path study = WebFixtures.extractZip(zip, tempDirectory.resolve("unpacked"));
      assertThat(study.resolve("study.toml")).content().contains("by = [\"group\"]");
      assertThat(SmallStudyFixture.readCsvRows(study.resolve("input/design.csv")))
          .extracting(row -> row.get("group"))
          .containsExactly("a", "a", "a", "b", "b", "b");

      firefox.focusElement("#quit");
      firefox.pressKeys(enter);
      firefox.awaitText("#stopped", "You can close this tab.");
      assertThat(server.awaitShutdown(Monitor.SILENT)).isEqualTo("Stopped.");
    }
  }
}
