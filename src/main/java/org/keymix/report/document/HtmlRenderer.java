package org.keymix.report.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.keymix.report.markup.MarkupBuilder;
import org.keymix.util.ClasspathResources;
import org.keymix.util.Phrases;

/**
 * Renders a document as one HTML page without scripts. Its content security policy blocks all
 * fetches.
 */
final class HtmlRenderer {
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
  private static final int MAX_ROWS_WITHOUT_SCROLLING = 60;

  private static final int MAX_NARROW_COLUMN_COUNT = 6;
  private static final Pattern LONG_WORD = Pattern.compile("\\S{15}");

  private static final String NOTES_ID = "operator-notes";

  private final Document document;
  private final List<DocumentBlock> blocks;
  private final Map<String, RenderedFigure> renderedFigures;
  private final MarkupBuilder page = new MarkupBuilder();
  private boolean linksFiles = true;
  private String additionalStyleSheet = "";
  private Map<String, String> markupByHeading = Map.of();

  private HtmlRenderer(Document document, Map<String, RenderedFigure> renderedFigures) {
    this.document = document;
    blocks = new ArrayList<>(document.getBlocks());
    document
        .findSupplement()
        .ifPresent(supplement -> {
          blocks.add(new DocumentBlock.Heading(0, "Supplement"));
          blocks.addAll(supplement.getBlocks());
        });
    this.renderedFigures = renderedFigures;
  }

  static String renderHtml(Document document, Map<String, RenderedFigure> renderedFigures) {
    return new HtmlRenderer(document, renderedFigures).renderPage();
  }

  static String renderStandalone(
      Document document,
      Map<String, RenderedFigure> renderedFigures,
      String styleSheet,
      Map<String, String> markupByHeading) {
    HtmlRenderer renderer = new HtmlRenderer(document, renderedFigures);
    renderer.linksFiles = false;
    renderer.additionalStyleSheet = styleSheet;
    renderer.markupByHeading = markupByHeading;
    return renderer.renderPage();
  }

