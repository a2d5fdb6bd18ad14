package org.keymix.web;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.IOUtils;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.StudyFile;
import org.keymix.study.StudyFileReader;
import org.keymix.study.data.TaskDataBuilder;
import org.keymix.table.ColumnNames;
import org.keymix.table.read.TextTable;
import org.keymix.util.CommaList;
import org.keymix.web.UploadStore.Upload;
import org.keymix.web.UploadStore.UploadLabel;
import org.keymix.writing.copytask.ComponentRole;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * Writes a finished {@link StudyDirectory} as a zip, and restores a study from an upload of that
 * zip.
 */
final class StudyArchive {
  private static final int MAX_STUDY_FILE_BYTES = 1 << 20;
  private static final String CELLS_PATH = "cells.csv";

  private final ZipFile zip;
  private final String root;
  private final UploadStore uploads;
  private final List<Upload> files;

  /** Unpacking adds each stored file to {@code files}. */
  private StudyArchive(ZipFile zip, String root, UploadStore uploads, List<Upload> files) {
    this.zip = zip;
    this.root = root;
    this.uploads = uploads;
    this.files = files;
  }

  /** A file of an unpacked archive. {@code path} is relative to the archive's root. */
  record UnpackedFile(String path, long byteCount) {}

  /**
   * Writes the archive of {@code unpackedFiles}, whose contents follow each other in {@code in}.
   */
  static void repackFiles(List<UnpackedFile> unpackedFiles, InputStream in, Path archive)
      throws IOException {
    try (ZipOutputStream zip =
        new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(archive), 1 << 16))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (UnpackedFile file : unpackedFiles) {
        zip.putNextEntry(new ZipEntry(file.path()));
        if (IOUtils.copyLarge(in, zip, 0, file.byteCount()) != file.byteCount()) {
          throw new InputException(file.path() + ": the upload is incomplete. Add it again.");
        }
      }
    }
  }

  /**
   * Writes the zip's central directory only on success, so that a truncated download is not a valid
   * zip.
   */
  static void writeArchive(Map<String, Path> files, boolean includeInputs, OutputStream out)
      throws IOException {
    ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
    zip.setLevel(Deflater.BEST_SPEED);
    for (Map.Entry<String, Path> file : files.entrySet()) {
      if (includeInputs || !file.getKey().startsWith(StudyDirectory.INPUT_PREFIX)) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        Files.copy(file.getValue(), zip);
      }
    }
    zip.close();
  }

  /**
   * The input files and form values of an archived study. The files are stored but not yet
   * registered.
   */
  record RestoredStudy(List<Upload> files, FormValues formValues) {}

  /**
   * Restores a study from {@code upload}, or returns empty if it is not a study archive.
   *
   * @param isSoleUpload if false, an archive is rejected, because its files would replace those
   *     uploaded with it
   */
  static Optional<RestoredStudy> restoreStudy(
      Upload upload, boolean isSoleUpload, UploadStore uploads) throws IOException {
    if (!upload.label().role().equals(UploadStore.DATA_ROLE)
        || !upload.label().getExtension().equals("zip")) {
      return Optional.empty();
    }
    ZipFile zip;
    try {
      zip = new ZipFile(upload.storedPath().toFile());
    } catch (ZipException reportedOnExtraction) {
      return Optional.empty();
    }
    List<Upload> files = new ArrayList<>();
    try (zip) {
      String root = findRootDirectory(zip);
      if (zip.getEntry(root + StudyFile.FILE_NAME) == null
          || zip.getEntry(root + StudyDirectory.DATA_ZIP_PATH) == null) {
        if (zip.getEntry(InputFileSet.OUTPUT_MANIFEST_NAME) != null) {
          throw new InputException(
              upload.label().name()
                  + ": this zip contains keymix results but no inputs. Upload the data, or the zip from Download everything.");
        }
        return Optional.empty();
      }
      if (!isSoleUpload) {
        throw new InputException(
            upload.label().name()
                + ": this zip contains an earlier keymix run. To repeat that run, upload it without other files.");
      }
      FormValues formValues = new StudyArchive(zip, root, uploads, files).unpackStudy();
      RestoredStudy restored = new RestoredStudy(List.copyOf(files), formValues);
      files.clear();
      return Optional.of(restored);
    } catch (ZipException | JacksonException | IllegalArgumentException e) {
      throw new InputException(
          upload.label().name()
              + ": this study archive is corrupt. Upload the original input files.",
          e);
    } finally {
      files.forEach(uploads::deleteUpload);
    }
  }

  /** An archive that was unpacked and zipped again has all its files in one directory. */
  private static String findRootDirectory(ZipFile zip) {
    List<String> prefixes =
        zip.stream()
            .filter(entry -> !entry.isDirectory() && InputFileSet.isDataCandidate(entry.getName()))
            .map(entry -> entry.getName().substring(0, entry.getName().indexOf('/') + 1))
            .distinct()
            .toList();
    return prefixes.size() == 1 && zip.getEntry(StudyFile.FILE_NAME) == null
        ? prefixes.getFirst()
        : "";
  }

  private FormValues unpackStudy() throws IOException {
    String studyText;
    try (InputStream in = openEntry(StudyFile.FILE_NAME)) {
      studyText = new String(in.readNBytes(MAX_STUDY_FILE_BYTES), StandardCharsets.UTF_8);
    }
    Map<Option<?>, List<String>> textsByOption =
        StudyFileReader.parseOptionTexts(Path.of(StudyFile.FILE_NAME), studyText);
    requireRepresentable(new TomlMapper().readTree(studyText));
    unpackNestedZip(StudyDirectory.DATA_ZIP_PATH, UploadStore.DATA_ROLE);
    JsonNode uploadNames = readUploadNames();
    FormValues formValues = FormValues.EMPTY;
    for (Map.Entry<Option<?>, List<String>> setting : textsByOption.entrySet()) {
      Option<?> option = setting.getKey();
      if (FormValues.acceptsFiles(option)) {
        for (String text : setting.getValue()) {
          unpackOptionFile(option, text, uploadNames);
        }
      } else if (option.equals(Option.FLUENT_ONLY) && setting.getValue().isEmpty()) {
        // Unlike an unset list, an empty one gives the tapping of a copy task hesitations.
        formValues = formValues.withValue(option, FormValues.EMPTY_LIST);
      } else {
        FormValues updated = formValues.withOccurrences(option, setting.getValue());
        boolean isDefault =
            updated.toSettings(option::equals).find(option).equals(Settings.of().find(option));
        formValues = isDefault ? formValues : updated;
      }
    }
    return formValues;
  }

  /** Rejects a study file that was edited to have settings for which the page has no fields. */
  private void requireRepresentable(JsonNode study) throws IOException {
    boolean hasOtherInputs =
        Stream.of("input", "inputs")
            .flatMap(key -> StudyFileReader.toStrings(study.path(key)).stream())
            .anyMatch(input -> !input.isEmpty() && !input.equals(StudyDirectory.DATA_ZIP_PATH));
    boolean hasCopyTaskSettings = false;
    for (Map.Entry<String, JsonNode> setting : study.path("copy-task").properties()) {
      hasCopyTaskSettings |= !isCopyTaskDefault(Option.named(setting.getKey()), setting.getValue());
    }
    if (hasOtherInputs || hasCopyTaskSettings) {
      throw new InputException(
          StudyFile.FILE_NAME
              + " has other inputs, or separate settings for the copy task, which the page cannot apply. Give it to keymix analyse.");
    }
  }

  /** Whether {@code value} is what a run records for a copy task that has no setting of its own. */
  private boolean isCopyTaskDefault(Option<?> option, JsonNode value) throws IOException {
    if (!option.equals(Option.FLUENT_ONLY)) {
      return option.equals(Option.MIN_IKI)
          && value.isNumber()
          && value.asDouble() == TaskDataBuilder.COPY_TASK_MIN_IKI;
    }
    List<String> levels = CommaList.parseItems(String.join(",", StudyFileReader.toStrings(value)));
    if (!levels.stream().allMatch(ComponentRole::isTapping)) {
      return false;
    }
    // The default is every tapping component, of which a task may have none. The results list them.
    if (zip.getEntry(root + CELLS_PATH) == null) {
      return !levels.isEmpty();
    }
    TextTable cells = TextTable.readTable(new InputFile(CELLS_PATH, () -> openEntry(CELLS_PATH)));
    return !cells.getColumnNames().contains(ColumnNames.COMPONENT)
        || cells.parseLabels(ColumnNames.COMPONENT).levels().stream()
            .filter(ComponentRole::isTapping)
            .allMatch(levels::contains);
  }

  /** Paths resolve only within the zip, so a study file cannot reference the local file system. */
  private void unpackOptionFile(Option<?> option, String text, JsonNode uploadNames)
      throws IOException {
    String name = text.substring(text.indexOf('=') + 1);
    if (option.equals(Option.TEXTS)) {
      unpackNestedZip(name, UploadStore.TEXTS_ROLE);
      return;
    }
    String language = text.substring(0, Math.max(0, text.indexOf('=')));
    try (InputStream in = openEntry(name)) {
      storeEntry(
          new UploadLabel(uploadNames.path(name).asString(name), option.name(), language), in);
    }
  }

  private void unpackNestedZip(String name, String role) throws IOException {
    try (ZipInputStream in = new ZipInputStream(openEntry(name))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        UploadLabel label = new UploadLabel(entry.getName(), role, "");
        if (label.isIgnored()) {
          throw new ZipException("unexpected entry in a study archive: " + label.name());
        }
        storeEntry(label, in);
      }
    }
  }

  /** The count excludes the registered uploads, which the archive's files replace. */
  private void storeEntry(UploadLabel label, InputStream in) throws IOException {
    uploads.requireFileCount(label.name(), files.size() + 1);
    files.add(uploads.storeFile(label, in));
  }

  /** Returns the upload names by entry path. An archive need not contain them. */
  private JsonNode readUploadNames() throws IOException {
    if (zip.getEntry(root + StudyDirectory.NAMES_PATH) == null) {
      return MissingNode.getInstance();
    }
    try (InputStream in = openEntry(StudyDirectory.NAMES_PATH)) {
      return new TomlMapper().readTree(in.readNBytes(MAX_STUDY_FILE_BYTES));
    }
  }

  private InputStream openEntry(String name) throws IOException {
    ZipEntry entry = zip.getEntry(root + name);
    if (entry == null) {
      throw new ZipException(name + " is missing");
    }
    return zip.getInputStream(entry);
  }
}
