package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.keymix.math.Vectors;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ResponseDifference;
import org.keymix.run.InputException;
import org.keymix.run.Workers;

/** Estimates the standard and custom contrasts of a model, with their Bayes factors. */
public final class ContrastEstimator {

  private ContrastEstimator() {}

  /**
   * Estimates the standard contrasts, then {@code customContrasts}, each written {@code name = L1 -
   * L2}. A custom contrast that does not apply to this model produces a note.
   */
  public static Contrasts estimateContrasts(
      List<EffectDraws> effects, Preset preset, List<String> customContrasts, Workers workers) {
    Set<String> notes = new LinkedHashSet<>();
    List<FixedEffect> fixedEffects = effects.stream().map(EffectDraws::effect).toList();
    List<ContrastDefinition> definitions =
        defineContrasts(fixedEffects, preset, customContrasts, notes);
    for (ContrastDefinition definition : definitions) {
      if (definition.isMultiplicative() && definition.responseQuantity().isEmpty()) {
        notes.add(
            "The factors of %s are multiplicative, so its bf10 tests the ratio of the cells against 1."
                .formatted(definition.effect().formatName()));
      }
    }
    Map<List<ContrastPrior.PriorTerm>, DoubleUnaryOperator> priors = new ConcurrentHashMap<>();
    List<Optional<ScoreRegression>> regressions =
        workers.mapIndices(effects.size(), i -> ScoreRegression.of(effects.get(i)));
    double[] typicalSds =
        fixedEffects.stream()
            .mapToDouble(effect -> TypicalEffectPrior.computeSd(preset, effect, effects))
            .toArray();
    ResponseScale responseScale =
        new ResponseScale(
            preset,
            fixedEffects,
            (effect, cell) -> effects.get(fixedEffects.indexOf(effect)).computeCellDraws(cell));
    List<Contrast> rows =
        workers.mapIndices(
            definitions.size(),
            i -> {
              ContrastDefinition definition = definitions.get(i);
              ResponseDifference response =
                  responseScale.estimateDifference(definition).orElse(null);
              if (!definition.responseQuantity().isEmpty()) {
                return createResponseContrast(definition, Objects.requireNonNull(response));
              }
              int effectIndex = fixedEffects.indexOf(definition.effect());
              return estimateContrast(
                  definition,
                  effects.get(effectIndex),
                  regressions.get(effectIndex),
                  getLogPrior(definition, priors),
                  typicalSds[effectIndex],
                  preset,
                  response);
            });
    return new Contrasts(rows, List.copyOf(notes));
  }

  /**
   * Rejects, before sampling, duplicate names and any of {@code customContrasts} that applies to
   * none of {@code effects}.
   */
  public static void validateCustomContrasts(
      List<FixedEffect> effects, Preset preset, List<String> customContrasts) {
    List<FixedEffect> contrastEffects = filterContrastEffects(effects);
    FactorLevelIndex levels = new FactorLevelIndex(contrastEffects);
    Set<String> names = new HashSet<>();
    for (String text : customContrasts) {
      for (ContrastDefinition definition :
          CustomContrastResolver.resolveContrast(
              text, contrastEffects, preset, levels, new ArrayList<>())) {
        if (!names.add(definition.effect().formatName() + " " + definition.contrast())) {
          throw new InputException(
              "Two contrasts are named '%s'. Give each a unique name."
                  .formatted(definition.contrast()));
        }
      }
    }
  }

  /** Returns the contrasts that {@link #estimateContrasts} would estimate, in the same order. */
  public static List<ContrastDefinition> defineContrasts(
      List<FixedEffect> effects, Preset preset, List<String> customContrasts) {
    return defineContrasts(
        filterContrastEffects(effects), preset, customContrasts, new ArrayList<>());
  }

  private static List<FixedEffect> filterContrastEffects(List<FixedEffect> effects) {
    return effects.stream().filter(ContrastDefinition::supportsContrasts).toList();
  }

  private static List<ContrastDefinition> defineContrasts(
      List<FixedEffect> effects,
      Preset preset,
      List<String> customContrasts,
      Collection<String> notes) {
    FactorLevelIndex levels = new FactorLevelIndex(effects);
    List<ContrastDefinition> definitions = new ArrayList<>();
    for (FixedEffect effect : effects) {
      definitions.addAll(StandardContrasts.defineContrasts(effect, levels, notes));
    }
    definitions.addAll(defineCustomContrasts(effects, preset, customContrasts, notes));
    return definitions;
  }

