package org.keymix.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.keymix.posterior.Contrast;
import org.keymix.posterior.Estimate;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.ApaTable;
import org.keymix.report.document.ApaTable.ApaColumn;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.DocumentWriter;
import org.keymix.report.document.Figure;
import org.keymix.report.document.StyledText;
import org.keymix.report.figure.Axis;
import org.keymix.report.figure.Chart;
import org.keymix.report.figure.ChartPanel;
import org.keymix.report.figure.Layer;
import org.keymix.report.figure.SeriesStyle;
import org.keymix.report.view.ExhibitFactory;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.Criterion;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.PowerResults.Row;
import org.keymix.simulation.Rate;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.Scenario.Truth;
import org.keymix.simulation.Size;
import org.keymix.util.ListTransforms;
import org.keymix.util.Phrases;

/** Writes the report of a power analysis. */
public final class PowerReport {
  private static final int PANELS_PER_PAGE = 12;

  private final PowerResults results;
  private final PowerPlan plan;
  private final Document document;
  private final ExhibitFactory exhibits = new ExhibitFactory("", "");

  private PowerReport(PowerResults results) {
    this.results = results;
    this.plan = results.plan();
    this.document =
        new Document(
            "Power analysis",
            StyledText.of(
                "{} simulated studies for each of {}, by the model `{}`",
                ApaFormat.formatNumber(plan.replicates(), 0),
                Phrases.formatCount(plan.sizes().size(), "design"),
                results.scenario().model()));
  }

  public static void writeReport(PowerResults results, Path outputDirectory, Workers workers) {
    PowerReport report = new PowerReport(results);
    report.writeFindings();
    report.writePowerCurves();
    report.writeRecovery();
    report.writeMethod();
    DocumentWriter.writeDocument(report.document, outputDirectory, workers, Monitor.SILENT);
  }

  /** Returns one sentence per custom contrast or, if there is none, per main effect and slope. */
  public static List<String> summariseResults(PowerResults results) {
    List<Truth> truths = results.scenario().truths();
    List<Truth> customContrasts =
        truths.stream().filter(t -> t.effect().kind() == Contrast.Kind.OWN).toList();
    List<Truth> mainEffects =
        truths.stream()
            .filter(t ->
                t.effect().within().isEmpty() && t.effect().kind() != Contrast.Kind.INTERACTION)
            .toList();
    return (customContrasts.isEmpty() ? mainEffects : customContrasts)
        .stream().map(truth -> describePower(results, truth)).toList();
  }

  private static String describePower(PowerResults results, Truth truth) {
    Criterion criterion = results.plan().criterion();
    Optional<Row> smallestSufficient = results.smallest(truth);
    List<Row> rows = results.rows(truth);
    Row row = smallestSufficient.orElse(rows.getLast());
    String conclusion =
        smallestSufficient.isPresent()
            ? "Reached with"
            : criterion.isRightFor(truth.value())
                ? "Not reached with"
                : "That conclusion would be wrong. With";
    Rate rate = row.rate(criterion);
    double target = results.plan().target();
    boolean isWithinMonteCarloError =
        criterion.isRightFor(truth.value()) && rate.lower() < target && target < rate.upper();
    return "%s, true value %s. %s %s: %s%s%s."
        .formatted(
            truth.effect(),
            ApaFormat.EFFECT.formatValue(truth.value()),
            conclusion,
            row.size(),
            formatRate(rate),
            isWithinMonteCarloError ? ", which is within Monte Carlo error of the target" : "",
            formatConvergenceMarker(row));
  }

  private void writeFindings() {
    document.addSection("Findings");
    document.addParagraph(
        "The target is that {} in at least {} of studies. Each line gives the smallest design that reaches it, with the fewest participants and then the fewest rows, or else the largest design tried; each proportion of studies has its 95% Monte Carlo interval. In a mixture, beta is the log of the fluent interval, delta the log slowdown of a hesitation, and theta the logit of the hesitation probability.",
        plan.criterion().words(), ApaFormat.PERCENT.formatValue(plan.target()));
    document.addList(
        DocumentBlock.ListStyle.FINDINGS,
        "Smallest designs",
        summariseResults(results).stream().map(StyledText::ofPlain).toList());
    List<StyledText> warnings = new ArrayList<>();
    for (Map.Entry<Size, List<Replicate>> size :
        ListTransforms.groupBy(results.replicates(), Replicate::size).entrySet()) {
      List<Replicate> failed = size.getValue().stream().filter(r -> !r.converged()).toList();
      if (!failed.isEmpty()) {
        warnings.add(
            StyledText.of(
                "† With {}, {} of {} fits did not converge or failed. They count as studies that reached no conclusion. First error: {}",
                size.getKey(),
                failed.size(),
                plan.replicates(),
                failed.getFirst().problem()));
      }
    }
    warnings.add(
        StyledText.ofPlain(
            "The true values are taken as known. Estimates from a small pilot study may overstate them."));
    document.addList(DocumentBlock.ListStyle.CAUTION, "Warnings", warnings);
  }

