package org.keymix.report.section;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Evidence;
import org.keymix.report.content.ContrastSentenceBuilder;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ModelView;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/** Groups studies by conclusion, and states in which data sets each conclusion holds. */
public final class CrossStudySummary {
  private final Map<String, List<StyledText>> studiesByConclusion = new LinkedHashMap<>();

  private CrossStudySummary() {}

  /**
   * {@code studyModels.get(i)} is the leading model of {@code analysisViews.get(i)}, labelled with
   * the study name.
   */
  public static List<StyledText> summariseModelComparisons(
      List<AnalysisView> analysisViews, List<ModelView> studyModels) {
    CrossStudySummary summary = new CrossStudySummary();
    for (int i = 0; i < analysisViews.size(); i++) {
      AnalysisView analysisView = analysisViews.get(i);
      Optional<Comparison> alternative = ComparisonSection.findBestAlternative(analysisView);
      if (alternative.isPresent()) {
        String conclusion =
            !ComparisonSection.isClearlyWorse(alternative.get())
                ? "the comparison of mixtures and single distributions was inconclusive"
                : ComparisonSection.getBestComparableModel(analysisView).isMixture()
                    ? "a mixture predicted the intervals better than each single distribution fitted"
                    : "a single distribution predicted the intervals better than each mixture fitted";
        StyledText name = studyModels.get(i).getMarkedName();
        StyledText marker =
            studyModels.get(i).hasConverged()
                ? ComparisonSection.getDifferenceMarker(
                    analysisView,
                    alternative.get(),
                    ComparisonSection.getBestComparableModel(analysisView))
                : StyledText.EMPTY;
        summary.addConclusion(conclusion, StyledText.concatParts(name, marker));
      }
    }
    return summary.studiesByConclusion.isEmpty()
        ? List.of()
        : List.of(StyledText.of("**Model.** {}", summary.formatConclusions(analysisViews.size())));
  }

  public static boolean isLocationEffect(Contrast contrast) {
    return contrast.kind() == Contrast.Kind.MAIN
        && contrast.covariate().isEmpty()
        && ColumnNames.isLocationFactor(contrast.differences().getFirst().factor());
  }

  /** Returns one paragraph per location effect that occurs in more than one data set. */
  public static List<StyledText> summariseLocationEffects(List<ModelView> models) {
    record StudyContrast(ModelView model, Contrast contrast) {}
    List<StudyContrast> locationEffects = new ArrayList<>();
    for (ModelView model : models) {
      model.getPrimaryContrasts().stream()
          .filter(CrossStudySummary::isLocationEffect)
          .forEach(c -> locationEffects.add(new StudyContrast(model, c)));
    }
    List<StyledText> paragraphs = new ArrayList<>();
    ListTransforms.groupBy(
            locationEffects, studyContrast -> DisplayNames.formatEffect(studyContrast.contrast()))
        .forEach((effect, sameEffect) -> {
          List<StyledText> sentences = new ArrayList<>();
          for (List<StudyContrast> sameParameter :
              ListTransforms.groupBy(sameEffect, f -> f.contrast().parameter()).values()) {
            CrossStudySummary summary = new CrossStudySummary();
            for (StudyContrast studyContrast : sameParameter) {
              StyledText marker =
                  NoteMarker.SINGLE_COMPONENT.formatIf(
                      studyContrast.model().isWeaklyIdentified(studyContrast.contrast()));
              summary.addConclusion(
                  describeConclusion(studyContrast.model(), studyContrast.contrast()),
                  StyledText.concatParts(studyContrast.model().getMarkedName(), marker));
            }
            sentences.add(summary.formatConclusions(models.size()));
          }
          if (sameEffect.stream().map(StudyContrast::model).distinct().count() > 1) {
            paragraphs.add(
                StyledText.of(
                    "**{}.** {}",
                    DisplayNames.capitaliseFirst(effect),
                    StyledText.joinNonEmpty(" ", sentences)));
          }
        });
    return paragraphs;
  }

  private static String describeConclusion(ModelView model, Contrast contrast) {
    DisplayQuantity quantity = model.getQuantity(contrast);
    Evidence evidence = model.classifyEvidence(contrast);
    if (evidence == Evidence.NOT_ASSESSED) {
      return "for lack of a by-writer slope, no claim is made about "
          + quantity.getEffectNounPhrase();
    }
    String qualification = ContrastSentenceBuilder.describeQualification(model, contrast);
    if (evidence.excludesZero()) {
      return (evidence.favoursEffect()
              ? "there was evidence that "
              : "only the interval suggests that ")
          + ContrastSentenceBuilder.describeDirection(List.of(quantity), contrast)
          + qualification;
    }
    return (evidence.favoursNull()
            ? "there was evidence against a difference in "
            : "the evidence was inconclusive about a difference in ")
        + quantity.getEffectNounPhrase()
        + qualification
        + (evidence.favoursNull()
            ? ContrastSentenceBuilder.describePossibleEffect(model, List.of(contrast))
            : "");
  }

  private void addConclusion(String conclusion, StyledText study) {
    studiesByConclusion.computeIfAbsent(conclusion, v -> new ArrayList<>()).add(study);
  }

  private StyledText formatConclusions(int studyCount) {
    List<StyledText> sentences = new ArrayList<>();
    studiesByConclusion.forEach((conclusion, names) -> {
      boolean hasMarker = names.stream().anyMatch(name -> !name.markers().isEmpty());
      Object studyPhrase =
          names.size() == studyCount && !hasMarker
              ? "every data set"
              : StyledText.joinWithConjunction(
                  names.stream().map(name -> StyledText.of("*{}*", name)).toList());
      sentences.add(StyledText.of("In {}, {}.", studyPhrase, conclusion));
    });
    return StyledText.joinNonEmpty(" ", sentences);
  }
}
