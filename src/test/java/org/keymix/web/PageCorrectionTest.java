package org.keymix.web;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.keymix.SmallStudyFixture;
import org.keymix.cli.CommandResult;
import org.keymix.io.AtomicOutput;
import org.openqa.selenium.Keys;

/** Tests in Chromium that imperfect files and settings can be corrected on the page. */
class PageCorrectionTest extends ChromiumTestBase {
  @Test
  void asksForEveryUnrecognisedRole() throws Exception {
    browser.dropFiles(
        SmallStudyFixture.writeCsv(
            tempDirectory.resolve("t.csv"),
            "Kandidat,Sprache,Stelle,Korrektur,Abstand",
            SmallStudyFixture.simulateRows(5)));
    browser.awaitText("#preview-error", "no interval column");
    browser.checkLayoutAndLabels("roles-unknown");

    browser.selectOption("[data-key=role-iki]", "Sprache");
    browser.awaitText("#preview-error", "is not a number");
    browser.selectOption("[data-key=role-iki]", "Abstand");
    browser.awaitText("#undecided-roles", "Writer, Location in the text, Edit or not");
    browser.clickElement("#run");
    browser.awaitText("#run-error", "select a column or None for: Writer, Location");
    assertThat(client.getView().get("lastAnalysis").isNull()).isTrue();
    browser.checkLayoutAndLabels("roles-undecided");

    browser.selectOption("[data-key=role-participant]", "Kandidat");
    browser.selectOption("[data-key=role-location]", "Stelle");
    browser.selectOption("[data-key=role-edit]", "none");
    browser.awaitText("#preview-counts", "6 writers 120 intervals");
    browser.awaitText("#preview", "before word 60");
    browser.awaitText("#columns", "Sprache, within writers");
    browser.waitUntil("all roles", () -> browser.getText("#undecided-roles").isEmpty());
    browser.checkLayoutAndLabels("roles-assigned");
    assertThat(browser.drainConsoleErrors()).isEmpty();
  }

  @Test
  void gridReplacesDesignAndPatternAndIsRepeatedByDownload() throws Exception {
    Path logs = WebFixtures.writeLogs(tempDirectory.resolve("study")).resolve("logs");
    for (int index = 0; index < 6; index++) {
      Files.move(
          logs.resolve("P0%d.idfx".formatted(index + 1)),
          logs.resolve("W%d_L%d.idfx".formatted(index / 2 + 1, index % 2 + 1)));
    }
    browser.dropFiles(logs);
    browser.awaitText("#preview-counts", "6 writers 6 logs");
    browser.selectOption("[data-key=fill-]", "0");
    browser.awaitText("#preview-counts", "3 writers 6 logs");
    browser.findVisibleElement("#new-column").sendKeys("iki", Keys.ENTER);
    browser.awaitText("#grid-error", "in use or reserved");
    browser.findVisibleElement("#new-column").sendKeys("time", Keys.ENTER);
    browser.awaitText("#blank-cells", "6 in time");
    browser.checkLayoutAndLabels("grid-blank");

    browser.findVisibleElement("[data-key='W1_L1/time']").sendKeys("early, rested", Keys.ENTER);
    browser.pressKeys("late", Keys.ENTER);
    browser.pasteText("early, rested\r\nlate\r\nearly, rested\r\nlate\r\n");
    browser.awaitText(
        "#columns", "time, within writers early, rested (3 writers), late (3 writers)");
    browser.selectOption("[data-key=use-time]", "by");
    browser.clickElement("#columns li button");
    awaitFormValue("levels", "time=late,\"early, rested\"");
    browser.checkLayoutAndLabels("grid-filled");
    runAnalysis(1);

    Path study = downloadStudy();
    assertThat(
            SmallStudyFixture.readCsvRows(study.resolve("cells.csv")).stream()
                .map(row -> row.get("time"))
                .distinct())
        .startsWith("late", "early, rested");
    Path repeated = tempDirectory.resolve("repeated");
    CommandResult.of("analyse", study.resolve("study.toml"), "--out", repeated);
    WebFixtures.assertSameCsvFiles(study, repeated);

    browser.clickElement("#writing-tables button");
    browser.clickElement("#writing-tables a[download]");
    Path tables =
        WebFixtures.extractZip(
            browser.awaitDownload("writing-tables.zip"), tempDirectory.resolve("tables"));
    assertThat(SmallStudyFixture.readCsvRows(tables.resolve("tables/words.csv")).getFirst())
        .containsEntry("participant", "W1")
        .containsEntry("time", "early, rested");
    assertThat(SmallStudyFixture.readAllFiles(study).keySet())
        .doesNotContain("tables/words.csv", "transitions.csv");
    browser.clickElement("#session-pages button");
    String indexUrl = browser.findVisibleElement("#session-pages a[target]").getDomProperty("href");
    assertThat(client.sendGet(indexUrl).body()).contains("session-W3_L2.html");
    assertThat(client.sendGet(indexUrl.replace("index", "session-W3_L2")).body())
        .contains("late")
        .doesNotContain(TempDirectory.PREFIX);
    browser.checkLayoutAndLabels("exports");

    browser.clickElement("#clear");
    browser.awaitText("#demo-prompt", "Try the demo");
    browser.dropFiles(tempDirectory.resolve("downloads/keymix-study.zip"));
    browser.awaitText("#columns", "late (3 writers) early, rested (3 writers)");
  }

