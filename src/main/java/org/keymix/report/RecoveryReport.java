package org.keymix.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.report.content.DensityFigures;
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
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.Chart;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.DotPlotBuilder;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.section.ComparisonSection;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.Recovery;
import org.keymix.simulation.Recovery.DataSet;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/**
 * Writes the report of the check that each model recovers its parameters, and has the higher elpd
 * only on data simulated from it.
 */
public final class RecoveryReport {
  private static final ExhibitFactory EXHIBITS = new ExhibitFactory("", "");

  private RecoveryReport() {}

  public static void writeReport(Recovery recovery, Path outputDirectory, Workers workers) {
    Document document =
        new Document(
            "Parameter recovery",
            StyledText.of(
                "Two conditions of {} each, seed {}",
                Phrases.formatCount(recovery.rows(), "interval"),
                recovery.seed()));
    String warning = recovery.converged() ? "" : "A model did not converge: do not rely on it.";
    document.addSection("Findings");
    document.addList(
        DocumentBlock.ListStyle.FINDINGS,
        "Summary",
        summariseResults(recovery).stream().map(StyledText::ofPlain).toList());
    document.addSection("Data");
    document.addParagraph(
        "A mixture has more parameters than a unimodal model, so it might seem bound to fit better. To check, one data set was simulated from each, and both models were fitted to both. In the bimodal data the conditions differ only in the hesitation probability. In the unimodal data they differ in mean and *SD*.");
    document.addExhibit(
        new Figure(
            "simulated-data",
            "The Simulated Data",
            buildDataChart(recovery).withWarning(warning),
            StyledText.EMPTY));
    document.addSection("True and recovered values");
    document.addExhibit(
        new Figure(
            "recovery",
            "Each Model Fitted to Data Simulated From It",
            buildErrorChart(recovery).withWarning(warning),
            ExhibitFactory.FIGURE_INTERVAL_NOTE));
    document.addExhibit(buildEstimateTable(recovery));
    document.addSection("Model comparison");
    document.addExhibit(buildComparisonTable(recovery));
    DocumentWriter.writeDocument(document, outputDirectory, workers, Monitor.SILENT);
  }

  /** Returns two sentences per data set. */
  public static List<String> summariseResults(Recovery recovery) {
    List<String> lines = new ArrayList<>();
    for (DataSet dataSet : recovery.dataSets()) {
      Recovery.Fitted generatingFit = findGeneratingModelFit(dataSet);
      long coveredCount =
          generatingFit.parameters().stream()
              .filter(p -> p.estimate().covers(dataSet.truth(generatingFit, p)))
              .count();
      Comparison secondBest = dataSet.comparison().get(1);

      lines.add(
          "%s data: %s of the %s true values lie inside the 95%% intervals of the model %s. The model %s has the higher elpd, by %s (SE %s)%s.%s"
              .formatted(
                  DisplayNames.capitaliseFirst(dataSet.name()),
                  coveredCount,
                  generatingFit.parameters().size(),
                  generatingFit.model(),
                  dataSet.comparison().getFirst().model(),
                  ApaFormat.formatNumber(-secondBest.elpdDiff(), 1),
                  ApaFormat.formatNumber(secondBest.seDiff(), 1),
                  ComparisonSection.isClearlyWorse(secondBest)
                      ? ""
                      : ", which is too small to distinguish the models",
                  haveAllFitsConverged(dataSet)
                      ? ""
                      : " † A model did not converge: do not rely on these numbers."));
    }
    return lines;
  }

  private static Recovery.Fitted findGeneratingModelFit(DataSet dataSet) {
    return dataSet.fits().stream()
        .filter(fit -> fit.model().equals(dataSet.model()))
        .findFirst()
        .orElseThrow();
  }

  private static Chart buildDataChart(Recovery recovery) {
    List<ChartPanel> panels = new ArrayList<>();
    for (DataSet dataSet : recovery.dataSets()) {
      PredictiveCheck check = findGeneratingModelFit(dataSet).predictive();
      List<Layer> layers = new ArrayList<>();
      for (PredictiveCheck.Panel cell : check.cells()) {
        double[] y = ListTransforms.toRoundedDoubles(cell.observed());
        layers.add(
            Layer.ofLines(
                "Condition " + cell.cell().label(),
                SeriesStyle.ofSeries(layers.size()),
                check.x(),
                y));
      }
      panels.add(
          ChartPanel.of(
              DisplayNames.capitaliseFirst(dataSet.name()) + " data",
              DensityFigures.TIME_AXIS,
              DensityFigures.DENSITY_AXIS,
              layers));
    }
    return Chart.of(panels, 2, 120);
  }

