package org.keymix.table.read;

import java.io.Closeable;
import java.io.IOException;

/** Reads the rows of a file in one format, including title rows and empty rows. */
interface RecordReader extends Closeable {
  /** Reads the next row into {@code fields}, or returns false at the end of the input. */
  boolean readRecord(FieldBuffer fields) throws IOException;

  /** Whether the format implies a decimal point, as a comma field separator does. */
  boolean impliesDecimalPoint();

  /** Whether rows that are one field longer than the header may start with R's row names. */
  boolean mayHaveRowNames();
}
