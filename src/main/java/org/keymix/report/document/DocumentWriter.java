package org.keymix.report.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.keymix.report.figure.Drawing;
import org.keymix.report.figure.FigureCsvWriter;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;

/** Writes a document in every format. */
public final class DocumentWriter {
  public static final String HTML_FILE = "report.html";
  public static final String WORD_FILE = "report.docx";

  public static final String MANUSCRIPT_WORD_FILE = "manuscript.docx";
  public static final String MANUSCRIPT_LATEX_FILE = "manuscript.tex";

  private static final String STAGE = "Writing the report";

  /** The approximate fraction of the time that is spent on figures and tables. */
  private static final double EXHIBIT_TIME_FRACTION = 0.9;

  private DocumentWriter() {}

  /**
   * Writes report.html, report.docx, figures/ and tables/ to {@code directory}. A manuscript also
   * has its own Word and LaTeX files, and report.docx is its supplement.
   */
  public static void writeDocument(
      Document document, Path directory, Workers workers, Monitor monitor) {
    Document report = document.findSupplement().orElse(document);
    List<DocumentBlock.Exhibit> exhibits =
        Stream.of(document, report)
            .distinct()
            .flatMap(part -> part.getBlocks(DocumentBlock.Exhibit.class).stream())
            .toList();
    Map<String, RenderedFigure> renderedFigures = new ConcurrentHashMap<>();
    AtomicInteger completedCount = new AtomicInteger();
    workers.forEachIndex(
        exhibits.size(),
        i -> {
          monitor.check();
          switch (exhibits.get(i)) {
            case Figure figure ->
                renderedFigures.put(figure.id(), writeFigure(figure, directory.resolve("figures")));
            case ApaTable table -> writeTable(document, table, directory.resolve("tables"));
          }
          monitor.progress(
              STAGE, EXHIBIT_TIME_FRACTION * completedCount.incrementAndGet() / exhibits.size());
        });
    monitor.check();
    workers.runJobs(
        () ->
            writeFile(
                directory.resolve(WORD_FILE), DocxRenderer.renderDocument(report, renderedFigures)),
        () -> {
          if (document.findSupplement().isPresent()) {
            writeFile(
                directory.resolve(MANUSCRIPT_WORD_FILE),
                DocxRenderer.renderDocument(document, renderedFigures));
            writeFile(
                directory.resolve(MANUSCRIPT_LATEX_FILE),
                LatexDocumentRenderer.renderDocument(document));
          }
        },
        () ->
            writeFile(
                directory.resolve(HTML_FILE), HtmlRenderer.renderHtml(document, renderedFigures)),
        () -> {
          if (!report.getBlocks(ApaTable.class).isEmpty()) {
            writeFile(
                directory.resolve("tables/all-tables.tex"),
                new LatexTableRenderer(report).renderAllTables());
          }
        });
    monitor.progress(STAGE, 1);
  }

  /**
   * Renders {@code document} as one HTML page that links to no other file.
   *
   * @param styleSheet trusted CSS that follows the report's
   * @param markupByHeading trusted markup to insert after each of these headings
   */
  public static String renderStandalonePage(
      Document document, String styleSheet, Map<String, String> markupByHeading) {
    Map<String, RenderedFigure> renderedFigures = new HashMap<>();
    for (Figure figure : document.getBlocks(Figure.class)) {
      Drawing drawing = figure.chart().toDrawing();
      renderedFigures.put(
          figure.id(),
          new RenderedFigure(
              drawing.width(),
              drawing.height(),
              drawing.toSvg(figure.title()),
              new byte[0],
              figure.note()));
    }
    return HtmlRenderer.renderStandalone(document, renderedFigures, styleSheet, markupByHeading);
  }

  private static RenderedFigure writeFigure(Figure figure, Path directory) {
    Drawing drawing = figure.chart().toDrawing();
    RenderedFigure renderedFigure = RenderedFigure.of(figure, drawing);
    writeFile(directory.resolve(figure.id() + ".svg"), renderedFigure.svg());
    writeFile(directory.resolve(figure.id() + ".png"), renderedFigure.png());
    writeFile(directory.resolve(figure.id() + ".pdf"), drawing.toPdf());
    FigureCsvWriter.writeCsv(figure.chart(), directory.resolve(figure.id() + ".csv"));
    return renderedFigure;
  }

  private static void writeTable(Document document, ApaTable table, Path directory) {
    writeFile(directory.resolve(table.id() + ".docx"), DocxRenderer.renderTable(document, table));
    writeFile(
        directory.resolve(table.id() + ".tex"),
        new LatexTableRenderer(document).renderTable(table));
    writeFile(
        directory.resolve(table.id() + ".md"),
        new MarkdownTableRenderer(document).renderTable(table));
  }

  private static void writeFile(Path file, String text) {
    writeFile(file, text.getBytes(UTF_8));
  }

  private static void writeFile(Path file, byte[] bytes) {
    try {
      Files.createDirectories(Objects.requireNonNull(file.toAbsolutePath().getParent()));
      Files.write(file, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
