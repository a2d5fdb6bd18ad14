package org.keymix.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Results;

/**
 * Opens the files of one report, whose level names contain special characters, with the programs
 * that read each format.
 */
class ReportFilesTest {
  private static final String MARKUP_LEVEL = "<b>&_%#=1+1";
  private static final String FORMULA_LEVEL = "=SUM(A1)";
  private static final String LATEX_LEVEL = "[x]\\input{a}~^$|*`";

  @TempDir static Path reportDirectory;

  private static Results createResults() {
    return new SyntheticResults(
            List.of(MARKUP_LEVEL, FORMULA_LEVEL), List.of(LATEX_LEVEL, "Русский 中文"), 4)
        .buildResults();
  }

  /** Entry point of the child process, which writes the same report to {@code args[0]}. */
  public static void main(String[] args) {
    Report.writeReport(createResults(), Path.of(args[0]), Workers.SERIAL, Monitor.SILENT);
  }

  @BeforeAll
  static void writeReport() {
    Report.writeReport(createResults(), reportDirectory, new Workers(2), Monitor.SILENT);
  }

  private static String extractXmlText(byte[] xml) throws Exception {
    DocumentBuilderFactory parser = DocumentBuilderFactory.newDefaultNSInstance();
    return parser
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(xml))
        .getDocumentElement()
        .getTextContent();
  }

  private static String extractPdfText(Path file) throws IOException {
    try (PDDocument pdf = Loader.loadPDF(file.toFile())) {
      return new PDFTextStripper().getText(pdf);
    }
  }

  @Test
  void cancellationStopsAtNextFigure(@TempDir Path outputDirectory) {
    List<Double> progressValues = new ArrayList<>();
    Monitor monitor =
        new Monitor() {
          @Override
          public void progress(String stage, double fraction) {
            progressValues.add(fraction);
          }

          @Override
          public boolean cancelled() {
            return progressValues.size() >= 2;
          }
        };
    assertThatThrownBy(
            () -> Report.writeReport(createResults(), outputDirectory, Workers.SERIAL, monitor))
        .isInstanceOf(CancellationException.class);
    assertThat(progressValues).hasSize(2).isSorted();
    assertThat(outputDirectory.resolve("report.html")).doesNotExist();
  }

  @Test
  void linkedTableAndFigureFilesExist() throws IOException {
    String page = Files.readString(reportDirectory.resolve("report.html"));
    List<String> linkedFiles =
        Pattern.compile("(?<=href=\")(figures|tables|report|manuscript)[^\"]+")
            .matcher(page)
            .results()
            .map(MatchResult::group)
            .toList();
    assertThat(linkedFiles)
        .allMatch(file -> Files.isRegularFile(reportDirectory.resolve(file)))
        .contains("manuscript.docx", "manuscript.tex", "tables/manuscript-effects.docx")
        .contains("report.docx", "tables/effects.docx", "tables/effects.tex", "tables/effects.md")
        .contains("figures/fit.svg", "figures/fit.pdf", "figures/fit.png", "figures/fit.csv");
  }

  @Test
  void escapesLevelNamesInSvgAndPdf() throws Exception {
    assertThat(
            extractXmlText(
                Files.readAllBytes(reportDirectory.resolve("figures/cell-estimates.svg"))))
        .contains(MARKUP_LEVEL, LATEX_LEVEL);
    assertThat(extractPdfText(reportDirectory.resolve("figures/cell-estimates.pdf")))
        .contains(MARKUP_LEVEL, LATEX_LEVEL);
  }

  @Test
  void escapesLevelNamesInHtmlAndMarkdown() throws IOException {
    assertThat(reportDirectory.resolve("report.html"))
        .content(UTF_8)
        .contains("&lt;b&gt;&amp;_%#=1+1")
        .doesNotContain("<b>");
    assertThat(reportDirectory.resolve("tables/design.md"))
        .content(UTF_8)
        .contains("| \\<b>\\&\\_%\\#=1+1, [x]\\\\input{a}\\~\\^\\$\\|\\*\\` |");
  }

  @Test
  void escapesLevelNamesInWord() throws Exception {
    for (String file : List.of("manuscript.docx", "report.docx", "tables/design.docx")) {
      StringBuilder text = new StringBuilder();
      try (ZipFile zip = new ZipFile(reportDirectory.resolve(file).toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          if (!entry.getName().endsWith(".png")) {
            text.append(extractXmlText(zip.getInputStream(entry).readAllBytes()));
          }
        }
      }
      assertThat(text).contains(MARKUP_LEVEL + ", " + LATEX_LEVEL, FORMULA_LEVEL + ", Русский 中文");
    }
  }

  @Test
  void escapesSpreadsheetFormulasInCsv() throws IOException {
    assertThat(reportDirectory.resolve("figures/cell-estimates.csv"))
        .content(UTF_8)
        .contains("'" + FORMULA_LEVEL)
        .doesNotContainPattern("(?m)(^|,)\"?=");
  }

  @ParameterizedTest
  @CsvSource({"tables, all-tables", "'', manuscript"})
  void latexCompilesAndRendersLevelNames(
      String directory, String baseName, @TempDir Path tempDirectory) throws Exception {
    String latex = ExternalPrograms.findExecutable("xelatex");
    ProcessBuilder compile =
        new ProcessBuilder(
            latex,
            "-interaction=nonstopmode",
            "-halt-on-error",
            "-output-directory=" + tempDirectory,
            baseName + ".tex");
    String log =
        ExternalPrograms.runProcess(compile, reportDirectory.resolve(directory), tempDirectory);
    assertThat(log.lines()).noneMatch(line -> line.startsWith("Overfull"));
    assertThat(extractPdfText(tempDirectory.resolve(baseName + ".pdf")))
        .contains(MARKUP_LEVEL, FORMULA_LEVEL, LATEX_LEVEL);
  }

  @Test
  @Tag("long")
  void libreOfficeConvertsWordFile(@TempDir Path tempDirectory) throws Exception {
    String office = ExternalPrograms.findExecutable("soffice", "libreoffice");
    String profile = "-env:UserInstallation=" + tempDirectory.resolve("profile").toUri();
    String file = reportDirectory.resolve("report.docx").toString();
    ExternalPrograms.runProcess(
        new ProcessBuilder(office, profile, "--headless", "--convert-to", "pdf", file),
        tempDirectory,
        tempDirectory);
    assertThat(extractPdfText(tempDirectory.resolve("report.pdf")))
        .contains("Findings", "Figure S1", MARKUP_LEVEL);
  }

  @Test
  void htmlHasNoErrorsOrNetworkRequests(@TempDir Path tempDirectory) throws Exception {
    String page = Files.readString(reportDirectory.resolve("report.html"));
    assertThat(inspectInBrowser(page, tempDirectory))
        .contains("figures=12 errors=[]")
        .doesNotContain("CONSOLE");
  }

  @Test
  @Tag("long")
  void browserCheckDetectsInjectedErrors(@TempDir Path tempDirectory) throws Exception {
    String page = Files.readString(reportDirectory.resolve("report.html"));
    String invalidMarkup = "<main><img src='beside.png'><a href='#nowhere'>a</a>";
    assertThat(inspectInBrowser(page.replace("<main>", invalidMarkup), tempDirectory))
        .contains("CONSOLE", "dead link #nowhere");
  }

  /** Returns the console output of {@code page} and the result of inspect.html. */
  private static String inspectInBrowser(String page, Path tempDirectory) throws Exception {
    List<String> command =
        new ArrayList<>(List.of(ExternalPrograms.findExecutable("chromium", "chromium-browser")));
    Files.writeString(tempDirectory.resolve("report.html"), page);
    try (InputStream inspector = ReportFilesTest.class.getResourceAsStream("inspect.html")) {
      Files.copy(inspector, tempDirectory.resolve("inspect.html"));
    }
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Collections.addAll(
        command,
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--allow-file-access-from-files",
        "--enable-logging=stderr",
        "--user-data-dir=" + tempDirectory.resolve("profile"),
        "--dump-dom",
        tempDirectory.resolve("inspect.html").toUri().toString());
    return ExternalPrograms.runProcess(new ProcessBuilder(command), tempDirectory, tempDirectory)
        .lines()
        .filter(line -> line.contains("CONSOLE") || line.contains("<pre"))
        .collect(Collectors.joining("\n"));
  }

  @Test
  void outputIsIndependentOfFontsDisplayThreadCountAndLocale(@TempDir Path tempDirectory)
      throws Exception {
    Path secondReportDirectory = tempDirectory.resolve("report");
    ProcessBuilder java =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-Duser.home=" + tempDirectory,
            "-Duser.language=tr",
            "-Duser.timezone=Asia/Tokyo",
            "-cp",
            System.getProperty("java.class.path"),
            ReportFilesTest.class.getName(),
            secondReportDirectory.toString());
    Path emptyFontConfig = Files.writeString(tempDirectory.resolve("fonts.conf"), "<fontconfig/>");
    java.environment().put("FONTCONFIG_FILE", emptyFontConfig.toString());
    java.environment().keySet().removeAll(List.of("DISPLAY", "JAVA_TOOL_OPTIONS"));
    assertThat(ExternalPrograms.runProcess(java, Path.of("").toAbsolutePath(), tempDirectory))
        .isEmpty();
    try (Stream<Path> walk = Files.walk(secondReportDirectory)) {
      List<Path> files = walk.filter(Files::isRegularFile).toList();
      assertThat(files).hasSizeGreaterThan(80);
      for (Path file : files) {
        assertThat(
                Files.mismatch(
                    file, reportDirectory.resolve(secondReportDirectory.relativize(file))))
            .as("%s", file)
            .isEqualTo(-1);
      }
    }
  }
}
