package org.keymix.report.figure;

import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Positions a chart's panels, titles and labels. All text is measured first to prevent overlap. */
final class ChartLayout {
  /** 6.5 inches: the text width of a manuscript page. */
  private static final double WIDTH = 468;

  private static final double MARGIN = 3;
  private static final double COLUMN_GAP = 12;
  private static final double ROW_GAP = 8;
  private static final double TICK_LENGTH = 2.5;
  private static final double PADDING = 4;
  private static final double MAX_CATEGORY_WIDTH = 150;
  private static final double MAX_ROW_LABEL_WIDTH = 72;
  private static final double OVERHANG = COLUMN_GAP / 2 - 1;
  private static final int AXIS_COLOUR = 0x5F6368;
  private static final int GRID_COLOUR = 0xE3E5E8;
  private static final int STRIPE_COLOUR = 0xF4F5F7;

  private final Chart chart;
  private final List<ChartPanel> panels;
  private final int columnCount;
  private final int rowCount;
  private final List<AxisScale> xScales;
  private final List<AxisScale> yScales;
  private final List<String> dodgedSeries;
  private final boolean sharedXTitle;
  private final Canvas canvas = new Canvas();
  private final double[] columnOffsets;
  private final double[] rowHeights;
  private final List<String> yTitle;
  private final double panelWidth;

  ChartLayout(Chart chart) {
    this.chart = chart;
    panels = chart.panels();
    columnCount = chart.columnCount();
    rowCount = (panels.size() + columnCount - 1) / columnCount;
    xScales = buildScales(panels, true);
    yScales = buildScales(panels, false);
    dodgedSeries =
        panels.stream()
            .flatMap(panel -> panel.layers().stream())
            .filter(layer -> layer.kind() == Layer.LayerKind.POINTS)
            .map(Layer::name)
            .distinct()
            .toList();
    sharedXTitle = panels.stream().map(panel -> panel.xAxis().title()).distinct().count() == 1;
    rowHeights = new double[rowCount];
    for (int i = 0; i < panels.size(); i++) {
      rowHeights[i / columnCount] =
          Math.max(rowHeights[i / columnCount], computePanelHeight(panels.get(i)));
    }
    yTitle =
        TextStyle.PLAIN.wrapText(panels.getFirst().yAxis().title(), rowCount * chart.panelHeight());
    double[] gutters = new double[columnCount];
    for (int i = 0; i < panels.size(); i++) {
      gutters[i % columnCount] = Math.max(gutters[i % columnCount], computeGutterWidth(i));
    }
    gutters[0] = Math.max(gutters[0], OVERHANG);
    gutters[0] +=
        MARGIN + (yTitle.isEmpty() ? 0 : yTitle.size() * TextStyle.PLAIN.getLineHeight() + PADDING);
    double availableWidth = WIDTH - MARGIN - OVERHANG - (columnCount - 1) * COLUMN_GAP;
    for (double gutter : gutters) {
      availableWidth -= gutter;
    }
    panelWidth = availableWidth / columnCount;
    columnOffsets = new double[columnCount];
    for (int c = 0; c < columnCount; c++) {
      columnOffsets[c] = gutters[c] + (c == 0 ? 0 : columnOffsets[c - 1] + panelWidth + COLUMN_GAP);
    }
  }

  private static List<AxisScale> buildScales(List<ChartPanel> panels, boolean horizontal) {
    Map<Axis, AxisScale> sharedScales = new HashMap<>();
    List<AxisScale> scales = new ArrayList<>();
    for (ChartPanel panel : panels) {
      Axis axis = horizontal ? panel.xAxis() : panel.yAxis();
      scales.add(
          axis.sharedRange()
              ? sharedScales.computeIfAbsent(
                  axis,
                  sharedAxis ->
                      AxisScale.fitToPanels(
                          panels.stream()
                              .filter(other ->
                                  sharedAxis.equals(horizontal ? other.xAxis() : other.yAxis()))
                              .toList(),
                          horizontal))
              : AxisScale.fitToPanels(List.of(panel), horizontal));
    }
    return scales;
  }

  private double computePanelHeight(ChartPanel panel) {
    double rowLabelHeight =
        TextStyle.PLAIN.wrapText(panel.rowLabel(), MAX_ROW_LABEL_WIDTH).size()
            * TextStyle.PLAIN.getLineHeight();
    List<String> categories = panel.yAxis().categories();
    double categoriesHeight =
        computeCategoryHeight(categories, dodgedSeries.size()) * categories.size();
    return Math.max(chart.panelHeight(), Math.max(rowLabelHeight, categoriesHeight));
  }

