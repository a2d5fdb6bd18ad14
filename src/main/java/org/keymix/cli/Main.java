package org.keymix.cli;

import java.io.Console;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.keymix.io.PathEncoding;
import org.keymix.run.InputException;
import org.keymix.run.Version;
import org.keymix.study.workflow.Failure;
import org.keymix.util.NameSuggester;
import org.keymix.web.Desktop;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point: dispatches to the command, and maps its result or exception to an exit status.
 */
public final class Main {
  static final int EXIT_SUCCESS = 0;
  static final int EXIT_INTERNAL_ERROR = 1;
  static final int EXIT_INVALID_INPUT = 2;
  static final int EXIT_NOT_CONVERGED = 3;
  static final int EXIT_PARTIAL_RESULTS = 4;
  static final int EXIT_CANCELLED = 130;

  /** A cancelled run still summarises and writes its finished fits. */
  private static final int CLEANUP_TIMEOUT_SECONDS = 300;

  private record CommandEntry(String name, String description, Supplier<Command> factory) {}

  private static final List<CommandEntry> COMMANDS =
      List.of(
          new CommandEntry(
              "demo", "Simulate a small study as raw logs, and analyse it", DemoCommand::new),
          new CommandEntry("serve", "Run the analysis from a local web page", ServeCommand::new),
          new CommandEntry(
              "analyse",
              "Reduce the data, fit and compare the models, and write the report",
              AnalyseCommand::new),
          new CommandEntry("fit", "Fit one model, and write its CSV files", FitCommand::new),
          new CommandEntry(
              "transitions", "Write the labelled intervals of raw logs", TransitionsCommand::new),
          new CommandEntry(
              "inspect",
              "Show each session's writing process and hesitations on a page",
              InspectCommand::new),
          new CommandEntry(
              "report",
              "Regenerate a report, or add a contrast, without sampling",
              ReportCommand::new),
          new CommandEntry("compare", "Compare finished analyses", CompareCommand::new),
          new CommandEntry(
              "simulate",
              "Simulate a table from a fit or from specified parameter values",
              SimulateCommand::new),
          new CommandEntry(
              "recovery",
              "Check each model's parameter recovery on simulated data",
              RecoveryCommand::new),
          new CommandEntry(
              "power",
              "Estimate power, bias and coverage over many simulated studies",
              PowerCommand::new),
          new CommandEntry(
              "completion",
              "Print the completion script for bash and zsh",
              CompletionCommand::new));

  private Main() {}

