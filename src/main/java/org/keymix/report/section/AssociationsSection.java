package org.keymix.report.section;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.keymix.model.Cell;
import org.keymix.posterior.Estimate;
import org.keymix.posterior.Evidence;
import org.keymix.posterior.WriterSummary;
import org.keymix.posterior.WriterSummary.Association;
import org.keymix.posterior.WriterSummary.Outcome;
import org.keymix.posterior.writers.CorrelationPosterior;
import org.keymix.report.content.DensityFigures;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.ApaTable.ApaRow;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.view.AnalysisView;
import org.keymix.report.view.DisplayNames;
import org.keymix.report.view.DisplayQuantity;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.report.view.ModelView;

/** Writes the reliability of the writers' parameters, and their correlations with outcomes. */
public final class AssociationsSection {
  private static final int MAX_POINTS_PER_PANEL = 600;

  private final AnalysisView analysisView;
  private final ModelView model;
  private final WriterSummary summary;

  public AssociationsSection(AnalysisView analysisView) {
    this.analysisView = analysisView;
    model = analysisView.getLeadingModel();
    summary = model.getResult().writers();
  }

  void writeSubsections() {
    if (summary.traits().isEmpty()) {
      return;
    }
    analysisView.addSubsection("Reliability");
    ApaTable reliabilityTable = buildReliabilityTable();
    analysisView
        .document()
        .addParagraph(
            "Averaged over a writer’s cells, the reliability was {} ({}). Where it is low, the estimates say little about an individual writer.",
            StyledText.joinWithConjunction(
                summary.traits().stream()
                    .map(trait ->
                        StyledText.of(
                            "{} for {}",
                            formatReliability(trait.parameter(), trait.reliability()),
                            getQuantity(trait.parameter()).getEffectNounPhrase()))
                    .toList()),
            reliabilityTable);
    analysisView.addTable(reliabilityTable);
    if (summary.outcomes().isEmpty()) {
      return;
    }
    analysisView.addSubsection("Associations with outcomes");
    ApaTable table = buildAssociationTable();
    List<Figure> figures = buildFigures();
    analysisView
        .document()
        .addParagraph(
            "{} gives the correlations between writers, corrected for the measurement error of their parameters, and the writers are shown in {}. A correlation does not hold the other parameters constant.",
            table,
            ExhibitFactory.formatReference(figures));
    for (Outcome outcome : summary.outcomes()) {
      analysisView.document().addParagraph(describeOutcome(outcome, false));
    }
    analysisView.addTable(table);
    figures.forEach(analysisView.document()::addExhibit);
  }

  /** Returns one paragraph per outcome, with the numbers inline. */
  public List<StyledText> describeOutcomes() {
    return summary.outcomes().stream().map(outcome -> describeOutcome(outcome, false)).toList();
  }

  /** Returns one finding per outcome. */
  List<StyledText> collectFindings() {
    return summary.outcomes().stream()
        .map(outcome -> StyledText.of("**Writers.** {}", describeOutcome(outcome, true)))
        .toList();
  }

  /** Returns the paragraph of the methods section; empty without outcomes. */
  public StyledText describeMethod() {
    return summary.outcomes().isEmpty()
        ? StyledText.EMPTY
        : StyledText.of(
            "Outcomes were related to each writer’s deviation from the cell values, averaged over their cells, in a second-stage measurement-error model. Each writer’s likelihood was approximated by a normal distribution, obtained by removing the population distribution from their posterior draws, and corrected for the correlated errors of the model’s parameters. Deviation and outcome were bivariate normal given the conditions, with flat priors on the correlation, the means, the SD of the deviations and the log SD of the outcome. The posterior was integrated numerically. Evidence against a correlation also had to hold under a normal prior with an SD of {}.",
            ApaFormat.formatExact(CorrelationPosterior.TYPICAL_CORRELATION_SD));
  }

  private DisplayQuantity getQuantity(String parameter) {
    return model.getContrastedQuantities().stream()
        .filter(quantity -> quantity.parameter().equals(parameter))
        .findFirst()
        .orElseThrow();
  }

  private StyledText getMarkers(String parameter) {
    return model.getMarkers(
        !parameter.equals("beta") && !model.getSingleComponentCells().isEmpty());
  }

  private StyledText formatReliability(String parameter, double reliability) {
    return StyledText.concatParts(formatCoefficient(reliability), getMarkers(parameter));
  }

  /** APA style omits the leading zero of a number that cannot exceed 1. */
  private static String formatCoefficient(double value) {
    return ApaFormat.formatNumber(value, 2).replace("0.", ".");
  }

