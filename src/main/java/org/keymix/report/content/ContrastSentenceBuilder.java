package org.keymix.report.content;

import java.util.ArrayList;
import java.util.List;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Evidence;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.study.TruncatedCheck;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/**
 * Builds sentences on the contrasts of a leading model, worded according to their {@link Evidence}.
 */
public final class ContrastSentenceBuilder {
  /** Above this number, the simple effects of a qualified main effect appear only in tables. */
  private static final int MAX_LISTED_SIMPLE_EFFECTS = 6;

  private final ModelView model;
  private final List<Contrast> truncationSensitive;
  private final StyledText refitMarker;

  public ContrastSentenceBuilder(AnalysisView analysisView) {
    model = analysisView.getLeadingModel();
    refitMarker =
        analysisView.refit().map(ModelView::getConvergenceMarker).orElse(StyledText.EMPTY);
    TruncatedCheck check = analysisView.analysis().truncatedCheck();
    truncationSensitive =
        check == null
            ? List.of()
            : check.changed().stream().map(TruncatedCheck.Changed::leading).toList();
  }

  /** Describes {@code contrast}, with its estimate and Bayes factor inline. */
  public StyledText describeInFull(Contrast contrast) {
    return buildSentence(
        List.of(contrast),
        StyledText.of(
            " ({})", formatLabelledContrast(contrast, DisplayNames.formatOmittedCells(contrast))));
  }

  /**
   * Describes one effect on several quantities. Contrasts with the same conclusion share a
   * sentence.
   */
  StyledText describeBriefly(List<Contrast> contrasts) {
    List<StyledText> sentences = new ArrayList<>();
    for (List<Contrast> sameConclusion :
        ListTransforms.groupBy(contrasts, this::getConclusionKey).values()) {
      sentences.add(buildSentence(sameConclusion, model.getMarkers(sameConclusion.getFirst())));
    }
    List<StyledText> details = new ArrayList<>();
    for (Contrast contrast : contrasts) {
      String name = model.getQuantity(contrast).getEffectName();
      String omittedCells = DisplayNames.formatOmittedCells(contrast);
      details.add(
          formatLabelledContrast(
              contrast, omittedCells.isEmpty() ? name : name + ", " + omittedCells));
      details.addAll(formatSimpleEffects(contrast));
    }
    return StyledText.joinNonEmpty(" ", sentences)
        .withDetail(StyledText.joinNonEmpty(" · ", details));
  }

  /** Describes {@code contrasts} of different effects, and names each one. */
  StyledText describeSelected(List<Contrast> contrasts, boolean brief) {
    List<StyledText> sentences = new ArrayList<>();
    List<StyledText> details = new ArrayList<>();
    for (Contrast contrast : contrasts) {
      Contrast oriented = orientToSentence(contrast);
      String name = DisplayNames.formatContrast(oriented);
      StyledText suffix =
          brief
              ? model.getMarkers(contrast)
              : StyledText.of(", with {} = {}", name, model.formatContrastInline(oriented));
      sentences.add(buildSentence(List.of(contrast), suffix));
      details.add(
          formatLabelledContrast(
              oriented, model.getQuantity(contrast).getEffectName() + ", " + name));
    }
    StyledText text = StyledText.joinNonEmpty(" ", sentences.stream().distinct().toList());
    return brief ? text.withDetail(StyledText.joinNonEmpty(" · ", details)) : text;
  }

  /** Where a sentence says "longer for L2", its numbers are L2 minus the other level. */
  private Contrast orientToSentence(Contrast contrast) {
    return contrast.differences().size() == 1
            && model.classifyEvidence(contrast).excludesZero()
            && contrast.estimate().mean() < 0
        ? contrast.negate()
        : contrast;
  }

  private StyledText formatLabelledContrast(Contrast original, String name) {
    Contrast contrast = orientToSentence(original);
    String direction = contrast.equals(original) ? "" : DisplayNames.formatDifferences(contrast);
    StyledText response =
        contrast.isOnResponseScale() ? StyledText.EMPTY : model.formatResponseDifference(contrast);
    return StyledText.joinNonEmpty(
        ": ",
        List.of(
            StyledText.joinNonEmpty(", ", List.of(name, direction)),
            StyledText.joinNonEmpty(
                "; ", List.of(model.formatContrastInline(contrast), response))));
  }

