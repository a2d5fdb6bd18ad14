package org.keymix.simulation;

import org.keymix.posterior.Contrast;

/** A contrast, named as in contrasts.csv. */
public record Effect(String parameter, String contrast, String within, Contrast.Kind kind) {
  @Override
  public String toString() {
    return parameter + ": " + contrast + (within.isEmpty() ? "" : ", " + within);
  }
}
