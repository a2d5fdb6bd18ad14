package org.keymix.study.workflow;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.predictive.ModelComparator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.ProgressAggregator;
import org.keymix.run.StageFailures;
import org.keymix.run.Version;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.TruncatedCheck;
import org.keymix.study.UntruncatedComparison;
import org.keymix.study.data.DataReducer;
import org.keymix.study.data.DataWarnings;
import org.keymix.study.data.InputHashes;
import org.keymix.study.data.InputReader;
import org.keymix.study.data.StudyInputs;
import org.keymix.study.data.TaskData;
import org.keymix.study.data.TransitionCounts;
import org.keymix.study.data.WritingScores;
import org.keymix.study.fit.AnalysisPlan;
import org.keymix.study.fit.CountModelPlanner;
import org.keymix.study.fit.FittedModel;
import org.keymix.study.fit.IntervalModelPlanner;
import org.keymix.study.fit.MemoryEstimator;
import org.keymix.study.fit.TextMeasurePlanner;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.RowSorter;
import org.keymix.table.Table;

/** Computes results from inputs. Reads, reduces and compiles every model before it samples any. */
public final class AnalysisPipeline {
  static final double READING_PROGRESS_FRACTION = 0.1;
  static final double FITTING_PROGRESS_FRACTION = 0.75;
  public static final String HESITATIONS_FILE = "hesitations.csv";
  static final String WRITER_DRAWS_FILE = "writer-draws.csv";
  static final String HIGH_K_FILE = "high-k.csv";

  private final Settings settings;
  private final RunMode mode;
  private final Workers workers;
  private final ProgressAggregator progress;
  private final List<String> notes = new ArrayList<>();
  private final Map<String, Supplier<Table>> outputTables = new TreeMap<>();
  private final StageFailures failures = new StageFailures();
  private final StageFailures summaryFailures = new StageFailures();

  AnalysisPipeline(Settings settings, RunMode mode, Workers workers, Monitor monitor) {
    this.settings = settings;
    this.mode = mode;
    this.workers = workers;
    this.progress = new ProgressAggregator(monitor);
  }

  /** Runs all stages. {@code request} supplies the notes and hashes of any study file. */
  Results runStages(StudyRequest request, Consumer<PreparedStudy> preflight) {
    if (mode == RunMode.ANALYSE && Preset.named(settings.get(Option.MODEL)).isCount()) {
      throw new InputException(
          "analyse compares models of durations, and adds count models automatically. For --model %s, use keymix fit."
              .formatted(settings.get(Option.MODEL)));
    }
    notes.addAll(request.notes());
    PreparedStudy prepared = prepareStudy(request);
    preflight.accept(prepared);
    List<Analysis> analyses = fitAnalyses(prepared.plans());
    failures.addAll(summaryFailures);
    if (!failures.isEmpty()) {
      notes.add(
          "These results are incomplete, because a stage failed or was cancelled. Repeat the run to add %s."
              .formatted(String.join(", ", failures.getCauses().keySet())));
    }
    return new Results(
        Version.KEYMIX,
        prepared.settings(),
        // The report needs every summary of the models that it shows.
        summaryFailures.isEmpty() ? mode : RunMode.FIT,
        prepared.provenance(),
        analyses,
        prepared.measures().textScores(),
        prepared.measures().classicScores(),
        List.copyOf(notes));
  }

  /** The inputs to sampling. Omits the unreduced tables so that they can be garbage-collected. */
  record PreparedStudy(
      Settings settings, Provenance provenance, List<AnalysisPlan> plans, WritingScores measures) {}

  private PreparedStudy prepareStudy(StudyRequest request) {
    Monitor readingMonitor =
        progress
            .createSegment("Reading the data", READING_PROGRESS_FRACTION)
            .createSubMonitor(0, 1);
    StudyInputs inputs = new InputReader(settings, mode, workers, readingMonitor).readInputs();
    notes.addAll(inputs.notes());
    // The first task has every --by factor that a copy task inherits.
    DataWarnings.requireDeclaredNumericFactors(
        inputs.tasks().getFirst(), request.acceptedFactors());
    List<Provenance.File> recordedHashes = request.recordedHashes();
    List<String> changes = InputHashes.describeChanges(recordedHashes, inputs.provenance().files());
    if (!recordedHashes.isEmpty() && !changes.isEmpty()) {
      notes.add(
          "The inputs are not those that the study file records, so the numbers may differ from before: "
              + Labels.formatList(changes)
              + ".");
    }
    List<String> excludedParticipants = new ArrayList<>();
    List<AnalysisPlan> plans = createPlans(inputs.tasks(), excludedParticipants);
    WritingScores measures = inputs.measures().excludeParticipants(excludedParticipants);
    plans.addAll(TextMeasurePlanner.createPlans(measures.textScores(), settings, notes));
    plans.addAll(TextMeasurePlanner.createRevisionPlans(measures.classicScores(), settings, notes));
    readingMonitor.progress("", 1);
    return new PreparedStudy(inputs.settings(), inputs.provenance(), plans, measures);
  }

