package org.keymix.report.section;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.keymix.model.ModelSpec;
import org.keymix.posterior.Comparison;
import org.keymix.report.content.DensityFigures;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.study.UntruncatedComparison;
import org.keymix.util.ListTransforms;

/** Writes the PSIS-LOO model comparison and the posterior predictive checks. */
public final class ComparisonSection {
  public static final List<ApaColumn> COLUMNS =
      List.of(
          ApaColumn.ofText("Model"),
          ApaColumn.ofNumbers(StyledText.of("elpd (*SE*)")),
          ApaColumn.ofNumbers(StyledText.of("Δelpd (*SE*)")),
          ApaColumn.ofNumbers(StyledText.of("Δelpd / *SE*")),
          ApaColumn.ofNumbers(StyledText.of("*p*~loo~")));
  public static final StyledText NOTE =
      StyledText.of(
          "elpd is the expected log predictive density under leave-one-out cross-validation, where"
              + " higher is better. Δelpd is the difference from the best model, and *p*~loo~ the"
              + " effective number of parameters.");

  /** The columns of {@link #buildRows}. */
  public static final List<ApaColumn> RANKING_COLUMNS =
      ListTransforms.appendElement(COLUMNS, ApaColumn.ofNumbers(StyledText.of("Over next (*SE*)")));

  public static final StyledText RANKING_NOTE =
      NOTE.withSentence(
          "The last column is each model’s advantage in elpd over the model in the next row.");

  // An elpd difference must be at least 4 and at least 2 SEs; below 4 the SE itself is unreliable.
  private static final double MIN_ELPD_DIFFERENCE = 4;
  private static final double MIN_ELPD_SE_RATIO = 2;

  private ComparisonSection() {}

  public static void writeSection(AnalysisView analysisView) {
    List<Comparison> comparison = analysisView.analysis().comparison();
    List<ModelView> models = new ArrayList<>(analysisView.models());
    models.sort(Comparator.comparing(model -> model.getResult().spec().preset()));
    if (comparison.size() < 2) {
      return;
    }
    analysisView.addSection("Model comparison");
    ApaTable table = buildTable(analysisView);
    analysisView
        .document()
        .addParagraph(
            "{} models were fitted to the same intervals, and compared by how well they predict a"
                + " held-out interval ({}):",
            DisplayNames.capitaliseFirst(DisplayNames.formatNumber(models.size())),
            table);
    analysisView
        .document()
        .addList(
            DocumentBlock.ListStyle.PLAIN,
            "",
            models.stream()
                .map(m ->
                    StyledText.of(
                        "*{}:* {}.", m.getDisplayName(), DisplayNames.describeModel(m.getResult())))
                .toList());
    analysisView.document().addParagraph(describeComparison(analysisView));
    describeTruncationGain(analysisView).ifPresent(analysisView.document()::addParagraph);
    analysisView.addTable(table);
    models.removeIf(model -> model.getResult().predictive() == null);
    if (models.contains(analysisView.getLeadingModel())) {
      writePredictiveChecks(analysisView, models);
    }
  }

  public static ApaTable buildTable(AnalysisView analysisView) {
    return analysisView
        .exhibits()
        .createTable(
            "model-comparison",
            "Predictive Performance of the Models",
            RANKING_COLUMNS,
            buildRows(analysisView),
            RANKING_NOTE);
  }

  /** States which models predict best, and what the covariates add. */
  public static StyledText describeComparison(AnalysisView analysisView) {
    return describeMixtureComparison(analysisView, false)
        .orElse(StyledText.EMPTY)
        .withSentence("{}", describeRanking(analysisView))
        .withSentence("{}", describeCovariateGain(analysisView));
  }

  private static void writePredictiveChecks(AnalysisView analysisView, List<ModelView> models) {
    analysisView.addSubsection("Fit to the data");
    List<Figure> overall = DensityFigures.buildPredictiveFigures(analysisView, models);
    List<Figure> byCell = DensityFigures.buildPredictiveFiguresByCell(analysisView, models);
    analysisView
        .document()
        .addParagraph(
            "The best of several models may still fit the data poorly. As a posterior predictive check, data simulated from each"
                + " model are overlaid on the observed intervals in {}{}.",
            ExhibitFactory.formatReference(overall),
            byCell.isEmpty()
                ? ""
                : StyledText.of(
                    ", and cell by cell in {}", ExhibitFactory.formatReference(byCell)));
    analysisView.addFigures(overall);
    analysisView.addFigures(byCell);
  }

  public static List<ApaRow> buildRows(AnalysisView analysisView) {
    List<Comparison> comparison = analysisView.analysis().comparison();
    List<ApaRow> rows = new ArrayList<>();
    for (Comparison row : comparison) {
      ModelView model = analysisView.getModel(row.model());
      List<StyledText> cells =
          buildRow(
                  model.getMarkedName(),
                  row,
                  rows.isEmpty(),
                  model.getConvergenceMarker(),
                  getDifferenceMarker(analysisView, row, getBestModel(analysisView)))
              .cells();
      rows.add(
          ApaRow.of(
              ListTransforms.appendElement(
                  cells,
                  analysisView
                      .analysis()
                      .findNextModel(row)
                      .map(next -> formatAdvantage(analysisView, row, next))
                      .orElse(StyledText.ofPlain(ApaFormat.MISSING_VALUE)))));
    }
    return rows;
  }

