package org.keymix.report.section;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.Diagnostics;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.RankHistogram;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.Chart;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** Writes the convergence diagnostics and the Pareto k diagnostics of the cross-validation. */
public final class DiagnosticsSection {
  private static final int MAX_RANK_PANELS = 6;

  private DiagnosticsSection() {}

  public static void writeSection(Document document, List<AnalysisView> analysisViews) {
    document.addSection("Diagnostics");
    AnalysisView mainAnalysis = analysisViews.getFirst();
    List<ModelView> allModels =
        analysisViews.stream()
            .flatMap(analysisView -> analysisView.getAllModels().stream())
            .toList();
    long unconvergedCount = allModels.stream().filter(model -> !model.hasConverged()).count();
    ApaTable table = buildConvergenceTable(analysisViews);
    document.addParagraph(
        "{} The effective sample size (ESS) is the number of independent draws that would give the same precision; the bulk ESS can exceed the number of draws, because successive draws tend to be negatively correlated. A divergence is a transition in which the sampler’s numerical integration failed. {} ({}).",
        mainAnalysis.getLeadingModel().getResult().convergence().chains() > 1
            ? "Each model was sampled by several independent chains. R-hat near 1 indicates that they agree."
            : "Each model was sampled by one chain only, so R-hat near 1 indicates only that its two halves agree.",
        unconvergedCount == 0
            ? (allModels.size() == 1
                ? "The model converged"
                : "All " + DisplayNames.formatNumber(allModels.size()) + " models converged")
            : DisplayNames.capitaliseFirst(DisplayNames.formatNumber(unconvergedCount))
                + " of the "
                + DisplayNames.formatCount(allModels.size(), "model")
                + " did not converge",
        table);
    document.addList(
        DocumentBlock.ListStyle.CAUTION,
        "",
        ReportWarnings.collectConvergenceWarnings(analysisViews));
    document.addExhibit(table);
    for (AnalysisView analysisView : analysisViews) {
      for (ModelView model : analysisView.getAllModels()) {
        if (model.equals(mainAnalysis.getLeadingModel()) || !model.hasConverged()) {
          writeRankPlots(analysisView, model);
        }
      }
    }
    analysisViews.stream()
        .filter(analysisView -> !analysisView.analysis().comparison().isEmpty())
        .forEach(DiagnosticsSection::writeParetoKTable);
    analysisViews.stream()
        .filter(analysisView -> analysisView.isMain() || analysisView.isIntervalAnalysis())
        .forEach(DiagnosticsSection::writeParameterTable);
  }

  private static ApaTable buildConvergenceTable(List<AnalysisView> analysisViews) {
    List<ApaRow> rows = new ArrayList<>();
    for (AnalysisView analysisView : analysisViews) {
      for (ModelView model : analysisView.getAllModels()) {
        Convergence convergence = model.getResult().convergence();
        rows.add(
            ApaRow.of(
                StyledText.concatParts(analysisView.getLinePrefix(), model.getMarkedName()),
                convergence.chains()
                    + " × "
                    + ApaFormat.formatNumber(convergence.drawsPerChain(), 0),
                ApaFormat.formatNumber(convergence.maxRhat(), 3),
                ApaFormat.formatNumber(convergence.minEssBulk(), 0),
                ApaFormat.formatNumber(convergence.minEssTail(), 0),
                ApaFormat.formatNumber(convergence.divergences(), 0)));
      }
    }
    return analysisViews
        .getFirst()
        .exhibits()
        .createTable(
            "convergence",
            "Convergence of the Models",
            List.of(
                ApaColumn.ofText("Model"),
                ApaColumn.ofNumbers("Chains × draws"),
                ApaColumn.ofNumbers("Maximum R-hat"),
                ApaColumn.ofNumbers("Bulk").withSpanner("Minimum ESS"),
                ApaColumn.ofNumbers("Tail").withSpanner("Minimum ESS"),
                ApaColumn.ofNumbers("Divergences")),
            rows,
            StyledText.of(
                "The maximum and minimum are taken over each model’s population parameters."));
  }

  private static String formatParameterName(String parameter, String level) {
    return level.isEmpty() ? parameter : parameter + " [" + level + "]";
  }

  private static void writeRankPlots(AnalysisView analysisView, ModelView model) {
    List<ParameterEstimate> byDescendingRhat = new ArrayList<>(model.getResult().parameters());
    byDescendingRhat.sort(Comparator.comparingDouble(parameter -> -parameter.diagnostics().rhat()));
    Axis xAxis =
        Axis.of("Rank among the draws of all chains", Axis.AxisKind.PERCENT)
            .withIncludedValues(0, 1);
    Axis yAxis =
        Axis.of("Proportion of the chain’s draws", Axis.AxisKind.PERCENT)
            .withIncludedValues(0, 0.1);
    List<ChartPanel> panels = new ArrayList<>();
    for (ParameterEstimate estimate :
        byDescendingRhat.subList(0, Math.min(MAX_RANK_PANELS, byDescendingRhat.size()))) {
      for (RankHistogram histogram : model.getResult().ranks()) {
        if (histogram.parameter().equals(estimate.parameter())
            && histogram.level().equals(estimate.level())) {
          panels.add(
              ChartPanel.of(
                  formatParameterName(estimate.parameter(), estimate.level()),
                  xAxis,
                  yAxis,
                  buildChainLayers(histogram.counts())));
        }
      }
    }
    if (panels.isEmpty()) {
      return;
    }
    boolean isLeading = model.equals(analysisView.getLeadingModel());
    Figure figure =
        analysisView
            .exhibits()
            .createFigures(
                isLeading ? "ranks" : "ranks-" + analysisView.getAllModels().indexOf(model),
                "Rank Plots: " + model.getDisplayName(),
                List.of(Chart.of(panels, 3, 66)),
                List.of(model),
                StyledText.of(
                    "The parameters with the largest R-hat. Well-mixed chains fluctuate around the"
                        + " same uniform rank distribution; a chain that rises at either end has explored values that"
                        + " the others have not."))
            .getFirst();
    if (isLeading && analysisView.isMain()) {
      analysisView
          .document()
          .addParagraph("{} shows how well the chains of {} mixed.", figure, model.getNounPhrase());
      analysisView.document().addExhibit(figure);
    } else {
      analysisView.document().addSupplementExhibit(figure);
    }
  }

