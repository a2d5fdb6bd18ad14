package org.keymix.io;

import java.util.List;
import org.keymix.run.InputException;

/**
 * The error of one unreadable file. {@code message} gives the file name, the line and the cause.
 */
public record FileError(String fileName, String message) {
  public static FileError of(InputFile file, InputException cause) {
    return new FileError(file.getName(), String.valueOf(cause.getMessage()));
  }

  public static List<String> listMessages(List<FileError> errors) {
    return errors.stream().map(FileError::message).toList();
  }

  /** Returns one exception whose message lists {@code errors} and ends with {@code remedy}. */
  public static InputException combineErrors(List<FileError> errors, String remedy) {
    return errors.size() == 1
        ? new InputException(errors.getFirst().message + remedy, null, errors.getFirst().fileName)
        : new InputException(
            errors.size()
                + " files cannot be read:\n  "
                + String.join("\n  ", listMessages(errors))
                + remedy);
  }
}
