package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.keymix.model.ModelSpec;
import org.keymix.model.PriorStatement;
import org.keymix.model.family.BaseFamily;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.Convergence;
import org.keymix.report.content.Bibliography;
import org.keymix.report.content.EffectTables;
import org.keymix.report.content.SlopeNarrator;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Writes a methods section for a manuscript, from the effective settings. */
public final class MethodsSection {
  private final Document document;
  private final Results results;
  private final Settings settings;
  private final Bibliography references = new Bibliography();

  private MethodsSection(Document document, Results results) {
    this.document = document;
    this.results = results;
    this.settings = results.settings();
  }

  public static void writeSection(
      Document document, Results results, List<AnalysisView> analysisViews) {
    new MethodsSection(document, results).writeParagraphs(analysisViews);
  }

  private void writeParagraphs(List<AnalysisView> analysisViews) {
    document.addSection("Methods");
    AnalysisView mainAnalysis = analysisViews.getFirst();
    ApaTable modelTable = buildModelTable(analysisViews);
    for (AnalysisView analysisView : analysisViews) {
      if (analysisView.isMain() || analysisView.isIntervalAnalysis()) {
        DataMethodsSection.writeSection(analysisView, results);
        writeModelDescription(analysisView);
      }
    }
    StyledText secondaryMethods = StyledText.EMPTY;
    for (AnalysisView analysisView : analysisViews) {
      if (!analysisView.isMain() && !analysisView.isIntervalAnalysis()) {
        secondaryMethods =
            secondaryMethods.withSentence(
                "{}", CountsSection.describeMethod(analysisView.analysis().kind()));
      }
    }
    List<AnalysisView> textMeasureAnalyses =
        analysisViews.stream()
            .filter(p -> p.analysis().kind() == Analysis.Kind.TEXT_MEASURE)
            .toList();
    List<StyledText> modelPhrases = new ArrayList<>();
    for (List<AnalysisView> sameModelAnalyses :
        ListTransforms.groupBy(textMeasureAnalyses, p -> p.getLeadingModel().getNounPhrase())
            .values()) {
      modelPhrases.add(
          StyledText.of(
              "{} was used for {}",
              sameModelAnalyses.getFirst().getLeadingModel().getNounPhrase(),
              StyledText.joinWithConjunction(
                  sameModelAnalyses.stream()
                      .map(p ->
                          p.getLeadingModel()
                              .getContrastedQuantities()
                              .getFirst()
                              .getLowerCaseName())
                      .toList())));
    }
    if (!modelPhrases.isEmpty()) {
      secondaryMethods =
          secondaryMethods.withSentence(
              "Among the measures of each text, {}.", StyledText.joinNonEmpty("; ", modelPhrases));
    }
    if (TextMeasuresSection.hasDefinedScore(results.textMeasures())) {
      secondaryMethods =
          secondaryMethods.withSentence(
              "Lexical diversity was measured as MTLD ({}).",
              references.addCitation(Bibliography.MTLD));
    }
    document.addParagraph(
        secondaryMethods.withSentence(
            "{} gives the formulas and priors of every model.", modelTable));
    document.addParagraph(describeSampling(mainAnalysis, analysisViews));
    document.addParagraph(describeInference(mainAnalysis, references));
    StyledText associationMethod = new AssociationsSection(mainAnalysis).describeMethod();
    if (!associationMethod.isEmpty()) {
      document.addParagraph(associationMethod);
    }
    document.addSubsection("References");
    document.addList(DocumentBlock.ListStyle.REFERENCES, "", references.listCitedEntries());
    document.addSupplementExhibit(modelTable);
  }

