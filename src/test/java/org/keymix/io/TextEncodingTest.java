package org.keymix.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class TextEncodingTest {
  private static String encodeAndRead(String text, Charset charset) {
    return InputFile.of("file.csv", text.getBytes(charset)).readText();
  }

  @Property(seed = "1", tries = 300)
  void unicodeTextRoundTrips(
      @ForAll @Chars({'a', ',', 'ö', 'á', 'И', '王', '€', '\u001b'}) @StringLength(max = 9)
          String text) {
    assertThat(encodeAndRead(text, StandardCharsets.UTF_8)).isEqualTo(text);
    for (Charset charset :
        List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
      assertThat(encodeAndRead("\ufeffx" + text, charset)).isEqualTo("x" + text);
    }
  }

  @Example
  void windows1252TextWithFewAccentsRoundTrips() {
    for (String text :
        List.of(
            "größe",
            "iki;name\n120;Bjørn",
            "café",
            "señal ¿qué?",
            "5 €",
            "Ærø",
            "a’s",
            "É",
            "çà")) {
      assertThat(encodeAndRead(text, Charset.forName("windows-1252"))).isEqualTo(text);
    }
  }
}
