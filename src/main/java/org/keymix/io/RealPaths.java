package org.keymix.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Resolves symbolic links in paths that need not exist. */
public final class RealPaths {

  private RealPaths() {}

  /**
   * Returns the absolute path with directory symlinks resolved, as the operating system does for
   * "..".
   */
  public static Path resolveRealPath(Path path) {
    Path absolute = path.toAbsolutePath();
    Path parent = absolute.getParent();
    try {
      if (parent == null || Files.isDirectory(absolute)) {
        return absolute.toRealPath();
      }
    } catch (IOException e) {
      return absolute.normalize();
    }
    return resolveRealPath(parent).resolve(absolute.getFileName()).normalize();
  }
}
