package org.keymix.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConcurrentOutputTest {
  private static final int RUN_COUNT = 4;
  private static final int FILE_COUNT = 20;
  @TempDir Path directory;

  @Test
  void concurrentRunsLeaveAllFilesOfOneRun() throws Exception {
    CyclicBarrier barrier = new CyclicBarrier(RUN_COUNT);
    List<Future<?>> runs = new ArrayList<>();
    try (ExecutorService executor = Executors.newFixedThreadPool(RUN_COUNT)) {
      for (int run = 0; run < RUN_COUNT; run++) {
        String content = "run " + run;
        runs.add(
            executor.submit(() -> {
              barrier.await();
              AtomicOutput.forDirectory(directory, List.of())
                  .writeDirectory(staged -> {
                    for (int i = 0; i < FILE_COUNT; i++) {
                      Files.writeString(staged.resolve(i + ".csv"), content);
                    }
                  });
              return content;
            }));
      }
      for (Future<?> run : runs) {
        run.get();
      }
    }
    for (int i = 0; i < FILE_COUNT; i++) {
      assertThat(directory.resolve(i + ".csv")).hasSameTextualContentAs(directory.resolve("0.csv"));
      assertThat(AtomicOutput.isUnmodifiedOutput(directory.resolve(i + ".csv"))).isTrue();
    }
  }

  @Test
  void rejectsReadingAfterUnrecoverableSwap() throws IOException {
    Files.writeString(directory.resolve("INCOMPLETE-12-34.txt"), "");
    assertThatThrownBy(() -> AtomicOutput.requireCompleteOutput(directory))
        .hasMessageContainingAll("incomplete", "read-only");
  }
}
