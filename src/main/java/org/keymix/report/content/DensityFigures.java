package org.keymix.report.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.keymix.model.Cell;
import org.keymix.posterior.Components;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.report.document.Figure;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.Chart;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.FacetAssignment;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/**
 * Builds density figures of the intervals: observed, posterior predictive and by mixture component.
 */
public final class DensityFigures {
  public static final Axis TIME_AXIS = Axis.of("Interval (ms, log scale)", Axis.AxisKind.LOG);
  public static final Axis DENSITY_AXIS =
      Axis.of("Density", Axis.AxisKind.UNLABELLED).withIncludedValues(0);
  private static final String OBSERVED_LABEL = "Observed";
  private static final int PANELS_PER_PAGE = 20;
  private static final int ROWS_PER_PAGE = 10;
  private static final int MAX_MODEL_COLUMNS = 6;

  private DensityFigures() {}

  public static List<Figure> buildObservedFigures(AnalysisView analysisView) {
    PredictiveCheck check = analysisView.getLeadingModel().getResult().predictive();
    if (check == null || !analysisView.isIntervalAnalysis()) {
      return List.of();
    }
    List<PredictiveCheck.Panel> cells = getCellPanels(check);
    FacetAssignment facets =
        FacetAssignment.of(cells.stream().map(PredictiveCheck.Panel::cell).toList());
    List<String> series =
        cells.stream().map(c -> facets.getSeriesLabel(c.cell())).distinct().toList();
    List<ChartPanel> panels = new ArrayList<>();
    ListTransforms.groupBy(cells, cell -> facets.getFacetLabel(cell.cell()))
        .forEach((facetLabel, members) -> {
          List<Layer> layers = new ArrayList<>();
          for (PredictiveCheck.Panel member : members) {
            String name = facets.getSeriesLabel(member.cell());
            SeriesStyle style = SeriesStyle.ofSeries(series.indexOf(name));
            layers.add(
                Layer.ofLines(
                    name, style, check.x(), ListTransforms.toRoundedDoubles(member.observed())));
          }
          panels.add(ChartPanel.of(facetLabel, TIME_AXIS, DENSITY_AXIS, layers));
        });
    StyledText note =
        StyledText.of("Smoothed densities of the log intervals, each with an area of 1.");
    return analysisView
        .exhibits()
        .createFigures(
            "intervals", "Distribution of the Intervals", arrangePanels(panels), List.of(), note);
  }

  private static List<PredictiveCheck.Panel> getCellPanels(PredictiveCheck check) {
    return check.cells().isEmpty() ? List.of(check.overall()) : check.cells();
  }

  /** Overlays each model's posterior predictive data sets on the density of all intervals. */
  public static List<Figure> buildPredictiveFigures(
      AnalysisView analysisView, List<ModelView> models) {
    List<ChartPanel> panels = new ArrayList<>();
    for (ModelView model : models) {
      PredictiveCheck check = getPredictiveCheck(model);
      double[][] predicted =
          Arrays.stream(check.overall().predicted())
              .map(ListTransforms::toRoundedDoubles)
              .toArray(double[][]::new);
      List<Layer> layers =
          List.of(
              Layer.ofLines("Predicted data sets", SeriesStyle.PALE_BLUE, check.x(), predicted),
              buildObservedLayer(check, check.overall()));
      panels.add(ChartPanel.of(model.getDisplayName(), TIME_AXIS, DENSITY_AXIS, layers));
    }
    PredictiveCheck.Panel overall = getPredictiveCheck(models.getFirst()).overall();
    StyledText note =
        StyledText.of(
            "Each of the {} light curves is a data set drawn from the posterior predictive distribution. Where the"
                + " model fits the data, they coincide with the observed curve.",
            overall.predicted().length);
    if (overall.simulatedRows() < overall.rows()) {
      note =
          note.withSentence(
              "Each has {}.", Phrases.formatCount(overall.simulatedRows(), "interval"));
    }
    if (models.stream().anyMatch(model -> model.getDefinition().hasIdentityLink())) {
      note =
          note.withSentence(
              "The normal model also predicts negative intervals, which cannot be drawn.");
    }
    return analysisView
        .exhibits()
        .createFigures(
            "fit", "Observed and Predicted Intervals", arrangePanels(panels), models, note);
  }