  @Test
  void matchesUnmatchedRowsAndOffersEveryDesignColumn() throws Exception {
    Path study = WebFixtures.writeLogs(tempDirectory.resolve("study"));
    Files.writeString(
        study.resolve("design.csv"),
        """
        file;participant;session;grade
        P01.idfx;A;pre;1
        P02.idfx;A;post;2
        PO3.idfx;B;pre;3
        P04.idfx;B;post;4,5
        P05.idfx;C;pre;5
        P06.idfx;C;post;
        """);
    Files.writeString(study.resolve("notes.docx"), "not data");
    browser.dropFiles(study);
    browser.awaitText("#unmatched-logs", "study/logs/P03.idfx");
    assertThat(browser.getText("#unmatched-rows")).contains("PO3.idfx · B · pre · 3");
    assertThat(browser.getText("#blank-cells")).contains("1 in grade");
    assertThat(browser.getText("#ignored-files")).contains("study/notes.docx");
    browser.checkLayoutAndLabels("unmatched");

    browser.selectOption("#unmatched-logs select", "0");
    browser.awaitText("#preview-counts", "3 writers 6 logs");
    assertThat(browser.getText("#preview")).containsPattern("[a-z]· ?\\d+ ms ?[a-z]");
    assertThat(browser.getText("#columns"))
        .contains("session, within writers", "grade, within writers", "4.5 (1 writer)")
        .doesNotContain("log_session");
    browser.selectOption("[data-key=use-grade]", "by");
    awaitFormValue("by", "grade");
    browser.selectOption("[data-key=use-grade]", "covariate");
    awaitFormValue("covariate", "grade");
    awaitFormValue("by", "");
    browser.selectOption("[data-key=use-grade]", "outcome");
    awaitFormValue("outcome", "grade");
    awaitFormValue("covariate", "");
    browser.checkLayoutAndLabels("matched");
    assertThat(browser.drainConsoleErrors()).isEmpty();
  }

  @Test
  void listsInvalidFilesAndAllowsCorrection() throws IOException {
    Path study = WebFixtures.writeLogs(tempDirectory.resolve("study"));
    Files.move(study.resolve("design.csv"), study.resolve("writers.csv"));
    Path validLog = Files.move(study.resolve("logs/P01.idfx"), tempDirectory.resolve("P01.idfx"));
    byte[] truncatedLog = Arrays.copyOf(Files.readAllBytes(validLog), 3000);
    Files.write(study.resolve("logs/P01.idfx"), truncatedLog);
    Files.write(study.resolve("logs/<img src=x>.idfx"), truncatedLog);
    AtomicOutput.forDirectory(study.resolve("results"), List.of())
        .writeDirectory(directory -> WebFixtures.writeTable(directory.resolve("hesitations.csv")));
    Path corruptZip =
        Files.write(tempDirectory.resolve("broken.zip"), new byte[] {'P', 'K', 3, 4, 0});
    browser.dropFiles(study, corruptZip);

    browser.awaitText("#unreadable-files", "3 files cannot be read");
    assertThat(browser.getText("#upload-errors"))
        .contains(
            "broken.zip: it cannot be read",
            "Earlier results of keymix, which are not data: 1 file");
    assertThat(browser.getText("#step-preview"))
        .contains("study/logs/<img src=x>.idfx, line", "5 writers 5 logs", "before sentence")
        .doesNotContain("data.zip", tempDirectory.toString());
    browser.clickElement("#run");
    browser.awaitText("#run-error", "3 files cannot be read");
    browser.checkLayoutAndLabels("bad-files");

    browser.clickElement("#unreadable-files li:last-child button");
    browser.awaitText("#unmatched-rows", "P01.idfx");
    browser.clickElement("#unreadable-files [aria-label*=img]");
    browser.awaitText("#unreadable-files", "1 file cannot be read");
    browser.dropFiles(validLog);
    answerDialog("study/logs/P01.idfx: a different file", true);
    browser.awaitText("#columns", "group, between writers expert (3 writers), novice (3 writers)");
    assertThat(browser.getText("#preview-error")).isEmpty();
  }

