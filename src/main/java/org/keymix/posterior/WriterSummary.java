package org.keymix.posterior;

import java.util.List;
import org.keymix.model.Cell;

/**
 * The differences between the writers of a leading model.
 *
 * @param participants the order of every per-writer list in this record
 * @param traits one per contrasted parameter that has participant effects
 * @param outcomes one per column of --outcome
 */
public record WriterSummary(List<String> participants, List<Trait> traits, List<Outcome> outcomes) {
  public static final WriterSummary EMPTY = new WriterSummary(List.of(), List.of(), List.of());

  /**
   * A writer's deviation from the cell values of {@code parameter} on its link scale, averaged over
   * the writer's cells.
   *
   * @param deviations one per participant, and NaN if none of their cells has {@code parameter}
   */
  public record Trait(
      String parameter,
      double reliability,
      List<CellReliability> cells,
      List<Estimate> deviations) {}

  /** The reliability of the writers' deviations in one cell. */
  public record CellReliability(Cell cell, double reliability) {}

  /**
   * A column of --outcome.
   *
   * @param values one per participant, and NaN if missing
   * @param isAveraged whether any value is the mean of differing values of several sessions
   * @param adjustedFor the --by factors, or empty if all writers have the same conditions
   */
  public record Outcome(
      String name,
      List<Double> values,
      boolean isAveraged,
      List<String> adjustedFor,
      List<Association> associations) {}

  /**
   * A row of associations.csv: the correlation of an outcome with the trait of {@code parameter}.
   *
   * @param bf10 under a uniform prior on the correlation
   * @param bf10Typical under a normal prior of the size of typical correlations
   */
  public record Association(
      String parameter,
      int writerCount,
      Estimate correlation,
      BayesFactor bf10,
      BayesFactor bf10Typical) {
    public Evidence classifyEvidence() {
      return Evidence.of(bf10, bf10Typical, correlation);
    }
  }

  /** Returns the trait of {@code parameter}, which must be one of {@code traits}. */
  public Trait getTrait(String parameter) {
    return traits.stream()
        .filter(trait -> trait.parameter().equals(parameter))
        .findFirst()
        .orElseThrow();
  }
}
