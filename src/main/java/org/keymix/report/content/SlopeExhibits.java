package org.keymix.report.content;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Gatherers;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Prediction;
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
import org.keymix.report.view.FacetAssignment;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** Builds the tables of slopes, and the figures of predictions over a covariate's range. */
public final class SlopeExhibits {
  private static final int MAX_FACETS_PER_CHART = 5;
  private static final double PANEL_HEIGHT = 80;

  private SlopeExhibits() {}

  /** Returns whether {@code contrast} belongs in a table of slopes and not in one of effects. */
  public static boolean isTabulated(Contrast contrast) {
    return !contrast.covariate().isEmpty() && contrast.kind() != Contrast.Kind.OWN;
  }

  /** Builds one row per contrast, grouped by covariate and quantity. */
  public static ApaTable buildTable(
      AnalysisView analysisView, List<Contrast> contrasts, String id, String title) {
    ModelView model = analysisView.getLeadingModel();
    List<ApaRow> rows = new ArrayList<>();
    for (List<Contrast> group : groupByCovariateAndQuantity(contrasts)) {
      Contrast first = group.getFirst();
      rows.add(
          ApaRow.ofHeading(
              "%s on %s (SD = %s)"
                  .formatted(
                      formatQuantityHeading(model.getQuantity(first)),
                      first.covariate(),
                      formatCovariateSd(model, first))));
      for (Contrast contrast : group) {
        List<Object> cells =
            new ArrayList<>(List.of(formatRowLabel(contrast), formatPerSd(model, contrast)));
        cells.addAll(model.formatContrastColumns(contrast));
        rows.add(ApaRow.of(cells));
      }
    }
    List<ApaColumn> columns =
        List.of(
            ApaColumn.ofText("Slope"),
            ApaColumn.ofNumbers(StyledText.of("Per *SD*")),
            ApaColumn.ofNumbers("Per unit"),
            ApaColumn.ofNumbers(DisplayNames.BAYES_FACTOR_SYMBOL));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE
            .withSentence(
                "Factors that a row does not name are averaged over, and the *SD* is that of the fitted rows.")
            .withSentence("{}", analysisView.buildBayesFactorNote());
    return analysisView.exhibits().createTable(id, title, columns, rows, note);
  }

  /** Contrasts of delta are differences of it, but its slopes are on its log. */
  private static String formatQuantityHeading(DisplayQuantity quantity) {
    return quantity.equals(DisplayQuantity.SLOWDOWN)
        ? quantity.getEffectName() + " (log δ)"
        : quantity.getEffectHeading();
  }

  static List<List<Contrast>> groupByCovariateAndQuantity(List<Contrast> contrasts) {
    return ListTransforms.groupBy(contrasts, Contrast::covariate).values().stream()
        .flatMap(group -> ListTransforms.groupBy(group, Contrast::quantity).values().stream())
        .toList();
  }

  public static StyledText formatPerSd(ModelView model, Contrast contrast) {
    return StyledText.concatParts(
        ApaFormat.SLOPE.formatEstimate(scalePerSd(model, contrast)), model.getMarkers(contrast));
  }

  static Estimate scalePerSd(ModelView model, Contrast contrast) {
    return contrast.estimate().scaleBy(model.getResult().getCovariateSd(contrast));
  }

  static String formatCovariateSd(ModelView model, Contrast contrast) {
    return ApaFormat.formatExact(
        new BigDecimal(model.getResult().getCovariateSd(contrast), new MathContext(3))
            .doubleValue());
  }

  private static String formatRowLabel(Contrast contrast) {
    String levels = contrast.within().isEmpty() ? "" : DisplayNames.formatWithinLevels(contrast);
    String label =
        contrast.kind() == Contrast.Kind.SLOPE
            ? (levels.isEmpty() ? "Overall" : levels)
            : DisplayNames.formatDifferences(contrast)
                + (levels.isEmpty() ? "" : " (" + levels + ")");
    String omittedCells = DisplayNames.formatOmittedCells(contrast);
    return omittedCells.isEmpty() ? label : label + ", " + omittedCells;
  }

