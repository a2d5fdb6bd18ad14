package org.keymix.report.document;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.keymix.report.markup.MarkupBuilder;

/**
 * Renders a document or a single table as WordprocessingML (ECMA-376 part 1), in APA style. Word
 * requires properties in schema order.
 */
final class DocxRenderer {
  private static final String DRAWING_NAMESPACE =
      "http://schemas.openxmlformats.org/drawingml/2006/";
  private static final String VAL = "w:val";
  private static final int TWIPS_PER_POINT = 20;
  private static final int EMU_PER_POINT = 12_700;
  private static final double MAX_FIGURE_HEIGHT = 540;

  private final Document document;
  private final MarkupBuilder xml = new MarkupBuilder();
  private final List<byte[]> images = new ArrayList<>();

  private DocxRenderer(Document document) {
    this.document = document;
    xml.openElement(
        "w:document",
        "xmlns:w",
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "xmlns:r",
        DocxPackage.RELATIONSHIPS_NAMESPACE,
        "xmlns:wp",
        DRAWING_NAMESPACE + "wordprocessingDrawing",
        "xmlns:a",
        DRAWING_NAMESPACE + "main",
        "xmlns:pic",
        DRAWING_NAMESPACE + "picture");
    xml.openElement("w:body");
  }

  static byte[] renderTable(Document document, ApaTable table) {
    DocxRenderer renderer = new DocxRenderer(document);
    renderer.appendTable(table);
    return renderer.buildPackage();
  }

  static byte[] renderDocument(Document document, Map<String, RenderedFigure> renderedFigures) {
    DocxRenderer renderer = new DocxRenderer(document);
    renderer.appendParagraph("Title", StyledText.ofPlain(document.getTitle()));
    renderer.appendUnlessEmpty("Subtitle", document.getSubtitle());
    for (DocumentBlock block : document.getBlocks()) {
      switch (block) {
        case DocumentBlock.Heading heading ->
            renderer.appendParagraph(
                "Heading" + heading.level(), StyledText.ofPlain(heading.text()));
        case DocumentBlock.Paragraph paragraph ->
            renderer.appendUnlessEmpty(renderer.selectStyle("BodyText"), paragraph.text());
        case DocumentBlock.Equation equation ->
            renderer.appendParagraph("Equation", equation.text());
        case DocumentBlock.ItemList items -> renderer.appendList(items);
        case ApaTable table -> renderer.appendTable(table);
        case Figure figure ->
            renderer.appendFigure(figure, Objects.requireNonNull(renderedFigures.get(figure.id())));
      }
    }
    return renderer.buildPackage();
  }

  private byte[] buildPackage() {
    // An A4 page with a text width of 6.5 inches, the layout width of figures and tables.
    xml.openElement("w:sectPr")
        .addEmptyElement("w:footerReference", "w:type", "default", "r:id", "footer");
    xml.appendTrusted(
        """
        <w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1273" w:bottom="1440" \
        w:left="1273" w:header="720" w:footer="720" w:gutter="0"/>\
        """);
    return DocxPackage.buildPackage(xml.buildMarkup(), images);
  }

  /** A manuscript has a smaller font and single spacing. */
  private String selectStyle(String style) {
    return document.findSupplement().isPresent() ? "Manuscript" + style : style;
  }

  private void appendUnlessEmpty(String style, StyledText text) {
    if (!text.withoutOperatorNotes().isEmpty()) {
      appendParagraph(style, text);
    }
  }

  private void appendList(DocumentBlock.ItemList items) {
    if (items.items().stream().allMatch(item -> item.withoutOperatorNotes().isEmpty())) {
      return;
    }
    if (!items.title().isEmpty()) {
      appendParagraph("Heading3", StyledText.ofPlain(items.title()));
    }
    String style =
        items.style() == DocumentBlock.ListStyle.REFERENCES
            ? selectStyle("Bibliography")
            : "ListBullet";
    items.items().forEach(item -> appendUnlessEmpty(style, item));
  }

  private void appendCaption(DocumentBlock.Exhibit exhibit) {
    appendParagraph("ExhibitNumber", StyledText.ofPlain(document.getLabel(exhibit.id())));
    appendParagraph("Caption", StyledText.ofPlain(exhibit.title()));
  }

