package org.keymix.web;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.keymix.io.AtomicOutput;
import org.keymix.io.LockFile;

/**
 * The server's temporary directory, accessible only to its owner. Its entries have sequential
 * numbers as names.
 */
final class TempDirectory implements AutoCloseable {
  static final String PREFIX = "keymix-serve-";

  /**
   * Sorts first and is therefore deleted last, so the next start can detect a partly deleted
   * directory.
   */
  static final String LOCK_FILE_NAME = ".lock";

  private final Path directory;
  private final LockFile lock;
  private final AtomicLong pathCounter = new AtomicLong();

  TempDirectory(Path parent) throws IOException {
    String processPrefix = PREFIX + ProcessHandle.current().pid() + "-";
    directory = Files.createTempDirectory(parent, processPrefix).toRealPath();
    lock = LockFile.createLocked(directory.resolve(LOCK_FILE_NAME));
    try (DirectoryStream<Path> siblings = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path sibling : siblings) {
        if (isStaleDirectory(sibling)) {
          AtomicOutput.deleteRecursively(sibling);
        }
      }
    }
  }

  /** Returns a new, unused path in the directory. */
  Path allocatePath() {
    return directory.resolve(Long.toString(pathCounter.incrementAndGet()));
  }

  /**
   * Formats an error that names the parent directory, which the user did not choose, and omits the
   * numbered files.
   */
  String formatWriteFailure(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String reason = cause instanceof FileSystemException e ? e.getReason() : cause.getMessage();
    return "Cannot write temporary files in %s%s. Free some disk space, and try again."
        .formatted(directory.getParent(), reason == null ? "" : " (" + reason + ")");
  }

  /**
   * Whether {@code sibling} belongs to this user and is unlocked, as after a process is killed at
   * logout.
   */
  private boolean isStaleDirectory(Path sibling) {
    try {
      if (!Files.isDirectory(sibling, NOFOLLOW_LINKS)
          || !Files.getOwner(sibling, NOFOLLOW_LINKS).equals(Files.getOwner(directory))) {
        return false;
      }
      Optional<LockFile> siblingLock =
          LockFile.acquireIfOrphaned(sibling.resolve(LOCK_FILE_NAME), false);
      if (siblingLock.isPresent()) {
        siblingLock.get().close();
      }
      return siblingLock.isPresent();
    } catch (IOException inaccessible) {
      return false;
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
    AtomicOutput.deleteRecursively(directory);
  }
}
