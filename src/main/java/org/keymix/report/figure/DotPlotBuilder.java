package org.keymix.report.figure;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.DoubleStream;

/**
 * Builds a chart of estimates with intervals: labelled rows, adjacent panels and one marker per
 * series. Rows, panels and series keep their insertion order.
 */
public final class DotPlotBuilder {
  private static final double PAGE_HEIGHT = 470;
  private static final int MAX_COLUMN_COUNT = 3;

  private record Dot(
      String panel, String row, String series, double x, double lower, double upper) {}

  private final Map<String, Axis> axes = new LinkedHashMap<>();
  private final Map<String, List<Layer>> guides = new LinkedHashMap<>();
  private final List<Dot> dots = new ArrayList<>();
  private final Set<String> rows = new LinkedHashSet<>();

  /** Declares a panel with reference lines {@code guides}. A panel without dots is omitted. */
  public void addPanel(String title, Axis x, Layer... guides) {
    axes.put(title, x.withFreeRange());
    this.guides.put(title, List.of(guides));
  }

  public void addDot(
      String panel, String row, String series, double x, double lower, double upper) {
    dots.add(new Dot(panel, row, series, x, lower, upper));
    rows.add(row);
  }

  /** Returns one chart per page, or an empty list if there are no dots. */
  public List<Chart> buildCharts() {
    List<String> series = dots.stream().map(Dot::series).distinct().toList();
    if (series.size() > SeriesStyle.MAX_SERIES_COUNT) {
      return flattenSeries().buildCharts();
    }
    List<String> panelTitles = new ArrayList<>(axes.keySet());
    panelTitles.retainAll(dots.stream().map(Dot::panel).distinct().toList());
    if (panelTitles.isEmpty()) {
      return List.of();
    }
    List<String> rowLabels = List.copyOf(rows);
    int panelRowCount = (panelTitles.size() + MAX_COLUMN_COUNT - 1) / MAX_COLUMN_COUNT;
    double rowHeight = ChartLayout.computeCategoryHeight(rowLabels, series.size());
    int maxRowsPerPage = (int) Math.max(1, PAGE_HEIGHT / panelRowCount / rowHeight);
    int pageCount = (rowLabels.size() + maxRowsPerPage - 1) / maxRowsPerPage;
    int rowsPerPage = (rowLabels.size() + pageCount - 1) / pageCount;
    List<Chart> charts = new ArrayList<>();
    for (int firstRow = 0; firstRow < rowLabels.size(); firstRow += rowsPerPage) {
      List<String> pageRows =
          rowLabels.subList(firstRow, Math.min(rowLabels.size(), firstRow + rowsPerPage));
      List<ChartPanel> panels =
          panelTitles.stream().map(title -> buildPanel(title, pageRows, series)).toList();
      charts.add(
          Chart.of(
              panels,
              MAX_COLUMN_COUNT,
              Math.min(10 + 30.0 * pageRows.size(), 130) / Math.sqrt(panelRowCount)));
    }
    return List.copyOf(charts);
  }

  /** Gives each series a separate row. Used when there are more series than distinct styles. */
  private DotPlotBuilder flattenSeries() {
    DotPlotBuilder plot = new DotPlotBuilder();
    plot.axes.putAll(axes);
    plot.guides.putAll(guides);
    List<String> rowOrder = List.copyOf(rows);
    dots.stream()
        .sorted(Comparator.comparingInt(dot -> rowOrder.indexOf(dot.row)))
        .forEach(d -> plot.addDot(d.panel, d.row + ", " + d.series, "", d.x, d.lower, d.upper));
    return plot;
  }

  private ChartPanel buildPanel(String title, List<String> pageRows, List<String> series) {
    List<Layer> layers = new ArrayList<>(guides.getOrDefault(title, List.of()));
    List<Dot> panelDots = dots.stream().filter(dot -> dot.panel.equals(title)).toList();
    for (int s = 0; s < series.size(); s++) {
      List<Layer.LayerPoint> points = new ArrayList<>();
      for (Dot dot : panelDots) {
        if (dot.series.equals(series.get(s)) && pageRows.contains(dot.row)) {
          points.add(
              new Layer.LayerPoint(
                  dot.row, dot.x, pageRows.indexOf(dot.row), dot.lower, dot.upper));
        }
      }
      layers.add(Layer.ofPoints(series.get(s), SeriesStyle.ofSeries(s), points));
    }
    // Every page has the same range, so that pages can be compared.
    Axis x = Objects.requireNonNull(axes.get(title));
    DoubleStream dataValues =
        panelDots.stream().flatMapToDouble(d -> DoubleStream.of(d.x, d.lower, d.upper));
    DoubleStream includedValues = x.includedValues().stream().mapToDouble(Double::doubleValue);
    return ChartPanel.of(
        title,
        x.withIncludedValues(DoubleStream.concat(includedValues, dataValues).toArray()),
        Axis.ofCategories(pageRows),
        layers);
  }
}
