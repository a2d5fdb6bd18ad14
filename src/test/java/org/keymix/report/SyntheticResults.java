package org.keymix.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Components;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.Diagnostics;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.ParticipantEstimate;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.RankHistogram;
import org.keymix.posterior.Threshold;
import org.keymix.posterior.WriterSummary;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.ModelResult;
import org.keymix.study.Provenance;
import org.keymix.study.Reduction;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;

/**
 * Builds results for any design without sampling. Beta and theta increase with the condition index,
 * and delta is constant across conditions.
 */
final class SyntheticResults {
  static final List<String> LOCATIONS =
      List.of("after word", "before sentence", "before word", "within word");

  private static final int DRAW_COUNT = 1000;
  private static final int ROWS_PER_PARTICIPANT_CELL = 40;
  private static final double[] GRID =
      IntStream.range(0, 96).mapToDouble(i -> 30 * Math.exp(0.078 * i)).toArray();

  private final List<Design.Variable> variables = new ArrayList<>();
  private final List<String> factors = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();
  private final List<String> participants;
  private final List<String> conditions;
  private final List<String> locations;
  private final Random random = new Random(1);
  private List<Preset> unconverged = List.of();

  /** An empty {@code conditions} or {@code locations} omits that factor from the design. */
  SyntheticResults(List<String> conditions, List<String> locations, int participantCount) {
    this.conditions = conditions;
    this.locations = locations;
    this.participants = IntStream.rangeClosed(1, participantCount).mapToObj(i -> "w" + i).toList();
    cells.add(new Cell(factors, List.of()));
    crossWithFactor("language", conditions);
    crossWithFactor("location", locations);
  }

  private void crossWithFactor(String factor, List<String> levels) {
    if (!levels.isEmpty()) {
      factors.add(factor);
      variables.add(new Design.Variable(factor, levels, true));
      List<Cell> previousCells = List.copyOf(cells);
      cells.clear();
      for (Cell cell : previousCells) {
        for (String level : levels) {
          List<String> extendedLevels = new ArrayList<>(cell.levels());
          extendedLevels.add(level);
          cells.add(new Cell(factors, extendedLevels));
        }
      }
    }
  }

  SyntheticResults withUnconverged(Preset... presets) {
    unconverged = List.of(presets);
    return this;
  }

  Results buildResults() {
    List<ModelResult> models = new ArrayList<>(List.of(buildModelResult(Preset.MIXTURE_MAXIMAL)));
    Preset.published().forEach(preset -> models.add(buildModelResult(preset)));
    int rowCount = ROWS_PER_PARTICIPANT_CELL * participants.size() * cells.size();
    List<Comparison> comparison = new ArrayList<>();
    for (int rank = 0; rank < models.size(); rank++) {
      double elpdDeficit = 97.3 * rank * rank * rank;
      comparison.add(
          new Comparison(
              models.get((models.size() - rank) % models.size()).name(),
              -6.1 * rowCount - elpdDeficit,
              231.4,
              -elpdDeficit,
              14.2 * rank,
              rank + 1 < models.size() ? 14.2 : Double.NaN,
              120.5 - 15 * rank,
              0,
              0.7,
              List.of(new Comparison.Bin(0, 0.1, rowCount))));
    }
    List<Design.ParticipantSize> sizes = new ArrayList<>();
    participants.forEach(w ->
        cells.forEach(c -> sizes.add(new Design.ParticipantSize(w, c, ROWS_PER_PARTICIPANT_CELL))));
    Design design =
        new Design(
            variables,
            cells.stream()
                .map(c -> new Design.CellSize(c, rowCount / cells.size(), participants.size()))
                .toList(),
            rowCount,
            participants.size(),
            0,
            sizes);
    Reduction.Step edits =
        new Reduction.Step("edits", 17, List.of(), new Reduction.Percent(5.1, 0.39));
    Reduction reduction =
        new Reduction(rowCount + 17, rowCount, 50, 30_000, List.of(edits), List.of());
    Analysis analysis =
        new Analysis(
            Analysis.Kind.DURATIONS,
            "durations",
            "Interval",
            design,
            reduction,
            models,
            comparison,
            null,
            null,
            List.of());
    Provenance sources =
        new Provenance(List.of(new Provenance.File("/study/a.csv", "")), List.of(), List.of(), 0);
    return new Results(
        "0.1.0",
        Settings.of(),
        RunMode.ANALYSE,
        sources,
        List.of(analysis),
        List.of(),
        List.of(),
        List.of());
  }

