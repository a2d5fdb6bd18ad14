package org.keymix.study;

import java.util.List;
import org.keymix.posterior.Contrast;

/**
 * A comparison of completed studies.
 *
 * @param differences between the leading models of studies that have the same cells, as when one
 *     data set is analysed two ways; they are contrasts of the factor {@code study}, whose levels
 *     are the study names
 * @param notes user-facing notes on which results are comparable
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record SideBySide(List<Named> studies, List<Contrast> differences, List<String> notes) {
  /**
   * The factor whose levels are the study names.
   *
   * @hidden
   */
  public static final String STUDY_FACTOR = "study";

  /** A study, named after its directory. */
  public record Named(String name, Results results) {}
}
