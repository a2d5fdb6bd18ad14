package org.keymix.report.document;

/** Renders a manuscript as one LaTeX file, which includes the PDF files of its figures. */
final class LatexDocumentRenderer {
  private static final int MAX_UNBROKEN_WORD_LENGTH = 30;

  private final LatexTableRenderer tables;

  private LatexDocumentRenderer(Document document) {
    tables = new LatexTableRenderer(document);
  }

  static String renderDocument(Document document) {
    LatexDocumentRenderer renderer = new LatexDocumentRenderer(document);
    StringBuilder tex = new StringBuilder(LatexTableRenderer.readPreamble());
    tex.append("\\sloppy\n\\begin{document}\n\\begin{center}\\Large\\bfseries ")
        .append(renderer.formatText(document.getTitle()))
        .append("\\end{center}\n\n");
    document.getBlocks().forEach(block -> tex.append(renderer.renderBlock(block)).append("\n\n"));
    return tex.append("\\end{document}\n").toString();
  }

  private String renderBlock(DocumentBlock block) {
    return switch (block) {
      case DocumentBlock.Heading heading ->
          (heading.level() == 1 ? "\\FloatBarrier\\section*{" : "\\subsection*{")
              + formatText(heading.text())
              + "}";
      case DocumentBlock.Paragraph paragraph -> formatText(paragraph.text());
      case DocumentBlock.Equation equation ->
          "\\[\\mbox{\\small " + formatText(equation.text()) + "}\\]";
      case DocumentBlock.ItemList list ->
          String.join(
              "\n\n",
              list.items().stream()
                  .map(item -> "{\\small\\noindent\\hangindent=2em " + formatText(item) + "\\par}")
                  .toList());
      case ApaTable table -> tables.renderTable(table).strip();
      case Figure figure ->
          """
          \\begin{figure}[htbp]
          \\caption{%s}\\label{fig:%s}
          \\includegraphics[width=\\linewidth,height=0.8\\textheight,keepaspectratio]{figures/%2$s.pdf}\\par
          {\\small\\textit{Note.} %s\\par}
          \\end{figure}\
          """
              .formatted(formatText(figure.title()), figure.id(), formatText(figure.note()));
    };
  }

  private String formatText(Object text) {
    return tables.formatText(StyledText.toStyledText(text), MAX_UNBROKEN_WORD_LENGTH);
  }
}
