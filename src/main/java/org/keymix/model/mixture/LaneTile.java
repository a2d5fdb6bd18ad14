package org.keymix.model.mixture;

import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.keymix.math.GaussQuadratureRule;
import org.keymix.util.ListTransforms;

/**
 * Quadrature rules in single precision, indexed by [node][lane], with one group per lane. The
 * groups are in descending order of node count, so each row is a prefix of the lanes.
 *
 * @param responses the exponential of each node, in ms
 */
record LaneTile(int[] groups, float[][] nodes, float[][] responses, float[][] weights) {
  /** The integrator's arrays then fit in the L1 cache. */
  static final int MAX_LANE_COUNT = 256;

  static List<LaneTile> buildTiles(List<GaussQuadratureRule> rules) {
    List<Integer> groups =
        IntStream.range(0, rules.size())
            .boxed()
            .sorted(Comparator.comparingInt(group -> -rules.get(group).nodes().length))
            .toList();
    int laneCount = Math.ceilDiv(groups.size(), Math.ceilDiv(groups.size(), MAX_LANE_COUNT));
    return ListTransforms.splitIntoPages(groups, laneCount).stream()
        .map(tileGroups -> of(tileGroups, tileGroups.stream().map(rules::get).toList()))
        .toList();
  }

  private static LaneTile of(List<Integer> groups, List<GaussQuadratureRule> rules) {
    int rowCount = rules.getFirst().nodes().length;
    LaneTile tile =
        new LaneTile(
            groups.stream().mapToInt(Integer::intValue).toArray(),
            new float[rowCount][],
            new float[rowCount][],
            new float[rowCount][]);
    int laneCount = rules.size();
    for (int k = 0; k < rowCount; k++) {
      while (rules.get(laneCount - 1).nodes().length <= k) {
        laneCount--;
      }
      tile.nodes[k] = new float[laneCount];
      tile.responses[k] = new float[laneCount];
      tile.weights[k] = new float[laneCount];
      for (int lane = 0; lane < laneCount; lane++) {
        GaussQuadratureRule rule = rules.get(lane);
        tile.nodes[k][lane] = (float) rule.nodes()[k];
        tile.responses[k][lane] = (float) Math.exp(rule.nodes()[k]);
        tile.weights[k][lane] = (float) rule.weights()[k];
      }
    }
    return tile;
  }
}
