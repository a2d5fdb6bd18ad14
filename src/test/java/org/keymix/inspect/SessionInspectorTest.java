package org.keymix.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.SmallStudyFixture.readCsvRows;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.cli.CommandResult;
import org.keymix.logs.LogEvent;
import org.keymix.run.Monitor;
import org.keymix.study.Option;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.workflow.CompletedStudy;
import org.keymix.writing.synthetic.IdfxWriter;
import org.keymix.writing.synthetic.SimulatedLogs;
import org.keymix.writing.synthetic.SimulatedLogs.SimulatedStudyDesign;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class SessionInspectorTest {
  private static final String SENTENCES = "The owl sat on the old barn and watched the field. ";
  private static final List<String> QUANTITIES =
      List.of("fluent_ms", "slowdown_ms", "hesitation_probability");

  @TempDir Path directory;

  @Test
  void marksHesitationsAtTheirOffsetsAfterDeletions() throws Exception {
    // "fox" is replaced by "hen". The pause inside "fox" has no surviving neighbour.
    writeLog(
        "a.idfx",
        "P1",
        SENTENCES.repeat(6) + "A §red fo§x\b\b\bhen ran.\nIt hid in the wo§ods§§§\bs. §§Done");
    runCommand("inspect @a.idfx --out @pages").assertExitStatus(0);
    Node page = readPage("pages/session-a.html");
    assertThat(
            formatMarkedText(
                page, "i[@data-length='1.5 s' or @data-length='3.0 s' or @data-length='4.5 s']"))
        .isEqualTo(
            SENTENCES.repeat(6) + "A [1.5 s]red hen ran.\nIt hid in the wo[1.5 s]ods. [3.0 s]Done");
    assertThat(selectTexts(page, "//i[@data-length='1.5 s']/@class"))
        .containsExactly("very-likely long-mark", "very-likely long-mark");
    assertThat(page.getTextContent())
        .contains("Not shown: two marks in text that was later deleted", "two revisions")
        .contains("typed 350 characters", "The final text has 346 characters")
        .doesNotContain("fox");
    assertThat(selectTexts(page, "//*[@id='longest-pauses']//tbody/tr[1]/td").subList(1, 5))
        .containsExactly("4.5 s", "deleted", "after word", "not modelled: before an edit");
    assertThat(directory.resolve("pages/index.html")).doesNotExist();
  }

  @Test
  void shortApproximateLogHasPausesWithoutProbabilities() throws Exception {
    writeLog("a.idfx", "P1", "An §§owl @sat §§§down.");
    CommandResult result = runCommand("inspect @a.idfx --out @pages").assertExitStatus(0);
    assertThat(result.stdout()).contains("too short", "approximate").doesNotContain("owl");
    Node page = readPage("pages/session-a.html");
    assertThat(formatMarkedText(page, "i")).isEqualTo("An [3.0 s]owl sat [4.5 s]down.");
    assertThat(selectTexts(page, "//*[@id='text']//i/@class")).containsOnly("pause long-mark");
    assertThat(page.getTextContent()).contains("too short", "The text is approximate");
    assertThat(selectNodes(page, "//*[@id='writer-values']")).isEmpty();
  }

  @Test
  void unconvergedFitAndTrimmedIntervalAreMarked() throws Exception {
    writeLog("a.idfx", "P1", SENTENCES.repeat(4) + "A §red §§§hen");
    runCommand("inspect @a.idfx --draws 10 --max-iki 4000 --out @pages").assertExitStatus(3);
    Node page = readPage("pages/session-a.html");
    assertThat(selectTexts(page, "//i[@data-length='4.5 s']/@data-probability"))
        .containsExactly("not modelled: 4,000 ms or more");
    assertThat(selectTexts(page, "//i[starts-with(@data-probability, 'p ')]/@data-probability"))
        .isNotEmpty()
        .allMatch(text -> text.contains("†"));
    assertThat(selectTexts(page, "//*[@id='writer-values']//td[position() > 2]"))
        .isNotEmpty()
        .allMatch(text -> text.contains("†"));
  }

  @Test
  void markupInTextAndNamesStaysText() throws Exception {
    String text =
        "</p></div><script>alert(1)</script> <img src=//x onerror=\"a()\"> &amp; §§{} *a* ]]>\t<!-- שלום §§עולם";
    writeLog("a&b #1 {}'.idfx", "<b>{}*</b>", text);
    writeLog("index.idfx", "P2", "Another text.");
    CommandResult.of("inspect", directory, "--out", directory.resolve("pages")).assertExitStatus(0);
    Node index = readPage("pages/index.html");
    assertThat(selectTexts(index, "//td/a/@href"))
        .containsExactly("session-a_b__1____.html", "session-index.html");
    assertThat(index.getTextContent()).contains("<b>{}*</b>").doesNotContain("alert", "Another");
    Node page = readPage("pages/session-a_b__1____.html");
    assertThat(selectTexts(page, "//*[@id='text']")).containsExactly(text.replace("§", ""));
    assertThat(selectNodes(page, "//script | //img | //b | //@src | //@onerror | //comment()"))
        .isEmpty();
    assertThat(selectTexts(page, "//@href")).allMatch(href -> href.matches("#.*|data:,"));
    assertThat(selectTexts(page, "//meta[@http-equiv]/@content").getFirst())
        .startsWith("default-src 'none'");
  }

  @Test
  void numbersAgreeWithTheCsvFilesOfTheStudy() throws Exception {
    SimulatedLogs.writeStudy(
        directory,
        new SimulatedStudyDesign(
            "group", SimulatedStudyDesign.createTwoGroupDesign().conditions(), false, 4, 5),
        3);
    // The analysis is run without its report, which these pages do not need.
    Path results = directory.resolve("results");
    Settings settings =
        Settings.of(directory.resolve("logs"))
            .with(Option.DESIGN, directory.resolve("design.csv"))
            .set("by", "group")
            .set("min-iki", "100")
            .set("draws", "20")
            .set("chains", "2");
    CompletedStudy.runStudy(settings, RunMode.ANALYSE, Optional.of(results), Monitor.SILENT)
        .writeOutput(results, CompletedStudy.ExtraOutputWriter.NONE, Monitor.SILENT);
    runCommand("inspect @logs/P02.idfx --from @results --out @pages").assertExitStatus(0, 3);
    Node page = readPage("pages/session-P02.html");

    Map<String, Double> fluentIntervals = new HashMap<>();
    for (Map<String, String> row : readCsvRows(results.resolve("participants.csv"))) {
      if (List.of(row.get("model"), row.get("participant"), row.get("quantity"))
          .equals(List.of("mixture-robust", "P02", "fluent_ms"))) {
        fluentIntervals.put(row.get("level").replace("novice:", ""), parseNumber(row, "mean"));
      }
    }
    List<Map<String, String>> expectedRows =
        readCsvRows(results.resolve("hesitations.csv")).stream()
            .filter(row -> row.get("session").equals("P02"))
            .filter(row -> parseNumber(row, "hesitation_probability") >= 0.5)
            .filter(row -> parseNumber(row, "iki") > fluentIntervals.get(row.get("location")))
            .toList();
    assertThat(page.getTextContent()).contains("classifies " + expectedRows.size());
    List<String> titles =
        selectTexts(page, "//*[@id='text']//i[not(contains(@class, 'pause'))]/@title").stream()
            .map(title -> title.replaceAll("[†‡]|, at .*", ""))
            .toList();
    assertThat(titles)
        .hasSizeGreaterThan(expectedRows.size() * 3 / 4)
        .isSubsetOf(expectedRows.stream().map(SessionInspectorTest::formatTitle).toList());
    assertRowEqualsCsv(page, "This writer, novice", results.resolve("participants.csv"), "P02");
    assertRowEqualsCsv(page, "Typical writer, novice", results.resolve("cells.csv"), "");
    assertThat(page.getTextContent()).contains("100 ms or less").doesNotContain("expert");

    // Another log with the name of a study's session must not get that session's probabilities.
    writeLog("P02.idfx", "P02", SENTENCES.repeat(4));
    runCommand("inspect @P02.idfx --from @results --draws 20 --out @pages").assertExitStatus(0, 3);
    assertThat(readPage("pages/session-P02.html").getTextContent())
        .contains("fitted to this session alone", "Typical writer, expert");
    assertThat(runCommand("inspect @logs --from @results --min-iki 50 --out @pages").stderr())
        .contains("used --min-iki 100");
    assertThat(runCommand("inspect @logs --out @results").assertExitStatus(2).stderr())
        .contains("contains an analysis");
  }

  @Test
  void sessionValuesEqualThoseOfFitOnItsIntervals() throws Exception {
    writeLog("a.idfx", "P1", (SENTENCES + "A §red §hen ra§n. ").repeat(5));
    runCommand("transitions @a.idfx --out @all.csv").assertExitStatus(0);
    List<String> lines = new ArrayList<>(List.of("location,edit,iki"));
    for (Map<String, String> row : readCsvRows(directory.resolve("all.csv"))) {
      lines.add(row.get("location") + "," + row.get("edit") + "," + row.get("iki"));
    }
    Files.write(directory.resolve("intervals.csv"), lines);
    runCommand("fit @intervals.csv --draws 100 --out @results").assertExitStatus(0, 3);
    runCommand("inspect @a.idfx --draws 100 --from @results --out @pages").assertExitStatus(0, 3);
    assertRowEqualsCsv(
        readPage("pages/session-a.html"),
        "This session",
        directory.resolve("results/cells.csv"),
        "");
  }

  @Test
  void readsSavedResultsOfFormat1() throws Exception {
    Path fixtures = Path.of("src/test/resources/org/keymix/study");
    Path file = directory.resolve("results").resolve(Storage.RESULTS_FILE);
    Files.createDirectories(file.getParent());
    try (InputStream in =
        new GZIPInputStream(
            Files.newInputStream(fixtures.resolve("format-1-logs/results.json.gz")))) {
      Files.copy(in, file);
    }
    writeLog("a.idfx", "P1", SENTENCES.repeat(3) + "A §red §hen");
    runCommand("inspect @a.idfx --from @results --draws 20 --out @pages").assertExitStatus(0, 3);
    assertThat(readPage("pages/session-a.html").getTextContent())
        .contains("mixture-maximal", "This session", "Typical writer", "Range of");

    Files.copy(
        fixtures.resolve("format-1/results").resolve(Storage.RESULTS_FILE),
        file,
        StandardCopyOption.REPLACE_EXISTING);
    runCommand("inspect @a.idfx --from @results --draws 20 --out @pages").assertExitStatus(3);
    // That study has no locations, and its cells.csv has 164.69 [139.79, 224.28], unconverged.
    assertThat(selectTexts(readPage("pages/session-a.html"), "//tr[td='Typical writer, L1']/td[3]"))
        .containsExactly("165 [140, 224]†");
  }

  @Property(tries = 100, seed = "1")
  void fileNamesAreSafeAndDistinct(@ForAll @Size(max = 5) List<String> names) {
    List<String> allNames = new ArrayList<>(names);
    allNames.addAll(names);
    allNames.addAll(List.of("../x", "a b", "A_B", "𝒜".repeat(200), "é", "e\u0301"));
    List<String> fileNames = SessionInspector.assignFileNames(allNames);
    assertThat(fileNames)
        .allMatch(name -> name.matches("session-[^\\s/\\\\:*?\"<>|.#%\\p{C}]*\\.html"))
        .allMatch(name -> name.getBytes(UTF_8).length <= 255);
    assertThat(fileNames.stream().map(name -> name.toUpperCase(Locale.ROOT)))
        .doesNotHaveDuplicates();
  }

  /**
   * Writes a log of {@code script}, in which each § adds 1,500 ms before the next key and @ is a
   * click. Other intervals are about 150 ms.
   */
  private void writeLog(String fileName, String participant, String script) throws IOException {
    IdfxWriter log = new IdfxWriter(Map.of("Participant", participant), "");
    log.addFocusEvent(0, "Essay");
    Random random = new Random(1);
    long time = 5000;
    long pause = 0;
    for (int i = 0; i < script.length(); i++) {
      char c = script.charAt(i);
      if (c == '§') {
        pause += 1500;
        continue;
      }
      time += pause > 0 ? pause : Math.round(150 * Math.exp(0.2 * random.nextGaussian()));
      pause = 0;
      if (c == '@') {
        log.addMouseEvent(time, "click");
      } else if (c == '\t') {
        log.addKeyEvent(time, time + 40, "VK_TAB", "\t", LogEvent.UNKNOWN, 0);
      } else {
        log.addCharacterEvent(time, time + 40, c, LogEvent.UNKNOWN, 0);
      }
    }
    Files.writeString(directory.resolve(fileName), log.toString());
  }

  private CommandResult runCommand(String commandLine) {
    return CommandResult.runInDirectory(directory, commandLine);
  }

  /** Parses a page as XML, without its void input elements. */
  private Node readPage(String path) throws Exception {
    String html =
        Files.readString(directory.resolve(path))
            .replaceFirst("<!DOCTYPE html>", "")
            .replaceAll("<input [^>]*>", "");
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new InputSource(new StringReader(html)))
        .getDocumentElement();
  }

  private static List<Node> selectNodes(Node root, String xpath) throws Exception {
    NodeList nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(xpath, root, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength()).mapToObj(nodes::item).toList();
  }

  private static List<String> selectTexts(Node root, String xpath) throws Exception {
    return selectNodes(root, xpath).stream().map(Node::getTextContent).toList();
  }

  /** Returns the final text, with the length of each mark that {@code markXpath} selects. */
  private static String formatMarkedText(Node page, String markXpath) throws Exception {
    List<String> paragraphs = new ArrayList<>();
    for (Node paragraph : selectNodes(page, "//*[@id='text']/p")) {
      StringBuilder text = new StringBuilder();
      for (Node node : selectNodes(paragraph, "text() | " + markXpath)) {
        text.append(
            node instanceof Element mark
                ? "[" + mark.getAttribute("data-length") + "]"
                : node.getTextContent());
      }
      paragraphs.add(text.toString());
    }
    return String.join("\n", paragraphs);
  }

  private static String formatTitle(Map<String, String> row) {
    double probability = parseNumber(row, "hesitation_probability");
    return String.format(
        Locale.ROOT,
        "%,.0f ms, p %s, %s",
        parseNumber(row, "iki"),
        probability >= 0.995
            ? "> .99"
            : String.format(Locale.ROOT, "%.2f", probability).substring(1),
        row.get("location"));
  }

  /** Compares the row {@code label} under "Before word" with {@code file}, to the digits shown. */
  private static void assertRowEqualsCsv(Node page, String label, Path file, String participant)
      throws Exception {
    List<String> cells =
        selectTexts(page, "//tr[th='Before word']/following-sibling::tr[td='" + label + "'][1]/td");
    for (int i = 0; i < QUANTITIES.size(); i++) {
      String quantity = QUANTITIES.get(i);
      Map<String, String> expected =
          readCsvRows(file).stream()
              .filter(row ->
                  row.get("model").equals("mixture-robust")
                      && row.get("quantity").equals(quantity)
                      && row.get("level").matches("(novice:)?before word")
                      && row.getOrDefault("participant", "").equals(participant))
              .findFirst()
              .orElseThrow();
      String[] shown = cells.get(2 + i).replaceAll("[\\[\\],†‡]", "").split(" ", -1);
      for (int k = 0; k < 3; k++) {
        assertThat(Double.parseDouble(shown[k]))
            .as("%s of %s", quantity, label)
            .isCloseTo(
                parseNumber(expected, List.of("mean", "lower", "upper").get(k)),
                within(quantity.endsWith("_ms") ? 0.5 : 0.005));
      }
    }
  }

  private static double parseNumber(Map<String, String> row, String column) {
    return Double.parseDouble(row.get(column));
  }
}
