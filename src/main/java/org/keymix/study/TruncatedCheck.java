package org.keymix.study;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Evidence;

/**
 * A sensitivity check that refits the leading model with truncation at the trimming limits, or
 * without it if the leading model is truncated. {@code refit.spec().truncation()} is null in the
 * second case.
 *
 * @param changed the contrasts whose conclusion depends on truncation
 * @param moved the cell estimates whose two 95% intervals do not overlap
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record TruncatedCheck(ModelResult refit, List<Changed> changed, List<Moved> moved) {

  private static final double MCSE_MULTIPLIER = 2;

  /** A contrast with evidence for an effect in one fit, but not for the same sign in the other. */
  public record Changed(Contrast leading, Contrast refit) {}

  /** A cell estimate in both fits. */
  public record Moved(CellEstimate leading, CellEstimate refit) {}

  /**
   * Compares {@code leading} with its truncated {@code refit}.
   *
   * @hidden
   */
  public static TruncatedCheck of(ModelResult leading, ModelResult refit, boolean unitPrior) {
    Map<List<Object>, Contrast> contrasts = new HashMap<>();
    refit.contrasts().rows().forEach(row -> contrasts.put(createContrastKey(row), row));
    List<Changed> changed = new ArrayList<>();
    for (Contrast row : leading.contrasts().rows()) {
      Contrast refitRow = contrasts.get(createContrastKey(row));
      if (refitRow != null && conclusionsDiffer(row, refitRow, unitPrior)) {
        changed.add(new Changed(row, refitRow));
      }
    }
    Map<List<Object>, CellEstimate> cells = new HashMap<>();
    refit.cells().forEach(row -> cells.put(List.of(row.quantity(), row.cell()), row));
    List<Moved> moved = new ArrayList<>();
    for (CellEstimate row : leading.cells()) {
      CellEstimate refitRow = cells.get(List.of(row.quantity(), row.cell()));
      if (refitRow != null
          && (refitRow.estimate().upper() < row.estimate().lower()
              || refitRow.estimate().lower() > row.estimate().upper())) {
        moved.add(new Moved(row, refitRow));
      }
    }
    return new TruncatedCheck(refit, changed, moved);
  }

  private static List<Object> createContrastKey(Contrast row) {
    return List.of(
        row.parameter(), row.contrast(), row.within(), row.differences(), row.withinFactors());
  }

  /**
   * Ignores a threshold crossing within Monte Carlo error, which two runs of one model also
   * produce.
   */
  private static boolean conclusionsDiffer(Contrast a, Contrast b, boolean unitPrior) {
    int firstSign = getSupportedSign(a, unitPrior);
    int secondSign = getSupportedSign(b, unitPrior);
    BayesFactor strong = (firstSign == 0 ? b : a).selectBayesFactor(unitPrior);
    BayesFactor weak = (firstSign == 0 ? a : b).selectBayesFactor(unitPrior);
    if (firstSign == secondSign || firstSign == -secondSign || strong == null || weak == null) {
      return firstSign != secondSign;
    }
    if (weak.favoursEffect(Evidence.EVIDENCE_THRESHOLD)) {
      // The interval, not the Bayes factor, separates the two conclusions.
      return true;
    }
    return !weak.lowerBound()
        && Math.log(strong.value() / weak.value())
            > MCSE_MULTIPLIER * Math.hypot(strong.error(), weak.error());
  }

  /** Returns the sign of the effect if its {@link Evidence} states one, otherwise zero. */
  private static int getSupportedSign(Contrast row, boolean unitPrior) {
    return row.classifyEvidence(unitPrior).statesDirection()
        ? (int) Math.signum(row.estimate().mean())
        : 0;
  }
}