  /** Plots estimate minus true value, so that parameters from 0.25 to 6 can share one axis. */
  private static Chart buildErrorChart(Recovery recovery) {
    DotPlotBuilder plot = new DotPlotBuilder();
    plot.addPanel(
        "",
        Axis.of("Estimate minus true value", Axis.AxisKind.LINEAR),
        Layer.ofVerticalRule("True value", 0));
    for (DataSet dataSet : recovery.dataSets()) {
      for (ParameterEstimate p : findGeneratingModelFit(dataSet).parameters()) {
        double truth = dataSet.truth(findGeneratingModelFit(dataSet), p);
        Estimate estimate = p.estimate();
        String row =
            "%s: %s = %s"
                .formatted(
                    dataSet.name(), formatParameterName(p), ApaFormat.EFFECT.formatValue(truth));
        plot.addDot(
            "",
            row,
            "Recovered",
            estimate.mean() - truth,
            estimate.lower() - truth,
            estimate.upper() - truth);
      }
    }
    return plot.buildCharts().getFirst();
  }

  private static ApaTable buildEstimateTable(Recovery recovery) {
    List<ApaRow> rows = new ArrayList<>();
    for (int modelIndex = 0; modelIndex < recovery.dataSets().size(); modelIndex++) {
      DataSet source = recovery.dataSets().get(modelIndex);
      Recovery.Fitted generatingFit = source.fits().get(modelIndex);
      rows.add(ApaRow.ofHeading("Model " + generatingFit.model()));
      for (int i = 0; i < generatingFit.parameters().size(); i++) {
        ParameterEstimate parameter = generatingFit.parameters().get(i);
        List<Object> cells =
            new ArrayList<>(
                List.of(
                    formatParameterName(parameter),
                    ApaFormat.EFFECT.formatValue(source.truth(generatingFit, parameter))));
        for (DataSet dataSet : recovery.dataSets()) {
          Recovery.Fitted fit = dataSet.fits().get(modelIndex);
          cells.add(
              StyledText.concatParts(
                  ApaFormat.EFFECT.formatEstimate(fit.parameters().get(i).estimate()),
                  getConvergenceMarker(fit)));
        }
        rows.add(ApaRow.of(cells));
      }
    }
    return EXHIBITS.createTable(
        "recovery-table",
        "True and Recovered Values",
        List.of(
            ApaColumn.ofText("Parameter"),
            ApaColumn.ofNumbers("True value"),
            ApaColumn.ofNumbers("Bimodal data"),
            ApaColumn.ofNumbers("Unimodal data")),
        rows,
        ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
            "A true value applies to the data simulated from that model. The true thetas are the logits of .10 and .40."));
  }

  private static ApaTable buildComparisonTable(Recovery recovery) {
    List<ApaRow> rows = new ArrayList<>();
    for (DataSet dataSet : recovery.dataSets()) {
      rows.add(ApaRow.ofHeading(DisplayNames.capitaliseFirst(dataSet.name()) + " data"));
      for (Recovery.Fitted fit : dataSet.fits()) {
        Comparison comparison = dataSet.comparison(fit);
        StyledText marker = getConvergenceMarker(fit);
        rows.add(
            ComparisonSection.buildRow(
                StyledText.concatParts(fit.model(), marker),
                comparison,
                comparison.equals(dataSet.comparison().getFirst()),
                marker,
                NoteMarker.UNCONVERGED.formatIf(!haveAllFitsConverged(dataSet))));
      }
    }
    int highKCount =
        recovery.dataSets().stream()
            .flatMap(dataSet -> dataSet.comparison().stream())
            .mapToInt(Comparison::highK)
            .sum();
    StyledText note =
        ComparisonSection.NOTE.withSentence(
            "Pareto *k* was above its threshold for {}.",
            DisplayNames.formatCount(highKCount, "interval"));
    return EXHIBITS.createTable(
        "comparison-table", "Model Comparison by PSIS-LOO", ComparisonSection.COLUMNS, rows, note);
  }

  private static boolean haveAllFitsConverged(DataSet dataSet) {
    return dataSet.fits().stream().allMatch(fit -> fit.convergence().converged());
  }

  private static String formatParameterName(ParameterEstimate p) {
    return p.parameter() + (p.level().isEmpty() ? "" : ", condition " + p.level());
  }

  private static StyledText getConvergenceMarker(Recovery.Fitted fit) {
    return NoteMarker.UNCONVERGED.formatIf(!fit.convergence().converged());
  }
}
