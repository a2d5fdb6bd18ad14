package org.keymix.report.figure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** An axis with its range, which determines positions and tick labels. */
record AxisScale(Axis axis, double min, double max) {
  /** A tick label at {@code fraction} of the axis length. */
  record Tick(double fraction, String label) {}

  private static final double MARGIN = 0.04;
  private static final double LABEL_GAP = 6;
  private static final int MAX_TICK_COUNT = 8;
  private static final double[][] DECADE_MULTIPLES = {
    {1, 1.5, 2, 3, 5, 7}, {1, 2, 3, 5}, {1, 2, 5}, {1, 3}, {2, 6}, {1, 4}, {1}
  };

  /** Returns the scale that covers the data of {@code panels}: x if {@code horizontal}, else y. */
  static AxisScale fitToPanels(List<ChartPanel> panels, boolean horizontal) {
    Axis axis = horizontal ? panels.getFirst().xAxis() : panels.getFirst().yAxis();
    if (axis.kind() == Axis.AxisKind.CATEGORIES) {
      return new AxisScale(axis, axis.categories().size() - 0.5, -0.5);
    }
    List<double[]> data = new ArrayList<>();
    data.add(axis.includedValues().stream().mapToDouble(Double::doubleValue).toArray());
    for (ChartPanel panel : panels) {
      for (Layer layer : panel.layers()) {
        data.addAll(
            layer.getAxisValues(horizontal, panel.yAxis().kind() == Axis.AxisKind.CATEGORIES));
      }
    }
    boolean logarithmic = axis.kind() == Axis.AxisKind.LOG;
    double min = Double.POSITIVE_INFINITY;
    double max = Double.NEGATIVE_INFINITY;
    for (double[] values : data) {
      for (double value : values) {
        if (Double.isFinite(value) && (value > 0 || !logarithmic)) {
          min = Math.min(min, value);
          max = Math.max(max, value);
        }
      }
    }
    if (min > max) {
      return new AxisScale(axis, 0, 1);
    }
    min = logarithmic ? Math.log10(min) : min;
    max = logarithmic ? Math.log10(max) : max;
    double margin = max > min ? MARGIN * (max - min) : Math.max(0.1 * Math.abs(max), 0.1);
    boolean startsAtZero = axis.kind() == Axis.AxisKind.UNLABELLED && min == 0;
    return new AxisScale(axis, startsAtZero ? 0 : min - margin, max + margin);
  }

  /** Returns the position of {@code value} from 0 (bottom or left) to 1; NaN if it is undefined. */
  double toFraction(double value) {
    double transformed = axis.kind() == Axis.AxisKind.LOG ? Math.log10(value) : value;
    return Double.isFinite(transformed) ? (transformed - min) / (max - min) : Double.NaN;
  }

  /** Returns the largest set of round ticks whose labels do not overlap within {@code length}. */
  List<Tick> computeTicks(double length, ToDoubleFunction<String> labelExtent) {
    if (axis.kind() == Axis.AxisKind.UNLABELLED || axis.kind() == Axis.AxisKind.CATEGORIES) {
      return List.of();
    }
    List<Tick> best = List.of();
    for (List<Double> values : listTickCandidates()) {
      List<Tick> ticks = labelTicks(values);
      if (ticks.size() > best.size()
          && ticks.size() <= MAX_TICK_COUNT
          && hasLabelSpace(ticks, length, labelExtent)) {
        best = ticks;
      }
    }
    return best.size() > 1 ? best : findEndpointTicks(length, labelExtent).orElse(best);
  }

  /**
   * Returns the first and last tick of the coarsest candidate set for which both labels fit. Used
   * on a short axis, because a single tick does not define a scale.
   */
  private Optional<List<Tick>> findEndpointTicks(
      double length, ToDoubleFunction<String> labelExtent) {
    return listTickCandidates().stream()
        .map(this::labelTicks)
        .filter(ticks -> ticks.size() > 1)
        .sorted(Comparator.comparingInt(List::size))
        .map(ticks -> List.of(ticks.getFirst(), ticks.getLast()))
        .filter(ticks -> hasLabelSpace(ticks, length, labelExtent))
        .findFirst();
  }

