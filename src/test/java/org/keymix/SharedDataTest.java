package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;

class SharedDataTest {
  @TempDir Path tempDirectory;

  @Test
  void absentDirectoryFailsInCiAndSkipsElsewhere() {
    Path absent = tempDirectory.resolve("shared");
    assertThatThrownBy(() -> SharedData.requireDirectory(absent, true))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(absent.toString());
    assertThatThrownBy(() -> SharedData.requireDirectory(absent, false))
        .isInstanceOf(TestAbortedException.class)
        .hasMessageContaining(absent.toString());
    assertThat(SharedData.requireDirectory(tempDirectory, true)).isEqualTo(tempDirectory);
  }
}
