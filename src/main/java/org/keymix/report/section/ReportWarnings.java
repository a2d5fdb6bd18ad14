package org.keymix.report.section;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.keymix.model.ModelSpec;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Components;
import org.keymix.posterior.Convergence;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ModelView;
import org.keymix.study.Design;
import org.keymix.study.Reduction;
import org.keymix.study.Results;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Builds the warnings that qualify the findings. */
public final class ReportWarnings {
  private static final int MIN_RECOMMENDED_PARTICIPANTS = 10;
  private static final int MIN_RECOMMENDED_CELL_ROWS = 30;
  private static final int MULTIPLICITY_WARNING_THRESHOLD = 30;

  private ReportWarnings() {}

  public static List<StyledText> collectConvergenceWarnings(List<AnalysisView> analysisViews) {
    List<StyledText> warnings = new ArrayList<>();
    for (AnalysisView analysisView : analysisViews) {
      for (ModelView model : analysisView.getAllModels()) {
        if (!model.hasConverged()) {
          warnings.add(
              StyledText.of(
                      "{}**{} did not converge.** Its numbers are marked † and should not be"
                          + " reported: {}.",
                      analysisView.getLinePrefix(),
                      DisplayNames.capitaliseFirst(model.getNounPhrase()),
                      describeDiagnostics(model.getResult().convergence()))
                  .withOperatorNote(String.join(" ", model.getResult().convergence().problems())));
        }
      }
    }
    return warnings;
  }

  public static String describeDiagnostics(Convergence convergence) {
    return "the maximum R-hat was %s, the minimum effective sample size was %s, and there %s"
        .formatted(
            ApaFormat.formatNumber(convergence.maxRhat(), 3),
            ApaFormat.formatNumber(Math.min(convergence.minEssBulk(), convergence.minEssTail()), 0),
            (convergence.divergences() == 1 ? "was " : "were ")
                + DisplayNames.formatCount(convergence.divergences(), "divergent transition"));
  }

  static List<StyledText> collectOtherWarnings(Results results, List<AnalysisView> analysisViews) {
    List<StyledText> warnings = new ArrayList<>();
    for (AnalysisView analysisView : analysisViews) {
      if (analysisView.isMain() || analysisView.isIntervalAnalysis()) {
        collectAnalysisWarnings(analysisView)
            .forEach(warning ->
                warnings.add(StyledText.of("{}{}", analysisView.getLinePrefix(), warning)));
      }
    }
    List<String> skippedFiles = results.sources().skipped();
    if (!skippedFiles.isEmpty()) {
      warnings.add(
          StyledText.of(
                  "{} could not be read, and had to be skipped.",
                  DisplayNames.capitaliseFirst(
                      DisplayNames.formatCount(skippedFiles.size(), "file")))
              .withOperatorNote(DisplayNames.formatTruncatedList(skippedFiles)));
    }
    return warnings;
  }

  /** Returns the notes of the main analysis and of the entire study. */
  static List<StyledText> collectOperatorNotes(Results results, AnalysisView mainAnalysis) {
    return ListTransforms.concatLists(
        collectNotes(mainAnalysis),
        results.notes().stream().map(StyledText::ofOperatorNote).toList());
  }

  /** Returns the distinct notes of {@code analysisView} and of its leading model. */
  static List<StyledText> collectNotes(AnalysisView analysisView) {
    Set<String> notes = new LinkedHashSet<>(analysisView.analysis().notes());
    notes.addAll(analysisView.getLeadingModel().getResult().notes());
    return notes.stream().map(StyledText::ofOperatorNote).toList();
  }

  public static List<StyledText> checkSecondComponent(ModelView model) {
    return model.getSingleComponentCells().isEmpty()
        ? List.of()
        : List.of(
            StyledText.of(
                "The data show no second component in {} ({}), with {} of the intervals. There the slowdown and the"
                    + " hesitation probability are weakly identified, and estimates that depend on them are"
                    + " marked ‡.",
                DisplayNames.formatCount(model.getSingleComponentCells().size(), "cell"),
                DisplayNames.formatTruncatedList(
                    model.getSingleComponentCells().stream()
                        .map(DisplayNames::formatCell)
                        .toList()),
                ApaFormat.PERCENT.formatValue(computeSingleComponentFraction(model))));
  }

  private static double computeSingleComponentFraction(ModelView model) {
    List<Components> cells = model.getResult().components();
    return cells.stream().filter(Components::unsupported).mapToDouble(Components::rows).sum()
        / cells.stream().mapToDouble(Components::rows).sum();
  }

