package org.keymix.report.content;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.posterior.Contrast;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/**
 * Describes each natural spline as a whole. One of its terms cannot change without the others, so
 * its size means nothing, and evidence against it is not evidence against an effect.
 */
public final class SplineNarrator {
  private static final Pattern BASIS_TERM = Pattern.compile("(?:ns|poly)\\(([^:]*),\\d+\\)\\d+");

  private SplineNarrator() {}

  public static boolean isSplineTerm(Contrast contrast) {
    return contrast.covariate().startsWith("ns(")
        && BASIS_TERM.matcher(contrast.covariate()).matches();
  }

  /** Returns the covariate of {@code slope}; for a term of a spline or polynomial, its column. */
  public static String getCovariateName(Contrast slope) {
    Matcher matcher = BASIS_TERM.matcher(slope.covariate());
    return matcher.matches() ? matcher.group(1) : slope.covariate();
  }

  /** Returns one paragraph per spline. */
  public static List<StyledText> describeSplines(ModelView model) {
    List<Contrast> terms =
        model.getResult().contrasts().selectSlopesByLocation().stream()
            .filter(SplineNarrator::isSplineTerm)
            .toList();
    return ListTransforms.groupBy(terms, SplineNarrator::getCovariateName).values().stream()
        .map(sameSpline -> describeSpline(model, sameSpline))
        .toList();
  }

  private static StyledText describeSpline(ModelView model, List<Contrast> terms) {
    String covariate = getCovariateName(terms.getFirst());
    StyledText text = StyledText.EMPTY;
    List<String> unclaimedNouns = new ArrayList<>();
    for (List<Contrast> sameQuantity : ListTransforms.groupBy(terms, Contrast::quantity).values()) {
      String noun = model.getQuantity(sameQuantity.getFirst()).getEffectNounPhrase();
      List<Contrast> supportedLocations =
          ListTransforms.groupBy(
                  sameQuantity.stream()
                      .filter(term -> model.classifyEvidence(term).favoursEffect())
                      .toList(),
                  Contrast::within)
              .values()
              .stream()
              .map(List::getFirst)
              .toList();
      if (supportedLocations.isEmpty()) {
        unclaimedNouns.add(noun);
      } else {
        text =
            text.withSentence(
                "There was evidence that {} varied with {}{}.",
                noun,
                covariate,
                SlopeNarrator.formatLocations(model, supportedLocations));
      }
    }
    if (!unclaimedNouns.isEmpty()) {
      text =
          text.withSentence(
              "No effect of {} on {} is claimed{}.",
              covariate,
              StyledText.joinWithConjunction(unclaimedNouns, "or"),
              model.getConvergenceMarker());
    }
    return text.withSentence(
        "Only the separate terms of its spline were tested; the predicted values show the shape and size of the effect.");
  }
}
