package org.keymix.study.workflow;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.keymix.io.AtomicOutput;
import org.keymix.io.RealPaths;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.run.InputException;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.StudyFile;
import org.keymix.study.TruncatedCheck;
import org.keymix.study.data.InputHashes;
import org.keymix.study.data.StudyInputs;
import org.keymix.study.export.DisplayOrder;
import org.keymix.table.Labels;
import org.keymix.util.ListTransforms;

/** Loads stored results, provided that the data and the study file are unchanged. */
public final class StoredStudyLoader {
  private StoredStudyLoader() {}

  static CompletedStudy loadStudy(Path directory, Settings overrides) {
    Storage.StoredResults stored = Storage.loadStoredResults(directory);
    Results results = stored.toResults(directory);
    Path file = directory.resolve(StudyFile.FILE_NAME);
    Workers workers = overrides.createWorkers();
    Settings current =
        requireUpToDate(directory, results, overrides.without(Option.LEVELS), workers);
    Settings settings =
        current.with(Option.BF_UNIT, current.overriddenBy(overrides).get(Option.BF_UNIT));
    settings = DisplayOrder.addRequestedOrder(settings, overrides, results);
    for (String contrast : overrides.get(Option.CONTRAST)) {
      settings = withContrast(settings, results, contrast);
    }

    Map<String, AtomicOutput.OutputContent> tables = new TreeMap<>();
    for (String name : stored.tables()) {
      Path storedFile = directory.resolve(name);
      if (Files.isRegularFile(storedFile)
          && storedFile
              .toAbsolutePath()
              .normalize()
              .startsWith(directory.toAbsolutePath().normalize())) {
        tables.put(name, path -> Files.copy(storedFile, path));
      }
    }
    List<Path> protectedFiles = AtomicOutput.isUnmodifiedOutput(file) ? List.of() : List.of(file);
    return new CompletedStudy(
        recomputeContrasts(results, settings, workers), tables, protectedFiles, workers, null);
  }

  /** Recomputes all contrasts from the stored draws, which adds the values that format 1 lacks. */
  static Results recomputeContrasts(Results results, Settings settings, Workers workers) {
    return results.withSettingsAndAnalyses(
        settings,
        results.analyses().stream()
            .map(analysis ->
                recomputeContrasts(
                    analysis,
                    results
                        .withSettingsAndAnalyses(settings, results.analyses())
                        .listCustomContrasts(analysis),
                    settings,
                    workers))
            .toList());
  }

  /**
   * Returns the current settings of the study file in {@code directory}. Throws an input error if
   * the fits are out of date.
   */
  public static Settings requireUpToDate(
      Path directory, Results results, Settings overrides, Workers workers) {
    Path file = directory.resolve(StudyFile.FILE_NAME);
    Settings current =
        Files.exists(file) ? StudyRequest.readStudyFile(file).settings() : results.settings();
    List<String> changes = findSettingChanges(results.settings(), current.overriddenBy(overrides));
    changes.addAll(findDataChanges(results, workers));
    if (!changes.isEmpty()) {
      throw new InputException(
          "The fits in %s are out of date: %s. Fit them again with: keymix %s %s --out DIR"
              .formatted(
                  directory, Labels.formatList(changes), results.mode().getCommandName(), file));
    }
    return current;
  }

  private static List<String> findSettingChanges(Settings recorded, Settings current) {
    List<String> changes = new ArrayList<>();
    if (!recorded.inputs().equals(current.inputs())) {
      changes.add("the setting inputs has changed");
    }
    for (Option<?> option : Option.all()) {
      if (!option.hasTrait(Option.Trait.DRAW_INDEPENDENT)
          && !(recorded.find(option).equals(current.find(option))
              && recorded
                  .resolveForCopyTask()
                  .find(option)
                  .equals(current.resolveForCopyTask().find(option)))) {
        changes.add("the setting " + option.name() + " has changed");
      }
    }
    return changes;
  }

  /** Results may be copied without their data, so a missing input does not count as a change. */
  private static List<String> findDataChanges(Results results, Workers workers) {
    List<Path> missingPaths =
        StudyInputs.listInputPaths(results.settings()).stream().filter(Files::notExists).toList();
    List<Provenance.File> recorded =
        results.sources().files().stream()
            .filter(file ->
                missingPaths.stream()
                    .map(RealPaths::resolveRealPath)
                    .noneMatch(Path.of(file.path())::startsWith))
            .toList();
    List<Path> existingPaths =
        StudyInputs.listInputPaths(results.settings()).stream().filter(Files::exists).toList();
    return InputHashes.describeChanges(recorded, InputHashes.hashFiles(existingPaths, workers));
  }

  /**
   * Adds {@code contrast} to the main analysis, or to the copy task if only that has its levels.
   */
  private static Settings withContrast(Settings settings, Results results, String contrast) {
    try {
      validateContrasts(results.main(), List.of(contrast));
      return appendContrast(settings, contrast);
    } catch (InputException mainAnalysisError) {
      for (Analysis analysis : results.analyses()) {
        if (analysis.kind() == Analysis.Kind.COPY_TASK
            && isContrastApplicable(analysis, contrast)) {
          return settings.withCopyTask(appendContrast(settings.getCopyTaskOverrides(), contrast));
        }
      }
      throw mainAnalysisError;
    }
  }

  private static boolean isContrastApplicable(Analysis analysis, String contrast) {
    try {
      validateContrasts(analysis, List.of(contrast));
      return true;
    } catch (InputException e) {
      return false;
    }
  }

  private static Settings appendContrast(Settings settings, String contrast) {
    return settings.with(
        Option.CONTRAST,
        ListTransforms.appendElement(settings.get(Option.CONTRAST), contrast).stream()
            .distinct()
            .toList());
  }

  private static void validateContrasts(Analysis analysis, List<String> customContrasts) {
    ContrastEstimator.validateCustomContrasts(
        analysis.leading().effects().stream().map(EffectDraws::effect).toList(),
        analysis.leading().spec().preset(),
        customContrasts);
  }

  private static Analysis recomputeContrasts(
      Analysis analysis, List<String> customContrasts, Settings settings, Workers workers) {
    validateContrasts(analysis, customContrasts);
    List<ModelResult> models =
        analysis.allModels().stream()
            .map(model -> {
              Contrasts contrasts =
                  ContrastEstimator.estimateContrasts(
                      model.effects(), model.spec().preset(), customContrasts, workers);
              return model.withContrasts(
                  analysis.kind() == Analysis.Kind.TEXT_MEASURE
                      ? contrasts.withoutMilliseconds()
                      : contrasts);
            })
            .toList();
    int comparedModelCount = analysis.models().size();
    return new Analysis(
        analysis.kind(),
        analysis.name(),
        analysis.response(),
        analysis.design(),
        analysis.reduction(),
        models.subList(0, comparedModelCount),
        analysis.comparison(),
        analysis.untruncatedComparison(),
        analysis.truncatedCheck() == null
            ? null
            : TruncatedCheck.of(
                models.getFirst(), models.get(comparedModelCount), settings.get(Option.BF_UNIT)),
        analysis.notes());
  }

  /** Reads the results, and rejects them if the data or the study file have changed since. */
  public static Results readUpToDate(Path directory, Workers workers) {
    Results results = Storage.read(directory);
    requireUpToDate(directory, results, Settings.of(), workers);
    return results;
  }
}
