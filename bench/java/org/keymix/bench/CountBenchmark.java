package org.keymix.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.keymix.io.InputFile;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.table.CsvOutput;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.RequiredColumns;

/**
 * The keymix part of {@code bench/run counts}, which compares these timings with Stan's.
 *
 * <p>Arguments: MODEL TABLE DRAWS SEEDS DIR. After JVM warm-up, fits the model with each seed,
 * prints the elapsed seconds, and writes the posterior to DIR/seed-N.csv.
 */
public final class CountBenchmark {
  private static final int WARMUP_FIT_COUNT = 20;
  private static final List<String> FACTORS = List.of("language", "location");

  private CountBenchmark() {}

  public static void main(String[] args) throws IOException {
    Preset preset = Preset.named(args[0]);
    RequiredColumns requiredColumns =
        new RequiredColumns(Map.of(), FACTORS, List.of("edits", "total"), false);
    Table table =
        Dataset.readTables(List.of(InputFile.of(Path.of(args[1]))), requiredColumns).table();
    int drawCount = Integer.parseInt(args[2]);
    int seedCount = Integer.parseInt(args[3]);
    String response = preset == Preset.BINOMIAL ? "edits | trials(total)" : "total";
    ModelSpec spec =
        ModelSpec.of(preset, FACTORS)
            .withFormulas(List.of(response + " ~ language * location + (language | participant)"));
    Workers workers = new Workers(Runtime.getRuntime().availableProcessors());

    for (int seed = 1 - WARMUP_FIT_COUNT; seed <= seedCount; seed++) {
      long startNanos = System.nanoTime();
      PosteriorFit fit =
          PosteriorFit.samplePosterior(
              Model.compileModel(spec, table),
              new SamplerSettings(4, drawCount, seed),
              workers,
              Monitor.SILENT);
      List<ParameterEstimate> posterior = PosteriorSummariser.summariseParameters(fit);
      double seconds = (System.nanoTime() - startNanos) / 1e9;
      if (seed > 0) {
        System.out.println(seconds);
        writePosterior(posterior, Path.of(args[4], "seed-" + seed + ".csv"));
      }
    }
  }

  private static void writePosterior(List<ParameterEstimate> posterior, Path file)
      throws IOException {
    try (CsvOutput csv =
        CsvOutput.openFile(file, List.of("parameter", "level", "mean", "rhat", "ess_bulk"))) {
      for (ParameterEstimate row : posterior) {
        csv.addText(row.parameter()).addText(row.level()).addNumber(row.estimate().mean());
        csv.addNumber(row.diagnostics().rhat()).addNumber(row.diagnostics().essBulk()).endRow();
      }
    }
  }
}
