package org.keymix.logs.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.NumberSyntax;
import org.keymix.table.Numeric;
import org.keymix.table.read.ColumnRole;
import org.keymix.table.read.TextTable;

/** Reads any table with one row per press, such as those of EyeWrite, jsPsych and PsychoPy. */
final class KeyTableReader {
  /** The column names that are recognised by default, by role. */
  static final Map<String, List<String>> STANDARD_COLUMN_NAMES =
      Map.of(
          "key", List.of("key", "keyname", "keypressed"),
          "time", List.of("time", "timems", "timestamp", "presstime", "timepress"),
          "release", List.of("release", "releasetime", "timerelease"),
          "trial", List.of("trial", "trialid", "trialindex", "trialnumber"),
          "position", List.of("position", "caret"));

  // A median interval below this value implies that the times are not timestamps in ms.
  private static final double MIN_MEDIAN_INTERVAL_MS = 10;

  private final TextTable table;
  private final Map<String, String> columnOverrides;
  private final List<String> usedColumns = new ArrayList<>();

  private final Factor keys;
  private final Numeric times;
  private final double msPerTimeUnit;
  private final KeyPressConverter pressConverter;

  KeyTableReader(TextTable table, Map<String, String> columnOverrides) {
    this.table = table;
    this.columnOverrides = columnOverrides;
    keys = table.parseVerbatim(requireColumn("key"));
    msPerTimeUnit = columnOverrides.containsKey("seconds") ? 1000 : 1;
    times =
        msPerTimeUnit > 1
            ? table.parseNumbers(requireColumn("seconds"))
            : table.parseMilliseconds(requireColumn("time"));
    pressConverter =
        new KeyPressConverter(
            keys,
            times,
            msPerTimeUnit,
            findColumn("release")
                .map(msPerTimeUnit > 1 ? table::parseNumbers : table::parseMilliseconds)
                .orElse(null),
            findColumn("position").map(table::parseMilliseconds).orElse(null));
  }

  /**
   * Whether {@code header}, with {@code columnOverrides}, has key and time columns but no interval
   * column.
   */
  static boolean matchesHeader(List<String> header, Map<String, String> columnOverrides) {
    List<String> names = header.stream().map(Labels::toNameKey).toList();
    boolean hasTimeOverride =
        columnOverrides.containsKey("time") || columnOverrides.containsKey("seconds");
    if (columnOverrides.containsKey("key") || hasTimeOverride) {
      return List.of("key", "time", "seconds").stream()
          .anyMatch(role ->
              columnOverrides.containsKey(role)
                  && names.contains(Labels.toNameKey(columnOverrides.get(role))));
    }
    return !LogFileReader.hasIntervalColumn(header, columnOverrides)
        && names.stream().anyMatch(getStandardNames("key")::contains)
        && names.stream().anyMatch(getStandardNames("time")::contains);
  }

  void readSessions(List<String> factorNames, Consumer<KeystrokeLog> logConsumer) {
    Optional<String> participantColumn = table.findColumn(ColumnRole.PARTICIPANT, columnOverrides);
    participantColumn.ifPresent(usedColumns::add);
    Factor participants =
        participantColumn
            .map(name -> Labels.mergeSpellingVariants(table.parseLabels(name), joined -> {}))
            .filter(ids ->
                ids.levels().size()
                    < table.getRowCount()) // An id that is unique per row is a row number.
            .orElse(Factor.createConstant("", table.getRowCount()));
    Factor trials =
        findColumn("trial")
            .or(() -> findGroupingColumn("item"))
            .map(table::parseLabels)
            .orElse(Factor.createConstant("", table.getRowCount()));
    List<List<Integer>> trialRows = groupRowsByTrial(participants, trials);
    requireMilliseconds(trialRows);
    requireTimestamps(trialRows);
    requireKnownKeys(trialRows);
    Map<String, Factor> constantColumns = findTrialConstantColumns(trialRows, factorNames);
    if (!trials.levels().isEmpty()) {
      constantColumns.put("trial", trials);
    }
    int afterKeyFactor = pressConverter.arePositionsAfterKey(trialRows) ? 1 : 0;
    for (int from = 0, to = 0; from < trialRows.size(); from = to) {
      String id = participants.label(trialRows.get(from).getFirst());
      List<LogEvent> events = new ArrayList<>();
      List<Map<String, String>> trialAttributes = new ArrayList<>();
      for (;
          to < trialRows.size() && participants.label(trialRows.get(to).getFirst()).equals(id);
          to++) {
        List<Integer> rows = trialRows.get(to);
        if (to > from) {
          events.add(new LogEvent.TrialStart());
        }
        pressConverter.appendTrialEvents(rows, afterKeyFactor, events);
        Map<String, String> values = new LinkedHashMap<>();
        constantColumns.forEach((name, column) -> values.put(name, column.label(rows.getFirst())));
        trialAttributes.add(values);
      }
      logConsumer.accept(
          new KeystrokeLog(
              LogFileReader.KEY_TABLE_FORMAT, id, id, Map.of(), trialAttributes, events, null));
    }
  }

