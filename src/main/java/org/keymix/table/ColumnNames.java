package org.keymix.table;

import java.util.List;
import java.util.Optional;

/** The column names and location labels shared by all stages. */
public final class ColumnNames {
  public static final String HESITATION_PROBABILITY = "hesitation_probability";
  public static final String PARETO_K = "pareto_k";
  public static final String CONVERGED = "converged";
  public static final String PARTICIPANT = "participant";
  public static final String SESSION = "session";
  public static final String LOCATION = "location";
  public static final String COMPONENT = "component";
  public static final String IKI = "iki";
  public static final String EDIT = "edit";
  public static final String WORD_LENGTH = "word_length";
  public static final String ZIPF = "zipf";
  public static final String PLACE_IN_SESSION = "place_in_session";
  public static final String BIGRAM = "bigram";

  /** The file that a row of a table was read from. */
  public static final String SOURCE = ".source";

  /** The line of that file on which the row starts. */
  public static final String LINE = ".line";

  public static final String FALSE = "false";
  public static final String TRUE = "true";

  public static final String WITHIN_WORD = "within word";
  public static final String AFTER_WORD = "after word";
  public static final String BEFORE_WORD = "before word";
  public static final String BEFORE_SENTENCE = "before sentence";
  public static final String BEFORE_PARAGRAPH = "before paragraph";
  public static final String OTHER = "other";

  /** The locations, from the smallest unit of text to the largest. */
  public static final List<String> LOCATIONS_IN_TEXT_ORDER =
      List.of(WITHIN_WORD, AFTER_WORD, BEFORE_WORD, BEFORE_SENTENCE, BEFORE_PARAGRAPH);

  private static final List<String> LOCATION_FACTORS = List.of(LOCATION, COMPONENT);

  private ColumnNames() {}

  /**
   * Whether {@code factor} locates an interval: in the text, or in a component of the copy task.
   */
  public static boolean isLocationFactor(String factor) {
    return LOCATION_FACTORS.contains(factor);
  }

  /** Returns the location factor among {@code factors}; {@code location} takes precedence. */
  public static Optional<String> findLocationFactor(List<String> factors) {
    return LOCATION_FACTORS.stream().filter(factors::contains).findFirst();
  }
}
