package org.keymix.report.view;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.keymix.model.Cell;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.CellEstimate;
import org.keymix.posterior.Components;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Evidence;
import org.keymix.posterior.ResponseDifference;
import org.keymix.posterior.contrast.ContrastDefinition;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;

/**
 * A fitted model prepared for display. All its estimates are formatted here, so each carries its
 * warning markers.
 */
public final class ModelView {
  private static final StyledText MISSING_VALUE = StyledText.ofPlain(ApaFormat.MISSING_VALUE);

  private final ModelResult result;
  private final String name;
  private final boolean nameIsNoun;
  private final String warningLabel;
  private final boolean usesUnitPrior;
  private final List<DisplayQuantity> quantities;
  private final List<Cell> cells;
  private final List<ContrastDefinition> customDefinitions;
  private final List<Cell> singleComponentCells;
  private final Map<List<Object>, Estimate> estimates = new HashMap<>();

  /**
   * @param customName null to select the display name of the preset
   * @param customContrasts the values of --contrast
   */
  public ModelView(
      Analysis analysis,
      ModelResult result,
      @Nullable String customName,
      boolean usesUnitPrior,
      List<String> customContrasts) {
    customDefinitions =
        ContrastEstimator.defineCustomContrasts(
            result.effects().stream().map(EffectDraws::effect).toList(),
            result.spec().preset(),
            customContrasts);
    this.result = result;
    name = customName == null ? DisplayNames.formatModelName(result) : customName;
    nameIsNoun =
        customName == null
            && (result.spec().preset().isMixture() || !result.spec().covariates().isEmpty());
    // Text measures share one figure and may have the same model name, so label them by response.
    warningLabel = analysis.kind() == Analysis.Kind.TEXT_MEASURE ? analysis.response() : name;
    this.usesUnitPrior = usesUnitPrior;
    quantities = DisplayQuantity.listForModel(analysis, result);
    cells = result.cells().stream().map(CellEstimate::cell).distinct().toList();
    singleComponentCells =
        result.components().stream().filter(Components::unsupported).map(Components::cell).toList();
    for (CellEstimate row : result.cells()) {
      estimates.put(List.of(row.quantity(), row.cell()), row.estimate());
    }
  }

  public ModelResult getResult() {
    return result;
  }

  public boolean hasConverged() {
    return result.convergence().converged();
  }

  public PresetDefinition getDefinition() {
    return PresetDefinition.of(result.spec().preset());
  }

  public boolean isMixture() {
    return result.spec().preset().isMixture();
  }

  public boolean hasFastComponent() {
    return quantities.contains(DisplayQuantity.OVERLAP);
  }

  /**
   * Returns the suffix of the name and of every number: † if the model did not converge, else
   * empty.
   */
  public StyledText getConvergenceMarker() {
    return NoteMarker.UNCONVERGED.formatIf(!hasConverged());
  }

  /** Returns the name with its marker, for tables and prose. */
  public StyledText getMarkedName() {
    return StyledText.concatParts(name, getConvergenceMarker());
  }

  /** Returns {@link #getMarkedName} as plain text, for titles and figures. */
  public String getDisplayName() {
    return getMarkedName().toString();
  }

  /** Returns the name for use in a sentence, such as "the maximal mixture". */
  public String getNounPhrase() {
    String lowerCaseName = Character.toLowerCase(name.charAt(0)) + name.substring(1);
    return "the " + lowerCaseName + (nameIsNoun ? "" : " model") + getConvergenceMarker();
  }

  public List<DisplayQuantity> getQuantities() {
    return quantities;
  }

  /** Returns the quantities that have contrasts. Figures show only these. */
  public List<DisplayQuantity> getContrastedQuantities() {
    return quantities.stream().filter(quantity -> !quantity.parameter().isEmpty()).toList();
  }

  public List<Cell> getCells() {
    return cells;
  }

  public List<String> getFactors() {
    return cells.isEmpty() ? List.of() : cells.getFirst().factors();
  }

  /** Returns the cells whose data do not support a second mixture component. */
  public List<Cell> getSingleComponentCells() {
    return singleComponentCells;
  }

  public Optional<Estimate> findEstimate(DisplayQuantity quantity, Cell cell) {
    return Optional.ofNullable(estimates.get(List.of(quantity.key(), cell)));
  }

  /** Formats the estimate of {@code quantity} in {@code cell}, with its interval and markers. */
  public StyledText formatEstimate(DisplayQuantity quantity, Cell cell) {
    return findEstimate(quantity, cell)
        .map(e -> formatEstimate(quantity, cell, e))
        .orElse(MISSING_VALUE);
  }

