package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import org.keymix.report.content.EffectTables;
import org.keymix.report.content.EstimateNarrator;
import org.keymix.report.content.SlopeNarrator;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Results;

/** Writes the first section of the report: the findings and the warnings that qualify them. */
public final class FindingsSection {
  private FindingsSection() {}

  public static void writeSection(
      Document document, Results results, List<AnalysisView> analysisViews) {
    document.addSection("Findings");
    List<StyledText> convergenceWarnings = ReportWarnings.collectConvergenceWarnings(analysisViews);
    document.addList(
        DocumentBlock.ListStyle.CAUTION, "Not every model converged", convergenceWarnings);
    List<StyledText> secondaryFindings = new ArrayList<>();
    List<String> conditions = results.settings().get(Option.BY);
    for (AnalysisView analysisView : analysisViews) {
      if (analysisView.isMain() || analysisView.isIntervalAnalysis()) {
        String title =
            analysisView.isMain() ? "What the data show" : analysisView.getSentenceCaseTopic();
        String titleSuffix =
            analysisView.getLeadingModel().hasConverged() ? "" : " (not converged: do not report)";
        document.addList(
            DocumentBlock.ListStyle.FINDINGS, title + titleSuffix, collectFindings(analysisView));
      } else if (analysisView.analysis().kind() == Analysis.Kind.EDITING
          || analysisView.analysis().kind() == Analysis.Kind.TRANSITION_COUNTS) {
        for (String factor : conditions) {
          secondaryFindings.addAll(
              EstimateNarrator.createBrief(analysisView)
                  .describeMainEffects(
                      factor, analysisView.getSentenceCaseTopic() + " by " + factor));
        }
      }
    }
    secondaryFindings.addAll(TextMeasuresSection.collectFindings(analysisViews));
    document.addList(DocumentBlock.ListStyle.FINDINGS, "Further analyses", secondaryFindings);
    document.addList(
        DocumentBlock.ListStyle.CAUTION,
        "Warnings",
        ReportWarnings.collectOtherWarnings(results, analysisViews));
    document.addList(
        DocumentBlock.ListStyle.NOTES,
        "Notes on your files and options",
        ReportWarnings.collectOperatorNotes(results, analysisViews.getFirst()));
    document.addParagraph(describeNotation(analysisViews.getFirst().getLeadingModel()));
  }

  private static StyledText describeNotation(ModelView model) {
    boolean inMs = model.getDefinition().hasIdentityLink();
    return StyledText.of(
            "Brackets contain 95% probability intervals (PIs). Differences are {} counts, where 0.10 is about 10%, and on the logit scale for probabilities.",
            inMs
                ? "in ms for durations, on the log scale for"
                : "on the log scale for durations and")
        .withSentence("{}", EffectTables.describeProportionalSlowdown(model))
        .withSentence(
            "The Bayes factor {} measures how much better an effect predicts the data than no effect. An effect is stated without qualification from 10, and as moderate evidence from 3, provided that its interval excludes zero. Evidence against an effect needs an interval that includes zero, and 1/3 or less also under {}. Where the draws support no exact value, a bound such as > 100 is given.",
            DisplayNames.BAYES_FACTOR_SYMBOL,
            EffectTables.describeTypicalPrior());
  }

  private static List<StyledText> collectFindings(AnalysisView analysisView) {
    List<StyledText> findings =
        new ArrayList<>(SlopeNarrator.describeSlopes(analysisView.getLeadingModel(), true));
    EstimateNarrator narrator = EstimateNarrator.createBrief(analysisView);
    ComparisonSection.describeMixtureComparison(analysisView, true)
        .ifPresent(v -> findings.add(StyledText.of("**Model.** {}", v)));
    findings.add(StyledText.of("**Typical values.** {}", narrator.describeRanges()));
    findings.addAll(narrator.describeEffects());
    narrator.describeInteractions().ifPresent(findings::add);
    findings.addAll(new AssociationsSection(analysisView).collectFindings());
    ThresholdSection.describeErrorRates(analysisView)
        .filter(t -> analysisView.isMain())
        .ifPresent(t -> findings.add(StyledText.of("**Thresholds.** {}", t)));
    return findings;
  }
}