  private void writeModelDescription(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    ModelSpec spec = model.getResult().spec();
    PresetDefinition definition = model.getDefinition();
    Optional<BaseFamily.MixtureDescription> mixture =
        definition.family().describeMixture(spec.tiedSigmas());
    StyledText text =
        mixture.isPresent()
            ? StyledText.of(
                "Intervals were modelled as a Bayesian {} ({}). {}",
                mixture.get().distribution(),
                references.citeMixtureModels(),
                mixture.get().quantities())
            : StyledText.of("The model was {}.", DisplayNames.describeModel(model.getResult()));
    text = text.withSentence("{}", SlopeNarrator.describeMethod(model));
    if (!spec.fluentOnly().isEmpty()) {
      text =
          text.withSentence(
              "No hesitations were assumed for {}.",
              StyledText.joinWithConjunction(spec.fluentOnly()));
    }

    if (spec.truncation() != null) {
      text = text.withSentence("The distribution was truncated at the trimming limits.");
    }
    if (definition.hasRandomSlopes()
        && spec.formulas().isEmpty()
        && analysisView.analysis().design().participants() > 1) {
      text = text.withSentence("{}", definition.randomSlopesText());
    }
    document.addParagraph(
        text.withSentence(
            "In the notation of lme4{}, {} was:",
            model.getFactors().isEmpty()
                ? ""
                : StyledText.of(", where a cell is a {}", describeCell(model.getFactors())),
            model.getNounPhrase()));
    document.addList(
        DocumentBlock.ListStyle.PLAIN,
        "",
        model.getResult().formulas().stream()
            .map(formula -> StyledText.of("`{}`", formula))
            .toList());
    StyledText refitNote =
        analysisView.refit().isEmpty()
            ? StyledText.EMPTY
            : StyledText.of(
                "As a check, the model was fitted again {} truncation at the trimming limits.",
                spec.truncation() == null ? "with" : "without");
    StyledText formulaNote =
        StyledText.of(
            "{}",
            mixture
                .map(BaseFamily.MixtureDescription::formulas)
                .orElse("The formula for iki describes beta."));
    document.addParagraph(
        formulaNote
            .withSentence(
                "The priors, where sd_ names the *SD* of a random effect, were {}.",
                describePriors(model))
            .withSentence("{}", refitNote));
  }

  /** Lists each prior distribution once, with the parameters that use it. */
  private static String describePriors(ModelView model) {
    return describePriors(model, UnaryOperator.identity());
  }

  public static String describePriors(ModelView model, UnaryOperator<String> nameFormatter) {
    List<PriorStatement> priors =
        model.getResult().priors().stream().map(PriorStatement::parseStatement).toList();
    var priorsByParameter = ListTransforms.groupBy(priors, PriorStatement::getParameterName);
    List<String> phrases = new ArrayList<>();
    ListTransforms.groupBy(priors, PriorStatement::formatDistribution)
        .forEach((distribution, members) -> {
          List<String> names = new ArrayList<>();
          for (PriorStatement prior : members) {
            boolean coversAllLevels =
                members.containsAll(
                    priorsByParameter.getOrDefault(prior.getParameterName(), List.of()));
            names.add(coversAllLevels ? prior.getParameterName() : prior.target());
          }
          phrases.add(
              distribution.replaceAll("(?<=[( ])-", "−")
                  + " for "
                  + StyledText.joinWithConjunction(
                      names.stream().map(nameFormatter).distinct().toList()));
        });
    return String.join("; ", phrases);
  }

  private static StyledText describeCell(List<String> factors) {
    return StyledText.of(
        factors.size() == 1 ? "level of {}" : "combination of {}",
        StyledText.joinWithConjunction(factors));
  }

