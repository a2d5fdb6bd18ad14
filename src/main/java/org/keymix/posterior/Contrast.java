package org.keymix.posterior;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.keymix.model.Cell;
import org.keymix.model.family.DerivedQuantity;

/**
 * A row of contrasts.csv. The Bayes factors are null where the prior has no density at zero.
 *
 * @param parameter {@code beta}, {@code delta}, {@code theta}, a slope such as {@code beta_age}, or
 *     for a custom contrast on the response scale a quantity such as {@code fluent_ms}
 * @param contrast {@code L1 - L2}, {@code (L1 - L2) x (before word - within word)}, {@code slope},
 *     or the name of a custom contrast
 * @param within the levels at which it is evaluated, joined with a colon; empty for a main effect
 * @param differences the level differences: one for a main or simple effect, two or three for an
 *     interaction, none for a slope or a custom contrast
 * @param withinFactors the factors whose levels {@code within} names
 * @param bf10 under the model's implied prior for this contrast
 * @param bf10Unit under N(0, 1), per SD for a slope; null for the gaussian model
 * @param bf10Narrow as bf10, with the contrast's prior scale halved
 * @param bf10Wide as bf10, with the contrast's prior scale doubled
 * @param bf10Typical as bf10, under a normal prior of the size of typical effects; null in results
 *     of format 1
 * @param response the contrast in ms or percentage points; null in results of format 1
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record Contrast(
    String parameter,
    String contrast,
    String within,
    Kind kind,
    List<Difference> differences,
    List<String> withinFactors,
    Estimate estimate,
    @Nullable BayesFactor bf10,
    @Nullable BayesFactor bf10Unit,
    @Nullable BayesFactor bf10Narrow,
    @Nullable BayesFactor bf10Wide,
    @Nullable BayesFactor bf10Typical,
    @Nullable ResponseDifference response) {

  private static final String OMISSION_PREFIX = " (without ";

  /** The kinds of contrast, in the order in which they are listed. */
  public enum Kind {
    /** A covariate's slope against zero, on average or in one cell. */
    SLOPE,
    MAIN,
    INTERACTION,
    SIMPLE,
    /** A simple effect at one level of some of the other factors, averaged over the rest. */
    MARGINAL,
    OWN
  }

  /** One level of a factor minus another. */
  public record Difference(String factor, String first, String second) {
    public String label() {
      return first + " - " + second;
    }
  }

  /**
   * Formats the {@code contrast} label of a standard contrast.
   *
   * @param omittedStrata the list of strata left out of its average; empty if there are none
   * @hidden
   */
  public static String formatLabel(List<Difference> differences, String omittedStrata) {
    List<String> labels = differences.stream().map(Difference::label).toList();
    String label =
        switch (labels.size()) {
          case 0 -> "slope";
          case 1 -> labels.getFirst();
          default -> "(" + String.join(") x (", labels) + ")";
        };
    return omittedStrata.isEmpty() ? label : label + OMISSION_PREFIX + omittedStrata + ")";
  }

  /** Returns the {@code omittedStrata} given to {@code formatLabel}. Only the label stores them. */
  public String omittedStrata() {
    String prefix = formatLabel(differences, "") + OMISSION_PREFIX;
    return kind != Kind.OWN && contrast.startsWith(prefix)
        ? contrast.substring(prefix.length(), contrast.length() - 1)
        : "";
  }

  /**
   * Whether {@code estimate} is itself in ms or percentage points, and so equals {@code response}.
   */
  public boolean isOnResponseScale() {
    return response != null && response.quantity().equals(parameter);
  }

  /** Returns the model's quantity: {@code beta} for {@code beta_age} and for {@code fluent_ms}. */
  public String quantity() {
    return response != null ? response.parameter() : parameter.split("_", 2)[0];
  }

  /**
   * Returns the covariate of a slope, such as {@code age} for {@code beta_age}; otherwise empty.
   */
  public String covariate() {
    return isOnResponseScale()
        ? ""
        : parameter.substring(Math.min(parameter.length(), quantity().length() + 1));
  }

  /**
   * Returns {@code within} as a cell; empty for a main effect, or if a level contains a colon.
   *
   * @hidden
   */
  public Optional<Cell> findWithinCell() {
    List<String> levels = List.of(within.split(":", -1));
    return levels.size() == withinFactors.size()
        ? Optional.of(new Cell(withinFactors, levels))
        : Optional.empty();
  }

  /**
   * Returns the Bayes factor to report: {@code bf10Unit} if {@code usesUnitPrior}, else {@code
   * bf10}.
   *
   * @hidden
   */
  public @Nullable BayesFactor selectBayesFactor(boolean usesUnitPrior) {
    return usesUnitPrior ? bf10Unit : bf10;
  }

  /**
   * Classifies the evidence from the interval, {@code selectBayesFactor} and {@code bf10Typical}.
   *
   * @hidden
   */
  public Evidence classifyEvidence(boolean usesUnitPrior) {
    return Evidence.of(selectBayesFactor(usesUnitPrior), bf10Typical, estimate);
  }

  /**
   * Whether this is an interaction, on the same parameter, that contains {@code mainEffect}.
   *
   * @hidden
   */
  public boolean isInteractionOf(Contrast mainEffect) {
    return kind == Kind.INTERACTION
        && mainEffect.kind == Kind.MAIN
        && parameter.equals(mainEffect.parameter)
        && differences.containsAll(mainEffect.differences);
  }

  /** Returns this contrast for a response that is not a duration, such as a text measure. */
  Contrast withoutMilliseconds() {
    if (response == null || !response.unit().equals(ResponseDifference.MILLISECONDS)) {
      return this;
    }
    return new Contrast(
        parameter,
        contrast,
        within,
        kind,
        differences,
        withinFactors,
        estimate,
        bf10,
        bf10Unit,
        bf10Narrow,
        bf10Wide,
        bf10Typical,
        new ResponseDifference(
            DerivedQuantity.stripUnitSuffix(response.quantity()),
            response.parameter(),
            "",
            response.estimate()));
  }

  /**
   * Returns this contrast with the opposite sign, and with its first difference, if any, reversed.
   *
   * @hidden
   */
  public Contrast negate() {
    return differences.isEmpty()
        ? withDirection(contrast, differences, true)
        : reverseDifferences(differences.getFirst()::equals);
  }

  /**
   * Reverses the order of subtraction of the differences that match {@code filter}.
   *
   * @hidden
   */
  public Contrast reverseDifferences(Predicate<Difference> filter) {
    long reversedCount = differences.stream().filter(filter).count();
    List<Difference> reversed =
        differences.stream()
            .map(d -> filter.test(d) ? new Difference(d.factor(), d.second(), d.first()) : d)
            .toList();
    return reversedCount == 0
        ? this
        : withDirection(formatLabel(reversed, omittedStrata()), reversed, reversedCount % 2 == 1);
  }

  /** The Bayes factors do not depend on the sign. */
  private Contrast withDirection(String label, List<Difference> newDifferences, boolean negates) {
    return new Contrast(
        parameter,
        label,
        within,
        kind,
        newDifferences,
        withinFactors,
        negates ? estimate.negate() : estimate,
        bf10,
        bf10Unit,
        bf10Narrow,
        bf10Wide,
        bf10Typical,
        response == null || !negates
            ? response
            : new ResponseDifference(
                response.quantity(),
                response.parameter(),
                response.unit(),
                response.estimate().negate()));
  }
}
