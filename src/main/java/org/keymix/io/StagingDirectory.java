package org.keymix.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.keymix.run.InputException;

/**
 * The subdirectory in which output is written before it replaces the previous output.
 *
 * <p>Multiple files cannot be swapped atomically. A marker file therefore exists in the output
 * directory from before the first move until after the last. A swap whose marker remains is rolled
 * back: by the same run if it failed, and by the next run if it was killed. A run holds a lock on
 * its staging directory, which the operating system releases when the process exits.
 */
final class StagingDirectory implements Closeable {
  private static final String NAME_PREFIX = ".keymix-unfinished-";
  private static final String NEW_FILES_DIRECTORY = "new";
  private static final String BACKUP_DIRECTORY = "old";
  private static final String LOCK_FILE = "lock";
  private static final String INCOMING_MANIFEST = "arriving";
  private static final String COMMIT_FLAG_FILE = "committing";
  private static final String MARKER_PREFIX = "INCOMPLETE-";
  private static final Duration COMMIT_TIMEOUT = Duration.ofMinutes(1);
  private static final String MARKER_TEXT =
      """
      keymix was interrupted while replacing its files in this directory, so they are incomplete. Do not use them.
      No data is lost: the next keymix command that uses this directory first restores the previous files.
      """;

  /** The last name suffix in this JVM. Strictly increasing, so that names are unique. */
  private static final AtomicLong LAST_SUFFIX = new AtomicLong(System.nanoTime());

  private final Path outputDirectory;
  private final String name;
  private final Path stagingPath;
  private final LockFile lock;

  private StagingDirectory(Path outputDirectory, String name, LockFile lock) {
    this.outputDirectory = outputDirectory;
    this.name = name;
    this.stagingPath = outputDirectory.resolve(name);
    this.lock = lock;
  }

  /** Creates a staging directory in {@code outputDirectory}. {@link #close} deletes it. */
  static StagingDirectory createIn(Path outputDirectory) throws IOException {
    String name = NAME_PREFIX + ProcessHandle.current().pid() + "-" + LAST_SUFFIX.incrementAndGet();
    Path stagingPath = outputDirectory.resolve(name);
    try {
      Files.createDirectories(stagingPath);
      return new StagingDirectory(
          outputDirectory, name, LockFile.createLocked(stagingPath.resolve(LOCK_FILE)));
    } catch (IOException e) {
      AtomicOutput.deleteRecursively(stagingPath);
      throw e;
    }
  }

  /**
   * Rolls back the swaps of killed runs in {@code outputDirectory} and deletes their staging
   * directories.
   */
  static void recoverAll(Path outputDirectory) throws IOException {
    if (!Files.isDirectory(outputDirectory) || !Files.isWritable(outputDirectory)) {
      return;
    }
    try (DirectoryStream<Path> entries =
        Files.newDirectoryStream(
            outputDirectory, entry -> getFileName(entry).startsWith(NAME_PREFIX))) {
      for (Path stagingPath : entries) {
        if (!Files.isSymbolicLink(stagingPath)) {
          recoverIfOrphaned(outputDirectory, stagingPath);
        }
      }
    }
  }

  private static void recoverIfOrphaned(Path outputDirectory, Path stagingPath) throws IOException {
    try {
      Instant staleCutoff = Instant.now().minus(Duration.ofDays(1));
      boolean stale = Files.getLastModifiedTime(stagingPath).toInstant().isBefore(staleCutoff);
      // Until NEW_FILES_DIRECTORY exists, the owning run may not have acquired its lock yet.
      if (stale || Files.exists(stagingPath.resolve(NEW_FILES_DIRECTORY))) {
        Optional<LockFile> lock = LockFile.acquireIfOrphaned(stagingPath.resolve(LOCK_FILE), stale);
        if (lock.isPresent()) {
          new StagingDirectory(outputDirectory, getFileName(stagingPath), lock.get()).close();
        }
      }
    } catch (NoSuchFileException ignored) {
      // The owning run deleted the directory concurrently.
    }
  }

  /** Creates the empty directory for the new files. */
  Path createNewFilesDirectory() throws IOException {
    return Files.createDirectory(stagingPath.resolve(NEW_FILES_DIRECTORY));
  }

  /** Returns the marker of a swap in {@code outputDirectory} that is not complete, if any. */
  static Optional<Path> findMarkerFile(Path outputDirectory) throws IOException {
    if (!Files.isDirectory(outputDirectory)) {
      return Optional.empty();
    }
    try (Stream<Path> entries = Files.list(outputDirectory)) {
      return entries
          .filter(entry -> getFileName(entry).matches(MARKER_PREFIX + "\\d+--?\\d+\\.txt"))
          .findFirst();
    }
  }