  /** Returns the row indices of each participant's trials, sorted by time. */
  private List<List<Integer>> groupRowsByTrial(Factor participants, Factor trials) {
    IntPredicate isReleaseRow = detectReleaseRows();
    List<Integer> rows = new ArrayList<>();
    for (int row = 0; row < table.getRowCount(); row++) {
      boolean isKeyMissing = keys.isMissing(row) || keys.label(row).equals("NA");
      if (isReleaseRow.test(row) || (isKeyMissing && times.isMissing(row))) {
        continue;
      }
      if (times.isMissing(row)) {
        throw table.createError(
            row, "the time is missing in this row. Enter it, or remove the row.");
      }
      if (participants.isMissing(row) && !participants.levels().isEmpty()) {
        throw table.createError(
            row, "the participant is missing in this row. Enter it in every row.");
      }
      rows.add(row);
    }
    rows.sort(Comparator.comparingInt(participants::code).thenComparingDouble(times::get));
    List<List<Integer>> trialRows = new ArrayList<>();
    for (List<Integer> participantRows : splitIntoBlocks(splitIntoRuns(rows, participants))) {
      List<List<Integer>> chronologicalRuns = splitIntoRuns(participantRows, trials);
      trialRows.addAll(
          reusesTrialNumbers(chronologicalRuns, trials)
              ? chronologicalRuns
              : splitIntoRuns(
                  participantRows.stream().sorted(Comparator.comparingInt(trials::code)).toList(),
                  trials));
    }
    trialRows.forEach(this::requireSingleClock);
    return trialRows;
  }

  /** Returns the column {@code name} if it groups rows, rather than numbering them. */
  private Optional<String> findGroupingColumn(String name) {
    return listUnusedColumns().stream()
        .filter(column ->
            Labels.toNameKey(column).matches(name + "(id|number)?")
                && 2 * table.parseLabels(column).levels().size() <= table.getRowCount())
        .findFirst();
  }

