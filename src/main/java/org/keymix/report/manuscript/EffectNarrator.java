package org.keymix.report.manuscript;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.keymix.model.Cell;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrast.Difference;
import org.keymix.posterior.Contrast.Kind;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Evidence;
import org.keymix.posterior.ResponseDifference;
import org.keymix.report.content.ContrastSentenceBuilder;
import org.keymix.report.content.SlopeExhibits;
import org.keymix.report.content.SlopeNarrator;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.study.TruncatedCheck;
import org.keymix.study.export.DisplayOrder;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/**
 * Describes contrasts in ms and percentage points. A sentence that states a direction gives the
 * size as a positive number; any other names the order of subtraction.
 */
final class EffectNarrator {
  private static final Set<String> GROUP_FACTORS =
      Set.of("group", "condition", ColumnNames.COMPONENT);

  /**
   * The parts of a sentence on one contrast.
   *
   * @param claim the start of the sentence, which contrasts with the same conclusion share
   * @param comparison the levels that are compared, such as "for L2 than for L1", or the effect if
   *     no direction is stated
   * @param label what precedes the number: "by ", the order of subtraction, or nothing
   * @param oriented the contrast with the sign that is printed
   */
  private record Statement(
      String claim, String comparison, String label, Contrast oriented, Contrast original) {}

  private final AnalysisView view;
  private final ModelView model;
  private final boolean isBrief;

  /** If {@code isBrief}, the sentences omit the Bayes factors. */
  EffectNarrator(AnalysisView view, boolean isBrief) {
    this.view = view;
    this.isBrief = isBrief;
    model = view.getLeadingModel();
  }

  StyledText describeFinding(EffectSelector.Finding finding) {
    StyledText text = describeContrasts(finding.effects());
    if (finding.effects().size() < finding.candidates().size()) {
      long supportedCount =
          finding.candidates().stream()
              .filter(row -> model.classifyEvidence(row).favoursEffect())
              .count();
      text =
          StyledText.of(
                  "Of {} on {}, {} gave evidence for an effect{}{}.",
                  DisplayNames.formatCount(finding.candidates().size(), "comparison"),
                  getNoun(finding.candidates().getFirst()),
                  DisplayNames.formatNumber(supportedCount),
                  model.getConvergenceMarker(),
                  supportedCount > finding.effects().size()
                      ? "; the "
                          + DisplayNames.formatNumber(finding.effects().size())
                          + " clearest follow"
                      : "")
              .withSentence("{}", text);
    }
    return text.withSentence("{}", describeContrasts(finding.interactions()));
  }

  /** Describes findings without a supported effect, with all quantities of an effect together. */
  StyledText describeUnsupported(List<EffectSelector.Finding> findings) {
    List<StyledText> sentences = new ArrayList<>();
    List<Contrast> contrasts = new ArrayList<>();
    for (EffectSelector.Finding finding : findings) {
      if (finding.effects().size() < finding.candidates().size()) {
        sentences.add(describeFinding(finding));
      } else {
        contrasts.addAll(finding.listContrasts());
      }
    }
    ListTransforms.groupBy(contrasts, DisplayNames::formatEffect)
        .values()
        .forEach(sameEffect -> sentences.add(describeContrasts(sameEffect)));
    return StyledText.joinNonEmpty(" ", sentences);
  }

  /** Returns one sentence per conclusion, the supported effects first. */
  StyledText describeContrasts(List<Contrast> contrasts) {
    List<Statement> statements =
        contrasts.stream()
            .sorted(Comparator.comparingInt(this::rankEvidence))
            .map(this::createStatement)
            .toList();
    return StyledText.joinNonEmpty(
        " ",
        ListTransforms.groupBy(statements, Statement::claim).values().stream()
            .map(this::formatSentence)
            .toList());
  }

  private int rankEvidence(Contrast contrast) {
    Evidence evidence = model.classifyEvidence(contrast);
    return evidence.favoursEffect()
        ? 0
        : evidence.excludesZero() ? 1 : evidence.favoursNull() ? 2 : 3;
  }

  private StyledText formatSentence(List<Statement> statements) {
    List<StyledText> items = new ArrayList<>();
    String previousComparison = "";
    Optional<Cell> previousCell = Optional.empty();
    for (Statement statement : statements) {
      Contrast contrast = statement.original();
      Optional<Cell> repeatedCell = previousCell;
      previousCell = contrast.findWithinCell();
      items.add(
          StyledText.joinNonEmpty(
              " ",
              List.of(
                  statement.comparison().equals(previousComparison) ? "" : statement.comparison(),
                  contrast
                      .findWithinCell()
                      .map(cell -> formatCellPhrase(omitRepeatedLevels(cell, repeatedCell)))
                      .orElse(contrast.within().isEmpty() ? "" : "for " + contrast.within()),
                  items.isEmpty() ? describeAveraging(contrast) : "",
                  DisplayNames.formatOmittedCells(contrast),
                  StyledText.of("({})", formatNumbers(statement)))));
      previousComparison = statement.comparison();
    }
    Evidence evidence = model.classifyEvidence(statements.getFirst().original());
    return StyledText.of(
        "{} {}{}.",
        statements.getFirst().claim(),
        StyledText.joinWithConjunction(items, evidence.excludesZero() ? "and" : "or"),
        evidence.favoursNull()
            ? ContrastSentenceBuilder.describePossibleEffect(
                model, statements.stream().map(Statement::original).toList())
            : "");
  }

