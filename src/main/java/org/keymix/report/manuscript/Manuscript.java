package org.keymix.report.manuscript;

import java.util.List;
import org.keymix.report.content.Bibliography;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentBlock;
import org.keymix.report.view.AnalysisView;
import org.keymix.study.Results;

/** Builds the manuscript, which cites the full report as its supplement. */
public final class Manuscript {
  private Manuscript() {}

  /** {@code supplementViews} must already be written to the supplement. */
  public static Document buildDocument(
      String title, Results results, List<AnalysisView> supplementViews) {
    Document document = Document.createManuscript(title, supplementViews.getFirst().document());
    List<AnalysisView> views =
        supplementViews.stream().map(view -> view.withManuscript(document)).toList();
    SupplementReferences supplement = new SupplementReferences(supplementViews);
    Bibliography references = new Bibliography();
    ManuscriptResults findings = new ManuscriptResults(views, supplement);
    findings.writeSummary();
    new ManuscriptMethod(results, views, supplement, references).writeSection();
    findings.writeSection();
    document.addSection("References");
    document.addList(DocumentBlock.ListStyle.REFERENCES, "", references.listCitedEntries());
    return document;
  }
}
