package org.keymix.io;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.keymix.run.InputException;

/**
 * All-or-nothing output that replaces only files that keymix wrote, and never modifies an input.
 * Files are written into a {@link StagingDirectory} and then moved to their destination.
 */
public final class AtomicOutput {
  /** Writes a file, or the files of a directory, at the given path. */
  @FunctionalInterface
  public interface OutputContent {
    void writeTo(Path path) throws IOException;
  }

  private final Path directory;
  private final List<Path> inputs;

  private AtomicOutput(Path directory, Collection<Path> inputs) {
    this.directory = directory;
    this.inputs = List.copyOf(inputs);
  }

  /**
   * Creates an output for {@code directory}.
   *
   * @param inputs the files that must not be modified
   */
  public static AtomicOutput forDirectory(Path directory, Collection<Path> inputs) {
    if (Files.exists(directory) && !Files.isDirectory(directory)) {
      throw new InputException(directory + " is a file. Give --out a directory.");
    }
    for (Path input : inputs) {
      if (Files.isDirectory(input)
          && RealPaths.resolveRealPath(input).equals(RealPaths.resolveRealPath(directory))) {
        throw new InputException(
            directory
                + " is an input, so it cannot also be the output directory. Give --out a separate directory, such as "
                + directory.resolve("results")
                + ".");
      }
    }
    return new AtomicOutput(directory, inputs);
  }

  /**
   * Writes one file. An existing file is replaced only if the manifest in its directory shows that
   * keymix wrote it and that it is unmodified.
   */
  public static void writeFile(Path file, Collection<Path> inputs, OutputContent content) {
    if (Files.isDirectory(file)) {
      throw new InputException(file + " is a directory. Give --out a file path.");
    }
    Path directory = file.getParent() == null ? Path.of(".") : file.getParent();
    new AtomicOutput(directory, inputs)
        .stageAndCommit(
            OutputManifest.SINGLE_FILE_MANIFEST_NAME,
            dir -> content.writeTo(dir.resolve(file.getFileName())));
  }

  /** Replaces keymix's previous output in this directory with {@code content}. */
  public void writeDirectory(OutputContent content) {
    stageAndCommit(OutputManifest.DIRECTORY_MANIFEST_NAME, content);
  }

  /**
   * Returns whether {@code file} belongs to an output directory and matches its manifest checksum.
   */
  public static boolean isUnmodifiedOutput(Path file) {
    try {
      return OutputManifest.readManifest(
              file.toAbsolutePath().resolveSibling(""), OutputManifest.DIRECTORY_MANIFEST_NAME)
          .matchesChecksum(String.valueOf(file.getFileName()));
    } catch (IOException e) {
      return false;
    }
  }

  /** Restores the previous output if a run was killed while replacing it. */
  public static void recoverInterruptedWrites(Path directory) {
    try {
      StagingDirectory.recoverAll(directory);
    } catch (IOException e) {
      throw createWriteException(directory, e);
    }
  }

  /** Recovers {@code directory} for reading, and throws if a swap in it is still incomplete. */
  public static void requireCompleteOutput(Path directory) {
    recoverInterruptedWrites(directory);
    try {
      StagingDirectory.findMarkerFile(directory)
          .ifPresent(marker -> {
            throw new InputException(
                "The results in %s are incomplete: keymix was interrupted while replacing them, or is replacing them now (see %s). If the directory is read-only, make it writable or copy it with its hidden files, and run the command again. Otherwise repeat the analysis with another --out."
                    .formatted(directory, marker.getFileName()));
          });
    } catch (IOException e) {
      throw InputFile.of(directory).createReadError(e);
    }
  }