  private String renderPage() {
    page.appendTrusted("<!DOCTYPE html>\n").openElement("html", "lang", "en").openElement("head");
    page.addEmptyElement("meta", "charset", "utf-8");
    page.addEmptyElement(
        "meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
    page.addEmptyElement(
        "meta", "http-equiv", "Content-Security-Policy", "content", CONTENT_SECURITY_POLICY);
    page.addEmptyElement("link", "rel", "icon", "href", "data:,");
    page.addTextElement("title", document.getTitle());
    page.openElement("style")
        .appendTrusted(ClasspathResources.readText(HtmlRenderer.class, "report.css"))
        .appendTrusted(additionalStyleSheet)
        .closeElement()
        .closeElement()
        .openElement("body");
    page.openElement("header").addTextElement("h1", document.getTitle());
    appendParagraph(document.findSupplement().orElse(document).getSubtitle());
    if (linksFiles) {
      appendFileLinks();
    }
    page.closeElement();
    appendTableOfContents();
    page.openElement("main");
    int headingCount = 0;
    for (DocumentBlock block : blocks) {
      switch (block) {
        case DocumentBlock.Heading heading ->
            page.addTextElement(
                    "h" + Math.max(2, heading.level() + 1),
                    heading.text(),
                    "id",
                    "section-" + ++headingCount,
                    "class",
                    "level-" + heading.level())
                .appendTrusted(markupByHeading.getOrDefault(heading.text(), ""));
        case DocumentBlock.Paragraph paragraph -> appendParagraph(paragraph.text());
        case DocumentBlock.Equation equation -> {
          page.openElement("p", "class", "equation");
          appendText(equation.text());
          page.closeElement();
        }
        case DocumentBlock.ItemList items -> appendList(items);
        case ApaTable table -> appendTable(table);
        case Figure figure -> appendFigure(figure);
      }
      page.appendTrusted("\n");
    }
    return page.buildMarkup();
  }

  private void appendFileLinks() {
    page.openElement("p", "class", "files");
    if (document.findSupplement().isPresent()) {
      page.appendText("The manuscript in ")
          .addTextElement("a", "Word", "href", DocumentWriter.MANUSCRIPT_WORD_FILE);
      page.appendText(" or ")
          .addTextElement("a", "LaTeX", "href", DocumentWriter.MANUSCRIPT_LATEX_FILE);
      page.appendText(", and its ")
          .addTextElement("a", "supplement in Word", "href", DocumentWriter.WORD_FILE);
    } else {
      page.appendText("For a manuscript: ")
          .addTextElement("a", "this report in Word", "href", DocumentWriter.WORD_FILE);
    }
    page.appendText(". Each table and figure links to its own files.").closeElement();
    for (DocumentBlock block : blocks) {
      if (block instanceof DocumentBlock.ItemList list
          && list.style() == DocumentBlock.ListStyle.NOTES) {
        page.openElement("p", "class", "files notice")
            .addTextElement(
                "a",
                "Read "
                    + Phrases.formatCount(list.items().size(), "note")
                    + " on your files and options",
                "href",
                "#" + NOTES_ID)
            .appendText(", which the Word and LaTeX files omit.")
            .closeElement();
      }
    }
  }

  private void appendTableOfContents() {
    page.openElement("nav", "aria-label", "Contents")
        .addTextElement("p", "Contents")
        .openElement("ol");
    int headingCount = 0;
    for (DocumentBlock block : blocks) {
      if (block instanceof DocumentBlock.Heading heading) {
        page.openElement("li", "class", "level-" + heading.level());
        page.addTextElement("a", heading.text(), "href", "#section-" + ++headingCount)
            .closeElement();
      }
    }
    page.closeElement().closeElement();
  }

  private void appendParagraph(StyledText text) {
    page.openElement("p");
    appendText(text);
    page.closeElement();
  }

  private void appendList(DocumentBlock.ItemList items) {
    String styleClass = items.style().name().toLowerCase(Locale.ROOT);
    if (items.style() == DocumentBlock.ListStyle.NOTES) {
      page.openElement("div", "class", styleClass, "id", NOTES_ID);
    } else {
      page.openElement("div", "class", styleClass);
    }
    if (!items.title().isEmpty()) {
      page.addTextElement("p", items.title(), "class", "lead");
    }
    page.openElement("ul");
    for (StyledText item : items.items()) {
      page.openElement("li");
      appendText(item);
      page.closeElement();
    }
    page.closeElement().closeElement();
  }

  private void appendFigure(Figure figure) {
    RenderedFigure renderedFigure = Objects.requireNonNull(renderedFigures.get(figure.id()));
    openExhibit(figure, "figures/", "SVG", "svg", "PDF", "pdf", "PNG", "png", "Data", "csv");
    page.appendTrusted(renderedFigure.svg());
    closeExhibit(renderedFigure.note());
  }

  private void appendTable(ApaTable table) {
    openExhibit(table, "tables/", "Word", "docx", "LaTeX", "tex", "Markdown", "md");
    List<ApaTable.ApaColumn> columns = table.columns();
    int rowCount = table.rows().size();
    String lengthClass =
        rowCount > MAX_ROWS_WITHOUT_SCROLLING
            ? " breaks long"
            : rowCount > ApaTable.MAX_ROWS_WITHOUT_PAGE_BREAK ? " breaks" : "";
    page.openElement("div", "class", "frame" + lengthClass);
    String widthClass =
        ColumnWidths.of(table).stacked()
            ? " stacked"
            : columns.size() > MAX_NARROW_COLUMN_COUNT ? " wide" : "";
    page.openElement("table", "class", (table.hasRowGroups() ? "grouped" : "flat") + widthClass)
        .openElement("thead");
    if (!table.computeSpanners().isEmpty()) {
      page.openElement("tr", "class", "spanners");
      for (ApaTable.Spanner spanner : table.computeSpanners()) {
        page.openElement(
            "th",
            "colspan",
            Integer.toString(spanner.columnCount()),
            "class",
            "s" + getWordBreakClass(spanner.text()));
        if (!spanner.text().isEmpty()) {
          page.addTextElement("span", spanner.text());
        }
        page.closeElement();
      }
      page.closeElement();
    }
    page.openElement("tr");
    for (ApaTable.ApaColumn column : columns) {
      page.openElement(
          "th",
          "scope",
          "col",
          "class",
          (column.numeric() ? "n" : "w") + getWordBreakClass(column.header().toString()));
      appendText(column.header());
      page.closeElement();
    }
    page.closeElement().closeElement().openElement("tbody");
    table.rows().forEach(row -> appendRow(row, columns));
    page.closeElement().closeElement().closeElement();
    closeExhibit(table.note());
  }

  /**
   * Returns the CSS class that allows breaks within words if {@code header} has a very long word.
   */
  private static String getWordBreakClass(String header) {
    return LONG_WORD.matcher(header).find() ? " cramped" : "";
  }

  private void appendRow(ApaTable.ApaRow row, List<ApaTable.ApaColumn> columns) {
    page.openElement("tr");
    for (int c = 0; c < row.cells().size(); c++) {
      StyledText cell = row.cells().get(c);
      if (row.heading()) {
        page.openElement("th", "colspan", Integer.toString(columns.size()));
      } else {
        page.openElement("td", "class", columns.get(c).numeric() ? "n" : "w");
      }
      List<StyledText> cellParts =
          !row.heading() && columns.get(c).numeric()
              ? ApaTable.splitMeanAndInterval(cell)
              : List.of(cell);
      appendText(cellParts.getFirst());
      if (cellParts.size() > 1) {
        page.appendText(" ").addTextElement("span", cellParts.get(1).toString());
      }
      page.closeElement();
    }
    page.closeElement();
  }

  /**
   * Opens the figure element and appends its caption. {@code formats} alternates format names and
   * file extensions.
   */
  private void openExhibit(DocumentBlock.Exhibit exhibit, String directory, String... formats) {
    page.openElement("figure", "id", exhibit.id())
        .openElement("figcaption")
        .openElement("span", "class", "files");
    for (int i = 0; linksFiles && i < formats.length; i += 2) {
      page.addTextElement("a", formats[i], "href", directory + exhibit.id() + "." + formats[i + 1])
          .appendText(" ");
    }
    page.closeElement().addTextElement("strong", document.getLabel(exhibit.id())).appendText(" ");
    page.addTextElement("em", exhibit.title()).closeElement();
  }

  /** Appends {@code note} and closes the figure element. */
  private void closeExhibit(StyledText note) {
    if (!note.isEmpty()) {
      page.openElement("p", "class", "note");
      appendText(StyledText.of("*Note.* {}", note));
      page.closeElement();
    }
    page.closeElement();
  }

  private void appendText(StyledText text) {
    boolean inDetail = false;
    for (StyledText.Span span : text.spans()) {
      if (!inDetail && span.styles().contains(StyledText.SpanStyle.DETAIL)) {
        inDetail = true;
        page.openElement("small");
      }
      for (StyledText.SpanStyle style : span.styles()) {
        switch (style) {
          case BOLD -> page.openElement("strong");
          case ITALIC -> page.openElement("em");
          case CODE -> page.openElement("code");
          case DETAIL -> {}
          case OPERATOR_NOTE -> page.openElement("span");
          case SUBSCRIPT -> page.openElement("sub");
          case REFERENCE -> page.openElement("a", "href", "#" + span.text());
        }
      }
      page.appendText(document.getDisplayText(span));
      span.styles().stream()
          .filter(s -> s != StyledText.SpanStyle.DETAIL)
          .forEach(style -> page.closeElement());
    }
    if (inDetail) {
      page.closeElement();
    }
  }
}
