package org.keymix.report.view;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Chart;
import org.keymix.util.Phrases;

/**
 * Creates the tables and figures of one analysis, with the notes that explain their markers.
 *
 * @param idPrefix prepended to every id, so that ids are unique across analyses
 * @param titleSuffix appended to every title
 */
public record ExhibitFactory(String idPrefix, String titleSuffix) {
  public static final StyledText TABLE_INTERVAL_NOTE =
      StyledText.ofPlain("Posterior means with 95% probability intervals (PIs).");
  public static final StyledText FIGURE_INTERVAL_NOTE =
      StyledText.ofPlain("Posterior means with 95% probability intervals.");

  /** Longer tables are truncated; the CSV files contain all rows. */
  private static final int MAX_TABLE_ROWS = 1_500;

  private static final int MAX_FIGURE_PARTS = 8;

  public ApaTable createTable(
      String id,
      String title,
      List<ApaTable.ApaColumn> columns,
      List<ApaTable.ApaRow> rows,
      StyledText note) {
    List<ApaTable.ApaRow> visibleRows = rows.subList(0, Math.min(rows.size(), MAX_TABLE_ROWS));
    StyledText fullNote = note;
    if (visibleRows.size() < rows.size()) {
      fullNote =
          fullNote
              .withSentence(
                  "The first {} of {} are shown.",
                  ApaFormat.formatNumber(MAX_TABLE_ROWS, 0),
                  Phrases.formatCount(rows.size(), "row"))
              .withOperatorNote("The CSV files have all.");
    }
    for (NoteMarker marker : NoteMarker.values()) {
      if (containsMarker(marker, columns, visibleRows)) {
        fullNote = fullNote.withSentence("{}", marker.formatNote());
      }
    }
    return new ApaTable(idPrefix + id, title + titleSuffix, columns, visibleRows, fullNote);
  }

  private static boolean containsMarker(
      NoteMarker marker, List<ApaTable.ApaColumn> columns, List<ApaTable.ApaRow> rows) {
    return Stream.concat(
            columns.stream().flatMap(column -> Stream.of(column.spanner(), column.header())),
            rows.stream().flatMap(row -> row.cells().stream()))
        .anyMatch(text -> text.markers().contains(marker));
  }

  /** Creates one figure per chart, with a warning if any of {@code models} did not converge. */
  public List<Figure> createFigures(
      String id, String title, List<Chart> charts, List<ModelView> models, StyledText note) {
    List<Figure> figures = new ArrayList<>();
    int partCount = Math.min(charts.size(), MAX_FIGURE_PARTS);
    for (int i = 0; i < partCount; i++) {
      boolean isTruncated = i == partCount - 1 && partCount < charts.size();
      figures.add(
          new Figure(
              idPrefix + id + (i == 0 ? "" : "-" + (i + 1)),
              title
                  + titleSuffix
                  + (partCount == 1 ? "" : ", Part " + (i + 1) + " of " + partCount),
              charts.get(i).withWarning(ModelView.buildConvergenceWarning(models)),
              isTruncated
                  ? note.withSentence(
                      "The remaining parts are omitted because the design is too large.")
                  : note));
    }
    return figures;
  }

  /** Returns the cross-reference to a figure that may have several {@code parts}. */
  public static StyledText formatReference(List<? extends DocumentBlock.Exhibit> parts) {
    return parts.size() <= 2
        ? StyledText.joinWithConjunction(parts)
        : StyledText.of("{} to {}", parts.getFirst(), parts.getLast());
  }
}