  private void writePowerCurves() {
    document.addSection("Power");
    // Simple effects are numerous, so they appear only in the tables.
    List<Truth> plottedTruths =
        results.scenario().truths().stream()
            .filter(truth -> truth.effect().within().isEmpty())
            .sorted(Comparator.comparing(truth -> truth.effect().kind() != Contrast.Kind.OWN))
            .toList();
    boolean variesRowCount =
        plan.sizes().stream().map(Size::participants).distinct().count() == 1
            && plan.sizes().size() > 1;
    List<Chart> charts = new ArrayList<>();
    for (List<Size> sizes : paginateSizes(variesRowCount)) {
      for (List<Truth> page : ListTransforms.splitIntoPages(plottedTruths, PANELS_PER_PAGE)) {
        Chart chart =
            Chart.of(
                page.stream().map(truth -> buildPanel(truth, sizes, variesRowCount)).toList(),
                3,
                page.size() > 6 ? 72 : 100);
        charts.add(chart);
      }
    }
    StyledText note =
        StyledText.of(
            "The proportion of studies in which {}, with its 95% Monte Carlo interval. The true value is in brackets.",
            plan.criterion().words());
    String warning =
        results.notConverged() == 0
            ? ""
            : Phrases.formatCount(results.notConverged(), "fit")
                + " did not converge, and count as no conclusion.";
    for (Figure figure :
        exhibits.createFigures("power-curve", "Power by Sample Size", charts, List.of(), note)) {
      document.addExhibit(
          new Figure(
              figure.id(), figure.title(), figure.chart().withWarning(warning), figure.note()));
    }
    List<ApaColumn> columns =
        List.of(
            ApaColumn.ofNumbers("Excludes 0"),
            ApaColumn.ofNumbers(StyledText.of("BF~10~ ≥ 3")).withSpanner("For an effect"),
            ApaColumn.ofNumbers(StyledText.of("BF~10~ ≥ 10")).withSpanner("For an effect"),
            ApaColumn.ofNumbers(StyledText.of("BF~01~ ≥ 3")).withSpanner("For no effect"),
            ApaColumn.ofNumbers(StyledText.of("BF~01~ ≥ 10")).withSpanner("For no effect"));
    document.addExhibit(
        buildTable(
            "power-table",
            "How Often Each Conclusion Was Reached",
            columns,
            row -> row.rates().values().stream().map(PowerReport::formatRate).toList(),
            StyledText.ofPlain(
                "Proportions of all the simulated studies, with 95% Monte Carlo intervals. The last column also counts any study that could not be fitted, or lacked a cell of the contrast.")));
  }

  /**
   * Returns the sizes of each chart. A chart has one curve per row count, up to the series limit.
   */
  private List<List<Size>> paginateSizes(boolean variesRowCount) {
    List<List<Size>> curves =
        List.copyOf(
            ListTransforms.groupBy(plan.sizes(), size -> getCurveLabel(size, variesRowCount))
                .values());
    return ListTransforms.splitIntoPages(curves, SeriesStyle.MAX_SERIES_COUNT).stream()
        .map(page -> page.stream().flatMap(List::stream).toList())
        .toList();
  }

  private static String getCurveLabel(Size size, boolean variesRowCount) {
    return variesRowCount || size.rows() == null
        ? "Power"
        : Phrases.formatCount(size.rows(), "row") + " per cell";
  }

  private ChartPanel buildPanel(Truth truth, List<Size> sizes, boolean variesRowCount) {
    List<Layer> layers = new ArrayList<>();
    List<Row> rows =
        results.rows(truth).stream().filter(row -> sizes.contains(row.size())).toList();
    double[] x = {};
    for (Map.Entry<String, List<Row>> curve :
        ListTransforms.groupBy(rows, row -> getCurveLabel(row.size(), variesRowCount)).entrySet()) {
      List<Layer.LayerPoint> points = new ArrayList<>();
      for (Row row : curve.getValue()) {
        Rate rate = row.rate(plan.criterion());
        int sampleSize =
            variesRowCount
                ? Objects.requireNonNullElse(row.size().rows(), 0)
                : row.size().participants();
        points.add(
            new Layer.LayerPoint(
                row.size().toString(), sampleSize, rate.share(), rate.lower(), rate.upper()));
      }
      x = points.stream().mapToDouble(Layer.LayerPoint::x).toArray();
      SeriesStyle style = SeriesStyle.ofSeries(layers.size() / 2);
      layers.add(
          Layer.ofLines(
              curve.getKey(),
              style,
              x,
              points.stream().mapToDouble(Layer.LayerPoint::y).toArray()));
      layers.add(Layer.ofPoints(curve.getKey(), style, points));
    }
    layers.add(0, Layer.ofHorizontalRule("Target", plan.target()));
    return ChartPanel.of(
        truth.effect() + " (" + ApaFormat.EFFECT.formatValue(truth.value()) + ")",
        Axis.of(variesRowCount ? "Rows per cell" : "Participants", Axis.AxisKind.LINEAR)
            .withTicks(x.length > 6 ? new double[0] : x),
        Axis.of("Proportion of studies", Axis.AxisKind.PERCENT).withIncludedValues(0, 1),
        layers);
  }