  public StyledText formatEstimate(DisplayQuantity quantity, Cell cell, Estimate estimate) {
    return StyledText.concatParts(
        quantity.format().formatEstimate(estimate), getMarkers(quantity, cell));
  }

  public StyledText getMarkers(DisplayQuantity quantity, Cell cell) {
    boolean weaklyIdentified =
        !quantity.parameter().equals("beta")
            && !quantity.equals(DisplayQuantity.OVERLAP)
            && singleComponentCells.contains(cell);
    return getMarkers(weaklyIdentified);
  }

  /** Returns the markers of a number from this model. */
  public StyledText getMarkers(boolean weaklyIdentified) {
    return StyledText.concatParts(
        getConvergenceMarker(), NoteMarker.SINGLE_COMPONENT.formatIf(weaklyIdentified));
  }

  public StyledText getMarkers(Contrast contrast) {
    return StyledText.concatParts(
        getMarkers(isWeaklyIdentified(contrast)),
        NoteMarker.MISSING_SLOPE.formatIf(result.lacksRandomSlope(contrast)));
  }

  public List<Contrast> getContrasts(Contrast.Kind... kinds) {
    List<Contrast.Kind> requiredKinds = List.of(kinds);
    return result.contrasts().rows().stream()
        .filter(c -> requiredKinds.contains(c.kind()))
        .toList();
  }

  /** Returns all contrasts except the simple effects, which are numerous. */
  public List<Contrast> getPrimaryContrasts() {
    return result.contrasts().rows().stream().filter(ModelView::isPrimary).toList();
  }

  public static boolean isPrimary(Contrast contrast) {
    return contrast.kind() != Contrast.Kind.SIMPLE && contrast.within().isEmpty();
  }

  public DisplayQuantity getQuantity(Contrast contrast) {
    return getContrastedQuantities().stream()
        .filter(quantity -> contrast.quantity().equals(quantity.parameter()))
        .findFirst()
        .orElseThrow();
  }

  public @Nullable BayesFactor getBayesFactor(Contrast contrast) {
    return contrast.selectBayesFactor(usesUnitPrior);
  }

  public Evidence classifyEvidence(Contrast contrast) {
    return result.lacksRandomSlope(contrast)
        ? Evidence.NOT_ASSESSED
        : contrast.classifyEvidence(usesUnitPrior);
  }

  /** Formats the estimate of {@code contrast}, with its interval and markers. */
  public StyledText formatContrast(Contrast contrast) {
    return contrast.isOnResponseScale()
        ? formatResponseDifference(contrast)
        : StyledText.concatParts(
            (contrast.covariate().isEmpty() ? ApaFormat.EFFECT : ApaFormat.SLOPE)
                .formatEstimate(contrast.estimate()),
            getMarkers(contrast));
  }

  /**
   * Formats {@code contrast} in ms or percentage points, with its markers; empty if it has no such
   * value.
   */
  public StyledText formatResponseDifference(Contrast contrast) {
    ResponseDifference response = contrast.response();
    return response == null
        ? StyledText.EMPTY
        : formatResponseDifference(contrast, response, formatUnitSuffix(contrast, response));
  }

  /**
   * Formats {@code contrast} in ms or percentage points, for a table column that names the unit.
   */
  public StyledText formatResponseColumn(@Nullable Contrast contrast) {
    ResponseDifference response = contrast == null ? null : contrast.response();
    return contrast == null || response == null
        ? MISSING_VALUE
        : formatResponseDifference(contrast, response, "");
  }

  private StyledText formatResponseDifference(
      Contrast contrast, ResponseDifference response, String unitSuffix) {
    Estimate estimate = response.estimate();
    int decimals = chooseDecimals(response);
    // A limit of an interval that excludes zero must not round to zero.
    double minMagnitude = Math.min(Math.abs(estimate.lower()), Math.abs(estimate.upper()));
    if (!estimate.covers(0)) {
      decimals =
          (int) Math.clamp(Math.ceil(Math.log10(0.5 / minMagnitude)), decimals, decimals + 2);
    }
    return StyledText.concatParts(
        ApaFormat.formatNumber(estimate.mean(), decimals),
        unitSuffix,
        " [",
        ApaFormat.formatNumber(estimate.lower(), decimals),
        ", ",
        ApaFormat.formatNumber(estimate.upper(), decimals),
        "]",
        getMarkers(contrast));
  }

  /**
   * Formats the largest absolute value in the interval of {@code response}, rounded up, with its
   * unit.
   */
  public static String formatMaxMagnitude(Contrast contrast, ResponseDifference response) {
    int decimals = chooseDecimals(response);
    double scale = Math.pow(10, decimals);
    return ApaFormat.formatNumber(
            Math.ceil(response.computeMaxMagnitude() * scale) / scale, decimals)
        + formatUnitSuffix(contrast, response);
  }

