package org.keymix.report.manuscript;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.keymix.posterior.Contrast;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.content.DensityFigures;
import org.keymix.report.content.SlopeExhibits;
import org.keymix.report.content.SplineNarrator;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.section.AssociationsSection;
import org.keymix.report.section.ComparisonSection;
import org.keymix.report.section.ReportWarnings;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/** Writes the manuscript's results: the user's own questions first, and the model's fit last. */
final class ManuscriptResults {
  private static final int MAX_TABLE_CELLS = 24;
  private static final int MAX_SUMMARY_FINDINGS = 3;
  private static final int MAX_FURTHER_FINDINGS = 6;
  private static final int MAX_SLOPE_FIGURES = 2;
  private static final Set<Analysis.Kind> FURTHER_KINDS =
      Set.of(Analysis.Kind.EDITING, Analysis.Kind.TEXT_MEASURE);

  private final List<AnalysisView> views;
  private final SupplementReferences supplement;
  private final AnalysisView main;
  private final ModelView model;
  private final Document document;
  private final EffectSelector selector;
  private final EffectNarrator narrator;
  private final List<EffectSelector.Finding> conditionFindings;
  private final List<EffectSelector.Finding> slopeFindings;
  private final List<StyledText> splineParagraphs;

  ManuscriptResults(List<AnalysisView> views, SupplementReferences supplement) {
    this.views = views;
    this.supplement = supplement;
    main = views.getFirst();
    model = main.getLeadingModel();
    document = main.document();
    selector = new EffectSelector(main);
    narrator = new EffectNarrator(main, false);
    conditionFindings = selector.selectConditionFindings();
    slopeFindings = selector.selectSlopeFindings();
    splineParagraphs = SplineNarrator.describeSplines(model);
  }

  /** Writes the first custom contrast and the leading findings, without their Bayes factors. */
  void writeSummary() {
    List<EffectSelector.Finding> findings =
        ListTransforms.concatLists(conditionFindings, slopeFindings);
    StyledText text =
        model.hasConverged()
            ? StyledText.EMPTY
            : StyledText.of(
                "**The model did not converge. Numbers marked † should not be reported.**");
    List<StyledText> paragraphs = new ArrayList<>();
    List<StyledText> customContrasts = describeCustomContrasts(main, true);
    if (!customContrasts.isEmpty()) {
      paragraphs.add(text.withSentence("{}", customContrasts.getFirst()));
      text = StyledText.EMPTY;
    }
    EffectNarrator briefNarrator = new EffectNarrator(main, true);
    List<EffectSelector.Finding> supported =
        findings.stream()
            .filter(finding -> finding.order() > 0)
            .limit(MAX_SUMMARY_FINDINGS)
            .toList();
    for (EffectSelector.Finding finding : supported) {
      List<Contrast> effects =
          finding.effects().stream()
              .filter(
                  effect -> finding.order() > 1 || model.classifyEvidence(effect).statesDirection())
              .toList();
      text =
          text.withSentence(
              "{}",
              briefNarrator.describeContrasts(
                  effects.isEmpty() ? finding.interactions() : effects));
    }
    StyledText topics =
        StyledText.joinWithConjunction(
            ListTransforms.concatLists(selector.listConditionFactors(), listCovariates(false)),
            "or");
    List<Contrast> contrasts =
        findings.stream().flatMap(finding -> finding.listContrasts().stream()).toList();
    if (supported.isEmpty() && contrasts.stream().anyMatch(model.getResult()::lacksRandomSlope)) {
      // Such an effect may exceed the threshold, so it must not be summarised as below it.
      text =
          text.withSentence(
              "No effect of {} is claimed, and those without a by-writer slope were not assessed{}.",
              topics,
              model.getConvergenceMarker());
    } else if (supported.isEmpty() && !findings.isEmpty()) {
      text =
          text.withSentence(
              "No effect of {} reached the threshold of evidence{}.",
              topics,
              model.getConvergenceMarker());
    }
    text = text.withSentence("{}", StyledText.joinNonEmpty(" ", splineParagraphs));
    List<EffectSelector.Finding> locationFindings = selector.selectLocationFindings();
    if (supported.isEmpty() && !locationFindings.isEmpty()) {
      // In a mixture, the last quantity is the hesitation probability.
      text =
          text.withSentence(
              "{}",
              briefNarrator.describeContrasts(
                  selectSupportedOrAll(model, locationFindings.getLast().effects())));
    }
    paragraphs.add(text);
    if (!paragraphs.getFirst().isEmpty()) {
      document.addSection("Summary");
      paragraphs.add(
          paragraphs.removeLast().withSentence("Brackets are 95% probability intervals."));
      paragraphs.forEach(document::addParagraph);
    }
  }