  private StyledText formatCorrelation(Association row) {
    Estimate estimate = row.correlation();
    return StyledText.of(
        "{} [{}, {}]{}",
        formatCoefficient(estimate.mean()),
        formatCoefficient(estimate.lower()),
        formatCoefficient(estimate.upper()),
        getMarkers(row.parameter()));
  }

  private StyledText describeOutcome(Outcome outcome, boolean isBrief) {
    List<StyledText> sentences = new ArrayList<>();
    List<StyledText> details = new ArrayList<>();
    List<String> inconclusiveNouns = new ArrayList<>();
    for (Association row : outcome.associations()) {
      StyledText numbers =
          StyledText.of(
              "ρ = {}, {} {}{}",
              formatCorrelation(row),
              DisplayNames.BAYES_FACTOR_SYMBOL,
              ApaFormat.isShownAsBound(row.bf10()) ? "" : "= ",
              model.formatBayesFactor(row.bf10()));
      details.add(StyledText.of("{}: {}", getQuantity(row.parameter()).getEffectName(), numbers));
      if (isBrief && row.classifyEvidence() == Evidence.INCONCLUSIVE) {
        inconclusiveNouns.add(getQuantity(row.parameter()).getEffectNounPhrase());
      } else {
        sentences.add(
            StyledText.of(
                "{}{}.",
                describeEvidence(outcome.name(), row),
                isBrief ? getMarkers(row.parameter()) : StyledText.of(" ({})", numbers)));
      }
    }
    if (!inconclusiveNouns.isEmpty()) {
      sentences.add(
          StyledText.of(
              "The evidence was inconclusive about any correlation of {} with {}.",
              StyledText.joinWithConjunction(inconclusiveNouns, "or"),
              outcome.name()));
    }
    StyledText text = StyledText.joinNonEmpty(" ", sentences);
    if (outcome.associations().size() < summary.traits().size()) {
      text =
          text.withSentence(
              "Parameters that too few writers with {} have are omitted.", outcome.name());
    }
    if (!outcome.adjustedFor().isEmpty()) {
      text =
          text.withSentence(
              "These correlations hold {} constant.",
              StyledText.joinWithConjunction(outcome.adjustedFor()));
    }
    if (outcome.isAveraged()) {
      text = text.withSentence("Each writer’s {} is the mean of their sessions.", outcome.name());
    }
    return isBrief ? text.withDetail(StyledText.joinNonEmpty(" · ", details)) : text;
  }

  private String describeEvidence(String outcome, Association row) {
    Estimate estimate = row.correlation();
    String noun = getQuantity(row.parameter()).getEffectNounPhrase();
    String claim =
        "%s was %s correlated with %s"
            .formatted(noun, estimate.mean() > 0 ? "positively" : "negatively", outcome);
    String topic = "correlation of %s with %s".formatted(noun, outcome);
    return switch (row.classifyEvidence()) {
      case STRONG -> DisplayNames.capitaliseFirst(claim);
      case MODERATE -> "There was moderate evidence that " + claim;
      case UNCONFIRMED ->
          "The Bayes factor was inconclusive, but the interval suggests that " + claim;
      case INTERVAL_ONLY -> "The interval suggests that " + claim;
      case INCONCLUSIVE, NOT_ASSESSED -> "The evidence was inconclusive about any " + topic;
      case NULL_SUPPORTED ->
          "There was evidence against a %s; up to %s remains possible"
              .formatted(topic, formatCoefficient(Math.max(-estimate.lower(), estimate.upper())));
    };
  }

  private ApaTable buildReliabilityTable() {
    List<ApaColumn> columns =
        new ArrayList<>(
            List.of(ApaColumn.ofText(DisplayNames.formatFactorHeading(model.getFactors()))));
    List<Object> overall = new ArrayList<>(List.of("Mean of a writer’s cells"));
    Map<List<Object>, StyledText> entries = new HashMap<>();
    for (WriterSummary.Trait trait : summary.traits()) {
      DisplayQuantity quantity = getQuantity(trait.parameter());
      columns.add(ApaColumn.ofNumbers(quantity.getEffectName()));
      overall.add(formatReliability(trait.parameter(), trait.reliability()));
      for (WriterSummary.CellReliability row : trait.cells()) {
        entries.put(
            List.of(trait.parameter(), row.cell()),
            StyledText.concatParts(
                formatCoefficient(row.reliability()), model.getMarkers(quantity, row.cell())));
      }
    }
    List<ApaRow> rows = new ArrayList<>(List.of(ApaRow.of(overall)));
    for (Cell cell : model.getCells().size() > 1 ? model.getCells() : List.<Cell>of()) {
      List<Object> fields = new ArrayList<>(List.of(DisplayNames.formatCell(cell)));
      for (WriterSummary.Trait trait : summary.traits()) {
        fields.add(
            entries.getOrDefault(
                List.of(trait.parameter(), cell), StyledText.ofPlain(ApaFormat.MISSING_VALUE)));
      }
      rows.add(ApaRow.of(fields));
    }
    return analysisView
        .exhibits()
        .createTable(
            "reliability",
            "Reliability of the Writers’ Estimates",
            columns,
            rows,
            StyledText.of(
                "The variance of the writers’ posterior means, divided by that plus their mean posterior variance, on the parameter’s scale and within conditions. It describes these sessions, and is not a test–retest reliability."));
  }

