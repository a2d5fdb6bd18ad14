package org.keymix.report.content;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.keymix.model.family.DerivedQuantity.Scale;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.contrast.TypicalEffectPrior;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** Builds tables of contrasts with their Bayes factors. */
public final class EffectTables {
  private EffectTables() {}

  /** Builds a table with one row per contrast and two columns per quantity. */
  public static ApaTable buildTable(
      AnalysisView analysisView, List<Contrast> contrasts, String id, String title) {
    ModelView model = analysisView.getLeadingModel();
    List<ApaRow> rows =
        buildGroupedRows(
            contrasts,
            members ->
                buildRows(
                    model, model.getContrastedQuantities(), members, EffectTables::getRowLabel));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE
            .withSentence("Effects are {}.", describeScales(model))
            .withSentence("{}", analysisView.buildBayesFactorNote());
    if (model.getFactors().size() > 1 && contrasts.stream().anyMatch(ModelView::isPrimary)) {
      note =
          note.withSentence(
              "A main effect is the average of the simple effects, and an interaction (×) is a"
                  + " difference of differences.");
    }
    return analysisView
        .exhibits()
        .createTable(id, title, buildColumns(model.getContrastedQuantities()), rows, note);
  }

  /**
   * Builds a table of {@code contrasts} in ms and percentage points, with one column per quantity.
   */
  public static ApaTable buildResponseTable(AnalysisView analysisView, List<Contrast> contrasts) {
    ModelView model = analysisView.getLeadingModel();
    List<DisplayQuantity> quantities = model.getContrastedQuantities();
    List<ApaColumn> columns = new ArrayList<>(List.of(ApaColumn.ofText("Effect")));
    for (DisplayQuantity quantity : quantities) {
      columns.add(
          ApaColumn.ofNumbers(
              quantity.scale() == Scale.LOGIT
                  ? quantity.name() + " (percentage points)"
                  : quantity.getHeading()));
    }
    List<ApaRow> rows =
        buildGroupedRows(
            contrasts,
            members ->
                buildRows(
                    model,
                    quantities,
                    members,
                    EffectTables::getRowLabel,
                    contrast -> List.of(model.formatResponseColumn(contrast))));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
            "Averages and differences are taken in these units, so an interval can exclude zero where that of the tested effect does not, and the reverse.");
    if (contrasts.stream().anyMatch(contrast -> !contrast.covariate().isEmpty())) {
      note = note.withSentence("Slopes are per SD of the covariate.");
    }
    return analysisView
        .exhibits()
        .createTable("response-effects", "Effects on the Response Scale", columns, rows, note);
  }

  /**
   * Orders {@code contrasts} by kind and effect, and builds each group's rows under its heading.
   */
  private static List<ApaRow> buildGroupedRows(
      List<Contrast> contrasts, Function<List<Contrast>, List<ApaRow>> rowBuilder) {
    List<ApaRow> rows = new ArrayList<>();
    List<Contrast> ordered = new ArrayList<>();
    ListTransforms.groupBy(contrasts, DisplayNames::formatEffect).values().forEach(ordered::addAll);
    ordered.sort(
        Comparator.comparing(Contrast::kind).thenComparingInt(c -> c.differences().size()));
    ListTransforms.groupBy(ordered, EffectTables::getGroupHeading)
        .forEach((heading, members) -> {
          rows.add(ApaRow.ofHeading(heading));
          rows.addAll(rowBuilder.apply(members));
        });
    return rows;
  }

  public static List<ApaColumn> buildColumns(List<DisplayQuantity> quantities) {
    return buildColumnPairs(
        quantities.stream()
            .map(quantity ->
                quantity.hasGenericNoun()
                    ? DisplayNames.capitaliseFirst(quantity.scale().getLabel()) + " scale"
                    : quantity.getEffectHeading())
            .toList());
  }

  /** Returns the scales of the contrasts for a column heading, such as "log or logit". */
  static String formatScaleNames(List<DisplayQuantity> quantities) {
    return String.join(
        " or ",
        quantities.stream()
            .map(quantity ->
                (quantity.scale() == Scale.LOG_RATIO ? Scale.LOG : quantity.scale()).getLabel())
            .distinct()
            .toList());
  }

  private static List<ApaColumn> buildColumnPairs(List<?> spanners) {
    List<ApaColumn> columns = new ArrayList<>(List.of(ApaColumn.ofText("Effect")));
    for (Object spanner : spanners) {
      columns.add(ApaColumn.ofNumbers("Estimate").withSpanner(spanner));
      columns.add(ApaColumn.ofNumbers(DisplayNames.BAYES_FACTOR_SYMBOL).withSpanner(spanner));
    }
    return columns;
  }

  /** Builds one row per group of contrasts that differ only in their parameter. */
  public static List<ApaRow> buildRows(
      ModelView model,
      List<DisplayQuantity> quantities,
      List<Contrast> contrasts,
      Function<Contrast, String> labelFormatter) {
    return buildRows(model, quantities, contrasts, labelFormatter, model::formatContrastColumns);
  }

  public static List<ApaRow> buildRows(
      ModelView model,
      List<DisplayQuantity> quantities,
      List<Contrast> contrasts,
      Function<Contrast, String> labelFormatter,
      Function<@Nullable Contrast, List<StyledText>> cellFormatter) {
    List<ApaRow> rows = new ArrayList<>();
    for (List<Contrast> sameKeyContrasts :
        ListTransforms.groupBy(contrasts, EffectTables::getContrastKey).values()) {
      Map<DisplayQuantity, Contrast> byQuantity = new HashMap<>();
      sameKeyContrasts.forEach(contrast -> byQuantity.put(model.getQuantity(contrast), contrast));
      List<Object> cells =
          new ArrayList<>(List.of(labelFormatter.apply(sameKeyContrasts.getFirst())));
      quantities.forEach(quantity -> cells.addAll(cellFormatter.apply(byQuantity.get(quantity))));
      rows.add(ApaRow.of(cells));
    }
    return rows;
  }

  /** Returns a key that identifies a contrast among the contrasts of its quantity. */
  public static List<Object> getContrastKey(Contrast c) {
    return List.of(c.covariate(), c.contrast(), c.differences(), c.withinFactors(), c.within());
  }

  private static String getGroupHeading(Contrast contrast) {
    return switch (contrast.kind()) {
      case SLOPE -> "Slopes";
      case MAIN -> "Main effects";
      case INTERACTION ->
          contrast.differences().size() == 2 ? "Two-way interactions" : "Three-way interactions";
      case SIMPLE -> DisplayNames.formatContrast(contrast);
      case MARGINAL ->
          DisplayNames.formatContrast(contrast) + ", averaged over the factors not named";
      case OWN -> "Custom contrasts";
    };
  }

  private static String getRowLabel(Contrast contrast) {
    return contrast.kind() == Contrast.Kind.SIMPLE || contrast.kind() == Contrast.Kind.MARGINAL
        ? DisplayNames.formatWithinLevels(contrast)
        : DisplayNames.formatContrastWithLevels(contrast);
  }

  /**
   * Tabulates the main effects and interactions of the leading model under each of {@code models}.
   */
  public static ApaTable buildTableByModel(
      AnalysisView analysisView, List<ModelView> models, String id, String title) {
    List<Map<List<Object>, Contrast>> lookups = new ArrayList<>();
    for (ModelView model : models) {
      Map<List<Object>, Contrast> lookup = new HashMap<>();
      model
          .getPrimaryContrasts()
          .forEach(c -> lookup.put(List.of(c.parameter(), getContrastKey(c)), c));
      lookups.add(lookup);
    }
    ModelView leadingModel = models.getFirst();
    List<ApaRow> rows =
        buildRowsByQuantity(
            leadingModel,
            leadingModel.getPrimaryContrasts(),
            contrast -> {
              List<StyledText> cells = new ArrayList<>();
              List<Object> key = List.of(contrast.parameter(), getContrastKey(contrast));
              for (int m = 0; m < models.size(); m++) {
                cells.addAll(models.get(m).formatContrastColumns(lookups.get(m).get(key)));
              }
              return cells;
            });
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence("{}", analysisView.buildBayesFactorNote());
    return analysisView.exhibits().createTable(id, title, buildColumnsByModel(models), rows, note);
  }

  public static List<ApaColumn> buildColumnsByModel(List<ModelView> models) {
    return buildColumnPairs(models.stream().map(ModelView::getMarkedName).toList());
  }

  /** Builds one row per contrast, grouped under the heading of its quantity. */
  public static List<ApaRow> buildRowsByQuantity(
      ModelView model,
      List<Contrast> contrasts,
      Function<Contrast, List<StyledText>> cellFormatter) {
    List<ApaRow> rows = new ArrayList<>();
    ListTransforms.groupBy(contrasts, model::getQuantity)
        .forEach((quantity, members) -> {
          rows.add(ApaRow.ofHeading(quantity.getEffectHeading()));
          for (Contrast contrast : members) {
            List<Object> cells =
                new ArrayList<>(List.of(DisplayNames.formatContrastWithLevels(contrast)));
            cells.addAll(cellFormatter.apply(contrast));
            rows.add(ApaRow.of(cells));
          }
        });
    return rows;
  }

  /**
   * Returns the note that a mixture's slowdown effects are ratios, not ms; empty for other models.
   */
  public static StyledText describeProportionalSlowdown(ModelView model) {
    return model.isMixture()
        ? StyledText.ofPlain(
            "Effects on the slowdown are proportional: they compare the ratio of a hesitant to a fluent interval, so the slowdown in ms can differ where that ratio does not.")
        : StyledText.EMPTY;
  }

  /** Returns a phrase that defines the prior under which evidence against an effect must hold. */
  public static String describeTypicalPrior() {
    return "a normal prior of the size of typical effects (SD %s on the log scale and %s on the logit scale)"
        .formatted(
            ApaFormat.formatExact(TypicalEffectPrior.LOG_SCALE_SD),
            ApaFormat.formatExact(TypicalEffectPrior.LOGIT_SCALE_SD));
  }

  /** Returns a phrase that names the scale of the contrasts of {@code model}. */
  public static String describeScales(ModelView model) {
    if (model.isMixture()) {
      return "on the log scale for the fluent interval (β) and for the slowdown (δ, the log ratio"
          + " of a hesitant to a fluent interval), and on the logit scale for the hesitation"
          + " probability (θ)";
    }
    Scale scale = model.getContrastedQuantities().getFirst().scale();
    return scale == Scale.MILLISECONDS ? "in ms" : "on the " + scale.getLabel() + " scale";
  }
}
