package org.keymix.posterior;

import org.keymix.model.Cell;

/**
 * A row of cells.csv: a derived quantity such as {@code fluent_ms}, with all group effects zero.
 */
public record CellEstimate(String quantity, Cell cell, Estimate estimate) {}
