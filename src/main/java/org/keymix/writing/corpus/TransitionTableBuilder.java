package org.keymix.writing.corpus;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.keymix.run.Workers;
import org.keymix.table.Column;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;
import org.keymix.writing.replay.TransitionBuffer;

/** Concatenates the sessions' transitions and joins them to their design rows. */
public final class TransitionTableBuilder {
  /** Prefix for a log column whose name is also that of a design column. */
  public static final String LOG_COLUMN_PREFIX = "log_";

  private final List<TransitionBuffer> buffers;
  private final int rowCount;

  @FunctionalInterface
  private interface TransitionCodeGetter {
    int getCode(int session, TransitionBuffer buffer, int row);
  }

  private TransitionTableBuilder(List<SessionResolver.ResolvedLog> entries) {
    buffers = entries.stream().map(entry -> entry.log().replay().transitions).toList();
    rowCount = buffers.stream().mapToInt(buffer -> buffer.size).sum();
  }

  /** Builds the table, which has no rows unless {@code includesRows}. */
  static Table buildTable(
      SessionResolver resolver, LogOptions options, boolean includesRows, Workers workers) {
    return new TransitionTableBuilder(includesRows ? resolver.getEntries() : List.of())
        .buildColumns(resolver, options, workers);
  }

  /**
   * Appends {@code addedColumns} to {@code table}. On a name collision, the column of {@code table}
   * is prefixed.
   */
  static Table joinColumns(Table table, Table addedColumns) {
    Set<String> keys =
        addedColumns.names().stream().map(Labels::toNameKey).collect(Collectors.toSet());
    Map<String, Column> renamed = new LinkedHashMap<>();
    table
        .asMap()
        .forEach((name, column) ->
            renamed.put(
                keys.contains(Labels.toNameKey(name)) ? LOG_COLUMN_PREFIX + name : name, column));
    return Table.EMPTY.withColumns(renamed).withColumns(addedColumns.asMap());
  }

  private Table buildColumns(SessionResolver resolver, LogOptions options, Workers workers) {
    List<TransitionColumns.ColumnDefinition> definitions =
        new TransitionColumns(options).getDefinitions();
    List<Column> columns =
        workers.mapIndices(
            definitions.size(),
            i ->
                switch (definitions.get(i)) {
                  case TransitionColumns.LabelColumn labels -> buildFactor(labels);
                  case TransitionColumns.ValueColumn values -> buildNumeric(values.getter());
                });
    Table table = Table.EMPTY;
    for (int i = 0; i < columns.size(); i++) {
      table = table.with(definitions.get(i).name(), columns.get(i));
    }
    return addSessionColumns(
        table,
        buildCodes((session, _, _) -> session),
        firstTrial -> buildCodes((session, buffer, row) -> firstTrial[session] + buffer.trial[row]),
        resolver,
        options);
  }

  /**
   * Returns participant, session, {@code logColumns}, then the trial and design columns.
   *
   * @param sessions each row's index among the entries of {@code resolver}
   * @param computeTrials maps the index of each session's first trial, among the trials of all
   *     sessions, to the index of each row's trial
   */
  static Table addSessionColumns(
      Table logColumns,
      int[] sessions,
      UnaryOperator<int[]> computeTrials,
      SessionResolver resolver,
      LogOptions options) {
    List<SessionResolver.ResolvedLog> entries = resolver.getEntries();
    Table table =
        Table.EMPTY
            .with(
                ColumnNames.PARTICIPANT,
                buildSessionFactor(entries, SessionResolver.ResolvedLog::participant)
                    .select(sessions))
            .with(
                ColumnNames.SESSION,
                buildSessionFactor(entries, SessionResolver.ResolvedLog::name).select(sessions))
            .withColumns(logColumns.asMap());
    Table design = resolver.selectDesignColumns();
    if (options.detail() == TextDetail.MASKED) {
      design =
          design.without(
              design.names().stream()
                  .filter(name -> !options.requiredColumns().isRequested(name))
                  .toArray(String[]::new));
    }
    return joinColumns(
        addTrialColumns(table, design, entries, computeTrials, options), design.select(sessions));
  }