  /** Returns the decimals that give the larger limit of {@code response} two significant digits. */
  private static int chooseDecimals(ResponseDifference response) {
    return (int) Math.clamp(1 - Math.floor(Math.log10(response.computeMaxMagnitude())), 0, 6);
  }

  private static String formatUnitSuffix(Contrast contrast, ResponseDifference response) {
    return (response.unit().isEmpty() ? "" : " " + response.unit())
        + (contrast.covariate().isEmpty() ? "" : " per SD");
  }

  /**
   * Returns the interactions that qualify {@code mainEffect}: those that are supported or, if there
   * are none and the main effect is not supported either, those whose interval excludes zero.
   */
  public List<Contrast> findQualifyingInteractions(Contrast mainEffect) {
    List<Contrast> interactions =
        result.contrasts().rows().stream()
            .filter(c -> c.isInteractionOf(mainEffect) && classifyEvidence(c).excludesZero())
            .toList();
    List<Contrast> supported =
        interactions.stream().filter(c -> classifyEvidence(c).favoursEffect()).toList();
    return supported.isEmpty() && !classifyEvidence(mainEffect).favoursEffect()
        ? interactions
        : supported;
  }

  public StyledText formatBayesFactor(@Nullable BayesFactor bayesFactor) {
    return bayesFactor == null
        ? MISSING_VALUE
        : StyledText.concatParts(ApaFormat.formatBayesFactor(bayesFactor), getConvergenceMarker());
  }

  /** Returns the two table cells of {@code contrast}: the estimate and the Bayes factor. */
  public List<StyledText> formatContrastColumns(@Nullable Contrast contrast) {
    return contrast == null
        ? List.of(MISSING_VALUE, MISSING_VALUE)
        : List.of(formatContrast(contrast), formatBayesFactor(getBayesFactor(contrast)));
  }

  /** Formats the estimate and Bayes factor of {@code contrast} for use in a sentence. */
  public StyledText formatContrastInline(Contrast contrast) {
    BayesFactor bayesFactor = getBayesFactor(contrast);
    if (bayesFactor == null) {
      return formatContrast(contrast);
    }
    return StyledText.of("{}, {}", formatContrast(contrast), formatBayesFactorInline(contrast));
  }

  /** Formats the Bayes factor of {@code contrast} as an equation or an inequality. */
  public StyledText formatBayesFactorInline(Contrast contrast) {
    BayesFactor bayesFactor = getBayesFactor(contrast);
    return StyledText.of(
        "{} {}{}",
        DisplayNames.BAYES_FACTOR_SYMBOL,
        bayesFactor != null && ApaFormat.isShownAsBound(bayesFactor) ? "" : "= ",
        formatBayesFactor(bayesFactor));
  }

  /** Whether {@code contrast} is on a hesitation parameter and involves a single-component cell. */
  public boolean isWeaklyIdentified(Contrast contrast) {
    if (contrast.quantity().equals("beta")) {
      return false;
    }
    Predicate<Cell> isInvolved =
        findCustomDefinition(contrast)
            .<Predicate<Cell>>map(definition -> definition::hasWeight)
            .orElse(cell -> involvesCell(contrast, cell));
    return singleComponentCells.stream().anyMatch(isInvolved);
  }

  /** Returns the cell weights of {@code contrast} if it is a custom contrast. */
  public Optional<ContrastDefinition> findCustomDefinition(Contrast contrast) {
    return customDefinitions.stream()
        .filter(definition ->
            contrast.kind() == Contrast.Kind.OWN
                && definition.contrast().equals(contrast.contrast())
                && definition.getParameterName().equals(contrast.parameter()))
        .findFirst();
  }

  /** Whether {@code cell} may enter {@code contrast}. A custom contrast may involve any cell. */
  public static boolean involvesCell(Contrast contrast, Cell cell) {
    return cell.project(contrast.withinFactors()).label().equals(contrast.within())
        && contrast.differences().stream()
            .filter(d -> cell.factors().contains(d.factor()))
            .allMatch(d -> List.of(d.first(), d.second()).contains(cell.level(d.factor())));
  }

  /** Returns the warning for a figure of {@code models}; empty if all have converged. */
  static String buildConvergenceWarning(List<ModelView> models) {
    List<String> names = new ArrayList<>();
    models.stream()
        .filter(model -> !model.hasConverged())
        .forEach(model -> names.add(model.warningLabel));
    return names.isEmpty()
        ? ""
        : NoteMarker.UNCONVERGED
            + " Not converged, so not to be relied on: "
            + String.join("; ", names);
  }
}
