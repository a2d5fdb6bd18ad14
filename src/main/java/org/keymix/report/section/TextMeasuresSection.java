package org.keymix.report.section;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.keymix.math.DescriptiveSummary;
import org.keymix.model.Cell;
import org.keymix.posterior.Contrast;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.content.ContrastSentenceBuilder;
import org.keymix.report.content.EffectTables;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.DotPlotBuilder;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.study.Results;
import org.keymix.study.Score;
import org.keymix.util.ListTransforms;

/** Writes the measures of the final texts, and the classic measures of pauses and bursts. */
public final class TextMeasuresSection {
  private static final ExhibitFactory EXHIBITS = new ExhibitFactory("", "");
  private static final int MAX_CONDITION_COLUMNS = 4;

  private TextMeasuresSection() {}

  public static void writeSection(
      AnalysisView mainAnalysis, Results results, List<AnalysisView> analysisViews) {
    Document document = mainAnalysis.document();
    if (hasDefinedScore(results.textMeasures())) {
      document.addSection("Texts");
      ApaTable table =
          buildScoreTable(
              mainAnalysis, results.textMeasures(), "text-measures", "Measures of the Final Texts");
      document.addParagraph(
          "{} describes the final texts. {}",
          table,
          describeUndefinedScores(results.textMeasures()));
      mainAnalysis.addTable(table);
      writeConditionEffects(
          mainAnalysis, filterAnalyses(analysisViews, false), "text", "Text Measures");
    } else if (!results.textMeasures().isEmpty()) {
      document.addSection("Texts");
      document.addParagraph(
          "No final text could be measured ({}).", listReasons(results.textMeasures()));
    }
    Map<Boolean, List<Score>> scoresByIsRevision =
        ListTransforms.groupBy(
            results.classicMeasures(), score -> Score.isRevisionMeasure(score.measure()));
    List<Score> fluencyScores = scoresByIsRevision.getOrDefault(false, List.of());
    if (!fluencyScores.isEmpty()) {
      document.addSection("Pauses and bursts");
      ApaTable table =
          buildScoreTable(
              mainAnalysis, fluencyScores, "classic-measures", "Classic Measures of Fluency");
      document.addParagraph(
          "For comparison with work that uses pause thresholds, {} gives the classic measures,"
              + " computed for each writer and condition. {}",
          table,
          describeUndefinedScores(fluencyScores));
      mainAnalysis.addTable(table);
    }
    List<Score> revisionScores = scoresByIsRevision.getOrDefault(true, List.of());
    if (!revisionScores.isEmpty()) {
      document.addSection("Revisions");
      ApaTable table =
          buildScoreTable(mainAnalysis, revisionScores, "revision-rates", "Revision Rates");
      document.addParagraph(
          "A revision was a run of deletions and insertions at one position. {} gives their rates per 100 typed characters, for each writer and condition. {}",
          table,
          describeUndefinedScores(revisionScores));
      if (revisionScores.stream().anyMatch(score -> Double.isNaN(score.value()))) {
        document.addParagraph(
            "Where a log does not locate every revision, the other rates are lower bounds.");
      }
      mainAnalysis.addTable(table);
      writeConditionEffects(
          mainAnalysis, filterAnalyses(analysisViews, true), "revision", "Revision Rates");
    }
  }

  static boolean hasDefinedScore(List<Score> scores) {
    return scores.stream().anyMatch(score -> !Double.isNaN(score.value()));
  }

  private static String listReasons(List<Score> missing) {
    return DisplayNames.formatTruncatedList(
        missing.stream().map(Score::reason).distinct().toList());
  }

  private static List<AnalysisView> filterAnalyses(
      List<AnalysisView> analysisViews, boolean selectsRevisions) {
    return analysisViews.stream()
        .filter(p -> p.analysis().kind() == Analysis.Kind.TEXT_MEASURE)
        .filter(p -> Score.isRevisionMeasure(p.analysis().name()) == selectsRevisions)
        .toList();
  }

