package org.keymix.web;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Detects a graphical desktop and opens its browser. Avoids AWT, because querying it would bind
 * figure rendering to the display for the rest of the process.
 */
public final class Desktop {
  private Desktop() {}

  /** Whether a local display is available for a browser. */
  public static boolean isAvailable() {
    return !Boolean.getBoolean("java.awt.headless")
        && isAvailable(System.getProperty("os.name"), System.getenv());
  }

  static boolean isAvailable(String osName, Map<String, String> environment) {
    if (!environment.getOrDefault("SSH_CONNECTION", "").isEmpty()) {
      return false;
    }
    return osName.startsWith("Windows")
        || osName.startsWith("Mac")
        || !environment.getOrDefault("DISPLAY", "").isEmpty()
        || !environment.getOrDefault("WAYLAND_DISPLAY", "").isEmpty();
  }

  /**
   * Opens {@code address} in the default browser. Returns false if there is no desktop or the
   * opener cannot be started.
   */
  public static boolean openBrowser(URI address) {
    if (!isAvailable()) {
      return false;
    }
    String osName = System.getProperty("os.name");
    List<String> command =
        new ArrayList<>(
            osName.startsWith("Windows")
                ? List.of("rundll32", "url.dll,FileProtocolHandler")
                : List.of(osName.startsWith("Mac") ? "open" : "xdg-open"));
    command.add(address.toString());
    try {
      new ProcessBuilder(command)
          .redirectOutput(Redirect.DISCARD)
          .redirectError(Redirect.DISCARD)
          .start();
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
