package org.keymix.writing.measures;

import java.util.ArrayList;
import java.util.List;
import org.keymix.writing.ActionSequence;
import org.keymix.writing.ActionSequence.ActionKind;
import org.keymix.writing.Revision;
import org.keymix.writing.Session;

/**
 * Pause rates, bursts and fluency, stored as sums so that a participant's sessions can be pooled.
 */
final class ClassicMeasures {
  private static final int[] PAUSE_THRESHOLDS_MS = {200, 500, 1000, 2000};
  private static final int BURST_PAUSE_THRESHOLD_MS = 2000;

  private enum ClassicStatistic {
    MILLISECONDS,
    TYPED_CHARACTERS,
    P_BURSTS,
    P_CHARACTERS,
    R_BURSTS,
    R_CHARACTERS,
    OPEN_BURSTS,
    PRODUCT_CHARACTERS,
    PROCESS_CHARACTERS,
    REVISIONS,
    WORD_REVISIONS,
    SENTENCE_REVISIONS,
    EARLIER_REVISIONS,
    APPROXIMATE_SESSIONS
  }

  private final double[] sums = new double[ClassicStatistic.values().length];
  private final double[] pauseCounts = new double[PAUSE_THRESHOLDS_MS.length];
  private final String unreliableReason;

  private ClassicMeasures(String unreliableReason) {
    this.unreliableReason = unreliableReason;
  }

  /**
   * Computes the sums for one session.
   *
   * @param text the final text
   * @param unreliableReason why {@code text} may differ from the writer's text, or empty
   */
  static ClassicMeasures of(Session session, String text, String unreliableReason) {
    ActionSequence actions = session.actions();
    long netAdded = 0;
    // A final-text file gives the product, but not what an unrecorded paste added to the process.
    ClassicMeasures measures =
        new ClassicMeasures(
            unreliableReason.isEmpty() && !session.complete()
                ? "the log does not record all that was added to the text"
                : unreliableReason);
    int burstLength = 0;
    for (int i = 0; i < actions.getActionCount(); i++) {
      ActionKind kind = actions.getKind(i);
      boolean crossesBreak =
          i == 0 || kind == ActionKind.BREAK || actions.getKind(i - 1) == ActionKind.BREAK;
      double intervalMs =
          crossesBreak ? 0 : Math.max(0, actions.getTime(i) - actions.getTime(i - 1));
      measures.addInterval(intervalMs);
      if (burstLength > 0 && measures.tryEndBurst(burstLength, kind, intervalMs)) {
        burstLength = 0;
      }
      burstLength += kind == ActionKind.TYPE ? 1 : 0;
      measures.addToSum(ClassicStatistic.TYPED_CHARACTERS, kind == ActionKind.TYPE ? 1 : 0);
      measures.addToSum(ClassicStatistic.PROCESS_CHARACTERS, actions.getAddedCount(i));
      netAdded += actions.getAddedCount(i) - actions.getRemovedCount(i);
    }
    measures.addToSum(ClassicStatistic.APPROXIMATE_SESSIONS, session.faithful() ? 0 : 1);
    measures.addToSum(ClassicStatistic.REVISIONS, actions.getRevisions().size());
    for (Revision revision : actions.getRevisions()) {
      switch (revision.scope()) {
        case WORD -> measures.addToSum(ClassicStatistic.WORD_REVISIONS, 1);
        case SENTENCE -> measures.addToSum(ClassicStatistic.SENTENCE_REVISIONS, 1);
        case EARLIER -> measures.addToSum(ClassicStatistic.EARLIER_REVISIONS, 1);
        case UNKNOWN -> {}
      }
    }
    if (session.faithful()) {
      // Initial text is part of the product, so it also counts towards the process.
      measures.addToSum(
          ClassicStatistic.PROCESS_CHARACTERS,
          (double) Math.max(0, countCodePoints(session.text()) - netAdded));
    }
    measures.addToSum(ClassicStatistic.OPEN_BURSTS, burstLength > 0 ? 1 : 0);
    measures.addToSum(ClassicStatistic.PRODUCT_CHARACTERS, countCodePoints(text));
    if (measures.unreliableReason.isEmpty()
        && measures.getSum(ClassicStatistic.PRODUCT_CHARACTERS)
            > measures.getSum(ClassicStatistic.PROCESS_CHARACTERS)) {
      return new ClassicMeasures("the text is longer than all that the log adds to it")
          .poolWith(measures);
    }
    return measures;
  }

  private static int countCodePoints(String text) {
    return text.codePointCount(0, text.length());
  }

  private void addInterval(double intervalMs) {
    addToSum(ClassicStatistic.MILLISECONDS, intervalMs);
    for (int i = 0; i < pauseCounts.length; i++) {
      pauseCounts[i] += intervalMs >= PAUSE_THRESHOLDS_MS[i] ? 1 : 0;
    }
  }

