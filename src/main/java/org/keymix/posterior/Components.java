package org.keymix.posterior;

import org.keymix.model.Cell;

/**
 * A mixture's fitted components in one cell, averaged over its rows, with the data's histogram.
 * Densities are per unit of ln(ms), and the components sum to the fitted density.
 *
 * @param edges the histogram's bin edges in ms, one more than the number of bins
 * @param x the points at which the components are evaluated, in ms
 * @param fast the component of very short intervals; empty if the model has none
 * @param gain the cell's log-likelihood minus that without hesitations: under a single log-normal,
 *     and any fast component
 * @param unsupported whether the cell is fitted with two components but its data do not support the
 *     second, so that its delta and theta are weakly identified
 */
public record Components(
    Cell cell,
    int rows,
    double[] edges,
    float[] histogram,
    double[] x,
    float[] fluent,
    float[] hesitant,
    float[] fast,
    double gain,
    boolean unsupported) {}