  /** Overlays the range of each model's predictive data sets on the density of all intervals. */
  public static List<Figure> buildPredictiveRangeFigures(
      AnalysisView analysisView, List<ModelView> models) {
    List<ChartPanel> panels = new ArrayList<>();
    for (ModelView model : models) {
      PredictiveCheck check = getPredictiveCheck(model);
      panels.add(
          ChartPanel.of(
              model.getDisplayName(),
              TIME_AXIS,
              DENSITY_AXIS,
              List.of(
                  buildEnvelopeLayer(check.x(), check.overall().predicted()),
                  buildObservedLayer(check, check.overall()))));
    }
    StyledText note =
        StyledText.of(
            "Densities of the log intervals. The band contains all {} data sets simulated from the fitted model.",
            getPredictiveCheck(models.getFirst()).overall().predicted().length);
    return analysisView
        .exhibits()
        .createFigures(
            "fit",
            "Observed and Predicted Intervals",
            List.of(Chart.of(panels, panels.size(), 90)),
            models,
            note);
  }

  /**
   * Builds a grid with one row per cell and one column per model that has the leading model's
   * cells.
   */
  public static List<Figure> buildPredictiveFiguresByCell(
      AnalysisView analysisView, List<ModelView> allModels) {
    List<Cell> cells = getPredictiveCells(analysisView.getLeadingModel());
    List<ModelView> models = new ArrayList<>(allModels);
    models.removeIf(model -> !getPredictiveCells(model).equals(cells));
    boolean omitsModels = models.size() > MAX_MODEL_COLUMNS;
    while (models.size() > MAX_MODEL_COLUMNS) {
      models.remove(models.getFirst().equals(analysisView.getLeadingModel()) ? 1 : 0);
    }
    if (cells.size() < 2) {
      return List.of();
    }
    List<List<ChartPanel>> rows = new ArrayList<>();
    for (int c = 0; c < cells.size(); c++) {
      List<List<Layer>> layers = new ArrayList<>();
      double maxDensity = 0;
      for (ModelView model : models) {
        PredictiveCheck check = getPredictiveCheck(model);
        Layer band = buildEnvelopeLayer(check.x(), check.cells().get(c).predicted());
        Layer observed = buildObservedLayer(check, check.cells().get(c));
        layers.add(List.of(band, observed));
        maxDensity =
            Math.max(maxDensity, Math.max(findMaximum(band.upper()), findMaximum(observed.y()[0])));
      }
      Axis density =
          Axis.of("", Axis.AxisKind.UNLABELLED).withIncludedValues(0, maxDensity).withFreeRange();
      List<ChartPanel> row = new ArrayList<>();
      for (int m = 0; m < models.size(); m++) {
        row.add(
            new ChartPanel(
                models.get(m).getDisplayName(),
                DisplayNames.formatCell(cells.get(c)),
                TIME_AXIS,
                density,
                layers.get(m)));
      }
      rows.add(row);
    }
    List<Chart> charts = new ArrayList<>();
    for (List<List<ChartPanel>> page : ListTransforms.splitIntoPages(rows, ROWS_PER_PAGE)) {
      List<ChartPanel> panels = page.stream().flatMap(List::stream).toList();
      charts.add(Chart.of(panels, models.size(), page.size() > 6 ? 36 : 48));
    }
    StyledText note =
        StyledText.of(
            "Densities of the log intervals. The band contains all {} data sets simulated from the"
                + " fitted model; where the observed curve lies clearly outside it, the model does not fit the data.{}",
            getPredictiveCheck(analysisView.getLeadingModel()).overall().predicted().length,
            omitsModels ? " The six most complex models are shown." : "");
    return analysisView
        .exhibits()
        .createFigures(
            "fit-by-cell", "Observed and Predicted Intervals by Cell", charts, models, note);
  }

  private static List<Cell> getPredictiveCells(ModelView model) {
    return getPredictiveCheck(model).cells().stream().map(PredictiveCheck.Panel::cell).toList();
  }

