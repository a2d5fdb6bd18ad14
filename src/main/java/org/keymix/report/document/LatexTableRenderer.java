package org.keymix.report.document;

import java.lang.Character.UnicodeScript;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.keymix.util.ClasspathResources;

/**
 * Renders tables as LaTeX for {@code \input}. A long table is a longtable; the others are floats.
 */
final class LatexTableRenderer {
  private static final int MAX_FLOAT_LINE_COUNT = 36;

  private static final int MAX_UNBROKEN_WORD_LENGTH = 13;
  private static final String CJK_FONT = "\\cjkfont";
  private static final Set<UnicodeScript> CJK =
      Set.of(
          UnicodeScript.HAN, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA, UnicodeScript.HANGUL);

  private final Document document;

  LatexTableRenderer(Document document) {
    this.document = document;
  }

  static String readPreamble() {
    return ClasspathResources.readText(LatexTableRenderer.class, "preamble.tex");
  }

  /** Returns a complete LaTeX document that inputs every table. */
  String renderAllTables() {
    StringBuilder tex = new StringBuilder(readPreamble());
    tex.append("\\begin{document}\n");
    for (ApaTable table : document.getBlocks(ApaTable.class)) {
      String label = document.getLabel(table.id());
      tex.append("\\renewcommand{\\thetable}{").append(label.substring(label.indexOf(' ') + 1));
      tex.append("}\\input{").append(table.id()).append(".tex}\\FloatBarrier\n");
    }
    return tex.append("\\end{document}\n").toString();
  }

  String renderTable(ApaTable table) {
    ColumnWidths widths = ColumnWidths.of(table);
    String fontSizeCommand =
        "\\fontsize{" + widths.fontSize() + "}{" + (widths.fontSize() + 3) + "}\\selectfont";
    String setup = fontSizeCommand + "\\setlength{\\tabcolsep}{" + ColumnWidths.PADDING + "pt}\n";
    String caption = "\\caption{" + escapeText(table.title()) + "}\\label{tab:" + table.id() + "}";
    String columns = formatColumnSpecs(table, widths);
    String note =
        table.note().withoutOperatorNotes().isEmpty()
            ? ""
            : "\\raggedright\\textit{Note.} " + formatText(table.note());
    String footer =
        "\\bottomrule\n"
            + (note.isEmpty() ? "" : formatFullWidthCell(table, note) + " \\tabularnewline\n");
    String header = formatHeader(table, widths);
    String body = formatBody(table, widths);
    String tex;
    if (estimateLineCount(table, widths) > MAX_FLOAT_LINE_COUNT) {
      tex =
          ("\\begingroup" + setup + "\\begin{longtable}" + columns + caption + "\\\\\n")
              + (header + "\\endfirsthead\n" + header + "\\endhead\n")
              + ("\\bottomrule\n\\endfoot\n" + footer + "\\endlastfoot\n")
              + (body + "\\end{longtable}\n\\endgroup\n");
    } else {
      tex =
          ("\\begin{table}[htbp]\n" + caption + "\n" + setup)
              + ("\\begin{tabular}" + columns + header + body + footer)
              + "\\end{tabular}\n\\end{table}\n";
    }
    return "% Needs \\usepackage{array,booktabs,longtable}.\n"
        + (tex.contains(CJK_FONT) ? "\\providecommand{" + CJK_FONT + "}{}\n" : "")
        + tex;
  }

  /** Estimates the number of printed lines of {@code table}. */
  private static int estimateLineCount(ApaTable table, ColumnWidths widths) {
    int lineCount = 0;
    for (ApaTable.ApaRow row : table.rows()) {
      int rowLineCount = widths.stacked() ? 2 : 1;
      for (int c = 0; !row.heading() && c < row.cells().size(); c++) {
        double charactersPerLine =
            2 * widths.fractions()[c] * ColumnWidths.PAGE_WIDTH / widths.fontSize();
        rowLineCount =
            Math.max(
                rowLineCount,
                (int) Math.ceil(row.cells().get(c).toString().length() / charactersPerLine));
      }
      lineCount += rowLineCount;
    }
    return lineCount;
  }

  private static String formatColumnSpecs(ApaTable table, ColumnWidths widths) {
    StringBuilder tex = new StringBuilder("{%\n");
    for (int c = 0; c < table.columns().size(); c++) {
      tex.append(table.columns().get(c).numeric() ? "  >{\\raggedleft" : "  >{\\raggedright");
      tex.append("\\arraybackslash}").append(formatColumnWidth(widths, c, 1)).append("%\n");
    }
    return tex.append("}\n").toString();
  }

  private static String formatColumnWidth(ColumnWidths widths, int firstColumn, int columnCount) {
    double fraction = widths.sumFractions(firstColumn, columnCount);
    return "p{\\dimexpr" + Math.floor(1000 * fraction) / 1000 + "\\linewidth-2\\tabcolsep}";
  }

  private String formatHeader(ApaTable table, ColumnWidths widths) {
    StringBuilder tex = new StringBuilder("\\toprule\n");
    if (!table.computeSpanners().isEmpty()) {
      List<String> cells = new ArrayList<>();
      StringBuilder rules = new StringBuilder();
      for (ApaTable.Spanner spanner : table.computeSpanners()) {
        String width = formatColumnWidth(widths, spanner.firstColumn(), spanner.columnCount());
        cells.add(
            ("\\multicolumn{"
                    + spanner.columnCount()
                    + "}{>{\\centering\\arraybackslash}"
                    + width
                    + "}")
                + ("{" + escapeText(spanner.text()) + "}"));
        if (!spanner.text().isEmpty()) {
          rules.append("\\cmidrule(lr){").append(spanner.firstColumn() + 1).append('-');
          rules.append(spanner.firstColumn() + spanner.columnCount()).append('}');
        }
      }
      tex.append(String.join(" & ", cells)).append(" \\\\\n").append(rules).append('\n');
    }
    tex.append(
        formatRow(table.columns().stream().map(column -> formatText(column.header())).toList()));
    return tex.append("\\midrule\n").toString();
  }