  /** Results of format 1 lack the paired SE, which is then replaced by its upper bound. */
  private static StyledText formatAdvantage(
      AnalysisView analysisView, Comparison row, Comparison next) {
    boolean isBound = Double.isNaN(row.seDiffNext());
    String text =
        formatWithStandardError(
            row.elpd() - next.elpd(),
            isBound ? subtractRows(next, row).seDiff() : row.seDiffNext());
    return StyledText.concatParts(
        isBound ? text.replace("(", "(≤ ") : text,
        getDifferenceMarker(analysisView, row, analysisView.getModel(next.model())));
  }

  /**
   * Builds a row for {@link #COLUMNS}. {@code modelMarker} follows elpd and p_loo, and {@code
   * differenceMarker} follows the differences.
   */
  public static ApaRow buildRow(
      StyledText name,
      Comparison row,
      boolean isBest,
      StyledText modelMarker,
      StyledText differenceMarker) {
    return ApaRow.of(
        name,
        StyledText.concatParts(formatWithStandardError(row.elpd(), row.se()), modelMarker),
        isBest
            ? ApaFormat.MISSING_VALUE
            : StyledText.concatParts(
                formatWithStandardError(row.elpdDiff(), row.seDiff()), differenceMarker),
        isBest
            ? ApaFormat.MISSING_VALUE
            : StyledText.concatParts(
                ApaFormat.formatNumber(row.elpdDiff() / row.seDiff(), 1), differenceMarker),
        StyledText.concatParts(ApaFormat.formatNumber(row.pLoo(), 1), modelMarker));
  }

  /**
   * Returns the non-convergence marker if the model of {@code row} or {@code reference} did not
   * converge.
   */
  static StyledText getDifferenceMarker(
      AnalysisView analysisView, Comparison row, ModelView reference) {
    StyledText modelMarker = analysisView.getModel(row.model()).getConvergenceMarker();
    return modelMarker.isEmpty() ? reference.getConvergenceMarker() : modelMarker;
  }

  static ModelView getBestModel(AnalysisView analysisView) {
    return analysisView.getModel(analysisView.analysis().comparison().getFirst().model());
  }

  private static String formatWithStandardError(double value, double standardError) {
    int decimalCount = chooseDecimalCount(standardError);
    return ApaFormat.formatNumber(value, decimalCount)
        + " ("
        + ApaFormat.formatNumber(standardError, decimalCount)
        + ")";
  }

  private static int chooseDecimalCount(double standardError) {
    return standardError < 10 ? 1 : 0;
  }

  private static StyledText formatElpdDifference(
      AnalysisView analysisView, Comparison row, ModelView reference) {
    UntruncatedComparison untruncated = analysisView.analysis().untruncatedComparison();
    boolean isExact =
        reference.equals(getBestModel(analysisView))
            || (untruncated != null && reference.equals(getBestComparableModel(analysisView)));
    int decimalCount = chooseDecimalCount(row.seDiff());
    return StyledText.of(
        "Δelpd = {}{} (*SE* {} {})",
        ApaFormat.formatNumber(row.elpdDiff(), decimalCount),
        getDifferenceMarker(analysisView, row, reference),
        isExact ? "=" : "≤",
        ApaFormat.formatNumber(row.seDiff(), decimalCount));
  }

  /**
   * Returns the rows that differ in their distribution alone, as --covariate adds slopes to one
   * model and the default model alone is truncated.
   */
  private static List<Comparison> listComparableRows(AnalysisView analysisView) {
    UntruncatedComparison untruncated = analysisView.analysis().untruncatedComparison();
    if (untruncated != null) {
      return untruncated.rows();
    }
    return analysisView.analysis().comparison().stream()
        .filter(row -> analysisView.getModel(row.model()).getResult().spec().covariates().isEmpty())
        .toList();
  }

  static ModelView getBestComparableModel(AnalysisView analysisView) {
    return analysisView.getModel(listComparableRows(analysisView).getFirst().model());
  }

  /**
   * Among the comparable models, finds the best single distribution if the best model is a mixture,
   * and vice versa. Its difference is from that best model.
   */
  static Optional<Comparison> findBestAlternative(AnalysisView analysisView) {
    List<Comparison> rows = listComparableRows(analysisView);
    return rows.stream()
        .filter(row ->
            analysisView.getModel(row.model()).isMixture()
                != getBestComparableModel(analysisView).isMixture())
        .findFirst()
        .map(row -> subtractRows(row, rows.getFirst()));
  }

