package org.keymix.inspect;

import static org.keymix.report.view.DisplayNames.formatCount;

import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.keymix.inspect.SessionEstimates.CellValues;
import org.keymix.inspect.SessionEstimates.Source;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.DocumentWriter;
import org.keymix.report.document.Figure;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.DisplayNames;
import org.keymix.study.Option;
import org.keymix.util.ClasspathResources;
import org.keymix.writing.Excluded;
import org.keymix.writing.Session;

/** The page of one session. Of the typed text it contains the final text only. */
final class SessionPage {
  static final String STYLE_SHEET = ClasspathResources.readText(SessionPage.class, "session.css");

  private static final String TEXT_HEADING = "The final text";
  private static final int LONGEST_PAUSE_COUNT = 10;
  private static final int CONTEXT_LENGTH = 28;

  private final InspectedSession inspected;
  private final Session session;
  private final SessionEstimates estimates;
  private final Optional<ReferenceStudy> study;

  SessionPage(InspectedSession inspected, Optional<ReferenceStudy> study) {
    this.inspected = inspected;
    this.study = study;
    session = inspected.session();
    estimates = inspected.estimates();
  }

  String renderHtml() {
    Document document =
        new Document(
            session.name(),
            StyledText.of(
                "Participant {}, logged as {}. This page contains the writer's text.",
                session.participant(),
                session.format()));
    addProcessSection(document);
    addTextSection(document);
    new WriterValuesSection(estimates, study).addSection(document);
    addMethodSection(document);
    return DocumentWriter.renderStandalonePage(
        document, STYLE_SHEET, Map.of(TEXT_HEADING, MarkedTextRenderer.renderText(inspected)));
  }

  /** Returns the warnings that apply to the whole page. They contain no typed text. */
  List<String> listWarnings() {
    List<String> warnings = new ArrayList<>();
    if (!session.faithful()) {
      warnings.add(
          "The text is approximate, as %s. Passages may be missing, misplaced or garbled. Each pause is still beside the character that was typed at the time."
              .formatted(session.doubt()));
    }
    if (!estimates.isFitted()) {
      warnings.add(estimates.failureReason() + " Only pauses of 2 s or more are marked.");
    }
    if (!estimates.converged()) {
      warnings.add(
          NoteMarker.UNCONVERGED
              + " The model did not converge: do not rely on the hesitations or the writer's values."
              + (estimates.source() == Source.SESSION ? " A larger --draws may help." : ""));
    } else if (!hasOnlyConvergedValues()) {
      warnings.add(
          NoteMarker.UNCONVERGED
              + " The study's model did not converge: do not rely on its values.");
    }
    return warnings;
  }

  boolean hasOnlyConvergedValues() {
    return estimates.converged()
        && (!estimates.isFitted()
            || study.map(s -> s.getModel().convergence().converged()).orElse(true));
  }

  private void addProcessSection(Document document) {
    document.addSection("The process");
    document.addList(
        DocumentBlock.ListStyle.CAUTION,
        "Warnings",
        listWarnings().stream().map(StyledText::ofPlain).toList());
    StyledText summary =
        StyledText.of(
            "In {} min the writer typed {} and made {}.",
            ApaFormat.formatNumber(inspected.computeDuration() / 60_000, 1),
            formatCount(inspected.countTypedCharacters(), "character"),
            formatCount(session.actions().getRevisions().size(), "revision"));
    if (inspected.countProducedCharacters() > inspected.countTypedCharacters()) {
      summary =
          summary.withSentence(
              "With text that was there at the start, pasted or replaced, {} were produced.",
              formatCount(inspected.countProducedCharacters(), "character"));
    }
    summary =
        summary.withSentence(
            "The final text has {}{}.",
            session.faithful() ? "" : "about ",
            formatCount(session.text().length(), "character"));
    document.addParagraph(
        estimates.isFitted()
            ? summary.withSentence(
                "The model classifies {}{} of {} between keys as hesitations.",
                ApaFormat.formatNumber((double) inspected.countHesitations(), 0),
                inspected.getConvergenceMarker(),
                formatCount(countModelledIntervals(), "interval"))
            : summary);
    ProcessGraph graph = new ProcessGraph(inspected);
    document.addExhibit(
        new Figure(
            "process-graph",
            "Process Graph",
            graph.buildProcessChart(),
            StyledText.of(
                "The gap between the characters produced and the text length is what has been deleted. Where the caret is below the text length, the writer is working on earlier text. A revision is a run of deletions and insertions at one position. A flat stretch has no change to the text.")));
    if (!inspected.marks().isEmpty()) {
      document.addExhibit(
          new Figure("pauses", "Pauses Over Time", graph.buildPauseChart(), StyledText.EMPTY));
    }
  }

