package org.keymix.io;

import java.nio.file.InvalidPathException;
import org.keymix.run.InputException;

/**
 * The JVM decodes arguments and file names in the locale's encoding at startup, and does not expose
 * the original bytes. Text that failed to decode can only be rejected with a remedy.
 */
public final class PathEncoding {
  private static final char REPLACEMENT_CHARACTER = '\uFFFD';

  private PathEncoding() {}

  public static String describeInvalidPath(InvalidPathException e) {
    return "'%s' is not a valid path on this system (%s). %s"
        .formatted(e.getInput(), e.getReason(), getRemedy());
  }

  /**
   * Rejects {@code text} if it contains U+FFFD; {@code description} identifies it in the message.
   */
  public static void requireDecoded(String description, String text) {
    if (text.indexOf(REPLACEMENT_CHARACTER) >= 0) {
      throw new InputException(
          "Java cannot read %s, '%s', in this locale's encoding (%s). %s"
              .formatted(description, text, getNativeEncoding(), getRemedy()));
    }
  }

  private static String getRemedy() {
    return getNativeEncoding().equals("UTF-8")
            || System.getProperty("os.name").startsWith("Windows")
        ? "Use a name of ASCII letters and digits, with / as the directory separator."
        : "Put LC_ALL=C.UTF-8 before the command.";
  }

  private static String getNativeEncoding() {
    return System.getProperty("sun.jnu.encoding", "UTF-8");
  }
}
