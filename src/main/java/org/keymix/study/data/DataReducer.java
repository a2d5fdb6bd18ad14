package org.keymix.study.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.keymix.math.SampleStatistics;
import org.keymix.model.Cell;
import org.keymix.model.Preset;
import org.keymix.run.InputException;
import org.keymix.run.Seeds;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Reduction;
import org.keymix.study.Settings;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.RowSorter;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/** Applies data reduction in the published order, and records the rows removed by each step. */
public final class DataReducer {
  private final TaskData task;
  private final Table table;
  private final Settings settings;
  private final Factor participant;
  private final BitSet retainedRows;

  /** The number of retained rows per participant. */
  private final int[] retainedCounts;

  private final boolean[] isParticipantExcluded;
  private final List<Reduction.Step> steps = new ArrayList<>();
  private final List<Reduction.Sampled> sampled = new ArrayList<>();
  private final BitSet editRows;
  private final BitSet unselectedLocationRows;
  private final List<String> notes = new ArrayList<>();
  private int rowsRead;

  /**
   * Reduces the rows of {@code task}. Throws an input error with the step counts if none remains.
   */
  public DataReducer(TaskData task) {
    this.task = task;
    table = task.table();
    settings = task.settings();
    rowsRead = table.rows();
    participant =
        table.has(ColumnNames.PARTICIPANT)
            ? table.factor(ColumnNames.PARTICIPANT)
            : Factor.createConstant("all", table.rows());
    retainedRows = complementRows(new BitSet());
    retainedCounts = participant.counts();
    isParticipantExcluded = new boolean[participant.levels().size()];
    editRows =
        isDurationModel()
            ? findRowsWithLabels(ColumnNames.EDIT, List.of(ColumnNames.TRUE))
            : new BitSet();
    unselectedLocationRows = findUnselectedLocationRows();

    recordPriorExclusions();
    if (isDurationModel()
        && table.has(ColumnNames.EDIT)
        && !task.getCellFactors().contains(ColumnNames.EDIT)) {
      removeRows("edits", editRows);
    }
    removeRowsWithMissingValues();
    removeRowsIfAny("other " + task.getLocationColumn() + "s", unselectedLocationRows);
    if (settings.get(Option.COMPLETE_ONLY)) {
      removeIncompleteParticipants();
    }
    settings.find(Option.MIN_SENTENCES).ifPresent(this::removeParticipantsBelowMinSentences);
    if (isDurationModel()) {
      trimIntervals(settings.get(Option.MIN_IKI), settings.get(Option.MAX_IKI));
    }
    settings.find(Option.SAMPLE_PARTICIPANTS).ifPresent(this::sampleParticipants);
    settings.find(Option.SAMPLE).ifPresent(this::sampleIntervals);
    if (retainedRows.isEmpty()) {
      List<String> counts =
          steps.stream().map(step -> step.name() + ": " + step.removed()).toList();
      throw task.createError(
          "no rows are left of the %s read (removed as %s). %s"
              .formatted(
                  rowsRead,
                  String.join("; ", counts),
                  String.join(
                      " ",
                      ListTransforms.appendElement(
                          notes,
                          "Relax the trimming limits or exclusion criteria, and check that intervals are in ms."))));
    }
    noteEmptyLevels();
  }

  /** Returns notes on data loss that the step counts do not explain. */
  public List<String> getNotes() {
    return List.copyOf(notes);
  }

  public Reduction getReduction() {
    return new Reduction(
        rowsRead,
        retainedRows.cardinality(),
        isDurationModel() ? settings.get(Option.MIN_IKI) : Double.NaN,
        isDurationModel() ? settings.get(Option.MAX_IKI) : Double.NaN,
        List.copyOf(steps),
        List.copyOf(sampled));
  }

  /** Returns the rows retained by all steps. */
  public Table selectRowsToFit() {
    return LevelOrdering.selectRowsAndDropLevels(table, toRowIndices(retainedRows));
  }

