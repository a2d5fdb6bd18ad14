package org.keymix.cli;

import org.keymix.Keymix;
import org.keymix.report.document.DocumentWriter;
import org.keymix.study.Option;
import org.keymix.study.SideBySide;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix compare}: compares finished analyses. */
final class CompareCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(
        spec, "DIR", "1..*", "Two or more output directories of analyse or fit.");
    CommandSpecs.addOutputOption(spec, "DIR", true, "The output directory.");
    CommandSpecs.addSettingOptions(spec, Option.THREADS);
    CommandSpecs.setExamples(
        spec,
        "keymix compare pupils students --out both",
        "keymix compare to-shift to-capital --out interval-ends");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    SideBySide comparison =
        Keymix.compare(
            invocation.buildSettings(), invocation.getOutputPath(), invocation.getMonitor());
    comparison.notes().forEach(note -> invocation.printLine("Note: " + note));
    int exitStatus = Main.EXIT_SUCCESS;
    for (SideBySide.Named study : comparison.studies()) {
      if (!study.results().converged()) {
        invocation.printLine("Note: " + study.name() + " has a model that DID NOT CONVERGE.");
        exitStatus = Main.EXIT_NOT_CONVERGED;
      }
    }
    invocation.printLine("Report: " + invocation.getOutputPath().resolve(DocumentWriter.HTML_FILE));
    return exitStatus;
  }
}