  private void appendNote(StyledText note) {
    appendParagraph(
        "ExhibitNote",
        note.withoutOperatorNotes().isEmpty()
            ? StyledText.EMPTY
            : StyledText.of("*Note.* {}", note));
  }

  private void appendFigure(Figure figure, RenderedFigure renderedFigure) {
    appendCaption(figure);
    images.add(renderedFigure.png());
    String id = Integer.toString(images.size());
    double scale = EMU_PER_POINT * Math.min(1, MAX_FIGURE_HEIGHT / renderedFigure.height());
    String cx = Long.toString(Math.round(scale * renderedFigure.width()));
    String cy = Long.toString(Math.round(scale * renderedFigure.height()));
    xml.openElement("w:p").openElement("w:pPr").addEmptyElement("w:keepNext").closeElement();
    xml.openElement("w:r")
        .openElement("w:drawing")
        .openElement("wp:inline")
        .addEmptyElement("wp:extent", "cx", cx, "cy", cy);
    xml.addEmptyElement("wp:docPr", "id", id, "name", figure.id(), "descr", figure.title());
    xml.openElement("a:graphic")
        .openElement("a:graphicData", "uri", DRAWING_NAMESPACE + "picture")
        .openElement("pic:pic");
    xml.openElement("pic:nvPicPr").addEmptyElement("pic:cNvPr", "id", id, "name", figure.id());
    xml.addEmptyElement("pic:cNvPicPr").closeElement();
    xml.openElement("pic:blipFill").addEmptyElement("a:blip", "r:embed", "image" + id);
    xml.openElement("a:stretch").addEmptyElement("a:fillRect").closeElement().closeElement();
    xml.openElement("pic:spPr").openElement("a:xfrm").addEmptyElement("a:off", "x", "0", "y", "0");
    xml.addEmptyElement("a:ext", "cx", cx, "cy", cy)
        .closeElement()
        .addEmptyElement("a:prstGeom", "prst", "rect")
        .closeElement();
    xml.closeElement()
        .closeElement()
        .closeElement()
        .closeElement()
        .closeElement()
        .closeElement()
        .closeElement();
    appendNote(renderedFigure.note());
  }

  private void appendTable(ApaTable table) {
    appendCaption(table);
    ColumnWidths widths = ColumnWidths.of(table);
    List<ApaTable.ApaColumn> columns = table.columns();
    xml.openElement("w:tbl").openElement("w:tblPr").addEmptyElement("w:tblStyle", VAL, "ApaTable");
    xml.addEmptyElement("w:tblW", "w:w", formatTwips(ColumnWidths.PAGE_WIDTH), "w:type", "dxa");
    xml.addEmptyElement("w:tblLayout", "w:type", "fixed").closeElement().openElement("w:tblGrid");
    for (double fraction : widths.fractions()) {
      xml.addEmptyElement("w:gridCol", "w:w", formatTwips(fraction * ColumnWidths.PAGE_WIDTH));
    }
    xml.closeElement();
    if (!table.computeSpanners().isEmpty()) {
      openRow(true);
      for (ApaTable.Spanner spanner : table.computeSpanners()) {
        openCell(
            widths, spanner.firstColumn(), spanner.columnCount(), !spanner.text().isEmpty(), true);
        appendCellText(List.of(StyledText.ofPlain(spanner.text())), "center", 0, true, widths);
      }
      xml.closeElement();
    }
    openRow(true);
    for (int c = 0; c < columns.size(); c++) {
      openCell(widths, c, 1, true, true);
      appendCellText(
          List.of(columns.get(c).header()), getAlignment(columns.get(c)), 0, true, widths);
    }
    xml.closeElement();
    boolean grouped = table.hasRowGroups();
    int rowCount = table.rows().size();
    for (int r = 0; r < rowCount; r++) {
      ApaTable.ApaRow row = table.rows().get(r);
      boolean keepWithNext =
          rowCount <= ApaTable.MAX_ROWS_WITHOUT_PAGE_BREAK
              || row.heading()
              || r == 0
              || r == rowCount - 1;
      openRow(false);
      for (int c = 0; c < row.cells().size(); c++) {
        StyledText cell = row.cells().get(c);
        openCell(widths, c, row.heading() ? columns.size() : 1, false, false);
        if (row.heading()) {
          appendCellText(List.of(StyledText.of("*{}*", cell)), "left", 0, keepWithNext, widths);
        } else {
          int indent = grouped && c == 0 ? ColumnWidths.INDENT : 0;
          appendCellText(
              widths.splitCell(columns.get(c), cell),
              getAlignment(columns.get(c)),
              indent,
              keepWithNext,
              widths);
        }
      }
      xml.closeElement();
    }
    xml.closeElement();
    appendNote(table.note());
  }

