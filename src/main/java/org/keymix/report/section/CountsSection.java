package org.keymix.report.section;

import java.util.List;
import org.keymix.report.document.Document;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.study.Analysis;

/** Writes the section on transition counts and editing frequency. */
public final class CountsSection {
  private CountsSection() {}

  public static void writeSection(Document document, List<AnalysisView> analysisViews) {
    List<AnalysisView> countAnalyses =
        analysisViews.stream()
            .filter(analysisView -> !analysisView.isMain() && !analysisView.isIntervalAnalysis())
            .filter(analysisView -> analysisView.analysis().kind() != Analysis.Kind.TEXT_MEASURE)
            .toList();
    if (countAnalyses.isEmpty()) {
      return;
    }
    document.addSection("Counts and editing");
    for (AnalysisView analysisView : countAnalyses) {
      document.addSubsection(analysisView.getSentenceCaseTopic());
      document.addParagraph(
          StyledText.of(describeMethod(analysisView.analysis().kind()))
              .withSentence(
                  "{}", StyledText.joinNonEmpty(" ", ReportWarnings.collectNotes(analysisView))));
      EstimatesSection.writeCellsAndEffects(analysisView);
    }
  }

  /** Returns the one-sentence method of a count analysis; empty for any other {@code kind}. */
  static String describeMethod(Analysis.Kind kind) {
    return switch (kind) {
      case TRANSITION_COUNTS ->
          "The number of transitions that each writer made at each location, with and without an edit and before any trimming, was analysed with a negative binomial model.";
      case TRANSITION_SHARES ->
          "To allow for the length of the texts, the same counts were analysed with a binomial"
              + " model, as proportions of all the writer’s transitions in the condition.";
      case EDITING -> "How often a transition ended in an edit was analysed with a binomial model.";
      case EDITING_POOLED ->
          "The analysis of editing was repeated with transitions within and after words pooled.";
      case DURATIONS, COPY_TASK, TEXT_MEASURE, OWN_COUNTS -> "";
    };
  }
}