  /** Returns the rows of the retained participants, including edits, untrimmed and unsampled. */
  public Table selectRowsToCount() {
    if (!isDurationModel()) {
      return selectRowsToFit();
    }
    BitSet uncountedRows = findRowsWithMissingValues(getLabelColumns());
    uncountedRows.or(unselectedLocationRows);
    uncountedRows.or(participant.rowsWith(new HashSet<>(getExcludedParticipants())));
    return LevelOrdering.selectRowsAndDropLevels(
        selectColumns(getLabelColumns()), toRowIndices(complementRows(uncountedRows)));
  }

  /** Returns the participants who were removed entirely, by exclusion or by sampling. */
  public List<String> getExcludedParticipants() {
    return IntStream.range(0, isParticipantExcluded.length)
        .filter(code -> isParticipantExcluded[code])
        .mapToObj(participant.levels()::get)
        .toList();
  }

  private boolean isDurationModel() {
    return !Preset.named(settings.get(Option.MODEL)).isCount();
  }

  private List<String> getLabelColumns() {
    return ListTransforms.concatLists(
        task.getCellFactors(), List.of(ColumnNames.PARTICIPANT, ColumnNames.EDIT));
  }

  private Table selectColumns(List<String> columns) {
    return table.without(
        table.names().stream().filter(name -> !columns.contains(name)).toArray(String[]::new));
  }

  private void recordPriorExclusions() {
    Map<String, Integer> countsBeforeStep = new TreeMap<>();
    for (int code = 0; code < retainedCounts.length; code++) {
      countsBeforeStep.put(participant.levels().get(code), retainedCounts[code]);
    }
    task.excludedCounts()
        .values()
        .forEach(counts ->
            counts.forEach((participantName, rowCount) ->
                countsBeforeStep.merge(participantName, rowCount, Integer::sum)));
    task.excludedCounts()
        .forEach((reason, counts) -> {
          List<String> names = List.copyOf(countsBeforeStep.keySet());
          int[] countsBefore = names.stream().mapToInt(countsBeforeStep::get).toArray();
          int[] removedCounts =
              names.stream()
                  .mapToInt(participantName -> counts.getOrDefault(participantName, 0))
                  .toArray();
          int total = Arrays.stream(removedCounts).sum();
          rowsRead += total;
          steps.add(
              new Reduction.Step(
                  reason,
                  total,
                  findEmptiedParticipants(names, removedCounts, countsBefore),
                  computeMeanPercent(removedCounts, countsBefore)));
          counts.forEach((participantName, rowCount) ->
              countsBeforeStep.merge(participantName, -rowCount, Integer::sum));
        });
  }

  private BitSet findUnselectedLocationRows() {
    List<String> selectedLocations = settings.get(Option.LOCATIONS);
    if (selectedLocations.isEmpty()) {
      return task.kind() == Analysis.Kind.DURATIONS || EditResponse.isSelected(settings)
          ? findRowsWithLabels(
              ColumnNames.LOCATION, List.of(ColumnNames.BEFORE_PARAGRAPH, ColumnNames.OTHER))
          : new BitSet();
    }
    requireColumn(task.getLocationColumn(), Option.LOCATIONS);
    List<String> unselectedLocations =
        new ArrayList<>(table.factor(task.getLocationColumn()).levels());
    selectedLocations.forEach(name ->
        unselectedLocations.remove(
            LevelOrdering.resolveLevel(table, task.getLocationColumn(), name, Option.LOCATIONS)));
    return findRowsWithLabels(task.getLocationColumn(), unselectedLocations);
  }

