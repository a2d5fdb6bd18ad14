package org.keymix.web;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import org.keymix.io.AtomicOutput;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.logs.read.LogFileReader;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.writing.corpus.DesignGrid;

/**
 * The uploaded files. Each is stored under a sequential number; its client-supplied name is never
 * used as a path.
 */
final class UploadStore {
  /** The role of logs and tables. Every other role is the name of a file-valued option. */
  static final String DATA_ROLE = "data";

  static final String DESIGN_ROLE = Option.DESIGN.name();
  static final String TEXTS_ROLE = Option.TEXTS.name();

  /** Ends the name of a design that was written from the grid, and so exists nowhere else. */
  private static final String EDITED_SUFFIX = " (edited).csv";

  private static final int MAX_NAME_LENGTH = 2000;
  private static final Set<String> TABLE_EXTENSIONS = Set.of("csv", "tsv", "xlsx");

  /** The maximum total size and file count of all uploads, after zip extraction. */
  record UploadLimits(long maxBytes, int maxFileCount) {
    static final UploadLimits DEFAULT = new UploadLimits(16L << 30, 100_000);
  }

  /** The name and role of an upload. {@code language} is empty except for word lists. */
  record UploadLabel(String name, String role, String language) {
    UploadLabel {
      // Names become zip entries, so remove segments that could escape the extraction directory.
      name =
          Arrays.stream(name.replaceAll("\\p{Cntrl}", " ").split("[/\\\\]"))
              .filter(segment -> !segment.isBlank() && !segment.matches("\\.+|.:"))
              .collect(Collectors.joining("/"));
      if (name.isEmpty() || name.length() > MAX_NAME_LENGTH) {
        throw new InputException(
            "A file name must have 1 to "
                + MAX_NAME_LENGTH
                + " characters, but has "
                + name.length()
                + ".");
      }
      if (!role.equals(DATA_ROLE) && !FormValues.acceptsFiles(Option.named(role))) {
        throw new InputException(Option.named(role) + " does not accept a file.");
      }
      role = role.equals(DATA_ROLE) ? DATA_ROLE : Option.named(role).name();
      language = language.strip();
    }

    String getExtension() {
      return InputFile.of(name, "").getExtension();
    }

    boolean isStoredAsZipEntry() {
      return role.equals(DATA_ROLE) || role.equals(TEXTS_ROLE);
    }

    boolean isIgnored() {
      return isStoredAsZipEntry() && !InputFileSet.isDataCandidate(name);
    }

    /** At most one upload is registered per key. */
    private List<String> getUniqueKey() {
      return List.of(role, isStoredAsZipEntry() ? name : language);
    }

    boolean isData() {
      return role.equals(DATA_ROLE) && !isIgnored();
    }

    boolean isEditedDesign() {
      return role.equals(DESIGN_ROLE) && name.endsWith(EDITED_SUFFIX);
    }

    private String getFileName() {
      return InputFile.of(name, "").getFileName();
    }

    /** The file name without its extension, as it was before any edit. */
    private String getOriginalBaseName() {
      return InputFile.of(name.replace(EDITED_SUFFIX, ".csv"), "").getBaseName();
    }
  }

  record Upload(UploadLabel label, Path storedPath, long byteCount) {
    String getId() {
      return storedPath.getFileName().toString();
    }

    InputFile toInputFile() {
      return new InputFile(label.name(), () -> Files.newInputStream(storedPath));
    }
  }

  private final TempDirectory tempDirectory;
  private final UploadLimits limits;
  private final Map<List<String>, Upload> uploadsByKey = new LinkedHashMap<>();
  private long totalBytes;

  UploadStore(TempDirectory tempDirectory, UploadLimits limits) {
    this.tempDirectory = tempDirectory;
    this.limits = limits;
  }

  UploadLimits getLimits() {
    return limits;
  }

  synchronized List<Upload> listUploads() {
    return List.copyOf(uploadsByKey.values());
  }

  /** Rejects a {@code byteCount} above the remaining capacity, before any content is read. */
  synchronized void requireCapacity(String name, long byteCount) {
    if (byteCount > limits.maxBytes() - totalBytes) {
      throw createLimitException(
          name, String.format(Locale.ROOT, "%,d MB", limits.maxBytes() >> 20));
    }
  }