  private void addTextSection(Document document) {
    document.addSection(TEXT_HEADING);
    long deletedCount = inspected.marks().stream().filter(mark -> mark.offset() < 0).count();
    if (estimates.isFitted()) {
      document.addParagraph(
          "A grey pause is not counted as a hesitation. Either the model excludes it (before an edit, at punctuation or a paragraph start, or from {} s), or it is ordinary at its location.",
          ApaFormat.formatExact(inspected.modelSettings().get(Option.MAX_IKI) / 1000));
    }
    if (deletedCount > 0) {
      document.addParagraph(
          "Not shown: {} in text that was later deleted.", formatCount(deletedCount, "mark"));
    }
    List<String> weakCells =
        estimates.cells().stream()
            .filter(CellValues::weaklyIdentified)
            .map(values -> DisplayNames.formatCell(values.cell()))
            .toList();
    if (!weakCells.isEmpty()) {
      document.addParagraph(
          "{} The data do not clearly separate hesitations from fluent typing here, so the probabilities depend on the priors: {}.",
          NoteMarker.SINGLE_COMPONENT,
          String.join("; ", weakCells));
    }
    if (!inspected.marks().isEmpty()) {
      document.addExhibit(buildLongestPausesTable());
    }
  }

  private ApaTable buildLongestPausesTable() {
    return new ApaTable(
        "longest-pauses",
        "The Longest Pauses After a Character",
        List.of(
            ApaColumn.ofNumbers("Time"),
            ApaColumn.ofNumbers("Length"),
            ApaColumn.ofText("In the final text"),
            ApaColumn.ofText("Location"),
            ApaColumn.ofText("Hesitation probability")),
        inspected.marks().stream()
            .sorted(Comparator.comparingDouble(PauseMark::iki).reversed())
            .limit(LONGEST_PAUSE_COUNT)
            .map(mark ->
                ApaRow.of(
                    PauseMark.formatClockTime(mark.time()),
                    mark.formatLength(),
                    formatContext(mark.offset()),
                    mark.location().label,
                    inspected.describeProbability(mark)))
            .toList(),
        StyledText.of("Time is in minutes and seconds from the first action. ▲ is the pause."));
  }

  private StyledText formatContext(int offset) {
    if (offset < 0) {
      return StyledText.of("*deleted*");
    }
    String text = session.text();
    BreakIterator words = BreakIterator.getWordInstance(Locale.ROOT);
    words.setText(text);
    int start = offset <= CONTEXT_LENGTH ? 0 : words.following(offset - CONTEXT_LENGTH);
    int end =
        offset + CONTEXT_LENGTH >= text.length()
            ? text.length()
            : words.preceding(offset + CONTEXT_LENGTH);
    String context =
        text.substring(Math.min(start, offset), offset)
            + "▲"
            + text.substring(offset, Math.max(end, offset));
    return StyledText.ofPlain(context.replace('\n', '¶').strip());
  }

  private void addMethodSection(Document document) {
    document.addSection("Method");
    if (estimates.isFitted()) {
      document.addParagraph(
          "A hesitation is an interval that is longer than the fluent interval at its location, and more probably than not belongs to the slow component of the model `{}`. It may be planning, reading or distraction: a log does not say which. {}",
          estimates.modelName(),
          estimates.source() == Source.STUDY
              ? "The probabilities and the writer's values are those of the study's fit, which pools all of this writer's sessions in a condition."
              : "The model was fitted to this session alone"
                  + (study.isPresent()
                      ? ", as the study has no hesitation probabilities for it. The study's values are shrunk towards their average, and this session's are not."
                      : "."));
    }
    Excluded excluded = session.excluded();
    List<StyledText> counts = new ArrayList<>();
    addCount(counts, "Modelled", countModelledIntervals());
    inspected
        .countUnmodelledTransitions()
        .forEach((reason, count) -> addCount(counts, "Not modelled, " + reason, count));
    addCount(counts, "With time in another window", excluded.focusLeft());
    addCount(counts, "At repeats of a held key", excluded.heldKey());
    addCount(counts, "At gaps in the log", excluded.brokenLog());
    document.addList(DocumentBlock.ListStyle.PLAIN, "Intervals that start at a character", counts);
    document.addParagraph(
        "An interval that starts at a deletion, a click or an arrow key is not marked, nor is time in another window. Both appear as flat stretches in the process graph.");
  }

  private long countModelledIntervals() {
    return Arrays.stream(estimates.probabilities()).filter(Double::isFinite).count();
  }

  private static void addCount(List<StyledText> counts, String label, long count) {
    if (count > 0) {
      counts.add(StyledText.ofPlain(label + ": " + ApaFormat.formatNumber((double) count, 0)));
    }
  }
}
