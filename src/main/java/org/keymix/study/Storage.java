package org.keymix.study;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.keymix.io.AtomicOutput;
import org.keymix.io.Json;
import org.keymix.io.StoredFormat;
import org.keymix.run.InputException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Stores results in their output directory, so that later commands need not sample again. */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class Storage {
  /**
   * The path of the saved results, relative to the output directory.
   *
   * @hidden
   */
  public static final String RESULTS_FILE = "saved/results.json";

  /** Append a migration whenever a record in {@link StoredResults} changes. */
  private static final StoredFormat FORMAT = new StoredFormat(Storage::migrateToVersion2);

  /**
   * The serialised form. Settings and hashes are stored as the text of the study file.
   *
   * @param tables the output files that cannot be regenerated from the results
   * @hidden
   */
  public record StoredResults(
      int format,
      String version,
      String studyFile,
      boolean complete,
      List<Provenance.Log> logs,
      List<String> skipped,
      int passedOver,
      List<Analysis> analyses,
      List<Score> textMeasures,
      List<Score> classicMeasures,
      List<String> notes,
      List<String> tables) {

    public Results toResults(Path directory) {
      StudyFile study =
          StudyFileReader.parseStudyFile(directory.resolve(StudyFile.FILE_NAME), studyFile);
      Provenance sources = new Provenance(study.files(), logs, skipped, passedOver);
      return new Results(
          version,
          study.settings(),
          complete ? RunMode.ANALYSE : RunMode.FIT,
          sources,
          analyses,
          textMeasures,
          classicMeasures,
          notes);
    }
  }

  private Storage() {}

  private static void migrateToVersion2(ObjectNode root) {
    for (String modelPath : List.of("analyses/models", "analyses/truncatedCheck/refit")) {
      StoredFormat.Migration.addKey(modelPath + "/spec", "covariates", "[]").migrateTree(root);
      StoredFormat.Migration.addKey(modelPath + "/components", "fast", "\"\"").migrateTree(root);
      StoredFormat.Migration.addKey(modelPath + "/effects", "gradients", "null").migrateTree(root);
      StoredFormat.Migration.addKey(modelPath, "predictions", "[]").migrateTree(root);
      StoredFormat.Migration.addKey(modelPath, "missingSlopes", "[]").migrateTree(root);
      StoredFormat.Migration.addKey(
              modelPath, "writers", "{\"participants\": [], \"traits\": [], \"outcomes\": []}")
          .migrateTree(root);
    }
    for (String contrastPath :
        List.of(
            "analyses/models/contrasts/rows",
            "analyses/truncatedCheck/refit/contrasts/rows",
            "analyses/truncatedCheck/changed/leading",
            "analyses/truncatedCheck/changed/refit")) {
      StoredFormat.Migration.addKey(contrastPath, "bf10Typical", "null").migrateTree(root);
      StoredFormat.Migration.addKey(contrastPath, "response", "null").migrateTree(root);
    }
    StoredFormat.Migration.addKey("analyses/comparison", "paretoKThreshold", "0.7")
        .migrateTree(root);
    StoredFormat.Migration.addKey("analyses/comparison", "seDiffNext", "\"NaN\"").migrateTree(root);
    StoredFormat.Migration.addKey("analyses", "untruncatedComparison", "null").migrateTree(root);
  }

  /**
   * Reads the results that analyse or fit stored in {@code directory}, without checking the inputs.
   */
  public static Results read(Path directory) {
    return loadStoredResults(directory).toResults(directory);
  }

  /**
   * Reads the saved results in {@code directory} in their serialised form.
   *
   * @hidden
   */
  public static StoredResults loadStoredResults(Path directory) {
    AtomicOutput.requireCompleteOutput(directory);
    Path file = directory.resolve(RESULTS_FILE);
    if (!Files.isRegularFile(file)) {
      throw new InputException(
          "%s contains no finished analysis: %s is missing. Give the --out directory of keymix analyse or keymix fit."
              .formatted(directory, RESULTS_FILE));
    }
    try (InputStream in = Files.newInputStream(file)) {
      return FORMAT.readRecord(file, Json.JsonRecordReader.parseTree(in), StoredResults.class);
    } catch (IOException | JacksonException e) {
      throw new InputException(
          "%s is damaged. Regenerate it with: keymix analyse %s --out DIR"
              .formatted(file, directory.resolve(StudyFile.FILE_NAME)),
          e);
    }
  }

  /**
   * Writes {@code results} in their serialised form.
   *
   * @hidden
   */
  public static void writeResults(
      Results results, String studyFile, List<String> tables, Path directory) throws IOException {
    Provenance sources = results.sources();
    StoredResults stored =
        new StoredResults(
            FORMAT.getCurrentVersion(),
            results.version(),
            studyFile,
            results.complete(),
            sources.logs(),
            sources.skipped(),
            sources.passedOver(),
            results.analyses(),
            results.textMeasures(),
            results.classicMeasures(),
            results.notes(),
            tables);
    Files.createDirectories(directory.resolve(RESULTS_FILE).getParent());
    try (OutputStream out = Files.newOutputStream(directory.resolve(RESULTS_FILE))) {
      Json.JsonRecordWriter.writeRecord(stored, out);
    }
  }
}