  /**
   * Adds the logs' trial columns, except those that {@code design} or {@code table} already
   * provides.
   */
  private static Table addTrialColumns(
      Table table,
      Table design,
      List<SessionResolver.ResolvedLog> entries,
      UnaryOperator<int[]> computeTrials,
      LogOptions options) {
    List<Map<String, String>> trials = new ArrayList<>();
    int[] firstTrial = new int[entries.size()];
    for (int session = 0; session < firstTrial.length; session++) {
      firstTrial[session] = trials.size();
      trials.addAll(entries.get(session).log().trials());
    }
    Set<String> names = new LinkedHashSet<>();
    trials.forEach(trial -> names.addAll(trial.keySet()));
    if (options.detail() == TextDetail.MASKED) {
      names.removeIf(name -> !options.requiredColumns().isRequested(name));
    }
    List<String> designKeys = design.names().stream().map(Labels::toNameKey).toList();
    names.removeIf(name ->
        designKeys.contains(Labels.toNameKey(name))
            || List.of(
                    ColumnNames.LOCATION,
                    ColumnNames.IKI,
                    ColumnNames.EDIT,
                    ColumnNames.PARTICIPANT)
                .contains(Labels.toNameKey(name)));
    if (names.isEmpty()) {
      return table;
    }
    List<String> requiredNames =
        Stream.concat(
                options.requiredColumns().factors().stream(),
                options.requiredColumns().variables().stream())
            .toList();
    Map<String, Column> trialColumns = new LinkedHashMap<>();
    for (String name : names) {
      String columnName =
          DesignTable.findSpelling(requiredNames, Labels.toNameKey(name)).orElse(name);
      Factor labels =
          Factor.of(trials.stream().map(trial -> trial.getOrDefault(name, "")).toList());
      boolean isFactor = options.requiredColumns().factors().contains(columnName);
      trialColumns.put(columnName, isFactor ? labels : tryParseNumeric(labels));
    }
    return joinColumns(
        table, Table.EMPTY.withColumns(trialColumns).select(computeTrials.apply(firstTrial)));
  }

  private static Column tryParseNumeric(Factor labels) {
    double[] values = new double[labels.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = NumberSyntax.parseNumber(labels.label(row).replace(',', '.'), '.');
      if (Double.isNaN(values[row]) && !labels.isMissing(row)) {
        return labels;
      }
    }
    return Numeric.of(values);
  }

  private static Factor buildSessionFactor(
      List<SessionResolver.ResolvedLog> entries,
      Function<SessionResolver.ResolvedLog, String> label) {
    return Factor.of(entries.stream().map(label).toList());
  }

  private Factor buildFactor(TransitionColumns.LabelColumn column) {
    Map<String, Integer> codeByLabel = new HashMap<>();
    List<String> distinct = new ArrayList<>(column.initialLevels());
    distinct.forEach(level -> codeByLabel.put(level, codeByLabel.size()));
    int[] codes =
        buildCodes((session, buffer, row) -> {
          String text = column.getter().getLabel(buffer, row);
          Integer code = codeByLabel.get(text);
          if (code == null) {
            code = distinct.size();
            codeByLabel.put(text, code);
            distinct.add(text);
          }
          return code;
        });
    return Factor.of(distinct).select(codes);
  }

  private Numeric buildNumeric(TransitionColumns.ValueGetter value) {
    double[] values = new double[rowCount];
    int outputRow = 0;
    for (TransitionBuffer buffer : buffers) {
      for (int row = 0; row < buffer.size; row++) {
        values[outputRow++] = value.getValue(buffer, row);
      }
    }
    return Numeric.of(values);
  }

  private int[] buildCodes(TransitionCodeGetter code) {
    int[] codes = new int[rowCount];
    int outputRow = 0;
    for (int session = 0; session < buffers.size(); session++) {
      TransitionBuffer buffer = buffers.get(session);
      for (int row = 0; row < buffer.size; row++) {
        codes[outputRow++] = code.getCode(session, buffer, row);
      }
    }
    return codes;
  }
}
