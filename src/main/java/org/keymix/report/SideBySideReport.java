package org.keymix.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.keymix.model.Cell;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.content.EffectTables;
import org.keymix.report.content.EstimateNarrator;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.DotPlotBuilder;
import org.keymix.report.figure.Layer;
import org.keymix.report.section.ComparisonSection;
import org.keymix.report.section.CrossStudySummary;
import org.keymix.report.section.DataSection;
import org.keymix.report.section.ReportWarnings;
import org.keymix.report.section.RobustnessSection;
import org.keymix.report.section.StudyDifferencesSection;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.FacetAssignment;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.Option;
import org.keymix.study.Reduction;
import org.keymix.study.SideBySide;
import org.keymix.study.export.DisplayOrder;

/** Builds the report of {@code compare} from the main analyses of fitted studies. */
final class SideBySideReport {
  private static final ExhibitFactory EXHIBITS = new ExhibitFactory("", "");

  /** A study, whose leading {@code model} is labelled with the study name. */
  private record ComparedStudy(
      String name, String source, AnalysisView analysisView, ModelView model) {}

  private final SideBySide input;
  private final Document document;
  private final List<ComparedStudy> studies = new ArrayList<>();
  private final List<ModelView> models;
  private final AnalysisView firstAnalysis;

  private SideBySideReport(SideBySide input) {
    this.input = input;
    List<String> names = input.studies().stream().map(SideBySide.Named::name).toList();
    document =
        new Document(
            "Analyses side by side", StyledText.ofPlain(DisplayNames.formatTruncatedList(names)));
    // Bayes factors are comparable only if all studies use the same prior convention.
    boolean usesUnitPrior =
        input.studies().stream().allMatch(study -> study.results().settings().get(Option.BF_UNIT));
    for (SideBySide.Named study : input.studies()) {
      Analysis mainAnalysis = DisplayOrder.sortResults(study.results()).main();
      List<String> customContrasts = study.results().listCustomContrasts(mainAnalysis);
      studies.add(
          new ComparedStudy(
              study.name(),
              DisplayNames.listLogFormats(study.results().sources()),
              AnalysisView.of(document, mainAnalysis, true, usesUnitPrior, customContrasts),
              new ModelView(
                  mainAnalysis,
                  mainAnalysis.leading(),
                  study.name(),
                  usesUnitPrior,
                  customContrasts)));
    }
    models = studies.stream().map(ComparedStudy::model).toList();
    firstAnalysis = studies.getFirst().analysisView();
  }

  static Document buildDocument(SideBySide input) {
    SideBySideReport report = new SideBySideReport(input);
    report.writeFindings();
    report.writeOverview();
    report.writeModelComparison();
    report.writeCellEstimates();
    report.writeEffects("Location", "location-effects", CrossStudySummary::isLocationEffect);
    report.writeEffects(
        "Other", "other-effects", contrast -> !CrossStudySummary.isLocationEffect(contrast));
    new StudyDifferencesSection(report.firstAnalysis, report.models, input).writeSection();
    return report.document;
  }

  private void writeFindings() {
    document.addSection("Findings");
    List<StyledText> findings =
        new ArrayList<>(
            CrossStudySummary.summariseModelComparisons(
                studies.stream().map(ComparedStudy::analysisView).toList(), models));
    findings.addAll(CrossStudySummary.summariseLocationEffects(models));
    List<StyledText> warnings = new ArrayList<>();
    for (ComparedStudy study : studies) {
      List<StyledText> studyWarnings =
          new ArrayList<>(ReportWarnings.collectConvergenceWarnings(List.of(study.analysisView())));
      studyWarnings.addAll(ReportWarnings.checkSecondComponent(study.model()));
      studyWarnings.addAll(ReportWarnings.checkRandomSlopes(study.analysisView()));
      studyWarnings.addAll(ReportWarnings.checkSamplingPrecision(study.model()));
      if (RobustnessSection.dependsOnTrimming(study.analysisView())) {
        studyWarnings.add(
            StyledText.ofPlain(
                "Some results depend on how the trimming is modelled. See the report of that study."));
      }
      studyWarnings.forEach(
          warning -> warnings.add(StyledText.of("{}: {}", study.name(), warning)));
    }
    findings.addAll(0, new StudyDifferencesSection(firstAnalysis, models, input).collectFindings());
    input.notes().forEach(note -> warnings.add(StyledText.ofOperatorNote(note)));
    document.addList(DocumentBlock.ListStyle.FINDINGS, "What the data show", findings);
    document.addList(DocumentBlock.ListStyle.CAUTION, "Warnings", warnings);
    document.addParagraph(
        EffectTables.describeProportionalSlowdown(firstAnalysis.getLeadingModel()));
  }

