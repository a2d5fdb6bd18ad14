package org.keymix.inspect;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.Chart;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.Layer.LayerPoint;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.writing.replay.EditTrace;

/** Plots a session's production, text length, caret, revisions and pauses against time. */
final class ProcessGraph {
  private static final double MS_PER_MINUTE = 60_000;
  private static final double PROCESS_HEIGHT = 190;
  private static final double PAUSE_HEIGHT = 90;

  /** About one bin per pixel, which bounds the size of a curve. */
  private static final int BIN_COUNT = 1000;

  private static final SeriesStyle PRODUCED_STYLE = SeriesStyle.ofSeries(0);
  private static final SeriesStyle LENGTH_STYLE =
      new SeriesStyle(0x009E73, SeriesStyle.Marker.CIRCLE, List.of());
  private static final SeriesStyle CARET_STYLE =
      new SeriesStyle(0x1A1A1A, SeriesStyle.Marker.CIRCLE, List.of(1.2, 1.6));
  private static final SeriesStyle REVISION_STYLE =
      new SeriesStyle(0xCC79A7, SeriesStyle.Marker.TRIANGLE, List.of());
  private static final SeriesStyle HESITATION_STYLE =
      new SeriesStyle(0xD55E00, SeriesStyle.Marker.CIRCLE, List.of());
  private static final SeriesStyle PAUSE_STYLE =
      new SeriesStyle(0x70757C, SeriesStyle.Marker.OPEN_SQUARE, List.of());

  private final InspectedSession inspected;
  private final EditTrace trace;

  /** Each change's time in minutes, made non-decreasing. */
  private final double[] minutes;

  private final double durationMinutes;

  ProcessGraph(InspectedSession inspected) {
    this.inspected = inspected;
    trace = inspected.trace();
    minutes = computeValues(index -> trace.getTime(index) / MS_PER_MINUTE);
    Arrays.parallelPrefix(minutes, Math::max);
    durationMinutes = Math.max(inspected.computeDuration(), 1000) / MS_PER_MINUTE;
  }

  Chart buildProcessChart() {
    double[] produced = computeValues(index -> Math.max(0, trace.getLengthChange(index)));
    Arrays.parallelPrefix(produced, Double::sum);
    List<Layer> layers = new ArrayList<>();
    addPoints(layers, "Revision", REVISION_STYLE, listRevisionPoints());
    layers.add(buildStepCurve("Characters produced", PRODUCED_STYLE, produced));
    layers.add(buildStepCurve("Text length", LENGTH_STYLE, computeValues(trace::getLength)));
    layers.add(buildStepCurve("Caret position", CARET_STYLE, computeValues(trace::getCaret)));
    return buildChart(
            Axis.of("Characters", Axis.AxisKind.LINEAR).withIncludedValues(0),
            layers,
            PROCESS_HEIGHT)
        .withWarning(
            inspected.session().faithful()
                ? ""
                : "The text is approximate: its length is an estimate, and the caret may have been elsewhere.");
  }

  /** Requires at least one mark. */
  Chart buildPauseChart() {
    List<Layer> layers = new ArrayList<>();
    addPoints(layers, "Hesitation", HESITATION_STYLE, listPausePoints(true));
    addPoints(layers, inspected.getOtherPauseLabel(), PAUSE_STYLE, listPausePoints(false));
    return buildChart(Axis.of("Seconds, log scale", Axis.AxisKind.LOG), layers, PAUSE_HEIGHT)
        .withWarning(inspected.estimates().converged() ? "" : NoteMarker.UNCONVERGED.formatNote());
  }

  private Chart buildChart(Axis yAxis, List<Layer> layers, double height) {
    Axis time = Axis.of("Time (min)", Axis.AxisKind.LINEAR).withIncludedValues(0, durationMinutes);
    return Chart.of(List.of(ChartPanel.of("", time, yAxis, layers)), 1, height);
  }

  private double[] computeValues(IntToDoubleFunction getter) {
    return IntStream.range(0, trace.getChangeCount()).mapToDouble(getter).toArray();
  }

  /** Keeps the previous, lowest, highest and last value of each bin, so no excursion is lost. */
  private Layer buildStepCurve(String name, SeriesStyle style, double[] values) {
    DoubleStream.Builder x = DoubleStream.builder();
    DoubleStream.Builder y = DoubleStream.builder();
    double previous = 0;
    for (int start = 0, end = 0; start < values.length; start = end) {
      double lowest = values[start];
      double highest = values[start];
      do {
        lowest = Math.min(lowest, values[end]);
        highest = Math.max(highest, values[end]);
        end++;
      } while (end < values.length && minutes[end] - minutes[start] < durationMinutes / BIN_COUNT);
      for (double value : new double[] {previous, lowest, highest, values[end - 1]}) {
        x.add(minutes[start]);
        y.add(value);
      }
      previous = values[end - 1];
    }
    return Layer.ofLines(
        name, style, x.add(durationMinutes).build().toArray(), y.add(previous).build().toArray());
  }

  /** The marks stand on the time axis, since the curves would hide them at the caret. */
  private List<LayerPoint> listRevisionPoints() {
    return inspected.session().actions().getRevisions().stream()
        .map(revision -> createPoint(revision.time(), 0))
        .toList();
  }

  private List<LayerPoint> listPausePoints(boolean hesitations) {
    return inspected.marks().stream()
        .filter(mark -> mark.isHesitation() == hesitations)
        .map(mark -> createPoint(mark.time(), mark.iki() / 1000))
        .toList();
  }

  private static LayerPoint createPoint(double timeMs, double y) {
    return new LayerPoint("", timeMs / MS_PER_MINUTE, y, Double.NaN, Double.NaN);
  }

  private static void addPoints(
      List<Layer> layers, String name, SeriesStyle style, List<LayerPoint> points) {
    if (!points.isEmpty()) {
      layers.add(Layer.ofPoints(name, style, points));
    }
  }
}
