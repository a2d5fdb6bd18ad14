package org.keymix.study;

import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A stage failed after the leading model was sampled. The user-facing message says what is missing,
 * where the finished results were written, and how to complete them.
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class PartialResultsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Results results;
  private final transient @Nullable Path directory;

  /**
   * Creates the exception for the first {@code cause} of the missing results.
   *
   * @hidden
   */
  public PartialResultsException(
      String message, Throwable cause, Results results, @Nullable Path directory) {
    super(message, cause);
    this.results = results;
    this.directory = directory;
  }

  /** The finished results, whose notes name any missing model or summary. */
  public Results getResults() {
    return results;
  }

  /** The directory to which the results were written; empty if the call writes nothing. */
  public Optional<Path> getDirectory() {
    return Optional.ofNullable(directory);
  }
}