  /** Splits each participant's rows by block, because blocks may reuse trial numbers. */
  private List<List<Integer>> splitIntoBlocks(List<List<Integer>> participantRows) {
    Factor blocks =
        findGroupingColumn("block")
            .map(name -> Labels.mergeSpellingVariants(table.parseLabels(name), _ -> {}))
            .orElse(Factor.createConstant("", table.getRowCount()));
    return participantRows.stream()
        .flatMap(rows ->
            rows.stream()
                .collect(
                    Collectors.groupingBy(blocks::code, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream())
        .toList();
  }

  /**
   * Rejects intervals given as times: they are unordered and, once sorted, closer than presses are.
   */
  private void requireTimestamps(List<List<Integer>> trialRows) {
    long pairCount = 0;
    long unorderedCount = 0;
    long closeCount = 0;
    for (List<Integer> rows : trialRows) {
      for (int i = 1; i < rows.size(); i++, pairCount++) {
        unorderedCount += rows.get(i) < rows.get(i - 1) ? 1 : 0;
        closeCount +=
            (times.get(rows.get(i)) - times.get(rows.get(i - 1))) * msPerTimeUnit < 60 ? 1 : 0;
      }
    }
    if (4 * unorderedCount > pairCount && 2 * closeCount > pairCount) {
      throw table.createHeaderError(
          "the times rise and fall within trials, so they are intervals, not press timestamps. Give the cumulative time of each press.");
    }
  }

  /** Splits {@code rows} into maximal runs with the same code in {@code labels}. */
  private static List<List<Integer>> splitIntoRuns(List<Integer> rows, Factor labels) {
    List<List<Integer>> runs = new ArrayList<>();
    for (int from = 0, to = 1; from < rows.size(); to++) {
      if (to == rows.size() || labels.code(rows.get(from)) != labels.code(rows.get(to))) {
        runs.add(rows.subList(from, to));
        from = to;
      }
    }
    return runs;
  }

  /**
   * Whether the trials are consecutive on one clock, with trial numbers restarting in each block.
   * Trials with separate clocks also interleave when sorted by time, but key by key and without
   * long intervals between runs.
   */
  private boolean reusesTrialNumbers(List<List<Integer>> runs, Factor trials) {
    long distinctTrialCount =
        runs.stream().mapToInt(run -> trials.code(run.getFirst())).distinct().count();
    List<Integer> rowsInFileOrder = runs.stream().flatMap(List::stream).sorted().toList();
    // Two short trials can interleave this way by chance, but each is then contiguous in the file.
    if (splitIntoRuns(rowsInFileOrder, trials).size() == distinctTrialCount
        || runs.size() < distinctTrialCount + 2
        || 10 * runs.stream().filter(run -> run.size() == 1).count() > runs.size()) {
      return false;
    }
    DoubleStream.Builder betweenRunIntervals = DoubleStream.builder();
    DoubleStream.Builder withinRunIntervals = DoubleStream.builder();
    double previousTime = Double.NaN;
    for (List<Integer> run : runs) {
      for (int i = 0; i < run.size(); i++) {
        double time = times.get(run.get(i));
        if (!Double.isNaN(previousTime)) {
          (i == 0 ? betweenRunIntervals : withinRunIntervals).add(time - previousTime);
        }
        previousTime = time;
      }
    }
    return computeMedian(betweenRunIntervals) > 2 * computeMedian(withinRunIntervals);
  }

  private static double computeMedian(DoubleStream.Builder values) {
    double[] sorted = values.build().sorted().toArray();
    return sorted[sorted.length / 2];
  }

  /**
   * Returns a predicate for release rows: some tables have one row per release, and an event-type
   * column.
   */
  private IntPredicate detectReleaseRows() {
    for (String name : listUnusedColumns()) {
      Factor labels = table.parseLabels(name);
      if (labels.levels().size() > 10) {
        continue;
      }
      Factor kinds =
          labels.relabel(label ->
              Labels.toNameKey(label)
                  .replaceAll("^on|key|event", "")
                  .replaceAll("(?<=press)ed$|(?<=release)d$", ""));
      for (List<String> pair :
          List.of(
              List.of("down", "up"),
              List.of("press", "release"),
              List.of("press", "up"),
              List.of("d", "u"),
              List.of("p", "r"),
              List.of("kd", "ku"))) {
        int releaseCode = kinds.levels().indexOf(pair.get(1));
        if (kinds.levels().containsAll(pair)
            && alternatesWithPresses(row -> kinds.code(row) == releaseCode)) {
          // A row of a third kind without a key, such as a fixation, is not a press either.
          int pressCode = kinds.levels().indexOf(pair.getFirst());
          return row ->
              kinds.code(row) == releaseCode
                  || (kinds.code(row) != pressCode && keys.isMissing(row));
        }
      }
    }
    return row -> false;
  }

  /** Releases alternate with presses, whereas a condition named "up" is constant within a trial. */
  private boolean alternatesWithPresses(IntPredicate isRelease) {
    long switchCount =
        IntStream.range(1, table.getRowCount())
            .filter(row -> isRelease.test(row) != isRelease.test(row - 1))
            .count();
    return 4 * switchCount > table.getRowCount();
  }

  private List<String> listUnusedColumns() {
    List<String> names = table.getColumnNames();
    return names.stream()
        .filter(
            name -> !usedColumns.contains(name) && names.indexOf(name) == names.lastIndexOf(name))
        .toList();
  }

  /**
   * Rejects clock restarts within a trial, because sorting by time would interleave separate
   * trials.
   */
  private void requireSingleClock(List<Integer> rowsByTime) {
    List<Integer> rowsInFileOrder = rowsByTime.stream().sorted().toList();
    int restartCount = 0;
    int firstRestartRow = 0;
    double maxTime = times.get(rowsInFileOrder.getFirst());
    for (int i = 1; i < rowsInFileOrder.size(); i++) {
      double time = times.get(rowsInFileOrder.get(i));
      if (time < times.get(rowsInFileOrder.get(i - 1))
          && (maxTime - time) * msPerTimeUnit > 200
          && restartCount++ == 0) {
        firstRestartRow = rowsInFileOrder.get(i);
      }
      maxTime = Math.max(maxTime, time);
    }
    // In randomly ordered rows, the time decreases in about half of the rows.
    if (restartCount > 0 && restartCount < 0.3 * rowsInFileOrder.size()) {
      throw table.createError(
          firstRestartRow,
          "the time restarts in this row. If a new trial or participant begins, specify that column with --column trial=NAME or --column participant=NAME, and number each participant's trials uniquely; otherwise, sort the rows by time.");
    }
  }

  private void requireMilliseconds(List<List<Integer>> trialRows) {
    long shortIntervalCount = 0;
    long intervalCount = 0;
    for (List<Integer> rows : trialRows) {
      for (int i = 1; i < rows.size(); i++, intervalCount++) {
        shortIntervalCount +=
            (times.get(rows.get(i)) - times.get(rows.get(i - 1))) * msPerTimeUnit
                    < MIN_MEDIAN_INTERVAL_MS
                ? 1
                : 0;
      }
    }
    if (2 * shortIntervalCount > intervalCount) {
      throw table.createHeaderError(
          "most intervals between keys are below "
              + NumberSyntax.formatPlain(MIN_MEDIAN_INTERVAL_MS)
              + " ms. The times must be press timestamps, not intervals; if they are in seconds, specify the column with --column seconds=NAME.");
    }
  }

  /** A few unknown keys are function keys; many indicate key codes or localised key names. */
  private void requireKnownKeys(List<List<Integer>> trialRows) {
    List<Integer> rows = trialRows.stream().flatMap(List::stream).toList();
    List<Integer> unknownKeyRows =
        rows.stream()
            .filter(row -> pressConverter.getKeystroke(row).kind() == PressKind.COMMAND)
            .toList();
    long missingKeyCount =
        rows.stream().filter(row -> keys.isMissing(row) || keys.label(row).equals("NA")).count();
    if (unknownKeyRows.size() > 2 + rows.size() / 20 || 2 * missingKeyCount > rows.size()) {
      int row = unknownKeyRows.isEmpty() ? rows.getFirst() : unknownKeyRows.getFirst();
      throw table.createError(
          row,
          "many keys are unknown, like "
              + Labels.quoteValue(keys.label(row))
              + " here. Give each key as its character, or by a name such as Space, Enter, Backspace, Shift or ArrowLeft.");
    }
  }

  /**
   * Returns the unused columns that are constant within each trial, which are candidate factors.
   */
  private Map<String, Factor> findTrialConstantColumns(
      List<List<Integer>> trialRows, List<String> factorNames) {
    Map<String, Factor> constantColumns = new LinkedHashMap<>();
    for (String name : listUnusedColumns()) {
      Factor column = Labels.mergeSpellingVariants(table.parseLabels(name), _ -> {});
      Predicate<List<Integer>> isConstant =
          rows -> rows.stream().allMatch(row -> column.code(row) == column.code(rows.getFirst()));
      if (!column.levels().isEmpty() && trialRows.stream().allMatch(isConstant)) {
        constantColumns.put(name, column);
      } else if (isNamedFactor(name, factorNames)
          || (Labels.toNameKey(name).equals("condition")
              && 2 * trialRows.stream().filter(isConstant).count() > trialRows.size())) {
        for (List<Integer> rows : trialRows) {
          for (int row : rows) {
            if (column.code(row) != column.code(rows.getFirst())) {
              throw table.createError(row, describeConflict(name));
            }
          }
        }
      }
    }
    return constantColumns;
  }

  static boolean isNamedFactor(String name, List<String> factorNames) {
    return factorNames.stream().map(Labels::toNameKey).anyMatch(Labels.toNameKey(name)::equals);
  }

  static String describeConflict(String name) {
    return "column "
        + Labels.quoteValue(name)
        + " differs from the first row of this trial. Give each trial one value.";
  }

  private String requireColumn(String role) {
    return findColumn(role)
        .orElseThrow(() ->
            table.createHeaderError(
                "no " + role + " column was found. Specify it with --column " + role + "=NAME."));
  }

  private Optional<String> findColumn(String role) {
    String name = columnOverrides.get(role);
    List<String> candidates =
        name != null
            ? List.of(table.requireColumn(name))
            : table.getColumnNames().stream()
                .filter(n -> getStandardNames(role).contains(Labels.toNameKey(n)))
                .toList();
    usedColumns.addAll(candidates);
    return table.selectUniqueCandidate(role, candidates);
  }

  private static List<String> getStandardNames(String role) {
    return STANDARD_COLUMN_NAMES.getOrDefault(role, List.of());
  }
}
