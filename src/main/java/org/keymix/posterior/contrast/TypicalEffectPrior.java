package org.keymix.posterior.contrast;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.keymix.math.SampleStatistics;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.Preset;
import org.keymix.model.family.DerivedQuantity.Scale;
import org.keymix.posterior.Contrast;

/**
 * The normal prior, centred on zero, whose SD is the size of typical effects in writing research.
 * docs/inference.md gives the effects from which the SDs are taken.
 */
public final class TypicalEffectPrior {
  /** The SD on a log scale: a difference of about 20%. */
  public static final double LOG_SCALE_SD = 0.2;

  /** The SD on the logit scale: up to 12 percentage points. */
  public static final double LOGIT_SCALE_SD = 0.5;

  private TypicalEffectPrior() {}

  /**
   * Returns the SD of one difference of cells of {@code effect}, or of its slope per unit.
   *
   * @param effects the model's effects, which give the mean response for an identity link
   */
  static double computeSd(Preset preset, FixedEffect effect, List<EffectDraws> effects) {
    Scale scale =
        ResponseScale.findQuantity(preset, effect)
            .map(derived -> derived.display().scale())
            .orElse(Scale.NONE);
    double sd =
        switch (scale) {
          case LOG, LOG_RATIO, NONE -> LOG_SCALE_SD;
          case LOGIT -> LOGIT_SCALE_SD;
          case MILLISECONDS -> LOG_SCALE_SD * computeMeanMagnitude(effects.getFirst());
        };
    return toSdPerUnit(sd, effect);
  }

  /** Converts a slope's prior {@code sd} from per SD to per unit; other effects keep it. */
  static double toSdPerUnit(double sd, FixedEffect effect) {
    return effect.covariate().isEmpty() ? sd : sd / effect.computeCovariateSd();
  }

  private static double computeMeanMagnitude(EffectDraws draws) {
    return IntStream.range(0, draws.effect().cells().size())
        .mapToDouble(cell -> Math.abs(SampleStatistics.computeMean(draws.computeCellDraws(cell))))
        .average()
        .orElseThrow();
  }

  /**
   * Returns the largest weight that {@code definition} gives to a cell or to an average of cells.
   * It is 1 for every standard contrast, and makes the Bayes factor of 2 * (a - b) that of a - b.
   */
  static double computeContrastScale(ContrastDefinition definition) {
    if (definition.kind() != Contrast.Kind.OWN) {
      return 1;
    }
    FixedEffect effect = definition.effect();
    double maxWeight = 0;
    for (int size = 0; size <= effect.factors().size(); size++) {
      for (List<String> factors : StandardContrasts.listSubsets(effect.factors(), size)) {
        Map<Cell, Double> marginalWeights = new HashMap<>();
        for (int i = 0; i < effect.cells().size(); i++) {
          marginalWeights.merge(
              effect.cells().get(i).project(factors), definition.cellWeights()[i], Double::sum);
        }
        for (double weight : marginalWeights.values()) {
          maxWeight = Math.max(maxWeight, Math.abs(weight));
        }
      }
    }
    return maxWeight;
  }
}
