package org.keymix.model;

import org.keymix.run.InputException;
import org.keymix.util.CaretFormatter;

/**
 * A prior with its parameter, as {@code --prior} takes it and saved results store it.
 *
 * @param target a parameter with an optional level, such as {@code beta[L1]}
 * @param distribution in Stan's notation, such as {@code normal(5, 2)} or {@code lkj(2)}
 */
public record PriorStatement(String target, String distribution) {
  /** Parses a statement such as {@code beta ~ normal(5, 2)}. A level may contain a tilde. */
  public static PriorStatement parseStatement(String text) {
    int tildeIndex = text.lastIndexOf('~');
    if (tildeIndex < 0) {
      throw new InputException(
          "The prior '%s' needs a parameter, a tilde and a distribution, as in 'beta ~ normal(5, 2)'."
                  .formatted(text)
              + CaretFormatter.formatMarkedText(text, 0, text.length()));
    }
    return new PriorStatement(
        text.substring(0, tildeIndex).strip(), text.substring(tildeIndex + 1).strip());
  }

  /** Returns {@code target} without its level. */
  public String getParameterName() {
    int bracketIndex = target.indexOf('[');
    return bracketIndex < 0 ? target : target.substring(0, bracketIndex);
  }

  /** Formats {@code distribution} for prose: {@code half-t(7, 0, 2)}. */
  public String formatDistribution() {
    return distribution.replace("student_t", "t").replace('_', '-');
  }

  @Override
  public String toString() {
    return target + " ~ " + distribution;
  }
}
