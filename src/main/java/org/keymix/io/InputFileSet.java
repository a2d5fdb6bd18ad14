package org.keymix.io;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.input.BoundedInputStream;
import org.keymix.run.InputException;
import org.keymix.util.LimitFormat;
import org.keymix.util.NaturalOrder;

/**
 * The files found in the input paths, including directories and zips. Zips are read without
 * extraction and stay open until {@link #close}.
 */
public final class InputFileSet implements AutoCloseable {
  /**
   * The manifest of keymix's output in a directory: each line has a checksum, a space and a path.
   */
  public static final String OUTPUT_MANIFEST_NAME = ".keymix-files";

  static final int MAX_FILES = 200_000;
  static final int MAX_DEPTH = 32;
  static final long MAX_UNPACKED_BYTES = 64L << 30;

  private static final byte[] ZIP_SIGNATURE = {'P', 'K', 3, 4};
  private static final Set<String> IGNORED_EXTENSIONS =
      Set.of(
          ("doc docx odt rtf pages pdf ppt pptx html htm md png jpg jpeg gif svg bmp tif tiff mp3"
                  + " wav mp4 mov avi r rmd qmd rproj py ipynb sps toml ini db lnk exe jar tmp bak")
              .split(" "));

  private final List<InputFile> files = new ArrayList<>();
  private final List<String> ignoredNames = new ArrayList<>();
  private final List<Path> paths = new ArrayList<>();
  private final Set<Path> visitedPaths = new HashSet<>();
  private final Set<Path> outputPaths = new HashSet<>();
  private final List<ZipFile> zips = new ArrayList<>();
  private long unpackedBytes;

  private final Predicate<InputFile> hasDataSignature;

  private InputFileSet(Predicate<InputFile> hasDataSignature) {
    this.hasDataSignature = hasDataSignature;
  }

  /**
   * Expands {@code inputs}, listing each directory and zip in natural order. Duplicate paths are
   * included once.
   */
  public static InputFileSet of(List<Path> inputs) {
    return of(inputs, Map.of(), _ -> false);
  }

  /**
   * As {@link #of(List)}, but an input that is a key of {@code namedFiles} expands to its value,
   * and a file that satisfies {@code hasDataSignature} is included whatever its extension.
   */
  public static InputFileSet of(
      List<Path> inputs,
      Map<Path, List<InputFile>> namedFiles,
      Predicate<InputFile> hasDataSignature) {
    InputFileSet inputFiles = new InputFileSet(hasDataSignature);
    try {
      for (Path input : inputs) {
        List<InputFile> files = namedFiles.get(input);
        if (files == null) {
          inputFiles.addPath(input, 0);
        } else {
          files.forEach(file -> inputFiles.registerFile(file, true));
        }
      }
      return inputFiles;
    } catch (InputException e) {
      inputFiles.close();
      throw e;
    }
  }

  /** The candidate data files. An explicitly specified file is always included. */
  public List<InputFile> getFiles() {
    return Collections.unmodifiableList(files);
  }

  /**
   * The names of the hidden files, documents, images and scripts ignored in directories and zips.
   */
  public List<String> getIgnoredNames() {
    return Collections.unmodifiableList(ignoredNames);
  }

  /** The files on disk that {@link #files} come from, zips included. */
  public List<Path> getPaths() {
    return Collections.unmodifiableList(paths);
  }

  /** Applies {@link InputFile#withDefaultCharset} to every file. */
  public void setDefaultCharset(Charset charset) {
    files.replaceAll(file -> file.withDefaultCharset(charset));
  }