  private void writeOverview() {
    document.addSection("Data sets");
    List<ApaRow> rows = new ArrayList<>();
    for (ComparedStudy study : studies) {
      Design design = study.analysisView().analysis().design();
      Reduction reduction = study.analysisView().analysis().reduction();
      rows.add(
          ApaRow.of(
              study.name(),
              study.source().isEmpty() ? "Table" : study.source(),
              String.join(" × ", study.model().getFactors()),
              study.analysisView().getLeadingModel().getMarkedName(),
              design.participants() == 0
                  ? ApaFormat.MISSING_VALUE
                  : ApaFormat.formatNumber(design.participants(), 0),
              reduction == null
                  ? ApaFormat.MISSING_VALUE
                  : ApaFormat.formatNumber(reduction.rowsRead(), 0),
              ApaFormat.formatNumber(reduction == null ? design.rows() : reduction.rowsKept(), 0)));
    }
    List<ApaColumn> columns =
        List.of(
            ApaColumn.ofText("Data set"),
            ApaColumn.ofText("Input"),
            ApaColumn.ofText("Design"),
            ApaColumn.ofText("Leading model"),
            ApaColumn.ofNumbers("Writers"),
            ApaColumn.ofNumbers("Read").withSpanner("Intervals"),
            ApaColumn.ofNumbers("Retained").withSpanner("Intervals"));
    ApaTable table =
        EXHIBITS.createTable("data-sets", "The Data Sets", columns, rows, StyledText.EMPTY);
    ApaTable reductionTable = buildReductionTable();
    document.addParagraph(
        "{} describes the analyses, none of which was fitted again, and {} gives their exclusions.",
        table,
        reductionTable);
    document.addExhibit(table);
    firstAnalysis.addTable(reductionTable);
    writeSamplingTable();
  }

  private void writeSamplingTable() {
    List<ApaRow> rows = new ArrayList<>();
    for (ComparedStudy study : studies) {
      Reduction reduction = study.analysisView().analysis().reduction();
      if (reduction != null && !reduction.sampled().isEmpty()) {
        rows.add(ApaRow.ofHeading(study.name()));
        for (Reduction.Sampled sample : reduction.sampled()) {
          rows.add(
              ApaRow.of(
                  DisplayNames.formatCell(sample.cell()),
                  DataSection.formatPercent(sample.percent())));
        }
      }
    }
    if (!rows.isEmpty()) {
      ApaTable table =
          EXHIBITS.createTable(
              "sampled",
              "Intervals Sampled by Data Set",
              List.of(
                  ApaColumn.ofText("Cell"), ApaColumn.ofNumbers(StyledText.of("% sampled (*SE*)"))),
              rows,
              StyledText.ofPlain("The mean of the writers’ percentages, with its standard error."));
      document.addParagraph(
          "Where intervals were sampled, {} gives the percentage that was used.", table);
      firstAnalysis.addTable(table);
    }
  }

  private ApaTable buildReductionTable() {
    List<ApaRow> rows = new ArrayList<>();
    for (ComparedStudy study : studies) {
      Reduction reduction = study.analysisView().analysis().reduction();
      if (reduction != null) {
        rows.add(ApaRow.ofHeading(study.name()));
        rows.addAll(DataSection.buildReductionRows(reduction));
      }
    }
    return DataSection.buildReductionTable(EXHIBITS, "Data Reduction by Data Set", rows);
  }

  private void writeModelComparison() {
    List<ApaRow> rows = new ArrayList<>();
    for (ComparedStudy study : studies) {
      if (!study.analysisView().analysis().comparison().isEmpty()) {
        rows.add(ApaRow.ofHeading(study.name()));
        rows.addAll(ComparisonSection.buildRows(study.analysisView()));
      }
    }
    if (!rows.isEmpty()) {
      document.addSection("Model comparison");
      ApaTable table =
          EXHIBITS.createTable(
              "model-comparison",
              "Predictive Performance by Data Set",
              ComparisonSection.RANKING_COLUMNS,
              rows,
              ComparisonSection.RANKING_NOTE);
      document.addParagraph(
          "{} ranks the models within each data set. Values of elpd cannot be compared between"
              + " data sets.",
          table);
      document.addExhibit(table);
    }
  }