  void writeSection() {
    document.addSection("Results");
    List<EffectSelector.Finding> locationFindings = selector.selectLocationFindings();
    List<Contrast> described = new ArrayList<>(model.getContrasts(Contrast.Kind.OWN));
    for (List<EffectSelector.Finding> findings :
        List.of(conditionFindings, slopeFindings, locationFindings)) {
      findings.forEach(finding -> described.addAll(finding.listContrasts()));
    }
    writeCustomContrasts(main);
    boolean leadsWithSlopes =
        hasSupportedEffect(slopeFindings) && !hasSupportedEffect(conditionFindings);
    if (leadsWithSlopes) {
      writeSlopes();
    }
    writeFindings(
        "Effects of " + StyledText.joinWithConjunction(selector.listConditionFactors()),
        conditionFindings);
    if (!leadsWithSlopes) {
      writeSlopes();
    }
    writeAssociations();
    writeFindings(
        "Effects of " + ColumnNames.findLocationFactor(model.getFactors()).orElse(""),
        locationFindings);
    writeEstimates(described);
    writeModelComparison();
    writeFurtherAnalyses();
    writeLimitations(described);
  }

  private static boolean hasSupportedEffect(List<EffectSelector.Finding> findings) {
    return findings.stream().anyMatch(finding -> finding.order() > 0);
  }

  private List<String> listCovariates(boolean includesSplines) {
    return model.getContrasts(Contrast.Kind.SLOPE).stream()
        .filter(slope -> includesSplines || !SplineNarrator.isSplineTerm(slope))
        .map(SplineNarrator::getCovariateName)
        .distinct()
        .toList();
  }

  private void writeCustomContrasts(AnalysisView view) {
    List<StyledText> paragraphs = describeCustomContrasts(view, false);
    if (!paragraphs.isEmpty()) {
      view.addSubsection("Custom contrasts");
      paragraphs.forEach(document::addParagraph);
    }
  }

  private static List<StyledText> describeCustomContrasts(AnalysisView view, boolean isBrief) {
    ModelView leading = view.getLeadingModel();
    EffectNarrator contrastNarrator = new EffectNarrator(view, isBrief);
    return ListTransforms.groupBy(leading.getContrasts(Contrast.Kind.OWN), Contrast::contrast)
        .values()
        .stream()
        .map(members ->
            leading
                .findCustomDefinition(members.getFirst())
                .map(definition ->
                    StyledText.of(
                        "The contrast “{}” was {}.",
                        definition.contrast(),
                        new CustomContrastPhrases(view, definition).describeDefinition()))
                .orElse(StyledText.of("**{}.**", members.getFirst().contrast()))
                .withSentence(
                    "{}",
                    contrastNarrator.describeContrasts(
                        isBrief ? selectSupportedOrAll(leading, members) : members)))
        .toList();
  }

  private static List<Contrast> selectSupportedOrAll(ModelView model, List<Contrast> contrasts) {
    List<Contrast> supported =
        contrasts.stream()
            .filter(contrast -> model.classifyEvidence(contrast).statesDirection())
            .toList();
    return supported.isEmpty() ? contrasts : supported;
  }

  /** Writes one paragraph per supported finding, and one for all the others. */
  private void writeFindings(String heading, List<EffectSelector.Finding> findings) {
    if (findings.isEmpty()) {
      return;
    }
    document.addSubsection(heading);
    findings.stream()
        .filter(finding -> finding.order() > 0)
        .forEach(finding -> document.addParagraph(narrator.describeFinding(finding)));
    document.addParagraph(
        narrator.describeUnsupported(
            findings.stream().filter(finding -> finding.order() == 0).toList()));
  }

  private void writeSlopes() {
    String heading = "Effects of " + StyledText.joinWithConjunction(listCovariates(true));
    if (slopeFindings.isEmpty() && !splineParagraphs.isEmpty()) {
      document.addSubsection(heading);
    }
    writeFindings(heading, slopeFindings);
    splineParagraphs.forEach(document::addParagraph);
  }

