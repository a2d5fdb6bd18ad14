package org.keymix.cli;

import org.keymix.Keymix;
import org.keymix.study.Option.Stage;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix fit}: fits one model, without a report. */
final class FitCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(
        spec, "INPUT", "1..*", "Logs, tables, directories or zips of them, or one study file.");
    CommandSpecs.addOutputOption(spec, "DIR", true, "The output directory.");
    CommandSpecs.addStageOptions(spec, Stage.values());
    CommandSpecs.setExamples(
        spec,
        "keymix fit intervals.csv --by language --model mixture --loo --out fit",
        "keymix fit intervals.csv --formula \"iki ~ cell + (1 | participant) + (1 | bigram)\" --out fit",
        "keymix fit counts.csv --model binomial --formula \"edits | trials(total) ~ language\" --out fit");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    return invocation.printResultSummary(
        Keymix.fit(invocation.buildSettings(), invocation.getOutputPath(), invocation.getMonitor()),
        invocation.getOutputPath());
  }
}
