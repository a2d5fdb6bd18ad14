package org.keymix.table;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A numeric column, in which NaN denotes a missing value. */
public final class Numeric implements Column {
  private final double[] values;

  private Numeric(double[] values) {
    this.values = values;
  }

  /** Wraps the array, which the caller must not change afterwards. */
  public static Numeric of(double... values) {
    return new Numeric(values);
  }

  static Numeric concatColumns(List<Numeric> parts) {
    double[] values = new double[parts.stream().mapToInt(Numeric::size).sum()];
    int row = 0;
    for (Numeric part : parts) {
      System.arraycopy(part.values, 0, values, row, part.size());
      row += part.size();
    }
    return new Numeric(values);
  }

  /** Returns the numbers as labels. */
  public Factor toFactor() {
    return Factor.of(Arrays.stream(values).mapToObj(CsvOutput::formatNumber).toList());
  }

  public double get(int row) {
    return values[row];
  }

  /** Returns a copy of the values. */
  public double[] toArray() {
    return values.clone();
  }

  /**
   * The indices of the rows whose value is in the closed interval [{@code lower}, {@code upper}].
   */
  public BitSet rowsWithin(double lower, double upper) {
    BitSet rows = new BitSet(values.length);
    for (int row = 0; row < values.length; row++) {
      if (values[row] >= lower && values[row] <= upper) {
        rows.set(row);
      }
    }
    return rows;
  }

  @Override
  public BitSet missing() {
    BitSet rows = rowsWithin(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    rows.flip(0, values.length);
    return rows;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public boolean isMissing(int row) {
    return Double.isNaN(values[row]);
  }

  @Override
  public Numeric select(int[] rows) {
    double[] selected = new double[rows.length];
    for (int i = 0; i < rows.length; i++) {
      selected[i] = values[rows[i]];
    }
    return new Numeric(selected);
  }
}
