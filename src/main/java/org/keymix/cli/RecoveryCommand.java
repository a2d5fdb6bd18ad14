package org.keymix.cli;

import org.keymix.Keymix;
import org.keymix.report.RecoveryReport;
import org.keymix.report.document.DocumentWriter;
import org.keymix.simulation.Recovery;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix recovery}: fits a mixture and a unimodal model to data simulated from each. */
final class RecoveryCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addOutputOption(spec, "DIR", true, "The output directory.");
    CommandSpecs.addOption(
        spec,
        "--rows",
        "N",
        Integer.class,
        "Intervals in each of the two conditions. Default: " + Recovery.DEFAULT_ROWS + ".");
    CommandSpecs.addStageOptions(spec, Option.Stage.SAMPLING);
    CommandSpecs.setExamples(spec, "keymix recovery --out recovery");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    int rowCount =
        invocation.findOptionValue("--rows", Integer.class).orElse(Recovery.DEFAULT_ROWS);
    Recovery recovery =
        Keymix.recovery(
            rowCount,
            invocation.buildSettings(),
            invocation.getOutputPath(),
            invocation.getMonitor());
    RecoveryReport.summariseResults(recovery).forEach(invocation::printLine);
    invocation.printLine("Report: " + invocation.getOutputPath().resolve(DocumentWriter.HTML_FILE));
    return recovery.converged() ? Main.EXIT_SUCCESS : Main.EXIT_NOT_CONVERGED;
  }
}