  private static List<Layer> buildChainLayers(int[][] counts) {
    List<Layer> layers = new ArrayList<>();
    for (int chain = 0; chain < counts.length; chain++) {
      int binCount = counts[chain].length;
      double drawCount = Arrays.stream(counts[chain]).sum();
      double[] x = new double[binCount];
      Arrays.setAll(x, bin -> (bin + 0.5) / binCount);
      double[] y = Arrays.stream(counts[chain]).mapToDouble(count -> count / drawCount).toArray();
      String name = counts.length <= SeriesStyle.MAX_SERIES_COUNT ? "Chain " + (chain + 1) : "";
      layers.add(Layer.ofLines(name, SeriesStyle.ofSeries(chain), x, y));
    }
    return layers;
  }

  private static void writeParetoKTable(AnalysisView analysisView) {
    List<ApaRow> rows = new ArrayList<>();
    List<String> highKPhrases = new ArrayList<>();
    for (Comparison row : analysisView.analysis().comparison()) {
      ModelView model = analysisView.getModel(row.model());
      List<Object> cells = new ArrayList<>(List.of(model.getMarkedName()));
      int rowCount = row.paretoK().stream().mapToInt(Comparison.Bin::rows).sum();
      int aboveOneCount =
          row.paretoK().stream()
              .filter(bin -> bin.lower() >= 1)
              .mapToInt(Comparison.Bin::rows)
              .sum();
      cells.add(ApaFormat.formatNumber(row.paretoKThreshold(), 2));
      for (int count :
          new int[] {rowCount - row.highK(), row.highK() - aboveOneCount, aboveOneCount}) {
        cells.add(ApaFormat.formatNumber(count, 0));
      }
      rows.add(ApaRow.of(cells));
      if (row.highK() > 0) {
        highKPhrases.add(
            DisplayNames.formatCount(row.highK(), "interval") + " under " + model.getNounPhrase());
      }
    }
    ApaTable table =
        analysisView
            .exhibits()
            .createTable(
                "pareto-k",
                "Reliability of the Cross-Validation",
                List.of(
                    ApaColumn.ofText("Model"),
                    ApaColumn.ofNumbers("Threshold"),
                    ApaColumn.ofNumbers(StyledText.of("*k* ≤ threshold")).withSpanner("Reliable"),
                    ApaColumn.ofNumbers(StyledText.of("Threshold < *k* ≤ 1"))
                        .withSpanner("Unreliable"),
                    ApaColumn.ofNumbers(StyledText.of("*k* > 1")).withSpanner("Unreliable")),
                rows,
                StyledText.of(
                    "Numbers of intervals by their Pareto *k*. For *S* draws, the threshold is the smaller of 1 − 1/log~10~ *S* and 0.7."));
    analysisView
        .document()
        .addParagraph(
            "{} ({}). {}",
            analysisView.isMain()
                ? StyledText.of(
                    "Pareto *k* measures the influence of one interval on a model. Above a threshold, its contribution to"
                        + " the cross-validation is unreliable")
                : StyledText.of(
                    "The same check was made for the {}",
                    analysisView.getSentenceCaseTopic().toLowerCase(Locale.ROOT)),
            table,
            highKPhrases.isEmpty()
                ? StyledText.of("No interval was above the threshold.")
                : StyledText.of(
                    "It was above the threshold for {}.",
                    StyledText.joinWithConjunction(highKPhrases)));
    analysisView.addTable(table);
  }

  private static void writeParameterTable(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    List<ApaRow> rows = new ArrayList<>();
    ListTransforms.groupBy(model.getResult().parameters(), ParameterEstimate::parameter)
        .forEach((parameter, levels) -> {
          for (ParameterEstimate row : levels) {
            Diagnostics diagnostics = row.diagnostics();
            rows.add(
                ApaRow.of(
                    parameter,
                    row.level(),
                    StyledText.concatParts(
                        ApaFormat.EFFECT.formatEstimate(row.estimate()),
                        model.getConvergenceMarker()),
                    ApaFormat.formatNumber(diagnostics.rhat(), 3),
                    ApaFormat.formatNumber(diagnostics.essBulk(), 0),
                    ApaFormat.formatNumber(diagnostics.essTail(), 0)));
          }
        });
    analysisView
        .document()
        .addSupplementExhibit(
            analysisView
                .exhibits()
                .createTable(
                    "parameters",
                    "Population Parameters: " + model.getDisplayName(),
                    List.of(
                        ApaColumn.ofText("Parameter"),
                        ApaColumn.ofText("Level"),
                        ApaColumn.ofNumbers("Estimate"),
                        ApaColumn.ofNumbers("R-hat"),
                        ApaColumn.ofNumbers("Bulk").withSpanner("ESS"),
                        ApaColumn.ofNumbers("Tail").withSpanner("ESS")),
                    rows,
                    ExhibitFactory.TABLE_INTERVAL_NOTE.withOperatorNote(
                        "Names are those of parameters.csv.")));
  }
}
