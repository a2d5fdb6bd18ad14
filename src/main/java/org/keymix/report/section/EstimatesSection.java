package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import org.keymix.posterior.Contrast;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.content.DensityFigures;
import org.keymix.report.content.EffectTables;
import org.keymix.report.content.EstimateNarrator;
import org.keymix.report.content.SlopeExhibits;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.Document;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.util.ListTransforms;

/** Writes the cell estimates and effects of the leading model, and compares the other mixtures. */
public final class EstimatesSection {
  private EstimatesSection() {}

  public static void writeSection(AnalysisView analysisView) {
    analysisView.addSection("Estimates");
    writeCellsAndEffects(analysisView);
    List<Figure> components = DensityFigures.buildComponentFigures(analysisView);
    if (!components.isEmpty()) {
      boolean hasFastComponent = analysisView.getLeadingModel().hasFastComponent();
      analysisView.addSubsection(hasFastComponent ? "The three components" : "The two components");
      analysisView
          .document()
          .addParagraph(
              "How the model divides each cell’s intervals into fluent typing and hesitations is"
                  + " shown in {}. Where the two overlap, no threshold could separate them.{}",
              ExhibitFactory.formatReference(components),
              hasFastComponent
                  ? " The fast component accounts for very short intervals, such as those of overlapping key presses, which would otherwise be counted as hesitations."
                  : "");
      analysisView.addFigures(components);
    }
    writeOtherMixtures(analysisView);
  }

  /** Writes the cell estimates and effects, which analyses of every family have. */
  static void writeCellsAndEffects(AnalysisView analysisView) {
    Document document = analysisView.document();
    ModelView model = analysisView.getLeadingModel();
    EstimateNarrator narrator = EstimateNarrator.createFull(analysisView);
    List<Figure> figures = CellExhibits.buildFigures(analysisView);
    ApaTable cellTable =
        CellExhibits.buildTable(analysisView, model, "cell-estimates-table", "Estimates by Cell");
    document.addParagraph(
        "The estimates of {} are shown in {} and listed in {}. {}",
        model.getNounPhrase(),
        ExhibitFactory.formatReference(figures),
        cellTable,
        narrator.describeRanges());
    analysisView.addFigures(figures);
    analysisView.addTable(cellTable);
    SlopesSection.writeSubsection(analysisView);
    List<Contrast> primaryContrasts = new ArrayList<>(model.getPrimaryContrasts());
    primaryContrasts.removeIf(SlopeExhibits::isTabulated);
    List<Contrast> simpleContrasts = new ArrayList<>(model.getResult().contrasts().rows());
    simpleContrasts.removeIf(
        contrast -> ModelView.isPrimary(contrast) || SlopeExhibits.isTabulated(contrast));
    ApaTable simpleEffectTable =
        EffectTables.buildTable(analysisView, simpleContrasts, "simple-effects", "Simple Effects");
    ApaTable responseTable =
        EffectTables.buildResponseTable(
            analysisView, ListTransforms.concatLists(primaryContrasts, simpleContrasts));
    boolean inSupplement = !simpleContrasts.isEmpty() && !analysisView.isIntervalAnalysis();
    if (!primaryContrasts.isEmpty()) {
      boolean hasInteractions = !model.getContrasts(Contrast.Kind.INTERACTION).isEmpty();
      String title = hasInteractions ? "Main Effects and Interactions" : "Effects";
      analysisView.addSubsection(hasInteractions ? "Main effects and interactions" : "Effects");
      ApaTable effectTable =
          EffectTables.buildTable(analysisView, primaryContrasts, "effects", title);

      document.addParagraph(
          StyledText.of(
                  "{} gives each effect with its Bayes factor{}.",
                  effectTable,
                  inSupplement
                      ? StyledText.of(", and {} the simple effects", simpleEffectTable)
                      : "")
              .withSentence("{} gives the effects on the response scale.", responseTable)
              .withSentence("{}", EffectTables.describeProportionalSlowdown(model)));
      narrator.describeEffects().forEach(document::addParagraph);
      narrator.describeInteractions().ifPresent(document::addParagraph);
      document.addParagraph(
          StyledText.joinNonEmpty(
              " ",
              model.getResult().contrasts().notes().stream()
                  .map(note -> StyledText.ofOperatorNote(replaceParameterName(model, note)))
                  .toList()));
      analysisView.addTable(effectTable);
    }
    if (inSupplement) {
      document.addSupplementExhibit(simpleEffectTable);
    } else if (!simpleContrasts.isEmpty()) {
      analysisView.addSubsection("Simple effects");
      document.addParagraph(
          "{} gives each factor’s effect at each level of the others.", simpleEffectTable);
      narrator.describeSimpleEffects().forEach(document::addParagraph);
      analysisView.addTable(simpleEffectTable);
    }
    if (!primaryContrasts.isEmpty()) {
      document.addSupplementExhibit(responseTable);
    }
  }

  /**
   * Replaces a parameter name at the start of {@code note}, such as delta, with its display name.
   */
  public static String replaceParameterName(ModelView model, String note) {
    return model.getContrastedQuantities().stream()
        .filter(quantity -> note.startsWith(quantity.parameter() + " "))
        .map(q ->
            DisplayNames.capitaliseFirst(q.getNounPhrase())
                + note.substring(q.parameter().length()))
        .findFirst()
        .orElse(note);
  }

  private static void writeOtherMixtures(AnalysisView analysisView) {
    List<ModelView> mixtures = new ArrayList<>(analysisView.models());
    mixtures.removeIf(model -> !model.isMixture());
    if (mixtures.size() < 2 || !analysisView.getLeadingModel().isMixture()) {
      return;
    }
    analysisView.addSubsection("The other mixtures");
    String title = "Estimates Under Each Mixture";
    List<Figure> figures =
        CellExhibits.buildFiguresByModel(analysisView, mixtures, "mixtures", title);
    List<ApaTable> tables = new ArrayList<>();
    for (ModelView model : mixtures.subList(1, mixtures.size())) {
      String id = model.getResult().spec().preset().label() + "-cell-estimates";
      tables.add(
          CellExhibits.buildTable(
              analysisView, model, id, "Estimates by Cell: " + model.getDisplayName()));
    }
    StyledText text =
        StyledText.of(
            "The estimates of the other mixtures are compared with the leading model’s in {}, and are"
                + " listed in {}.",
            ExhibitFactory.formatReference(figures),
            StyledText.joinWithConjunction(tables));
    if (analysisView.getLeadingModel().getDefinition().hasRandomSlopes()
        && analysisView.analysis().design().participants() > 1) {
      text =
          text.withSentence(
              "The published mixtures assume that all writers share each effect on the fluent interval and on the slowdown. If writers differ in an effect, these models’ PIs are too narrow and they can give strong evidence for a null effect; they are given for comparison with published work.");
    }
    if (analysisView.getLeadingModel().hasFastComponent()) {
      text =
          text.withSentence(
              "None of the others has a fast component, so their slowdown and hesitation probability depend more on the lower trimming limit.");
    }
    List<ApaTable> effectTables = new ArrayList<>();
    if (!analysisView.getLeadingModel().getPrimaryContrasts().isEmpty()) {
      effectTables.add(
          EffectTables.buildTableByModel(
              analysisView, mixtures, "mixtures-effects", "Effects Under Each Mixture"));
      text = text.withSentence("{} compares the effects.", effectTables.getFirst());
    }
    analysisView.document().addParagraph(text);
    analysisView.addFigures(figures);
    effectTables.forEach(analysisView::addTable);
    tables.forEach(analysisView.document()::addSupplementExhibit);
  }
}
