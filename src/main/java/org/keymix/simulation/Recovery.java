package org.keymix.simulation;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.io.AtomicOutput;
import org.keymix.io.InputFile;
import org.keymix.model.design.Model;
import org.keymix.posterior.Comparison;
import org.keymix.posterior.Convergence;
import org.keymix.posterior.ParameterEstimate;
import org.keymix.posterior.PredictiveCheck;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.PosteriorSummariser;
import org.keymix.posterior.predictive.ModelComparator;
import org.keymix.posterior.predictive.PredictiveSimulator;
import org.keymix.posterior.predictive.PsisLoo;
import org.keymix.run.Monitor;
import org.keymix.run.Monitors;
import org.keymix.run.Seeds;
import org.keymix.run.Workers;
import org.keymix.study.Option;
import org.keymix.study.Settings;
import org.keymix.table.CsvOutput;
import org.keymix.table.Table;

/**
 * A model recovery check: data from a mixture and from a unimodal process are each fitted with both
 * models. The mixture should be preferred only for the data with two components.
 *
 * @param rows the row count in each of the two conditions
 * @param dataSets the bimodal data set, then the unimodal one
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record Recovery(int rows, long seed, List<DataSet> dataSets) {
  /**
   * The default number of intervals in each of the two conditions.
   *
   * @hidden
   */
  public static final int DEFAULT_ROWS = 1000;

  private static final String RECOVERY_FILE = "recovery.csv";

  // The published values. The thetas are the logits of .10 and .40.
  private static final String BIMODAL_VALUES =
      """
      parameter,level,value
      beta,,5
      delta,,1
      theta,1,-2.1972245773362196
      theta,2,-0.4054651081081644
      sigma,,0.25
      sigma_hesitant,,0.5
      """;
  private static final String UNIMODAL_VALUES =
      """
      parameter,level,value
      beta,1,5
      beta,2,6
      sigma,1,0.25
      sigma,2,0.5
      """;

  /**
   * One simulated data set.
   *
   * @param model the generating model, whose parameter values are {@code truth}
   * @param fits the mixture, then the unimodal model
   */
  public record DataSet(
      String name,
      String model,
      List<Scenario.Value> truth,
      Table data,
      List<Fitted> fits,
      List<Comparison> comparison) {

    /** The true value of a fit's parameter; NaN if the data came from the other model. */
    public double truth(Fitted fit, ParameterEstimate parameter) {
      return truth.stream()
          .filter(value -> fit.model().equals(model))
          .filter(v ->
              v.parameter().equals(parameter.parameter()) && v.level().equals(parameter.level()))
          .mapToDouble(Scenario.Value::value)
          .findFirst()
          .orElse(Double.NaN);
    }

    public Comparison comparison(Fitted fit) {
      return comparison.stream()
          .filter(c -> c.model().equals(fit.model()))
          .findFirst()
          .orElseThrow();
    }
  }

  /** One model fitted to one data set. */
  public record Fitted(
      String model,
      Convergence convergence,
      List<ParameterEstimate> parameters,
      PredictiveCheck predictive) {}

  /**
   * Runs the check, with the settings' seed, chains, draws and threads.
   *
   * @hidden
   */
  public static Recovery of(int rows, Settings settings, Monitor monitor) {
    Settings baseSettings = Settings.of().set("by", "condition");
    List<Population> populations =
        List.of(
            PopulationFileLoader.loadWithoutParticipants(
                InputFile.of("bimodal.csv", BIMODAL_VALUES),
                baseSettings
                    .set("model", "mixture")
                    .set("formula", "iki ~ 1", "delta ~ 1", "sigma ~ 1")),
            PopulationFileLoader.loadWithoutParticipants(
                InputFile.of("unimodal.csv", UNIMODAL_VALUES),
                baseSettings.set("model", "lognormal-unequal")));
    List<String> names = List.of("bimodal", "unimodal");
    Workers workers = settings.createWorkers();
    long seed = settings.get(Option.SEED);
    List<DataSet> dataSets = new ArrayList<>();
    for (Population population : populations) {
      String name = names.get(dataSets.size());
      monitor.progress("Fitting both models to the " + name + " data", 0.4 * dataSets.size());
      Table data = population.simulate(new Size(1, rows), Seeds.deriveSeed(seed, name, 0));
      List<Fitted> fits = new ArrayList<>();
      List<PsisLoo> loos = new ArrayList<>();
      for (Population candidate : populations) {
        Model model = Model.compileModel(candidate.getModel().getSpec(), data);
        PosteriorFit fit =
            PosteriorFit.samplePosterior(
                model, settings.getSampling(), workers, Monitors.withoutProgress(monitor));
        loos.add(PsisLoo.of(fit, workers, monitor));
        fits.add(
            new Fitted(
                model.getSpec().name(),
                fit.getConvergence(),
                PosteriorSummariser.summariseParameters(fit),
                PredictiveSimulator.simulateCheck(fit, seed, workers)));
      }
      String model = population.getModel().getSpec().name();
      dataSets.add(
          new DataSet(
              name,
              model,
              population.getTrueValues(),
              data,
              fits,
              ModelComparator.compareModels(loos, Workers.SERIAL)));
    }
    return new Recovery(rows, seed, dataSets);
  }

  /**
   * Validates {@code directory} as the output directory of a recovery check.
   *
   * @hidden
   */
  public static AtomicOutput prepareOutput(Path directory) {
    return SimulationOutputGuard.prepareOutput(directory, List.of())
        .requireWritable(RECOVERY_FILE, "report.html");
  }

  public boolean converged() {
    return dataSets.stream()
        .flatMap(p -> p.fits().stream())
        .allMatch(fit -> fit.convergence().converged());
  }

  /** Writes recovery.csv, comparison.csv and the two data sets. */
  public void write(Path directory) throws IOException {
    List<String> estimateColumns =
        List.of("data,model,parameter,level,truth,mean,lower,upper,converged".split(","));
    List<String> comparisonColumns =
        List.of("data,model,elpd,se,elpd_diff,se_diff,p_loo,high_k,converged".split(","));
    try (CsvOutput estimateCsv =
            CsvOutput.openFile(directory.resolve(RECOVERY_FILE), estimateColumns);
        CsvOutput comparisonCsv =
            CsvOutput.openFile(directory.resolve("comparison.csv"), comparisonColumns)) {
      for (DataSet dataSet : dataSets) {
        CsvOutput.writeTable(dataSet.data(), directory.resolve(dataSet.name() + ".csv"));
        for (Fitted fit : dataSet.fits()) {
          String converged = String.valueOf(fit.convergence().converged());
          for (ParameterEstimate p : fit.parameters()) {
            estimateCsv
                .addText(dataSet.name())
                .addText(fit.model())
                .addText(p.parameter())
                .addText(p.level());
            estimateCsv.addNumber(dataSet.truth(fit, p)).addNumber(p.estimate().mean());
            estimateCsv
                .addNumber(p.estimate().lower())
                .addNumber(p.estimate().upper())
                .addText(converged)
                .endRow();
          }
          Comparison c = dataSet.comparison(fit);
          comparisonCsv
              .addText(dataSet.name())
              .addText(c.model())
              .addNumber(c.elpd())
              .addNumber(c.se());
          comparisonCsv
              .addNumber(c.elpdDiff())
              .addNumber(c.seDiff())
              .addNumber(c.pLoo())
              .addNumber(c.highK());
          comparisonCsv.addText(converged).endRow();
        }
      }
    }
  }
}
