package org.keymix.bench;

import static org.keymix.bench.Workload.WORKERS;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.keymix.DefaultInputOptions;
import org.keymix.Keymix;
import org.keymix.io.InputFile;
import org.keymix.model.Preset;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.posterior.contrast.ContrastEstimator;
import org.keymix.posterior.contrast.EffectDraws;
import org.keymix.posterior.mcmc.ChainDiagnostics;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.predictive.ComponentDensityEstimator;
import org.keymix.posterior.predictive.HesitationClassifier;
import org.keymix.posterior.predictive.PredictiveSimulator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.report.Report;
import org.keymix.run.Monitor;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.table.CsvOutput;
import org.keymix.table.Table;
import org.keymix.table.WorkbookFixtures;
import org.keymix.writing.SyntheticLogs;
import org.keymix.writing.corpus.CorpusReader;

/**
 * Times every stage through the library, and every command as a separate process, on a small and a
 * large synthetic study. Prints a Markdown table.
 *
 * <p>The arguments are name prefixes of the cases to run, such as {@code read}; the default is all
 * cases. {@code -Dseed=N} sets the data seed, and {@code -Dparticipants=N} the participant count of
 * the large study. Commands run with this JVM's executable and options, or through {@code
 * -Dlauncher=./keymix}.
 */
public final class StageBenchmark {
  /** Runs the untimed setup, and returns the task to time. */
  private interface BenchmarkCase {
    Callable<?> prepareTask(Workload workload) throws IOException, InterruptedException;
  }

  private static final String COMMAND_PREFIX = "command-";

  private final Map<String, BenchmarkCase> cases = new LinkedHashMap<>();

  private StageBenchmark() {
    addInputCases();
    addModelCases();
    addSummaryCases();
    addCommandCases();
  }

