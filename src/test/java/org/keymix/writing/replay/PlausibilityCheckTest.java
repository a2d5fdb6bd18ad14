package org.keymix.writing.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.keymix.writing.Corpus;
import org.keymix.writing.CorpusFixture;
import org.keymix.writing.EditingScript;
import org.keymix.writing.LogFormatWriter;

class PlausibilityCheckTest {
  private static final String PROSE =
      "we rarely walk past the old harbour without counting boats or gulls ".repeat(3);

  private static Corpus readTypedText(String text, int intervalMs) {
    return new CorpusFixture()
        .readCorpus(
            LogFormatWriter.KLICKE.createSource(
                new EditingScript().setInterval(intervalMs).typeKeys(text)));
  }

  @Test
  void rejectsImplausibleResultsWithTheirCause() {
    assertThatThrownBy(() -> readTypedText(PROSE.replaceAll("[a-z ]", "$0$0"), 100))
        .hasMessageContaining("two rows for each key");
    assertThatThrownBy(() -> readTypedText(PROSE.replace(" ", ""), 100))
        .hasMessageContaining("no spaces");
    assertThatThrownBy(() -> readTypedText(PROSE, 20))
        .hasMessageContaining("median interval is 20 ms");
    assertThatThrownBy(() -> readTypedText(PROSE, 150_000)).hasMessageContaining("unit");
    assertThatThrownBy(() -> readTypedText(PROSE.replace('l', '³'), 100))
        .hasMessageContaining("encoding")
        .hasMessageNotContaining("³");
  }

  @Test
  void acceptsUnusualTasksAndScripts() {
    for (String text :
        List.of(
            PROSE,
            "dk".repeat(100),
            "j".repeat(200),
            "tjxgflpgkfkqdtdrgtnpwdvf".repeat(6),
            PROSE.replaceAll("[a-z]", "q"),
            PROSE.replace(' ', '\n'),
            "我们很少走过那个老港口".repeat(20),
            "aabb",
            "it´s a[i]=b+c l’eau col·lecció ".repeat(9),
            "kaarre tuulee kuukkeli saappaat ".repeat(9))) {
      assertThat(readTypedText(text, 60).sessions().getFirst().text()).isEqualTo(text);
    }
  }
}