  /**
   * Counts the burst and returns true if {@code nextKind}, or the pause before it, ends the burst.
   */
  private boolean tryEndBurst(int characterCount, ActionKind nextKind, double intervalMs) {
    if (nextKind == ActionKind.BREAK) {
      addToSum(ClassicStatistic.OPEN_BURSTS, 1);
    } else if (intervalMs >= BURST_PAUSE_THRESHOLD_MS) {
      addToSum(ClassicStatistic.P_BURSTS, 1);
      addToSum(ClassicStatistic.P_CHARACTERS, characterCount);
    } else if (nextKind == ActionKind.TYPE || nextKind == ActionKind.COMMAND) {
      return false;
    } else {
      addToSum(ClassicStatistic.R_BURSTS, 1);
      addToSum(ClassicStatistic.R_CHARACTERS, characterCount);
    }
    return true;
  }

  /** Pools two sessions, each weighted by its time, bursts or characters. */
  ClassicMeasures poolWith(ClassicMeasures other) {
    ClassicMeasures pooled =
        new ClassicMeasures(unreliableReason.isEmpty() ? other.unreliableReason : unreliableReason);
    for (int i = 0; i < sums.length; i++) {
      pooled.sums[i] = sums[i] + other.sums[i];
    }
    for (int i = 0; i < pauseCounts.length; i++) {
      pooled.pauseCounts[i] = pauseCounts[i] + other.pauseCounts[i];
    }
    return pooled;
  }

  /** Returns the same list of measures for every participant, each with a value or a reason. */
  List<MeasureValue> computeValues() {
    double minutes = getSum(ClassicStatistic.MILLISECONDS) / 60_000;
    String rateUndefinedReason = minutes > 0 ? "" : "the log has no interval";
    List<MeasureValue> values = new ArrayList<>();
    values.add(new MeasureValue("minutes", "Writing time (minutes)", minutes, ""));
    values.add(
        MeasureValue.ofUnlessUndefined(
            rateUndefinedReason,
            "characters_per_minute",
            "Characters per minute",
            getSum(ClassicStatistic.TYPED_CHARACTERS) / minutes));
    for (int i = 0; i < pauseCounts.length; i++) {
      String label = "Pauses of " + PAUSE_THRESHOLDS_MS[i] + " ms or more per minute";
      values.add(
          MeasureValue.ofUnlessUndefined(
              rateUndefinedReason,
              "pause_rate_" + PAUSE_THRESHOLDS_MS[i],
              label,
              pauseCounts[i] / minutes));
    }
    values.addAll(
        computeBurstValues(
            "p", "P", getSum(ClassicStatistic.P_BURSTS), getSum(ClassicStatistic.P_CHARACTERS)));
    values.addAll(
        computeBurstValues(
            "r", "R", getSum(ClassicStatistic.R_BURSTS), getSum(ClassicStatistic.R_CHARACTERS)));
    values.add(
        new MeasureValue(
            "open_bursts",
            "Bursts cut off by a break or the end",
            getSum(ClassicStatistic.OPEN_BURSTS),
            ""));
    String ratioUndefinedReason =
        unreliableReason.isEmpty() && getSum(ClassicStatistic.PROCESS_CHARACTERS) == 0
            ? "nothing was written"
            : unreliableReason;
    values.add(
        MeasureValue.ofUnlessUndefined(
            ratioUndefinedReason,
            "product_process_ratio",
            "Product/process ratio",
            getSum(ClassicStatistic.PRODUCT_CHARACTERS)
                / getSum(ClassicStatistic.PROCESS_CHARACTERS)));
    String scopeUndefinedReason =
        getSum(ClassicStatistic.APPROXIMATE_SESSIONS) > 0
            ? "the log does not locate every revision"
            : "";
    values.add(computeRevisionRate("", "", ClassicStatistic.REVISIONS, ""));
    values.add(
        computeRevisionRate("_word", " within the word", ClassicStatistic.WORD_REVISIONS, ""));
    values.add(
        computeRevisionRate(
            "_sentence",
            " within the sentence",
            ClassicStatistic.SENTENCE_REVISIONS,
            scopeUndefinedReason));
    values.add(
        computeRevisionRate(
            "_earlier",
            " of earlier text",
            ClassicStatistic.EARLIER_REVISIONS,
            scopeUndefinedReason));
    return values;
  }

  private MeasureValue computeRevisionRate(
      String nameSuffix, String scopeLabel, ClassicStatistic count, String undefinedReason) {
    return MeasureValue.ofUnlessUndefined(
        undefinedReason,
        "revision_rate" + nameSuffix,
        "Revisions" + scopeLabel + " per 100 characters",
        100 * getSum(count) / getSum(ClassicStatistic.TYPED_CHARACTERS));
  }

  private static List<MeasureValue> computeBurstValues(
      String name, String label, double burstCount, double characterCount) {
    return List.of(
        new MeasureValue(name + "_bursts", label + "-bursts", burstCount, ""),
        MeasureValue.ofUnlessUndefined(
            burstCount > 0 ? "" : "there is no " + label + "-burst",
            name + "_burst_length",
            label + "-burst length (characters)",
            characterCount / burstCount));
  }

  @SuppressWarnings("EnumOrdinal") // The array is indexed only by ordinal.
  private void addToSum(ClassicStatistic statistic, double amount) {
    sums[statistic.ordinal()] += amount;
  }

  @SuppressWarnings("EnumOrdinal")
  private double getSum(ClassicStatistic statistic) {
    return sums[statistic.ordinal()];
  }
}
