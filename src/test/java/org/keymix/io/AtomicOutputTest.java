package org.keymix.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;
import org.keymix.run.InputException;
import org.keymix.run.Workers;

class AtomicOutputTest {
  @TempDir Path tempDirectory;

  private static AtomicOutput.OutputContent createContent(String text, String... names) {
    return directory -> {
      for (String name : names) {
        Files.createDirectories(directory.resolve(name).getParent());
        Files.writeString(directory.resolve(name), text);
      }
    };
  }

  private void writeOutput(String text, String... names) {
    AtomicOutput.forDirectory(tempDirectory, List.of()).writeDirectory(createContent(text, names));
  }

  @Test
  void replacesGeneratedFilesAndPreservesUserFiles() throws IOException {
    writeOutput("old", "a.csv", "draws/gone.csv", "figures/gone.svg");
    Files.writeString(tempDirectory.resolve("figures/mine.svg"), "mine");
    writeOutput("new", "a.csv");
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory))
        .containsOnlyKeys(".keymix-files", "a.csv", "figures/mine.svg")
        .containsEntry("a.csv", "new");
    assertThat(tempDirectory.resolve("draws")).doesNotExist();
  }

  @Test
  void rejectsReplacingUnlistedOrModifiedFile() throws IOException {
    writeOutput("old", "a.csv", "b.csv");
    Files.writeString(tempDirectory.resolve("b.csv"), "odd");
    Files.writeString(tempDirectory.resolve("c.csv"), "mine");
    Map<String, String> initialFiles = SmallStudyFixture.readAllFiles(tempDirectory);
    assertThatThrownBy(() -> writeOutput("new", "a.csv", "b.csv"))
        .hasMessageContaining("b.csv has been changed");
    assertThatThrownBy(() -> writeOutput("new", "a.csv", "c.csv"))
        .hasMessageContaining("c.csv was not written by keymix");
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory)).isEqualTo(initialFiles);
  }

  @Test
  void preservesGeneratedFileUsedAsInput() {
    writeOutput("old", "a.csv", "counts.csv");
    AtomicOutput output =
        AtomicOutput.forDirectory(tempDirectory, List.of(tempDirectory.resolve("./counts.csv")));
    assertThatThrownBy(() -> output.writeDirectory(createContent("new", "counts.csv")))
        .hasMessageContaining("is an input");
    output.writeDirectory(createContent("new", "a.csv"));
    assertThat(tempDirectory.resolve("counts.csv")).hasContent("old");
  }

  @Test
  void writeFailureLeavesNoFiles() {
    AtomicOutput.OutputContent failingContent =
        directory -> {
          createContent("half", "a.csv").writeTo(directory);
          throw new IOException("No space left on device");
        };
    assertThatThrownBy(() ->
            AtomicOutput.forDirectory(tempDirectory.resolve("new/deeper"), List.of())
                .writeDirectory(failingContent))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("No space left");
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void moveFailureRestoresPreviousOutput() throws IOException {
    writeOutput("old", "a.csv", "b.csv");
    Files.writeString(tempDirectory.resolve("draws"), "a file where a directory is needed");
    Map<String, String> initialFiles = SmallStudyFixture.readAllFiles(tempDirectory);
    assertThatThrownBy(() -> writeOutput("new", "a.csv", "draws/m.csv"))
        .isInstanceOf(InputException.class);
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory)).isEqualTo(initialFiles);
  }

  @Test
  void ignoresManifestEntryOutsideDirectory() throws IOException {
    writeOutput("old", "precious.csv");
    Path outputDirectory = Files.createDirectory(tempDirectory.resolve("out"));
    String manifest = Files.readString(tempDirectory.resolve(".keymix-files"));
    Files.writeString(
        outputDirectory.resolve(".keymix-files"), manifest.replace("precious", "../precious"));
    AtomicOutput.forDirectory(outputDirectory, List.of())
        .writeDirectory(createContent("new", "a.csv"));
    assertThat(tempDirectory.resolve("precious.csv")).hasContent("old");
  }

  @Test
  void uncheckedIoExceptionIsReportedAndPreservesOutput() {
    writeOutput("old", "a.csv", "draws/m.csv");
    Map<String, String> initialFiles = SmallStudyFixture.readAllFiles(tempDirectory);
    AtomicOutput.OutputContent failingContent =
        directory -> {
          createContent("half", "a.csv").writeTo(directory);
          throw new UncheckedIOException(new IOException("No space left on device"));
        };
    assertThatThrownBy(() ->
            AtomicOutput.forDirectory(tempDirectory, List.of()).writeDirectory(failingContent))
        .hasMessageContaining("(No space left on device)");
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory)).isEqualTo(initialFiles);
  }

  @Test
  void recoverySkipsActiveWriteInSameProcess() {
    AtomicOutput.OutputContent nestedWrite =
        path -> {
          Files.writeString(path, "a");
          AtomicOutput.writeFile(
              tempDirectory.resolve("b.csv"), List.of(), other -> Files.writeString(other, "b"));
        };
    AtomicOutput.writeFile(tempDirectory.resolve("a.csv"), List.of(), nestedWrite);
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory))
        .containsOnlyKeys(".keymix-written", "a.csv", "b.csv");
  }

  @Test
  void singleFileWritesPreserveEachOther() {
    for (String name : List.of("a.csv", "b.csv", "a.csv")) {
      AtomicOutput.writeFile(
          tempDirectory.resolve(name), List.of(), path -> Files.writeString(path, name));
    }
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory)).containsKeys("a.csv", "b.csv");
  }

  @Test
  void concurrentRunsReplaceSeparateFiles() {
    for (String text : List.of("first", "second", "first")) {
      new Workers(8)
          .forEachIndex(
              24,
              i ->
                  AtomicOutput.writeFile(
                      tempDirectory.resolve(i + ".csv"),
                      List.of(),
                      path -> Files.writeString(path, text)));
    }
    Map<String, String> files = SmallStudyFixture.readAllFiles(tempDirectory);
    assertThat(files.remove(".keymix-written")).hasLineCount(48);
    assertThat(files.values()).hasSize(24).containsOnly("first");
  }
}
