package org.keymix.model.family;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A reported transformation of the linear predictors, such as {@code fluent_ms}.
 *
 * @param name the name in cells.csv and participants.csv
 * @param quantities the names of the quantities that it depends on
 * @param transform takes the linear predictors, in the order of {@link Family#getQuantities}
 */
public record DerivedQuantity(
    String name, List<String> quantities, ToDoubleFunction<double[]> transform, Display display) {

  /** Returns {@code name} without {@code _ms}, as stored for a response that is not a duration. */
  public static String stripUnitSuffix(String name) {
    return name.replace("_ms", "");
  }

  public enum Unit {
    MILLISECONDS,
    PROBABILITY,
    COUNT
  }

  /** The scale of a quantity's contrasts. */
  public enum Scale {
    /** The quantity has no contrasts. */
    NONE(""),
    MILLISECONDS("ms"),
    LOG("log"),
    LOG_RATIO("log ratio"),
    LOGIT("logit");

    private final String label;

    Scale(String label) {
      this.label = label;
    }

    public String getLabel() {
      return label;
    }
  }

  /**
   * The text with which a report presents a derived quantity.
   *
   * @param parameter the name of the quantity whose contrasts describe it; empty if there is none
   * @param scale the scale of those contrasts
   * @param subjectPhrase the subject and verb of a comparison, such as "hesitations were"
   * @param comparative the adjective for a larger value, such as "longer"
   */
  public record Display(
      String name,
      Unit unit,
      String parameter,
      Scale scale,
      String subjectPhrase,
      String comparative) {

    public static Display ofInterval(String name, Scale scale, String subjectPhrase) {
      return new Display(name, Unit.MILLISECONDS, "beta", scale, subjectPhrase, "longer");
    }

    public static Display withoutContrasts(String name, Unit unit) {
      return new Display(name, unit, "", Scale.NONE, "", "");
    }
  }
}
