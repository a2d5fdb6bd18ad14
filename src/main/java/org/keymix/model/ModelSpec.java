package org.keymix.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.keymix.table.ColumnNames;

/**
 * A model specification, independent of the data.
 *
 * @param name the model's name in every output
 * @param response the column to model, unless a formula names another
 * @param factors the factors whose crossing is {@code cell}, with location or component last
 * @param covariates the numeric columns, or functions of them, that get the default slopes
 * @param formulas formulas that replace the preset's, one per quantity
 * @param priors priors that replace the defaults, such as {@code beta ~ normal(5, 2)}
 * @param fluentOnly levels, or colon-joined cells, that have no hesitations
 * @param truncation the trimming limits to which the density is renormalised, if any
 */
public record ModelSpec(
    String name,
    Preset preset,
    String response,
    List<String> factors,
    List<String> covariates,
    List<String> formulas,
    List<String> priors,
    List<String> fluentOnly,
    boolean tiedSigmas,
    @Nullable Limits truncation) {

  /** Trimming limits in ms. */
  public record Limits(double lower, double upper) {}

  /** Returns the preset with its defaults, for intervals in the cells of these factors. */
  public static ModelSpec of(Preset preset, List<String> factors) {
    return new ModelSpec(
        preset.label(),
        preset,
        ColumnNames.IKI,
        factors,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        false,
        null);
  }

  public ModelSpec withName(String name) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withResponse(String response) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withCovariates(List<String> covariates) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withFormulas(List<String> formulas) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withPriors(List<String> priors) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withFluentOnly(List<String> fluentOnly) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withTiedSigmas(boolean tiedSigmas) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }

  public ModelSpec withTruncation(@Nullable Limits truncation) {
    return new ModelSpec(
        name,
        preset,
        response,
        factors,
        covariates,
        formulas,
        priors,
        fluentOnly,
        tiedSigmas,
        truncation);
  }
}