  private void removeRowsWithMissingValues() {
    List<String> requiredColumns =
        task.kind() == Analysis.Kind.OWN_COUNTS
            ? task.getModelledColumns()
            : ListTransforms.appendElement(task.getModelledColumns(), ColumnNames.EDIT);
    List<String> missingValueCounts = new ArrayList<>();
    BitSet incomplete = new BitSet();
    for (String name : requiredColumns) {
      BitSet missing = findRowsWithMissingValues(List.of(name));
      missing.and(retainedRows);
      incomplete.or(missing);
      int count = missing.cardinality();
      // The first key of a text has no interval, so a missing iki is expected.
      if (count > 0 && !name.equals(ColumnNames.IKI)) {
        missingValueCounts.add(Labels.quoteValue(name) + " (" + count + ")");
      }
    }
    if (!missingValueCounts.isEmpty()) {
      notes.add(
          "Rows were excluded because they have no value for %s. Fill in the missing values to keep them."
              .formatted(Labels.formatList(missingValueCounts)));
    }
    removeRowsIfAny("missing values", incomplete);
  }

  /** A model reports its empty cells, but cannot detect a level whose rows were all removed. */
  private void noteEmptyLevels() {
    for (String name : task.getCellFactors()) {
      Factor factor = table.factor(name);
      int[] remainingCounts = factor.counts(retainedRows);
      if (Arrays.stream(remainingCounts).allMatch(count -> count > 0)) {
        continue;
      }
      int[] selectedCounts = factor.counts(complementRows(unselectedLocationRows));
      List<String> emptyLevels =
          IntStream.range(0, selectedCounts.length)
              .filter(code -> selectedCounts[code] > 0 && remainingCounts[code] == 0)
              .mapToObj(code -> Labels.quoteValue(factor.levels().get(code)))
              .toList();
      if (!emptyLevels.isEmpty()) {
        notes.add(
            "The data reduction left no rows of the %s %s."
                .formatted(name, Labels.formatList(emptyLevels)));
      }
    }
  }

  /** A participant must have every cell that occurs in their between-participant group. */
  private void removeIncompleteParticipants() {
    requireColumn(ColumnNames.PARTICIPANT, Option.COMPLETE_ONLY);
    Table retainedTable = selectColumns(getLabelColumns()).select(toRowIndices(retainedRows));
    List<String> betweenFactors = new ArrayList<>(task.getCellFactors());
    betweenFactors.removeAll(
        FactorCrossing.findWithinParticipantFactors(retainedTable, task.getCellFactors()));
    Map<Cell, Integer> requiredCellCounts = new HashMap<>();
    FactorCrossing.of(retainedTable, task.getCellFactors())
        .cells()
        .forEach(cell -> requiredCellCounts.merge(cell.project(betweenFactors), 1, Integer::sum));
    Map<String, Integer> missingCellCounts = new HashMap<>();
    for (Cell cell :
        FactorCrossing.crossWithParticipants(retainedTable, task.getCellFactors()).cells()) {
      missingCellCounts.putIfAbsent(
          cell.level(ColumnNames.PARTICIPANT),
          requiredCellCounts.getOrDefault(cell.project(betweenFactors), 0));
      missingCellCounts.merge(cell.level(ColumnNames.PARTICIPANT), -1, Integer::sum);
    }
    Set<String> incomplete = new HashSet<>(participant.levels());
    incomplete.removeIf(name -> missingCellCounts.getOrDefault(name, 1) == 0);
    excludeParticipants("incomplete participants", incomplete);
  }

  private void removeParticipantsBelowMinSentences(int minSentences) {
    requireColumn(ColumnNames.PARTICIPANT, Option.MIN_SENTENCES);
    requireColumn(ColumnNames.LOCATION, Option.MIN_SENTENCES);
    FactorCrossing participantConditions =
        FactorCrossing.crossWithParticipants(table, task.getFactorsWithoutEdit());
    BitSet sentenceRows =
        findRowsWithLabels(ColumnNames.LOCATION, List.of(ColumnNames.BEFORE_SENTENCE));
    int[] sentenceCounts =
        participantConditions.countMatchingRows(row -> sentenceRows.get(row) && !editRows.get(row));
    Set<String> belowMinimum = new HashSet<>();
    for (int i = 0; i < sentenceCounts.length; i++) {
      if (sentenceCounts[i] < minSentences) {
        belowMinimum.add(participantConditions.cells().get(i).level(ColumnNames.PARTICIPANT));
      }
    }
    excludeParticipants(
        "participants with fewer than " + minSentences + " sentences", belowMinimum);
  }