  public static void main(String[] args) {
    // Picocli otherwise loads these modules to register converters that no option uses.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    ConsoleProgressMonitor progress = new ConsoleProgressMonitor(System.err, isTerminal());
    CountDownLatch completionLatch = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> cancelAndAwaitCleanup(progress, completionLatch)));
    int exitStatus;
    try {
      // A jar started by double-click has no terminal for the usage text, so start the web
      // interface.
      String[] effectiveArgs =
          args.length == 0 && Desktop.isAvailable() ? new String[] {"serve"} : args;
      exitStatus = runCommandLine(effectiveArgs, System.out, System.err, progress);
    } finally {
      completionLatch.countDown();
    }
    System.exit(exitStatus);
  }

  /** Runs a command line, and returns its exit status. */
  public static int runCommandLine(String[] args, PrintStream out, PrintStream err) {
    return runCommandLine(args, out, err, new ConsoleProgressMonitor(err, false));
  }

  private static int runCommandLine(
      String[] args, PrintStream out, PrintStream err, ConsoleProgressMonitor progress) {
    try (progress) {
      for (String arg : args) {
        PathEncoding.requireDecoded("the argument", arg);
      }
      PathEncoding.requireDecoded(
          "the name of the working directory", System.getProperty("user.dir"));
      return dispatchCommand(List.of(args), out, progress);
    } catch (RuntimeException | OutOfMemoryError e) {
      Failure failure = Failure.of(e);
      err.println("keymix: " + failure.message());
      return switch (failure.category()) {
        case INVALID_INPUT -> EXIT_INVALID_INPUT;
        case PARTIAL_RESULTS -> EXIT_PARTIAL_RESULTS;
        case CANCELLED -> EXIT_CANCELLED;
        case INTERNAL_ERROR -> EXIT_INTERNAL_ERROR;
      };
    }
  }

  private static int dispatchCommand(
      List<String> args, PrintStream out, ConsoleProgressMonitor progress) {
    if (args.isEmpty()) {
      throw new InputException("No command was specified.\n\n" + formatUsage());
    }
    String name = args.getFirst();
    if (name.equals("help") && args.size() > 1) {
      return dispatchCommand(List.of(args.get(1), "--help"), out, progress);
    }
    if (List.of("--help", "-h", "help").contains(name)) {
      out.println(formatUsage());
      return EXIT_SUCCESS;
    }
    if (List.of("--version", "-V").contains(name)) {
      out.println("keymix " + Version.KEYMIX);
      return EXIT_SUCCESS;
    }
    for (CommandEntry entry : COMMANDS) {
      if (entry.name().equals(name.equals("analyze") ? "analyse" : name)) {
        return parseAndExecute(entry, args.subList(1, args.size()), out, progress);
      }
    }
    throw new InputException("Unknown command '" + name + "'.\n\n" + formatUsage());
  }

  private static int parseAndExecute(
      CommandEntry entry, List<String> args, PrintStream out, ConsoleProgressMonitor progress) {
    Command command = entry.factory().get();
    CommandSpec spec = buildCommandSpec(entry, command);
    CommandLine commandLine = new CommandLine(spec).setInterpolateVariables(false);
    ParseResult parseResult;
    try {
      parseResult = commandLine.parseArgs(args.toArray(String[]::new));
    } catch (ParameterException e) {
      String suggestion =
          e instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()
              ? " "
                  + NameSuggester.suggestName(
                      unmatched.getUnmatched().getFirst().split("=", 2)[0],
                      spec.options().stream().map(OptionSpec::longestName).toList())
              : "";
      throw new InputException(
          e.getMessage() + "." + suggestion + " See " + spec.name() + " --help.", e);
    }
    if (parseResult.isUsageHelpRequested()) {
      commandLine.usage(out, Ansi.OFF);
      return EXIT_SUCCESS;
    }
    return command.executeCommand(new Invocation(parseResult, out, progress));
  }

  /** Builds the specification of every command, keyed by command name. */
  static Map<String, CommandSpec> buildCommandSpecs() {
    Map<String, CommandSpec> specs = new LinkedHashMap<>();
    COMMANDS.forEach(
        entry -> specs.put(entry.name(), buildCommandSpec(entry, entry.factory().get())));
    return specs;
  }

  private static CommandSpec buildCommandSpec(CommandEntry entry, Command command) {
    CommandSpec spec = CommandSpec.create().name("keymix " + entry.name());
    spec.usageMessage()
        .description(entry.description() + ".", "")
        .abbreviateSynopsis(true)
        .sortOptions(false)
        .longOptionsMaxWidth(26)
        .width(100);
    spec.parser().expandAtFiles(false).separator("=");
    command.configureSpec(spec);
    spec.addOption(
        OptionSpec.builder("-h", "--help")
            .usageHelp(true)
            .order(spec.options().size())
            .description("Show this help.")
            .build());
    return spec;
  }

  private static String formatUsage() {
    StringBuilder text =
        new StringBuilder("keymix: from keystroke logs to a finished Bayesian analysis.\n\n")
            .append("Usage: keymix COMMAND [OPTIONS]\n\n");
    for (CommandEntry entry : COMMANDS) {
      text.append("  ").append(entry.name()).append(" ".repeat(13 - entry.name().length()));
      text.append(entry.description()).append('\n');
    }
    return text.append("\nExamples:\n  keymix demo\n")
        .append("  keymix analyse logs --design design.csv --by language --out results\n\n")
        .append("keymix COMMAND --help lists a command's options.")
        .toString();
  }

  /** From Java 22, a console may exist although the output is redirected. */
  @SuppressWarnings("SystemConsoleNull") // Before Java 22, a null console is the only indicator.
  private static boolean isTerminal() {
    Console console = System.console();
    return console != null && console.isTerminal();
  }

  /** The shutdown hook: cancels the run, and waits up to 30 s for it to delete partial output. */
  private static void cancelAndAwaitCleanup(
      ConsoleProgressMonitor progress, CountDownLatch completionLatch) {
    progress.requestCancellation();
    try {
      var _ = completionLatch.await(CLEANUP_TIMEOUT_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
