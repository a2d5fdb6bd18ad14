package org.keymix.web;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.keymix.io.InputFile;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.util.NaturalOrder;
import org.keymix.web.UploadStore.Upload;
import org.keymix.web.UploadStore.UploadLabel;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * The layout of one job's directory: copies of the uploads under {@code input}, and the results at
 * the top level. The study file uses relative paths, so the directory is relocatable.
 *
 * <p>The library reads the uploads themselves, under their original names. The copies exist only to
 * repeat the run. Participants and conditions may be derived from file names, so data and texts are
 * copied into zips, which preserve the names without using them as file system paths.
 */
final class StudyDirectory {
  static final String INPUT_PREFIX = "input/";
  static final String DATA_ZIP_PATH = INPUT_PREFIX + UploadStore.DATA_ROLE + ".zip";

  /** Maps the path of each copy that is not a zip to the name of its upload. */
  static final String NAMES_PATH = INPUT_PREFIX + "names.toml";

  private static final Set<String> EXTENSIONS = Set.of("csv", "tsv", "txt", "xlsx", "xls");

  /** A fixed timestamp makes the zip, and hence its hash in the study file, reproducible. */
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  private final Path directory;

  /** The non-empty content of each copy, keyed by relative path. */
  private final Map<String, List<Upload>> uploadsByPath = new LinkedHashMap<>();

  StudyDirectory(Path directory, List<Upload> uploads) throws IOException {
    this.directory = directory;
    Upload design =
        uploads.stream()
            .filter(upload -> upload.label().role().equals(UploadStore.DESIGN_ROLE))
            .findAny()
            .orElse(null);
    Map<String, Integer> countByRole = new HashMap<>();
    for (Upload upload : uploads) {
      UploadLabel label = upload.label();
      if (!label.isIgnored() && (design == null || !isDesignDuplicate(upload, design))) {
        String path = formatCopyPath(label, countByRole.merge(label.role(), 1, Integer::sum));
        uploadsByPath.computeIfAbsent(path, _ -> new ArrayList<>()).add(upload);
      }
    }
    if (!uploadsByPath.containsKey(DATA_ZIP_PATH)) {
      throw new InputException(
          "None of these files is a log or a table of intervals. Inputlog's logs end in .idfx."
              + " To repeat a run, upload the zip from Download everything.");
    }
    Comparator<Upload> byName =
        Comparator.comparing(upload -> upload.label().name(), NaturalOrder::compareLabels);
    uploadsByPath.values().forEach(content -> content.sort(byName));
  }

  /** Returns {@code baseSettings} with the paths of the copies, each resolving to its uploads. */
  Settings addInputs(Settings baseSettings) {
    Map<Path, List<InputFile>> filesByPath = new HashMap<>();
    Map<String, List<String>> valuesByRole = new HashMap<>();
    uploadsByPath.forEach((relativePath, uploads) -> {
      Path path = directory.resolve(relativePath);
      filesByPath.put(path, uploads.stream().map(Upload::toInputFile).toList());
      UploadLabel label = uploads.getFirst().label();
      if (!label.role().equals(UploadStore.DATA_ROLE)) {
        boolean isPerLanguage = Option.named(label.role()).kind() == Option.Kind.FILES;
        valuesByRole
            .computeIfAbsent(label.role(), _ -> new ArrayList<>())
            .add((isPerLanguage ? label.language() + "=" : "") + path);
      }
    });
    Settings settings =
        baseSettings
            .withInputs(List.of(directory.resolve(DATA_ZIP_PATH)))
            .withNamedFiles(filesByPath);
    for (Map.Entry<String, List<String>> values : valuesByRole.entrySet()) {
      settings = settings.set(values.getKey(), values.getValue().toArray(String[]::new));
    }
    return settings;
  }

  /** Creates the directory, and writes the copies of the uploads. */
  void writeInputs(Monitor monitor) throws IOException {
    Files.createDirectory(directory);
    Files.createDirectory(directory.resolve(INPUT_PREFIX));
    Map<String, String> nameByPath = new TreeMap<>();
    for (Map.Entry<String, List<Upload>> copy : uploadsByPath.entrySet()) {
      Path file = directory.resolve(copy.getKey());
      Upload firstUpload = copy.getValue().getFirst();
      if (firstUpload.label().isStoredAsZipEntry()) {
        writeZip(file, copy.getValue(), monitor);
      } else {
        Files.copy(firstUpload.storedPath(), file);
        nameByPath.put(copy.getKey(), firstUpload.label().name());
      }
    }
    if (!nameByPath.isEmpty()) {
      Files.write(directory.resolve(NAMES_PATH), new TomlMapper().writeValueAsBytes(nameByPath));
    }
  }

  /** Returns all files in {@code directory}, keyed by their relative path with forward slashes. */
  static Map<String, Path> listFiles(Path directory) throws IOException {
    Map<String, Path> files = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(directory)) {
      tree.filter(Files::isRegularFile)
          .forEach(
              file -> files.put(directory.relativize(file).toString().replace('\\', '/'), file));
    }
    return files;
  }

  /**
   * The library recognises a design among the data by its file name, which the design's copy does
   * not have. A repeated run would therefore read the duplicate as data.
   */
  private static boolean isDesignDuplicate(Upload upload, Upload design) throws IOException {
    return upload.label().role().equals(UploadStore.DATA_ROLE)
        && upload.toInputFile().getFileName().equals(design.toInputFile().getFileName())
        && Files.mismatch(upload.storedPath(), design.storedPath()) < 0;
  }

  /** {@code ordinal} is the one-based position of the upload among those of its role. */
  private static String formatCopyPath(UploadLabel label, int ordinal) {
    if (label.isStoredAsZipEntry()) {
      return INPUT_PREFIX + label.role() + ".zip";
    }
    String extension =
        EXTENSIONS.stream().filter(label.getExtension()::equals).findAny().orElse("txt");
    return INPUT_PREFIX + label.role() + (ordinal == 1 ? "" : "-" + ordinal) + "." + extension;
  }

  private static void writeZip(Path file, List<Upload> uploads, Monitor monitor)
      throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
        ZipOutputStream zip = new ZipOutputStream(out)) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Upload upload : uploads) {
        ZipEntry entry = new ZipEntry(upload.label().name());
        entry.setTimeLocal(ENTRY_TIME);
        zip.putNextEntry(entry);
        try (InputStream in = upload.toInputFile().withCancellation(monitor).openStream()) {
          in.transferTo(zip);
        }
      }
    }
  }
}
