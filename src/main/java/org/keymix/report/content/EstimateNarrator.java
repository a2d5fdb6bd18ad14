package org.keymix.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.keymix.model.Cell;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/** Selects the estimates of a leading model to report, and arranges them in paragraphs. */
public final class EstimateNarrator {
  /** Above this number of contrasts of one kind, counts are reported instead of each contrast. */
  private static final int MAX_DESCRIBED_CONTRASTS = 3;

  private final ModelView model;
  private final ContrastSentenceBuilder sentences;
  private final boolean brief;
  private final boolean modelsProportions;

  private EstimateNarrator(AnalysisView analysisView, boolean brief) {
    this.model = analysisView.getLeadingModel();
    this.sentences = new ContrastSentenceBuilder(analysisView);
    this.brief = brief;
    this.modelsProportions = analysisView.analysis().kind() == Analysis.Kind.TRANSITION_SHARES;
  }

  /** Creates a narrator whose sentences have no numbers; these follow as detail text. */
  public static EstimateNarrator createBrief(AnalysisView analysisView) {
    return new EstimateNarrator(analysisView, true);
  }

  /** Creates a narrator for manuscript prose, with the numbers inline. */
  public static EstimateNarrator createFull(AnalysisView analysisView) {
    return new EstimateNarrator(analysisView, false);
  }

  /** Describes the range of each quantity over the cells. */
  public StyledText describeRanges() {
    List<StyledText> ranges = new ArrayList<>();
    for (DisplayQuantity quantity : model.getContrastedQuantities()) {
      List<Cell> cells = new ArrayList<>(model.getCells());
      cells.removeIf(cell -> model.findEstimate(quantity, cell).isEmpty());
      cells.sort(Comparator.comparingDouble(cell -> getMean(quantity, cell)));
      Cell minCell = cells.getFirst();
      Cell maxCell = cells.getLast();
      String noun = DisplayNames.capitaliseFirst(quantity.getNounPhrase());
      ranges.add(
          getMean(quantity, minCell) == getMean(quantity, maxCell)
              ? StyledText.of("{} was {}.", noun, formatEstimate(quantity, minCell))
              : StyledText.of(
                  "{} ranged from {} ({}) to {} ({}).",
                  noun,
                  formatEstimate(quantity, minCell),
                  DisplayNames.formatCell(minCell),
                  formatEstimate(quantity, maxCell),
                  DisplayNames.formatCell(maxCell)));
    }
    return StyledText.joinNonEmpty(" ", ranges);
  }

  private double getMean(DisplayQuantity quantity, Cell cell) {
    return model.findEstimate(quantity, cell).orElseThrow().mean();
  }

  private String formatEstimate(DisplayQuantity quantity, Cell cell) {
    Estimate estimate = model.findEstimate(quantity, cell).orElseThrow();
    String mean = quantity.format().formatMean(estimate);
    String interval =
        brief ? "" : quantity.format().formatEstimate(estimate).substring(mean.length());
    String unit = quantity.unit().isEmpty() ? "" : " " + quantity.unit();
    return mean + unit + interval + model.getMarkers(quantity, cell);
  }

  /**
   * Returns one paragraph per main effect and custom contrast. {@link SlopeNarrator} has the
   * slopes.
   */
  public List<StyledText> describeEffects() {
    List<StyledText> paragraphs = new ArrayList<>();
    for (String factor : model.getFactors()) {
      // Proportions sum to 1 in each condition, so a condition's main effect is not interpretable.
      if (!modelsProportions
          || factor.equals(ColumnNames.EDIT)
          || factor.equals(ColumnNames.LOCATION)) {
        paragraphs.addAll(describeMainEffects(factor, DisplayNames.capitaliseFirst(factor)));
      }
    }
    ListTransforms.groupBy(model.getContrasts(Contrast.Kind.OWN), DisplayNames::formatEffect)
        .forEach((name, contrasts) ->
            paragraphs.add(
                StyledText.of("**Custom contrast:** {}. {}", name, describeContrasts(contrasts))));
    return paragraphs;
  }

  /**
   * Returns the paragraphs on the main effects of {@code factor}, each starting with {@code label}.
   */
  public List<StyledText> describeMainEffects(String factor, String label) {
    List<Contrast> mainEffects =
        getFactorContrasts(Contrast.Kind.MAIN).stream()
            .filter(c -> c.differences().getFirst().factor().equals(factor))
            .toList();
    List<String> otherFactors = new ArrayList<>(model.getFactors());
    otherFactors.remove(factor);
    StyledText averagingPhrase =
        otherFactors.isEmpty()
            ? StyledText.EMPTY
            : StyledText.of(", averaged over {}", StyledText.joinWithConjunction(otherFactors));
    var contrastsByEffect = ListTransforms.groupBy(mainEffects, DisplayNames::formatEffect);
    if (contrastsByEffect.size() > MAX_DESCRIBED_CONTRASTS) {
      return List.of(
          StyledText.of(
              "**{}**{}. {}",
              label,
              averagingPhrase,
              summariseEvidenceCounts(mainEffects, "comparison")));
    }
    List<StyledText> paragraphs = new ArrayList<>();
    contrastsByEffect.forEach((name, contrasts) ->
        paragraphs.add(
            StyledText.of(
                "**{}** ({}{}). {}", label, name, averagingPhrase, describeContrasts(contrasts))));
    return List.copyOf(paragraphs);
  }

