package org.keymix.cli;

import java.nio.file.Path;
import org.keymix.Keymix;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix report}: regenerates the output files from stored results, without sampling. */
final class ReportCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(
        spec, "DIR", "1", "The output directory of a finished analyse or fit.");
    CommandSpecs.addOutputOption(
        spec, "DIR", false, "The output directory (default: the input directory).");
    CommandSpecs.addSettingOptions(
        spec, Option.CONTRAST, Option.LEVELS, Option.BF_UNIT, Option.THREADS);
    CommandSpecs.setExamples(
        spec,
        "keymix report results --contrast \"words = L1:before word - L2:before word\"",
        "keymix report results --levels language=L2,L1",
        "keymix report results --bf-unit --out results-unit");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    Path resultsDirectory = invocation.getInputPaths().getFirst();
    Path outputDirectory = invocation.findOptionValue("--out", Path.class).orElse(resultsDirectory);
    return invocation.printResultSummary(
        Keymix.report(
            resultsDirectory, invocation.buildSettings(), outputDirectory, invocation.getMonitor()),
        outputDirectory);
  }
}
