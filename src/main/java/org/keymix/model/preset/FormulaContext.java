package org.keymix.model.preset;

import java.util.Map;
import org.keymix.model.ModelSpec;
import org.keymix.model.family.Quantity;
import org.keymix.model.formula.Formula;
import org.keymix.table.ColumnNames;

/**
 * The properties of a model and its data on which the default formulas depend. Each {@code build}
 * method returns the right-hand side of a formula.
 *
 * @param userFormulas the user's formulas, by quantity name
 */
public record FormulaContext(
    ModelSpec spec, boolean hasParticipants, Map<String, Formula> userFormulas) {

  /** Returns {@code 1}. */
  String buildIntercept() {
    return "1";
  }

  /** Returns {@code cell}. */
  String buildCells() {
    return Formula.CELL;
  }

  /** Returns {@code 1 + (1 | participant)}. */
  String buildInterceptWithParticipants() {
    return "1" + formatParticipantIntercepts("");
  }

  /** Returns {@code cell + (1 | participant)}. */
  String buildCellsWithParticipants() {
    return Formula.CELL + formatParticipantIntercepts("");
  }

  /** Returns {@code cell + (1 | participant:cell)}. */
  String buildCellsWithParticipantCells() {
    return Formula.CELL + formatParticipantIntercepts(":cell");
  }

  /**
   * Returns {@code cell} with intercepts by participant, by participant and each factor, and by
   * participant and cell.
   */
  String buildCellsWithAllStrata() {
    StringBuilder terms = new StringBuilder(buildCellsWithParticipants());
    for (String factor : spec.factors()) {
      terms.append(formatParticipantIntercepts(":" + Formula.quoteName(factor)));
    }
    return terms + formatParticipantIntercepts(":cell");
  }

  /** Returns the location or component factor, or {@code cell} if there is neither. */
  String buildLocations() {
    return spec.factors().stream()
        .filter(ColumnNames::isLocationFactor)
        .reduce((first, second) -> second)
        .orElse(Formula.CELL);
  }

  /** Returns {@code 1} with tied sigmas, otherwise {@link #buildLocations}. */
  String buildLocationsUnlessTied() {
    return spec.tiedSigmas() ? buildIntercept() : buildLocations();
  }

  /** Returns {@link #buildLocations} with {@code (1 | participant)}. */
  String buildLocationsWithParticipants() {
    return buildLocations() + formatParticipantIntercepts("");
  }

  /**
   * Returns {@code 1} with tied sigmas, where a participant's sigma could otherwise fall below d,
   * and otherwise {@link #buildLocationsWithParticipants}.
   */
  String buildLocationsWithParticipantsUnlessTied() {
    return spec.tiedSigmas() ? buildIntercept() : buildLocationsWithParticipants();
  }

  /** Returns the user's terms for sigma if there are any, otherwise {@link #buildLocations}. */
  String buildUserSigmaOrLocations() {
    Formula sigma = userFormulas.get(Quantity.SIGMA.name());
    return sigma == null
        ? buildLocations()
        : sigma.text().substring(sigma.text().indexOf('~') + 1).strip();
  }

  private String formatParticipantIntercepts(String crossedWith) {
    return hasParticipants ? " + (1 | " + ColumnNames.PARTICIPANT + crossedWith + ")" : "";
  }
}