  private void writeAssociations() {
    List<StyledText> paragraphs = new AssociationsSection(main).describeOutcomes();
    if (!paragraphs.isEmpty()) {
      document.addSubsection("Associations with outcomes");
      document.addParagraph(
          StyledText.of(
                  "The correlations between writers (ρ) are corrected for the measurement error of their parameters{}.",
                  supplement.citeExhibits(main, "reliability", "associations"))
              .withSentence("{}", paragraphs.getFirst()));
      paragraphs.stream().skip(1).forEach(document::addParagraph);
    }
  }

  private void writeEstimates(List<Contrast> described) {
    document.addSubsection("Estimates");
    List<DocumentBlock.Exhibit> exhibits = new ArrayList<>();
    StyledText text = StyledText.EMPTY;
    if (!described.isEmpty()) {
      exhibits.add(ManuscriptEffectTable.buildTable(main, described));
      text =
          StyledText.of(
              "{} collects these effects, and the supplement has all of them, also on the scale on which they were tested{}.",
              exhibits.getLast(),
              supplement.citeExhibits(
                  main, "slopes", "effects", "simple-effects", "response-effects"));
    }
    List<Figure> cellFigures = CellExhibits.buildFigures(main);
    if (cellFigures.size() == 1 && model.getCells().size() <= MAX_TABLE_CELLS) {
      ApaTable table =
          CellExhibits.buildTableByCell(
              main,
              model.getContrastedQuantities(),
              model,
              "cell-estimates-table",
              "Estimates by Cell");
      text =
          text.withSentence(
              "{} and {} give the estimates for a typical writer in each cell.",
              table,
              cellFigures.getFirst());
      exhibits.addAll(List.of(table, cellFigures.getFirst()));
    } else {
      text =
          text.withSentence(
              "The supplement has the estimates for each cell{}.",
              supplement.citeExhibits(main, "cell-estimates-table", "cell-estimates"));
    }
    List<Figure> slopeFigures =
        SlopeExhibits.buildFigures(main).stream().limit(MAX_SLOPE_FIGURES).toList();
    if (!slopeFigures.isEmpty()) {
      text =
          text.withSentence(
              "Predicted values over the range of a covariate are shown in {}.",
              ExhibitFactory.formatReference(slopeFigures));
      exhibits.addAll(slopeFigures);
    }
    document.addParagraph(text);
    exhibits.forEach(document::addExhibit);
  }

  private void writeModelComparison() {
    if (main.analysis().comparison().size() < 2) {
      return;
    }
    document.addSubsection("Model comparison");
    ApaTable table = ComparisonSection.buildTable(main);
    // The leading model beside the best single distribution; covariates use the figures otherwise.
    List<ModelView> plotted =
        Stream.concat(
                Stream.of(model),
                main.analysis().comparison().stream()
                    .map(row -> main.getModel(row.model()))
                    .filter(other -> other.isMixture() != model.isMixture())
                    .limit(1))
            .filter(
                other -> other.getResult().predictive() != null && listCovariates(true).isEmpty())
            .toList();
    List<Figure> figures =
        plotted.isEmpty() ? List.of() : DensityFigures.buildPredictiveRangeFigures(main, plotted);
    document.addParagraph(
        StyledText.of("{} ranks the models by their expected log predictive density (elpd).", table)
            .withSentence(
                "{}",
                main.analysis().untruncatedComparison() == null
                    ? ""
                    : "Truncation in itself raises the elpd, so mixtures were judged against single distributions among the untruncated models.")
            .withSentence("{}", ComparisonSection.describeComparison(main))
            .withSentence(
                "{}{}.",
                figures.isEmpty()
                    ? "The supplement has posterior predictive checks"
                    : StyledText.of(
                        "{} shows posterior predictive checks, and the supplement has more",
                        figures.getFirst()),
                supplement.citeExhibits(main, "fit-by-cell")));
    document.addExhibit(table);
    figures.forEach(document::addExhibit);
  }