  private List<List<Double>> listTickCandidates() {
    List<List<Double>> candidates = new ArrayList<>();
    if (!axis.ticks().isEmpty()) {
      for (int step = 1; step <= axis.ticks().size(); step++) {
        candidates.add(selectEveryNth(step, axis.ticks()));
      }
      return candidates;
    }
    boolean logarithmic = axis.kind() == Axis.AxisKind.LOG;
    if (logarithmic) {
      for (double[] multiples : DECADE_MULTIPLES) {
        candidates.add(listDecadeTicks(multiples));
      }
      for (int step = 2; step <= Math.max(2, max - min); step++) {
        candidates.add(selectEveryNth(step, listDecadeTicks(new double[] {1})));
      }
    }
    if (!logarithmic || max - min < 1) {
      double low = logarithmic ? Math.pow(10, min) : min;
      double high = logarithmic ? Math.pow(10, max) : max;
      double unit = Math.pow(10, Math.floor(Math.log10(high - low)) - 1);
      for (double step : new double[] {1, 2, 5, 10, 20, 50, 100, 25, 4, 40}) {
        List<Double> values = new ArrayList<>();
        double first = Math.ceil(low / (step * unit));
        for (int i = 0; i <= MAX_TICK_COUNT && (first + i) * step * unit <= high; i++) {
          values.add((first + i) * step * unit);
        }
        candidates.add(values);
      }
    }
    return candidates;
  }

  private List<Double> listDecadeTicks(double[] multiples) {
    List<Double> values = new ArrayList<>();
    for (int exponent = (int) Math.floor(min); exponent <= max; exponent++) {
      for (double multiple : multiples) {
        values.add(multiple * Math.pow(10, exponent));
      }
    }
    values.removeIf(value -> !isInRange(value));
    return values;
  }

  private static List<Double> selectEveryNth(int step, List<Double> values) {
    List<Double> selected = new ArrayList<>();
    for (int i = 0; i < values.size(); i += step) {
      selected.add(values.get(i));
    }
    return selected;
  }

  private boolean isInRange(double value) {
    boolean isFraction =
        axis.kind() == Axis.AxisKind.PROBABILITY || axis.kind() == Axis.AxisKind.PERCENT;
    return toFraction(value) >= 0
        && toFraction(value) <= 1
        && (!isFraction || (value >= 0 && value < 1 + 1e-9));
  }

  private List<Tick> labelTicks(List<Double> values) {
    List<Double> visibleValues = values.stream().filter(this::isInRange).toList();
    boolean percent = axis.kind() == Axis.AxisKind.PERCENT;
    List<BigDecimal> numbers =
        visibleValues.stream()
            .map(v -> new BigDecimal(percent ? 100 * v : v, MathContext.DECIMAL32))
            .map(BigDecimal::stripTrailingZeros)
            .toList();
    int decimals = numbers.stream().mapToInt(BigDecimal::scale).max().orElse(0);
    DecimalFormat format =
        new DecimalFormat(
            axis.kind() == Axis.AxisKind.PROBABILITY ? "#.00" : "#,##0",
            DecimalFormatSymbols.getInstance(Locale.ROOT));
    format.setMaximumFractionDigits(Math.max(decimals, 2));
    if (axis.kind() != Axis.AxisKind.LOG || max - min < 1) {
      format.setMinimumFractionDigits(Math.max(decimals, format.getMinimumFractionDigits()));
    }
    List<Tick> ticks = new ArrayList<>();
    for (int i = 0; i < visibleValues.size(); i++) {
      String label = format.format(numbers.get(i)).replace('-', '−');
      ticks.add(new Tick(toFraction(visibleValues.get(i)), percent ? label + "%" : label));
    }
    return ticks;
  }

  private static boolean hasLabelSpace(
      List<Tick> ticks, double length, ToDoubleFunction<String> labelExtent) {
    for (int i = 1; i < ticks.size(); i++) {
      Tick previous = ticks.get(i - 1);
      Tick tick = ticks.get(i);
      double requiredSpacing =
          (labelExtent.applyAsDouble(previous.label()) + labelExtent.applyAsDouble(tick.label()))
              / 2;
      if ((tick.fraction() - previous.fraction()) * length < requiredSpacing + LABEL_GAP) {
        return false;
      }
    }
    return true;
  }
}