  /** Returns the tables that cannot be regenerated from the results, keyed by output path. */
  Map<String, Supplier<Table>> getOutputTables() {
    return outputTables;
  }

  /** Returns the models and summaries that are missing from the results. */
  StageFailures getFailures() {
    return failures;
  }

  static String getDrawsPath(Model model) {
    return "draws/" + model.getSpec().name() + ".csv";
  }

  private List<AnalysisPlan> createPlans(List<TaskData> tasks, List<String> excludedParticipants) {
    List<AnalysisPlan> plans = new ArrayList<>();
    for (TaskData task : tasks) {
      boolean isFirstTask = plans.isEmpty();
      Preset preset = Preset.named(task.settings().get(Option.MODEL));
      if (preset.isCount() && !isFirstTask) {
        notes.add("The copy task is omitted, because a count model does not apply to it.");
        continue;
      }
      DataReducer reducer = new DataReducer(task);
      boolean countable =
          task.kind() == Analysis.Kind.DURATIONS && task.table().has(ColumnNames.EDIT);
      if (preset.isCount() && task.kind() != Analysis.Kind.OWN_COUNTS) {
        if (!countable) {
          throw task.createError(
              "--model %s needs a column of counts, or transitions with an edit column. Name the counts in a formula, as in --formula 'edits | trials(total) ~ language + (1 | participant)'."
                  .formatted(preset.label()));
        }
        plans.add(CountModelPlanner.createSinglePlan(task, reducer));
        continue;
      }
      IntervalModelPlanner intervalPlanner =
          new IntervalModelPlanner(task, reducer, isFirstTask ? "" : "copy-task-");
      plans.add(
          mode == RunMode.ANALYSE
              ? intervalPlanner.createFullPlan(workers)
              : intervalPlanner.createSinglePlan());
      if (mode == RunMode.ANALYSE && countable) {
        Table countedRows = reducer.selectRowsToCount();
        plans.addAll(
            new CountModelPlanner(countedRows, task.getFactorsWithoutEdit()).createAllPlans(notes));
        Table counts = TransitionCounts.countTransitions(countedRows, task.getFactorsWithoutEdit());
        outputTables.put("counts.csv", () -> counts);
      }
      if (isFirstTask) {
        excludedParticipants.addAll(reducer.getExcludedParticipants());
      }
    }
    return plans;
  }

  private record ModelFitJob(AnalysisPlan plan, Model model) {
    /** Returns a value roughly proportional to the run time. */
    double estimateCost() {
      return PresetDefinition.of(model.getSpec().preset()).relativeCost()
          * (model.getSpec().truncation() == null ? 1 : 1.5)
          * (20 + model.getGroups().getGroupCount());
    }
  }

  private List<Analysis> fitAnalyses(List<AnalysisPlan> plans) {
    List<ModelFitJob> jobs = new ArrayList<>();
    plans.forEach(
        plan -> plan.getAllModels().forEach(model -> jobs.add(new ModelFitJob(plan, model))));
    // The main model is first, since the results need it. The longest jobs follow, so that short
    // jobs occupy idle threads at the end.
    jobs.subList(1, jobs.size())
        .sort(Comparator.comparingDouble(ModelFitJob::estimateCost).reversed());
    double totalCost = jobs.stream().mapToDouble(ModelFitJob::estimateCost).sum();
    Map<Model, FittedModel> fitted = new HashMap<>();
    int maxConcurrentModels =
        MemoryEstimator.computeMaxConcurrentModels(
            plans, settings.getSampling(), workers.getThreadCount());
    List<Optional<FittedModel>> outcomes =
        workers.mapIndices(
            jobs.size(), maxConcurrentModels, i -> runFitJob(jobs.get(i), i == 0, totalCost));
    for (int i = 0; i < jobs.size(); i++) {
      Model model = jobs.get(i).model();
      outcomes
          .get(i)
          .ifPresent(fittedModel -> {
            fitted.put(model, fittedModel);
            Table draws = fittedModel.draws();
            outputTables.put(getDrawsPath(model), () -> draws);
          });
    }
    return plans.stream()
        .filter(plan -> fitted.containsKey(plan.getLeadingModel()))
        .map(plan -> plan.filterModels(fitted::containsKey))
        .map(plan ->
            buildAnalysis(
                plan,
                plan.getAllModels().stream()
                    .map(model -> Objects.requireNonNull(fitted.get(model)))
                    .toList()))
        .toList();
  }

