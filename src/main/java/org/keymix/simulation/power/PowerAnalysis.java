package org.keymix.simulation.power;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.design.Model;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.contrast.ContrastDefinition;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.posterior.contrast.ResponseScale;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.run.Monitors;
import org.keymix.run.Seeds;
import org.keymix.run.Version;
import org.keymix.run.Workers;
import org.keymix.simulation.Effect;
import org.keymix.simulation.Population;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerPlan.ReplicateKey;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.Replicate.Outcome;
import org.keymix.simulation.Scenario;
import org.keymix.simulation.Shard;
import org.keymix.simulation.Size;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.study.fit.ModelDataLoader;
import org.keymix.table.ColumnNames;
import org.keymix.table.CsvOutput;
import org.keymix.table.Table;

/** Simulates studies from a population, and reduces and fits each in the same way as real data. */
public final class PowerAnalysis {
  private final Population population;
  private final Settings settings;
  private final ModelSpec spec;
  private final Scenario scenario;

  /**
   * Options not set in {@code overrides} take their values from the population's fit, or else the
   * defaults.
   */
  public PowerAnalysis(Population population, Settings overrides) {
    this.population = population;
    Model model = population.getModel();
    List<String> byFactors = new ArrayList<>(model.getSpec().factors());
    byFactors.remove(ColumnNames.LOCATION);
    settings =
        Settings.of()
            .with(Option.MIN_IKI, ModelDataLoader.DEFAULT_MIN_IKI)
            .overriddenBy(population.getSettings())
            .overriddenBy(overrides)
            .with(Option.MODEL, model.getSpec().preset().label())
            .with(Option.BY, byFactors)
            .with(Option.LEVELS, List.of())
            .with(Option.COVARIATE, model.getSpec().covariates())
            .with(Option.FORMULA, model.getSpec().formulas());
    ModelSpec.Limits limits =
        new ModelSpec.Limits(settings.get(Option.MIN_IKI), settings.get(Option.MAX_IKI));
    spec =
        model
            .getSpec()
            .withPriors(settings.get(Option.PRIOR))
            .withTruncation(
                settings.get(Option.TRUNCATED) || model.getSpec().preset().isAlwaysTruncated()
                    ? limits
                    : null);
    ContrastEstimator.validateCustomContrasts(
        model.getFixedEffects(), spec.preset(), overrides.get(Option.CONTRAST));
    scenario =
        new Scenario(
            Version.KEYMIX,
            spec.name(),
            formatSettings(),
            population.getTemplate().computeHash(),
            population.getTrueValues(),
            computeTrueContrasts());
  }

  /** Runs {@code plan}, skipping studies already completed in {@code outputDirectory}. */
  public PowerResults runPlan(PowerPlan plan, Path outputDirectory, Monitor monitor) {
    return PowerResults.of(
        scenario,
        plan,
        runUnfinishedStudies(plan, Shard.WHOLE, outputDirectory, monitor).getFinishedReplicates());
  }

  /**
   * Runs or resumes {@code shard}, for {@link ShardMerger#mergeShards}, and returns its checkpoint
   * file.
   */
  public Path runShard(PowerPlan plan, Shard shard, Path outputDirectory, Monitor monitor) {
    return runUnfinishedStudies(plan, shard, outputDirectory, monitor).getFile();
  }

  /**
   * Simulates and analyses one study, determined only by the seed, {@code size} and {@code number}.
   */
  public Replicate runReplicate(Size size, int number, Workers workers, Monitor monitor) {
    long seed = deriveSeed(size, number);
    Table table = population.simulate(size, seed);
    SamplerSettings sampling = settings.with(Option.SEED, seed).getSampling();
    PosteriorFit fit;
    try {
      fit =
          PosteriorFit.samplePosterior(
              compileModel(table, seed), sampling, workers, Monitors.withoutProgress(monitor));
    } catch (InputException e) {
      return new Replicate(size, number, seed, String.valueOf(e.getMessage()), List.of());
    }
    List<Outcome> outcomes = new ArrayList<>();
    for (Contrast contrast :
        ContrastEstimator.estimateContrasts(
                EffectDraws.of(fit), spec.preset(), settings.get(Option.CONTRAST), workers)
            .rows()) {
      if (contrast.kind() == Contrast.Kind.MARGINAL) {
        continue;
      }
      Effect effect =
          new Effect(contrast.parameter(), contrast.contrast(), contrast.within(), contrast.kind());
      outcomes.add(
          new Outcome(
              effect,
              contrast.estimate(),
              contrast.selectBayesFactor(settings.get(Option.BF_UNIT)),
              contrast.bf10Typical()));
    }
    return new Replicate(
        size, number, seed, String.join(" ", fit.getConvergence().problems()), outcomes);
  }

  /** Returns the seed with which the simulate and fit commands reproduce this study. */
  public long deriveSeed(Size size, int number) {
    // 40 bits, so that a spreadsheet stores the seed without rounding.
    return Seeds.deriveSeed(
            settings.get(Option.SEED),
            "study of " + size.participants() + " by " + size.rows(),
            number)
        >>> 24;
  }

