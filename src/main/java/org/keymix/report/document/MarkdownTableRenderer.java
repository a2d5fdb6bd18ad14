package org.keymix.report.document;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.keymix.report.markup.BidiIsolation;

/** Renders tables as pipe tables, which GitHub, Pandoc and Quarto support. */
final class MarkdownTableRenderer {
  private static final String SPECIAL_CHARACTERS = "\\`*_<|&#~$@^";

  private final Document document;

  MarkdownTableRenderer(Document document) {
    this.document = document;
  }

  String renderTable(ApaTable table) {
    StringBuilder markdown = new StringBuilder();
    markdown.append(formatText(StyledText.of("**{}**", table))).append("\n\n");
    markdown.append(formatText(StyledText.of("*{}*", table.title()))).append("\n\n");
    List<ApaTable.ApaColumn> columns = table.columns();
    // A pipe table has one header row, so each column header is prefixed with its spanner.
    appendRow(
        markdown,
        columns.stream()
            .map(c -> formatText(StyledText.joinNonEmpty(": ", List.of(c.spanner(), c.header()))))
            .toList());
    appendRow(
        markdown, columns.stream().map(column -> column.numeric() ? "---:" : ":---").toList());
    for (ApaTable.ApaRow row : table.rows()) {
      List<String> cells = new ArrayList<>();
      row.cells()
          .forEach(
              cell -> cells.add(formatText(row.heading() ? StyledText.of("*{}*", cell) : cell)));
      cells.addAll(Collections.nCopies(columns.size() - cells.size(), ""));
      appendRow(markdown, cells);
    }
    if (!table.note().withoutOperatorNotes().isEmpty()) {
      markdown
          .append('\n')
          .append(formatText(StyledText.of("*Note.* {}", table.note())))
          .append('\n');
    }
    return markdown.toString();
  }

  private static void appendRow(StringBuilder markdown, List<String> cells) {
    markdown.append("| ").append(String.join(" | ", cells)).append(" |\n");
  }

  private String formatText(StyledText text) {
    StringBuilder markdown = new StringBuilder();
    for (StyledText.Span span : text.withoutOperatorNotes().spans()) {
      String content =
          escapeText(BidiIsolation.isolateRightToLeftRuns(document.getDisplayText(span)));
      for (StyledText.SpanStyle style : span.styles()) {
        content =
            switch (style) {
              case BOLD -> addDelimiters(content, "**", "**");
              case ITALIC -> addDelimiters(content, "*", "*");
              case SUBSCRIPT -> addDelimiters(content, "<sub>", "</sub>");
              case CODE, REFERENCE, DETAIL, OPERATOR_NOTE -> content;
            };
      }
      markdown.append(content);
    }
    return markdown.toString();
  }

  /** Emphasis delimiters must be adjacent to non-whitespace, so outer spaces stay outside them. */
  private static String addDelimiters(String content, String opening, String closing) {
    String stripped = content.strip();
    int start = content.indexOf(stripped);
    return stripped.isEmpty()
        ? content
        : content.substring(0, start)
            + opening
            + stripped
            + closing
            + content.substring(start + stripped.length());
  }

  private static String escapeText(String text) {
    StringBuilder markdown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      // Brackets are frequent and form a link only if a parenthesis or brace follows, so escape
      // that.
      boolean startsLink = (c == '(' || c == '{') && i > 0 && text.charAt(i - 1) == ']';
      markdown
          .append(startsLink || SPECIAL_CHARACTERS.indexOf(c) >= 0 ? "\\" : "")
          .append(c < ' ' ? ' ' : c);
    }
    return markdown.toString();
  }
}