  /**
   * Stores a file without registering it. The caller must pass the result to {@link
   * #registerOrExtract} or {@link #deleteUpload}.
   */
  Upload storeFile(UploadLabel label, InputStream in) throws IOException {
    Path storedPath = tempDirectory.allocatePath();
    long byteCount = 0;
    try (OutputStream out = Files.newOutputStream(storedPath)) {
      byte[] buffer = new byte[1 << 16];
      if (label.isIgnored() && !InputFileSet.hasHiddenComponent(label.name())) {
        InputFile prefix = InputFile.of(label.name(), in.readNBytes(buffer.length));
        if (LogFileReader.hasLogSignature(prefix)) {
          throw prefix.createError(
              "this is a log, but its extension is ."
                  + label.getExtension()
                  + ". Restore its original extension, or remove it from the upload.");
        }
      }
      for (int readCount = in.read(buffer); readCount >= 0; readCount = in.read(buffer)) {
        if (!label.isIgnored()) {
          reserveBytes(label.name(), readCount);
          byteCount += readCount;
          out.write(buffer, 0, readCount);
        }
      }
    } catch (IOException | RuntimeException e) {
      deleteUpload(new Upload(label, storedPath, byteCount));
      throw e;
    }
    return new Upload(label, storedPath, byteCount);
  }

  /**
   * Registers a stored file or, for a zip, its extracted entries, atomically.
   *
   * @param isSoleUpload whether the user uploaded no other file with it
   */
  void registerOrExtract(Upload upload, boolean isSoleUpload, Confirmations confirmations)
      throws IOException {
    UploadLabel label = upload.label();
    if (!label.isStoredAsZipEntry() || label.isIgnored() || !label.getExtension().equals("zip")) {
      registerAll(List.of(upload), isSoleUpload, confirmations);
      return;
    }
    String storedPath = upload.storedPath().toString();
    String entryPrefix = label.name().substring(0, label.name().length() - ".zip".length());
    List<Upload> entries = new ArrayList<>();
    try (InputFileSet zip =
        InputFileSet.of(List.of(upload.storedPath()), Map.of(), LogFileReader::hasLogSignature)) {
      List<InputFile> sources = new ArrayList<>(zip.getFiles());
      zip.getIgnoredNames().forEach(name -> sources.add(InputFile.of(name, "")));
      requireFileCount(label.name(), listUploads().size() + sources.size());
      for (InputFile source : sources) {
        if (source.getName().equals(storedPath)) {
          throw source.createError(
              "this is not a zip archive. Recreate the zip, or upload the directory.");
        }
        String name = entryPrefix + source.getName().substring(storedPath.length());
        try (InputStream in = source.openStream()) {
          entries.add(storeFile(new UploadLabel(name, label.role(), ""), in));
        } catch (ZipException | EOFException e) {
          throw source.createReadError(e);
        }
      }
      List<Upload> allEntries = List.copyOf(entries);
      entries.clear();
      registerAll(allEntries, /* isSoleUpload= */ false, confirmations);
    } catch (InputException e) {
      throw new InputException(String.valueOf(e.getMessage()).replace(storedPath, label.name()), e);
    } finally {
      entries.forEach(this::deleteUpload);
      deleteUpload(upload);
    }
  }

  /** Registers {@code storedUploads} without extraction, or deletes all of them on failure. */
  private synchronized void registerAll(
      List<Upload> storedUploads, boolean isSoleUpload, Confirmations confirmations)
      throws IOException {
    List<Upload> labelledUploads = new ArrayList<>();
    try {
      boolean hasDesign = false;
      for (Upload upload : storedUploads) {
        boolean isDesign = !hasDesign && isNamedAsDesign(upload.label());
        hasDesign |= isDesign;
        Upload labelled =
            isDesign ? withDesignRole(upload) : isSoleUpload ? withExistingName(upload) : upload;
        confirmReplacement(labelled, isSoleUpload || !isDesign, confirmations);
        labelledUploads.add(labelled);
      }
      validateUploads(labelledUploads, uploadsByKey.size());
    } catch (IOException | RuntimeException e) {
      storedUploads.forEach(this::deleteUpload);
      throw e;
    }
    labelledUploads.forEach(this::putUpload);
  }

  /** Replaces the registered uploads. On failure, the caller must delete {@code storedUploads}. */
  synchronized void replaceAll(List<Upload> storedUploads) throws IOException {
    validateUploads(storedUploads, 0);
    removeMatching(_ -> true);
    storedUploads.forEach(this::putUpload);
  }

  private void validateUploads(List<Upload> storedUploads, int retainedCount) throws IOException {
    Map<List<String>, Upload> pendingByKey = new HashMap<>();
    for (Upload upload : storedUploads) {
      Upload previous = pendingByKey.put(upload.label().getUniqueKey(), upload);
      if (previous != null && !hasSameContent(previous, upload)) {
        throw new InputException(
            upload.label().name() + ": the zip has a different file with this name. Rename one.");
      }
      requireFileCount(upload.label().name(), retainedCount + pendingByKey.size());
    }
  }

  /** Whether a data file is a table named design, or has the name of the current design. */
  private boolean isNamedAsDesign(UploadLabel label) {
    String baseName = label.getOriginalBaseName();
    return label.isData()
        && TABLE_EXTENSIONS.contains(label.getExtension())
        && (baseName.equalsIgnoreCase(DESIGN_ROLE)
            || findDesign()
                .map(Upload::label)
                .filter(design -> design.getOriginalBaseName().equalsIgnoreCase(baseName))
                .filter(design ->
                    design.isEditedDesign() || design.getExtension().equals(label.getExtension()))
                .isPresent());
  }

