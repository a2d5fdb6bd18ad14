package org.keymix.cli;

import org.keymix.Keymix;
import org.keymix.simulation.Population;
import org.keymix.simulation.Size;
import org.keymix.study.Option;
import org.keymix.table.Table;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix simulate}: simulates a table from a fit or from specified parameter values. */
final class SimulateCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addOutputOption(spec, "FILE.csv", true, "The table to write.");
    CommandSpecs.addOption(
        spec,
        "--participants",
        "N",
        Integer.class,
        "The number of participants (default with --from: the fit's).");
    CommandSpecs.addOption(
        spec,
        "--rows",
        "N",
        Integer.class,
        "Rows per participant and cell (default: the fit's or the file's).");
    PopulationOptions.addOptions(spec);
    CommandSpecs.addSettingOptions(spec, Option.SEED);
    CommandSpecs.setExamples(
        spec,
        "keymix simulate --from results --participants 60 --out new.csv",
        "keymix simulate --values values.csv --by language --participants 30 --out new.csv");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    Population population = PopulationOptions.loadPopulation(invocation);
    int participantCount =
        invocation
            .findOptionValue("--participants", Integer.class)
            .orElseGet(() -> PopulationOptions.getDefaultParticipantCount(invocation, population));
    Size size =
        new Size(
            participantCount, invocation.findOptionValue("--rows", Integer.class).orElse(null));
    Table table =
        Keymix.simulate(
            population,
            size,
            invocation.buildSettings().get(Option.SEED),
            invocation.getOutputPath());
    invocation.printLine("Wrote " + table.rows() + " rows to " + invocation.getOutputPath() + ".");
    return Main.EXIT_SUCCESS;
  }
}