  /**
   * Warns if the model has by-participant intercepts but no random slopes, as the published models
   * do.
   */
  public static List<StyledText> checkRandomSlopes(AnalysisView analysisView) {
    ModelSpec spec = analysisView.getLeadingModel().getResult().spec();
    Design design = analysisView.analysis().design();
    boolean lacksRandomSlopes =
        analysisView.isIntervalAnalysis()
            && !analysisView.getLeadingModel().getDefinition().hasRandomSlopes()
            && spec.formulas().isEmpty()
            && design.participants() > 1
            && design.factors().stream().anyMatch(Design.Variable::withinParticipants);
    return lacksRandomSlopes
        ? List.of(
            StyledText.of(
                "{} assumes that all writers share each effect on durations. If they differ, the PIs of effects within writers are too narrow, and a null effect can get strong evidence. The robust and the maximal mixture do not assume this.",
                DisplayNames.capitaliseFirst(analysisView.getLeadingModel().getNounPhrase())))
        : List.of();
  }

  public static List<StyledText> checkSamplingPrecision(ModelView model) {
    Convergence convergence = model.getResult().convergence();
    double minEss = Math.min(convergence.minEssBulk(), convergence.minEssTail());
    return model.hasConverged()
            && (minEss < Convergence.ESS_LIMIT || convergence.maxRhat() >= Convergence.RHAT_LIMIT)
        ? List.of(
            StyledText.of(
                    "The run was short: its minimum effective sample size is {} and its maximum R-hat {}, where at least {} and below {} are recommended. PIs and Bayes factors may change with the seed.",
                    ApaFormat.formatNumber(minEss, 0),
                    ApaFormat.formatNumber(convergence.maxRhat(), 3),
                    Convergence.ESS_LIMIT,
                    ApaFormat.formatExact(Convergence.RHAT_LIMIT))
                .withOperatorNote("Omit --draws before you publish."))
        : List.of();
  }

  /** Returns the warnings on the data and the fit, which do not depend on the effects reported. */
  public static List<StyledText> collectFitWarnings(AnalysisView analysisView) {
    List<StyledText> warnings = new ArrayList<>();
    ModelView model = analysisView.getLeadingModel();
    warnings.addAll(checkSecondComponent(model));
    warnings.addAll(checkRandomSlopes(analysisView));
    warnings.addAll(checkSamplingPrecision(model));

    addSampleSizeWarnings(analysisView, warnings);
    for (Comparison row : analysisView.analysis().comparison()) {
      if (row.model().equals(model.getResult().name()) && row.highK() > 0) {
        warnings.add(
            StyledText.of(
                "The cross-validation of {} is unreliable for {} of {} (Pareto *k* > {}), so treat a"
                    + " close comparison of models as inconclusive.",
                model.getNounPhrase(),
                DisplayNames.formatNumber(row.highK()),
                Phrases.formatCount(analysisView.analysis().design().rows(), "interval"),
                ApaFormat.formatNumber(row.paretoKThreshold(), 2)));
      }
    }
    return warnings;
  }

  private static List<StyledText> collectAnalysisWarnings(AnalysisView analysisView) {
    List<StyledText> warnings = collectFitWarnings(analysisView);
    warnings.addAll(RobustnessSection.collectWarnings(analysisView));
    int testCount = analysisView.getLeadingModel().getPrimaryContrasts().size();
    if (testCount > MULTIPLICITY_WARNING_THRESHOLD) {
      warnings.add(
          StyledText.of(
              "In all, {} effects were tested besides the simple effects, with no correction for multiple comparisons."
                  + " Some may show evidence by chance.",
              ApaFormat.formatNumber(testCount, 0)));
    }

    return warnings;
  }

  private static void addSampleSizeWarnings(AnalysisView analysisView, List<StyledText> warnings) {
    Design design = analysisView.analysis().design();
    if (design.participants() > 1 && design.participants() < MIN_RECOMMENDED_PARTICIPANTS) {
      warnings.add(
          StyledText.of(
              "With only {} writers, the between-writer variance is poorly estimated, and the results depend"
                  + " on the priors.",
              DisplayNames.formatNumber(design.participants())));
    }
    List<String> smallCells =
        design.cells().stream()
            .filter(cell -> cell.rows() < MIN_RECOMMENDED_CELL_ROWS)
            .map(cell -> DisplayNames.formatCell(cell.cell()))
            .toList();
    Reduction reduction = analysisView.analysis().reduction();
    if (reduction != null && !smallCells.isEmpty()) {
      warnings.add(
          StyledText.of(
              "{} had fewer than {} intervals ({}).",
              DisplayNames.capitaliseFirst(DisplayNames.formatCount(smallCells.size(), "cell")),
              MIN_RECOMMENDED_CELL_ROWS,
              DisplayNames.formatTruncatedList(smallCells)));
    }
  }
}