  private double computeTrueValue(String parameter, Cell cell) {
    double conditionIndex = Math.max(0, conditions.indexOf(cell.level("language")));
    int locationIndex = Math.max(0, locations.indexOf(cell.level("location")));
    double locationEffect = new double[] {0.2, 1, 0.6, 0}[locationIndex % 4];
    double conditionFraction = conditionIndex / Math.max(1, conditions.size() - 1);
    return switch (parameter) {
      case "beta" -> 4.9 + 0.8 * locationEffect + 0.2 * conditionFraction;
      case "delta" -> 0.8 + 1.2 * locationEffect;
      default -> -2 + 2.5 * locationEffect + 0.7 * conditionFraction;
    };
  }

  private ModelResult buildModelResult(Preset preset) {
    List<EffectDraws> effects = new ArrayList<>();
    List<ParameterEstimate> parameters = new ArrayList<>();
    List<RankHistogram> ranks = new ArrayList<>();
    for (String name : preset.isMixture() ? List.of("beta", "delta", "theta") : List.of("beta")) {
      double sd = name.equals("theta") ? 0.15 : 0.03;
      double[][] draws = new double[cells.size()][];
      double[][] weights = new double[cells.size()][cells.size()];
      for (int c = 0; c < cells.size(); c++) {
        double mean = computeTrueValue(name, cells.get(c));
        draws[c] = random.doubles(DRAW_COUNT).map(u -> mean + sd * random.nextGaussian()).toArray();
        weights[c][c] = 1;
        String level = cells.get(c).label();
        parameters.add(
            new ParameterEstimate(
                name, level, Estimate.of(draws[c]), new Diagnostics(1.002, 900, 800, 0.001)));
        int[][] counts = new int[4][];
        Arrays.setAll(counts, chain -> random.ints(20, 40, 60).toArray());
        ranks.add(new RankHistogram(name, level, counts));
      }
      List<Prior> priors = Collections.nCopies(cells.size(), Prior.ofNormal(0, 1));
      effects.add(
          new EffectDraws(
              new FixedEffect(name, "", factors, cells, weights, priors, 0, false),
              4,
              draws,
              null));
    }
    List<CellEstimate> estimates = new ArrayList<>();
    List<ParticipantEstimate> participantEstimates = new ArrayList<>();
    for (Cell cell : cells) {
      estimates.addAll(buildCellEstimates(preset, cell, 0));
      for (String participant :
          preset == Preset.MIXTURE_MAXIMAL ? participants : List.<String>of()) {
        for (CellEstimate e : buildCellEstimates(preset, cell, 0.2 * random.nextGaussian())) {
          participantEstimates.add(
              new ParticipantEstimate(participant, e.quantity(), cell, e.estimate()));
        }
      }
    }
    List<String> problems =
        unconverged.contains(preset) ? List.of("The chains disagree.") : List.of();
    return new ModelResult(
        ModelSpec.of(preset, factors),
        List.of("iki ~ cell + (1 | participant)", "sigma ~ location"),
        List.of("beta ~ normal(5, 1)", "sd_beta ~ half_normal(0, 2.5)"),
        new Convergence(4, 150, 1000, problems.isEmpty() ? 1.003 : 1.4, 900, 800, 0, 0, problems),
        parameters,
        estimates,
        participantEstimates,
        preset.isMixture()
            ? ContrastEstimator.estimateContrasts(effects, preset, List.of(), Workers.SERIAL)
            : new Contrasts(List.of(), List.of()),
        effects,
        preset.isMixture() ? cells.stream().map(this::buildComponents).toList() : List.of(),
        new PredictiveCheck(
            GRID,
            buildPredictivePanel(new Cell(List.of(), List.of())),
            cells.stream().map(this::buildPredictivePanel).toList()),
        ranks,
        buildThresholds(),
        List.of(),
        List.of(),
        WriterSummary.EMPTY,
        List.of());
  }

