package org.keymix.bench;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.keymix.Keymix;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.simulation.Criterion;
import org.keymix.simulation.Population;
import org.keymix.simulation.PowerPlan;
import org.keymix.simulation.Size;
import org.keymix.simulation.power.PowerAnalysis;
import org.keymix.study.Option;
import org.keymix.study.Settings;

/**
 * Times a replicate against a warmed-up library fit of the same data, and a two-thread run against
 * a single-thread run. The optional argument is the replicate count.
 */
public final class PowerBenchmark {
  static final String PARAMETER_VALUES_CSV =
      """
      parameter,level,value
      beta,L1:before word,5.3
      beta,L1:within word,5
      beta,L2:before word,5.5
      beta,L2:within word,5.1
      delta,,1
      theta,before word,-0.5
      theta,within word,-2
      sigma,,0.3
      sigma_hesitant,,0.7
      sd_beta,,0.2
      sd_theta,,0.5
      """;
  static final Settings MODEL_SETTINGS =
      Settings.of().set("model", "mixture").set("by", "language");

  private static final Size SIZE = new Size(20, 100);

  private PowerBenchmark() {}

  public static void main(String[] args) throws IOException {
    int replicateCount = args.length > 0 ? Integer.parseInt(args[0]) : 40;
    Path tempDirectory = Files.createTempDirectory("keymix-power");
    try {
      Path valuesFile =
          Files.writeString(tempDirectory.resolve("values.csv"), PARAMETER_VALUES_CSV);
      Population population = Population.ofValues(valuesFile, MODEL_SETTINGS, List.of());
      compareReplicatesWithFits(population, replicateCount / 2, tempDirectory.resolve("study.csv"));
      double oneThreadSeconds = timePowerRun(population, replicateCount, 1, tempDirectory);
      double twoThreadSeconds = timePowerRun(population, replicateCount, 2, tempDirectory);
      System.out.printf(
          "%d replicates: %.1f s on one thread, %.1f s on two; %.2f times the throughput%n",
          replicateCount, oneThreadSeconds, twoThreadSeconds, oneThreadSeconds / twoThreadSeconds);
    } finally {
      try (Stream<Path> files = Files.walk(tempDirectory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static void compareReplicatesWithFits(
      Population population, int replicateCount, Path table) {
    PowerAnalysis power = new PowerAnalysis(population, Settings.of());
    double replicateSeconds = 0;
    double fitSeconds = 0;
    // Iterations with replicateNumber <= 0 are JVM warm-up.
    for (int replicateNumber = -3; replicateNumber <= replicateCount; replicateNumber++) {
      long seed = power.deriveSeed(SIZE, replicateNumber);
      Keymix.simulate(population, SIZE, seed, table);
      double start = getThreadCpuSeconds();
      power.runReplicate(SIZE, replicateNumber, Workers.SERIAL, Monitor.SILENT);
      double fitStart = getThreadCpuSeconds();
      Keymix.fit(
          MODEL_SETTINGS
              .withInputs(List.of(table))
              .with(Option.SEED, seed)
              .with(Option.THREADS, 1));
      replicateSeconds += replicateNumber > 0 ? fitStart - start : 0;
      fitSeconds += replicateNumber > 0 ? getThreadCpuSeconds() - fitStart : 0;
    }
    System.out.printf(
        "mixture, %s: a replicate takes %.3f s of CPU and a warm fit %.3f s; ratio %.2f%n",
        SIZE,
        replicateSeconds / replicateCount,
        fitSeconds / replicateCount,
        replicateSeconds / fitSeconds);
  }

  private static double timePowerRun(
      Population population, int replicateCount, int threadCount, Path tempDirectory) {
    PowerPlan plan = new PowerPlan(List.of(SIZE), replicateCount, Criterion.EXCLUDES_ZERO, 0.8);
    long start = System.nanoTime();
    new PowerAnalysis(population, Settings.of().with(Option.THREADS, threadCount))
        .runPlan(plan, tempDirectory.resolve("threads-" + threadCount), Monitor.SILENT);
    return (System.nanoTime() - start) / 1e9;
  }

  static double getThreadCpuSeconds() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e9;
  }
}
