package org.keymix.model.preset;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.model.family.BinomialFamily;
import org.keymix.model.family.NegativeBinomialFamily;
import org.keymix.model.family.NormalFamily;
import org.keymix.model.family.Quantity;
import org.keymix.model.mixture.MixtureFamily;
import org.keymix.model.mixture.RobustMixtureFamily;
import org.keymix.util.ListTransforms;

/** The definition of every preset, the default preset, and the presets that are compared. */
public final class PresetCatalog {
  /** The preset that is fitted when --model is absent. */
  public static final Preset DEFAULT_PRESET = Preset.MIXTURE_ROBUST;

  /** The presets that {@code analyse} compares with its leading model. */
  public static final List<Preset> COMPARED_PRESETS =
      ListTransforms.appendElement(Preset.published(), Preset.MIXTURE_MAXIMAL);

  private PresetCatalog() {}

  static PresetDefinition getDefinition(Preset preset) {
    return Objects.requireNonNull(Entries.DEFINITIONS.get(preset));
  }

  /** Returns the labels of the presets that match {@code filter}, separated by commas. */
  public static String joinLabels(Predicate<Preset> filter) {
    return String.join(
        ", ", Arrays.stream(Preset.values()).filter(filter).map(Preset::label).toList());
  }

  /** Returns the quantity called {@code name} in any family. */
  public static Optional<Quantity> findQuantity(String name) {
    return Entries.DEFINITIONS.values().stream()
        .flatMap(definition -> definition.family().getQuantities().stream())
        .filter(quantity -> quantity.name().equals(name))
        .findFirst();
  }

  /** Returns whether {@code name} is a quantity whose cells are compared in contrasts. */
  public static boolean hasContrasts(String name) {
    return findQuantity(name).filter(Quantity::hasContrasts).isPresent();
  }

  /** A holder class, so that parsing the command line does not load the families. */
  private static final class Entries {
    private static final Prior LOG_SCALE_SD_PRIOR = Prior.ofHalfNormal(0.5);
    private static final QuantityDefaults BETA =
        new QuantityDefaults(
            FormulaContext::buildCellsWithParticipants,
            Prior.ofNormal(5, 1),
            Prior.ofHalfNormal(2.5));
    private static final QuantityDefaults DELTA =
        new QuantityDefaults(FormulaContext::buildCells, Prior.ofHalfNormal(1), LOG_SCALE_SD_PRIOR);
    private static final QuantityDefaults THETA =
        new QuantityDefaults(
            FormulaContext::buildCellsWithParticipantCells,
            Prior.ofNormal(0, 1),
            Prior.ofHalfStudentT(7, 1));
    private static final QuantityDefaults SIGMA =
        new QuantityDefaults(
            FormulaContext::buildLocationsUnlessTied,
            Prior.ofHalfStudentT(7, 2),
            LOG_SCALE_SD_PRIOR);
    private static final QuantityDefaults GAP =
        new QuantityDefaults(
            FormulaContext::buildUserSigmaOrLocations, Prior.ofHalfNormal(1), LOG_SCALE_SD_PRIOR);
    private static final QuantityDefaults MAXIMAL_BETA =
        BETA.withFormula(FormulaContext::buildCellsWithAllStrata)
            .withStratumSdPrior(Prior.ofHalfNormal(0.5));
    private static final QuantityDefaults MAXIMAL_DELTA =
        DELTA.withFormula(FormulaContext::buildCellsWithAllStrata);
    private static final QuantityDefaults MAXIMAL_THETA =
        THETA.withFormula(FormulaContext::buildCellsWithAllStrata);
    private static final String MAXIMAL_SLOPES_TEXT =
        "Writers were allowed to differ in β, log δ and θ, and in each effect on them that was measured within writers.";

    private static final Map<Preset, PresetDefinition> DEFINITIONS =
        Arrays.stream(Preset.values())
            .collect(Collectors.toUnmodifiableMap(preset -> preset, Entries::createDefinition));

