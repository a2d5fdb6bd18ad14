package org.keymix.model;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.keymix.run.InputException;

/** The named models. Each is a family with default formulas and priors. */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public enum Preset {
  GAUSSIAN(Kind.SINGLE_DISTRIBUTION),
  LOGNORMAL(Kind.SINGLE_DISTRIBUTION),
  LOGNORMAL_UNEQUAL(Kind.SINGLE_DISTRIBUTION),
  MIXTURE_CONSTRAINED(Kind.MIXTURE),
  MIXTURE(Kind.MIXTURE),
  MIXTURE_MAXIMAL(Kind.MIXTURE),
  MIXTURE_ROBUST(Kind.MIXTURE),
  BINOMIAL(Kind.COUNT),
  NEGBINOMIAL(Kind.COUNT);

  private enum Kind {
    SINGLE_DISTRIBUTION,
    MIXTURE,
    COUNT
  }

  private final Kind kind;

  Preset(Kind kind) {
    this.kind = kind;
  }

  /** The five published models of durations, in order of increasing complexity. */
  public static List<Preset> published() {
    return List.of(GAUSSIAN, LOGNORMAL, LOGNORMAL_UNEQUAL, MIXTURE_CONSTRAINED, MIXTURE);
  }

  /** Returns the preset whose label equals {@code name}, ignoring case. */
  public static Preset named(String name) {
    for (Preset preset : values()) {
      if (preset.label().equalsIgnoreCase(name)) {
        return preset;
      }
    }
    throw new InputException(
        "There is no model '%s'. Choose one of: %s."
            .formatted(
                name, String.join(", ", Arrays.stream(values()).map(Preset::label).toList())));
  }

  /** The name on the command line and in study files, such as {@code mixture-maximal}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public boolean isMixture() {
    return kind == Kind.MIXTURE;
  }

  /**
   * Returns whether the density is renormalised to the trimming limits without --truncated.
   *
   * @hidden
   */
  public boolean isAlwaysTruncated() {
    return this == MIXTURE_ROBUST;
  }

  /**
   * Returns whether estimates of the two presets measure the same thing. A fast component changes
   * which intervals are hesitations, so the robust mixture's do not match the other mixtures'.
   *
   * @hidden
   */
  public boolean hasSameQuantitiesAs(Preset other) {
    return this == other
        || (isMixture() && other.isMixture() && this != MIXTURE_ROBUST && other != MIXTURE_ROBUST);
  }

  public boolean isCount() {
    return kind == Kind.COUNT;
  }
}
