package org.keymix.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * A file whose lock marks its uniquely named directory as in use. The operating system releases the
 * lock when the process exits, so an unlocked file identifies the directory of a killed process.
 */
public final class LockFile implements Closeable {
  /**
   * The directories locked by this JVM, whose lock files must not be opened again: closing a second
   * channel would release the lock. Keyed by name, as several paths may lead to one directory.
   */
  private static final Set<String> LOCKED_DIRECTORY_NAMES = new HashSet<>();

  private final String directoryName;
  private final FileChannel channel;

  private LockFile(Path file, FileChannel channel) {
    this.directoryName = getDirectoryName(file);
    this.channel = channel;
    LOCKED_DIRECTORY_NAMES.add(directoryName);
  }

  /** Creates {@code file} in a new directory, and locks it if the file system supports locks. */
  public static synchronized LockFile createLocked(Path file) throws IOException {
    FileChannel channel = FileChannel.open(file, CREATE, WRITE);
    var _ = tryLock(channel, true);
    return new LockFile(file, channel);
  }

  /**
   * Locks the existing {@code file}, or returns empty if a running process holds it.
   *
   * @param assumeOrphaned whether to succeed on a file system without locks, as on some clusters
   */
  public static synchronized Optional<LockFile> acquireIfOrphaned(Path file, boolean assumeOrphaned)
      throws IOException {
    if (LOCKED_DIRECTORY_NAMES.contains(getDirectoryName(file))) {
      return Optional.empty();
    }
    FileChannel channel = FileChannel.open(file, WRITE);
    if (tryLock(channel, assumeOrphaned)) {
      return Optional.of(new LockFile(file, channel));
    }
    channel.close();
    return Optional.empty();
  }

  private static boolean tryLock(FileChannel channel, boolean resultIfUnsupported) {
    try {
      return channel.tryLock() != null;
    } catch (IOException lockingUnsupported) {
      return resultIfUnsupported;
    }
  }

  private static String getDirectoryName(Path file) {
    return file.getName(file.getNameCount() - 2).toString();
  }

  /** Releases the lock, and keeps the file. */
  @Override
  public void close() throws IOException {
    synchronized (LockFile.class) {
      LOCKED_DIRECTORY_NAMES.remove(directoryName);
      channel.close();
    }
  }
}