  @Test
  void asksForWindowEncodingAndPattern() throws Exception {
    Path logs = WebFixtures.writeLogs(tempDirectory.resolve("study")).resolve("logs");
    browser.dropFiles(WebFixtures.writeTwoWindowLog(tempDirectory.resolve("two.idfx")));
    browser.awaitText("#unreadable-files", "Which is the writing window?");
    browser.checkLayoutAndLabels("window");
    browser
        .findVisibleElement("#reading-fields [data-setting=window]")
        .sendKeys("Word", Keys.ENTER);
    browser.awaitText("#preview-counts", "1 writer 1 log");
    assertThat(browser.getText("body")).doesNotContain("Private");
    browser.clickElement("#clear");
    answerDialog("Starting again discards", true);

    Files.writeString(
        logs.resolve("design.csv"),
        "file,city\nP01,Łódź\nP02,Łódź\nP03,Łódź\nP04,Brno\nP05,Brno\nP06,Brno\n",
        Charset.forName("windows-1250"));
    browser.dropFiles(logs);
    browser.awaitText("#preview-notes", "not Unicode");
    browser.selectOption("#reading-fields [data-setting=encoding]", "windows-1250");
    browser.awaitText("#columns", "Łódź (3 writers)");

    browser.clickElement("#show-reading");
    String patternField = "#reading-fields [data-setting=participant-pattern]";
    browser.findVisibleElement(patternField).sendKeys("--participant-pattern \"(P)\"", Keys.ENTER);
    browser.awaitText("[data-error=participant-pattern]", "gives all 6 logs the one participant");
    browser.clickElement("#show-reading");
    browser.checkLayoutAndLabels("pattern");
    browser.findVisibleElement(patternField).sendKeys(Keys.END, Keys.LEFT, "\\d+", Keys.ENTER);
    browser.awaitText("#preview-counts", "6 writers 6 logs");
  }

  @Test
  void implausibleKeyTableIsCorrectedByItsRoles() throws IOException {
    StringBuilder table = new StringBuilder("key,time\n");
    String text = "the quick brown fox jumps over the lazy dog and runs away";
    for (int index = 0; index < text.length(); index++) {
      String key = text.charAt(index) == ' ' ? "Space" : text.substring(index, index + 1);
      table.append(key).append(',').append(index + index * index / 100).append('\n');
    }
    browser.dropFiles(Files.writeString(tempDirectory.resolve("keys.csv"), table, ISO_8859_1));
    browser.awaitText("#unreadable-files", "keys.csv");
    browser.checkLayoutAndLabels("implausible");

    browser.selectOption("[data-key=role-seconds]", "time");
    browser.awaitText("#preview-counts", "1 writer 1 log 56 intervals");
  }

  @Test
  void componentRolesAndReportLevelsAreSelectedFromLists() throws IOException {
    browser.dropFiles(
        Files.writeString(
            tempDirectory.resolve("copy.csv"),
            "participant,component,iki\nP1,tapping,110\nP1,\"a, b\",150\nP1,sentence,170\n"));
    browser.awaitText("#preview-counts", "3 intervals");
    browser.expandDetails("#more-settings");
    browser.expandDetails("[data-stage=REPORT]");
    browser.selectOption("[data-key=report-levels-component]", "a, b");
    awaitFormValue("report-levels", "component=\"a, b\"");
    browser.expandDetails("[data-stage=MEASURES]");
    browser.selectOption("#more-settings [data-title='a, b']", "none");
    awaitFormValue("component", "a, b=none");
    browser.awaitText("#preview-counts", "2 intervals");
    awaitFormValue("report-levels", "");
    browser.checkLayoutAndLabels("pairs");
    assertThat(browser.drainConsoleErrors()).isEmpty();
  }

  @Test
  void showsErrorAtItsFieldWithAlignedCaret() throws IOException {
    dropTable();
    browser.expandDetails("#more-settings");
    browser.findVisibleElement("[data-setting=max-iki]").sendKeys("20");
    browser.clickElement("#run");
    browser.awaitText("[data-error=max-iki]", "--min-iki (50) must be below --max-iki (20).");
    browser.clickElement("#changed-settings button");

    pasteOptions("--formula \"iki ~ `語` + langauge + (1 | participant)\" --levels language=L2,L1");
    awaitFormValue("levels", "language=L2,L1");
    browser.clickElement("#run");
    browser.awaitText("[data-error=formula]", "--formula: intervals.csv: In the formula");
    assertThat(browser.getText("[data-error=formula] .marked")).isEqualTo("語");
    assertThat(browser.hasFocus("[data-setting=formula]")).isTrue();
    browser.checkLayoutAndLabels("formula-error");

    pasteOptions("--formula \"iki ~ cell\" --contrast \"cost = L3 - L1\" --by language");
    browser.clickElement("#run");
    browser.awaitText("[data-error=contrast]", "--contrast: ");
    assertThat(browser.getText("[data-error=contrast] .marked")).isEqualTo("L");
    assertThat(browser.getText("[data-error=formula]")).isEmpty();
    browser.clickElement("[data-choices=locations] [value='within word']");
    awaitFormValue("locations", "within word");
    browser.selectOption("[data-setting=model]", "lognormal");
    awaitFormValue("model", "lognormal");
    assertThat(browser.drainConsoleErrors()).isEmpty();
  }
}