  private static String getAlignment(ApaTable.ApaColumn column) {
    return column.numeric() ? "right" : "left";
  }

  private void openRow(boolean header) {
    xml.openElement("w:tr").openElement("w:trPr").addEmptyElement("w:cantSplit");
    if (header) {
      xml.addEmptyElement("w:tblHeader");
    }
    xml.closeElement();
  }

  private void openCell(
      ColumnWidths widths, int firstColumn, int columnCount, boolean bottomBorder, boolean header) {
    double fraction = widths.sumFractions(firstColumn, columnCount);
    xml.openElement("w:tc").openElement("w:tcPr");
    xml.addEmptyElement(
        "w:tcW", "w:w", formatTwips(fraction * ColumnWidths.PAGE_WIDTH), "w:type", "dxa");
    if (columnCount > 1) {
      xml.addEmptyElement("w:gridSpan", VAL, Integer.toString(columnCount));
    }
    if (bottomBorder) {
      xml.openElement("w:tcBorders")
          .addEmptyElement("w:bottom", VAL, "single", "w:sz", "4")
          .closeElement();
    }
    if (header) {
      xml.addEmptyElement("w:vAlign", VAL, "bottom");
    }
    xml.closeElement();
  }

  /** Appends {@code lines} to the open cell and closes it. */
  private void appendCellText(
      List<StyledText> lines,
      String alignment,
      int indent,
      boolean keepWithNext,
      ColumnWidths widths) {
    xml.openElement("w:p")
        .openElement("w:pPr")
        .addEmptyElement("w:pStyle", VAL, "TableText" + widths.fontSize());
    if (keepWithNext) {
      xml.addEmptyElement("w:keepNext");
    }
    if (indent > 0) {
      xml.addEmptyElement("w:ind", "w:left", formatTwips(indent));
    }
    xml.addEmptyElement("w:jc", VAL, alignment).closeElement();
    for (int i = 0; i < lines.size(); i++) {
      if (i > 0) {
        xml.openElement("w:r").addEmptyElement("w:br").closeElement();
      }
      appendRuns(lines.get(i));
    }
    xml.closeElement().closeElement();
  }

  private void appendParagraph(String style, StyledText text) {
    xml.openElement("w:p")
        .openElement("w:pPr")
        .addEmptyElement("w:pStyle", VAL, style)
        .closeElement();
    appendRuns(text);
    xml.closeElement();
  }

  private void appendRuns(StyledText text) {
    boolean inDetail = false;
    for (StyledText.Span span : text.withoutOperatorNotes().spans()) {
      String displayText = document.getDisplayText(span);
      if (!inDetail && span.styles().contains(StyledText.SpanStyle.DETAIL)) {
        inDetail = true;
        displayText = displayText.stripLeading();
        xml.openElement("w:r").addEmptyElement("w:br").closeElement();
      }
      xml.openElement("w:r");
      if (!span.styles().isEmpty()) {
        xml.openElement("w:rPr");
        if (span.styles().contains(StyledText.SpanStyle.CODE)) {
          xml.addEmptyElement("w:rStyle", VAL, "Code");
        }
        if (span.styles().contains(StyledText.SpanStyle.BOLD)) {
          xml.addEmptyElement("w:b");
        }
        if (span.styles().contains(StyledText.SpanStyle.ITALIC)) {
          xml.addEmptyElement("w:i");
        }
        if (span.styles().contains(StyledText.SpanStyle.DETAIL)) {
          xml.addEmptyElement("w:color", VAL, "565D66").addEmptyElement("w:sz", VAL, "19");
        }
        if (span.styles().contains(StyledText.SpanStyle.SUBSCRIPT)) {
          xml.addEmptyElement("w:vertAlign", VAL, "subscript");
        }
        xml.closeElement();
      }
      xml.addTextElement("w:t", displayText, "xml:space", "preserve").closeElement();
    }
  }

  private static String formatTwips(double points) {
    return Long.toString(Math.round(points * TWIPS_PER_POINT));
  }
}