  /** Omits the leading levels that {@code previous} has already named, but never the last one. */
  private static Cell omitRepeatedLevels(Cell cell, Optional<Cell> previous) {
    return cell.project(
        cell.factors().stream()
            .dropWhile(factor ->
                !factor.equals(cell.factors().getLast())
                    && previous
                        .filter(other -> other.level(factor).equals(cell.level(factor)))
                        .isPresent())
            .toList());
  }

  /** Names the other conditions over which a main effect of a condition is averaged. */
  private String describeAveraging(Contrast contrast) {
    List<String> others = new ArrayList<>(new EffectSelector(view).listConditionFactors());
    return contrast.kind() == Kind.MAIN
            && others.remove(contrast.differences().getFirst().factor())
            && !others.isEmpty()
        ? "on average over " + StyledText.joinWithConjunction(others)
        : "";
  }

  /** Returns a phrase such as "in the training group before words". */
  static String formatCellPhrase(Cell cell) {
    return String.join(
        " ",
        cell.factors().stream()
            .map(factor -> formatLevelPhrase(factor, cell.level(factor)))
            .toList());
  }

  static String formatLevelPhrase(String factor, String level) {
    String name = factor.toLowerCase(Locale.ROOT);
    if (GROUP_FACTORS.contains(name) && !level.toLowerCase(Locale.ROOT).contains(name)) {
      return DisplayNames.formatLevel(factor, level).equals(level)
          ? "in the " + level + " " + name
          : "in " + name + " " + level;
    }
    return !ColumnNames.isLocationFactor(factor) && DisplayOrder.getOccasionRank(level) >= 0
        ? "at " + level
        : DisplayNames.formatLevelPhrase(factor, level);
  }

  private String getNoun(Contrast contrast) {
    DisplayQuantity quantity = model.getQuantity(contrast);
    String noun =
        quantity.hasGenericNoun()
            ? "the measure “" + quantity.name() + "”"
            : quantity.getEffectNounPhrase();
    return contrast.covariate().isEmpty() || contrast.kind() == Kind.SLOPE
        ? noun
        : "the slope of " + noun + " on " + contrast.covariate();
  }

  /** Returns a clause such as "hesitations were more frequent". */
  private String describeLarger(Contrast contrast) {
    DisplayQuantity quantity = model.getQuantity(contrast);
    return quantity.hasGenericNoun() || !contrast.covariate().isEmpty()
        ? getNoun(contrast) + " was higher"
        : quantity.subjectPhrase() + " " + quantity.comparative();
  }

  private boolean isOccasion(Difference difference) {
    return view.analysis().design().factors().stream()
        .anyMatch(factor ->
            factor.name().equals(difference.factor()) && DisplayOrder.isOccasionFactor(factor));
  }

  private Statement createStatement(Contrast original) {
    Contrast contrast = original.reverseDifferences(view::isEarlierMinusLater);
    boolean isPositive = contrast.estimate().mean() > 0;
    String noun = getNoun(contrast);
    if (contrast.kind() == Kind.SLOPE) {
      return createStatement(
          original,
          contrast,
          SlopeNarrator.describeChange(noun, contrast),
          "",
          !SlopeNarrator.isCompositeTerm(contrast),
          "slope of " + noun + " on " + contrast.covariate());
    }
    if (contrast.kind() == Kind.OWN) {
      Optional<List<String>> sides =
          model
              .findCustomDefinition(original)
              .flatMap(
                  definition -> new CustomContrastPhrases(view, definition).findComparedSides());
      return createStatement(
          original,
          contrast,
          sides.isPresent()
              ? describeLarger(contrast)
              : "the contrast was " + (isPositive ? "positive" : "negative") + " for " + noun,
          sides
              .map(phrases -> String.join(" than ", isPositive ? phrases : phrases.reversed()))
              .orElse(""),
          sides.isPresent(),
          "difference in " + noun);
    }
    if (contrast.kind() == Kind.INTERACTION) {
      return createInteractionStatement(original, contrast);
    }
    Difference difference = contrast.differences().getFirst();
    if (isOccasion(difference)) {
      return createStatement(
          original,
          contrast,
          noun + (isPositive ? " rose" : " fell"),
          "from " + difference.second() + " to " + difference.first(),
          true,
          "change in " + noun);
    }
    return createStatement(
        original,
        contrast,
        describeLarger(contrast),
        formatComparison(difference, isPositive),
        true,
        "difference in " + noun);
  }

