package org.keymix.model.design;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Partition;
import org.keymix.model.design.DesignMatrix.PredictorSlot;

/**
 * A linear map, the sum of {@code slots}, from a state to predictor arrays of the given {@code
 * lengths}.
 */
public record LinearMap(List<PredictorSlot> slots, int[] lengths) {
  public double[][] allocatePredictors() {
    double[][] eta = new double[lengths.length][];
    for (int q = 0; q < eta.length; q++) {
      eta[q] = new double[lengths[q]];
    }
    return eta;
  }

  public double[][] computePredictors(double[] state) {
    double[][] eta = allocatePredictors();
    computePredictors(state, eta);
    return eta;
  }

  public void computePredictors(double[] state, double[][] eta) {
    for (double[] quantity : eta) {
      Arrays.fill(quantity, 0);
    }
    for (int i = 0; i < slots.size(); i++) {
      PredictorSlot slot = slots.get(i);
      gatherAdd(state, slot.index(), slot.values(), eta[slot.quantity()]);
    }
  }

  /** Backpropagates {@code etaGradient} to the state, overwriting {@code stateGradient}. */
  public void computeStateGradient(double[][] etaGradient, double[] stateGradient) {
    Arrays.fill(stateGradient, 0);
    for (int i = 0; i < slots.size(); i++) {
      PredictorSlot slot = slots.get(i);
      scatterAdd(etaGradient[slot.quantity()], slot.index(), slot.values(), stateGradient);
    }
  }

  /** Returns the map to each stratum's predictors and, in one more row, each group's shift. */
  public LinearMap toStratumMap(Partition strata) {
    List<PredictorSlot> stratumSlots = new ArrayList<>();
    for (PredictorSlot slot : slots) {
      int[] index = new int[strata.getPartCount()];
      double[] values = new double[strata.getPartCount()];
      Arrays.setAll(index, s -> slot.index()[strata.getFirstItem(s)]);
      Arrays.setAll(values, s -> slot.getMultiplier(strata.getFirstItem(s)));
      boolean isConstantInStrata = true;
      for (int g = 0; g < strata.getItemCount(); g++) {
        isConstantInStrata &=
            slot.index()[g] == index[strata.getPartIndex(g)]
                && slot.getMultiplier(g) == values[strata.getPartIndex(g)];
      }
      stratumSlots.add(
          isConstantInStrata
              ? new PredictorSlot(slot.quantity(), index, slot.values() == null ? null : values)
              : new PredictorSlot(lengths.length, slot.index(), slot.values()));
    }
    int[] stratumLengths = new int[lengths.length + 1];
    Arrays.fill(stratumLengths, strata.getPartCount());
    stratumLengths[lengths.length] = strata.getItemCount();
    return new LinearMap(stratumSlots, stratumLengths);
  }

  public static void gatherAdd(
      double[] source, int[] index, double @Nullable [] values, double[] sum) {
    for (int i = 0; i < index.length; i++) {
      sum[i] += values == null ? source[index[i]] : values[i] * source[index[i]];
    }
  }

  private static void scatterAdd(
      double[] source, int[] index, double @Nullable [] values, double[] sum) {
    for (int i = 0; i < index.length; i++) {
      sum[index[i]] += values == null ? source[i] : values[i] * source[i];
    }
  }
}
