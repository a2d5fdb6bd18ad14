package org.keymix.report.view;

import java.util.List;
import org.keymix.model.Cell;
import org.keymix.report.figure.SeriesStyle;

/**
 * Assigns the factors of a design to a figure's facets (rows or panels) and series. The series are
 * the conditions if there are at most {@link SeriesStyle#MAX_SERIES_COUNT}, otherwise the locations
 * under the same limit, otherwise none.
 */
public record FacetAssignment(List<String> facetFactors, List<String> seriesFactors) {
  public static FacetAssignment of(List<Cell> cells) {
    List<String> factors = cells.getFirst().factors();
    for (FacetAssignment candidate :
        List.of(
            new FacetAssignment(getLocationFactors(factors), getConditionFactors(factors)),
            new FacetAssignment(getConditionFactors(factors), getLocationFactors(factors)))) {
      if (cells.stream().map(candidate::getSeriesLabel).distinct().count()
          <= SeriesStyle.MAX_SERIES_COUNT) {
        return candidate;
      }
    }
    return new FacetAssignment(factors, List.of());
  }

  /** Returns the last factor, which is the location or component if the design has one. */
  public static List<String> getLocationFactors(List<String> factors) {
    return factors.subList(getConditionFactors(factors).size(), factors.size());
  }

  /** Returns all factors except the last. */
  public static List<String> getConditionFactors(List<String> factors) {
    return factors.subList(0, Math.max(0, factors.size() - 1));
  }

  public String getFacetLabel(Cell cell) {
    return DisplayNames.formatCell(cell.project(facetFactors));
  }

  public String getSeriesLabel(Cell cell) {
    return DisplayNames.formatLevels(cell.project(seriesFactors));
  }
}