  private Model compileModel(Table table, long seed) {
    Settings reductionSettings = settings.with(Option.SEED, seed);
    if (table.has(ColumnNames.LOCATION)) {
      // Model every simulated location, including those that fit excludes by default.
      reductionSettings =
          reductionSettings.with(Option.LOCATIONS, table.factor(ColumnNames.LOCATION).levels());
    }
    return Model.compileModel(
        spec,
        population.hasIntervalResponse()
            ? ModelDataLoader.reduceIntervals(table, reductionSettings)
            : table);
  }

  private ReplicateCheckpoint runUnfinishedStudies(
      PowerPlan plan, Shard shard, Path outputDirectory, Monitor monitor) {
    plan.sizes()
        .forEach(size -> population.getTemplate().validateSize(size.participants(), size.rows()));
    // If even the largest study cannot be analysed, report an input error rather than low power.
    Size largest = plan.sizes().getLast();
    compileModel(population.simulate(largest, deriveSeed(largest, 1)), deriveSeed(largest, 1));

    ReplicateCheckpoint checkpoint =
        ReplicateCheckpoint.readFile(ReplicateCheckpoint.resolveFile(outputDirectory, shard));
    checkpoint.beginRun(new ReplicateCheckpoint.CheckpointHeader(scenario, plan, shard));
    List<ReplicateKey> studies = plan.listStudies(shard);
    List<ReplicateKey> unfinished = checkpoint.filterUnfinished(studies);
    RemainingTimeReporter timeReporter =
        new RemainingTimeReporter(
            monitor, System::nanoTime, studies.size(), studies.size() - unfinished.size());
    Workers workers = settings.createWorkers();
    workers.forEachIndex(
        unfinished.size(),
        i -> {
          monitor.check();
          checkpoint.addReplicate(
              runReplicate(unfinished.get(i).size(), unfinished.get(i).number(), workers, monitor));
          timeReporter.recordCompletion();
        });
    return checkpoint;
  }

  private double getTrueValue(FixedEffect effect, Cell cell) {
    return population.getTrueValue(new Parameter(effect.formatName(), cell.label()));
  }

  /** Returns the true linear predictor at {@code cellIndex} of {@code effect}, as a single draw. */
  private double[] computeTruePredictor(FixedEffect effect, int cellIndex) {
    double value = getTrueValue(effect, effect.cells().get(cellIndex));
    boolean hasLogLink =
        effect.covariate().isEmpty()
            && PresetCatalog.findQuantity(effect.quantity()).orElseThrow().isPositive();
    return new double[] {hasLogLink ? Math.log(value) : value};
  }

  private List<Scenario.Truth> computeTrueContrasts() {
    List<Scenario.Truth> truths = new ArrayList<>();
    List<FixedEffect> effects = population.getModel().getFixedEffects();
    ResponseScale responseScale =
        new ResponseScale(spec.preset(), effects, this::computeTruePredictor);
    for (ContrastDefinition definition :
        ContrastEstimator.defineContrasts(effects, spec.preset(), settings.get(Option.CONTRAST))) {
      if (definition.kind() == Contrast.Kind.MARGINAL) {
        continue; // Checkpoints of format 1 have none, and must stay resumable.
      }
      double value =
          definition.responseQuantity().isEmpty()
              ? definition.computeValue(cell -> getTrueValue(definition.effect(), cell))
              : responseScale.computeValue(definition);
      truths.add(
          new Scenario.Truth(
              new Effect(
                  definition.getParameterName(),
                  definition.contrast(),
                  definition.within(),
                  definition.kind()),
              value));
    }
    if (truths.isEmpty()) {
      throw new InputException(
          "The model has no factor and no covariate, so there is no contrast to test. Use a fit or values with at least two cells.");
    }
    return truths;
  }

  private List<String> formatSettings() {
    List<String> descriptions = new ArrayList<>(population.getModel().getFormulas());
    List<Option<?>> options = new ArrayList<>(Option.listWithTrait(Option.Trait.POWER));
    if (!population.hasIntervalResponse()) {
      options.removeAll(List.of(Option.MIN_IKI, Option.MAX_IKI));
    }
    for (Option<?> option : options) {
      Object value = settings.find(option).orElse(null);
      if (value instanceof List<?> list) {
        list.forEach(item -> descriptions.add(option + " '" + item + "'"));
      } else if (value instanceof Double number) {
        descriptions.add(option + " " + CsvOutput.formatNumber(number));
      } else if (value instanceof Number) {
        descriptions.add(option + " " + value);
      } else if (value instanceof Boolean flag && flag) {
        descriptions.add(option.toString());
      }
    }
    if (spec.tiedSigmas()) {
      descriptions.add(Option.TIED_SIGMAS.toString());
    }
    return descriptions;
  }
}