  private StyledText describeSampling(AnalysisView mainAnalysis, List<AnalysisView> analysisViews) {
    ModelView model = mainAnalysis.getLeadingModel();
    Convergence convergence = model.getResult().convergence();
    StyledText text =
        StyledText.of(
            "Models were fitted in keymix {} with Hamiltonian Monte Carlo ({}; seed {}), initialised at random around the posterior modes. For {}, {} gave {} after {} of warm-up. The maximum rank-normalised R-hat among its population parameters was {}, the minimum effective sample size was {} ({}), and there {}.",
            results.version(),
            references.addCitation(Bibliography.HMC),
            settings.get(Option.SEED),
            model.getNounPhrase(),
            DisplayNames.formatCount(convergence.chains(), "chain")
                + (convergence.chains() > 1 ? " each" : ""),
            Phrases.formatCount(convergence.drawsPerChain(), "draw"),
            Phrases.formatCount(convergence.warmup(), "iteration"),
            ApaFormat.formatNumber(convergence.maxRhat(), 3),
            ApaFormat.formatNumber(Math.min(convergence.minEssBulk(), convergence.minEssTail()), 0),
            references.addCitation(Bibliography.RHAT),
            (convergence.divergences() == 1 ? "was " : "were ")
                + (convergence.divergences() == 0
                    ? "no divergent transitions"
                    : Phrases.formatCount(convergence.divergences(), "divergent transition")));
    if (convergence.approximationError() > 0 && model.isMixture()) {
      text =
          text.withSentence(
              "For speed, its log-likelihood was summed over each large group of intervals by Gauss quadrature; against the exact sum, the error’s *SD* over a sample of the draws was {}.",
              convergence.approximationError() < 0.001
                  ? "below 0.001"
                  : ApaFormat.formatNumber(convergence.approximationError(), 3));
    }
    List<ModelView> allModels =
        analysisViews.stream()
            .flatMap(analysisView -> analysisView.getAllModels().stream())
            .toList();
    if (!allModels.stream().allMatch(ModelView::hasConverged)) {
      text = text.withSentence("Models marked † did not converge.");
    }
    return mainAnalysis.analysis().comparison().size() < 2
        ? text
        : text.withSentence(
            "{} were compared by Pareto-smoothed importance-sampling leave-one-out cross-validation of individual intervals{} ({}; {}).",
            DisplayNames.capitaliseFirst(
                StyledText.joinWithConjunction(
                        mainAnalysis.models().stream().map(ModelView::getNounPhrase).toList())
                    .toString()),
            mainAnalysis.analysis().design().participants() > 1
                ? ", conditional on the by-writer random effects"
                : "",
            references.addCitation(Bibliography.LOO),
            references.addCitation(Bibliography.PSIS));
  }

  public static StyledText describeInference(AnalysisView mainAnalysis, Bibliography references) {
    StyledText text =
        StyledText.of("We report posterior means with central 95% probability intervals (PIs).");
    if (mainAnalysis.getLeadingModel().getResult().contrasts().rows().isEmpty()) {
      return text;
    }
    return text.withSentence(
        "Main effects are equally weighted averages of simple differences. Bayes factors are"
            + " Savage–Dickey density ratios ({}), under {}. We interpret {} ≥ 3 as moderate and"
            + " {} ≥ 10 as strong evidence for an effect, and {} ≤ 1/3 as evidence against one ({}), and claim an effect only where its PI also excludes zero."
            + " Evidence against an effect also required a PI that includes zero, and {} ≤ 1/3 under {}.",
        references.addCitation(Bibliography.SAVAGE_DICKEY),
        mainAnalysis.usesUnitPrior()
            ? "a standard normal prior for every effect"
            : "the prior that the model implies for each effect",
        DisplayNames.BAYES_FACTOR_SYMBOL,
        DisplayNames.BAYES_FACTOR_SYMBOL,
        DisplayNames.BAYES_FACTOR_SYMBOL,
        references.addCitation(Bibliography.EVIDENCE),
        DisplayNames.BAYES_FACTOR_SYMBOL,
        EffectTables.describeTypicalPrior());
  }

  private static ApaTable buildModelTable(List<AnalysisView> analysisViews) {
    List<ApaRow> rows = new ArrayList<>();
    for (AnalysisView analysisView : analysisViews) {
      for (ModelView model : analysisView.getAllModels()) {
        rows.add(
            ApaRow.ofHeading(
                StyledText.of(
                    "{}{} ({})",
                    analysisView.getLinePrefix(),
                    model.getMarkedName(),
                    model.getResult().name())));
        rows.add(ApaRow.of("Formulas", String.join("; ", model.getResult().formulas())));
        rows.add(ApaRow.of("Priors", describePriors(model)));
      }
    }
    return analysisViews
        .getFirst()
        .exhibits()
        .createTable(
            "models",
            "Formulas and Priors of the Models",
            List.of(ApaColumn.ofText("Model"), ApaColumn.ofText("Specification")),
            rows,
            StyledText.ofOperatorNote("The name in parentheses is the one in the CSV files."));
  }
}
