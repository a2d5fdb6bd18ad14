package org.keymix.study.fit;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.keymix.model.ModelSpec;
import org.keymix.model.design.Model;
import org.keymix.study.Analysis;
import org.keymix.study.Reduction;
import org.keymix.util.ListTransforms;

/**
 * An analysis that is ready for sampling. Its models are compiled, so its input is validated.
 *
 * @param outputPrefix the prefix of the per-row output files, which distinguishes them from those
 *     of the study's other task
 * @param models the leading model first
 * @param refit the variant of the leading model for the truncation check
 * @param identifierColumns the columns that identify a row in per-row output files
 */
public record AnalysisPlan(
    Analysis.Kind kind,
    String name,
    String outputPrefix,
    String response,
    @Nullable Reduction reduction,
    List<Model> models,
    @Nullable Model refit,
    List<String> contrasts,
    boolean loo,
    List<String> identifierColumns,
    WriterPlan writers,
    List<String> notes) {

  /** Creates a plan with one model of counts or text measures that keymix derived. */
  static AnalysisPlan forDerivedData(
      Analysis.Kind kind, String response, Model model, List<String> notes) {
    return new AnalysisPlan(
        kind,
        model.getSpec().name(),
        "",
        response,
        null,
        List.of(model),
        null,
        List.of(),
        false,
        List.of(),
        WriterPlan.EMPTY,
        notes);
  }

  public Model getLeadingModel() {
    return models.getFirst();
  }

  public List<Model> getAllModels() {
    return refit == null ? models : ListTransforms.appendElement(models, refit);
  }

  /** Returns the leading model's limits if it is truncated and another mixture is not. */
  public Optional<ModelSpec.Limits> findUnsharedTruncation() {
    return Optional.ofNullable(getLeadingModel().getSpec().truncation())
        .filter(_ ->
            models.stream()
                .map(Model::getSpec)
                .anyMatch(spec -> spec.preset().isMixture() && spec.truncation() == null));
  }

  /** Returns this plan with the models that satisfy {@code predicate}, which the first must. */
  public AnalysisPlan filterModels(Predicate<Model> predicate) {
    return new AnalysisPlan(
        kind,
        name,
        outputPrefix,
        response,
        reduction,
        models.stream().filter(predicate).toList(),
        refit != null && predicate.test(refit) ? refit : null,
        contrasts,
        loo,
        identifierColumns,
        writers,
        notes);
  }

  boolean hasIntervalResponse() {
    return kind == Analysis.Kind.DURATIONS || kind == Analysis.Kind.COPY_TASK;
  }
}