  private static PredictiveCheck getPredictiveCheck(ModelView model) {
    return Objects.requireNonNull(model.getResult().predictive());
  }

  private static Layer buildObservedLayer(PredictiveCheck check, PredictiveCheck.Panel panel) {
    return Layer.ofLines(
        OBSERVED_LABEL,
        SeriesStyle.DARK,
        check.x(),
        ListTransforms.toRoundedDoubles(panel.observed()));
  }

  private static Layer buildEnvelopeLayer(double[] x, float[][] curves) {
    double[] lower = ListTransforms.toRoundedDoubles(curves[0]);
    double[] upper = lower.clone();
    for (float[] curve : curves) {
      for (int i = 0; i < curve.length; i++) {
        lower[i] = Math.min(lower[i], curve[i]);
        upper[i] = Math.max(upper[i], curve[i]);
      }
    }
    return Layer.ofBand("Range of the predicted data sets", SeriesStyle.PALE_BLUE, x, lower, upper);
  }

  private static double findMaximum(double[] values) {
    return Arrays.stream(values).max().orElse(0);
  }

  /** Overlays the components of the leading mixture on each cell's histogram. */
  public static List<Figure> buildComponentFigures(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    List<ChartPanel> panels = new ArrayList<>();
    for (Components cell : model.getResult().components()) {
      double[] centres = new double[cell.histogram().length];
      Arrays.setAll(centres, i -> Math.sqrt(cell.edges()[i] * cell.edges()[i + 1]));
      List<Layer> layers = new ArrayList<>();
      layers.add(
          Layer.ofBars(
              OBSERVED_LABEL,
              SeriesStyle.PALE_GREY,
              centres,
              ListTransforms.toRoundedDoubles(cell.histogram())));
      layers.add(
          Layer.ofLines(
              "Fluent",
              SeriesStyle.ofSeries(0),
              cell.x(),
              ListTransforms.toRoundedDoubles(cell.fluent())));
      if (model.findEstimate(DisplayQuantity.HESITATION, cell.cell()).isPresent()) {
        layers.add(
            Layer.ofLines(
                "Hesitant",
                SeriesStyle.ofSeries(1),
                cell.x(),
                ListTransforms.toRoundedDoubles(cell.hesitant())));
      }
      if (model.hasFastComponent()) {
        layers.add(
            Layer.ofLines(
                "Fast",
                SeriesStyle.ofSeries(2),
                cell.x(),
                ListTransforms.toRoundedDoubles(cell.fast())));
      }
      String title =
          DisplayNames.formatCell(cell.cell())
              + NoteMarker.SINGLE_COMPONENT.formatIf(cell.unsupported());
      panels.add(ChartPanel.of(title, TIME_AXIS, DENSITY_AXIS.withFreeRange(), layers));
    }
    StyledText note =
        StyledText.of(
            "The area under each curve is that component’s proportion of the intervals, and the curves add"
                + " up to the fitted distribution. Each panel has its own vertical scale.");
    if (!model.getSingleComponentCells().isEmpty()) {
      note = note.withSentence("‡ The data show no second component.");
    }
    String title =
        (model.hasFastComponent() ? "Fluent, Hesitant and Fast" : "Fluent and Hesitant")
            + " Components Over the Observed Intervals";
    return analysisView
        .exhibits()
        .createFigures("components", title, arrangePanels(panels), List.of(model), note);
  }

  /**
   * Arranges {@code panels} in charts, with a column count that fills the rows as evenly as
   * possible.
   */
  public static List<Chart> arrangePanels(List<ChartPanel> panels) {
    int panelCount = panels.size();
    int columnCount =
        panelCount <= 3
            ? panelCount
            : panelCount == 4
                ? 2
                : panelCount <= 6 || panelCount == 9
                    ? 3
                    : panelCount == 10 || panelCount == 15 ? 5 : 4;
    double height = panelCount == 1 ? 150 : panelCount <= 4 ? 105 : panelCount <= 12 ? 82 : 64;
    return ListTransforms.splitIntoPages(panels, PANELS_PER_PAGE).stream()
        .map(page -> Chart.of(page, columnCount, height))
        .toList();
  }
}
