package org.keymix.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.keymix.Keymix;
import org.keymix.study.Inspection;
import org.keymix.study.Option;
import org.keymix.table.Labels;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix inspect}: writes a page for each session of raw logs. */
final class InspectCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addInputParameters(spec, "LOG", "1..*", "Logs, or directories or zips of them.");
    CommandSpecs.addOutputOption(
        spec, "DIR", true, "The output directory for the pages, which contain typed text.");
    CommandSpecs.addOption(
        spec,
        "--from",
        "RESULTS",
        Path.class,
        "The output directory of a finished analyse or fit, to show beside each writer's values.");
    Option.all().stream()
        .filter(option -> option.stage() == Option.Stage.READING && option != Option.FREQUENCIES)
        .forEach(option -> CommandSpecs.addSettingOptions(spec, option));
    CommandSpecs.addSettingOptions(spec, Option.MIN_IKI, Option.MAX_IKI, Option.CHAINS);
    CommandSpecs.addOption(
        spec, Option.DRAWS.toString(), "N", String.class, "Draws per chain. Default: 1,000.");
    CommandSpecs.addSettingOptions(spec, Option.SEED, Option.THREADS);
    CommandSpecs.setExamples(
        spec,
        "keymix inspect logs/P01.idfx --out pages",
        "keymix inspect logs --from results --out pages");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    Path outputDirectory = invocation.getOutputPath();
    Inspection inspection =
        Keymix.inspect(
            invocation.buildSettings(),
            invocation.findOptionValue("--from", Path.class),
            outputDirectory,
            invocation.getMonitor());
    Map<String, List<String>> sessionsByWarning = new LinkedHashMap<>();
    for (Inspection.Page page : inspection.pages()) {
      for (String warning : page.warnings()) {
        sessionsByWarning.computeIfAbsent(warning, _ -> new ArrayList<>()).add(page.session());
      }
    }
    sessionsByWarning.forEach((warning, sessions) ->
        invocation.printLine("Warning for " + Labels.formatList(sessions) + ": " + warning));
    inspection.notes().forEach(note -> invocation.printLine("Note: " + note));
    invocation.printLine(
        "Pages: " + inspection.pages().size() + ". They contain what the writers typed.");
    invocation.printLine("Open: " + outputDirectory.resolve(inspection.entryFile()));
    return inspection.converged() ? Main.EXIT_SUCCESS : Main.EXIT_NOT_CONVERGED;
  }
}
