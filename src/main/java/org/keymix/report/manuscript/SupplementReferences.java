package org.keymix.report.manuscript;

import java.util.List;
import java.util.stream.Stream;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.document.StyledText;
import org.keymix.report.view.AnalysisView;

/** Formats references to the supplement, in which a table or figure may be absent. */
record SupplementReferences(List<AnalysisView> supplementViews) {
  /** Returns a reference such as " (Table S3; Figure S1)"; empty if none of {@code ids} exists. */
  StyledText citeExhibits(AnalysisView view, String... ids) {
    AnalysisView source =
        supplementViews.stream()
            .filter(candidate -> candidate.analysis().name().equals(view.analysis().name()))
            .findFirst()
            .orElseThrow();
    List<DocumentBlock.Exhibit> exhibits =
        Stream.of(ids)
            .flatMap(
                id -> source.document().findExhibit(source.exhibits().idPrefix() + id).stream())
            .toList();
    return exhibits.isEmpty()
        ? StyledText.EMPTY
        : StyledText.of(" ({})", StyledText.joinNonEmpty("; ", exhibits));
  }
}
