package org.keymix.report.section;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.keymix.model.Cell;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ParticipantEstimate;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.content.DensityFigures;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.FacetAssignment;
import org.keymix.report.view.ModelView;
import org.keymix.study.Design;
import org.keymix.util.ListTransforms;

/** Writes the typing speed and hesitation probability of each participant. */
public final class ParticipantsSection {
  private static final int MAX_PANELS = 12;

  /** Above this number, the points of a panel are thinned to evenly spaced ranks. */
  private static final int MAX_POINTS_PER_PANEL = 600;

  private ParticipantsSection() {}

  public static void writeSection(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    if (analysisView.analysis().design().participants() < 2
        || model.getResult().participants().isEmpty()) {
      return;
    }
    analysisView.addSection("Writers");
    List<DisplayQuantity> quantities = new ArrayList<>(model.getContrastedQuantities());
    quantities.remove(DisplayQuantity.SLOWDOWN);
    List<Figure> figures = new ArrayList<>();
    quantities.forEach(quantity -> figures.addAll(buildFigures(analysisView, quantity)));
    ApaTable table = buildTable(analysisView, quantities);
    analysisView
        .document()
        .addParagraph(
            "Each writer’s estimates are shown in {}, and listed by name in {}. A writer with little data has a wide PI, and is shrunk towards the population mean.",
            StyledText.joinWithConjunction(figures),
            table);
    figures.forEach(analysisView.document()::addExhibit);
    analysisView.addTable(table);
    new AssociationsSection(analysisView).writeSubsections();
  }

  private static List<Figure> buildFigures(AnalysisView analysisView, DisplayQuantity quantity) {
    ModelView model = analysisView.getLeadingModel();
    List<String> facetFactors =
        model.getCells().size() <= MAX_PANELS
            ? model.getFactors()
            : FacetAssignment.getLocationFactors(model.getFactors());
    List<ParticipantEstimate> participantEstimates =
        new ArrayList<>(model.getResult().participants());
    participantEstimates.removeIf(row -> !row.quantity().equals(quantity.key()));
    var estimatesByFacet =
        ListTransforms.groupBy(participantEstimates, row -> row.cell().project(facetFactors));
    Axis valueAxis = Axis.of(quantity.getHeading(), quantity.createAxis().kind());
    Axis rankAxis =
        Axis.of("Writers, in order of their estimates", Axis.AxisKind.UNLABELLED).withFreeRange();
    List<ChartPanel> panels = new ArrayList<>();
    boolean thinned = false;
    for (Cell facet :
        model.getCells().stream().map(c -> c.project(facetFactors)).distinct().toList()) {
      List<ParticipantEstimate> rows =
          new ArrayList<>(estimatesByFacet.getOrDefault(facet, List.of()));
      rows.sort(Comparator.comparingDouble(row -> row.estimate().mean()));
      thinned |= rows.size() > MAX_POINTS_PER_PANEL;
      List<Layer> layers =
          new ArrayList<>(List.of(Layer.ofPoints("", SeriesStyle.ofSeries(0), buildPoints(rows))));
      model
          .findEstimate(quantity, facet)
          .ifPresent(
              estimate -> layers.add(Layer.ofHorizontalRule("Typical writer", estimate.mean())));
      if (!rows.isEmpty()) {
        panels.add(
            ChartPanel.of(
                DisplayNames.formatCell(facet),
                rankAxis.withIncludedValues(0.5, rows.size() + 0.5),
                valueAxis,
                layers));
      }
    }
    StyledText note =
        quantity.equals(DisplayQuantity.HESITATION)
            ? CellExhibits.buildDotPlotNote(List.of(model))
            : ExhibitFactory.FIGURE_INTERVAL_NOTE;
    note = note.withSentence("Each panel is sorted separately.");
    if (facetFactors.size() < model.getFactors().size()) {
      note = note.withSentence("A writer appears once for each of their conditions.");
    }
    if (thinned) {
      note =
          note.withSentence(
              "At most {} evenly spaced ranks are drawn in a panel.", MAX_POINTS_PER_PANEL);
    }
    String id =
        quantity.equals(DisplayQuantity.HESITATION) ? "writers-hesitation" : "writers-speed";
    String title =
        quantity.equals(DisplayQuantity.HESITATION)
            ? "Hesitation Probability"
            : quantity.equals(DisplayQuantity.FLUENT) ? "Fluent Interval" : "Typical Interval";
    return analysisView
        .exhibits()
        .createFigures(
            id,
            "Each Writer’s " + title,
            DensityFigures.arrangePanels(panels),
            List.of(model),
            note);
  }

