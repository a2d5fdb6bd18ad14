package org.keymix.study.export;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.keymix.model.Cell;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Components;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Reduction;
import org.keymix.study.Results;
import org.keymix.study.TruncatedCheck;
import org.keymix.table.Labels;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Formats results as a short plain-text summary. */
public final class ConsoleSummary {
  private static final int MAX_DISPLAYED_CELLS = 16;

  private ConsoleSummary() {}

  /**
   * Returns lines with the row counts, the leading model's cells, the comparison and the warnings.
   */
  public static List<String> formatSummary(Results results) {
    List<String> lines = new ArrayList<>();
    for (Analysis analysis : DisplayOrder.sortResults(results).analyses()) {
      Reduction reduction = analysis.reduction();
      if (reduction != null) {
        int participantCount = analysis.design().participants();
        lines.add(
            String.format(
                    Locale.US,
                    "%s: %,d of %,d rows kept",
                    analysis.name(),
                    reduction.rowsKept(),
                    reduction.rowsRead())
                + (participantCount == 0
                    ? "."
                    : ", from " + Phrases.formatCount(participantCount, "participant") + "."));
        lines.addAll(formatCellTable(analysis.leading()));
        lines.addAll(formatSlopeTable(analysis.leading()));
        lines.addAll(formatComparisonTable(results, analysis));
        lines.add("");
      }
    }
    List<String> derivedAnalyses =
        results.analyses().stream()
            .filter(analysis -> analysis.reduction() == null)
            .map(Analysis::name)
            .toList();
    if (!derivedAnalyses.isEmpty()) {
      lines.add("Also fitted: " + String.join(", ", derivedAnalyses) + ".");
    }
    collectNotes(results).forEach(note -> lines.add("Note: " + note));
    if (results.converged()) {
      lines.add(
          results.models().size() == 1
              ? "The model converged."
              : "All " + results.models().size() + " models converged.");
    }
    return lines;
  }

  /** Returns all notes and warnings, ending with the models that did not converge. */
  public static List<String> collectNotes(Results results) {
    Set<String> notes = new LinkedHashSet<>(results.notes());
    results.sources().skipped().forEach(file -> notes.add("Skipped " + file));
    for (Analysis analysis : results.analyses()) {
      String name = analysis.leading().name();
      if (analysis.reduction() != null) {
        notes.addAll(analysis.notes());
        ListTransforms.concatLists(
                analysis.leading().notes(), analysis.leading().contrasts().notes())
            .forEach(note -> notes.add(name + ": " + note));
      }
      List<String> singleComponentCells =
          analysis.leading().components().stream()
              .filter(Components::unsupported)
              .map(components -> formatCellLabel(components.cell()))
              .toList();
      if (!singleComponentCells.isEmpty()) {
        notes.add(
            name
                + ": the data show no second component in "
                + Labels.formatList(singleComponentCells)
                + ", so delta and theta are weakly identified there.");
      }
      TruncatedCheck check = analysis.truncatedCheck();
      if (check != null && !(check.changed().isEmpty() && check.moved().isEmpty())) {
        notes.add(name + ": " + describeTruncationSensitivity(check));
      }
    }
    for (ModelResult model : results.models()) {
      if (!model.convergence().converged()) {
        notes.add(
            model.name()
                + " DID NOT CONVERGE. "
                + String.join(" ", model.convergence().problems()));
      }
    }
    return List.copyOf(notes);
  }

  private static String describeTruncationSensitivity(TruncatedCheck check) {
    List<String> parts = new ArrayList<>();
    if (!check.changed().isEmpty()) {
      parts.add("changes the conclusion of " + check.changed().size() + " of the contrasts");
    }
    if (!check.moved().isEmpty()) {
      parts.add(
          "shifts "
              + check.moved().size()
              + " of the cell estimates to non-overlapping 95% intervals");
    }
    return "truncation at the trimming limits "
        + String.join(" and ", parts)
        + (check.refit().convergence().converged() ? "" : ", in a refit that did not converge")
        + ". See the report.";
  }

  private static List<String> formatCellTable(ModelResult model) {
    List<String> quantities =
        model.cells().stream().map(CellEstimate::quantity).distinct().toList();
    List<Cell> cells = model.cells().stream().map(CellEstimate::cell).distinct().toList();
    List<List<String>> rows = new ArrayList<>();
    rows.add(ListTransforms.concatLists(List.of(formatModelName(model)), quantities));
    for (Cell cell : cells.subList(0, Math.min(cells.size(), MAX_DISPLAYED_CELLS))) {
      List<String> row = new ArrayList<>(List.of(formatCellLabel(cell)));
      for (String quantity : quantities) {
        row.add(
            model.cells().stream()
                .filter(cellEstimate ->
                    cellEstimate.cell().equals(cell) && cellEstimate.quantity().equals(quantity))
                .map(cellEstimate ->
                    formatInterval(
                        cellEstimate.estimate(),
                        quantity.endsWith("_ms") ? 0 : quantity.equals("count") ? 1 : 2))
                .findFirst()
                .orElse(""));
      }
      rows.add(row);
    }
    List<String> lines = alignColumns(rows);
    if (cells.size() > MAX_DISPLAYED_CELLS) {
      lines.add("  and " + (cells.size() - MAX_DISPLAYED_CELLS) + " more cells, in cells.csv");
    }
    return lines;
  }

  private static List<String> formatSlopeTable(ModelResult model) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("slope", "", "per SD", "per unit", "")));
    for (Contrast slope : model.contrasts().selectSlopesByLocation()) {
      rows.add(
          List.of(
              slope.parameter(),
              slope.within(),
              formatSlope(slope.estimate().scaleBy(model.getCovariateSd(slope))),
              formatSlope(slope.estimate()),
              (model.lacksRandomSlope(slope) ? "(no by-writer slope) " : "")
                  + (model.convergence().converged() ? "" : "(not converged)")));
    }
    return rows.size() == 1 ? List.of() : alignColumns(rows);
  }

  private static String formatSlope(Estimate slope) {
    return formatInterval(slope, slope.countSignificantDecimals()).replaceFirst("^-([0.]+ )", "$1");
  }

  private static List<String> formatComparisonTable(Results results, Analysis analysis) {
    List<List<String>> rows = new ArrayList<>(List.of(List.of("model", "elpd", "difference (SE)")));
    for (Comparison row : analysis.comparison()) {
      rows.add(
          List.of(
              formatModelName(results.model(row.model()).orElseThrow()),
              String.format(Locale.US, "%,.1f", row.elpd()),
              rows.size() == 1
                  ? ""
                  : String.format(Locale.US, "%,.1f (%,.1f)", row.elpdDiff(), row.seDiff())));
    }
    return rows.size() == 1 ? List.of() : alignColumns(rows);
  }

  private static String formatModelName(ModelResult model) {
    return model.name() + (model.convergence().converged() ? "" : " (not converged)");
  }

  private static String formatCellLabel(Cell cell) {
    return cell.factors().isEmpty() ? "all rows" : cell.label();
  }

  private static String formatInterval(Estimate estimate, int decimals) {
    String numberFormat = "%,." + decimals + "f";
    return String.format(
        Locale.US,
        numberFormat + " [" + numberFormat + ", " + numberFormat + "]",
        estimate.mean(),
        estimate.lower(),
        estimate.upper());
  }

  private static List<String> alignColumns(List<List<String>> rows) {
    int[] widths = new int[rows.getFirst().size()];
    rows.forEach(row -> Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
    List<String> lines = new ArrayList<>(List.of(""));
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append("  ").append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length()));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }
}
