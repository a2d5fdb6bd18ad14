package org.keymix.report.section;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.keymix.math.DescriptiveSummary;
import org.keymix.model.Cell;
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
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.Reduction;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Writes the section on the design, the data reduction and the observed intervals. */
public final class DataSection {
  private static final Pattern TRIMMING_LIMIT_PATTERN = Pattern.compile("\\d+(\\.\\d+)?(?= ms)");

  private DataSection() {}

  public static void writeSection(AnalysisView analysisView) {
    analysisView.addSection("Data");
    Design design = analysisView.analysis().design();
    Reduction reduction = analysisView.analysis().reduction();
    ApaTable cellSizeTable =
        buildCellSizeTable(
            analysisView, design, reduction == null ? List.of() : reduction.sampled());
    analysisView
        .document()
        .addParagraph(
            StyledText.of("The analysis used {}.", describeSampleSize(analysisView.analysis()))
                .withSentence("{}", describeFactors(design))
                .withSentence("{} gives the amount of data in each cell.", cellSizeTable));
    if (!analysisView.isMain()) {
      analysisView
          .document()
          .addList(DocumentBlock.ListStyle.PLAIN, "", ReportWarnings.collectNotes(analysisView));
    }
    analysisView.addTable(cellSizeTable);
    if (reduction != null) {
      writeReduction(analysisView, reduction);
    }
    List<Figure> densities = DensityFigures.buildObservedFigures(analysisView);
    if (!densities.isEmpty()) {
      analysisView
          .document()
          .addParagraph(
              "The distribution of the retained intervals is shown in {}.",
              ExhibitFactory.formatReference(densities));
      analysisView.addFigures(densities);
    }
  }

  /** Returns a phrase such as "39,672 intervals from 39 writers in 78 sessions". */
  public static String describeSampleSize(Analysis analysis) {
    Design design = analysis.design();
    return Phrases.formatCount(design.rows(), analysis.reduction() == null ? "row" : "interval")
        + (design.participants() == 0
            ? ""
            : " from " + Phrases.formatCount(design.participants(), "writer"))
        + (design.sessions() == 0
            ? ""
            : " in " + Phrases.formatCount(design.sessions(), "session"));
  }

  public static StyledText describeFactors(Design design) {
    List<String> factors = new ArrayList<>();
    for (Design.Variable factor : design.factors()) {
      String factorType = factor.withinParticipants() ? "; within writers" : "; between writers";
      String levels = DisplayNames.formatTruncatedList(factor.levels(), ", ");
      factors.add(
          factor.name() + " (" + levels + (design.participants() > 1 ? factorType : "") + ")");
    }
    return factors.isEmpty()
        ? StyledText.EMPTY
        : StyledText.of(
            factors.size() == 1 ? "The only factor was {}." : "The design crossed {}.",
            StyledText.joinWithConjunction(factors));
  }

  private static ApaTable buildCellSizeTable(
      AnalysisView analysisView, Design design, List<Reduction.Sampled> sampled) {
    boolean hasMultipleParticipants = design.participants() > 1;
    List<ApaColumn> columns = new ArrayList<>();
    columns.add(
        ApaColumn.ofText(
            DisplayNames.formatFactorHeading(
                design.factors().stream().map(Design.Variable::name).toList())));
    columns.add(ApaColumn.ofNumbers(analysisView.isIntervalAnalysis() ? "Intervals" : "Rows"));
    if (hasMultipleParticipants) {
      columns.add(ApaColumn.ofNumbers("Writers"));
      for (StyledText header :
          List.of(StyledText.of("*M*"), StyledText.of("*SD*"), StyledText.of("Range"))) {
        columns.add(ApaColumn.ofNumbers(header).withSpanner("Per writer"));
      }
    }
    if (!sampled.isEmpty()) {
      columns.add(ApaColumn.ofNumbers(StyledText.of("% sampled (*SE*)")));
    }
    Map<Cell, String> sampledPercentByCell = new HashMap<>();
    sampled.forEach(
        sample -> sampledPercentByCell.put(sample.cell(), formatPercent(sample.percent())));
    var sizes = ListTransforms.groupBy(design.sizes(), Design.ParticipantSize::cell);
    List<ApaRow> rows = new ArrayList<>();
    for (Design.CellSize cell : design.cells()) {
      List<String> row =
          new ArrayList<>(
              List.of(
                  DisplayNames.formatCell(cell.cell()), ApaFormat.formatNumber(cell.rows(), 0)));
      if (hasMultipleParticipants) {
        DescriptiveSummary rowCountSummary =
            DescriptiveSummary.of(
                sizes.getOrDefault(cell.cell(), List.of()).stream()
                    .mapToDouble(Design.ParticipantSize::rows));
        row.add(ApaFormat.formatNumber(cell.participants(), 0));
        row.add(ApaFormat.formatNumber(rowCountSummary.mean(), 1));
        row.add(ApaFormat.formatNumber(rowCountSummary.sd(), 1));
        row.add(
            ApaFormat.formatNumber(rowCountSummary.min(), 0)
                + "–"
                + ApaFormat.formatNumber(rowCountSummary.max(), 0));
      }
      if (!sampled.isEmpty()) {
        row.add(sampledPercentByCell.getOrDefault(cell.cell(), ApaFormat.MISSING_VALUE));
      }
      rows.add(ApaRow.of(row));
    }
    return analysisView
        .exhibits()
        .createTable("design", "Data Analysed in Each Cell", columns, rows, StyledText.EMPTY);
  }

