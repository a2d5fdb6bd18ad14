package org.keymix.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class PhrasesTest {
  @Test
  void usesSingularOnlyForOne() {
    assertThat(Phrases.formatCount(0, "row")).isEqualTo("0 rows");
    assertThat(Phrases.formatCount(1, "row")).isEqualTo("1 row");
    assertThat(Phrases.formatCount(1200, "row")).isEqualTo("1,200 rows");
  }

  @Test
  void countsItemsBeyondLimit() {
    List<String> items = List.of("a", "b", "c");
    assertThat(Phrases.formatTruncatedList(List.of(), 2)).isEmpty();
    assertThat(Phrases.formatTruncatedList(items, 3)).isEqualTo("a, b, c");
    assertThat(Phrases.formatTruncatedList(items, 2)).isEqualTo("a, b and 1 more");
    assertThat(Phrases.joinWithRemainder(items, 1203, "; ")).isEqualTo("a; b; c; and 1,200 more");
  }
}
