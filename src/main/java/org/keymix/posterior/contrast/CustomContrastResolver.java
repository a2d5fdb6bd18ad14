package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.contrast.ContrastParser.LevelReference;
import org.keymix.posterior.contrast.ContrastParser.ParsedContrast;
import org.keymix.posterior.contrast.ContrastParser.WeightedLevels;
import org.keymix.run.InputException;

/** Resolves a custom contrast to cell weights for each parameter to which it applies. */
public final class CustomContrastResolver {
  private CustomContrastResolver() {}

  /**
   * Adds to {@code notes} each parameter to which the contrast does not apply. Throws if it applies
   * to none.
   */
  public static List<ContrastDefinition> resolveContrast(
      String text,
      List<FixedEffect> effects,
      Preset preset,
      FactorLevelIndex levels,
      Collection<String> notes) {
    ParsedContrast parsed = ContrastParser.parseContrast(text, levels);
    List<String> parameterNames =
        parsed.terms().stream().map(WeightedLevels::parameter).distinct().toList();
    if (parameterNames.size() > 1) {
      throw new InputException(
          "The contrast '%s' must refer to one parameter: put all its levels inside, as in theta[L1 - L2], or name none."
              .formatted(text));
    }
    String name = parameterNames.getFirst();
    List<DerivedQuantity> responseQuantities = ResponseScale.listQuantities(preset);
    Optional<DerivedQuantity> responseQuantity =
        responseQuantities.stream().filter(derived -> derived.name().equals(name)).findFirst();
    String parameter =
        responseQuantity.map(derived -> selectParameter(derived, effects)).orElse(name);
    List<ContrastDefinition> definitions = new ArrayList<>();
    List<String> errors = new ArrayList<>();
    for (FixedEffect effect : effects) {
      boolean isTarget =
          parameter.isEmpty()
              ? !effect.factors().isEmpty()
              : effect.formatName().equalsIgnoreCase(parameter);
      if (isTarget) {
        try {
          ContrastDefinition definition =
              defineContrast(parsed, effect, levels, responseQuantity.isPresent() ? name : "");
          if (responseQuantity.isPresent()
              && !new ResponseScale(preset, effects, (_, _) -> new double[1])
                  .isDefined(definition)) {
            throw new InputException(
                "%s has no value in one of its cells. Specify cells that are not fluent-only"
                    .formatted(name));
          }
          definitions.add(definition);
        } catch (InputException e) {
          errors.add(
              "The contrast '%s' cannot be computed for %s: %s."
                  .formatted(parsed.name(), effect.formatName(), e.getMessage()));
        }
      }
    }
    if (definitions.isEmpty()) {
      throw new InputException(
          errors.isEmpty()
              ? "The contrast '%s' names the parameter '%s', but the model has: %s."
                  .formatted(
                      text,
                      name,
                      Stream.concat(
                              effects.stream().map(FixedEffect::formatName),
                              responseQuantities.stream().map(DerivedQuantity::name))
                          .collect(Collectors.joining(", ")))
              : errors.getFirst());
    }
    notes.addAll(errors);
    return definitions;
  }

  /**
   * Selects the parameter whose cells a contrast of {@code derived} weights: the one with the most
   * factors, since the slowdown in ms varies with beta even where delta is shared.
   */
  private static String selectParameter(DerivedQuantity derived, List<FixedEffect> effects) {
    return effects.reversed().stream()
        .filter(effect -> derived.quantities().contains(effect.formatName()))
        .max(Comparator.comparingInt(effect -> effect.factors().size()))
        .map(FixedEffect::formatName)
        .orElse(derived.display().parameter());
  }

  private static ContrastDefinition defineContrast(
      ParsedContrast parsed, FixedEffect effect, FactorLevelIndex levels, String responseQuantity) {
    double[] weights = new double[effect.cells().size()];
    for (WeightedLevels term : parsed.terms()) {
      Map<String, String> levelByFactor = assignLevelsToFactors(term.levels(), effect, levels);
      List<String> averagedFactors =
          effect.factors().stream().filter(f -> !levelByFactor.containsKey(f)).toList();
      double expectedCellCount = levels.countCells(averagedFactors);
      int matchedCellCount = 0;
      for (int i = 0; i < weights.length; i++) {
        Cell cell = effect.cells().get(i);
        if (levelByFactor.entrySet().stream()
            .allMatch(e -> cell.level(e.getKey()).equals(e.getValue()))) {
          weights[i] += term.weight() / expectedCellCount;
          matchedCellCount++;
        }
      }
      if (matchedCellCount < expectedCellCount) {
        String label = String.join(":", term.levels().stream().map(LevelReference::name).toList());
        throw new InputException(
            (matchedCellCount == 0 ? "it has no value in " : "it lacks some of the cells of ")
                + label
                + ". Specify cells that have data and are not fluent-only");
      }
    }
    ContrastDefinition definition =
        new ContrastDefinition(
            effect,
            parsed.name(),
            "",
            Contrast.Kind.OWN,
            List.of(),
            List.of(),
            weights,
            responseQuantity);
    if (definition.buildPriorTerms().isEmpty()) {
      throw new InputException("it is always zero, because its terms cancel in this model");
    }
    return definition;
  }

  private static Map<String, String> assignLevelsToFactors(
      List<LevelReference> levelReferences, FixedEffect effect, FactorLevelIndex levels) {
    List<String> factors = effect.factors();
    Map<String, String> levelByFactor = new HashMap<>();
    for (int i = 0; i < levelReferences.size(); i++) {
      LevelReference level = levelReferences.get(i);
      List<String> candidateFactors =
          factors.stream()
              .filter(factor -> level.factor().isEmpty() || level.factor().equals(factor))
              .filter(factor -> levels.getLevels(factor).contains(level.name()))
              .toList();
      if (candidateFactors.isEmpty()) {
        throw new InputException("it does not vary with the factor of " + level.name());
      }
      boolean matchesByPosition =
          levelReferences.size() == factors.size() && candidateFactors.contains(factors.get(i));
      if (candidateFactors.size() > 1 && !matchesByPosition) {
        throw new InputException(
            "%s is a level of %s. Specify the factor, as in %s=%s"
                .formatted(
                    level.name(),
                    String.join(" and of ", candidateFactors),
                    candidateFactors.getFirst(),
                    level.name()));
      }
      String factor = matchesByPosition ? factors.get(i) : candidateFactors.getFirst();
      if (levelByFactor.put(factor, level.name()) != null) {
        throw new InputException("a colon joins two levels of " + factor + ". Use + or - for them");
      }
    }
    return levelByFactor;
  }
}