  /** Returns the height that each category needs for its label and {@code seriesCount} series. */
  static double computeCategoryHeight(List<String> categories, int seriesCount) {
    double height = seriesCount > 1 ? seriesCount * LayerRenderer.DODGE_SPACING + 6 : 0;
    for (String category : categories) {
      int lineCount = Math.max(1, TextStyle.PLAIN.wrapText(category, MAX_CATEGORY_WIDTH).size());
      height = Math.max(height, lineCount * TextStyle.PLAIN.getLineHeight() + 2);
    }
    return height;
  }

  /** Returns the width of the tick, category and row labels to the left of panel {@code i}. */
  private double computeGutterWidth(int i) {
    ChartPanel panel = panels.get(i);
    double width = 0;
    if (hasYLabels(i)) {
      for (String category : panel.yAxis().categories()) {
        width =
            Math.max(
                width,
                TextStyle.PLAIN.measureMaxWidth(
                        TextStyle.PLAIN.wrapText(category, MAX_CATEGORY_WIDTH))
                    + PADDING);
      }
      for (AxisScale.Tick tick : computeYTicks(i)) {
        width = Math.max(width, TextStyle.TICK.measureWidth(tick.label()) + PADDING);
      }
    }
    return i % columnCount == 0 ? width + computeRowLabelWidth() : width;
  }

  private double computeRowLabelWidth() {
    double maxWidth = 0;
    for (int i = 0; i < panels.size(); i += columnCount) {
      List<String> lines = TextStyle.PLAIN.wrapText(panels.get(i).rowLabel(), MAX_ROW_LABEL_WIDTH);
      maxWidth =
          Math.max(
              maxWidth, lines.isEmpty() ? 0 : TextStyle.PLAIN.measureMaxWidth(lines) + 2 * PADDING);
    }
    return maxWidth;
  }

  private boolean hasYLabels(int i) {
    return i % columnCount == 0 || !yScales.get(i).equals(yScales.get(i - 1));
  }

  private boolean hasXLabels(int i) {
    return i + columnCount >= panels.size() || !xScales.get(i).equals(xScales.get(i + columnCount));
  }

  private List<AxisScale.Tick> computeYTicks(int i) {
    return yScales
        .get(i)
        .computeTicks(rowHeights[i / columnCount], label -> TextStyle.TICK.getLineHeight());
  }

  Drawing drawChart() {
    double right = WIDTH - MARGIN;
    double y = MARGIN;
    if (!chart.warning().isEmpty()) {
      y +=
          canvas.drawText(
              TextStyle.WARNING.wrapText(chart.warning(), right - MARGIN),
              MARGIN,
              y,
              0,
              TextStyle.WARNING);
      y += PADDING;
    }
    y += Legend.drawLegend(canvas, chart, Math.min(columnOffsets[0], WIDTH / 5), right, y);
    double gridTop = 0;
    double gridBottom = 0;
    for (int row = 0; row < rowCount; row++) {
      int end = Math.min(panels.size(), (row + 1) * columnCount);
      double titleHeight = PADDING;
      for (int i = row * columnCount; i < end; i++) {
        titleHeight =
            Math.max(titleHeight, wrapTitle(i).size() * TextStyle.TITLE.getLineHeight() + PADDING);
      }
      y += titleHeight;
      gridTop = row == 0 ? y : gridTop;
      gridBottom = y + rowHeights[row];
      double xAxisHeight = 0;
      for (int i = row * columnCount; i < end; i++) {
        Rectangle2D area =
            new Rectangle2D.Double(columnOffsets[i % columnCount], y, panelWidth, rowHeights[row]);
        xAxisHeight = Math.max(xAxisHeight, drawPanel(i, area));
      }
      y = gridBottom + xAxisHeight + (row + 1 < rowCount ? ROW_GAP : 0);
    }
    canvas.drawRotatedText(yTitle, MARGIN, (gridTop + gridBottom) / 2, TextStyle.PLAIN);
    if (sharedXTitle) {
      double span = right - OVERHANG - columnOffsets[0];
      List<String> lines = TextStyle.PLAIN.wrapText(panels.getFirst().xAxis().title(), span);
      y += 2 + canvas.drawText(lines, columnOffsets[0] + span / 2, y + 2, 0.5, TextStyle.PLAIN);
    }
    return canvas.toDrawing(WIDTH, Math.ceil(y + MARGIN));
  }

  private List<String> wrapTitle(int i) {
    ChartPanel panel = panels.get(i);
    boolean repeated = i >= columnCount && !panel.rowLabel().isEmpty();
    return repeated ? List.of() : TextStyle.TITLE.wrapText(panel.title(), panelWidth + OVERHANG);
  }

