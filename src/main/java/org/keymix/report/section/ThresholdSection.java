package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.keymix.model.Cell;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Threshold;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.Chart;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** Writes the error rates of conventional pause thresholds under the fitted mixture. */
public final class ThresholdSection {
  private ThresholdSection() {}

  public static void writeSection(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    Map<String, List<Threshold>> thresholdsByLocation =
        ListTransforms.groupBy(
            model.getResult().thresholds().stream()
                .filter(t -> hasHesitationComponent(model, t))
                .toList(),
            t -> t.location().isEmpty() ? DisplayNames.ALL_INTERVALS_LABEL : t.location());
    if (thresholdsByLocation.isEmpty()) {
      return;
    }
    analysisView.addSection("Pause thresholds");
    List<ApaRow> rows = new ArrayList<>();
    thresholdsByLocation.forEach((location, thresholds) -> {
      rows.add(ApaRow.ofHeading(location));
      for (Threshold t : thresholds) {
        rows.add(
            ApaRow.of(
                formatThreshold(t),
                ApaFormat.PERCENT.formatValue(t.pauses()),
                formatErrorRate(model, t, t.missed()),
                formatErrorRate(model, t, t.falseAlarms())));
      }
    });
    ApaTable table =
        analysisView
            .exhibits()
            .createTable(
                "thresholds-table",
                "Pause Thresholds Against the Mixture",
                List.of(
                    ApaColumn.ofText("Threshold"),
                    ApaColumn.ofNumbers("Intervals counted as pauses"),
                    ApaColumn.ofNumbers("Hesitations missed"),
                    ApaColumn.ofNumbers("Fluent intervals counted as pauses")),
                rows,
                ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
                    "A pause is an interval at least as long as the threshold."));
    List<Figure> figures = buildFigures(analysisView, thresholdsByLocation);
    analysisView
        .document()
        .addParagraph(
            "Much research counts an interval as a pause when it passes a fixed threshold. A high"
                + " threshold misses short hesitations, and a low one counts fluent intervals as pauses ({};"
                + " {}). {}",
            ExhibitFactory.formatReference(figures),
            table,
            describeErrorRates(analysisView).orElse(StyledText.EMPTY));
    analysisView.addFigures(figures);
    analysisView.addTable(table);
  }

  static Optional<StyledText> describeErrorRates(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    List<Threshold> overall = new ArrayList<>(model.getResult().thresholds());
    overall.removeIf(t -> !t.location().isEmpty() || Double.isNaN(t.missed().mean()));
    if (overall.isEmpty()) {
      return Optional.empty();
    }
    Threshold minThreshold = overall.getFirst();
    Threshold maxThreshold = overall.getLast();
    return Optional.of(
        StyledText.of(
            "By this model, a pause threshold of {} would have missed {} of the hesitations. One of"
                + " {} would have missed {}, and counted {} of the fluent intervals as pauses.",
            formatThreshold(maxThreshold),
            formatErrorRate(model, maxThreshold, maxThreshold.missed()),
            formatThreshold(minThreshold),
            formatErrorRate(model, minThreshold, minThreshold.missed()),
            formatErrorRate(model, minThreshold, minThreshold.falseAlarms())));
  }

  private static StyledText formatErrorRate(ModelView model, Threshold threshold, Estimate rate) {

    boolean weaklyIdentified =
        model.getSingleComponentCells().stream().anyMatch(cell -> appliesToCell(threshold, cell));
    return Double.isNaN(rate.mean())
        ? StyledText.ofPlain(ApaFormat.MISSING_VALUE)
        : StyledText.concatParts(
            ApaFormat.PERCENT.formatEstimate(rate), model.getMarkers(weaklyIdentified));
  }

  /**
   * False if all cells of {@code threshold} are fluent-only, as in tapping: the miss rate is then
   * undefined.
   */
  private static boolean hasHesitationComponent(ModelView model, Threshold threshold) {
    return model.getCells().stream()
        .anyMatch(cell ->
            appliesToCell(threshold, cell)
                && model.findEstimate(DisplayQuantity.HESITATION, cell).isPresent());
  }

  private static boolean appliesToCell(Threshold threshold, Cell cell) {
    return threshold.location().isEmpty() || cell.levels().contains(threshold.location());
  }

  private static String formatThreshold(Threshold threshold) {
    return ApaFormat.formatNumber(threshold.ms(), 0) + " ms";
  }

  private static List<Figure> buildFigures(
      AnalysisView analysisView, Map<String, List<Threshold>> thresholdsByLocation) {
    List<String> plottedLocations = new ArrayList<>(thresholdsByLocation.keySet());
    if (plottedLocations.size() > 1) {
      plottedLocations.remove(DisplayNames.ALL_INTERVALS_LABEL);
    }
    List<Chart> charts = new ArrayList<>();
    for (List<String> page :
        ListTransforms.splitIntoPages(plottedLocations, SeriesStyle.MAX_SERIES_COUNT)) {
      List<Layer> missed = new ArrayList<>();
      List<Layer> falseAlarms = new ArrayList<>();
      double[] thresholdsMs = {};
      for (String location : page) {
        List<Threshold> rows = thresholdsByLocation.getOrDefault(location, List.of());
        thresholdsMs = rows.stream().mapToDouble(Threshold::ms).toArray();
        SeriesStyle style = SeriesStyle.ofSeries(page.indexOf(location));
        missed.addAll(
            buildCurveLayers(
                location, style, thresholdsMs, rows.stream().map(Threshold::missed).toList()));
        falseAlarms.addAll(
            buildCurveLayers(
                location, style, thresholdsMs, rows.stream().map(Threshold::falseAlarms).toList()));
      }
      Axis xAxis =
          Axis.of("Pause threshold (ms, log scale)", Axis.AxisKind.LOG).withTicks(thresholdsMs);
      Axis yAxis = Axis.of("", Axis.AxisKind.PERCENT).withIncludedValues(0, 1);
      List<ChartPanel> panels =
          List.of(
              ChartPanel.of("Hesitations missed", xAxis, yAxis, missed),
              ChartPanel.of("Fluent intervals counted as pauses", xAxis, yAxis, falseAlarms));
      charts.add(Chart.of(panels, 2, 130));
    }
    String title = "Error Rates of Pause Thresholds";
    return analysisView
        .exhibits()
        .createFigures(
            "thresholds",
            title,
            charts,
            List.of(analysisView.getLeadingModel()),
            CellExhibits.buildDotPlotNote(List.of(analysisView.getLeadingModel())));
  }

  private static List<Layer> buildCurveLayers(
      String name, SeriesStyle style, double[] x, List<Estimate> rates) {
    List<Layer.LayerPoint> points = new ArrayList<>();
    for (int i = 0; i < x.length; i++) {
      Estimate estimate = rates.get(i);
      points.add(
          new Layer.LayerPoint("", x[i], estimate.mean(), estimate.lower(), estimate.upper()));
    }
    double[] y = rates.stream().mapToDouble(Estimate::mean).toArray();
    return List.of(Layer.ofLines(name, style, x, y), Layer.ofPoints(name, style, points));
  }
}
