package org.keymix.simulation;

import java.util.List;

/**
 * The population and analysis settings of a power analysis. Equal scenarios produce equal studies.
 *
 * @param settings the effective options, in command-line syntax
 * @param design a hash of the example participants
 * @param truths the true value of each contrast
 */
public record Scenario(
    String version,
    String model,
    List<String> settings,
    long design,
    List<Value> values,
    List<Truth> truths) {

  /** A population parameter's true value. */
  public record Value(String parameter, String level, double value) {}

  /** A contrast's true value. */
  public record Truth(Effect effect, double value) {}
}
