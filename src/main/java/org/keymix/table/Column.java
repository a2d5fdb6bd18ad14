package org.keymix.table;

import java.util.BitSet;

/** One immutable column of a table. */
public sealed interface Column permits Factor, Numeric {
  int size();

  boolean isMissing(int row);

  /** The indices of the rows with a missing value. */
  BitSet missing();

  /** Returns the given rows, in the given order. */
  Column select(int[] rows);
}
