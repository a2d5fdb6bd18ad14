package org.keymix.table;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Named columns of equal length. Tables are immutable and share their columns. */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class Table {
  /**
   * The table without columns, from which others are built by {@link #with}.
   *
   * @hidden
   */
  public static final Table EMPTY = new Table(new LinkedHashMap<>());

  private final Map<String, Column> columns;

  private Table(Map<String, Column> columns) {
    this.columns = columns;
  }

  /**
   * Concatenates the rows of {@code parts}, keeping the columns common to all. A column that is
   * numeric in one part and a factor in another becomes a factor.
   *
   * @hidden
   */
  public static Table concatTables(List<Table> parts) {
    if (parts.size() <= 1) {
      return parts.isEmpty() ? EMPTY : parts.getFirst();
    }
    Map<String, Column> concatenated = new LinkedHashMap<>();
    for (String name : parts.getFirst().names()) {
      if (parts.stream().allMatch(part -> part.has(name))) {
        concatenated.put(
            name,
            parts.stream().allMatch(part -> part.column(name) instanceof Numeric)
                ? Numeric.concatColumns(parts.stream().map(part -> part.numeric(name)).toList())
                : Factor.concatFactors(parts.stream().map(part -> part.labels(name)).toList()));
      }
    }
    return new Table(concatenated);
  }

  public int rows() {
    return columns.isEmpty() ? 0 : columns.values().iterator().next().size();
  }

  public List<String> names() {
    return List.copyOf(columns.keySet());
  }

  /**
   * Returns the columns by name, in order.
   *
   * @hidden
   */
  public Map<String, Column> asMap() {
    return Collections.unmodifiableMap(columns);
  }

  public boolean has(String name) {
    return columns.containsKey(name);
  }

  public Column column(String name) {
    Column column = columns.get(name);
    if (column == null) {
      throw new IllegalArgumentException("no column " + name + " among " + names());
    }
    return column;
  }

  public Factor factor(String name) {
    return (Factor) column(name);
  }

  /** Returns the column {@code name} as a factor, converting it if it is numeric. */
  public Factor labels(String name) {
    return column(name) instanceof Numeric numbers ? numbers.toFactor() : factor(name);
  }

  public Numeric numeric(String name) {
    return (Numeric) column(name);
  }

  /**
   * Returns a copy with {@code column} added, replacing any existing column called {@code name}.
   */
  public Table with(String name, Column column) {
    return withColumns(Map.of(name, column));
  }

  /**
   * Like {@link #with} for each of {@code addedColumns} in order, with one copy of the column map.
   *
   * @hidden
   */
  public Table withColumns(Map<String, ? extends Column> addedColumns) {
    Map<String, Column> extended = new LinkedHashMap<>(columns);
    int rowCount =
        columns.isEmpty()
            ? addedColumns.values().stream().mapToInt(Column::size).findFirst().orElse(0)
            : rows();
    addedColumns.forEach((name, column) -> {
      if (column.size() != rowCount) {
        throw new IllegalArgumentException(
            "column " + name + " has " + column.size() + " rows, expected " + rowCount);
      }
      extended.put(name, column);
    });
    return new Table(extended);
  }

  /** Returns a copy without the columns in {@code names}; absent names are ignored. */
  public Table without(String... names) {
    Map<String, Column> remaining = new LinkedHashMap<>(columns);
    List.of(names).forEach(remaining::remove);
    return new Table(remaining);
  }

  /** Returns the given rows, in the given order. */
  public Table select(int[] rows) {
    Map<String, Column> selected = new LinkedHashMap<>();
    columns.forEach((name, column) -> selected.put(name, column.select(rows)));
    return new Table(selected);
  }
}
