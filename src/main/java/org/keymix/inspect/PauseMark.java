package org.keymix.inspect;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.keymix.report.document.ApaFormat;
import org.keymix.writing.TransitionLocation;
import org.keymix.writing.replay.TransitionBuffer;

/**
 * A transition that the page shows: a hesitation, or another long interval.
 *
 * @param offset the UTF-16 offset in the final text; -1 if the characters on both sides were
 *     deleted
 * @param time the start, in ms from the session's first action
 * @param probability the hesitation probability; NaN if the transition was not modelled
 */
record PauseMark(
    int offset,
    double time,
    double iki,
    double probability,
    TransitionLocation location,
    boolean edit,
    boolean isHesitation) {
  static final double MIN_HESITATION_PROBABILITY = 0.5;

  /** The conventional pause threshold, from which an interval is shown whatever its probability. */
  static final double LONG_INTERVAL_MS = 2000;

  /** Returns the marks of a session in time order. */
  static List<PauseMark> selectMarks(TransitionBuffer transitions, SessionEstimates estimates) {
    double[] probabilities = estimates.probabilities();
    Map<TransitionLocation, Double> fluentIntervals = new EnumMap<>(TransitionLocation.class);
    List<PauseMark> marks = new ArrayList<>();
    for (int row = 0; row < transitions.size; row++) {
      // The slow component is the wider, so it can also dominate at the very shortest intervals.
      boolean isHesitation =
          probabilities[row] >= MIN_HESITATION_PROBABILITY
              && transitions.iki[row]
                  > fluentIntervals.computeIfAbsent(
                      transitions.location[row], estimates::findFluentInterval);
      if (isHesitation || transitions.iki[row] >= LONG_INTERVAL_MS) {
        marks.add(
            new PauseMark(
                transitions.alignment.getFinalOffset(row),
                transitions.time[row],
                transitions.iki[row],
                probabilities[row],
                transitions.location[row],
                transitions.edit[row],
                isHesitation));
      }
    }
    return marks;
  }

  String formatLength() {
    return ApaFormat.formatNumber(iki / 1000, iki < 1000 ? 2 : iki < 10_000 ? 1 : 0) + " s";
  }

  /** Formats a probability that is not NaN with two decimals, without implying certainty. */
  String formatProbability() {
    return probability >= 0.995
        ? "> .99"
        : probability < 0.005 ? "< .01" : ApaFormat.formatNumber(probability, 2).substring(1);
  }

  /** Formats {@code timeMs} as minutes and seconds, such as 12:05. */
  static String formatClockTime(double timeMs) {
    long seconds = (long) Math.max(0, timeMs / 1000);
    return seconds / 60 + (seconds % 60 < 10 ? ":0" : ":") + seconds % 60;
  }
}