  /** Draws panel {@code i} and returns the height of its x-axis ticks, labels and title. */
  private double drawPanel(int i, Rectangle2D area) {
    ChartPanel panel = panels.get(i);
    List<String> title = wrapTitle(i);
    double titleTop = area.getMinY() - PADDING - title.size() * TextStyle.TITLE.getLineHeight();
    canvas.drawText(title, area.getMinX(), titleTop, 0, TextStyle.TITLE);
    if (i % columnCount == 0) {
      double x = area.getMinX() - computeGutterWidth(i) + computeRowLabelWidth() - 2 * PADDING;
      canvas.drawCentredText(
          TextStyle.PLAIN.wrapText(panel.rowLabel(), MAX_ROW_LABEL_WIDTH),
          x,
          area.getCenterY(),
          1,
          TextStyle.PLAIN);
    }
    LayerRenderer renderer =
        new LayerRenderer(canvas, area, xScales.get(i), yScales.get(i), dodgedSeries);
    drawYAxis(i, renderer);
    double xAxisHeight = drawXAxis(i, area);
    panel.layers().forEach(renderer::drawLayer);
    canvas.drawLine(
        area.getMinX(), area.getMaxY(), area.getMaxX(), area.getMaxY(), AXIS_COLOUR, 0.6);
    return xAxisHeight;
  }

  private void drawYAxis(int i, LayerRenderer renderer) {
    Rectangle2D area = renderer.area();
    List<String> categories = panels.get(i).yAxis().categories();
    for (int c = 0; c < categories.size(); c++) {
      if (c % 2 == 0) {
        double height = area.getHeight() / categories.size();
        canvas.fillShape(
            new Rectangle2D.Double(
                area.getMinX(), renderer.toCanvasY(c - 0.5), area.getWidth(), height),
            STRIPE_COLOUR);
      }
      if (hasYLabels(i)) {
        List<String> lines = TextStyle.PLAIN.wrapText(categories.get(c), MAX_CATEGORY_WIDTH);
        canvas.drawCentredText(
            lines, area.getMinX() - PADDING, renderer.toCanvasY(c), 1, TextStyle.PLAIN);
      }
    }
    for (AxisScale.Tick tick : computeYTicks(i)) {
      double y = area.getMaxY() - tick.fraction() * area.getHeight();
      canvas.drawLine(area.getMinX(), y, area.getMaxX(), y, GRID_COLOUR, 0.5);
      if (hasYLabels(i)) {
        double centreY = Math.clamp(y, area.getMinY() + 1, area.getMaxY() - 1);
        canvas.drawCentredText(
            List.of(tick.label()), area.getMinX() - PADDING, centreY, 1, TextStyle.TICK);
      }
    }
  }

  private double drawXAxis(int i, Rectangle2D area) {
    double bottom = area.getMaxY();
    List<AxisScale.Tick> ticks =
        xScales.get(i).computeTicks(area.getWidth(), TextStyle.TICK::measureWidth);
    for (AxisScale.Tick tick : ticks) {
      double x = area.getMinX() + tick.fraction() * area.getWidth();
      canvas.drawLine(x, area.getMinY(), x, bottom, GRID_COLOUR, 0.5);
      canvas.drawLine(x, bottom, x, bottom + TICK_LENGTH, AXIS_COLOUR, 0.6);
      // A label may shift by less than the gap between labels, so that it stays within its panel.
      double halfWidth = TextStyle.TICK.measureWidth(tick.label()) / 2;
      double centre =
          Math.max(
              area.getMinX() - OVERHANG + halfWidth,
              Math.min(area.getMaxX() + OVERHANG - halfWidth, x));
      if (hasXLabels(i) && Math.abs(centre - x) <= 2.5) {
        canvas.drawText(
            List.of(tick.label()), centre, bottom + TICK_LENGTH + 1, 0.5, TextStyle.TICK);
      }
    }
    if (!hasXLabels(i)) {
      return 0;
    }
    double xAxisHeight =
        ticks.isEmpty() ? TICK_LENGTH : TICK_LENGTH + 1 + TextStyle.TICK.getLineHeight();
    if (!sharedXTitle) {
      List<String> lines = TextStyle.PLAIN.wrapText(panels.get(i).xAxis().title(), area.getWidth());
      xAxisHeight +=
          2
              + canvas.drawText(
                  lines, area.getCenterX(), bottom + xAxisHeight + 2, 0.5, TextStyle.PLAIN);
    }
    return xAxisHeight;
  }
}
