package org.keymix.inspect;

import java.util.Comparator;
import java.util.List;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.markup.MarkupBuilder;

/**
 * Renders the final text with its marks. A mark is an empty element whose label the style sheet
 * generates, so searching and copying give the writer's text alone.
 */
final class MarkedTextRenderer {
  private static final double MEDIUM_LENGTH_MS = 500;
  private static final double LABELLED_LENGTH_MS = 1000;

  private final InspectedSession inspected;
  private final MarkupBuilder html = new MarkupBuilder();

  private MarkedTextRenderer(InspectedSession inspected) {
    this.inspected = inspected;
  }

  static String renderText(InspectedSession inspected) {
    MarkedTextRenderer renderer = new MarkedTextRenderer(inspected);
    renderer.appendKey();
    renderer.appendControls();
    renderer.appendParagraphs();
    return renderer.html.buildMarkup();
  }

  private void appendKey() {
    html.addTextElement(
        "p",
        "A mark is where the next key came late. Wider marks are longer, and from 1 s they show their length. Point at one for its details.");
    html.openElement("p", "class", "key");
    if (inspected.estimates().isFitted()) {
      html.addTextElement(
          "strong", "Hesitation probability" + inspected.getConvergenceMarker() + ":");
      appendKeyEntry("possible", ".50 to .80");
      appendKeyEntry("likely", ".80 to .95");
      appendKeyEntry("very-likely", "above .95");
    }
    appendKeyEntry("pause", inspected.getOtherPauseLabel());
    html.closeElement();
  }

  private void appendKeyEntry(String className, String label) {
    html.openElement("span").addTextElement("i", "", "class", className).appendText(label);
    html.closeElement();
  }

  /** The style sheet reads these inputs, so the page needs no script. */
  private void appendControls() {
    html.appendTrusted(
        """
        <input type="radio" name="filter" id="show-all" checked><label for="show-all">All marks</label>
        <input type="radio" name="filter" id="show-long"><label for="show-long">From 1 s</label>
        <input type="radio" name="filter" id="show-none"><label for="show-none">Text only</label>
        <input type="checkbox" id="show-labels"><label for="show-labels">Length and probability on every mark</label>
        """);
  }

  private void appendParagraphs() {
    String text = inspected.session().text();
    List<PauseMark> marks =
        inspected.marks().stream()
            .filter(mark -> mark.offset() >= 0)
            .sorted(Comparator.comparingInt(PauseMark::offset))
            .toList();
    html.openElement("div", "id", "text", "lang", "", "translate", "no");
    int markIndex = 0;
    int start = 0;
    for (String paragraph : text.split("\n", -1)) {
      int end = start + paragraph.length();
      html.openElement("p", "dir", "auto");
      while (markIndex < marks.size() && marks.get(markIndex).offset() <= end) {
        PauseMark mark = marks.get(markIndex++);
        html.appendVerbatim(text.substring(start, mark.offset()));
        appendMark(mark);
        start = mark.offset();
      }
      html.appendVerbatim(text.substring(start, end)).closeElement();
      start = end + 1;
    }
    html.closeElement();
  }

  private void appendMark(PauseMark mark) {
    String probabilityClass =
        !mark.isHesitation()
            ? "pause"
            : mark.probability() > 0.95
                ? "very-likely"
                : mark.probability() > 0.8 ? "likely" : "possible";
    String lengthClass =
        mark.iki() >= LABELLED_LENGTH_MS
            ? "long-mark"
            : mark.iki() >= MEDIUM_LENGTH_MS ? "medium-mark" : "short-mark";
    String probability =
        (Double.isNaN(mark.probability()) ? "" : "p ") + inspected.describeProbability(mark);
    html.addTextElement(
        "i",
        "",
        "class",
        probabilityClass + " " + lengthClass,
        "data-length",
        mark.formatLength(),
        "data-probability",
        probability,
        "title",
        "%s ms, %s, %s, at %s"
            .formatted(
                ApaFormat.formatNumber(mark.iki(), 0),
                probability,
                mark.location().label,
                PauseMark.formatClockTime(mark.time())));
  }
}
