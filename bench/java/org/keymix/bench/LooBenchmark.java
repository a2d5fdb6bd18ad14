package org.keymix.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.design.Model;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.posterior.predictive.ModelComparator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.Population;
import org.keymix.simulation.Size;
import org.keymix.table.ColumnNames;
import org.keymix.table.Table;

/**
 * Times PSIS-LOO of a mixture against R's loo with r_eff, on the same 4,000 draws and one core
 * each. The keymix time includes computing the log-likelihood, which R receives as input. Run from
 * the repository root. Arguments: the path of an Rscript that has loo, and optionally the row count
 * (default 20,000).
 */
public final class LooBenchmark {
  private LooBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int rowCount = args.length > 1 ? Integer.parseInt(args[1]) : 20_000;
    Path valuesFile =
        Files.writeString(
            Files.createTempFile("keymix-values", ".csv"), PowerBenchmark.PARAMETER_VALUES_CSV);
    Table data =
        Population.ofValues(valuesFile, PowerBenchmark.MODEL_SETTINGS, List.of())
            .simulate(new Size(Math.max(2, rowCount / 500), 125), 1);
    Files.delete(valuesFile);
    Model model =
        Model.compileModel(
            ModelSpec.of(Preset.MIXTURE, List.of("language", ColumnNames.LOCATION)), data);
    PosteriorFit fit =
        PosteriorFit.samplePosterior(
            model, new SamplerSettings(4, 1000, 1), new Workers(2), Monitor.SILENT);

    double startCpuSeconds = PowerBenchmark.getThreadCpuSeconds();
    Comparison keymixResult =
        ModelComparator.compareModels(
                List.of(PsisLoo.of(fit, Workers.SERIAL, Monitor.SILENT)), Workers.SERIAL)
            .getFirst();
    double seconds = PowerBenchmark.getThreadCpuSeconds() - startCpuSeconds;
    System.out.printf(
        "keymix: %.2f s of CPU for %d rows; elpd %.3f, SE %.3f, p_loo %.3f%n",
        seconds, data.rows(), keymixResult.elpd(), keymixResult.se(), keymixResult.pLoo());

    Process rProcess =
        new ProcessBuilder(
                args.length > 0 ? args[0] : "Rscript",
                "validation/r/time_loo.R",
                "" + fit.getDraws().getEffectDrawCount(),
                "" + data.rows())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    try (OutputStream out = new BufferedOutputStream(rProcess.getOutputStream())) {
      writeLogLikelihoods(fit, out);
    }
    List<String> outputFields =
        List.of(new String(rProcess.getInputStream().readAllBytes(), UTF_8).strip().split(" "));
    if (rProcess.waitFor() != 0) {
      throw new IOException("Rscript exited with status " + rProcess.exitValue());
    }
    double rSeconds = Double.parseDouble(outputFields.getFirst());
    System.out.printf(
        "R:      %.2f s of CPU; elpd %s, SE %s, p_loo %s%n",
        rSeconds, outputFields.get(1), outputFields.get(2), outputFields.get(3));
    System.out.printf("%.0f times as fast%n", rSeconds / seconds);
  }

  private static void writeLogLikelihoods(PosteriorFit fit, OutputStream out) throws IOException {
    Model model = fit.getModel();
    double[][] eta =
        new double[model.getFamily().getQuantityNames().size()]
            [fit.getDraws().getEffectDrawCount()];
    double[] logLikelihoods = new double[fit.getDraws().getEffectDrawCount()];
    ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * logLikelihoods.length);
    for (int row = 0; row < model.getData().rows(); row++) {
      fit.getDraws().computeGroupPredictors(model.getGroups().getGroupIndex(row), eta);
      model
          .getFamily()
          .createPointwiseDensity(eta, 1)
          .computeLogDensities(model.getData().numeric(ColumnNames.IKI).get(row), logLikelihoods);
      bytes.asDoubleBuffer().put(logLikelihoods);
      out.write(bytes.array());
    }
  }
}
