package org.keymix.simulation.power;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.keymix.io.AtomicOutput;
import org.keymix.posterior.BayesFactor;
import org.keymix.simulation.Criterion;
import org.keymix.simulation.Effect;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.PowerResults.Row;
import org.keymix.simulation.Rate;
import org.keymix.simulation.Replicate;
import org.keymix.simulation.Scenario;
import org.keymix.simulation.Scenario.Truth;
import org.keymix.simulation.SimulationOutputGuard;
import org.keymix.simulation.Size;
import org.keymix.study.export.ResultCsvWriter;
import org.keymix.table.CsvOutput;

/** Writes a power analysis as tidy CSV files. */
public final class PowerCsvWriter {
  private static final String POWER_FILE = "power.csv";
  private static final String TRUE_VALUES_FILE = "true-values.csv";
  private static final String EFFECT_COLUMNS = "parameter,contrast,within,";

  private PowerCsvWriter() {}

  /** Validates {@code directory} before the analysis starts, because a run can take hours. */
  public static AtomicOutput prepareOutput(Path directory, List<Path> inputs) {
    return SimulationOutputGuard.prepareOutput(directory, inputs)
        .requireWritable(POWER_FILE, TRUE_VALUES_FILE, "report.html");
  }

  public static void writeResults(PowerResults results, Path directory) throws IOException {
    writePowerTable(results, directory.resolve(POWER_FILE));
    writeSmallestDesigns(results, directory.resolve("smallest-designs.csv"));
    writeReplicates(results, directory.resolve("replicates.csv"));
    try (CsvOutput out = createCsv(directory.resolve(TRUE_VALUES_FILE), "parameter,level,value")) {
      for (Scenario.Value value : results.scenario().values()) {
        out.addText(value.parameter()).addText(value.level()).addNumber(value.value()).endRow();
      }
    }
  }

  private static void writePowerTable(PowerResults results, Path file) throws IOException {
    StringBuilder header =
        new StringBuilder(EFFECT_COLUMNS + "truth,participants,rows,replicates,not_converged");
    List<String> rates = new ArrayList<>();
    for (Criterion criterion : Criterion.values()) {
      rates.add(criterion.label());
    }
    rates.addAll(List.of("wrong_sign", "coverage", "bias"));
    rates.forEach(name -> header.append(',').append(name).append(',').append(name).append("_mcse"));
    try (CsvOutput out = createCsv(file, header + ",interval_width")) {
      for (Row row : results.rows()) {
        appendSize(
            appendEffect(out, row.truth().effect()).addNumber(row.truth().value()), row.size());
        out.addNumber(results.plan().replicates()).addNumber(row.inconclusive());
        row.rates().values().forEach(rate -> appendRate(out, rate));
        appendRate(appendRate(out, row.wrongSign()), row.coverage());
        out.addNumber(row.bias()).addNumber(row.biasMcse()).addNumber(row.width()).endRow();
      }
    }
  }

  private static void writeSmallestDesigns(PowerResults results, Path file) throws IOException {
    PowerPlan plan = results.plan();
    String header =
        EFFECT_COLUMNS
            + "truth,criterion,target,reached,participants,rows,power,power_mcse,not_converged";
    try (CsvOutput out = createCsv(file, header)) {
      for (Truth truth : results.scenario().truths()) {
        if (plan.criterion().isRightFor(truth.value())) {
          Optional<Row> smallest = results.smallest(truth);
          Row row = smallest.orElse(results.rows(truth).get(plan.sizes().size() - 1));
          appendEffect(out, truth.effect())
              .addNumber(truth.value())
              .addText(plan.criterion().label());
          appendSize(
              out.addNumber(plan.target()).addText(String.valueOf(smallest.isPresent())),
              row.size());
          appendRate(out, row.rate(plan.criterion())).addNumber(row.inconclusive()).endRow();
        }
      }
    }
  }

  private static void writeReplicates(PowerResults results, Path file) throws IOException {
    String header =
        "participants,rows,replicate,"
            + EFFECT_COLUMNS
            + "mean,lower,upper,bf10,bf10_bound,bf10_typical,bf10_typical_bound,converged,problem,seed";
    try (CsvOutput out = createCsv(file, header)) {
      for (Replicate replicate : results.replicates()) {
        for (Replicate.Outcome outcome : replicate.outcomes()) {
          appendEffect(
              appendSize(out, replicate.size()).addNumber(replicate.number()), outcome.effect());
          out.addNumber(outcome.estimate().mean()).addNumber(outcome.estimate().lower());
          out.addNumber(outcome.estimate().upper());
          for (BayesFactor bayesFactor : Arrays.asList(outcome.bf10(), outcome.bf10Typical())) {
            ResultCsvWriter.writeBayesFactor(out, bayesFactor);
            ResultCsvWriter.writeBoundFlag(out, bayesFactor);
          }
          out.addText(String.valueOf(replicate.converged()))
              .addText(replicate.problem())
              .addText(String.valueOf(replicate.seed()))
              .endRow();
        }
        if (replicate.outcomes().isEmpty()) {
          appendSize(out, replicate.size()).addNumber(replicate.number());
          for (int blank = 0; blank < 10; blank++) {
            out.addText("");
          }
          out.addText("false")
              .addText(replicate.problem())
              .addText(String.valueOf(replicate.seed()))
              .endRow();
        }
      }
    }
  }

  private static CsvOutput createCsv(Path file, String header) throws IOException {
    return CsvOutput.openFile(file, List.of(header.split(",")));
  }

  private static CsvOutput appendEffect(CsvOutput out, Effect effect) {
    return out.addText(effect.parameter()).addText(effect.contrast()).addText(effect.within());
  }

  private static CsvOutput appendSize(CsvOutput out, Size size) {
    Integer rows = size.rows();
    return out.addNumber(size.participants()).addNumber(rows == null ? Double.NaN : rows);
  }

  private static CsvOutput appendRate(CsvOutput out, Rate rate) {
    return out.addNumber(rate.share()).addNumber(rate.mcse());
  }
}
