package org.keymix.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.run.InputException;

class ZipEntrySizeTest {
  private static final String CONTENT = "iki\n120\n".repeat(100);

  @TempDir Path tempDirectory;

  @Test
  void readsEntryOfDeclaredSize() throws IOException {
    assertThat(readEntry(CONTENT.length())).isEqualTo(CONTENT);
  }

  @Test
  void rejectsEntryLongerThanDeclared() {
    assertThatThrownBy(() -> readEntry(CONTENT.length() - 1))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("longer than the zip declares");
  }

  private String readEntry(int declaredSize) throws IOException {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(buffer)) {
      zip.putNextEntry(new ZipEntry("t.csv"));
      zip.write(CONTENT.getBytes(StandardCharsets.UTF_8));
    }
    ByteBuffer bytes = ByteBuffer.wrap(buffer.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    // The central directory's offset is 6 bytes before the end; its byte 24 starts the entry's
    // size.
    bytes.putInt(bytes.getInt(bytes.limit() - 6) + 24, declaredSize);
    Path file = Files.write(tempDirectory.resolve("t.zip"), bytes.array());
    try (InputFileSet files = InputFileSet.of(List.of(file))) {
      return files.getFiles().getFirst().readText();
    }
  }
}
