package org.keymix.study.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.util.CommaList;

/** Resolves level names, orders factor levels and drops unused ones. */
public final class LevelOrdering {
  private LevelOrdering() {}

  /** Parses an option such as {@code --levels language=L2,L1} into a map from key to value. */
  public static Map<String, String> parseKeyValuePairs(
      Settings settings, Option<List<String>> option) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String text : settings.get(option)) {
      String[] parts = text.split("=", 2);
      if (parts.length < 2 || parts[0].isBlank() || parts[1].isBlank()) {
        throw new InputException(
            "Cannot read %s '%s'. Write it as %s.".formatted(option, text, option.label()));
      }
      if (pairs.put(parts[0].strip(), parts[1].strip()) != null) {
        throw new InputException(
            "%s names '%s' twice. Give it once.".formatted(option, parts[0].strip()));
      }
    }
    return pairs;
  }

  /** Returns the level that matches {@code name}, ignoring case and common spelling variants. */
  static String resolveLevel(Table table, String factor, String name, Option<?> option) {
    return resolveLevel(table.labels(factor).levels(), factor, name, option);
  }

  public static String resolveLevel(
      List<String> levels, String factor, String name, Option<?> option) {
    return findMatchingLevel(levels, factor, name)
        .orElseThrow(() ->
            new InputException(
                "%s names '%s', but the data have no such %s. Choose among: %s."
                    .formatted(option, name, factor, Labels.formatList(levels))));
  }

  public static Optional<String> findMatchingLevel(
      List<String> levels, String factor, String name) {
    String requestedLevel =
        factor.equals(ColumnNames.LOCATION) ? Dataset.normaliseLocation(name) : name;
    if (levels.contains(requestedLevel)) {
      return Optional.of(requestedLevel);
    }
    return levels.stream()
        .filter(level -> Labels.foldLabel(level).equals(Labels.foldLabel(requestedLevel)))
        .findFirst();
  }

  /**
   * Moves the levels named by --levels to the front, in that order. If {@code strict}, a level that
   * does not occur is an error.
   */
  public static Table applyLevelOrder(Table table, Settings settings, boolean strict) {
    for (Map.Entry<String, String> pair : parseKeyValuePairs(settings, Option.LEVELS).entrySet()) {
      for (String name : table.names()) {
        if (Labels.toNameKey(name).equals(Labels.toNameKey(pair.getKey()))) {
          List<String> order = new ArrayList<>();
          for (String level : CommaList.parseItems(pair.getValue())) {
            if (strict) {
              order.add(resolveLevel(table, name, level, Option.LEVELS));
            } else {
              findMatchingLevel(table.labels(name).levels(), name, level).ifPresent(order::add);
            }
          }
          Factor factor = table.labels(name);
          order.addAll(factor.levels());
          table = table.with(name, withLevels(factor, order.stream().distinct().toList()));
        }
      }
    }
    return table;
  }

  /** Selects {@code rows} and drops the levels that are then unused. */
  public static Table selectRowsAndDropLevels(Table table, int[] rows) {
    Table selected = table.select(rows);
    Map<String, Factor> reducedFactors = new HashMap<>();
    for (String name : selected.names()) {
      if (selected.column(name) instanceof Factor factor) {
        int[] counts = factor.counts();
        List<String> usedLevels = new ArrayList<>();
        for (int level = 0; level < counts.length; level++) {
          if (counts[level] > 0) {
            usedLevels.add(factor.levels().get(level));
          }
        }
        if (usedLevels.size() < counts.length) {
          reducedFactors.put(name, withLevels(factor, usedLevels));
        }
      }
    }
    return selected.withColumns(reducedFactors);
  }

  /**
   * Returns {@code labels} as a factor whose levels are the elements of {@code order} that occur.
   */
  static Factor createOrderedFactor(List<String> order, List<String> labels) {
    Factor factor = Factor.of(labels);
    List<String> levels = new ArrayList<>(order);
    levels.retainAll(new HashSet<>(factor.levels()));
    return withLevels(factor, levels);
  }

  /** Recodes {@code factor} to {@code levels}. A label not in {@code levels} becomes missing. */
  static Factor withLevels(Factor factor, List<String> levels) {
    Map<String, Integer> indexByLevel = new HashMap<>();
    levels.forEach(level -> indexByLevel.put(level, indexByLevel.size()));
    int[] recoded =
        factor.levels().stream()
            .mapToInt(oldLevel -> indexByLevel.getOrDefault(oldLevel, Factor.MISSING))
            .toArray();
    return factor.recode(new Factor(levels, recoded));
  }
}