  private void writeRecovery() {
    document.addSection("Recovery");
    document.addParagraph(
        "Bias is the mean of the estimates minus the true value, and coverage is how often the 95% interval contains the true value. Priors shrink the estimates of small studies, and trimming changes the distribution that is fitted, so some bias is to be expected.");
    document.addExhibit(
        buildTable(
            "recovery-table",
            "Bias and Coverage",
            List.of(
                ApaColumn.ofNumbers("Bias"),
                ApaColumn.ofNumbers("Coverage"),
                ApaColumn.ofNumbers("Wrong sign"),
                ApaColumn.ofNumbers("Interval width")),
            row ->
                List.of(
                    ApaFormat.formatNumber(row.bias(), 3)
                        + " ("
                        + ApaFormat.formatNumber(row.biasMcse(), 3)
                        + ")",
                    formatRate(row.coverage()),
                    formatRate(row.wrongSign()),
                    ApaFormat.formatNumber(row.width(), 3)),
            StyledText.ofPlain(
                "Bias has its Monte Carlo SE, and proportions their 95% Monte Carlo intervals. A wrong sign (Type S error) is counted where the whole interval lies on the other side of zero. Bias, coverage and width include the fits that did not converge, so do not rely on them where the last column counts many.")));
  }

  private ApaTable buildTable(
      String id,
      String title,
      List<ApaColumn> valueColumns,
      Function<Row, List<String>> cellFormatter,
      StyledText note) {
    List<ApaColumn> columns =
        new ArrayList<>(
            List.of(ApaColumn.ofNumbers("Participants"), ApaColumn.ofNumbers("Rows per cell")));
    columns.addAll(valueColumns);
    List<ApaTable.ApaRow> rows = new ArrayList<>();
    for (Truth truth : results.scenario().truths()) {
      rows.add(
          ApaTable.ApaRow.ofHeading(
              truth.effect()
                  + " (true value "
                  + ApaFormat.EFFECT.formatValue(truth.value())
                  + ")"));
      for (Row row : results.rows(truth)) {
        Integer rowsPerCell = row.size().rows();
        List<String> texts =
            new ArrayList<>(
                List.of(
                    ApaFormat.formatNumber(row.size().participants(), 0),
                    rowsPerCell == null ? "as given" : ApaFormat.formatNumber(rowsPerCell, 0)));
        texts.addAll(cellFormatter.apply(row));
        texts.add(ApaFormat.formatNumber(row.inconclusive(), 0));
        rows.add(ApaTable.ApaRow.of(texts));
      }
    }
    columns.add(ApaColumn.ofNumbers("Not converged"));
    return exhibits.createTable(id, title, columns, rows, note);
  }

  private void writeMethod() {
    document.addSection("Method");
    document.addParagraph(
        "With keymix {}, each study drew new participants from the values below, and was reduced and fitted with the model `{}`, with these formulas and options: {}.",
        results.scenario().version(),
        results.scenario().model(),
        StyledText.joinNonEmpty(
            "; ",
            results.scenario().settings().stream().map(s -> StyledText.of("`{}`", s)).toList()));
    document.addExhibit(
        exhibits.createTable(
            "values-table",
            "True Values",
            List.of(
                ApaColumn.ofText("Parameter"),
                ApaColumn.ofText("Level"),
                ApaColumn.ofNumbers("Value")),
            results.scenario().values().stream()
                .map(v ->
                    ApaTable.ApaRow.of(
                        v.parameter(), v.level(), ApaFormat.formatNumber(v.value(), 3)))
                .toList(),
            StyledText.EMPTY));
  }

  private static String formatConvergenceMarker(Row row) {
    return row.inconclusive() == 0 ? "" : " († " + row.inconclusive() + " not converged)";
  }

  private static String formatRate(Rate rate) {
    Estimate estimate = new Estimate(rate.share(), rate.mcse(), rate.lower(), rate.upper());
    return rate.of() == 0 ? ApaFormat.MISSING_VALUE : ApaFormat.PERCENT.formatEstimate(estimate);
  }
}