  private void writeCellEstimates() {
    document.addSection("Estimates");
    DotPlotBuilder plot = CellExhibits.createDotPlot(models);
    List<DisplayQuantity> quantities = getQuantities();
    List<ApaColumn> columns = new ArrayList<>(List.of(ApaColumn.ofText("Cell")));
    quantities.forEach(quantity -> columns.add(ApaColumn.ofNumbers(quantity.getHeading())));
    List<ApaRow> rows = new ArrayList<>();
    boolean sameCells = models.stream().map(ModelView::getCells).distinct().count() == 1;
    for (ModelView model : models) {
      rows.add(ApaRow.ofHeading(model.getMarkedName()));
      for (Cell cell : model.getCells()) {
        List<Object> cells = new ArrayList<>(List.of(DisplayNames.formatCell(cell)));
        quantities.forEach(quantity -> cells.add(model.formatEstimate(quantity, cell)));
        rows.add(ApaRow.of(cells));
        if (sameCells) {
          CellExhibits.addCellEstimates(
              plot, model, cell, DisplayNames.formatCell(cell), model.getDisplayName());
        } else {
          // The data sets have the same locations but different conditions.
          String condition =
              DisplayNames.formatLevels(
                  cell.project(FacetAssignment.getConditionFactors(cell.factors())));
          String row =
              condition.isEmpty()
                  ? model.getDisplayName()
                  : model.getDisplayName() + ", " + condition;
          String location =
              DisplayNames.formatCell(
                  cell.project(FacetAssignment.getLocationFactors(cell.factors())));
          CellExhibits.addCellEstimates(plot, model, cell, row, location);
        }
      }
    }
    String title = "Estimates Across Data Sets";
    List<Figure> figures =
        EXHIBITS.createFigures(
            "cell-estimates",
            title,
            plot.buildCharts(),
            models,
            CellExhibits.buildDotPlotNote(models));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
            "{}", CellExhibits.defineQuantities(firstAnalysis.getLeadingModel()));
    ApaTable table = EXHIBITS.createTable("cell-estimates-table", title, columns, rows, note);
    document.addParagraph(
        "The estimates of each data set’s leading model are shown in {} and listed in {}.",
        ExhibitFactory.formatReference(figures),
        table);
    document.addList(
        DocumentBlock.ListStyle.PLAIN,
        "",
        studies.stream()
            .map(s ->
                StyledText.of(
                    "**{}.** {}",
                    s.name(),
                    EstimateNarrator.createBrief(s.analysisView()).describeRanges()))
            .toList());
    firstAnalysis.addFigures(figures);
    firstAnalysis.addTable(table);
  }

  private List<DisplayQuantity> getQuantities() {
    return models.stream()
        .flatMap(model -> model.getContrastedQuantities().stream())
        .distinct()
        .toList();
  }

  private void writeEffects(String category, String id, Predicate<Contrast> contrastFilter) {
    List<DisplayQuantity> quantities = getQuantities();
    DotPlotBuilder plot = new DotPlotBuilder();
    for (DisplayQuantity quantity : quantities) {
      Axis axis = Axis.of("Difference (" + quantity.scale().getLabel() + ")", Axis.AxisKind.LINEAR);
      plot.addPanel(quantity.name(), axis, Layer.ofVerticalRule("", 0));
    }
    List<ApaRow> rows = new ArrayList<>();
    for (ModelView model : models) {
      List<Contrast> contrasts =
          model.getPrimaryContrasts().stream().filter(contrastFilter).toList();
      if (!contrasts.isEmpty()) {
        rows.add(ApaRow.ofHeading(model.getMarkedName()));
        rows.addAll(
            EffectTables.buildRows(model, quantities, contrasts, DisplayNames::formatContrast));
      }
      for (Contrast contrast : contrasts) {
        Estimate estimate = contrast.estimate();
        String panel = model.getQuantity(contrast).name();
        plot.addDot(
            panel,
            DisplayNames.formatContrast(contrast),
            model.getDisplayName(),
            estimate.mean(),
            estimate.lower(),
            estimate.upper());
      }
    }
    if (rows.isEmpty()) {
      return;
    }
    document.addSection(category + " effects");
    String title = category + " Effects by Data Set";
    List<Figure> figures =
        EXHIBITS.createFigures(
            id, title, plot.buildCharts(), models, CellExhibits.buildDotPlotNote(models));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence("{}", firstAnalysis.buildBayesFactorNote());
    ApaTable table =
        EXHIBITS.createTable(
            id + "-table", title, EffectTables.buildColumns(quantities), rows, note);
    document.addParagraph(
        "The effects are shown in {} and listed in {}, each averaged over the data set’s other"
            + " factors. That one data set gives evidence for an effect and another does not is in"
            + " itself no evidence that they differ.",
        ExhibitFactory.formatReference(figures),
        table);
    firstAnalysis.addFigures(figures);
    firstAnalysis.addTable(table);
  }
}
