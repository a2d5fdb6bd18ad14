package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Evidence;
import org.keymix.report.content.CellExhibits;
import org.keymix.report.content.EffectTables;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.study.TruncatedCheck;

/**
 * Writes the sensitivity of the conclusions to the prior width and to truncation at the trimming
 * limits.
 */
public final class RobustnessSection {
  private RobustnessSection() {}

  public static void writeSection(AnalysisView analysisView) {
    boolean hasContrasts = !analysisView.getLeadingModel().getPrimaryContrasts().isEmpty();
    TruncatedCheck check = analysisView.analysis().truncatedCheck();
    if (hasContrasts || check != null) {
      analysisView.addSection("Robustness");
    }
    if (hasContrasts) {
      writePriorSensitivity(analysisView);
    }
    if (check != null) {
      writeTruncationCheck(analysisView, check, analysisView.refit().orElseThrow());
    }
  }

  static List<StyledText> collectWarnings(AnalysisView analysisView) {
    List<StyledText> warnings = new ArrayList<>();
    TruncatedCheck check = analysisView.analysis().truncatedCheck();
    if (check != null && dependsOnTrimming(analysisView)) {
      warnings.add(
          StyledText.of(
              "Some results depend on how the trimming is modelled. {} See Robustness.",
              describeTruncationOutcome(analysisView, check)));
    }
    List<Contrast> sensitive = findPriorSensitiveContrasts(analysisView.getLeadingModel());
    List<Contrast> supported = new ArrayList<>(sensitive);
    supported.removeIf(c -> !analysisView.getLeadingModel().classifyEvidence(c).favoursEffect());
    if (!supported.isEmpty()) {
      warnings.add(
          StyledText.of(
              "The evidence for {} was not confirmed under every prior tried{}: {}.",
              DisplayNames.formatCount(supported.size(), "effect"),
              analysisView.getLeadingModel().getConvergenceMarker(),
              listContrastNames(analysisView.getLeadingModel(), supported)));
    }
    if (supported.size() < sensitive.size()) {
      warnings.add(
          StyledText.of(
              "The evidence against {} was not confirmed under every prior tried{}, so a small effect remains possible. See Robustness.",
              DisplayNames.formatCount(sensitive.size() - supported.size(), "effect"),
              analysisView.getLeadingModel().getConvergenceMarker()));
    }
    return warnings;
  }

  public static boolean dependsOnTrimming(AnalysisView analysisView) {
    TruncatedCheck check = analysisView.analysis().truncatedCheck();
    return check != null && !(check.changed().isEmpty() && check.moved().isEmpty());
  }

  private static String listContrastNames(ModelView model, List<Contrast> contrasts) {
    return DisplayNames.formatTruncatedList(
        contrasts.stream()
            .map(c ->
                DisplayNames.formatContrastWithLevels(c)
                    + " on "
                    + model.getQuantity(c).getEffectNounPhrase())
            .toList());
  }

  /**
   * Finds the contrasts whose reported evidence does not hold under the model's prior, or under one
   * half or twice as wide.
   */
  private static List<Contrast> findPriorSensitiveContrasts(ModelView model) {
    List<Contrast> sensitive = new ArrayList<>();
    for (Contrast c : model.getPrimaryContrasts()) {
      Evidence reportedEvidence = model.classifyEvidence(c);
      if (Stream.of(c.bf10Narrow(), c.bf10(), c.bf10Wide())
          .map(bayesFactor -> Evidence.of(bayesFactor, c.bf10Typical(), c.estimate()))
          .anyMatch(e ->
              (reportedEvidence.favoursEffect() && !e.favoursEffect())
                  || (reportedEvidence.favoursNull() && !e.favoursNull()))) {
        sensitive.add(c);
      }
    }
    return sensitive;
  }

