package org.keymix.report.document;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table in APA style: no vertical lines, optional spanners over columns, and groups of rows. */
public record ApaTable(
    String id, String title, List<ApaColumn> columns, List<ApaRow> rows, StyledText note)
    implements DocumentBlock.Exhibit {
  /** A table with at most this number of rows is kept on one page. */
  static final int MAX_ROWS_WITHOUT_PAGE_BREAK = 24;

  /**
   * A left-aligned text column or a right-aligned numeric column.
   *
   * @param spanner a heading that spans adjacent columns with an equal {@code spanner}; may be
   *     empty
   */
  public record ApaColumn(StyledText spanner, StyledText header, boolean numeric) {
    /** The header is a string or a {@link StyledText}. */
    public static ApaColumn ofText(Object header) {
      return new ApaColumn(StyledText.EMPTY, StyledText.toStyledText(header), false);
    }

    public static ApaColumn ofNumbers(Object header) {
      return new ApaColumn(StyledText.EMPTY, StyledText.toStyledText(header), true);
    }

    public ApaColumn withSpanner(Object spanner) {
      return new ApaColumn(StyledText.toStyledText(spanner), header, numeric);
    }
  }

  /** A row of cells, or the heading of the rows that follow it. */
  public record ApaRow(boolean heading, List<StyledText> cells) {
    public static ApaRow ofHeading(Object title) {
      return new ApaRow(true, List.of(StyledText.toStyledText(title)));
    }

    /** Each cell is a string or a {@link StyledText}. */
    public static ApaRow of(Object... cells) {
      return of(Arrays.asList(cells));
    }

    public static ApaRow of(List<?> cells) {
      return new ApaRow(false, cells.stream().map(StyledText::toStyledText).toList());
    }
  }

  /** Adjacent columns under one spanner, or a single column without a spanner. */
  record Spanner(String text, int firstColumn, int columnCount) {}

  public ApaTable {
    for (ApaRow row : rows) {
      if (!row.heading() && row.cells().size() != columns.size()) {
        throw new IllegalArgumentException(
            "A row of table "
                + id
                + " has "
                + row.cells().size()
                + " cells; expected "
                + columns.size()
                + ".");
      }
    }
  }

  /** Returns the upper header row, or an empty list if no column has a spanner. */
  List<Spanner> computeSpanners() {
    List<Spanner> spanners = new ArrayList<>();
    for (int c = 0; c < columns.size(); c++) {
      String text = columns.get(c).spanner().toString();
      int lastIndex = spanners.size() - 1;
      if (lastIndex >= 0 && !text.isEmpty() && spanners.get(lastIndex).text().equals(text)) {
        Spanner previous = spanners.get(lastIndex);
        spanners.set(
            lastIndex, new Spanner(text, previous.firstColumn(), previous.columnCount() + 1));
      } else {
        spanners.add(new Spanner(text, c, 1));
      }
    }
    return spanners.stream().allMatch(spanner -> spanner.text().isEmpty()) ? List.of() : spanners;
  }

  /**
   * Splits {@code cell} between the mean and its interval, the only line break allowed in a numeric
   * cell.
   */
  static List<StyledText> splitMeanAndInterval(StyledText cell) {
    String text = cell.toString();
    int separatorIndex = text.indexOf(" [");
    return separatorIndex < 0
        ? List.of(cell)
        : List.of(
            StyledText.ofPlain(text.substring(0, separatorIndex)),
            StyledText.ofPlain(text.substring(separatorIndex + 1)));
  }

  boolean hasRowGroups() {
    return rows.stream().anyMatch(row -> row.heading());
  }
}