  private void writeFurtherAnalyses() {
    List<StyledText> sentences = new ArrayList<>();
    int comparedCount = 0;
    for (AnalysisView view : views.subList(1, views.size())) {
      List<EffectSelector.Finding> findings = new EffectSelector(view).selectConditionFindings();
      EffectNarrator furtherNarrator = new EffectNarrator(view, false);
      if (view.isIntervalAnalysis()) {
        document.addSubsection(view.getSentenceCaseTopic());
        writeCustomContrasts(view);
        document.addParagraph(
            StyledText.joinNonEmpty(
                    " ", findings.stream().map(furtherNarrator::describeFinding).toList())
                .withSentence(
                    "The supplement has the estimates and effects{}.",
                    supplement.citeExhibits(view, "cell-estimates-table", "effects")));
      } else if (FURTHER_KINDS.contains(view.analysis().kind()) && !findings.isEmpty()) {
        comparedCount++;
        List<Contrast> supported =
            findings.stream()
                .flatMap(finding -> finding.listContrasts().stream())
                .filter(effect -> view.getLeadingModel().classifyEvidence(effect).favoursEffect())
                .toList();
        if (!supported.isEmpty()) {
          sentences.add(furtherNarrator.describeContrasts(supported));
        }
      }
    }
    if (comparedCount > 0) {
      document.addSubsection("Further measures");
      StyledText text =
          StyledText.of(
              "The supplement also compares the conditions on {} of editing or of the texts.",
              DisplayNames.formatCount(comparedCount, "measure"));
      StyledText marker =
          NoteMarker.UNCONVERGED.formatIf(
              views.stream()
                  .anyMatch(view ->
                      FURTHER_KINDS.contains(view.analysis().kind())
                          && !view.getLeadingModel().hasConverged()));
      if (sentences.isEmpty()) {
        text = text.withSentence("No effect reached the threshold of evidence{}.", marker);
      } else if (comparedCount > 1) {
        text =
            text.withSentence(
                "Of these, {} gave evidence for an effect{}{}.",
                DisplayNames.formatNumber(sentences.size()),
                marker,
                sentences.size() > MAX_FURTHER_FINDINGS
                    ? "; the first " + DisplayNames.formatNumber(MAX_FURTHER_FINDINGS) + " follow"
                    : "");
      }
      document.addParagraph(
          text.withSentence(
              "{}",
              StyledText.joinNonEmpty(
                  " ", sentences.stream().limit(MAX_FURTHER_FINDINGS).toList())));
    }
  }

  private void writeLimitations(List<Contrast> described) {
    List<StyledText> cautions = new ArrayList<>();
    List<String> unconverged =
        views.stream()
            .filter(
                view -> view.isIntervalAnalysis() || FURTHER_KINDS.contains(view.analysis().kind()))
            .flatMap(view ->
                (view.isMain() ? view.models() : List.of(view.getLeadingModel()))
                    .stream()
                        .filter(other -> !other.hasConverged())
                        .map(other ->
                            "%s%s, R-hat = %s"
                                .formatted(
                                    view.getLinePrefix(),
                                    other.getDisplayName(),
                                    ApaFormat.formatNumber(
                                        other.getResult().convergence().maxRhat(), 3))))
            .toList();
    if (!unconverged.isEmpty()) {
      cautions.add(
          StyledText.of(
              "Numbers marked † should not be relied on, because {} did not converge ({}).",
              DisplayNames.formatCount(unconverged.size(), "model"),
              DisplayNames.formatTruncatedList(unconverged)));
    }
    for (AnalysisView view : views) {
      if (view.isIntervalAnalysis()) {
        ReportWarnings.collectFitWarnings(view)
            .forEach(warning -> cautions.add(StyledText.of("{}{}", view.getLinePrefix(), warning)));
      }
    }
    long missingSlopeCount = described.stream().filter(model.getResult()::lacksRandomSlope).count();
    if (missingSlopeCount > 0) {
      cautions.add(
          StyledText.of(
              "The formulas have no by-writer slope for {} (marked §), whose intervals may be far too narrow.",
              DisplayNames.formatCount(missingSlopeCount, "effect")));
    }
    int testCount = model.getPrimaryContrasts().size();
    if (testCount > 1) {
      cautions.add(
          StyledText.of(
              "The main analysis tested {} besides the simple effects, without a correction for multiple comparisons, and they were selected and ordered here by their evidence. The supplement gives their Bayes factors under other priors{}.",
              DisplayNames.formatCount(testCount, "effect"),
              supplement.citeExhibits(main, "prior-sensitivity")));
    }
    if (!cautions.isEmpty()) {
      document.addSubsection("Limitations");
      document.addParagraph(StyledText.joinNonEmpty(" ", cautions));
    }
  }
}
