package org.keymix.posterior.writers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.keymix.math.SampleStatistics;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.Model;
import org.keymix.model.family.Quantity;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.WriterSummary;
import org.keymix.posterior.WriterSummary.Association;
import org.keymix.posterior.WriterSummary.CellReliability;
import org.keymix.posterior.mcmc.PosteriorDraws;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.run.Workers;

/** Computes each writer's traits, their reliability, and their correlations with outcomes. */
public final class WriterSummariser {
  private static final Estimate MISSING_ESTIMATE =
      new Estimate(Double.NaN, Double.NaN, Double.NaN, Double.NaN);

  private final Model model;
  private final PosteriorDraws draws;
  private final List<Integer> quantities;
  private final @Nullable TraitPrior prior;

  /** The predictors of the typical writer, indexed by [quantity][effect draw]. */
  private final Map<Cell, double[][]> cellPredictors = new HashMap<>();

  /** The squared posterior mean of a deviation, and its posterior variance. */
  private record Moments(double squaredMean, double variance) {
    static Moments of(double[] draws) {
      return new Moments(
          Math.pow(SampleStatistics.computeMean(draws), 2),
          Math.pow(SampleStatistics.computeSd(draws), 2));
    }
  }

  private record WriterTrait(Estimate deviation, Map<Cell, Moments> cells) {}

  /** {@code measurement} is null without outcomes. */
  private record WriterTraits(List<WriterTrait> traits, @Nullable JointMeasurement measurement) {}

  private WriterSummariser(PosteriorFit fit, boolean hasOutcomes) {
    model = fit.getModel();
    draws = fit.getDraws();
    quantities = findTraitQuantities(model);
    prior = hasOutcomes ? new TraitPrior(fit) : null;
    for (Cell cell : model.getCells()) {
      cellPredictors.put(
          cell,
          Arrays.stream(draws.computeCellPredictors(cell))
              .map(draws::selectEffectDraws)
              .toArray(double[][]::new));
    }
  }

  /** Returns the indices of the contrasted quantities that have participant effects. */
  public static List<Integer> findTraitQuantities(Model model) {
    List<Quantity> quantities = model.getFamily().getQuantities();
    int effectCount = model.getDesignMatrix().getEffectCount();
    return model.getCellIndex().getParticipantSlots().stream()
        .filter(slot -> Arrays.stream(slot.index()).anyMatch(index -> index < effectCount))
        .map(DesignMatrix.PredictorSlot::quantity)
        .filter(quantity -> quantities.get(quantity).hasContrasts())
        .distinct()
        .sorted()
        .toList();
  }

  public static WriterSummary summariseWriters(
      PosteriorFit fit, List<OutcomeData> outcomes, Workers workers) {
    return new WriterSummariser(fit, !outcomes.isEmpty()).buildSummary(outcomes, workers);
  }

  private WriterSummary buildSummary(List<OutcomeData> outcomes, Workers workers) {
    List<String> participants = model.getParticipants();
    List<WriterTraits> writers =
        workers.mapIndices(participants.size(), i -> computeTraits(participants.get(i)));
    List<JointMeasurement> measurements =
        writers.stream().map(WriterTraits::measurement).filter(Objects::nonNull).toList();
    List<WriterSummary.Outcome> results = new ArrayList<>();
    for (OutcomeData outcome : outcomes) {
      List<Optional<Association>> associations =
          workers.mapIndices(quantities.size(), t -> estimateAssociation(t, measurements, outcome));
      results.add(
          new WriterSummary.Outcome(
              outcome.name(),
              Arrays.stream(outcome.values()).boxed().toList(),
              outcome.isAveraged(),
              outcome.computeResiduals().rank() > 1 ? outcome.factors() : List.of(),
              associations.stream().flatMap(Optional::stream).toList()));
    }
    return new WriterSummary(
        participants,
        IntStream.range(0, quantities.size())
            .mapToObj(t ->
                summariseTrait(
                    getParameter(t), writers.stream().map(writer -> writer.traits.get(t)).toList()))
            .toList(),
        results);
  }

  private String getParameter(int traitIndex) {
    return model.getFamily().getQuantityNames().get(quantities.get(traitIndex));
  }

