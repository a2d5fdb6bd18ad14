package org.keymix.web;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.keymix.model.formula.Formula;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.workflow.InputPreview;
import org.keymix.study.workflow.InputPreview.ColumnPreview;
import org.keymix.study.workflow.InputPreview.LevelPreview;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;
import org.keymix.util.CommaList;
import org.keymix.util.ListTransforms;

/**
 * How the settings use one column of the data.
 *
 * @param use the name of the option that lists the column, or the empty string
 * @param levelOrder the levels that --levels puts first
 */
record ColumnSelection(String use, List<String> levelOrder) {
  private static final List<Option<?>> USES = List.of(Option.BY, Option.COVARIATE, Option.OUTCOME);

  private static final List<Option<?>> LEVEL_ORDERS = List.of(Option.LEVELS, Option.REPORT_LEVELS);

  /** Returns the selection of each column of {@code preview}, keyed by its name. */
  static Map<String, ColumnSelection> listSelections(InputPreview preview, FormValues formValues) {
    Map<String, ColumnSelection> selections = new LinkedHashMap<>();
    for (ColumnPreview column : listColumns(preview)) {
      selections.put(
          column.name(),
          new ColumnSelection(
              findUse(formValues, column.name()),
              CommaList.parseItems(formValues.getPairValue(Option.LEVELS, column.name()))));
    }
    return selections;
  }

  private static String findUse(FormValues formValues, String column) {
    return USES.stream()
        .filter(
            use -> formValues.getItems(use).stream().anyMatch(item -> refersTo(use, item, column)))
        .map(Option::name)
        .findFirst()
        .orElse("");
  }

  /** Lists {@code column} in the option {@code use} alone, or in none if that is null. */
  static FormValues applyUse(FormValues formValues, String column, @Nullable Option<?> use) {
    FormValues updated = formValues;
    for (Option<?> option : USES) {
      updated = removeItems(updated, option, item -> refersTo(option, item, column));
      if (option.equals(use)) {
        String item = option.equals(Option.COVARIATE) ? Formula.quoteName(column) : column;
        updated =
            updated.withItems(option, ListTransforms.appendElement(updated.getItems(option), item));
      }
    }
    if (!Option.BY.equals(use)) {
      for (Option<?> option : LEVEL_ORDERS) {
        updated = updated.withPair(option, column, "");
      }
    }
    return updated;
  }

  /**
   * Deselects the columns and levels that {@code previous} has and {@code current} lacks. A name
   * that neither has is a typing error, and is retained so that its error appears.
   *
   * @param notices receives a message for each change
   */
  static FormValues removeObsoleteNames(
      FormValues formValues, InputPreview previous, InputPreview current, List<String> notices) {
    FormValues updated = formValues;
    List<String> currentKeys =
        listColumns(current).stream().map(column -> Labels.toNameKey(column.name())).toList();
    for (ColumnPreview column : listColumns(previous)) {
      if (!currentKeys.contains(Labels.toNameKey(column.name()))) {
        if (!findUse(updated, column.name()).isEmpty()) {
          notices.add(
              "The column %s is no longer in the data, so it was deselected."
                  .formatted(Labels.quoteValue(column.name())));
        }
        updated = applyUse(updated, column.name(), null);
      }
    }
    List<String> factors = new ArrayList<>(List.of(ColumnNames.LOCATION, ColumnNames.COMPONENT));
    listColumns(current).forEach(column -> factors.add(column.name()));
    for (String factor : factors) {
      Set<String> obsoleteLevels = collectLevelKeys(previous, factor::equalsIgnoreCase);
      obsoleteLevels.removeAll(collectLevelKeys(current, factor::equalsIgnoreCase));
      for (Option<?> option : LEVEL_ORDERS) {
        List<String> order =
            new ArrayList<>(CommaList.parseItems(updated.getPairValue(option, factor)));
        if (order.removeIf(level -> obsoleteLevels.contains(Labels.foldLabel(level)))) {
          updated = updated.withPair(option, factor, CommaList.formatItems(order));
          notices.add(
              "The levels of %s have changed. Check their order in %s."
                  .formatted(Labels.quoteValue(factor), option));
        }
      }
    }
    Set<String> obsoleteLevels = collectLevelKeys(previous, _ -> true);
    obsoleteLevels.removeAll(collectLevelKeys(current, _ -> true));
    for (Option<?> option : List.of(Option.LOCATIONS, Option.FLUENT_ONLY)) {
      FormValues reduced =
          removeItems(updated, option, level -> obsoleteLevels.contains(Labels.foldLabel(level)));
      if (!reduced.equals(updated)) {
        notices.add("Levels that are no longer in the data were removed from " + option + ".");
      }
      updated = reduced;
    }
    return updated;
  }

  /** Returns the levels of the columns whose name matches, including location and component. */
  private static Set<String> collectLevelKeys(InputPreview preview, Predicate<String> nameFilter) {
    Set<String> keys = new HashSet<>();
    Stream.concat(
            preview.tasks().stream()
                .filter(task ->
                    nameFilter.test(task.copyTask() ? ColumnNames.COMPONENT : ColumnNames.LOCATION))
                .flatMap(task -> task.locations().stream()),
            listColumns(preview).stream()
                .filter(column -> nameFilter.test(column.name()))
                .flatMap(column -> column.levels().stream()))
        .map(LevelPreview::name)
        .forEach(level -> keys.add(Labels.foldLabel(level)));
    return keys;
  }

  private static FormValues removeItems(
      FormValues formValues, Option<?> option, Predicate<String> filter) {
    List<String> items = new ArrayList<>(formValues.getItems(option));
    return items.removeIf(filter) ? formValues.withItems(option, items) : formValues;
  }

  private static List<ColumnPreview> listColumns(InputPreview preview) {
    return preview.tasks().stream().flatMap(task -> task.columns().stream()).toList();
  }

  private static boolean refersTo(Option<?> option, String item, String column) {
    try {
      String name = option.equals(Option.COVARIATE) ? Formula.parseCovariate(item).column() : item;
      return Labels.toNameKey(name).equals(Labels.toNameKey(column));
    } catch (InputException reportedAtField) {
      return false;
    }
  }
}