  /**
   * The SE is exact if either row is the best; otherwise it is an upper bound, by the triangle
   * inequality.
   */
  private static Comparison subtractRows(Comparison row, Comparison reference) {
    return new Comparison(
        row.model(),
        row.elpd(),
        row.se(),
        row.elpdDiff() - reference.elpdDiff(),
        row.seDiff() + reference.seDiff(),
        row.seDiffNext(),
        row.pLoo(),
        row.highK(),
        row.paretoKThreshold(),
        row.paretoK());
  }

  /** States how much elpd the best untruncated model loses through its mass outside the limits. */
  private static Optional<StyledText> describeTruncationGain(AnalysisView analysisView) {
    return Optional.ofNullable(analysisView.analysis().untruncatedComparison())
        .map(untruncated -> {
          ModelView best = analysisView.getModel(untruncated.rows().getFirst().model());
          double shortfall =
              analysisView.analysis().comparison().getFirst().elpd()
                  - untruncated.rows().getFirst().elpd();
          return StyledText.of(
              "Only the robust mixture is truncated at the trimming limits. The other models lose elpd for the probability that they give to intervals outside the limits: renormalising the fitted density of {} would raise its elpd by {}{}{}. Mixtures were therefore judged against single distributions among the untruncated models.",
              best.getNounPhrase(),
              ApaFormat.formatNumber(untruncated.renormalisationGain(), 0),
              best.getConvergenceMarker(),
              shortfall > 0 && untruncated.renormalisationGain() >= shortfall
                  ? ", which accounts for all of its difference from the best model"
                  : "");
        });
  }

  /** Compares the leading model with the same preset without covariates; empty if it has none. */
  private static StyledText describeCovariateGain(AnalysisView analysisView) {
    ModelSpec spec = analysisView.getLeadingModel().getResult().spec();
    List<Comparison> pair =
        analysisView.analysis().comparison().stream()
            .filter(row ->
                analysisView.getModel(row.model()).getResult().spec().preset() == spec.preset())
            .toList();
    if (spec.covariates().isEmpty() || pair.size() != 2) {
      return StyledText.EMPTY;
    }
    Comparison difference = subtractRows(pair.getLast(), pair.getFirst());
    ModelView betterModel = analysisView.getModel(pair.getFirst().model());
    return StyledText.of(
        "Only the leading model has covariates, so distributions are compared among the others. Adding the covariates{} {}: against {}, {} had {}.",
        spec.formulas().isEmpty() ? "" : " and the custom formulas",
        !isClearlyWorse(difference)
            ? "did not clearly change how well it predicted"
            : betterModel.equals(analysisView.getLeadingModel())
                ? "improved its predictions"
                : "worsened its predictions",
        betterModel.getNounPhrase(),
        analysisView.getModel(difference.model()).getNounPhrase(),
        formatElpdDifference(analysisView, difference, betterModel));
  }

  public static boolean isClearlyWorse(Comparison row) {
    return -row.elpdDiff() >= Math.max(MIN_ELPD_DIFFERENCE, MIN_ELPD_SE_RATIO * row.seDiff());
  }

  /**
   * States whether two components predict better than one. If {@code brief}, the numbers are detail
   * text.
   */
  static Optional<StyledText> describeMixtureComparison(AnalysisView analysisView, boolean brief) {
    return findBestAlternative(analysisView)
        .map(alternative -> {
          ModelView bestModel = getBestComparableModel(analysisView);
          String template;
          if (!isClearlyWorse(alternative)) {
            template =
                "Cross-validation could not distinguish a mixture of fluent typing and hesitations"
                    + " from a single distribution, so it gives no reason to assume two"
                    + " processes.";
          } else if (bestModel.isMixture()) {
            template =
                "A mixture of fluent typing and hesitations predicted the intervals better than each single distribution fitted.";
          } else {
            template =
                "A single distribution predicted the intervals better than each mixture fitted, which is evidence against separating fluent typing from hesitations here.";
          }
          StyledText detail =
              StyledText.of(
                  "Against {}, {} had {}.",
                  bestModel.getNounPhrase(),
                  analysisView.getModel(alternative.model()).getNounPhrase(),
                  formatElpdDifference(analysisView, alternative, bestModel));
          return brief
              ? StyledText.of(template).withDetail(detail)
              : StyledText.of(template).withSentence("{}", detail);
        });
  }

  private static StyledText describeRanking(AnalysisView analysisView) {
    Comparison secondBest = analysisView.analysis().comparison().get(1);
    StyledText text =
        StyledText.of(
            isClearlyWorse(secondBest)
                ? "{} predicted best, ahead of {}, which had {}."
                : "{} had the highest elpd, but was not clearly ahead of {}, which had {}.",
            DisplayNames.capitaliseFirst(getBestModel(analysisView).getNounPhrase()),
            analysisView.getModel(secondBest.model()).getNounPhrase(),
            formatElpdDifference(analysisView, secondBest, getBestModel(analysisView)));
    return getBestModel(analysisView).equals(analysisView.getLeadingModel())
        ? text
        : text.withSentence(
            "The reported estimates are nevertheless those of {}, since the comparison does not choose the model that is reported.",
            analysisView.getLeadingModel().getNounPhrase());
  }
}
