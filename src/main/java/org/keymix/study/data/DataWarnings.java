package org.keymix.study.data;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.keymix.study.Option;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.CommaList;
import org.keymix.util.ListTransforms;
import org.keymix.writing.corpus.TransitionTableBuilder;

/** Warnings about a table that is valid but may not be modelled as the user intends. */
public final class DataWarnings {
  private static final int MAX_FACTOR_LEVELS = 12;
  private static final int MAX_DISTINCT_NUMBERS = 4;
  private static final int MAX_NUMERIC_LEVELS = 5;

  /** From this level count on, the 28 or more pairs of a numeric --by factor need --levels. */
  private static final int MIN_REJECTED_NUMERIC_LEVELS = 8;

  private static final Pattern NUMERIC_LABEL = Pattern.compile("[-+]?[\\d.,]+");
  private static final List<String> NON_FACTOR_COLUMNS =
      List.of(
          ColumnNames.SOURCE,
          ColumnNames.LINE,
          ColumnNames.EDIT,
          ColumnNames.BIGRAM,
          TransitionTableBuilder.LOG_COLUMN_PREFIX + ColumnNames.SESSION,
          "context",
          "word",
          "place_in_word",
          "place_in_sentence",
          ColumnNames.PLACE_IN_SESSION);

  private DataWarnings() {}

  public static List<String> collectWarnings(TaskData task, Table table) {
    List<String> notes = new ArrayList<>(task.notes());
    if (!table.has(ColumnNames.PARTICIPANT)) {
      notes.add(
          "The data have no participant column, so the models have no participant effects and treat all rows as independent. If there is one, name it with --column participant=NAME.");
    }
    notes.addAll(describeNumericFactors(task, table));
    List<String> modelledColumns =
        ListTransforms.concatLists(task.getModelledColumns(), task.settings().get(Option.OUTCOME));
    List<String> unusedColumns = findCandidateFactors(table, modelledColumns);
    List<String> unusedFactors = unusedColumns.stream().map(Labels::quoteValue).toList();
    if (!unusedFactors.isEmpty()) {
      notes.add(
          (unusedFactors.size() == 1
                      ? "The column %s looks like a design factor but is not in --by, so its levels are pooled."
                      : "The columns %s look like design factors but are not in --by, so their levels are pooled.")
                  .formatted(Labels.formatList(unusedFactors))
              + (unusedColumns.stream()
                      .anyMatch(name -> countNumericLevels(table, name) > MAX_NUMERIC_LEVELS)
                  ? " For a measurement, use --covariate, which fits a slope."
                  : ""));
    }
    if (!unusedFactors.contains(Labels.quoteValue(ColumnNames.SESSION))) {
      if (isPooledWithinParticipants(task, table, ColumnNames.SESSION)) {
        notes.add(
            "Some participants have several sessions that no factor in --by distinguishes, so those sessions are pooled. To compare them, give their conditions in a --design and name the factor in --by.");
      } else if (isPooledWithinParticipants(task, table, ColumnNames.SOURCE)) {
        notes.add(
            "Some participants have rows in several files that no factor in --by distinguishes, so those files are pooled. To compare them, give a --design with a column named file and name its factor in --by.");
      }
    }
    return notes;
  }

  /** Returns a warning for each --by factor that has many levels, all of them numbers. */
  public static List<String> describeNumericFactors(TaskData task, Table table) {
    List<String> notes = new ArrayList<>();
    for (String factor : task.getConditionFactors()) {
      int levelCount = countNumericLevels(table, factor);
      if (levelCount > MAX_NUMERIC_LEVELS) {
        notes.add(describeNumericFactor(factor, levelCount));
      }
    }
    return notes;
  }

  /**
   * Rejects a --by factor with many numeric levels, unless --levels or {@code acceptedFactors}
   * names it.
   */
  public static void requireDeclaredNumericFactors(TaskData task, List<String> acceptedFactors) {
    Table table = task.table();
    List<String> declaredKeys =
        Stream.concat(
                acceptedFactors.stream(),
                LevelOrdering.parseKeyValuePairs(task.settings(), Option.LEVELS).keySet().stream())
            .map(Labels::toNameKey)
            .toList();
    for (String factor : task.getConditionFactors()) {
      int levelCount = countNumericLevels(table, factor);
      if (levelCount >= MIN_REJECTED_NUMERIC_LEVELS
          && !declaredKeys.contains(Labels.toNameKey(factor))) {
        throw task.createError(
            "%s To keep it as a factor, name its first level: --levels '%s=%s'."
                .formatted(
                    describeNumericFactor(factor, levelCount),
                    factor,
                    CommaList.quoteItem(table.labels(factor).levels().getFirst())));
      }
    }
  }

  private static String describeNumericFactor(String factor, int levelCount) {
    return "--by treats the %d numbers in %s as unordered levels, and compares every pair. If it is a measurement, use --covariate %s instead, which fits a slope."
        .formatted(levelCount, Labels.quoteValue(factor), factor);
  }

  /** Returns the level count of {@code column}, or 0 if any level is not a number. */
  private static int countNumericLevels(Table table, String column) {
    List<String> levels = table.labels(column).levels();
    return levels.stream().allMatch(NUMERIC_LABEL.asMatchPredicate()) ? levels.size() : 0;
  }

  /** Whether {@code column} varies among the rows of one participant in one condition. */
  private static boolean isPooledWithinParticipants(TaskData task, Table table, String column) {
    if (!table.has(column)
        || !(table.column(column) instanceof Factor factor)
        || factor.levels().size() < 2
        || task.getModelledColumns().contains(column)) {
      return false;
    }
    List<String> factors = task.getConditionFactors();
    return FactorCrossing.crossWithParticipants(
                table, ListTransforms.appendElement(factors, column))
            .cells()
            .size()
        > FactorCrossing.crossWithParticipants(table, factors).cells().size();
  }

  /** Returns the columns that resemble design factors, except {@code modelledColumns}. */
  public static List<String> findCandidateFactors(Table table, List<String> modelledColumns) {
    return table.names().stream()
        .filter(name -> !modelledColumns.contains(name) && !NON_FACTOR_COLUMNS.contains(name))
        .filter(name -> hasLowCardinality(table.column(name)))
        .filter(name -> !name.equals(ColumnNames.SESSION) || !isSessionNestedInParticipant(table))
        .toList();
  }

  /** Returns whether each session belongs to one participant, unlike a factor such as pre/post. */
  private static boolean isSessionNestedInParticipant(Table table) {
    return FactorCrossing.crossWithParticipants(table, List.of(ColumnNames.SESSION)).cells().size()
        == table.labels(ColumnNames.SESSION).levels().size();
  }

  private static boolean hasLowCardinality(Column column) {
    if (column instanceof Factor factor) {
      return factor.levels().size() > 1 && factor.levels().size() <= MAX_FACTOR_LEVELS;
    }
    Numeric numbers = (Numeric) column;
    Set<Double> distinctValues = new HashSet<>();
    double previousValue = Double.NaN;
    for (int row = 0; row < numbers.size() && distinctValues.size() <= MAX_FACTOR_LEVELS; row++) {
      if (!numbers.isMissing(row) && numbers.get(row) != previousValue) {
        previousValue = numbers.get(row);
        distinctValues.add(previousValue);
      }
    }
    boolean areIntegers = distinctValues.stream().allMatch(value -> value == Math.rint(value));
    return distinctValues.size() > 1
        && distinctValues.size() <= (areIntegers ? MAX_FACTOR_LEVELS : MAX_DISTINCT_NUMBERS);
  }
}