  /** Returns empty if a side model fails or is cancelled. A failure of the main model is thrown. */
  private Optional<FittedModel> runFitJob(ModelFitJob job, boolean isMain, double totalCost) {
    String name = job.model().getSpec().name();
    ProgressAggregator.ProgressSegment progressSegment =
        progress.createSegment(
            "Fitting " + name, FITTING_PROGRESS_FRACTION * job.estimateCost() / totalCost);
    try {
      progress.checkCancellation();
      return Optional.of(
          FittedModel.fitModel(
              job.plan(),
              job.model(),
              mode,
              settings.getSampling(),
              workers,
              progressSegment,
              summaryFailures));
    } catch (RuntimeException | Error e) {
      if (isMain) {
        progress.abortAll();
        throw e;
      }
      failures.addFailure("the model " + name, e);
      return Optional.empty();
    }
  }

  private Analysis buildAnalysis(AnalysisPlan plan, List<FittedModel> fitted) {
    List<ModelResult> models = fitted.stream().map(FittedModel::result).toList();
    List<PsisLoo> loos = fitted.stream().map(FittedModel::loo).filter(Objects::nonNull).toList();
    try {
      addPerRowTables(plan, fitted);
    } catch (RuntimeException | Error e) {
      failures.addFailure("the per-row tables of " + plan.name(), e);
    }
    int comparedModelCount = plan.models().size();
    return new Analysis(
        plan.kind(),
        plan.name(),
        plan.response(),
        Objects.requireNonNull(fitted.getFirst().design()),
        plan.reduction(),
        models.subList(0, comparedModelCount),
        loos.isEmpty()
            ? List.of()
            : summaryFailures
                .tryCompute(
                    "the model comparison of " + plan.name(),
                    () -> ModelComparator.compareModels(loos, workers))
                .orElse(List.of()),
        plan.findUnsharedTruncation().isPresent() && loos.size() == comparedModelCount
            ? summaryFailures
                .tryCompute(
                    "the comparison of the untruncated models of " + plan.name(),
                    () ->
                        compareUntruncatedModels(
                            fitted.stream()
                                .filter(model -> model.result().spec().truncation() == null)
                                .toList()))
                .orElse(null)
            : null,
        plan.refit() == null
            ? null
            : TruncatedCheck.of(
                models.getFirst(), models.get(comparedModelCount), settings.get(Option.BF_UNIT)),
        plan.notes());
  }

  private UntruncatedComparison compareUntruncatedModels(List<FittedModel> fitted) {
    List<Comparison> rows =
        ModelComparator.compareModels(
            fitted.stream().map(model -> Objects.requireNonNull(model.loo())).toList(), workers);
    FittedModel best =
        fitted.stream()
            .filter(model -> model.result().name().equals(rows.getFirst().model()))
            .findFirst()
            .orElseThrow();
    return new UntruncatedComparison(rows, best.renormalisationGain());
  }

  /** Adds the per-row tables: hesitation probabilities and rows with high Pareto k. */
  private void addPerRowTables(AnalysisPlan plan, List<FittedModel> fitted) {
    Table data = plan.getLeadingModel().getData();
    Table identifierColumns = Table.EMPTY;
    for (String name : plan.identifierColumns()) {
      identifierColumns = identifierColumns.with(name, data.column(name));
    }
    String prefix = plan.outputPrefix();
    FittedModel leading = fitted.getFirst();
    if (leading.writerDraws() != null) {
      Table writerDraws = appendConvergedColumn(leading.writerDraws(), leading);
      outputTables.put(prefix + WRITER_DRAWS_FILE, () -> writerDraws);
    }
    if (leading.hesitationProbabilities().length > 0) {
      Table hesitationTable =
          appendConvergedColumn(
              identifierColumns.with(
                  ColumnNames.HESITATION_PROBABILITY,
                  Numeric.of(leading.hesitationProbabilities())),
              leading);
      List<String> keys = identifierColumns.names();
      outputTables.put(
          prefix + HESITATIONS_FILE, () -> RowSorter.sortTable(hesitationTable, keys, workers));
    }
    List<Table> highKTables = new ArrayList<>();
    for (FittedModel fittedModel : fitted) {
      PsisLoo loo = fittedModel.loo();
      if (loo != null && fittedModel.highKRows().length > 0) {
        int[] rows =
            RowSorter.sortRowIndices(
                identifierColumns, identifierColumns.names(), fittedModel.highKRows());
        Numeric k = Numeric.of(IntStream.of(rows).mapToDouble(loo::getParetoK).toArray());
        highKTables.add(
            appendConvergedColumn(
                identifierColumns
                    .select(rows)
                    .with("model", Factor.createConstant(fittedModel.result().name(), rows.length))
                    .with(ColumnNames.PARETO_K, k),
                fittedModel));
      }
    }
    if (!highKTables.isEmpty()) {
      outputTables.put(prefix + HIGH_K_FILE, () -> Table.concatTables(highKTables));
    }
  }

  private static Table appendConvergedColumn(Table table, FittedModel fitted) {
    String converged = String.valueOf(fitted.result().convergence().converged());
    return table.with(ColumnNames.CONVERGED, Factor.createConstant(converged, table.rows()));
  }
}