  public static List<ApaRow> buildReductionRows(Reduction reduction) {
    List<ApaRow> rows = new ArrayList<>();
    int remainingRowCount = reduction.rowsRead();
    rows.add(ApaRow.of("Read", "", "", "", ApaFormat.formatNumber(remainingRowCount, 0)));
    for (Reduction.Step step : reduction.steps()) {
      remainingRowCount -= step.removed();
      rows.add(
          ApaRow.of(
              DisplayNames.capitaliseFirst(formatStepName(step)),
              ApaFormat.formatNumber(step.removed(), 0),
              formatPercent(step.percent()),
              ApaFormat.formatNumber(step.participantsRemoved().size(), 0),
              ApaFormat.formatNumber(remainingRowCount, 0)));
    }
    return rows;
  }

  public static ApaTable buildReductionTable(
      ExhibitFactory exhibits, String title, List<ApaRow> rows) {
    return exhibits.createTable(
        "reduction",
        title,
        List.of(
            ApaColumn.ofText("Step"),
            ApaColumn.ofNumbers("Intervals").withSpanner("Removed"),
            ApaColumn.ofNumbers(StyledText.of("% (*SE*)")).withSpanner("Removed"),
            ApaColumn.ofNumbers("Writers").withSpanner("Removed"),
            ApaColumn.ofNumbers("Intervals remaining")),
        rows,
        StyledText.of(
            "Percentages are of the intervals that reached the step, and both trimming limits count as one step. Each is the mean of the writers’ percentages, with its standard error between writers."));
  }

  private static void writeReduction(AnalysisView analysisView, Reduction reduction) {
    ApaTable table =
        buildReductionTable(
            analysisView.exhibits(), "Data Reduction", buildReductionRows(reduction));
    StyledText text =
        StyledText.of(
            "Of the {} read, {} were retained ({}).",
            Phrases.formatCount(reduction.rowsRead(), "interval"),
            ApaFormat.formatNumber(reduction.rowsKept(), 0),
            table);
    for (Reduction.Step step : reduction.steps()) {
      if (!step.participantsRemoved().isEmpty()) {
        text =
            text.withSentence(
                "The step “{}” removed {} ({}).",
                formatStepName(step),
                Phrases.formatCount(step.participantsRemoved().size(), "writer"),
                DisplayNames.formatTruncatedList(step.participantsRemoved()));
      }
    }
    analysisView.document().addParagraph(text);
    analysisView.addTable(table);
  }

  /** Returns the name of {@code step} with its trimming limit in APA style. */
  static String formatStepName(Reduction.Step step) {
    return TRIMMING_LIMIT_PATTERN
        .matcher(step.name())
        .replaceAll(ms -> ApaFormat.formatExact(Double.parseDouble(ms.group())));
  }

  public static String formatPercent(Reduction.Percent percent) {
    String mean = ApaFormat.formatNumber(percent.mean(), 2);
    return Double.isNaN(percent.se())
        ? mean
        : mean + " (" + ApaFormat.formatNumber(percent.se(), 2) + ")";
  }
}
