package org.keymix.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.DefaultInputOptions;
import org.keymix.table.WorkbookFixtures;
import org.keymix.table.read.Dataset;
import org.keymix.table.read.RowCursor;

class InputFileSetTest {
  private static final byte[] CSV_BYTES = "iki\n120\n".getBytes(UTF_8);

  @TempDir Path directory;

  @Test
  void expandsDirectoriesAndZipsInNaturalOrder() throws IOException {
    byte[] workbook = WorkbookFixtures.of("Data", "iki\n120");
    for (String name : List.of("p10.csv", "p2.csv", ".DS_Store", "notes.DOCX", "~$book.xlsx")) {
      Files.write(directory.resolve(name), CSV_BYTES);
    }
    Files.createDirectories(directory.resolve("out/draws"));
    Files.writeString(
        directory.resolve("out/" + InputFileSet.OUTPUT_MANIFEST_NAME),
        "8-1f cells.csv\n8-1f draws/a b.csv\n");
    Files.write(directory.resolve("out/draws/a b.csv"), CSV_BYTES);
    Files.write(directory.resolve("out/mine.csv"), CSV_BYTES);
    Files.write(directory.resolve("out/cells.csv"), CSV_BYTES);
    Files.write(directory.resolve("book.xlsx"), workbook);
    Map<String, byte[]> entries =
        Map.of("in/Müller.csv", CSV_BYTES, "in/b.xlsx", workbook, "__MACOSX/in/a.csv", CSV_BYTES);
    Files.write(
        directory.resolve("z.zip"), WorkbookFixtures.buildZip(entries, Charset.forName("IBM437")));
    try (InputFileSet sources = InputFileSet.of(List.of(directory, directory.resolve("p2.csv")))) {
      assertThat(sources.getFiles().stream().map(InputFile::getFileName))
          .containsExactly("book.xlsx", "mine.csv", "p2.csv", "p10.csv", "b.xlsx", "Müller.csv");
      assertThat(sources.getIgnoredNames()).hasSize(5);
      assertThat(sources.getPaths()).hasSize(5);
      assertThat(
              Dataset.readTables(sources.getFiles(), DefaultInputOptions.createRequiredColumns())
                  .table()
                  .numeric("iki")
                  .toArray())
          .containsExactly(120, 120, 120, 120, 120, 120);
    }
    assertThat(directory.resolve("in")).doesNotExist();
  }

  @Test
  void rejectsUnexpandableInputWithItsName() throws IOException {
    assertRejected(directory.resolve("absent.csv"), "absent.csv: there is no such file");
    Path zip = directory.resolve("z.zip");
    Files.write(zip, WorkbookFixtures.buildZip(Map.of("inner.zip", CSV_BYTES), UTF_8));
    assertRejected(zip, "inner.zip: this is a zip inside a zip");
    Files.writeString(zip, "PK\3\4 cut short");
    assertRejected(zip, "z.zip: it cannot be read");
    Files.createDirectories(directory.resolve("d/".repeat(InputFileSet.MAX_DEPTH + 1)));
    assertRejected(directory.resolve("d"), "more than 32 deep");
  }

  private static void assertRejected(Path input, String expectedMessage) {
    assertThatThrownBy(() -> InputFileSet.of(List.of(input))).hasMessageContaining(expectedMessage);
  }

  @Test
  void rejectsOversizedTextBeforeReading(@TempDir Path directory) throws IOException {
    Path file = directory.resolve("huge.csv");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(3L << 30);
    }
    assertThatThrownBy(() -> RowCursor.openTable(InputFile.of(file)))
        .hasMessageContaining("limit of 1 GB");
  }

  @Test
  void ignoresOutputInZipUnlessOnlyDirectory() throws IOException {
    Map<String, byte[]> entries = new HashMap<>();
    entries.put("study/out/" + InputFileSet.OUTPUT_MANIFEST_NAME, "8-1f a.csv\n".getBytes(UTF_8));
    entries.put("study/out/a.csv", CSV_BYTES);
    entries.put("__MACOSX/study/out/._a.csv", CSV_BYTES);
    assertThat(listZipDataFiles(entries)).containsExactly("a.csv");
    entries.put("study/data.csv", CSV_BYTES);
    entries.put("study/out/mine.csv", CSV_BYTES);
    assertThat(listZipDataFiles(entries)).containsExactly("data.csv", "mine.csv");
  }

  private List<String> listZipDataFiles(Map<String, byte[]> entries) throws IOException {
    Path zip = Files.write(directory.resolve("z.zip"), WorkbookFixtures.buildZip(entries, UTF_8));
    try (InputFileSet sources = InputFileSet.of(List.of(zip))) {
      return sources.getFiles().stream().map(InputFile::getFileName).toList();
    }
  }
}