  /**
   * Excludes other runs from changing the output directory until {@link #close}. A run sets its
   * flag and then checks for other flags, so at most one proceeds, even on a file system without
   * locks.
   */
  void acquireCommitLock() throws IOException {
    Path flag = stagingPath.resolve(COMMIT_FLAG_FILE);
    long startNanos = System.nanoTime();
    while (true) {
      Files.createFile(flag);
      Optional<Path> owner = findOtherCommitter();
      if (owner.isEmpty()) {
        return;
      }
      Files.delete(flag);
      if (System.nanoTime() - startNanos > COMMIT_TIMEOUT.toNanos()) {
        throw new InputException(
            "Another keymix run is replacing the files in %s (see %s). Wait until it ends, or choose another --out."
                .formatted(outputDirectory, owner.get()));
      }
      // The random backoff separates runs that set their flags simultaneously.
      LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(1_000_000, 50_000_000));
      recoverAll(outputDirectory);
    }
  }

  private Optional<Path> findOtherCommitter() throws IOException {
    try (Stream<Path> entries = Files.list(outputDirectory)) {
      return entries
          .filter(entry ->
              getFileName(entry).startsWith(NAME_PREFIX)
                  && !getFileName(entry).equals(name)
                  && Files.exists(entry.resolve(COMMIT_FLAG_FILE)))
          .findFirst();
    }
  }

  /**
   * Flushes the new files to the storage device, so that a power failure cannot truncate them after
   * the swap.
   */
  void syncNewFiles() throws IOException {
    for (Path file : listFiles(stagingPath.resolve(NEW_FILES_DIRECTORY))) {
      syncFile(file);
    }
  }

  static void syncFile(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(true);
    }
  }

  private static void syncDirectory(Path directory) {
    try (FileChannel channel = FileChannel.open(directory, StandardOpenOption.READ)) {
      channel.force(true);
    } catch (IOException unsupported) {
      // Windows and some network file systems cannot sync a directory.
    }
  }

  /**
   * Moves all {@code outgoingFiles} out before any new file in, so that two runs are never mixed.
   */
  void swapFiles(Collection<String> outgoingFiles, OutputManifest incomingManifest)
      throws IOException {
    incomingManifest.appendTo(stagingPath.resolve(INCOMING_MANIFEST));
    syncFile(stagingPath.resolve(INCOMING_MANIFEST));
    syncDirectory(stagingPath);
    Files.writeString(getMarkerFile(), MARKER_TEXT);
    syncDirectory(outputDirectory);
    for (String file : outgoingFiles) {
      moveFile(outputDirectory.resolve(file), stagingPath.resolve(BACKUP_DIRECTORY).resolve(file));
    }
    for (String file : incomingManifest.getFileNames()) {
      moveFile(
          stagingPath.resolve(NEW_FILES_DIRECTORY).resolve(file), outputDirectory.resolve(file));
    }
    incomingManifest.getFileNames().stream()
        .map(file -> outputDirectory.resolve(file).toAbsolutePath().resolveSibling(""))
        .distinct()
        .forEach(StagingDirectory::syncDirectory);
    Files.delete(getMarkerFile());
    syncDirectory(outputDirectory);
    deleteEmptyParents(outgoingFiles);
  }

  /** Retains the staging directory if it has backups that cannot be restored. */
  @Override
  public void close() throws IOException {
    try (lock) {
      if (Files.exists(getMarkerFile())) {
        rollBackSwap();
      }
      Files.deleteIfExists(stagingPath.resolve(COMMIT_FLAG_FILE));
      AtomicOutput.deleteRecursively(stagingPath.resolve(BACKUP_DIRECTORY));
      AtomicOutput.deleteRecursively(stagingPath.resolve(NEW_FILES_DIRECTORY));
    }
    // Windows cannot delete a directory that contains an open file.
    AtomicOutput.deleteRecursively(stagingPath);
  }

  /** Only moves files, so it needs no disk space and can be repeated after an interruption. */
  private void rollBackSwap() {
    Path backupDirectory = stagingPath.resolve(BACKUP_DIRECTORY);
    try {
      OutputManifest incomingManifest =
          OutputManifest.readManifest(outputDirectory, name + "/" + INCOMING_MANIFEST);
      for (String file : incomingManifest.getFileNames()) {
        Path staged = stagingPath.resolve(NEW_FILES_DIRECTORY).resolve(file);
        if (Files.notExists(staged) && incomingManifest.matchesChecksum(file)) {
          moveFile(outputDirectory.resolve(file), staged);
        }
      }
      for (Path file : listFiles(backupDirectory)) {
        moveFile(file, outputDirectory.resolve(backupDirectory.relativize(file)));
      }
      Files.delete(getMarkerFile());
      deleteEmptyParents(incomingManifest.getFileNames());
    } catch (IOException e) {
      throw new InputException(
          "The results in %s are incomplete, and the previous results cannot be restored (%s). They are kept in %s. Close or move that file, and run the command again."
              .formatted(outputDirectory, AtomicOutput.describeCause(e), backupDirectory),
          e);
    }
  }

  private Path getMarkerFile() {
    return outputDirectory.resolve(MARKER_PREFIX + name.substring(NAME_PREFIX.length()) + ".txt");
  }

  /** Deletes the parent directories of {@code files} that are now empty. */
  private void deleteEmptyParents(Collection<String> files) throws IOException {
    for (String file : files) {
      Path parent = Path.of(file).getParent();
      while (parent != null && deleteIfEmpty(outputDirectory.resolve(parent))) {
        parent = parent.getParent();
      }
    }
  }

  static boolean deleteIfEmpty(Path directory) throws IOException {
    try {
      return Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS)
          && Files.deleteIfExists(directory);
    } catch (DirectoryNotEmptyException e) {
      return false;
    }
  }

  private static List<Path> listFiles(Path root) throws IOException {
    if (Files.notExists(root)) {
      return List.of();
    }
    try (Stream<Path> tree = Files.walk(root)) {
      return tree.filter(Files::isRegularFile).toList();
    }
  }

  private static void moveFile(Path source, Path target) throws IOException {
    Files.createDirectories(target.toAbsolutePath().getParent());
    Files.move(source, target);
  }

  private static String getFileName(Path path) {
    return String.valueOf(path.getFileName());
  }
}
