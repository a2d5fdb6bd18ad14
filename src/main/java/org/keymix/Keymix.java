package org.keymix;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.keymix.inspect.SessionInspector;
import org.keymix.io.AtomicOutput;
import org.keymix.report.PowerReport;
import org.keymix.report.RecoveryReport;
import org.keymix.report.Report;
import org.keymix.report.document.DocumentWriter;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.Population;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.Recovery;
import org.keymix.simulation.Shard;
import org.keymix.simulation.Size;
import org.keymix.simulation.power.PowerAnalysis;
import org.keymix.simulation.power.PowerCsvWriter;
import org.keymix.simulation.power.ShardMerger;
import org.keymix.study.Inspection;
import org.keymix.study.Option;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.SideBySide;
import org.keymix.study.StudyFile;
import org.keymix.study.workflow.CompletedStudy;
import org.keymix.study.workflow.StudyComparator;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.table.CsvOutput;
import org.keymix.table.Table;
import org.keymix.writing.Corpus;
import org.keymix.writing.TextDetail;

/**
 * The Java API for keymix's commands. Invalid input throws {@link org.keymix.run.InputException},
 * and a run that its monitor cancels throws {@link java.util.concurrent.CancellationException}. In
 * both cases, no earlier output is changed. A failure after the leading model is sampled throws
 * {@link org.keymix.study.PartialResultsException}, which has the finished results.
 *
 * <pre>{@code
 * Settings settings = Settings.of(Path.of("intervals.csv")).set("by", "language");
 * Results results = Keymix.analyse(settings, Path.of("out"), Monitor.SILENT);
 * }</pre>
 */
public final class Keymix {
  private static final String[] REPORT_PATHS = {
    DocumentWriter.HTML_FILE,
    DocumentWriter.WORD_FILE,
    DocumentWriter.MANUSCRIPT_WORD_FILE,
    DocumentWriter.MANUSCRIPT_LATEX_FILE,
    "figures/",
    "tables/"
  };

  private Keymix() {}

  /** Fits and compares the models, and writes nothing. */
  public static Results analyse(Settings settings) {
    return CompletedStudy.runStudy(settings, RunMode.ANALYSE, Optional.empty(), Monitor.SILENT)
        .requireAllResults();
  }

  /** Fits and compares the models, and writes the CSV files, the study file and the report. */
  public static Results analyse(Settings settings, Path outputDirectory, Monitor monitor) {
    CompletedStudy.checkOutputDirectory(outputDirectory, settings, REPORT_PATHS);
    return writeStudy(
        CompletedStudy.runStudy(settings, RunMode.ANALYSE, Optional.of(outputDirectory), monitor),
        outputDirectory,
        monitor);
  }

  /** Fits one model, and writes nothing. */
  public static Results fit(Settings settings) {
    return CompletedStudy.runStudy(settings, RunMode.FIT, Optional.empty(), Monitor.SILENT)
        .requireAllResults();
  }

  /** Fits one model, and writes its CSV files and the study file. */
  public static Results fit(Settings settings, Path outputDirectory, Monitor monitor) {
    CompletedStudy.checkOutputDirectory(outputDirectory, settings);
    return writeStudy(
        CompletedStudy.runStudy(settings, RunMode.FIT, Optional.of(outputDirectory), monitor),
        outputDirectory,
        monitor);
  }

  /**
   * Regenerates the files of {@code resultsDirectory} without sampling. {@code outputDirectory} may
   * be the same directory.
   *
   * @param additionalSettings further contrasts, the order in which to show levels, and the type of
   *     Bayes factor to report
   */
  public static Results report(
      Path resultsDirectory, Settings additionalSettings, Path outputDirectory, Monitor monitor) {
    return writeStudy(
        CompletedStudy.loadStored(resultsDirectory, additionalSettings), outputDirectory, monitor);
  }

  /** Simulates a study as raw logs in the subdirectory {@code input}, and analyses it. */
  public static Results demo(Demo demo, Settings settings, Path outputDirectory, Monitor monitor) {
    CompletedStudy.checkOutputDirectory(outputDirectory, settings, REPORT_PATHS);
    Path inputDirectory = outputDirectory.resolve("input");
    monitor.progress("Simulating the logs", 0);
    AtomicOutput.forDirectory(inputDirectory, List.of())
        .writeDirectory(directory -> demo.writeInputFiles(directory, settings.get(Option.SEED)));
    return analyse(
        settings.withInputs(List.of(inputDirectory.resolve(StudyFile.FILE_NAME))),
        outputDirectory,
        monitor);
  }

