package org.keymix.posterior;

import org.keymix.model.Cell;

/**
 * A row of predictions.csv: a typical participant's value of a quantity at one value of a
 * covariate, with the other covariates at their means.
 *
 * @param covariate the column's name
 * @param value in the column's own units
 * @param quantity as in cells.csv
 */
public record Prediction(
    String covariate, double value, String quantity, Cell cell, Estimate estimate) {}
