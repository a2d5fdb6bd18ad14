package org.keymix.model;

import java.util.List;

/** One combination of factor levels. The cell with no factors contains all rows. */
public record Cell(List<String> factors, List<String> levels) {
  /** The levels joined with a colon, such as {@code L1:before word}. */
  public String label() {
    return String.join(":", levels);
  }

  /** Returns this cell's level of {@code factor}, or the empty string if it has no such factor. */
  public String level(String factor) {
    int factorIndex = factors.indexOf(factor);
    return factorIndex < 0 ? "" : levels.get(factorIndex);
  }

  /** Returns the marginal cell over {@code factorSubset} that contains this cell. */
  public Cell project(List<String> factorSubset) {
    return new Cell(factorSubset, factorSubset.stream().map(this::level).toList());
  }
}