  /** A corrected file arrives without the directory in which its earlier version came. */
  private Upload withExistingName(Upload upload) {
    UploadLabel label = upload.label();
    List<UploadLabel> matches =
        uploadsByKey.values().stream()
            .map(Upload::label)
            .filter(other -> other.role().equals(label.role()) && other.isStoredAsZipEntry())
            .filter(other -> other.getFileName().equals(label.name()))
            .toList();
    return matches.size() == 1 && matches.getFirst().isIgnored() == label.isIgnored()
        ? new Upload(matches.getFirst(), upload.storedPath(), upload.byteCount())
        : upload;
  }

  /**
   * Conditions often reuse file names, so a log must not silently replace one with different
   * content.
   *
   * @param isExplicit false if {@code upload} is a design that came among other files
   */
  private void confirmReplacement(Upload upload, boolean isExplicit, Confirmations confirmations)
      throws IOException {
    Upload existing = uploadsByKey.get(upload.label().getUniqueKey());
    if (existing == null || hasSameContent(existing, upload)) {
      return;
    }
    String name = upload.label().name();
    if (upload.label().isStoredAsZipEntry()) {
      confirmations.requireAccepted(
          Confirmations.Loss.FILE,
          name
              + ": a different file with this name is already uploaded. Replace it, and any others of this upload? To use both, upload them in directories with different names.");
    } else if (existing.label().isEditedDesign()) {
      confirmations.requireAccepted(
          Confirmations.Loss.DESIGN, name + " will replace your edits of the grid.");
    } else if (!isExplicit && !existing.label().name().equals(name)) {
      confirmations.requireAccepted(
          Confirmations.Loss.DESIGN,
          "%s will replace the design %s.".formatted(name, existing.label().name()));
    }
  }

  /** Changes the role of the upload with this {@code id} from data to design. */
  synchronized void useAsDesign(String id, Confirmations confirmations) throws IOException {
    for (Upload upload : listUploads()) {
      if (upload.getId().equals(id)) {
        confirmReplacement(withDesignRole(upload), /* isExplicit= */ true, confirmations);
        uploadsByKey.remove(upload.label().getUniqueKey());
        putUpload(withDesignRole(upload));
      }
    }
  }

  /** Replaces the design with {@code grid}. */
  synchronized void storeEditedDesign(DesignGrid grid) throws IOException {
    String baseName =
        findDesign().map(design -> design.label().getOriginalBaseName()).orElse(DESIGN_ROLE);
    Path file = tempDirectory.allocatePath();
    try {
      grid.writeDesign(file);
      try (InputStream in = Files.newInputStream(file)) {
        putUpload(storeFile(new UploadLabel(baseName + EDITED_SUFFIX, DESIGN_ROLE, ""), in));
      }
    } finally {
      AtomicOutput.deleteRecursively(file);
    }
  }

  synchronized Optional<Upload> findDesign() {
    return Optional.ofNullable(uploadsByKey.get(List.of(DESIGN_ROLE, "")));
  }

  synchronized void removeMatching(Predicate<Upload> filter) {
    for (Upload upload : listUploads()) {
      if (filter.test(upload)) {
        uploadsByKey.remove(upload.label().getUniqueKey());
        deleteUpload(upload);
      }
    }
  }

  synchronized void deleteUpload(Upload upload) {
    totalBytes -= upload.byteCount();
    AtomicOutput.deleteRecursively(upload.storedPath());
  }

  private static boolean hasSameContent(Upload first, Upload second) throws IOException {
    return Files.mismatch(first.storedPath(), second.storedPath()) < 0;
  }

  private static Upload withDesignRole(Upload upload) {
    return new Upload(
        new UploadLabel(upload.label().name(), DESIGN_ROLE, ""),
        upload.storedPath(),
        upload.byteCount());
  }

  private void putUpload(Upload upload) {
    Upload replaced = uploadsByKey.put(upload.label().getUniqueKey(), upload);
    if (replaced != null) {
      deleteUpload(replaced);
    }
  }

  private synchronized void reserveBytes(String name, int byteCount) {
    requireCapacity(name, byteCount);
    totalBytes += byteCount;
  }

  void requireFileCount(String name, int totalFileCount) {
    if (totalFileCount > limits.maxFileCount()) {
      throw createLimitException(
          name, String.format(Locale.ROOT, "%,d files", limits.maxFileCount()));
    }
  }

  private static HttpStatusException createLimitException(String name, String limit) {
    return new HttpStatusException(
        HttpStatusException.CONTENT_TOO_LARGE,
        name
            + ": this file would exceed the total upload limit of "
            + limit
            + ". Upload only the files of this study.");
  }
}