  /**
   * Formats the simple effects of {@code contrast} on the response scale, if an interaction
   * qualifies it.
   */
  private List<StyledText> formatSimpleEffects(Contrast contrast) {
    if (model.findQualifyingInteractions(contrast).isEmpty()) {
      return List.of();
    }
    List<StyledText> simpleEffects =
        model.getContrasts(Contrast.Kind.SIMPLE).stream()
            .filter(c ->
                c.parameter().equals(contrast.parameter())
                    && c.differences().equals(contrast.differences())
                    && c.response() != null)
            .map(c ->
                StyledText.of(
                    "{}: {}",
                    DisplayNames.formatWithinLevels(c),
                    model.formatResponseDifference(
                        orientToSentence(contrast).equals(contrast) ? c : c.negate())))
            .toList();
    return simpleEffects.size() > MAX_LISTED_SIMPLE_EFFECTS ? List.of() : simpleEffects;
  }

  /**
   * Returns the clause, such as " on average, but the difference depended on location", that
   * follows a main effect with an interaction; otherwise empty.
   */
  public static String describeQualification(ModelView model, Contrast contrast) {
    List<Contrast> interactions = model.findQualifyingInteractions(contrast);
    if (interactions.isEmpty()) {
      return "";
    }
    List<String> otherFactors =
        interactions.stream()
            .flatMap(interaction -> interaction.differences().stream())
            .filter(difference -> !contrast.differences().contains(difference))
            .map(ContrastSentenceBuilder::getFactorNoun)
            .distinct()
            .toList();
    boolean isSupported = model.classifyEvidence(interactions.getFirst()).favoursEffect();
    return " on average, but the difference "
        + (isSupported ? "depended on " : "may depend on ")
        + StyledText.joinWithConjunction(otherFactors);
  }

  public static String getFactorNoun(Contrast.Difference difference) {
    return difference.factor().equals(ColumnNames.EDIT) ? "editing" : difference.factor();
  }

  /**
   * Returns the clause that states how large an effect the intervals of {@code contrasts} allow.
   */
  public static String describePossibleEffect(ModelView model, List<Contrast> contrasts) {
    String size = PossibleEffect.formatLargest(model, contrasts);
    boolean isAverage =
        contrasts.stream().anyMatch(row -> !model.findQualifyingInteractions(row).isEmpty());
    return size.isEmpty()
        ? ""
        : "; up to " + size + (isAverage ? " on average" : "") + " remains possible";
  }

  private List<Object> getConclusionKey(Contrast contrast) {
    Evidence evidence = model.classifyEvidence(contrast);
    boolean statesDirection = evidence.excludesZero();
    return List.of(
        evidence,
        statesDirection && contrast.estimate().mean() > 0,
        statesDirection && evidence != Evidence.STRONG && hasLowerBoundOnly(model, contrast),
        model.isWeaklyIdentified(contrast),
        describeQualification(model, contrast),
        // Each sentence against an effect states its own bound.
        evidence.favoursNull() ? contrast.parameter() : "",
        truncationSensitive.contains(contrast));
  }

  /**
   * Words a claim according to the {@link Evidence} of {@code contrast}.
   *
   * @param finding a clause that states the direction, such as "hesitations were more frequent"
   * @param effect a noun phrase without its {@code article}, such as "difference in the slowdown"
   */
  public static String formatClaim(
      ModelView model, Contrast contrast, String finding, String article, String effect) {
    boolean isBound = hasLowerBoundOnly(model, contrast);
    return switch (model.classifyEvidence(contrast)) {
      case STRONG -> DisplayNames.capitaliseFirst(finding);
      case MODERATE ->
          "There was " + (isBound ? "at least " : "") + "moderate evidence that " + finding;
      case NOT_ASSESSED -> "For lack of a by-writer slope, no claim is made about any " + effect;
      case INCONCLUSIVE -> "The evidence was inconclusive about any " + effect;
      case NULL_SUPPORTED -> "There was evidence against " + article + " " + effect;
      case UNCONFIRMED ->
          "The Bayes factor was inconclusive, but the interval suggests that " + finding;
      case INTERVAL_ONLY ->
          (isBound ? "There are too few draws to estimate the Bayes factor, but the" : "The")
              + " interval suggests that "
              + finding;
    };
  }

