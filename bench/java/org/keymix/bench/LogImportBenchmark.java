package org.keymix.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ctc.wstx.stax.WstxInputFactory;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.keymix.DefaultInputOptions;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.run.Monitor;
import org.keymix.run.Workers;
import org.keymix.writing.Corpus;
import org.keymix.writing.corpus.CorpusReader;
import org.keymix.writing.synthetic.IdfxWriter;

/**
 * Times log import against bare parsers, and measures how it scales with input size. Run with
 * -Xmx1g. The optional argument is the directory of essay logs, if they are not in ../shared.
 */
public final class LogImportBenchmark {
  private static final Workers ALL_CORES = new Workers(Runtime.getRuntime().availableProcessors());

  private LogImportBenchmark() {}

  public static void main(String[] args) {
    Path logDirectory = Path.of(args.length > 0 ? args[0] : "../shared/data/essays/logs");
    try (InputFileSet sources = InputFileSet.of(List.of(logDirectory))) {
      List<InputFile> essays = sources.getFiles();
      compareWithBareParser("idfx, bare StAX", essays, LogImportBenchmark::parseWithStax);
      compareWithBareParser(
          "KLiCKe, bare FastCSV", createKlickeLogs(64), LogImportBenchmark::parseWithFastCsv);
      List<InputFile> tenLogs = createKlickeLogs(10);
      List<InputFile> hundredLogs = createKlickeLogs(100);
      printTimeRatio(
          "ten times the logs",
          () -> importLogs(hundredLogs, Workers.SERIAL),
          () -> importLogs(tenLogs, Workers.SERIAL));
      List<InputFile> shortLog = List.of(createEssayLog(20_000));
      List<InputFile> longLog = List.of(createEssayLog(200_000));
      printTimeRatio(
          "a log ten times as long",
          () -> importLogs(longLog, Workers.SERIAL),
          () -> importLogs(shortLog, Workers.SERIAL));
      measureThousandLogHeap(essays);
    }
  }

  private static void compareWithBareParser(
      String name, List<InputFile> logs, ToLongFunction<InputFile> bareParser) {
    LongSupplier baseline = () -> logs.stream().mapToLong(bareParser).sum();
    printTimeRatio(name + ", import on all cores", () -> importLogs(logs, ALL_CORES), baseline);
    printTimeRatio(name + ", import on one core", () -> importLogs(logs, Workers.SERIAL), baseline);
  }

  /**
   * Prints the ratio of the minimum times of {@code candidate} and {@code baseline} over
   * alternating runs, which excludes JIT warm-up.
   */
  private static void printTimeRatio(String name, LongSupplier candidate, LongSupplier baseline) {
    double[] minWallMs = {Double.MAX_VALUE, Double.MAX_VALUE};
    double[] minCpuMs = minWallMs.clone();
    for (int run = 0; run < 20; run++) {
      long startNanos = System.nanoTime();
      long cpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      if ((run % 2 == 0 ? candidate : baseline).getAsLong() == 0) {
        throw new IllegalStateException(name + ": the task read 0 rows or characters");
      }
      cpuNanos = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpuNanos;
      minWallMs[run % 2] = Math.min(minWallMs[run % 2], (System.nanoTime() - startNanos) / 1e6);
      minCpuMs[run % 2] = Math.min(minCpuMs[run % 2], cpuNanos / 1e6);
    }
    System.out.printf(
        Locale.ROOT,
        "%-46s %6.0f / %5.0f ms = %5.2f; the calling thread's CPU %.0f / %.0f ms = %.2f%n",
        name,
        minWallMs[0],
        minWallMs[1],
        minWallMs[0] / minWallMs[1],
        minCpuMs[0],
        minCpuMs[1],
        minCpuMs[0] / minCpuMs[1]);
  }

