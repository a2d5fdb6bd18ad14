package org.keymix.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.keymix.model.Preset;
import org.keymix.report.document.Figure;
import org.keymix.report.figure.LayoutAssertions;

class FigureLayoutTest {
  static Stream<Named<SyntheticResults>> provideStudies() {
    List<String> tenLevels = IntStream.rangeClosed(1, 10).mapToObj(Integer::toString).toList();
    List<String> conditions =
        List.of(
            "<b>&_%#=1+1",
            "Pupils with weak decoding skills, writing with the letters masked on the screen",
            "中文写作条件第二语言",
            "العربية",
            "हिन्दी");
    List<String> locations =
        List.of("Donaudampfschifffahrtsgesellschaftskapitänsmütze", "한국어 ελληνικά");
    return Stream.of(
        Named.of("one cell, one writer", new SyntheticResults(List.of(), List.of(), 1)),
        Named.of("40 cells", new SyntheticResults(tenLevels, SyntheticResults.LOCATIONS, 3)),
        Named.of("600 writers", new SyntheticResults(List.of(), SyntheticResults.LOCATIONS, 600)),
        Named.of(
            "long and non-Latin names, unconverged",
            new SyntheticResults(conditions, locations, 12).withUnconverged(Preset.values())));
  }

  @ParameterizedTest
  @MethodSource("provideStudies")
  void figuresHaveNoOverlapOrClipping(SyntheticResults study) {
    List<Figure> figures = Report.buildDocument(study.buildResults()).getBlocks(Figure.class);
    assertThat(figures)
        .extracting(Figure::id)
        .contains("intervals", "fit", "cell-estimates", "components", "thresholds", "ranks");
    figures.forEach(figure ->
        LayoutAssertions.assertNoOverlapOrClipping(figure.chart().toDrawing(), figure.id()));
  }
}
