package org.keymix.study.fit;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.keymix.model.MissingSlope;
import org.keymix.model.design.Model;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Components;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.ParticipantEstimate;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.WriterSummary;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.posterior.mcmc.ChainDiagnostics;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.posterior.predictive.ComponentDensityEstimator;
import org.keymix.posterior.predictive.CovariatePredictor;
import org.keymix.posterior.predictive.HesitationClassifier;
import org.keymix.posterior.predictive.PredictiveSimulator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.posterior.predictive.RenormalisationGain;
import org.keymix.posterior.writers.WriterDrawTable;
import org.keymix.posterior.writers.WriterSummariser;
import org.keymix.run.Monitor;
import org.keymix.run.ProgressAggregator;
import org.keymix.run.StageFailures;
import org.keymix.run.Workers;
import org.keymix.run.Workers.ResultTask;
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.ModelResult;
import org.keymix.study.RunMode;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.ListTransforms;

/**
 * The results retained from a sampled model. Draws of the group effects are discarded.
 *
 * @param draws the population parameters, as written to draws/MODEL.csv
 * @param writerDraws the rows of writer-draws.csv; null unless requested
 * @param design the factors and sample sizes; null except for a leading model
 * @param renormalisationGain the elpd that renormalising to the limits of a truncated leading model
 *     would add; 0 if not computed
 * @param highKRows the indices of the rows whose Pareto k exceeds the threshold
 * @param hesitationProbabilities for each row, the probability that it is a hesitation; empty if
 *     not computed
 */
