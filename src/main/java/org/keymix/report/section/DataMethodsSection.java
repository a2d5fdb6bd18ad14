package org.keymix.report.section;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.study.Analysis;
import org.keymix.study.Design;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Reduction;
import org.keymix.study.Results;
import org.keymix.table.ColumnNames;
import org.keymix.util.Phrases;

/** Writes the methods paragraph on the source of the intervals and the exclusion criteria. */
public final class DataMethodsSection {
  private static final Map<String, ApaRow> LOCATION_ROWS =
      Map.of(
          ColumnNames.WITHIN_WORD,
          ApaRow.of(
              ColumnNames.WITHIN_WORD,
              "From a letter to a letter",
              "A^n o^w^l s^a^t. I^t l^e^f^t."),
          ColumnNames.AFTER_WORD,
          ApaRow.of(ColumnNames.AFTER_WORD, "From a letter to a space", "An^ owl^ sat. It^ left."),
          ColumnNames.BEFORE_WORD,
          ApaRow.of(
              ColumnNames.BEFORE_WORD,
              "From a space inside a sentence to a letter",
              "An ^owl ^sat. It ^left."),
          ColumnNames.BEFORE_SENTENCE,
          ApaRow.of(
              ColumnNames.BEFORE_SENTENCE,
              "From the space after a sentence’s closing mark to a letter or an opening mark",
              "An owl sat. ^It left."),
          ColumnNames.BEFORE_PARAGRAPH,
          ApaRow.of(
              ColumnNames.BEFORE_PARAGRAPH,
              "At the start of a paragraph",
              "An owl sat.¶^It left."));

  private DataMethodsSection() {}

  static void writeSection(AnalysisView analysisView, Results results) {
    List<Provenance.Log> logs = results.sources().logs();
    StyledText text = StyledText.EMPTY;
    if (analysisView.isMain() && !logs.isEmpty()) {
      text =
          StyledText.of(
              "The times between successive key presses were taken from {} ({}).",
              Phrases.formatCount(logs.size(), "keystroke log"),
              DisplayNames.listLogFormats(results.sources()));
      if (analysisView.analysis().kind() == Analysis.Kind.DURATIONS) {
        ApaTable locationTable = buildLocationTable(analysisView);
        analysisView.document().addSupplementExhibit(locationTable);
        text =
            text.withSentence(
                "Each interval was labelled by its location in the emerging text ({}). An interval before a capital letter ended at {}.",
                locationTable,
                results.settings().get(Option.INTERVAL_END).equals("modifier")
                    ? "the Shift key"
                    : "the letter");
      }
    }
    analysisView
        .document()
        .addParagraph(text.withSentence("{}", describeReduction(analysisView, false)));
  }

  private static ApaTable buildLocationTable(AnalysisView analysisView) {
    List<ApaRow> rows =
        analysisView.getLeadingModel().getCells().stream()
            .map(cell -> cell.level(ColumnNames.LOCATION))
            .distinct()
            .filter(LOCATION_ROWS::containsKey)
            .map(LOCATION_ROWS::get)
            .toList();
    return analysisView
        .exhibits()
        .createTable(
            "locations",
            "Locations of Transitions",
            List.of(
                ApaColumn.ofText("Location"),
                ApaColumn.ofText("Transition"),
                ApaColumn.ofText("Example")),
            rows,
            StyledText.ofPlain(
                "^ marks a transition. One that ended in a deletion, a replacement or a move of the caret was an edit."));
  }

  /** If {@code isBrief}, each exclusion has its count instead of the writers' percentages. */
  public static StyledText describeReduction(AnalysisView analysisView, boolean isBrief) {
    Reduction reduction = analysisView.analysis().reduction();
    if (reduction == null) {
      return StyledText.of(
          "The data were {}.", DataSection.describeSampleSize(analysisView.analysis()));
    }
    Design design = analysisView.analysis().design();
    boolean hasMultipleParticipants = design.participants() > 1;
    StyledText text =
        StyledText.of(
            "{} were retained if they were longer than {} ms and shorter than {} ms.",
            analysisView.isMain() ? "Intervals" : "In the copy task, intervals",
            ApaFormat.formatExact(reduction.minIki()),
            ApaFormat.formatExact(reduction.maxIki()));
    if (!reduction.sampled().isEmpty()) {
      int maxRowCount =
          design.sizes().isEmpty()
              ? design.cells().stream().mapToInt(Design.CellSize::rows).max().orElseThrow()
              : design.sizes().stream().mapToInt(Design.ParticipantSize::rows).max().orElseThrow();
      text =
          text.withSentence(
              "Of these, at most {} were drawn at random for each {}.",
              ApaFormat.formatNumber(maxRowCount, 0),
              hasMultipleParticipants ? "writer and cell" : "cell");
    }
    if (!reduction.steps().isEmpty()) {
      text =
          text.withSentence(
              "The exclusions were, in this order{}: {}.",
              !isBrief && hasMultipleParticipants
                  ? " and with the mean of the writers’ percentages"
                  : "",
              StyledText.joinNonEmpty(
                  "; ",
                  reduction.steps().stream().map(step -> describeStep(step, isBrief)).toList()));
    }
    return text.withSentence(
        "This left {}.", DataSection.describeSampleSize(analysisView.analysis()));
  }

  private static StyledText describeStep(Reduction.Step step, boolean isBrief) {
    Reduction.Percent percent = step.percent();
    List<StyledText> statistics = new ArrayList<>();
    if (!step.participantsRemoved().isEmpty()) {
      statistics.add(
          StyledText.ofPlain(Phrases.formatCount(step.participantsRemoved().size(), "writer")));
    }
    String mean = ApaFormat.formatNumber(percent.mean(), 2);
    statistics.add(
        isBrief
            ? StyledText.of("*n* = {}", ApaFormat.formatNumber(step.removed(), 0))
            : Double.isNaN(percent.se())
                ? StyledText.ofPlain(mean + "%")
                : StyledText.of(
                    "*M* = {}%, *SE* = {}%", mean, ApaFormat.formatNumber(percent.se(), 2)));
    return StyledText.of(
        "{} ({})", DataSection.formatStepName(step), StyledText.joinNonEmpty(", ", statistics));
  }
}
