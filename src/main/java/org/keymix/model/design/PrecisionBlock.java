package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Partition;
import org.keymix.run.InputException;

/**
 * The effects within one level of a tier's grouping, such as one participant's, and the sparsity
 * pattern of their precision.
 */
final class PrecisionBlock {
  private static final int MAX_BLOCK_SIZE = 20_000;
  private static final int MAX_COLUMN_NONZEROS = 400;

  /**
   * A term of a tier. {@code innerLevels} crosses the term's factors other than the tier's
   * grouping, such as the cells.
   */
  record TierTerm(GroupCovariance.CovarianceLayout layout, Partition innerLevels) {}

  /**
   * Identifies an effect independently of its block.
   *
   * @param precisionRow the start index of its row in its term's prior precision matrix
   * @param column its column in that term
   */
  private record EffectKey(int precisionRow, int column, int innerLevel) {}

  private final Map<Integer, Integer> positionOfEffect = new HashMap<>();
  private final Map<EffectKey, Integer> positionOfKey = new HashMap<>();
  private final List<Integer> effects = new ArrayList<>();
  private final List<EffectKey> effectKeys = new ArrayList<>();

  /** For each column, the rows below the diagonal that are nonzero after fill-in. */
  private final List<BitSet> subdiagonalRows = new ArrayList<>();

  PrecisionBlock(List<TierTerm> terms, int[] groups, int totalEffectCount) {
    List<int[]> slots = new ArrayList<>();
    for (TierTerm term : terms) {
      term.layout.termLayout().slots().forEach(slot -> slots.add(slot.index()));
      for (int group : groups) {
        int firstEffect = term.layout.termLayout().slots().getFirst().index()[group];
        if (firstEffect < totalEffectCount && !positionOfEffect.containsKey(firstEffect)) {
          addLevel(term, firstEffect, term.innerLevels.getPartIndex(group));
        }
      }
    }
    checkEffectCount(getSize(), MAX_BLOCK_SIZE);
    for (int group : groups) {
      connectGroupEffects(slots, group, totalEffectCount);
    }
    computeFillIn();
  }

  private void addLevel(TierTerm term, int firstEffect, int innerLevel) {
    GroupCovariance.CovarianceLayout layout = term.layout;
    for (int i = 0; i < layout.getDimension(); i++) {
      EffectKey key =
          new EffectKey(layout.precisionOffset() + i * layout.getDimension(), i, innerLevel);
      positionOfEffect.put(firstEffect + i, getSize());
      positionOfKey.put(key, getSize());
      effects.add(firstEffect + i);
      effectKeys.add(key);
      subdiagonalRows.add(new BitSet());
    }
  }

  /**
   * Marks the entries between the first effect of {@code group} and its other effects as nonzero.
   */
  private void connectGroupEffects(List<int[]> slots, int group, int totalEffectCount) {
    BitSet firstColumn = null;
    for (int[] slot : slots) {
      if (slot[group] < totalEffectCount) {
        int position = positionOfEffect.getOrDefault(slot[group], -1);
        if (firstColumn == null) {
          firstColumn = subdiagonalRows.get(position);
        } else {
          firstColumn.set(position);
        }
      }
    }
  }

  /**
   * Symbolic Cholesky factorisation: merges each column's rows into its parent in the elimination
   * tree.
   */
  private void computeFillIn() {
    for (BitSet column : subdiagonalRows) {
      checkEffectCount(column.cardinality(), MAX_COLUMN_NONZEROS);
      int parent = column.nextSetBit(0);
      if (parent >= 0) {
        subdiagonalRows.get(parent).or(column);
        subdiagonalRows.get(parent).clear(parent);
      }
    }
  }

  private static void checkEffectCount(int size, int maxSize) {
    if (size > maxSize) {
      throw new InputException(
          "The group terms couple %d effects within one level of their outermost grouping, and the limit is %d. Remove a group term."
              .formatted(size, maxSize));
    }
  }

  int getSize() {
    return effects.size();
  }

  /** Returns the effect index at each position. */
  int[] getEffectIndices() {
    return effects.stream().mapToInt(Integer::intValue).toArray();
  }

  /** Returns a key that is equal for blocks with equal sparsity patterns. */
  List<Object> getPatternKey() {
    return List.of(effectKeys.stream().map(EffectKey::precisionRow).toList(), subdiagonalRows);
  }

  PrecisionSparsity.SparsityPattern buildPattern() {
    int[][] rows =
        subdiagonalRows.stream().map(set -> set.stream().toArray()).toArray(int[][]::new);
    int[][] precision = new int[rows.length][];
    for (int j = 0; j < rows.length; j++) {
      precision[j] = new int[1 + rows[j].length];
      int column = effectKeys.get(j).column;
      for (int entryIndex = 0; entryIndex < precision[j].length; entryIndex++) {
        int row = entryIndex == 0 ? j : rows[j][entryIndex - 1];
        boolean sameLevel = row - effectKeys.get(row).column == j - column;
        precision[j][entryIndex] = sameLevel ? effectKeys.get(row).precisionRow + column : -1;
      }
    }
    return new PrecisionSparsity.SparsityPattern(rows, precision);
  }

  /**
   * Returns this block's effect, or {@link PrecisionSparsity#NO_EFFECT}, at each position of the
   * pattern of {@code target}; or null if {@code target} lacks one of this block's effects or
   * nonzero entries.
   */
  int @Nullable [] mapToPattern(PrecisionBlock target) {
    int[] targetPositions = new int[getSize()];
    int[] mappedEffects = new int[target.getSize()];
    Arrays.fill(mappedEffects, PrecisionSparsity.NO_EFFECT);
    for (int j = 0; j < targetPositions.length; j++) {
      targetPositions[j] = target.positionOfKey.getOrDefault(effectKeys.get(j), -1);
      if (targetPositions[j] < 0
          || mappedEffects[targetPositions[j]] != PrecisionSparsity.NO_EFFECT) {
        return null;
      }
      mappedEffects[targetPositions[j]] = effects.get(j);
    }
    for (int j = 0; j < targetPositions.length; j++) {
      BitSet rows = subdiagonalRows.get(j);
      for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
        if (!target
            .subdiagonalRows
            .get(Math.min(targetPositions[j], targetPositions[row]))
            .get(Math.max(targetPositions[j], targetPositions[row]))) {
          return null;
        }
      }
    }
    return mappedEffects;
  }
}
