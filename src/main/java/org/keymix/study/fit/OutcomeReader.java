package org.keymix.study.fit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.keymix.posterior.writers.OutcomeData;
import org.keymix.run.InputException;
import org.keymix.study.data.TaskData;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;
import org.keymix.util.NameSuggester;

/**
 * Reduces one column of --outcome to a value per writer. Reads the unreduced rows, as the value may
 * be only in a session's first row, which has no interval.
 */
record OutcomeReader(TaskData task, List<String> participants, String name) {
  private record SessionKey(String participant, List<String> condition, List<String> session) {}

  /** Throws an input error if no correlation can be estimated, and appends to {@code notes}. */
  OutcomeData readOutcome(List<String> notes) {
    Map<SessionKey, Double> sessionValues = readSessionValues(requireNumericColumn());
    Map<String, List<Map.Entry<SessionKey, Double>>> byParticipant =
        ListTransforms.groupBy(
            List.copyOf(sessionValues.entrySet()), entry -> entry.getKey().participant);
    Map<List<String>, Integer> conditionIndices = new HashMap<>();
    sessionValues
        .keySet()
        .forEach(key -> conditionIndices.putIfAbsent(key.condition, conditionIndices.size()));
    double[] values = new double[participants.size()];
    double[][] shares = new double[values.length][conditionIndices.size()];
    boolean isAveraged = false;
    for (int i = 0; i < values.length; i++) {
      var sessions = byParticipant.getOrDefault(participants.get(i), List.of());
      var statistics = sessions.stream().mapToDouble(Map.Entry::getValue).summaryStatistics();
      boolean differs = statistics.getMin() < statistics.getMax();
      values[i] =
          sessions.isEmpty() ? Double.NaN : differs ? statistics.getAverage() : statistics.getMin();
      isAveraged |= differs;
      for (var session : sessions) {
        shares[i][conditionIndices.getOrDefault(session.getKey().condition, -1)] +=
            1.0 / sessions.size();
      }
    }
    OutcomeData outcome =
        new OutcomeData(name, values, shares, task.getConditionFactors(), isAveraged);
    requireEstimable(outcome);
    List<String> missing =
        IntStream.range(0, values.length)
            .filter(i -> Double.isNaN(values[i]))
            .mapToObj(participants::get)
            .toList();
    if (!missing.isEmpty()) {
      notes.add(
          "The outcome %s is missing for %d of %d writers, who are in the model but not in its correlations: %s."
              .formatted(
                  Labels.quoteValue(name),
                  missing.size(),
                  values.length,
                  Labels.formatList(missing)));
    }
    if (isAveraged) {
      notes.add(
          "The outcome %s differs between a writer's sessions, so the mean of those that have it is used."
              .formatted(Labels.quoteValue(name)));
    }
    return outcome;
  }

  private Numeric requireNumericColumn() {
    Table table = task.table();
    if (task.getIdentifierColumns().stream()
        .anyMatch(column -> Labels.toNameKey(column).equals(Labels.toNameKey(name)))) {
      throw createError(
          "is already part of the model. Use it either as an outcome or in the model.");
    }
    if (!table.has(name)) {
      throw createError(
          "is not a column of the data or of --design. "
              + NameSuggester.suggestName(
                  name, table.without(ColumnNames.SOURCE, ColumnNames.LINE).names()));
    }
    if (table.column(name).missing().cardinality() == table.rows()) {
      throw createError("has no values. Fill in the column.");
    }
    if (!(table.column(name) instanceof Numeric numbers)) {
      throw createError(
          "contains text, and an outcome must be numeric. Code grades or categories as numbers, and leave missing values empty.");
    }
    return numbers;
  }

  private Map<SessionKey, Double> readSessionValues(Numeric numbers) {
    Table table = task.table();
    Factor participant = table.labels(ColumnNames.PARTICIPANT);
    List<Factor> conditions = task.getConditionFactors().stream().map(table::labels).toList();
    List<Factor> sessions =
        Stream.of(ColumnNames.SESSION, ColumnNames.SOURCE)
            .filter(table::has)
            .map(table::labels)
            .toList();
    List<Factor> keys = new ArrayList<>(ListTransforms.concatLists(conditions, sessions));
    keys.add(participant);
    Map<SessionKey, Double> values = new LinkedHashMap<>();
    for (int row = 0; row < table.rows(); row++) {
      if (numbers.isMissing(row)
          || (row > 0
              && numbers.get(row) == numbers.get(row - 1)
              && Factor.repeatsPreviousRow(keys, row))) {
        continue;
      }
      SessionKey key =
          new SessionKey(
              participant.label(row), getLabels(conditions, row), getLabels(sessions, row));
      if (key.participant.isEmpty() || key.condition.contains("")) {
        continue; // The data reduction excludes and counts these rows.
      }
      Double previous = values.put(key, numbers.get(row));
      if (previous != null && previous != numbers.get(row)) {
        throw createError(
            "varies within one session of participant %s, and an outcome has one value per writer or session. Add a column named session that separates the texts, or use --covariate for a property of each interval."
                .formatted(Labels.quoteValue(key.participant)));
      }
    }
    return values;
  }

  private static List<String> getLabels(List<Factor> factors, int row) {
    return factors.stream().map(factor -> factor.label(row)).toList();
  }

  private void requireEstimable(OutcomeData outcome) {
    int shortfall = OutcomeData.MIN_DEGREES_OF_FREEDOM - outcome.countDegreesOfFreedom();
    int writerCount = outcome.countObservedWriters();
    if (shortfall > 0) {
      throw createError(
          "has a value for %d of the writers, and a correlation in this design needs at least %d."
              .formatted(writerCount, Math.max(writerCount, 1) + shortfall));
    }
    if (!outcome.variesWithinConditions()) {
      boolean isConstant =
          Arrays.stream(outcome.values()).filter(Double::isFinite).distinct().count() == 1;
      throw createError(
          isConstant
              ? "is the same for every writer, so it has no correlation. Remove it from --outcome."
              : "is determined by the factors of --by, which are held constant, so it has no correlation. Remove it from --outcome.");
    }
  }

  private InputException createError(String predicate) {
    return task.createError(
        "--outcome %s %s".formatted(Labels.quoteValue(name), predicate).strip());
  }
}