  private WriterTraits computeTraits(String participant) {
    Map<Cell, double[][]> predictors = new HashMap<>();
    for (Cell cell : model.getCells(participant)) {
      predictors.put(cell, draws.computeParticipantPredictors(participant, cell));
    }
    List<WriterTrait> traits = new ArrayList<>();
    List<JointMeasurement.TraitDraws> traitDraws = new ArrayList<>();
    for (int quantity : quantities) {
      traits.add(computeTrait(participant, quantity, predictors, traitDraws));
    }
    return new WriterTraits(traits, prior == null ? null : JointMeasurement.fitToDraws(traitDraws));
  }

  /** With outcomes, also appends the trait's draws to {@code traitDraws}. */
  private WriterTrait computeTrait(
      String participant,
      int quantity,
      Map<Cell, double[][]> predictors,
      List<JointMeasurement.TraitDraws> traitDraws) {
    String parameter = model.getFamily().getQuantityNames().get(quantity);
    List<Cell> cells =
        model.getCells(participant).stream()
            .filter(cell -> model.hasQuantity(parameter, cell))
            .toList();
    if (cells.isEmpty()) {
      traitDraws.add(JointMeasurement.TraitDraws.EMPTY);
      return new WriterTrait(MISSING_ESTIMATE, Map.of());
    }
    double[] deviations = new double[draws.getEffectDrawCount()];
    double[] priorMeans = new double[deviations.length];
    double[] cellDeviations = new double[deviations.length];
    Map<Cell, Moments> moments = new HashMap<>();
    for (Cell cell : cells) {
      double[] typical = Objects.requireNonNull(cellPredictors.get(cell))[quantity];
      double[] individual = Objects.requireNonNull(predictors.get(cell))[quantity];
      // A constant origin keeps the uncertainty of the cell value out of the measurement error.
      double origin = SampleStatistics.computeMean(typical);
      Arrays.setAll(cellDeviations, s -> individual[s] - origin);
      moments.put(cell, Moments.of(cellDeviations));
      Vectors.addScaled(deviations, 1.0 / cells.size(), cellDeviations, deviations);
      Arrays.setAll(priorMeans, s -> priorMeans[s] + (typical[s] - origin) / cells.size());
    }
    if (prior != null) {
      traitDraws.add(
          new JointMeasurement.TraitDraws(
              deviations, priorMeans, prior.computeVariances(participant, cells, quantity)));
    }
    return new WriterTrait(Estimate.of(deviations), moments);
  }

  private WriterSummary.Trait summariseTrait(String parameter, List<WriterTrait> writers) {
    List<Moments> overall = new ArrayList<>();
    Map<Cell, List<Moments>> byCell = new HashMap<>();
    for (WriterTrait writer : writers) {
      if (!writer.cells.isEmpty()) {
        overall.add(
            new Moments(Math.pow(writer.deviation.mean(), 2), Math.pow(writer.deviation.sd(), 2)));
      }
      writer.cells.forEach(
          (cell, moments) -> byCell.computeIfAbsent(cell, _ -> new ArrayList<>()).add(moments));
    }
    return new WriterSummary.Trait(
        parameter,
        computeReliability(overall),
        model.getCells().stream()
            .filter(byCell::containsKey)
            .map(cell ->
                new CellReliability(cell, computeReliability(byCell.getOrDefault(cell, List.of()))))
            .toList(),
        writers.stream().map(WriterTrait::deviation).toList());
  }

  /** Returns the empirical reliability: the share of the total variance that is between means. */
  private static double computeReliability(List<Moments> writers) {
    double explained = writers.stream().mapToDouble(Moments::squaredMean).sum();
    return explained / (explained + writers.stream().mapToDouble(Moments::variance).sum());
  }

  /** Returns empty if too few of the writers with the outcome have a cell with the parameter. */
  private Optional<Association> estimateAssociation(
      int traitIndex, List<JointMeasurement> writers, OutcomeData outcome) {
    int[] indices = outcome.findObservedWriters(i -> writers.get(i).hasTrait(traitIndex));
    OutcomeData selected = outcome.selectWriters(indices);
    if (selected.countDegreesOfFreedom() < OutcomeData.MIN_DEGREES_OF_FREEDOM
        || !selected.variesWithinConditions()) {
      return Optional.empty();
    }
    CorrelationPosterior posterior =
        new CorrelationPosterior(
            JointMeasurement.computeScores(
                IntStream.of(indices).mapToObj(writers::get).toList(), traitIndex),
            selected);
    return Optional.of(
        new Association(
            getParameter(traitIndex),
            indices.length,
            posterior.summariseCorrelation(),
            posterior.computeBayesFactor(),
            posterior.computeTypicalBayesFactor()));
  }
}