  /** Returns the labelled intervals of raw logs, with their final texts, and writes nothing. */
  public static Corpus transitions(Settings settings) {
    return TransitionExporter.readCorpus(settings, TextDetail.CONTEXT, Monitor.SILENT);
  }

  /**
   * Writes the labelled intervals of raw logs to a CSV file.
   *
   * @param textDirectory a directory for the final texts, which are never masked
   * @param maskText whether to replace every letter by x and every digit by 0 in {@code outputFile}
   */
  public static Corpus transitions(
      Settings settings,
      Path outputFile,
      Optional<Path> textDirectory,
      boolean maskText,
      Monitor monitor) {
    return TransitionExporter.exportTransitions(
        settings,
        outputFile,
        textDirectory,
        Optional.empty(),
        maskText,
        /* retainsRows= */ true,
        monitor);
  }

  /**
   * Writes an offline HTML page for each session of the logs, and an index if there are several.
   * The pages contain the final texts.
   *
   * @param resultsDirectory a finished analysis, whose estimates are shown beside each writer's
   */
  public static Inspection inspect(
      Settings settings, Optional<Path> resultsDirectory, Path outputDirectory, Monitor monitor) {
    return SessionInspector.writePages(settings, resultsDirectory, outputDirectory, monitor);
  }

  /** Compares the completed analyses that are the inputs of {@code settings}. */
  public static SideBySide compare(Settings settings, Path outputDirectory, Monitor monitor) {
    Workers workers = settings.createWorkers();
    SideBySide comparison = StudyComparator.compareStudies(settings.inputs(), workers);
    monitor.progress("Writing the comparison", 0.3);
    AtomicOutput.forDirectory(outputDirectory, settings.inputs())
        .writeDirectory(directory -> {
          StudyComparator.writeComparison(comparison, directory);
          Report.writeComparisonReport(comparison, directory, workers, monitor.between(0.3, 1));
          monitor.check();
        });
    return comparison;
  }

  /** Writes a new, untrimmed table from a population, and returns it. */
  public static Table simulate(Population population, Size size, long seed, Path outputFile) {
    Table table = population.simulate(size, seed);
    AtomicOutput.writeFile(
        outputFile, population.inputs(), file -> CsvOutput.writeTable(table, file));
    return table;
  }

  /** Simulates from a mixture and from a unimodal process, and fits both models to both. */
  public static Recovery recovery(
      int rowCount, Settings settings, Path outputDirectory, Monitor monitor) {
    AtomicOutput output = Recovery.prepareOutput(outputDirectory);
    Recovery recovery = Recovery.of(rowCount, settings, monitor);
    output.writeDirectory(directory -> {
      recovery.write(directory);
      RecoveryReport.writeReport(recovery, directory, settings.createWorkers());
      monitor.check();
    });
    return recovery;
  }

  /**
   * Simulates and analyses replicate studies. Each replicate is checkpointed in {@code
   * outputDirectory} on completion, so the same call resumes a cancelled or killed run.
   */
  public static PowerResults power(
      Population population,
      PowerPlan plan,
      Settings settings,
      Path outputDirectory,
      Monitor monitor) {
    AtomicOutput output = PowerCsvWriter.prepareOutput(outputDirectory, population.inputs());
    return writePowerResults(
        new PowerAnalysis(population, settings).runPlan(plan, outputDirectory, monitor),
        output,
        settings);
  }

  /** Runs or resumes one shard of a power analysis, and returns its file. */
  public static Path power(
      Population population,
      PowerPlan plan,
      Shard shard,
      Settings settings,
      Path outputDirectory,
      Monitor monitor) {
    PowerCsvWriter.prepareOutput(outputDirectory, population.inputs());
    return new PowerAnalysis(population, settings).runShard(plan, shard, outputDirectory, monitor);
  }

  /**
   * Merges and writes the results of completed shards, whose directories or files are the inputs of
   * {@code settings}.
   */
  public static PowerResults merge(Settings settings, Path outputDirectory) {
    return writePowerResults(
        ShardMerger.mergeShards(settings.inputs()),
        PowerCsvWriter.prepareOutput(outputDirectory, List.of()),
        settings);
  }

  private static PowerResults writePowerResults(
      PowerResults results, AtomicOutput output, Settings settings) {
    output.writeDirectory(directory -> {
      PowerCsvWriter.writeResults(results, directory);
      PowerReport.writeReport(results, directory, settings.createWorkers());
    });
    return results;
  }

  private static Results writeStudy(CompletedStudy study, Path outputDirectory, Monitor monitor) {
    study.writeOutput(
        outputDirectory,
        study.getResults().complete() ? Report::writeReport : CompletedStudy.ExtraOutputWriter.NONE,
        monitor);
    return study.getResults();
  }
}