  /** Builds a figure per covariate, with a row of panels per location and a line per condition. */
  public static List<Figure> buildFigures(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    StyledText note =
        StyledText.of(
                "Posterior means with 95% probability intervals, over the range observed in each cell. Any other covariates are at their means.")
            .withSentence(
                "{}",
                model.getDefinition().hasIdentityLink()
                    ? ""
                    : "Axes other than those of probabilities are logarithmic.")
            .withSentence("{}", CellExhibits.defineQuantities(model))
            .withSentence(
                "{}",
                model.getResult().missingSlopes().isEmpty()
                    ? ""
                    : "The formula lacks by-writer slopes, so the intervals may be far too narrow.");
    List<Figure> figures = new ArrayList<>();
    int covariateNumber = 0;
    for (List<Prediction> predictions :
        ListTransforms.groupBy(model.getResult().predictions(), Prediction::covariate).values()) {
      figures.addAll(
          analysisView
              .exhibits()
              .createFigures(
                  "covariate" + ++covariateNumber + "-predictions",
                  "Predicted Values by " + predictions.getFirst().covariate(),
                  buildCharts(model, predictions),
                  List.of(model),
                  note));
    }
    return figures;
  }

  private static List<Chart> buildCharts(ModelView model, List<Prediction> predictions) {
    FacetAssignment facets = FacetAssignment.of(model.getCells());
    List<String> seriesLabels =
        model.getCells().stream().map(facets::getSeriesLabel).distinct().toList();
    List<DisplayQuantity> quantities =
        model.getContrastedQuantities().stream()
            .filter(
                quantity -> predictions.stream().anyMatch(p -> p.quantity().equals(quantity.key())))
            .toList();
    Axis xAxis = Axis.of(predictions.getFirst().covariate(), Axis.AxisKind.LINEAR);
    Map<String, List<Prediction>> predictionsByFacet =
        ListTransforms.groupBy(predictions, p -> facets.getFacetLabel(p.cell()));
    List<ChartPanel> panels = new ArrayList<>();
    predictionsByFacet.forEach((facet, members) -> {
      for (DisplayQuantity quantity : quantities) {
        List<Prediction> panelPredictions =
            members.stream().filter(p -> p.quantity().equals(quantity.key())).toList();
        panels.add(
            new ChartPanel(
                quantity.getHeading(),
                predictionsByFacet.size() == 1 && model.getCells().size() == seriesLabels.size()
                    ? ""
                    : facet,
                xAxis,
                panelPredictions.isEmpty()
                    ? Axis.of("", Axis.AxisKind.UNLABELLED)
                    : createYAxis(quantity),
                buildLayers(panelPredictions, facets, seriesLabels)));
      }
    });
    return panels.stream()
        .gather(Gatherers.windowFixed(MAX_FACETS_PER_CHART * quantities.size()))
        .map(chartPanels -> Chart.of(chartPanels, quantities.size(), PANEL_HEIGHT))
        .toList();
  }

  /**
   * The axis has no title, since a chart shows only its first, and its panels have different units.
   */
  private static Axis createYAxis(DisplayQuantity quantity) {
    Axis axis = Axis.of("", quantity.axisKind()).withFreeRange();
    return quantity.axisKind() == Axis.AxisKind.PROBABILITY ? axis.withIncludedValues(0) : axis;
  }

  /** Bands are opaque, so their limits are drawn again as thin lines above all bands. */
  private static List<Layer> buildLayers(
      List<Prediction> predictions, FacetAssignment facets, List<String> seriesLabels) {
    List<Layer> bands = new ArrayList<>();
    List<Layer> lines = new ArrayList<>();
    ListTransforms.groupBy(predictions, p -> facets.getSeriesLabel(p.cell()))
        .forEach((label, curve) -> {
          SeriesStyle style = SeriesStyle.ofSeries(seriesLabels.indexOf(label));
          double[] x = extractValues(curve, Prediction::value);
          double[] lower = extractValues(curve, p -> p.estimate().lower());
          double[] upper = extractValues(curve, p -> p.estimate().upper());
          bands.add(Layer.ofBand(label, style.withTint(0.15), x, lower, upper));
          if (seriesLabels.size() > 1) {
            lines.addFirst(Layer.ofLines("", style.withTint(0.6), x, lower, upper));
          }
          lines.add(Layer.ofLines(label, style, x, extractValues(curve, p -> p.estimate().mean())));
        });
    return ListTransforms.concatLists(bands, lines);
  }

  private static double[] extractValues(
      List<Prediction> curve, ToDoubleFunction<Prediction> extractor) {
    return curve.stream().mapToDouble(extractor).toArray();
  }
}
