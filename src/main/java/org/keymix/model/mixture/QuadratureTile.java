package org.keymix.model.mixture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.keymix.math.GaussQuadratureRule;
import org.keymix.math.Partition;
import org.keymix.math.VectorKernels;

/**
 * The concatenated quadrature rules of consecutive groups, on the log-interval scale.
 *
 * @param groups the group index of each node
 * @param responses the exponential of each node, in ms
 */
record QuadratureTile(int[] groups, double[] nodes, double[] responses, double[] weights) {
  /** Long enough for vectorised loops, and short enough to fit in the L1 cache. */
  private static final int TARGET_LENGTH = 640;

  /** Packs the groups' {@code rules} into tiles. */
  static List<QuadratureTile> buildTiles(List<GaussQuadratureRule> rules) {
    List<QuadratureTile> tiles = new ArrayList<>();
    List<GaussQuadratureRule> pendingRules = new ArrayList<>();
    int length = 0;
    for (int group = 0; group < rules.size(); group++) {
      GaussQuadratureRule rule = rules.get(group);
      pendingRules.add(rule);
      length += rule.nodes().length;
      if (length >= TARGET_LENGTH || group == rules.size() - 1) {
        tiles.add(concatenateRules(group + 1 - pendingRules.size(), pendingRules, length));
        pendingRules.clear();
        length = 0;
      }
    }
    return tiles;
  }

  private static QuadratureTile concatenateRules(
      int firstGroup, List<GaussQuadratureRule> rules, int length) {
    QuadratureTile tile =
        new QuadratureTile(
            new int[length], new double[length], new double[length], new double[length]);
    int start = 0;
    for (int i = 0; i < rules.size(); i++) {
      int size = rules.get(i).nodes().length;
      Arrays.fill(tile.groups, start, start + size, firstGroup + i);
      System.arraycopy(rules.get(i).nodes(), 0, tile.nodes, start, size);
      System.arraycopy(rules.get(i).weights(), 0, tile.weights, start, size);
      start += size;
    }
    VectorKernels.computeExp(tile.nodes, tile.responses, length);
    return tile;
  }

  /** Returns the exclusive end index of each stratum's nodes. */
  int[] computeStratumEnds(Partition strata) {
    int firstStratum = strata.getPartIndex(groups[0]);
    int[] ends = new int[strata.getPartIndex(groups[groups.length - 1]) - firstStratum + 1];
    for (int k = 0; k < groups.length; k++) {
      ends[strata.getPartIndex(groups[k]) - firstStratum] = k + 1;
    }
    return ends;
  }
}