  /** Returns the definitions of those {@code customContrasts} that apply to {@code effects}. */
  public static List<ContrastDefinition> defineCustomContrasts(
      List<FixedEffect> effects, Preset preset, List<String> customContrasts) {
    return defineCustomContrasts(effects, preset, customContrasts, new ArrayList<>());
  }

  private static List<ContrastDefinition> defineCustomContrasts(
      List<FixedEffect> effects,
      Preset preset,
      List<String> customContrasts,
      Collection<String> notes) {
    FactorLevelIndex levels = new FactorLevelIndex(effects);
    List<ContrastDefinition> definitions = new ArrayList<>();
    for (String text : customContrasts) {
      try {
        definitions.addAll(
            CustomContrastResolver.resolveContrast(text, effects, preset, levels, notes));
      } catch (InputException e) {
        notes.add(e.getMessage());
      }
    }
    return definitions;
  }

  /**
   * Most contrasts have the same prior as others, so convolutions are cached in {@code priorCache}.
   */
  private static DoubleUnaryOperator getLogPrior(
      ContrastDefinition definition,
      Map<List<ContrastPrior.PriorTerm>, DoubleUnaryOperator> priorCache) {
    double[] weights = definition.cellWeights();
    if (definition.isMultiplicative()
        && Math.abs(Vectors.sumRange(weights, 0, weights.length)) > 1e-9) {
      return x -> Double.NEGATIVE_INFINITY;
    }
    List<ContrastPrior.PriorTerm> terms = new ArrayList<>(definition.buildPriorTerms());
    terms.sort(Comparator.comparingDouble(ContrastPrior.PriorTerm::weight));
    return priorCache.computeIfAbsent(terms, ContrastPrior::buildLogDensity);
  }

  /**
   * The prior of a contrast on the response scale has no closed form, so it has no Bayes factor.
   */
  private static Contrast createResponseContrast(
      ContrastDefinition definition, ResponseDifference response) {
    return new Contrast(
        definition.getParameterName(),
        definition.contrast(),
        definition.within(),
        definition.kind(),
        definition.differences(),
        definition.withinFactors(),
        response.estimate(),
        null,
        null,
        null,
        null,
        null,
        response);
  }

  private static Contrast estimateContrast(
      ContrastDefinition definition,
      EffectDraws effect,
      Optional<ScoreRegression> regression,
      DoubleUnaryOperator logPrior,
      double typicalSd,
      Preset preset,
      @Nullable ResponseDifference response) {
    double[] linearDraws = definition.computeLinearDraws(effect.coefficients());
    SavageDickey linearDensityRatio =
        new SavageDickey(
            linearDraws,
            effect.chains(),
            regression
                .flatMap(
                    r -> r.estimateDensity(definition.computeCoefficientWeights(), linearDraws))
                .orElse(null));
    double[] draws =
        definition.isMultiplicative()
            ? definition.computeDraws(effect.coefficients())
            : linearDraws;
    SavageDickey densityRatio =
        definition.isMultiplicative()
            ? new SavageDickey(draws, effect.chains())
            : linearDensityRatio;
    // A slope's prior is per SD, so that its Bayes factor does not depend on the covariate's unit.
    double unitSd = TypicalEffectPrior.toSdPerUnit(1, effect.effect());
    BayesFactor bf10 = linearDensityRatio.computeBayesFactor(logPrior);
    DoubleUnaryOperator typicalLogPrior =
        ContrastPrior.buildNormalLogDensity(
            0, typicalSd * TypicalEffectPrior.computeContrastScale(definition));
    return new Contrast(
        definition.getParameterName(),
        definition.contrast(),
        definition.within(),
        definition.kind(),
        definition.differences(),
        definition.withinFactors(),
        Estimate.of(draws),
        bf10,
        PresetDefinition.of(preset).hasIdentityLink() || bf10 == null
            ? null
            : densityRatio.computeBayesFactor(ContrastPrior.buildNormalLogDensity(0, unitSd)),
        linearDensityRatio.computeScaledPriorBayesFactor(logPrior, 0.5),
        linearDensityRatio.computeScaledPriorBayesFactor(logPrior, 2),
        linearDensityRatio.computeReweightedBayesFactor(logPrior, typicalLogPrior),
        response);
  }
}
