package org.keymix.model.transform;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.keymix.math.SampleStatistics;
import org.keymix.util.ListTransforms;

/**
 * Three columns of the matrix B of a {@link GaussianEffectApproximation} that are nonzero for the
 * same effects, such as those of one cell's beta, delta and theta. One pass applies all three.
 */
record CellCouplings(SparseColumn first, SparseColumn second, SparseColumn third) {
  /**
   * Minus the derivative of r with respect to the Box-Cox transform of one cell value c, (exp(power
   * (c - centre)) - 1) / power, which is c - centre for a power of zero.
   *
   * @param cellIndex the index of c in a state
   */
  record SparseColumn(
      int cellIndex, double centre, double power, int[] effectIndices, double[] weights) {
    /**
     * Keeps the nonzero entries of {@code column}, and centres on the draws {@code values} of c.
     */
    static SparseColumn of(int cellIndex, double[] values, double power, double[] column) {
      int[] effectIndices = IntStream.range(0, column.length).filter(i -> column[i] != 0).toArray();
      double[] weights = Arrays.stream(effectIndices).mapToDouble(i -> column[i]).toArray();
      double[] exponentials = Arrays.stream(values).map(c -> Math.exp(power * c)).toArray();
      double centre =
          power == 0
              ? SampleStatistics.computeMean(values)
              : Math.log(SampleStatistics.computeMean(exponentials)) / power;
      return new SparseColumn(cellIndex, centre, power, effectIndices, weights);
    }

    private double computeShift(double[] state) {
      double deviation = state[cellIndex] - centre;
      return power == 0 ? deviation : Math.expm1(power * deviation) / power;
    }

    private void subtractGradient(double[] state, double sum, double[] stateGradient) {
      stateGradient[cellIndex] -= sum * (1 + power * computeShift(state));
    }
  }

  static List<CellCouplings> groupColumns(List<SparseColumn> columns) {
    return ListTransforms.groupBy(columns, column -> IntBuffer.wrap(column.effectIndices))
        .values()
        .stream()
        .flatMap(matching -> matching.stream().gather(Gatherers.windowFixed(3)))
        .map(window ->
            new CellCouplings(window.getFirst(), getOrZero(window, 1), getOrZero(window, 2)))
        .toList();
  }

  private static SparseColumn getOrZero(List<SparseColumn> columns, int index) {
    SparseColumn first = columns.getFirst();
    return index < columns.size()
        ? columns.get(index)
        : new SparseColumn(
            first.cellIndex, 0, 0, first.effectIndices, new double[first.weights.length]);
  }

  /** Subtracts these columns' part of B (c - c0) from {@code r}. */
  void subtractShifts(double[] state, double[] r) {
    int[] indices = first.effectIndices;
    double[] a = first.weights;
    double[] b = second.weights;
    double[] c = third.weights;
    double shiftA = first.computeShift(state);
    double shiftB = second.computeShift(state);
    double shiftC = third.computeShift(state);
    for (int i = 0; i < indices.length; i++) {
      r[indices[i]] -= shiftA * a[i] + shiftB * b[i] + shiftC * c[i];
    }
  }

  /** Backpropagates {@code gradientR} to the cell values, adding to {@code stateGradient}. */
  void accumulateGradient(double[] state, double[] gradientR, double[] stateGradient) {
    int[] indices = first.effectIndices;
    double[] a = first.weights;
    double[] b = second.weights;
    double[] c = third.weights;
    double sumA = 0;
    double sumB = 0;
    double sumC = 0;
    for (int i = 0; i < indices.length; i++) {
      double gradient = gradientR[indices[i]];
      sumA += gradient * a[i];
      sumB += gradient * b[i];
      sumC += gradient * c[i];
    }
    first.subtractGradient(state, sumA, stateGradient);
    second.subtractGradient(state, sumB, stateGradient);
    third.subtractGradient(state, sumC, stateGradient);
  }
}
