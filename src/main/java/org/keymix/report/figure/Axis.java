package org.keymix.report.figure;

import java.util.Arrays;
import java.util.List;

/**
 * An axis whose range covers its panel's data. Panels with equal axes share one range if {@code
 * sharedRange} is true.
 *
 * @param categories for a vertical axis: the row labels from the top, at positions 0, 1, ...
 * @param includedValues values that the range must cover in addition to the data
 * @param ticks tick positions; empty to choose round numbers automatically
 */
public record Axis(
    String title,
    AxisKind kind,
    List<String> categories,
    List<Double> includedValues,
    List<Double> ticks,
    boolean sharedRange) {

  /** The transformation and tick label format of an axis. */
  public enum AxisKind {
    LINEAR,
    LOG,
    PROBABILITY,
    /** Fractions from 0 to 1, labelled from 0% to 100%. */
    PERCENT,
    /** Linear, without labels. */
    UNLABELLED,
    CATEGORIES
  }

  public static Axis of(String title, AxisKind kind) {
    return new Axis(title, kind, List.of(), List.of(), List.of(), true);
  }

  public static Axis ofCategories(List<String> categories) {
    return new Axis("", AxisKind.CATEGORIES, categories, List.of(), List.of(), true);
  }

  public Axis withIncludedValues(double... values) {
    return new Axis(
        title, kind, categories, Arrays.stream(values).boxed().toList(), ticks, sharedRange);
  }

  public Axis withTicks(double... values) {
    return new Axis(
        title,
        kind,
        categories,
        includedValues,
        Arrays.stream(values).boxed().toList(),
        sharedRange);
  }

  /** Returns this axis with an independent range in each panel. */
  public Axis withFreeRange() {
    return new Axis(title, kind, categories, includedValues, ticks, false);
  }
}
