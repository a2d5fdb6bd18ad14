package org.keymix.report.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.keymix.posterior.Contrast;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.StyledText;
import org.keymix.study.Analysis;
import org.keymix.study.ModelResult;
import org.keymix.study.TruncatedCheck;

/**
 * One analysis prepared for display. The main analysis is written as sections, and each other one
 * as subsections.
 *
 * @param topic the subject of the analysis, in title case
 * @param models the fitted models, with the leading model first
 * @param refit the leading model refitted with the opposite truncation setting
 */
public record AnalysisView(
    Document document,
    Analysis analysis,
    boolean isMain,
    String topic,
    boolean usesUnitPrior,
    ExhibitFactory exhibits,
    List<ModelView> models,
    Optional<ModelView> refit) {

  /** Longer tables go to the supplement. */
  private static final int MAX_INLINE_TABLE_ROWS = 45;

  public static AnalysisView of(
      Document document,
      Analysis analysis,
      boolean isMain,
      boolean usesUnitPrior,
      List<String> customContrasts) {
    List<ModelView> models = new ArrayList<>();
    List<String> names = analysis.allModels().stream().map(DisplayNames::formatModelName).toList();
    for (ModelResult model : analysis.allModels()) {
      String name = DisplayNames.formatModelName(model);
      boolean isDuplicateName = names.indexOf(name) != names.lastIndexOf(name);
      models.add(
          new ModelView(
              analysis,
              model,
              isDuplicateName ? model.name() : null,
              usesUnitPrior,
              customContrasts));
    }
    TruncatedCheck check = analysis.truncatedCheck();
    Optional<ModelView> refit = check == null ? Optional.empty() : Optional.of(models.removeLast());
    String topic =
        switch (analysis.kind()) {
          case DURATIONS -> "Intervals";
          case COPY_TASK -> "Copy Task";
          case TRANSITION_COUNTS -> "Transition Counts";
          case TRANSITION_SHARES -> "Transition Proportions";
          case EDITING -> "Editing";
          case EDITING_POOLED -> "Editing, Word Locations Pooled";
          case TEXT_MEASURE, OWN_COUNTS -> analysis.response();
        };
    String id = analysis.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    ExhibitFactory exhibits =
        isMain ? new ExhibitFactory("", "") : new ExhibitFactory(id + "-", " (" + topic + ")");
    return new AnalysisView(
        document, analysis, isMain, topic, usesUnitPrior, exhibits, models, refit);
  }

  /** Returns this view for writing to {@code manuscript}, with exhibit ids of its own. */
  public AnalysisView withManuscript(Document manuscript) {
    return new AnalysisView(
        manuscript,
        analysis,
        isMain,
        topic,
        usesUnitPrior,
        new ExhibitFactory("manuscript-" + exhibits.idPrefix(), exhibits.titleSuffix()),
        models,
        refit);
  }

  /** Returns the display order of the levels of {@code factor}. */
  public List<String> getLevels(String factor) {
    return analysis.design().factors().stream()
        .filter(variable -> variable.name().equals(factor))
        .flatMap(variable -> variable.levels().stream())
        .toList();
  }

  /** Whether {@code difference} subtracts a later level from an earlier one. */
  public boolean isEarlierMinusLater(Contrast.Difference difference) {
    List<String> levels = getLevels(difference.factor());
    return levels.indexOf(difference.first()) < levels.indexOf(difference.second());
  }

  public ModelView getLeadingModel() {
    return models.getFirst();
  }

  /** Returns {@code models} followed by {@code refit}, if present. */
  public List<ModelView> getAllModels() {
    List<ModelView> allModels = new ArrayList<>(models);
    refit.ifPresent(allModels::add);
    return allModels;
  }

  public ModelView getModel(String name) {
    return models.stream().filter(m -> m.getResult().name().equals(name)).findFirst().orElseThrow();
  }

  public boolean isIntervalAnalysis() {
    return analysis.kind() == Analysis.Kind.DURATIONS || analysis.kind() == Analysis.Kind.COPY_TASK;
  }

  /** Returns {@code topic} in sentence case; a response name is left unchanged. */
  public String getSentenceCaseTopic() {
    boolean isResponseName =
        analysis.kind() == Analysis.Kind.TEXT_MEASURE
            || analysis.kind() == Analysis.Kind.OWN_COUNTS;
    return isResponseName ? topic : DisplayNames.capitaliseFirst(topic.toLowerCase(Locale.ROOT));
  }

  /**
   * Returns the prefix that identifies this analysis in a list of several; empty for the main one.
   */
  public String getLinePrefix() {
    return isMain ? "" : getSentenceCaseTopic() + ": ";
  }

  public void addSection(String heading) {
    if (isMain) {
      document.addSection(heading);
    } else {
      document.addSubsection(heading);
    }
  }

  public void addSubsection(String heading) {
    if (isMain) {
      document.addSubsection(heading);
    }
  }

  /**
   * Appends {@code table} to the body, or to the supplement above {@code MAX_INLINE_TABLE_ROWS}
   * rows.
   */
  public void addTable(ApaTable table) {
    if (table.rows().size() > MAX_INLINE_TABLE_ROWS) {
      document.addSupplementExhibit(table);
    } else {
      document.addExhibit(table);
    }
  }

  /** Appends a figure to the body, or to the supplement if it has more than two {@code parts}. */
  public void addFigures(List<? extends DocumentBlock.Exhibit> parts) {
    parts.forEach(parts.size() > 2 ? document::addSupplementExhibit : document::addExhibit);
  }

  /** Returns the table note that defines the Bayes factor and names its prior. */
  public StyledText buildBayesFactorNote() {
    return StyledText.of(
        "{} is the evidence for an effect over none, under {}.",
        DisplayNames.BAYES_FACTOR_SYMBOL,
        usesUnitPrior ? "a standard normal prior for every effect" : "the model’s prior");
  }
}
