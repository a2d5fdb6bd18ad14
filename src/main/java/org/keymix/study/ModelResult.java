package org.keymix.study;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.model.MissingSlope;
import org.keymix.model.ModelSpec;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Components;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.ParticipantEstimate;
import org.keymix.posterior.Prediction;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.RankHistogram;
import org.keymix.posterior.Threshold;
import org.keymix.posterior.WriterSummary;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.util.ListTransforms;

/**
 * One fitted model.
 *
 * @param spec the requested model specification
 * @param formulas as fitted, one per quantity
 * @param priors as fitted, in the notation of --prior
 * @param effects the draws from which further contrasts are computed
 * @param components empty unless the model is a mixture
 * @param predictive null unless analyse compared the model with others
 * @param ranks empty unless the model leads an analysis of durations or has not converged
 * @param thresholds empty unless the model is the leading mixture in analyse
 * @param predictions empty unless the model leads its analysis and has covariates
 * @param missingSlopes the terms of the user's formulas that lack a by-participant slope
 * @param writers empty unless the model leads an analysis of durations
 * @param notes user-facing notes on what the model omits
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record ModelResult(
    ModelSpec spec,
    List<String> formulas,
    List<String> priors,
    Convergence convergence,
    List<ParameterEstimate> parameters,
    List<CellEstimate> cells,
    List<ParticipantEstimate> participants,
    Contrasts contrasts,
    List<EffectDraws> effects,
    List<Components> components,
    @Nullable PredictiveCheck predictive,
    List<RankHistogram> ranks,
    List<Threshold> thresholds,
    List<Prediction> predictions,
    List<MissingSlope> missingSlopes,
    WriterSummary writers,
    List<String> notes) {

  /** Returns the model's name in all outputs. Its type is {@code spec().preset()}. */
  public String name() {
    return spec.name();
  }

  /**
   * Returns whether {@code contrast} involves one of {@code missingSlopes}, so that its interval
   * may be too narrow. A custom contrast may involve any term of its parameter.
   */
  public boolean lacksRandomSlope(Contrast contrast) {
    List<String> factors =
        ListTransforms.concatLists(
            contrast.withinFactors(),
            contrast.differences().stream().map(Contrast.Difference::factor).toList());
    return missingSlopes.stream()
        .anyMatch(missing ->
            missing
                    .parameter()
                    .equals(
                        contrast.isOnResponseScale() ? contrast.quantity() : contrast.parameter())
                && (contrast.kind() == Contrast.Kind.OWN
                    || factors.containsAll(missing.factors())));
  }

  /**
   * Returns the SD of the covariate of {@code contrast}: a slope per unit times this is the slope
   * per SD.
   */
  public double getCovariateSd(Contrast contrast) {
    return effects.stream()
        .map(EffectDraws::effect)
        .filter(effect -> effect.formatName().equals(contrast.parameter()))
        .findFirst()
        .orElseThrow()
        .computeCovariateSd();
  }

  /**
   * Returns a copy with {@code newContrasts}.
   *
   * @hidden
   */
  public ModelResult withContrasts(Contrasts newContrasts) {
    return new ModelResult(
        spec,
        formulas,
        priors,
        convergence,
        parameters,
        cells,
        participants,
        newContrasts,
        effects,
        components,
        predictive,
        ranks,
        thresholds,
        predictions,
        missingSlopes,
        writers,
        notes);
  }
}
