package org.keymix.report.figure;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.imageio.ImageIO;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.apache.pdfbox.text.PDFTextStripper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChartTest {
  private static final List<String> LABELS = List.of("Русский", "中文 ελληνικά 한국어");

  private static Chart buildChart() {
    DotPlotBuilder plot = new DotPlotBuilder();
    plot.addPanel("Fluent", Axis.of("ms", Axis.AxisKind.LOG));
    plot.addDot("Fluent", LABELS.getFirst(), "", 100, 50, 200);
    plot.addDot("Fluent", LABELS.get(1), "", 1000, 500, 2000);
    return plot.buildCharts().getFirst();
  }

  private static List<Rectangle2D> findMarkerBounds(Drawing drawing) {
    return drawing.shapes().stream()
        .filter(styledShape ->
            styledShape.lineWidth() == 0
                && styledShape.colour() == SeriesStyle.ofSeries(0).colour())
        .map(styledShape -> styledShape.shape().getBounds2D())
        .toList();
  }

  private static Drawing.DrawingLabel findLabel(Drawing drawing, String text) {
    return drawing.labels().stream().filter(l -> l.text().equals(text)).findFirst().orElseThrow();
  }

  @Test
  void markerAlignsWithTickAndCategoryLabel() {
    Drawing drawing = buildChart().toDrawing();
    List<String> ticks = List.of("100", "1,000");
    for (int i = 0; i < 2; i++) {
      Rectangle2D marker = findMarkerBounds(drawing).get(i);
      assertThat(marker.getCenterX()).isCloseTo(findLabel(drawing, ticks.get(i)).x(), within(1e-6));
      assertThat(marker.getCenterY()).isCloseTo(findLabel(drawing, LABELS.get(i)).y(), within(4.0));
    }
  }

  @Test
  void pngRendersDrawingAt300Dpi() throws IOException {
    Drawing drawing = buildChart().toDrawing();
    byte[] png = drawing.toPng();
    BufferedImage image = ImageIO.read(new ByteArrayInputStream(png));
    assertThat(image.getWidth()).as("6.5 inches").isEqualTo(1950);
    int resolutionOffset = new String(png, US_ASCII).indexOf("pHYs") + 4;
    assertThat(ByteBuffer.wrap(png).getInt(resolutionOffset)).as("per metre").isEqualTo(11_811);
    Rectangle2D marker = findMarkerBounds(drawing).get(1);
    int rgb = image.getRGB((int) (marker.getCenterX() / 0.24), (int) ((marker.getY() + 1) / 0.24));
    assertThat(rgb & 0xFFFFFF).isEqualTo(SeriesStyle.ofSeries(0).colour());
  }

  @Test
  void pdfHasExtractableTextAndMatchesPng() throws IOException {
    Drawing drawing = buildChart().toDrawing();
    BufferedImage png = ImageIO.read(new ByteArrayInputStream(drawing.toPng()));
    try (PDDocument pdf = Loader.loadPDF(drawing.toPdf())) {
      assertThat(new PDFTextStripper().getText(pdf)).contains(LABELS);
      BufferedImage page = new PDFRenderer(pdf).renderImageWithDPI(0, 300);
      int darkPixelCount = 0;
      int differingPixelCount = 0;
      for (int y = 0; y < Math.min(png.getHeight(), page.getHeight()); y++) {
        for (int x = 0; x < Math.min(png.getWidth(), page.getWidth()); x++) {
          int red = png.getRGB(x, y) >> 16 & 0xFF;
          darkPixelCount += red < 128 ? 1 : 0;
          differingPixelCount += Math.abs(red - (page.getRGB(x, y) >> 16 & 0xFF)) > 160 ? 1 : 0;
        }
      }
      assertThat(darkPixelCount).isGreaterThan(10_000);
      assertThat(differingPixelCount).isLessThan(darkPixelCount / 20);
    }
  }

  @Test
  void csvContainsPlottedValues(@TempDir Path directory) throws IOException {
    FigureCsvWriter.writeCsv(buildChart().withWarning("careful"), directory.resolve("a.csv"));
    assertThat(Files.readAllLines(directory.resolve("a.csv")))
        .containsExactly(
            "\uFEFFpanel,row,series,curve,label,x,y,lower,upper,warning",
            "Fluent,,,,Русский,100,,50,200,careful",
            "Fluent,,,,中文 ελληνικά 한국어,1000,,500,2000,careful");
  }

  @Test
  void seriesDifferInMarkerAndDash() {
    Set<Object> seen = new HashSet<>();
    for (int i = 0; i < SeriesStyle.MAX_SERIES_COUNT; i++) {
      assertThat(seen.add(SeriesStyle.ofSeries(i).marker())).isTrue();
      assertThat(seen.add(SeriesStyle.ofSeries(i).dash())).isTrue();
    }
  }

  @Provide
  Arbitrary<List<String>> generateLabels() {
    return Arbitraries.strings()
        .withChars("WWMil  -中文ж")
        .ofMinLength(1)
        .ofMaxLength(90)
        .filter(name -> !name.isBlank())
        .list()
        .uniqueElements()
        .ofMinSize(1)
        .ofMaxSize(8);
  }

  @Property(seed = "1", tries = 40)
  void arbitraryLabelsFitWithoutOverlap(
      @ForAll("generateLabels") List<String> rows, @ForAll("generateLabels") List<String> series) {
    DotPlotBuilder plot = new DotPlotBuilder();
    for (String panel : List.of("a", "b", series.getFirst())) {
      plot.addPanel(panel, Axis.of(panel, Axis.AxisKind.LOG));
      rows.forEach(
          row -> series.forEach(s -> plot.addDot(panel, row, s, 1e3 * row.length(), 1, 1e6)));
    }
    plot.buildCharts()
        .forEach(
            chart -> LayoutAssertions.assertNoOverlapOrClipping(chart.toDrawing(), "dot plot"));
  }

  @Property(seed = "1", tries = 200)
  void tickLabelsMatchTickPositions(
      @ForAll @DoubleRange(min = 0.01, max = 99) double low,
      @ForAll @DoubleRange(min = 1.01, max = 500) double ratio,
      @ForAll @IntRange(min = -4, max = 5) int exponent,
      @ForAll boolean log) {
    double[] limits = {low * Math.pow(10, exponent), low * ratio * Math.pow(10, exponent)};
    Axis axis =
        Axis.of("", log ? Axis.AxisKind.LOG : Axis.AxisKind.LINEAR).withIncludedValues(limits);
    AxisScale scale =
        AxisScale.fitToPanels(List.of(ChartPanel.of("", axis, axis, List.of())), true);
    List<AxisScale.Tick> ticks = scale.computeTicks(300, TextStyle.TICK::measureWidth);
    assertThat(ticks).hasSizeGreaterThan(1);
    for (AxisScale.Tick tick : ticks) {
      double value = Double.parseDouble(tick.label().replace(",", "").replace('−', '-'));
      assertThat(scale.toFraction(value)).isCloseTo(tick.fraction(), within(1e-6));
    }
  }

  @Test
  void shortLogAxisHasTwoTicks() {
    AxisScale scale =
        new AxisScale(Axis.of("", Axis.AxisKind.LOG), Math.log10(25), Math.log10(6000));
    assertThat(scale.computeTicks(45, TextStyle.TICK::measureWidth))
        .extracting(AxisScale.Tick::label)
        .containsExactly("30", "3,000");
  }
}
