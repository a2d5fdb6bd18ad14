package org.keymix.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class WorkersTest {
  @Test
  void idleWorkerJoinsRunningLoop() {
    Workers workers = new Workers(2);
    CountDownLatch loopStarted = new CountDownLatch(1);
    CountDownLatch bothTasksStarted = new CountDownLatch(2);
    workers.runJobs(
        () ->
            workers.forEachIndex(
                2,
                i -> {
                  loopStarted.countDown();
                  bothTasksStarted.countDown();
                  awaitLatch(bothTasksStarted);
                }),
        () -> awaitLatch(loopStarted));
  }

  private static void awaitLatch(CountDownLatch latch) {
    try {
      assertThat(latch.await(20, TimeUnit.SECONDS)).isTrue();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void nestedLoopsPreserveOrderAndThreadLimit() {
    Workers workers = new Workers(3);
    AtomicInteger activeTaskCount = new AtomicInteger();
    AtomicInteger maxActiveTaskCount = new AtomicInteger();
    List<List<Integer>> results =
        workers.mapIndices(
            5,
            i ->
                workers.mapIndices(
                    20,
                    j -> {
                      maxActiveTaskCount.accumulateAndGet(
                          activeTaskCount.incrementAndGet(), Math::max);
                      LockSupport.parkNanos(1_000_000);
                      activeTaskCount.decrementAndGet();
                      return 20 * i + j;
                    }));
    assertThat(results.stream().flatMap(List::stream).toList())
        .isSorted()
        .hasSize(100)
        .doesNotHaveDuplicates();
    assertThat(maxActiveTaskCount.get()).isBetween(2, 3);
  }

  @Test
  void rethrowsFailureWithLowestIndex() {
    assertThatThrownBy(() ->
            new Workers(4)
                .forEachIndex(
                    50,
                    i -> {
                      if (i >= 7) {
                        throw new InputException("item " + i);
                      }
                    }))
        .hasMessage("item 7");
  }
}