  /** Describes the interactions; empty if there are none. */
  public Optional<StyledText> describeInteractions() {
    List<Contrast> interactions = getFactorContrasts(Contrast.Kind.INTERACTION);
    if (interactions.isEmpty()) {
      return Optional.empty();
    }
    boolean isSingleEffect =
        ListTransforms.groupBy(interactions, DisplayNames::formatEffect).size() == 1;
    return Optional.of(
        isSingleEffect
            ? StyledText.of(
                "**Interaction:** {}. {}",
                DisplayNames.formatEffect(interactions.getFirst()),
                describeContrasts(interactions))
            : StyledText.of(
                "**Interactions.** {}", summariseEvidenceCounts(interactions, "interaction")));
  }

  /** Describes the simple effects of the first factor, if it has exactly two levels. */
  public List<StyledText> describeSimpleEffects() {
    List<Contrast> simpleEffects = new ArrayList<>(model.getContrasts(Contrast.Kind.SIMPLE));
    simpleEffects.removeIf(c ->
        !c.covariate().isEmpty()
            || !c.differences().getFirst().factor().equals(model.getFactors().getFirst())
            || c.withinFactors().size() != model.getFactors().size() - 1);
    var contrastsByLevel =
        ListTransforms.groupBy(simpleEffects, DisplayNames::formatContrastWithLevels);
    if (ListTransforms.groupBy(simpleEffects, DisplayNames::formatEffect).size() > 1
        || contrastsByLevel.size() > 2 * MAX_DESCRIBED_CONTRASTS) {
      return List.of();
    }
    List<StyledText> paragraphs = new ArrayList<>();
    contrastsByLevel.forEach((name, contrasts) ->
        paragraphs.add(StyledText.of("**{}.** {}", name, describeContrasts(contrasts))));
    return List.copyOf(paragraphs);
  }

  private List<Contrast> getFactorContrasts(Contrast.Kind kind) {
    return model.getContrasts(kind).stream()
        .filter(contrast -> ModelView.isPrimary(contrast) && contrast.covariate().isEmpty())
        .toList();
  }

  private StyledText describeContrasts(List<Contrast> contrasts) {
    return brief
        ? sentences.describeBriefly(contrasts)
        : StyledText.joinNonEmpty(" ", contrasts.stream().map(sentences::describeInFull).toList());
  }

  /**
   * Returns, in brackets, the largest effect in each unit that the intervals of {@code contrasts}
   * allow.
   */
  private String describeLargestPossibleEffects(List<Contrast> contrasts) {
    String sizes = PossibleEffect.formatLargest(model, contrasts);
    return sizes.isEmpty() ? "" : " (up to " + sizes + " remains possible)";
  }

  private StyledText summariseEvidenceCounts(List<Contrast> contrasts, String noun) {
    List<Contrast> supported = new ArrayList<>(contrasts);
    supported.removeIf(contrast -> !model.classifyEvidence(contrast).favoursEffect());
    List<Contrast> nullSupported =
        contrasts.stream().filter(c -> model.classifyEvidence(c).favoursNull()).toList();
    long nullSupportCount = nullSupported.size();
    long unassessedCount = contrasts.stream().filter(model.getResult()::lacksRandomSlope).count();
    long inconclusiveCount =
        contrasts.size() - supported.size() - nullSupportCount - unassessedCount;
    List<String> counts = new ArrayList<>();
    counts.add(DisplayNames.formatNumber(supported.size()) + " gave evidence for an effect");
    if (nullSupportCount > 0) {
      counts.add(
          DisplayNames.formatNumber(nullSupportCount)
              + " gave evidence against one"
              + describeLargestPossibleEffects(nullSupported));
    }
    if (inconclusiveCount > 0) {
      counts.add(DisplayNames.formatNumber(inconclusiveCount) + " remained inconclusive");
    }
    if (unassessedCount > 0) {
      counts.add(
          DisplayNames.formatNumber(unassessedCount)
              + " could not be assessed without a by-writer slope");
    }
    StyledText text =
        StyledText.of(
            "Of {} tested, {}{}.",
            DisplayNames.formatCount(contrasts.size(), noun),
            StyledText.joinWithConjunction(counts),
            model.getConvergenceMarker());
    if (supported.isEmpty()) {
      return text;
    }
    supported.sort(
        Comparator.comparingDouble(c -> -Math.abs(c.estimate().mean()) / c.estimate().sd()));
    if (supported.size() > MAX_DESCRIBED_CONTRASTS) {
      text =
          text.withSentence(
              "The effects with the largest ratio of posterior mean to SD follow; this selection may overestimate them.");
    }
    return text.withSentence(
        "{}",
        sentences.describeSelected(
            supported.subList(0, Math.min(MAX_DESCRIBED_CONTRASTS, supported.size())), brief));
  }
}
