package org.keymix.cli;

import java.nio.file.Path;
import org.keymix.Demo;
import org.keymix.Keymix;
import org.keymix.study.Option;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix demo}: runs the full analysis on simulated logs. */
final class DemoCommand implements Command {
  private static final String DEFAULT_OUTPUT_DIRECTORY = "keymix-demo";

  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addOutputOption(
        spec,
        "DIR",
        false,
        "The output directory, with the logs in DIR/input. Default: "
            + DEFAULT_OUTPUT_DIRECTORY
            + ".");
    CommandSpecs.addOption(
        spec,
        "--full",
        "",
        boolean.class,
        "Simulate a full L1/L2 study, with compositions and a copy task.");
    CommandSpecs.addStageOptions(spec, Option.Stage.SAMPLING);
    CommandSpecs.setExamples(spec, "keymix demo", "keymix demo --full --out l1-l2");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    Path outputDirectory =
        invocation.findOptionValue("--out", Path.class).orElse(Path.of(DEFAULT_OUTPUT_DIRECTORY));
    Demo demo = invocation.hasOption("--full") ? Demo.TWO_LANGUAGES : Demo.TWO_GROUPS;
    return invocation.printResultSummary(
        Keymix.demo(demo, invocation.buildSettings(), outputDirectory, invocation.getMonitor()),
        outputDirectory);
  }
}
