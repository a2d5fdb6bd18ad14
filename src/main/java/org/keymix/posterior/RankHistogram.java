package org.keymix.posterior;

/**
 * The histogram of each chain's ranks among the pooled draws. It is uniform for well-mixed chains.
 *
 * @param counts indexed by [chain][bin], with 20 equal rank bins
 */
public record RankHistogram(String parameter, String level, int[][] counts) {}
