package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.io.AtomicOutput;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.study.ModelResult;
import org.keymix.study.PartialResultsException;
import org.keymix.study.Results;
import org.keymix.study.RunMode;
import org.keymix.study.Settings;
import org.keymix.study.Storage;
import org.keymix.study.workflow.CompletedStudy;
import org.keymix.study.workflow.Failure;

/** Injects faults through the monitor, which every stage calls, and through the report writer. */
class PartialResultsTest {
  @TempDir Path directory;
  private Path output;
  private Settings settings;

  private record CallbackMonitor(Consumer<String> onStage, BooleanSupplier isCancelled)
      implements Monitor {
    @Override
    public void progress(String stage, double fraction) {
      onStage.accept(stage);
    }

    @Override
    public boolean cancelled() {
      return isCancelled.getAsBoolean();
    }
  }

  @BeforeEach
  void createStudy() throws IOException {
    output = directory.resolve("out");
    Path table =
        SmallStudyFixture.writeCsv(
            directory.resolve("t.csv"),
            SmallStudyFixture.HEADER,
            SmallStudyFixture.simulateRows(10));
    settings =
        Settings.of(table)
            .set("by", "language")
            .set("model", "lognormal")
            .set("draws", "50")
            .set("chains", "2")
            .set("threads", "1");
  }

  private static List<String> listModelNames(Results results) {
    return results.models().stream().map(ModelResult::name).toList();
  }

  @Test
  void failedSideModelsAreOmittedFromReport() throws IOException {
    Monitor monitor =
        (stage, _) -> {
          if (stage.startsWith("Fitting mixture") || stage.equals("Fitting editing")) {
            throw new OutOfMemoryError();
          }
        };
    PartialResultsException failure =
        catchThrowableOfType(
            PartialResultsException.class, () -> Keymix.analyse(settings, output, monitor));
    assertThat(failure)
        .hasMessageContainingAll(
            "the model editing, the model mixture",
            "Out of memory",
            "keymix analyse " + output.resolve("study.toml"));
    assertThat(Failure.of(failure).category()).isEqualTo(Failure.Category.PARTIAL_RESULTS);
    assertThat(listModelNames(Storage.read(output)))
        .contains("lognormal", "gaussian", "transition-counts")
        .doesNotContain("mixture", "editing");
    assertThat(Files.readString(output.resolve("report.html"))).contains("are incomplete");
  }

  @Test
  void cancelledSideModelKeepsLeadingFitAndEarlierOutput() {
    Keymix.fit(settings.set("seed", "9"), output, Monitor.SILENT);
    Map<String, String> earlierFiles = SmallStudyFixture.readAllFiles(output);
    AtomicBoolean cancelled = new AtomicBoolean();
    Monitor monitor =
        new CallbackMonitor(
            stage -> cancelled.compareAndSet(false, stage.startsWith("Fitting mixture")),
            cancelled::get);
    assertThatThrownBy(() -> Keymix.analyse(settings, output, monitor))
        .isInstanceOf(CancellationException.class)
        .hasCauseInstanceOf(PartialResultsException.class)
        .hasMessageContainingAll("the report", "cancelled", output.resolve("partial").toString());
    assertThat(SmallStudyFixture.readAllFiles(output)).containsAllEntriesOf(earlierFiles);
    Path reported = directory.resolve("reported");
    assertThat(
            listModelNames(
                Keymix.report(output.resolve("partial"), Settings.of(), reported, Monitor.SILENT)))
        .containsExactly("lognormal");
    assertThat(reported.resolve("report.html")).exists();
  }

  @Test
  void failedSummaryKeepsEstimates() {
    Monitor monitor =
        new CallbackMonitor(
            _ -> {},
            () -> {
              if (StackWalker.getInstance()
                  .walk(frames -> frames.anyMatch(f -> f.getClassName().endsWith(".PsisLoo")))) {
                throw new IllegalStateException("injected");
              }
              return false;
            });
    assertThatThrownBy(() -> Keymix.fit(settings.set("loo", "true"), output, monitor))
        .isInstanceOf(PartialResultsException.class)
        .hasMessageContainingAll("Missing: the LOO of lognormal", "injected", "keymix fit ");
    Path expected = directory.resolve("expected");
    Keymix.fit(settings, expected, Monitor.SILENT);
    for (String name : List.of("parameters.csv", "contrasts.csv", "draws/lognormal.csv")) {
      assertThat(output.resolve(name)).hasSameBinaryContentAs(expected.resolve(name));
    }
  }

  @Test
  void failedReportLeavesNoFileOfIt() {
    CompletedStudy study =
        CompletedStudy.runStudy(settings, RunMode.FIT, Optional.of(output), Monitor.SILENT);
    CompletedStudy.ExtraOutputWriter failingWriter =
        (_, staged, _, _) -> {
          Files.writeString(staged.resolve("report.html"), "<html>");
          throw new StackOverflowError();
        };
    assertThatThrownBy(() -> study.writeOutput(output, failingWriter, Monitor.SILENT))
        .isInstanceOf(PartialResultsException.class)
        .hasMessageContainingAll("Missing: the report", "keymix report " + output);
    assertThat(output.resolve("report.html")).doesNotExist();
    assertThat(listModelNames(Storage.read(output))).containsExactly("lognormal");
  }

  @Test
  void fileCreatedDuringSamplingRedirectsResults() {
    Path userFile = output.resolve("cells.csv");
    Monitor monitor =
        (stage, _) -> {
          try {
            if (stage.startsWith("Fitting")) {
              Files.createDirectories(output);
              Files.writeString(userFile, "mine");
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    assertThatThrownBy(() -> Keymix.fit(settings, output, monitor))
        .isInstanceOf(PartialResultsException.class)
        .hasMessageContainingAll("was not written by keymix", "without sampling");
    assertThat(userFile).hasContent("mine");
    assertThat(listModelNames(Storage.read(output.resolve("partial"))))
        .containsExactly("lognormal");
  }

  @Test
  void cancellationWhileWritingFitCompletesIt() {
    AtomicBoolean cancelled = new AtomicBoolean();
    Keymix.fit(
        settings,
        output,
        new CallbackMonitor(
            stage -> cancelled.compareAndSet(false, stage.startsWith("Writing")), cancelled::get));
    assertThat(cancelled).isTrue();
    assertThat(listModelNames(Storage.read(output))).containsExactly("lognormal");
  }

  @Test
  void conflictingDrawsFileIsRejectedBeforeSampling() throws IOException {
    Files.writeString(
        Files.createDirectories(output.resolve("draws")).resolve("lognormal.csv"), "mine");
    List<String> stages = new CopyOnWriteArrayList<>();
    assertThatThrownBy(() -> Keymix.fit(settings, output, (stage, _) -> stages.add(stage)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("lognormal.csv was not written by keymix");
    assertThat(stages).isNotEmpty().noneMatch(stage -> stage.startsWith("Fitting"));
  }

  @Test
  void outputLargerThanFreeSpaceIsRejected() {
    AtomicOutput atomicOutput = AtomicOutput.forDirectory(output, List.of());
    atomicOutput.requireFreeSpace(1);
    assertThatThrownBy(() -> atomicOutput.requireFreeSpace(1L << 60))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("MB free");
  }
}