  private static boolean hasLowerBoundOnly(ModelView model, Contrast contrast) {
    BayesFactor bayesFactor = model.getBayesFactor(contrast);
    return bayesFactor != null && bayesFactor.lowerBound();
  }

  private StyledText buildSentence(List<Contrast> sameConclusion, StyledText suffix) {
    Contrast first = sameConclusion.getFirst();
    StyledText nouns =
        StyledText.joinWithConjunction(
            getQuantities(sameConclusion).stream()
                .map(DisplayQuantity::getEffectNounPhrase)
                .toList(),
            "or");
    record Noun(String article, String text) {}
    Noun noun =
        switch (first.kind()) {
          case MAIN, SIMPLE, MARGINAL -> new Noun("a", "difference in");
          case INTERACTION -> new Noun("an", "interaction for");
          case SLOPE, OWN -> new Noun("an", "effect on");
        };
    String statement =
        formatClaim(
            model,
            first,
            describeEffect(sameConclusion),
            noun.article(),
            noun.text() + " " + nouns);
    statement += describeQualification(model, first);
    if (model.classifyEvidence(first).favoursNull()) {
      statement += describePossibleEffect(model, List.of(first));
    }
    return truncationSensitive.contains(first)
        ? StyledText.of(
            "{}{}, *but this depends on how the trimming is modelled{}.*",
            statement,
            suffix,
            refitMarker)
        : StyledText.of("{}{}.", statement, suffix);
  }

  private List<DisplayQuantity> getQuantities(List<Contrast> contrasts) {
    return contrasts.stream().map(model::getQuantity).toList();
  }

  /** States at which of the two levels of {@code contrast} the {@code quantities} are larger. */
  public static String describeDirection(List<DisplayQuantity> quantities, Contrast contrast) {
    Contrast.Difference difference = contrast.differences().getFirst();
    boolean positive = contrast.estimate().mean() > 0;
    String larger =
        DisplayNames.formatLevelPhrase(
            difference.factor(), positive ? difference.first() : difference.second());
    String smaller =
        DisplayNames.formatLevelPhrase(
            difference.factor(), positive ? difference.second() : difference.first());
    StyledText predicate =
        StyledText.joinWithConjunction(
            quantities.stream().map(q -> q.subjectPhrase() + " " + q.comparative()).toList());
    return predicate + " " + larger + " than " + smaller;
  }

  private String describeEffect(List<Contrast> sameConclusion) {
    Contrast contrast = sameConclusion.getFirst();
    List<DisplayQuantity> quantities = getQuantities(sameConclusion);
    StyledText nouns =
        StyledText.joinWithConjunction(
            quantities.stream().map(DisplayQuantity::getEffectNounPhrase).toList());
    boolean positive = contrast.estimate().mean() > 0;
    return switch (contrast.kind()) {
      case MAIN, SIMPLE, MARGINAL -> describeDirection(quantities, contrast);
      case INTERACTION -> {
        List<String> factors =
            contrast.differences().stream().map(ContrastSentenceBuilder::getFactorNoun).toList();
        StyledText otherFactors =
            StyledText.joinWithConjunction(factors.subList(1, factors.size()));
        yield "the effect of "
            + factors.getFirst()
            + " on "
            + nouns
            + " depended on "
            + otherFactors;
      }
      case SLOPE -> nouns + (positive ? " rose with " : " fell with ") + contrast.covariate();
      case OWN -> "the contrast was " + (positive ? "positive for " : "negative for ") + nouns;
    };
  }
}