  /** Throws the result of {@code createError} unless {@code min} is below {@code max}. */
  public static void requireOrderedLimits(
      double min, double max, Function<String, InputException> createError) {
    if (min >= max) {
      throw createError.apply(
          "--min-iki (%s) must be below --max-iki (%s)."
              .formatted(Option.formatValue(min), Option.formatValue(max)));
    }
  }

  /** Both limits are reported as percentages of the same rows, as in the published tables. */
  private void trimIntervals(double min, double max) {
    requireOrderedLimits(min, max, task::createError);
    Numeric iki = table.numeric(ColumnNames.IKI);
    int[] countsBeforeStep = retainedCounts.clone();
    removeRows(
        Option.formatValue(min) + " ms or less",
        iki.rowsWithin(Double.NEGATIVE_INFINITY, min),
        countsBeforeStep);
    removeRows(
        Option.formatValue(max) + " ms or more",
        iki.rowsWithin(max, Double.POSITIVE_INFINITY),
        countsBeforeStep);
  }

  private void sampleParticipants(int sampleSize) {
    requireColumn(ColumnNames.PARTICIPANT, Option.SAMPLE_PARTICIPANTS);
    int[] remainingParticipants =
        IntStream.range(0, retainedCounts.length)
            .filter(code -> retainedCounts[code] > 0)
            .toArray();
    shufflePrefix(
        remainingParticipants,
        sampleSize,
        Seeds.createRandomStream(settings.get(Option.SEED), "sample participants", 0));
    Set<String> unsampledParticipants = new HashSet<>(participant.levels());
    Arrays.stream(remainingParticipants)
        .limit(sampleSize)
        .forEach(code -> unsampledParticipants.remove(participant.levels().get(code)));
    excludeParticipants("participants not sampled", unsampledParticipants);
  }

  private void sampleIntervals(int sampleSize) {
    if (!isDurationModel()) {
      throw task.createError(
          "--sample would change the counts that are modelled. Remove --sample.");
    }
    FactorCrossing groups = FactorCrossing.crossWithParticipants(table, task.getCellFactors());
    int[] countsBefore = groups.countMatchingRows(retainedRows::get);
    // The modelled columns begin with the participant and the factors, so groups are contiguous and
    // ordered.
    int[] rows =
        RowSorter.sortRowIndices(
            table,
            ListTransforms.concatLists(task.getModelledColumns(), task.getIdentifierColumns()),
            toRowIndices(retainedRows));
    BitSet sampledRows = new BitSet();
    for (int group = 0, from = 0; group < countsBefore.length; from += countsBefore[group++]) {
      int[] groupRows = Arrays.copyOfRange(rows, from, from + countsBefore[group]);
      String purpose = "sample " + groups.cells().get(group).label();
      shufflePrefix(
          groupRows, sampleSize, Seeds.createRandomStream(settings.get(Option.SEED), purpose, 0));
      Arrays.stream(groupRows).limit(sampleSize).forEach(sampledRows::set);
    }
    removeRows("intervals not sampled", complementRows(sampledRows));

    Map<Cell, List<Integer>> sizes = new HashMap<>();
    for (int group = 0; group < countsBefore.length; group++) {
      if (countsBefore[group] > 0) {
        Cell cell = groups.cells().get(group).project(task.getCellFactors());
        sizes.computeIfAbsent(cell, _ -> new ArrayList<>()).add(countsBefore[group]);
      }
    }
    for (Cell cell : FactorCrossing.of(table, task.getCellFactors()).cells()) {
      int[] availableCounts =
          sizes.getOrDefault(cell, List.of()).stream().mapToInt(rowCount -> rowCount).toArray();
      if (availableCounts.length > 0) {
        int[] sampledCounts =
            Arrays.stream(availableCounts)
                .map(rowCount -> Math.min(rowCount, sampleSize))
                .toArray();
        sampled.add(
            new Reduction.Sampled(cell, computeMeanPercent(sampledCounts, availableCounts)));
      }
    }
  }