  private Statement createInteractionStatement(Contrast original, Contrast contrast) {
    List<String> factorOrder = new EffectSelector(view).listConditionFactors();
    // The location has index -1, and the unsigned comparison sorts it last.
    List<Difference> differences =
        contrast.differences().stream()
            .sorted(
                Comparator.comparing(
                    d -> factorOrder.indexOf(d.factor()), Integer::compareUnsigned))
            .toList();
    String effect =
        "interaction of %s for %s"
            .formatted(
                StyledText.joinWithConjunction(
                    differences.stream().map(ContrastSentenceBuilder::getFactorNoun).toList()),
                getNoun(contrast));
    if (differences.size() > 2) {
      return createStatement(original, contrast, "there was an " + effect, "", false, effect);
    }
    Difference focal = differences.getFirst();
    String finding =
        "the difference %s − %s in %s was %s"
            .formatted(
                DisplayNames.formatLevel(focal.factor(), focal.first()),
                DisplayNames.formatLevel(focal.factor(), focal.second()),
                getNoun(contrast),
                contrast.estimate().mean() > 0 ? "higher" : "lower");
    return createStatement(
        original, contrast, finding, formatComparison(differences.getLast(), true), true, effect);
  }

  /** If {@code statesSize}, {@code finding} implies the sign, and the number is its magnitude. */
  private Statement createStatement(
      Contrast original,
      Contrast contrast,
      String finding,
      String comparison,
      boolean statesSize,
      String effect) {
    String claim = ContrastSentenceBuilder.formatClaim(model, original, finding, "", "").strip();
    Evidence evidence = model.classifyEvidence(original);
    if (statesSize && evidence.excludesZero()) {
      return new Statement(
          claim,
          comparison,
          "by ",
          contrast.estimate().mean() < 0 ? contrast.negate() : contrast,
          original);
    }
    boolean isInteraction = contrast.kind() == Kind.INTERACTION;
    String article = !evidence.favoursNull() ? "" : isInteraction ? "an " : "a ";
    String label =
        contrast.differences().isEmpty()
            ? ""
            : (isInteraction ? "for " : "") + DisplayNames.formatDifferences(contrast) + ": ";
    return new Statement(
        claim, evidence.excludesZero() ? "" : article + effect, label, contrast, original);
  }

  private static String formatComparison(Difference difference, boolean startsWithFirst) {
    List<String> phrases =
        Stream.of(difference.first(), difference.second())
            .map(level -> formatLevelPhrase(difference.factor(), level))
            .toList();
    return String.join(" than ", startsWithFirst ? phrases : phrases.reversed());
  }

  /** Gives the tested value too where the response scale would suggest another conclusion. */
  private StyledText formatNumbers(Statement statement) {
    Contrast contrast = statement.oriented();
    ResponseDifference response = contrast.response();
    Estimate tested = contrast.estimate();
    boolean scalesAgree =
        response != null
            && response.estimate().covers(0) == tested.covers(0)
            && (tested.covers(0) || response.estimate().mean() * tested.mean() > 0);
    StyledText text =
        StyledText.concatParts(
            statement.label(),
            scalesAgree ? model.formatResponseDifference(contrast) : formatTestedValue(contrast));
    if (!isBrief && model.getBayesFactor(contrast) != null) {
      text =
          StyledText.of(
              "{}, {}{}",
              text,
              model.formatBayesFactorInline(contrast),
              describePriorSensitivity(statement.original()));
    }
    if (!scalesAgree && response != null) {
      text =
          StyledText.of("{}; in absolute terms {}", text, model.formatResponseDifference(contrast));
    }
    String qualification =
        ContrastSentenceBuilder.describeQualification(model, statement.original());
    if (!qualification.isEmpty()) {
      text = StyledText.of("{};{}", text, qualification);
    }
    TruncatedCheck check = view.analysis().truncatedCheck();
    return check != null
            && check.changed().stream()
                .anyMatch(changed -> changed.leading().equals(statement.original()))
        ? StyledText.of("{}; this depends on how the trimming is modelled", text)
        : text;
  }

  private StyledText formatTestedValue(Contrast contrast) {
    DisplayQuantity quantity = model.getQuantity(contrast);
    return contrast.covariate().isEmpty()
        ? StyledText.of(
            "{} on the {} scale", model.formatContrast(contrast), quantity.scale().getLabel())
        : StyledText.of(
            "{} per *SD* on the {} scale",
            SlopeExhibits.formatPerSd(model, contrast),
            quantity.equals(DisplayQuantity.SLOWDOWN) ? "log δ" : quantity.scale().getLabel());
  }

  /** Gives the Bayes factor under a prior that does not support the reported effect. */
  private StyledText describePriorSensitivity(Contrast contrast) {
    if (!model.classifyEvidence(contrast).favoursEffect()) {
      return StyledText.EMPTY;
    }
    for (boolean isWide : List.of(true, false)) {
      BayesFactor alternative = isWide ? contrast.bf10Wide() : contrast.bf10Narrow();
      if (alternative != null
          && !Evidence.of(alternative, contrast.bf10Typical(), contrast.estimate())
              .favoursEffect()) {
        return StyledText.of(
            ", but {} under a prior {} as wide",
            model.formatBayesFactor(alternative),
            isWide ? "twice" : "half");
      }
    }
    return StyledText.EMPTY;
  }
}
