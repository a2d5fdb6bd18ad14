package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ResponseDifference;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.util.ListTransforms;

/** Evaluates contrasts on the response scale, in ms or percentage points. Thread-safe. */
public final class ResponseScale {
  /** One cell of one effect. */
  private record EffectCell(FixedEffect effect, int cellIndex) {
    Cell getCell() {
      return effect.cells().get(cellIndex);
    }
  }

  private final Preset preset;
  private final List<FixedEffect> effects;
  private final BiFunction<FixedEffect, Integer, double[]> cellPredictors;
  private final Map<List<Object>, double[]> valuesByCell = new ConcurrentHashMap<>();

  /**
   * {@code cellPredictors} returns the draws of an effect's linear predictor, or of its slope, at a
   * cell index.
   */
  public ResponseScale(
      Preset preset,
      List<FixedEffect> effects,
      BiFunction<FixedEffect, Integer, double[]> cellPredictors) {
    this.preset = preset;
    this.effects = effects;
    this.cellPredictors = cellPredictors;
  }

  /** Returns the derived quantities of {@code preset} that a parameter's contrasts describe. */
  static List<DerivedQuantity> listQuantities(Preset preset) {
    return PresetDefinition.of(preset).family().getDerivedQuantities().stream()
        .filter(derived -> !derived.display().parameter().isEmpty())
        .toList();
  }

  /** Returns the derived quantity that the contrasts of {@code effect} describe. */
  static Optional<DerivedQuantity> findQuantity(Preset preset, FixedEffect effect) {
    return listQuantities(preset).stream()
        .filter(derived -> derived.display().parameter().equals(effect.quantity()))
        .findFirst();
  }

  /**
   * Returns the contrast at the first draw, for predictors that are known values. A result within
   * rounding error of zero is returned as zero.
   */
  public double computeValue(ContrastDefinition definition) {
    double value = computeDraws(definition, findQuantity(definition).orElseThrow())[0];
    return Math.abs(value) < 1e-9 ? 0 : value;
  }

  /** Returns an empty array if the model lacks a parameter or a cell that {@code derived} needs. */
  private double[] computeDraws(ContrastDefinition definition, DerivedQuantity derived) {
    double multiplier = derived.display().unit() == DerivedQuantity.Unit.PROBABILITY ? 100 : 1;
    double[] draws = new double[0];
    for (int cell = 0; cell < definition.cellWeights().length; cell++) {
      if (definition.cellWeights()[cell] != 0) {
        EffectCell target = new EffectCell(definition.effect(), cell);
        double[] values =
            valuesByCell.computeIfAbsent(
                List.of(derived.name(), target.effect().formatName(), cell),
                _ -> computeCellValues(derived, target));
        if (values.length == 0) {
          return values;
        }
        draws = draws.length == 0 ? new double[values.length] : draws;
        Vectors.addScaled(draws, multiplier * definition.cellWeights()[cell], values, draws);
      }
    }
    return draws;
  }

  /** Returns empty if the model lacks a parameter or a cell that the derived quantity needs. */
  Optional<ResponseDifference> estimateDifference(ContrastDefinition definition) {
    return findQuantity(definition).flatMap(derived -> estimateDifference(definition, derived));
  }

  /**
   * Whether every cell of {@code definition} has the parameters that its derived quantity needs.
   */
  boolean isDefined(ContrastDefinition definition) {
    return findQuantity(definition)
        .filter(derived -> computeDraws(definition, derived).length > 0)
        .isPresent();
  }

  private Optional<DerivedQuantity> findQuantity(ContrastDefinition definition) {
    return listQuantities(preset).stream()
        .filter(derived -> derived.name().equals(definition.responseQuantity()))
        .findFirst()
        .or(() -> findQuantity(preset, definition.effect()));
  }

  private Optional<ResponseDifference> estimateDifference(
      ContrastDefinition definition, DerivedQuantity derived) {
    double[] draws = computeDraws(definition, derived);
    if (draws.length == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new ResponseDifference(
            derived.name(),
            derived.display().parameter(),
            switch (derived.display().unit()) {
              case MILLISECONDS -> ResponseDifference.MILLISECONDS;
              case PROBABILITY -> ResponseDifference.PERCENTAGE_POINTS;
              case COUNT -> "";
            },
            Estimate.of(draws)));
  }

  /**
   * Returns the draws of {@code derived} in {@code target}, averaged over any factors that only the
   * other parameters have; empty if no cell has all the parameters.
   */
  private double[] computeCellValues(DerivedQuantity derived, EffectCell target) {
    List<List<EffectCell>> combinations = List.of(List.of(target));
    int cellValueEffectCount = 0;
    for (FixedEffect effect : effects) {
      boolean isRequired =
          derived.quantities().contains(effect.quantity())
              && (effect.covariate().isEmpty()
                  || effect.covariate().equals(target.effect().covariate()));
      cellValueEffectCount += isRequired && effect.covariate().isEmpty() ? 1 : 0;
      if (isRequired && !effect.formatName().equals(target.effect().formatName())) {
        combinations = joinCells(combinations, effect);
      }
    }
    if (combinations.isEmpty() || cellValueEffectCount < derived.quantities().size()) {
      return new double[0];
    }
    double[] mean = new double[cellPredictors.apply(target.effect(), target.cellIndex()).length];
    double weight = 1.0 / combinations.size();
    boolean isSlope = !target.effect().covariate().isEmpty();
    for (List<EffectCell> cells : combinations) {
      Vectors.addScaled(mean, weight, evaluateQuantity(derived, cells, 0.5, mean.length), mean);
      if (isSlope) {
        Vectors.addScaled(mean, -weight, evaluateQuantity(derived, cells, -0.5, mean.length), mean);
      }
    }
    return mean;
  }

  /** Extends each of {@code combinations} by each cell of {@code effect} with the same levels. */
  private static List<List<EffectCell>> joinCells(
      List<List<EffectCell>> combinations, FixedEffect effect) {
    List<List<EffectCell>> joined = new ArrayList<>();
    for (List<EffectCell> cells : combinations) {
      for (int i = 0; i < effect.cells().size(); i++) {
        Cell candidate = effect.cells().get(i);
        if (cells.stream().allMatch(cell -> haveSameLevels(cell.getCell(), candidate))) {
          joined.add(ListTransforms.appendElement(cells, new EffectCell(effect, i)));
        }
      }
    }
    return joined;
  }

  private static boolean haveSameLevels(Cell a, Cell b) {
    return a.factors().stream()
        .allMatch(
            factor -> !b.factors().contains(factor) || a.level(factor).equals(b.level(factor)));
  }

  /** Evaluates {@code derived} with the covariate at {@code covariateOffset} SDs from its mean. */
  private double[] evaluateQuantity(
      DerivedQuantity derived, List<EffectCell> cells, double covariateOffset, int drawCount) {
    List<String> quantityNames = PresetDefinition.of(preset).family().getQuantityNames();
    double[][] eta = new double[quantityNames.size()][];
    Arrays.setAll(eta, _ -> new double[drawCount]);
    for (EffectCell cell : cells) {
      FixedEffect effect = cell.effect();
      double[] sum = eta[quantityNames.indexOf(effect.quantity())];
      double multiplier =
          effect.covariate().isEmpty() ? 1 : covariateOffset * effect.computeCovariateSd();
      Vectors.addScaled(sum, multiplier, cellPredictors.apply(effect, cell.cellIndex()), sum);
    }
    return PosteriorSummariser.computeDerivedDraws(derived, eta);
  }
}