  /** States which measures differed between conditions; empty if none was compared. */
  static List<StyledText> collectFindings(List<AnalysisView> analysisViews) {
    return ListTransforms.concatLists(
        collectFindings(filterAnalyses(analysisViews, false), "Texts"),
        collectFindings(filterAnalyses(analysisViews, true), "Revisions"));
  }

  private static List<StyledText> collectFindings(List<AnalysisView> measures, String heading) {
    List<ModelView> models =
        new ArrayList<>(measures.stream().map(AnalysisView::getLeadingModel).toList());
    models.removeIf(model -> model.getPrimaryContrasts().isEmpty());
    if (models.isEmpty()) {
      return List.of();
    }
    Map<String, List<String>> measuresByConclusion = new LinkedHashMap<>();
    for (ModelView model : models) {
      List<Contrast> effects = model.getPrimaryContrasts();
      if (effects.stream().anyMatch(c -> model.classifyEvidence(c).favoursEffect())) {
        String conclusion =
            effects.size() == 1 && effects.getFirst().kind() == Contrast.Kind.MAIN
                ? ContrastSentenceBuilder.describeDirection(
                    model.getContrastedQuantities(), effects.getFirst())
                : "conditions differed";
        String name =
            model.getContrastedQuantities().getFirst().getLowerCaseName()
                + model.getConvergenceMarker();
        measuresByConclusion.computeIfAbsent(conclusion, key -> new ArrayList<>()).add(name);
      }
    }
    StyledText text =
        StyledText.of(
            "**" + heading + ".** Of {} compared, {} gave evidence for a difference{}.",
            DisplayNames.formatCount(models.size(), "measure"),
            DisplayNames.formatNumber(
                measuresByConclusion.values().stream().mapToInt(List::size).sum()),
            NoteMarker.UNCONVERGED.formatIf(!models.stream().allMatch(ModelView::hasConverged)));
    for (Map.Entry<String, List<String>> conclusion : measuresByConclusion.entrySet()) {
      text =
          text.withSentence(
              "{} in {}.",
              DisplayNames.capitaliseFirst(conclusion.getKey()),
              StyledText.joinWithConjunction(conclusion.getValue()));
    }
    return List.of(text);
  }

  private static void writeConditionEffects(
      AnalysisView mainAnalysis, List<AnalysisView> measures, String idPrefix, String topic) {
    List<ModelView> models = measures.stream().map(AnalysisView::getLeadingModel).toList();
    List<ApaRow> rows = new ArrayList<>();
    DotPlotBuilder plot = CellExhibits.createDotPlot(models);
    for (ModelView model : models) {
      model
          .getCells()
          .forEach(cell ->
              CellExhibits.addCellEstimates(plot, model, cell, DisplayNames.formatCell(cell), ""));
      List<Contrast> contrasts = model.getPrimaryContrasts();
      if (!contrasts.isEmpty()) {
        rows.add(ApaRow.ofHeading(model.getContrastedQuantities().getFirst().name()));
        rows.addAll(
            EffectTables.buildRows(
                model, model.getContrastedQuantities(), contrasts, DisplayNames::formatContrast));
      }
    }
    if (rows.isEmpty()) {
      return;
    }
    String title = topic + " by Condition";
    List<Figure> figures =
        EXHIBITS.createFigures(
            idPrefix + "-estimates",
            title,
            plot.buildCharts(),
            models,
            ExhibitFactory.FIGURE_INTERVAL_NOTE);
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE
            .withSentence(
                "Effects are on the {} scale.",
                models.getFirst().getContrastedQuantities().getFirst().scale().getLabel())
            .withSentence("{}", mainAnalysis.buildBayesFactorNote());
    ApaTable table =
        EXHIBITS.createTable(
            idPrefix + "-effects",
            "Effects on the " + topic,
            EffectTables.buildColumns(models.getFirst().getContrastedQuantities()),
            rows,
            note);
    Document document = mainAnalysis.document();
    document.addParagraph(
        "Each measure was compared between conditions with a separate model ({}; {}).",
        ExhibitFactory.formatReference(figures),
        table);
    List<StyledText> effectSentences = new ArrayList<>();
    for (AnalysisView measure : measures) {
      List<Contrast> contrasts = measure.getLeadingModel().getContrasts(Contrast.Kind.MAIN);
      if (contrasts.size() == 1) {
        effectSentences.add(
            StyledText.of(
                "*{},* {}. {}",
                measure.topic(),
                DisplayNames.formatEffect(contrasts.getFirst()),
                new ContrastSentenceBuilder(measure).describeInFull(contrasts.getFirst())));
      }
    }
    document.addList(DocumentBlock.ListStyle.PLAIN, "", effectSentences);
    mainAnalysis.addFigures(figures);
    mainAnalysis.addTable(table);
    document.addList(
        DocumentBlock.ListStyle.CAUTION,
        "",
        measures.stream()
            .flatMap(measure -> ReportWarnings.collectNotes(measure).stream())
            .distinct()
            .toList());
  }

