package org.keymix.inspect;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.DocumentWriter;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.markup.MarkupBuilder;
import org.keymix.report.view.DisplayNames;

/** The page that links to the sessions' pages. It contains no typed text. */
final class SessionIndex {
  static final String FILE_NAME = "index.html";

  private static final String HEADING = "Sessions";
  private static final List<String> NUMBER_HEADINGS =
      List.of("Minutes", "Characters produced", "Final length", "Revisions", "Hesitations");

  private SessionIndex() {}

  static String renderRow(InspectedSession inspected, String fileName) {
    MarkupBuilder row = new MarkupBuilder().openElement("tr").openElement("td", "class", "w");
    // A page's file name has no space, which URLEncoder would write as a plus sign.
    row.addTextElement(
        "a",
        inspected.session().name(),
        "href",
        URLEncoder.encode(fileName, StandardCharsets.UTF_8));
    row.closeElement().addTextElement("td", inspected.session().participant(), "class", "w");
    List.of(
            ApaFormat.formatNumber(inspected.computeDuration() / 60_000, 1),
            formatInteger(inspected.countProducedCharacters()),
            (inspected.session().faithful() ? "" : "≈ ")
                + formatInteger(inspected.session().text().length()),
            formatInteger(inspected.session().actions().getRevisions().size()),
            inspected.estimates().isFitted()
                ? formatInteger(inspected.countHesitations()) + inspected.getConvergenceMarker()
                : ApaFormat.MISSING_VALUE)
        .forEach(value -> row.addTextElement("td", value, "class", "n"));
    return row.buildMarkup();
  }

  /** Renders the index from the results of {@link #renderRow}. */
  static String renderHtml(List<String> rows, List<String> notes) {
    MarkupBuilder table = new MarkupBuilder().openElement("div", "class", "frame");
    table.openElement("table").openElement("thead").openElement("tr");
    List.of("Session", "Participant").forEach(text -> table.addTextElement("th", text));
    NUMBER_HEADINGS.forEach(text -> table.addTextElement("th", text, "class", "n"));
    table.closeElement().closeElement().openElement("tbody");
    rows.forEach(table::appendTrusted);
    Document document =
        new Document(
            "Writing sessions",
            StyledText.of(
                "{}. Each page is self-contained, and contains its writer's text.",
                DisplayNames.capitaliseFirst(DisplayNames.formatCount(rows.size(), "session"))));
    document.addSection(HEADING);
    document.addParagraph(
        "≈ The text is approximate. {} No model was fitted. {} The model did not converge. A hesitation is long for its own writer, so the counts do not rank writers.",
        ApaFormat.MISSING_VALUE,
        NoteMarker.UNCONVERGED);
    document.addList(
        DocumentBlock.ListStyle.PLAIN, "Notes", notes.stream().map(StyledText::ofPlain).toList());
    return DocumentWriter.renderStandalonePage(
        document, SessionPage.STYLE_SHEET, Map.of(HEADING, table.buildMarkup()));
  }

  private static String formatInteger(long value) {
    return ApaFormat.formatNumber((double) value, 0);
  }
}
