package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.keymix.model.Cell;
import org.keymix.posterior.Contrast;
import org.keymix.report.content.CellExhibits;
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
import org.keymix.study.SideBySide;
import org.keymix.util.ListTransforms;

/** Writes the per-cell differences between analyses that have the same cells. */
public final class StudyDifferencesSection {
  private final AnalysisView analysisView;
  private final List<ModelView> models;
  private final List<String> studyNames;
  private final Map<Contrast.Difference, List<Contrast>> contrastsByStudyPair;

  /** {@code models} contains the leading model of each study, in the order of {@code input}. */
  public StudyDifferencesSection(
      AnalysisView analysisView, List<ModelView> models, SideBySide input) {
    this.analysisView = analysisView;
    this.models = models;
    studyNames = input.studies().stream().map(SideBySide.Named::name).toList();
    List<Contrast> differences = input.differences();
    // An average over cells appears only in the CSV file, unless its parameter has no per-cell
    // contrast.
    var cellContrastsByParameter =
        ListTransforms.groupBy(
            differences.stream().filter(c -> !c.within().isEmpty()).toList(), Contrast::parameter);
    contrastsByStudyPair =
        ListTransforms.groupBy(
            differences.stream()
                .filter(c -> c.covariate().isEmpty())
                .filter(c ->
                    !c.within().isEmpty() || !cellContrastsByParameter.containsKey(c.parameter()))
                .toList(),
            contrast -> contrast.differences().getFirst());
  }

  private ModelView getModel(String study) {
    return models.get(studyNames.indexOf(study));
  }

  /**
   * Selects the model whose warning markers apply to {@code contrast}: the less reliable of the
   * two.
   */
  private ModelView selectLessReliableModel(Contrast contrast) {
    Contrast.Difference pair = contrast.differences().getFirst();
    ModelView first = getModel(pair.first());
    ModelView second = getModel(pair.second());
    return !second.hasConverged() || (first.hasConverged() && second.isWeaklyIdentified(contrast))
        ? second
        : first;
  }

  public List<StyledText> collectFindings() {
    List<StyledText> findings = new ArrayList<>();
    contrastsByStudyPair.forEach((pair, contrasts) -> {
      List<String> supportedEffects = new ArrayList<>();
      for (Contrast c : contrasts) {
        if (selectLessReliableModel(c).classifyEvidence(c).favoursEffect()) {
          String levelSuffix =
              c.within().isEmpty() ? "" : " (" + DisplayNames.formatWithinLevels(c) + ")";
          supportedEffects.add(
              selectLessReliableModel(c).getQuantity(c).getEffectNounPhrase() + levelSuffix);
        }
      }
      findings.add(
          StyledText.of(
              "**{} and {}.** There was evidence for a difference in {} of {}{}{}.",
              pair.first(),
              pair.second(),
              DisplayNames.formatNumber(supportedEffects.size()),
              DisplayNames.formatCount(contrasts.size(), "estimate"),
              selectLessReliableModel(contrasts.getFirst()).getConvergenceMarker(),
              supportedEffects.isEmpty()
                  ? ""
                  : ": " + DisplayNames.formatTruncatedList(supportedEffects)));
    });
    return findings;
  }

  public void writeSection() {
    if (!contrastsByStudyPair.isEmpty()) {
      analysisView.document().addSection("Differences");
    }
    int tableCount = 0;
    for (Map.Entry<Contrast.Difference, List<Contrast>> pair : contrastsByStudyPair.entrySet()) {
      String id = ++tableCount == 1 ? "differences" : "differences-" + tableCount;
      ApaTable table = buildTable(pair.getKey(), pair.getValue(), id);
      analysisView
          .document()
          .addParagraph(
              "{} compares {} with {}, cell by cell.",
              table,
              pair.getKey().first(),
              pair.getKey().second());
      analysisView.addTable(table);
    }
  }

  private ApaTable buildTable(Contrast.Difference pair, List<Contrast> contrasts, String id) {
    ModelView first = getModel(pair.first());
    ModelView second = getModel(pair.second());
    List<ApaRow> rows = new ArrayList<>();
    for (DisplayQuantity quantity : first.getContrastedQuantities()) {
      rows.add(ApaRow.ofHeading(quantity.getHeading()));
      for (Cell cell : first.getCells()) {
        Contrast contrast = CellExhibits.findEffectForCell(contrasts, quantity, cell);
        if (contrast != null) {
          List<Object> cells = new ArrayList<>(List.of(DisplayNames.formatCell(cell)));
          cells.add(first.formatEstimate(quantity, cell));
          cells.add(second.formatEstimate(quantity, cell));
          cells.addAll(selectLessReliableModel(contrast).formatContrastColumns(contrast));
          rows.add(ApaRow.of(cells));
        }
      }
    }
    List<ApaColumn> columns =
        List.of(
            ApaColumn.ofText(DisplayNames.formatFactorHeading(first.getFactors())),
            ApaColumn.ofNumbers(first.getMarkedName()),
            ApaColumn.ofNumbers(second.getMarkedName()),
            ApaColumn.ofNumbers("Difference"),
            ApaColumn.ofNumbers(DisplayNames.BAYES_FACTOR_SYMBOL));
    StyledText note =
        ExhibitFactory.TABLE_INTERVAL_NOTE
            .withSentence(
                "The difference is {} − {}, {}.",
                pair.first(),
                pair.second(),
                EffectTables.describeScales(first))
            .withSentence("{}", analysisView.buildBayesFactorNote());
    String title = "Differences Between " + pair.first() + " and " + pair.second();
    return analysisView.exhibits().createTable(id, title, columns, rows, note);
  }
}
