package org.keymix.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.keymix.SmallStudyFixture;
import org.keymix.logs.LogEvent;
import org.keymix.writing.synthetic.IdfxWriter;
import org.keymix.writing.synthetic.SimulatedLogs;

/** Input fixtures for the web tests, and assertions that compare web and command-line output. */
final class WebFixtures {
  private WebFixtures() {}

  /**
   * Writes {@code logs/P01.idfx} to {@code P06.idfx}, and {@code design.csv} with the factor group.
   */
  static Path writeLogs(Path directory) throws IOException {
    SimulatedLogs.SimulatedStudyDesign demoPlan =
        SimulatedLogs.SimulatedStudyDesign.createTwoGroupDesign();
    SimulatedLogs.writeStudy(
        directory,
        new SimulatedLogs.SimulatedStudyDesign("group", demoPlan.conditions(), false, 6, 8),
        1);
    return directory;
  }

  static Path writeTable(Path file) throws IOException {
    return SmallStudyFixture.writeCsv(
        file, SmallStudyFixture.HEADER, SmallStudyFixture.simulateRows(30));
  }

  /** Writes a log without a main document, in which two windows each receive a sentence. */
  static Path writeTwoWindowLog(Path file) throws IOException {
    IdfxWriter log = new IdfxWriter(Map.of("Participant", "P01"), "");
    long time = 0;
    for (String title : List.of("Essay - Word", "Private chat")) {
      log.addFocusEvent(time, title);
      for (char character : "a sentence that is long enough".toCharArray()) {
        time += 100 + character;
        log.addCharacterEvent(time, time + 50, character, LogEvent.UNKNOWN, LogEvent.UNKNOWN);
      }
    }
    return Files.writeString(file, log.toString());
  }

  static byte[] createZip(Map<String, byte[]> entries) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> entry : new TreeMap<>(entries).entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    }
    return bytes.toByteArray();
  }

  static Path extractZip(Path file, Path directory) throws IOException {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path target = directory.resolve(entry.getName()).normalize();
        assertThat(target.startsWith(directory)).as(entry.getName()).isTrue();
        Files.createDirectories(target.getParent());
        Files.copy(zip, target);
      }
    }
    return directory;
  }

  static void assertSameCsvFiles(Path webOutput, Path commandLineOutput) {
    Map<String, String> expected = SmallStudyFixture.readAllFiles(commandLineOutput);
    Map<String, String> actual = SmallStudyFixture.readAllFiles(webOutput);
    expected.keySet().removeIf(name -> !name.endsWith(".csv") || name.startsWith("input/"));
    assertThat(expected).containsKeys("cells.csv", "contrasts.csv", "draws/mixture-robust.csv");
    assertThat(
            expected.keySet().stream().filter(name -> !expected.get(name).equals(actual.get(name))))
        .isEmpty();
  }
}
