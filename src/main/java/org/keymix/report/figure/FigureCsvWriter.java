package org.keymix.report.figure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.keymix.table.CsvOutput;

/** Writes a chart's data as a tidy CSV file with one row per plotted point. */
public final class FigureCsvWriter {
  private static final List<String> HEADER =
      List.of("panel", "row", "series", "curve", "label", "x", "y", "lower", "upper", "warning");

  private FigureCsvWriter() {}

  public static void writeCsv(Chart chart, Path file) {
    try (CsvOutput csv = CsvOutput.openFile(file, HEADER)) {
      for (ChartPanel panel : chart.panels()) {
        for (Layer layer : panel.layers()) {
          writeLayer(csv, panel, layer, chart.warning());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeLayer(CsvOutput csv, ChartPanel panel, Layer layer, String warning) {
    boolean categorical = panel.yAxis().kind() == Axis.AxisKind.CATEGORIES;
    double[][] curves = layer.y();
    for (int curve = 0; curve < Math.max(1, curves.length); curve++) {
      for (int i = 0; i < layer.x().length; i++) {
        csv.addText(panel.title()).addText(panel.rowLabel()).addText(layer.name());
        csv.addNumber(curves.length > 1 ? curve + 1 : Double.NaN);
        csv.addText(layer.labels().isEmpty() ? "" : layer.labels().get(i)).addNumber(layer.x()[i]);
        csv.addNumber(categorical || curves.length == 0 ? Double.NaN : curves[curve][i]);
        csv.addNumber(getValueOrNaN(layer.lower(), i))
            .addNumber(getValueOrNaN(layer.upper(), i))
            .addText(warning)
            .endRow();
      }
    }
  }

  private static double getValueOrNaN(double[] values, int i) {
    return values.length == 0 ? Double.NaN : values[i];
  }
}