  private static void writePriorSensitivity(AnalysisView analysisView) {
    analysisView.addSubsection("Prior sensitivity");
    ModelView model = analysisView.getLeadingModel();
    List<Contrast> contrasts = model.getPrimaryContrasts();
    List<ApaRow> rows =
        EffectTables.buildRowsByQuantity(
            model,
            contrasts,
            c ->
                Stream.of(c.bf10Narrow(), c.bf10(), c.bf10Wide(), c.bf10Unit(), c.bf10Typical())
                    .map(bayesFactor ->
                        StyledText.concatParts(
                            model.formatBayesFactor(bayesFactor),
                            NoteMarker.SINGLE_COMPONENT.formatIf(model.isWeaklyIdentified(c)),
                            NoteMarker.MISSING_SLOPE.formatIf(
                                model.getResult().lacksRandomSlope(c))))
                    .toList());
    List<ApaColumn> columns = new ArrayList<>(List.of(ApaColumn.ofText("Effect")));
    for (String prior :
        List.of(
            "Half as wide", "As fitted", "Twice as wide", "Standard normal", "Typical effects")) {
      columns.add(ApaColumn.ofNumbers(prior).withSpanner("Prior of the effect"));
    }
    ApaTable table =
        analysisView
            .exhibits()
            .createTable(
                "prior-sensitivity",
                "Bayes Factors Under Other Priors",
                columns,
                rows,
                StyledText.of(
                    "Values are {}. The standard normal prior is the convention of the published"
                        + " analyses. The last is {}.",
                    DisplayNames.BAYES_FACTOR_SYMBOL,
                    EffectTables.describeTypicalPrior()));
    List<Contrast> sensitive = findPriorSensitiveContrasts(model);
    analysisView
        .document()
        .addParagraph(
            "A Bayes factor depends on the prior: the larger the effects that it expects, the more"
                + " a small estimate favours the null hypothesis. {} gives each under the model’s prior, and under one half and one twice as wide. {}",
            table,
            sensitive.isEmpty()
                ? StyledText.of(
                    "No evidence for or against an effect is lost under any of the three{}.",
                    model.getConvergenceMarker())
                : StyledText.of(
                    "For {} of the {}, the Bayes factor did not reach the evidence threshold (3 or 1/3) under all three{}: {}.",
                    DisplayNames.formatNumber(sensitive.size()),
                    DisplayNames.formatCount(contrasts.size(), "effect"),
                    model.getConvergenceMarker(),
                    listContrastNames(model, sensitive)));
    analysisView.addTable(table);
  }

  private static void writeTruncationCheck(
      AnalysisView analysisView, TruncatedCheck check, ModelView refit) {
    analysisView.addSubsection("Sensitivity to truncation");
    ModelView model = analysisView.getLeadingModel();
    ApaTable cellTable =
        CellExhibits.buildTableByModel(
            analysisView,
            List.of(model, refit),
            "truncation",
            "Estimates With and Without Truncation");
    analysisView
        .document()
        .addParagraph(
            "Without truncation, as in the published analyses, the components describe the"
                + " retained intervals. With it, they also account for those beyond the"
                + " trimming limits, which matters where hesitations are short. The leading model"
                + " was fitted both ways ({}). {}",
            cellTable,
            describeTruncationOutcome(analysisView, check));
    analysisView.addTable(cellTable);
    if (check.changed().isEmpty()) {
      return;
    }
    List<Contrast> changed = check.changed().stream().map(TruncatedCheck.Changed::leading).toList();
    List<ApaRow> rows =
        EffectTables.buildRowsByQuantity(
            model,
            changed,
            contrast -> {
              List<StyledText> rowCells = new ArrayList<>(model.formatContrastColumns(contrast));
              rowCells.addAll(
                  refit.formatContrastColumns(
                      check.changed().get(changed.indexOf(contrast)).refit()));
              return rowCells;
            });
    ApaTable table =
        analysisView
            .exhibits()
            .createTable(
                "truncation-effects",
                "Conclusions That Depend on Truncation",
                EffectTables.buildColumnsByModel(List.of(model, refit)),
                rows,
                ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
                    "{}", analysisView.buildBayesFactorNote()));
    analysisView
        .document()
        .addParagraph(
            "{} lists the effects for which one fit gives evidence and the other does not, or gives"
                + " it in the other direction.",
            table);
    analysisView.addTable(table);
  }

  private static StyledText describeTruncationOutcome(
      AnalysisView analysisView, TruncatedCheck check) {
    StyledText marker =
        NoteMarker.UNCONVERGED.formatIf(
            !analysisView.getLeadingModel().hasConverged()
                || !analysisView.refit().orElseThrow().hasConverged());
    ModelView model = analysisView.getLeadingModel();
    List<String> nonOverlapPhrases = new ArrayList<>();
    for (DisplayQuantity quantity : model.getQuantities()) {
      long cellCount =
          check.moved().stream().filter(c -> c.leading().quantity().equals(quantity.key())).count();
      if (cellCount > 0) {
        nonOverlapPhrases.add(
            quantity.getNounPhrase() + " in " + DisplayNames.formatCount(cellCount, "cell"));
      }
    }
    int effectCount = model.getResult().contrasts().rows().size();
    StyledText text = StyledText.EMPTY;
    if (effectCount > 0) {
      text =
          StyledText.of(
              "The conclusion changed for {} of the {}{}.",
              DisplayNames.formatNumber(check.changed().size()),
              DisplayNames.formatCount(effectCount, "effect"),
              marker);
    }
    if (check.moved().isEmpty()) {
      return text.withSentence("The two fits’ PIs overlapped for every cell estimate{}.", marker);
    }
    return text.withSentence(
        "The two fits’ PIs did not overlap for {}{}.",
        StyledText.joinWithConjunction(nonOverlapPhrases),
        marker);
  }
}
