package org.keymix.posterior;

/** A row of parameters.csv. */
public record ParameterEstimate(
    String parameter, String level, Estimate estimate, Diagnostics diagnostics) {}
