package org.keymix.model.family;

/** The function that maps a value to its linear predictor. */
public enum Link {
  IDENTITY,
  LOG,
  LOGIT
}
