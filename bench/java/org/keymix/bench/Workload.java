package org.keymix.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.keymix.DefaultInputOptions;
import org.keymix.io.InputFile;
import org.keymix.model.ModelSpec;
import org.keymix.model.design.Model;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.posterior.mcmc.PosteriorFit;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.study.Settings;
import org.keymix.study.fit.ModelDataLoader;
import org.keymix.table.Table;
import org.keymix.table.read.Dataset;
import org.keymix.writing.synthetic.SimulatedLogs;

/** A synthetic study of one size. Its files and fits are created lazily and cached. */
final class Workload {
  static final List<String> FACTORS = List.of("task", "location");
  private static final ModelSpec.Limits TRIMMING_LIMITS = new ModelSpec.Limits(50, 30_000);
  static final Workers WORKERS = new Workers(Runtime.getRuntime().availableProcessors());

  private static final List<String> TASKS = List.of("email", "essay", "summary");
  private static final List<String> LOCATIONS =
      List.of("within word", "before word", "before sentence");
  private static final int BIGRAM_COUNT = 60;

  final int participantCount;
  final int rowsPerParticipant;
  final long seed;
  final Path directory;
  private final Map<Boolean, PosteriorFit> fits = new HashMap<>();

  Workload(int participantCount, int rowsPerParticipant, long seed, Path parent)
      throws IOException {
    this.participantCount = participantCount;
    this.rowsPerParticipant = rowsPerParticipant;
    this.seed = seed;
    this.directory = Files.createTempDirectory(parent, "study");
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d participants, about %,d rows",
        participantCount,
        participantCount * rowsPerParticipant);
  }

  /**
   * Generates an unbalanced table: row counts vary by participant, and each participant lacks one
   * of the three tasks.
   */
  String generateCsv(boolean fractionalIkis) {
    Random random = new Random(seed);
    double[] bigramEffects = random.doubles(BIGRAM_COUNT, -0.15, 0.15).toArray();
    StringBuilder text = new StringBuilder("participant,task,location,edit,bigram,length,iki\n");
    for (int participantIndex = 0; participantIndex < participantCount; participantIndex++) {
      double participantEffect = random.nextGaussian(0, 0.25);
      double[] hesitationEffects = new double[TASKS.size() * LOCATIONS.size()];
      for (int cell = 0; cell < hesitationEffects.length; cell++) {
        hesitationEffects[cell] = random.nextGaussian(0, 0.45);
      }
      for (int row = (int) (rowsPerParticipant * random.nextDouble(0.5, 1.5)); row > 0; row--) {
        int task = (participantIndex + random.nextInt(2)) % TASKS.size();
        int locationIndex = random.nextInt(10) < 6 ? 0 : random.nextInt(4) < 3 ? 1 : 2;
        int bigram = random.nextInt(BIGRAM_COUNT);
        int length = random.nextInt(2, 12);
        double odds =
            Math.exp(
                -1.7 + locationIndex + 0.2 * task + hesitationEffects[3 * task + locationIndex]);
        double logIki =
            4.9
                + 0.3 * locationIndex
                + 0.05 * task
                + participantEffect
                + bigramEffects[bigram]
                + 0.01 * length;
        logIki +=
            random.nextDouble() < odds / (1 + odds)
                ? random.nextGaussian(1 + 0.3 * locationIndex, 0.8)
                : random.nextGaussian(0, 0.33);
        text.append('w').append(participantIndex).append(',').append(TASKS.get(task)).append(',');
        text.append(LOCATIONS.get(locationIndex)).append(',').append(random.nextInt(14) == 0);
        text.append(",b").append(bigram).append(',').append(length).append(',');
        text.append(
            fractionalIkis
                ? "" + Math.rint(1e5 * Math.exp(logIki)) / 1e5
                : "" + Math.round(Math.exp(logIki)));
        text.append('\n');
      }
    }
    return text.toString();
  }

  Path getOrWriteTable(boolean fractionalIkis) {
    Path file = directory.resolve(fractionalIkis ? "fractions.csv" : "intervals.csv");
    try {
      return Files.exists(file) ? file : Files.writeString(file, generateCsv(fractionalIkis));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns a directory with logs/ and design.csv, whose factor is named group. */
  Path getOrWriteLogs() throws IOException {
    Path studyDirectory = directory.resolve("raw");
    if (!Files.exists(studyDirectory)) {
      SimulatedLogs.SimulatedStudyDesign defaultPlan =
          SimulatedLogs.SimulatedStudyDesign.createTwoGroupDesign();
      SimulatedLogs.writeStudy(
          studyDirectory,
          new SimulatedLogs.SimulatedStudyDesign(
              "group", defaultPlan.conditions(), false, participantCount, rowsPerParticipant / 50),
          seed);
    }
    return studyDirectory;
  }

  static Table readTable(InputFile source) {
    return Dataset.readTables(List.of(source), DefaultInputOptions.createRequiredColumns("task"))
        .table();
  }

  static Table reduceTable(Table table) {
    return ModelDataLoader.reduceIntervals(table, Settings.of().set("by", "task"));
  }

  PosteriorFit getOrFitDefaultModel(boolean fractionalIkis) {
    return fits.computeIfAbsent(
        fractionalIkis,
        _ -> {
          Table rows = reduceTable(readTable(InputFile.of(getOrWriteTable(fractionalIkis))));
          ModelSpec spec =
              ModelSpec.of(PresetCatalog.DEFAULT_PRESET, FACTORS).withTruncation(TRIMMING_LIMITS);
          Model model = Model.compileModel(spec, rows);
          return PosteriorFit.samplePosterior(
              model, new SamplerSettings(4, 1000, seed), WORKERS, Monitor.SILENT);
        });
  }
}
