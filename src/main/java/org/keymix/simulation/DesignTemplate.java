package org.keymix.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.rng.UniformRandomProvider;
import org.apache.commons.rng.sampling.ListSampler;
import org.jspecify.annotations.Nullable;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Numeric;
import org.keymix.table.Table;

/**
 * Example participants whose cells, cell sizes and covariates are copied to simulated participants.
 */
public final class DesignTemplate {
  static final int MAX_ROW_COUNT = 20_000_000;

  /** One participant's example rows in one cell, which represent {@code rowCount} rows. */
  private record CellExamples(List<Integer> exampleRows, int rowCount) {}

  private final Table table;
  private final int[] rowWeights;
  // Indexed by between-participant group, participant and cell.
  private final List<List<List<CellExamples>>> groups;

  /**
   * {@code table} must have a deterministic row order; its row i represents {@code rowWeights[i]}
   * rows.
   */
  DesignTemplate(Table table, List<String> factors, int[] rowWeights) {
    this.table = table;
    this.rowWeights = rowWeights;
    List<String> participantFactors =
        table.has(ColumnNames.PARTICIPANT) ? List.of(ColumnNames.PARTICIPANT) : List.of();
    List<Integer> allRows = IntStream.range(0, rowWeights.length).boxed().toList();
    List<String> betweenFactors =
        factors.stream()
            .filter(f -> isBetweenParticipants(f, participantFactors, allRows))
            .toList();
    groups = new ArrayList<>();
    for (List<Integer> group : groupRows(allRows, betweenFactors)) {
      List<List<CellExamples>> members = new ArrayList<>();
      for (List<Integer> participant : groupRows(group, participantFactors)) {
        members.add(
            groupRows(participant, factors).stream()
                .map(rows ->
                    new CellExamples(rows, rows.stream().mapToInt(row -> rowWeights[row]).sum()))
                .toList());
      }
      groups.add(members);
    }
  }

  /** Returns a dummy response, so that a model can be compiled before responses are simulated. */
  static Numeric createPlaceholderResponse(int rowCount) {
    return Numeric.of(IntStream.range(0, rowCount).mapToDouble(row -> 100 + row % 7).toArray());
  }

  /** The number of between-participant groups. */
  int getGroupCount() {
    return groups.size();
  }

  int getParticipantCount() {
    return groups.stream().mapToInt(List::size).sum();
  }

  /**
   * Returns the number of simulated participants at which every example is copied at least once.
   */
  int getCoveringParticipantCount() {
    return getGroupCount() * groups.stream().mapToInt(List::size).max().orElseThrow();
  }

  /** Returns the example rows, which include every cell and every level. */
  Table getExampleRows() {
    return table;
  }

  boolean hasParticipants() {
    return table.has(ColumnNames.PARTICIPANT);
  }

  /**
   * Returns the rows of {@code participantCount} new participants, ordered by participant.
   * Participants are assigned to groups round-robin. Each copies an example of its group, sampled
   * without replacement until all have been used.
   *
   * @param rowsPerCell per participant, or null for the example's cell sizes
   */
  Table sampleDesign(
      int participantCount, @Nullable Integer rowsPerCell, UniformRandomProvider random) {
    validateSize(participantCount, rowsPerCell);
    List<List<List<CellExamples>>> shuffled = new ArrayList<>();
    for (List<List<CellExamples>> group : groups) {
      shuffled.add(new ArrayList<>(group));
      ListSampler.shuffle(random, shuffled.getLast());
    }
    IntStream.Builder sourceRows = IntStream.builder();
    IntStream.Builder codes = IntStream.builder();
    List<String> names = new ArrayList<>();
    for (int p = 0; p < participantCount; p++) {
      names.add("p" + (p + 1));
      List<List<CellExamples>> group = shuffled.get(p % getGroupCount());
      for (CellExamples cell : group.get(p / getGroupCount() % group.size())) {
        List<Integer> exampleRows = new ArrayList<>(cell.exampleRows());
        ListSampler.shuffle(random, exampleRows);
        for (int i = 0; i < (rowsPerCell == null ? cell.rowCount() : rowsPerCell); i++) {
          sourceRows.add(exampleRows.get(i % exampleRows.size()));
          codes.add(p);
        }
      }
    }
    Table design = table.select(sourceRows.build().toArray());
    Factor participant = new Factor(names, codes.build().toArray());
    return hasParticipants() ? design.with(ColumnNames.PARTICIPANT, participant) : design;
  }

  public void validateSize(int participantCount, @Nullable Integer rowsPerCell) {
    if (participantCount < 1 || (rowsPerCell != null && rowsPerCell < 1)) {
      throw new InputException(
          "--participants and --rows must be at least 1, but "
              + (participantCount < 1
                  ? "--participants is " + participantCount
                  : "--rows is " + rowsPerCell)
              + ".");
    }
    if (participantCount > 1 && !hasParticipants()) {
      throw new InputException(
          "The fit has no participants, so there are none to simulate. Omit --participants, and set the size with --rows.");
    }
    double meanRowsPerParticipant =
        groups.stream()
            .flatMap(List::stream)
            .mapToDouble(cells ->
                cells.stream()
                    .mapToDouble(cell -> rowsPerCell == null ? cell.rowCount() : rowsPerCell)
                    .sum())
            .average()
            .orElseThrow();
    if (meanRowsPerParticipant * participantCount > MAX_ROW_COUNT) {
      throw new InputException(
          "The study would have about %s rows, and the limit is %s. Reduce --participants or --rows."
              .formatted(Math.round(meanRowsPerParticipant * participantCount), MAX_ROW_COUNT));
    }
  }

  /** Returns a platform-independent hash that is equal for equal templates. */
  public long computeHash() {
    long hash = 0;
    for (String name : table.names()) {
      for (int row = 0; row < table.rows(); row++) {
        int value =
            table.column(name) instanceof Numeric numbers
                ? Double.hashCode(numbers.get(row))
                : table.factor(name).label(row).hashCode();
        hash = 1_000_003 * hash + value;
      }
    }
    return 1_000_003 * hash + Arrays.hashCode(rowWeights);
  }

  private boolean isBetweenParticipants(
      String factor, List<String> participantFactors, List<Integer> allRows) {
    return !participantFactors.isEmpty()
        && groupRows(allRows, participantFactors).stream()
            .allMatch(rows -> groupRows(rows, List.of(factor)).size() == 1);
  }

  private Collection<List<Integer>> groupRows(List<Integer> rows, List<String> factors) {
    Map<List<Integer>, List<Integer>> rowsByKey = new LinkedHashMap<>();
    List<Factor> columns = factors.stream().map(table::factor).toList();
    for (int row : rows) {
      List<Integer> key = new ArrayList<>(columns.size());
      columns.forEach(column -> key.add(column.code(row)));
      rowsByKey.computeIfAbsent(key, _ -> new ArrayList<>()).add(row);
    }
    return rowsByKey.values();
  }
}
