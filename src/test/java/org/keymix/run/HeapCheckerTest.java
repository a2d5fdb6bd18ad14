package org.keymix.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HeapCheckerTest {
  @Test
  void rejectsOnlyRequestsAboveFreeHeap() {
    long maxHeapBytes = Runtime.getRuntime().maxMemory();
    HeapChecker.requireFreeBytes(maxHeapBytes / 100, "A small step");
    assertThatThrownBy(() -> HeapChecker.requireFreeBytes(maxHeapBytes + 1, "Reading big.csv"))
        .isInstanceOf(InputException.class)
        .hasMessageMatching("Reading big.csv needs at least \\d+ MB of memory.*-Xmx\\d+g.*");
  }

  @Test
  void remedyMatchesLaunchMethod() {
    assertThat(HeapChecker.formatRemedy("-Xmx6g", false, true))
        .contains("java -Xmx6g -jar keymix.jar");
    assertThat(HeapChecker.formatRemedy("-Xmx6g", true, false))
        .contains("put JAVA_OPTS=-Xmx6g in front");
    assertThat(HeapChecker.formatRemedy("-Xmx6g", true, true)).contains("set JAVA_OPTS=-Xmx6g");
  }
}
