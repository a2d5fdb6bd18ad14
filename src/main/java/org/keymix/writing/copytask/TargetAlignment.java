package org.keymix.writing.copytask;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Aligns typed characters to a repeating target by minimum edit distance, so that a typing error
 * affects only its own index. An erased character is aligned with the text as it was at its
 * erasure.
 */
final class TargetAlignment {
  /** The target index of an inserted or substituted character. */
  static final int UNALIGNED = -1;

  // Substitutions and insertions are more frequent than omissions, so they win ties.
  private static final int TYPO_COST = 10;
  private static final int OMISSION_COST = 11;

  /**
   * A typed character; cost[s] is the minimum cost of the text up to it with target index s next.
   */
  private static final class AlignmentNode {
    final int character;
    final @Nullable AlignmentNode predecessor;
    final int[] cost;
    int nextIndex = -1;

    AlignmentNode(int character, @Nullable AlignmentNode predecessor, int[] cost) {
      this.character = character;
      this.predecessor = predecessor;
      this.cost = cost;
    }
  }

  private final int[] target;
  private final List<AlignmentNode> nodes = new ArrayList<>();
  private AlignmentNode lastNode;

  TargetAlignment(String repeatedTarget) {
    target = repeatedTarget.codePoints().toArray();
    lastNode = createLineStart(null);
  }

  /** Adds {@code character} and returns its index. A line break restarts the target. */
  int addCharacter(int character) {
    lastNode =
        character == '\n'
            ? createLineStart(lastNode)
            : new AlignmentNode(character, lastNode, computeCosts(character));
    nodes.add(lastNode);
    return nodes.size() - 1;
  }

  void eraseCharacter() {
    lastNode = lastNode.predecessor == null ? lastNode : lastNode.predecessor;
  }

  /** Returns each typed character's index in the target, or {@link #UNALIGNED}. */
  int[] computeTargetIndices() {
    int[] targetIndices = new int[nodes.size()];
    // In reverse order, the characters that were not erased fix their predecessors first.
    for (int i = targetIndices.length - 1; i >= 0; i--) {
      AlignmentNode node = nodes.get(i);
      targetIndices[i] = node.predecessor == null ? UNALIGNED : traceBack(node, node.predecessor);
    }
    return targetIndices;
  }

  /** Whether target index {@code second} directly follows {@code first}, cyclically. */
  boolean areConsecutive(int first, int second) {
    return first != UNALIGNED && second == (first + 1) % target.length;
  }

  private AlignmentNode createLineStart(@Nullable AlignmentNode predecessor) {
    int[] cost = new int[target.length];
    Arrays.setAll(cost, targetIndex -> targetIndex * OMISSION_COST);
    return new AlignmentNode('\n', predecessor, cost);
  }

  private int[] computeCosts(int character) {
    int[] cost = new int[target.length];
    for (int nextIndex = 0; nextIndex < cost.length; nextIndex++) {
      cost[nextIndex] =
          Math.min(
              computeSubstitutionCost(lastNode, character, getPreviousIndex(nextIndex)),
              lastNode.cost[nextIndex] + TYPO_COST);
    }
    for (int step = 0; step < 2 * cost.length; step++) {
      int nextIndex = step % cost.length;
      cost[nextIndex] =
          Math.min(cost[nextIndex], cost[getPreviousIndex(nextIndex)] + OMISSION_COST);
    }
    return cost;
  }

  private int traceBack(AlignmentNode node, AlignmentNode predecessor) {
    if (node.character == '\n') {
      // A line usually ends at the end of the target, before its trailing space.
      setNextIndexIfAbsent(predecessor, findMinCostIndex(predecessor, target.length - 1));
      return UNALIGNED;
    }
    int nextIndex = node.nextIndex >= 0 ? node.nextIndex : findMinCostIndex(node, 0);
    while (true) {
      int targetIndex = getPreviousIndex(nextIndex);
      boolean isInsertion = node.cost[nextIndex] == predecessor.cost[nextIndex] + TYPO_COST;
      // If a key was pressed twice, the second press is the insertion.
      boolean isDoubledKey = isInsertion && node.character == predecessor.character;
      if (!isDoubledKey
          && node.cost[nextIndex]
              == computeSubstitutionCost(predecessor, node.character, targetIndex)) {
        setNextIndexIfAbsent(predecessor, targetIndex);
        return target[targetIndex] == node.character ? targetIndex : UNALIGNED;
      }
      if (isInsertion) {
        setNextIndexIfAbsent(predecessor, nextIndex);
        return UNALIGNED;
      }
      nextIndex = targetIndex;
    }
  }

  private int computeSubstitutionCost(AlignmentNode predecessor, int character, int targetIndex) {
    return predecessor.cost[targetIndex] + (target[targetIndex] == character ? 0 : TYPO_COST);
  }

  private static void setNextIndexIfAbsent(AlignmentNode node, int nextIndex) {
    node.nextIndex = node.nextIndex >= 0 ? node.nextIndex : nextIndex;
  }

  private static int findMinCostIndex(AlignmentNode node, int preferred) {
    int best = preferred;
    for (int nextIndex = 0; nextIndex < node.cost.length; nextIndex++) {
      best = node.cost[nextIndex] < node.cost[best] ? nextIndex : best;
    }
    return best;
  }

  private int getPreviousIndex(int targetIndex) {
    return (targetIndex == 0 ? target.length : targetIndex) - 1;
  }
}
