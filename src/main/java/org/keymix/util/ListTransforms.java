package org.keymix.util;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Concatenates, groups, paginates and converts sequences. */
public final class ListTransforms {
  private ListTransforms() {}

  public static <T> List<T> appendElement(List<T> list, T element) {
    return concatLists(list, List.of(element));
  }

  public static <T> List<T> concatLists(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  /** Groups {@code items} by {@code keyFunction}, with keys in order of first occurrence. */
  public static <T, K> Map<K, List<T>> groupBy(List<T> items, Function<T, K> keyFunction) {
    Map<K, List<T>> groups = new LinkedHashMap<>();
    for (T item : items) {
      groups.computeIfAbsent(keyFunction.apply(item), k -> new ArrayList<>()).add(item);
    }
    return groups;
  }

  /** Splits {@code items} into consecutive sublists of at most {@code pageSize} elements. */
  public static <T> List<List<T>> splitIntoPages(List<T> items, int pageSize) {
    List<List<T>> pages = new ArrayList<>();
    for (int fromIndex = 0; fromIndex < items.size(); fromIndex += pageSize) {
      pages.add(items.subList(fromIndex, Math.min(items.size(), fromIndex + pageSize)));
    }
    return pages;
  }

  public static double[] toRoundedDoubles(float[] values) {
    double[] rounded = new double[values.length];
    for (int i = 0; i < rounded.length; i++) {
      // Densities are rounded to five decimals, which a float only approximates.
      rounded[i] = Math.rint(values[i] * 1e5) / 1e5;
    }
    return rounded;
  }

  /** Returns the Cartesian product of {@code lists}. The first list varies slowest. */
  public static <T> List<List<T>> computeCartesianProduct(List<List<T>> lists) {
    List<List<T>> tuples = List.of(List.of());
    for (List<T> list : lists) {
      List<List<T>> extendedTuples = new ArrayList<>();
      for (List<T> tuple : tuples) {
        for (T element : list) {
          List<T> extended = new ArrayList<>(tuple);
          extended.add(element);
          extendedTuples.add(extended);
        }
      }
      tuples = extendedTuples;
    }
    return tuples;
  }
}
