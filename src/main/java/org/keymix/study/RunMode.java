package org.keymix.study;

import java.util.Locale;

/** The command that produces a study's results. */
public enum RunMode {
  /** Fits and compares all models, and computes everything that the report needs. */
  ANALYSE,
  /** Fits one model, and omits the results that only the report needs. */
  FIT;

  public String getCommandName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