  private ApaTable buildAssociationTable() {
    List<ApaRow> rows = new ArrayList<>();
    for (Outcome outcome : summary.outcomes()) {
      rows.add(ApaRow.ofHeading(outcome.name()));
      for (Association row : outcome.associations()) {
        rows.add(
            ApaRow.of(
                getQuantity(row.parameter()).getEffectName(),
                DisplayNames.formatNumber(row.writerCount()),
                formatCorrelation(row),
                model.formatBayesFactor(row.bf10())));
      }
    }
    return analysisView
        .exhibits()
        .createTable(
            "associations",
            "Correlations of the Writers’ Parameters With Outcomes",
            List.of(
                ApaColumn.ofText("Outcome and parameter"),
                ApaColumn.ofNumbers("Writers"),
                ApaColumn.ofNumbers("ρ"),
                ApaColumn.ofNumbers(DisplayNames.BAYES_FACTOR_SYMBOL)),
            rows,
            ExhibitFactory.TABLE_INTERVAL_NOTE.withSentence(
                "The correlations are corrected for the measurement error of the parameters, but not for that of the outcomes. The Bayes factors are under a uniform prior on ρ."));
  }

  private List<Figure> buildFigures() {
    List<Figure> figures = new ArrayList<>();
    StyledText note =
        ExhibitFactory.FIGURE_INTERVAL_NOTE.withSentence(
            "Each point is a writer’s deviation from the typical writer of their conditions, averaged over their cells, on the scale of the writers’ effects: {}. The points are shrunk towards zero, and ρ is not computed from them.",
            StyledText.joinWithConjunction(
                summary.traits().stream()
                    .map(trait -> describeScale(getQuantity(trait.parameter())))
                    .toList()));
    if (summary.participants().size() > MAX_POINTS_PER_PANEL) {
      note =
          note.withSentence(
              "At most {} writers, evenly spaced in the list, are drawn.", MAX_POINTS_PER_PANEL);
    }
    for (int i = 0; i < summary.outcomes().size(); i++) {
      Outcome outcome = summary.outcomes().get(i);
      if (!outcome.associations().isEmpty()) {
        figures.addAll(
            analysisView
                .exhibits()
                .createFigures(
                    "associations-outcome-" + (i + 1),
                    "Each Writer’s Parameters Against " + outcome.name(),
                    DensityFigures.arrangePanels(
                        outcome.associations().stream()
                            .map(row -> buildPanel(outcome, row))
                            .toList()),
                    List.of(model),
                    note));
      }
    }
    return figures;
  }

  /** The participant effects of delta are on its logarithm. */
  private static String describeScale(DisplayQuantity quantity) {
    return (quantity.equals(DisplayQuantity.SLOWDOWN) ? "log δ" : quantity.scale().getLabel())
        + " for "
        + quantity.getEffectNounPhrase();
  }

  private ChartPanel buildPanel(Outcome outcome, Association row) {
    List<Estimate> deviations = summary.getTrait(row.parameter()).deviations();
    int[] writers =
        IntStream.range(0, deviations.size())
            .filter(i -> !Double.isNaN(outcome.values().get(i) + deviations.get(i).mean()))
            .toArray();
    int pointCount = Math.min(writers.length, MAX_POINTS_PER_PANEL);
    List<Layer.LayerPoint> points = new ArrayList<>();
    for (int k = 0; k < pointCount; k++) {
      int i = writers[k * writers.length / pointCount];
      Estimate estimate = deviations.get(i);
      points.add(
          new Layer.LayerPoint(
              summary.participants().get(i),
              outcome.values().get(i),
              estimate.mean(),
              estimate.lower(),
              estimate.upper()));
    }
    DisplayQuantity quantity = getQuantity(row.parameter());
    return ChartPanel.of(
        quantity.getEffectName() + getMarkers(row.parameter()),
        Axis.of(outcome.name(), Axis.AxisKind.LINEAR),
        Axis.of("Deviation", Axis.AxisKind.LINEAR).withFreeRange(),
        List.of(
            Layer.ofPoints("", SeriesStyle.ofSeries(0), points),
            Layer.ofHorizontalRule("Typical writer", 0)));
  }
}
