package org.keymix.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import org.keymix.run.Monitor;
import org.keymix.study.Settings;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.writing.TextDetail;

/** Prints the least thread CPU seconds of reading logs, with and without character tracking. */
public final class WordTrackingBenchmark {
  private static final int ROUND_COUNT = 6;

  private WordTrackingBenchmark() {}

  public static void main(String[] args) {
    Settings untracked = Settings.of(Path.of(args[0])).set("threads", "1");
    Settings tracked = untracked.set("covariate", "word_length,session_progress");
    double trackedSeconds = Double.POSITIVE_INFINITY;
    double untrackedSeconds = Double.POSITIVE_INFINITY;
    for (int round = 0; round < ROUND_COUNT; round++) {
      trackedSeconds = Math.min(trackedSeconds, measureReading(tracked));
      untrackedSeconds = Math.min(untrackedSeconds, measureReading(untracked));
    }
    System.out.println(trackedSeconds + " " + untrackedSeconds);
  }

  private static double measureReading(Settings settings) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long start = threads.getCurrentThreadCpuTime();
    TransitionExporter.readCorpus(settings, TextDetail.WORDS, Monitor.SILENT);
    return (threads.getCurrentThreadCpuTime() - start) / 1e9;
  }
}
