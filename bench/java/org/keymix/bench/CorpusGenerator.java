package org.keymix.bench;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.read.LogFileReader;

/**
 * Writes corpora of KLiCKe logs, one per participant, by resampling and perturbing real logs.
 *
 * <p>Each participant takes one source log, samples its sentences with replacement, and has a
 * speed, a spread and a pause length of their own. Of the participants, 2% each are very slow, very
 * fast and nearly empty.
 *
 * <p>Arguments: SOURCE_LOGS, then OUTPUT_DIRECTORY LOG_COUNT SEED for each corpus.
 */
public final class CorpusGenerator {
  private static final int MEDIAN_KEY_COUNT = 3300;
  private static final double OUTLIER_FRACTION = 0.02;
  private static final double TYPICAL_IKI_MS = 180;
  private static final double PAUSE_THRESHOLD_MS = 600;

  private CorpusGenerator() {}

  /** A key press, with the interval that precedes it. */
  private record TimedKey(PressKind kind, String text, double iki) {}

  private record SourceLog(List<List<TimedKey>> sentences) {}

  /** A participant's transform of the source's intervals, on the log scale. */
  private record Perturbation(double shift, double scale, double pauseScale) {
    long perturbInterval(double iki, SplittableRandom random) {
      double logRatio =
          shift
              + scale * Math.log(iki / TYPICAL_IKI_MS)
              + (pauseScale - 1) * Math.max(0, Math.log(iki / PAUSE_THRESHOLD_MS))
              + random.nextGaussian(0, 0.05);
      return Math.max(1, Math.round(TYPICAL_IKI_MS * Math.exp(logRatio)));
    }
  }

  public static void main(String[] args) throws IOException {
    List<SourceLog> sources;
    try (InputFileSet files = InputFileSet.of(List.of(Path.of(args[0])))) {
      sources = files.getFiles().parallelStream().map(CorpusGenerator::readSource).toList();
    }
    for (int argument = 1; argument < args.length; argument += 3) {
      Path directory = Files.createDirectories(Path.of(args[argument]));
      long seed = Long.parseLong(args[argument + 2]);
      IntStream.range(0, Integer.parseInt(args[argument + 1]))
          .parallel()
          .forEach(index ->
              writeLog(
                  directory.resolve("w" + (index + 1) + ".csv"),
                  sources,
                  new SplittableRandom((seed << 32) + index)));
    }
  }

  private static SourceLog readSource(InputFile file) {
    List<LogEvent> events = new ArrayList<>();
    LogFileReader.readLogs(file, Map.of(), List.of(), log -> events.addAll(log.events()));
    List<List<TimedKey>> sentences = new ArrayList<>();
    List<TimedKey> sentence = new ArrayList<>();
    double previousTime = Double.NaN;
    for (LogEvent event : events) {
      if (event instanceof KeyPress press) {
        double iki = press.time() - previousTime;
        previousTime = press.time();
        if (iki > 0 && press.kind() != PressKind.REPEAT) {
          sentence.add(new TimedKey(press.kind(), press.text(), iki));
          if (press.text().equals(".")) {
            sentences.add(sentence);
            sentence = new ArrayList<>();
          }
        }
      }
    }
    if (sentences.isEmpty()) {
      sentences.add(sentence);
    }
    return new SourceLog(sentences);
  }

  private static void writeLog(Path file, List<SourceLog> sources, SplittableRandom random) {
    List<List<TimedKey>> sentences = sources.get(random.nextInt(sources.size())).sentences();
    int outlierType = (int) (random.nextDouble() / OUTLIER_FRACTION);
    double shift =
        switch (outlierType) {
          case 0 -> Math.log(random.nextDouble(3, 6));
          case 1 -> Math.log(random.nextDouble(0.25, 0.45));
          default -> random.nextGaussian(0, 0.15);
        };
    Perturbation perturbation =
        new Perturbation(
            shift, Math.exp(random.nextGaussian(0, 0.08)), Math.exp(random.nextGaussian(0, 0.12)));
    int keyCount =
        outlierType == 2
            ? random.nextInt(5, 60)
            : (int) (MEDIAN_KEY_COUNT * Math.exp(random.nextGaussian(0, 0.4)));
    List<TimedKey> keys = new ArrayList<>(List.of(new TimedKey(PressKind.CHARACTER, "A", 1000)));
    while (keys.size() < keyCount) {
      keys.addAll(sentences.get(random.nextInt(sentences.size())));
    }
    try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(file)) {
      writeKeys(csv, keys.subList(0, keyCount), perturbation, random);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Applies every key at the end of the text, since resampling invalidates caret positions. */
  private static void writeKeys(
      CsvWriter csv, List<TimedKey> keys, Perturbation perturbation, SplittableRandom random) {
    csv.writeRecord("DownTime", "DownEvent", "Cursorposition", "TextChange", "Activity");
    StringBuilder text = new StringBuilder();
    long time = 0;
    for (TimedKey key : keys) {
      time += perturbation.perturbInterval(key.iki(), random);
      String name = key.kind() == PressKind.MODIFIER ? "Shift" : "Leftclick";
      String change = "NoChange";
      String activity = "Nonproduction";
      if (key.kind() == PressKind.CHARACTER && key.text().length() == 1) {
        change = key.text();
        name = change.equals(" ") ? "Space" : change.equals("\n") ? "Enter" : change;
        activity = "Input";
        text.append(change);
      } else if (key.kind() == PressKind.BACKSPACE && !text.isEmpty()) {
        change = text.substring(text.length() - 1);
        name = "Backspace";
        activity = "Remove/Cut";
        text.setLength(text.length() - 1);
      }
      csv.writeRecord("" + time, name, "" + text.length(), change.replace("\n", "\\n"), activity);
    }
  }
}
