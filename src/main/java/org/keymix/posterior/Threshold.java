package org.keymix.posterior;

/**
 * The classification by a pause threshold, where a pause is an interval of at least {@code ms}.
 *
 * @param location a location or copy-task component; empty for all rows
 * @param pauses the fraction of the intervals that are pauses
 * @param missed the fraction of the hesitations that are not pauses
 * @param falseAlarms the fraction of the fluent intervals that are pauses
 */
public record Threshold(
    String location, int ms, double pauses, Estimate missed, Estimate falseAlarms) {}
