package org.keymix.report.markup;

import static org.assertj.core.api.Assertions.assertThat;

import java.text.Bidi;
import org.junit.jupiter.api.Test;

class MarkupBuilderTest {
  @Test
  void escapesTextAndAttributes() {
    assertThat(
            new MarkupBuilder().openElement("a", "b", "\"<").appendText("<&>\u0007").buildMarkup())
        .isEqualTo("<a b=\"&quot;&lt;\">&lt;&amp;&gt; </a>");
  }

  @Test
  void rightToLeftNamesDoNotReorderNumbers() {
    String text =
        new MarkupBuilder().appendText("לשון אם − العربية = −0.20 [−0.30, −0.10]").buildMarkup();
    Bidi bidi = new Bidi(text, Bidi.DIRECTION_LEFT_TO_RIGHT);
    assertThat(bidi.getLevelAt(text.indexOf(' '))).as("inside a name").isEqualTo(1);
    assertThat(bidi.getLevelAt(text.indexOf('−'))).as("between the names").isZero();
    for (int i = text.indexOf('='); i < text.length(); i++) {
      assertThat(bidi.getLevelAt(i)).isZero();
    }
  }
}
