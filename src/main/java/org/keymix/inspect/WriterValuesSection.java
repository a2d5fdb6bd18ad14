package org.keymix.inspect;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.keymix.inspect.SessionEstimates.CellValues;
import org.keymix.inspect.SessionEstimates.Source;
import org.keymix.model.Cell;
import org.keymix.posterior.Estimate;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Document;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.table.ColumnNames;
import org.keymix.writing.TransitionLocation;

/** The writer's estimates by location, beside those of the study if there is one. */
record WriterValuesSection(SessionEstimates estimates, Optional<ReferenceStudy> study) {
  private static final List<DisplayQuantity> QUANTITIES =
      List.of(DisplayQuantity.FLUENT, DisplayQuantity.SLOWDOWN, DisplayQuantity.HESITATION);

  void addSection(Document document) {
    if (!estimates.isFitted()) {
      return;
    }
    List<ApaRow> rows = new ArrayList<>();
    for (TransitionLocation location : TransitionLocation.values()) {
      addLocationRows(rows, location.label);
    }
    addLocationRows(rows, "");
    List<ApaColumn> columns = new ArrayList<>();
    columns.add(ApaColumn.ofText("Location"));
    columns.add(ApaColumn.ofNumbers("Intervals"));
    QUANTITIES.forEach(quantity -> columns.add(ApaColumn.ofNumbers(quantity.getHeading())));
    document.addSection(study.isPresent() ? "The writer and the study" : "The writer");
    document.addParagraph(
        "The **fluent interval** is the typical time to the next key when the writer does not hesitate. The **slowdown** is the time that a typical hesitation adds, and the **hesitation probability** is the proportion of intervals that are hesitations.");
    document.addExhibit(
        new ApaTable("writer-values", "Estimates by Location", columns, rows, buildNote(rows)));
  }

  private StyledText buildNote(List<ApaRow> rows) {
    StyledText note =
        StyledText.of(
            "Posterior means with 95% probability intervals. A location with few intervals gives an imprecise estimate that depends on the priors.");
    if (study.isPresent()) {
      note =
          note.withSentence(
              "The writer's interval count is this session's. The typical writer's probability interval is the uncertainty about the study's average; the range shows how much its writers differ.");
    }
    for (NoteMarker marker : NoteMarker.values()) {
      if (rows.stream()
          .flatMap(row -> row.cells().stream())
          .anyMatch(cell -> cell.markers().contains(marker))) {
        note = note.withSentence("{}", marker.formatNote());
      }
    }
    return note;
  }

  /** {@code location} is empty for the cells of a model without locations. */
  private void addLocationRows(List<ApaRow> rows, String location) {
    List<CellValues> writerCells = selectCells(estimates.cells(), location);
    String heading =
        location.isEmpty()
            ? DisplayNames.ALL_INTERVALS_LABEL
            : DisplayNames.capitaliseFirst(location);
    if (study.isEmpty()) {
      writerCells.forEach(values -> rows.add(buildRow(heading, values, estimates.converged())));
      return;
    }
    boolean isInStudy = estimates.source() == Source.STUDY;
    List<CellValues> studyCells =
        selectCells(study.get().listTypicalValues(), location).stream()
            .filter(typical ->
                !isInStudy
                    || writerCells.stream().anyMatch(own -> own.cell().equals(typical.cell())))
            .toList();
    if (!writerCells.isEmpty() || !studyCells.isEmpty()) {
      rows.add(ApaRow.ofHeading(heading));
    }
    for (CellValues values : writerCells) {
      String label = formatLabel(isInStudy ? "This writer" : "This session", values.cell());
      rows.add(buildRow(label, values, estimates.converged()));
    }
    boolean converged = study.get().getModel().convergence().converged();
    for (CellValues values : studyCells) {
      rows.add(buildRow(formatLabel("Typical writer", values.cell()), values, converged));
      addRangeRow(rows, study.get(), values, converged);
    }
  }

  private static List<CellValues> selectCells(List<CellValues> cells, String location) {
    return cells.stream()
        .filter(values -> values.cell().level(ColumnNames.LOCATION).equals(location))
        .toList();
  }

  private static String formatLabel(String subject, Cell cell) {
    List<String> conditions =
        cell.factors().stream().filter(factor -> !factor.equals(ColumnNames.LOCATION)).toList();
    return conditions.isEmpty()
        ? subject
        : subject + ", " + DisplayNames.formatLevels(cell.project(conditions));
  }

  private static ApaRow buildRow(String label, CellValues values, boolean converged) {
    List<Object> cells =
        new ArrayList<>(List.of(label, ApaFormat.formatNumber(values.intervalCount(), 0)));
    for (DisplayQuantity quantity : QUANTITIES) {
      Estimate estimate = values.estimates().get(quantity.key());
      cells.add(
          estimate == null
              ? ApaFormat.MISSING_VALUE
              : appendMarkers(
                  quantity.format().formatEstimate(estimate), quantity, values, converged));
    }
    return ApaRow.of(cells);
  }

  private static void addRangeRow(
      List<ApaRow> rows, ReferenceStudy study, CellValues values, boolean converged) {
    int writerCount =
        study.listParticipantMeans(DisplayQuantity.FLUENT.key(), values.cell()).length;
    if (writerCount < 2) {
      return;
    }
    List<Object> cells = new ArrayList<>(List.of("Range of " + writerCount + " writers", ""));
    for (DisplayQuantity quantity : QUANTITIES) {
      double[] means = study.listParticipantMeans(quantity.key(), values.cell());
      cells.add(
          means.length == 0
              ? ApaFormat.MISSING_VALUE
              : appendMarkers(
                  quantity.format().formatValue(means[0])
                      + " to "
                      + quantity.format().formatValue(means[means.length - 1]),
                  quantity,
                  values,
                  converged));
    }
    rows.add(ApaRow.of(cells));
  }

  private static StyledText appendMarkers(
      String text, DisplayQuantity quantity, CellValues values, boolean converged) {
    return StyledText.concatParts(
        text,
        NoteMarker.UNCONVERGED.formatIf(!converged),
        NoteMarker.SINGLE_COMPONENT.formatIf(
            values.weaklyIdentified() && !quantity.equals(DisplayQuantity.FLUENT)));
  }
}
