package org.keymix.study.data;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.model.design.Model;
import org.keymix.run.InputException;
import org.keymix.study.Analysis.Kind;
import org.keymix.study.LanguageFile;
import org.keymix.study.Option;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.OverlapDetector;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;
import org.keymix.util.NameSuggester;
import org.keymix.writing.copytask.BigramFiles;
import org.keymix.writing.copytask.CopyTask;

/** Splits the input rows into compositions and a copy task. */
public final class TaskDataBuilder {
  public static final double DEFAULT_MIN_IKI = 50;
  public static final double COPY_TASK_MIN_IKI = 10;

  private final Settings requestedSettings;
  private final List<Table> compositionTables = new ArrayList<>();
  private final List<Table> copyTaskTables = new ArrayList<>();
  private final Map<String, Map<String, Integer>> excludedCounts = new LinkedHashMap<>();
  private boolean hasLogs;

  TaskDataBuilder(Settings requestedSettings) {
    this.requestedSettings = requestedSettings;
  }

  /** Adds the transitions of logs. Must be called before any table is added. */
  void addCompositions(Table table, Map<String, Map<String, Integer>> excludedIntervals) {
    compositionTables.add(table);
    excludedCounts.putAll(excludedIntervals);
    hasLogs = true;
  }

  /**
   * Adds {@code table}. Rows with a component belong to the copy task, unless --by crosses
   * component with location.
   */
  void addTable(Table table) {
    boolean hasLocation = table.has(ColumnNames.LOCATION);
    if (!table.has(ColumnNames.COMPONENT)
        || ColumnRequirements.hasCustomCounts(requestedSettings)
        || (hasLocation && requestedSettings.get(Option.BY).contains(ColumnNames.COMPONENT))) {
      compositionTables.add(table);
      return;
    }
    IntPredicate isCompositionRow =
        row -> hasLocation && table.column(ColumnNames.COMPONENT).isMissing(row);
    int[] rows = IntStream.range(0, table.rows()).filter(isCompositionRow).toArray();
    if (rows.length > 0) {
      compositionTables.add(
          LevelOrdering.selectRowsAndDropLevels(table, rows).without(ColumnNames.COMPONENT));
    }
    if (rows.length < table.rows()) {
      copyTaskTables.add(
          LevelOrdering.selectRowsAndDropLevels(
              table, IntStream.range(0, table.rows()).filter(isCompositionRow.negate()).toArray()));
    }
  }

  /** Returns the compositions, then the copy task. */
  List<TaskData> buildTasks(RunMode mode) {
    List<TaskData> tasks = new ArrayList<>();
    if (!compositionTables.isEmpty()) {
      tasks.add(
          createTask(
              Kind.DURATIONS,
              concatCompositionTables(compositionTables),
              excludedCounts,
              requestedSettings));
    }
    if (!copyTaskTables.isEmpty()) {
      tasks.add(buildCopyTask(tasks.isEmpty(), mode));
    }
    if (tasks.isEmpty()) {
      throw new InputException(
          describeSource(requestedSettings)
              + ": no log and no table of intervals was found. Check the path.");
    }
    List<String> columns =
        tasks.stream()
            .flatMap(
                task -> task.table().without(ColumnNames.SOURCE, ColumnNames.LINE).names().stream())
            .distinct()
            .toList();
    for (String name :
        ListTransforms.concatLists(
            requestedSettings.get(Option.BY),
            List.copyOf(
                LevelOrdering.parseKeyValuePairs(requestedSettings, Option.LEVELS).keySet()))) {
      if (columns.stream()
          .noneMatch(column -> Labels.toNameKey(column).equals(Labels.toNameKey(name)))) {
        throw new InputException(
            "%s: there is no column %s for --by or --levels. %s"
                .formatted(
                    describeSource(requestedSettings),
                    Labels.quoteValue(name),
                    NameSuggester.suggestName(name, columns)));
      }
    }
    return tasks;
  }

  private TaskData buildCopyTask(boolean standalone, RunMode mode) {
    if (copyTaskTables.size() > 1) {
      throw new InputException(
          describeSource(requestedSettings)
              + ": there are both logs and a table of a copy task. Analyse them separately.");
    }
    CopyTask selected =
        CopyTask.selectIntervals(
            copyTaskTables.getFirst(),
            parseComponentRoles(),
            new BigramFiles(LanguageFile.getSourcesByLanguage(requestedSettings, Option.BIGRAMS)));
    Table table =
        LevelOrdering.selectRowsAndDropLevels(
            selected.table(), IntStream.range(0, selected.table().rows()).toArray());
    if (ResolvedSettings.isInherited(Option.LEVELS, requestedSettings, standalone)) {
      // The copy task need not have all the compositions' levels.
      table = LevelOrdering.applyLevelOrder(table, requestedSettings, false);
    }
    ResolvedSettings resolved =
        ResolvedSettings.resolveCopyTask(table, requestedSettings, standalone, mode);
    TaskData task = createTask(Kind.COPY_TASK, table, selected.exclusionCounts(), resolved);
    return new TaskData(
        task.kind(),
        task.sourceName() + (standalone ? "" : " (the copy task)"),
        task.table(),
        task.excludedCounts(),
        task.settings(),
        ListTransforms.concatLists(selected.notes(), resolved.notes()),
        selected.titles());
  }

