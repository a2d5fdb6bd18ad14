package org.keymix.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.SmallStudyFixture;
import org.keymix.study.Storage;

/** Kills a child JVM while it writes an output directory. */
@Timeout(120)
class KilledRunTest {
  /** Large enough for the swap to take tens of milliseconds. */
  private static final int FILE_COUNT = 1500;

  private static final String FIRST_FILE = "a.csv";

  @TempDir Path tempDirectory;
  private Path outputDirectory;
  private Process process;

  /** Writes the output directory. With a second argument, blocks before the commit. */
  static final class OutputWriterProcess {
    public static void main(String[] args) {
      AtomicOutput.forDirectory(Path.of(args[0]), List.of())
          .writeDirectory(directory -> {
            createContent("new").writeTo(directory);
            if (args.length > 1) {
              System.out.println();
              System.in.read();
            }
          });
    }

    private OutputWriterProcess() {}
  }

  @AfterEach
  void killProcess() {
    process.destroyForcibly().onExit().join();
  }

  @Test
  void stagedFilesAreDeletedOnlyAfterProcessExits() throws IOException {
    Map<String, String> initialFiles = startProcess(true, "block");
    assertThat(process.getInputStream().read()).isPositive();
    AtomicOutput.recoverInterruptedWrites(outputDirectory);
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory))
        .hasSizeGreaterThan(2 * FILE_COUNT)
        .containsAllEntriesOf(initialFiles);
    killProcess();
    AtomicOutput.recoverInterruptedWrites(outputDirectory);
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory)).isEqualTo(initialFiles);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void interruptedSwapIsMarkedAndRolledBack(boolean hasPreviousOutput) throws IOException {
    Map<String, String> initialFiles = killDuringSwap(hasPreviousOutput, this::isFirstFileReplaced);
    assertThat(readVisibleCsvContents()).doesNotContain("old");
    AtomicOutput.forDirectory(outputDirectory, List.of()).requireWritable();
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory)).isEqualTo(initialFiles);
  }

  @Test
  void readingResultsRollsBackInterruptedSwap() throws IOException {
    Map<String, String> initialFiles =
        killDuringSwap(true, () -> !Files.exists(outputDirectory.resolve(FIRST_FILE)));
    assertThatThrownBy(() -> Storage.read(outputDirectory))
        .hasMessageContaining("no finished analysis");
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory)).isEqualTo(initialFiles);
  }

  @Test
  void rollbackPreservesEditedFileAndItsBackup() throws IOException {
    Map<String, String> initialFiles = killDuringSwap(true, this::isFirstFileReplaced);
    Files.writeString(outputDirectory.resolve(FIRST_FILE), "my edit");
    assertThatThrownBy(() -> AtomicOutput.recoverInterruptedWrites(outputDirectory))
        .hasMessageContaining(FIRST_FILE + " already exists");
    assertThat(hasIncompleteMarker()).isTrue();
    assertThat(Files.move(outputDirectory.resolve(FIRST_FILE), tempDirectory.resolve("mine.csv")))
        .hasContent("my edit");
    AtomicOutput.recoverInterruptedWrites(outputDirectory);
    assertThat(SmallStudyFixture.readAllFiles(outputDirectory)).isEqualTo(initialFiles);
  }

  private static AtomicOutput.OutputContent createContent(String text) {
    return directory -> {
      Files.writeString(directory.resolve(FIRST_FILE), text);
      Path tables = Files.createDirectory(directory.resolve("tables"));
      for (int i = 0; i < FILE_COUNT; i++) {
        Files.writeString(tables.resolve(i + ".csv"), text);
      }
    };
  }

  /** Starts the child process and returns the initial files of its output directory. */
  private Map<String, String> startProcess(boolean hasPreviousOutput, String... args)
      throws IOException {
    outputDirectory = Files.createTempDirectory(tempDirectory, "out");
    if (hasPreviousOutput) {
      AtomicOutput.forDirectory(outputDirectory, List.of()).writeDirectory(createContent("old"));
    }
    Map<String, String> initialFiles = SmallStudyFixture.readAllFiles(outputDirectory);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classPath = System.getProperty("java.class.path");
    Stream<String> command =
        Stream.of(
            java,
            "-cp",
            classPath,
            OutputWriterProcess.class.getName(),
            outputDirectory.toString());
    process = new ProcessBuilder(Stream.concat(command, Stream.of(args)).toList()).start();
    return initialFiles;
  }

  /** Retries if the process completes the swap before it is killed. */
  private Map<String, String> killDuringSwap(
      boolean hasPreviousOutput, BooleanSupplier killCondition) throws IOException {
    for (int attempt = 0; attempt < 20; attempt++) {
      Map<String, String> initialFiles = startProcess(hasPreviousOutput);
      while (process.isAlive() && !killCondition.getAsBoolean()) {
        LockSupport.parkNanos(200_000);
      }
      killProcess();
      if (hasIncompleteMarker()) {
        return initialFiles;
      }
      assertThat(readVisibleCsvContents()).hasSize(FILE_COUNT + 1).containsOnly("new");
    }
    throw new AssertionError("The process was not killed during the swap in any of 20 attempts.");
  }

  private boolean isFirstFileReplaced() {
    try {
      return Files.readString(outputDirectory.resolve(FIRST_FILE)).equals("new");
    } catch (IOException missingFile) {
      return false;
    }
  }

  private boolean hasIncompleteMarker() {
    return outputDirectory.toFile().list((directory, name) -> name.startsWith("INCOMPLETE")).length
        > 0;
  }

  private List<String> readVisibleCsvContents() {
    return SmallStudyFixture.readAllFiles(outputDirectory).entrySet().stream()
        .filter(file -> file.getKey().matches("[^.].*\\.csv"))
        .map(Map.Entry::getValue)
        .toList();
  }
}