public record FittedModel(
    ModelResult result,
    Table draws,
    @Nullable Table writerDraws,
    @Nullable Design design,
    @Nullable PsisLoo loo,
    double renormalisationGain,
    int[] highKRows,
    double[] hesitationProbabilities) {
  /** The approximate fraction of a model's run time spent on sampling. */
  private static final double SAMPLING_TIME_FRACTION = 0.7;

  /**
   * Samples {@code model} and computes the summaries that {@code mode} needs.
   *
   * @param failures receives each summary that fails or is cancelled, which is then omitted
   */
  public static FittedModel fitModel(
      AnalysisPlan plan,
      Model model,
      RunMode mode,
      SamplerSettings sampling,
      Workers workers,
      ProgressAggregator.ProgressSegment progressSegment,
      StageFailures failures) {
    boolean isLeading = model.equals(plan.getLeadingModel());
    boolean isCompared = plan.models().contains(model);
    Design design = isLeading ? DesignSummariser.summariseDesign(model) : null;
    PosteriorFit fit =
        PosteriorFit.samplePosterior(
            model,
            isCompared && !isLeading ? sampling.withComparisonPrecision() : sampling,
            workers,
            progressSegment.createSubMonitor(
                0, SAMPLING_TIME_FRACTION, /* showsStepNames= */ true));
    Monitor postprocessingMonitor = progressSegment.createSubMonitor(SAMPLING_TIME_FRACTION, 1);
    SummaryJobs jobs = new SummaryJobs(model.getSpec().name(), failures);
    boolean isMixture = model.getSpec().preset().isMixture();
    boolean needsRankHistograms =
        (isLeading && plan.hasIntervalResponse()) || !fit.getConvergence().converged();
    List<EffectDraws> effects = EffectDraws.of(fit);
    ResultTask<Optional<PsisLoo>> loo =
        jobs.createJob(
            "LOO", plan.loo() && isCompared, () -> PsisLoo.of(fit, workers, postprocessingMonitor));
    ResultTask<Optional<HesitationClassifier>> hesitations =
        jobs.createJob(
            "hesitation probabilities",
            mode == RunMode.ANALYSE && isLeading && isMixture,
            () -> HesitationClassifier.of(fit, workers, postprocessingMonitor));
    ResultTask<Optional<List<ParticipantEstimate>>> participants =
        jobs.createJob(
            "participant estimates",
            isCompared && plan.kind() != Analysis.Kind.TEXT_MEASURE,
            () -> PosteriorSummariser.summariseParticipants(fit, workers));
    ResultTask<Optional<Contrasts>> contrasts =
        jobs.createJob(
            "contrasts",
            true,
            () ->
                ContrastEstimator.estimateContrasts(
                    effects, model.getSpec().preset(), plan.contrasts(), workers));
    ResultTask<Optional<List<Components>>> components =
        jobs.createJob(
            "component densities",
            true,
            () -> ComponentDensityEstimator.estimateComponents(fit, workers));
    ResultTask<Optional<PredictiveCheck>> predictiveCheck =
        jobs.createJob(
            "predictive check",
            mode == RunMode.ANALYSE && isCompared && plan.hasIntervalResponse(),
            () -> PredictiveSimulator.simulateCheck(fit, sampling.seed(), workers));
    ResultTask<Optional<WriterSummary>> writers =
        jobs.createJob(
            "reliabilities and associations",
            isLeading && plan.hasIntervalResponse(),
            () -> WriterSummariser.summariseWriters(fit, plan.writers().outcomes(), workers));
    ResultTask<Optional<Table>> writerDraws =
        jobs.createJob(
            "writers' draws",
            isLeading && plan.writers().savesDraws(),
            () -> WriterDrawTable.buildTable(fit));
    workers.runJobs(
        writers,
        writerDraws,
        contrasts,
        components,
        predictiveCheck,
        hesitations,
        participants,
        loo);
    Contrasts estimatedContrasts =
        contrasts.getResult().orElse(new Contrasts(List.of(), List.of()));
    // The formulas of derived counts and text measures are keymix's own, with their own caveats.
    List<MissingSlope> missingSlopes =
        plan.hasIntervalResponse() || plan.kind() == Analysis.Kind.OWN_COUNTS
            ? model.findMissingSlopes()
            : List.of();
    ModelResult result =
        new ModelResult(
            model.getSpec(),
            model.getFormulas(),
            model.getPriors(),
            fit.getConvergence(),
            PosteriorSummariser.summariseParameters(fit),
            computeCellEstimates(plan, fit),
            participants.getResult().orElse(List.of()),
            plan.kind() == Analysis.Kind.TEXT_MEASURE
                ? estimatedContrasts.withoutMilliseconds()
                : estimatedContrasts,
            effects,
            components.getResult().orElse(List.of()),
            predictiveCheck.getResult().orElse(null),
            mode == RunMode.ANALYSE && needsRankHistograms
                ? ChainDiagnostics.computeRankHistograms(fit)
                : List.of(),
            hesitations.getResult().map(HesitationClassifier::getThresholds).orElse(List.of()),
            isLeading ? CovariatePredictor.predictCells(fit, workers) : List.of(),
            missingSlopes,
            writers.getResult().orElse(WriterSummary.EMPTY),
            ListTransforms.concatLists(describeMissingSlopes(missingSlopes), model.getNotes()));
    postprocessingMonitor.progress("", 1);
    return new FittedModel(
        result,
        buildDrawTable(fit),
        writerDraws.getResult().orElse(null),
        design,
        loo.getResult().orElse(null),
        plan.findUnsharedTruncation()
            .filter(_ -> model.getSpec().truncation() == null)
            .flatMap(limits ->
                jobs.tryCompute(
                    "renormalisation gain", () -> RenormalisationGain.computeGain(fit, limits)))
            .orElse(0.0),
        loo.getResult().map(PsisLoo::findHighKRows).orElse(new int[0]),
        hesitations
            .getResult()
            .flatMap(classifier ->
                jobs.tryCompute("hesitation probabilities", classifier::computeRowProbabilities))
            .orElse(new double[0]));
  }

  /** Returns one warning per formula. */
  private static List<String> describeMissingSlopes(List<MissingSlope> missingSlopes) {
    return ListTransforms.groupBy(missingSlopes, MissingSlope::correctedFormula).entrySet().stream()
        .map(entry ->
            "The formula has no by-writer slope for %s, which %s within writers. The model is not maximal: such intervals can be far too narrow, so no claim is made from them. To correct it, use --formula \"%s\"."
                .formatted(
                    Labels.formatList(
                        entry.getValue().stream().map(MissingSlope::term).distinct().toList()),
                    entry.getValue().stream().map(MissingSlope::term).distinct().count() == 1
                        ? "varies"
                        : "vary",
                    entry.getKey()))
        .toList();
  }

  /** Computes the summaries of one model, so that a failure loses only that summary. */
  private record SummaryJobs(String modelName, StageFailures failures) {
    <T> ResultTask<Optional<T>> createJob(String name, boolean enabled, Supplier<T> computation) {
      return Workers.createTask(() -> enabled ? tryCompute(name, computation) : Optional.empty());
    }

    <T> Optional<T> tryCompute(String name, Supplier<T> computation) {
      return failures.tryCompute("the " + name + " of " + modelName, computation);
    }
  }

  /**
   * Strips the {@code _ms} suffix from the quantities of a text measure, which is not a duration.
   */
  private static List<CellEstimate> computeCellEstimates(AnalysisPlan plan, PosteriorFit fit) {
    List<CellEstimate> cells = PosteriorSummariser.summariseCells(fit);
    return plan.kind() != Analysis.Kind.TEXT_MEASURE
        ? cells
        : cells.stream()
            .map(row ->
                new CellEstimate(
                    DerivedQuantity.stripUnitSuffix(row.quantity()), row.cell(), row.estimate()))
            .toList();
  }

  private static Table buildDrawTable(PosteriorFit fit) {
    int drawsPerChain = fit.getDraws().getDrawCount() / fit.getChainCount();
    Table table =
        Table.EMPTY
            .with(".chain", buildIndexColumn(fit, draw -> draw / drawsPerChain))
            .with(".iteration", buildIndexColumn(fit, draw -> draw % drawsPerChain))
            .with(".draw", buildIndexColumn(fit, draw -> draw));
    for (int i = 0; i < fit.getModel().getParameters().size(); i++) {
      table =
          table.with(
              fit.getModel().getParameters().get(i).toString(),
              Numeric.of(fit.getDraws().getParameterDraws(i)));
    }
    return table;
  }

  private static Numeric buildIndexColumn(PosteriorFit fit, IntUnaryOperator zeroBasedIndex) {
    double[] values = new double[fit.getDraws().getDrawCount()];
    Arrays.setAll(values, draw -> zeroBasedIndex.applyAsInt(draw) + 1);
    return Numeric.of(values);
  }
}
