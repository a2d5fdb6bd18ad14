package org.keymix.report.manuscript;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.model.ModelSpec;
import org.keymix.posterior.Convergence;
import org.keymix.report.content.Bibliography;
import org.keymix.report.content.EffectTables;
import org.keymix.report.content.SlopeNarrator;
import org.keymix.report.document.Document;
import org.keymix.report.document.StyledText;
import org.keymix.report.section.AssociationsSection;
import org.keymix.report.section.DataMethodsSection;
import org.keymix.report.section.DataSection;
import org.keymix.report.section.MethodsSection;
import org.keymix.report.section.ReportWarnings;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ModelView;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Results;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Writes the manuscript's method: the data, the model, its priors, and the rules of inference. */
record ManuscriptMethod(
    Results results,
    List<AnalysisView> views,
    SupplementReferences supplement,
    Bibliography references) {
  private static final Map<String, String> SYMBOLS =
      Map.of("beta", "β", "delta", "δ", "theta", "θ", "sigma", "σ", "gap", "γ", "rho", "logit r");

  /** A prior's target, such as sd_beta_age[participant]. */
  private static final Pattern PRIOR_TARGET =
      Pattern.compile("(sd_|cor_)?([a-z]+)(?:_([^\\[]+))?(?:\\[(.*)])?");

  void writeSection() {
    AnalysisView main = views.getFirst();
    Document document = main.document();
    document.addSection("Method");
    document.addSubsection("Data");
    document.addParagraph(describeData(main));
    document.addSubsection("Model");
    writeModel(main);
    document.addParagraph(new AssociationsSection(main).describeMethod());
    document.addParagraph(describeFurtherAnalyses(main));
    document.addSubsection("Estimation and inference");
    document.addParagraph(describeEstimation(main));
    StyledText inference = MethodsSection.describeInference(main, references);
    ModelView model = main.getLeadingModel();
    document.addParagraph(
        model.getDefinition().hasIdentityLink() || model.getResult().contrasts().rows().isEmpty()
            ? inference
            : inference
                .withSentence(
                    "Effects were tested on the scale of the model’s parameters, and are given in {}, computed from each posterior draw.",
                    model.isMixture() ? "ms and percentage points" : "ms")
                .withSentence("{}", EffectTables.describeProportionalSlowdown(model)));
  }

  private StyledText describeData(AnalysisView main) {
    StyledText text =
        results.settings().get(Option.SIMULATED)
            ? StyledText.of("**The data are simulated, and describe no real writers.**")
            : StyledText.EMPTY;
    Provenance sources = results.sources();
    text =
        text.withSentence(
            "We analysed inter-keystroke intervals, the times between successive key presses{}.",
            sources.logs().isEmpty()
                ? ""
                : ", from %s (%s)"
                    .formatted(
                        Phrases.formatCount(sources.logs().size(), "keystroke log"),
                        DisplayNames.listLogFormats(sources)));
    if (!sources.skipped().isEmpty()) {
      text =
          text.withSentence(
              "We excluded {}.",
              DisplayNames.formatCount(sources.skipped().size(), "unreadable log"));
    }
    StyledText locations = supplement.citeExhibits(main, "locations");
    if (!locations.isEmpty()) {
      text =
          text.withSentence(
              "Each interval was labelled by its location in the emerging text{}.", locations);
    }
    return text.withSentence("{}", DataSection.describeFactors(main.analysis().design()))
        .withSentence("{}", DataMethodsSection.describeReduction(main, true))
        .withSentence(
            "The supplement has the cell sizes and the percentages{}.",
            supplement.citeExhibits(main, "design", "reduction"));
  }

  private void writeModel(AnalysisView main) {
    Document document = main.document();
    ModelView model = main.getLeadingModel();
    ModelSpec spec = model.getResult().spec();
    String citation = references.citeMixtureModels();
    document.addParagraph(
        model.isMixture()
            ? StyledText.of(
                "We modelled each interval *y* as a Bayesian multilevel mixture of fluent typing and hesitations ({}), which needs no pause threshold. {} was",
                citation,
                DisplayNames.capitaliseFirst(model.getNounPhrase()))
            : StyledText.of(
                "We modelled each interval *y* with a single distribution (cf. {}). {} was",
                citation,
                DisplayNames.capitaliseFirst(model.getNounPhrase())));
    document.addEquation(formatEquation(model));
    StyledText text = StyledText.EMPTY;
    if (model.isMixture()) {
      text =
          StyledText.of(
              "The *fluent interval* is exp(β). The *slowdown*, exp(β + δ) − exp(β), is the time that a hesitation adds. The *hesitation probability* is *p*, and θ is its logit. Both δ and γ are positive.");
    }
    if (model.hasFastComponent()) {
      text =
          text.withSentence(
              "To the published model we added the gamma component (given by its shape and rate), with the weight *r*, for very short intervals such as those of overlapping key presses.");
    }
    if (spec.truncation() != null) {
      text = text.withSentence("The distribution was truncated at the trimming limits.");
    }
    if (!spec.fluentOnly().isEmpty()) {
      text =
          text.withSentence(
              "No hesitations were assumed for {}.",
              StyledText.joinWithConjunction(spec.fluentOnly()));
    }
    if (spec.formulas().isEmpty() && main.analysis().design().participants() > 1) {
      text = text.withSentence("{}", model.getDefinition().randomSlopesText());
    }
    document.addParagraph(
        text.withSentence(
                "In the notation of lme4{}, the predictors were {}.",
                model.getFactors().isEmpty()
                    ? ""
                    : ", where a cell is a combination of the factors’ levels",
                describeFormulas(model))
            .withSentence(
                "{}",
                model.isMixture()
                    ? "Random effects and slopes act on the logarithms of δ, σ and γ."
                    : "")
            .withSentence("{}", SlopeNarrator.describeMethod(model)));
    document.addParagraph(
        "The priors were {}. Here SD denotes the standard deviation of a parameter’s random effects.",
        MethodsSection.describePriors(model, ManuscriptMethod::formatPriorTarget));
  }

  private static StyledText formatEquation(ModelView model) {
    if (!model.isMixture()) {
      return StyledText.of(
          "*y* ∼ {}(β, σ).", model.getDefinition().hasIdentityLink() ? "Normal" : "LogNormal");
    }
    StyledText fluent =
        StyledText.of("LogNormal(β, {})", model.getResult().spec().tiedSigmas() ? "σ − γ" : "σ");
    return StyledText.of(
        "*y* ∼ (1 − *p*) {} + *p* LogNormal(β + δ, σ + γ).",
        model.hasFastComponent()
            ? StyledText.of("[(1 − *r*) {} + *r* Gamma(2, 2 exp(−β))]", fluent)
            : fluent);
  }

  /** Lists each right-hand side once. The formula of the response is that of beta. */
  private static StyledText describeFormulas(ModelView model) {
    List<String[]> formulas =
        model.getResult().formulas().stream()
            .map(formula -> formula.split("\\s*~\\s*", 2))
            .toList();
    List<StyledText> phrases = new ArrayList<>();
    ListTransforms.groupBy(formulas, sides -> sides[1])
        .forEach((predictors, members) ->
            phrases.add(
                StyledText.of(
                    "`{}` for {}",
                    predictors,
                    StyledText.joinWithConjunction(
                        members.stream()
                            .map(sides -> SYMBOLS.getOrDefault(sides[0], "β"))
                            .toList()))));
    return StyledText.joinNonEmpty("; ", phrases);
  }

  private static String formatPriorTarget(String target) {
    Matcher parts = PRIOR_TARGET.matcher(target);
    if (!parts.matches() || !SYMBOLS.containsKey(parts.group(2))) {
      return target;
    }
    String name =
        SYMBOLS.get(parts.group(2)) + (parts.group(3) == null ? "" : " on " + parts.group(3));
    if (parts.group(1) == null) {
      return (parts.group(3) == null ? "" : "the slope of ")
          + name
          + (parts.group(4) == null ? "" : " (" + parts.group(4) + ")");
    }
    return (parts.group(1).equals("sd_") ? "SD(" : "Cor(")
        + name
        + (parts.group(4) == null ? "" : " | " + parts.group(4))
        + ")";
  }

  private StyledText describeFurtherAnalyses(AnalysisView main) {
    StyledText text = StyledText.EMPTY;
    for (AnalysisView view : views) {
      if (!view.isMain() && view.isIntervalAnalysis()) {
        List<String> fluentOnly = view.getLeadingModel().getResult().spec().fluentOnly();
        text =
            text.withSentence(
                "The copy task gave {} after the exclusions{}, which were analysed separately with {}{}.",
                DataSection.describeSampleSize(view.analysis()),
                supplement.citeExhibits(view, "reduction"),
                view.getLeadingModel().getNounPhrase(),
                fluentOnly.isEmpty()
                    ? ""
                    : ", without hesitations for " + StyledText.joinWithConjunction(fluentOnly));
      }
    }
    if (views.stream().anyMatch(view -> !view.isIntervalAnalysis())) {
      text =
          text.withSentence(
              "Counts and other measures of the writing were analysed with separate Bayesian regression models{}.",
              supplement.citeExhibits(main, "models"));
    }
    return text;
  }

  private StyledText describeEstimation(AnalysisView main) {
    Convergence convergence = main.getLeadingModel().getResult().convergence();
    StyledText text =
        StyledText.of(
            "The model was fitted in keymix {} with Hamiltonian Monte Carlo ({}), in {} of {} after {}. Among its population parameters {} ({}).",
            results.version(),
            references.addCitation(Bibliography.HMC),
            DisplayNames.formatCount(convergence.chains(), "chain"),
            Phrases.formatCount(convergence.drawsPerChain(), "draw"),
            Phrases.formatCount(convergence.warmup(), "warm-up iteration"),
            ReportWarnings.describeDiagnostics(convergence),
            references.addCitation(Bibliography.RHAT));
    int alternativeCount = main.analysis().comparison().size() - 1;
    return alternativeCount < 1
        ? text
        : text.withSentence(
            "It was compared with {}{} by Pareto-smoothed leave-one-out cross-validation of individual intervals ({}).",
            DisplayNames.formatCount(alternativeCount, "other model"),
            supplement.citeExhibits(main, "models"),
            references.addCitation(Bibliography.LOO));
  }
}
