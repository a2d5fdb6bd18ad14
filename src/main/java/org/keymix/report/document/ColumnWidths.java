package org.keymix.report.document;

import java.util.List;
import org.keymix.report.figure.TextStyle;

/**
 * The font size and column widths at which a table fits a manuscript page, for Word and LaTeX.
 *
 * @param stacked whether each interval is placed below its mean because it does not fit beside it
 * @param fractions each column's fraction of the page width; they sum to 1
 */
record ColumnWidths(int fontSize, boolean stacked, double[] fractions) {
  /** The text width of a page in points. */
  static final int PAGE_WIDTH = 468;

  /** The space on each side of a cell's text in points. */
  static final int PADDING = 3;

  static final int INDENT = 8;

  // Widths are in ems.
  private static final TextStyle UNIT_TEXT_STYLE = new TextStyle(1, false, 0);
  private static final double EXTRA_WIDTH = 0.3;
  private static final double SIGN_EXTRA_WIDTH = 0.2;

  /** The extra fraction of width that keeps a number on one line in a substituted, wider font. */
  private static final double WIDER_FONT_MARGIN = 0.16;

  private static final double NARROW_TEXT_WIDTH = 9;
  private static final double MAX_TEXT_WIDTH = 40;

  /** A column's minimum width with inline and with stacked intervals, and its preferred width. */
  private record WidthRequirement(double inlineWidth, double stackedWidth, double preferredWidth) {}

  static ColumnWidths of(ApaTable table) {
    int columnCount = table.columns().size();
    WidthRequirement[] requirements = new WidthRequirement[columnCount];
    double inlineWidth = 0;
    double stackedWidth = 0;
    for (int c = 0; c < columnCount; c++) {
      requirements[c] = measureColumn(table, c);
      inlineWidth += requirements[c].inlineWidth();
      stackedWidth += requirements[c].stackedWidth();
    }
    double indent = table.hasRowGroups() ? INDENT : 0;
    double availableWidth = PAGE_WIDTH - 2.0 * PADDING * columnCount - indent;
    boolean stackIntervals = 9 * inlineWidth > availableWidth;
    int fontSize =
        10 * inlineWidth <= availableWidth
            ? 10
            : 9 * (stackIntervals ? stackedWidth : inlineWidth) <= availableWidth ? 9 : 8;
    double minWidth = stackIntervals ? stackedWidth : inlineWidth;
    double[] extraWidths = new double[columnCount];
    double totalExtraWidth = 0;
    for (int c = 0; c < columnCount; c++) {
      extraWidths[c] = requirements[c].preferredWidth() - requirements[c].inlineWidth();
      totalExtraWidth += extraWidths[c];
    }
    // Surplus width goes first to the numbers, then to columns whose text would wrap, then equally
    // to all columns.
    double[] minWidths = new double[columnCount];
    double numberWidth = 0;
    for (int c = 0; c < columnCount; c++) {
      minWidths[c] =
          stackIntervals ? requirements[c].stackedWidth() : requirements[c].inlineWidth();
      numberWidth += table.columns().get(c).numeric() ? minWidths[c] : 0;
    }
    double surplus = availableWidth / fontSize - minWidth;
    double numberMargin = Math.clamp(surplus, 0, WIDER_FONT_MARGIN * numberWidth);
    surplus -= numberMargin;
    double allocatedExtraWidth = Math.clamp(surplus, 0, totalExtraWidth);
    double[] fractions = new double[columnCount];
    for (int c = 0; c < columnCount; c++) {
      double width = minWidths[c];
      width += table.columns().get(c).numeric() ? numberMargin * width / numberWidth : 0;
      width +=
          surplus < 0 ? surplus * width / minWidth : (surplus - allocatedExtraWidth) / columnCount;
      width += allocatedExtraWidth > 0 ? allocatedExtraWidth * extraWidths[c] / totalExtraWidth : 0;
      fractions[c] = (width * fontSize + 2 * PADDING + (c == 0 ? indent : 0)) / PAGE_WIDTH;
    }
    return new ColumnWidths(fontSize, stackIntervals, fractions);
  }

  private static WidthRequirement measureColumn(ApaTable table, int c) {
    ApaTable.ApaColumn column = table.columns().get(c);
    String header = column.header().toString();
    double maxHeaderWordWidth = 1;
    for (String word : header.split(" ", -1)) {
      maxHeaderWordWidth =
          Math.max(
              maxHeaderWordWidth, Math.min(NARROW_TEXT_WIDTH, UNIT_TEXT_STYLE.measureWidth(word)));
    }
    double maxCellWidth = maxHeaderWordWidth;
    double maxLineWidth = maxHeaderWordWidth;
    for (ApaTable.ApaRow row : table.rows()) {
      if (!row.heading()) {
        StyledText cell = row.cells().get(c);
        maxCellWidth = Math.max(maxCellWidth, measureWidth(cell));
        for (StyledText line : ApaTable.splitMeanAndInterval(cell)) {
          maxLineWidth = Math.max(maxLineWidth, measureWidth(line));
        }
      }
    }
    double headerWidth = Math.min(NARROW_TEXT_WIDTH, UNIT_TEXT_STYLE.measureWidth(header));
    double wrappedWidth = Math.min(maxCellWidth, NARROW_TEXT_WIDTH) + EXTRA_WIDTH;
    return column.numeric()
        ? new WidthRequirement(
            maxCellWidth + EXTRA_WIDTH,
            maxLineWidth + EXTRA_WIDTH,
            Math.max(maxCellWidth, headerWidth) + EXTRA_WIDTH)
        : new WidthRequirement(
            wrappedWidth,
            wrappedWidth,
            Math.min(Math.max(maxCellWidth, headerWidth), MAX_TEXT_WIDTH) + EXTRA_WIDTH);
  }

  /**
   * Returns the width in ems. Computer Modern has wider operators than the font used to measure.
   */
  private static double measureWidth(StyledText text) {
    String plain = text.toString();
    return UNIT_TEXT_STYLE.measureWidth(plain)
        + SIGN_EXTRA_WIDTH * plain.chars().filter(c -> "−<>".indexOf(c) >= 0).count();
  }

  /** Returns the lines of {@code cell}: mean and interval if stacked, otherwise one line. */
  List<StyledText> splitCell(ApaTable.ApaColumn column, StyledText cell) {
    return stacked && column.numeric() ? ApaTable.splitMeanAndInterval(cell) : List.of(cell);
  }

  /**
   * Returns the fraction of the page width of {@code columnCount} columns from {@code firstColumn}.
   */
  double sumFractions(int firstColumn, int columnCount) {
    double fraction = 0;
    for (int c = firstColumn; c < firstColumn + columnCount; c++) {
      fraction += fractions[c];
    }
    return fraction;
  }
}
