package org.keymix.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Evidence;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/**
 * Builds the paragraphs on a model's slopes by location, worded according to their {@link
 * Evidence}.
 */
public final class SlopeNarrator {
  /** A basis column or a product of covariates, whose sign is not a direction of change. */
  private static final Pattern COMPOSITE_TERM = Pattern.compile("(poly|ns)\\(.*|.*:.*");

  private final ModelView model;

  private SlopeNarrator(ModelView model) {
    this.model = model;
  }

  /**
   * Returns one paragraph per covariate and quantity. If {@code brief}, the numbers are detail
   * text.
   */
  public static List<StyledText> describeSlopes(ModelView model, boolean brief) {
    SlopeNarrator narrator = new SlopeNarrator(model);
    List<Contrast> slopes =
        model.getResult().contrasts().selectSlopesByLocation().stream()
            .filter(slope -> !SplineNarrator.isSplineTerm(slope))
            .toList();
    return ListTransforms.concatLists(
        SlopeExhibits.groupByCovariateAndQuantity(slopes).stream()
            .map(sameParameter -> narrator.describeParameter(sameParameter, brief))
            .toList(),
        SplineNarrator.describeSplines(model));
  }

  /** Returns the methods sentence on covariates; empty if {@code model} has none. */
  public static StyledText describeMethod(ModelView model) {
    List<StyledText> covariates =
        ListTransforms.groupBy(model.getContrasts(Contrast.Kind.SLOPE), Contrast::covariate)
            .values()
            .stream()
            .map(slopes ->
                StyledText.of(
                    "{} (*SD* = {})",
                    slopes.getFirst().covariate(),
                    SlopeExhibits.formatCovariateSd(model, slopes.getFirst())))
            .toList();
    return covariates.isEmpty()
        ? StyledText.EMPTY
        : StyledText.of(
            "Covariates were centred at their means over the fitted rows, and the priors of their slopes are per *SD*: {}.",
            StyledText.joinWithConjunction(covariates));
  }

  private StyledText describeParameter(List<Contrast> slopes, boolean brief) {
    Contrast first = slopes.getFirst();
    StyledText text =
        StyledText.of(
            "**{} and {}.**", model.getQuantity(first).getEffectName(), first.covariate());
    List<Contrast> supportedFirst =
        slopes.stream()
            .sorted(Comparator.comparing(slope -> !model.classifyEvidence(slope).excludesZero()))
            .toList();
    for (List<Contrast> sameConclusion :
        ListTransforms.groupBy(supportedFirst, this::formatConclusion).values()) {
      text =
          text.withSentence(
              "{}{}{}.",
              formatConclusion(sameConclusion.getFirst()),
              formatLocations(model, sameConclusion),
              formatRemainingEffect(sameConclusion));
    }
    text = text.withSentence("{}", describeInteractions(first.parameter()));
    List<StyledText> estimates = slopes.stream().map(this::formatEstimates).toList();
    String sd = SlopeExhibits.formatCovariateSd(model, first);
    return brief
        ? text.withDetail(
            StyledText.of("*SD* = {} · {}", sd, StyledText.joinNonEmpty(" · ", estimates)))
        : text.withSentence(
            "With an *SD* of {}, the {}: {}.",
            sd,
            slopes.size() == 1 ? "slope was" : "slopes were",
            StyledText.joinNonEmpty("; ", estimates));
  }

  /** Returns a clause such as "the fluent interval rose with age". */
  public static String describeChange(String noun, Contrast slope) {
    String verb =
        isCompositeTerm(slope)
            ? " varied with the term "
            : slope.estimate().mean() > 0 ? " rose with " : " fell with ";
    return noun + verb + slope.covariate();
  }

  public static boolean isCompositeTerm(Contrast slope) {
    return COMPOSITE_TERM.matcher(slope.covariate()).matches();
  }

  private String formatConclusion(Contrast slope) {
    Evidence evidence = model.classifyEvidence(slope);
    String noun = model.getQuantity(slope).getEffectNounPhrase();
    String change = describeChange(noun, slope);
    if (evidence == Evidence.NOT_ASSESSED) {
      return "For lack of a by-writer slope, no claim is made about the slope";
    }
    if (evidence == Evidence.STRONG) {
      return DisplayNames.capitaliseFirst(change);
    }
    if (evidence.excludesZero()) {
      return (evidence.favoursEffect()
              ? "There was moderate evidence that "
              : "Only the interval suggests that ")
          + change;
    }
    return evidence.favoursNull()
        ? "There was evidence against a slope"
        : "The evidence was inconclusive about a slope";
  }

  static StyledText formatLocations(ModelView model, List<Contrast> slopes) {
    if (slopes.getFirst().within().isEmpty()) {
      return model.getMarkers(slopes.getFirst());
    }
    return StyledText.of(
        " {}",
        StyledText.joinWithConjunction(
            slopes.stream()
                .map(slope ->
                    StyledText.concatParts(
                        DisplayNames.formatLevelPhrase(
                            slope.withinFactors().getFirst(), slope.within()),
                        model.getMarkers(slope)))
                .toList()));
  }

  /** States the largest effect within the intervals, after a conclusion against a slope. */
  private String formatRemainingEffect(List<Contrast> slopes) {
    return model.classifyEvidence(slopes.getFirst()).favoursNull()
        ? ContrastSentenceBuilder.describePossibleEffect(model, slopes)
        : "";
  }

  /** Names the factors that are averaged over, and those on which the slope depends. */
  private StyledText describeInteractions(String parameter) {
    List<StyledText> sentences = new ArrayList<>();
    List<Contrast> differences =
        new ArrayList<>(model.getContrasts(Contrast.Kind.MAIN, Contrast.Kind.INTERACTION));
    differences.removeIf(contrast -> !contrast.parameter().equals(parameter));
    List<Contrast> supported =
        differences.stream().filter(c -> model.classifyEvidence(c).favoursEffect()).toList();
    List<String> conditionFactors =
        listFactors(differences).stream()
            .filter(factor -> !ColumnNames.isLocationFactor(factor))
            .toList();
    if (!conditionFactors.isEmpty()) {
      sentences.add(
          StyledText.of(
              "Slopes are averaged over {}.", StyledText.joinWithConjunction(conditionFactors)));
    }
    if (!supported.isEmpty()) {
      sentences.add(
          StyledText.of(
              "There was evidence that the slope depended on {}{}.",
              StyledText.joinWithConjunction(listFactors(supported)),
              model.getMarkers(supported.stream().anyMatch(model::isWeaklyIdentified))));
    }
    return StyledText.joinNonEmpty(" ", sentences);
  }

  private static List<String> listFactors(List<Contrast> contrasts) {
    return contrasts.stream()
        .flatMap(contrast -> contrast.differences().stream())
        .map(Contrast.Difference::factor)
        .distinct()
        .toList();
  }

  private StyledText formatEstimates(Contrast slope) {
    return StyledText.of(
        "{}{} per *SD*, {} per unit, {}{}",
        slope.within().isEmpty() ? "" : DisplayNames.formatWithinLevels(slope) + " ",
        SlopeExhibits.formatPerSd(model, slope),
        ApaFormat.SLOPE.formatEstimate(slope.estimate()),
        model.formatBayesFactorInline(slope),
        slope.response() == null
            ? ""
            : StyledText.of(
                " ({}{})",
                model.getQuantity(slope).equals(DisplayQuantity.SLOWDOWN)
                    ? "absolute slowdown "
                    : "",
                model.formatResponseDifference(slope)));
  }
}
