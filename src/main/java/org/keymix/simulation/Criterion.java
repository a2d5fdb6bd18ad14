package org.keymix.simulation;

import java.util.Arrays;
import org.keymix.posterior.Evidence;
import org.keymix.run.InputException;

/** A decision criterion that a simulated study may meet for a contrast. */
public enum Criterion {
  EXCLUDES_ZERO("excludes_zero", "the 95% interval excludes zero"),
  BF10_3("bf10_3", "the Bayes factor for an effect reaches 3"),
  BF10_10("bf10_10", "the Bayes factor for an effect reaches 10"),
  BF01_3("bf01_3", "the Bayes factor for no effect reaches 3"),
  BF01_10("bf01_10", "the Bayes factor for no effect reaches 10");

  private final String label;
  private final String description;

  Criterion(String label, String description) {
    this.label = label;
    this.description = description;
  }

  public static Criterion named(String name) {
    for (Criterion criterion : values()) {
      if (criterion.label.equalsIgnoreCase(name.replace('-', '_'))) {
        return criterion;
      }
    }
    throw new InputException(
        "Unknown criterion '%s'. Choose one of: %s."
            .formatted(
                name, String.join(", ", Arrays.stream(values()).map(Criterion::label).toList())));
  }

  /** Returns the name used on the command line and in power.csv. */
  public String label() {
    return label;
  }

  /** Returns a description such as "the 95% interval excludes zero". */
  public String words() {
    return description;
  }

  /** Returns whether meeting this criterion is the correct conclusion given {@code trueValue}. */
  public boolean isRightFor(double trueValue) {
    return (trueValue == 0) == (this == BF01_3 || this == BF01_10);
  }

  boolean isMet(Replicate.Outcome outcome) {
    return switch (this) {
      case EXCLUDES_ZERO -> !outcome.estimate().covers(0);
      case BF10_3, BF10_10 ->
          Evidence.supportsEffect(outcome.bf10(), outcome.estimate(), this == BF10_3 ? 3 : 10);
      case BF01_3, BF01_10 ->
          Evidence.supportsNull(
              outcome.bf10(), outcome.bf10Typical(), outcome.estimate(), this == BF01_3 ? 3 : 10);
    };
  }
}
