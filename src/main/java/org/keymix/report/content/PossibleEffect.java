package org.keymix.report.content;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ResponseDifference;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** The largest effect within the 95% interval of a contrast, for a sentence against the effect. */
record PossibleEffect(String unit, double magnitude, String text) {
  /** Returns empty for results of format 1, which have no contrasts on the response scale. */
  static Optional<PossibleEffect> of(ModelView model, Contrast contrast) {
    ResponseDifference response = contrast.response();
    if (response == null) {
      return Optional.empty();
    }
    if (!model.getQuantity(contrast).equals(DisplayQuantity.SLOWDOWN)) {
      return Optional.of(
          new PossibleEffect(
              response.unit(),
              response.computeMaxMagnitude(),
              ModelView.formatMaxMagnitude(contrast, response)));
    }
    // The slowdown in ms also follows the fluent interval, so it does not bound an effect on delta.
    boolean isSlope = !contrast.covariate().isEmpty();
    Estimate estimate = isSlope ? SlopeExhibits.scalePerSd(model, contrast) : contrast.estimate();
    double percent = Math.ceil(100 * Math.expm1(Math.max(-estimate.lower(), estimate.upper())));
    String unit = isSlope ? "% of δ per SD" : "% in the ratio of hesitant to fluent intervals";
    return Optional.of(
        new PossibleEffect(unit, percent, ApaFormat.formatNumber(percent, 0) + unit));
  }

  /** Returns the largest effect of {@code contrasts} in each unit, joined by "or". */
  static String formatLargest(ModelView model, List<Contrast> contrasts) {
    List<PossibleEffect> effects =
        contrasts.stream().flatMap(contrast -> of(model, contrast).stream()).toList();
    return String.join(
        " or ",
        ListTransforms.groupBy(effects, PossibleEffect::unit).values().stream()
            .map(sameUnit ->
                Collections.max(sameUnit, Comparator.comparingDouble(PossibleEffect::magnitude))
                    .text)
            .toList());
  }
}
