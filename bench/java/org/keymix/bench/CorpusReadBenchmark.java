package org.keymix.bench;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.keymix.run.Monitor;
import org.keymix.study.Settings;
import org.keymix.study.workflow.TransitionExporter;
import org.keymix.writing.TextDetail;

/** Reads the logs in a directory as fit does, and prints the seconds since the JVM started. */
public final class CorpusReadBenchmark {
  private CorpusReadBenchmark() {}

  public static void main(String[] args) {
    TransitionExporter.readCorpus(Settings.of(Path.of(args[0])), TextDetail.WORDS, Monitor.SILENT);
    System.out.println(ManagementFactory.getRuntimeMXBean().getUptime() / 1000.0);
  }
}