  private List<CellEstimate> buildCellEstimates(Preset preset, Cell cell, double shift) {
    double beta = computeTrueValue("beta", cell) + shift;
    double delta = computeTrueValue("delta", cell);
    if (!preset.isMixture()) {
      String quantity = preset == Preset.GAUSSIAN ? "mean_ms" : "median_ms";
      return List.of(new CellEstimate(quantity, cell, buildEstimate(beta, 0.06, Math::exp)));
    }
    return List.of(
        new CellEstimate("fluent_ms", cell, buildEstimate(beta, 0.06, Math::exp)),
        new CellEstimate("hesitant_ms", cell, buildEstimate(beta + delta, 0.1, Math::exp)),
        new CellEstimate(
            "slowdown_ms", cell, buildEstimate(beta, 0.15, b -> Math.exp(b) * Math.expm1(delta))),
        new CellEstimate(
            "hesitation_probability",
            cell,
            buildEstimate(
                computeTrueValue("theta", cell) + 3 * shift,
                0.3,
                SyntheticResults::computeInverseLogit)));
  }

  private static Estimate buildEstimate(
      double centre, double halfWidth, DoubleUnaryOperator transform) {
    double lower = transform.applyAsDouble(centre - halfWidth);
    double upper = transform.applyAsDouble(centre + halfWidth);
    return new Estimate(transform.applyAsDouble(centre), (upper - lower) / 4, lower, upper);
  }

  private static double computeInverseLogit(double logit) {
    return 1 / (1 + Math.exp(-logit));
  }

  private float[] computeMixtureDensity(Cell cell, double fluentWeight, double hesitantWeight) {
    double p = computeInverseLogit(computeTrueValue("theta", cell));
    float[] density = new float[GRID.length];
    for (int i = 0; i < density.length; i++) {
      double z = Math.log(GRID[i]) - computeTrueValue("beta", cell);
      density[i] =
          (float)
              (fluentWeight * (1 - p) * computeNormalDensity(z, 0.35)
                  + hesitantWeight
                      * p
                      * computeNormalDensity(z - computeTrueValue("delta", cell), 0.9));
    }
    return density;
  }

  private static double computeNormalDensity(double x, double sd) {
    return Math.exp(-0.5 * x * x / (sd * sd)) / (sd * Math.sqrt(2 * Math.PI));
  }

  private PredictiveCheck.Panel buildPredictivePanel(Cell cell) {
    float[][] predicted = new float[100][];
    Arrays.setAll(
        predicted,
        i -> computeMixtureDensity(cell, random.nextDouble(0.9, 1.1), random.nextDouble(0.9, 1.1)));
    return new PredictiveCheck.Panel(
        cell, 1000, 1000, computeMixtureDensity(cell, 1, 1), predicted);
  }

  private Components buildComponents(Cell cell) {
    double[] edges =
        IntStream.rangeClosed(0, GRID.length)
            .mapToDouble(i -> 30 * Math.exp(0.078 * (i - 0.5)))
            .toArray();
    return new Components(
        cell,
        1000,
        edges,
        computeMixtureDensity(cell, 1, 1),
        GRID,
        computeMixtureDensity(cell, 1, 0),
        computeMixtureDensity(cell, 0, 1),
        new float[0],
        50,
        false);
  }

  private List<Threshold> buildThresholds() {
    List<String> thresholdLocations = new ArrayList<>(List.of(""));
    thresholdLocations.addAll(locations);
    List<Threshold> thresholds = new ArrayList<>();
    for (String location : thresholdLocations) {
      for (int ms : new int[] {200, 500, 1000, 2000}) {
        double z = 2 * (Math.log(ms) - 6 - 0.3 * (thresholdLocations.indexOf(location) % 4));
        thresholds.add(
            new Threshold(
                location,
                ms,
                computeInverseLogit(-z - 2),
                buildEstimate(z, 0.2, SyntheticResults::computeInverseLogit),
                buildEstimate(-2 * z - 6, 0.2, SyntheticResults::computeInverseLogit)));
      }
    }
    return thresholds;
  }
}
