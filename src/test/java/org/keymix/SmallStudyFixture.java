package org.keymix;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.keymix.io.InputFile;
import org.keymix.table.Table;
import org.keymix.table.read.TextTable;

/** A small simulated interval table, and helpers for inspecting output files. */
public final class SmallStudyFixture {
  public static final String HEADER = "participant,language,location,edit,iki";

  private SmallStudyFixture() {}

  /**
   * Simulates six participants in two languages at two locations. L2 is slower by 0.3 on the log
   * scale.
   */
  public static List<String> simulateRows(int rowsPerCell) {
    Random random = new Random(7);
    List<String> rows = new ArrayList<>();
    for (int participant = 1; participant <= 6; participant++) {
      double speedOffset = 0.15 * random.nextGaussian();
      for (int rowIndex = 0; rowIndex < 4 * rowsPerCell; rowIndex++) {
        boolean isSecondLanguage = rowIndex % 2 == 1;
        boolean isBeforeWord = rowIndex % 4 > 1;
        boolean hesitant = random.nextDouble() < 0.3;
        double logInterval =
            5 + speedOffset + (isSecondLanguage ? 0.3 : 0) + (isBeforeWord ? 0.2 : 0);
        logInterval += hesitant ? 1.8 + 0.5 * random.nextGaussian() : 0.25 * random.nextGaussian();
        rows.add(
            String.join(
                ",",
                "P" + participant,
                isSecondLanguage ? "L2" : "L1",
                isBeforeWord ? "before word" : "within word",
                String.valueOf(random.nextDouble() < 0.1),
                String.valueOf(Math.round(Math.exp(logInterval)))));
      }
    }
    return rows;
  }

  public static Path writeCsv(Path file, String header, List<String> rows) throws IOException {
    return Files.writeString(file, header + "\n" + String.join("\n", rows) + "\n");
  }

  /** The content of every file under {@code directory}, decoded as ISO-8859-1, by relative path. */
  public static Map<String, String> readAllFiles(Path directory) {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(directory)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        files.put(
            directory.relativize(file).toString().replace('\\', '/'),
            Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return files;
  }

  /**
   * The relative paths of the files that differ between the directories {@code a} and {@code b}.
   */
  public static List<String> findDifferingFiles(Path a, Path b) {
    Map<String, String> filesOfA = readAllFiles(a);
    Map<String, String> filesOfB = readAllFiles(b);
    return Stream.concat(filesOfA.keySet().stream(), filesOfB.keySet().stream())
        .distinct()
        .filter(
            name -> !filesOfA.containsKey(name) || !filesOfA.get(name).equals(filesOfB.get(name)))
        .toList();
  }

  /** The rows of a CSV file, as maps from column name to text. */
  public static List<Map<String, String>> readCsvRows(Path file) {
    TextTable textTable = TextTable.readTable(InputFile.of(file));
    Table table = Table.EMPTY;
    for (String name : textTable.getColumnNames()) {
      table = table.with(name, textTable.parseVerbatim(name));
    }
    List<Map<String, String>> rows = new ArrayList<>();
    for (int row = 0; row < table.rows(); row++) {
      rows.add(new TreeMap<>());
      for (String name : table.names()) {
        rows.get(row).put(name, table.factor(name).label(row));
      }
    }
    return rows;
  }
}
