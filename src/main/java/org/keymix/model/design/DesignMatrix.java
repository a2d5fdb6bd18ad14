package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Partition;

/**
 * The linear map from a state to each group's predictors. A state holds the group effects, then the
 * cell values of every fixed term on the link scale, then two constants.
 */
public final class DesignMatrix {
  /**
   * The predictor of a quantity that a group lacks; it gives a hesitation probability, delta or gap
   * of zero.
   */
  public static final double ABSENT_PREDICTOR = -1e9;

  /**
   * One addend of a quantity's predictor: state[index[group]], times values[group] unless {@code
   * values} is null.
   */
  public record PredictorSlot(int quantity, int[] index, double @Nullable [] values) {
    public double getMultiplier(int group) {
      return values == null ? 1 : values[group];
    }
  }

  /** A fixed term whose cell values start at {@code offset} in the state. */
  public record FixedTermLayout(FixedTerm term, int offset, PredictorSlot slot) {}

  /**
   * A group term whose effects start at {@code offset} in the state, ordered by level, then column.
   */
  public record GroupTermLayout(GroupTerm term, int offset, List<PredictorSlot> slots) {}

  private final List<FixedTermLayout> fixedTerms = new ArrayList<>();
  private final List<GroupTermLayout> groupTerms = new ArrayList<>();
  private final List<PredictorSlot> slots = new ArrayList<>();
  private final int quantityCount;
  private final int groupCount;
  private final int effectCount;
  private final int zeroIndex;

  DesignMatrix(List<Predictor> predictors, int groupCount) {
    this.groupCount = groupCount;
    quantityCount = predictors.size();
    effectCount =
        predictors.stream()
            .flatMap(p -> p.groupTerms().stream())
            .mapToInt(GroupTerm::getEffectCount)
            .sum();
    zeroIndex =
        effectCount
            + predictors.stream()
                .flatMap(p -> p.fixedTerms().stream())
                .mapToInt(term -> term.cells().getPartCount())
                .sum();
    int nextEffect = 0;
    int nextCell = effectCount;
    for (int q = 0; q < quantityCount; q++) {
      for (FixedTerm term : predictors.get(q).fixedTerms()) {
        int[] index =
            buildStateIndices(
                term.cells(), nextCell, 1, term.isCellValueTerm() ? zeroIndex + 1 : zeroIndex);
        fixedTerms.add(
            new FixedTermLayout(term, nextCell, addSlot(q, index, term.covariate().centred())));
        nextCell += term.cells().getPartCount();
      }
      for (GroupTerm term : predictors.get(q).groupTerms()) {
        List<PredictorSlot> termSlots = new ArrayList<>();
        for (GroupTerm.EffectColumn column : term.columns()) {
          termSlots.add(
              addSlot(
                  q,
                  buildStateIndices(
                      term.levels(),
                      nextEffect + termSlots.size(),
                      term.columns().size(),
                      zeroIndex),
                  column.values()));
        }
        groupTerms.add(new GroupTermLayout(term, nextEffect, termSlots));
        nextEffect += term.getEffectCount();
      }
    }
  }

  private int[] buildStateIndices(Partition partition, int offset, int stride, int defaultIndex) {
    int[] index = new int[groupCount];
    for (int g = 0; g < groupCount; g++) {
      index[g] =
          partition.getPartIndex(g) == Partition.NONE
              ? defaultIndex
              : offset + stride * partition.getPartIndex(g);
    }
    return index;
  }

  private PredictorSlot addSlot(int quantity, int[] index, double[] values) {
    boolean hasUnitMultipliers = true;
    for (int g = 0; g < groupCount; g++) {
      hasUnitMultipliers &= values[g] == 1 || index[g] >= zeroIndex;
    }
    PredictorSlot slot = new PredictorSlot(quantity, index, hasUnitMultipliers ? null : values);
    slots.add(slot);
    return slot;
  }

  public List<FixedTermLayout> getFixedTerms() {
    return fixedTerms;
  }

  public List<GroupTermLayout> getGroupTerms() {
    return groupTerms;
  }

  public List<PredictorSlot> getSlots() {
    return slots;
  }

  public int getEffectCount() {
    return effectCount;
  }

  /** The number of entries in a state that are not constants. */
  public int getVariableCount() {
    return zeroIndex;
  }

  public double[] createState() {
    double[] state = new double[zeroIndex + 2];
    state[zeroIndex + 1] = ABSENT_PREDICTOR;
    return state;
  }

  /** Creates the linear map from a state to each group's predictors. */
  public LinearMap createLinearMap() {
    int[] lengths = new int[quantityCount];
    Arrays.fill(lengths, groupCount);
    return new LinearMap(slots, lengths);
  }
}