  private void stageAndCommit(String manifestName, OutputContent content) {
    recoverInterruptedWrites(directory);
    List<Path> createdDirectories = new ArrayList<>();
    for (Path ancestor = directory.toAbsolutePath();
        ancestor != null && !Files.exists(ancestor);
        ancestor = ancestor.getParent()) {
      createdDirectories.add(ancestor);
    }
    try {
      try (StagingDirectory staging = StagingDirectory.createIn(directory)) {
        Path stagedDirectory = staging.createNewFilesDirectory();
        content.writeTo(stagedDirectory);
        commitStagedFiles(manifestName, stagedDirectory, staging);
      } finally {
        for (Path dir : createdDirectories) {
          StagingDirectory.deleteIfEmpty(dir);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw createWriteException(directory, e);
    }
  }

  private void commitStagedFiles(
      String manifestName, Path stagedDirectory, StagingDirectory staging) throws IOException {
    OutputManifest newManifest = OutputManifest.scanDirectory(stagedDirectory);
    staging.syncNewFiles();
    staging.acquireCommitLock();
    OutputManifest oldManifest = OutputManifest.readManifest(directory, manifestName);
    boolean replacesDirectory = manifestName.equals(OutputManifest.DIRECTORY_MANIFEST_NAME);
    requireReplaceable(oldManifest, newManifest.getFileNames());
    List<String> outgoingFiles = new ArrayList<>();
    for (String name : oldManifest.getFileNames()) {
      if ((replacesDirectory || newManifest.getFileNames().contains(name))
          && oldManifest.matchesChecksum(name)
          && !isInputFile(name)) {
        outgoingFiles.add(name);
      }
    }
    if (replacesDirectory) {
      newManifest.appendTo(stagedDirectory.resolve(manifestName));
      StagingDirectory.syncFile(stagedDirectory.resolve(manifestName));
      newManifest.addFile(manifestName);
      if (Files.exists(directory.resolve(manifestName))) {
        outgoingFiles.add(manifestName);
      }
    } else {
      // The shared manifest is append-only, so that it stays valid if the swap is rolled back.
      newManifest.subtractEntries(oldManifest).appendTo(directory.resolve(manifestName));
      StagingDirectory.syncFile(directory.resolve(manifestName));
    }
    staging.swapFiles(outgoingFiles, newManifest);
  }

  private void requireReplaceable(OutputManifest oldManifest, Collection<String> names)
      throws IOException {
    for (String name : names) {
      Path target = directory.resolve(name);
      if (!Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
        continue;
      }
      if (isInputFile(name)) {
        throw new InputException(
            target + " is an input, and the output would replace it. Choose another --out.");
      }
      if (!oldManifest.matchesChecksum(name)) {
        String reason =
            oldManifest.getFileNames().contains(name)
                ? " has been changed since keymix wrote it"
                : " was not written by keymix";
        throw new InputException(
            target + reason + ", and would be replaced. Move it, or choose another --out.");
      }
    }
  }

  /**
   * Fails early if one of {@code names} could not be written. A name that ends with a slash denotes
   * the files that keymix last wrote into that subdirectory.
   */
  public AtomicOutput requireWritable(String... names) {
    recoverInterruptedWrites(directory);
    try {
      Path existingAncestor = findExistingAncestor();
      if (!Files.isDirectory(existingAncestor)) {
        throw new IOException(existingAncestor + " is a file");
      }
      if (!Files.isWritable(existingAncestor)) {
        throw new AccessDeniedException(existingAncestor.toString());
      }
      OutputManifest oldManifest =
          OutputManifest.readManifest(directory, OutputManifest.DIRECTORY_MANIFEST_NAME);
      for (String name : names) {
        requireReplaceable(
            oldManifest,
            name.endsWith("/")
                ? oldManifest.getFileNames().stream().filter(file -> file.startsWith(name)).toList()
                : List.of(name));
      }
    } catch (IOException e) {
      throw createWriteException(directory, e);
    }
    return this;
  }

  /** Fails early if the disk is known to have fewer than {@code byteCount} bytes free. */
  public void requireFreeSpace(long byteCount) {
    File location = findExistingAncestor().toFile();
    // Some network file systems report a size of zero.
    if (location.getTotalSpace() > 0 && location.getUsableSpace() < byteCount) {
      throw new InputException(
          "The results need at least %d MB, but the disk of %s has %d MB free. Free some space, or choose another --out."
              .formatted(
                  Math.ceilDiv(byteCount, 1 << 20), directory, location.getUsableSpace() >> 20));
    }
  }

  private Path findExistingAncestor() {
    Path ancestor = directory.toAbsolutePath();
    while (!Files.exists(ancestor) && ancestor.getParent() != null) {
      ancestor = ancestor.getParent();
    }
    return ancestor;
  }

  private boolean isInputFile(String name) throws IOException {
    Path target = directory.resolve(name);
    for (Path input : inputs) {
      if (Files.exists(input) && Files.exists(target) && Files.isSameFile(input, target)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Deletes the temporary tree {@code root} in reverse name order, without following links. Stops
   * silently at the first failure; a later run retries.
   */
  public static void deleteRecursively(Path root) {
    try (Stream<Path> tree = Files.walk(root)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException | UncheckedIOException ignored) {
      // Already deleted or still in use. Nothing depends on these files.
    }
  }

  /** Adds a description to the exceptions whose message is only the file name. */
  static String describeCause(Exception e) {
    if (e instanceof UncheckedIOException && e.getCause() instanceof IOException inner) {
      return describeCause(inner);
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied for " + e.getMessage();
    }
    String message = String.valueOf(e.getMessage());
    return e instanceof FileAlreadyExistsException ? message + " already exists" : message;
  }

  private static OutputWriteException createWriteException(Path directory, Exception e) {
    return new OutputWriteException(
        directory,
        e,
        "Close any program that has its files open, check the free disk space, or choose another --out.");
  }
}
