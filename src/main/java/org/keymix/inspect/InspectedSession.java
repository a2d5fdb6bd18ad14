package org.keymix.inspect;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.writing.ActionSequence;
import org.keymix.writing.Session;
import org.keymix.writing.TransitionLocation;
import org.keymix.writing.replay.EditTrace;
import org.keymix.writing.replay.TransitionBuffer;

/**
 * The data of one page.
 *
 * @param modelSettings the settings of the fit, including both trimming limits
 */
record InspectedSession(
    Session session,
    EditTrace trace,
    TransitionBuffer transitions,
    List<PauseMark> marks,
    SessionEstimates estimates,
    Settings modelSettings) {

  /** Returns the time from the first action to the last, in ms. */
  double computeDuration() {
    return IntStream.range(0, session.actions().getActionCount())
        .mapToDouble(session.actions()::getTime)
        .max()
        .orElse(0);
  }

  long countProducedCharacters() {
    return IntStream.range(0, trace.getChangeCount())
        .mapToLong(index -> Math.max(0, trace.getLengthChange(index)))
        .sum();
  }

  long countTypedCharacters() {
    return IntStream.range(0, session.actions().getActionCount())
        .filter(index -> session.actions().getKind(index) == ActionSequence.ActionKind.TYPE)
        .count();
  }

  String getOtherPauseLabel() {
    return (estimates.isFitted() ? "Other pause" : "Pause") + " of 2 s or more";
  }

  long countHesitations() {
    return marks.stream().filter(PauseMark::isHesitation).count();
  }

  StyledText getConvergenceMarker() {
    return NoteMarker.UNCONVERGED.formatIf(!estimates.converged());
  }

  /** Returns the hesitation probability of {@code mark} with its markers, or why it has none. */
  String describeProbability(PauseMark mark) {
    if (!Double.isNaN(mark.probability())) {
      return mark.formatProbability()
          + getConvergenceMarker()
          + NoteMarker.SINGLE_COMPONENT.formatIf(
              estimates.cells().stream()
                  .anyMatch(values ->
                      values.weaklyIdentified()
                          && values.cell().levels().contains(mark.location().label)));
    }
    return "not modelled: " + describeExclusion(mark.edit(), mark.location(), mark.iki());
  }

  /** Counts the transitions without a probability, by reason. */
  Map<String, Integer> countUnmodelledTransitions() {
    Map<String, Integer> counts = new TreeMap<>();
    for (int row = 0; row < transitions.size; row++) {
      if (Double.isNaN(estimates.probabilities()[row])) {
        counts.merge(
            describeExclusion(
                transitions.edit[row], transitions.location[row], transitions.iki[row]),
            1,
            Integer::sum);
      }
    }
    return counts;
  }

  /** Names the first step of the data reduction that removes a transition. */
  private String describeExclusion(boolean edit, TransitionLocation location, double iki) {
    double minIki = modelSettings.get(Option.MIN_IKI);
    double maxIki = modelSettings.get(Option.MAX_IKI);
    if (edit) {
      return "before an edit";
    } else if (location == TransitionLocation.BEFORE_PARAGRAPH
        || location == TransitionLocation.OTHER) {
      return "at a paragraph start or other location";
    } else if (iki <= minIki) {
      return ApaFormat.formatExact(minIki) + " ms or less";
    } else if (iki >= maxIki) {
      return ApaFormat.formatExact(maxIki) + " ms or more";
    }
    return estimates.isFitted() ? "excluded by the study" : "no model fitted";
  }
}
