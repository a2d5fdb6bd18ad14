package org.keymix.report.manuscript;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrast.Kind;
import org.keymix.report.content.EffectTables;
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

/** Builds the manuscript's table of effects, in ms and percentage points. */
final class ManuscriptEffectTable {
  private ManuscriptEffectTable() {}

  /** Builds one row for each of {@code described}, with that contrast on every quantity. */
  static ApaTable buildTable(AnalysisView view, List<Contrast> described) {
    ModelView model = view.getLeadingModel();
    List<DisplayQuantity> quantities = model.getContrastedQuantities();
    List<ApaColumn> columns = new ArrayList<>(List.of(ApaColumn.ofText("Effect")));
    for (DisplayQuantity quantity : quantities) {
      columns.add(
          ApaColumn.ofNumbers(
                  quantity.equals(DisplayQuantity.HESITATION) ? "Points" : quantity.unit())
              .withSpanner(quantity.name()));
      columns.add(
          ApaColumn.ofNumbers(DisplayNames.BAYES_FACTOR_SYMBOL).withSpanner(quantity.name()));
    }
    Set<List<Object>> keys =
        Set.copyOf(described.stream().map(EffectTables::getContrastKey).toList());
    List<Contrast> contrasts =
        model.getResult().contrasts().rows().stream()
            .filter(row -> keys.contains(EffectTables.getContrastKey(row)))
            .map(row -> row.reverseDifferences(view::isEarlierMinusLater))
            .sorted(
                Comparator.comparingInt(ManuscriptEffectTable::rankGroup)
                    .thenComparing(row -> row.kind() == Kind.INTERACTION))
            .toList();
    List<ApaRow> rows = new ArrayList<>();
    ListTransforms.groupBy(contrasts, ManuscriptEffectTable::getGroupHeading)
        .forEach((heading, members) -> {
          rows.add(ApaRow.ofHeading(heading));
          rows.addAll(
              EffectTables.buildRows(
                  model,
                  quantities,
                  members,
                  ManuscriptEffectTable::getRowLabel,
                  contrast ->
                      List.of(
                          model.formatResponseColumn(contrast),
                          model.formatBayesFactor(
                              contrast == null ? null : model.getBayesFactor(contrast)))));
        });
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE
            .withSentence("Factors that a row does not name are averaged over.")
            .withSentence("{}", view.buildBayesFactorNote());
    if (model.isMixture()) {
      note =
          note.withSentence(
              "It tests β, δ or θ, so for the slowdown it tests a ratio and not the time in ms. Points are percentage points.");
    }
    return view.exhibits().createTable("effects", "Effects", columns, rows, note);
  }

  private static int rankGroup(Contrast contrast) {
    if (contrast.kind() == Kind.OWN) {
      return 0;
    }
    return !contrast.covariate().isEmpty()
        ? 2
        : EffectSelector.countConditions(contrast) > 0 ? 1 : 3;
  }

  private static String getGroupHeading(Contrast contrast) {
    return switch (rankGroup(contrast)) {
      case 0 -> "Custom contrasts";
      case 1 ->
          contrast.kind() == Kind.INTERACTION
              ? "Interactions"
              : DisplayNames.formatDifferences(contrast);
      case 2 -> "Per SD of " + contrast.covariate();
      default -> DisplayNames.capitaliseFirst(contrast.differences().getFirst().factor());
    };
  }

  private static String getRowLabel(Contrast contrast) {
    boolean isNamedByHeading =
        contrast.kind() == Kind.SLOPE
            || (rankGroup(contrast) == 1 && contrast.kind() != Kind.INTERACTION);
    String label =
        isNamedByHeading
            ? (contrast.within().isEmpty() ? "Overall" : DisplayNames.formatWithinLevels(contrast))
            : contrast.kind() == Kind.OWN
                ? DisplayNames.formatEffect(contrast)
                : DisplayNames.formatDifferences(contrast);
    return StyledText.joinNonEmpty(", ", List.of(label, DisplayNames.formatOmittedCells(contrast)))
        .toString();
  }
}
