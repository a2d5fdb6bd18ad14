package org.keymix.model.family;

import java.util.Optional;

/** A family as a preset names it, before truncation or tied sigmas are applied. */
public interface BaseFamily extends GroupedFamily {
  /**
   * The text that describes a mixture in the methods section of a report.
   *
   * @param distribution a noun phrase, such as "mixture of two log-normal distributions"
   * @param quantities sentences that define the quantities
   * @param formulas sentences that explain how the formulas act on the quantities
   */
  record MixtureDescription(String distribution, String quantities, String formulas) {}

  /** Returns the link from the response's scale to beta's: the identity if beta is in ms. */
  Link getResponseLink();

  /** Returns whether the response needs a column of trials, as in {@code edits | trials(total)}. */
  default boolean requiresTrials() {
    return false;
  }

  /** Returns the description of the components; empty unless the family is a mixture. */
  default Optional<MixtureDescription> describeMixture(boolean tiedSigmas) {
    return Optional.empty();
  }
}
