package org.keymix.run;

import org.jspecify.annotations.Nullable;

/** Invalid input or usage. The user-facing message names the file, line, cause and remedy. */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public class InputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final @Nullable String fileName;

  public InputException(String message) {
    this(message, null, null);
  }

  public InputException(String message, Throwable cause) {
    this(message, cause, null);
  }

  public InputException(String message, @Nullable Throwable cause, @Nullable String fileName) {
    super(message, cause);
    this.fileName = fileName;
  }

  /**
   * The name of the input file that caused the error, or null if no single file did.
   *
   * @hidden
   */
  public @Nullable String getFileName() {
    return fileName;
  }
}
