package org.keymix.run;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs nestable parallel loops on a bounded number of threads. The calling thread always
 * participates. An idle worker takes, from any loop, the pending task that is first in serial
 * execution order. Results are in index order at any thread count.
 */
public class Workers {
  /** Runs everything on the calling thread. */
  public static final Workers SERIAL = new Workers(1);

  /** The indices of the current thread's task in all enclosing loops, outermost first. */
  private static final ScopedValue<int[]> CURRENT_INDEX_PATH = ScopedValue.newInstance();

  private final int threadCount;

  /** The loops with unclaimed tasks. Also the lock for all shared state. */
  private final List<ParallelLoop> pendingLoops = new ArrayList<>();

  private int availablePermits;

  public Workers(int threadCount) {
    this.threadCount = threadCount;
    this.availablePermits = threadCount - 1;
  }

  public int getThreadCount() {
    return threadCount;
  }

  /** Returns task(0), ..., task(taskCount - 1), or rethrows the failure with the lowest index. */
  public <T> List<T> mapIndices(int taskCount, IntFunction<T> task) {
    return mapIndices(taskCount, taskCount, task);
  }

  /**
   * Like {@link #mapIndices(int, IntFunction)}, with at most {@code maxConcurrentTasks} tasks in
   * progress; each may use all threads in nested loops.
   */
  public <T> List<T> mapIndices(int taskCount, int maxConcurrentTasks, IntFunction<T> task) {
    AtomicReferenceArray<T> resultSlots = new AtomicReferenceArray<>(taskCount);
    int batchSize = maxConcurrentTasks >= threadCount ? taskCount : maxConcurrentTasks;
    for (int start = 0; start < taskCount; start += batchSize) {
      int batchStart = start;
      forEachIndex(
          Math.min(batchSize, taskCount - batchStart),
          i -> resultSlots.set(batchStart + i, task.apply(batchStart + i)));
    }
    List<T> results = new ArrayList<>(taskCount);
    for (int i = 0; i < taskCount; i++) {
      results.add(resultSlots.get(i));
    }
    return results;
  }

  /** Runs task(0), ..., task(taskCount - 1), or rethrows the failure with the lowest index. */
  public void forEachIndex(int taskCount, IntConsumer task) {
    if (threadCount == 1 || taskCount < 2) {
      for (int i = 0; i < taskCount; i++) {
        task.accept(i);
      }
    } else {
      new ParallelLoop(taskCount, task).runAllTasks();
    }
  }

  /** Runs {@code jobs} concurrently, and rethrows the failure with the lowest index. */
  public void runJobs(Runnable... jobs) {
    forEachIndex(jobs.length, i -> jobs[i].run());
  }

  /** Returns a task for {@link #runJobs} that stores the result of {@code supplier}. */
  public static <T> ResultTask<T> createTask(Supplier<T> supplier) {
    return new ResultTask<>(supplier);
  }

  /** A task whose result is available after it has run. */
  public static final class ResultTask<T> implements Runnable {
    private final Supplier<T> supplier;
    private @Nullable T result;

    private ResultTask(Supplier<T> supplier) {
      this.supplier = supplier;
    }

    @Override
    public void run() {
      result = supplier.get();
    }

    public T getResult() {
      return Objects.requireNonNull(result, "the job has not been run");
    }
  }

  /** Starts up to {@code maxWorkerCount} workers, limited by {@code availablePermits}. */
  private void startWorkers(int maxWorkerCount) {
    for (int i = 0; i < maxWorkerCount && availablePermits > 0; i++) {
      Thread worker = new Thread(this::runWorkerLoop, "keymix-worker");
      worker.setDaemon(true);
      worker.start();
      availablePermits--;
    }
  }

  private void runWorkerLoop() {
    while (true) {
      ParallelLoop earliestLoop = null;
      int index;
      synchronized (pendingLoops) {
        for (int i = 0; i < pendingLoops.size(); i++) {
          ParallelLoop loop = pendingLoops.get(i);
          if (earliestLoop == null
              || Arrays.compare(loop.nextIndexPath, earliestLoop.nextIndexPath) < 0) {
            earliestLoop = loop;
          }
        }
        if (earliestLoop == null) {
          availablePermits++;
          return;
        }
        index = earliestLoop.claimNextIndex();
      }
      if (earliestLoop.runTask(index)) {
        return;
      }
    }
  }

  private final class ParallelLoop {
    private final int taskCount;
    private final IntConsumer task;
    private final int[] parentIndexPath = CURRENT_INDEX_PATH.orElse(new int[0]);
    private final int[] nextIndexPath = getIndexPath(0);
    private final Semaphore completionSignal = new Semaphore(0);
    private int nextIndex;
    private int runningTaskCount;
    private boolean callerWaiting;
    private int failedIndex = Integer.MAX_VALUE;
    private @Nullable Throwable failure;

    ParallelLoop(int taskCount, IntConsumer task) {
      this.taskCount = taskCount;
      this.task = task;
    }

    void runAllTasks() {
      int index;
      synchronized (pendingLoops) {
        pendingLoops.add(this);
        index = claimNextIndex();
        startWorkers(taskCount - 1);
      }
      while (index < taskCount) {
        runTask(index);
        synchronized (pendingLoops) {
          index = nextIndex < taskCount ? claimNextIndex() : taskCount;
        }
      }
      if (releasePermitWhileWaiting()) {
        completionSignal.acquireUninterruptibly();
      }
      if (failure instanceof RuntimeException exception) {
        throw exception;
      }
      if (failure instanceof Error error) {
        throw error;
      }
    }

    /**
     * If tasks are still running, releases the caller's permit for other loops and returns true.
     */
    private boolean releasePermitWhileWaiting() {
      synchronized (pendingLoops) {
        callerWaiting = runningTaskCount > 0;
        if (callerWaiting) {
          availablePermits++;
          startWorkers(pendingLoops.size());
        }
        return callerWaiting;
      }
    }

    private int[] getIndexPath(int index) {
      int[] indexPath = Arrays.copyOf(parentIndexPath, parentIndexPath.length + 1);
      indexPath[parentIndexPath.length] = index;
      return indexPath;
    }

    int claimNextIndex() {
      runningTaskCount++;
      if (nextIndex == taskCount - 1) {
        pendingLoops.remove(this);
      }
      nextIndexPath[parentIndexPath.length] = nextIndex + 1;
      return nextIndex++;
    }

    /**
     * Runs task {@code index}, and returns whether this thread transferred its permit to the loop's
     * waiting caller.
     */
    boolean runTask(int index) {
      Throwable thrown = null;
      try {
        ScopedValue.where(CURRENT_INDEX_PATH, getIndexPath(index)).run(() -> task.accept(index));
      } catch (RuntimeException | Error e) {
        thrown = e;
      }
      synchronized (pendingLoops) {
        if (thrown != null && index < failedIndex) {
          failedIndex = index;
          failure = thrown;
          nextIndex = taskCount;
          pendingLoops.remove(this);
        }
        boolean isLastTask = --runningTaskCount == 0 && callerWaiting;
        if (isLastTask) {
          completionSignal.release();
        }
        return isLastTask;
      }
    }
  }
}
