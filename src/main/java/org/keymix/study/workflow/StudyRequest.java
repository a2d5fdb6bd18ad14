package org.keymix.study.workflow;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.keymix.io.AtomicOutput;
import org.keymix.io.InputFile;
import org.keymix.io.RealPaths;
import org.keymix.model.Preset;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.run.InputException;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.StudyFile;
import org.keymix.study.StudyFileReader;
import org.keymix.study.data.LogSettings;

/**
 * Settings in which a study file given as the input has been expanded to its contents.
 *
 * @param recordedHashes the input hashes in the study file
 * @param protectedFiles the study file, unless it is unmodified keymix output, which may be
 *     replaced
 * @param notes user-facing notes on the study file
 * @param acceptedFactors the study file's --by factors, if they may have many numeric levels
 */
public record StudyRequest(
    Settings settings,
    List<Provenance.File> recordedHashes,
    List<Path> protectedFiles,
    List<String> notes,
    List<String> acceptedFactors) {
  private static final int HEAD_BYTES = 4096;

  private static final Pattern INPUTS_KEY_PATTERN = Pattern.compile("(?m)^inputs? *= *[\\[\"']");

  /** Options in {@code requestedSettings} override those of the study file. */
  public static StudyRequest of(Settings requestedSettings) {
    if (requestedSettings.inputs().isEmpty()) {
      throw new InputException(
          "There is no input. Name a log, a table, a directory or a study file.");
    }
    for (Path input : requestedSettings.inputs()) {
      AtomicOutput.recoverInterruptedWrites(
          input.endsWith(StudyFile.FILE_NAME) ? input.toAbsolutePath().resolveSibling("") : input);
      Path file =
          Files.isRegularFile(input.resolve(Storage.RESULTS_FILE))
              ? input.resolve(StudyFile.FILE_NAME)
              : input;
      if (isStudyFile(file)) {
        if (requestedSettings.inputs().size() > 1) {
          throw new InputException(
              file
                  + " is a study file, which lists the inputs. Give it as the only input, and add the other inputs to its 'inputs' key.");
        }
        StudyFile studyFile = readStudyFile(file);
        if (!file.equals(input)) {
          requireNoInputFiles(input, studyFile);
        }
        Settings settings = studyFile.settings().overriddenBy(requestedSettings);
        Optional<String> implicitModel =
            studyFile
                .findImplicitModel()
                .filter(_ -> !requestedSettings.isSet(Option.MODEL))
                .map(Preset::label);
        return new StudyRequest(
            implicitModel.map(label -> settings.with(Option.MODEL, label)).orElse(settings),
            studyFile.files(),
            AtomicOutput.isUnmodifiedOutput(file) ? List.of() : List.of(file),
            implicitModel.map(StudyRequest::describeImplicitModel).stream().toList(),
            studyFile.hasAcceptedFactors() ? studyFile.settings().get(Option.BY) : List.of());
      }
    }
    return new StudyRequest(requestedSettings, List.of(), List.of(), List.of(), List.of());
  }

  private static String describeImplicitModel(String label) {
    return "The study file names no model and lacks the line format = 2, so it gives %s, as in keymix 0.1.0. Add that line for the current default, %s."
        .formatted(label, PresetCatalog.DEFAULT_PRESET.label());
  }

  /**
   * A data directory that was also used for output may have gained files since, so is ambiguous.
   */
  private static void requireNoInputFiles(Path directory, StudyFile studyFile) {
    Path resolvedDirectory = RealPaths.resolveRealPath(directory);
    if (studyFile.files().stream()
        .anyMatch(file -> resolvedDirectory.equals(Path.of(file.path()).getParent()))) {
      throw new InputException(
          "%s contains both data and a finished analysis. Name the data files, or %s to repeat that analysis."
              .formatted(directory, directory.resolve(StudyFile.FILE_NAME)));
    }
  }

  static StudyFile readStudyFile(Path file) {
    return StudyFileReader.parseStudyFile(file, LogSettings.readTextFile(file));
  }

  private static boolean isStudyFile(Path file) {
    InputFile source = InputFile.of(file);
    return Files.isRegularFile(file)
        && (source.getExtension().equals("toml")
            || INPUTS_KEY_PATTERN
                .matcher(new String(source.readPrefix(HEAD_BYTES), StandardCharsets.UTF_8))
                .find());
  }
}
