package org.keymix.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** The hidden list of the files that keymix wrote into a directory, with their checksums. */
public final class OutputManifest {
  /** The manifest of an output directory, whose files the next run replaces. */
  static final String DIRECTORY_MANIFEST_NAME = InputFileSet.OUTPUT_MANIFEST_NAME;

  /** The manifest of files written individually into a directory that also has user files. */
  static final String SINGLE_FILE_MANIFEST_NAME = ".keymix-written";

  private final Path directory;
  // A single file that was written several times has one checksum per version.
  private final Map<String, Set<String>> checksums = new TreeMap<>();

  private OutputManifest(Path directory) {
    this.directory = directory;
  }

  /** Creates a manifest of every regular file below {@code directory}. */
  static OutputManifest scanDirectory(Path directory) throws IOException {
    OutputManifest manifest = new OutputManifest(directory);
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        manifest.addEntry(toPortablePath(directory.relativize(file)), computeChecksum(file));
      }
    }
    return manifest;
  }

  /** Reads {@code manifestName} in {@code directory}; returns an empty manifest if it is absent. */
  static OutputManifest readManifest(Path directory, String manifestName) throws IOException {
    OutputManifest manifest = new OutputManifest(directory);
    Path root = directory.toAbsolutePath().normalize();
    if (Files.isRegularFile(directory.resolve(manifestName))) {
      for (String line : Files.readAllLines(directory.resolve(manifestName))) {
        String[] parts = line.split(" ", 2);
        if (parts.length == 2 && root.resolve(parts[1]).normalize().startsWith(root)) {
          manifest.addEntry(parts[1], parts[0]);
        }
      }
    }
    return manifest;
  }

  /** Formats {@code path} with forward slashes, which every platform accepts. */
  public static String toPortablePath(Path path) {
    return path.toString().replace(path.getFileSystem().getSeparator(), "/");
  }

  Set<String> getFileNames() {
    return checksums.keySet();
  }

  /** Returns whether the file {@code name} is listed and has a recorded checksum. */
  boolean matchesChecksum(String name) throws IOException {
    Path file = directory.resolve(name);
    return checksums.containsKey(name)
        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
        && checksums.get(name).contains(computeChecksum(file));
  }

  /** Adds the file {@code name} with its current checksum. */
  void addFile(String name) throws IOException {
    addEntry(name, computeChecksum(directory.resolve(name)));
  }

  private void addEntry(String name, String checksum) {
    checksums.computeIfAbsent(name, _ -> new TreeSet<>()).add(checksum);
  }

  /** Returns the entries of this manifest that are not in {@code other}. */
  OutputManifest subtractEntries(OutputManifest other) {
    OutputManifest difference = new OutputManifest(directory);
    checksums.forEach((name, fileChecksums) ->
        fileChecksums.stream()
            .filter(checksum -> !other.checksums.getOrDefault(name, Set.of()).contains(checksum))
            .forEach(checksum -> difference.addEntry(name, checksum)));
    return difference;
  }

  /** Appends the entries to {@code file}. */
  void appendTo(Path file) throws IOException {
    StringBuilder text = new StringBuilder();
    checksums.forEach((name, fileChecksums) ->
        fileChecksums.forEach(
            checksum -> text.append(checksum).append(' ').append(name).append('\n')));
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static String computeChecksum(Path file) throws IOException {
    CRC32 crc = new CRC32();
    try (InputStream in = new CheckedInputStream(Files.newInputStream(file), crc)) {
      long size = in.transferTo(OutputStream.nullOutputStream());
      return size + "-" + Long.toHexString(crc.getValue());
    }
  }
}
