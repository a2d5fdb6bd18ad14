package org.keymix.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.keymix.model.Cell;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.DotPlotBuilder;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.FacetAssignment;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** Builds tables and figures of cell estimates, for one or more models. */
public final class CellExhibits {
  private CellExhibits() {}

  public static List<Figure> buildFigures(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    FacetAssignment facets = FacetAssignment.of(model.getCells());
    DotPlotBuilder plot = createDotPlot(List.of(model));
    model
        .getCells()
        .forEach(c ->
            addCellEstimates(plot, model, c, facets.getFacetLabel(c), facets.getSeriesLabel(c)));
    StyledText note = buildDotPlotNote(List.of(model)).withSentence("{}", defineQuantities(model));
    return analysisView
        .exhibits()
        .createFigures(
            "cell-estimates", "Estimates by Cell", plot.buildCharts(), List.of(model), note);
  }

  /** Returns the note of a dot plot, which lists the cells without a second mixture component. */
  public static StyledText buildDotPlotNote(List<ModelView> models) {
    List<ModelView> singleComponentModels =
        models.stream().filter(m -> !m.getSingleComponentCells().isEmpty()).toList();
    List<StyledText> cellPhrases = new ArrayList<>();
    for (List<ModelView> sameNameModels :
        ListTransforms.groupBy(singleComponentModels, ModelView::getNounPhrase).values()) {
      List<String> cells =
          sameNameModels.stream()
              .flatMap(m -> m.getSingleComponentCells().stream())
              .map(DisplayNames::formatCell)
              .distinct()
              .toList();
      cellPhrases.add(
          StyledText.of(
              "under {} ({})",
              sameNameModels.getFirst().getNounPhrase(),
              DisplayNames.formatTruncatedList(cells)));
    }
    return cellPhrases.isEmpty()
        ? ExhibitFactory.FIGURE_INTERVAL_NOTE
        : ExhibitFactory.FIGURE_INTERVAL_NOTE.withSentence(
            "‡ The slowdown and the hesitation probability are weakly identified where the data show no second component: {}.",
            StyledText.joinWithConjunction(cellPhrases));
  }

  /** Creates an empty plot with one panel per contrasted quantity of {@code models}. */
  public static DotPlotBuilder createDotPlot(List<ModelView> models) {
    DotPlotBuilder plot = new DotPlotBuilder();
    models.forEach(model ->
        model.getContrastedQuantities().forEach(q -> plot.addPanel(q.name(), q.createAxis())));
    return plot;
  }

  public static void addCellEstimates(
      DotPlotBuilder plot, ModelView model, Cell cell, String row, String series) {
    for (DisplayQuantity quantity : model.getContrastedQuantities()) {
      model
          .findEstimate(quantity, cell)
          .ifPresent(
              e -> plot.addDot(quantity.name(), row, series, e.mean(), e.lower(), e.upper()));
    }
  }

  public static StyledText defineQuantities(ModelView model) {
    StyledText typicalWriterNote =
        model.getResult().participants().isEmpty()
            ? StyledText.EMPTY
            : StyledText.of("Values are a typical writer’s.");
    return model.isMixture()
        ? typicalWriterNote.withSentence(
            "The slowdown is the time that a hesitation adds to a fluent interval.")
        : typicalWriterNote;
  }

  /** Also defines the overlap probability, which figures omit. */
  private static StyledText defineTableQuantities(ModelView model) {
    return model.hasFastComponent()
        ? defineQuantities(model)
            .withSentence(
                "The overlap probability is the share of the fast component among the intervals that are not hesitations.")
        : defineQuantities(model);
  }

  /**
   * Builds the table of cell estimates, including the simple effects if a factor has two levels.
   */
  public static ApaTable buildTable(
      AnalysisView analysisView, ModelView model, String id, String title) {
    Optional<Contrast.Difference> difference = findTwoLevelDifference(model);
    if (difference.isPresent()) {
      return buildPairedTable(analysisView, model, difference.get(), id, title);
    }
    return buildTableByCell(analysisView, model.getQuantities(), model, id, title);
  }

