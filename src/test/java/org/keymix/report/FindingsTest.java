package org.keymix.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.keymix.model.Cell;
import org.keymix.model.Preset;
import org.keymix.posterior.BayesFactor;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Contrasts;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.ResponseDifference;
import org.keymix.report.content.ContrastSentenceBuilder;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.Figure;
import org.keymix.report.document.NoteMarker;
import org.keymix.report.document.StyledText;
import org.keymix.report.section.EstimatesSection;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;
import org.keymix.study.Analysis;
import org.keymix.study.Provenance;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Score;

class FindingsTest {
  private static SyntheticResults createStudy() {
    return new SyntheticResults(List.of("L1", "L2"), List.of("before word", "within word"), 12);
  }

  private static final AnalysisView ANALYSIS_VIEW =
      AnalysisView.of(
          new Document("", StyledText.EMPTY),
          createStudy().buildResults().main(),
          true,
          false,
          List.of());

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -0.3 | -0.1 | 10   | false | Fluent intervals were longer for L2 than for L1 (
          0.1  | 0.3  | 100  | true  | Fluent intervals were longer for L1 than for L2 (
          0.1  | 0.3  | 9.9  | false | There was moderate evidence that fluent intervals were longer for L1
          0.1  | 0.3  | 5    | true  | There was at least moderate evidence
          0.1  | 0.3  | 2.9  | false | The Bayes factor was inconclusive, but the interval suggests that fluent intervals were longer for L1
          0.1  | 0.3  | 0.8  | true  | There are too few draws to estimate the Bayes factor, but the interval suggests
          -0.1 | 0.9  | 20   | false | The evidence was inconclusive
          -0.1 | 0.1  | 0.34 | false | The evidence was inconclusive
          -0.1 | 0.1  | 0.2  | true  | The evidence was inconclusive
          -0.1 | 0.1  | 0.2  | false | There was evidence against a difference in the fluent interval; up to 20 ms remains possible (
          0.01 | 0.03 | 0.2  | false | The Bayes factor was inconclusive, but the interval suggests
          """)
  void sentenceMatchesEvidenceCategory(
      double lower, double upper, double value, boolean isLowerBound, String expectedPrefix) {
    BayesFactor bayesFactor = new BayesFactor(value, isLowerBound, 0);
    Contrast contrast =
        createContrast(
            "beta",
            List.of(new Contrast.Difference("language", "L1", "L2")),
            new Estimate((lower + upper) / 2, 1, lower, upper),
            bayesFactor,
            new ResponseDifference(
                "fluent_ms",
                "beta",
                "ms",
                new Estimate(100 * (lower + upper), 1, 200 * lower, 200 * upper)));
    assertThat(new ContrastSentenceBuilder(ANALYSIS_VIEW).describeInFull(contrast).toString())
        .startsWith(expectedPrefix);
  }

  /** The difference in ms is certain here, but comes from beta. exp(0.07) is 1.073. */
  @Test
  void possibleSlowdownIsBoundedOnTheScaleOfDelta() {
    BayesFactor bayesFactor = new BayesFactor(0.05, false, 0);
    Contrast contrast =
        createContrast(
            "delta",
            List.of(new Contrast.Difference("language", "L1", "L2")),
            new Estimate(-0.02, 1, -0.07, 0.02),
            bayesFactor,
            new ResponseDifference(
                "slowdown_ms", "delta", "ms", new Estimate(-297, 1, -342, -254)));
    assertThat(new ContrastSentenceBuilder(ANALYSIS_VIEW).describeInFull(contrast).toString())
        .contains("up to 8% in the ratio of hesitant to fluent intervals remains possible");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0.1  | 50  | 0.1  | 50  | Fluent intervals were longer for L1 than for L2 on average, but the difference depended on location (
          0.1  | 50  | 0.1  | 0.2 | Fluent intervals were longer for L1 than for L2 (
          -0.1 | 0.1 | 0.1  | 50  | There was evidence against a difference in the fluent interval on average, but the difference depended on location (
          -0.1 | 1   | 0.1  | 0.2 | The evidence was inconclusive about any difference in the fluent interval on average, but the difference may depend on location (
          -0.1 | 1   | -0.1 | 50  | The evidence was inconclusive about any difference in the fluent interval (
          """)
  void interactionQualifiesMainEffect(
      double mainLower,
      double mainBayesFactor,
      double interactionLower,
      double interactionBayesFactor,
      String expectedPrefix) {
    Contrast.Difference language = new Contrast.Difference("language", "L1", "L2");
    Contrast.Difference location =
        new Contrast.Difference("location", "before word", "within word");
    Contrast mainEffect = createContrast(List.of(language), mainLower, mainBayesFactor);
    Contrast interaction =
        createContrast(List.of(language, location), interactionLower, interactionBayesFactor);
    Analysis base = ANALYSIS_VIEW.analysis();
    Analysis analysis =
        new Analysis(
            base.kind(),
            base.name(),
            base.response(),
            base.design(),
            base.reduction(),
            List.of(
                base.leading()
                    .withContrasts(new Contrasts(List.of(mainEffect, interaction), List.of()))),
            List.of(),
            null,
            null,
            List.of());
    AnalysisView view =
        AnalysisView.of(new Document("", StyledText.EMPTY), analysis, true, false, List.of());
    assertThat(new ContrastSentenceBuilder(view).describeInFull(mainEffect).toString())
        .startsWith(expectedPrefix);
  }

  private static Contrast createContrast(
      List<Contrast.Difference> differences, double lower, double value) {
    return createContrast(
        "beta",
        differences,
        new Estimate(lower + 0.1, 1, lower, lower + 0.2),
        new BayesFactor(value, false, 0),
        null);
  }

  /** Returns a contrast with the same {@code bayesFactor} under every prior. */
  private static Contrast createContrast(
      String parameter,
      List<Contrast.Difference> differences,
      Estimate estimate,
      BayesFactor bayesFactor,
      ResponseDifference response) {
    return new Contrast(
        parameter,
        Contrast.formatLabel(differences, ""),
        "",
        differences.size() == 1 ? Contrast.Kind.MAIN : Contrast.Kind.INTERACTION,
        differences,
        List.of(),
        estimate,
        bayesFactor,
        bayesFactor,
        bayesFactor,
        bayesFactor,
        bayesFactor,
        response);
  }

  @Test
  void findingsMatchSyntheticEffects() {
    DocumentBlock.ItemList findings =
        Report.buildDocument(createStudy().buildResults())
            .getBlocks(DocumentBlock.ItemList.class)
            .getFirst();
    assertThat(findings.items().toString())
        .contains(
            "predicted the intervals better than each single distribution fitted",
            "Fluent intervals were longer and hesitations were more frequent for L2 than for L1.",
            "There was evidence against a difference in the proportional slowdown; up to ");
  }

  @Test
  void textMeasureStatisticsExcludeUndefinedScores() {
    Cell first = new Cell(List.of("language"), List.of("L1"));
    Cell second = new Cell(List.of("language"), List.of("L2"));
    List<Score> scores =
        List.of(
            new Score("a", "", second, "mtld", "MTLD", Double.NaN, "too short"),
            new Score("b", "", second, "mtld", "MTLD", 55, ""),
            new Score("a", "", first, "mtld", "MTLD", 60, ""),
            new Score("b", "", first, "mtld", "MTLD", 70, ""),
            new Score("c", "", first, "mtld", "MTLD", 80, ""));
    Document report = buildReport(createStudy().buildResults().sources(), scores);
    assertThat(extractTexts(report, true))
        .containsSequence("MTLD", "3", "70.0 (10.0)", "1", "55.0");
    assertThat(extractTexts(report, false).toString())
        .contains("one value that could not be computed (too short)");
  }

  @Test
  void undefinedTextMeasuresReportReasonWithoutTableOrMethod() {
    Cell first = new Cell(List.of("language"), List.of("L1"));
    Score score = new Score("a", "", first, "mtld", "MTLD", Double.NaN, "too short");
    Document report = buildReport(createStudy().buildResults().sources(), List.of(score));
    assertThat(extractTexts(report, true)).doesNotContain("MTLD");
    assertThat(extractTexts(report, false).toString())
        .contains("No final text could be measured (too short).")
        .doesNotContain("MTLD");
  }

  @Test
  void subtitleCountsLogsAndNamesTables() {
    Provenance zipped =
        new Provenance(
            List.of(new Provenance.File("/a/data.zip", ""), new Provenance.File("/a/d.csv", "")),
            Stream.of("a", "b", "c")
                .map(name -> new Provenance.Log(name + ".idfx", "Inputlog", name, "1", "the log"))
                .toList(),
            List.of(),
            0);
    assertThat(buildReport(zipped, List.of()).getSubtitle().toString()).endsWith(" · 3 logs");
    assertThat(Report.buildDocument(createStudy().buildResults()).getSubtitle().toString())
        .endsWith(" · a.csv");
  }

  private static Document buildReport(Provenance sources, List<Score> textMeasures) {
    Results base = createStudy().buildResults();
    return Report.buildDocument(
        new Results(
            base.version(),
            base.settings(),
            RunMode.ANALYSE,
            sources,
            base.analyses(),
            textMeasures,
            List.of(),
            List.of()));
  }

  /** Returns all table cells if {@code fromTables}, otherwise all paragraphs and list items. */
  static List<String> extractTexts(Document document, boolean fromTables) {
    List<StyledText> texts = new ArrayList<>();
    if (fromTables) {
      document
          .getBlocks(ApaTable.class)
          .forEach(t -> t.rows().forEach(row -> texts.addAll(row.cells())));
    } else {
      document
          .getBlocks(DocumentBlock.Paragraph.class)
          .forEach(paragraph -> texts.add(paragraph.text()));
      document.getBlocks(DocumentBlock.ItemList.class).forEach(list -> texts.addAll(list.items()));
    }
    return texts.stream().map(StyledText::toString).toList();
  }

  @Test
  void marksAllUnconvergedEstimates() {
    Document report =
        Report.buildDocument(createStudy().withUnconverged(Preset.values()).buildResults());
    assertThat(report.getBlocks(DocumentBlock.ItemList.class).getFirst().style())
        .isEqualTo(DocumentBlock.ListStyle.CAUTION);
    List<String> allTexts = new ArrayList<>(extractTexts(report, true));
    allTexts.addAll(extractTexts(report, false));
    assertThat(allTexts)
        .anyMatch(text -> text.contains("]†"))
        .allSatisfy(text -> assertThat(text).doesNotContainPattern("\\d](?!†)"));
    for (Figure figure : report.getBlocks(Figure.class)) {
      boolean dataOnly = figure.id().equals("intervals");
      assertThat(figure.chart().warning().contains("Not converged"))
          .as(figure.id())
          .isNotEqualTo(dataOnly);
    }
    for (ApaTable table : report.getBlocks(ApaTable.class)) {
      boolean dataOnly = List.of("design", "reduction").contains(table.id());
      assertThat(table.note().toString().contains("did not converge"))
          .as(table.id())
          .isNotEqualTo(dataOnly);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"LOGNORMAL", "MIXTURE", "MIXTURE_MAXIMAL"})
  void explainsEveryMarkerInTableNote(Preset unconverged) {
    Document report =
        Report.buildDocument(createStudy().withUnconverged(unconverged).buildResults());
    for (ApaTable table : report.getBlocks(ApaTable.class)) {
      String content = table.columns() + " " + table.rows();
      for (NoteMarker marker : NoteMarker.values()) {
        assertThat(table.note().toString().contains(marker.formatNote()))
            .as(table.id())
            .isEqualTo(content.contains(marker.toString()));
      }
    }
  }

  @Test
  void ignoresMarkerSymbolInUserLabel() {
    ApaTable table =
        new ExhibitFactory("", "")
            .createTable(
                "id",
                "Title",
                List.of(ApaTable.ApaColumn.ofText("group‡")),
                List.of(ApaTable.ApaRow.of("L1†")),
                StyledText.EMPTY);
    assertThat(table.note().isEmpty()).isTrue();
  }

  @Test
  void marksOnlyUnconvergedModel() {
    Document report =
        Report.buildDocument(createStudy().withUnconverged(Preset.MIXTURE).buildResults());
    ApaTable mixtures =
        report.getBlocks(ApaTable.class).stream()
            .filter(t -> t.id().equals("mixtures-effects"))
            .findFirst()
            .orElseThrow();
    assertThat(mixtures.rows().get(1).cells())
        .extracting(cell -> cell.toString().endsWith("†"))
        .containsExactly(false, false, false, false, false, true, true);
    assertThat(extractTexts(Report.buildDocument(createStudy().buildResults()), true))
        .noneMatch(text -> text.contains("†"));
  }

  @Test
  void nullSlowdownEffectIsDescribedAsProportional() {
    ModelView model = ANALYSIS_VIEW.getLeadingModel();
    double[] slowdownsMs =
        model.getCells().stream()
            .filter(cell -> cell.level("location").equals("within word"))
            .mapToDouble(
                cell -> model.findEstimate(DisplayQuantity.SLOWDOWN, cell).orElseThrow().mean())
            .toArray();
    assertThat(slowdownsMs[1] / slowdownsMs[0]).isGreaterThan(1.2);
    assertThat(
            String.join(
                " ", extractTexts(Report.buildDocument(createStudy().buildResults()), false)))
        .contains(
            "against a difference in the proportional slowdown", "the slowdown in ms can differ")
        .doesNotContainPattern("(difference in|interaction for| or) the slowdown");
  }

  @Test
  void noteUsesParameterDisplayName() {
    assertThat(
            EstimatesSection.replaceParameterName(
                ANALYSIS_VIEW.getLeadingModel(), "delta has no value in tapping."))
        .isEqualTo("The slowdown has no value in tapping.");
  }

  @Test
  void methodsNameAllModelsAndDefineAllQuantities() {
    assertThat(
            String.join(
                " ", extractTexts(Report.buildDocument(createStudy().buildResults()), false)))
        .contains(
            "the standard deviation sigma + gap",
            "the constrained mixture, and the published mixture were compared by",
            "edits (M = 5.10%, SE = 0.39%)",
            "four chains each gave 1,000 draws after 150 iterations");
  }
}