  /**
   * Each copy of an essay has one letter changed, so that duplicate detection does not reject it.
   */
  private static void measureThousandLogHeap(List<InputFile> essays) {
    List<InputFile> logs = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      InputFile essay = essays.get(i % essays.size());
      String value = "<value>" + (char) ('α' + i / essays.size()) + "<";
      logs.add(
          new InputFile(
              i + ".idfx",
              () -> {
                String log = new String(essay.readPrefix(Integer.MAX_VALUE), UTF_8);
                return new ByteArrayInputStream(
                    log.replaceFirst("<value>e<", value).getBytes(UTF_8));
              }));
    }
    Corpus corpus =
        CorpusReader.readLogs(
            logs, DefaultInputOptions.createLogOptions(), ALL_CORES, Monitor.SILENT);
    System.gc();
    Runtime runtime = Runtime.getRuntime();
    long retainedBytes = runtime.totalMemory() - runtime.freeMemory();
    System.out.printf(
        Locale.ROOT,
        "%d logs, %,d transitions: imported in a heap of %d MB, retaining %d MB%n",
        corpus.sessions().size(),
        corpus.transitions().rows(),
        runtime.maxMemory() >> 20,
        retainedBytes >> 20);
  }

  private static long importLogs(List<InputFile> logs, Workers workers) {
    return CorpusReader.readLogs(
            logs, DefaultInputOptions.createLogOptions(), workers, Monitor.SILENT)
        .transitions()
        .rows();
  }

  /** Visits every token and its text, which is the minimum work of any reader. */
  private static long parseWithStax(InputFile source) {
    WstxInputFactory factory = new WstxInputFactory();
    factory.getConfig().doAllowXml11EscapedCharsInXml10(true);
    long length = 0;
    try (InputStream in = source.openStream()) {
      XMLStreamReader xml = factory.createXMLStreamReader(in);
      while (xml.hasNext()) {
        length += xml.next() == XMLStreamReader.CHARACTERS ? xml.getTextLength() : 0;
      }
      return length;
    } catch (IOException | XMLStreamException e) {
      throw new IllegalStateException(e);
    }
  }

  private static long parseWithFastCsv(InputFile source) {
    try (var rows =
        CsvReader.builder().ofCsvRecord(new InputStreamReader(source.openStream(), UTF_8))) {
      return rows.stream().mapToLong(row -> row.getFieldCount()).sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static char sampleKey(Random random) {
    return "etaoinshr  ".charAt(random.nextInt(11));
  }

  /** One paragraph without a full stop, typed in front of its last word. */
  private static InputFile createEssayLog(int keyCount) {
    Random random = new Random(keyCount);
    IdfxWriter log = new IdfxWriter(Map.of(), "");
    for (int i = 0; i < keyCount; i++) {
      log.addCharacterEvent(200L * i, 200L * i + 80, sampleKey(random), i < 9 ? i : i - 9, i);
    }
    return InputFile.of("long.idfx", log.toString());
  }

  private static List<InputFile> createKlickeLogs(int logCount) {
    return IntStream.range(0, logCount).mapToObj(LogImportBenchmark::createKlickeLog).toList();
  }

  private static InputFile createKlickeLog(int logIndex) {
    Random random = new Random(logIndex);
    String[] words =
        "the of and to in is that for people think more because school would their good"
            .split(" ", -1);
    StringBuilder text = new StringBuilder();
    while (text.length() < 3000) {
      text.append(words[random.nextInt(words.length)]).append(random.nextInt(15) == 0 ? ". " : " ");
    }
    StringBuilder log =
        new StringBuilder(
            "\"\",\"DownEventID\",\"UpEventID\",\"DownTime\",\"UpTime\",\"ActionTime\",\"DownEvent\",\"UpEvent\",\"Cursorposition\",\"WordCount\",\"TextChange\",\"Activity\"\n");
    for (int i = 1, time = 0; i <= text.length(); i++, time += 60 + random.nextInt(400)) {
      char c = text.charAt(i - 1);
      String name = c == ' ' ? "Space" : "" + c;
      log.append(
          "\"%1$d\",\"%1$d\",\"%1$d\",%2$d,%3$d,80,\"%4$s\",\"%4$s\",\"%1$d\",\"%5$d\",\"%6$s\",\"Input\"\n"
              .formatted(i, time, time + 80, name, i / 5, c));
    }
    return InputFile.of(logIndex + ".csv", log.toString());
  }
}
