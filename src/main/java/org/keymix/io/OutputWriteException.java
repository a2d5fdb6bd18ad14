package org.keymix.io;

import java.nio.file.Path;
import org.keymix.run.InputException;

/** A failure to write output, as on a full disk or without permission. */
public final class OutputWriteException extends InputException {
  private static final long serialVersionUID = 1L;

  /** {@code remedy} is the sentence that ends the message. */
  public OutputWriteException(Path path, Exception cause, String remedy) {
    super(
        "Cannot write to %s (%s). %s".formatted(path, AtomicOutput.describeCause(cause), remedy),
        cause);
  }
}
