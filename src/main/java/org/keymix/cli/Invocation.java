package org.keymix.cli;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.keymix.report.document.DocumentWriter;
import org.keymix.run.Monitor;
import org.keymix.study.Option;
import org.keymix.study.Results;
import org.keymix.study.Settings;
import org.keymix.study.export.ConsoleSummary;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** One invocation of a command: its parsed arguments, standard output and progress monitor. */
final class Invocation {
  private final ParseResult parseResult;
  private final PrintStream stdout;
  private final ConsoleProgressMonitor progress;

  Invocation(ParseResult parseResult, PrintStream stdout, ConsoleProgressMonitor progress) {
    this.parseResult = parseResult;
    this.stdout = stdout;
    this.progress = progress;
  }

  List<Path> getInputPaths() {
    return parseResult.matchedPositionalValue(0, List.<Path>of());
  }

  /** Returns the value of --out, for commands that require it. */
  Path getOutputPath() {
    return findOptionValue("--out", Path.class).orElseThrow();
  }

  /** Returns the value of the option {@code optionName}, if it was specified. */
  <T> Optional<T> findOptionValue(String optionName, Class<T> type) {
    OptionSpec option = parseResult.matchedOption(optionName);
    return option == null ? Optional.empty() : Optional.of(type.cast(option.<Object>getValue()));
  }

  /** A flag that is specified as {@code --name=false} counts as absent. */
  boolean hasOption(String optionName) {
    return findOptionValue(optionName, Object.class)
        .filter(value -> !value.equals(false))
        .isPresent();
  }

  /** Builds the settings from the input paths and the specified options. */
  Settings buildSettings() {
    Settings settings = Settings.of().withInputs(getInputPaths());
    for (Option<?> option : Option.all()) {
      Object value = findOptionValue(option.toString(), Object.class).orElse(null);
      if (value instanceof String[] texts) {
        settings = settings.set(option.name(), texts);
      } else if (value != null) {
        settings = settings.set(option.name(), value.toString());
      }
    }
    return settings;
  }

  /** Returns the monitor that prints progress on standard error and is cancelled by Ctrl-C. */
  Monitor getMonitor() {
    return progress;
  }

  /**
   * Prints the summary of the {@code results} written to {@code outputDirectory}, and returns the
   * exit status.
   */
  int printResultSummary(Results results, Path outputDirectory) {
    ConsoleSummary.formatSummary(results).forEach(this::printLine);
    printLine(
        results.complete()
            ? "Report: " + outputDirectory.resolve(DocumentWriter.HTML_FILE)
            : "Results: " + outputDirectory);
    return results.converged() ? Main.EXIT_SUCCESS : Main.EXIT_NOT_CONVERGED;
  }

  /** Prints a line of the summary on standard output. */
  void printLine(String line) {
    progress.close();
    stdout.println(line);
  }
}
