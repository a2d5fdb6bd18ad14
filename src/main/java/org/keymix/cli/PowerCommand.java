package org.keymix.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.keymix.Keymix;
import org.keymix.report.PowerReport;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.DocumentWriter;
import org.keymix.run.InputException;
import org.keymix.simulation.Criterion;
import org.keymix.simulation.Population;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.PowerResults;
import org.keymix.simulation.Shard;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix power}: simulation-based power analysis, in one run or in shards. */
final class PowerCommand implements Command {
  private static final List<String> OPTIONS_ALLOWED_WITH_MERGE =
      List.of("--merge", "--out", "--threads");

  private final List<String> optionNames = new ArrayList<>();

  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(
        spec,
        "SHARDS",
        "0..*",
        "With --merge: the directories or files of the shards (default: --out).");
    CommandSpecs.addOutputOption(
        spec, "DIR", true, "The output directory. Run the same command again to resume.");
    CommandSpecs.addOption(
        spec,
        "--participants",
        "N,N",
        String.class,
        "The participant counts to simulate (default with --from: the fit's).");
    CommandSpecs.addOption(
        spec,
        "--rows",
        "N,N",
        String.class,
        "The row counts per participant and cell to simulate (default: the fit's or the file's).");
    CommandSpecs.addOption(
        spec,
        "--replicates",
        "N",
        Integer.class,
        "Simulated studies per design. Default: " + PowerPlan.DEFAULT_REPLICATES + ".");
    CommandSpecs.addOption(
        spec,
        "--criterion",
        "NAME",
        String.class,
        "The success criterion of a study: excludes_zero (the default), bf10_3 or bf10_10 for an effect, bf01_3 or bf01_10 for none.");
    CommandSpecs.addOption(
        spec,
        "--target",
        "P",
        Double.class,
        "The target fraction of studies that meet the criterion. Default: "
            + PowerPlan.DEFAULT_TARGET
            + ".");
    CommandSpecs.addOption(
        spec, "--shard", "I/N", String.class, "Run only shard I of N, as one task of a job array.");
    CommandSpecs.addOption(
        spec, "--merge", "", boolean.class, "Merge finished shards, and write the results.");
    PopulationOptions.addOptions(spec);
    CommandSpecs.addSettingOptions(
        spec, Option.listWithTrait(Option.Trait.POWER).toArray(Option<?>[]::new));
    CommandSpecs.addSettingOptions(spec, Option.THREADS);
    spec.options().forEach(option -> optionNames.add(option.longestName()));
    CommandSpecs.setExamples(
        spec,
        "keymix power --from pilot --participants 20,40,80 --out power",
        "keymix power --values values.csv --by language --participants 30 --rows 50,200 --out power",
        "keymix power --from pilot --participants 20,40,80 --shard 3/8 --out power",
        "keymix power --merge --out power");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    if (invocation.hasOption("--merge")) {
      return mergeShards(invocation);
    }
    if (!invocation.getInputPaths().isEmpty()) {
      throw new InputException(
          "Unexpected argument '%s'. Pass a fit with --from, and join numbers with commas and no spaces, as in 20,40."
              .formatted(invocation.getInputPaths().getFirst()));
    }
    Population population = PopulationOptions.loadPopulation(invocation);
    List<Integer> participantCounts =
        PopulationOptions.parseIntegerList(invocation, "--participants");
    PowerPlan plan =
        new PowerPlan(
            PowerPlan.grid(
                participantCounts.isEmpty()
                    ? List.of(PopulationOptions.getDefaultParticipantCount(invocation, population))
                    : participantCounts,
                PopulationOptions.parseIntegerList(invocation, "--rows")),
            invocation
                .findOptionValue("--replicates", Integer.class)
                .orElse(PowerPlan.DEFAULT_REPLICATES),
            invocation
                .findOptionValue("--criterion", String.class)
                .map(Criterion::named)
                .orElse(Criterion.EXCLUDES_ZERO),
            invocation.findOptionValue("--target", Double.class).orElse(PowerPlan.DEFAULT_TARGET));
    try {
      if (invocation.hasOption("--shard")) {
        Shard shard =
            Shard.parse(invocation.findOptionValue("--shard", String.class).orElseThrow());
        Path shardFile =
            Keymix.power(
                population,
                plan,
                shard,
                invocation.buildSettings(),
                invocation.getOutputPath(),
                invocation.getMonitor());
        invocation.printLine(
            "Shard %s is finished, in %s. When all are, run: keymix power --merge --out %s"
                .formatted(shard, shardFile, invocation.getOutputPath()));
        return Main.EXIT_SUCCESS;
      }
      return printPowerSummary(
          invocation,
          Keymix.power(
              population,
              plan,
              invocation.buildSettings(),
              invocation.getOutputPath(),
              invocation.getMonitor()));
    } catch (CancellationException e) {
      invocation.printLine(
          "Cancelled. The finished replicates are saved: run the same command again to resume.");
      return Main.EXIT_CANCELLED;
    }
  }

  private int mergeShards(Invocation invocation) {
    for (String option : optionNames) {
      if (invocation.hasOption(option) && !OPTIONS_ALLOWED_WITH_MERGE.contains(option)) {
        throw new InputException(
            "--merge takes its settings from the shards. Omit " + option + ".");
      }
    }
    List<Path> shardPaths =
        invocation.getInputPaths().isEmpty()
            ? List.of(invocation.getOutputPath())
            : invocation.getInputPaths();
    return printPowerSummary(
        invocation,
        Keymix.merge(
            invocation.buildSettings().withInputs(shardPaths), invocation.getOutputPath()));
  }

  private static int printPowerSummary(Invocation invocation, PowerResults results) {
    PowerPlan plan = results.plan();
    invocation.printLine(
        "Target: %s in %s of studies (95%% Monte Carlo intervals in brackets)."
            .formatted(plan.criterion().words(), ApaFormat.PERCENT.formatValue(plan.target())));
    PowerReport.summariseResults(results).forEach(line -> invocation.printLine("  " + line));
    invocation.printLine(
        results.notConverged() == 0
            ? "Every fit converged."
            : "%s of %s fits did not converge, and count as inconclusive."
                .formatted(results.notConverged(), results.replicates().size()));
    invocation.printLine("Report: " + invocation.getOutputPath().resolve(DocumentWriter.HTML_FILE));
    return Main.EXIT_SUCCESS;
  }
}
