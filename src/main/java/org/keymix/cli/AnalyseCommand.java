package org.keymix.cli;

import org.keymix.Keymix;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix analyse}: runs the full analysis and writes the report. */
final class AnalyseCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(
        spec, "INPUT", "1..*", "Logs, tables, directories or zips of them, or one study file.");
    CommandSpecs.addOutputOption(spec, "DIR", true, "The output directory.");
    CommandSpecs.addStageOptions(spec, Option.Stage.values());
    CommandSpecs.setExamples(
        spec,
        "keymix analyse intervals.csv --by language --out results",
        "keymix analyse logs --design design.csv --by prompt --min-sentences 10 --out results",
        "keymix analyse results/study.toml --interval-end character --out results-2");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    return invocation.printResultSummary(
        Keymix.analyse(
            invocation.buildSettings(), invocation.getOutputPath(), invocation.getMonitor()),
        invocation.getOutputPath());
  }
}
