package org.keymix;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Files;
import java.nio.file.Path;

/** Real data and reference results, which are stored outside the repository. */
public final class SharedData {
  private SharedData() {}

  /**
   * Resolves {@code relativePath} against ../shared. If that directory is absent, the calling test
   * fails when the environment has CI=true, and is skipped otherwise.
   */
  public static Path resolvePath(String relativePath) {
    Path root = Path.of("..", "shared").toAbsolutePath().normalize();
    return requireDirectory(root, Boolean.parseBoolean(System.getenv("CI"))).resolve(relativePath);
  }

  static Path requireDirectory(Path root, boolean isCi) {
    if (Files.isDirectory(root)) {
      return root;
    }
    String reason = "This test requires the real data in " + root + ", which is absent.";
    return isCi ? fail(reason + " With CI=true it is not skipped.") : abort(reason);
  }
}