  private static ApaTable buildScoreTable(
      AnalysisView mainAnalysis, List<Score> scores, String id, String title) {
    List<Cell> conditions =
        new ArrayList<>(ListTransforms.groupBy(scores, Score::condition).keySet());
    // Sort by the order of the model's cells, which follows the user-specified level order.
    List<Cell> order =
        mainAnalysis.getLeadingModel().getCells().stream()
            .map(cell -> cell.project(scores.getFirst().condition().factors()))
            .toList();
    conditions.sort(Comparator.comparingInt(order::indexOf));
    boolean usesWideFormat = conditions.size() <= MAX_CONDITION_COLUMNS;
    List<ApaColumn> columns =
        new ArrayList<>(List.of(ApaColumn.ofText(usesWideFormat ? "Measure" : "Condition")));
    for (String spanner :
        usesWideFormat
            ? conditions.stream().map(DisplayNames::formatLevels).toList()
            : List.of("")) {
      columns.add(ApaColumn.ofNumbers(StyledText.of("*n*")).withSpanner(spanner));
      columns.add(ApaColumn.ofNumbers(StyledText.of("*M* (*SD*)")).withSpanner(spanner));
    }
    List<ApaRow> rows = new ArrayList<>();
    ListTransforms.groupBy(scores, Score::label)
        .forEach((label, values) -> {
          Map<Cell, List<Score>> byCondition = ListTransforms.groupBy(values, Score::condition);
          List<String> wideRow = new ArrayList<>(List.of(label));
          List<ApaRow> longRows = new ArrayList<>(List.of(ApaRow.ofHeading(label)));
          for (Cell condition : conditions) {
            List<String> cells =
                formatDescriptiveStatistics(byCondition.getOrDefault(condition, List.of()));
            wideRow.addAll(cells);
            longRows.add(
                ApaRow.of(DisplayNames.formatLevels(condition), cells.getFirst(), cells.get(1)));
          }
          rows.addAll(usesWideFormat ? List.of(ApaRow.of(wideRow)) : longRows);
        });
    StyledText note =
        StyledText.of("Observed means and standard deviations of the *n* values that are defined.");
    return EXHIBITS.createTable(id, title, columns, rows, note);
  }

  private static List<String> formatDescriptiveStatistics(List<Score> scores) {
    DescriptiveSummary summary = DescriptiveSummary.of(scores.stream().mapToDouble(Score::value));
    int decimalCount = summary.mean() >= 100 ? 0 : summary.mean() >= 10 ? 1 : 2;
    String sd =
        summary.count() < 2 ? "" : " (" + ApaFormat.formatNumber(summary.sd(), decimalCount) + ")";
    return List.of(
        ApaFormat.formatNumber(summary.count(), 0),
        ApaFormat.formatNumber(summary.mean(), decimalCount) + sd);
  }

  private static StyledText describeUndefinedScores(List<Score> scores) {
    List<Score> missing = scores.stream().filter(score -> Double.isNaN(score.value())).toList();
    return missing.isEmpty()
        ? StyledText.EMPTY
        : StyledText.of(
            "It omits {} that could not be computed ({}).",
            DisplayNames.formatCount(missing.size(), "value"),
            listReasons(missing));
  }
}