  private static List<Layer.LayerPoint> buildPoints(List<ParticipantEstimate> sorted) {
    int pointCount = Math.min(sorted.size(), MAX_POINTS_PER_PANEL);
    List<Layer.LayerPoint> points = new ArrayList<>();
    for (int i = 0; i < pointCount; i++) {
      int rank =
          pointCount == sorted.size()
              ? i
              : (int) ((long) i * (sorted.size() - 1) / (pointCount - 1));
      Estimate estimate = sorted.get(rank).estimate();
      String participant = sorted.get(rank).participant();
      points.add(
          new Layer.LayerPoint(
              participant, rank + 1, estimate.mean(), estimate.lower(), estimate.upper()));
    }
    return points;
  }

  /** Builds one row per participant and condition, at the location with the largest row count. */
  private static ApaTable buildTable(AnalysisView analysisView, List<DisplayQuantity> quantities) {
    ModelView model = analysisView.getLeadingModel();
    Map<List<Object>, Estimate> estimates = new HashMap<>();
    for (ParticipantEstimate row : model.getResult().participants()) {
      estimates.put(List.of(row.participant(), row.quantity(), row.cell()), row.estimate());
    }
    List<String> factors = model.getFactors();
    List<String> conditions = FacetAssignment.getConditionFactors(factors);
    // Prefer cells with hesitations: a fluent-only cell, such as tapping, is the least informative.
    DisplayQuantity lastQuantity = quantities.getLast();
    Comparator<Design.ParticipantSize> cellPreference =
        Comparator.comparing((Design.ParticipantSize s) ->
                model.findEstimate(lastQuantity, s.cell()).isPresent())
            .thenComparingInt(Design.ParticipantSize::rows);
    List<ApaRow> rows = new ArrayList<>();
    for (List<Design.ParticipantSize> sizes :
        ListTransforms.groupBy(
                analysisView.analysis().design().sizes(),
                size -> List.of(size.participant(), size.cell().project(conditions)))
            .values()) {
      Design.ParticipantSize selectedCell = sizes.stream().max(cellPreference).orElseThrow();
      List<Object> cells =
          new ArrayList<>(
              List.of(
                  selectedCell.participant(),
                  DisplayNames.formatCell(selectedCell.cell()),
                  ApaFormat.formatNumber(selectedCell.rows(), 0)));
      for (DisplayQuantity quantity : quantities) {
        Estimate estimate =
            estimates.get(List.of(selectedCell.participant(), quantity.key(), selectedCell.cell()));
        cells.add(
            estimate == null
                ? ApaFormat.MISSING_VALUE
                : model.formatEstimate(quantity, selectedCell.cell(), estimate));
      }
      rows.add(ApaRow.of(cells));
    }
    List<ApaColumn> columns =
        new ArrayList<>(
            List.of(
                ApaColumn.ofText("Writer"),
                ApaColumn.ofText(DisplayNames.formatFactorHeading(factors)),
                ApaColumn.ofNumbers("Intervals")));
    quantities.forEach(quantity -> columns.add(ApaColumn.ofNumbers(quantity.getHeading())));
    StyledText note =
        factors.isEmpty()
            ? ExhibitFactory.TABLE_INTERVAL_NOTE
            : ExhibitFactory.TABLE_INTERVAL_NOTE
                .withSentence(
                    "Each writer is listed at the {} where they have most data.",
                    FacetAssignment.getLocationFactors(factors).getFirst())
                .withOperatorNote("participants.csv has every cell.");
    return analysisView
        .exhibits()
        .createTable("writers", "Each Writer’s Estimates", columns, rows, note);
  }
}