  /**
   * Moves a random sample of {@code sampleSize} items to the front (partial Fisher-Yates shuffle).
   */
  private static void shufflePrefix(int[] items, int sampleSize, UniformRandomProvider random) {
    for (int i = 0; i < Math.min(sampleSize, items.length); i++) {
      int swapIndex = random.nextInt(i, items.length);
      int item = items[swapIndex];
      items[swapIndex] = items[i];
      items[i] = item;
    }
  }

  private void excludeParticipants(String stepName, Set<String> participants) {
    for (int code = 0; code < isParticipantExcluded.length; code++) {
      isParticipantExcluded[code] |= participants.contains(participant.levels().get(code));
    }
    removeRows(stepName, participant.rowsWith(participants));
  }

  private void removeRowsIfAny(String stepName, BitSet rows) {
    if (retainedRows.intersects(rows)) {
      removeRows(stepName, rows);
    }
  }

  private void removeRows(String stepName, BitSet rows) {
    removeRows(stepName, rows, retainedCounts.clone());
  }

  private void removeRows(String stepName, BitSet rows, int[] denominators) {
    BitSet removedRows = (BitSet) rows.clone();
    removedRows.and(retainedRows);
    retainedRows.andNot(removedRows);
    int[] removedCounts = participant.counts(removedRows);
    List<String> removedParticipants =
        table.has(ColumnNames.PARTICIPANT)
            ? findEmptiedParticipants(participant.levels(), removedCounts, retainedCounts)
            : List.of();
    steps.add(
        new Reduction.Step(
            stepName,
            removedRows.cardinality(),
            removedParticipants,
            computeMeanPercent(removedCounts, denominators)));
    for (int code = 0; code < retainedCounts.length; code++) {
      retainedCounts[code] -= removedCounts[code];
    }
  }

  private static List<String> findEmptiedParticipants(
      List<String> names, int[] removedCounts, int[] countsBefore) {
    return IntStream.range(0, countsBefore.length)
        .filter(i -> countsBefore[i] > 0 && removedCounts[i] == countsBefore[i])
        .mapToObj(names::get)
        .toList();
  }

  private static Reduction.Percent computeMeanPercent(int[] numerators, int[] denominators) {
    double[] percentages =
        IntStream.range(0, denominators.length)
            .filter(i -> denominators[i] > 0)
            .mapToDouble(i -> 100.0 * numerators[i] / denominators[i])
            .toArray();
    return new Reduction.Percent(
        SampleStatistics.computeMean(percentages),
        SampleStatistics.computeStandardError(percentages));
  }

  private BitSet complementRows(BitSet rows) {
    BitSet complement = (BitSet) rows.clone();
    complement.flip(0, table.rows());
    return complement;
  }

  private static int[] toRowIndices(BitSet rowSet) {
    int[] rows = new int[rowSet.cardinality()];
    for (int i = 0, row = -1; i < rows.length; i++) {
      row = rowSet.nextSetBit(row + 1);
      rows[i] = row;
    }
    return rows;
  }

  private BitSet findRowsWithLabels(String column, List<String> labels) {
    return table.has(column) ? table.factor(column).rowsWith(labels) : new BitSet();
  }

  private BitSet findRowsWithMissingValues(List<String> names) {
    BitSet rows = new BitSet();
    names.stream().filter(table::has).forEach(name -> rows.or(table.column(name).missing()));
    return rows;
  }

  private void requireColumn(String column, Option<?> option) {
    if (!table.has(column)) {
      throw task.createError(
          "%s needs a %s column, and there is none. Name it with --column %s=NAME, or remove the option."
              .formatted(option, column, column));
    }
  }
}