  /** Builds a table with one row per cell and one column for each of {@code quantities}. */
  public static ApaTable buildTableByCell(
      AnalysisView analysisView,
      List<DisplayQuantity> quantities,
      ModelView model,
      String id,
      String title) {
    List<ApaColumn> columns =
        new ArrayList<>(
            List.of(ApaColumn.ofText(DisplayNames.formatFactorHeading(model.getFactors()))));
    quantities.forEach(quantity -> columns.add(ApaColumn.ofNumbers(quantity.getHeading())));
    List<ApaRow> rows = new ArrayList<>();
    for (Cell cell : model.getCells()) {
      List<Object> cells = new ArrayList<>(List.of(DisplayNames.formatCell(cell)));
      quantities.forEach(quantity -> cells.add(model.formatEstimate(quantity, cell)));
      rows.add(ApaRow.of(cells));
    }
    return analysisView
        .exhibits()
        .createTable(
            id,
            title,
            columns,
            rows,
            ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
                "{}",
                quantities.contains(DisplayQuantity.OVERLAP)
                    ? defineTableQuantities(model)
                    : defineQuantities(model)));
  }

  /** Finds the level difference of the first factor that has exactly two levels. */
  private static Optional<Contrast.Difference> findTwoLevelDifference(ModelView model) {
    return model.getContrasts(Contrast.Kind.MAIN, Contrast.Kind.SIMPLE).stream()
        .filter(contrast -> contrast.covariate().isEmpty())
        .map(contrast -> contrast.differences().getFirst())
        .distinct()
        .filter(
            d -> model.getCells().stream().map(c -> c.level(d.factor())).distinct().count() == 2)
        .min(Comparator.comparingInt(d -> model.getFactors().indexOf(d.factor())));
  }

  private static ApaTable buildPairedTable(
      AnalysisView analysisView,
      ModelView model,
      Contrast.Difference difference,
      String id,
      String title) {
    List<String> otherFactors = new ArrayList<>(model.getFactors());
    otherFactors.remove(difference.factor());
    List<Cell> rowCells =
        model.getCells().stream().map(c -> c.project(otherFactors)).distinct().toList();
    List<Contrast> effects =
        model.getContrasts(Contrast.Kind.MAIN, Contrast.Kind.SIMPLE).stream()
            .filter(contrast ->
                contrast.covariate().isEmpty()
                    && contrast.differences().equals(List.of(difference)))
            .toList();
    List<String> levels =
        analysisView.isEarlierMinusLater(difference)
            ? List.of(difference.first(), difference.second())
            : List.of(difference.second(), difference.first());
    List<ApaRow> rows = new ArrayList<>();
    for (DisplayQuantity quantity : model.getQuantities()) {
      if (!otherFactors.isEmpty() && model.getQuantities().size() > 1) {
        rows.add(ApaRow.ofHeading(quantity.getHeading()));
      }
      for (Cell rowCell : rowCells) {
        Cell first = extendCell(model, rowCell, difference.factor(), levels.getFirst());
        Cell second = extendCell(model, rowCell, difference.factor(), levels.getLast());
        Optional<Estimate> firstEstimate = model.findEstimate(quantity, first);
        Optional<Estimate> secondEstimate = model.findEstimate(quantity, second);
        if (firstEstimate.isPresent() || secondEstimate.isPresent()) {
          List<Object> cells = new ArrayList<>();
          cells.add(
              otherFactors.isEmpty() ? quantity.getHeading() : DisplayNames.formatCell(rowCell));
          cells.add(model.formatEstimate(quantity, first));
          cells.add(model.formatEstimate(quantity, second));
          boolean hasBothEstimates = firstEstimate.isPresent() && secondEstimate.isPresent();
          cells.addAll(
              model.formatContrastColumns(
                  hasBothEstimates ? findEffectForCell(effects, quantity, first) : null));
          rows.add(ApaRow.of(cells));
        }
      }
    }
    String first = DisplayNames.formatLevel(difference.factor(), difference.first());
    String second = DisplayNames.formatLevel(difference.factor(), difference.second());
    List<ApaColumn> columns =
        List.of(
            ApaColumn.ofText(
                otherFactors.isEmpty()
                    ? "Quantity"
                    : DisplayNames.formatFactorHeading(otherFactors)),
            ApaColumn.ofNumbers(DisplayNames.formatLevel(difference.factor(), levels.getFirst())),
            ApaColumn.ofNumbers(DisplayNames.formatLevel(difference.factor(), levels.getLast())),
            ApaColumn.ofNumbers(
                "Difference ("
                    + EffectTables.formatScaleNames(model.getContrastedQuantities())
                    + ")"),
            ApaColumn.ofNumbers(DisplayNames.BAYES_FACTOR_SYMBOL));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE
            .withSentence("{}", defineTableQuantities(model))
            .withSentence(
                "The difference is {} − {}, {}.", first, second, EffectTables.describeScales(model))
            .withSentence("{}", analysisView.buildBayesFactorNote());
    return analysisView.exhibits().createTable(id, title, columns, rows, note);
  }

  private static Cell extendCell(ModelView model, Cell rowCell, String factor, String level) {
    List<String> factors = model.getFactors();
    return new Cell(
        factors, factors.stream().map(f -> f.equals(factor) ? level : rowCell.level(f)).toList());
  }

  /**
   * Finds the most specific effect that applies to {@code cell}: {@code quantity} need not vary by
   * every factor.
   */
  public static @Nullable Contrast findEffectForCell(
      List<Contrast> effects, DisplayQuantity quantity, Cell cell) {
    return effects.stream()
        .filter(effect -> effect.parameter().equals(quantity.parameter()))
        .filter(effect -> ModelView.involvesCell(effect, cell))
        .max(Comparator.comparingInt(effect -> effect.withinFactors().size()))
        .orElse(null);
  }

  /** Builds a table of cell estimates with one column per model. */
  public static ApaTable buildTableByModel(
      AnalysisView analysisView, List<ModelView> models, String id, String title) {
    List<Cell> allCells =
        models.stream().flatMap(model -> model.getCells().stream()).distinct().toList();
    List<ApaColumn> columns = new ArrayList<>();
    columns.add(ApaColumn.ofText(DisplayNames.formatFactorHeading(models.getFirst().getFactors())));
    models.forEach(model -> columns.add(ApaColumn.ofNumbers(model.getMarkedName())));
    List<ApaRow> rows = new ArrayList<>();
    for (DisplayQuantity quantity : models.getFirst().getContrastedQuantities()) {
      rows.add(ApaRow.ofHeading(quantity.getHeading()));
      for (Cell cell : allCells) {
        if (models.stream().anyMatch(model -> model.findEstimate(quantity, cell).isPresent())) {
          List<Object> cells = new ArrayList<>(List.of(DisplayNames.formatCell(cell)));
          models.forEach(model -> cells.add(model.formatEstimate(quantity, cell)));
          rows.add(ApaRow.of(cells));
        }
      }
    }
    return analysisView
        .exhibits()
        .createTable(id, title, columns, rows, ExhibitFactory.TABLE_INTERVAL_NOTE);
  }

  /** Builds figures of cell estimates with one series per model. */
  public static List<Figure> buildFiguresByModel(
      AnalysisView analysisView, List<ModelView> models, String id, String title) {
    DotPlotBuilder plot = createDotPlot(models);
    for (ModelView model : models) {
      model
          .getCells()
          .forEach(cell ->
              addCellEstimates(
                  plot, model, cell, DisplayNames.formatCell(cell), model.getDisplayName()));
    }
    return analysisView
        .exhibits()
        .createFigures(id, title, plot.buildCharts(), models, buildDotPlotNote(models));
  }
}
