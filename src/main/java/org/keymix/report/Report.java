package org.keymix.report;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.io.InputFile;
import org.keymix.report.document.Document;
import org.keymix.report.document.DocumentWriter;
import org.keymix.report.document.StyledText;
import org.keymix.report.manuscript.Manuscript;
import org.keymix.report.section.ComparisonSection;
import org.keymix.report.section.CountsSection;
import org.keymix.report.section.DataSection;
import org.keymix.report.section.DiagnosticsSection;
import org.keymix.report.section.EstimatesSection;
import org.keymix.report.section.FindingsSection;
import org.keymix.report.section.MethodsSection;
import org.keymix.report.section.ParticipantsSection;
import org.keymix.report.section.RobustnessSection;
import org.keymix.report.section.TextMeasuresSection;
import org.keymix.report.section.ThresholdSection;
import org.keymix.report.view.AnalysisView;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Analysis;
import org.keymix.study.Option;
import org.keymix.study.Provenance;
import org.keymix.study.Results;
import org.keymix.study.SideBySide;
import org.keymix.study.export.DisplayOrder;
import org.keymix.util.Phrases;

/**
 * Writes the manuscript, its supplement, figures/ and tables/ from existing results, without
 * fitting.
 */
public final class Report {
  private Report() {}

  /** Writes the report of one study to {@code outputDirectory}. */
  public static void writeReport(
      Results results, Path outputDirectory, Workers workers, Monitor monitor) {
    DocumentWriter.writeDocument(buildManuscript(results), outputDirectory, workers, monitor);
  }

  /** Writes the comparison of several fitted {@code studies} to {@code outputDirectory}. */
  public static void writeComparisonReport(
      SideBySide studies, Path outputDirectory, Workers workers, Monitor monitor) {
    DocumentWriter.writeDocument(
        SideBySideReport.buildDocument(studies), outputDirectory, workers, monitor);
  }

  /** Builds the full report, which is the supplement of the manuscript. */
  static Document buildDocument(Results results) {
    return buildManuscript(results).findSupplement().orElseThrow();
  }

  static Document buildManuscript(Results unsortedResults) {
    Results results = DisplayOrder.sortResults(unsortedResults);
    String title =
        results.settings().get(Option.SIMULATED)
            ? "Keystroke analysis of simulated data"
            : "Keystroke analysis";
    StyledText subtitle =
        StyledText.of(
                "{} · keymix {}", DataSection.describeSampleSize(results.main()), results.version())
            .withOperatorNote("· " + describeSources(results));
    Document supplement = Document.createSupplement(title + ": Supplement", subtitle);
    boolean usesUnitPrior = results.settings().get(Option.BF_UNIT);
    List<AnalysisView> analysisViews = new ArrayList<>();
    for (Analysis analysis : results.analyses()) {
      analysisViews.add(
          AnalysisView.of(
              supplement,
              analysis,
              analysisViews.isEmpty(),
              usesUnitPrior,
              results.listCustomContrasts(analysis)));
    }
    writeSupplement(supplement, results, analysisViews);
    return Manuscript.buildDocument(title, results, analysisViews);
  }

  private static void writeSupplement(
      Document document, Results results, List<AnalysisView> analysisViews) {
    AnalysisView mainAnalysis = analysisViews.getFirst();
    FindingsSection.writeSection(document, results, analysisViews);
    writeIntervalSections(mainAnalysis);
    CountsSection.writeSection(document, analysisViews);
    for (AnalysisView analysisView : analysisViews) {
      if (!analysisView.isMain() && analysisView.isIntervalAnalysis()) {
        document.addSection(analysisView.getSentenceCaseTopic());
        writeIntervalSections(analysisView);
        RobustnessSection.writeSection(analysisView);
      }
    }
    TextMeasuresSection.writeSection(mainAnalysis, results, analysisViews);
    RobustnessSection.writeSection(mainAnalysis);
    DiagnosticsSection.writeSection(document, analysisViews);
    MethodsSection.writeSection(document, results, analysisViews);
  }

  /** Counts logs rather than input files, which include the design table and may be archives. */
  private static String describeSources(Results results) {
    Provenance sources = results.sources();
    if (!sources.logs().isEmpty()) {
      return Phrases.formatCount(sources.logs().size(), "log");
    }
    List<String> files =
        sources.files().stream()
            .flatMap(file -> results.settings().resolveFiles(Path.of(file.path())).stream())
            .map(InputFile::getFileName)
            .toList();
    return files.size() > 2 ? Phrases.formatCount(files.size(), "file") : String.join(", ", files);
  }

  private static void writeIntervalSections(AnalysisView analysisView) {
    DataSection.writeSection(analysisView);
    ComparisonSection.writeSection(analysisView);
    EstimatesSection.writeSection(analysisView);
    ParticipantsSection.writeSection(analysisView);
    ThresholdSection.writeSection(analysisView);
  }
}