  /** Splits at the last equals sign, which may occur in a title but not in a role. */
  private Map<String, String> parseComponentRoles() {
    Map<String, String> roles = new HashMap<>();
    for (String text : requestedSettings.get(Option.COMPONENT)) {
      int separatorIndex = text.lastIndexOf('=');
      if (separatorIndex < 1) {
        throw new InputException("Cannot read --component '" + text + "'. Write it as TITLE=ROLE.");
      }
      roles.put(
          text.substring(0, separatorIndex).strip(), text.substring(separatorIndex + 1).strip());
    }
    return roles;
  }

  /**
   * Concatenates log and table rows on their common columns, which must include the role columns.
   */
  private Table concatCompositionTables(List<Table> tables) {
    for (String name : List.of(ColumnNames.PARTICIPANT, ColumnNames.LOCATION, ColumnNames.EDIT)) {
      if (tables.stream().map(part -> part.has(name)).distinct().count() > 1) {
        throw new InputException(
            describeSource(requestedSettings)
                + ": the table has no "
                + name
                + " column, though the logs give one. Add it, or analyse them separately.");
      }
    }
    if (hasLogs && tables.size() > 1 && tables.get(1).has(ColumnNames.SESSION)) {
      List<String> duplicateSessions =
          new ArrayList<>(tables.getFirst().labels(ColumnNames.SESSION).levels());
      Map<String, Long> logFingerprints = computeSessionFingerprints(tables.getFirst());
      Map<String, Long> tableFingerprints = computeSessionFingerprints(tables.get(1));
      // Masked files rename their sessions, so also compare fingerprints.
      duplicateSessions.removeIf(name ->
          !tableFingerprints.containsKey(name)
              && !tableFingerprints.containsValue(logFingerprints.get(name)));
      if (!duplicateSessions.isEmpty()) {
        throw new InputException(
            "%s: a table has sessions that are also given as logs, so they would count twice: %s. Give either the logs or their transitions; or, if these are other sessions, rename them."
                .formatted(
                    describeSource(requestedSettings), Labels.formatList(duplicateSessions)));
      }
    }
    if (hasLogs
        && tables.stream().allMatch(part -> part.has(ColumnNames.IKI))
        && !OverlapDetector.findOverlaps(
                tables.size(), i -> tables.get(i).numeric(ColumnNames.IKI).toArray())
            .isEmpty()) {
      throw new InputException(
          "%s has intervals that are also in the logs, so they would count twice. Give either the logs or the table."
              .formatted(Labels.formatList(tables.getLast().labels(ColumnNames.SOURCE).levels())));
    }
    return Table.concatTables(tables);
  }

  /** Returns an order-independent hash of each session's intervals. */
  private static Map<String, Long> computeSessionFingerprints(Table table) {
    Factor sessions = table.labels(ColumnNames.SESSION);
    long[] sums = new long[sessions.levels().size()];
    Numeric iki =
        table.has(ColumnNames.IKI) && table.column(ColumnNames.IKI) instanceof Numeric numeric
            ? numeric
            : null;
    for (int row = 0; iki != null && row < sessions.size(); row++) {
      if (!sessions.isMissing(row)) {
        long bits = Long.reverse(Double.doubleToLongBits(iki.get(row))) * 0x9E3779B97F4A7C15L;
        sums[sessions.code(row)] += bits ^ (bits >>> 32);
      }
    }
    Map<String, Long> fingerprints = new HashMap<>();
    sessions.levels().forEach(name -> fingerprints.put(name, sums[fingerprints.size()]));
    return fingerprints;
  }

  /** Resolves the defaults and column types for {@code table}. */
  public static TaskData createTask(
      Kind kind, Table table, Map<String, Map<String, Integer>> excludedCounts, Settings settings) {
    return createTask(kind, table, excludedCounts, ResolvedSettings.resolve(kind, table, settings));
  }

  private static TaskData createTask(
      Kind kind,
      Table table,
      Map<String, Map<String, Integer>> excludedCounts,
      ResolvedSettings resolved) {
    Settings settings = resolved.settings();
    table = resolved.aliases().removeAliasColumns(table);
    if (EditResponse.isSelected(settings)) {
      table = EditResponse.convertToCounts(table);
    }
    List<String> groupingColumns = Model.listGroupingColumns(settings.get(Option.FORMULA));
    for (String name :
        ListTransforms.concatLists(
            ListTransforms.appendElement(settings.get(Option.BY), ColumnNames.SESSION),
            groupingColumns)) {
      if (table.has(name)) {
        table = table.with(name, table.labels(name));
      }
    }
    TaskData task =
        new TaskData(
            ColumnRequirements.hasCustomCounts(settings) ? Kind.OWN_COUNTS : kind,
            describeSource(settings),
            LevelOrdering.applyLevelOrder(table, settings, true),
            excludedCounts,
            settings,
            List.of(),
            List.of());
    for (String factor : task.getConditionFactors()) {
      if (!table.has(factor)) {
        List<String> names = table.without(ColumnNames.SOURCE, ColumnNames.LINE).names();
        throw task.createError(
            "there is no column %s for --by. Use one of: %s; or give a table of participants and their factors with --design."
                .formatted(Labels.quoteValue(factor), Labels.formatList(names)));
      }
    }
    return task;
  }

  private static String describeSource(Settings settings) {
    List<InputFile> inputs =
        settings.inputs().stream().flatMap(path -> settings.resolveFiles(path).stream()).toList();
    return inputs.isEmpty()
        ? "The data"
        : inputs.getFirst() + (inputs.size() > 1 ? " and the other inputs" : "");
  }
}
