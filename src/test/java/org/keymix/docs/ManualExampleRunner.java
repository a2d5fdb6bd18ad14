package org.keymix.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.keymix.docs.ManualPage.ManualCodeBlock;
import org.keymix.report.ExternalPrograms;

/**
 * Runs the examples of a manual page, in a directory that contains the example files and an initial
 * analysis.
 */
final class ManualExampleRunner implements AutoCloseable {
  private static final ExampleCommandLine INITIAL_ANALYSIS =
      ExampleCommandLine.of("analyse logs --design design.xlsx --by language --out results");
  private static final String FIT_COMMAND_PREFIX = "fit intervals.csv --by language --out trial ";
  private static final List<String> SHELL_LANGUAGES = List.of("sh", "bash", "bat", "powershell");
  private static final List<String> COMMANDS_WITH_REPORT =
      List.of("demo", "analyse", "analyze", "report", "compare", "recovery");
  private static final String ARRAY_TASK_VARIABLE = "$SLURM_ARRAY_TASK_ID";
  private static final int ARRAY_TASK_COUNT = 8;

  private final Path tempDirectory;
  private final Path snapshotDirectory;
  private final Path workingDirectory;
  private final CommandSubprocess commandProcess;
  private final List<ExampleCommandLine> executedCommands = new ArrayList<>();

  ManualExampleRunner(Path tempDirectory) throws IOException {
    this.tempDirectory = tempDirectory;
    snapshotDirectory = tempDirectory.resolve("start");
    workingDirectory = Files.createDirectory(tempDirectory.resolve("study"));
    ExampleFiles.writeAll(workingDirectory);
    commandProcess = new CommandSubprocess(workingDirectory);
    runCommandLine(INITIAL_ANALYSIS);
    copyRecursively(workingDirectory, snapshotDirectory);
  }

  /**
   * Returns the output directory of the initial analysis, in the state from which every page
   * starts.
   */
  Path getInitialResultsDirectory() {
    return snapshotDirectory.resolve("results");
  }

  /**
   * Runs the code blocks of {@code page} in order. Java blocks are only compiled, unless {@code
   * runJava}.
   */
  void runPage(ManualPage page, boolean runJava) throws IOException, InterruptedException {
    resetWorkingDirectory();
    List<String> javaBlocks = new ArrayList<>();
    StringBuilder rScript = new StringBuilder();
    for (ManualCodeBlock block : page.getCodeBlocks()) {
      switch (block.isExempt() ? "exempt" : classifyBlock(block)) {
        case "exempt" -> parseInvocations(block).forEach(ManualExampleRunner::checkOptions);
        case "text" -> {}
        case "file" ->
            Files.writeString(
                workingDirectory.resolve(block.directive().substring(6)), block.code());
        case "script" -> runScriptBlock(block);
        case "options" -> runOptionsBlock(block);
        case "formulas" ->
            runCommandLine(
                ExampleCommandLine.of(
                    FIT_COMMAND_PREFIX + block.code().replaceAll(".+", "--formula '$0'")));
        case "toml" -> {
          Files.writeString(workingDirectory.resolve("my-study.toml"), block.code());
          runCommandLine(ExampleCommandLine.of("analyse my-study.toml --out from-study-file"));
        }
        case "java" -> javaBlocks.add(block.code());
        case "r" -> rScript.append(block.code());
        default -> throw new AssertionError("Unsupported code block:\n" + block.code());
      }
    }
    if (!javaBlocks.isEmpty()) {
      for (String className : JavaExampleCompiler.compileBlocks(javaBlocks, workingDirectory)) {
        if (runJava) {
          runProcess(
              CommandSubprocess.JAVA_EXECUTABLE,
              "-cp",
              CommandSubprocess.CLASS_PATH + File.pathSeparator + ".",
              className);
        }
      }
    }
    if (!rScript.isEmpty()) {
      Files.writeString(workingDirectory.resolve("page.R"), rScript);
      runProcess(ExternalPrograms.findExecutable("Rscript"), "page.R");
    }
  }

  private static String classifyBlock(ManualCodeBlock block) {
    String code = block.code();
    if (block.directive().startsWith("file: ")) {
      return "file";
    }
    if (block.language().isEmpty() || SHELL_LANGUAGES.contains(block.language())) {
      if (code.startsWith("--")) {
        return "options";
      }
      return code.lines().allMatch(line -> line.matches("\\w+ +~ .*")) ? "formulas" : "script";
    }
    return block.language().equals("csv") ? "text" : block.language();
  }

  private static List<ExampleCommandLine> parseInvocations(ManualCodeBlock block) {
    return classifyBlock(block).equals("script")
        ? ExampleCommandLine.splitScriptLines(block).stream()
            .flatMap(line -> ExampleCommandLine.parseInvocation(line).stream())
            .toList()
        : List.of();
  }

