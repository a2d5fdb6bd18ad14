package org.keymix.model;

/** A population parameter as it is reported, such as {@code beta} at {@code L1:before word}. */
public record Parameter(String name, String level) {
  /** The parameter as R's posterior package names it: {@code beta[L1:before word]}. */
  @Override
  public String toString() {
    return level.isEmpty() ? name : name + "[" + level + "]";
  }
}
