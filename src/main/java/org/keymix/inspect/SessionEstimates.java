package org.keymix.inspect;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.keymix.model.Cell;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Components;
import org.keymix.posterior.Estimate;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.table.ColumnNames;
import org.keymix.writing.TransitionLocation;

/**
 * The model-based values of one session.
 *
 * @param modelName empty if no model was fitted
 * @param probabilities each transition's hesitation probability; NaN if it was not modelled
 * @param failureReason why no model was fitted, or empty
 */
record SessionEstimates(
    Source source,
    String modelName,
    boolean converged,
    double[] probabilities,
    List<CellValues> cells,
    String failureReason) {

  /** The fit that gave the values. */
  enum Source {
    STUDY,
    SESSION,
    NONE
  }

  /** The estimates in one cell, by quantity name. */
  record CellValues(
      Cell cell, int intervalCount, Map<String, Estimate> estimates, boolean weaklyIdentified) {

    /** Selects the values of {@code cell} from those of a model. */
    static CellValues of(
        Cell cell, int intervalCount, List<CellEstimate> estimates, List<Components> components) {
      return new CellValues(
          cell,
          intervalCount,
          estimates.stream()
              .filter(row -> row.cell().equals(cell))
              .collect(Collectors.toMap(CellEstimate::quantity, CellEstimate::estimate)),
          components.stream().anyMatch(row -> row.cell().equals(cell) && row.unsupported()));
    }
  }

  static SessionEstimates createUnfitted(int transitionCount, String failureReason) {
    return new SessionEstimates(
        Source.NONE, "", true, createMissingValues(transitionCount), List.of(), failureReason);
  }

  static double[] createMissingValues(int length) {
    double[] values = new double[length];
    Arrays.fill(values, Double.NaN);
    return values;
  }

  /** Returns the lowest mean fluent interval among the cells at {@code location}, or 0. */
  double findFluentInterval(TransitionLocation location) {
    return cells.stream()
        .filter(values ->
            List.of("", location.label).contains(values.cell().level(ColumnNames.LOCATION)))
        .flatMap(values -> Stream.ofNullable(values.estimates().get(DisplayQuantity.FLUENT.key())))
        .mapToDouble(Estimate::mean)
        .min()
        .orElse(0);
  }

  boolean isFitted() {
    return source != Source.NONE;
  }
}
