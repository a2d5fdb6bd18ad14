package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.keymix.run.Monitor;
import org.keymix.study.Settings;

class KeymixTest {
  @TempDir Path directory;

  private Settings createSettings() throws IOException {
    Path table =
        SmallStudyFixture.writeCsv(
            directory.resolve("t.csv"),
            SmallStudyFixture.HEADER,
            SmallStudyFixture.simulateRows(10));
    return Settings.of(table).set("by", "language").set("model", "lognormal");
  }

  @Test
  void progressIncreasesFromZeroToOne() throws IOException {
    List<Double> fractions = new CopyOnWriteArrayList<>();
    Keymix.fit(
        createSettings(), directory.resolve("out"), (stage, fraction) -> fractions.add(fraction));
    assertThat(fractions).isSorted().startsWith(0.0).endsWith(1.0).hasSizeGreaterThan(5);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Reading", "Fitting"})
  void cancelledRunWritesNoOutput(String stagePrefix) throws IOException {
    Monitor cancellingMonitor =
        new Monitor() {
          private volatile boolean cancelled;

          @Override
          public void progress(String stage, double fraction) {
            cancelled = cancelled || stage.startsWith(stagePrefix);
          }

          @Override
          public boolean cancelled() {
            return cancelled;
          }
        };
    Settings settings = createSettings();
    assertThatThrownBy(() -> Keymix.fit(settings, directory.resolve("out"), cancellingMonitor))
        .isInstanceOf(CancellationException.class);
    assertThat(directory.resolve("out")).doesNotExist();
  }
}