  private String formatBody(ApaTable table, ColumnWidths widths) {
    StringBuilder tex = new StringBuilder();
    String indent = table.hasRowGroups() ? "\\leftskip=" + ColumnWidths.INDENT + "pt\\relax " : "";
    for (ApaTable.ApaRow row : table.rows()) {
      if (row.heading()) {
        tex.append(tex.isEmpty() ? "" : "\\addlinespace\n");
        tex.append(
                formatFullWidthCell(
                    table, formatText(StyledText.of("*{}*", row.cells().getFirst()))))
            .append(" \\\\*\n");
      } else {
        List<String> cells = new ArrayList<>();
        for (int c = 0; c < row.cells().size(); c++) {
          List<StyledText> lines = widths.splitCell(table.columns().get(c), row.cells().get(c));
          cells.add(String.join("\\par ", lines.stream().map(this::formatText).toList()));
        }
        tex.append(indent).append(formatRow(cells));
      }
    }
    return tex.toString();
  }

  /** Returns a cell that spans all columns. */
  private static String formatFullWidthCell(ApaTable table, String tex) {
    String width = "p{\\dimexpr0.99\\linewidth-2\\tabcolsep}";
    return "\\multicolumn{" + table.columns().size() + "}{" + width + "}{" + tex + "}";
  }

  private static String formatRow(List<String> cells) {
    return String.join(" & ", cells) + " \\\\\n";
  }

  private String formatText(StyledText text) {
    return formatText(text, MAX_UNBROKEN_WORD_LENGTH);
  }

  /** Allows line breaks within a word after {@code maxWordLength} characters. */
  String formatText(StyledText text, int maxWordLength) {
    StringBuilder tex = new StringBuilder();
    for (StyledText.Span span : text.withoutOperatorNotes().spans()) {
      for (StyledText.SpanStyle style : span.styles()) {
        tex.append(
            switch (style) {
              case BOLD -> "\\textbf{";
              case ITALIC -> "\\textit{";
              case CODE -> "\\texttt{";
              case SUBSCRIPT -> "\\textsubscript{";
              case REFERENCE, DETAIL, OPERATOR_NOTE -> "{";
            });
      }
      tex.append(escapeText(document.getDisplayText(span), maxWordLength))
          .append("}".repeat(span.styles().size()));
    }
    return tex.toString();
  }

  static String escapeText(String text) {
    return escapeText(text, MAX_UNBROKEN_WORD_LENGTH);
  }

  private static String escapeText(String text, int maxWordLength) {
    StringBuilder tex = new StringBuilder();
    int wordLength = 0;
    int previous = 0;
    for (int c : text.codePoints().toArray()) {
      wordLength = Character.isWhitespace(c) || c == '-' ? 0 : wordLength + 1;
      // Allow a break, with a penalty, within a word that is too long for its column.
      if (wordLength > maxWordLength && Character.getType(c) != Character.NON_SPACING_MARK) {
        tex.append("\\penalty500{}");
      }
      // After a line break, [ and * are parsed as its options; pairs such as -- form ligatures.
      if ((previous == 0 && (c == '[' || c == '*')) || (c == previous && "-,'".indexOf(c) >= 0)) {
        tex.append("{}");
      }
      tex.append(escapeCharacter(c));
      previous = c;
    }
    return tex.toString();
  }

  /**
   * Escapes special characters, and replaces the report's symbols with commands that pdfLaTeX
   * accepts.
   */
  private static String escapeCharacter(int c) {
    return switch (c) {
      case '&', '%', '#', '_', '$', '{', '}' -> "\\" + (char) c;
      case '\\' -> "\\textbackslash{}";
      case '^' -> "\\textasciicircum{}";
      case '~' -> "\\textasciitilde{}";
      case '`' -> "\\textasciigrave{}";
      case '<' -> "\\textless{}";
      case '>' -> "\\textgreater{}";
      case '|' -> "\\textbar{}";
      case '†' -> "\\dag{}";
      case '§' -> "\\S{}";
      case '‡' -> "\\ddag{}";
      case '−' -> "$-$";
      case '×' -> "$\\times$";
      case '≤' -> "$\\leq$";
      case '≥' -> "$\\geq$";
      case '∞' -> "$\\infty$";
      case 'Δ' -> "$\\Delta$";
      case 'β' -> "$\\beta$";
      case 'δ' -> "$\\delta$";
      case 'θ' -> "$\\theta$";
      case 'γ' -> "$\\gamma$";
      case 'ρ' -> "$\\rho$";
      case 'σ' -> "$\\sigma$";
      case '∼' -> "$\\sim$";
      default -> {
        String plain = Character.isISOControl(c) ? " " : Character.toString(c);
        boolean isCjk = CJK.contains(UnicodeScript.of(c)) || (c >= 0x3000 && c <= 0x30FF);
        yield isCjk ? "{" + CJK_FONT + " " + plain + "}\\allowbreak{}" : plain;
      }
    };
  }
}