  public static void main(String[] args) throws Exception {
    Map<String, BenchmarkCase> cases = new StageBenchmark().cases;
    for (String name : args) {
      if (cases.keySet().stream().noneMatch(caseName -> caseName.startsWith(name))) {
        throw new IllegalArgumentException("no case " + name + " among " + cases.keySet());
      }
    }
    cases.keySet().removeIf(name -> args.length > 0 && Stream.of(args).noneMatch(name::startsWith));
    Path tempDirectory = Files.createTempDirectory("keymix-bench");
    try {
      long seed = Long.getLong("seed", 7341);
      Workload small = new Workload(14, 450, seed, tempDirectory);
      Workload large =
          new Workload(Integer.getInteger("participants", 70), 1800, seed + 1, tempDirectory);
      System.out.printf("| Case | %s | %s | CPU time, large study |%n", small, large);
      System.out.println("|---|---|---|---|");
      for (Map.Entry<String, BenchmarkCase> entry : cases.entrySet()) {
        boolean isSubprocess = entry.getKey().startsWith(COMMAND_PREFIX);
        Callable<?> smallTask = entry.getValue().prepareTask(small);
        if (!isSubprocess) {
          smallTask.call();
        }
        double[] smallTimes = measureTime(smallTask);
        double[] largeTimes = measureTime(entry.getValue().prepareTask(large));
        System.out.printf(
            "| %s | %s | %s | %s |%n",
            entry.getKey(),
            formatSeconds(smallTimes[0]),
            formatSeconds(largeTimes[0]),
            isSubprocess ? "" : formatSeconds(largeTimes[1]));
      }
    } finally {
      try (Stream<Path> files = Files.walk(tempDirectory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static String formatSeconds(double seconds) {
    return String.format(Locale.ROOT, seconds < 1 ? "%.3f s" : "%.1f s", seconds);
  }

  /** Returns the wall-clock seconds and the process CPU seconds of {@code task}. */
  private static double[] measureTime(Callable<?> task) throws Exception {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    long startCpuNanos = system.getProcessCpuTime();
    long startNanos = System.nanoTime();
    task.call();
    return new double[] {
      (System.nanoTime() - startNanos) / 1e9, (system.getProcessCpuTime() - startCpuNanos) / 1e9
    };
  }

  private void addInputCases() {
    for (boolean fractionalIkis : List.of(false, true)) {
      String suffix = fractionalIkis ? "-fractions" : "";
      cases.put(
          "read-csv" + suffix,
          workload -> {
            Path file = workload.getOrWriteTable(fractionalIkis);
            return () -> Workload.readTable(InputFile.of(file));
          });
      cases.put(
          "write-csv" + suffix,
          workload -> {
            Table table =
                Workload.readTable(InputFile.of(workload.getOrWriteTable(fractionalIkis)));
            return () -> {
              CsvOutput.writeTable(table, workload.directory.resolve("written.csv"), WORKERS);
              return table;
            };
          });
    }
    cases.put(
        "read-xlsx",
        workload -> {
          byte[] workbook =
              WorkbookFixtures.of("data", workload.generateCsv(false).replace(',', '|'));
          return () -> Workload.readTable(InputFile.of("intervals.xlsx", workbook));
        });
    for (String format : SyntheticLogs.getFormatNames()) {
      cases.put(
          "read-" + format,
          workload -> {
            List<InputFile> logs =
                SyntheticLogs.generateLogs(
                    format, workload.participantCount, workload.rowsPerParticipant, workload.seed);
            return () ->
                CorpusReader.readLogs(
                        logs, DefaultInputOptions.createLogOptions(), WORKERS, Monitor.SILENT)
                    .transitions()
                    .numeric("iki");
          });
    }
    cases.put(
        "reduce",
        workload -> {
          Table table = Workload.readTable(InputFile.of(workload.getOrWriteTable(false)));
          return () -> Workload.reduceTable(table);
        });
  }

  private void addModelCases() {
    for (Preset preset : Preset.values()) {
      addFitCase(preset.label(), false, "model", preset.label());
    }
    addFitCase("fractions", true, "model", PresetCatalog.DEFAULT_PRESET.label());
    addFitCase("slopes", false, "formula", "iki ~ task * location + (location | participant)");
    addFitCase("covariate", false, "covariate", "length");
    addFitCase("crossed", false, "formula", "iki ~ cell + (1 | participant) + (1 | bigram)");
  }

  /**
   * Adds a case that times a complete library fit with 4 chains of 250 draws, by default of the
   * default model.
   */
  private void addFitCase(String name, boolean fractionalIkis, String option, String value) {
    cases.put(
        "fit-" + name,
        workload -> {
          Settings settings =
              Settings.of(workload.getOrWriteTable(fractionalIkis))
                  .set("by", "task")
                  .set("draws", "250");
          return () -> Keymix.fit(settings.set(option, value));
        });
  }

  private void addSummaryCases() {
    addSummaryCase(
        "diagnostics",
        false,
        fit ->
            WORKERS.mapIndices(
                fit.getModel().getParameters().size(),
                i ->
                    ChainDiagnostics.computeDiagnostics(
                        fit.getDraws().getParameterDraws(i), fit.getChainCount())));
    addSummaryCase(
        "bayes-factors",
        false,
        fit ->
            ContrastEstimator.estimateContrasts(
                EffectDraws.of(fit), PresetCatalog.DEFAULT_PRESET, List.of(), WORKERS));
    addSummaryCase(
        "participants", false, fit -> PosteriorSummariser.summariseParticipants(fit, WORKERS));
    for (boolean fractionalIkis : List.of(false, true)) {
      addSummaryCase(
          "components",
          fractionalIkis,
          fit -> ComponentDensityEstimator.estimateComponents(fit, WORKERS));
      addSummaryCase("loo", fractionalIkis, fit -> PsisLoo.of(fit, WORKERS, Monitor.SILENT));
      addSummaryCase(
          "predictive", fractionalIkis, fit -> PredictiveSimulator.simulateCheck(fit, 1, WORKERS));
      addSummaryCase(
          "hesitations",
          fractionalIkis,
          fit -> HesitationClassifier.of(fit, WORKERS, Monitor.SILENT));
    }
  }

  private void addSummaryCase(String name, boolean fractionalIkis, Function<PosteriorFit, ?> task) {
    cases.put(
        name + (fractionalIkis ? "-fractions" : ""),
        workload -> {
          PosteriorFit fit = workload.getOrFitDefaultModel(fractionalIkis);
          return () -> task.apply(fit);
        });
  }

  private void addCommandCases() {
    addCommandCase("help", "--help");
    addCommandCase("transitions", "transitions RAW/logs --design RAW/design.csv --out OUT.csv");
    addCommandCase("fit", "fit TABLE --by task --out OUT");
    cases.put(
        COMMAND_PREFIX + "analyse",
        workload -> {
          workload.getOrWriteLogs();
          return () -> getOrRunAnalysis(workload);
        });
    cases.put(
        "figures-and-word",
        workload -> {
          Results results = Storage.read(getOrRunAnalysis(workload));
          return () -> {
            Report.writeReport(
                results, workload.directory.resolve("figures"), WORKERS, Monitor.SILENT);
            return results;
          };
        });
    addCommandCase("report", "report ANALYSIS --out OUT");
    addCommandCase("compare", "compare ANALYSIS COPY --out OUT");
    addCommandCase(
        "simulate", "simulate --from ANALYSIS --participants PARTICIPANTS --out OUT.csv");
    addCommandCase(
        "power",
        "power --from ANALYSIS --participants PARTICIPANTS --rows 30 --replicates 8 --out OUT");
    addCommandCase("recovery", "recovery --rows ROWS --out OUT");
  }

  private void addCommandCase(String name, String commandLine) {
    cases.put(
        COMMAND_PREFIX + name,
        workload -> {
          List<String> args = new ArrayList<>();
          for (String token : commandLine.split(" ", -1)) {
            args.add(
                switch (token) {
                  case "RAW/logs", "RAW/design.csv" ->
                      workload.getOrWriteLogs() + token.substring(3);
                  case "OUT", "OUT.csv" -> workload.directory.resolve(name) + token.substring(3);
                  case "TABLE" -> workload.getOrWriteTable(false).toString();
                  case "ANALYSIS" -> getOrRunAnalysis(workload).toString();
                  case "COPY" -> copyAnalysis(workload).toString();
                  case "PARTICIPANTS" -> "" + workload.participantCount;
                  case "ROWS" -> "" + workload.participantCount * workload.rowsPerParticipant;
                  default -> token;
                });
          }
          return () -> runCommandProcess(workload, args.toArray(String[]::new));
        });
  }

  /** Returns the output directory of a full analysis of the raw logs, which runs on first use. */
  private static Path getOrRunAnalysis(Workload workload) throws IOException, InterruptedException {
    Path outputDirectory = workload.directory.resolve("analysed");
    if (!Files.exists(outputDirectory)) {
      String design = workload.getOrWriteLogs().resolve("design.csv").toString();
      String logs = workload.getOrWriteLogs().resolve("logs").toString();
      runCommandProcess(
          workload,
          "analyse",
          logs,
          "--design",
          design,
          "--by",
          "group",
          "--out",
          outputDirectory.toString());
    }
    return outputDirectory;
  }

  private static Path copyAnalysis(Workload workload) throws IOException, InterruptedException {
    Path outputDirectory = workload.directory.resolve("copy");
    Keymix.report(getOrRunAnalysis(workload), Settings.of(), outputDirectory, Monitor.SILENT);
    return outputDirectory;
  }

  private static int runCommandProcess(Workload workload, String... args)
      throws IOException, InterruptedException {
    List<String> commandLine = new ArrayList<>();
    if (System.getProperty("launcher") != null) {
      commandLine.add(System.getProperty("launcher"));
    } else {
      commandLine.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      commandLine.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
      commandLine.addAll(
          List.of("-cp", System.getProperty("java.class.path"), "org.keymix.cli.Main"));
    }
    commandLine.addAll(Arrays.asList(args));
    Path output = workload.directory.resolve("output.txt");
    ProcessBuilder process = new ProcessBuilder(commandLine).redirectErrorStream(true);
    int status = process.redirectOutput(output.toFile()).start().waitFor();
    // Status 3 is a finished run in which some model has not converged.
    if (status != 0 && status != 3) {
      throw new IOException(String.join(" ", args) + ": " + Files.readString(output));
    }
    return status;
  }
}