  /** Appends the options in {@code block} to a fit command whose input supports them. */
  private void runOptionsBlock(ManualCodeBlock block) throws IOException {
    String inputArgs =
        block.code().matches("(?s).*--(component|bigrams).*")
            ? "copy-logs"
            : "logs --design design.xlsx --by language";
    String options = String.join(" ", ExampleCommandLine.splitScriptLines(block));
    runCommandLine(
        ExampleCommandLine.of("fit " + inputArgs + " --draws 20 --out trial " + options));
  }

  private void runScriptBlock(ManualCodeBlock block) throws IOException {
    for (String line : ExampleCommandLine.splitScriptLines(block)) {
      for (int taskId = 1;
          taskId <= (line.contains(ARRAY_TASK_VARIABLE) ? ARRAY_TASK_COUNT : 1);
          taskId++) {
        String expandedLine =
            line.replace(ARRAY_TASK_VARIABLE, String.valueOf(taskId))
                .replace("$SLURM_CPUS_PER_TASK", "2");
        Optional<ExampleCommandLine> invocation = ExampleCommandLine.parseInvocation(expandedLine);
        if (invocation.isPresent()) {
          runCommandLine(invocation.get());
        } else {
          assertThat(line)
              .as("A block that starts another program needs <!-- not run: REASON --> above it")
              .isEqualTo("mvn verify"); // The command that runs this test.
        }
      }
    }
  }

  private static void checkOptions(ExampleCommandLine line) {
    if (!line.getCommandName().startsWith("-")) {
      assertThat(line.getOptionNames())
          .as("%s", line)
          .isSubsetOf(ExampleCommandLine.listHelpOptions(line.getCommandName()));
    }
  }

  private void runCommandLine(ExampleCommandLine line) throws IOException {
    // serve blocks until a browser quits it; the web tests cover it.
    if (line.getCommandName().equals("serve") || line.args().contains("--help")) {
      checkOptions(line);
      return;
    }
    if (executedCommands.contains(line)) {
      return;
    }
    ExampleCommandLine reduced = reduceWorkload(line);
    CommandSubprocess.SubprocessResult outcome = commandProcess.runCommandLine(reduced);
    // Only a fit with the default number of draws must converge.
    boolean usesDefaultDraws =
        reduced.getCommandName().equals("fit") && reduced.findOptionValue("--draws").isEmpty();
    assertThat(outcome.exitStatus())
        .as("%s\n%s", line, outcome.output())
        .isIn(0, usesDefaultDraws ? 0 : 3);
    Optional<Path> outputPath = line.findOptionValue("--out").map(workingDirectory::resolve);
    outputPath.ifPresent(path -> assertThat(path).exists());
    line.findOptionValue("--texts-out")
        .ifPresent(path -> assertThat(workingDirectory.resolve(path)).isNotEmptyDirectory());
    if (COMMANDS_WITH_REPORT.contains(line.getCommandName())) {
      outputPath.ifPresent(path -> assertThat(path.resolve("report.docx")).isNotEmptyFile());
    }
    executedCommands.add(line);
  }

  /**
   * Reduces only the draw, chain, participant and replicate counts. A fit is unchanged, because
   * examples use its results.
   */
  private static ExampleCommandLine reduceWorkload(ExampleCommandLine line) {
    return switch (line.getCommandName()) {
      case "demo", "analyse", "analyze", "recovery" ->
          line.withOption("--draws", "10").withOption("--chains", "1");
      case "power" ->
          line.args().contains("--merge")
              ? line
              : line.withOption("--participants", "4")
                  .withOption(
                      "--replicates", line.args().contains("--shard") ? "" + ARRAY_TASK_COUNT : "2")
                  .withOption("--draws", "10")
                  .withOption("--chains", "1");
      default -> line;
    };
  }

  private void runProcess(String... command) throws IOException, InterruptedException {
    ExternalPrograms.runProcess(new ProcessBuilder(command), workingDirectory, tempDirectory);
  }

  private void resetWorkingDirectory() throws IOException {
    try (Stream<Path> tree = Files.walk(workingDirectory)) {
      for (Path path : tree.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
    copyRecursively(snapshotDirectory, workingDirectory);
    executedCommands.retainAll(List.of(INITIAL_ANALYSIS));
  }

  private static void copyRecursively(Path sourceDirectory, Path targetDirectory)
      throws IOException {
    try (Stream<Path> tree = Files.walk(sourceDirectory)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        Path target = targetDirectory.resolve(sourceDirectory.relativize(file));
        Files.createDirectories(target.getParent());
        Files.copy(file, target);
      }
    }
  }

  @Override
  public void close() {
    commandProcess.close();
  }
}