  private void addPath(Path path, int depth) {
    InputFile source = InputFile.of(path);
    try {
      boolean isDirectory = Files.isDirectory(path);
      if (depth > 0
          && (isDirectory ? isHidden(source.getFileName()) : !isDataCandidate(source, path))) {
        registerFile(source, false);
      } else if (!visitedPaths.add(path.toRealPath())) {
        return;
      } else if (isDirectory) {
        addDirectory(path, depth);
      } else {
        PathEncoding.requireDecoded("the name of the file", path.toString());
        paths.add(path);
        if (!hasZipSignature(source) || !addZip(path)) {
          registerFile(source, true);
        }
      }
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  private void addDirectory(Path directory, int depth) throws IOException {
    if (depth >= MAX_DEPTH) {
      throw InputFile.of(directory)
          .createError(
              "directories nest more than "
                  + MAX_DEPTH
                  + " deep. Specify the directory that contains the data.");
    }
    Path manifest = directory.resolve(OUTPUT_MANIFEST_NAME);
    // Exclude only the files in the manifest, as user files may share the directory. An explicitly
    // specified directory (depth 0) is read in full.
    if (depth > 0 && Files.isRegularFile(manifest)) {
      readManifestPaths(InputFile.of(manifest))
          .forEach(name -> outputPaths.add(directory.resolve(name)));
    }
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(directory)) {
      listing.forEach(children::add);
    }
    children.removeIf(outputPaths::contains);
    children.sort((a, b) -> NaturalOrder.compareLabels(a.toString(), b.toString()));
    for (Path child : children) {
      addPath(child, depth + 1);
    }
  }

  /**
   * Adds the entries of a zip, or returns false for a workbook or document that uses zip as its
   * container.
   */
  private boolean addZip(Path path) throws IOException {
    ZipFile zip = openZip(path);
    if (zip.getEntry("[Content_Types].xml") != null || zip.getEntry("mimetype") != null) {
      zip.close();
      return false;
    }
    zips.add(zip);
    List<ZipEntry> entries = new ArrayList<>(Collections.list(zip.entries()));
    entries.removeIf(ZipEntry::isDirectory);
    Set<String> outputEntries = findOutputEntries(path, zip, entries);
    entries.removeIf(entry -> outputEntries.contains(normaliseEntryName(entry)));
    entries.sort((a, b) -> NaturalOrder.compareLabels(a.getName(), b.getName()));
    for (ZipEntry entry : entries) {
      InputFile source = createEntryFile(path, zip, entry);
      boolean isData =
          isDataCandidate(entry.getName())
              || (!hasHiddenComponent(entry.getName()) && hasDataSignature.test(source));
      if (isData && source.getExtension().equals("zip")) {
        throw source.createError(
            "this is a zip inside a zip. Extract the outer zip and specify the resulting directory.");
      }
      unpackedBytes += isData ? entry.getSize() : 0;
      if (unpackedBytes > MAX_UNPACKED_BYTES) {
        throw source.createError(
            "the zips unpack to more than "
                + LimitFormat.formatBytes(MAX_UNPACKED_BYTES)
                + ", which is the limit. Specify only the files of this study.");
      }
      registerFile(source, isData);
    }
    return true;
  }

  /**
   * Returns the entries that are keymix output in subdirectories. A zip of a single directory is
   * treated like that directory.
   */
  private static Set<String> findOutputEntries(Path path, ZipFile zip, List<ZipEntry> entries) {
    Set<String> names = new HashSet<>();
    for (ZipEntry manifest : entries) {
      String name = normaliseEntryName(manifest);
      if (name.endsWith("/" + OUTPUT_MANIFEST_NAME)) {
        String directory = name.substring(0, name.length() - OUTPUT_MANIFEST_NAME.length());
        if (entries.stream()
            .map(InputFileSet::normaliseEntryName)
            .anyMatch(other -> !other.startsWith(directory) && isDataCandidate(other))) {
          readManifestPaths(createEntryFile(path, zip, manifest))
              .forEach(file -> names.add(directory + file));
        }
      }
    }
    return names;
  }

  private static List<String> readManifestPaths(InputFile manifest) {
    return manifest.readText().lines().map(line -> line.substring(line.indexOf(' ') + 1)).toList();
  }

  private static String normaliseEntryName(ZipEntry entry) {
    return entry.getName().replace('\\', '/');
  }

  private static InputFile createEntryFile(Path path, ZipFile zip, ZipEntry entry) {
    return new InputFile(path + "/" + entry.getName(), () -> openEntry(zip, entry));
  }

  /** Enforces the entry's declared size, on which {@link #MAX_UNPACKED_BYTES} is checked. */
  private static InputStream openEntry(ZipFile zip, ZipEntry entry) throws IOException {
    return BoundedInputStream.builder()
        .setInputStream(zip.getInputStream(entry))
        .setMaxCount(entry.getSize() + 1)
        .setOnMaxCount((_, _) -> {
          throw new ZipException("the entry is longer than the zip declares");
        })
        .get();
  }

  private static ZipFile openZip(Path path) throws IOException {
    try {
      return new ZipFile(path.toFile());
    } catch (ZipException notUtf8) {
      // Windows encodes entry names in the zip format's original code page.
      return new ZipFile(path.toFile(), Charset.forName("IBM437"));
    }
  }

  private void registerFile(InputFile source, boolean isData) {
    if (files.size() + ignoredNames.size() >= MAX_FILES) {
      throw source.createError(
          "the input contains more than "
              + MAX_FILES
              + " files. Specify the directory that contains the data.");
    }
    if (isData) {
      files.add(source);
    } else {
      ignoredNames.add(source.getName());
    }
  }

  public static boolean hasZipSignature(InputFile source) {
    return Arrays.equals(source.readPrefix(ZIP_SIGNATURE.length), ZIP_SIGNATURE);
  }

  /** Whether the zip entry named {@code entry} is read rather than ignored. */
  public static boolean isDataCandidate(String entry) {
    return !IGNORED_EXTENSIONS.contains(InputFile.of(entry, "").getExtension())
        && !hasHiddenComponent(entry);
  }

  public static boolean hasHiddenComponent(String entry) {
    return Arrays.stream(entry.split("[/\\\\]")).anyMatch(InputFileSet::isHidden);
  }

  private boolean isDataCandidate(InputFile source, Path path) {
    return !isHidden(source.getFileName())
        && (IGNORED_EXTENSIONS.contains(source.getExtension())
            ? Files.isRegularFile(path) && Files.isReadable(path) && hasDataSignature.test(source)
            : Files.isRegularFile(path) || !Files.exists(path));
  }

  private static boolean isHidden(String name) {
    return (name.startsWith(".") && !name.equals(".") && !name.equals(".."))
        || name.startsWith("~$")
        || name.equals("__MACOSX");
  }

  @Override
  public void close() {
    try {
      for (ZipFile zip : zips) {
        zip.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
