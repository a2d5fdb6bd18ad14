package org.keymix.study;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.logs.read.LogFileReader;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.InputException;
import org.keymix.run.Workers;

/**
 * The inputs and options of a study. Settings are immutable, and an invalid value is rejected when
 * it is set.
 *
 * <pre>{@code
 * Settings.of(Path.of("logs")).with(Option.BY, List.of("language")).set("min-iki", "30")
 * }</pre>
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class Settings {
  private final List<Path> inputs;
  private final Map<Option<?>, Object> values;
  private final Map<Option<?>, Object> copyTaskValues;
  private final Map<Path, List<InputFile>> namedFiles;

  private Settings(
      List<Path> inputs,
      Map<Option<?>, Object> values,
      Map<Option<?>, Object> copyTaskValues,
      Map<Path, List<InputFile>> namedFiles) {
    this.inputs = List.copyOf(inputs);
    this.values = values;
    this.copyTaskValues = copyTaskValues;
    this.namedFiles = namedFiles;
  }

  /**
   * Returns the default settings for {@code inputs}: logs, tables, directories or zips of them, or
   * a study file.
   */
  public static Settings of(Path... inputs) {
    return new Settings(List.of(inputs), Map.of(), Map.of(), Map.of());
  }

  public List<Path> inputs() {
    return inputs;
  }

  public Settings withInputs(List<Path> inputs) {
    return new Settings(inputs, values, copyTaskValues, namedFiles);
  }

  /**
   * Reads each path in {@code namedFiles} from the files it maps to, so that messages, reports and
   * the participant pattern use their names. The study file still records the path and its hash.
   *
   * @hidden
   */
  public Settings withNamedFiles(Map<Path, List<InputFile>> namedFiles) {
    return new Settings(inputs, values, copyTaskValues, Map.copyOf(namedFiles));
  }

  /**
   * Returns the named files of {@code path}, or else {@code path} itself, without expansion.
   *
   * @hidden
   */
  public List<InputFile> resolveFiles(Path path) {
    Charset charset = Charset.forName(get(Option.ENCODING));
    return namedFiles.getOrDefault(path, List.of(InputFile.of(path))).stream()
        .map(file -> file.withDefaultCharset(charset))
        .toList();
  }

  /**
   * Resolves the value of an option that takes a single file.
   *
   * @hidden
   */
  public InputFile resolveFile(Path path) {
    return resolveFiles(path).getFirst();
  }

  /**
   * Expands the directories, zips and named files in {@code paths}.
   *
   * @hidden
   */
  public InputFileSet openFiles(List<Path> paths) {
    InputFileSet files = InputFileSet.of(paths, namedFiles, LogFileReader::hasLogSignature);
    files.setDefaultCharset(Charset.forName(get(Option.ENCODING)));
    return files;
  }

  public <T> Settings with(Option<T> option, T value) {
    option.validateValue(Objects.requireNonNull(value));
    Map<Option<?>, Object> updatedValues = new HashMap<>(values);
    updatedValues.put(option, value instanceof List<?> list ? List.copyOf(list) : value);
    return new Settings(inputs, updatedValues, copyTaskValues, namedFiles);
  }

  /**
   * Returns these settings with {@code option} unset.
   *
   * @hidden
   */
  public Settings without(Option<?> option) {
    Map<Option<?>, Object> remaining = new HashMap<>(values);
    remaining.remove(option);
    return new Settings(inputs, remaining, copyTaskValues, namedFiles);
  }

  /** Sets the option {@code name} from {@code texts} in command-line syntax. */
  public Settings set(String name, String... texts) {
    return withParsedValue(Option.named(name), List.of(texts));
  }

  /** Sets the overrides for a copy task that is analysed together with compositions. */
  public Settings withCopyTask(Settings copyTaskSettings) {
    for (Option<?> option : Option.all()) {
      if (copyTaskSettings.isSet(option)
          && option.stage() != Option.Stage.REDUCTION
          && option.stage() != Option.Stage.MODEL) {
        throw new InputException(
            "%s applies to the entire study. Set it above [copy-task].".formatted(option.name()));
      }
    }
    return new Settings(inputs, values, copyTaskSettings.values, namedFiles);
  }

  /** Returns the value of {@code option} if set, otherwise its default, otherwise empty. */
  @SuppressWarnings("unchecked") // Values are only stored by with(Option<T>, T).
  public <T> Optional<T> find(Option<T> option) {
    return Optional.ofNullable(isSet(option) ? (T) values.get(option) : option.getDefaultValue());
  }

  /** Returns the value of an option that is set or has a default. */
  public <T> T get(Option<T> option) {
    return find(option).orElseThrow();
  }

  /**
   * Returns the settings that control the sampler.
   *
   * @hidden
   */
  public SamplerSettings getSampling() {
    return new SamplerSettings(
        get(Option.CHAINS), find(Option.DRAWS).orElse(null), get(Option.SEED));
  }

  /**
   * Creates workers with the --threads count, by default the number of available processors.
   *
   * @hidden
   */
  public Workers createWorkers() {
    return new Workers(find(Option.THREADS).orElse(Runtime.getRuntime().availableProcessors()));
  }

  /** Returns whether {@code option} was set explicitly. */
  public boolean isSet(Option<?> option) {
    return values.containsKey(option);
  }

  /** Returns these settings, with each value that is set in {@code overrides} replaced. */
  public Settings overriddenBy(Settings overrides) {
    return new Settings(
        inputs,
        mergeValues(values, overrides.values),
        mergeValues(copyTaskValues, overrides.copyTaskValues),
        namedFiles);
  }

  /**
   * Returns only the values that are set specifically for the copy task.
   *
   * @hidden
   */
  public Settings getCopyTaskOverrides() {
    return new Settings(List.of(), copyTaskValues, Map.of(), namedFiles);
  }

  /**
   * Returns the effective settings of a copy task that is analysed together with compositions.
   *
   * @hidden
   */
  public Settings resolveForCopyTask() {
    Map<Option<?>, Object> inherited = new HashMap<>(values);
    Option.listWithTrait(Option.Trait.COMPOSITION_ONLY).forEach(inherited::remove);
    return new Settings(inputs, mergeValues(inherited, copyTaskValues), Map.of(), namedFiles);
  }

  /**
   * Returns the effective settings of a copy task in a study without compositions.
   *
   * @hidden
   */
  public Settings resolveForStandaloneCopyTask() {
    return new Settings(inputs, mergeValues(values, copyTaskValues), Map.of(), namedFiles);
  }

  private <T> Settings withParsedValue(Option<T> option, List<String> texts) {
    return with(option, option.parseValue(texts));
  }

  private static Map<Option<?>, Object> mergeValues(
      Map<Option<?>, Object> first, Map<Option<?>, Object> second) {
    Map<Option<?>, Object> merged = new HashMap<>(first);
    merged.putAll(second);
    return merged;
  }
}