    private static PresetDefinition createDefinition(Preset preset) {
      return switch (preset) {
        case GAUSSIAN ->
            new PresetDefinition(
                "Normal",
                "one normal distribution, as in an analysis of variance",
                NormalFamily.GAUSSIAN,
                Map.of(
                    "beta",
                        new QuantityDefaults(
                            FormulaContext::buildCellsWithParticipants,
                            Prior.ofNormal(500, 500),
                            Prior.ofHalfNormal(1250)),
                    "sigma",
                        new QuantityDefaults(
                            FormulaContext::buildIntercept,
                            Prior.ofHalfStudentT(7, 1000),
                            LOG_SCALE_SD_PRIOR)),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 1);
        case LOGNORMAL ->
            new PresetDefinition(
                "Log-normal",
                "one log-normal distribution",
                NormalFamily.LOGNORMAL,
                Map.of("beta", BETA, "sigma", SIGMA.withFormula(FormulaContext::buildIntercept)),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 1);
        case LOGNORMAL_UNEQUAL ->
            new PresetDefinition(
                "Unequal-variance log-normal",
                "one log-normal distribution whose variance differs between locations or cells",
                NormalFamily.LOGNORMAL,
                Map.of("beta", BETA, "sigma", SIGMA),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 1);
        case MIXTURE_CONSTRAINED ->
            new PresetDefinition(
                "Constrained mixture",
                "fluent and hesitant intervals, with fluent typing the same in every cell",
                new MixtureFamily(),
                Map.of(
                    "beta", BETA.withFormula(FormulaContext::buildInterceptWithParticipants),
                    "delta", DELTA,
                    "theta", THETA,
                    "sigma", SIGMA.withFormula(FormulaContext::buildIntercept),
                    "gap", GAP.withFormula(FormulaContext::buildLocations)),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 6);
        case MIXTURE ->
            new PresetDefinition(
                "Published mixture",
                "fluent and hesitant intervals, both free to differ between cells",
                new MixtureFamily(),
                Map.of("beta", BETA, "delta", DELTA, "theta", THETA, "sigma", SIGMA, "gap", GAP),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 6);
        case MIXTURE_MAXIMAL ->
            new PresetDefinition(
                "Maximal mixture",
                "as the published mixture, but writers may differ in every effect",
                new MixtureFamily(),
                Map.of(
                    "beta", MAXIMAL_BETA,
                    "delta", MAXIMAL_DELTA,
                    "theta", MAXIMAL_THETA,
                    "sigma", SIGMA,
                    "gap", GAP),
                MAXIMAL_SLOPES_TEXT,
                /* relativeCost= */ 20);
        case MIXTURE_ROBUST ->
            new PresetDefinition(
                "Robust mixture",
                "as the maximal mixture, but truncated at the trimming limits, with a third component for very short intervals, and writers may differ in spread",
                new RobustMixtureFamily(),
                Map.of(
                    "beta", MAXIMAL_BETA,
                    // With wider SD priors, an offset that all writers share can replace a cell's
                    // value; with mass near zero, sigma can fit a spike.
                    "delta",
                        new QuantityDefaults(
                            FormulaContext::buildCellsWithAllStrata,
                            DELTA.cellPrior(),
                            Prior.ofHalfNormal(0.3)),
                    "theta",
                        new QuantityDefaults(
                            FormulaContext::buildCellsWithAllStrata,
                            // Centred on 0, it lets very short intervals pass as the fluent ones.
                            Prior.ofNormal(-1, 1),
                            Prior.ofHalfNormal(0.6)),
                    "sigma",
                        new QuantityDefaults(
                            FormulaContext::buildLocationsWithParticipantsUnlessTied,
                            new Prior(Prior.DistributionKind.LOGNORMAL, 0, -1, 0.5, true),
                            Prior.ofHalfNormal(0.25)),
                    "gap", GAP,
                    // Narrow priors, as a high lower limit leaves rho weakly identified.
                    "rho",
                        new QuantityDefaults(
                            FormulaContext::buildLocationsWithParticipants,
                            Prior.ofNormal(-3.5, 0.5),
                            Prior.ofHalfNormal(0.5))),
                MAXIMAL_SLOPES_TEXT,
                /* relativeCost= */ 35);
        case BINOMIAL ->
            new PresetDefinition(
                "Binomial",
                "counts out of a total, on the logit scale",
                new BinomialFamily(),
                Map.of(
                    "beta",
                    new QuantityDefaults(
                        FormulaContext::buildCellsWithParticipants,
                        Prior.ofNormal(0, 2.5),
                        Prior.ofHalfNormal(1))),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 1);
        case NEGBINOMIAL ->
            new PresetDefinition(
                "Negative binomial",
                "overdispersed counts, on the log scale",
                new NegativeBinomialFamily(),
                Map.of(
                    "beta",
                        new QuantityDefaults(
                            FormulaContext::buildCellsWithParticipants,
                            Prior.ofNormal(4, 3),
                            Prior.ofHalfNormal(1)),
                    "shape",
                        new QuantityDefaults(
                            FormulaContext::buildIntercept,
                            new Prior(Prior.DistributionKind.INV_GAMMA, 0.4, 0, 0.3, true),
                            LOG_SCALE_SD_PRIOR)),
                /* randomSlopesText= */ "",
                /* relativeCost= */ 1);
      };
    }
  }
}
