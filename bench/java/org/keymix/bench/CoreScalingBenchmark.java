package org.keymix.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.keymix.report.Report;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Settings;
import org.keymix.study.workflow.CompletedStudy;

/**
 * Runs a full analysis on one thread, and records the CPU time and dependencies of every task. From
 * these it simulates the scheduling of {@link Workers} on more cores. JIT threads, garbage
 * collection and memory contention are excluded.
 *
 * <p>Arguments: INPUT [OPTION=VALUE ...], such as {@code logs design=design.csv by=prompt}.
 */
public final class CoreScalingBenchmark extends Workers {
  /** A serial segment of one task, between its parallel loops. */
  private static final class TaskSegment {
    final int sequenceNumber;
    final String callerClass;
    final List<TaskSegment> successors = new ArrayList<>();
    int predecessorCount;
    int pendingPredecessorCount;
    double seconds;
    double endTime;
    TaskSegment criticalPredecessor;

    TaskSegment(int sequenceNumber, String callerClass) {
      this.sequenceNumber = sequenceNumber;
      this.callerClass = callerClass;
    }

    void addSuccessor(TaskSegment successor) {
      successors.add(successor);
      successor.predecessorCount++;
    }
  }

  private static final String SERIAL_PART = "outside any loop";

  private final List<TaskSegment> segments =
      new ArrayList<>(List.of(new TaskSegment(0, SERIAL_PART)));
  private double lastCpuSeconds = PowerBenchmark.getThreadCpuSeconds();

  private CoreScalingBenchmark() {
    super(16);
  }

  public static void main(String[] args) throws IOException {
    Settings settings = Settings.of(Path.of(args[0]));
    for (String option : List.of(args).subList(1, args.length)) {
      String[] keyAndValue = option.split("=", 2);
      settings = settings.set(keyAndValue[0], keyAndValue[1]);
    }
    Path tempDirectory = Files.createTempDirectory("keymix-bench");
    CoreScalingBenchmark recorder = new CoreScalingBenchmark();
    try {
      CompletedStudy.runAnalysis(settings, recorder, Monitor.SILENT)
          .writeOutput(tempDirectory, Report::writeReport, Monitor.SILENT);
      recorder.beginSegment(SERIAL_PART);
    } finally {
      try (Stream<Path> files = Files.walk(tempDirectory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
    recorder.printReport();
  }

  @Override
  public void forEachIndex(int taskCount, IntConsumer task) {
    String callerClass =
        StackWalker.getInstance()
            .walk(frames ->
                frames
                    .map(frame -> frame.getClassName().replace("org.keymix.", ""))
                    .filter(name -> !name.startsWith("run.") && !name.startsWith("bench."))
                    .findFirst()
                    .orElseThrow());
    TaskSegment fork = getCurrentSegment();
    List<TaskSegment> lastSegments = new ArrayList<>(List.of(fork));
    for (int i = 0; i < taskCount; i++) {
      fork.addSuccessor(beginSegment(callerClass));
      task.accept(i);
      lastSegments.add(getCurrentSegment());
    }
    TaskSegment join = beginSegment(fork.callerClass);
    lastSegments.forEach(lastSegment -> lastSegment.addSuccessor(join));
  }

  private TaskSegment getCurrentSegment() {
    return segments.getLast();
  }

  private TaskSegment beginSegment(String callerClass) {
    double now = PowerBenchmark.getThreadCpuSeconds();
    getCurrentSegment().seconds = now - lastCpuSeconds;
    lastCpuSeconds = now;
    segments.add(new TaskSegment(segments.size(), callerClass));
    return getCurrentSegment();
  }

  /** Simulates the schedule on {@code coreCount} cores, and returns the segment that ends last. */
  private TaskSegment simulateSchedule(int coreCount) {
    segments.forEach(segment -> segment.pendingPredecessorCount = segment.predecessorCount);
    PriorityQueue<TaskSegment> ready =
        new PriorityQueue<>(Comparator.comparingInt(segment -> segment.sequenceNumber));
    PriorityQueue<TaskSegment> running =
        new PriorityQueue<>(Comparator.comparingDouble(segment -> segment.endTime));
    TaskSegment last = segments.getFirst();
    last.endTime = last.seconds;
    for (running.add(last); !running.isEmpty(); ) {
      last = running.remove();
      for (TaskSegment successor : last.successors) {
        if (--successor.pendingPredecessorCount == 0) {
          successor.criticalPredecessor = last;
          ready.add(successor);
        }
      }
      while (running.size() < coreCount && !ready.isEmpty()) {
        TaskSegment segment = ready.remove();
        segment.endTime = last.endTime + segment.seconds;
        running.add(segment);
      }
    }
    return last;
  }

  private void printReport() {
    double totalSeconds = simulateSchedule(1).endTime;
    System.out.println("| Cores | Computed time | Speed-up |\n|---|---|---|");
    for (int coreCount : new int[] {1, 2, 4, 8, 16}) {
      double time = simulateSchedule(coreCount).endTime;
      System.out.printf(
          Locale.ROOT, "| %d | %.1f s | %.1f |%n", coreCount, time, totalSeconds / time);
    }
    Map<String, double[]> secondsByCaller = new TreeMap<>();
    segments.forEach(segment ->
        secondsByCaller.computeIfAbsent(segment.callerClass, o -> new double[2])[0] +=
            segment.seconds);
    TaskSegment last = simulateSchedule(Integer.MAX_VALUE);
    for (TaskSegment segment = last; segment != null; segment = segment.criticalPredecessor) {
      secondsByCaller.get(segment.callerClass)[1] += segment.seconds;
    }
    System.out.printf(
        Locale.ROOT,
        "%nOf %.1f s of CPU in %,d segments, %.1f%% is %s. The critical path takes %.1f s.%n%n"
            + "| Tasks of | CPU | On the critical path |%n|---|---|---|%n",
        totalSeconds,
        segments.size(),
        100 * secondsByCaller.get(SERIAL_PART)[0] / totalSeconds,
        SERIAL_PART,
        last.endTime);
    secondsByCaller.entrySet().stream()
        .sorted(Comparator.comparingDouble(entry -> -entry.getValue()[0]))
        .filter(entry -> entry.getValue()[0] > totalSeconds / 200)
        .forEach(entry ->
            System.out.printf(
                Locale.ROOT,
                "| %s | %.2f s | %.2f s |%n",
                entry.getKey(),
                entry.getValue()[0],
                entry.getValue()[1]));
  }
}
