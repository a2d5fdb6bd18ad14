package org.keymix.study;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.keymix.posterior.Comparison;

/**
 * One response variable, with its data and its models.
 *
 * @param name the name in the output, such as {@code durations}, {@code editing} or {@code
 *     text-words}
 * @param response the display name of the response, such as "Sentence length (words)"
 * @param reduction null if keymix derived the rows as counts or text measures
 * @param models the leading model, then the others in order of increasing complexity
 * @param comparison sorted by decreasing elpd; empty without LOO
 * @param untruncatedComparison null unless the robust mixture alone is truncated
 * @param notes user-facing notes on the data
 */
public record Analysis(
    Kind kind,
    String name,
    String response,
    Design design,
    @Nullable Reduction reduction,
    List<ModelResult> models,
    List<Comparison> comparison,
    @Nullable UntruncatedComparison untruncatedComparison,
    @Nullable TruncatedCheck truncatedCheck,
    List<String> notes) {

  /** The type of response. */
  public enum Kind {
    /** Intervals in compositions, or in any table without components. */
    DURATIONS,
    /** Intervals in a copy task, where the component factor replaces the location factor. */
    COPY_TASK,
    /** Negative binomial, over the factors, edit and location. */
    TRANSITION_COUNTS,
    /** The same counts, binomial out of the participant's total in the condition. */
    TRANSITION_SHARES,
    /** Binomial: the transitions that end in an edit. */
    EDITING,
    /** As EDITING, with within word and after word pooled, as edits cannot be assigned reliably. */
    EDITING_POOLED,
    /** One measure of the final texts. The cell quantity is {@code count} or {@code median}. */
    TEXT_MEASURE,
    /** A count model of a user-supplied table. */
    OWN_COUNTS
  }

  public ModelResult leading() {
    return models.getFirst();
  }

  /** Returns {@code models}, followed by the refit of the truncation check, if any. */
  public List<ModelResult> allModels() {
    List<ModelResult> all = new ArrayList<>(models);
    if (truncatedCheck != null) {
      all.add(truncatedCheck.refit());
    }
    return all;
  }

  /** Returns the row of {@code comparison} after {@code row}; empty for the last. */
  public Optional<Comparison> findNextModel(Comparison row) {
    return comparison.stream().skip(comparison.indexOf(row) + 1L).findFirst();
  }
}
