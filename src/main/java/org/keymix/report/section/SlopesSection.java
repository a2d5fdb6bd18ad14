package org.keymix.report.section;

import java.util.List;
import org.keymix.posterior.Contrast;
import org.keymix.report.content.SlopeExhibits;
import org.keymix.report.content.SlopeNarrator;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;

/** Writes the slopes of the leading model's covariates, and its predictions over their ranges. */
final class SlopesSection {
  private SlopesSection() {}

  static void writeSubsection(AnalysisView analysisView) {
    ModelView model = analysisView.getLeadingModel();
    List<Contrast> slopes = model.getContrasts(Contrast.Kind.SLOPE);
    if (slopes.isEmpty()) {
      return;
    }
    analysisView.addSubsection("Covariates");
    ApaTable slopeTable =
        SlopeExhibits.buildTable(analysisView, slopes, "slopes", "Slopes of the Covariates");
    List<Contrast> differences =
        model.getResult().contrasts().rows().stream()
            .filter(contrast ->
                SlopeExhibits.isTabulated(contrast) && contrast.kind() != Contrast.Kind.SLOPE)
            .toList();
    StyledText text =
        StyledText.of("{} gives each slope per *SD* and per unit of its covariate.", slopeTable);
    if (!differences.isEmpty()) {
      ApaTable differenceTable =
          SlopeExhibits.buildTable(
              analysisView, differences, "slope-differences", "Differences Between Slopes");
      text = text.withSentence("{} compares the slopes between cells.", differenceTable);
      analysisView.document().addSupplementExhibit(differenceTable);
    }
    List<Figure> figures = SlopeExhibits.buildFigures(analysisView);
    if (!figures.isEmpty()) {
      text =
          text.withSentence(
              "The predicted values are shown in {}.", ExhibitFactory.formatReference(figures));
    }
    analysisView.document().addParagraph(text);
    SlopeNarrator.describeSlopes(model, false).forEach(analysisView.document()::addParagraph);
    figures.forEach(analysisView.document()::addExhibit);
    analysisView.addTable(slopeTable);
  }
}
