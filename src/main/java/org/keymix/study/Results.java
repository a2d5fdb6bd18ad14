package org.keymix.study;

import java.util.List;
import java.util.Optional;

/**
 * The results of a study, as plain values from which every output is generated.
 *
 * @param version the keymix version that sampled the models
 * @param settings the resolved settings
 * @param analyses the main analysis first: the durations of the compositions if present, otherwise
 *     of the copy task
 * @param textMeasures one per text and measure; empty without texts
 * @param classicMeasures one per participant, condition and measure; may be empty
 * @param notes user-facing notes on the entire study
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record Results(
    String version,
    Settings settings,
    RunMode mode,
    Provenance sources,
    List<Analysis> analyses,
    List<Score> textMeasures,
    List<Score> classicMeasures,
    List<String> notes) {

  /**
   * Returns true for analyse; false for fit, which omits the results that only the report needs.
   */
  public boolean complete() {
    return mode == RunMode.ANALYSE;
  }

  public Analysis main() {
    return analyses.getFirst();
  }

  /** Returns every model of every analysis, including truncation refits. Model names are unique. */
  public List<ModelResult> models() {
    return analyses.stream().flatMap(analysis -> analysis.allModels().stream()).toList();
  }

  public Optional<ModelResult> model(String name) {
    return models().stream().filter(model -> model.name().equals(name)).findFirst();
  }

  public boolean converged() {
    return models().stream().allMatch(model -> model.convergence().converged());
  }

  /**
   * Returns a copy with {@code settings} and {@code analyses}.
   *
   * @hidden
   */
  public Results withSettingsAndAnalyses(Settings settings, List<Analysis> analyses) {
    return new Results(
        version, settings, mode, sources, analyses, textMeasures, classicMeasures, notes);
  }

  /**
   * Returns the values of --contrast that apply to {@code analysis}.
   *
   * @hidden
   */
  public List<String> listCustomContrasts(Analysis analysis) {
    boolean isCopyTask = analysis.kind() == Analysis.Kind.COPY_TASK;
    if (analysis.name().equals(main().name())) {
      return (isCopyTask ? settings.resolveForStandaloneCopyTask() : settings).get(Option.CONTRAST);
    }
    return isCopyTask ? settings.resolveForCopyTask().get(Option.CONTRAST) : List.of();
  }
}
